"""The report's sections on the atlas, and on a newcomer to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from sievelab.reporting.captions import captioned
from sievelab.reporting.page import render
from sievelab.reporting.summaries import where
from sievelab.studies.atlas import summaries
from sievelab.studies.atlas.answers import FEWEST_SETS
from sievelab.studies.atlas.foresight import rule_gains
from sievelab.studies.atlas.questions import DEFAULT, QUESTIONS, answer
from sievelab.studies.atlas.ranks import Ranks
from sievelab.studies.atlas.results import CONTROLS, Results, label, list_size, on_all
from sievelab.studies.atlas.rivals import OUTCOMES
from sievelab.studies.atlas.travel import MEASURES, travel_gains
from sievelab.studies.paper.claims.catalogue import no_gain_at_high_n
from sievelab.task.outcomes import KINDS


@dataclass(frozen=True)
class Findings:
    """The tables that are both written out and shown."""

    answers: pd.DataFrame
    board: pd.DataFrame
    ranks: Ranks
    travel: pd.DataFrame
    foresight: pd.DataFrame
    planted: pd.DataFrame
    replication: pd.DataFrame

    @classmethod
    def of(cls, results: Results, new: Sequence[str] = ()) -> Self:
        travel = pd.concat([travel_gains(results, column).add_suffix(f"_{column}") for column in MEASURES], axis=1)
        travel, foresight = (
            rows.assign(family=rows.index.map(results.families)).rename_axis("dataset").reset_index()
            for rows in (travel, rule_gains(results))
        )
        lists = summaries.planted_found(results), summaries.replication(results)
        return cls(answer(results, new), summaries.leaderboard(results), Ranks.of(results), travel, foresight, *lists)


def atlas_section(
    results: Results,
    found: Findings,
    paper: pd.DataFrame | None,
    shipped: Mapping[str, Any] | None,
    figures: Sequence[Path],
) -> str:
    """`paper` holds the verdicts on the paper's claims, if that study ran too; `shipped`, an `Agreement`."""
    answers, board = found.answers, found.board
    main = pd.concat([where(rows, claim=no_gain_at_high_n.__name__) for rows in (paper, answers) if rows is not None])
    truth, overall = summaries.truth_found(results), where(board, scope="all")
    lists = summaries.by_size(overall)
    lists = lists[~lists["method"].isin(CONTROLS)]
    finds = answers["claim"].str.startswith("finds_")
    return render(
        "atlas/section.html",
        label=label,
        fewest_sets=FEWEST_SETS,
        questions={title: _records(where(answers[~finds], question=number)) for number, title in QUESTIONS.items()},
        finds=answers[finds].set_index("claim")["verdict"].to_dict(),
        main=_records(main),
        boards={scope: _records(rows) for scope, rows in board.groupby("scope", sort=False)},
        default=_records(where(overall, pipeline=on_all(DEFAULT))),
        best_lists=_records(lists.loc[lists.groupby("top")["loss"].idxmin()]) if len(lists) else [],
        stablest=_records(where(lists, top=list_size(results)).nlargest(1, "stability")) if len(lists) else [],
        list_size=list_size(results),
        shipped=shipped,
        ranks=found.ranks,
        travel=_records(found.travel.groupby("family", sort=False, as_index=False).mean(numeric_only=True)),
        planted=_records(where(found.planted, dataset=summaries.MEAN)),
        replication=_records(found.replication.groupby("method", sort=False, as_index=False).mean(numeric_only=True)),
        collections=found.replication["family"].nunique(),
        truth_sets=truth.groupby("dataset", sort=False)["true"].max().to_dict(),
        truth={
            pipeline: {row["dataset"]: row for row in _records(rows)}
            for pipeline, rows in truth.groupby("pipeline", sort=False)
        },
        cohorts=_records(summaries.cohort_losses(results)),
        sets=_records(summaries.by_set(results)),
        splits=results.fits["split"].nunique(),
        troubles=_records(summaries.troubles(results)),
        figures=captioned("atlas", figures),
    )


def newcomer_section(results: Results, name: str, rivals: pd.DataFrame, figure: Path) -> str:
    """`rivals` holds the rows of `against_rivals`."""
    families, sets = rivals.groupby(["source", "measure"], sort=False), results.tables.sets.set_index("dataset")
    return render(
        "atlas/newcomer.html",
        name=name,
        fewest_sets=FEWEST_SETS,
        label=label,
        figure_path=figure,
        list_size=list_size(results),
        leads=[
            (ridge, _records(where(rows, control=False).nsmallest(1, "lead"))[0])
            for _, rows in where(rivals, source="all").groupby("pipeline", sort=False)
            for ridge in _records(where(rows, rival=on_all()))
        ],
        counts=[{"source": source, "measure": measure, **_outcomes(rows)} for (source, measure), rows in families],
        tables={key: _records(rows) for key, rows in families},
        troubles=_records(summaries.troubles(results, name)),
        skipped={
            KINDS[kind]: list(rows.index)
            for kind, rows in sets.loc[summaries.skipped_tasks(results, name)].groupby("outcome", sort=False)
        },
        tasks=sets["available"].sum(),
    )


def _outcomes(rows: pd.DataFrame) -> dict[str, int]:
    """Controls are counted apart, as beating them says little."""
    rivals, controls = (where(rows, control=control)["outcome"].tolist() for control in (False, True))
    counts = {outcome: rivals.count(outcome) for outcome in OUTCOMES.values()}
    return counts | {"controls": len(controls), "controls_beaten": controls.count("better")}


def _records(rows: pd.DataFrame) -> list[dict]:
    return rows.to_dict("records")
