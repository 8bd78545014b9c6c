"""`sievelab predict`: label the samples of a file, by a model file or by a model that is trained first."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.arrays import Mask, columns
from sievelab.cli.flags import FILES, add_data, add_options, data_files, given
from sievelab.cli.predictions import prediction_table, print_performance
from sievelab.cli.tables import check_table
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.reading import described_by
from sievelab.datasets.reading_blocks import name_files, read_tables
from sievelab.errors import SievelabError
from sievelab.evaluation.fitting import OPTIONS as FITTING
from sievelab.evaluation.fitting import Fitting, say, warn, warning_of_shortfalls
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.new_data import find_batches, find_seen, name_seen, read_new_data
from sievelab.evaluation.options import Replacing
from sievelab.evaluation.settings import names_of
from sievelab.evaluation.sources import cohort_batches, with_facts
from sievelab.methods.kernels import Kernel
from sievelab.methods.tsvm import Search, fit_tsvm
from sievelab.names import counted, find_name
from sievelab.options import NONE, option
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.model_file import LockedModel, load_model
from sievelab.pipeline.new_samples import Scored, aligned, aligned_to_task, refuse_shift, score
from sievelab.pipeline.operating_point import Population
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.tasks import checked_values, sample_column
from sievelab.reporting.spreadsheet import write_csv
from sievelab.task.predictions import Predictions
from sievelab.task.task import taken


@dataclass(frozen=True)
class Applying:
    title = "applying"
    adjust: bool | None = option(
        None,
        "bring a new cohort to the training samples' means and variances, so that its samples depend on each other;"
        " --no-adjust scores even plainly shifted samples as they are",
    )


@dataclass(frozen=True)
class Transduction:
    title = "applying"
    transductive: bool = option(False, "fit the SVM on the unlabelled samples too")
    positive_fraction: float | None = option(
        None, "with --transductive, the share of them that is positive; by default as in training", "P", ge=0, le=1
    )


OPTIONS = (Applying, Transduction, *FITTING)

ABOUT_NEW_SAMPLES = {"labels", "label", "batch", "group", "time", "event", "event_value", "horizon", "block"}
"""With the options for reading, those of training that a locked model takes too."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab predict (--model model.json | FILE) --unlabeled FILE --out FILE.csv [options]"
    add_data(parser, "labelled data to train on")
    parser.add_argument("--model", type=Path, metavar="model.json", help="instead, a model from `fit` or `evaluate`")
    parser.add_argument(
        "--unlabeled", required=True, metavar="FILE", help="the samples to label, in a file for each assay", **FILES
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="the table to write")
    add_options(parser, *OPTIONS)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.model and arguments.unlabeled[1:]:
        data_files(arguments)
    if bool(arguments.model) == bool(arguments.path):
        raise SievelabError("give either a labelled FILE to train on, or --model model.json.")
    inputs = [path for flag, path in vars(arguments).items() if isinstance(path, Path) and flag != "out"]
    inputs += [*name_files(arguments.path).values(), *name_files(arguments.unlabeled).values()]
    check_table(arguments, inputs, lambda header: header[0] == "sample")
    model, new, scored = _by_model(arguments) if arguments.model else _by_training(arguments)
    if arguments.adjust is None:
        refuse_shift(model, scored, new.source)
    table = prediction_table(model, new.sample_ids, scored, _horizon(model, arguments.horizon, scored))
    check_table(arguments, (), lambda header: _without_classes(header) == _without_classes(table))
    write_csv(table, arguments.out)
    local = model.provenance.get("recalibrated")
    recalibrated = [f"The model was recalibrated on {local['data']}, and is for samples like those."] if local else []
    for note in (*scored.notes, *model.operating_point.describe(), *recalibrated):
        say(note)
    if (seen := find_seen(model, new, name_files(arguments.unlabeled).values())).any():
        scored.warnings.append(f"The predictions of {name_seen(new, np.flatnonzero(seen))} look better than they are.")
    warn(*scored.warnings)
    if not (model.panel.size or model.covariate_names):
        say("Without features, every sample gets the same prediction.")
    labels = [f"{np.sum(table['label'] == name):,} of class {name}" for name in model.classes]
    made = ", ".join(labels) or counted(scored.values.shape[0], "prediction")
    say(f"Wrote {arguments.out}: {made}" + (f"; {scored.blank.sum():,} left blank." if scored.blank.any() else "."))
    print_performance(model, new, scored, seen, arguments)


def _without_classes(header: Iterable[str]) -> list[str]:
    return [name for name in header if not name.startswith("probability_")]


def _by_model(arguments: argparse.Namespace) -> tuple[LockedModel, Dataset, Scored]:
    allowed = ABOUT_NEW_SAMPLES | names_of(ReadOptions, Applying, Population, Replacing)
    if unused := sorted(given(arguments, *OPTIONS).keys() - allowed):
        raise SievelabError(f"--{unused[0].replace('_', '-')} is for training, and the model is locked: leave it out.")
    model, options = load_model(arguments.model).for_prevalence(arguments.prevalence), given(arguments, *OPTIONS)
    new = read_new_data(model, arguments.unlabeled, options)
    say(f"Read {counted(len(new.sample_ids), 'sample')} to label.", new.notes)
    if arguments.group not in (None, NONE):
        sample_column(new, "--group", arguments.group, np.arange(len(new.sample_ids)))
    return model, new, score(model, aligned(model, new), find_batches(model, new, options), bool(arguments.adjust))


def _by_training(arguments: argparse.Namespace) -> tuple[LockedModel, Dataset, Scored]:
    options = given(arguments, *FITTING)
    if arguments.positive_fraction is not None and not arguments.transductive:
        raise SievelabError("--positive-fraction needs --transductive.")
    if arguments.transductive:
        if arguments.learner not in (None, "svm") or arguments.covariates or arguments.adjust:
            raise SievelabError("--transductive fits an SVM, and takes no other --learner, --covariates or --adjust.")
        options |= {"learner": "svm", "threshold": "margin"}
    fitting = Fitting(Inputs.of(arguments.path, {}, options, FITTING))
    if len(fitting.task.classes) != 2 and arguments.transductive:
        raise SievelabError("--transductive takes two classes. Pick them with --classes A,B or --positive A.")
    new = _read_new(fitting, arguments)
    say(f"Read {counted(len(new.sample_ids), 'sample')} to label.", new.notes)
    fit = fitting.fit()
    batches = cohort_batches(with_facts(new, fitting.design), fitting.design, np.arange(len(new.sample_ids)))
    model = fitting.lock(fit, lock_batches=False)
    scored = score(model, aligned(model, new), batches, bool(arguments.adjust) and not batches)
    if unseen := sum(name not in (fitting.task.batches or ()) for name in batches or ()):
        scored.warnings.append(
            f"Training has no adjustment for the batch of {counted(unseen, 'sample')}. Three or more of one"
            " batch are adjusted by themselves, which assumes that their mix of classes is as in training."
        )
    if arguments.transductive and fit.features.size:
        with warning_of_shortfalls():
            predictions = _transduce(fitting, fit, new, ~scored.blank, batches, arguments.positive_fraction)
        scored = replace(scored, predictions=predictions)
    return model, new, scored


def _transduce(
    fitting: Fitting,
    fit: FittedPipeline,
    new: Dataset,
    scored: Mask,
    batches: tuple[str, ...] | None,
    share: float | None,
) -> Predictions:
    """By the transductive SVM, which is fitted on the new samples too. `share` of them are positive."""
    pipeline, task, rows = fitting.pipeline, fitting.task, np.flatnonzero(scored)
    names, sparse = taken(task.feature_names, fit.inputs), not isinstance(task.X, np.ndarray)
    X, samples = aligned_to_task(task, new, names).X[rows], taken(new.sample_ids, rows)
    X = checked_values(X, pipeline.steps or Steps(), new.source, samples, names, sparse, complete=False)
    X, training = fit.standardize(fit.preprocess(X, batches and taken(batches, rows))), pipeline.prepare(task).task
    search = Search(pipeline.C, class_weight=pipeline.class_weight, positive_fraction=share)
    transduction, _ = fit_tsvm(columns(training.X, fit.selection.features), training.y, X, Kernel(), search)
    return Predictions(transduction.fit.decisions[training.y.size :])


def _read_new(fitting: Fitting, arguments: argparse.Namespace) -> Dataset:
    """The samples to label. Batches and covariates that their file lacks may be in `--labels`."""
    options: dict[str, Any] = fitting.plan.source.read_options | {"label": None}
    new = read_tables(arguments.unlabeled, block=arguments.block or (), unlabeled=True, like=fitting.dataset, **options)
    needed = [*fitting.design.columns("batch"), *(arguments.covariates or ())]
    if not arguments.labels or all(find_name(name, new.sample_info) for name in needed):
        return new
    # Two files that each count their samples from 1 do not hold the same samples.
    if any(name.isdecimal() for name in set(new.sample_ids) & set(fitting.dataset.sample_ids)):
        return new
    return described_by(new, arguments.labels, **given(arguments, ReadOptions))


def _horizon(model: LockedModel, asked: float | None, scored: Scored) -> float | None:
    if asked is None:
        return model.horizon
    if (baseline := scored.predictions.baseline) is None:
        raise SievelabError("--horizon needs a model of survival times.")
    if asked > baseline.times[-1]:
        scored.warnings.append(
            f"The last event in training was at {baseline.times[-1]:g}, so the survival at {asked:g} is overstated."
        )
    return asked
