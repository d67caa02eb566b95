"""The Python API: load a game, then check it, test it or ask it something."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .results import Answer, CheckReport, RulingsReport

if TYPE_CHECKING:
    from .loaded import LoadedGame

Text = str | Iterable[str] | None


def _each(text: Text) -> list[str]:
    return [] if text is None else [text] if isinstance(text, str) else list(text)


class Game:
    """A compiled game, made by `load`."""

    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded = loaded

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
    ) -> Answer:
        """Run the ruling that `question` names or words, or else a new situation, written as a ruling's lines are.

        Each part of a situation is a string or several. Raises RulewrightError if it does not compile.
        """
        fields = {"given": given, "when": when, "choosing": choosing, "rolling": rolling}
        fields |= {"then": then, "refused": refused, "prefer": prefer}
        return self._loaded.ask(question, [(name, each) for name, text in fields.items() for each in _each(text)])


def load(game: str | os.PathLike[str], options: Iterable[str] = ()) -> Game:
    """Compile a rules file, a folder with a game.yaml, or a bundled game, with the named options switched on.

    Raises RulewrightError if it cannot be read. Faults in its text do not raise: `Game.check` reports them.
    """
    # Imported here so that `import rulewright` and `rulewright --help` do not wait for the compiler.
    from .loaded import LoadedGame

    return Game(LoadedGame(os.fspath(game), _each(options)))
