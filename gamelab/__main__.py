"""`python -m gamelab` is the `gamelab` command."""

from gamelab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
