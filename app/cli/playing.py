"""The arguments of the commands that play whole games."""

from enum import StrEnum
from typing import Annotated

import typer

from ..playing import MAX_TURNS
from .program import GameName, Options, Texts, Work, app, flag


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"


@app.command()
def simulate(
    game: GameName,
    games: Annotated[
        int | None, flag("--games", "N", "How many games to play. By default 200, or fewer if the search bot is slow.")
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="S", help="The same seed gives the same games.")] = 0,
    bots: Annotated[
        Texts,
        flag("--bot", "NAME", "Seat a policy, 'search' or 'random'. May be repeated. By default, the policies."),
    ] = None,
    budget: Annotated[
        int | None, flag("--budget", "STEPS", "How far bots look ahead for one choice. With 0, policies do not.")
    ] = None,
    players: Annotated[
        str | None, flag("--players", "N", "How many play: one number, or a range such as 2..4.")
    ] = None,
    versus: Annotated[str | None, flag("--versus", "OPTION", "Play each game without and with this option.")] = None,
    sweep: Annotated[
        str | None, flag("--sweep", "TEXT", "Try one number of a card or rule at other values: 'Spark: cost 1..4'.")
    ] = None,
    rank: Annotated[bool, typer.Option("--rank", help="Rank the cards by what leaving each out does.")] = False,
    cards: Annotated[Texts, flag("--card", "NAME", "Rank only the cards that are named so. May be repeated.")] = None,
    skip_unread: Annotated[
        bool, typer.Option("--skip-unread", help="Play without the cards that did not compile.")
    ] = False,
    max_turns: Annotated[
        int, typer.Option("--max-turns", metavar="N", help="Give a game up as unfinished after this many turns.")
    ] = MAX_TURNS,
    jobs: Annotated[int, typer.Option("--jobs", metavar="J", help="How many processes to play in.")] = 1,
    scheduler: Annotated[
        str | None, flag("--scheduler", "ADDRESS", "Play on the Dask cluster at this address.")
    ] = None,
    save: Annotated[
        str, typer.Option("--save", metavar="FOLDER", help="Where to save stuck and unfinished games.")
    ] = "replays",
    replay: Annotated[
        str | None, flag("--replay", "FILE|N", "Show one game step by step: a saved one, or the one with this number.")
    ] = None,
    options: Options = None,
    form: Annotated[
        ReportFormat | None, typer.Option("--format", help="By default text, or what the file's name ends in.")
    ] = None,
    file: Annotated[str | None, flag("--output", "FILE", "Write to a new file instead of standard output.")] = None,
) -> Work:
    """Have bots play many games, and report how they went."""

    def work() -> int:
        from ..playing import commands
        from ..playing.settings import Settings, player_counts

        asked = budget, player_counts(players), sweep, rank, cards or (), skip_unread
        settings = Settings(games, seed, bots or (), versus, max_turns, jobs, scheduler, save, *asked)
        chosen = commands.form_of(form and form.value, file)
        if replay is not None:
            return commands.replay(game, options or (), settings, replay, chosen, file)
        return commands.simulate(game, options or (), settings, chosen, file)

    return work


@app.command()
def play(
    game: GameName,
    against: Annotated[
        str | None,
        flag("--against", "BOT", "Take the first seat, and give the others to this bot."),
    ] = None,
    seed: Annotated[int | None, flag("--seed", "S", "The same seed and moves give the same game.")] = None,
    resume: Annotated[str | None, flag("--resume", "FILE", "Go on with a game that 'save' wrote.")] = None,
    options: Options = None,
) -> Work:
    """Play a game in the terminal, with undo, and save the moves as a ruling."""

    def work() -> int:
        from ..playing import commands

        return commands.play(game, options or (), seed, against, resume)

    return work
