"""Okabe and Ito's palette, which colour-blind readers can tell apart, and a few neutrals."""

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, FAINT = "#22262B", "#6B7280", "#E3E6EA"

SERIES = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW, GREY)
DIVERGING = "RdBu"
