"""Results of real games, from the sheets that clubs keep."""
