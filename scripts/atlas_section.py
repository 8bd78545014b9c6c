"""Answer the atlas's questions, draw its figures and write its section of the report."""

import json
from pathlib import Path

import pandas as pd

from sievelab.runtime.script import command
from sievelab.reporting.spreadsheet import write_csv
from sievelab.reporting.style import save
from sievelab.storage.atomic import write_text
from sievelab.studies.atlas import summaries
from sievelab.studies.atlas.figures import forest_plot, size_plot
from sievelab.studies.atlas.rank_figures import likeness_plot, ranks_plot, time_plot
from sievelab.studies.atlas.ranks import likeness
from sievelab.studies.atlas.results import Results
from sievelab.studies.atlas.section import Findings, atlas_section
from sievelab.studies.atlas.tables import AtlasTables


def run(
    tables: list[Path],
    newcomers: list[Path],
    paper: Path | None,
    agreement: Path | None,
    figures: list[Path],
    claims: Path,
    leaderboard: Path,
    summary: Path,
    out: Path,
) -> None:
    """The sections on `newcomers`, each named after its method, come first. `paper` is the paper's verdicts."""
    results, new = Results(AtlasTables.read(tables)), [path.stem for path in newcomers]
    found = Findings.of(results, new)
    write_csv(found.answers, claims)
    write_csv(found.board, leaderboard)
    write_csv(summaries.by_set(results).drop(columns=["available", "skipped"]).round(4), summary)
    for name in ("travel", "foresight", "planted", "replication"):
        write_csv(getattr(found, name), summary.with_name(f"atlas_{name}.csv"))
    gains, sizes, square = summaries.set_gains(results), summaries.by_size(found.board), likeness(results)
    ranks = found.ranks.table.assign(**{key: value for key, value in vars(found.ranks).items() if key != "table"})
    for name, figure, rows in (
        ("atlas", forest_plot(gains), gains),
        ("atlas_size", size_plot(sizes), sizes),
        ("atlas_ranks", ranks_plot(found.ranks, new), ranks),
        ("atlas_time", time_plot(found.ranks, new), found.ranks.table),
        ("atlas_likeness", likeness_plot(square), square.rename_axis("method").reset_index()),
    ):
        save(figure, figures[0].with_name(name))
        write_csv(rows, figures[0].with_name(f"{name}.csv"))
    shipped = json.loads(agreement.read_bytes()) if agreement else None
    section = atlas_section(results, found, pd.read_csv(paper) if paper else None, shipped, figures)
    write_text(out, "".join(path.read_text(encoding="utf-8") for path in newcomers) + section)


if __name__ == "__main__":
    command(run)
