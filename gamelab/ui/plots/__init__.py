"""The theme, the plots that all games share, boards as SVG, and export."""
