"""Estimates with 95% confidence intervals, from counts.

An interval that is one `among` several is widened as Bonferroni says, so that they all hold together 95 times in 100.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import pi, sqrt, tan
from statistics import NormalDist

from .results import Interval


def _point(among: int) -> float:
    return 1 - 0.025 / among


def wilson(hits: float, trials: float, among: int = 1) -> Interval:
    """Wilson's score interval for a share, which stays within 0 and 1, and is never of no width."""
    z = NormalDist().inv_cdf(_point(among))
    middle, reach = hits + z**2 / 2, z * sqrt(hits * (trials - hits) / trials + z**2 / 4)
    scale = trials + z**2
    return (middle - reach) / scale if hits else 0.0, (middle + reach) / scale if hits < trials else 1.0


def clustered_wilson(groups: Mapping[tuple[int, int], int]) -> Interval:
    """`groups` counts the games with each (hits, trials). Trials that go together within a game count for less."""
    hits, trials = (sum(group[at] * times for group, times in groups.items()) for at in (0, 1))
    if hits in (0, trials):
        games = sum(times for (_, size), times in groups.items() if size)
        return wilson(games * bool(hits), games)
    spread = sum((its * trials - hits * size) ** 2 * times for (its, size), times in groups.items())
    design_effect = max(1, spread / (trials * hits * (trials - hits)))
    return wilson(hits / design_effect, trials / design_effect)


def paired_shares(both: int, only_first: int, only_second: int, neither: int, among: int = 1) -> Interval:
    """For the first share less the second, on paired trials: Newcombe's square-and-add of the Wilson intervals."""
    trials, first, second = both + only_first + only_second + neither, both + only_first, both + only_second
    margins = first * (trials - first) * second * (trials - second)
    agreement: float = both * neither - only_first * only_second
    if agreement > 0:
        agreement = max(0, agreement - trials / 2)
    phi = agreement / sqrt(margins) if margins else 0

    def reach(one: float, other: float) -> float:
        return sqrt(max(0, one**2 - 2 * phi * one * other + other**2))

    (low, high), (other_low, other_high) = wilson(first, trials, among), wilson(second, trials, among)
    share, other_share = first / trials, second / trials
    return (
        share - other_share - reach(share - low, other_high - other_share),
        share - other_share + reach(high - share, other_share - other_low),
    )


def _student(freedom: int, point: float) -> float:
    """A point of Student's t: exact for 1 and 2 degrees of freedom, and then by its series in z."""
    if freedom < 3:
        return tan(pi * (point - 0.5)) if freedom == 1 else (2 * point - 1) / sqrt(2 * point * (1 - point))
    z = NormalDist().inv_cdf(point)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_of(counts: Mapping[int, int], among: int = 1) -> tuple[float, Interval | None]:
    """`counts` says how often each value came up. One value alone has no interval."""
    size = sum(counts.values())
    total, squares = (sum(value**power * times for value, times in counts.items()) for power in (1, 2))
    if size == 1:
        return float(total), None
    reach = _student(size - 1, _point(among)) * sqrt((size * squares - total**2) / (size - 1)) / size
    return total / size, (total / size - reach, total / size + reach)


def median_of(counts: Mapping[int, int]) -> float:
    def nth(index: int) -> int:
        for value in sorted(counts):
            if (index := index - counts[value]) < 0:
                break
        return value

    size = sum(counts.values())
    return (nth((size - 1) // 2) + nth(size // 2)) / 2
