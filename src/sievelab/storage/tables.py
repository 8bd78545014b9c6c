"""Parquet files with a format version."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from sievelab.errors import SievelabError
from sievelab.storage.atomic import atomic
from sievelab.storage.rows import rows_of, table_from_rows

FORMAT_VERSION = 1
VERSION_KEY = b"sievelab.format_version"


def write_parts(path: Path, schema: pa.Schema, parts: Iterable[pa.Table]) -> None:
    """Write tables one after another into one file, holding only one of them in memory."""
    schema = schema.with_metadata({**(schema.metadata or {}), VERSION_KEY: str(FORMAT_VERSION).encode()})
    words = [field.name for field in schema if pa.types.is_string(field.type)]
    with (
        atomic(path) as partial,
        pq.ParquetWriter(partial, schema, compression="zstd", use_dictionary=words, write_page_checksum=True) as writer,
    ):
        for part in parts:
            writer.write_table(part)


def write_table(path: Path, table: pa.Table) -> None:
    write_parts(path, table.schema, [table])


def write_rows(path: Path, schema: pa.Schema, rows: Sequence[Mapping[str, Any]]) -> None:
    """Write the schema's columns of each row; a column that a row lacks is null."""
    write_table(path, table_from_rows(rows, schema))


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    """Open a result file, refusing one that is from a later release, or that turns out to be damaged."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            version = (file.schema_arrow.metadata or {}).get(VERSION_KEY)
            if version is None:
                raise SievelabError(f"{path}: not a sievelab result file (it has no format version)")
            if int(version) > FORMAT_VERSION:
                raise SievelabError(
                    f"{path}: format {int(version)} is from a later sievelab; this one reads {FORMAT_VERSION}"
                )
            yield file
    except FileNotFoundError:
        raise SievelabError(f"{path}: no such file") from None
    except MemoryError:  # Arrow's is an ArrowException too, and the file is sound.
        raise
    except (pa.ArrowException, OSError) as error:
        raise SievelabError(f"{path}: damaged ({error}). Delete it and run again.") from None


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with opened(path) as file:
        return file.read(columns, use_threads=False)


def read_rows(path: Path, columns: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """Read a file as one dict for each row, with lists of numbers as NumPy arrays."""
    return rows_of(read_table(path, columns))
