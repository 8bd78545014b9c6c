"""Noticing the features that are more likely facts about a patient than measurements of the assay."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from sievelab.arrays import Data
from sievelab.datasets.dataset import Dataset
from sievelab.names import flags

WORDS = frozenset(
    {"age", "bmi", "sex", "gender", "weight", "height", "smoking", "smoker", "packyears", "dose", "visit", "batch"}
    | {"score", "stage", "grade", "gleason", "ecog", "karnofsky", "mmse", "purity", "rin", "pmi", "size", "plate"}
    | {"time", "timepoint", "date", "day", "days", "weeks", "month", "months", "year", "years", "duration", "followup"}
    | {"survival", "surv", "survtime", "futime", "os", "pfs", "dfs", "rfs", "dss", "dmfs", "pfi"}
    | {"event", "status", "censor", "censored", "censoring", "death", "dead", "relapse", "recurrence"}
    | {"outcome", "treat", "treatment", "rmse", "correlation", "pvalue"}
)
MOLECULAR = re.compile(
    r"protein|receptor|antigen|factor|[a-z]{3}(?<!dise)ase\b|globulin|hormone|homolog|subunit|family|domain|specific|associated"
    r"|related|\blike\b|\bgene\b|molecular|\bcell death|motor neuron|\b(bmi|os|rin) \d\b| at$|hsa |\b[dkpcofgst]  "
)
"""What shows that a name with such a word, as 'BMI-1' or 'death receptor 5', is that of a molecule or a taxon."""
UNIT = re.compile(r"[\[(]([mnpuµμ]?(g|mol|I?U)/[dm]?[lL])[\])]$")

MOST = 30
"""More columns than this are the table's subject."""
EDGE = 10
CLINICAL = "Some features look like clinical data"


def clinical_names(names: Sequence[str]) -> list[str]:
    lines = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", "\0".join(names)).lower()
    lines = lines.translate(str.maketrans(dict.fromkeys("_.-/()[]:,", " "))).replace("p value", "pvalue")
    if WORDS.isdisjoint(lines.replace("\0", " ").split()):
        return []
    return [
        name
        for name, line in zip(names, lines.split("\0"), strict=False)
        if not WORDS.isdisjoint(words := line.split()) and len(words) <= 6 and not MOLECULAR.search(line)
    ]


def clinical_features(X: Data, names: Sequence[str]) -> list[str]:
    """With those that carry the same leading mark as these, as in '_age', or state a unit, where few others do."""
    found = clinical_names(names)
    marks = tuple({name[0] for name in found if not name[0].isalnum()})
    marked = [name for name in names if name.startswith(marks)], [x for x in names if "/" in x and UNIT.search(x)]
    few = [own for own in marked if 10 * len(own) <= len(names) and len(own) <= MOST]
    return list(dict.fromkeys(chain(found if len(found) <= MOST else (), *few, _whole_among_fractions(X, names))))


def clinical_warnings(data: Dataset) -> list[str]:
    if not (found := clinical_features(data.X, data.feature_names)):
        return []
    more = f", and so for {len(found) - 8} more" * (len(found) > 8)
    return [f"{CLINICAL}. To leave them out, give {flags('--ignore', found[:8])}{more}"]


def _whole_among_fractions(X: Data, names: Sequence[str]) -> list[str]:
    """Columns of whole numbers at either end, where no other is such. Only some of the others are looked at."""
    samples, width = X.shape
    if not isinstance(X, np.ndarray) or samples < 10:
        return []
    places = np.unique(np.r_[:EDGE, width - EDGE : width, : width : width // 200 + 1].clip(0, width - 1))
    X = X[:, places]
    whole = ~(X % 1 > 0).any(axis=0)
    odd = places[whole & (np.fmax.reduce(X) > np.fmin.reduce(X))]
    inner = (odd >= EDGE) & (odd < width - EDGE)
    return [] if inner.any() or whole.mean() > 0.25 else [names[place] for place in odd]
