"""The arguments of the commands that run rulings and read text back."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from . import commands
from .program import Format, GameName, Options, Output, Texts, Work, app, flag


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
    given: Annotated[Texts, flag("--given", "TEXT", 'What there is: "Ana is a hero with 2 coins."')] = None,
    when: Annotated[Texts, flag("--when", "TEXT", 'What happens: "Ana takes 3 damage."')] = None,
    choosing: Annotated[Texts, flag("--choosing", "TEXT", 'Answers to its choices, in order: "yes, Ben"')] = None,
    rolling: Annotated[Texts, flag("--rolling", "TEXT", 'What its dice show, in order: "6, 2"')] = None,
    then: Annotated[Texts, flag("--then", "TEXT", "The claim to judge. Without one, outcomes are listed.")] = None,
    refused: Annotated[Texts, flag("--refused", "TEXT", "The claim that this action is now illegal.")] = None,
    prefer: Annotated[Texts, flag("--prefer", "TEXT", 'Settle a rule that has two readings: "Rest [card]"')] = None,
    convention: Annotated[Texts, flag("--convention", "TEXT", 'Settle a point: "the last player left wins"')] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show what was run, and a few outcomes in full.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Trace every listed outcome, not just the first few.")] = False,
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Answer a question in plain words, or run a new situation.

    A situation is written in the game's own words, as a ruling is. Each of its flags may be repeated.
    """
    texts = {"given": given, "when": when, "choosing": choosing, "rolling": rolling}
    texts |= {"then": then, "refused": refused, "prefer": prefer, "convention": convention}
    # Typer keeps the order of one flag's values, but a claim between two --when flags needs the order across flags.
    values = {name: iter(each or ()) for name, each in texts.items()}
    parts = [(name, next(values[name])) for name in _flags(context.obj) if name in values]
    words = " ".join(question) if question else None
    return lambda: commands.ask(game, options or (), output is Format.JSON, words, parts, trace, every)


@app.command()
def explain(
    game: GameName,
    name: Annotated[
        Texts, typer.Argument(metavar="NAME", help="A card, rule or other declaration. With none, every card is read.")
    ] = None,
    questions: Annotated[
        bool, typer.Option("--questions", help="Instead, draft rulings on how it works with other cards.")
    ] = False,
    save: Annotated[
        str | None, typer.Option("--save-rulings", metavar="FILE", help="Write those drafts to a new file.")
    ] = None,
    options: Options = None,
    output: Output = Format.TEXT,
) -> Work:
    """Read a card or rule back, as it was understood, and show each ability at work."""
    if not name and (questions or save is not None):
        raise typer.BadParameter("Name the card to draft rulings on.", param_hint="NAME")
    if not name:
        return lambda: commands.explain_all(game, options or (), output is Format.JSON)
    if questions or save is not None:
        return lambda: commands.questions(game, options or (), output is Format.JSON, " ".join(name), save)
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
        if word.startswith("--") and name not in ("all", "trace", "help", "version"):
            yield name
            if not equals:
                next(words, None)
