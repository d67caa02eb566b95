"""What each command does once its arguments are read. Each writes its report and returns the exit status."""

from __future__ import annotations

import gc
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ...dsl.diagnostics import RulewrightError
from ..asking.replies import FEW_OUTCOMES, show_answer, show_no_answer
from ..checking.reports import check_summary, show_check, show_findings, show_test
from ..output.encoding import as_data, to_json
from ..output.findings import working_on
from ..output.page import Page, printable
from ..output.saving import need_new, save_new, save_or_print
from ..output.wording import count
from .readings import show_explanation

if TYPE_CHECKING:
    from ...compiler.build import Compiled
    from ...dsl.sources import Sources
    from ..asking.posing import Part
    from ..loaded import LoadedGame

# In characters, with a row of a table counted as a line.
_LARGE_GAME = 300_000
_FORM_OF_SUFFIX = {"": "svg", ".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid"}


def _load(name: str, options: Sequence[str], with_rulings: bool = False) -> LoadedGame:
    # Imported here, as all that is slow to import is, so that help and usage errors come at once.
    from ...compiler.cache import compile_or_recall, read_or_recall
    from ..loaded import LoadedGame

    def compiler(sources: Sources) -> Compiled:
        if sum(map(len, sources.files.values())) + 80 * sum(len(each.rows) for each in sources.tables) < _LARGE_GAME:
            return compile_or_recall(sources, with_rulings)
        with _uncollected():
            return compile_or_recall(sources, with_rulings)

    return LoadedGame(name, options, compiler=compiler, manifests=read_or_recall)


@contextmanager
def _uncollected(sweeps: bool = True) -> Iterator[None]:
    """Nearly all that compiling keeps is needed until the next compile, so looking for garbage in it is wasted."""
    if not gc.isenabled():
        yield
        return
    if sweeps:
        gc.unfreeze()
        gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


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


def _for_file(witness: str) -> str:
    """With its control codes spelt out. If its steps had any, they no longer name the same things."""
    lines = witness.rstrip("\n").split("\n")
    shown = [*map(printable, lines)]
    if shown[1:] != lines[1:]:
        why = "A name here has a control code. Take it out of the name, and save the witnesses again."
        shown = [f"# {line}" for line in (why, *shown)]
    return "".join(f"{line}\n" for line in shown)


def check(
    name: str,
    options: Sequence[str],
    form: str,
    select: Sequence[str] | None,
    ignore: Sequence[str],
    save: str | None,
    every: bool,
) -> int:
    from ...dsl.sources import GUESSED

    if save is not None:
        need_new(save)
    # Its search has a budget, so what it leaves behind is bounded.
    with _uncollected(sweeps=False):
        game = _load(name, options, with_rulings=True)
        report, title = game.check(select, ignore), game.sources.title
    witnesses = [_for_file(finding.witness) for finding in report.findings if finding.witness]
    if save is not None and witnesses:
        save_new(save, "\n".join(witnesses))

    def show(page: Page) -> None:
        start = f"Next, 'rulewright init {shlex.quote(name)}' writes a game in which to set columns and declare words."
        show_check(page, title, report, every, start if GUESSED in game.sources.files and report.cards.rows else "")
        if save is not None:
            idle = sum(each.startswith("#") for each in witnesses)
            more = f", and {idle} more as a comment, since a name in it has a control code" if idle else ""
            saved = f"Saved {count(len(witnesses) - idle, 'ruling')} in {save}{more}."
            page.say(saved if witnesses else f"There are no witnesses, so {save} was not written.")

    if form in ("sarif", "github"):
        from ..checking.annotations import github, in_own_files, sarif

        summary = " ".join([*game.emptiness(), check_summary(title, report)])
        report = in_own_files(report, game.sources)
        lines = [to_json(sarif(report, summary))] if form == "sarif" else github(report, summary)
        save_or_print(None, "".join(f"{line}\n" for line in lines))
    else:
        _report(form == "json", {"ok": report.ok, **as_data(report)}, show, game.emptiness())
    return 0 if report.ok else 1


def graph(name: str, options: Sequence[str], kind: str, around: str | None, form: str | None, file: str | None) -> int:
    from ..graphing.drawing import FORMS
    from ..graphing.graphs import picture_of

    if file is not None:
        need_new(file)
    form = form or _FORM_OF_SUFFIX.get(Path(file or "").suffix.lower())
    if form is None:
        raise RulewrightError(f"{file} does not end in .svg, .dot or .mmd. Rename it, or give --format.")
    game = _load(name, options)
    with working_on(name):
        text = FORMS[form](picture_of(game, kind, around))
    save_or_print(file, text)
    page = Page(sys.stderr)
    for warning in game.warnings():
        page.say(warning, lead=("warning: ", "bold yellow"))
    page.write()
    return 0


def test(name: str, options: Sequence[str], as_json: bool) -> int:
    game = _load(name, options, with_rulings=True)
    report = game.test()
    _report(
        as_json,
        {"ok": report.ok, **as_data(report)},
        lambda page: show_test(page, game.sources.title, report),
        (*game.emptiness(), *report.warnings),
    )
    return 0 if report.ok else 1


def ask(
    name: str,
    options: Sequence[str],
    as_json: bool,
    question: str | None,
    parts: Sequence[Part],
    trace: bool,
    every: bool,
) -> int:
    with _uncollected(sweeps=False):
        game = _load(name, options)
    answer = game.ask(question, parts)
    if answer.verdict:
        traced = len(answer.outcomes) if every else FEW_OUTCOMES * trace
        _report(
            as_json,
            as_data(answer) | {"example": None},
            lambda page: show_answer(page, answer, traced),
            answer.warnings,
        )
        return 0
    from ..asking.starters import explaining_command, sample_command

    command = sample_command(game.compiled, name, options, answer.candidates)
    data = as_data(answer) | {"example": "\n".join(command)}
    explaining = explaining_command(game.compiled, name, options, question or "")
    _report(as_json, data, lambda page: show_no_answer(page, answer, command, explaining), answer.warnings)
    return 1


def explain(name: str, options: Sequence[str], as_json: bool, wanted: str) -> int:
    from ...compiler.explanations import explain as read_back
    from ..checking.cards import at_work, show_examples

    game = _load(name, options)
    with working_on(f"the reading of '{wanted}'"):
        told = read_back(game.compiled, wanted)
    examples, warnings = at_work(game, told.name, told.sort), game.warnings()

    def show(page: Page) -> None:
        show_explanation(page, told)
        show_examples(page, examples)

    _report(as_json, {**as_data(told), "at_work": examples, "warnings": warnings}, show, warnings)
    abilities = [ability for each in (told, *told.others) for ability in each.abilities]
    return 1 if any(ability.status == "not understood" for ability in abilities) else 0


def explain_all(name: str, options: Sequence[str], as_json: bool) -> int:
    from ...compiler.explanations import explain_cards

    game = _load(name, options)
    with working_on("the reading of the cards"):
        cards = explain_cards(game.compiled)
    warnings = game.warnings()

    def show(page: Page) -> None:
        for card in cards:
            show_explanation(page, card)
        if not cards:
            page.say("No card has any text. Name a rule or other declaration to read that back.")

    _report(as_json, {"cards": [*map(as_data, cards)], "warnings": warnings}, show, warnings)
    return 1 if any(ability.status == "not understood" for card in cards for ability in card.abilities) else 0


def questions(name: str, options: Sequence[str], as_json: bool, wanted: str, save: str | None) -> int:
    from ..checking.cards import questions_of, show_questions

    if save is not None:
        need_new(save)
    game = _load(name, options)
    (card, found), warnings = questions_of(game, wanted), game.warnings()
    if save is not None and found:
        save_new(save, "\n".join(_for_file(each.ruling) for each in found))

    def show(page: Page) -> None:
        show_questions(page, card, found)
        if save is not None:
            page.say(f"Saved in {save}." if found else f"So {save} was not written.")

    _report(as_json, {"name": card, "questions": found, "warnings": warnings}, show, warnings)
    return 0


def compile_(name: str, options: Sequence[str], as_json: bool, wanted: str | None) -> int:
    from ...compiler.dump import dump, dump_text

    game = _load(name, options)
    errors = game.errors()

    def show(page: Page) -> None:
        for line in dump_text(game.compiled, wanted).split("\n"):
            page.say(line, wrap=False)
        show_findings(page, errors)

    with working_on(name):
        _report(as_json, {**dump(game.compiled, wanted), "findings": errors} if as_json else None, show)
    return 1 if errors else 0
