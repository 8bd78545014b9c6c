"""Inner products between sparse rows, written straight into a dense matrix.

SciPy first builds the product as a sparse matrix, which takes several times as long when few of its entries are zero.
"""

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, Vector
from sievelab.solvers.compiled import kernel, unsigned

Compressed = tuple[Indices, Indices, Vector]
"""A CSR or CSC matrix's indptr, indices and data."""


def sparse_products(A: Data, B: Data) -> Matrix:
    """A Bᵀ."""
    products = np.zeros((A.shape[0], B.shape[0]))
    _accumulate(_parts(A.tocsr()), _parts(B.tocsc()), products)
    return products


def _parts(X: Data) -> Compressed:
    """Copies of fixed types, so that one compiled version serves all input."""
    return X.indptr.astype(np.intp), X.indices.astype(np.intp), X.data.astype(float)


@kernel
def _accumulate(rows: Compressed, columns: Compressed, products: Matrix) -> None:
    row_starts, features, row_values = rows
    column_starts, samples, column_values = columns
    for i in range(products.shape[0]):
        out = products[i]
        for entry in range(row_starts[i], row_starts[i + 1]):
            feature, value = features[entry], row_values[entry]
            for other in range(unsigned(column_starts[feature]), unsigned(column_starts[feature + 1])):
                out[unsigned(samples[other])] += value * column_values[other]
