"""The `grid` and `board` declarations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import cast

from ...dsl import limits
from ...dsl.diagnostics import Span, TextError, problem
from ...dsl.syntax import Line, Tokens, span_of, spell, split_on
from ...dsl.words import number_value
from ..model.boards import Grid, Shape
from ..model.program import Block, Kind
from .blocks import Entry, name_of, plain_name
from .kinds import Kinds

GRID_FORM = "grid NAME, 8 by 8, of SQUARES, for KINDS, diagonal' or '..., orthogonal' or '..., hexagonal"
_BOARD_FORM = "board NAME, of SPACES, for KINDS:', with lines such as 'Dock: Mill, Inn' or 'Dock - Mill - Inn"
_OPTIONS = "After that may come ', with facing', ', with open edges' and ', blocked by KINDS' (or 'nothing')."
_SWITCHES = {"with facing": "has_facing", "with open edges": "has_open_edges"}
_LINKS, _ARROWS = ("-", "–", "—"), (">", "→")


def _said(tokens: Tokens) -> str:
    return " ".join("#" if type(number_value(token)) is int else token.text.lower() for token in tokens)


def _numbers(tokens: Tokens) -> list[int]:
    return [number for token in tokens if type(number := number_value(token)) is int]


def _wrong(sort: str, span: Span) -> TextError:
    hint = f"Write '{GRID_FORM}'. {_OPTIONS}" if sort == "grid" else f"Write '{_BOARD_FORM}'."
    return problem("syntax", f"This is not how a {sort} is declared.", span, hint)


def _too_large(sort: str, span: Span) -> TextError:
    message = f"A {sort} has from 1 to {limits.SQUARES} {'squares' if sort == 'grid' else 'spaces'}."
    return problem("limit", message, span, f"Write '{GRID_FORM if sort == 'grid' else _BOARD_FORM}'.")


def _kinds_of(pieces: list[Tokens], sort: str, span: Span) -> tuple[Tokens, Tokens]:
    """The words after "of" and after "for"."""
    if [_said(each[:1]) if each[1:] else "" for each in pieces[:2]] != ["of", "for"]:
        raise _wrong(sort, span)
    return pieces[0][1:], pieces[1][1:]


def _blocked(grid: Grid, option: Tokens, kinds: Kinds) -> Grid | None:
    if _said(option[:2]) != "blocked by" or not option[2:]:
        return None
    blockers = frozenset[str]() if _said(option[2:]) == "nothing" else kinds.type_of(option[2:])
    if not blockers <= grid.pieces:
        message = f"'{spell(option[2:])}' can never be on it."
        raise problem("type-mismatch", message, span_of(option[2:]), "Add that kind after 'for'.")
    return replace(grid, blockers=blockers)


def read_grid(entry: Entry, tokens: Tokens, kinds: Kinds) -> tuple[str, Grid]:
    (name, *pieces), span = split_on(tokens[1:], ","), span_of(tokens)
    size = _said(pieces[0]).replace("# on # side", "# on a side") if pieces else ""
    if size not in ("# by #", "# on a side"):
        raise _wrong("grid", span)
    square, standing = _kinds_of(pieces[1:], "grid", span)
    side = _numbers(pieces[0])[0] * (size != "# by #")
    columns, rows = _numbers(pieces[0]) if size == "# by #" else (2 * side - 1,) * 2
    shapes = sorted(_said(each) for each in pieces[3:] if not each[1:])
    if shapes not in (["orthogonal"], ["diagonal"], ["hexagonal"], ["flat-topped", "hexagonal"]):
        raise _wrong("grid", span)
    if min(columns, rows) < 1 or columns * rows > limits.SQUARES:
        raise _too_large("grid", span)
    kind, holders = kinds.named(square), kinds.type_of(standing)
    grid = Grid(columns, rows, kind.id, cast(Shape, shapes[0]), holders, holders, side)
    if side and not grid.is_hexagonal:
        raise problem("syntax", "Only a hexagonal grid is measured by its side.", span, "Write '8 by 8'.")
    for option in (each for each in pieces[3:] if each[1:]):
        switch = _SWITCHES.get(_said(option))
        if (changed := replace(grid, **{switch: True}) if switch else _blocked(grid, option, kinds)) is None:  # type: ignore[arg-type]
            raise problem("syntax", "This is not something that a grid can say.", span_of(option), _OPTIONS)
        grid = changed
    return plain_name(entry, name, GRID_FORM), grid


class Graph:
    """A `board`. Its spaces must be known before the kinds are closed, and its other kinds only afterwards."""

    def __init__(self, entry: Entry, kinds: Kinds) -> None:
        self.entry, self.kinds, span = entry, kinds, entry.block.span
        name, *pieces = split_on(entry.head, ",")
        entry.block.name = plain_name(entry, name, _BOARD_FORM)
        space, self.standing = _kinds_of(pieces, "board", span)
        self.kind = kinds.named(space)
        self.spaces: dict[str, Kind] = {}
        self.paths: dict[tuple[str, str], bool] = {}
        tracks = [each for each in pieces[2:] if _said(each) in ("# in a line", "# in a loop")]
        self.options, self.is_track = [each for each in pieces[2:] if each not in tracks[:1]], bool(tracks)
        if tracks:
            self._number(_numbers(tracks[0])[0], _said(tracks[0]).endswith("loop"), span)
        for line in (each for top in entry.lines for each in top.walk()):
            self._read(line)
        if not 0 < len(self.spaces) <= limits.SQUARES:
            raise _too_large("board", span)

    def _number(self, count: int, is_loop: bool, span: Span) -> None:
        if count > limits.SQUARES:
            raise _too_large("board", span)
        names = [self._space(f"{self.kind.name} {number + 1}", span) for number in range(count)]
        self.paths |= dict.fromkeys(pairwise(names + names[:1] * (is_loop and count > 1)), False)

    def _space(self, name: str, span: Span) -> str:
        """One that is declared as a card has its numbers and text."""
        kind = self.kinds.by_keys.get(self.kinds.words.keys(name))
        if kind is None:
            kind = Kind(name, name, Block("kind", name, span, basis=self.entry.block.basis), (self.kind.id,))
            kind.is_name = True
            self.kinds.add(kind, name, span)
        if not (kind.is_card or kind.is_name) or self.kind.id not in self.kinds.ancestors(kind.parents):
            message = f"'{name}' is already declared, and is not one {self.kind.name}."
            raise problem("duplicate-name", message, span, "Rename one of them.")
        return self.spaces.setdefault(kind.name, kind).name

    def _named(self, tokens: Tokens, line: Line) -> str:
        is_plain = all(token.sort in ("word", "number", "possessive") for token in tokens)
        if not tokens or not (is_plain or [token.sort for token in tokens] == ["string"]):
            hint = "Write 'Dock: Mill, Inn', 'Dock - Mill - Inn' or 'Dock -> Mill'. Put a name with marks in quotes."
            raise problem("syntax", "This does not name a space.", span_of(tokens) if tokens else line.span, hint)
        return self._space(name_of(tokens), span_of(tokens))

    def _read(self, line: Line) -> None:
        if line.error:
            raise TextError(line.error)
        if line.sentences[1:]:
            raise problem("syntax", "A line of a board has no full stop in it.", line.span, "Put the name in quotes.")
        for start, end, is_one_way in self._links(line) if line.tokens else ():
            if start == end:
                raise problem("syntax", f"This joins {start} to itself.", line.span, "Name another space.")
            self.paths[start, end] = is_one_way and self.paths.get((start, end), True)

    def _links(self, line: Line) -> Iterator[tuple[str, str, bool]]:
        first, *lists = split_on(line.tokens, ":")
        if len(lists) == 1:
            start = self._named(first, line)
            yield from ((start, self._named(each, line), False) for each in split_on(lists[0], ",") if each)
            return
        last = None
        for stretch in split_on(line.tokens, *_ARROWS):
            shaft = bool(stretch) and stretch[-1].text in _LINKS and stretch[-1] is not line.tokens[-1]
            names = [self._named(each, line) for each in split_on(stretch[: len(stretch) - shaft], *_LINKS)]
            yield from [(last, names[0], True)] if last else ()
            yield from ((start, end, False) for start, end in pairwise(names))
            last = names[-1]

    def grid(self) -> Grid:
        grid = Grid(
            len(self.spaces),
            1,
            self.kind.id,
            "graph",
            self.kinds.type_of(self.standing),
            frozenset(),
            spaces=tuple((name, kind.id) for name, kind in self.spaces.items()),
            paths=tuple(self.paths),
            one_way=frozenset(path for path, is_one_way in self.paths.items() if is_one_way),
            is_track=self.is_track,
        )
        for option in self.options:
            if (changed := _blocked(grid, option, self.kinds)) is None:
                hint = "After its kinds may come ', 20 in a line', ', 20 in a loop' and ', blocked by KINDS'."
                where = span_of(option) if option else self.entry.block.span
                raise problem("syntax", "This is not something that a board can say.", where, hint)
            grid = changed
        return grid
