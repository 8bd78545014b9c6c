"""`sievelab inspect`: how a data file is understood."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.cli.flags import add_options, given
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.labels import LabelsNeeded, candidates, describe
from sievelab.datasets.reading import read_dataset, take_samples
from sievelab.evaluation.options import LabelFile
from sievelab.names import counted, listing
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.task.outcomes.classes import looks_continuous


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE", help="the data, or atlas:NAME for a public set")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_options(parser, LabelFile, OutcomeOptions, ReadOptions)


def run(arguments: argparse.Namespace) -> None:
    target, outcome = OutcomeOptions.of(arguments), None
    try:
        data = read_dataset(arguments.path, **given(arguments, LabelFile, ReadOptions) | target.reading())
    except LabelsNeeded as undecided:
        data = undecided.data
    classes = data.classes
    # One class, or a quantity that was not declared, is still worth a look.
    if target.family != "classes" or target.classes or (len(data.classes) > 1 and not looks_continuous(data)):
        rows, found, notes = target.read(data)
        data = replace(take_samples(data, rows), y=None, notes=(*data.notes, *notes))
        classes = dict(zip(found.names, np.bincount(found.strata).tolist(), strict=False))
        outcome = None if classes else found.describe()
    cautions = _cautions(classes, looks_continuous(data))
    facts = _facts(data, classes) | {"outcome": outcome}
    print(json.dumps(facts, indent=2) if arguments.json else _report(data, facts, cautions))


def _facts(data: Dataset, classes: dict[str, int]) -> dict[str, Any]:
    values = data.X if isinstance(data.X, np.ndarray) else data.X.data
    return {
        "samples": data.X.shape[0],
        "features": data.X.shape[1],
        "classes": dict(sorted(classes.items())),
        "label": data.label,
        "candidates": candidates(data.sample_info),
        "missing": int(np.isnan(values).sum()),
        "format": data.format,
        "orientation": data.orientation,
        "notes": list(data.notes),
        "warnings": list(data.warnings),
    }


def _report(data: Dataset, facts: dict[str, Any], cautions: list[str]) -> str:
    dense = isinstance(data.X, np.ndarray)
    values = data.X if dense else np.append(data.X.data, 0)
    kind = f"{facts['missing']:,} missing" + ("" if dense else f", {data.X.nnz:,} not zero")
    rows = {
        "File": f"{data.source} ({data.format}, {data.orientation.replace('-', ' ')})",
        "Samples": f"{facts['samples']:,}: {listing(data.sample_ids, 4)}",
        "Features": f"{facts['features']:,}: {listing(data.feature_names, 4)}",
        "Values": f"{np.nanmin(values):.6g} to {np.nanmax(values):.6g}, {kind}",
        "Classes": f"{describe(facts['classes'])} (from {data.label!r})" if data.label else "not chosen",
        "Outcome": facts["outcome"] and f"{facts['outcome']} (from {data.label!r})",
        "Sample info": listing(data.sample_info),
        "Annotation": listing(data.feature_info),
    }
    rows["Classes"] *= not facts["outcome"]
    lines = [f"{name:<13}{text}" for name, text in rows.items() if text]
    if facts["candidates"]:
        lines += ["", "Other candidates for --label:" if data.label else "Pick the classes with --label NAME:"]
        lines += [f"  {name!r}: {describe(counts)}" for name, counts in facts["candidates"].items()]
    elif not data.label:
        lines += ["", "No classes were found. Name their column or row with --label, or their file with --labels."]
    lines += ["", *(f"- {note}" for note in (*data.notes, *cautions))]
    lines += [line for warning in data.warnings for line in ("", f"Warning: {warning}")]
    # A file's text must not be able to steer the terminal.
    return "\n".join("".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines)


def _cautions(sizes: dict[str, int], continuous: bool) -> list[str]:
    if len(sizes) == 2:
        negative, positive = sizes
        said = [f"{positive!r} is the positive class and {negative!r} the negative, unless --positive says otherwise."]
    elif continuous:
        return ["The labels are numbers with many values. To predict them as a quantity, add --outcome continuous."]
    elif len(sizes) > 2:
        said = ["All the classes are used, unless --classes A,B picks some or --positive A sets one against the rest."]
    else:
        said = ["There is only one class, and a comparison needs two."] * len(sizes)
    if len(sizes) > 1 and min(sizes.values()) < 10:
        said.append(
            f"The smallest class has {counted(min(sizes.values()), 'sample')}: too few for a trustworthy error rate."
        )
    return said
