"""Turn a tally into a report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from ...compiler.core.points import POINTS
from ...compiler.model.program import Program
from ...dsl.diagnostics import Span
from .figures import clustered_wilson, mean_of, median_of, paired_shares, wilson
from .results import CardUse, Comparison, Difference, Length, OpenPoint, SimulationReport, Trouble, WinRate
from .tally import PAIRS, Key, Table, Tally, period_of_length


class _Counts:
    """One game's part of a tally, by what is counted. Everything is sorted, so the order of arrival leaves no mark."""

    def __init__(self, tally: Tally, part: int | str) -> None:
        self._by_topic: dict[str, Counter[Key]] = {}
        for key in sorted(key for key in tally if key[0] == part):
            self._by_topic.setdefault(key[1], Counter())[key[2:]] = tally[key]

    def __getitem__(self, topic: str) -> Counter[Key]:
        return self._by_topic.get(topic, Counter())

    def plain(self, topic: str) -> dict[Any, int]:
        return {value: count for (value,), count in self[topic].items()}


def _commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(Counter(counts).most_common())


def _rate(games: Counter[tuple[int, int]]) -> WinRate | None:
    wins, sides = (sum(pair[at] * times for pair, times in games.items()) for at in (0, 1))
    return WinRate(wins, sides, clustered_wilson(games)) if sides else None


def _way(program: Program, way: str) -> str:
    """An action's verb, with the words that follow it as far as the next slot."""
    if (routine := program.routines.get(way)) is None:
        return way
    return " ".join(map(str, takewhile(lambda word: isinstance(word, str), routine.wording[1:]))) or way


def _cards(counts: _Counts, program: Program, sides: str) -> Iterator[CardUse]:
    uses: dict[str, Counter[str]] = {}
    for (card, way), times in counts["uses"].items():
        uses.setdefault(card, Counter())[_way(program, way)] += times
    every_game = Counter({pair: times for (unit, pair), times in counts["sides"].items() if unit == sides})
    used: dict[str, Counter[tuple[int, int]]] = {}
    unused: dict[str, Counter[tuple[int, int]]] = {}
    for (card, unit, everyone, users), times in counts["users"].items():
        if unit == sides:
            used.setdefault(card, Counter())[users] += times
            unused.setdefault(card, every_game.copy())[everyone] -= times
            unused[card][everyone[0] - users[0], everyone[1] - users[1]] += times
    for kind in program.kinds.values():
        if kind.is_card:
            rates = _rate(used.get(kind.id, Counter())), _rate(unused.get(kind.id, every_game))
            yield CardUse(kind.name, counts["card"][kind.id,], _commonest_first(uses.get(kind.id, {})), *rates)


def _open_points(counts: _Counts) -> list[OpenPoint]:
    wordings: dict[Key, Counter[str]] = {}
    places: dict[str, Counter[Span]] = {}
    lines = {point.what: point.lines for point in POINTS.values()}
    for (kind, span, what), times in counts["open"].items():
        if what in lines:
            places.setdefault(what, Counter())[span] = times
        else:
            wordings.setdefault((kind, span), Counter())[what] = times
    points = [
        OpenPoint(kind, its.most_common(1)[0][0], counts["open games"][kind, span], its.total(), span.file, span.line)
        for (kind, span), its in wordings.items()
    ]
    # Each of these is drawn once a game, wherever it first comes up.
    for what, its in places.items():
        span = its.most_common(1)[0][0]
        points.append(OpenPoint("reading", what, its.total(), its.total(), span.file, span.line, lines[what]))
    return sorted(points, key=lambda each: -each.games)


def _troubles(counts: _Counts) -> list[Trouble]:
    numbers: dict[Key, list[int]] = {}
    for kind, reason, number in counts["trouble"]:
        numbers.setdefault((kind, reason), []).append(number)
    troubles = [Trouble(kind, reason, len(its), its[0]) for (kind, reason), its in numbers.items()]
    return sorted(troubles, key=lambda each: -each.games)


def summed(tally: Tally, part: int, program: Program, table: Table) -> SimulationReport:
    counts = _Counts(tally, part)
    results, lengths, period = (
        _commonest_first(counts.plain("result")),
        counts.plain("length"),
        period_of_length(program),
    )
    games, sides, points = sum(results.values()), "seats" if counts["apart"] else "games", _open_points(counts)
    length = Length(period, *mean_of(lengths), median_of(lengths), lengths) if period and lengths else None
    rules = (each.block for each in program.rules if each.parts)
    in_force = (
        each for each in rules if not each.reading or program.prefer.get(each.name, each.reading) == each.reading
    )
    actions = (each.block for each in program.routines.values() if each.sort == "action" and each.block)
    never_fired, never_taken = (
        tuple(each.title for each in blocks if not counts["fired"][each.sort, each.title])
        for blocks in (in_force, actions)
    )
    return SimulationReport(
        games=games,
        seed=table.seed,
        results=results,
        intervals={name: wilson(count, games) for name, count in results.items()},
        results_by_seat=_commonest_first(counts.plain("by seat")),
        bots={name: counts["sat"][name,] for name in table.bots},
        mean_turns=length.mean if length and period == "turn" else None,
        length=length,
        cards=tuple(_cards(counts, program, sides)),
        win_rates_of=sides,
        never_fired=never_fired,
        never_taken=never_taken,
        unsettled=tuple(each for each in points if each.kind != "unknown"),
        unknowns=tuple(each for each in points if each.kind == "unknown"),
        rests_on=tuple(counts.plain("rests on")),
        troubles=tuple(_troubles(counts)),
    )


def compared(tally: Tally, option: str, without: SimulationReport, with_it: SimulationReport) -> Comparison:
    counts, games, shares = _Counts(tally, PAIRS), without.games, {}
    for name in without.results | with_it.results:
        both = counts["result"][name, name]
        gained, lost = (each.results.get(name, 0) - both for each in (with_it, without))
        interval = paired_shares(both, gained, lost, games - both - gained - lost)
        shares[name] = Difference((gained - lost) / games, interval, games)
    lengths = counts.plain("length")
    return Comparison(
        option, shares, Difference(*mean_of(lengths), sum(lengths.values())) if lengths else None, with_it
    )
