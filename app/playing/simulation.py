"""Run a simulation from its settings to its report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...dsl.diagnostics import RulewrightError
from ...dsl.words import listed
from ...runtime.play.bots import RANDOM, SEARCH
from ..loaded import LoadedGame
from ..output.findings import working_on
from ..output.wording import count
from . import workers
from .comparing import compared, ranked
from .players import open_range
from .readiness import refuse_uncompiled, unread_cards
from .replays import save
from .results import SimulationReport, Sweep
from .settings import Settings
from .summing import Counts, summed
from .sweeping import read_sweep
from .tally import Job, Table, Tally
from .versions import Version, cards_to_rank, usual_players, version_of, with_option, with_value

_MOST_SAVED, _MOST_NAMED = 5, 10
# Unless it is told how many, the search bot plays only as many games as fit in so many steps.
GAMES, _FEWEST_GAMES, _STEPS_OF_PLAY = 200, 20, 4_000_000
LEARNING, PLAYING = "Learning", "Playing"


class Advance(NamedTuple):
    """How many games are `done` of this stage, and how many it will take, if that is known."""

    stage: str
    done: int
    total: int | None


@dataclass
class _Study:
    """The games for one number of players."""

    versions: list[Version]
    tally: Tally = field(default_factory=Tally)


def usual_games(table: Table) -> int:
    fit = _STEPS_OF_PLAY // max(1, table.mind.steps_a_game) if table.mind and SEARCH in table.bots else GAMES
    return min(GAMES, max(_FEWEST_GAMES, fit // 10 * 10))


class Simulation:
    """`options` are those that the game was loaded with. Raises RulewrightError if it cannot be played as asked."""

    def __init__(self, game: LoadedGame, options: Sequence[str], settings: Settings) -> None:
        self._game, self._settings, self._played = game, settings, 0
        counts: list[int | None] = [*dict.fromkeys(settings.players)] if settings.players else [usual_players(game)]
        self._studies = [_Study([version_of(game, options, settings, each)]) for each in counts]
        self._swept = swept = None if settings.sweep is None else read_sweep(game, settings.sweep)
        self._values = [each for each in swept.values if each != swept.number.value] if swept else []
        if swept and not self._values:
            raise RulewrightError(f"{swept.name} has {swept.number.value} there already. Give other values to try.")
        changed = [(with_value(game, swept, each), swept.at(each)) for each in self._values] if swept else []
        for versions in (each.versions for each in self._studies):
            first = versions[0]
            versions += [] if settings.versus is None else [with_option(first, settings.versus, settings)]
            versions += [Version(each, first.options, first.table, sweep) for each, sweep in changed]
        self._ranked = cards_to_rank(first, settings.cards) if settings.is_ranking else ()
        self.failure: str | None = None

    @property
    def _games(self) -> int:
        """For each number of players. It is known once the first has been learnt."""
        return self._settings.games or usual_games(self._studies[0].versions[0].table)

    def run(self) -> Generator[Advance, None, None]:
        """It may be closed at any point, and the report is then of the games that had finished."""
        with working_on(f"a simulated game of {self._game.name}"):
            if self._settings.scheduler is not None and set(self._studies[0].versions[0].table.bots) != {RANDOM}:
                # Learning may take minutes, and a wrong address should not wait for it.
                workers.try_cluster(self._settings.scheduler)
            for study in self._studies:
                yield from self._learn(study.versions)
                yield from self._play(study)

    def _learn(self, versions: Sequence[Version]) -> Iterator[Advance]:
        """The values of a sweep share one mind, so that they differ in nothing else."""
        games = (each for version in versions if not version.sweep for each in version.learn(self._settings.budget))
        yield from (Advance(LEARNING, done, None) for done, _ in enumerate(games, 1))
        for version in (each for each in versions if each.sweep):
            version.table = versions[0].table

    def _batches(self, versions: Sequence[Version]) -> workers.Batches:
        settings, machines = self._settings, [each.machine for each in versions]
        job = Job(tuple((each.game.sources, each.table) for each in versions), self._ranked)
        if settings.scheduler is not None:
            return workers.on_cluster(job, self._games, settings.scheduler)
        if settings.jobs > 1:
            return workers.in_processes(job, machines, self._games, settings.jobs)
        return workers.in_this_process(job, machines, self._games)

    def _play(self, study: _Study) -> Iterator[Advance]:
        with closing(self._batches(study.versions)) as batches:
            for finished, tally in batches:
                for at, game in enumerate(each.game for each in study.versions):
                    kinds = sorted({key[3] for key in tally if key[1:3] == (at, "uncompiled")})
                    refuse_uncompiled(game, [game.compiled.program.kinds[each].block for each in kinds])
                # Ctrl-C may come in the middle of adding a batch, so its sums are worked out and then stored at once.
                dict.update(study.tally, {key: study.tally[key] + times for key, times in tally.items()})
                self._played += finished
                yield Advance(PLAYING, self._played, self._games * len(self._studies))

    @property
    def has_games(self) -> bool:
        return bool(self._studies[0].tally)

    def report(self) -> SimulationReport:
        """It must have games."""
        tables = [Counter[tuple[int, ...]]() for _ in self._studies]
        for study, games in zip(self._studies, tables, strict=True):
            for key in sorted(key for key in study.tally if key[1:3] == (0, "result")):
                games[key[0]] += study.tally[key]
        is_cut = sum(each.total() for each in tables) < self._games * len(tables)
        studies = zip(self._studies, tables, strict=True)
        first, *others = (
            self._report(study, each, is_cut) for study, games in studies for each, _ in games.most_common()
        )
        return replace(first, other_counts=tuple(others))

    def _report(self, study: _Study, players: tuple[int, ...], is_cut: bool) -> SimulationReport:
        versions, settings, swept = study.versions, self._settings, self._swept
        counts = [Counts(study.tally, players, at) for at in range(len(versions))]
        first, *others = (self._of_version(*each, is_cut) for each in zip(versions, counts, strict=True))
        if settings.versus is not None:
            return replace(first, versus=compared(counts[1], settings.versus, first, others[0], 1))
        if swept:
            among = sum(len(first.results | each.results) + 1 for each in others)
            changes = zip(counts[1:], map(str, self._values), others, strict=True)
            steps = tuple(compared(its, value, first, report, among) for its, value, report in changes)
            return replace(
                first, sweep=Sweep(swept.name, f"{swept.number.before}N{swept.number.after}", swept.number.value, steps)
            )
        return (
            replace(first, ranking=ranked(counts[0], versions[0].machine, self._ranked, first))
            if self._ranked
            else first
        )

    def _of_version(self, version: Version, counts: Counts, is_cut: bool) -> SimulationReport:
        game, folder = version.game, self._settings.save
        report = summed(counts, version.machine, game.compiled.words.lexicon, version.table)
        left_out = tuple(unread_cards(game).values()) if version.table.left_out else ()
        warnings = tuple(self._warnings(version, left_out))
        report = replace(report, interrupted=is_cut, failure=self.failure, left_out=left_out, warnings=warnings)
        return report if folder is None else _with_saved(report, folder, version)

    def _warnings(self, version: Version, left_out: Sequence[str]) -> Iterator[str]:
        game, unread = version.game, version.game.unread_warnings()
        if left_out:
            names = listed([*left_out[:_MOST_NAMED], *["more"] * (len(left_out) > _MOST_NAMED)])
            yield f"These games were played without {count(len(left_out), 'card')} that did not compile: {names}."
        yield from (
            f"{text} None of that text came into these games." for text in game.warnings() if text not in unread
        )
        yield from unread
        if self._settings.games is None and self._games < GAMES:
            yield (
                f"The search bot takes long over this game, so it was set to play only {self._games}."
                f" For narrower intervals, add --games {GAMES}, and --jobs to share the work."
            )
        if not self._settings.players and (allowed := open_range(game.compiled.program)):
            yield (
                f"The set-up allows {allowed[0]} to {allowed[-1]} players, and these games had {version.table.players}."
                f" For the others, add --players {allowed[0]}..{allowed[-1]}."
            )


def _with_saved(report: SimulationReport, folder: str, version: Version) -> SimulationReport:
    """The first game of each of the commonest troubles is saved. Failing to does not cost the report."""
    troubles = [*report.troubles]
    try:
        for at, each in enumerate(troubles[:_MOST_SAVED]):
            troubles[at] = replace(each, saved=save(folder, version, each.first, each.reason))
    except RulewrightError as error:
        report = replace(report, warnings=(*report.warnings, f"A game could not be saved. {error}"))
    return replace(report, troubles=tuple(troubles))


def simulate(
    game: LoadedGame, options: Sequence[str], settings: Settings, advance: Callable[[Advance], None] = lambda _: None
) -> SimulationReport:
    """All that had finished is reported, even after Ctrl-C or the loss of a worker."""
    simulation = Simulation(game, options, settings)
    try:
        with closing(simulation.run()) as run:
            for each in run:
                advance(each)
    except (KeyboardInterrupt, workers.WorkersLostError) as error:
        if not simulation.has_games:
            raise
        simulation.failure = str(error) if isinstance(error, workers.WorkersLostError) else None
    return simulation.report()
