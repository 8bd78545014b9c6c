"""CSV files that are safe to open in a spreadsheet.

A spreadsheet runs a cell that looks like a formula, quoted or not. Such text gets a leading apostrophe. All other text
is written as it was read, so that the table can be joined to the files that it came from.
"""

import csv
import io
import re
from pathlib import Path

import pandas as pd

from sievelab.storage.atomic import atomic

_SIGN = "[=+\\-@＝＋－＠]"
# Where the list separator is a semicolon or a tab, a new cell can start in the middle of ours.
_FORMULA = re.compile(rf'(?:^|(?<=[;\t\r\n]))(?=[ "]*{_SIGN})')
_HARMLESS = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]+")


def literal(text: str) -> str:
    """
    >>> [literal(name) for name in ("SEPT2", "007", "-1", "+", "=A1", "-1+1")]
    ['SEPT2', '007', '-1', '+', "'=A1", "'-1+1"]
    """
    return text if _HARMLESS.fullmatch(text) else _FORMULA.sub("'", text)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write the columns of a frame, without its index. Missing values are empty cells."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, frame.columns))
    writer.writerows(map(_cell, row) for row in frame.itertuples(index=False, name=None))
    text = buffer.getvalue()
    with atomic(path) as partial:
        # Excel reads UTF-8 only after a byte order mark, which plain ASCII is better off without.
        partial.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _cell(value: object) -> str:
    if pd.isna(value) is True:
        return ""
    if pd.api.types.is_number(value) or pd.api.types.is_bool(value):
        return str(value)
    return literal(str(value))
