"""`sievelab run`: Snakemake on the packaged workflow."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from sievelab.locations import WORKFLOW_ROOT, packaged
from sievelab.runtime.config import read_mapping

CONFIG_FLAGS = ("--configfile", "--configfiles")
SETS_CORES = re.compile(r"-[nkpFf]*[cje]|--(cores|jobs|profile|executor)(=|$)")
DEFAULT_LIMIT = (500, 5)
"""The default profile's limit on job starts. It is lifted here, since no flag or profile can say "no limit"."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sievelab run [TARGET] [Snakemake's flags]"
    parser.epilog = (
        "TARGET is paper (the default), challenge, beyond, atlas, verdict, evaluate or all. `snakemake --help` lists"
        " the flags. Without --cores, all are used. The packaged config/quick.yaml, examples/plugins.yaml and profiles"
        " (slurm, cluster-generic) can be named from any folder, as in: sievelab run --configfile config/quick.yaml"
    )
    parser.set_defaults(passed_on=[])


def run(arguments: argparse.Namespace) -> None:
    words = arguments.passed_on
    run_workflow(words if any(map(SETS_CORES.match, words)) else ["--cores=all", *words])


def run_workflow(words: Sequence[str]) -> None:
    """Return if Snakemake succeeds, and otherwise exit as it does. It runs in this process, so signals reach it."""
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    words = [f"--snakefile={WORKFLOW_ROOT / 'Snakefile'}", *with_packaged_files(words)]
    try:
        parser, arguments = parse_args(words)
        limit = arguments.max_jobs_per_timespan
        if (limit.max_jobs, limit.timespan) == DEFAULT_LIMIT:
            arguments.max_jobs_per_timespan = None
        succeeded = args_to_api(arguments, parser)
    except Exception as error:
        print_exception(error)
        succeeded = False
    if not succeeded:
        raise SystemExit(1)


def with_packaged_files(words: Sequence[str]) -> list[str]:
    """The arguments, with each config file and profile that only the package has replaced by its path there.

    Snakemake heeds only the last `--configfile`, so where there are several, a further one lists all their files.
    """
    resolved, configs, flag = [], [], ""
    for word in words:
        start, value = "", word
        if word.startswith("-"):
            flag, equals, value = word.partition("=")
            start = flag + equals
        if value and flag in CONFIG_FLAGS:
            configs.append(value := _config_file(Path(value)))
            flag = "" if start else flag
        elif value and flag == "--profile" and (place := packaged(Path(value), "workflow/profiles")).exists():
            value, flag = str(place.absolute()), ""
        resolved.append(start + value)
    if sum(word.partition("=")[0] in CONFIG_FLAGS for word in words) > 1:
        end = resolved.index("--") if "--" in resolved else len(resolved)
        resolved[end:end] = ["--configfile", *configs]
    return resolved


def _config_file(path: Path) -> str:
    path = packaged(path)
    if path.is_file() and path.suffix != ".json":
        read_mapping(path)  # Snakemake's own complaint names neither the file nor the line.
    return str(path)
