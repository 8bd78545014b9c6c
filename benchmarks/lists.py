"""The default list of features: its false discoveries, and how it agrees with limma's and with voom's."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.external import HERE
from benchmarks.null_tables import PLANTED, TABLES, Rng
from sievelab.arrays import Indices, Mask, Matrix
from sievelab.datasets.atlas import AtlasSet, declarations, load_atlas_set
from sievelab.errors import SievelabError
from sievelab.learners import ridge
from sievelab.methods.bh import select_by_bh
from sievelab.methods.moderated import select_by_moderated_test
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.stats.multiplicity import q_values
from sievelab.studies.atlas.questions import DEVELOPED_ON
from sievelab.task.outcomes import Classes, outcome_of
from sievelab.task.task import Task

RATE = 0.1
FEATURES, NULL_RUNS, PLANTED_RUNS, SHUFFLES = 1000, 60, 30, 10
COUNT_RUNS = 20
COUNT_SETS = ("best_platelets", "pickrell_sex", "witten_cervical")
AIRWAY = Path("../shared/formats/airway_counts/airway_scaledcounts.csv")
"""Four cell lines, each untreated and then treated."""
COUNTS = Steps(normalize="auto")


def simulated_rows() -> Iterator[dict[str, Any]]:
    """The share of null tables with any discovery; and with effects, the false share of a list and the share found."""
    true = int(PLANTED * FEATURES)
    for name, make in TABLES.items():
        for robust in (True, False):
            rng = np.random.default_rng(2027)
            null = [make(rng, FEATURES) for _ in range(NULL_RUNS)]
            planted = [table.plant(7 if name.startswith("survival") else 4.5) for table in null[:PLANTED_RUNS]]
            lists = [_select(table.values, robust, **vars(table.design)) for table in null + planted]
            yield {
                "table": name,
                "robust": robust,
                "lists_any": np.mean([found.size > 0 for found in lists[:NULL_RUNS]]),
                "false": np.mean([np.sum(found >= true) / max(found.size, 1) for found in lists[NULL_RUNS:]]),
                "found": np.mean([np.sum(found < true) / true for found in lists[NULL_RUNS:]]),
            }


def _select(values: Matrix, robust: bool, y: np.ndarray, **design: Any) -> Indices:
    """For survival, the plain test is `bh`."""
    if not robust and outcome_of(y).kind == "survival":
        return select_by_bh(values, y, fdr=RATE).features
    return select_by_moderated_test(values, y, fdr=RATE, robust=robust, **design).features


def atlas_sets(roles: Sequence[str]) -> Iterator[tuple[str, AtlasSet]]:
    for name, declared in declarations().items():
        if declared.role in roles:
            try:
                yield name, load_atlas_set(name)
            except SievelabError as error:
                print(f"Skipping {name}: {str(error).splitlines()[0]}")


def atlas_rows() -> Iterator[dict[str, Any]]:
    """Each set's list beside the plain test's, and the share of shuffled outcomes with any discovery."""
    for name, data in atlas_sets(("classification", "continuous", "survival")):
        task, steps, rng = data.task.own(), Steps(**data.steps), np.random.default_rng(0)
        if name in COUNT_SETS:
            continue
        training = Pipeline("", select_by_moderated_test, learner=ridge.Learner(), steps=steps).prepare(task)
        values, groups = training.values, training.groups
        ours, plain = (set(_select(values, robust, task.y, groups=groups)) for robust in (True, False))
        row = {"dataset": name, "kind": task.outcome.kind, "developed_on": name in DEVELOPED_ON}
        row |= {"listed": len(ours), "plain": len(plain), "shared": len(ours & plain) / max(len(ours | plain), 1)}
        shuffled = [rng.permutation(task.y) for _ in range(SHUFFLES)]
        for column, robust in {"lists_any": True, "plain_lists_any": False}.items():
            row[column] = np.mean([_select(values, robust, y).size > 0 for y in shuffled])
        yield row


def count_rows() -> Iterator[dict[str, Any]]:
    """On real counts: the list beside voom's, and its false discoveries under random labels."""
    for name, task in _count_tasks():
        (ours, tested), rng = _list_genes(task), np.random.default_rng(0)
        row = {"dataset": name, "listed": ours.sum()}
        if shutil.which("Rscript"):
            theirs = _voom(task, tested)
            row |= {"voom": theirs.sum(), "shared": np.sum(ours & theirs) / np.sum(ours | theirs)}
        for column, change in CHANGES.items():
            false, found = [], []
            for _ in range(COUNT_RUNS):
                relabelled = _relabel(task, rng)
                reads, true = change(np.rint(task.X).astype(int), relabelled.y > 0, rng)
                listed, tested = _list_genes(relabelled.with_values(reads.astype(float)))
                false.append(np.sum(listed & ~true) / max(listed.sum(), 1))
                found.append(np.sum(listed & true) / max(true[tested].sum(), 1))
            row |= {f"{column}_any_false": np.mean(np.array(false) > 0)} if change is not _plant else {}
            row |= {f"{column}_false": np.mean(false), f"{column}_found": np.mean(found)} if true.any() else {}
        yield row


def _count_tasks() -> Iterator[tuple[str, Task]]:
    for name in COUNT_SETS:
        try:
            yield name, load_atlas_set(name).task.own()
        except SievelabError as error:
            print(f"Skipping {name}: {str(error).splitlines()[0]}")
    if AIRWAY.exists():
        reads = np.loadtxt(AIRWAY, delimiter=",", skiprows=1, usecols=range(1, 9)).T.copy()
        yield "airway", Task(reads, Classes(np.arange(8) % 2, ("control", "treated")), groups=tuple("aabbccdd"))


def _list_genes(task: Task) -> tuple[Mask, Indices]:
    """As `select --method moderated` lists them; and the genes that pass the filter."""
    pipeline = Pipeline("", select_by_moderated_test, {"fdr": RATE}, ridge.Learner(), steps=COUNTS, nested=False)
    training = pipeline.prepare(task)
    tested, chosen = training.preprocessor.features, pipeline.select(training, np.random.default_rng(0)).features
    return np.isin(np.arange(task.X.shape[1]), tested[chosen]), tested


def _voom(task: Task, tested: Indices) -> Mask:
    with tempfile.TemporaryDirectory() as folder:
        inputs = {"y": task.y, "pair": task.units if task.groups else [], "reads": task.X[:, tested]}
        for name, values in inputs.items():
            np.asarray(values, float).tofile(Path(folder, name))
        subprocess.run(["Rscript", str(HERE / "voom.R")], cwd=folder, check=True)
        return np.isin(np.arange(task.X.shape[1]), tested[q_values(np.fromfile(Path(folder, "p"))) <= RATE])


def _relabel(task: Task, rng: Rng) -> Task:
    """Shuffle the labels or, in pairs, swap those of half of the pairs."""
    swapped = rng.permutation(task.units.max() + 1)[task.units] % 2 * 2 - 1
    return replace(task, outcome=Classes.of_signs(task.y * swapped if task.groups else rng.permutation(task.y)))


def _keep(reads: np.ndarray, cases: Mask, rng: Rng) -> tuple[np.ndarray, Mask]:
    return reads, np.zeros(reads.shape[1], bool)


def _halve_depth(reads: np.ndarray, cases: Mask, rng: Rng) -> tuple[np.ndarray, Mask]:
    reads[cases] = rng.binomial(reads[cases], 0.5)
    return reads, np.zeros(reads.shape[1], bool)


def _raise_abundant(reads: np.ndarray, cases: Mask, rng: Rng) -> tuple[np.ndarray, Mask]:
    """The 20 most abundant genes rise fivefold, at the same depth, so all the others get fewer reads."""
    true, totals = reads.sum(axis=0) >= np.sort(reads.sum(axis=0))[-20], reads[cases].sum(axis=1, keepdims=True)
    raised = reads[cases] * np.where(true, 5, 1)
    reads[cases] = rng.binomial(raised, totals / raised.sum(axis=1, keepdims=True))
    return reads, true


def _plant(reads: np.ndarray, cases: Mask, rng: Rng) -> tuple[np.ndarray, Mask]:
    """A tenth of the genes lose two thirds of their reads in one class, chosen at random for each."""
    true = rng.random(int(reads.shape[1])) < 0.1
    reads[:, true] = rng.binomial(reads[:, true], np.where(cases[:, None] == (rng.random(true.sum()) < 0.5), 1 / 3, 1))
    return reads, true


CHANGES: dict[str, Callable[[np.ndarray, Mask, Rng], tuple[np.ndarray, Mask]]] = {
    "shuffled": _keep,
    "depth": _halve_depth,
    "composition": _raise_abundant,
    "planted": _plant,
}
"""Each gives the reads, and the genes that now truly differ."""
