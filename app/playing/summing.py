"""Turn a tally into a report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...compiler.core.points import POINTS
from ...compiler.explain.readback import read_back
from ...compiler.model import ir
from ...compiler.model.program import Program
from ...compiler.model.trees import substitute
from ...dsl.diagnostics import Span
from ...dsl.words import Lexicon
from ...runtime.engine import Machine
from ...runtime.play.goals import EACH, Measure, goals_of
from .facts import Key, period_of_length
from .figures import clustered_wilson, mean_of, median_of, wilson
from .results import CardUse, Length, Losses, OpenPoint, Progress, SimulationReport, Trouble, WinRate
from .tally import Table, Tally
from .ways import worded

_NEEDS = {"=": "{}", ">=": "{} or more", ">": "more than {}", "<=": "{} or less", "<": "less than {}"}


class Counts:
    """One version's part of a tally, by what is counted. All is sorted, so the order of arrival leaves no mark."""

    def __init__(self, tally: Tally, players: tuple[int, ...], version: int) -> None:
        self._by_topic: dict[str, Counter[Key]] = {}
        for key in sorted(key for key in tally if key[:2] == (players, version)):
            self._by_topic.setdefault(key[2], Counter())[key[3:]] = tally[key]

    def __getitem__(self, topic: str) -> Counter[Key]:
        return self._by_topic.get(topic, Counter())

    def plain(self, topic: str) -> dict[Any, int]:
        return {value: count for (value,), count in self[topic].items()}


def _commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(Counter(counts).most_common())


def _rate(games: Counter[tuple[int, int]]) -> WinRate | None:
    wins, sides = (sum(pair[at] * times for pair, times in games.items()) for at in (0, 1))
    return WinRate(wins, sides, clustered_wilson(games)) if sides else None


def _cards(
    counts: Counts, program: Program, lexicon: Lexicon, sides: str, left_out: Collection[str]
) -> Iterator[CardUse]:
    uses: dict[str, Counter[str]] = {}
    for (card, way), times in counts["uses"].items():
        uses.setdefault(card, Counter())[worded(way, program, lexicon)] += times
    every_game = Counter({pair: times for (unit, pair), times in counts["sides"].items() if unit == sides})
    used: dict[str, Counter[tuple[int, int]]] = {}
    unused: dict[str, Counter[tuple[int, int]]] = {}
    for (card, unit, everyone, users), times in counts["users"].items():
        if unit == sides:
            used.setdefault(card, Counter())[users] += times
            unused.setdefault(card, every_game.copy())[everyone] -= times
            unused[card][everyone[0] - users[0], everyone[1] - users[1]] += times
    for kind in program.kinds.values():
        if kind.is_card and kind.id not in left_out:
            rates = _rate(used.get(kind.id, Counter())), _rate(unused.get(kind.id, every_game))
            yield CardUse(kind.name, counts["card"][kind.id,], _commonest_first(uses.get(kind.id, {})), *rates)


def _open_points(counts: Counts) -> list[OpenPoint]:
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


def _troubles(counts: Counts) -> list[Trouble]:
    numbers: dict[Key, list[tuple[int, int]]] = {}
    for kind, reason, length, number in counts["trouble"]:
        numbers.setdefault((kind, reason), []).append((length, number))
    troubles = [Trouble(kind, reason, len(its), min(its)[1]) for (kind, reason), its in numbers.items()]
    return sorted(troubles, key=lambda each: -each.games)


def _length(period: str | None, lengths: dict[int, int]) -> Length | None:
    return Length(period, *mean_of(lengths), median_of(lengths), lengths) if period and lengths else None


def _goal(measure: Measure, program: Program) -> tuple[str, str]:
    """What is measured, and what a win needs of it."""
    one = ir.Pick(measure.over or ir.NOBODY, "the", ir.ONE, ir.ONE, ir.NOBODY)
    what = read_back(substitute(measure.amount, {EACH.name: one}), program).replace("the one ", "the best ")
    if measure.target is None:
        return what, "the most" if measure.op == ">" else "the least"
    return what, _NEEDS[measure.op].format(read_back(substitute(measure.target, {EACH.name: one}), program))


def _losses(counts: Counts, machine: Machine) -> Losses | None:
    program, lengths, progress = machine.program, counts.plain("lost after"), []
    for at, measure in enumerate(goals_of(machine).measures):
        ends = {key[1:]: times for key, times in counts["lost with"].items() if key[0] == at}
        amounts = Counter[int]()
        for (amount, _), times in ends.items():
            amounts[amount] += times
        # What every game had is no measure of any.
        if any(distance for _, distance in ends):
            best = min(ends, key=lambda each: each[1])[0]
            mean, interval = mean_of(amounts)
            interval = interval and (max(interval[0], 0) if min(amounts) >= 0 else interval[0], interval[1])
            progress.append(Progress(*_goal(measure, program), mean, interval, best, dict(amounts)))
    endings, length = _commonest_first(counts.plain("lost by")), _length(period_of_length(program), lengths)
    return Losses(sum(lengths.values()), length, endings, tuple(progress)) if lengths else None


def summed(counts: Counts, machine: Machine, lexicon: Lexicon, table: Table) -> SimulationReport:
    program = machine.program
    results, lengths, period = (
        _commonest_first(counts.plain("result")),
        counts.plain("length"),
        period_of_length(program),
    )
    games, sides, points = sum(results.values()), "seats" if counts["apart"] else "games", _open_points(counts)
    length = _length(period, lengths)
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
        cards=tuple(_cards(counts, program, lexicon, sides, table.left_out)),
        win_rates_of=sides,
        never_fired=never_fired,
        never_taken=never_taken,
        unsettled=tuple(each for each in points if each.kind != "unknown"),
        unknowns=tuple(each for each in points if each.kind == "unknown"),
        rests_on=tuple(counts.plain("rests on")),
        troubles=tuple(_troubles(counts)),
        players=next(iter(counts["players"].most_common(1)))[0][0],
        budget=table.mind.budget if table.mind else 0,
        losses=_losses(counts, machine),
    )
