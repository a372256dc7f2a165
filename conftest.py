"""Settings that must be in place before numba and matplotlib are imported."""

import os

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("MPLBACKEND", "agg")
