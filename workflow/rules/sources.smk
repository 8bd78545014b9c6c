# The user's own data sets, from datasets.sources: their plans, and the checks that come before any job.
from functools import cache

from sievelab.evaluation import folder as evaluation
from sievelab.evaluation.plan import source_plans
from sievelab.evaluation.settings import EvaluateSettings


def check_arms(settings):
    """An unknown method or learner is refused before any job starts. The study has no experiments of its own."""
    for plan in source_plans(settings).values():
        plan.arms
    return {}


EVALUATE = EXPERIMENTS.add_study(EvaluateSettings, check_arms)
SOURCES = {} if EVALUATE.error else source_plans(EVALUATE.settings)


def evaluation_settings(wildcards, output):
    """As `untracked`: each rule has a further param for what it depends on."""
    return EVALUATE.settings.model_dump_json()


@cache
def source_files(study):
    from sievelab.evaluation.inputs import Inputs

    return as_json(Inputs(SOURCES[study]).describe_files())


@cache
@refusing_bad_config()
def check_sources():
    """Before any job starts, refuse to replace the results of other data."""
    from sievelab.evaluation.inputs import Inputs
    from sievelab.evaluation.sources import read_task_and_cohort

    if FRESHNESS.writes and not FRESHNESS.forced:
        evaluation.check_same_data(Path(RESULTS), (read_task_and_cohort(Inputs(plan))[0] for plan in SOURCES.values()))
    return []


def no_sources(wildcards):
    EVALUATE.check()
    if not SOURCES:
        raise SystemExit("Error: the config declares no data set under datasets.sources. See: sievelab evaluate --help")
    return []
