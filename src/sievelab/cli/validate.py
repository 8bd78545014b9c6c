"""`sievelab validate`: call the Python function, and print its answer."""

import argparse
from pathlib import Path

from sievelab.cli.flags import add_data, add_options, data_files, given
from sievelab.evaluation.validation.api import OPTIONS, validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab validate --model model.json FILE [FILE ...] [--labels FILE] --out DIR [options]"
    add_data(parser, "the labelled cohort")
    parser.add_argument("--model", type=Path, required=True, metavar="model.json", help="from `fit` or `evaluate`")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for report.html and tables")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    result = validate(arguments.model, data_files(arguments), out=arguments.out, **given(arguments, *OPTIONS))
    print(f"\n{result}\n\nReport: {arguments.out / 'report.html'}")
    if result.beside:
        print(f"The recalibrated model: {result.beside}")
