# Needs only Python 3.11 or later. Each target installs what it uses into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# OR-Tools has no wheel for a new Python at first, and all but one model works without it.
WITH_CP := $(INSTALL) --only-binary ortools --editable ".[cp]" 2>/dev/null \
	|| echo "OR-Tools could not be installed here, so Patchwork's constraint model is left out."
PINS := pyproject.toml constraints.txt

.PHONY: lab play figures site test quick lint bench strength notebooks pins

lab: .venv/lab
	$(BIN)/python -m gamelab lab $(ARGS)

play: .venv/lab
	$(BIN)/python -m gamelab play $(ARGS)

site: .venv/lab
	$(BIN)/python -m gamelab site $(NAMES) --out site --overwrite

figures: .venv/lab
	$(BIN)/python -m gamelab run $(NAMES) --out figures --overwrite

test: lint
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

quick: lint
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup -m "not slow and not browser"

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: .venv/bench
	$(BIN)/python -m benchmarks speed $(NAMES)

strength: .venv/bench
	$(BIN)/python -m benchmarks strength $(NAMES)

notebooks: .venv/lab
	$(BIN)/python tools/refresh_notebooks.py $(NAMES)

pins: .venv/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--group test --group peers --no-header --no-annotate --output-file constraints.txt

.venv/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gamelab needs Python 3.11 or later: make PYTHON=/path/to/it")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	@touch $@

.venv/lab: .venv/pip $(PINS)
	@echo "Installing gamelab into .venv; this takes a minute or two."
	$(INSTALL) --editable .
	@$(WITH_CP)
	@touch $@

.venv/test: .venv/pip $(PINS)
	$(INSTALL) --editable ".[dask,rl]" --group test
	@$(WITH_CP)
	@touch $@ .venv/lab

.venv/bench: .venv/lab
	$(INSTALL) --group peers
	@touch $@
