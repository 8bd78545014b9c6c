"""What the usual names of columns and rows say about them. Patterns are matched against `word(name)`."""

import re
from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Vector
from sievelab.names import class_key

SAMPLE = (
    r"(sample|patient|subject|specimen|donor|participant|individual|case|array|barcode|run|mouse|animal|cellline)s?"
)
FEATURE = (
    r"(gene|probe|probeset|feature|transcript|protein|peptide|metabolite|compound|mirna|cpg|otu|variable|symbol|hugo"
    r"|clade|hgnc|entrez|entrezgene|ensembl|ensemblgene|ensgene|(target|seq|olink)(?=id)|tracking|ilmn|idref|affy"
    r"|refseq|uniprot|biochemical)s?"
)
NAMING = r"(ids?|names?|no|nr|num|number|code|symbol|accession(number)?|description|title|identifi(er|cation))"
SAMPLE_NAME = re.compile(f"{SAMPLE}{NAMING}?")
FEATURE_NAME = re.compile(f"{FEATURE}{NAMING}?")
ID_NAME = re.compile(f"{NAMING}|index|idx|row|rowid|rownames?|unnamed0|indexlevel0|pid|uid|u?subjid|mrn|geoaccession")
ID_ENDING = re.compile(r"[ _.-](id|ID|Id)$|[a-z](ID|Id)$|^(id|ID|Id)[ _.-][A-Za-z]")
COUNTERS = frozenset({"", "unnamed0", "index", "row", "no", "nr", "x", "order"})
"""Headings of row numbers. Sorting and subsetting leave those in any order, and with gaps."""
PADDED = re.compile(r"0\d+")
CLADE = re.compile(r"(sk|[dkpcofgst])__")
FEATURE_ID = re.compile(
    r"ENS[A-Z]*[GT]\d{6}|.*_at$|ILMN_\d|cg\d{8}|[NX][MR]_\d|A_\d\d_P\d|hsa-|FBgn|(?i:gene|probe|otu|asv)_?\d|"
    + CLADE.pattern
)
OWN_IDS = ("majorityproteinids", "proteinids", "proteingroup", "pgproteingroups", "precursorid", "cladename")
"""The columns by which MaxQuant, DIA-NN, Spectronaut and MetaPhlAn name their features. Of two, the later is used."""

CLASS_NAMES = frozenset({"class", "classes", "label", "labels", "classlabel", "y", "target", "outcome"})
"""A column so named is the label, even among several that could be."""
GROUPING_NAMES = CLASS_NAMES | {
    *("group", "condition", "diagnosis", "status", "phenotype", "type", "subtype", "category", "response", "disease"),
    *("treatment", "cancer", "tumor", "tumour", "batch", "numotus"),
}
"""A column or row so named describes samples, even if it holds numbers, provided that they are few."""
LOGBOOK = re.compile(
    r"(plate|sample|tube)?barcode(2d)?|(sample|injection|extraction)?volume([uμm]l)?|(injection|run)(order|number)"
    r"|well(position)?|plate(position)?|measurementtime|dilution(factor)?|(sample|row)(qc|check)|qc(warning|deviation.*)"
    r"|.*normscale.*|anmlfraction.*|fovcount(ed)?|bindingdensity|fileversion|lane(id)?"
)
"""What a laboratory records of how a sample was handled."""
LIMITS = re.compile(
    r"(max|plate)?(lod|[lu]?loq|lql)((calc|fromop).*|[uμnp]m|[np]gml)?|lowestquantifiablelevel|missing(data)?freq"
    r"|normalization|assaywarning"
)
"""What a laboratory records of an assay."""
TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "mean", "average", "median", "sd", "stdev"})
ANNOTATION = re.compile(
    "|".join([*TOTALS, LIMITS.pattern])
    + r"|chr(om|omosome)?|seqnames|(gene)?(start|end)|stop|strand|pos(ition)?|(gene|eff|effective)?length"
    r"|width|gc(content)?|basemean|logfc|log2foldchange|pvalue|padj|fdr|gweight|(row)?(mz|rt|retentiontime)|mass|ri"
    r"|pubchem|(min|max|avg)count.*|cv|samplesabovethreshold"
    r"|n(proteotypic)?sequences|proteotypic|precursorcharge"
)
"""Columns of numbers that describe features."""


def word(name: str) -> str:
    """Only the letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", name.casefold())


def names_ids(name: str) -> bool:
    plain = word(name)
    return any(pattern.fullmatch(plain) for pattern in (ID_NAME, SAMPLE_NAME, FEATURE_NAME)) or bool(
        ID_ENDING.search(name)
    )


def beside_clades(names: Sequence[str]) -> list[int]:
    """The places of the metadata in a taxonomic profile, which stand before or after all its clades."""
    clades = [place for place, name in enumerate(names) if "__" in name and CLADE.match(name)]
    if len(clades) < max(2, len(names) / 5):
        return []
    rest = re.compile(r"(?i)un(known|classified|assigned|mapped)|other")
    others = [place for place, name in enumerate(names) if not (CLADE.match(name) or rest.match(name))]
    return [] if any(clades[0] < place < clades[-1] for place in others) else others


def repeats(cells: Sequence[str]) -> bool:
    """Whether the cells take few values, as classes do and ids do not."""
    filled = [cell for cell in cells if cell]
    most = max(len(filled) // 2, min(2, len(filled) - 1))
    distinct = set(filled)
    if len(distinct) > max(most, 1000):  # Spelling does not account for so many.
        return False
    return len(filled) > 1 and len(set(map(class_key, distinct))) <= most


def are_distinct_integers(values: Vector) -> bool:
    return bool(
        np.isfinite(values).all() and (values == np.floor(values)).all() and np.unique(values).size == values.size
    )


def is_serial(values: Vector) -> bool:
    """Whether the values count upwards by one."""
    return values.size > 2 and are_distinct_integers(values[:1]) and bool((np.diff(values) == 1).all())
