"""Inner products between sparse rows, written straight into a dense matrix.

SciPy first builds the product as a sparse matrix, which takes several times as long when few of its entries are zero.
"""

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, Vector
from sievelab.solvers.compiled import kernel, unsigned

STRIP = 64

Compressed = tuple[Indices, np.ndarray, Vector]
"""A CSR or CSC matrix's indptr, indices and data."""


def sparse_products(A: Data, B: Data) -> Matrix:
    """A Bᵀ."""
    products = np.zeros((A.shape[0], B.shape[0]))
    columns = _parts(B.tocsc().sorted_indices())
    _accumulate(_parts(A.tocsr()), columns, A is B and A.has_canonical_format, products)
    return products


def _parts(X: Data) -> Compressed:
    """Copies of fixed types, so that one compiled version serves all input."""
    return X.indptr.astype(np.intp), X.indices.astype(np.uint32), X.data.astype(float)


@kernel
def _accumulate(rows: Compressed, columns: Compressed, symmetric: bool, products: Matrix) -> None:
    """If `symmetric`, a row meets only itself and the rows before it: the entries of each column up to its own."""
    row_starts, features, row_values = rows
    column_starts, samples, column_values = columns
    column_ends = (column_starts[:-1] if symmetric else column_starts[1:]).copy()
    for i in range(products.shape[0]):
        out = products[i]
        for entry in range(row_starts[i], row_starts[i + 1]):
            feature, value = features[entry], row_values[entry]
            column_ends[feature] += symmetric
            for other in range(unsigned(column_starts[feature]), unsigned(column_ends[feature])):
                out[samples[other]] += value * column_values[other]
    if symmetric:
        _mirror(products)


@kernel
def _mirror(K: Matrix) -> None:
    """Copy the lower triangle to the upper, in strips that stay in the cache."""
    for first in range(0, len(K), STRIP):
        last = min(first + STRIP, len(K))
        for j in range(last):
            for i in range(unsigned(max(first, j + 1)), unsigned(last)):
                K[j, i] = K[i, j]
