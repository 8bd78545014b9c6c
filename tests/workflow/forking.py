"""Runs Snakemake in a fork for each line of its input, which spares a test the seconds of importing it."""

import gc
import importlib
import json
import os
import sys

from sievelab.locations import WORKFLOW_ROOT
from sievelab.runtime.fingerprint import source_files


def serve():
    cli = importlib.import_module("snakemake.cli")
    source_files(*(f"{script}:run" for script in WORKFLOW_ROOT.glob("scripts/*.py")))
    gc.freeze()
    for line in sys.stdin:
        folder, arguments, printed = json.loads(line)
        if not (child := os.fork()):
            os.chdir(folder)
            descriptor = os.open(printed, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            os.dup2(descriptor, 1)
            os.dup2(descriptor, 2)
            cli.main(arguments)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    serve()
