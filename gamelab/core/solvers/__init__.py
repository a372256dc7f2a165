"""What plays or judges any game: exact solutions, search, training and checks."""
