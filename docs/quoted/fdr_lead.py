"""What the lead of `fdr` over `bh` depends on. config/fdr_lead.yaml writes this table; no target does."""

from docs.quoted._text import PAGE, Passages, Read, points, table

CELL = ["scenario", "m", "n", "delta"]
SCENARIOS = {"blocks": "blocks, correlation 0.8", "loose_blocks": "blocks, correlation 0.5", "planted": "planted"}
METHODS = ["fdr", "bh"]


def passages(read: Read) -> Passages:
    fits = read("fdr_lead/tables/precision.parquet")
    fits = fits.assign(unshifted=1 - fits["precision_rel"].fillna(1))
    recall, unshifted = (fits.pivot_table(name, CELL, "method")[METHODS] for name in ("recall_rel", "unshifted"))
    rows = []
    for scenario, m, n, delta in recall.index:
        found, extra = (frame.loc[scenario, m, n, delta] for frame in (recall, unshifted))
        shares = [f"{share:.2f}" if scenario == "planted" else "" for share in extra]
        recalls = [f"{each:.2f}" if scenario == "planted" or each >= 0.1 else f"{each:.3f}" for each in found]
        rows.append([SCENARIOS[scenario], m, n, delta, *recalls, *shares])
    columns = [f"{measure}, {method}" for measure in ("recall", "unshifted share") for method in METHODS]
    yield table("fdr_lead", ["scenario", "m", "n", "delta", *columns], rows)

    yield PAGE, f"the median lead is {points(recall.loc['planted'].eval('fdr - bh').median(), '.0f')} points"
    ours, theirs = (f"{points(each.min(), '.0f')} to {each.max():.0%}" for _, each in unshifted.loc["planted"].items())
    yield PAGE, f"{ours} of the genes that `fdr` lists there are not shifted themselves, against {theirs} for"
