import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

import pandas as pd
import pytest
import yaml

from sievelab.locations import WORKFLOW_ROOT
from sievelab.runtime.config import overlay

SNAKEMAKE = Path(sys.executable).with_name("snakemake")
TINY = {
    "methods": ["none", "rfe"],
    "simulation": {"l": 30, "m": [4, 8], "n": [40], "replicates": 4},
    "microarray": {"sizes": [50], "splits": 4},
    "c_sweep": {"values": [0.01, 1]},
    "datasets": {"search_paths": ["data/raw"]},
}


@pytest.fixture(scope="session")
def snakemake(tmp_path_factory):
    """Run Snakemake in a folder, and return what it printed. Only a run with its own `env` starts afresh."""
    printed, pipes = tmp_path_factory.mktemp("snakemake") / "printed", dict.fromkeys(["stdin", "stdout"], PIPE)

    def run(folder, *arguments, env=None, fails=False):
        if env:
            with printed.open("w") as out:
                command = [SNAKEMAKE, *arguments]
                code = subprocess.call(command, cwd=folder, env=os.environ | env, stdout=out, stderr=out)
        else:
            print(json.dumps([folder, arguments, printed], default=str), file=server.stdin, flush=True)
            code = int(server.stdout.readline())
        assert bool(code) == fails, printed.read_text()
        return printed.read_text()

    with subprocess.Popen([sys.executable, "-P", Path(__file__).with_name("forking.py")], text=True, **pipes) as server:
        yield run


@dataclass
class Project:
    """A user's folder in which the workflow is run on a tiny grid."""

    folder: Path
    snakemake: Callable

    def command(self, *arguments, config=None, hooks=False):
        """Without the hooks, no process is started just to see that the kernels are compiled."""
        (self.folder / "overlay.yaml").write_text(yaml.safe_dump(overlay(TINY, config or {})))
        places = ["--snakefile", WORKFLOW_ROOT / "Snakefile", "--configfile", "overlay.yaml"]
        return [
            SNAKEMAKE,
            *places,
            *["--no-hooks"] * (not hooks),
            "--max-jobs-per-timespan=100/1s",
            "--cores",
            "2",
            *arguments,
        ]

    def run(self, *arguments, config=None, hooks=False, **options):
        return self.snakemake(self.folder, *self.command(*arguments, config=config, hooks=hooks)[1:], **options)

    def pending(self, *targets, config=None, env=None):
        """The files that a run would make, below results/."""
        plan = self.run("--dry-run", "--", *targets, config=config, env=env)
        outputs = re.findall(r"^\s+output: (.*)$", plan, re.MULTILINE)
        return {path.removeprefix("results/") for line in outputs for path in line.split(", ")}

    def table(self, name):
        return pd.read_parquet(self.folder / "results/tables" / f"{name}.parquet")


@pytest.fixture(scope="session")
def new_project(tmp_path_factory, snakemake):
    return lambda: Project(tmp_path_factory.mktemp("a project's folder"), snakemake)
