"""The NIPS 2003 challenge."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, listed, one, points, table
from sievelab.reporting.summaries import where
from sievelab.studies.challenge.tables import CROSS_VALIDATED

VARIANTS = {"svm": "plain SVM", "inductive": "recipe, inductive", "transductive": "recipe, transductive"}
PREVALENCE, STEPS = "svm_at_prevalence", "unsupervised_steps"


def passages(read: Read) -> Passages:
    variants, controls, scores = (read(f"tables/challenge{part}.csv") for part in ("", "_controls", "_scores"))
    rows = pd.concat([variants, controls])

    def error(dataset: str, variant: str) -> str:
        return points(one(rows, dataset=dataset, variant=variant).ber)

    def controlled(variant: str, dataset: str) -> list[str]:
        row = one(controls, dataset=dataset, variant=variant)
        return [variant, dataset.title(), error(dataset, row.against), _error(row), _change(row)]

    header = ["set", *(f"{name}, %" for name in VARIANTS.values()), "change by transduction", "features", "slides, %"]
    yield table("challenge", header, (_set(own) for _, own in variants.groupby("dataset", sort=False)))
    shown = [(PREVALENCE, "dorothea"), (PREVALENCE, "arcene"), (STEPS, "arcene"), (STEPS, "dorothea")]
    header = ["control", "set", "balanced error before, %", "after, %", "change"]
    yield table("challenge_controls", header, (controlled(*pair) for pair in shown))
    scores = where(scores, dataset="dorothea")
    errors = zip(scores["score"], map(points, scores["ber"]), strict=True)
    yield table("challenge_scores", ["score", "balanced error on Dorothea, %"], errors)
    yield PAGE, f"On Dorothea {_clear(scores, 'score') or 'no score'} is clearly better or worse"

    clear = _clear(where(variants, variant="transductive"), "dataset").title()
    yield PAGE, f"{clear or 'No set'} shows a clear gain from transduction"
    part, whole = (points(-one(rows, dataset="arcene", variant=name).change) for name in (STEPS, "transductive"))
    yield PAGE, f"Arcene comes closest, but {part} of its {whole} points"
    slides = variants[variants["slides_ber"].between(variants["ber_low"], variants["ber_high"])]
    yield PAGE, f"On {listed(slides['dataset'].str.title())}, the authors' figures lie within our intervals"


def _set(rows: pd.DataFrame) -> list[str]:
    last = one(rows, variant="transductive")
    name, errors = last.dataset.title(), [_error(one(rows, variant=variant)) for variant in VARIANTS]
    slides = "".join(
        f"{100 * row.slides_ber:g}, {row.variant}" for row in rows.dropna(subset="slides_ber").itertuples()
    )
    if last.protocol == CROSS_VALIDATED:
        name, slides = f"{name}, cross-validated", "not comparable"
    return [name, *errors, _change(last), str(last["size"]), slides]


def _error(row: pd.Series) -> str:
    return interval(row.ber, row.ber_low, row.ber_high)


def _change(row: pd.Series) -> str:
    return interval(row.change, row.change_low, row.change_high, "+.1f")


def _clear(rows: pd.DataFrame, column: str) -> str:
    """The names of the rows whose change has an interval without zero."""
    return ", ".join(rows.loc[(rows["change_low"] > 0) | (rows["change_high"] < 0), column])
