"""The flags of every command that reads a data file."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from sievelab.datasets.read_options import ReadOptions


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    labels = parser.add_argument_group("labels")
    labels.add_argument("--labels", type=Path, metavar="FILE", help="a second file that holds the classes")
    labels.add_argument("--label", metavar="NAME", help="the column, row or characteristic that holds the classes")
    group = parser.add_argument_group("reading", "Needed only where a message asks for one.")
    for option in fields(ReadOptions):
        settings = dict(option.metadata)
        if option.name == "header":
            settings["action"] = argparse.BooleanOptionalAction
        elif option.default == ():
            settings["action"] = "append"
        group.add_argument(f"--{option.name.replace('_', '-')}", **settings)


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read_dataset`: `labels`, `label` and the fields of `ReadOptions`, each only if given."""
    names = ["labels", "label", *(option.name for option in fields(ReadOptions))]
    return {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}
