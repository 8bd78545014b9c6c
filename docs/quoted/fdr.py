"""Selection at a set false discovery rate."""

from docs.quoted._text import PAGE, Passages, Read, one, table
from sievelab.reporting.summaries import where

LIMITS = {
    "Decoys with 50 samples": ("decoys", "true_groups"),
    "Modules of 20 features at correlation 0.7, all shifted alike": ("modules", "bh"),
    "The same at correlation 0.9": ("near_copies", "bh"),
}
KINDS: dict[str, dict[str, object]] = {
    "Real genes with planted effects": {"scenario": "planted", "positives": 50},
    "The same, with classes of 20 and 80": {"scenario": "planted", "positives": 20},
    "Chains": {"scenario": "chains"},
    "The paper's blocks at (32, 1257), where no lone feature is relevant": {"scenario": "blocks", "n": 1257},
}


def passages(read: Read) -> Passages:
    means = read("figures/precision_cells.csv")
    rates = where(read("tables/precision_targets.csv"), stress=False, target="fdr")
    yield PAGE, f"Its rate is {rates['estimate'].min():.3f} to {rates['estimate'].max():.3f} in {len(rates)} settings"
    yield PAGE, f"significantly above 10% in {len(where(rates, verdict='fails')) or 'none'} of them"
    ours, theirs = (one(means, m=32, n=1257, scenario="blocks", method=method).recall for method in ("fdr", "bh"))
    yield PAGE, f"it finds {ours:.0%} of the relevant features, where `bh` finds {theirs:.0%}"

    def recalls(scenario: str, rival: str) -> list[str]:
        own, other = (one(means, stress=True, scenario=scenario, method=method).recall for method in ("fdr", rival))
        return [f"{own:.2f}", rival, f"{other:.2f}"]

    header = ["setting", "recall of fdr", "rival", "its recall"]
    yield table("fdr_limits", header, ([name, *recalls(*pair)] for name, pair in LIMITS.items()))
    found = where(means[means["m"] > 0], method="fdr", stress=False)
    shares = {name: one(found, **cell)[["fdr", "fdr_own", "fdr_groups"]] for name, cell in KINDS.items()}
    header = ["setting", "false share of all features", "of those found alone", "of groups"]
    yield table("fdr_kinds", header, ([name, *(f"{share:.2f}" for share in row)] for name, row in shares.items()))

    counts = read("tables/prostate_shuffles.csv")[
        ["arrays", "method", "found", "shuffles", "found_any", "found_as_many"]
    ]
    counts["arrays"] = [
        "first laboratory" if each == counts["arrays"][0] else "both, pooled" for each in counts["arrays"]
    ]
    header = ["arrays", "method", "probes found", "shuffles", "shuffles that find anything", "that find as many"]
    yield table("fdr_prostate", header, counts.to_numpy())
