"""Each of a model's features in new samples, against training: how far it is shifted, and how often it is missing."""

import numpy as np
from scipy.special import betainc

from sievelab.arrays import Data, Mask, Vector
from sievelab.names import counted
from sievelab.pipeline.saved_model import SavedModel

MORE_MISSING = 0.2
"""The least rise in the share of missing values that is named."""

LEVEL = 0.001
"""The chance that a like cohort has any marker named."""

LARGEST_PANEL = 100
"""Of a larger model, missing features are named only if they carry a twentieth of its weight."""


def influence_of(model: SavedModel) -> Vector:
    """The variance that each feature of the panel gives to the scores."""
    if (weights := model.plain_weights) is None or not model.panel.size:
        return np.ones(model.panel.size)
    return (weights.reshape(model.panel.size, -1) ** 2).sum(axis=1) * model.reference.sd**2


def compare_markers(model: SavedModel, values: Data, missing: Mask | None) -> dict[str, np.ndarray]:
    """Columns with a row for each feature of the panel. The shift is of the finished values, in standard deviations."""
    reference, samples = model.reference, values.shape[0]
    gaps = np.zeros(model.panel.size) if missing is None else missing.sum(axis=0)
    usual = np.full(gaps.size, np.nan) if reference.missing is None else reference.missing
    # The chance that so many of all the gaps fall to the new samples: a little above Fisher's exact test.
    chance = betainc(np.maximum(gaps, 1), usual * reference.samples + 1, samples / (samples + reference.samples))
    more = (gaps / samples >= usual + MORE_MISSING) & (chance * gaps.size < LEVEL)
    difference = np.ones(samples) @ values / samples - reference.mean
    return {
        "feature": np.array(model.panel_names, object),
        "shift": difference / np.where((reference.sd > 0) & (gaps < samples), reference.sd, np.nan),
        "missing_in_training": usual,
        "missing": gaps / samples,
        "far_more_missing": more | ((gaps == samples) & (samples >= 10) & ~(usual > 0.5)),
    }


def name_shifted_marker(markers: dict[str, np.ndarray]) -> str:
    """A sentence on the one that lies far further off than any other, if one does."""
    sizes = np.nan_to_num(np.abs(markers["shift"]))
    if sizes.size < 2 or sizes.max() <= 3 * np.sort(sizes)[-2]:
        return ""
    return f"That is mostly due to {markers['feature'][sizes.argmax()]!r}."


def name_missing_markers(model: SavedModel, markers: dict[str, np.ndarray], samples: int) -> list[str]:
    """One sentence on those that are far more often missing, the weightiest first; or none."""
    weights, named = influence_of(model), np.flatnonzero(markers["far_more_missing"])
    if not named.size or (weights.size > LARGEST_PANEL and weights[named].sum() < weights.sum() / 20):
        return []
    parts, trained = [], model.reference.samples
    for j in named[np.argsort(-weights[named])][:3]:
        usual = markers["missing_in_training"][j] * trained
        against = "" if np.isnan(usual) else f", against {usual:,.0f} of {trained:,} in training"
        gaps = markers["missing"][j] * samples
        parts.append(f"{markers['feature'][j]!r} is missing in {gaps:,.0f} of {counted(samples, 'sample')}{against}")
    parts += [f"so too for {named.size - 3:,} more"] * (named.size > 3)
    return [f"The marker {'; '.join(parts)}. What fills those gaps biases the predictions."]
