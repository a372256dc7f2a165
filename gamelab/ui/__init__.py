"""How things are shown: figures, widgets and pages. It knows no game."""
