"""Reading `--configfile`."""

from pathlib import Path
from typing import Any

import yaml

from sievelab.cli.run import packaged
from sievelab.errors import SievelabError
from sievelab.planning.definitions import anchored


def read_config(path: Path | None) -> dict[str, Any]:
    """The overlay, with plug-ins' files looked for in the working folder and then beside it."""
    if path is None:
        return {}
    path = packaged(path)
    try:
        config = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise SievelabError(f"{path}: {error}") from None
    if not isinstance(config, dict):
        raise SievelabError(f"{path}: should be a mapping of keys to values.")
    return anchored(config, Path.cwd(), path.resolve().parent)
