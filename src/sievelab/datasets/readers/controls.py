"""The probes and wells by which an instrument checks itself, and the rows that a program marks as no result.

Dropped are NanoString's positive and negative probes; Olink's `Inc Ctrl`, `Det Ctrl` and `Ext Ctrl`; SomaScan's
hybridization controls and `Non-Human` targets; HTSeq's `__no_feature`; MaxQuant's decoys, contaminants and `Only
identified by site`; and wells of the type `PLATE_CONTROL`, `Calibrator` or `QC`. `Control`, `Blank` and `Standard`
count only where all other wells are `Sample` or `Unknown`, and the column is not the label.

Other readers drop companion columns (detection p-values, counts of beads or peptides, a second quantity), and take rows
like `OlinkID` and `LOD`, or columns like volumes and featureCounts' `Length`, as annotation. MaxQuant's samples are the
intensities that the label file names, or else the LFQ ones, and 0 is missing. DIA-NN's features are protein groups or
precursors, and MetaPhlAn's are clades of all ranks.
"""

import re
from collections.abc import Mapping, Sequence

from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.vocabulary import word
from sievelab.names import counted, listing

COUNTER_ROWS = (
    r"(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)
"""Of HTSeq and STAR."""
NAMES = "|assay|name|proteinids"
"""The headings of the features' names. The empty one stands for the first column, or the header."""
FEATURES = (
    ("control probe", "codeclass|classname", r"(positive|negative|ligation|spikein|binding|purification)\d*"),
    ("control probe", "assaytype", r"(ext|inc|amp|det)_ctrl"),
    ("control probe", "type", r"hybridization control.*|non-(biotin|cleavable|human)|spuriomer"),
    ("control probe", "controltype", r"-?1|pos|neg"),
    ("control probe", NAMES, r"(ext|inc|amp|det)[ ._]ctrl.*|(pos|neg)_[a-h]\(.*\)"),
    ("control probe", NAMES, r"(extension|incubation|amplification|detection) control.*"),
    ("summary row", "", COUNTER_ROWS),
    ("decoy", "reverse|decoy", r"\+"),
    ("decoy", NAMES, "REV__.*"),
    ("contaminant", "(potential)?contaminant", r"\+"),
    ("contaminant", NAMES, "CON__.*"),
    ("site-only identification", "onlyidentifiedbysite", r"\+"),
)
"""What is dropped, the heading that marks it, and the mark: of NanoString, Olink, SomaScan, Agilent and MaxQuant."""
WELL_TYPES = "(sample|file|well)type"
WELLS = r"(sample|plate|negative)_control|calibrator|qc([\W_\d].*)?"
DOUBTFUL_WELLS = r"(.* )?(control|blank|buffer|pool)|(standard|zero).*"
"""These may be a user's classes. They are an instrument's where it calls the other wells 'Sample' or 'Unknown'."""
OLINK_WELLS = r"(control_sample|neg_ctrl|plate_ctrl).*"
Fields = Mapping[str, Sequence[str]]


def control_features(fields: Fields, source: Source) -> set[int]:
    """The places of the controls, from what describes the features."""
    return _find_marked(fields, FEATURES, source)


def control_samples(fields: Fields, source: Source, request: Request, olink: bool) -> set[int]:
    marks = [("control sample", WELL_TYPES, WELLS), *[("control sample", "|sampleid", OLINK_WELLS)] * olink]
    for name, cells in fields.items():
        if re.fullmatch(WELL_TYPES, word(name)) and not request.asks_for(name):
            wells = set(map(word, set(cells))) - {""}
            others = {cell for cell in set(cells) if not re.fullmatch(f"(?i)|{WELLS}|{DOUBTFUL_WELLS}", cell)}
            if len(wells) > 1 and set(map(word, others)) in ({"sample"}, {"unknown"}):
                marks.append(("control sample", word(name), DOUBTFUL_WELLS))
    return _find_marked(fields, marks, source)


def marking_columns(table: Table) -> Fields:
    """The first column, and those that may mark a row as a control."""
    headings = re.compile("|".join([WELL_TYPES, "sampleid", *(heading for _, heading, _ in FEATURES)]))
    named = [j for j, name in table.words.items() if name and headings.fullmatch(name)]
    texts = table.texts([table.columns[0], *named])
    return {"": texts[table.columns[0]]} | {table.name(column): texts[column] for column in named}


def _find_marked(fields: Fields, marks: Sequence[tuple[str, str, str]], source: Source) -> set[int]:
    found: dict[str, dict[int, str]] = {}
    for name, cells in fields.items():
        for kind, heading, mark in marks:
            pattern = re.compile(f"^(?:{mark})$", re.IGNORECASE | re.MULTILINE)
            if re.fullmatch(heading, word(name)) and pattern.search("\n".join(cells)):
                places = {place: cell for place, cell in enumerate(cells) if pattern.fullmatch(cell)}
                if len(places) == len(cells):
                    raise source.error(f"holds nothing but {kind}s, such as {listing(cells[:1])}.")
                found.setdefault(kind, {}).update(places)
    for kind, places in found.items():
        shown = listing(dict.fromkeys(cell for cell in places.values() if cell != "+"))
        source.notes.append(f"Dropped {counted(len(places), kind)}{': ' * bool(shown)}{shown}.")
    return set().union(*found.values())
