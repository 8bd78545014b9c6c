"""A run's progress in a few lines. Snakemake's whole account stays in .snakemake/log, and `--verbose` shows it."""

import logging
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sievelab.errors import SievelabError

SECONDS_BETWEEN_LINES = 60
ERRORS_SHOWN_PER_RULE = 3

ROUTINE_EVENTS = {
    *("workflow_started", "run_info", "resources_info"),
    *("job_info", "job_started", "job_finished", "group_info"),
}
ROUTINE_TEXTS = re.compile(
    r"Select jobs to execute|Execute |Job failed, going on|Removing output files of failed job|Activating conda"
    r"|Job \d+ has been submitted|Submitted job \d+|Conda environments: ignored|Using shell|Assuming unrestricted"
)


@contextmanager
def refusing() -> Iterator[None]:
    """End the process with the message of an error that the user can mend, and no traceback."""
    try:
        yield
    except MemoryError:
        sys.exit("Error: out of memory. Allow each process more, or give fewer --cores, and run the command again.")
    except (SievelabError, OSError) as error:
        sys.exit(f"Error: {error}")


def shorten_messages(logger: logging.Logger, settings: Any) -> None:
    """Filter what Snakemake's logger prints, unless its output settings ask for detail."""
    logging.raiseExceptions = False  # A full disk fails every message, and is reported once, at the end.
    if not (settings.dryrun or settings.verbose or settings.printshellcmds or settings.show_failed_logs):
        for handler in logger.handlers:
            if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
                handler.addFilter(LogFilter())


class LogFilter(logging.Filter):
    """Replaces the messages about each job with a line for each tenth of the work, and a failure with its cause."""

    def __init__(self) -> None:
        super().__init__()
        self._start = self._last_line = time.monotonic()
        self._tenths = 0
        self._errors: dict[str, list[str]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), str(record.msg)
        match event, vars(record):
            case "progress", {"done": done, "total": total}:
                self._progress(done, total)
                return False
            case "job_error", {"rule_name": rule, "log": logs}:
                return not self._failure(rule, logs)
        if text.startswith("Terminating processes on user request"):
            record.msg = "Stopping on user request. Finished jobs are kept, and the same command does the rest."
        return not (event in ROUTINE_EVENTS or ROUTINE_TEXTS.match(text) or "CalledProcessError" in text)

    def _progress(self, done: int, total: int) -> None:
        now, tenths = time.monotonic(), 10 * done // total
        if tenths > self._tenths or now - self._last_line > SECONDS_BETWEEN_LINES:
            minutes, seconds = divmod(round(now - self._start), 60)
            print(f"[{minutes:2}:{seconds:02}] {done} of {total} jobs done", file=sys.stderr, flush=True)
            self._tenths, self._last_line = tenths, now

    def _failure(self, rule: str, logs: list[str]) -> bool:
        """Show what the job said last. Return False if it said nothing, so that Snakemake's message stands."""
        said = "".join(Path(log).read_text(errors="replace") for log in logs if Path(log).is_file()).strip()
        if said.endswith("KeyboardInterrupt"):
            return True
        if not said:
            return False
        start = f"\n{said}".rfind("\nError: ")
        cause = said[start:] if start >= 0 else f"Error: {said.splitlines()[-1]}"
        shown = self._errors.setdefault(rule, [])
        if cause not in shown and len(shown) < ERRORS_SHOWN_PER_RULE:
            shown.append(cause)
            print(f"{cause}\n  (rule {rule}; log: {logs[0]})", file=sys.stderr, flush=True)
        return True
