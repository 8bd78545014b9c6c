"""Names for the array types that every layer passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
"""Samples in rows, features in columns."""

Vector: TypeAlias = NDArray[np.float64]

Labels: TypeAlias = NDArray[np.float64]
"""-1.0 or +1.0 for each sample."""

Indices: TypeAlias = NDArray[np.intp]

Mask: TypeAlias = NDArray[np.bool_]
