"""Having Snakemake fit an evaluation's splits, under a profile."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from sievelab.errors import SievelabError
from sievelab.evaluation.plan import PREFIX, Plan
from sievelab.locations import packaged
from sievelab.runtime.resources import _shape as stored_shape
from sievelab.storage.atomic import write_text


def fit_on_cluster(plan: Plan, out: Path, profile: str, cores: int | None) -> list[Path]:
    """The files of fits. The workflow has a results folder of its own inside `out`, and is asked for nothing else."""
    folder = (out / "jobs/workflow").resolve()
    config: dict[str, Any] = plan.settings.model_dump(mode="json") | {"results_dir": str(folder)}
    source = config["datasets"]["sources"][plan.name]
    for key in dict(plan.source.files):
        source[key] = _absolute(source[key])
    # Jobs read this file too. Working in the folder keeps Snakemake's own records with the results.
    write_text(folder / "config.yaml", yaml.safe_dump(config))
    place = packaged(Path(profile), "workflow/profiles")
    flags = [f"--directory={folder}", f"--configfile={folder / 'config.yaml'}"]
    flags += [f"--profile={place.absolute() if place.exists() else profile}", *([f"--cores={cores}"] if cores else [])]
    if subprocess.run([sys.executable, "-m", "sievelab", "run", "evaluate_fits", *flags], check=False).returncode:
        raise SievelabError(
            f"the workflow did not finish. Its logs are in {folder / 'logs'}; the same command does the rest."
        )
    return sorted((folder / "jobs" / (PREFIX + plan.name)).glob("*/*.parquet"))


def _absolute(path: Any) -> Any:
    return (
        {name: _absolute(own) for name, own in path.items()} if isinstance(path, dict) else str(Path(path).absolute())
    )


def job_megabytes(data: Path) -> int:
    """What a job on this stored task asks for. Snakemake asks again once the file is there."""
    from sievelab.pipeline.memory import working_memory

    return round(working_memory(*stored_shape(data), changed=True) / 2**20)
