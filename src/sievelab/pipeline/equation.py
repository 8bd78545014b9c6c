"""A linear model in words and figures. Names that are not plain words are quoted, so none passes for arithmetic."""

import numpy as np

from sievelab.arrays import Indices
from sievelab.names import counted
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import Keep, signed
from sievelab.pipeline.steps.in_block import unwrap
from sievelab.pipeline.steps.scale import ScaleSamples


def write_equation(model: SavedModel, most: int | None) -> str:
    """For each score the features, the most influential first, and every covariate. Then how values are prepared."""
    size, terms, titles = model.panel.size, model.coding.terms, model.outcome.score_titles()
    names = list(map(_quote, model.panel_names))
    names += [f"[{x.covariate!r}]" if x.level is None else f"[{x.covariate!r} is {x.level!r}]" for x in terms]
    columns, lines, shown = model.weights.reshape(-1, len(titles)).T, [], np.arange(0)
    influences = np.abs(np.reshape(np.asarray(model.plain_weights), (size, len(titles))).T) * model.reference.sd
    for title, intercept, weights, influence in zip(
        titles, np.atleast_1d(model.intercept), columns, influences, strict=True
    ):
        best = np.argsort(-influence, kind="stable")[:most]
        lines.append(f"{title} = {intercept:.10g}")
        lines += [f"    {signed(weights[j])} * {names[j]}" for j in [*best, *range(size, weights.size)]]
        if best.size < size:
            lines.append(f"    + {counted(size - best.size, 'smaller term')}, which the model file lists")
        shown = np.union1d(shown, best)
    lines += model.outcome.explain(model.model.link) + model.operating_point.describe()
    preparation = _preparation(model, shown, most) if shown.size else []
    if terms:
        means = (f"{name} = {term.mean:.10g}" for name, term in zip(names[size:], terms, strict=True))
        preparation.append(f"Where missing: {'; '.join(means)}")
    heading = ["Before they enter the score, the values are prepared in this order:"] * bool(preparation)
    return "\n".join([*lines, *heading, *(f"    {line}" for line in preparation)])


def _preparation(model: SavedModel, shown: Indices, most: int | None) -> list[str]:
    """A step is given the names of the features that are shown and, unless they are too many, of its references."""
    features, wanted, lines = np.arange(len(model.feature_names)), model.panel[shown], []
    for step in model.steps:
        features = features[step.columns] if isinstance(step, Keep) else features
        places = np.flatnonzero(np.isin(features, wanted))
        if isinstance(own := unwrap(step), ScaleSamples) and own.is_reference.sum() <= (most or np.inf):
            places = step.inputs(places, features.size)
        lines += step.equation({j: _quote(model.feature_names[features[j]]) for j in places.tolist()})
    return lines


def _quote(name: str) -> str:
    return name if name.isidentifier() else f"[{name!r}]"
