"""The arguments of the commands that look for faults."""

from enum import StrEnum
from typing import Annotated

import typer

from . import commands
from .program import GameName, Options, Texts, Work, app, flag


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


class GraphKind(StrEnum):
    TRIGGERS = "triggers"
    ORDERS = "orders"
    RESOURCES = "resources"


class GraphFormat(StrEnum):
    SVG = "svg"
    DOT = "dot"
    MERMAID = "mermaid"


@app.command()
def check(
    game: GameName,
    select: Annotated[Texts, flag("--select", "CODES", "Look only for these, besides errors.")] = None,
    ignore: Annotated[Texts, flag("--ignore", "CODES", "Do not look for these.")] = None,
    save: Annotated[
        str | None, flag("--save-witnesses", "FILE", "Write the witnesses to a new file, as rulings.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Show every finding of a game with card tables.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever the game changes.")] = False,
    options: Options = None,
    output: Annotated[CheckFormat, typer.Option("--format", help="How to write the report.")] = CheckFormat.TEXT,
) -> Work:
    """Report a game's errors, conflicts and dead ends.

    CODES are codes such as order-conflict, or the groups errors, conflicts, flow and design, with commas between.
    """

    def once() -> int:
        return commands.check(game, options or (), output.value, select or None, ignore or (), save, every)

    def again() -> int:
        from ..changes.watching import watch as on_change

        return on_change(game, options or (), once, output is CheckFormat.JSON)

    if watch and save is not None:
        raise typer.BadParameter("--save-witnesses writes its file once, so it cannot go with --watch.")
    return again if watch else once


@app.command()
def graph(
    game: GameName,
    kind: Annotated[GraphKind, typer.Option("--kind", help="Which graph to draw.")] = GraphKind.TRIGGERS,
    around: Annotated[str | None, flag("--around", "NAME", "Draw only what touches this card or rule.")] = None,
    form: Annotated[
        GraphFormat | None, typer.Option("--format", help="By default svg, or what the file's name ends in.")
    ] = None,
    file: Annotated[str | None, flag("--output", "FILE", "Write to a new file instead of standard output.")] = None,
    options: Options = None,
) -> Work:
    """Draw a game's triggers, orders or resources, with conflicts marked."""
    return lambda: commands.graph(game, options or (), kind.value, around, form and form.value, file)
