"""Many games: simulations, their summaries, files and checkpoints."""
