"""`sievelab example`: the tutorial's files, wherever the package is installed."""

import argparse
import shutil
from pathlib import Path

from sievelab.errors import SievelabError
from sievelab.locations import WORKFLOW_ROOT
from sievelab.storage.atomic import atomic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, nargs="?", default=Path("example"), help="default: example")


def run(arguments: argparse.Namespace) -> None:
    copies = {arguments.folder / file.name: file for file in sorted((WORKFLOW_ROOT / "examples").glob("*.*"))}
    for copy, file in copies.items():
        if copy.exists() and copy.read_bytes() != file.read_bytes():
            raise SievelabError(f"{copy} exists and is not the example's, so nothing was copied. Name another folder.")
    for copy, file in copies.items():
        with atomic(copy) as partial:
            shutil.copyfile(file, partial)
        print(copy)
