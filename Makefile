PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-agents test-backends reference lint bench docs snapshots screenshots validate-memories validate-memories-ci validate-memories-changed

run: .venv/installed
	$(BIN)/memhooks-tui --demo

test: .venv/installed
	$(BIN)/pytest -q -n auto

# The agents get a network with nothing but loopback. RECORD=1 renews what `make test` replays.
test-agents: .venv/agents/installed
	unshare --map-root-user --net sh -c 'ip link set lo up && $(BIN)/pytest -q tests/real_agents/trials.py'

# Starts a real Hindsight and a real Mem0 on loopback. RECORD=1 renews what `make test` replays.
test-backends: .venv/backends/installed .venv/agents/installed
	$(BIN)/pytest -q tests/recall/trials.py

reference: .venv/reference/bin/memhooks

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m tests.benchmarks $(OPTIONS)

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
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,similar,hindsight,mem0]'
	touch $@

.venv/agents/installed: | .venv/installed
	npm install --prefix .venv/agents --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358 \
		@openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102
	$(PYTHON) -m venv .venv/agents/hermes
	.venv/agents/hermes/bin/pip install --quiet --disable-pip-version-check hermes-agent==0.19.0
	touch $@

.venv/backends/installed: | .venv/installed
	$(PYTHON) -m venv .venv/backends
	.venv/backends/bin/pip install --quiet --disable-pip-version-check 'hindsight-api-slim[embedded-db,local-onnx]==1.2.0'
	$(BIN)/pip install --quiet --disable-pip-version-check 'psycopg[binary,pool]>=3.2,<4'
	touch $@

.venv/reference/bin/memhooks: | .venv/installed
	cargo install --quiet --locked --root .venv/reference --version 0.6.0 memhooks
