"""The program, and the arguments that its commands share.

A command returns its work undone, so that `run` alone deals with failures. It imports what is slow only inside that
work, so that help and usage errors come at once.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

Work = Callable[[], int]
app = typer.Typer(
    help="Compile a tabletop game's rules and card text, and answer questions by running them.",
    epilog="Try: rulewright ask testament T-H02",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def flag(name: str, metavar: str, purpose: str) -> Any:
    return typer.Option(name, metavar=metavar, help=purpose, show_default=False)


Texts = list[str] | None
GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A .rules file, a folder with a game.yaml, or a bundled game's name.")
]
Options = Annotated[Texts, flag("--with", "OPTION", "Switch on one of the game's options. May be repeated.")]
Output = Annotated[Format, typer.Option("--format", help="How to write the report.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rulewright {version('rulewright')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
