from itertools import product
from math import factorial, prod

import pytest

from rulewright.app.playing.figures import clustered_wilson, mean_of, median_of, paired_shares, wilson


@pytest.mark.parametrize(("hits", "trials"), [(1, 29), (81, 263), (15, 148)])
def test_each_end_of_a_wilson_interval_is_1_96_of_its_own_errors_away(hits, trials):
    for end in wilson(hits, trials):
        assert abs(end - hits / trials) / (end * (1 - end) / trials) ** 0.5 == pytest.approx(1.96, abs=1e-3)


def test_never_and_always_are_not_certainties():
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)


def test_seats_that_win_together_count_as_one():
    assert clustered_wilson({(2, 2): 30, (0, 2): 70}) == pytest.approx(wilson(30, 100))
    assert clustered_wilson({(1, 1): 30, (0, 1): 70, (0, 0): 5}) == pytest.approx(wilson(30, 100))
    assert clustered_wilson({(4, 4): 10}) == wilson(10, 10)


@pytest.mark.parametrize("chances", [(0.3, 0.1, 0.05, 0.55), (0.4, 0.1, 0.1, 0.4), (0.05, 0.4, 0.2, 0.35)])
def test_a_paired_interval_covers_the_true_difference_about_95_times_in_100(chances):
    pairs, covered = 30, 0
    for cells in ((*some, pairs - sum(some)) for some in product(range(pairs + 1), repeat=3) if sum(some) <= pairs):
        low, high = paired_shares(*cells)
        if low <= chances[1] - chances[2] <= high:
            covered += factorial(pairs) * prod(p**n / factorial(n) for p, n in zip(chances, cells, strict=True))
    assert 0.94 < covered < 0.995


def test_pairing_narrows_an_interval_but_never_to_nothing():
    paired, unrelated = paired_shares(50, 0, 0, 50), paired_shares(25, 25, 25, 25)
    assert unrelated[0] < paired[0] < 0 < paired[1] < unrelated[1]


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (101, 1.984)])
def test_a_mean_has_students_interval(size, t):
    mean, (low, high) = mean_of({0: size - 1, size: 1})
    assert mean == 1
    assert high - 1 == pytest.approx(1 - low) == pytest.approx(t, abs=5e-3)


def test_one_value_has_no_interval_and_a_median_may_fall_between_two():
    assert mean_of({7: 1}) == (7, None)
    assert (median_of({1: 2, 9: 1}), median_of({1: 2, 4: 1, 9: 1})) == (1, 2.5)
