import re

import pytest

from sievelab.evaluation.placing import placing


@pytest.fixture
def summary(tmp_path):
    (path := tmp_path / "summary.csv").write_text(
        "dataset,role,outcome,ridge,adaptive\n"
        "a,classification,binary,0.1,0.1\n"
        "b,classification,binary,0.25,0.2\n"
        "c,classification,binary,0.5,0.4\n"
        "absent,classification,binary,,\n"
        "spiked,truth,binary,0.0,0.0\n"
    )
    return path


@pytest.mark.parametrize(
    ("adaptive", "ridge", "easier", "helped"), [(0.01, 0.3, 0, 0), (0.3, 0.33, 2, 2), (0.5, 0.4, 3, 3)]
)
def test_the_sets_with_less_error_and_more_gain_are_counted(summary, adaptive, ridge, easier, helped):
    counts = re.findall(r"(\d+) (?:public|had|gained)", placing("binary", adaptive, ridge, summary))
    assert list(map(int, counts)) == [3, easier, helped]


def test_nothing_is_said_without_like_sets_or_without_a_result(summary):
    assert placing("multiclass", 0.1, 0.2, summary) is None
    assert placing("binary", float("nan"), 0.2, summary) is None
