"""Play in the terminal: show the game, list what can be done, and read a line."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Sequence
from itertools import groupby

from ...compiler.model.program import LOST, THE_GAME, WON
from ...dsl.diagnostics import RulewrightError
from ...dsl.words import listed
from ...runtime.engine.decisions import Answer, Decision
from ...runtime.engine.records import TraceStep
from ...runtime.engine.wording import sentence, who
from ...runtime.explore.records import is_answer, labels
from ...runtime.play.playout import why_stopped
from ..loaded import LoadedGame
from ..output.page import Page
from ..output.saving import need_new, save_new
from .rulings import as_ruling
from .sitting import Position, Sitting
from .state import state_lines

_HELP = "Type an option's number or some of its words; or undo, state, log, save FILE, help or quit."
_MOST_NEWS, _MOST_OPTIONS = 60, 200
_MOVES = " moves from "


def _told(steps: Sequence[TraceStep]) -> list[str]:
    """Things that move together are told in one sentence."""
    lines = []
    for (_, way), group in groupby(steps, lambda step: (step.span, step.text.partition(_MOVES)[2])):
        texts = [step.text for step in group]
        together = f"{listed(text.partition(_MOVES)[0] for text in texts)} move from {way}"
        lines += [together] if way and texts[1:] else texts
    return lines


def _offered(position: Position) -> dict[int, str]:
    """The distinct options that are part of some legal answer, by index."""
    assert position.decision
    limits, options = position.decision.limits, labels(position.decision)
    usable = range(len(options)) if position.allowed is None else {at for answer in position.allowed for at in answer}
    return {at: options[at] for at in sorted(usable) if at not in position.repeats and (not limits or limits[at])}


def _numbered(position: Position) -> dict[str, int]:
    """What to type for each option. Options that are numbers stand for themselves."""
    offered = _offered(position)
    are_numbers = all(label.removeprefix("-").isdecimal() for label in offered.values())
    return {offered[at] if are_numbers else str(number): at for number, at in enumerate(offered, 1)}


def _how_many(decision: Decision) -> str:
    if decision.least == decision.most == 1:
        return ""
    amount = str(decision.most) if decision.least == decision.most else f"{decision.least} to {decision.most}"
    return f" Give {amount}, with commas between" + (", or 'none'." if not decision.least else ".")


def _ask(page: Page, position: Position) -> None:
    decision = position.decision
    assert decision
    if decision.kind == "choice":
        question = f"{who(position.state, decision.chooser)} to choose {decision.what}."
    else:
        question = f"the rules do not settle {decision.what} ({decision.span}). What do you suppose?"
    page.say((sentence(question) + _how_many(decision), "bold"))
    if decision.point:
        page.say(("It holds for this game. To settle it for good, put it in the rules after 'convention:'.", "dim"))
    offered, numbered = _offered(position), _numbered(position)
    if all(key == offered[at] for key, at in numbered.items()):
        keys = [*numbered]
        page.say(", ".join(keys if len(keys) <= 20 else [*keys[:10], "...", keys[-1]]), lead="  ")
        return
    for key, at in [*numbered.items()][:_MOST_OPTIONS]:
        limit = min(decision.limits[at], decision.most) if decision.limits else 1
        page.say(offered[at], (f" (up to {limit} times)" if limit > 1 else "", "dim"), lead=(f"  {key}. ", "cyan"))
    if len(numbered) > _MOST_OPTIONS:
        page.say(f"There are {len(numbered) - _MOST_OPTIONS:,} more, which you can give by their words.", lead="  ")


def _ending(position: Position) -> str:
    if position.stopped:
        return sentence(f"the game cannot go on: {why_stopped(position.stopped)}")
    results = [
        f"{who(position.state, (thing,))} {'win' if name == WON else 'lose'}{'' if thing == THE_GAME else 's'}"
        for thing, name in position.state.values
        if name in (WON, LOST)
    ]
    return f"The game is over: {'; '.join(results) or 'nobody wins'}."


def _show(page: Page, position: Position, before: Position | None = None) -> None:
    """The state is not said again if it is as it was `before`."""
    lines = state_lines(position.state)
    page.gap()
    for line in () if before and state_lines(before.state) == lines else lines:
        page.say(line)
    page.gap()
    if position.decision:
        _ask(page, position)
    else:
        page.say((_ending(position), "bold"), " You can undo, save FILE or quit.")


def _option(text: str, position: Position, decision: Decision) -> int:
    offered, numbered, words = _offered(position), _numbered(position), text.casefold().split()
    if text in numbered:
        return numbered[text]
    exact = [at for at, label in enumerate(labels(decision)) if label.casefold().split() == words]
    is_worded = any(not word.lstrip("-").isdecimal() for word in words)
    near = [at for at, label in offered.items() if is_worded and all(word in label.casefold() for word in words)]
    if len(exact or near) == 1:
        return (exact or near)[0]
    if near:
        raise RulewrightError(f"'{text}' fits {len(exact or near)} options. Give its number.")
    raise RulewrightError(f"'{text}' is not one of the options. {_HELP}")


def _answer(text: str, position: Position) -> Answer:
    decision = position.decision
    if decision is None:
        raise RulewrightError("There are no more moves. You can undo, save FILE or quit.")
    if text.casefold() == "none" and not decision.least:
        answer: Answer = ()
    elif decision.most == 1:
        answer = (_option(text, position, decision),)
    else:
        are_numbers = all(each in _numbered(position) for each in text.replace(",", " ").split())
        pieces = text.replace(",", " ").split() if are_numbers else text.split(",")
        answer = tuple(sorted(_option(each.strip(), position, decision) for each in pieces))
    if not is_answer(decision, answer, None):
        raise RulewrightError(f"That is too many or too few.{_how_many(decision)}")
    if not is_answer(decision, answer, position.allowed):
        raise RulewrightError("That would leave a cost unpaid. Choose again.")
    return answer


def _show_news(page: Page, position: Position, before: Position | None = None) -> None:
    news = _told(position.news)
    if len(news) > _MOST_NEWS:
        page.say((f"({len(news) - _MOST_NEWS:,} earlier steps: type 'log' to see them)", "dim"), lead="  ")
    for line in news[-_MOST_NEWS:]:
        page.say(line, lead="  ")
    _show(page, position, before)


def _obey(text: str, page: Page, game: LoadedGame, sitting: Sitting) -> None:
    command, _, rest = text.partition(" ")
    if command.lower() == "save":
        need_new(rest.strip())
        save_new(rest.strip(), as_ruling(game, sitting.now, sitting.seed))
        page.say(f"Saved in {rest.strip()}, as a ruling that you can add to the game's rules.")
    elif text.lower() == "undo":
        page.say("Your last move is undone." if sitting.undo() else "There is no move to undo.")
        _show(page, sitting.now)
    elif text.lower() == "state":
        _show(page, sitting.now)
    elif text.lower() == "log":
        for line in _told(sitting.history()):
            page.say(line, lead="  ")
    elif text.lower() in ("help", "?"):
        page.say(_HELP)
    elif text:
        before = sitting.now
        sitting.answer(_answer(text, before))
        _show_news(page, sitting.now, before)


def _read_line() -> str | None:
    """None at the end of input. Piped lines are echoed, so that the output reads as a session does."""
    if sys.stdin is None:
        return None
    is_typed = sys.stdin.isatty()
    try:
        text = input("> " if is_typed else "")
    except EOFError:
        print(end="\n" * is_typed)
        return None
    if not is_typed:
        page = Page(sys.stdout)
        page.say(text.strip(), lead="> ")
        page.write()
    return text.strip()


def converse(game: LoadedGame, sitting: Sitting) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  Gives `input` line editing and history.
    page = Page(sys.stdout)
    page.say((f"{game.sources.title}, seed {sitting.seed}. ", "bold"), _HELP)
    for warning in game.warnings():
        page.say(warning, lead=("warning: ", "bold yellow"))
    page.gap()
    _show_news(page, sitting.now)
    page.write()
    while (text := _read_line()) is not None and text.lower() not in ("quit", "exit"):
        page = Page(sys.stdout)
        try:
            _obey(text, page, game, sitting)
        except RulewrightError as error:
            page.say((str(error), "yellow"))
        page.write()
