"""`sievelab fit`: call the Python function, and print the model that it wrote."""

import argparse
from pathlib import Path

from sievelab.cli.flags import add_data, add_options, data_files, given
from sievelab.evaluation.fitting import OPTIONS, fit, say

WHOLE, LEADING = 30, 5
"""The equation of so many features is printed whole. Of a larger model, the leading ones are."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab fit FILE [FILE ...] --out model.json [options]"
    add_data(parser, "the labelled data")
    parser.add_argument("--out", type=Path, required=True, metavar="model.json", help="the model file to write")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    model = fit(data_files(arguments), out=arguments.out, **given(arguments, *OPTIONS))
    print(model.equation(WHOLE if model.panel.size <= WHOLE else LEADING))
    say(f"Wrote {arguments.out}. How well it predicts, `sievelab evaluate` estimates.", model.needs())
