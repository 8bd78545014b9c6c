"""`sievelab run`: Snakemake on the packaged workflow."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from sievelab.locations import WORKFLOW_ROOT

SETS_CORES = re.compile(r"-[nkpFf]*[cje]|--(cores|jobs|profile|executor)(=|$)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab run [TARGET] [Snakemake's flags]"
    parser.epilog = (
        "TARGET is paper (the default), challenge, beyond, evaluate or all. `snakemake --help` lists the flags. Without"
        " --cores, all are used. The packaged config/quick.yaml, examples/plugins.yaml and profiles (slurm,"
        " cluster-generic) can be named from any folder, as in: sievelab run --configfile config/quick.yaml"
    )
    parser.set_defaults(passed_on=[])


def run(arguments: argparse.Namespace) -> None:
    words = arguments.passed_on
    run_workflow(words if any(map(SETS_CORES.match, words)) else ["--cores=all", *words])


def run_workflow(words: Sequence[str]) -> None:
    """Return if Snakemake succeeds, and otherwise exit as it does. It runs in this process, so signals reach it."""
    from snakemake.cli import main

    try:
        main([f"--snakefile={WORKFLOW_ROOT / 'Snakefile'}", *with_packaged_files(words)])
    except SystemExit as stop:
        if stop.code:
            raise


def with_packaged_files(words: Sequence[str]) -> list[str]:
    """The arguments, with each config file and profile that only the package has replaced by its path there."""
    resolved, flag = [], ""
    for word in words:
        start, value = "", word
        if word.startswith("-"):
            flag, equals, value = word.partition("=")
            start = flag + equals
        if value and flag in ("--configfile", "--configfiles"):
            value = str(packaged(Path(value)))
        elif value and flag == "--profile" and (place := packaged(Path(value), "workflow/profiles")).exists():
            value, flag = str(place.absolute()), ""
        resolved.append(start + value)
    return resolved


def packaged(path: Path, folder: str = "") -> Path:
    shipped = WORKFLOW_ROOT / folder / path
    return shipped if shipped.exists() and not path.exists() else path
