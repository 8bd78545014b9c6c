"""The paper's blocks among irrelevant ones that look the same."""

from sievelab.simulation.blocks import Blocks


class Decoys(Blocks):
    """The irrelevant features stand in blocks too, with delta = 0, so correlation alone does not reveal the truth."""

    @property
    def blocked(self) -> int:
        return self.n - self.n % 4
