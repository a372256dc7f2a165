"""Writing files safely, and reading users' text and tables."""
