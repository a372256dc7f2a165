"""Questions put to many games: comparisons, sweeps, tournaments, ratings and post-mortems."""
