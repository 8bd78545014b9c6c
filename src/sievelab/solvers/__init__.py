"""Optimisation problems as plain functions on arrays.

- `qp` solves the SVM, the enclosing ball and the hard margin on the Gram matrix: SMO for a fixed budget, and then an
  exact active-set method, which copes with large C on inseparable data.
- `interior_point` solves the SVM on tall or badly scaled data.
- `l1` solves the L1 SVM by constraint generation around a simplex method, certified by the duality gap.
- `reference` solves them all with cvxpy and Clarabel.

The default tolerance is 1e-9 of the margin. A solver that falls short warns, and the row's `status` says so.
"""
