"""The examples mean the same under other names, even names that core English also uses."""

import re

import pytest
from support import EXAMPLES, compile_text

from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling

RENAMINGS = [
    ("skirmish", "hero:player heroes:players mob:target coin:action_point rank:order deck:supply"),
    ("skirmish", "damage:attack price:cost warded:face_down downed:out hand:reserve turn:move spell:effect"),
    ("skirmish", "cards:dice card:die shield:counter table:play_area power:value Ana:May Ben:Will"),
    ("delve", "tool:card focus:action depth:time piercing:true Icons:Main allowance:number Ida:Red"),
]


@pytest.mark.parametrize(("example", "renaming"), RENAMINGS)
def test_every_ruling_still_passes(example, renaming):
    text = (EXAMPLES / f"{example}.rules").read_text(encoding="utf-8")
    for pair in renaming.split():
        old, new = pair.replace("_", " ").split(":")
        text, count = re.subn(rf"\b{old}(s?)\b", rf"{new}\1", text, flags=re.IGNORECASE)
        assert count
    game = compile_text(text)
    assert game.diagnostics() == []
    machine = Machine(game.program)
    assert {run_ruling(ruling, machine).status for ruling in game.rulings()} == {"passed"}
