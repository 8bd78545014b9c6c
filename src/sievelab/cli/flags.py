"""Declared options as flags."""

import argparse
from collections.abc import Sequence
from dataclasses import Field
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from sievelab.errors import SievelabError
from sievelab.evaluation.settings import check_options, names_of
from sievelab.options import describe, flag_of, kinds_of, options_of, title_of

FILES: dict[str, Any] = {"type": Path, "nargs": "+", "action": "extend"}
"""The form of a flag that takes a file for each assay."""


def add_data(parser: argparse.ArgumentParser, help: str) -> None:
    several = "; several files, or NAME=FILE, are assays of the same samples"
    parser.add_argument("path", type=Path, nargs="*", metavar="FILE", help=help + several)


def data_files(arguments: argparse.Namespace) -> Any:
    """A FILE that follows a flag of several files has been taken for the last of those."""
    for files in (getattr(arguments, flag, None) or [] for flag in ("test", "unlabeled")):
        if not arguments.path and files[1:]:
            arguments.path = [files.pop()]
    if not arguments.path:
        raise SievelabError("give the FILE of data.")
    return arguments.path


def add_options(parser: argparse.ArgumentParser, *declarations: type) -> None:
    """A flag that is not given is None, whatever the option's default, so that config can prevail."""
    groups: dict[str, Any] = {}
    for declaration in declarations:
        title = title_of(declaration)
        group = groups[title] = groups.get(title) or parser.add_argument_group(title)
        for option in options_of(declaration):
            group.add_argument(
                flag_of(option), default=None, help=describe(option).replace("%", "%%"), **_form(option, declaration)
            )


def given(arguments: argparse.Namespace, *declarations: type) -> dict[str, Any]:
    return {name: value for name in names_of(*declarations) if (value := getattr(arguments, name)) is not None}


def _form(option: Field[Any], declaration: type) -> dict[str, Any]:
    kinds: Sequence[Any] = kinds_of(option)
    if bool in kinds:
        return {"action": "store_true" if option.default is False else argparse.BooleanOptionalAction}
    if len(kinds) == 1 and get_origin(kinds[0]) is Literal:
        return {"choices": get_args(kinds[0])}
    if dict[str, Path] in kinds:
        return {"metavar": option.metadata["metavar"], **FILES}
    if "[," in (option.metadata["metavar"] or ""):
        return {"metavar": option.metadata["metavar"], "action": _Join}
    read = {"action": "append"} if tuple[str, ...] in kinds else {"type": partial(_read, option.name, declaration)}
    return {"metavar": option.metadata["metavar"], **read}


def _read(name: str, declaration: type, text: str) -> Any:
    try:
        return check_options({name: text}, [declaration])[name]
    except SievelabError as error:
        raise argparse.ArgumentTypeError(str(error).partition(": ")[2]) from None


class _Join(argparse.Action):
    """Of a flag that takes several values with commas: given twice, it takes both."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, ",".join(dict.fromkeys(filter(None, [getattr(namespace, self.dest), value]))))
