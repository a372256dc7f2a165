"""What needs a solver or compiled code, and what the manual's examples call."""
