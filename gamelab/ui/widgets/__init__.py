"""The explorer, the clickable board, the table and the viewer."""
