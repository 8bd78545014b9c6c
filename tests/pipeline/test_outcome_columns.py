"""From the columns of a clinical table to an outcome that is neither inverted nor thinned."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from sievelab import SievelabError, read_dataset
from sievelab.columns import Column
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.task.labels import thinned
from sievelab.task.outcomes import Classes, Continuous
from sievelab.task.outcomes.survival import read_events, survival_fields, survival_of

DIED = np.arange(60) % 10 < 7
DAYS = 30.0 + 7 * np.arange(60)
STATUS = np.where(DIED, "Dead", "Alive")


@pytest.fixture
def read(tmp_path):
    def read(columns, without_values=(), like=None, **flags):
        values = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4))).add_prefix("g").add_prefix("P", axis=0)
        values.iloc[list(without_values)] = np.nan
        values.to_csv(tmp_path / "values.csv", index_label="id")
        pd.DataFrame(columns, values.index).to_csv(tmp_path / "clinical.csv", index_label="id")
        options = OutcomeOptions(**flags)
        return options.read(read_dataset(tmp_path / "values.csv", tmp_path / "clinical.csv", **options.reading()), like)

    return read


@pytest.mark.parametrize(
    ("heading", "censored", "event"),
    [
        ("status", "0", "1"),
        ("event", "1", "2"),
        ("OS.event", "0.0", "1.0"),
        ("isDead", "FALSE", "TRUE"),
        ("relapse", "No", "Yes"),
        ("DSS_STATUS", "0:ALIVE OR DEAD TUMOR FREE", "1:DEAD WITH TUMOR"),
        ("CNSR", "Alive", "dead"),
        ("Zustand", "1:LIVING", "0:DECEASED"),
    ],
)
def test_an_event_that_is_beyond_doubt_is_taken(heading, censored, event):
    assert read_events(Column(heading, (censored, event, "NA"))).tolist() == [False, True, False]


HEADINGS = ["CNSR", "cens", "alive", "vital_status", "overall_survival", "event_free", "no_event", "status (0=dead)"]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((heading, ("0", "1")) for heading in [*HEADINGS, "zensiert", "vivant", "生存", "生存 status", "x", ""]),
        ("vivo", ("no", "yes")),
        ("status", ("1", "2")),
        ("death", ("1", "2")),
        ("death_event", ("1", "2")),
        ("event", ("0", "1", "2")),
        ("event", ("a", "b")),
        ("event", ("1",)),
    ],
)
def test_any_other_event_is_asked_for(heading, cells):
    with pytest.raises(SievelabError, match="--event-value"):
        read_events(Column(heading, cells))
    assert np.flatnonzero(read_events(Column(heading, cells), cells[0])).tolist() == [0]


@pytest.mark.parametrize(
    "fields",
    [
        {"event": DIED, "time": DAYS},
        {"time": DAYS, "event": DIED + 1},
        {"f0": DAYS, "f1": DIED},
        {"t": DAYS.astype(int), "Status": 1.0 * DIED},
        {"Survival_in_days": DAYS, "vital": STATUS},
    ],
)
def test_the_fields_of_a_structured_array_are_told_apart_in_any_order(fields):
    y = survival_of(np.rec.fromarrays(list(fields.values()), names=list(fields)))
    assert (y.event.tolist(), y.time.tolist()) == (DIED.tolist(), DAYS.tolist())


def test_a_structured_array_in_doubt_is_refused():
    with pytest.raises(SievelabError, match="event and time"):
        survival_fields(np.rec.fromarrays([DAYS, DAYS]))
    with pytest.raises(SievelabError, match="censored"):
        survival_of(np.rec.fromarrays([~DIED, DAYS], names="censored,time"))


TWO_TIMES = {
    "vital": STATUS,
    "days_to_birth": -DAYS,
    "days_to_death": np.where(DIED, DAYS, np.nan),
    "days_to_last_follow_up": np.where(DIED, np.where(np.arange(60) % 2, DAYS / 2, np.nan), DAYS),
}


@pytest.mark.parametrize("time", ["days_to_death", "days_to_last_follow_up"])
def test_a_time_that_one_status_lacks_is_refused_with_the_flag_that_reads_it(read, time):
    with pytest.raises(SievelabError, match=r"clinical\.csv.*--time days_to_death,days_to_last_follow_up$"):
        read(TWO_TIMES, time=time, event="vital")


def test_a_column_in_another_unit_is_not_advised(read):
    columns = {"vital": STATUS, "days_to_death": TWO_TIMES["days_to_death"], "age_at_last_contact": DAYS}
    with pytest.raises(SievelabError, match="--time EVENTS,CENSORED"):
        read(columns, time="days_to_death", event="vital")


@pytest.mark.parametrize("time", ["days_to_death,days_to_last_follow_up", "days_to_last_follow_up,days_to_death"])
def test_each_sample_takes_the_time_that_fits_its_status(read, time):
    _, y, _ = read(TWO_TIMES, time=time, event="vital")
    assert (y.event.tolist(), y.time.tolist()) == (DIED.tolist(), DAYS.tolist())


def test_gaps_in_both_statuses_only_leave_their_samples_out(read):
    days, status = np.where(np.arange(60) < 10, np.nan, DAYS), np.where(np.arange(60) == 20, "", STATUS)
    rows, y, _ = read({"vital": status, "Time, days": days}, [30], time="Time, days", event="vital")
    assert rows.size == 48
    assert y.time.tolist() == np.delete(DAYS, [*range(10), 20, 30]).tolist()


def test_a_status_that_is_blank_for_the_censored_is_refused(read):
    with pytest.raises(SievelabError, match="18 samples"):
        read({"vital": np.where(DIED, "Dead", ""), "days": DAYS}, time="days", event="vital")


@pytest.mark.parametrize("flags", [{"label": "vital"}, {"time": "days", "event": "vital"}])
def test_samples_without_values_may_not_be_mostly_of_one_class(read, flags):
    columns = {"vital": STATUS, "days": DAYS}
    assert read(columns, range(10), **flags)[0].size == 50
    with pytest.raises(SievelabError, match=r"18.*9|9.*18"):
        read(columns, np.flatnonzero(~DIED)[:9], **flags)


def test_gaps_at_random_are_seldom_taken_for_thinning():
    rng, status = np.random.default_rng(0), np.array(["a"] * 70 + ["b"] * 30)
    gaps = rng.random((400, 100)) < 0.1
    assert np.mean([bool(thinned(status[~lost].tolist(), status[lost].tolist())) for lost in gaps]) < 0.02


@pytest.mark.parametrize("lost", range(10, 30, 3))
def test_a_slight_thinning_is_judged_by_fishers_test(lost):
    p_value = fisher_exact([[lost, 100 - lost], [2, 98]], alternative="greater").pvalue
    found = thinned(["a"] * (100 - lost) + ["b"] * 98, ["a"] * lost + ["b"] * 2)
    assert (found == "a") == (p_value < 0.01)


def test_a_cohort_is_read_in_the_terms_of_training(read):
    training = read({"state": ["a", "b", "c"] * 20}, positive="c")[1]
    _, y, _ = read({"state": ["B", "a"] * 30}, like=training, positive="c")
    assert (y.names, y.counts) == (("not c", "c"), [60, 0])
    with pytest.raises(SievelabError, match="'cc'"):
        read({"state": ["cc", "c", "a"] * 20}, like=training, positive="c")
    pair = Classes(np.arange(2), ("a", "b"))
    assert read({"state": ["b", "c", "a"] * 20}, like=pair, classes=["a", "b"])[1].codes[:2].tolist() == [1, 0]


@pytest.mark.parametrize("values", [DAYS, DAYS // 200, np.minimum(DAYS, 100), np.maximum(DAYS, 400)])
def test_the_bands_of_a_quantity_are_its_thirds(values):
    thirds = pd.Categorical(pd.qcut(values, 3, duplicates="drop")).remove_unused_categories()
    assert Continuous(values).bands[0].tolist() == thirds.codes.tolist()
