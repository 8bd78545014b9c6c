"""Gather the atlas's jobs into its tables."""

import json
from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.storage.atomic import write_text
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.exports import export_fits
from sievelab.studies.atlas.tables import gather


def run(parts: list[Path], design: Any, folder: Path, tables: list[Path], exports: list[Path], out: Path) -> None:
    """`folder` holds the stored sets. `out` keeps the design, for `sievelab verify`."""
    sets = Design.from_json(design).sets
    gather(parts, sets, folder).write(tables)
    export_fits(parts, sets, folder, exports)
    write_text(out, json.dumps(design))


if __name__ == "__main__":
    command(run)
