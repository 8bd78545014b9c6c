"""What was done to the data, and which other columns go with the outcome."""

import re

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Finding,
    told,
)
from sievelab.evaluation.preparation import ROUTINE, join_by_block
from sievelab.names import listing
from sievelab.resampling.measures import MEASURES
from sievelab.stats.verdict import direction


def on_design(analysis: Analysis) -> Finding | None:
    if not (decisions := analysis.results.account.design.decisions):
        return None
    done = {
        "left_out": "columns were left out",
        "group": "replicates were grouped",
        "batch": "batches were adjusted for",
    }
    headline = "; ".join(dict.fromkeys(done[decision.kind] for decision in decisions))
    detail = " ".join(map(str, decisions))
    return Finding(f"{headline.capitalize()}.", detail, "data", detail)


def on_preparation(analysis: Analysis) -> Finding | None:
    """The methods paragraph also has the steps that every table gets."""
    parts = [part for part in analysis.preparation if part.step not in ROUTINE]
    blocks = analysis.results.task.blocks
    used = (analysis.model and analysis.model.blocks) or blocks
    unused = tuple(f"{name}: " for name in blocks if name not in used)
    brief = join_by_block((re.sub(", by .*", ".", x.done) for x in parts if not x.done.startswith(unused)), used)
    detail = join_by_block(map(str, parts), blocks)
    return Finding("The values were prepared first.", detail, "data", brief) if parts else None


def on_levels(analysis: Analysis) -> Finding | None:
    if not (found := analysis.within_levels):
        return None
    what, sentences, shares, inseparable = analysis.results.task.outcome.words.noun, [], [], []
    for own in found:
        levels = f"Within the {own.levels} levels of {own.column!r}"
        if own.within is None:
            sentences.append(
                f"{levels} the {what} hardly varies. So that column is either another name for the {what}, as a stage"
                " is, and the answer stands; or it is a batch, which may explain the signal. The data cannot tell."
            )
            inseparable.append(sentences[-1])
            continue
        measure = MEASURES[own.measure]
        clear = direction(own.within, measure.chance or 0) == "above"
        left = "so signal is left" if clear else "which could be chance"
        shares.append(f"{own.within.value:.2f} within {own.column!r}{f' ({left})' * (not clear)}")
        sentences.append(
            f"{levels} the {measure.noun} is {told(own.measure, own.within)},"
            f" against {own.overall:.2f} over all, {left}."
        )
    detail = " ".join(["For a model of all the features:", *sentences])
    remains = f"Of the full model's {MEASURES[found[0].measure].noun} of {found[0].overall:.2f}, there remains"
    brief = " ".join([*[f"{remains} {', '.join(shares)}."] * bool(shares), *inseparable])
    advice = (
        "If a column is part of the biology, as a stage is, the answer stands; the data cannot tell. If it is"
        f" technical, name it with --batch; if it is another cause of the {what}, with --covariates."
    )
    names = listing(own.column for own in found)
    caution = f"That the features reflect the {what} alone: they may in part reflect {names}."
    return Finding(f"The {what} goes with {names}.", f"{detail} {advice}", brief=brief, cautions=[caution])
