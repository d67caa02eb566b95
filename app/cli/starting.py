"""The arguments of the command that starts a game."""

from typing import Annotated

import typer

from .program import Format, Output, Work, app


@app.command()
def init(
    sheet: Annotated[
        str, typer.Argument(metavar="[SHEET]", help="A table of cards, or a folder to start in.", show_default=False)
    ] = ".",
    output: Output = Format.TEXT,
) -> Work:
    """Write a game that runs, beside a sheet of cards. No file is replaced."""

    def work() -> int:
        from ..starting import command

        return command.init(sheet, output is Format.JSON)

    return work
