PYTHON ?= python3
export OPENBLAS_NUM_THREADS = 1
BIN := .venv/bin
PAGE := services/api/page/index.html
# One more than two cores, since the tests of real processes spend much of their time waiting.
SIDE_BY_SIDE := --numprocesses 3 --dist loadfile --no-loadscope-reorder
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
# pip compiles any other install. Where Python may not do so itself, each start would pay for it.
COMPILE := $(BIN)/python -m compileall -q build/__editable__.*

# The editable install links each file, so a new file, which touches its folder, needs a new one.
SOURCE_FOLDERS := $(shell find domain services workers cli plugins forwards pytest_plugin -type d -not -name __pycache__ -not -path '*/page*')
PAGE_SOURCES := $(shell find web -path web/node_modules -prune -o -type f -print)

.PHONY: run test quick lint install system-tools bench chaos pins lower-bounds

run: install
	$(BIN)/scorelog serve $(ARGS)

test: .venv/dev-tools install system-tools
	cd web && npm test --silent
	$(BIN)/pytest $(SIDE_BY_SIDE) $(ARGS)

quick: .venv/dev-tools install system-tools
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not slow' tests/rules tests/store $(ARGS)

lint: .venv/dev-tools install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy examples/table-tennis/table_tennis
	$(BIN)/lint-imports
	cd web && npm run --silent check

bench: .venv/dev-tools install system-tools
	$(PIP_INSTALL) --editable '.[bench]' --config-settings editable_mode=strict
	@$(COMPILE)
	$(BIN)/python -m benchmarks $(ARGS)

chaos: .venv/dev-tools install system-tools
	$(BIN)/python -m tests.chaos.harness $(ARGS)

install: .venv/installed

system-tools:
	@.ci/install-system-tools

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt $(SOURCE_FOLDERS) $(PAGE) | $(BIN)/pip
	$(PIP_INSTALL) --editable . --config-settings editable_mode=strict
	@$(COMPILE)
	@touch $@

.venv/dev-tools: pyproject.toml constraints.txt $(PAGE) | $(BIN)/pip
	$(PIP_INSTALL) --editable '.[dev]' --config-settings editable_mode=strict
	@$(COMPILE)
	@touch $@ .venv/installed

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --no-audit --no-fund

$(PAGE): web/node_modules/.package-lock.json $(PAGE_SOURCES)
	cd web && npm run --silent build

lower-bounds: $(PAGE) system-tools
	$(PYTHON) -m venv --clear build/lower-bounds
	sed -n 's/^    "\([a-z-]*\)[][a-z]*>=\([0-9.]*\).*",$$/\1==\2/p' pyproject.toml > build/lower-bounds/oldest.txt
	build/lower-bounds/bin/pip install --quiet --constraint build/lower-bounds/oldest.txt '.[dev]'
	build/lower-bounds/bin/pytest $(SIDE_BY_SIDE) --ignore tests/browser --ignore tests/manual/test_installing.py $(ARGS)

pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
