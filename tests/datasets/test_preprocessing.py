import numpy as np
import pytest

from sievelab.datasets.preprocessing import keep_most_variable, standardize_samples
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

X = np.array([[0.1, 0.1, 0.1, 0.1], [2.0, 1.0, 2.0, 9.0]])
DATA = Task(X, Classes.of_signs([-1, 1]), "toy", tuple("abcd"))


def test_the_most_variable_stay_in_order_and_ties_go_to_the_first():
    kept = keep_most_variable(DATA, 2)
    assert kept.feature_names == ("a", "d")
    np.testing.assert_array_equal(kept.X, X[:, [0, 3]])


@pytest.mark.parametrize("count", [0, 5])
def test_an_impossible_count_is_refused(count):
    with pytest.raises(SievelabError, match=f"toy.* {count} .* 4 "):
        keep_most_variable(DATA, count)


def test_samples_are_standardised_and_a_constant_one_becomes_zero():
    constant, varied = standardize_samples(DATA).X
    assert not constant.any()
    assert (varied.mean(), varied.std()) == pytest.approx((0, 1))
