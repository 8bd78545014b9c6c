"""The command line of a script in scripts/. Importing this first tunes the interpreter for a short job."""

import argparse
import gc
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from sievelab.runtime.allocator import use_system_allocator
from sievelab.runtime.console import refusing

# Libraries create hundreds of thousands of lasting objects as they load, and every collection would visit them.
gc.set_threshold(200_000)
# Once glibc has freed a block this large, it recycles smaller ones, which spares page faults in each trial.
bytes(30 << 20)
use_system_allocator()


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
    with refusing():
        run(**vars(parser.parse_args()))
    gc.freeze()  # Spares the collections at exit.
