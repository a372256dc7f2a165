"""Speed, memory and strength, measured: `make bench` and `make strength`."""
