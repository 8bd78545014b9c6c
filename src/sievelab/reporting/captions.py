"""The captions of figures, which Snakemake's own report shares."""

from sievelab.locations import WORKFLOW_ROOT


def caption(name: str) -> str:
    return " ".join((WORKFLOW_ROOT / "workflow" / "report" / f"{name}.rst").read_text(encoding="utf-8").split())
