"""From analyses to the files of a results folder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.answer import answer
from sievelab.evaluation.figures import draw_figures
from sievelab.evaluation.folder import answer_files, figure_stem
from sievelab.evaluation.section import Illustration, section
from sievelab.reporting.spreadsheet import write_csv
from sievelab.reporting.style import save
from sievelab.runtime.experiment import Experiment
from sievelab.storage.atomic import write_text
from sievelab.storage.tables import write_table


def write_results(analyses: Sequence[Analysis], folder: Path) -> str:
    """Write the answers, models, figures and tables, and return the report's sections."""
    by_name, sections = {analysis.results.plan.name: analysis for analysis in analyses}, []
    for (name, analysis), (answer_file, model_file) in zip(by_name.items(), answer_files(list(by_name)), strict=True):
        write_text(folder / answer_file, json.dumps(answer(analysis), indent=2, ensure_ascii=False) + "\n")
        if analysis.model:
            analysis.model.save(folder / model_file)
        else:  # The workflow expects the file. `load_model` refuses it.
            write_text(folder / model_file, json.dumps({"error": "There is no model; the answer says why."}))
        figures = []
        for drawn in draw_figures(analysis):
            stem = folder / figure_stem(name, drawn.name)
            write_csv(drawn.numbers, Path(f"{stem}.csv"))
            save(drawn.figure, stem)
            figures.append(Illustration(drawn.name, drawn.section, drawn.title, drawn.caption, Path(f"{stem}.png")))
        sections.append(section(analysis, figures, model_file))
    tables = {name: analysis.tables() for name, analysis in by_name.items()}
    for table in next(iter(tables.values())):
        write_csv(_stack({name: own[table] for name, own in tables.items()}), folder / f"tables/{table}.csv")
    predictions = _stack({name: analysis.predictions for name, analysis in by_name.items()})
    write_table(folder / "tables/predictions.parquet", pa.Table.from_pandas(predictions, preserve_index=False))
    by_split = [analysis.results.tables() for analysis in analyses]
    for table in by_split[0]:
        write_table(folder / f"tables/{table}.parquet", pa.concat_tables(own[table] for own in by_split))
    return "\n".join(sections)


def experiments_of(analyses: Sequence[Analysis]) -> dict[str, list[Experiment]]:
    """For each table that `verify` can compute again, what it takes."""
    plans = [analysis.results.plan for analysis in analyses if analysis.believable]
    selectors = [plan.experiment({key.method: key for key in plan.selectors}) for plan in plans if plan.selectors]
    return {
        "tables/learners.parquet": [plan.experiment({key.learner: key for key in plan.learners}) for plan in plans],
        "tables/evaluation.parquet": selectors,
        "tables/selections/evaluation.parquet": selectors,
    }


def _stack(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["dataset"]).reset_index("dataset")
