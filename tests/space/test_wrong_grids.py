"""Grid text that must not compile."""

import pytest
from support import FILE, faults

KINDS = "kind square\nkind goat:\n    counter splash\nkind ghost:\n    counter chill\nperiod round\n"
FIELD = KINDS + "grid field, 4 by 4, of squares, for goats, diagonal\n"

# Each entry is the declaration, the fault's code, and words that its message or hint must hold.
DECLARATIONS = {
    "no metric": ("grid field, 4 by 4, of squares, for goats", "syntax", "orthogonal"),
    "unknown metric": ("grid field, 4 by 4, of squares, for goats, triangular", "syntax", "hexagonal"),
    "no size": ("grid field, of squares, for goats, diagonal", "syntax", "8 by 8"),
    "one side": ("grid field, 4, of squares, for goats, diagonal", "syntax", "8 by 8"),
    "a fraction": ("grid field, 4.5 by 4, of squares, for goats, diagonal", "syntax", "8 by 8"),
    "no pieces": ("grid field, 4 by 4, of squares, diagonal", "syntax", "for KINDS"),
    "no squares": ("grid field, 0 by 4, of squares, for goats, diagonal", "limit", "from 1"),
    "too many squares": ("grid field, 9999 by 9999, of squares, for goats, diagonal", "limit", "squares"),
    "unknown square kind": ("grid field, 4 by 4, of tiles, for goats, diagonal", "unknown-word", "tile"),
    "unknown piece kind": ("grid field, 4 by 4, of squares, for sheep, diagonal", "unknown-word", "sheep"),
    "two metrics": ("grid field, 4 by 4, of squares, for goats, diagonal, hexagonal", "syntax", "hexagonal"),
    "a side of squares": ("grid field, 4 on a side, of squares, for goats, diagonal", "syntax", "8 by 8"),
    "unknown option": ("grid field, 4 by 4, of squares, for goats, diagonal, with hills", "syntax", "with facing"),
    "blocked by what is never on it": (
        "grid field, 4 by 4, of squares, for goats, diagonal, blocked by ghosts",
        "type-mismatch",
        "after 'for'",
    ),
    "a board of no spaces": ("board moor, of squares, for goats", "limit", "Dock: Mill, Inn"),
    "a board for nothing": ("board moor, of squares: Fen - Tor", "syntax", "for KINDS"),
    "a space joined to itself": ("board moor, of squares, for goats: Fen - Fen", "syntax", "itself"),
    "a path to nowhere": ("board moor, of squares, for goats: Fen -> ", "syntax", "name a space"),
    "a space that is a kind": ("board moor, of squares, for goats: Fen - ghost", "duplicate-name", "Rename"),
    "too long a track": ("board moor, of squares, for goats, 99999999 in a loop", "limit", "spaces"),
    "facing on a graph": ("board moor, of squares, for goats, with facing: Fen - Tor", "syntax", "in a loop"),
}

SENTENCES = {
    "placing what no grid is for": ("put each ghost on square (1, 1)", "ghost"),
    "placing on a piece": ("put a goat on a goat", "goat"),
    "placing on several squares": ("put a goat on each square", "one place"),
    "ranking what no grid is for": ("the ghost nearest to square (1, 1) gains 1 chill", "never on a grid"),
    "stepping toward what no grid is for": ("move a goat 1 square toward a ghost", "ghost"),
    "counting steps in pieces": ("move a goat 2 ghosts toward square (1, 1)", "ghosts"),
    "one coordinate": ("put a goat on square (1)", "square"),
}


def rule(effect):
    return f"rule Odd:\n    At the start of each round, {effect}."


@pytest.mark.parametrize("name", DECLARATIONS)
def test_a_wrong_declaration_is_reported_at_its_line(name):
    text, code, words = DECLARATIONS[name]
    (fault,) = faults(text, KINDS)
    assert (fault.code, fault.span.file, fault.span.line) == (code, FILE, 1)
    assert words in f"{fault.message} {fault.hint}"


def test_a_grid_cannot_be_declared_twice():
    (fault,) = faults("grid field, 2 by 2, of squares, for goats, orthogonal", FIELD)
    assert fault.code == "duplicate-name"


@pytest.mark.parametrize("name", SENTENCES)
def test_a_wrong_sentence_is_reported_at_its_line(name):
    effect, words = SENTENCES[name]
    (fault,) = faults(rule(effect), FIELD)
    assert (fault.span.file, fault.span.line) == (FILE, 2)
    assert words in f"{fault.message} {fault.hint}"


def test_grid_phrases_need_a_grid():
    text = rule("each goat adjacent to a goat gains 1 splash")
    assert faults(text, FIELD) == []
    assert [fault.span.line for fault in faults(text, KINDS)] == [2]
