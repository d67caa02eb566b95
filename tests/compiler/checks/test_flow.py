"""Each flow check, on a faulty game and on twins that settle the fault."""

from textwrap import dedent

import pytest
from support import ask, compile_text

from rulewright.compiler.checks.flow import flow_findings
from rulewright.compiler.checks.resources import Resource, resource_graph

PARTIAL = """
kind sailor:
    counter pearl
    counter red flag is a flag
    counter blue flag is a flag
    counter vigour = 5
    counter fame, at most 3
    number speed = 1
    status seasick
    zone hand, of charts
    zone table, of charts, active
kind gull:
kind chart:
zone deck, of charts, ordered
link captain, to a sailor
period round
period storm
event {who: sailor or gull} suffers {N: number} harm:
    tags: salty
    Nothing happens.
"""
FLOW = """
period game:
    Create 2 sailors.
    Create 6 charts in the deck.
    Repeat until the game ends: Take a round.
period turn, of a sailor:
    Take one action.
"""
WHOLE = PARTIAL.replace("period round", "period round:\n    Each sailor in turn takes a turn.") + FLOW
ENDED = WHOLE + "action {sailor} gives up:\n    The players lose.\n"
TRADE = "action {sailor} trades:\n    cost: Lose 1 pearl.\n"


def findings(text, world, broken=False):
    game = compile_text(text, world)
    assert bool(game.program.diagnostics) == broken, game.program.diagnostics
    return flow_findings(game.program)


def rule(line, name="Fix"):
    return f"rule {name}:\n    {line}\n"


def each_round(effect, name="Fix"):
    return rule(f"At the end of each round, {effect}.", name)


def action(*lines, verb="works"):
    return f"action {{sailor}} {verb}:\n" + "".join(f"    {line}\n" for line in lines)


def fault(line):
    return rule(line, "Fault")


DRAW = action("Put the top chart of the deck into your hand.", verb="draws")
WIN = "the players win"
# The code, what it is about, the world, the faulty text, and each addition that settles it.
CASES = {
    "cost": ("never-produced", "pearl", PARTIAL, TRADE, [each_round("each sailor gains 1 pearl")]),
    "cost met by a keyword or a phrase": (
        "never-produced",
        "pearl",
        PARTIAL,
        TRADE + "keyword Dive {N: number}:\n    Gain N pearls.\n",
        ["chart Reef:\n    Dive 2.\n", "to {sailor} dives deep:\n    The sailor gains 1 pearl.\n"],
    ),
    "cost met by a gap": (
        "never-produced",
        "pearl",
        PARTIAL,
        TRADE + each_round('gap: "the weather is not given"', "Weather"),
        [each_round('gap: "how pearls are found is not given"'), 'chart Torn:\n    gap: "its text is lost"\n'],
    ),
    "setting to nothing is no supply": (
        "never-produced",
        "pearl",
        PARTIAL,
        TRADE + action("Set your pearls to 0."),
        [action("Set your pearls to 2.", verb="restocks")],
    ),
    "requirement through a define": (
        "never-produced",
        "pearl",
        PARTIAL,
        "define {sailor} is rich:\n    The sailor has 3 or more pearls.\n" + action("requires: You are rich."),
        [each_round("each sailor gains 1 pearl")],
    ),
    "selector": (
        "never-produced",
        "seasick",
        PARTIAL,
        each_round("each seasick sailor loses 1 vigour", "Fault"),
        [action("Become seasick."), rule("Sailors with no vigour are seasick.")],
    ),
    "family": (
        "never-produced",
        "flag",
        PARTIAL,
        action("requires: You have a flag."),
        [each_round("each sailor gains 1 red flag")],
    ),
    "supplier that never runs": (
        "never-produced",
        "pearl",
        ENDED,
        TRADE + "to {sailor} dives:\n    The sailor gains 1 pearl.\n",
        [each_round("each sailor dives")],
    ),
    "link": (
        "never-produced",
        "captain",
        ENDED,
        action("requires: You are the captain."),
        [action("Become the captain.", verb="mutinies")],
    ),
    "zone": ("never-produced", "hand", ENDED, action("Put a chart in your hand into the deck."), [DRAW]),
    "zone behind a gap that only marks the lack": (
        "never-produced",
        "vault",
        ENDED,
        "kind idol:\nzone vault, of idols\n"
        + action('If the vault is empty, gap: "no idol is in the vault".', "Remove an idol in the vault.")
        + action('gap: "the tides are not given"', verb="waits"),
        [each_round("create an idol in the vault"), each_round('gap: "the idols are not listed"')],
    ),
    "kind": ("never-produced", "gull", ENDED, action("Remove a gull."), [each_round("create a gull")]),
    "counter": (
        "never-used",
        "pearl",
        PARTIAL,
        action("Gain 1 pearl.") + each_round("each sailor loses all their pearls", "Tide"),
        [TRADE, rule("Sailors with a pearl can't suffer harm."), rule("Whenever a sailor gains pearls, they win.")],
    ),
    "status": (
        "never-used",
        "seasick",
        PARTIAL,
        action("Become seasick.") + action("Stop being seasick.", verb="rests"),
        [rule("Seasick sailors can't rest.")],
    ),
    "number": (
        "never-used",
        "speed",
        PARTIAL,
        fault("Sailors have +1 speed."),
        ["kind mate is a sailor:\n    counter knot, at most its speed\n"],
    ),
    "cards of a kind that nothing names": (
        "never-used",
        "trinket",
        PARTIAL,
        "kind trinket:\ntrinket Ring:\ntrinket Comb:\n",
        [action("Remove a trinket.")],
    ),
    "card never brought in": (
        "never-used",
        "Reef",
        ENDED,
        "chart Reef:\n",
        [each_round("create a Reef in the deck")],
    ),
    "card never resolved": (
        "never-used",
        "Reef",
        ENDED,
        "chart Reef:\n    Lose 1 vigour.\n" + each_round("create a Reef in the deck", "Supply"),
        [action("Resolve the top chart of the deck.")],
    ),
    "event": (
        "never-fires",
        "Fault",
        PARTIAL,
        fault("Whenever a sailor suffers harm, they lose 1 vigour."),
        [
            each_round("each sailor suffers 1 harm"),
            "to hurt {sailor}:\n    The sailor suffers 1 harm.\n",
            'ruling "Does it hurt?":\n    given: Ana is a sailor.\n'
            "    when: Ana suffers 1 harm.\n    then: Ana has 4 vigour.\n",
        ],
    ),
    "replacement": (
        "never-fires",
        "Fault",
        ENDED,
        fault("If a sailor would suffer harm, prevent that harm."),
        [action("Suffer 1 harm.")],
    ),
    "gain": (
        "never-fires",
        "pearl",
        PARTIAL,
        fault("Whenever a sailor gains pearls, they lose 1 vigour."),
        [action("Gain 1 pearl.")],
    ),
    "tag": (
        "never-fires",
        "salty",
        ENDED,
        fault("Whenever a sailor suffers salty harm, they lose 1 vigour.") + action("Suffer 1 harm."),
        [action("Suffer 1 salty harm.", verb="swims")],
    ),
    "wrong subject": (
        "never-fires",
        "Fault",
        ENDED,
        fault("Whenever a gull suffers harm, remove it.") + action("Create a gull.", "Suffer 1 harm."),
        [each_round("each gull suffers 1 harm")],
    ),
    "period": (
        "never-fires",
        "storm",
        ENDED,
        fault("At the start of each storm, each sailor loses 1 vigour."),
        [action("Take a storm."), action("A storm starts.")],
    ),
    "entering": (
        "never-fires",
        "hand",
        ENDED,
        fault("Whenever a chart enters a sailor's hand, remove it."),
        [DRAW],
    ),
    "standing text that is never live": (
        "never-fires",
        "Reef",
        ENDED,
        "chart Reef:\n    You can't give up.\n" + each_round("create a Reef in the deck", "Supply") + DRAW,
        [action("Put a chart in your hand onto your table.")],
    ),
    "no ending": (
        "no-ending",
        "game",
        WHOLE,
        action('gap: "how the players win is not given"'),
        [action("You win.", verb="lands"), each_round("the game ends"), each_round("the players lose")],
    ),
    "pile that never empties": (
        "no-ending",
        "deck",
        ENDED,
        fault(f"As soon as the deck is empty, {WIN}."),
        [DRAW, "to burn {chart}:\n    Remove the chart.\n" + action("Burn the top chart of the deck.")],
    ),
    "counter that never falls": (
        "no-ending",
        "vigour",
        ENDED,
        fault(f"As soon as a sailor has no vigour, {WIN}."),
        [action("Lose 1 vigour."), action("Set your vigour to 0.")],
    ),
    "counter that never rises": (
        "no-ending",
        "vigour",
        ENDED,
        each_round(f"if a sailor has 9 or more vigour, {WIN}", "Fault"),
        [action("Gain 1 vigour.")],
    ),
    "ending in a phrase that nothing uses": (
        "no-ending",
        "land",
        ENDED,
        "to land:\n    The players win.\n",
        [each_round("land")],
    ),
    "things that never go": (
        "no-ending",
        "sailor",
        ENDED,
        fault(f"As soon as there is no sailor, {WIN}."),
        [action("Remove a sailor.")],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_fault_is_found(case):
    code, about, world, text, _ = CASES[case]
    (found,) = findings(text, world)
    assert (found.code, found.severity, found.status, found.witness) == (code, "warning", None, None)
    assert about in found.rules
    assert found.span.line > 0
    assert found.hint


@pytest.mark.parametrize(("case", "twin"), [(case, at) for case in CASES for at in range(len(CASES[case][4]))])
def test_settled_twin_is_quiet(case, twin):
    _, _, world, text, fixes = CASES[case]
    assert findings(text + fixes[twin], world) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        action("requires: You are not seasick and you have no pearls."),
        action("Lose vigour equal to your pearls."),
        action("requires: You are the captain.", "Put a chart in your hand into the deck."),
        rule("At the start of each storm, each sailor loses 1 vigour."),
        rule("If a sailor would suffer harm, prevent that harm."),
        "chart Reef:\n    Sailors can't suffer harm.\n",
        "define {sailor} is well:\n    The sailor is not seasick.\n",
    ],
)
def test_partial_game_leaves_the_rest_to_the_table(text):
    assert findings(text, PARTIAL) == []


def test_ruling_supplies_and_reads_nothing():
    ruling = """
        ruling "Can one trade?":
            given: Ana is a sailor with 1 pearl.
            when: Ana trades. Ana works.
            then: Ana has 1 fame.
    """
    found = findings(TRADE + action("Gain 1 fame.") + dedent(ruling), PARTIAL)
    assert [(each.code, each.rules[-1]) for each in found] == [("never-produced", "pearl"), ("never-used", "fame")]


def test_ending_above_a_cap():
    gain = action("Gain 1 fame.")
    (found,) = findings(gain + fault("As soon as a sailor has 4 or more fame, they win."), ENDED)
    assert found.message == "The ending in 'Fault' can never be reached: fame is never more than 3."
    assert findings(gain + fault("As soon as a sailor has 3 or more fame, they win."), ENDED) == []


def test_ending_with_another_way_to_it_is_quiet():
    text = fault(f"As soon as the deck is empty or a sailor has no vigour, {WIN}.")
    assert [each.code for each in findings(text, ENDED)] == ["no-ending"]
    assert findings(text + action("Lose 1 vigour."), ENDED) == []


def test_game_that_runs_out_has_an_ending():
    assert findings(action("Lose 1 vigour."), WHOLE.replace("Repeat until the game ends", "Repeat 3 times")) == []


def test_main_loop_that_cannot_stop():
    world = WHOLE.replace("the game ends", "the deck is empty")
    assert [(each.code, each.rules) for each in findings(action("Lose 1 vigour."), world)] == [
        ("no-ending", ("game", "deck"))
    ]
    assert findings(DRAW, world) == []


@pytest.mark.parametrize("line", ["Fish up 2 pearls.", "Gain 2 paerls.", "Dive 1 with gusto."])
def test_text_that_did_not_compile_may_supply_what_it_names(line):
    keyword = "keyword Dive {N: number}:\n    Gain N pearls.\n"
    assert findings(f"{TRADE}{keyword}chart Reef:\n    {line}\n", PARTIAL, broken=True) == []


def test_the_rest_is_still_checked_beside_text_that_did_not_compile():
    found = findings(TRADE + "chart Reef:\n    Whistle a tune.\n", PARTIAL, broken=True)
    assert [each.code for each in found] == ["never-produced"]


def test_ending_that_did_not_compile_is_not_missed():
    assert findings(rule("As soon as the moon is full, the players win."), WHOLE, broken=True) == []


def test_many_cards_with_one_cause_make_one_finding():
    cards = "".join(f"chart Reef {at}x:\n    If you have a pearl, lose 1 vigour.\n" for at in "ABCDEFGHIJKLMNOP")
    (found,) = findings(cards, PARTIAL)
    assert found.message == "Nothing gives any pearl, but 'Reef Ax', 'Reef Bx', 'Reef Cx' and 13 more depend on it."
    assert len(found.rules) == 17


def test_graph_follows_phrases_and_keywords():
    text = f"""{TRADE}
to {{sailor}} dives:
    The sailor gains 1 pearl.
keyword Deep:
    Dive.
chart Reef:
    Deep.
{DRAW}"""
    graph = resource_graph(compile_text(text, PARTIAL).program)
    pearl = Resource("counter", "pearl")
    assert {block.name: edge["direct"] for block, edge in graph.pred[pearl].items()} == {
        "sailor dives": True,
        "Reef": False,
    }
    assert {block.name: edge["verbs"] for block, edge in graph[pearl].items()} == {"sailor trades": {"consumes"}}
    assert [edge["verbs"] for edge in graph[Resource("zone", "deck")].values()] == [{"reads", "consumes"}]
    assert [block.name for block in graph.pred[Resource("zone", "hand")]] == ["sailor draws"]


@pytest.mark.parametrize(
    "ending", ["The player with the most points wins.", "Repeat until the game ends: A player wins.", "The game ends."]
)
def test_any_ending_runs_the_text_for_the_end_of_the_game(ending):
    text = f"kind player:\n    counter point\nperiod game:\n    Create 2 players.\n    {ending}\n"
    text += "rule Scoring: At the end of the game, each player gains 5 points.\n"
    assert "never-fires" not in [each.code for each in flow_findings(compile_text(text).program)]
    assert ask(text, "when: Take a game.\nthen: Each player has 5 points.", "").verdict == "always"
