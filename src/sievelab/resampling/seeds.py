"""Seeds that depend on what a trial is, never on where it stands in a list or a batch."""

import hashlib
import json

import numpy as np


def derive_seed(*values: int | str) -> int:
    """A 63-bit seed from the run's seed and the values that name a trial."""
    return int.from_bytes(hashlib.sha256(json.dumps(values).encode()).digest()[:8]) >> 1


def generator(seed: int, purpose: str) -> np.random.Generator:
    """An independent stream for each use of a trial's seed."""
    return np.random.Generator(np.random.SFC64(derive_seed(seed, purpose)))
