"""The tables and vectors in a set's files, each as a data frame."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sievelab.datasets.status import Status, verified_copy

COMPRESSIONS = {"gz": "gzip", "bz2": "bz2"}


def read_tables(status: Status) -> dict[str, pd.DataFrame]:
    tables: dict[str, pd.DataFrame] = {}
    for file in status.files:
        contents, ending = verified_copy(status, file)[1], file.rpartition(".")[2]
        if ending in ("rda", "RData"):
            tables |= _members(_r_variables(contents), "")
        elif ending == "xlsx":
            tables[file] = pd.read_excel(io.BytesIO(contents), engine="calamine")
        else:
            tables[file] = pd.read_csv(
                io.BytesIO(contents),
                sep="," if ending == "csv" else "\t",
                index_col=0,
                compression=COMPRESSIONS.get(ending),
                low_memory=False,
            )
    return tables


def _r_variables(contents: bytes) -> dict[str, Any]:
    import rdata

    def frame(columns: dict[str, Any], attributes: Any) -> Any:
        holds_matrix = any(np.ndim(column) > 1 for column in columns.values())
        return columns if holds_matrix else rdata.conversion.dataframe_constructor(columns, attributes)

    with warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(contents, extension=".rda")
        constructors = {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": frame}
        return rdata.conversion.convert(parsed, constructors, default_encoding="utf-8")


def _members(value: Any, name: str) -> Iterator[tuple[str, pd.DataFrame]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _members(member, f"{name}.{key}" if name else str(key))
    elif getattr(value, "ndim", 0) == 2:
        yield name, value.to_pandas() if hasattr(value, "coords") else pd.DataFrame(value)
    elif getattr(value, "ndim", 0) == 1:
        yield name, pd.DataFrame({name.rpartition(".")[2]: np.asarray(value)})
