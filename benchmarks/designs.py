"""How often the checks of the design act: on clean tables, on misleading ones, and on the atlas's sets.

Run as `python -m benchmarks.designs [TABLES]`, or with `atlas`. Nothing is fitted.

On the atlas, the groups and batches that are found agree with those that the sets declare. Ids also group
`yatsunenko_age`, `riboflavin`, `ramus_ups1`, `spiked_apples` and, probably without need, `khan_srbct`.
`qin_cirrhosis` and `hatzis_desmedt_breast` have near copies.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sievelab import load_atlas_set
from sievelab.arrays import Indices, Matrix
from sievelab.datasets.atlas import declarations
from sievelab.design import design_warnings
from sievelab.design.settling import Design, settle
from sievelab.names import numbered
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.task import Task

Generator = np.random.Generator
ROW, FEATURES = np.arange(100), 300
HALVES = ROW // 50


def table(X: Matrix, y: Indices | Outcome, columns: Mapping[str, np.ndarray], ids: Sequence[str] = ()) -> Task:
    return Task(
        X,
        Classes(y, numbered("class ", y.max() + 1)) if isinstance(y, np.ndarray) else y,
        feature_names=numbered("G", X.shape[1]),
        sample_ids=tuple(ids) or numbered("S", len(X)),
        sample_info={name: tuple(map(str, cells)) for name, cells in columns.items()},
    )


def values(rng: Generator, sets: Indices = ROW, share: float = 0, factors: int = 0) -> Matrix:
    """Noise, of whose variance the sets hold a share."""
    loadings = rng.normal(size=(factors, FEATURES)) / np.arange(1, factors + 1)[:, None]
    between, within = (
        rng.normal(size=(count, FEATURES)) + rng.normal(size=(count, factors)) @ loadings
        for count in (sets.max() + 1, sets.size)
    )
    return share**0.5 * between[sets] + (1 - share) ** 0.5 * within


def clean(rng: Generator, X: Matrix, y: Indices | Outcome, **columns: np.ndarray) -> Task:
    """With ids that count each class's samples, and columns that have nothing to do with the outcome."""
    strata, n = y if isinstance(y, np.ndarray) else y.strata, len(X)
    ids = [f"{'ABCDE'[code]}_{np.sum(strata[: row + 1] == code)}" for row, code in enumerate(strata)]
    unrelated = {"sex": 2, "age": 40, "Alter": 40, "ward": 12, "plate": 4, "site": 3}
    return table(X, y, {name: rng.integers(levels, size=n) for name, levels in unrelated.items()} | columns, ids)


def staged(rng: Generator) -> Task:
    stage = HALVES * rng.integers(1, 4, 100)
    X = values(rng) + 0.6 * np.outer(stage, np.arange(FEATURES) < 20)
    return clean(rng, X, HALVES, stage=stage, Stadium=np.array(["0", "I", "II", "III"])[stage])


def subtypes(rng: Generator, count: int, named: bool) -> Task:
    subtype = np.sort(rng.integers(count, size=100))
    columns = {"Untertyp": np.array(list("abcdefgh"))[subtype]} if named else {}
    return clean(rng, values(rng, subtype, 0.5), subtype % 2, **columns)


def replicated(rng: Generator, size: int, share: float, by: str, factors: int = 0) -> Task:
    patient = ROW // size
    ids = [f"P{row // size:02}_rep{row % size + 1}" for row in ROW] if by == "ids" else ()
    columns = {"Spender": np.char.add("k", patient.astype(str))} if by == "column" else {}
    return table(values(rng, patient, share, factors), patient % 2, columns, ids)


def batched(rng: Generator, kind: str, count: int = 4) -> Task:
    batch = ROW * count // 100
    risk = 1.5 * (batch % 2) + rng.normal(size=100)
    outcomes: dict[str, Indices | Outcome] = {
        "classes": (risk > 0.75).astype(np.intp),
        "continuous": Continuous(risk),
        "survival": Survival(rng.random(100) < 0.7, np.exp(-risk)),
        "nested": batch % 2,
    }
    return table(values(rng, batch, 0.2), outcomes[kind], {"plate": batch})


def copied(rng: Generator, kind: str) -> Task:
    X, time = values(rng), rng.exponential(30, 100)
    X[:, 150] = (30.44 * time).round() if kind == "time" else HALVES
    return table(X, Survival(rng.random(100) < 0.7, time.round(1)) if kind == "time" else HALVES, {})


TABLES: dict[str, Callable[[Generator], Task]] = {
    "clean: noise": lambda rng: clean(rng, values(rng), HALVES),
    "clean: 20 samples": lambda rng: clean(rng, values(rng)[:20], ROW[:20] // 10),
    "clean: strong factors": lambda rng: clean(rng, values(rng, factors=8), HALVES),
    "clean: heavy tails": lambda rng: clean(rng, rng.standard_t(2, (100, FEATURES)), HALVES),
    "clean: five unequal classes": lambda rng: clean(rng, values(rng), np.repeat(range(5), [40, 25, 20, 10, 5])),
    "clean: continuous": lambda rng: clean(rng, values(rng), Continuous(rng.normal(size=100))),
    "clean: survival": lambda rng: clean(rng, values(rng), Survival(ROW % 3 > 0, rng.exponential(size=100))),
    "clean: a stage": staged,
    "clean: 4 subtypes in a column": lambda rng: subtypes(rng, 4, True),
    "clean: 8 subtypes in a column": lambda rng: subtypes(rng, 8, True),
    "clean: 8 subtypes, unnamed": lambda rng: subtypes(rng, 8, False),
    "replicates: 10 at 95%, by ids": lambda rng: replicated(rng, 10, 0.95, "ids"),
    "replicates: 4 at 5%, by ids": lambda rng: replicated(rng, 4, 0.05, "ids", factors=8),
    "replicates: 2 at 5%, by a column": lambda rng: replicated(rng, 2, 0.05, "column", factors=8),
    "replicates: 10 at 95%, by values": lambda rng: replicated(rng, 10, 0.95, "values"),
    "replicates: 10 at 50%, by values": lambda rng: replicated(rng, 10, 0.5, "values"),
    "replicates: 2 at 50%, by values": lambda rng: replicated(rng, 2, 0.5, "values", factors=8),
    "replicates: 4 at 40%, by values": lambda rng: replicated(rng, 4, 0.4, "values"),
    "replicates: 4 at 20%, by values": lambda rng: replicated(rng, 4, 0.2, "values"),
    "batch: follows classes": lambda rng: batched(rng, "classes"),
    "batch: follows a quantity": lambda rng: batched(rng, "continuous"),
    "batch: follows survival": lambda rng: batched(rng, "survival"),
    "batch: 4, each of one class": lambda rng: batched(rng, "nested"),
    "batch: 10, each of one class": lambda rng: batched(rng, "nested", 10),
    "batch: 34 chips, each of one class": lambda rng: batched(rng, "nested", 34),
    "copy: of the time": lambda rng: copied(rng, "time"),
    "copy: of the label": lambda rng: copied(rng, "label"),
}
ACTS = ("group", "batch", "left_out", "withheld")
AUTO = Steps(normalize="auto", impute="auto")


def decided(task: Task, steps: Steps) -> tuple[Design, set[str]]:
    task, design = settle(task, steps, Design())
    withheld = any(warning.invalidates for warning in design_warnings(task, steps, design))
    return design, {*(decision.kind for decision in design.decisions), *["withheld"] * withheld}


def simulated(count: int) -> None:
    print(f"Of {count} tables:", *ACTS, "CPU seconds each", sep="\t")
    for number, (name, make) in enumerate(TABLES.items()):
        start, rng = time.process_time(), np.random.default_rng(number)
        acts = Counter(act for _ in range(count) for act in decided(make(rng), AUTO)[1])
        print(name, *(acts[act] for act in ACTS), f"{(time.process_time() - start) / count:.2f}", sep="\t", flush=True)


def atlas() -> None:
    for name in declarations():
        found = load_atlas_set(name)
        design, acts = decided(replace(found.task.own(), groups=None, batches=None, covariates={}), AUTO)
        print(name, ", ".join(sorted(acts)), *(decision.action for decision in design.decisions), sep="\t", flush=True)


if __name__ == "__main__":
    atlas() if sys.argv[1:] == ["atlas"] else simulated(int(sys.argv[1]) if sys.argv[1:] else 100)
