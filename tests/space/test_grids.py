"""What the grid phrases mean, in a game of their own."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import ask, judge

FIELD = (Path(__file__).parent / "field.rules").read_text(encoding="utf-8")
CART = "Dray is a cart on square (3, 3)."
GOATS = "Nan is a goat on square (1, 1). Bill is a goat on square (4, 2). Kid is a goat on square (9, 7)."
PLOTS = "Ida and Joe are farmers. Pea is a seed on bed (1, 1) in Ida's plot."

# Each entry is a situation, an amount, and what it must come to.
AMOUNTS = {
    "squares in the grid": ("Nan is a goat.", "the number of squares", 63),
    "squares on the edge": ("Nan is a goat.", "the number of squares on the edge", 28),
    "squares in a column": ("Nan is a goat.", "the number of squares in column 2", 7),
    "squares in some rows": ("Nan is a goat.", "the number of squares in row 6 or more", 18),
    "a footprint": (CART, "the number of squares under Dray", 9),
    "a footprint's neighbours": (CART, "the number of squares adjacent to Dray", 16),
    "neighbours in a corner": ("Dray is a cart on square (1, 1).", "the number of squares adjacent to Dray", 7),
    "within includes the footprint": (CART, "the number of squares within 1 of Dray", 25),
    "empty squares": (f"{CART} Nan is a goat on square (9, 1).", "the number of empty squares", 53),
    "a shared square counts once": (f"{CART} Nan is a goat on square (4, 4).", "the number of occupied squares", 9),
    "a diagonal is one step": (GOATS, "the distance from Nan to Kid", 8),
    "distance to a footprint's near side": (f"{CART} Nan is a goat on square (8, 4).", "Nan's distance to Dray", 3),
    "distance from a footprint": (f"{CART} Nan is a goat on square (8, 4).", "Dray's distance to Nan", 3),
    "distance between footprints": (f"{CART} Van is a cart on square (7, 5).", "Dray's distance to Van", 2),
    "distance under a footprint": (f"{CART} Nan is a goat on square (5, 5).", "Nan's distance to Dray", 0),
    "a column": (GOATS, "Bill's column", 4),
    "a row": (GOATS, "Bill's row", 2),
    "a grid for each holder": (PLOTS, "the number of beds", 12),
    "one holder's grid": (PLOTS, "the number of beds in Joe's plot", 6),
    "orthogonal neighbours": (PLOTS, "the number of beds adjacent to Pea", 2),
    "orthogonal distance": (PLOTS, "the distance from Pea to bed (3, 2) in Ida's plot", 3),
    "a path round a wall": (
        "Nan is a goat on square (1, 1). Square (2, 1) is muddy. Square (2, 2) is muddy. Square (2, 3) is muddy.",
        "the length of the shortest path from Nan to square (3, 1) through non-muddy squares",
        6,
    ),
    "a path may end on a closed square": (
        "Nan is a goat on square (1, 1). Square (3, 1) is muddy.",
        "the length of the shortest path from Nan to square (3, 1) through non-muddy squares",
        2,
    ),
}

# Each entry is a situation, what happens, what is then so, and what is then not so.
OUTCOMES = {
    "adjacent is not on": (
        f"{CART} Nan is a goat on square (4, 4).",
        "",
        "Nan is under Dray",
        "Nan is adjacent to Dray",
    ),
    "exact distance": (GOATS, "", "Bill is 3 squares from Nan", "Bill is 4 squares from Nan"),
    "within": (GOATS, "", "Bill is within 3 squares of Nan", "Bill is within 2 squares of Nan"),
    "off the grid is not near": (
        f"{GOATS} Stray is a goat.",
        "",
        "Stray is not within 99 squares of Nan",
        "Stray is more than 1 square from Nan",
    ),
    "two holders' grids do not touch": (
        f"{PLOTS} Bean is a seed on bed (2, 1) in Joe's plot. Oat is a seed on bed (2, 1) in Ida's plot.",
        "",
        "Oat is adjacent to Pea",
        "Bean is adjacent to Pea",
    ),
    "lines": (GOATS, "", "Nan is in the same row as square (7, 1)", "Nan is in the same column as Bill"),
    "a footprint on the far edge": (
        f"{CART} Van is a cart on square (7, 2).",
        "",
        "Van is on the edge",
        "Dray is on the edge",
    ),
    "nearest": (
        GOATS,
        "The goat other than (Nan) nearest to Nan gains 1 splash.",
        "Bill has 1 splash",
        "Kid has 1 splash",
    ),
    "farthest": (GOATS, "The goat farthest from Nan gains 1 splash.", "Kid has 1 splash", "Bill has 1 splash"),
    "placing leaves the old square": (
        GOATS,
        "Put Nan on square (6, 6).",
        "Nan is on square (6, 6)",
        "Square (1, 1) is occupied",
    ),
    "swap": (GOATS, "Swap Nan with Kid.", "Nan is on square (9, 7) and Kid is on square (1, 1)", "Bill has a step"),
    "swap with nobody": (
        "Nan is a goat on square (1, 1).",
        "Swap Nan with a goat other than Nan.",
        "Nan is on square (1, 1)",
        "Nan has a step",
    ),
    "leaving the grid": (GOATS, "Remove Nan from the grid.", "Square (1, 1) is empty", "Nan is removed"),
    "leaving the game": (GOATS, "Remove Nan from the game.", "Square (1, 1) is empty", "Kid is removed"),
    "a piece out of play covers nothing": (
        CART,
        "Put Dray into the barn.",
        "Square (4, 4) is empty",
        "A square is occupied",
    ),
    "each step is a move": (
        "Nan is a goat on square (1, 1). Square (2, 2) is muddy.",
        "Move Nan 3 squares toward square (7, 7).",
        "Nan is on square (4, 4) and Nan has 3 steps and 1 splash",
        "Nan has 2 splashes",
    ),
    "placing skips the squares between": (
        "Nan is a goat on square (1, 1). Square (2, 2) is muddy.",
        "Put Nan on square (3, 3).",
        "Nan has 1 step",
        "Nan has a splash",
    ),
    "steps stop at the goal": (
        "Nan is a goat on square (1, 1).",
        "Move Nan 5 squares toward square (3, 3).",
        "Nan is on square (3, 3) and Nan has 2 steps",
        "Nan has 5 steps",
    ),
    "steps stop beside a piece": (
        "Nan is a goat on square (1, 1). Bill is a goat on square (4, 4).",
        "Move Nan 5 squares toward Bill.",
        "Nan is on square (3, 3)",
        "Nan is under Bill",
    ),
    "through opens occupied squares": (
        "Nan is a goat on square (1, 1). Bill is a goat on square (2, 2).",
        "Move Nan 2 squares toward square (7, 7) through non-muddy squares.",
        "Nan is on square (3, 3)",
        "Nan is on square (1, 1)",
    ),
    "through closes other squares": (
        "Nan is a goat on square (1, 1). Square (2, 2) is muddy.",
        "Move Nan 2 squares toward square (7, 7) through non-muddy squares.",
        "Nan is on square (1, 1)",
        "Nan has a step",
    ),
    "the edge stops a retreat": (
        "Nan is a goat on square (1, 1). Bill is a goat on square (2, 2).",
        "Move Nan 2 squares away from Bill.",
        "Nan is on square (1, 1)",
        "Nan has a step",
    ),
    "a footprint needs all its new squares": (
        "Dray is a cart on square (1, 1). Nan is a goat on square (4, 2).",
        "Move Dray 1 square toward square (7, 7).",
        "Dray's column is 1",
        "Nan is under Dray",
    ),
    "a footprint is not in its own way": (
        "Dray is a cart on square (1, 1).",
        "Move Dray 1 square toward square (7, 7).",
        "Dray's column is 2 and Dray's row is 2",
        "Square (1, 1) is occupied",
    ),
}


def answer(steps):
    return ask("", steps, FIELD)


@pytest.mark.parametrize("name", AMOUNTS)
def test_an_amount_on_the_grid(name):
    given, amount, expected = AMOUNTS[name]
    result = judge("", f"given: {given}\naverage {expected}: {amount}.", FIELD)
    assert (result.status, result.reason) == ("passed", "")


@pytest.mark.parametrize("name", OUTCOMES)
def test_an_outcome_on_the_grid(name):
    given, when, so, not_so = OUTCOMES[name]
    steps = f"given: {given}\n" + (f"when: {when}\n" if when else "")
    assert [answer(f"{steps}then: {claim}.").verdict for claim in (so, not_so)] == ["always", "never"]


@pytest.mark.parametrize(("chooser", "kind"), [("", "tie"), (", as Nan chooses", "choice")])
def test_equally_good_steps_are_a_tie_unless_someone_chooses(chooser, kind):
    found = answer(
        "given: Nan is a goat on square (1, 4).\n"
        f"when: Move Nan 1 square toward square (9, 4){chooser}.\n"
        "then: Nan is in row 4."
    )
    assert (found.verdict, found.outcome_count) == ("depends", 3)
    assert [each.kind for each in found.depends_on] == [kind]


def test_two_equally_near_pieces_are_a_tie():
    found = answer(
        "given: Nan is a goat on square (1, 1). Bill is a goat on square (5, 1).\n"
        "when: The goat nearest to square (3, 1) gains 1 splash.\n"
        "then: Nan has 1 splash."
    )
    assert (found.verdict, [each.kind for each in found.depends_on]) == ("depends", ["tie"])


def test_a_random_square_has_exact_odds():
    found = answer(
        "given: Nan is a goat on square (1, 1).\n"
        "when: Put Nan on a random square adjacent to Nan.\n"
        "then: Nan is in column 2."
    )
    assert found.probability == Fraction(2, 3)


def test_a_square_is_chosen_by_its_coordinates():
    steps = (
        "given: Nan is a goat on square (2, 2).\n"
        "when: Nan moves to an empty square adjacent to Nan.\n"
        "choosing: {}\n"
        "then: Nan is on square (1, 3)."
    )
    assert [judge("", steps.format(pick), FIELD).status for pick in ("(1, 3)", "(3, 1)")] == ["passed", "failed"]


def test_a_distance_that_no_path_covers_is_not_guessed():
    found = answer(
        "given: Nan is a goat on square (1, 1). Stray is a goat.\n"
        "when: Nan gains splashes equal to the distance from Nan to Stray.\n"
        "then: Nan has no splashes."
    )
    assert found.verdict == "inconclusive"
    assert "distance" in found.summary


@pytest.mark.parametrize("given", ["Nan is a goat on square (10, 1).", "Dray is a cart on square (8, 1)."])
def test_a_situation_cannot_hang_over_the_edge(given):
    result = judge("", f"given: {given}\nthen: The number of squares is 63.", FIELD)
    assert result.status == "failed"
    assert "cannot be set up" in result.reason


def test_a_footprint_is_never_put_over_the_edge():
    found = answer(f"given: {CART}\nwhen: Put Dray on square (8, 6).\nthen: The number of squares under Dray is 4.")
    assert found.verdict in ("never", "inconclusive")
