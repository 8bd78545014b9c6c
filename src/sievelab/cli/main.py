"""The entry point: it finds the subcommand, and turns errors into messages."""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext

import sievelab
from sievelab.cli.terminal import speaking
from sievelab.runtime.console import refusing
from sievelab.runtime.process import tune_process

COMMANDS = {
    "inspect": "say how a data file is understood",
    "evaluate": "find out whether feature selection helps on your data, and which features to trust",
    "select": "fit one method on all the samples and write the features",
    "fit": "fit a model on all the samples and write it to a file",
    "predict": "label new samples, by a model file or after training on another file",
    "validate": "test a model file on a labelled cohort",
    "example": "copy the example data and plug-ins into a folder",
    "run": "run the packaged workflow in this folder",
    "verify": "recompute a random sample of a results folder's rows",
}


def main(argv: Sequence[str] | None = None) -> None:
    """A subcommand that sets the default `passed_on` receives there the flags that it does not know."""
    tune_process()
    argv = sys.argv[1:] if argv is None else list(argv)
    parser = argparse.ArgumentParser(prog="sievelab", description="Judge feature selection on wide data.")
    parser.add_argument("--version", action="version", version=f"sievelab {sievelab.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:  # Only the chosen one is imported.
            module = importlib.import_module(f"sievelab.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments, unknown = parser.parse_known_args(argv)
    if hasattr(arguments, "passed_on"):
        arguments.passed_on = unknown
    elif unknown:
        commands.choices[argv[0]].error(f"unrecognized arguments: {' '.join(unknown)}")
    with nullcontext() if hasattr(arguments, "passed_on") else speaking(), refusing():  # Snakemake has its colours.
        _run(arguments)


def _run(arguments: argparse.Namespace) -> None:
    try:
        path = getattr(arguments, "path", "")
        if str(path := path[0] if isinstance(path, list) and len(path) == 1 else path).startswith("atlas:"):
            from sievelab.evaluation.atlas_sets import with_atlas_set

            given = {name: value for name, value in vars(arguments).items() if value is not None}
            vars(arguments).update(with_atlas_set(given | {"path": path}, vars(arguments)))
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(130)
