"""`sievelab select`: fit one method on all the samples, and write its features."""

import argparse
from collections.abc import Sequence

import numpy as np
import pandas as pd

from sievelab.arrays import constant_columns
from sievelab.cli.fitting import Fitting, add_fitting_arguments, say
from sievelab.datasets.reading import read_annotation
from sievelab.evaluation.final_fit import FinalFit
from sievelab.evaluation.intake import symbols
from sievelab.evaluation.training_set import TrainingSet
from sievelab.methods.results import best_first
from sievelab.reporting.spreadsheet import write_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab select FILE --method NAME --out FILE.csv [options]"
    parser.add_argument("--group", metavar="NAME", help="a column, such as the patient: average each one's samples")
    add_fitting_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    fitting = Fitting(arguments, arguments.group)
    names, path = fitting.training.feature_names, arguments.annotation
    gene_symbols = symbols(names, read_annotation(path), str(path)) if path else None
    fit = fitting.fit()
    write_csv(feature_table(fitting.training, fit, gene_symbols), arguments.out)
    listed = "the selected features" if fit.selection.order is None else "every feature, best first; see `selected`"
    say(f"Wrote {arguments.out}: {listed}.")


def feature_table(training: TrainingSet, fit: FinalFit, gene_symbols: Sequence[str] | None) -> pd.DataFrame:
    """Every feature in the method's order or, if it does not rank, those chosen, by p-value or else by weight."""
    selection, kept, weights = fit.selection, fit.selection.features, fit.standardised_weights()
    table = pd.DataFrame({"feature": training.feature_names})
    if gene_symbols:
        table["symbol"] = gene_symbols
    if selection.order is not None:
        table["rank"] = np.argsort(selection.order) + 1
    table["selected"] = table.index.isin(kept)
    if selection.scores is not None:
        table["score"] = selection.scores
    table["weight"] = pd.Series(weights, kept)
    gap = np.where(constant_columns(training.X), 0.0, (training.y - training.y.mean()) @ training.X)
    table["higher_in"] = np.select([gap < 0, gap > 0], training.classes, "")
    for name, values in selection.evidence.items():
        table[f"{name} (evidence)" if name in table else name] = pd.Series(values, kept, object)
    if selection.order is not None:
        return table.iloc[selection.order]
    order = best_first(np.abs(weights))
    if "p_value" in selection.evidence:
        order = order[np.argsort(selection.evidence["p_value"][order], kind="stable")]
    return table.iloc[kept[order]]
