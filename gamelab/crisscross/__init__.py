"""Criss Cross: write each roll of two dice into a grid, and score the runs."""

import lazy_loader

from . import game as game  # which binds the engine to Rules

# The public names are in __init__.pyi. Each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
