"""A report in words, as sections that the terminal and the HTML page both show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from shlex import quote
from typing import NamedTuple

from ...dsl.words import listed
from ...runtime.play.bots import RANDOM
from ..output.wording import count
from .figures import wilson
from .results import UNFINISHED, CardUse, Comparison, Difference, Interval, Length, OpenPoint, SimulationReport, WinRate

_MOST_REASONS, _MOST_WAYS = 10, 3


class Mark(NamedTuple):
    """An estimate to plot. `series` tells apart those of one row."""

    value: float
    interval: Interval
    series: int = 0


class Row(NamedTuple):
    cells: tuple[str, ...]
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Section:
    """`axis` is the range that the marks are plotted on, and `series` names them. `items` are a plain list."""

    title: str
    text: Sequence[str] = ()
    header: tuple[str, ...] = ()
    rows: Sequence[Row] = ()
    items: Sequence[str] = ()
    axis: Interval = (0, 1)
    series: tuple[str, ...] = ()
    lengths: dict[int, int] = field(default_factory=dict)


def _percent(share: float) -> str:
    """Never rounded to a certainty."""
    text = f"{share:.1%}"
    return "<0.1%" if text == "0.0%" and share else ">99.9%" if text == "100.0%" and share < 1 else text


def _between(interval: Interval) -> str:
    return " to ".join(map(_percent, interval))


def _shares(title: str, results: dict[str, int], games: int, text: Sequence[str] = ()) -> Section:
    rows = []
    for name, times in results.items():
        share, interval = times / games, wilson(times, games)
        rows.append(Row((name, f"{times:,}", _percent(share), _between(interval)), (Mark(share, interval),)))
    return Section(title, text, ("Result", "Games", "Share", "95% interval"), rows)


def _results(report: SimulationReport) -> Iterator[Section]:
    seldom = [f"{name} sat in {sat:,}" for name, sat in report.bots.items() if sat < report.games]
    is_crowded = seldom and len(report.bots) > 1
    text = [f"Not every bot had a seat in every game: {listed(seldom)}."] if is_crowded else []
    yield _shares("Results", report.results, report.games, text)
    if report.results_by_seat != report.results:
        yield _shares("Results by seat", report.results_by_seat, report.games)


def _length(length: Length, report: SimulationReport) -> Section:
    low, high = length.interval or (None, None)
    within = "" if low is None else f" (95% interval {low:.1f} to {high:.1f})"
    text = [
        f"{length.mean:.1f} {length.period}s on average{within}; "
        f"shortest {min(length.games):,}, median {length.median:,g}, longest {max(length.games):,}."
    ]
    if left_out := report.results.get(UNFINISHED):
        text.append(f"This leaves out {count(left_out, 'unfinished game')}.")
    return Section("Length", text, lengths=length.games)


def _win_rate(rate: WinRate | None) -> str:
    return f"{_percent(rate.wins / rate.of)} ({_between(rate.interval)})" if rate else "-"


def _card(card: CardUse, games: int) -> Row:
    ways = [f"{way} {times / games:.3g}" for way, times in card.uses.items()]
    uses = ", ".join([*ways[:_MOST_WAYS], *["..."] * (len(ways) > _MOST_WAYS)]) or "standing text"
    rates = (card.used, card.unused)
    marks = tuple(Mark(rate.wins / rate.of, rate.interval, at) for at, rate in enumerate(rates) if rate)
    return Row((card.name, _percent(card.games / games), uses, *map(_win_rate, rates)), marks)


def _cards(report: SimulationReport) -> Iterator[Section]:
    used = sorted((card for card in report.cards if card.games), key=lambda card: -card.games)
    whose = "seats that won or tied" if report.win_rates_of == "seats" else "games that the players won"
    text = [
        f"Wins are the share of {whose}, in finished games, with 95% intervals. They show what goes with winning, "
        "not what causes it: a long game or a lead can bring more cards into use."
    ]
    header = ("Card", "Games", "Times a game", "Wins when used", "Wins when not")
    if used:
        rows = [_card(card, report.games) for card in used]
        yield Section("Cards", text, header, rows, series=("when used", "when not"))


def _never(report: SimulationReport) -> Iterator[Section]:
    if report.never_fired:
        yield Section("Rules that never fired", items=report.never_fired)
    if report.never_taken:
        yield Section("Actions never taken", items=report.never_taken)
    if unused := [card.name for card in report.cards if not card.games]:
        text = "No action named these, and none of their text ran. Their numbers may still have counted."
        yield Section("Cards never used", [text], items=unused)


def _open(title: str, text: str, points: Sequence[OpenPoint], games: int) -> Iterator[Section]:
    rows = [
        Row((each.what, _percent(each.games / games), f"{each.times:,}", each.file and f"{each.file}:{each.line}"))
        for each in points
    ]
    if rows:
        yield Section(title, [text], ("What", "Games", "Times", "Where"), rows)


def _troubles(report: SimulationReport, command: str) -> Iterator[Section]:
    titles = {UNFINISHED: "Unfinished games", "stuck": "Games in which someone had to act and could not"}
    for kind, title in titles.items():
        text = [
            f"{count(each.games, 'game')}, the first of them number {each.first}: {each.reason}."
            + (f" To replay it: {command} --replay {quote(each.saved)}" if each.saved else "")
            for each in report.troubles
            if each.kind == kind
        ]
        if text:
            more = [f"There are {len(text) - _MOST_REASONS} more reasons, which the JSON report lists."]
            yield Section(title, text[:_MOST_REASONS] + more * (len(text) > _MOST_REASONS))


def _silences(report: SimulationReport) -> Iterator[Section]:
    text = "The rules leave these open, so each was settled at random. 'rulewright check' shows which can matter."
    yield from _open("Unsettled points", text, report.unsettled, report.games)
    if lines := [listed(map(repr, each.conventions), "or") for each in report.unsettled if each.conventions]:
        text = "Games differ on these, so each was drawn once a game. To settle one, add one of its lines to the rules."
        yield Section("Conventions that the rules lack", [text], items=lines)
    text = "The source does not give these values. Each was sampled at random, so the figures rest on guesses."
    yield from _open("Unknown values", text, report.unknowns, report.games)
    if report.rests_on:
        yield Section("Inferred or invented text that the games rest on", items=report.rests_on)


def _body(report: SimulationReport, command: str) -> Iterator[Section]:
    yield from _results(report)
    yield from _troubles(report, command)
    if report.length:
        yield _length(report.length, report)
    yield from _cards(report)
    yield from _never(report)
    yield from _silences(report)


def _change(difference: Difference, scale: int, unit: str) -> tuple[str, str, str]:
    if difference.interval is None:
        return f"{difference.mean * scale:+.1f} {unit}", "-", "no"
    low, high = difference.interval
    is_clear = low > 0 or high < 0
    return (
        f"{difference.mean * scale:+.1f} {unit}",
        f"{low * scale:+.1f} to {high * scale:+.1f}",
        "yes" if is_clear else "no",
    )


def _comparison(without: SimulationReport, versus: Comparison) -> Section:
    sides, rows = (without, versus.report), []
    for name, change in versus.results.items():
        shares = (_percent(each.results.get(name, 0) / each.games) for each in sides)
        marks = (Mark(change.mean, change.interval),) if change.interval else ()
        rows.append(Row((name, *shares, *_change(change, 100, "points")), marks))
    text = ['Each seed was played both ways. A change is "clear" if its paired 95% interval leaves out 0.']
    reach = max(abs(end) for row in rows for mark in row.marks for end in mark.interval)
    if versus.length and without.length and versus.report.length:
        means = (f"{each.mean:.1f}" for each in (without.length, versus.report.length))
        rows.append(Row(("length", *means, *_change(versus.length, 1, f"{without.length.period}s"))))
        if versus.length.pairs < without.games:
            text.append(f"The change in length is over the {count(versus.length.pairs, 'pair')} that both finished.")
    header = ("Result", "Without", "With", "Change", "95% interval", "Clear")
    edge = ceil(reach * 10) / 10
    return Section(f"What {versus.option} changes", text, header, rows, axis=(-edge, edge))


def headline(title: str, report: SimulationReport) -> str:
    bots = "random bots" if [*report.bots] == [RANDOM] else listed(report.bots)
    each_way = " each way" if report.versus else ""
    cut = " Interrupted: these are the games that had finished." if report.interrupted else ""
    return f"{title}: {count(report.games, 'game')}{each_way} by {bots}, seed {report.seed}.{cut}"


def parts(report: SimulationReport, command: str) -> Iterator[tuple[str, list[Section]]]:
    """Sections under headings; one game alone needs no heading. `command` is how the user would simulate it."""
    if report.versus is None:
        yield "", [*_body(report, command)]
        return
    yield "", [_comparison(report, report.versus)]
    yield f"Without {report.versus.option}", [*_body(report, command)]
    yield f"With {report.versus.option}", [*_body(report.versus.report, command)]


def all_warnings(report: SimulationReport) -> list[str]:
    others = report.versus.report.warnings if report.versus else ()
    return [*dict.fromkeys(filter(None, (report.failure, *report.warnings, *others)))]
