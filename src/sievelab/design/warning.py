"""What a check reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DesignWarning:
    kind: str
    """As answer.json gives it, such as "replicates" or "batch"."""
    message: str
    """What was found, and the flag that mends it."""
    invalidates: bool = False
    """Neither the error rates nor the list of features can be believed until it is mended."""

    def __str__(self) -> str:
        return self.message
