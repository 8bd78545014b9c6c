import shlex
import sys
from collections import defaultdict
from pathlib import Path

from sievelab.locations import PACKAGE, WORKFLOW_ROOT
from sievelab.runtime.config import load_settings
from sievelab.runtime.console import refusing as refusing_bad_config
from sievelab.runtime.environment import job_environment
from sievelab.runtime.fetching import Fetching
from sievelab.runtime.fingerprint import fingerprint
from sievelab.runtime.freshness import NOW, Freshness
from sievelab.runtime.experiment import CELLS, SPLITS, as_json
from sievelab.runtime.resources import needs
from sievelab.runtime.study import Experiments

with refusing_bad_config():
    SETTINGS = load_settings(config)
    RESULTS = str(Path(SETTINGS.results_dir))
    FETCHING = Fetching(SETTINGS.datasets, Path(RESULTS, "data"))

JOBS = f"{RESULTS}/jobs"
LOGS = f"{RESULTS}/logs"
BENCHMARKS = f"{RESULTS}/benchmarks"
TABLES = f"{RESULTS}/tables"
FIGURES = f"{RESULTS}/figures"
CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
ENVIRONMENT, PYTHON = job_environment(conda=CONDA)
PAGE_SOURCES = sorted((PACKAGE / "reporting/templates").iterdir())

# A study's rule file adds its experiments by `EXPERIMENTS.add_study`, and its results by `contribute`.
EXPERIMENTS = Experiments(config)
FRESHNESS = Freshness(Path(RESULTS), EXPERIMENTS, workflow)
TARGETS = defaultdict(list)
ASKED = set()  # The targets that the run needs.
SECTIONS = []
TITLES = {}  # Of a report that has just these sections.


wildcard_constraints:
    study=r"[^/]+",
    method=r"[^/]+",
    dataset=r"[^/]+",
    m=r"\d+(-\d+)?",
    n=r"\d+",
    replicate=r"\d+(-\d+)?",
    split=r"\d+(-\d+)?",


def untracked(value):
    """A parameter whose change reruns nothing: Snakemake does not record a function of `output`."""
    return lambda wildcards, output: value


def checked(name):
    """The input `ledger` of the rule of this name. It reruns a job that the ledger shows to be stale."""

    @refusing_bad_config()
    def now(wildcards):
        return NOW if FRESHNESS.is_stale(getattr(rules, name), wildcards) else ancient(NOW)

    return now


def script(name, *modules, files=()):
    """Two params: the command that runs a file of scripts/, and a hash of all its code, so that an edit reruns the rule."""
    path = WORKFLOW_ROOT / "scripts" / name

    def command(wildcards, input, output):
        job = as_json(vars(FRESHNESS.job(input, output)))
        return f"{PYTHON} {shlex.quote(str(path))} --record <(printf %s {shlex.quote(job)})"

    return {"script": command, "code": lambda wildcards: fingerprint(f"{path}:run", *modules, files=files)}


def templates(study):
    """The files besides code that a study's section of the report is made from."""
    folder = PACKAGE / "studies" / study
    return [*PAGE_SOURCES, *folder.glob("*.html"), *folder.glob("captions/*.rst")]


def figure_files(study, category, *names):
    """Each figure as PNG, captioned for Snakemake's own report, then as PDF, and its numbers as CSV."""
    captions = PACKAGE / "studies" / study / "captions"
    flag = report  # At the start of a line, the word would be read as a directive.
    images = [
        flag(f"{FIGURES}/{name}.png", caption=f"{captions}/{name}.rst", category=category, labels={"figure": name})
        for name in names
    ]
    return [*images, *(f"{FIGURES}/{name}.{kind}" for name in names for kind in ("pdf", "csv"))]


def status_of(dataset):
    return f"{RESULTS}/data/{dataset}.status.json"


def atlas_data(plan, datasets):
    """The stored sets, and the true features of those of the catalogue."""
    truths = expand(rules.atlas_read.output.truth, dataset=[name for name in datasets if plan.sets[name].entry])
    return [*expand(ATLAS_DATA, data=plan.stored(datasets)), *truths]


def atlas_agreement(plan, wildcards):
    shipped = wildcards.method == STANDARD and wildcards.dataset in plan.shipped_sets
    return rules.atlas_check.output if shipped else []


def job_files(name, stage, chunks=None):
    return [f"{JOBS}/{file}" for file in EXPERIMENTS[name].files(stage, chunks)]


def scores_of(study, prefix):
    """An input function: the scores of a study's experiments whose names begin so."""

    def files(wildcards):
        study.check()
        return [file for name in study.experiments if name.startswith(prefix) for file in job_files(name, "scores")]

    return files


def experiment(wildcards):
    return EXPERIMENTS[wildcards.study]


def chunk(wildcards):
    return (CELLS if wildcards.get("replicate") else SPLITS).format(**wildcards)


def stored_task(wildcards):
    return f"{RESULTS}/data/{experiment(wildcards).data}.parquet" if experiment(wildcards).data else []


@refusing_bad_config()
def cells_of_chunk(wildcards):
    return as_json(experiment(wildcards).cells(chunk(wildcards)))


def of_pipeline(part):
    """A param: one field of the job's `PipelineSpec`, as JSON."""
    return refusing_bad_config()(
        lambda wildcards: as_json(getattr(experiment(wildcards).pipeline(wildcards.method), part))
    )


def modules(*roles):
    """Params: the experiment's `resampler` or `scorer`, and a hash of their code."""
    named = {role: lambda wildcards, role=role: getattr(experiment(wildcards), role) for role in roles}
    return {**named, "modules_code": lambda wildcards: fingerprint(*(name(wildcards) for name in named.values()))}


def sized(stage, resource):
    """A resource that follows the size of the chunk, and doubles at each retry."""

    @refusing_bad_config()
    def amount(wildcards, input, attempt):
        data = Path(input.data) if input.data else None
        stem = chunk(wildcards) if wildcards.get("n") else next(iter(experiment(wildcards).chunks))
        size_rule = experiment(wildcards).pipeline(wildcards.method).size_rule if stage == "select" else ""
        job = needs(experiment(wildcards), stem, data, stage, size_rule, SETTINGS.solver)
        return grows(job[resource])(wildcards, attempt)

    return amount


def of_plan(study, plan, part):
    """An input or param: a function of a study's plan and the job's wildcards."""

    @refusing_bad_config()
    def value(wildcards):
        study.check()
        return part(plan, wildcards)

    return value


def reserve(**amounts):
    """Resources that double at each retry: `mem_mb`, and `runtime` in minutes."""
    return {name: grows(amount) for name, amount in amounts.items()}


def grows(amount):
    """A resource that doubles at each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def contribute(target, study, section, files, datasets=list):
    """Add files to a target, and a section to the report. `datasets()` names the catalogue's sets that it credits."""

    def ask(wildcards):
        ASKED.add(target)
        return study.check()

    TARGETS[target] += [ask, *files, section]
    if not study.error:
        SECTIONS.append((target, section, datasets()))
    elif workflow.is_main_process and Path(section).exists():
        print(f"Warning: the report leaves out {section} until its study's config is mended.", file=sys.stderr)


def reported():
    """The sections of each target that is asked for or was made before; the paper's if there are none."""
    wanted = {target for target, path, _ in SECTIONS if target in ASKED or Path(path).exists()} or {"paper"}
    return {path: datasets for target, path, datasets in SECTIONS if target in wanted}
