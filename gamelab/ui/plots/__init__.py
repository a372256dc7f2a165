"""The theme, the plots that all games share, boards as SVG, and export."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["charts", "colours", "svg", "theme"])
