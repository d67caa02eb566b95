"""What a simulation is asked to do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...dsl.diagnostics import RulewrightError

_MOST_JOBS, _MOST_PLAYERS = 256, 100


@dataclass(frozen=True)
class Settings:
    """A `budget` or `games` of None is measured. With `rank`, and no `cards` named, all are ranked."""

    games: int | None
    seed: int
    bots: Sequence[str]
    versus: str | None
    max_turns: int
    jobs: int
    scheduler: str | None
    save: str | None
    budget: int | None = None
    players: Sequence[int] = ()
    sweep: str | None = None
    rank: bool = False
    cards: Sequence[str] = ()
    skip_unread: bool = False

    def __post_init__(self) -> None:
        for name in ("games", "max_turns", "jobs"):
            value = 1 if name == "games" and self.games is None else getattr(self, name)
            if type(value) is not int or value < 1:
                raise RulewrightError(f"'{name.replace('_', '-')}' must be a whole number from 1 up, not {value!r}.")
        if type(self.seed) is not int:
            raise RulewrightError(f"'seed' must be a whole number, not {self.seed!r}.")
        if self.budget is not None and (type(self.budget) is not int or self.budget < 0):
            raise RulewrightError(f"'budget' must be a whole number from 0 up, not {self.budget!r}.")
        for each in self.players:
            if type(each) is not int or not 0 < each <= _MOST_PLAYERS:
                raise RulewrightError(f"'players' must be a whole number from 1 to {_MOST_PLAYERS}, not {each!r}.")
        if self.jobs > _MOST_JOBS:
            raise RulewrightError(f"'jobs' can be at most {_MOST_JOBS}. One for each core is the quickest.")
        if self.scheduler is not None and self.jobs > 1:
            raise RulewrightError("A scheduler has its own workers. Give 'jobs' or 'scheduler', not both.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise RulewrightError("The scheduler's address is empty. Give one such as tcp://127.0.0.1:8786.")
        if (self.versus is not None) + (self.sweep is not None) + self.is_ranking > 1:
            raise RulewrightError("Ask one question at a time: give only one of 'versus', 'sweep' and 'rank'.")

    @property
    def is_ranking(self) -> bool:
        return bool(self.rank or self.cards)


def player_counts(text: str | None) -> list[int]:
    """From "3", "2..4" or "2,4"."""
    counts: list[int] = []
    for part in () if text is None else text.split(","):
        if not (found := re.fullmatch(r"\s*([0-9]{1,3})\s*(?:(?:\.\.|-|to)\s*([0-9]{1,3})\s*)?", part)):
            raise RulewrightError(f"'{text}' is not a number of players. Give one such as 3, or a range such as 2..4.")
        low, high = sorted([int(found[1]), int(found[2] or found[1])])
        counts += range(low, high + 1)
    return counts
