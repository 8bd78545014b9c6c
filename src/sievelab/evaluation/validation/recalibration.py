"""A model whose scale and offset are fitted afresh to a cohort, and how well that does out of sample."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from sievelab.errors import SievelabError
from sievelab.evaluation.judging import ENOUGH
from sievelab.evaluation.new_data import digest
from sievelab.evaluation.validation.validation import Validation
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.model import Model
from sievelab.pipeline.drift import Reference
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.steps.quantiles import weights_before_quantiles
from sievelab.resampling.measures import MEASURES
from sievelab.stats.intervals import Estimate
from sievelab.task.outcomes import Outcome
from sievelab.task.predictions import join_predictions
from sievelab.task.splitting import inner_folds

OF_RANKS = ("auc", "concordance", "uno_concordance", "correlation")
"""One slope leaves these as they are, and pooling the folds would blur them."""


class Recalibration(NamedTuple):
    model: LockedModel
    measures: dict[str, Estimate]
    """In five folds of the cohort, each calibrated on the other four."""


def recalibrate(validation: Validation) -> Recalibration:
    old, y, record, data = validation.model, validation.y, validation.record(), validation.cohort.data
    _check(validation)
    scores = validation.given.decisions - getattr(old.model.link, "shift", 0)
    folds, table = inner_folds(y, np.random.default_rng(0), validation.units), scores.reshape(len(scores), -1)
    parts = [y.complete(_fit(old, scores[train], y.take(train)).predict(table[test])) for train, test in folds]
    tested = np.concatenate([test for _, test in folds])
    measures = validation.measure(y.take(tested), join_predictions(parts), validation.units[tested])
    measures |= {name: own for name, own in validation.measures.items() if name in OF_RANKS and not y.score_shape}
    line = _fit(old, scores, y)
    slope, about = (
        line.weights.flat[0],
        {key: record[key] for key in ("data", "samples", "samples_by_class", "adjusted")},
    )
    facts = {"batches": validation.scored.in_batches, "sha256": digest(data)}
    reference = old.reference if validation.adjust else _describe_cohort(validation)
    new = replace(
        old,
        weights=slope * old.weights,
        offset=np.asarray(slope * old.offset + line.offset),
        link=y.save_link(line.link),
        reference=replace(reference, score_sd=slope * reference.score_sd),
        provenance={**old.provenance, "recalibrated": about | facts},
        performance={name: asdict(own) for name, own in measures.items() if name in MEASURES},
        operating_point=replace(old.operating_point, prevalence=None),
        validation=None,
        known_samples=old.known_samples.add(data.X[validation.cohort.rows], data.feature_names),
    )
    return Recalibration(new.for_prevalence(validation.prevalence), measures)


def _describe_cohort(validation: Validation) -> Reference:
    """New samples are henceforth compared with these, and adjusted to them."""
    model, values = validation.model, validation.scored.plain_values[validation.scored_rows]
    sd = Reference.of(values, validation.y.strata, None).sd
    reference = Reference.of(
        values, validation.y.strata, weights_before_quantiles(model.steps, model.panel_weights, sd)
    )
    return replace(reference, missing=validation.scored.markers["missing"])


def _fit(model: LockedModel, scores: np.ndarray, y: Outcome) -> Model:
    """From the model's scores to new ones, with the threshold set by the same rule as in training."""
    identity = np.eye(scores.shape[1]) if scores.ndim == 2 else np.ones(1)
    class_weight = model.provenance.get("learner_params", {}).get("class_weight")
    return model.operating_point.set_threshold(calibrate(Model(identity, 0.0), scores, y, class_weight))


def _check(validation: Validation) -> None:
    y = validation.y
    if seen := [*validation.cohort.warnings, *validation.scored.slips]:
        raise SievelabError(f"{validation.cohort.data.source}: {seen[0]} Leave out --recalibrate.")
    if validation.signal != "yes" or validation.fewest < ENOUGH:
        cause = "the model is not shown to rank these samples better than chance, which no calibration can mend"
        if validation.fewest < ENOUGH:
            each = f"{y.words.evidence or 'samples'}{' of each class' * bool(y.names)}"
            cause = f"recalibrating takes {ENOUGH} independent {each}, and there are {validation.fewest}"
        raise SievelabError(f"{validation.cohort.data.source}: {cause}. Leave out --recalibrate.")
    validation.model.operating_point.check_attainable(y)
