"""What needs compiled code or stored data. The other analyses are in the notebooks."""
