import atexit
import sys
from collections import defaultdict
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from sievelab.locations import PACKAGE, WORKFLOW_ROOT
from sievelab.planning import microarray, simulation
from sievelab.planning.config import load_settings
from sievelab.planning.console import condense, refusing as refusing_bad_config
from sievelab.planning.environment import job_environment
from sievelab.planning.fetching import Fetching
from sievelab.planning.fingerprint import job_fingerprint, skip_fingerprints
from sievelab.planning.learners import learners
from sievelab.planning.recovery import supervise
from sievelab.planning.resources import needs
from sievelab.planning.study import as_json

if not workflow.is_main_process:
    skip_fingerprints()

with refusing_bad_config():
    SETTINGS = load_settings(config)
    RESULTS = str(Path(SETTINGS.results_dir))
    FETCHING = Fetching(SETTINGS.datasets, Path(RESULTS, "data"))

JOBS = f"{RESULTS}/jobs"
LOGS = f"{RESULTS}/logs"
TABLES = f"{RESULTS}/tables"
FIGURES = f"{RESULTS}/figures"
ENVIRONMENT = job_environment(conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method)
PAGE_SOURCES = sorted(
    [*(PACKAGE / "reporting/templates").glob("*.*"), *(WORKFLOW_ROOT / "workflow/report").glob("*.*")]
)

# Each target's files enter their studies here by name, and the rest through `contribute`.
STUDIES = {}
TARGETS = defaultdict(list)
SECTIONS = []

with refusing_bad_config():
    supervise(workflow, SETTINGS, STUDIES)


wildcard_constraints:
    study=r"[^/]+",
    method=r"[^/]+",
    dataset=r"[^/]+",
    m=r"\d+(-\d+)?",
    n=r"\d+",
    replicate=r"\d+(-\d+)?",
    split=r"\d+(-\d+)?",


def study(wildcards):
    return STUDIES[wildcards.study]


def prepared_data(wildcards):
    return f"{RESULTS}/data/{study(wildcards).data}.parquet" if study(wildcards).data else []


def status_of(dataset):
    return f"{RESULTS}/data/{dataset}.status.json"


def job_files(name, stage, batches=None):
    return [f"{JOBS}/{file}" for file in STUDIES[name].files(stage, batches)]


def grows(amount):
    """A resource that doubles at each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def sized(stage, resource):
    """A resource that also follows the size of the batch in `input.trials`."""

    def amount(wildcards, input, attempt):
        data = Path(input.data) if input.data else None
        job = needs(study(wildcards), stage, Path(input.trials).stem, wildcards.get("method"), data, SETTINGS.solver)
        return grows(getattr(job, resource))(wildcards, attempt)

    return amount


def contribute(target, section, files, datasets=()):
    """Add files to a target, and to the report a section that names the catalogue's data sets in its provenance."""
    TARGETS[target] += [*files, section]
    SECTIONS.append((target, section, datasets))


def reported():
    """The sections of each target that is asked for or was made before; the paper's if there are none."""
    # A module's rules may have been renamed, as in `sieve_paper`.
    asked = {name.rpartition("_")[2] for name in workflow.dag_settings.targets} or {"paper"}
    wanted = {target for target, path, _ in SECTIONS if {target, "all"} & asked or Path(path).exists()} or {"paper"}
    return {path: datasets for target, path, datasets in SECTIONS if target in wanted}


def keep_trivial_rules_local():
    """`use rule` does not pass `localrule` on."""
    trivial = tuple(f"sievelab-job {job} " for job in ("plan", "score", "tabulate", "roc"))
    workflow.localrules(*(rule.name for rule in workflow.rules if (rule.shellcmd or "").startswith(trivial)))


def name_missing_data():
    for message in FETCHING.missing():
        print(f"\n{message}", file=sys.stderr)


if workflow.is_main_process and not workflow.output_settings.dryrun:
    atexit.register(name_missing_data)
    if not (workflow.output_settings.verbose or workflow.output_settings.printshellcmds):
        condense(logger)


onstart:
    # Under Snakemake's default limit on submissions, each finished job leaves a timer that wakes the scheduler every
    # second for the rest of the run. That costs a third of a core, and a limit of 100 a second is never reached.
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
    # Not a rule: Snakemake overlooks changed params downstream of a job that must run, even across ancient().
    shell("sievelab-job kernels 2> /dev/null || true")  # If it fails, so will the jobs, and they say why.


onsuccess:
    print(f"Results are in {RESULTS}/", file=sys.stderr)
