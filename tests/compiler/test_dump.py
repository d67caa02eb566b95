import json
from functools import cache

import pytest
from properties.games import ROOT, WORKSHOP, compile_text

from rulewright.compiler.build import compile_game
from rulewright.compiler.dump import dump, dump_text
from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.sources import read_game

SKIRMISH = ROOT / "examples" / "skirmish.rules"


@cache
def skirmish():
    return compile_game(read_game(SKIRMISH))


def nodes(data):
    if isinstance(data, dict) and "node" in data:
        yield data
    for inner in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from nodes(inner)


def test_a_whole_game_is_plain_data_in_the_order_written():
    data = dump(skirmish())
    assert json.loads(json.dumps(data)) == data
    lines = [block["span"]["line"] for block in data["blocks"]]
    assert lines == sorted(lines)
    sorts = {"kind", "card", "rule", "event", "to", "action", "define", "keyword", "label", "period"}
    assert {block["sort"] for block in data["blocks"]} == sorts


def test_a_span_marks_the_words_that_a_node_came_from():
    (pick,) = (node for node in nodes(dump(skirmish(), "firebolt")) if node["node"] == "Pick")
    span, lines = pick["span"], SKIRMISH.read_text(encoding="utf-8").splitlines()
    assert lines[span["line"] - 1][span["column"] - 1 : span["end"] - 1] == "a mob"


def test_a_summary_follows_phrases_to_what_they_touch():
    (finisher,) = dump(skirmish(), "Finisher")["blocks"][0]["abilities"]
    assert "aggro" in finisher["reads"]
    assert "wound" in finisher["writes"]
    assert "aggro" not in finisher["writes"]


def test_fractions_faces_and_faults_are_shown():
    game = compile_text(f"{WORKSHOP}\ncard Half: Gain half your coins, rounded up.\ncard Dud: Frobnicate.\n")
    assert "1/2" in [node.get("value") for node in nodes(dump(game, "Half"))]
    assert dump(game, "Fate")["blocks"][0]["faces"] == [["star"], ["star", "star"], ["blank"]]
    assert dump(game, "Dud")["blocks"][0]["understood"] is False
    assert dump_text(game, "Dud").splitlines()[0].endswith("not understood")


def test_the_text_shows_each_ability_with_its_summary_and_tree():
    lines = dump_text(skirmish(), "Firebolt").splitlines()
    assert lines[0].startswith("card Firebolt  (")
    assert lines[1:3] == ["  price = 1", "  Deal 3 damage to a mob."]
    assert [line.split(":")[0].strip() for line in lines[3:5]] == ["reads", "writes"]
    assert any("Act(routine='deal N damage to victim', args=[3, $" in line for line in lines)
    assert "Firestorm" not in "".join(lines)
    assert "card Firestorm" in dump_text(skirmish())


def test_an_unknown_name_is_an_error():
    with pytest.raises(RulewrightError, match="Firebolt"):
        dump(skirmish(), "Firebold")
