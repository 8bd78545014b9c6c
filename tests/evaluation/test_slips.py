"""Slips between two laboratories, and names or codes that could turn a result round."""

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab import SievelabError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

QUICK = {"splits": 10, "cores": 1, "progress": False}


def table(seed, samples=90, features=30):
    rng, ill = np.random.default_rng(seed), np.arange(samples) % 2
    X = pd.DataFrame(rng.normal(size=(samples, features))).add_prefix("g")
    X.iloc[:, :3] += 1.5 * ill[:, None]
    return X, ill, rng


@pytest.mark.parametrize(
    "names", [("CTR", "CRC"), ("HC", "AD"), ("unaffected", "affected"), ("Survivor", "Non-survivor"), ("A", "B")]
)
def test_a_sensitivity_is_that_of_the_cases(names):
    X, ill, _ = table(0)
    assert sievelab.fit(X, np.array(names)[ill], size=3, sensitivity=0.9).classes == names


def test_the_alphabet_does_not_decide_whose_sensitivity_is_meant():
    X, ill, _ = table(0)
    y = np.array(["AML", "ALL"])[ill]
    with pytest.raises(SievelabError, match="--positive ALL or --positive AML"):
        sievelab.fit(X, y, size=3, sensitivity=0.9)
    assert sievelab.fit(X, y, size=3, sensitivity=0.9, positive="ALL").classes == ("AML", "ALL")


def test_99_among_small_codes_is_no_class():
    X, ill, _ = table(0)
    model = sievelab.fit(X, np.r_[[99] * 6, ill[6:]], size=3)
    assert model.provenance["samples_by_class"] == {"0": 42, "1": 42}


def on_plates(seed, effects):
    X, ill, _ = table(seed)
    plate = np.arange(90) // 30
    return (X + effects[plate]).assign(plate=[f"{own + 1}" for own in plate]), ill


def test_another_laboratory_s_plate_1_does_not_get_the_training_plate_s_adjustment():
    effects = np.random.default_rng(9).normal(size=(3, 30))
    model = sievelab.fit(*on_plates(0, effects), batches="plate")
    (same, ill), (other, _) = on_plates(1, effects), on_plates(1, 0 * effects)
    usual = np.mean(model.predict(same).astype(int) != ill)
    with pytest.raises(SievelabError, match="--batch none"):
        model.predict(other)
    assert np.mean(model.predict(other, adjust=True).astype(int) != ill) < usual + 0.03
    with pytest.raises(SievelabError, match="--batch none"):
        sievelab.validate(model, other, ill, recalibrate=True)


def test_a_covariate_in_another_unit_stops_a_prediction():
    X, ill, rng = table(0)
    X["creatinine"] = rng.normal(1 + 0.2 * ill, 0.2)
    model = sievelab.fit(X, ill, covariates=["creatinine"], size=3)
    with pytest.raises(SievelabError, match="'creatinine'"):
        model.predict(X.assign(creatinine=88.4 * X["creatinine"]))
    assert model.predict(X.assign(creatinine=X["creatinine"] + 0.3)).size == 90


def survival(seed, hazard=1.0, end=10.0):
    X, _, rng = table(seed, samples=200)
    time = rng.exponential(4 / hazard * np.exp(0.75 - X["g0"]))
    return X, {"time": np.minimum(time, end), "event": time < end}


def test_survival_times_in_another_unit_are_refused_but_not_another_follow_up_or_hazard():
    X, y = survival(0)
    model = sievelab.fit(X, **y, size=1)
    new, y = survival(1)
    for factor in (12, 1 / 12):
        with pytest.raises(SievelabError, match="another unit"):
            sievelab.validate(model, new, time=factor * y["time"], event=y["event"])
    for new, y in (survival(1, end=0.3), survival(1, hazard=3)):
        assert sievelab.validate(model, new, **y).answer["samples"] == 200


def test_a_time_of_999_is_missing():
    X, y = survival(0)
    coded, blank = (sievelab.fit(X, time=np.r_[[mark] * 3, y["time"][3:]], event=y["event"]) for mark in (999, np.nan))
    np.testing.assert_array_equal(coded.predict(X), blank.predict(X))


@pytest.mark.parametrize("shown_by", ["time stamps", "ids"])
def test_a_batch_is_found_in_time_stamps_and_ids(shown_by):
    rng, y = np.random.default_rng(0), np.arange(80) % 2
    day = np.where(rng.random(80) < 0.8, y, 1 - y) + 2 * rng.integers(2, size=80)
    X = pd.DataFrame(rng.normal(size=(80, 100)) + rng.normal(size=(4, 100))[day]).add_prefix("g")
    assert sievelab.evaluate(X, y, **QUICK).answer["signal"] == "yes"
    if shown_by == "ids":
        X.index = [f"Plate{own}_W{row}" for row, own in enumerate(day)]
    else:
        X["run_date"] = [f"2023-02-1{own} {8 + row // 60}:{row % 60:02d}" for row, own in enumerate(day)]
    answer = sievelab.evaluate(X, y, **QUICK).answer
    assert answer["signal"] != "yes" and answer["features_that_differ"] <= 1


def test_a_signal_that_went_with_the_batches_is_not_ruled_out():
    X, _, rng = table(0, samples=120, features=100)
    y = rng.normal(size=120)
    X.iloc[:, :10] = rng.normal(size=(120, 10)) + y[:, None]
    plates = np.argsort(np.argsort(y)) // 30
    assert sievelab.evaluate(X, y, batches=plates, outcome="continuous", **QUICK).answer["signal"] != "no"


def test_a_clinical_test_with_its_unit_is_no_feature():
    X, ill, rng = table(0)
    X["tau [ng/L]"], X["_age"], X["_ratio"] = rng.normal(5 + 3 * ill), rng.normal(60, 5, 90), rng.normal(3 * ill)
    assert sievelab.fit(X, ill).provenance["features"] == 30
    assert sievelab.fit(X.iloc[:, :30].add_suffix(" [ng/L]"), ill).provenance["features"] == 30


def test_a_pooled_table_is_adjusted_as_its_new_samples_are_alone():
    (X, ill, _), (new, truth, _) = table(0), table(1)
    model, new = sievelab.fit(X, ill, size=3), new + 1
    pooled = pd.concat([X, new], ignore_index=True), np.r_[ill, truth]
    alone, both = (sievelab.validate(model, *own, adjust=True).answer for own in ((new, truth), pooled))
    assert both["counts"] == alone["counts"] and both["brier"] == pytest.approx(alone["brier"])


def test_a_batch_is_known_however_its_number_is_written_and_only_in_the_samples_order():
    effects = np.random.default_rng(9).normal(size=(3, 30))
    model, (new, _) = sievelab.fit(*on_plates(0, effects), batches="plate"), on_plates(1, effects)
    np.testing.assert_array_equal(model.predict_proba(new), model.predict_proba(new.astype({"plate": float})))
    with pytest.raises(SievelabError, match="index"):
        model.predict(new, batches=new["plate"][::-1])


def test_a_model_that_was_recalibrated_without_batches_does_without_them():
    effects = np.random.default_rng(9).normal(size=(3, 30))
    model, (other, ill) = sievelab.fit(*on_plates(0, effects), batches="plate"), on_plates(1, 0 * effects)
    new = sievelab.validate(model, plain := other.drop(columns="plate"), ill, recalibrate=True).recalibrated
    np.testing.assert_array_equal(new.predict_proba(other), new.predict_proba(plain))


@pytest.mark.parametrize("shared", [True, False])
def test_two_sites_plates_are_one_batch_only_if_they_have_one_effect(shared):
    effects = np.random.default_rng(9).normal(size=(2, 3, 30))
    (first, ill), (second, _) = on_plates(0, effects[0]), on_plates(1, effects[1 - shared])
    X = pd.concat([first.assign(hospital="north"), second.assign(hospital="south")], ignore_index=True)
    model = sievelab.fit(X.assign(plate="p" + X["plate"]), np.tile(ill, 2), sites="hospital")
    assert model.layout.columns["batch"] == ("plate" if shared else "hospital + plate")


def test_another_column_of_events_has_its_own_codes():
    (X, y), (new, truth) = survival(0), survival(1)
    X, new = X.assign(t=y["time"], CNSR=1 - y["event"]), new.assign(t=truth["time"], death=1 * truth["event"])
    model = sievelab.fit(X, time="t", event="CNSR", event_value="0", size=1)
    assert (
        sievelab.validate(model, new, time="t", event="death").tables["predictions"]["event"].sum()
        == new["death"].sum()
    )


@pytest.mark.parametrize("size", [None, 2])
def test_batches_without_an_effect_are_no_namesakes_even_of_a_cohort_of_cases(size):
    (X, ill, rng), (new, truth, _) = table(0, features=500), table(1, samples=200, features=500)
    plates = np.where(rng.random(90) < 0.75, ill, 1 - ill).astype(str)
    model = sievelab.fit(X, ill, batches=plates, size=size)
    assert model.predict(new, batches=np.resize(["0", "0", "1"], 200)).size == 200
    assert not sievelab.validate(model, new, truth, batches=np.resize(["0"], 200))._validation.scored.slips
