# The messages of a run, and its start.
import atexit
import sys

from sievelab.runtime.console import shorten_messages

if workflow.is_main_process and Path(workflow.basedir) == WORKFLOW_ROOT:
    shorten_messages(logger, workflow.output_settings)


@atexit.register
def name_missing_data():
    for message in FETCHING.missing() if FRESHNESS.writes else ():
        print(f"\n{message}", file=sys.stderr)


onstart:
    # Not a rule: Snakemake overlooks changed params downstream of a job that must run, even across ancient().
    # If it fails, so will the jobs, and they say why.
    shell("{sys.executable:q} -P -m sievelab.runtime.kernels 2> /dev/null || true")


onsuccess:
    print(f"Results are in {RESULTS}/", file=sys.stderr)
