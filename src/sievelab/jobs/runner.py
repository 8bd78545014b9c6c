"""The `sievelab-job NAME --argument VALUE ...` command, by which rules start jobs.

It calls `sievelab.jobs.NAME.run` with one keyword for each flag, converted as the parameter is annotated: `Path`,
`list[Path]`, `str`, `int`, or `dict` from JSON. `@FILE` reads further arguments from a file, one on each line.
"""

import argparse
import gc
import importlib
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from sievelab.errors import SievelabError
from sievelab.jobs.usage import Usage


def parser_for(run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=run.__doc__, fromfile_prefix_chars="@", allow_abbrev=False)
    for name, parameter in inspect.signature(run, eval_str=True).parameters.items():
        kind = parameter.annotation
        options: dict[str, Any] = {"type": kind, "required": parameter.default is parameter.empty}
        if get_origin(kind) is list:
            options |= {"type": get_args(kind)[0], "nargs": "*"}
        elif get_origin(kind) is dict:
            options["type"] = json.loads
        elif Path in get_args(kind):
            options |= {"type": Path, "nargs": "?"}
        parser.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **options)
    return parser


def main() -> None:
    name, *arguments = sys.argv[1:]
    # Libraries create hundreds of thousands of lasting objects as they load, and every collection would visit them.
    gc.set_threshold(200_000)
    # Once glibc has freed a block this large, it recycles smaller ones, which spares page faults in each trial.
    bytes(30 << 20)
    run = importlib.import_module(f"sievelab.jobs.{name}").run
    usage = Usage(name)
    try:
        with usage.timing_kernels():
            run(**vars(parser_for(run).parse_args(arguments)))
    except (SievelabError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(usage, file=sys.stderr)
    gc.freeze()  # Spares the collections at exit.
