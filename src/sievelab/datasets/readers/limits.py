"""How large a file may be. Each reader checks before it allocates."""

from sievelab.errors import SievelabError

MAX_BYTES = 8 << 30
"""Of a file, after decompression."""
MAX_CELLS = 500_000_000
"""Of a dense table, or the stored values of a sparse one."""
MAX_SIDE = 10_000_000
"""Rows, columns or lines."""
MAX_RATIO = 250
RATIO_FROM = 128 << 20
"""A file that unpacks to more than RATIO_FROM bytes may be at most MAX_RATIO times its packed size."""


def check_bytes(source: object, size: float, packed: float | None = None) -> None:
    if size > MAX_BYTES:
        raise SievelabError(f"{source}: holds about {size / 2**30:,.1f} GiB, and the limit is {MAX_BYTES >> 30} GiB.")
    if packed is not None and size > max(RATIO_FROM, MAX_RATIO * packed):
        raise SievelabError(
            f"{source}: unpacks to over {MAX_RATIO} times its size, which is the limit for compressed files. "
            "If it is real data, unpack it first."
        )


def check_shape(source: object, rows: int, columns: int, stored: int | None = None) -> None:
    if max(rows, columns) > MAX_SIDE or (rows * columns if stored is None else stored) > MAX_CELLS:
        raise SievelabError(
            f"{source}: has {rows:,} rows and {columns:,} columns. "
            f"The limits are {MAX_CELLS:,} values, and {MAX_SIDE:,} rows or columns."
        )
