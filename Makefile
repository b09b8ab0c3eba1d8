PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Extra arguments for `interlock serve`, such as ARGS="--listen 127.0.0.1:9000".
ARGS ?=

.PHONY: run test chaos lint format

run: $(VENV)/.installed
	$(BIN)/interlock serve examples/quickstart $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

# The fault campaign; see docs/guarantees.md. ARGS=--help lists its options.
chaos: $(VENV)/.installed
	$(BIN)/python -m chaos $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Interlock needs Python 3.11 or later; try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ $(VENV)/.installed
