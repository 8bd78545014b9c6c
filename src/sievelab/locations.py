"""Where the workflow's own files are, in a checkout and in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

WORKFLOW_ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow" / "Snakefile").exists() else PACKAGE.parents[1]
"""The folder that holds the Snakefile, scripts/, config/, envs/ and data/catalogue.yaml."""


def packaged(path: Path, folder: str = "") -> Path:
    """The package's copy of a file, if only the package has it."""
    shipped = WORKFLOW_ROOT / folder / path
    return shipped if shipped.exists() and not path.exists() else path
