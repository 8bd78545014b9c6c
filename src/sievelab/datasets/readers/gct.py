"""GenePattern's GCT 1.2, GCT 1.3 with its annotation of rows and columns, and the CLS file of their classes."""

import re
from dataclasses import replace

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.delimited import read_grid
from sievelab.datasets.readers.layout import read_declared
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.trimming import declared_table
from sievelab.names import class_key, counted


def read(source: Source, request: Request) -> Dataset:
    top = [place for place, line in enumerate(source.lines[:100]) if re.search(r"\w", line)][:2]
    sizes = [int(size) for size in re.findall(r"\d{1,12}", source.lines[top[-1]])] if len(top) == 2 else []
    if len(sizes) not in (2, 4):
        raise source.error("the second line of a GCT file gives the numbers of features and of samples.", 2)
    features, samples, annotation_columns, sample_rows = sizes if len(sizes) == 4 else [*sizes, 1, 0]
    table = declared_table(read_grid(source, request.options, top[1] + 1))
    found = (table.rows.size - sample_rows, table.columns.size - 1 - annotation_columns)
    if found != (features, samples):
        cause = f"declares {features:,} features and {samples:,} samples, but holds {found[0]:,} and {found[1]:,}."
        raise source.error(cause, top[1] + 1)
    attributes = {row: table.grid.cells(row, [0])[0] for row in table.rows[:sample_rows]}
    table = replace(table.without_rows(range(sample_rows)), attributes=attributes)
    return read_declared(table, request, 1 + annotation_columns)


def read_cls(source: Source, options: ReadOptions) -> tuple[str, ...]:
    """The sizes, the names of the classes, then a label for each sample."""
    lines = [line.strip() for line in source.lines if line.strip()]
    sizes = lines[0].split() if lines else []
    if len(lines) < 2 or len(sizes) != 3 or not all(size.isdecimal() for size in sizes):
        raise source.error("a CLS file of classes starts with the numbers of samples and of classes, and a 1.", 1)
    names = lines[1][1:].split() if lines[1].startswith("#") else []
    labels = " ".join(lines[2 if lines[1].startswith("#") else 1 :]).split()
    seen = list(dict.fromkeys(map(class_key, labels)))
    if len(labels) != int(sizes[0]) or len(seen) > int(sizes[1]) or len(names) not in (0, int(sizes[1])):
        raise source.error(
            f"declares {sizes[0]} samples in {sizes[1]} classes, but has {counted(len(labels), 'label')} "
            f"of {counted(len(seen), 'kind')}, and {counted(len(names), 'name')}."
        )
    if not names or set(seen) <= set(map(class_key, names)):
        return tuple(labels)
    codes = [str(code) for code in range(len(names))]
    if not set(seen) <= set(codes) or options.cls_codes == "appearance":
        codes = seen
    elif seen != codes[: len(seen)] and not options.cls_codes:
        source.warnings.append(
            f"In {source.path.name}, 0 was taken as {names[0]!r}, as GenePattern does. GSEA names the codes in the "
            "order in which they appear. Say which is meant with --cls-codes number or --cls-codes appearance."
        )
    return tuple(names[codes.index(class_key(label))] for label in labels)
