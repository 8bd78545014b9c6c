"""CSV files that are safe to open in a spreadsheet.

A spreadsheet runs a cell that looks like a formula, and rewrites one that looks like a date or a number, quoted or not.
Such text gets a leading apostrophe. All other text, and every real number, is written as it is.
"""

import csv
import io
import re
from pathlib import Path

import pandas as pd

from sievelab.storage.atomic import atomic

_FORMULA = "[=+\\-@＝＋－＠]"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_REINTERPRETED = re.compile(
    rf"""
      (?:{_FORMULA}|['\#]).*                                   # formulas, error codes, and our own mark
    | [$€£(]? [.,]? \d [\d\s.,:/-]* (?:e[+-]?\d+)? \s* (?:[%)]|[ap]m)?  # 007, 2310009E13, 1/2, 12:30, 5%
    | \d{{4}}-\d\d-\d\dT[\d:.]+
    | \d+ [\s./-]? {_MONTH} (?:[\s./-]?\d+)?                   # 1-Mar
    | {_MONTH} [\s./-]? \d+ (?:[\s,./-]+\d+)?                  # SEPT2
    | true | false | inf | infinity | (?-i:NA|N/A|n/a|<NA>|NaN|nan|NULL|null|None)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
# A spreadsheet shows these with the same digits, so class labels and numeric gene identifiers stay plain.
_SHORT_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,10}")
# Where the list separator is a semicolon or a tab, a new cell can start in the middle of ours.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?=[ "]*{_FORMULA})')


def literal(text: str) -> str:
    """Mark text that a spreadsheet or pandas would take for something else.

    >>> [literal(name) for name in ("TP53", "1000_at", "=A1", "SEPT2", "007")]
    ['TP53', '1000_at', "'=A1", "'SEPT2", "'007"]
    """
    if _SHORT_INTEGER.fullmatch(text):
        return text
    mark = "'" if _REINTERPRETED.fullmatch(text.strip()) else ""
    return mark + _INNER_FORMULA.sub("'", text)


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
