"""A simulation for the Balance page. It runs in a child process, which sends the report so far every moment or so."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from time import monotonic
from typing import Any

from ...compiler.declare.blocks import read_entries
from ...dsl.diagnostics import RulewrightError
from ...dsl.parser import parse
from ..playing import MAX_TURNS
from ..playing.settings import Settings, player_counts
from ..system.processes import Child, ChildDiedError
from .bodies import Body, get
from .jobs import Edition

_SECONDS_BETWEEN_REPORTS = 0.5
_POLICY = re.compile(r"^policy .*", re.MULTILINE | re.IGNORECASE)


def settings_in(body: Body) -> Settings:
    """Raises RulewrightError if they make no sense."""
    games, seed = (get(body, key, int) for key in ("games", "seed"))
    players, versus, sweep = (get(body, key, str, "").strip() or None for key in ("players", "versus", "sweep"))
    bots, cards = ([str(each) for each in get(body, key, list, [])] for key in ("bots", "cards"))
    plain = Settings(games, seed, bots, versus, MAX_TURNS, 1, None, None, players=player_counts(players), sweep=sweep)
    return replace(plain, rank=get(body, "rank", bool, False), cards=cards, skip_unread=get(body, "skip", bool, False))


def choices_in(edition: Edition) -> dict[str, list[str]]:
    """What the page can offer, which is found without compiling."""
    headers = (line for text in edition.sources.files.values() for line in _POLICY.findall(text))
    policies = dict.fromkeys(entry.block.name for line in headers for entry in read_entries(parse(line, "")))
    return {"policies": [*policies], "options": [x for x in edition.sources.options if x not in edition.options]}


class Simulator:
    """One simulation at a time. Stopping ends its process at once, and leaves the last report that it sent."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._status: dict[str, Any] = {"is_running": False}
        self._lock = threading.Lock()

    def status(self) -> dict[str, Any]:
        return self._status

    def start(self, edition: Edition, settings: Settings) -> dict[str, Any]:
        self.stop()
        with self._lock:
            self._child = child = Child()
            self._status = {"is_running": True, "version": edition.version, "stage": "Reading", "done": 0}
        threading.Thread(target=self._follow, args=(child, edition, settings), daemon=True).start()
        return self._status

    def stop(self) -> dict[str, Any]:
        return self._tell(self._child, {"is_running": False})

    def _tell(self, child: Child | None, news: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            if child and child is self._child:
                self._status = self._status | news
                if not self._status["is_running"]:
                    self._child = None
                    child.close()
            return self._status

    def _follow(self, child: Child, edition: Edition, settings: Settings) -> None:
        try:
            child.submit(_begin, edition, settings).result()
            while child is self._child:
                self._tell(child, child.submit(_go_on).result())
        except (RulewrightError, ChildDiedError, OSError) as error:
            self._tell(child, {"is_running": False, "error": str(error)})
        except Exception as error:
            fault = f"Rulewright itself went wrong ({type(error).__name__}: {error}). Please report it."
            self._tell(child, {"is_running": False, "error": fault})


# In the child: the news of its simulation.
_news: Iterator[dict[str, Any]]


def _begin(edition: Edition, settings: Settings) -> None:
    global _news
    _news = _simulating(edition, settings)


def _go_on() -> dict[str, Any]:
    return next(_news)


def _simulating(edition: Edition, settings: Settings) -> Iterator[dict[str, Any]]:
    from ..loaded import LoadedGame
    from ..playing.sections import all_warnings, headline, parts
    from ..playing.simulation import Simulation
    from ..playing.webpage import histogram

    simulation = Simulation(LoadedGame(edition.name, edition.options, edition.sources), edition.options, settings)

    def laid_out() -> dict[str, Any]:
        report = simulation.report()
        shown = [
            [heading, [vars(x) | {"bars": histogram(x.lengths) if x.lengths else []} for x in sections]]
            for heading, sections in parts(report, "")
        ]
        return {"headline": headline(edition.sources.title, report), "warnings": all_warnings(report), "parts": shown}

    due = 0.0
    for advance in simulation.run():
        if (began := monotonic()) >= due:
            news = advance._asdict() | ({"report": laid_out()} if simulation.has_games else {})
            due = monotonic() + max(_SECONDS_BETWEEN_REPORTS, 10 * (monotonic() - began))
            yield news
    yield {"is_running": False, "report": laid_out()}
