PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALLED := .venv/installed
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: install demo test test-infra test-install check-slow lint format stubs lock bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

demo: $(INSTALLED)
	.venv/bin/pictrait demo

test: $(INSTALLED)
	.venv/bin/pytest --ignore tests/infra --ignore tests/deploy --ignore tests/install --ignore tests/slow

# Needs PostgreSQL, SeaweedFS's `weed` and, in PICTRAIT_TEST_TRITON, what scripts/triton-venv.sh makes.
test-infra: $(INSTALLED)
	.venv/bin/pytest tests/infra

# Installs a wheel, and from a git URL, into a new environment.
test-install: $(INSTALLED)
	.venv/bin/pytest tests/install

# Checks that are too slow for every change. They need Firefox.
check-slow: $(INSTALLED)
	.venv/bin/pytest tests/slow

# Biome needs Node.js. It leaves out the files that biome.json lists.
lint: $(INSTALLED)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	$(BIOME) ci --error-on-warnings --no-errors-on-unmatched
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/buf lint
	rm -rf build/stubs && mkdir -p build/stubs && scripts/stubs.sh build/stubs
	diff -r -x __pycache__ -x __init__.py build/stubs/pictrait/api src/pictrait/api

format: $(INSTALLED)
	.venv/bin/ruff format
	$(BIOME) check --write --no-errors-on-unmatched

stubs:
	scripts/stubs.sh src

lock:
	scripts/lock.sh

bench: $(INSTALLED)
	.venv/bin/python -m benchmarks

include deploy/deploy.mk
