"""Settings that must be in place before numba and matplotlib are imported."""

import gc
import os

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("MPLBACKEND", "agg")

# numba, matplotlib and pandas make millions of objects, and the usual threshold of 700 has the
# collector go through them for a twentieth of the suite's time.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()
