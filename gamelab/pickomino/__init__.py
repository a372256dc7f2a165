"""Pickomino (Heckmeck): the exact turn, the whole game, and an expert to play against."""

import lazy_loader

from . import game as game  # which binds the engine to Rules

# The public names are in __init__.pyi. Each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
