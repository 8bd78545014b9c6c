"""What an evaluation is about to cost. The figures follow the table of scale in docs/performance.md."""

from sievelab.task.task import Task

LONG = 120
"""Seconds from which a run is worth a word beforehand."""

SELECTOR_SHARE = 0.14
"""Of the time of a split with the paper's five selectors, what each takes."""

SURVIVAL = 12
"""How many times as long Cox's models take as the same small fits and passes for two classes."""

EXACT_SAMPLES = 1000
"""About the most samples that an SVM of few features is solved on; the others are far from its margin."""


def seconds(task: Task, splits: int, selectors: int, cores: int) -> float:
    """Of wall time: starting and reading on one core, then on all of them each split's small fits, passes and SVMs."""
    samples, features = task.X.shape
    split = 0.24 + 6.5e-7 * samples * features + 1.2e-3 * samples
    if task.outcome.kind == "survival":
        split *= SURVIVAL
    elif task.classes:
        svms = 8.7e-6 * min(samples, EXACT_SAMPLES) ** 2 + 2.3e-8 * min(samples, features) ** 3
        split = (split + svms) * len(task.classes) / 2
    fitting = splits * split * (1 + SELECTOR_SHARE * (selectors - 5))
    return 20 + 1.5e-6 * samples * features + fitting / min(cores, selectors + 4)


def estimate(task: Task, splits: int, methods: int, cores: int, job_bytes: float) -> str | None:
    """A sentence for a long run; `methods` counts those that select."""
    wall = seconds(task, splits, methods, cores)
    if wall < LONG:
        return None
    return (
        f"This should take roughly {wall / 60:,.0f} minutes on {cores} core{'s' * (cores > 1)}, and at most"
        f" {job_bytes / 1e9:,.1f} GB on each. For less time, give fewer --splits or --methods (with --methods none the"
        " answer, panel and model are the same); for less memory, fewer --cores."
    )
