"""The command line's arguments. A command returns its work undone, so that `run` alone deals with failures."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Any

import typer

from ..dsl.diagnostics import RulewrightError
from . import commands
from .failures import guarded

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


def _flag(flag: str, metavar: str, purpose: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=purpose, show_default=False)


Texts = list[str] | None
GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A .rules file, a folder with a game.yaml, or a bundled game's name.")
]
Options = Annotated[Texts, _flag("--with", "OPTION", "Switch on one of the game's options. May be repeated.")]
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


@app.command()
def check(
    game: GameName,
    select: Annotated[Texts, _flag("--select", "CODES", "Look only for these, besides errors.")] = None,
    ignore: Annotated[Texts, _flag("--ignore", "CODES", "Do not look for these.")] = None,
    save: Annotated[
        str | None, _flag("--save-witnesses", "FILE", "Write the witnesses to a new file, as rulings.")
    ] = None,
    options: Options = None,
    output: Annotated[CheckFormat, typer.Option("--format", help="How to write the report.")] = CheckFormat.TEXT,
) -> Work:
    """Report a game's errors, conflicts and dead ends.

    CODES are codes such as order-conflict, or the groups errors, conflicts and flow, with commas between.
    """
    return lambda: commands.check(game, options or (), output.value, select or None, ignore or (), save)


@app.command()
def graph(
    game: GameName,
    kind: Annotated[GraphKind, typer.Option("--kind", help="Which graph to draw.")] = GraphKind.TRIGGERS,
    around: Annotated[str | None, _flag("--around", "NAME", "Draw only what touches this card or rule.")] = None,
    form: Annotated[
        GraphFormat | None, typer.Option("--format", help="By default svg, or what the file's name ends in.")
    ] = None,
    file: Annotated[str | None, _flag("--output", "FILE", "Write to a new file instead of standard output.")] = None,
    options: Options = None,
) -> Work:
    """Draw a game's triggers, orders or resources, with conflicts marked."""
    return lambda: commands.graph(game, options or (), kind.value, around, form and form.value, file)


@app.command()
def test(game: GameName, options: Options = None, output: Output = Format.TEXT) -> Work:
    """Run every ruling of a game."""
    return lambda: commands.test(game, options or (), output is Format.JSON)


@app.command()
def ask(
    context: typer.Context,
    game: GameName,
    question: Annotated[
        Texts, typer.Argument(metavar="QUESTION", help="A question in your own words, or a ruling's id.")
    ] = None,
    given: Annotated[Texts, _flag("--given", "TEXT", 'What there is: "Ana is a hero with 2 coins."')] = None,
    when: Annotated[Texts, _flag("--when", "TEXT", 'What happens: "Ana takes 3 damage."')] = None,
    choosing: Annotated[Texts, _flag("--choosing", "TEXT", 'Answers to its choices, in order: "yes, Ben"')] = None,
    rolling: Annotated[Texts, _flag("--rolling", "TEXT", 'What its dice show, in order: "6, 2"')] = None,
    then: Annotated[Texts, _flag("--then", "TEXT", "The claim to judge. Without one, outcomes are listed.")] = None,
    refused: Annotated[Texts, _flag("--refused", "TEXT", "The claim that this action is now illegal.")] = None,
    prefer: Annotated[Texts, _flag("--prefer", "TEXT", 'Settle a rule that has two readings: "Rest [card]"')] = None,
    every: Annotated[bool, typer.Option("--all", help="Trace every listed outcome, not just the first few.")] = False,
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Find a ruling and run it, or run a new situation.

    A situation is written in the game's own words, as a ruling is. Each of its flags may be repeated.
    """
    texts = {"given": given, "when": when, "choosing": choosing, "rolling": rolling}
    texts |= {"then": then, "refused": refused, "prefer": prefer}
    # Typer keeps the order of one flag's values, but a claim between two --when flags needs the order across flags.
    values = {name: iter(each or ()) for name, each in texts.items()}
    parts = [(name, next(values[name])) for name in _flags(context.obj) if name in values]
    words = " ".join(question) if question else None
    return lambda: commands.ask(game, options or (), output is Format.JSON, words, parts, every)


@app.command()
def explain(
    game: GameName,
    name: Annotated[list[str], typer.Argument(metavar="NAME", help="A card, rule or other declaration.")],
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Read a card or rule back, as it was understood."""
    return lambda: commands.explain(game, options or (), output is Format.JSON, " ".join(name))


@app.command("compile")
def compile_(
    game: GameName,
    name: Annotated[
        Texts, typer.Argument(metavar="NAME", help="Show only this card, rule or other declaration.")
    ] = None,
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Show the compiled form of a game, which is not stable."""
    return lambda: commands.compile_(game, options or (), output is Format.JSON, " ".join(name) if name else None)


def _flags(arguments: Sequence[str]) -> Iterator[str]:
    """The name of each flag that takes a value, in the order typed."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        name, equals, _ = word.removeprefix("--").partition("=")
        if word.startswith("--") and name not in ("all", "help", "version"):
            yield name
            if not equals:
                next(words, None)


def _dispatch(arguments: list[str]) -> int:
    try:
        work = app(arguments or ["--help"], prog_name="rulewright", standalone_mode=False, obj=arguments)
    except Exception as error:
        # Where the class of usage errors lives depends on the version of typer.
        if not hasattr(error, "format_message"):
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "rulewright")
        message = error.format_message()
        stop = "" if message.endswith((".", "?")) else "."
        raise RulewrightError(f"{message}{stop} See '{command} --help'.") from None
    status: int = work() if callable(work) else work
    return status


def run(arguments: Sequence[str]) -> int:
    """Do what the arguments ask, and give the exit status."""
    as_json = ("--format", "json") in pairwise(arguments) or "--format=json" in arguments
    return guarded(lambda: _dispatch(list(arguments)), as_json)


def main() -> None:
    # Either is None if it was closed before the program began.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
