"""The probes and wells by which an instrument checks itself, and the rows that a program marks as no result.

Dropped are NanoString's positive and negative probes; Olink's `Inc Ctrl`, `Det Ctrl` and `Ext Ctrl`; SomaScan's
hybridization controls and `Non-Human` targets; ERCC spike-ins; HTSeq's `__no_feature`; decoys, contaminants and `Only
identified by site`; and wells of the type `PLATE_CONTROL`, `Calibrator` or `QC`. `Control`, `Blank` and `Standard`
count only where all other wells are `Sample` or `Unknown`, and the column is not the label. `Control` is a class
wherever its samples have labels, or are a quarter of all.

Other readers drop companion columns (detection p-values, counts of beads or peptides, a second quantity), and take rows
like `OlinkID` and `LOD`, or columns like volumes and featureCounts' `Length`, as annotation. MaxQuant's samples are the
intensities that the label file names, or else the LFQ ones. There and in FragPipe 0 is missing. DIA-NN's features are
protein groups or precursors, and MetaPhlAn's are clades of all ranks.
"""

import re
from collections.abc import Mapping, Sequence

from sievelab.columns import Column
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
NAMES = "|assay|name|protein(ids?|group)?"
"""The headings of the features' names. The empty one stands for the first column, or the header."""
FEATURES = (
    ("control probe", "codeclass|classname", r"(positive|negative|ligation|spikein|binding|purification)\d*"),
    ("control probe", "assaytype", r"(ext|inc|amp|det)_ctrl"),
    ("control probe", "type", r"hybridization control.*|non-(biotin|cleavable|human)|spuriomer"),
    ("control probe", "controltype", r"-?1|pos|neg"),
    ("control probe", NAMES, r"(ext|inc|amp|det)[ ._]ctrl.*|(pos|neg)_[a-h]\(.*\)|ercc-\d{5}"),
    ("control probe", f"{NAMES}|targetname", r"negprobe.*|hyb-(pos|neg)|(ms|rb|rt) igg(1|2[ab])?"),
    ("control probe", NAMES, r"(extension|incubation|amplification|detection) control.*"),
    ("summary row", "", COUNTER_ROWS),
    ("decoy", "reverse|decoy", r"\+"),
    ("decoy", NAMES, r"REV__.*|(rev|decoy)_(sp|tr)\|.*"),
    ("contaminant", "(potential)?contaminant", r"\+|true"),
    ("contaminant", NAMES, r"CON__.*|((sp|tr)\|)?(cont(am)?|crap)[-_]((sp|tr)\|.*|[a-z]\d\w{3}\d.*)"),
    ("site-only identification", "onlyidentifiedbysite", r"\+"),
)
"""What is dropped, the heading that marks it, and the mark: of NanoString, Olink, SomaScan, Agilent and MaxQuant."""
WELL_TYPES = "(sample|file|well)type"
WELLS = r"(sample|plate|negative)_control|calibrator|qc([\W_\d].*)?"
CONTROLS, BLANKS = "(.* )?control", "(.* )?(blank|buffer|pool)|(standard|zero).*"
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
            others = {cell for cell in set(cells) if not re.fullmatch(f"(?i)|{WELLS}|{CONTROLS}|{BLANKS}", cell)}
            if len(wells) > 1 and set(map(word, others)) in ({"sample"}, {"unknown"}):
                marks.append(("control sample", word(name), BLANKS))
                marks += [("control sample", word(name), CONTROLS)] * (not _are_people(cells, fields, request))
    return _find_marked(fields, marks, source)


def _are_people(types: Sequence[str], fields: Fields, request: Request) -> bool:
    controls = [place for place, cell in enumerate(types) if re.fullmatch(f"(?i){CONTROLS}", cell)]
    labels = [Column(name, tuple(cells)).labels() for name, cells in fields.items() if name and request.asks_for(name)]
    named = (all(request.is_labelled(cells[place]) for place in controls) for cells in fields.values())
    return 4 * len(controls) >= len(types) or any(named) or any(all(own[i] for i in controls) for own in labels)


def marking_columns(table: Table, request: Request) -> Fields:
    """The first column, the label, and those that may mark a row as a control."""
    headings = re.compile("|".join([WELL_TYPES, "sampleid", *(heading for _, heading, _ in FEATURES)]))
    label = word(next(iter(request.sample_fields), ""))
    named = [j for j, name in table.words.items() if name and (headings.fullmatch(name) or name == label)]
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
        shown = listing(dict.fromkeys(cell for cell in places.values() if cell.lower() not in ("+", "true")))
        source.notes.append(f"Dropped {counted(len(places), kind)}{': ' * bool(shown)}{shown}.")
    return set().union(*found.values())
