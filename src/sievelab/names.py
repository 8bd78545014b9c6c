"""Comparing, numbering and listing the names of samples, features and classes."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence

JOINED = " + "
"""Between the names, and the values, of columns that together make the batches."""


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def class_key(label: str) -> str:
    """As `name_key`, and blind to a final full stop and to how a whole number is spelled.

    >>> class_key(" Tumor"), class_key("+1"), class_key("-1.0"), class_key("1.000e+00")
    ('tumor', '1', '-1', '1')
    """
    key = name_key(label).replace("−", "-")
    if re.fullmatch(r"[-+]?[0-9]{1,15}([.,]0*)?(e\+0+)?", key):
        return str(int(float(key.replace(",", "."))))
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that the user means: the exact one, or else the only one that differs in case or spacing."""
    names = list(names)
    if wanted in names:
        return wanted
    key = name_key(wanted)
    close = {name for name in names if name_key(name) == key}
    return close.pop() if len(close) == 1 else None


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def told_apart(names: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """Unique names, and those that were repeated.

    >>> told_apart(["a", "b", "a"])
    (('a', 'b', 'a (2)'), ['a'])
    """
    taken = set(names)
    if len(taken) == len(names):
        return tuple(names), []
    copies: dict[str, int] = {}
    unique = []
    for name in names:
        copies[name] = copies.get(name, 0) + 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return tuple(unique), [name for name, count in copies.items() if count > 1]


def listing(names: Iterable[str], most: int = 8, quote: bool = True) -> str:
    """The first few names, for a message."""
    names = list(names)
    short = [name if len(name) <= 60 or not quote else name[:57] + "..." for name in names[:most]]
    shown = ", ".join(map(repr, short) if quote else short)
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def without_time_of_day(cell: str) -> str:
    """As a category, a time stamp is its day.

    >>> without_time_of_day("2023-02-14T09:06:00Z"), without_time_of_day("14/2/23 9:06 AM"), without_time_of_day("1:2")
    ('2023-02-14', '14/2/23', '1:2')
    """
    return stamp[1] if ":" in cell and (stamp := re.match(r"(\d+[-./]\w+[-./]\d+),?[ T]\d\d?:\d\d", cell)) else cell


def flags(flag: str, values: Iterable[str]) -> str:
    """A flag for each value, ready to be pasted into a shell.

    >>> flags("--missing", ["-Inf", "<LOD"])
    "--missing=-Inf --missing '<LOD'"
    """
    return " ".join(f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}" for value in values)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_integer(label: str) -> bool:
    return label.isascii() and label.removeprefix("-").isdecimal() and len(label) < 17


def by_name(fields: Iterable[tuple[str, Iterable[str]]]) -> dict[str, tuple[str, ...]]:
    """Columns of cells under their headings, of which repeated ones are told apart."""
    pairs = list(fields)
    return dict(zip(told_apart([name for name, _ in pairs])[0], (tuple(cells) for _, cells in pairs), strict=True))
