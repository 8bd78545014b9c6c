"""Tables with several columns for each sample or feature, of which one is the measurement."""

import re
from collections import defaultdict

import numpy as np

from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.vocabulary import word
from sievelab.names import listing

VENDORS = (
    *("maxlfq intensity", "lfq intensity", "reporter intensity corrected", "reporter intensity", "avg beta"),
    *("avg signal", "pg quantity", "peak area", "peak height"),
)
MEASURES = (*VENDORS, "intensity", "ibaq", "counts", "count", "tpm", "fpkm", "rpkm")
"""From the most refined. Only those of `VENDORS` are sure to head nothing but samples."""
MEASURED = [word(name) for name in MEASURES]
COMPANIONS = (
    r"(detection )?p val(ue)?s?|detection( score)?|(avg )?n beads|beads?( (counts?|stderr|stdev))?|narrays|array stdev"
    r"|(min|max) signal|signal [ab]|(reporter intensity|(unique |total )?spectral|ms ms|ratio) count|(ibaq )?peptides"
)
_ANY = f"{COMPANIONS}|{'|'.join(MEASURES)}".replace(" ", "[ ._/-]?")
QUANTITY = re.compile(rf"(?i)(?P<first>{_ANY})(?:[ ._:].+)?|.+?[ ._:](?P<last>{_ANY})")
SPREAD = re.compile(r"(?i)(.+[ ._])(%? ?cv ?%?|sd|sem|stdev)")
"""Beside '... Mean' or '... Conc', such a column says how well replicate wells agree."""


def other_quantities(table: Table, columns: list[int], request: Request) -> tuple[set[int], bool]:
    """Which of some columns of numbers are no samples, and whether a 0 in the rest is missing, as LFQ's is."""
    kinds, headed = defaultdict(list), defaultdict(list)
    for column in columns:
        headed[table.name(column)].append(column)
        kinds[quantity_of(table.name(column))].append(column)
    # A heading that follows each sample, whatever it says, is that of a companion.
    single = sum(len(places) == 1 for places in headed.values())
    aside = {j for places in headed.values() if 2 < len(places) <= single and _alternate(places) for j in places}
    aside.update(j for kind, places in kinds.items() if kind and kind not in MEASURED for j in places)
    maxquant = not {"proteinids", "majorityproteinids", "reverse"}.isdisjoint(table.words.values())
    named = [j for j in columns if table.name(j) in request.label_names]
    measures = {kind: [j for j in kinds[kind] if word(table.name(j)) != kind] for kind in MEASURED}
    present = [kind for kind, places in measures.items() if len(places) > (kind not in map(word, VENDORS))]
    if not present or (len(named) > 1 and not any(quantity_of(table.name(j)) in present for j in named)):
        return (set(columns) if maxquant and len(named) > 1 else aside) - set(named), False
    given = request.label_names or (request.like.sample_ids if request.like else ())
    asked = {word(request.options.value_column or "")} - {""} or set(map(quantity_of, given))
    chosen = next((kind for kind in present if kind in asked), present[0])
    if request.options.value_column and chosen not in asked:
        raise table.grid.source.error(f"has no such --value-column for each sample. It has {listing(present)}.")
    plain = [] if maxquant or chosen in map(word, VENDORS) else kinds[""]
    others = f" --value-column picks among {listing(present)}." if len(present) > 1 else ""
    table.grid.source.notes.append(f"The samples are the columns like {table.name(measures[chosen][0])!r}.{others}")
    return set(columns).difference(measures[chosen], plain) | aside, maxquant or "lfq" in "".join(present)


def companions_of_features(table: Table) -> list[int]:
    """The columns such as 'IL6 Bead Count' that stand beside another for the same feature."""
    if not any(quantity_of(name := table.name(column)) or SPREAD.fullmatch(name) for column in table.words):
        return []
    kinds = {column: quantity_of(table.name(column)) for column in table.columns.tolist()}
    stems = {column: word(table.name(column)).replace(kind, "") for column, kind in kinds.items()}
    measured = {stems[column] for column, kind in kinds.items() if not kind or kind in MEASURED}
    spreads = {j: found[1] for j in kinds if (found := SPREAD.fullmatch(table.name(j)))}
    beside = [j for j, stem in spreads.items() if table.name(j - 1).startswith(stem)]
    beside *= len(beside) > 1 and all(re.search("(?i)mean|conc|avg|average", table.name(j - 1)) for j in beside)
    return beside + [j for j, kind in kinds.items() if kind and kind not in MEASURED and stems[j] in measured]


def quantity_of(name: str) -> str:
    found = QUANTITY.fullmatch(name) if len(name) < 300 else None
    return word(found["first"] or found["last"]) if found else ""


def _alternate(places: list[int]) -> bool:
    steps = np.unique(np.diff(places))
    return bool(steps.size == 1 and steps[0] > 1)
