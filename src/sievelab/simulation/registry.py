"""Scenario names, as config and tables use them."""

from sievelab.methods.registry import Definition

BUILT_IN: dict[str, Definition] = {
    "blocks": Definition("sievelab.simulation.blocks:Blocks"),
}
