"""`sievelab evaluate`: call the Python function, and print its answer."""

import argparse
import textwrap
from pathlib import Path

from sievelab.cli.flags import add_options, given
from sievelab.evaluation.api import OPTIONS, evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab evaluate FILE --out DIR [options]"
    parser.add_argument("path", type=Path, metavar="FILE", help="the data, or atlas:NAME for a public set")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for report.html and tables")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    """The warnings follow the answer's first sentence."""
    result = evaluate(arguments.path, out=arguments.out, **given(arguments, *OPTIONS))
    answer = result.answer
    first, *others = answer["findings"]
    warnings = [f"Warning: {warning['message']}" for warning in answer["warnings"] if warning["message"] not in first]
    for paragraph in (first, *warnings, *others):
        print(f"\n{textwrap.fill(paragraph, 100, break_on_hyphens=False)}")
    if result.model and (answer["signal_by"] == "adaptive" or answer["model"]["size"]):
        print(f"\nThe model, in model.json:\n{result.model.equation()}")
    print(f"\nReport: {arguments.out / 'report.html'}")
