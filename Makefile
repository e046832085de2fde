PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench screenshots stress docs

run: .venv/installed-all
	@$(BIN)/tui-explorer $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python -m docs.algorithm_table

stress: .venv/installed-dev
	$(BIN)/python -m tests.stress $(ARGS)

screenshots: .venv/installed-bench
	$(BIN)/python -m screenshots.take $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# The stem names the extra to install. The newest Numba has no wheel for Intel Macs, so prefer one that has.
.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --prefer-binary --editable ".[$*]"
	@$(BIN)/python -m compileall -q tui_explorer
	@touch $@
