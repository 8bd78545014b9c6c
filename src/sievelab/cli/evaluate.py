"""`sievelab evaluate`: call the Python function, and print its answer."""

import argparse
from pathlib import Path

from sievelab.cli.flags import add_options, given
from sievelab.evaluation.api import OPTIONS, evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab evaluate FILE --out DIR [options]"
    parser.add_argument("path", type=Path, metavar="FILE", help="the data, or atlas:NAME for a public set")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for report.html and tables")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    result = evaluate(arguments.path, out=arguments.out, **given(arguments, *OPTIONS))
    print(f"\n{result}\n\nReport: {arguments.out / 'report.html'}")
