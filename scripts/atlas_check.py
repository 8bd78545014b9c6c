"""Decide which of the atlas's shipped results stand in for fits, by fitting a sample of them again."""

import json
from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.names import listing
from sievelab.storage.atomic import write_text
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.shipped import check_shipped


def run(design: Any, folder: Path, out: Path) -> None:
    """`folder` holds the stored sets."""
    agreement = check_shipped(Design.from_json(design), folder)
    write_text(out, json.dumps(vars(agreement), indent=1))
    if agreement.rejected:
        print(f"The shipped results of {listing(agreement.rejected, 6)} differ from a new fit, and are fitted again.")


if __name__ == "__main__":
    command(run)
