"""An explorer for advice, and a table to play at."""
