"""Declaring an option once: it is then a flag, a keyword in Python, a config key and a line of the manual.

An option is a field of a dataclass, and its annotation says how it is given: `bool` is a switch, `Literal` a choice,
`list[str]` names with commas between them, `tuple[str, ...]` a flag that can be repeated, and `Path` a file to read.
"""

from dataclasses import Field, field, fields
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

NONE = "none"
"""In place of a column of groups or batches: there are none, and none are to be looked for."""


def option(default: Any, help: str, metavar: str | None = None, **limits: float) -> Any:
    """`limits` are any of `gt`, `ge`, `lt` and `le`."""
    return field(default=default, metadata={"help": help, "metavar": metavar, "limits": limits})


def options_of(declaration: Any) -> list[Field[Any]]:
    """Those fields of a dataclass that users set."""
    return [entry for entry in fields(declaration) if "help" in entry.metadata]


def kinds_of(option: Field[Any]) -> list[Any]:
    """The types that its annotation allows, None aside."""
    kinds = get_args(option.type) if get_origin(option.type) in (Union, UnionType) else (option.type,)
    return [kind for kind in kinds if kind is not NoneType]


def flag_of(option: Field[Any]) -> str:
    return "--" + option.name.replace("_", "-")


def describe(option: Field[Any]) -> str:
    return option.metadata["help"] + (f"; default: {option.default}" if option.default else "")


def title_of(declaration: type) -> str:
    """The heading of its options in the help and the manual."""
    titles = {
        "ReadOptions": "reading, needed only where a message asks",
        "OutcomeOptions": "outcome",
        "Steps": "preparation",
    }
    return getattr(declaration, "title", None) or titles[declaration.__name__]
