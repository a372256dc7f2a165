"""Kernels, records, keyed dice, the cache and the compiled loop: all that leans on numba."""
