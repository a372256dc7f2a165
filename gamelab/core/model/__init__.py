"""What a game is: rules, a game in progress, views, agents, and how a game is written down."""
