"""What to show for the words under the pointer: how their line was read, and what they stand for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...compiler.explain.readback import read_back
from ...compiler.explanations import ExplainedAbility, Explanation, explain
from ...compiler.model.program import Block
from ...dsl.diagnostics import RulewrightError, Span
from ...dsl.parser import split_lines
from ..loaded import LoadedGame
from ..output.page import printable
from .symbols import Symbol, Use

_MOST_LINES = 30
# The steps of a ruling that have no read-back.
_UNREAD = ("given", "stops")


class Section(NamedTuple):
    title: str
    lines: list[str]


def _explanation(game: LoadedGame, block: Block) -> Explanation | None:
    with suppress(RulewrightError):
        told = explain(game.compiled, block.title)
        return next((each for each in (told, *told.others) if (each.file, each.line) == block.span[:2]), None)
    return None


def _ability(ability: ExplainedAbility) -> Iterator[str]:
    if ability.status != "understood":
        yield f"{ability.status.capitalize()}. {ability.when}"
    yield from ability.lines
    if ability.status == "understood" and ability.when:
        yield f"({ability.when})"


def _whole(game: LoadedGame, symbol: Symbol) -> Section:
    block = symbol.block
    told = block and _explanation(game, block)
    if not block or not told:
        lines = split_lines(game.texts.get(symbol.span.file, ""))[symbol.span.line - 1 : symbol.span.line]
        inside = [line.raw() for line in block.lines] if block else []
        holder = game.compiled.program.block_at(symbol.span)
        where = f" in {holder.sort} {holder.title}" if holder and holder.span.line != symbol.span.line else ""
        return Section(f"Declared{where}", [*(line.strip() for line in lines), *inside])
    lines = [*(f"{name}: {value}" for name, value in told.numbers), *told.notes]
    lines += [f"This is {told.basis}: the source does not state it."] * (told.basis != "stated")
    lines += [line for ability in told.abilities for line in _ability(ability)]
    sort = told.kind if told.sort == "card" and told.kind else told.sort
    return Section(f"{sort} {told.name}" + (f" ({told.source})" if told.source else ""), lines)


def _reading(game: LoadedGame, block: Block, line: int) -> list[str]:
    """The read-back of the ability, or of the ruling's step, that a line is part of."""
    top = next((each for each in block.lines if any(inner.span.line == line for inner in each.walk())), None)
    if top is None:
        return []
    own = {each.span.line for each in top.walk()}
    if block.sort == "ruling":
        entry = next(each for each in game.compiled.ruling_entries if each.block is block)
        steps = [step for step in game.compiled.ruling(entry).steps if step.span.line in own]
        meant = [step.effect if step.sort == "when" else step.value for step in steps if step.sort not in _UNREAD]
        return [read_back([each], game.compiled.program) for each in meant]
    if block.sort == "convention":
        with suppress(RulewrightError):
            return [*explain(game.compiled, top.text).notes]
    told = _explanation(game, block)
    abilities = [each for each in told.abilities if not each.inherited_from] if told else []
    said = " ".join(top.text.split()).rstrip(".")
    found = [each for each in abilities if each.line in own]
    found = found or [each for each in abilities if said in " ".join(each.text.split())]
    return [text for ability in found for text in _ability(ability)]


def hover(game: LoadedGame, place: Span, use: Use | None) -> list[Section]:
    block = game.compiled.program.block_at(place)
    sections = []
    is_own_name = use is not None and use.role == "declaration" and use.symbol.block is block
    if block and not is_own_name and (lines := _reading(game, block, place.line)):
        sections.append(Section("Read as", lines))
    if use:
        sections.append(_whole(game, use.symbol))
    elif block and not sections and block.span.line == place.line and _explanation(game, block):
        sections.append(_whole(game, Symbol("class", block.span, block)))
    return [
        Section(printable(title), [*map(printable, lines[:_MOST_LINES]), *["..."] * (len(lines) > _MOST_LINES)])
        for title, lines in sections
    ]
