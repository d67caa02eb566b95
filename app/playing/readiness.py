"""Refuse, with the reason, a game or a bot that cannot be played as it was meant."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...compiler.english.hints import did_you_mean
from ...compiler.lowering.statements import NotAMoveError
from ...compiler.model.program import Block
from ...dsl.diagnostics import Diagnostic, RulewrightError
from ...dsl.words import listed
from ...runtime.play.bots import RANDOM, SEARCH
from ..loaded import LoadedGame
from ..output.findings import UncompiledError, to_findings
from .results import TIE, UNFINISHED

# A card that does not compile matters only if it comes into a game, and a policy only if it has a seat.
_MAY_NOT_MATTER = ("card", "policy", "ruling", "situation", "waive")
_MOST_SHOWN = 10


def _refusal(game: LoadedGame, message: str, errors: Sequence[Diagnostic]) -> UncompiledError:
    shown = tuple(errors[:_MOST_SHOWN])
    details = [f"{each.span}: {each.message} {each.hint}".rstrip() for each in shown]
    return UncompiledError("\n".join([message, *details]), shown, to_findings(shown, game.texts, game.compiled.program))


def refuse_uncompiled(game: LoadedGame, blocks: Collection[Block], advice: str = "") -> None:
    if blocks:
        program, titles = game.compiled.program, [each.title for each in blocks if each.title]
        errors = [each for each in program.diagnostics if each.severity == "error"]
        errors = [each for each in errors if program.block_at(each.span) in blocks] or errors
        what = listed([*titles[:3], *(["more"] if titles[3:] else [])]) or "some of its text"
        skip = " To simulate without such cards, add --skip-unread." * all(each.sort == "card" for each in blocks)
        advice = advice or f"Mend that first; 'rulewright check' shows every error.{skip}"
        raise _refusal(game, f"{game.name} cannot be played, since {what} did not compile. {advice}", errors)


def unread_cards(game: LoadedGame) -> dict[str, str]:
    """The name of each card that did not compile, by its type. One that could not even be declared goes by its name."""
    program = game.compiled.program
    types = {kind.block: kind.id for kind in program.kinds.values()}
    return {types.get(x, x.name): x.name for x in program.blocks if x.sort == "card" and not x.understood}


def need_playable(game: LoadedGame) -> None:
    program = game.compiled.program
    faulty = (each for each in program.blocks if not each.understood and each.sort not in _MAY_NOT_MATTER)
    refuse_uncompiled(game, dict.fromkeys([*program.broken, *faulty]))
    if "game" not in program.routines:
        options = [f"'--with {each}'" for each in game.sources.options]
        other = f" If an option has one, switch it on: {listed(options, 'or')}." if options else ""
        raise RulewrightError(
            f"{game.name} has no 'period game', so there is no whole game to play. "
            f"Add one that sets the game up and takes its rounds or turns.{other}"
        )


def seated(game: LoadedGame, wanted: Sequence[str]) -> tuple[str, ...]:
    """The bots with these names, as the game spells them. With no names, the game's own, or else the search bot."""
    program = game.compiled.program
    blocks = {each.name: each for each in program.blocks if each.sort == "policy"}
    known = {name.casefold(): name for name in (RANDOM, SEARCH, *blocks)}
    for name in wanted:
        if name not in blocks and name.casefold() not in known:
            hint = did_you_mean(name, known.values(), f"Its bots are {listed(known.values())}.")
            raise RulewrightError(f"{game.name} has no policy called '{name}'. {hint}")
    bots = tuple(name if name in blocks else known[name.casefold()] for name in wanted) or tuple(blocks) or (SEARCH,)
    used = [blocks[name] for name in dict.fromkeys(bots) if name in blocks]
    refuse_uncompiled(game, [each for each in used if not each.understood])
    for block in used:
        if block.name in (RANDOM, TIE, UNFINISHED):
            raise RulewrightError(f"{block.span}: reports use '{block.name}' for something else. Rename this policy.")
        try:
            game.machine.book.policy(block.name)
        except NotAMoveError as error:
            hint = "Write one of the game's actions, such as 'If ..., ACTION.', or 'Take one action.'"
            span = error.span if error.span.file else block.span
            fault = Diagnostic("type-mismatch", "A policy's line must be one action that 'you' take.", span, hint)
            raise _refusal(game, f"The policy {block.name} cannot be followed.", [fault]) from None
    return bots
