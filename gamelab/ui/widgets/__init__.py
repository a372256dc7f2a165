"""The explorer, the clickable board, the table and the viewer."""

from . import controls as controls  # `gamelab.controls` is looked up here
