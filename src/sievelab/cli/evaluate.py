"""`sievelab evaluate`: call the Python function, and print its answer."""

import argparse
from pathlib import Path

from sievelab.cli.flags import add_data, add_options, data_files, given
from sievelab.evaluation.api import OPTIONS, evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab evaluate FILE [FILE ...] --out DIR [options]"
    add_data(parser, "the data, or atlas:NAME for a public set")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for report.html and tables")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    result = evaluate(data_files(arguments), out=arguments.out, **given(arguments, *OPTIONS))
    print(f"\n{result}\n\nReport: {arguments.out / 'report.html'}")
