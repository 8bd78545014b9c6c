"""Side-by-side timings against other libraries. Run them with `make benchmark`.

Contenders take turns on one thread, and each has its median CPU time; one that takes over 4 seconds runs once. sievelab
runs through its public estimators, input checks included. Both sides have the peer's default tolerance. No peer is
charged for starting or compiling, and one that is not installed is skipped.

The peers in docs/tables are scikit-learn-intelex 2026.2, glmnet 4.1-6, adelie 1.1.52, skglm 0.5, limma 3.54,
mrmr-selection 0.2.8 and skrebate 0.8.4. adelie needs NumPy below 2, so install it and skglm apart, and name that
interpreter with `--peer-python`. Its multinomial penalty is on each feature's weights as a group, which is another
model. The times of `adaptive` in those tables are of release 0.2.0, which had no compiled kernels for it.
"""

import os

# Before NumPy loads: every contender gets one thread.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"
