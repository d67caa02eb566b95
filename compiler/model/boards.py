"""The shapes of boards: grids of squares or hexes, and graphs of named spaces."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Shape = Literal["orthogonal", "diagonal", "hexagonal", "flat-topped", "graph"]
Cell = tuple[int, int]

# Each way to step, clockwise. North is toward row 1. Hexes are stepped through on slanting axes.
_STEPS: dict[Shape, dict[str, Cell]] = {
    "orthogonal": {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)},
    "diagonal": {
        **{"north": (0, -1), "northeast": (1, -1), "east": (1, 0), "southeast": (1, 1)},
        **{"south": (0, 1), "southwest": (-1, 1), "west": (-1, 0), "northwest": (-1, -1)},
    },
    "hexagonal": {
        **{"northeast": (1, -1), "east": (1, 0), "southeast": (0, 1)},
        **{"southwest": (-1, 1), "west": (-1, 0), "northwest": (0, -1)},
    },
    "flat-topped": {
        **{"north": (0, -1), "northeast": (1, -1), "southeast": (1, 0)},
        **{"south": (0, 1), "southwest": (-1, 1), "northwest": (-1, 0)},
    },
    "graph": {},
}


@dataclass(frozen=True, eq=False)
class Grid:
    """A graph is one row of `spaces`, each a name and a kind. Its `paths` lead forward, and back unless one-way.

    A step cannot be taken onto one of the `blockers`. A grid of hexes with a `side` is itself a hexagon.
    """

    columns: int
    rows: int
    kind: str
    shape: Shape
    pieces: frozenset[str]
    blockers: frozenset[str]
    side: int = 0
    has_facing: bool = False
    has_open_edges: bool = False
    spaces: tuple[tuple[str, str], ...] = ()
    paths: tuple[tuple[str, str], ...] = ()
    one_way: frozenset[tuple[str, str]] = frozenset()
    is_track: bool = False

    @property
    def is_hexagonal(self) -> bool:
        return self.shape in ("hexagonal", "flat-topped")

    @property
    def directions(self) -> tuple[str, ...]:
        return tuple(_STEPS[self.shape])

    def _slanted(self, column: int, row: int, sign: int = 1) -> Cell:
        """Even rows are half a hex to the right; on a flat-topped grid, even columns are half a hex down."""
        if self.shape == "hexagonal":
            return column - sign * ((row - 1) // 2), row
        return (column, row - sign * ((column - 1) // 2)) if self.shape == "flat-topped" else (column, row)

    def step(self, cell: Cell, direction: str) -> Cell:
        (x, y), (across, down) = self._slanted(*cell), _STEPS[self.shape][direction]
        return self._slanted(x + across, y + down, -1)

    def hexes_apart(self, one: Cell, other: Cell) -> int:
        (x, y), (other_x, other_y) = self._slanted(*one), self._slanted(*other)
        return max(abs(x - other_x), abs(y - other_y), abs(x + y - other_x - other_y))

    def centre(self, cell: Cell) -> tuple[float, float]:
        """As it would be drawn, with a step of 1 between neighbours in a row or a column."""
        x, y = self._slanted(*cell)
        if self.shape == "hexagonal":
            return x + y / 2, y * 3**0.5 / 2
        return (x * 3**0.5 / 2, y + x / 2) if self.shape == "flat-topped" else (x, y)

    def has(self, column: int, row: int) -> bool:
        is_within = 1 <= column <= self.columns and 1 <= row <= self.rows
        return is_within and (not self.side or self.hexes_apart((column, row), (self.side, self.side)) < self.side)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        every = ((column + 1, row + 1) for row in range(self.rows) for column in range(self.columns))
        return tuple(cell for cell in every if self.has(*cell))

    @cached_property
    def connections(self) -> dict[str, tuple[str, ...]]:
        """Where a step from each space of a graph leads, to begin with."""
        found: dict[str, dict[str, None]] = {name: {} for name, _ in self.spaces}
        for start, end in self.paths:
            found[start][end] = None
            if (start, end) not in self.one_way:
                found[end][start] = None
        return {name: tuple(ends) for name, ends in found.items()}
