"""Play in the terminal: show the game, list what can be done, and read a line."""

from __future__ import annotations

import contextlib
import io
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ...compiler.model.program import LOST, THE_GAME, WON
from ...dsl.diagnostics import RulewrightError
from ...dsl.words import add_s, listed
from ...runtime.engine.decisions import Decision
from ...runtime.engine.records import TraceStep
from ...runtime.engine.sight import Viewer
from ...runtime.engine.wording import sentence, who
from ...runtime.play.menus import Option
from ...runtime.play.playout import why_stopped
from ...runtime.play.sides import seat_types
from ..loaded import LoadedGame
from ..output.page import Page
from ..output.saving import need_new, save_new
from .rulings import as_ruling
from .sitting import MiscountError, Position, Sitting
from .state import state_lines

_HELP = "Type an option's number or some of its words; or undo, state, log, save FILE, help or quit."
_MOST_NEWS, _MOST_OPTIONS = 60, 200
_MOVES = " moves from "
# Clears the screen, and what has scrolled off it.
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"


def _told(steps: Sequence[TraceStep]) -> list[str]:
    """Things that move together are told in one sentence, and so are unseen things that fare alike."""
    lines = []
    for (_, way), group in groupby(steps, lambda step: (step.span, step.text.partition(_MOVES)[2])):
        texts = [step.text for step in group]
        things = Counter(text.partition(_MOVES)[0] for text in texts)
        together = listed(f"{times} {add_s(x.partition(' ')[2])}" if times > 1 else x for x, times in things.items())
        lines += [f"{together.replace(' An unseen ', ' an unseen ')} move from {way}"] if way and texts[1:] else texts
    runs = ((text, len([*run])) for text, run in groupby(lines))
    return [x for text, n in runs for x in ([f"{text} (x{n})"] if n > 1 and " unseen " in text else [text] * n)]


def _numbered(position: Position) -> dict[str, Option]:
    """What to type for each option. Options that are numbers stand for themselves."""
    offered = [option for option in position.options if not option.is_repeat]
    are_numbers = all(option.label.removeprefix("-").isdecimal() for option in offered)
    return {option.label if are_numbers else str(number): option for number, option in enumerate(offered, 1)}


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
    page.say((position.account.retold(position.state, sentence(question), quotes=True) + _how_many(decision), "bold"))
    if decision.point:
        page.say(("It holds for this game. To settle it for good, put it in the rules after 'convention:'.", "dim"))
    numbered = _numbered(position)
    if all(key == option.label for key, option in numbered.items()):
        keys = [*numbered]
        page.say(", ".join(keys if len(keys) <= 20 else [*keys[:10], "...", keys[-1]]), lead="  ")
        return
    for key, option in [*numbered.items()][:_MOST_OPTIONS]:
        limit = min(len(option.units), decision.most)
        page.say(option.label, (f" (up to {limit} times)" if limit > 1 else "", "dim"), lead=(f"  {key}. ", "cyan"))
    if len(numbered) > _MOST_OPTIONS:
        page.say(f"There are {len(numbered) - _MOST_OPTIONS:,} more, which you can give by their words.", lead="  ")


def _ending(position: Position) -> str:
    if position.stopped:
        reason = position.account.retold(position.state, why_stopped(position.stopped), quotes=True)
        return sentence(f"the game cannot go on: {reason}")
    results = [
        f"{who(position.state, (thing,))} {'win' if name == WON else 'lose'}{'' if thing == THE_GAME else 's'}"
        for thing, name in position.state.values
        if name in (WON, LOST)
    ]
    return f"The game is over: {'; '.join(results) or 'nobody wins'}."


def _show(page: Page, position: Position, before: Position | None = None) -> None:
    """The state is not said again if it is as it was `before`."""
    lines = state_lines(position.state, position.account)
    page.gap()
    for line in () if before and state_lines(before.state, before.account) == lines else lines:
        page.say(line)
    page.gap()
    if position.decision:
        _ask(page, position)
    else:
        page.say((_ending(position), "bold"), " You can undo, save FILE or quit.")


def _option(text: str, position: Position) -> Option:
    numbered, words = _numbered(position), text.casefold().split()
    if text in numbered:
        return numbered[text]
    exact = [option for option in position.options if option.label.casefold().split() == words]
    is_worded = any(not word.lstrip("-").isdecimal() for word in words)
    near = [each for each in numbered.values() if is_worded and all(word in each.label.casefold() for word in words)]
    if len(exact or near) == 1:
        return (exact or near)[0]
    if near:
        raise RulewrightError(f"'{text}' fits {len(exact or near)} options. Give its number.")
    raise RulewrightError(f"'{text}' is not one of the options. {_HELP}")


def _choose(text: str, sitting: Sitting) -> None:
    position = sitting.now
    if (decision := position.decision) is None:
        raise RulewrightError("There are no more moves. You can undo, save FILE or quit.")
    if text.casefold() == "none" and not decision.least:
        pieces = []
    elif decision.most == 1:
        pieces = [text]
    else:
        are_numbers = all(each in _numbered(position) for each in text.replace(",", " ").split())
        pieces = text.replace(",", " ").split() if are_numbers else text.split(",")
    try:
        sitting.choose([_option(each.strip(), position) for each in pieces])
    except MiscountError:
        raise RulewrightError(f"That is too many or too few.{_how_many(decision)}") from None


def _show_news(page: Page, steps: Sequence[TraceStep]) -> None:
    news = _told(steps)
    if len(news) > _MOST_NEWS:
        page.say((f"({len(news) - _MOST_NEWS:,} earlier steps: type 'log' to see them)", "dim"), lead="  ")
    for line in news[-_MOST_NEWS:]:
        page.say(line, lead="  ")


def _wait(page: Page, prompt: str) -> None:
    page.gap()
    page.say((prompt, "bold"))
    page.write()
    with contextlib.suppress(EOFError):
        input()


def _passed(page: Page, sitting: Sitting, holder: Viewer) -> Page:
    """The page for whoever is to have the screen next. Piped input has nobody to look away, and is not waited for."""
    state, viewer = sitting.now.state, sitting.now.viewer
    if viewer == holder or sitting.bot or len(state.of_types(seat_types(state.rules.program))) == 1:
        return page
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        page.gap()
        page.say((f"The screen goes to {viewer or 'everyone'}.", "bold"))
        page.gap()
        return page
    if holder is not None:
        _wait(page, f"Press Enter to clear the screen, and then pass it to {viewer or 'everyone'}.")
        page = Page(sys.stdout)
        sys.stdout.write(_CLEAR)
        _forget_typing()
    _wait(page, sentence(f"{viewer or 'everyone'}: press Enter when nobody else is looking"))
    return Page(sys.stdout)


def _obey(text: str, page: Page, game: LoadedGame, sitting: Sitting) -> Page:
    """Gives the page that is yet to be written."""
    (command, _, rest), before = text.partition(" "), sitting.now
    if command.lower() == "save":
        need_new(rest.strip())
        save_new(rest.strip(), as_ruling(game, sitting))
        page.say(
            f"Saved in {rest.strip()}, as a ruling that you can add to the game's rules, or play on with --resume."
        )
    elif text.lower() == "undo":
        page.say("Your last move is undone." if sitting.undo() else "There is no move to undo.")
        _show(page := _passed(page, sitting, before.viewer), sitting.now)
    elif text.lower() == "state":
        _show(page, before)
    elif text.lower() == "log":
        for line in _told(before.account.steps):
            page.say(line, lead="  ")
    elif text.lower() in ("help", "?"):
        page.say(_HELP)
    elif text:
        _choose(text, sitting)
        if (now := sitting.now).viewer != before.viewer is not None:
            _show_news(page, now.news(before.viewer))
        _show_news(page := _passed(page, sitting, before.viewer), now.news(now.viewer))
        _show(page, now, before if now.viewer == before.viewer else None)
    return page


def _forget_typing() -> None:
    """The arrow keys would bring back another player's words."""
    if readline := sys.modules.get("readline"):
        readline.clear_history()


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
    _show_news(page := _passed(page, sitting, None), sitting.now.news(sitting.now.viewer))
    _show(page, sitting.now)
    page.write()
    while (text := _read_line()) is not None and text.lower() not in ("quit", "exit"):
        page = Page(sys.stdout)
        try:
            page = _obey(text, page, game, sitting)
        except RulewrightError as error:
            page.say((str(error), "yellow"))
        page.write()
