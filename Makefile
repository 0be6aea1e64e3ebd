PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALLED := .venv/installed
INSTALLED_TO_SERVE := .venv/installed-to-serve
# Intel Macs get no new wheels of numba or ONNX Runtime, so there pip takes the newest that exist.
VERSIONS := $(if $(findstring Darwin x86_64,$(shell uname -sm)),--prefer-binary,--constraint requirements.lock)
# Python compiles what it imports, which is a small part of what is installed.
PIP_INSTALL := .venv/bin/pip install --quiet --no-compile $(VERSIONS) --editable
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: install demo test test-infra test-install check-slow lint format docs reference stubs graphs deck deck-pictures lock bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	test -d .venv || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) '.[dev]'
	touch $@ $(INSTALLED_TO_SERVE)

$(INSTALLED_TO_SERVE): pyproject.toml requirements.lock
	test -d .venv || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) '.[serve]'
	touch $@

demo: $(INSTALLED_TO_SERVE)
	.venv/bin/pictrait demo

# Tests often wait for a server, so three processes keep two cores busy.
test: $(INSTALLED)
	.venv/bin/pytest --numprocesses 3 --dist loadfile \
		--ignore tests/infra --ignore tests/deploy --ignore tests/install --ignore tests/slow

# Needs PostgreSQL, SeaweedFS's `weed` and, in PICTRAIT_TEST_TRITON, what scripts/triton-venv.sh makes.
test-infra: $(INSTALLED)
	.venv/bin/pytest tests/infra

# Installs a wheel, and from a git URL, into a new environment.
test-install: $(INSTALLED)
	.venv/bin/pytest tests/install

# Checks that are too slow for every change. They need Debian's firefox-esr, r-base-core and r-cran-psych, and
# geckodriver from conda-forge.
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
	$(MAKE) reference

# Builds the manual as a site in build/site. `.venv/bin/mkdocs serve` shows it.
docs: $(INSTALLED)
	.venv/bin/mkdocs build --strict

# Renews docs/reference/ from the help texts, the settings and the protos' comments.
reference: $(INSTALLED)
	.venv/bin/python -m scripts.manual.reference

stubs:
	scripts/stubs.sh src

graphs: $(INSTALLED)
	.venv/bin/python scripts/make_graphs.py

# Renders the starter deck from art/, with contact sheets in build/deck.
deck-pictures: $(INSTALLED)
	.venv/bin/python -m art

# Fits the Big Five deck again. DATA is a folder with the inventory's items.csv and answers.csv.gz.
deck: $(INSTALLED)
	.venv/bin/python -m pictrait.trainer.deck.fit "$(DATA)"

lock:
	scripts/lock.sh

bench: $(INSTALLED)
	.venv/bin/pip install --quiet --constraint requirements.lock openvino
	.venv/bin/python -m benchmarks

include deploy/deploy.mk
