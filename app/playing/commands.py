"""What `simulate` and `play` do once their arguments are read. Each returns the exit status."""

from __future__ import annotations

import io
import secrets
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ..loaded import LoadedGame
from ..output.encoding import as_data, to_json
from ..output.findings import working_on
from ..output.page import Page
from ..output.saving import need_new, save_new
from ..system.failures import INTERRUPTED, UNUSABLE
from . import simulation
from .readiness import need_playable, seated
from .replays import read_saved, saved_game
from .replays import replay as play_again
from .sections import all_warnings
from .settings import Settings
from .terminal import progress_bar, show_replay, show_report
from .versions import usual_players, version_of

_FORM_OF_SUFFIX = {".html": "html", ".htm": "html", ".json": "json"}


def form_of(form: str | None, file: str | None) -> str:
    if file is not None:
        need_new(file)
    return form or _FORM_OF_SUFFIX.get(Path(file or "").suffix.lower(), "text")


def _write(content: str | Callable[[Page], None], warnings: Sequence[str], file: str | None) -> None:
    stream = sys.stdout if file is None else io.StringIO()
    if isinstance(content, str):
        stream.write(content)
        stream.flush()
    else:
        page = Page(stream)
        for warning in warnings:
            page.say(warning, lead=("warning: ", "bold yellow"))
            page.gap()
        content(page)
        page.write()
    if file is not None and isinstance(stream, io.StringIO):
        try:
            save_new(file, stream.getvalue())
        except RulewrightError:
            # The games may have taken an hour.
            _write(content, warnings, None)
            raise


def simulate(name: str, options: Sequence[str], settings: Settings, form: str, file: str | None) -> int:
    game = LoadedGame(name, options)
    with progress_bar() as advance:
        report = simulation.simulate(game, options, settings, advance)
    title, command = game.sources.title, shlex.join(["rulewright", "simulate", name])
    if form == "html":
        from .webpage import webpage

        _write(webpage(title, report, command), (), file)
    elif form == "json":
        _write(to_json({"ok": report.ok, **as_data(report)}) + "\n", (), file)
    else:
        _write(lambda page: show_report(page, title, report, command), all_warnings(report), file)
    return UNUSABLE if report.failure else INTERRUPTED if report.interrupted else 0 if report.ok else 1


def replay(name: str, options: Sequence[str], settings: Settings, which: str, form: str, file: str | None) -> int:
    if form == "html" or settings.versus is not None or settings.is_ranking or settings.players[1:]:
        raise RulewrightError("A replay is of one game, as text or JSON. Leave out HTML, --versus, --rank and ranges.")
    if which.isascii() and which.isdigit() and len(which) < 20 and int(which):
        game = LoadedGame(name, options)
        version = version_of(game, options, settings, next(iter(settings.players), usual_players(game)))
        with progress_bar() as advance, working_on(f"a simulated game of {name}"):
            for done, _ in enumerate(version.learn(settings.budget), 1):
                advance(simulation.Advance(simulation.LEARNING, done, None))
        saved = replace(saved_game(version, int(which)), rules="", sweep=settings.sweep or "")
    else:
        saved = read_saved(which)
        game = LoadedGame(name, [*dict.fromkeys([*saved.options, *options])])
    with working_on(f"a simulated game of {name}"):
        told = play_again(game, saved)
    if form == "json":
        _write(to_json(told) + "\n", (), file)
    else:
        _write(lambda page: show_replay(page, game.sources.title, told), told.warnings, file)
    return 1 if told.stopped or told.stuck else 0


def play(name: str, options: Sequence[str], seed: int | None, against: str | None, resume: str | None) -> int:
    from .dialogue import converse
    from .rulings import Saved, read_ruling
    from .sitting import Sitting

    game = LoadedGame(name, options)
    need_playable(game)
    saved = Saved((), None, None) if resume is None else read_ruling(resume)
    seed, against = saved.seed if seed is None else seed, saved.bot if against is None else against
    bot = None if against is None else seated(game, [against])[0]
    with working_on(f"a game of {name}"):
        sitting = Sitting(game.machine, secrets.randbelow(10**6) if seed is None else seed, bot, saved.moves)
        converse(game, sitting)
    return 1 if sitting.now.stopped else 0
