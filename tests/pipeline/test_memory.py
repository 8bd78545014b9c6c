"""The memory that a process may have: the machine's, a container's or that of `ulimit`."""

import numpy as np
import pytest
from scipy import sparse

import sievelab
from sievelab.pipeline import memory
from sievelab.pipeline.preprocessing import Steps


@pytest.mark.parametrize(
    ("membership", "file"),
    [("0::/job/step", "job/memory.max"), ("0::/", "memory.max"), ("4:memory:/job", "memory/memory.limit_in_bytes")],
)
def test_a_containers_limit_bounds_the_memory_and_the_workers(tmp_path, monkeypatch, membership, file):
    (tmp_path / "cgroup").write_text(f"3:cpu:/other\n{membership}\n")
    (tmp_path / file).parent.mkdir(exist_ok=True)
    monkeypatch.setattr(memory, "MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    for limit, workers in (("max", 2), (700_000_000, 1)):
        (tmp_path / file).write_text(f"{limit}\n")
        assert (memory.memory_limit() == 7e8) == (workers == 1)
        assert memory.affordable_workers(np.zeros((10, 10)), Steps(), False) == workers


def test_so_does_ulimit(monkeypatch):
    monkeypatch.setattr(
        "resource.getrlimit", lambda kind: (600_000_000 if kind == memory.resource.RLIMIT_AS else -1, -1)
    )
    assert memory.memory_limit() == 6e8
    assert memory.affordable_workers(np.zeros((10, 10)), Steps(), False) == 1


def test_sparse_counts_that_cannot_be_prepared_are_refused_and_not_fitted_raw(monkeypatch):
    rng = np.random.default_rng(0)
    counts, y = sparse.csr_array(rng.poisson(rng.lognormal(1, 2, 300), (30, 300)).astype(float)), np.arange(30) % 2
    monkeypatch.setattr("sievelab.pipeline.tasks.memory_limit", lambda: 1e6)
    with pytest.raises(sievelab.SievelabError, match="--normalize none"):
        sievelab.fit(counts, y, learner="svm")
    model = sievelab.fit(counts, y, learner="svm", normalize="none")
    assert model.panel.size == np.count_nonzero(counts.sum(axis=0))
