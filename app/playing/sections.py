"""A report in words, as sections that the terminal and the HTML page both show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from shlex import quote

from ...dsl.words import listed
from ...runtime.play.bots import RANDOM, SEARCH
from ..output.wording import count
from .balance import by_players, comparison, ranking, sweep
from .figures import wilson
from .layout import Mark, Row, Section, between, percent, win_rate
from .results import UNFINISHED, CardUse, Length, Losses, OpenPoint, SimulationReport

_MOST_REASONS, _MOST_WAYS = 10, 4


def _shares(title: str, results: dict[str, int], games: int, text: Sequence[str] = ()) -> Section:
    rows = []
    for name, times in results.items():
        share, interval = times / games, wilson(times, games)
        rows.append(Row((name, f"{times:,}", percent(share), between(interval)), (Mark(share, interval),)))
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


def _losses(losses: Losses) -> Section:
    rows = []
    for each in losses.progress:
        within = "{:.1f} to {:.1f}".format(*each.interval) if each.interval else "-"
        rows.append(Row((each.what, each.needs, f"{each.mean:.1f}", within, f"{each.best:,}")))
    text = [f"Nobody won {count(losses.games, 'game')}."]
    if length := losses.length:
        text.append(f"They lasted {length.mean:.1f} {length.period}s on average, and at most {max(length.games):,}.")
    if losses.endings:
        text.append(f"They were lost by {listed(f'{name} ({games:,})' for name, games in losses.endings.items())}.")
    header = ("At the end", "A win needs", "Mean", "95% interval", "Best")
    return Section("How far lost games got", [" ".join(text)], header, rows)


def _card(card: CardUse, games: int) -> Row:
    ways = [f"{way} {times / games:.3g}" for way, times in card.uses.items()]
    uses = ", ".join([*ways[:_MOST_WAYS], *["..."] * (len(ways) > _MOST_WAYS)]) or "standing text"
    rates = (card.used, card.unused)
    marks = tuple(Mark(rate.wins / rate.of, rate.interval, at) for at, rate in enumerate(rates) if rate)
    return Row((card.name, percent(card.games / games), uses, *map(win_rate, rates)), marks)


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
        text = "Nothing named or picked these, and they were never in play. Their numbers may still have counted."
        yield Section("Cards never used", [text], items=unused)


def _open(title: str, text: str, points: Sequence[OpenPoint], games: int) -> Iterator[Section]:
    rows = [
        Row((each.what, percent(each.games / games), f"{each.times:,}", each.file and f"{each.file}:{each.line}"))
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
    if report.losses:
        yield _losses(report.losses)
    yield from _cards(report)
    yield from _never(report)
    yield from _silences(report)


def headline(title: str, report: SimulationReport) -> str:
    plain: dict[tuple[str, ...], str] = {(RANDOM,): "random bots", (SEARCH,): "search bots"}
    bots = plain.get(tuple(report.bots)) or listed(report.bots)
    games = sum(each.games for each in (report, *report.other_counts))
    each_way = " each way" if report.comparisons or report.ranking else ""
    players = "" if report.other_counts or not report.players else f" for {count(report.players, 'player')}"
    cut = " Interrupted: these are the games that had finished." if report.interrupted else ""
    return f"{title}: {count(games, 'game')}{each_way}{players} by {bots}, seed {report.seed}.{cut}"


def _parts(report: SimulationReport, command: str) -> Iterator[tuple[str, list[Section]]]:
    body = [*_body(report, command)]
    if report.versus:
        yield "", [comparison(report, report.versus)]
        yield f"Without {report.versus.option}", body
        yield f"With {report.versus.option}", [*_body(report.versus.report, command)]
    elif report.sweep:
        yield "", [*sweep(report, report.sweep)]
        for step in report.sweep.steps:
            if troubles := [*_troubles(step.report, command)]:
                yield f"With {step.option}", troubles
        yield "As written", body
    elif report.ranking:
        yield "", [*ranking(report.ranking, report)]
        yield "With every card", body
    else:
        yield "", body


def parts(report: SimulationReport, command: str) -> Iterator[tuple[str, list[Section]]]:
    """Sections under headings; one game alone needs no heading. `command` is how the user would simulate it."""
    if not report.other_counts:
        yield from _parts(report, command)
        return
    reports = sorted((report, *report.other_counts), key=lambda each: each.players)
    yield "", [by_players(reports)]
    for each in reports:
        players = count(each.players, "player")
        yield from ((f"{players}: {heading}" if heading else players, x) for heading, x in _parts(each, command))


def all_warnings(report: SimulationReport) -> list[str]:
    others = (*(each.report for each in report.comparisons), *report.other_counts)
    found = (report.failure, *report.warnings, *(text for each in others for text in all_warnings(each)))
    return [*dict.fromkeys(filter(None, found))]
