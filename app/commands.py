"""What each command does once its arguments are read. Each writes its report and returns the exit status."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from .encoding import as_data, to_json
from .loaded import LoadedGame
from .page import Page
from .posing import Part
from .replies import show_answer, show_no_match
from .reports import show_check, show_test


def _report(as_json: bool, data: object, show: Callable[[Page], None], warnings: Sequence[str] = ()) -> None:
    if as_json:
        print(to_json(data), flush=True)
        return
    page = Page(sys.stdout)
    for warning in warnings:
        page.say(warning, lead=("warning: ", "bold yellow"))
        page.gap()
    show(page)
    page.write()


def check(name: str, options: Sequence[str], as_json: bool) -> int:
    game = LoadedGame(name, options)
    report = game.check()
    _report(as_json, {"ok": report.ok, **as_data(report)}, lambda page: show_check(page, game.sources.title, report))
    return 0 if report.ok else 1


def test(name: str, options: Sequence[str], as_json: bool) -> int:
    game = LoadedGame(name, options)
    report = game.test()
    _report(as_json, {"ok": report.ok, **as_data(report)}, lambda page: show_test(page, game.sources.title, report))
    return 0 if report.ok else 1


def ask(
    name: str, options: Sequence[str], as_json: bool, question: str | None, parts: Sequence[Part], every: bool
) -> int:
    game = LoadedGame(name, options)
    answer = game.ask(question, parts)
    if answer.verdict:
        _report(as_json, answer, lambda page: show_answer(page, answer, every), answer.warnings)
        return 0
    from .starters import sample_command

    command = sample_command(game.compiled, name, options, answer.candidates)
    data = {**as_data(answer), "example": "\n".join(command)}
    _report(as_json, data, lambda page: show_no_match(page, answer, command), answer.warnings)
    return 1
