"""The folder that an evaluation writes: which files it has, which it may replace, and how they get there."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sievelab.arrays import column_blocks
from sievelab.errors import SievelabError
from sievelab.evaluation.plan import PREFIX, Plan
from sievelab.runtime.experiment import Experiment
from sievelab.runtime.stored_experiments import to_ledger
from sievelab.storage.atomic import PARTIAL
from sievelab.storage.ledger import Entry, Ledger, checksum
from sievelab.storage.ownership import check_replaceable, is_unedited
from sievelab.task.stored import read_task
from sievelab.task.task import Task

TABLES = (
    *(
        f"{name}.csv"
        for name in ("performance", "sizes", "panel", "differences", "comparison", "features", "discoveries", "sites")
    ),
    *(
        f"{name}.parquet"
        for name in ("predictions", "learners", "evaluation", "evaluation_sizes", "selections/evaluation")
    ),
)
PAGE = ("report.html", "resolved_config.yaml")
"""What the workflow makes by rules of its own."""

ANSWERS = r"(answer|model)(s/.*)?\.json"
OF_A_DATA_SET = re.compile(rf"(figures|data)/{PREFIX}.*|{ANSWERS}")


def answer_files(names: Sequence[str]) -> list[tuple[str, str]]:
    """Each data set's answer and model."""
    if len(names) == 1:
        return [("answer.json", "model.json")]
    return [(f"answers/{name}.json", f"models/{name}.json") for name in names]


def task_file(name: str) -> str:
    return f"data/{PREFIX}{name}.parquet"


def figure_stem(name: str, kind: str) -> str:
    return f"figures/{PREFIX}{name}" + ("" if kind == "methods" else f".{kind}")


def result_files(plans: Sequence[Plan]) -> list[str]:
    """All that the analysis writes, but for the `PAGE` and the stored tasks."""
    stems = [figure_stem(plan.name, kind) for plan in plans for kind in plan.figures]
    return [
        *(file for files in answer_files([plan.name for plan in plans]) for file in files),
        *(f"tables/{name}" for name in TABLES),
        *(f"{stem}.{suffix}" for stem in stems for suffix in ("png", "pdf", "csv")),
    ]


def check_folder(folder: Path, plan: Plan, inputs: Iterable[Path], force: bool) -> None:
    """Refuse a folder in which this evaluation would replace anything but its own unedited results of the same data."""
    assert plan.task
    paths = [folder / name for name in (*result_files([plan]), *PAGE, task_file(plan.name))]
    ledger = Ledger(folder)
    check_replaceable(
        [*paths, ledger.path],
        lambda path: bool(ledger.entries) if path == ledger.path else is_unedited(ledger, path),
        "edited, or not written by sievelab",
        force=force,
        inputs=inputs,
    )
    if not force:
        check_same_data(folder, [plan.task], "report.html")


def check_same_data(folder: Path, tasks: Iterable[Task], *further: str) -> None:
    """Refuse a folder with an answer, or a `further` result, unless each data set behind it is among these."""
    recorded = [name for name in Ledger(folder).entries if (folder / name).is_file()]
    if not (results := [name for name in recorded if name in further or re.fullmatch(ANSWERS, name)]):
        return
    stored, own = [folder / name for name in recorded if name.startswith(f"data/{PREFIX}")], list(tasks)
    if not (stored and all(any(_is_same(read_task(path).own(), task.own()) for task in own) for path in stored)):
        raise SievelabError(
            f"{folder}: holds results of other data or another outcome ({', '.join(sorted(results)[:3])}), so"
            " nothing was written. Write elsewhere, or give --force to replace."
        )


@contextmanager
def publishing(
    folder: Path,
    experiments: Mapping[str, Sequence[Experiment]],
    keep: Sequence[str] = (),
    stale: re.Pattern[str] = OF_A_DATA_SET,
) -> Iterator[Path]:
    """Yield a place to write in. Its files then enter the folder and its ledger, and earlier `stale` ones leave.

    `experiments` are those from which `verify` can compute a table again, by its file. Files to `keep` stay.
    """
    scratch = folder / "jobs" / f"{PARTIAL}results"
    shutil.rmtree(scratch, ignore_errors=True)  # That of a run that was killed.
    try:
        yield scratch
        _move(scratch, folder, experiments, lambda name: name not in keep and bool(stale.fullmatch(name)))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move(
    scratch: Path, folder: Path, experiments: Mapping[str, Sequence[Experiment]], is_stale: Callable[[str], bool]
) -> None:
    ledger, names = Ledger(folder), sorted(file.relative_to(scratch).as_posix() for file in scratch.rglob("*.*"))
    for name in ledger.entries.keys() - set(names):
        if is_stale(name) and is_unedited(ledger, folder / name):
            (folder / name).unlink()
    for name in sorted(names, key=lambda name: not name.startswith("data/")):
        # In this order, a run that is killed leaves no file that differs from its entry and would pass for the user's.
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).unlink(missing_ok=True)
        ledger.record(
            Entry(name, checksum(scratch / name), "evaluate", list(map(to_ledger, experiments.get(name, ()))))
        )
        shutil.move(scratch / name, folder / name)
    ledger.compact()


def _is_same(old: Task, new: Task) -> bool:
    """Whatever the options: they can set columns aside, or take values as missing."""
    outcomes = [{name: part.tolist() for name, part in task.outcome.as_table()[0].items()} for task in (old, new)]
    _, theirs, ours = np.intersect1d(old.feature_names, new.feature_names, return_indices=True)
    if old.sample_ids != new.sample_ids or outcomes[0] != outcomes[1] or 2 * ours.size < len(old.feature_names):
        return False
    blocks = zip(column_blocks(old.X, theirs), column_blocks(new.X, ours), strict=True)
    return not any((np.abs(one - other) > 0).any() for one, other in blocks)
