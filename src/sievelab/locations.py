"""Where the workflow's own files are, in a checkout and in a wheel."""

import os
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

WORKFLOW_ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow" / "Snakefile").exists() else PACKAGE.parents[1]
"""The folder that holds the Snakefile, config/, envs/ and data/catalogue.yaml."""


def expose_commands() -> None:
    """Let child processes find this environment's commands, even when it has not been activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
