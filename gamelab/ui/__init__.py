"""What all notebooks share: the figure theme, the explorer and the clickable board."""
