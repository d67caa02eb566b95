"""Saves: each is planned and shown first, is written only when the page names that plan, and can be undone."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from ...dsl.diagnostics import RulewrightError
from ..output.encoding import as_data
from ..writing.disk import ChangedError, commit, new_folders, remove_if_empty
from .bench import Bench
from .jobs import Change, Plan

MOST_SAVES = 50


class _Saved(NamedTuple):
    """`earlier` opens the game as it was, and `drafts` are those that the save used up."""

    ticket: str
    plan: Plan
    earlier: str
    folders: list[Path]
    drafts: dict[str, object]


class Saves:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._offered: deque[tuple[str, Plan, str]] = deque(maxlen=8)
        self._made: deque[_Saved] = deque(maxlen=MOST_SAVES)
        self._turn = threading.Lock()

    def latest(self) -> object:
        last = [*self._made][-1:]
        return {"ticket": last[0].ticket, **as_data(last[0].plan.preview)} if last else None

    def plan(self, changes: Sequence[Change]) -> object:
        bench = self._bench
        stamps, problem = bench.look()
        if problem:
            raise RulewrightError(f"Nothing can be saved until the game's files can be read. {problem}")
        edition = bench.edition
        plan: Plan = bench.reader.do(edition, "plan", changes)
        if bench.look()[0] != stamps:
            raise ChangedError("The game's files were changed just now by something else, so nothing was written.")
        self._offered.append((ticket := uuid4().hex, plan, edition.version))
        return {"ticket": ticket, **as_data(plan.preview)}

    def save(self, ticket: str, drafts: dict[str, object]) -> None:
        with self._turn:
            offer = next((each for each in [*self._offered] if each[0] == ticket), None)
            _, problem = self._bench.look()
            # What the plan said of the result is true only of the game that it was made for.
            if offer is None or problem or offer[2] != self._bench.version:
                raise ChangedError("The game's files have changed since this was shown, so nothing was written.")
            plan, earlier = offer[1], self._bench.name
            folders = new_folders(plan.writes)
            commit(plan.root, plan.writes)
            self._offered.remove(offer)
            self._made.append(_Saved(ticket, plan, earlier, folders, drafts))
            self._bench.open(plan.name)

    def undo(self, ticket: str) -> object:
        with self._turn:
            if not self._made or self._made[-1].ticket != ticket:
                raise ChangedError("That is no longer the last save, so nothing was undone.")
            saved = self._made[-1]
            commit(saved.plan.root, [each.undone for each in reversed(saved.plan.writes)])
            remove_if_empty(saved.folders)
            self._made.pop()
            self._bench.open(saved.earlier)
            return saved.drafts
