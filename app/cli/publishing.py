"""The arguments of the commands that report on a game for others."""

from enum import StrEnum
from typing import Annotated

import typer

from .program import Format, GameName, Options, Output, Texts, Work, app, flag


class FaqFormat(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    JSON = "json"
    TEXT = "text"


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A game, a git revision, or REVISION:PATH.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same. By default, the game in this folder.")] = ".",
    select: Annotated[Texts, flag("--select", "CODES", "Compare only these findings, besides errors.")] = None,
    ignore: Annotated[Texts, flag("--ignore", "CODES", "Do not compare these findings.")] = None,
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Show which cards, findings and answers changed, and which rule changed each answer.

    A revision is of the game that the other argument names, as in: rulewright diff HEAD~1 mygame
    """

    def work() -> int:
        from ..changes import commands

        return commands.diff(old, new, options or (), output is Format.JSON, select or None, ignore or ())

    return work


@app.command()
def faq(
    game: GameName,
    form: Annotated[
        FaqFormat | None,
        typer.Option("--format", help="By default markdown (text is the same), or what the file's name ends in."),
    ] = None,
    file: Annotated[str | None, flag("--output", "FILE", "Write to a new file instead of standard output.")] = None,
    options: Options = None,
) -> Work:
    """Run a game's rulings, and write them up as an FAQ with traces."""

    def work() -> int:
        from ..changes import commands

        return commands.faq(game, options or (), form and form.value, file)

    return work
