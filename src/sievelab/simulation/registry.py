"""Scenario names, as config and tables use them."""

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
