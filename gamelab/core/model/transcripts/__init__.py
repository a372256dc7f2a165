"""Games as a person writes them down."""
