"""The arguments of the commands that editors use."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import RulewrightError
from ..output.saving import need_new, save_new
from .program import GameName, Options, Work, app, flag


@app.command()
def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", help="Changes nothing. Some editors pass it.")] = False,
) -> Work:
    """Run the language server, for an editor to talk to over standard input and output."""

    def work() -> int:
        from ..lsp.features import serve

        return serve()

    return work


@app.command()
def mcp(game: GameName, options: Options = None) -> Work:
    """Run an MCP server, for an assistant to talk to over standard input and output. It only reads the game."""

    def work() -> int:
        if find_spec("mcp") is None:
            raise RulewrightError("This needs the MCP SDK. Install Rulewright with its extra: pip install '.[mcp]'")
        from ..assistant.server import serve

        return serve(game, options or ())

    return work


@app.command()
def schema(
    file: Annotated[str | None, flag("--output", "FILE", "Write to a new file instead of standard output.")] = None,
) -> Work:
    """Give the JSON Schema of game.yaml, for completion in an editor."""

    def work() -> int:
        text = (Path(__file__).parents[2] / "dsl" / "manifest.schema.json").read_text(encoding="utf-8")
        if file is None:
            print(text, end="", flush=True)
        else:
            need_new(file)
            save_new(file, text)
        return 0

    return work
