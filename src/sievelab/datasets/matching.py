"""The one rule by which ids are matched, of samples and of features, where two files spell them differently.

It disregards letter case, punctuation, R's leading X and leading zeros; a file's folder and suffix; a version or a
platform's suffix (`ENSG00000141510.16`, `cg00000029_TC21`); what a program wraps around an id (`sp|P04637|P53_HUMAN`,
`LFQ intensity S1`); a spreadsheet's dates and dropped zeros; and the length of a TCGA, TARGET or GTEx barcode. Features
that share a name are matched by their annotation, or else in their order with a warning.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from sievelab.names import class_key, counted, listing

Annotation = Mapping[str, Sequence[str]]
_MEASURE = re.compile(
    r"(?:\[\d+\] )?(.+?)[. _]"
    r"(?:(?i:counts?|tpm|[fr]pkm)|AVG_(?:Signal|Beta)|(?:MaxLFQ )?Intensity|PG\.Quantity|Peak (?:area|height))"
)
"""The columns of GenomeStudio, FragPipe, Spectronaut and MZmine."""
_FILE = re.compile(
    r"(?i)(?:.*[/\\])?(.+?)(?:[._]?Aligned.*|[._]sorted)?"
    r"\.(?:bam|sam|cram|cel|counts?|fastq|fq|raw|mzml|mzxml|wiff|(?-i:d))(?:\.gz|\.txt)?"
)
_WRAPPED = re.compile(
    r"(ENS[A-Z]*[GTP]\d{6,}|[NX][MRP]_\d+)\.\d+"  # A version.
    r"|(c[gh][\d.]+[FR]?|rs\d+)_[TB][CO]\d\d"  # The design of a probe on EPIC v2.
    r"|(ENS[A-Z]*[GT]\d+|\d+)_at|((?:hsa|mmu|rno)-.+)_st"  # Affymetrix's, on the ids of genes and miRNAs.
    r"|seq\.(\d+\.\d+)|(\d{4,5}-\d{1,3})_\d\d?"  # SomaScan's.
    r"|(GSM\d+)_.*"  # GEO's supplementary files.
    r"|(?:sp|tr)\|([\w-]+)\|\w+"  # UniProt's FASTA headers.
    r"|([A-Z][\w.-]*)\|\d+"  # TCGA's symbol and Entrez number.
    r"|(?i:LFQ[ ._]intensity|Reporter[ ._]intensity(?:[ ._]corrected)?|Intensity|iBAQ)[ ._](.+)"  # MaxQuant's columns.
    r"|(\d+\.\d{4,}?)0+"  # A decimal id, whose last zeros a spreadsheet drops.
)
_MONTH = re.compile(r"(mar|sep)(?:chf?|c|t|tin)?(\d\d?)|(\d\d?)(mar|sep)")
BARCODE = re.compile(r"(?i)(?P<patient>(?:(?:TCGA|TARGET)[-._]\w\w|GTEX)[-._][a-z\d]{4,6})(?P<tissue>[-._]\d\d.*)?")


def match_ids(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """For each of our ids that they have, their spelling of it.

    Ids match as written, or else by the least that must be disregarded, provided that it singles out one id on each
    side. A barcode of TCGA, TARGET or GTEx also matches the only one that it begins or continues.

    >>> match_ids(["HLA.A", "X7SK", "a.1", "a-1", "b"], ["HLA-A", "7SK", "a_1", "b"])
    {'b': 'b', 'HLA.A': 'HLA-A', 'X7SK': '7SK'}
    """
    own, other = (dict.fromkeys(filter(None, side)) for side in (ours, theirs))
    found = {name: name for name in own if name in other}
    for key in (class_key, _as_r_writes, _bare):
        if len(found) in (len(own), len(other)):
            break
        sides = [_sole((key(name), name) for name in side) for side in (own, other)]
        taken = set(found.values())
        for shared, name in sides[0].items():
            match = sides[1].get(shared)
            # CD4+ is not CD4-.
            if match and name not in found and match not in taken and name.replace("+", "-") != match.replace("+", "-"):
                found[name] = match
    patients: dict[str, list[str]] = {}
    for name in filter(BARCODE.fullmatch, other):
        patients.setdefault(id_key(name), []).append(name)
    for name in filter(BARCODE.fullmatch, own) if patients else ():
        kin = [
            code
            for code in patients.get(id_key(name), ())
            if all(a == b for a, b in zip(_as_r_writes(name), _as_r_writes(code), strict=False))
        ]
        if len(kin) == 1:
            found.setdefault(name, kin[0])
    return found


def matching_notes(matches: Mapping[str, str], kind: str) -> list[str]:
    """A note on the matches that took more than equality, if there are any. `kind` is 'sample' or 'feature'."""
    pairs = [f"{ours!r} as {theirs!r}" for ours, theirs in matches.items() if ours != theirs]
    return [f"Matched {counted(len(pairs), kind)} by another spelling: {listing(pairs, 3, quote=False)}."] * bool(pairs)


def match_features(
    ours: Sequence[str], theirs: Sequence[str], our_info: Annotation, their_info: Annotation, needed: Sequence[str]
) -> tuple[dict[str, int], list[str], list[str]]:
    """The place among theirs of each needed feature, notes, and the repeated names that had to be matched in order."""
    everything = {*ours, *theirs}
    own, other = _copies(ours, everything), _copies(theirs, everything)
    matches, wanted = match_ids(own, other), set(needed)
    single = [(own[a][0], other[b][0]) for a, b in matches.items() if len(own[a]) == len(other[b]) == 1]
    # A row number or a score changes from file to file, and says nothing of which feature is which.
    stable = [
        (cells, their_info[name])
        for name, cells in our_info.items()
        if name in their_info and sum(cells[i] == their_info[name][j] for i, j in single) >= 0.9 * len(single)
    ]
    matches = {a: b for a, b in matches.items() if any(ours[i] in wanted for i in own[a])}
    places: dict[str, int] = {}
    annotated: list[str] = []
    doubtful: list[str] = []
    for a, b in matches.items():
        if len(own[a]) == len(other[b]) == 1:
            places[ours[own[a][0]]] = other[b][0]
            continue
        alike: dict[tuple[str, ...], tuple[list[int], list[int]]] = {}
        for side, copies in enumerate((own[a], other[b])):
            for place in copies:
                alike.setdefault(tuple(pair[side][place] for pair in stable), ([], []))[side].append(place)
        for mine, yours in alike.values():
            if yours and any(ours[i] in wanted for i in mine):
                places.update(zip((ours[i] for i in mine), yours, strict=False))
                (annotated if len(mine) == len(yours) == 1 else doubtful).append(a)
    notes = matching_notes({b: a for a, b in matches.items()}, "feature")
    if annotated:
        notes.append(f"Features that share a name were matched by annotation: {listing(dict.fromkeys(annotated))}.")
    return places, notes, list(dict.fromkeys(doubtful))


def id_key(name: str) -> str:
    """Equal for any two ids that `match_ids` could match.

    >>> id_key("out/S-01.sorted.bam") == id_key("s.1"), id_key("X007") == id_key("7"), id_key("1-1") == id_key("11")
    (True, True, False)
    """
    return _bare(code["patient"] if (code := BARCODE.fullmatch(name)) else name)


def _copies(names: Sequence[str], everything: set[str]) -> dict[str, list[int]]:
    """The places of each name as the file had it, before `told_apart` numbered it."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        copy = re.fullmatch(r"(.*) \(\d+\)", name) if name.endswith(")") else None
        places.setdefault(copy[1] if copy and copy[1] in everything else name, []).append(place)
    return places


def _sole(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The keys that just one name has."""
    names: dict[str, str] = {}
    for key, name in pairs:
        names[key] = "" if key in names else name
    return {key: name for key, name in names.items() if key and name}


def _as_r_writes(name: str) -> str:
    return re.sub(r"[\W_]", ".", class_key(re.sub(r"^[Xx](?=[\d._])", "", name)))


@lru_cache(maxsize=1 << 16)
def _bare(name: str) -> str:
    """Without what programs wrap around an id, without punctuation unless it parts two numbers, and unpadded."""
    for pattern in (_MEASURE, _FILE, _WRAPPED):
        if len(name) < 1000 and (inner := pattern.fullmatch(name)):
            name = inner[inner.lastindex or 0]
    key = re.sub(r"\.+", ".", _as_r_writes(name))
    key = re.sub(r"(?<!\d)\.(?!\d)|(?<=[^\d.])\.|\.(?!\d)", "", key)
    key = re.sub(r"(?<![\d.])0+(?=\d)", "", key)
    date = _MONTH.fullmatch(key)  # Excel makes 2-Sep of SEPT2.
    return (date[1] or date[4]) + (date[2] or date[3]) if date else key
