"""Side-by-side timings against other libraries. Run them with `make benchmark`."""

import os

# Before NumPy loads: every contender gets one thread.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"
