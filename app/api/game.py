"""The Python API: load a game, then check it, test it, ask it something or simulate it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..output.results import Answer, CheckReport, RulingsReport
from ..playing import MAX_TURNS
from ..playing.results import SimulationReport

if TYPE_CHECKING:
    from ..loaded import LoadedGame

Text = str | Iterable[str] | None


def _each(text: Text) -> list[str]:
    return [] if text is None else [text] if isinstance(text, str) else list(text)


class Game:
    """A compiled game, made by `load`."""

    def __init__(self, loaded: LoadedGame, options: Sequence[str] = ()) -> None:
        self._loaded, self._options = loaded, options

    def __repr__(self) -> str:
        return f"<Game {self.title!r}>"

    @property
    def title(self) -> str:
        return self._loaded.sources.title

    def check(self, select: Text = None, ignore: Text = None) -> CheckReport:
        """Report compile errors, conflicts and faults of flow.

        `select` and `ignore` take codes, or the groups "errors", "conflicts" and "flow". Errors are always reported,
        and `select="errors"` looks for nothing else, which is quick. Raises RulewrightError for an unknown code.
        """
        return self._loaded.check(None if select is None else _each(select), _each(ignore))

    def test(self) -> RulingsReport:
        """Run every ruling."""
        return self._loaded.test()

    def ask(
        self,
        question: str | None = None,
        *,
        given: Text = None,
        when: Text = None,
        choosing: Text = None,
        rolling: Text = None,
        then: Text = None,
        refused: Text = None,
        prefer: Text = None,
        convention: Text = None,
    ) -> Answer:
        """Run the ruling that `question` names or words, or else a new situation, written as a ruling's lines are.

        Each part of a situation is a string or several. Raises RulewrightError if it does not compile.
        """
        fields = {"given": given, "when": when, "choosing": choosing, "rolling": rolling}
        fields |= {"then": then, "refused": refused, "prefer": prefer, "convention": convention}
        return self._loaded.ask(question, [(name, each) for name, text in fields.items() for each in _each(text)])

    def simulate(
        self,
        games: int | None = None,
        seed: int = 0,
        jobs: int = 1,
        *,
        bots: Text = None,
        versus: str | None = None,
        max_turns: int = MAX_TURNS,
        scheduler: str | None = None,
        save: str | os.PathLike[str] | None = None,
        budget: int | None = None,
        players: int | Iterable[int] | None = None,
        sweep: str | None = None,
        rank: bool | Text = False,
        skip_unread: bool = False,
    ) -> SimulationReport:
        """Have bots play whole games. `bots` are policies, "search" or "random"; by default, policies or "search".

        With no number of `games` it plays 200, or fewer if the search bot takes long over each.
        `versus` is an option to compare with, `sweep` a number to vary, as in "Spark: cost 1..4", and `rank` is True
        or the names of the cards to rank. `players` is one number or several, each with a report of its own.
        Stuck and unfinished games are saved only if `save` names a folder.
        After Ctrl-C or the loss of a worker, the report is `interrupted`, and is of the games that had finished.
        Raises RulewrightError if the game cannot be played.
        """
        from ..playing.settings import Settings
        from ..playing.simulation import simulate

        folder = None if save is None else os.fspath(save)
        counts = [*players] if isinstance(players, Iterable) else [] if players is None else [players]
        asked = budget, counts, sweep, rank is True, [] if isinstance(rank, bool) else _each(rank), skip_unread
        settings = Settings(games, seed, _each(bots), versus, max_turns, jobs, scheduler, folder, *asked)
        return simulate(self._loaded, self._options, settings)


def load(game: str | os.PathLike[str], options: Iterable[str] = ()) -> Game:
    """Compile a rules file, a folder with a game.yaml, or a bundled game, with the named options switched on.

    Raises RulewrightError if it cannot be read. Faults in its text do not raise: `Game.check` reports them.
    """
    # Imported here so that `import rulewright` and `rulewright --help` do not wait for the compiler.
    from ..loaded import LoadedGame

    chosen = _each(options)
    return Game(LoadedGame(os.fspath(game), chosen), chosen)
