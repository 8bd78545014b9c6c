"""`sievelab select`: fit one method on all the samples, and write its features."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from sievelab.blocks import block_of
from sievelab.cli.flags import add_data, add_options, data_files, given
from sievelab.cli.tables import check_table
from sievelab.datasets.reading import read_annotation
from sievelab.errors import SievelabError
from sievelab.evaluation.fitting import Fitting, say, warn
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.options import Annotation, Configuration, Replacing, Selector, Sizing
from sievelab.evaluation.settings import TABLE
from sievelab.methods.registry import BUILT_IN
from sievelab.methods.results import best_first
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.tasks import symbols
from sievelab.reporting.spreadsheet import write_csv
from sievelab.resampling.features import feature_table
from sievelab.task.declarations import takes_of
from sievelab.task.task import Task

OPTIONS = (Selector, Sizing, *TABLE, Annotation, Configuration, Replacing)

DESCRIPTIONS = r"feature,(symbol,)?(block,)?(rank,)?selected,(score,)?(weight(_.*)?,)*higher_in"
EVIDENCE = {
    "difference",
    "frequency",
    "statistic",
    "p_value",
    "q_value",
    "reason",
    "group",
    "group_size",
    "own_p_value",
}
"""The further columns of the built-in methods."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab select FILE [FILE ...] --method NAME --out FILE.csv [options]"
    add_data(parser, "the labelled data")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="the table to write")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.method:
        raise SievelabError(
            "select needs --method. For the features that differ, give --method moderated, and for a panel,"
            f" --method forward --size N. It knows {', '.join(BUILT_IN)}, and those from --configfile."
        )
    inputs = Inputs.of(data_files(arguments), {}, given(arguments, *OPTIONS), OPTIONS)
    fitting = Fitting(inputs, inputs.plan.reference)
    check_table(arguments, inputs.paths, lambda header: bool(re.match(DESCRIPTIONS, ",".join(header))))
    if arguments.covariates and "covariates" not in takes_of(fitting.pipeline.method).keywords:
        advice = " To choose features that differ beyond them, use --method moderated."
        warn(f"method {arguments.method} takes no covariates, so only the weights allow for them.{advice}")
    names, path = fitting.task.feature_names, arguments.annotation
    gene_symbols = symbols(names, read_annotation(path), str(path), fitting.task.blocked) if path else None
    fit = fitting.fit()
    table = listed_features(fitting.task, fit, gene_symbols)
    # A column that the user has added is told from a plug-in's evidence only now.
    check_table(arguments, (), lambda header: set(header[header.index("higher_in") :]) <= {*EVIDENCE, *table})
    write_csv(table, arguments.out)
    listed = "the selected features" if fit.selection.order is None else "every feature, best first; see `selected`"
    say(f"Wrote {arguments.out}: {listed}.")


def listed_features(task: Task, fit: FittedPipeline, gene_symbols: Sequence[str] | None) -> pd.DataFrame:
    """Every feature in the method's order or, if it does not rank, those chosen, by p-value or else by weight."""
    described, evidence = feature_table(task, fit)
    table = pd.DataFrame(described | {"symbol": gene_symbols} if gene_symbols else described)
    weights = [name for name in described if name.startswith("weight")]
    table = table.assign(block=table["feature"].map(block_of)) if task.blocked else table
    table = table.filter(["feature", "symbol", "block", "rank", "selected", "score", *weights, "higher_in"])
    for name, values in evidence.items():
        table[f"{name} (evidence)" if name in table else name] = values
    if fit.ranking is not None:
        return table.iloc[fit.ranking]
    order = fit.features[best_first(np.abs(table[weights].to_numpy(float)[fit.features]).max(axis=1))]
    return table.iloc[order[np.argsort(evidence["p_value"][order], kind="stable")] if "p_value" in evidence else order]
