"""The prostate expression set of Singh et al. (2002), as the R package SIS holds it."""

from pathlib import PurePath

import numpy as np

from sievelab.arrays import Matrix
from sievelab.datasets.status import Status, verified_copy
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

LABORATORIES = {"prostate.train.rda": "laboratory 1", "prostate.test.rda": "laboratory 2"}
TUMOUR, NORMAL = 0, 1
"""The codes in the last column."""


def load_prostate(status: Status) -> Task:
    """Stack the arrays of both laboratories, with every gene and the values as published. Tumour is +1."""
    tables = {name: _read_table(status, name) for name in LABORATORIES}
    if len({table.shape[1] for table in tables.values()}) != 1:
        raise SievelabError(f"{' and '.join(tables)}: their numbers of columns differ")
    stacked = np.vstack(list(tables.values()))
    rows = [(name, row) for name, table in tables.items() for row in range(1, len(table) + 1)]
    return Task(
        name=status.name,
        X=np.ascontiguousarray(stacked[:, :-1]),
        outcome=Classes((stacked[:, -1] == TUMOUR).astype(np.intp), ("normal", "tumour")),
        feature_names=tuple(f"V{column}" for column in range(1, stacked.shape[1])),
        sample_ids=tuple(f"{PurePath(name).stem}.{row}" for name, row in rows),
        batches=tuple(LABORATORIES[name] for name, _ in rows),
    )


def _read_table(status: Status, name: str) -> Matrix:
    import rdata

    path, contents = verified_copy(status, name)
    try:
        (frame,) = rdata.conversion.convert(rdata.parser.parse_data(contents, extension=".rda")).values()
        table: Matrix = frame.to_numpy(dtype=np.float64)
    except (ValueError, NotImplementedError, AttributeError) as error:
        raise SievelabError(f"{path}: not an R file with one numeric table ({error})") from None
    if not (np.isfinite(table).all() and np.isin(table[:, -1], (TUMOUR, NORMAL)).all()):
        raise SievelabError(f"{path}: expected finite values, and 0 or 1 in the last column")
    return table
