"""The arguments of the workbench."""

from typing import Annotated

import typer

from .program import GameName, Options, Work, app


@app.command()
def serve(
    game: GameName,
    port: Annotated[
        int | None,
        typer.Option(
            "--port", metavar="N", min=0, max=65535, help="By default 8765, or any free port if that is taken."
        ),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    options: Options = None,
) -> Work:
    """Open a game in the browser workbench.

    It serves this computer only, changes a file only when you save, and runs until Ctrl+C.
    """

    def work() -> int:
        from ..workbench.server import serve as run

        return run(game, options or (), port, opens_browser=not no_browser)

    return work
