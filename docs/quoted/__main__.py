"""List each passage or row that the result tables give and the docs lack."""

import argparse
import pkgutil
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

import pandas as pd

from sievelab.errors import SievelabError
from sievelab.storage.tables import read_table

HERE = Path(__file__).parent
LINK = re.compile(r"\[([^][]*)\]\([^)]*\)")
STUDIES = [module.name for module in pkgutil.iter_modules([str(HERE)]) if not module.name.startswith("_")]


def read(results: Path, name: str) -> pd.DataFrame:
    if not (path := results / name).is_file():
        raise FileNotFoundError(path)
    return pd.read_csv(path) if path.suffix == ".csv" else read_table(path).to_pandas()


def holds(page: str, passage: str) -> bool:
    """All white space is alike, and a link counts as its text. A passage may not start or end inside a number."""
    words = r"\s+".join(map(re.escape, passage.split()))
    return bool(re.search(rf"(?<![\w+−-])(?<!\d[.,]){words}(?!\w|[.,]\d)", LINK.sub(r"\1", page)))


def lacking(file: Path, passage: str) -> list[str]:
    """Nothing, or the passage; of a table only the rows that differ, if that is what is wrong."""
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    if file.suffix != ".csv":
        return [] if holds(text, passage) else [passage]
    return [] if text == passage else [row for row in passage.splitlines() if row not in text.splitlines()] or [passage]


def main(argv: Sequence[str] | None = None, root: Path = HERE.parents[1]) -> int:
    parser = argparse.ArgumentParser(prog="python -m docs.quoted", description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", default=Path("results"), help="the results folder")
    parser.add_argument("--show", choices=STUDIES, help="print a study's passages, to paste them in, and check nothing")
    parser.add_argument("--write", action="store_true", help="first write the files of docs/tables anew")
    arguments = parser.parse_args(argv)
    found = failed = False
    for study in [arguments.show] if arguments.show else STUDIES:
        try:
            passages = list(import_module(f"{__package__}.{study}").passages(partial(read, arguments.results)))
        except FileNotFoundError as absent:
            print(f"{study}: unchecked, as there is no {absent}")
            continue
        except (LookupError, ValueError, SievelabError) as error:
            print(f"{study}: its tables are not those of a whole run with the default config ({error!r})")
            found = failed = True
            continue
        found = True
        if arguments.show:
            print("\n\n".join(f"{page}:\n{text}" for page, text in passages))
            continue
        for page, text in passages:
            if arguments.write and page.endswith(".csv"):
                (root / page).write_text(text, encoding="utf-8")
        gaps = [(page, lacking(root / page, text)) for page, text in passages]
        print(f"{study}: {sum(not lines for _, lines in gaps)} of {len(gaps)} passages agree")
        for page, lines in gaps:
            for line in lines:
                print(f"  {page} lacks: {line}")
                failed = True
    if not found:
        print(f"Error: {arguments.results} has no study's tables, so nothing was checked.")
    return int(failed or not found)


if __name__ == "__main__":
    sys.exit(main())
