"""Get ready the versions of a game that a simulation plays: with its players, its bots, and the change to try."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...compiler.english.hints import did_you_mean
from ...dsl.diagnostics import RulewrightError
from ...dsl.words import listed
from ...runtime.engine import Machine
from ...runtime.play.bots import RANDOM, SEARCH
from ...runtime.play.goals import goals_of
from ..loaded import LoadedGame
from .players import open_range, with_players
from .readiness import need_playable, refuse_uncompiled, seated, unread_cards
from .settings import Settings
from .sweeping import Swept
from .tally import Table


@dataclass
class Version:
    """`options` are those that its game was loaded with, and `sweep` is how its text was then changed."""

    game: LoadedGame
    options: tuple[str, ...]
    table: Table
    sweep: str = ""

    @cached_property
    def machine(self) -> Machine:
        if self.table.players is None:
            return self.game.machine
        return Machine(with_players(self.game.compiled.program, self.table.players))

    def learn(self, budget: int | None) -> Generator[None, None, None]:
        """Give its table a mind, if any bot will look ahead. It yields after each game that this takes."""
        table = self.table
        if budget != 0 and set(table.bots) != {RANDOM}:
            from ...runtime.play.learning import learn  # numpy is slow to import.

            mind = yield from learn(self.machine, str(table.seed), table.bots, table.max_turns, budget, table.left_out)
            self.table = replace(table, mind=mind)


def usual_players(game: LoadedGame) -> int | None:
    """Where the set-up leaves their number open, the middle one."""
    allowed = open_range(game.compiled.program)
    return allowed[len(allowed) // 2] if allowed else None


def version_of(game: LoadedGame, options: Sequence[str], settings: Settings, players: int | None) -> Version:
    """Raises RulewrightError if it cannot be played."""
    need_playable(game)
    bots = seated(game, settings.bots)
    if settings.budget == 0 and SEARCH in bots and SEARCH not in game.compiled.program.policies:
        raise RulewrightError("The search bot needs a budget above 0. For bots that do not think, use --bot random.")
    left_out = tuple(unread_cards(game)) if settings.skip_unread else ()
    version = Version(game, tuple(options), Table(settings.seed, bots, settings.max_turns, players, left_out))
    version.machine  # noqa: B018
    return version


def with_option(first: Version, option: str, settings: Settings) -> Version:
    if option in first.options:
        raise RulewrightError(f"'{option}' is on already. To compare with and without it, leave it switched off.")
    game = LoadedGame(first.game.name, options := (*first.options, option))
    players = first.table.players if settings.players else usual_players(game)
    return version_of(game, options, replace(settings, bots=first.table.bots), players)


def with_value(game: LoadedGame, swept: Swept, value: int) -> LoadedGame:
    """Raises RulewrightError if the text no longer compiles."""
    changed = LoadedGame(game.name, (), swept.sources(game, value))
    known = {(each.sort, each.name) for each in game.compiled.program.blocks if not each.understood}
    faulty = [x for x in changed.compiled.program.blocks if not x.understood and (x.sort, x.name) not in known]
    changed.name = f"With {value} there, {game.name}"
    refuse_uncompiled(changed, faulty, "Leave that value out of the sweep.")
    changed.name = game.name
    return changed


def cards_to_rank(first: Version, names: Sequence[str]) -> tuple[str, ...]:
    """With no names, all but those that are players or are left out anyway."""
    left = {*first.table.left_out, *goals_of(first.machine).sides}
    cards = {x.name.casefold(): x for x in first.machine.program.kinds.values() if x.is_card and x.id not in left}
    if not cards:
        raise RulewrightError(f"{first.game.name} has no cards to rank. To try a rule, use --versus or --sweep.")
    for name in (each for each in names if each.strip().casefold() not in cards):
        known = [each.name for each in cards.values()]
        hint = did_you_mean(name, known, f"Its cards are {listed([*known[:8], *['more'] * (len(known) > 8)])}.")
        raise RulewrightError(f"{first.game.name} has no card called '{name}' to rank. {hint}")
    return tuple(dict.fromkeys(cards[each.strip().casefold()].id for each in names or cards))
