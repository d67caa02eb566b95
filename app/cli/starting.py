"""The arguments of the command that starts a game."""

from typing import Annotated

import typer

from .program import Format, Output, Work, app, flag


@app.command()
def init(
    sheet: Annotated[
        str, typer.Argument(metavar="[SHEET]", help="A table of cards, or a folder to start in.", show_default=False)
    ] = ".",
    rulebook: Annotated[
        str | None, flag("--rulebook", "FILE", "The rules in text or Markdown, to draft from too.")
    ] = None,
    output: Output = Format.TEXT,
) -> Work:
    """Write a game that runs, beside a sheet of cards, and draft its words. No file is replaced."""

    def work() -> int:
        from ..starting import command

        return command.init(sheet, rulebook, output is Format.JSON)

    return work
