import sys

import pytest

from sievelab.errors import SievelabError
from sievelab.runtime.config import load_settings
from sievelab.runtime.pipelines import pipelines
from sievelab.studies.paper.settings import PaperSettings
from sievelab.studies.simulated import simulation_experiment


def plan(config):
    settings = load_settings(config, PaperSettings)
    return simulation_experiment("simulation", settings, settings.simulation, pipelines(settings, settings.methods))


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ({"simulation": {"replicate": 3}}, "simulation.replicate: unknown key; did you mean 'replicates'"),
        ({"sead": 1}, "sead: unknown key; did you mean 'seed'"),
        ({"methods": ["none", "rfee"]}, "unknown method 'rfee'; did you mean 'rfe'"),
        ({"methods": ["pc", "pc"]}, "methods: lists 'pc' twice"),
        ({"methods": ["a b"]}, r"methods\[0\]: 'a b' names files"),
        ({"simulation": {"m": [10]}}, "m must be a multiple of 4, not 10"),
        ({"simulation": {"m": [64], "n": [20]}}, "m = 64 is in no cell"),
        ({"simulation": {"replicates": 0}}, "simulation.replicates: .* 1, not 0"),
        ({"simulation": {"replicates": True}}, "simulation.replicates: .*True"),
        ({"simulation": 3}, "simulation: should be a mapping"),
        ({"microarray": {"sizes": [6000]}}, "sizes has 6000"),
        ({"roc": {"m": 12}}, "roc.m = 12 is not in simulation.m"),
        (
            {"method_definitions": {"rfe": {"params": {"stepp": 1}}}},
            "params.stepp: unknown parameter; did you mean 'step'",
        ),
        ({"method_definitions": {"rfe": {"params": {"step": None}}}}, "params.step: is empty"),
        ({"results_dir": "o {x}"}, "results_dir: the folder 'o {x}' may hold no braces"),
        ({"method_definitions": {"mine": {"params": {}}}}, "method_definitions.mine needs `use`"),
    ],
)
def test_mistakes_are_refused_by_name(config, complaint):
    with pytest.raises(SievelabError, match=complaint):
        plan(config)


def test_the_reference_solver_is_refused_where_it_is_not_installed(monkeypatch):
    assert load_settings({"solver": "cvxpy"}, PaperSettings).solver == "cvxpy"
    monkeypatch.setitem(sys.modules, "cvxpy", None)
    assert load_settings({}, PaperSettings).solver == "fast"
    with pytest.raises(SievelabError, match=r"solver: .*pip install cvxpy"):
        load_settings({"solver": "cvxpy"}, PaperSettings)


def test_numbers_given_as_text():
    config = {
        "simulation": {"m": ["8"], "replicates": "3", "m_per_job": "null"},
        "method_definitions": {"wr": {"params": {"C": "1e-4"}}},
    }
    study = plan(config)
    assert "m8_n20_r0-2" in study.chunks
    assert study.pipelines["wr"].method["params"] == {"C": 1e-4}


@pytest.mark.parametrize(("per_job", "jobs"), [({}, 54), ({"m_per_job": 1, "replicates_per_job": 1}, 28_800)])
def test_batching(per_job, jobs):
    assert len(plan({"simulation": per_job}).files("selected")) == jobs


def test_a_schema_passes_over_the_keys_of_other_studies_but_not_unknown_ones():
    broken = {"precision": 3, "microarray": {"genes": 7, "splits": 0}, "datasets": {"sources": 3}}
    assert load_settings(broken).microarray.genes == 7
    with pytest.raises(SievelabError, match="precison: unknown key; did you mean 'precision'"):
        load_settings({"precison": {}})
