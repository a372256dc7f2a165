"""What all games share. It knows no game, and nothing of how things are shown."""
