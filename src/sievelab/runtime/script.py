"""The command line of a script in scripts/. Importing this first tunes the interpreter for a short job."""

import argparse
import inspect
import json
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, get_args, get_origin

from sievelab.runtime.console import refusing
from sievelab.runtime.process import tune_process
from sievelab.runtime.recording import Job

tune_process()


def command(run: Callable[..., None]) -> None:
    """Call `run` with a flag for each parameter, converted as it is annotated.

    `Path`, `str`, `int`, `float` and `bool` take a word, and a list of them any number. With `| None` it may be left
    out, as it is by a rule's empty input. Anything else is JSON. `@FILE` reads further words, one on each line.
    """
    parser = argparse.ArgumentParser(description=run.__doc__, fromfile_prefix_chars="@", allow_abbrev=False)
    for name, parameter in inspect.signature(run, eval_str=True).parameters.items():
        kind, options = parameter.annotation, dict[str, Any](required=parameter.default is parameter.empty)
        if get_origin(kind) is list or type(None) in get_args(kind):
            kind, options["nargs"] = get_args(kind)[0], "*" if get_origin(kind) is list else "?"
        options["type"] = kind if kind in (Path, str, int, float) else "True".__eq__ if kind is bool else json.loads
        parser.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **options)
    parser.add_argument("--record", type=Path, help="a file that describes the job for the ledger")
    arguments = vars(parser.parse_args())
    record = arguments.pop("record")
    with refusing(), Job(**json.loads(record.read_bytes())).recording() if record else nullcontext():
        run(**arguments)
