from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import QuadMesh
from matplotlib.text import Text
from PIL import Image

from scripts.figures import run
from sievelab.locations import PACKAGE
from sievelab.reporting import notices
from sievelab.reporting.style import method_styles, save, styled
from sievelab.reporting.summaries import where
from sievelab.stats.intervals import mean_interval, overlap_interval
from sievelab.studies.paper.figures.catalogue import FIGURES, NOT_OK_NOTE, build
from sievelab.studies.paper.tables import diagonal

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

RESULT_FIGURES = [name for name in FIGURES if name != "fig1"]
SMALL = {"methods": ("none", "pc"), "m": (8, 16), "n": (20, 80, 159), "sizes": (10, 100)}
ODD_NAMES = ("_private", r"$\broken{$", "a_plug_in_whose_author_gave_it_a_very_long_name")


@pytest.fixture(scope="module")
def small(make_tables):
    return make_tables(**SMALL)


def texts(figure):
    return [" ".join(text.get_text().split()) for text in figure.findobj(Text)]


def maps(figure):
    return [mesh for mesh in figure.findobj(QuadMesh) if mesh.axes.get_xscale() == "log"]


def assert_laid_out(figure):
    """Nothing is cut off, and no panel, label or legend runs into another."""
    with styled():
        renderer = figure.canvas.get_renderer()
        boxes = [part.get_tightbbox(renderer) for part in (*figure.axes, *figure.legends, *figure.texts)]
    page = figure.bbox.padded(1)
    assert all(page.contains(*box.min) and page.contains(*box.max) for box in boxes)
    assert not any(one.padded(-1).overlaps(other) for one, other in combinations(boxes, 2))


def test_the_job_writes_each_figure_with_its_table(small, write_tables, tmp_path, thumbnails):
    run(write_tables(small), tmp_path / "out")
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {f"fig{number}.{suffix}" for number in range(1, 8) for suffix in ("pdf", "png", "csv")}
    panels = [list(pd.read_csv(tmp_path / "out" / f"{name}.csv")["panel"].unique()) for name in FIGURES]
    assert panels == [["process"], [*"AB"], [*"ABC"], ["curves", "areas"], [*"AB"], [*"AB"], [*"ABCD"]]


def test_the_same_tables_give_the_same_bytes_at_the_width_of_a_page(small, tmp_path, monkeypatch):
    for stem, epoch in (("first", "0"), ("second", "86400")):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
        save(build("fig2", small)[0], tmp_path / stem)
    for suffix in ("pdf", "png"):
        assert (tmp_path / f"first.{suffix}").read_bytes() == (tmp_path / f"second.{suffix}").read_bytes()
    with Image.open(tmp_path / "first.png") as image:
        assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(180, abs=0.2)
    assert b"/FontFile2" in (tmp_path / "first.pdf").read_bytes()


@pytest.mark.parametrize("name", FIGURES)
def test_captions_are_plain_text(name):
    caption = (PACKAGE / "studies/paper/captions" / f"{name}.rst").read_text()
    assert caption.strip()
    assert not set(caption) & set("{}*`|_\\")


def test_the_diagonal_of_the_paper(make_tables):
    cells = diagonal(make_tables().simulation)[["m", "n"]].drop_duplicates().to_numpy().tolist()
    assert cells == [[8, 80], [16, 159], [32, 316], [64, 631], [124, 1257], [252, 2507], [500, 5000]]


def test_a_map_shows_the_mean_of_each_cell_in_its_place(small):
    (mesh,) = maps(build("fig2", small)[0])
    means = where(small.simulation, method="none").pivot_table("risk", index="m", columns="n")
    np.testing.assert_allclose(mesh.get_array(), means)


def test_curves_have_the_interval_that_suits_their_data(small):
    figure, source = build("fig2", small)
    simulated = mean_interval(where(small.simulation, method="none", m=8, n=80)["risk"])
    measured = overlap_interval(where(small.microarray, method="none", n=10)["risk"], 36 / 100)
    bands = np.concatenate([band.get_paths()[0].vertices for band in figure.axes[-1].collections])
    for n, expected in ((80, simulated), (10, measured)):
        row = where(source, panel="B", measure="risk", n=n).iloc[0]
        assert (row["value"], row["low"], row["high"]) == pytest.approx((expected.value, expected.low, expected.high))
        assert np.isclose(bands, (n, expected.high)).all(axis=1).any()


def test_sensitivity_is_the_range_of_the_means_not_of_the_replicates(small):
    sweep = small.c_sweep_simulation
    risk = 0.2 + 0.05 * (sweep["C"] == 1) + 0.1 * (sweep["replicate"] - 1) * (sweep["C"] == 10)
    source = FIGURES["fig3"].source(replace(small, c_sweep_simulation=sweep.assign(risk=risk)))
    np.testing.assert_allclose(where(source, panel="A")["value"], 0.05)


@pytest.mark.parametrize(
    ("grid", "cells", "sizes"), [({}, {(8, 20), (252, 2507)}, {20, 2000}), (SMALL, {(8, 20), (16, 159)}, {10, 100})]
)
def test_the_sweeps_shown_are_the_nearest_to_those_of_the_paper(make_tables, grid, cells, sizes):
    source = FIGURES["fig3"].source(make_tables(**grid))
    assert set(where(source, panel="B")[["m", "n"]].itertuples(index=False, name=None)) == cells
    assert set(where(source, panel="C")["n"]) == sizes


def test_the_area_under_a_drawn_curve_is_that_of_its_ranking(make_tables):
    tables = make_tables(methods=("pc",), m=(8,), n=(8, 40), replicates=1)
    curve = where(FIGURES["fig4"].source(tables), panel="curves")
    assert set(curve["n"]) == {40}
    area = np.trapezoid(curve["value"], curve["false_positive_rate"])
    assert area == pytest.approx(where(tables.roc, n=40)["auc"].item())


def test_sizes_share_the_scale_of_the_paper(make_tables):
    figure, _ = build("fig5", make_tables(**SMALL | {"methods": ("none", "pc", "arom")}))
    assert [mesh.get_clim() for mesh in maps(figure)] == [(0, 300)] * 2


def test_harm_is_negative_paired_and_red(small):
    baseline = where(small.simulation, method="none")
    worse = baseline.assign(method="pc", risk=baseline["risk"] + 0.07).sample(frac=1, random_state=0)
    figure, source = build("fig6", replace(small, simulation=pd.concat([baseline, worse])))
    np.testing.assert_allclose(where(source, panel="A")[["value", "low", "high"]], -0.07)
    (mesh,) = maps(figure)
    low, high = mesh.get_clim()
    red, _, blue, _ = mesh.to_rgba(-0.07)
    assert low == -high <= -0.07
    assert red > blue


def test_a_method_that_selects_nothing_has_a_size_and_recall_but_no_precision(small):
    empty = small.simulation.assign(size=0, precision_opt=np.nan, precision_rel=np.nan, recall_opt=0.0, recall_rel=0.0)
    tables = replace(small, simulation=empty)
    blank = [mesh.get_array().mask.all() for mesh in maps(build("fig7", tables)[0])]
    assert blank == [True, False, True, False]
    assert build("fig5", tables)[0].axes[-2].get_ylim()[0] < 0


def test_fits_that_are_not_ok_count_and_are_mentioned(small):
    status = np.where(
        (small.simulation["replicate"] == 0) & (small.simulation["method"] == "none"), "not converged", "ok"
    )
    figure, source = build("fig6", replace(small, simulation=small.simulation.assign(status=status)))
    assert where(source, panel="A")[["count", "not_ok"]].drop_duplicates().to_numpy().tolist() == [[3, 1]]
    assert source["value"].equals(build("fig6", small)[1]["value"])
    assert NOT_OK_NOTE in texts(figure)
    assert_laid_out(figure)


@pytest.mark.parametrize("name", ["fig2", "fig3", "fig5", "fig6"])
def test_panels_say_when_the_prostate_set_is_missing(make_tables, small, name):
    figure, source = build(name, make_tables(**SMALL, prostate=False))
    assert notices.NO_MICROARRAY in texts(figure)
    assert set(source["data"]) == {"simulation"}
    assert list(source) == list(FIGURES[name].source(small))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"m": (8,), "n": (80,), "sizes": (10,), "replicates": 1}, set()),
        ({"n": (20,), "replicates": 2, "prostate": False}, {notices.NO_DIAGONAL}),
        ({"methods": ("none",)}, {notices.NO_SELECTOR, notices.NO_RANKING}),
        ({"methods": ("arom",)}, {notices.NO_BASELINE, notices.NO_RANKING}),
    ],
    ids=["one cell", "no diagonal", "only none", "without none"],
)
def test_any_study_can_be_drawn(make_tables, changes, said):
    tables = make_tables(**SMALL | changes)
    shown = set()
    for name in RESULT_FIGURES:
        figure, _ = build(name, tables)
        assert_laid_out(figure)
        shown.update(texts(figure))
    assert shown & {notices.NO_DIAGONAL, notices.NO_SELECTOR, notices.NO_RANKING, notices.NO_BASELINE} == said


@pytest.mark.parametrize("name", ["fig4", "fig5", "fig6", "fig7"])
def test_plug_ins_join_the_figures_under_their_own_names(make_tables, name):
    figure, source = build(name, make_tables(**SMALL | {"methods": ("none", *ODD_NAMES)}))
    assert set(ODD_NAMES) <= set(source["method"])
    for place in (*figure.legends[-1:], figure):
        assert set(ODD_NAMES) <= {text.replace(" ", "") for text in texts(place)}
    assert_laid_out(figure)


def test_sixteen_methods_fit(make_tables):
    figure, _ = build("fig5", make_tables(methods=("none", *(f"method_{number}" for number in range(15)))))
    assert len(maps(figure)) == 15
    assert_laid_out(figure)


@pytest.mark.parametrize("name", ["fig2", "fig3", "fig5", "fig6", "fig7"])
def test_a_study_without_values_draws_no_number(small, name):
    measures = ["risk", "size", "precision_opt", "recall_opt", "precision_rel", "recall_rel"]
    empty = {study: rows.assign(**dict.fromkeys(measures, np.nan)) for study, rows in vars(small).items()}
    figure, source = build(name, replace(small, **empty))
    assert source[source["measure"] != "bayes_risk"]["value"].isna().all()
    assert_laid_out(figure)


def test_styles_are_distinct_and_follow_the_name():
    names = ["arom", "none", *(f"method_{number}" for number in range(40))]
    styles = method_styles(names)
    assert len(set(styles.values())) == len(names)
    assert styles == method_styles(reversed(names))
    assert method_styles(["mine"])["mine"] == method_styles(["none", "arom", "bh", "fdr", "mine"])["mine"]
    assert len({style.colour for style in method_styles(["bh", "fdr", "rit", "stability"]).values()}) == 4
    plug_ins = method_styles(["kbest", "l1_logistic", "quantile_gap"]).values()
    assert len({style.colour for style in plug_ins}) == len({style.marker for style in plug_ins}) == 3
