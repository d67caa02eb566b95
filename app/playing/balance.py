"""The sections that answer a question of balance: what an option, a number, a card or the number of players does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from ..output.wording import count
from .figures import wilson
from .layout import Mark, Row, Section, between, percent, win_rate
from .results import Comparison, Difference, Interval, Ranking, SimulationReport, Sweep

_TOGETHER = "The intervals are widened for the number of comparisons, so that they all hold together 95 times in 100."


def _change(difference: Difference, scale: int, unit: str) -> tuple[str, str, str]:
    mean = f"{difference.mean * scale:+.1f} {unit}"
    if difference.interval is None:
        return mean, "-", "no"
    low, high = difference.interval
    return mean, f"{low * scale:+.1f} to {high * scale:+.1f}", "yes" if low > 0 or high < 0 else "no"


def _marks(change: Difference) -> tuple[Mark, ...]:
    return (Mark(change.mean, change.interval),) if change.interval else ()


def _about_zero(rows: Sequence[Row]) -> Interval:
    edge = ceil(max((abs(end) for row in rows for mark in row.marks for end in mark.interval), default=0) * 10) / 10
    return -edge or -0.1, edge or 0.1


def _share(report: SimulationReport, result: str) -> str:
    return percent(report.results.get(result, 0) / report.games)


def _mean_length(report: SimulationReport) -> str:
    return f"{report.length.mean:.1f}" if report.length else "-"


def comparison(without: SimulationReport, versus: Comparison) -> Section:
    sides = (without, versus.report)
    rows = [
        Row((name, *(_share(each, name) for each in sides), *_change(change, 100, "points")), _marks(change))
        for name, change in versus.results.items()
    ]
    text = ['Each seed was played both ways. A change is "clear" if its paired 95% interval leaves out 0.']
    if versus.length and without.length:
        rows.append(Row(("length", *map(_mean_length, sides), *_change(versus.length, 1, f"{without.length.period}s"))))
        if versus.length.pairs < without.games:
            text.append(f"The change in length is over the {count(versus.length.pairs, 'pair')} that both finished.")
    if without.players != versus.report.players:
        text.append(f"There were {count(without.players, 'player')} without it, and {versus.report.players} with it.")
    header = ("Result", "Without", "With", "Change", "95% interval", "Clear")
    return Section(f"What {versus.option} changes", text, header, rows, axis=_about_zero(rows))


def sweep(written: SimulationReport, swept: Sweep) -> Iterator[Section]:
    steps: dict[int, Comparison | None] = {int(each.option): each for each in swept.steps}
    values = [(n, x, x.report if x else written) for n, x in sorted((steps | {swept.now: None}).items())]
    rows, same = [], ("as written", "", "")
    for name in dict.fromkeys(name for _, _, report in values for name in report.results):
        for value, step, report in values:
            change = step and step.results.get(name)
            cells = _change(change, 100, "points") if change else ("+0.0 points", "-", "no") if step else same
            rows.append(Row((name, str(value), _share(report, name), *cells), _marks(change) if change else ()))
    for value, step, report in values if written.length else ():
        unit = f"{written.length.period}s" if written.length else ""
        cells = same if not step else _change(step.length, 1, unit) if step.length else ("-", "-", "no")
        rows.append(Row(("length", str(value), _mean_length(report), *cells)))
    text = [f"Each seed was played with each value, and each is compared with {swept.now}. {_TOGETHER}"]
    header = ("Result", "N", "Share", "Change", "Interval", "Clear")
    yield Section(f"{swept.name}: {swept.words}", text, header, rows, axis=_about_zero(rows))
    rows = [
        Row(
            (str(value), percent(card.games / report.games), win_rate(card.used)),
            (Mark(card.used.wins / card.used.of, card.used.interval),) if card.used else (),
        )
        for value, _, report in values
        for card in report.cards
        if card.name == swept.name
    ]
    if rows:
        yield Section(f"How {swept.name} was used", (), ("N", "Games", "Wins when used"), rows)


def ranking(ranked: Ranking, report: SimulationReport) -> Iterator[Section]:
    rows = []
    for card in ranked.cards:
        length = "{} ({})".format(*_change(card.length, 1, "")[:2]).replace("  ", " ") if card.length else "-"
        cells = card.name, percent(card.games / report.games), *_change(card.wins, 100, "points"), length
        rows.append(Row(cells, _marks(card.wins)))
    how = "for one seat, whose wins and ties are counted" if ranked.of == "one seat" else "for everyone"
    text = [
        f"Each game in which a card came up was played again with it left out {how}. Its worth is the share of all "
        f"games won with it, less without it. {_TOGETHER} Two cards whose intervals do not meet clearly differ."
    ]
    if cut := [f"{card.name} ({card.unfinished:,})" for card in ranked.cards if card.unfinished]:
        text.append(f"Without these, some games did not finish, and count as not won: {', '.join(cut)}.")
    header = ("Card", "Came up", "Worth", "Interval", "Clear", "Length")
    if rows:
        yield Section("Cards by what leaving each out does", text, header, rows, axis=_about_zero(rows))
    if ranked.unmet:
        where = "came to the seat that was to do without" if ranked.of == "one seat" else "came into a game"
        yield Section("Cards not ranked", [f"These never {where}."], items=ranked.unmet)


def by_players(reports: Sequence[SimulationReport]) -> Section:
    rows = []
    for report in reports:
        for at, (name, times) in enumerate(sorted(report.results.items())):
            share, interval = times / report.games, wilson(times, report.games)
            lead = (str(report.players), f"{report.games:,}", _mean_length(report)) if at == 0 else ("", "", "")
            rows.append(Row((*lead, name, percent(share), between(interval)), (Mark(share, interval),)))
    header = ("Players", "Games", "Length", "Result", "Share", "95% interval")
    return Section("By number of players", ["No figure mixes games with different numbers of players."], header, rows)
