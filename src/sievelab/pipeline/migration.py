"""From the content of an older model file to that of today's."""

from typing import Any

import numpy as np


def from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    features, training, preparing = old["features"], dict(old["training"]), old["preprocessing"]
    terms = [{"covariate": x["name"], "level": x["level"], "mean": x["fill"], "scale": 1.0} for x in old["covariates"]]
    weights = np.vstack([np.transpose(features["coefficients"]), *(x["coefficients"] for x in old["covariates"])])
    offset = old["intercepts"] + np.array([term["mean"] for term in terms]) @ weights[len(features["names"]) :]
    one_score = offset.size == 1
    return {key: old[key] for key in ("classes", "provenance", "performance", "link", "layout")} | {
        "kind": old["outcome"],
        "options": {key: preparing[key] for key in ("normalize", "log", "impute")}
        | {"most_variable": old["provenance"].get("most_variable")},
        "feature_names": preparing["over"] or features["names"],
        "steps": _steps(preparing, features, np.array(training["mean"])),
        "coding": {"terms": terms, "levels": training.pop("covariate_levels")},
        "weights": (weights[:, 0] if one_score else weights).tolist(),
        "offset": (offset[0] if one_score else offset).tolist(),
        "covariate_ranges": training.pop("covariate_ranges"),
        "reference": training,
    }


def _steps(old: dict[str, Any], features: dict[str, Any], mean: np.ndarray) -> list[dict[str, Any]]:
    undetected, panel = old["impute"] == "detection_limit", set(features["names"])
    fill = {"kind": f"impute_{old['impute']}", "fill": features["fill"]}
    steps: list[dict[str, Any]] = [{"kind": "log"}] if old["log"] else []
    if old["normalize"]:
        steps += [
            {"kind": "normalize", "method": old["normalize"], "floor": old["floor"] or 0.0, "undetected": undetected},
            {"kind": "keep", "columns": [place for place, name in enumerate(old["over"]) if name in panel]},
        ]
    batches = [_batches(old["batches"], mean)] if old["batches"] else []
    return [*steps, fill, *batches] if undetected else [*steps, *batches, fill]


def _batches(lines: dict[str, Any], mean: np.ndarray) -> dict[str, Any]:
    """From x * factor + offset to (x - centre) * factor + mean. A factor of 0 is so in every batch."""
    factors, offsets = (np.array([line[key] for line in lines.values()]) for key in ("factors", "offsets"))
    mean = np.where(factors[0] == 0, offsets[0], mean)
    centres = np.divide(mean - offsets, factors, out=np.zeros_like(factors), where=factors != 0)
    arrays = {"mean": mean, "centres": centres, "factors": factors}
    return {"kind": "batches", "names": list(lines)} | {key: array.tolist() for key, array in arrays.items()}
