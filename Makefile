PYTHON ?= python3
VENV ?= .venv
CORES ?= all
# Further flags for Snakemake, as in: make ARGS="--configfile my.yaml"
ARGS ?=
# The folder whose tables check-figures reads.
RESULTS ?= results

BIN := $(VENV)/bin
READY := $(VENV)/.ready
RUN := $(BIN)/sievelab run --cores $(CORES)

.PHONY: paper challenge beyond atlas verdict all quick benchmark setup test test-cluster lint docs check-figures

paper challenge beyond atlas verdict all: setup
	@$(RUN) $@ $(ARGS)

quick: setup
	@$(RUN) --configfile config/quick.yaml $(ARGS)

# One peer is built for x86 alone; the benchmark does without it.
benchmark: setup
	-@$(BIN)/pip install --quiet --disable-pip-version-check -r envs/requirements-benchmark.txt
	@$(BIN)/python -m benchmarks $(ARGS)

test: setup
	SIEVELAB_OFFLINE=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# Starts a one-node Slurm on 127.0.0.1, runs both profiles, cancels a job in each, and compares the rows with a local run's.
# It needs root and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. It writes /etc/slurm/slurm.conf and
# cgroup.conf, removes them afterwards, and refuses to run where Slurm is already configured.
test-cluster: setup
	SIEVELAB_OFFLINE=1 SIEVELAB_TEST_CLUSTER=1 $(BIN)/pytest tests/cluster $(ARGS)

# Open site/docs/index.html. Any warning fails, as for a broken link; --fresh-env checks the unchanged pages too.
docs: setup
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . site

# Compares the docs' figures and docs/tables with the studies that have been run. ARGS=--write rewrites the tables.
check-figures: setup
	@$(BIN)/python -m docs.quoted "$(RESULTS)" $(ARGS)

lint: setup docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

setup: $(READY)

# Bytecode and kernels are compiled here, so that no job has to. Like pip, we pass over a file that does not compile.
$(READY): pyproject.toml envs/requirements.txt envs/requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sievelab needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@echo "Setting up $(VENV); this takes a minute or two."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile -r envs/requirements.txt -r envs/requirements-dev.txt
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	@$(BIN)/python -m compileall -qq -j 0 -x 'site-packages/.*/tests/' src $(VENV)/lib || true
	@$(BIN)/python -m sievelab.runtime.kernels
	@touch $@
