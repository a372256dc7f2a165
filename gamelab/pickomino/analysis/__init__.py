"""What needs the turn solver, the stored studies, and the tests for loaded dice."""
