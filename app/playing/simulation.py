"""Run a simulation from its settings to its report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from ...dsl.diagnostics import RulewrightError
from ..loaded import LoadedGame
from ..output.findings import working_on
from . import workers
from .readiness import need_playable, refuse_uncompiled, seated
from .replays import save
from .results import SimulationReport
from .summing import compared, summed
from .tally import Job, Table, Tally

_MOST_SAVED, _MOST_JOBS = 5, 256


@dataclass(frozen=True)
class Settings:
    games: int
    seed: int
    bots: Sequence[str]
    versus: str | None
    max_turns: int
    jobs: int
    scheduler: str | None
    save: str | None

    def __post_init__(self) -> None:
        for name in ("games", "max_turns", "jobs"):
            if type(value := getattr(self, name)) is not int or value < 1:
                raise RulewrightError(f"'{name.replace('_', '-')}' must be a whole number from 1 up, not {value!r}.")
        if type(self.seed) is not int:
            raise RulewrightError(f"'seed' must be a whole number, not {self.seed!r}.")
        if self.jobs > _MOST_JOBS:
            raise RulewrightError(f"'jobs' can be at most {_MOST_JOBS}. One for each core is the quickest.")
        if self.scheduler is not None and self.jobs > 1:
            raise RulewrightError("A scheduler has its own workers. Give 'jobs' or 'scheduler', not both.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise RulewrightError("The scheduler's address is empty. Give one such as tcp://127.0.0.1:8786.")


def _batches(job: Job, games: Sequence[LoadedGame], settings: Settings) -> workers.Batches:
    if settings.scheduler is not None:
        return workers.on_cluster(job, settings.games, settings.scheduler)
    machines = [game.machine for game in games]
    if settings.jobs > 1:
        return workers.in_processes(job, machines, settings.games, settings.jobs)
    return workers.in_this_process(job, machines, settings.games)


def _gathered(
    job: Job, games: Sequence[LoadedGame], settings: Settings, advance: Callable[[int], None]
) -> tuple[Tally, str | None]:
    """All that had finished, even after Ctrl-C or the loss of a worker; and what was lost, if anything was."""
    total = Tally()
    # Ctrl-C may come in the middle of adding a batch, so its sums are worked out first and then stored in one stroke.
    store = dict.update
    try:
        with closing(_batches(job, games, settings)) as batches:
            for finished, tally in batches:
                for at, game in enumerate(games):
                    kinds = game.compiled.program.kinds
                    broken = sorted(each for each in game.machine.broken if (at, "uncompiled", each) in tally)
                    refuse_uncompiled(game, [kinds[each].block for each in broken])
                store(total, {key: total[key] + count for key, count in tally.items()})
                advance(finished)
    except KeyboardInterrupt:
        if not total:
            raise
    except workers.WorkersLostError as error:
        if not total:
            raise
        return total, str(error)
    return total, None


def _with_saved(
    report: SimulationReport, folder: str, game: LoadedGame, options: Sequence[str], table: Table
) -> SimulationReport:
    """The first game of each of the commonest troubles is saved. Failing to does not cost the report."""
    troubles = [*report.troubles]
    try:
        for at, each in enumerate(troubles[:_MOST_SAVED]):
            troubles[at] = replace(each, saved=save(folder, game, options, table, each.first, each.reason))
    except RulewrightError as error:
        report = replace(report, warnings=(*report.warnings, f"A game could not be saved. {error}"))
    return replace(report, troubles=tuple(troubles))


def simulate(
    game: LoadedGame, options: Sequence[str], settings: Settings, advance: Callable[[int], None] = lambda games: None
) -> SimulationReport:
    """`options` are those that the game was loaded with. `advance` is told how many more games have finished."""
    need_playable(game)
    table = Table(settings.seed, seated(game, settings.bots), settings.max_turns)
    games, chosen = [game], [tuple(options)]
    if settings.versus in options:
        raise RulewrightError(
            f"'{settings.versus}' is on already. To compare with and without it, leave it switched off."
        )
    if settings.versus is not None:
        chosen.append((*options, settings.versus))
        games.append(LoadedGame(game.name, chosen[1]))
        need_playable(games[1])
        seated(games[1], table.bots)
    with working_on(f"a simulated game of {game.name}"):
        tally, failure = _gathered(Job(tuple(each.sources for each in games), table), games, settings, advance)
    reports = []
    for at, each in enumerate(games):
        report = summed(tally, at, each.compiled.program, table)
        unread = each.unread_warnings()
        faults = (f"{text} None of that text came into these games." for text in each.warnings() if text not in unread)
        warnings = (*faults, *unread)
        report = replace(report, interrupted=report.games < settings.games, failure=failure, warnings=warnings)
        reports.append(report if settings.save is None else _with_saved(report, settings.save, each, chosen[at], table))
    return (
        reports[0]
        if settings.versus is None
        else replace(reports[0], versus=compared(tally, settings.versus, *reports))
    )
