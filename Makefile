PYTHON ?= python3
VENV ?= .venv
CORES ?= all
# Further flags for Snakemake, as in: make ARGS="--configfile my.yaml"
ARGS ?=

BIN := $(VENV)/bin
READY := $(VENV)/.ready
RUN := $(BIN)/snakemake --cores $(CORES)

.PHONY: paper challenge beyond all quick benchmark setup test lint

paper challenge beyond all: setup
	@$(RUN) $@ $(ARGS)

quick: setup
	@$(RUN) --configfile config/quick.yaml $(ARGS)

benchmark: setup
	@$(BIN)/python -m benchmarks $(ARGS)

test: setup
	SIEVELAB_OFFLINE=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

setup: $(READY)

# Bytecode and kernels are compiled here, so that no job has to.
$(READY): pyproject.toml envs/requirements.txt envs/requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sievelab needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@echo "Setting up $(VENV); this takes a minute or two."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --disable-pip-version-check -r envs/requirements.txt -r envs/requirements-dev.txt
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	@$(BIN)/python -m compileall -q src
	@$(BIN)/sievelab-job kernels
	@touch $@
