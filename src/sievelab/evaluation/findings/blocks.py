"""Whether each of several assays is worth its cost."""

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import Finding, measure_noun, told, told_bounds, told_points
from sievelab.evaluation.findings.gains import told_decisive
from sievelab.evaluation.judging import Comparison


def on_blocks(analysis: Analysis) -> Finding | None:
    if not (verdicts := analysis.blocks):
        return None
    name, rest = analysis.judge.yardstick.told, "the other assay" + "s" * (len(verdicts) > 2)
    rest += " and the covariates" * bool(analysis.clinical)
    details = [
        f"With {block} alone, the {measure_noun(analysis)} is {told(name, own.alone[name])}."
        f" Added to {rest}, {_gain(analysis, own.to_others)}."
        + (f" Added to the covariates alone, {_gain(analysis, own.to_covariates)}." if own.to_covariates else "")
        for block, own in verdicts.items()
    ]
    adding, useless, unsure = (
        [block for block, own in verdicts.items() if own.to_others.verdict in kinds]
        for kinds in (["helps"], ["hurts", "no_gain"], ["cannot_tell"])
    )
    clauses = [
        *[f"{_each(adding)} something"] * bool(adding),
        *[f"{_each(useless)} little or nothing"] * bool(useless),
        *[f"it is unclear whether {' or '.join(map(repr, unsure))} adds anything"] * bool(unsure),
    ]
    opening = "In random splits, beside" if analysis.sites or analysis.results.cohort else "Beside"
    used, samples = analysis.model.blocks if analysis.model else (), sum(analysis.results.account.samples)
    needs = f" The delivered model needs only {' and '.join(map(repr, used))}." * (0 < len(used) < len(verdicts))
    alone = [
        f"{told_bounds(name, own.alone[name], 0)[0]} for {block!r}"
        + f" (which only {own.samples:,} samples have)" * (own.samples < samples)
        for block, own in verdicts.items()
    ]
    brief = f"By itself, an assay's {measure_noun(analysis)} is {', '.join(alone)}.{needs}"
    cautions = [f"That {' or '.join(map(repr, unsure))} is of no use: more samples might show a gain."] * bool(unsure)
    return Finding(f"{opening} {rest}, {'; '.join(clauses)}.", " ".join(details) + needs, "other", brief, cautions)


def _each(blocks: list[str]) -> str:
    return f"{' and '.join(map(repr, blocks))} {'each add' if blocks[1:] else 'adds'}"


def _gain(analysis: Analysis, comparison: Comparison) -> str:
    """By the comparison that decided."""
    points = "it gains {} points (interval {} to {})".format(*map(told_points, vars(comparison.gain).values()))
    return points if comparison.verdict == "no_gain" else told_decisive(analysis, comparison)
