PYTHON ?= python3
WORKERS ?= 3
MARKS ?= not long
BIN := .venv/bin

.PHONY: demo test lint schema clean

demo: .venv/installed
	$(BIN)/minepot demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup -m "$(MARKS)"

# Only this target needs Node and npm.
lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/pyright --warnings
	PYTHONPATH=.typing $(BIN)/lint-imports --no-logo
	PYTHONPATH=.typing $(BIN)/python .ci/check_imports.py
	npm run --silent lint

# Run this after changing a message. A test fails until you do.
schema: .venv/installed-dev
	$(BIN)/python -m tools.schema

clean:
	rm -rf .venv node_modules build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch .venv/installed $@

node_modules/installed: package.json
	npm install --loglevel error --no-audit --no-fund
	touch $@
