"""The format of SVMlight and LIBSVM: a label, then `index:value` pairs."""

import re

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.sparse import assemble, read_pairs
from sievelab.names import class_key

LINE = re.compile(r"\s*([^\s:,]+)(?:\s+qid:(\S+))?(\s.*|)")


def read(source: Source, request: Request) -> Dataset:
    """A feature is named by its index, so that files line up whether they count from 0 or from 1."""
    rows, labels, queries = [], [], []
    for number, line in enumerate(source.lines, 1):
        line = line.partition("#")[0]
        if not line.strip():
            continue
        if not (parts := LINE.fullmatch(line)):
            raise source.error(f"expected one label and then index:value pairs, but found {line[:40]!r}.", number)
        labels.append(parts[1])
        queries.append(parts[2] or "")
        rows.append((number, *read_pairs(source, number, parts[3])))
    if not rows:
        raise source.error("holds no samples.")
    keys = {*map(class_key, labels), *(request.like.classes if request.like else ())}
    if keys == {"-1", "0", "1"} and not (request.like and "0" in request.like.classes):
        labels = ["" if class_key(label) == "0" else label for label in labels]
        if not (request.like or request.label_count):
            source.warnings.append(
                "Beside +1 and -1, SVMlight's label 0 marks a sample without a class. If it is a third class, give "
                "the classes in a file, with --labels."
            )
    known = [
        int(name[1:]) for name in (request.like.feature_names if request.like else ()) if re.fullmatch(r"V\d+", name)
    ]
    used = [int(end) for _, indices, _ in rows if indices.size for end in (indices.min(), indices.max())]
    first = min([1, *used, *known])
    width = request.options.n_features or (max(used + known) - first + 1 if known else None)
    X = assemble(source, rows, width, first)
    source.notes.append(f"Indices count from {first}, and each feature is named by its index.")
    return Dataset(
        X=X,
        y=None,
        feature_names=tuple(f"V{index}" for index in range(first, first + X.shape[1])),
        sample_ids=(),
        sample_info={"label": tuple(labels)} | ({"qid": tuple(queries)} if any(queries) else {}),
    )
