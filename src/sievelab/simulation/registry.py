"""Scenario names, as config and tables use them.

- `blocks`: the paper's study, with `rho` (0.8) and `noise` (1). In `decoys` the noise is in blocks too, and in
  `clusters` it is in clusters of `size` (20) and `correlation` (0.7). `unequal` spreads the effects from 0 to twice
  `delta`, and `heavy_tails` uses Student's t with 3 degrees of freedom. In these five, m is a multiple of 4.
- `independent`: m shifted features among independent ones.
- `chains`: chains of `length` (20), correlated by `rho` (0.8) to the power of the distance, with m features shifted.
- `planted`: real prostate genes under random labels, with m shifted. Its replicates reuse the same 136 arrays, so their
  intervals describe those arrays only.

All add `delta`·y to noise of variance 1. Risks are exact, except by quadrature in `heavy_tails` and on the other arrays
in `planted`. A feature is true if it is relevant. But one shift makes a whole chain relevant, and nearly every real
gene, so in `chains` and `planted` it is true only if it is shifted.
"""

from sievelab.methods.registry import Definition

BUILT_IN: dict[str, Definition] = {
    "blocks": Definition("sievelab.simulation.blocks:Blocks"),
    "decoys": Definition("sievelab.simulation.decoys:Decoys"),
    "independent": Definition("sievelab.simulation.independent:Independent"),
    "clusters": Definition("sievelab.simulation.clusters:Clusters"),
    "chains": Definition("sievelab.simulation.chains:Chains"),
    "unequal": Definition("sievelab.simulation.unequal:Unequal"),
    "heavy_tails": Definition("sievelab.simulation.heavy_tails:HeavyTails"),
    "planted": Definition("sievelab.simulation.planted:Planted"),
}
