"""What the workbench is given to draw of a board."""

from support import compile_text

from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.filming import FilmedTrial

WORLD = """kind hex:
    status flooded
kind town
kind player:
    zone army, of units, active
kind unit
kind cart:
    counter crate
kind ridge
period turn, of a unit
grid field, 2 on a side, of hexes, for units and ridges, hexagonal, with facing
board county, of towns, for carts: Dock - Mill -> Inn
"""


def last_scene(given, when):
    game = compile_text("", WORLD)
    trial = FilmedTrial(game.question(f"given: {given}\nwhen: {when}", "question"), Machine(game.program))
    trial.result()
    return trial.film(trial.outcome(trial.ends[0], None))[-1]


def test_figures_terrain_and_marked_spaces_are_told_apart():
    given = "Ana is a player. Pike is a unit in Ana's army. Pike is on hex (2, 2), facing east."
    given += " Tor is a ridge on hex (1, 2)."
    spots = {each.name: each.spot for each in last_scene(given, "Hex (2, 1) becomes flooded.").things if each.spot}
    assert {name: (spot.look, spot.facing, spot.holder) for name, spot in spots.items()} == {
        "Pike": ("figure", "east", "Ana"),
        "Tor": ("terrain", "", ""),
        "hex (2, 1)": ("space", "", ""),
    }


def test_a_graph_has_the_paths_that_it_has_now():
    boards = last_scene("Dray is a cart in Dock.", "Disconnect Dock from Mill.").boards
    (county,) = (each for each in boards if each.spaces)
    assert (county.spaces, county.paths) == (("Dock", "Mill", "Inn"), ((1, 2),))
