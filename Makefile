PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test reference lint bench docs snapshots screenshots validate-memories validate-memories-ci validate-memories-changed

run: .venv/installed
	$(BIN)/memhooks-tui --demo

test: .venv/installed
	$(BIN)/pytest -q -n auto

reference: .venv/reference/bin/memhooks

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m tests.benchmarks $(INPUTS)

docs: .venv/installed
	$(BIN)/python -m tests.manual

snapshots: .venv/installed
	$(BIN)/python -m tests.scenes snapshots $(SCENES)

screenshots: .venv/installed
	$(BIN)/python -m tests.scenes screenshots $(SCENES)

validate-memories: .venv/installed
	@$(BIN)/mnemonic-validate

validate-memories-ci: .venv/installed
	@$(BIN)/mnemonic-validate --format json

validate-memories-changed: .venv/installed
	@$(BIN)/mnemonic-validate --changed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,similar]'
	touch $@

.venv/reference/bin/memhooks: | .venv/installed
	cargo install --quiet --locked --root .venv/reference --version 0.6.0 memhooks
