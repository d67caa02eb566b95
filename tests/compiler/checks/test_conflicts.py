"""Planted conflicts are found and proved, and their settled twins stay quiet."""

import os
import re
import subprocess
import sys
from functools import cache

import pytest
from hints import with_hints
from planted import (
    AT_SEA,
    CONTRADICTION,
    EMPTY,
    FORBIDDEN,
    HARBOUR,
    LOOP,
    ORDER,
    PERMISSION,
    ROUNDING,
    TIE,
    planted,
    rules,
)
from planted_cards import DUEL, IN_A_DUEL
from support import EXAMPLES, compile_text, judge

from rulewright.app.loaded import LoadedGame
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling
from rulewright.runtime.witness.lint import lint

CODES = {ORDER, LOOP, TIE, EMPTY, FORBIDDEN, PERMISSION, CONTRADICTION, ROUNDING}
FAULTS = (EXAMPLES / "faults.rules").read_text(encoding="utf-8")
WORLD = """\
kind hero, 1 to 4 of them:
    number power = 1
    counter coin
    counter gem
    counter wound
    counter shield, at most 3
    status cursed
    zone table, of relics, active
kind relic:
    counter charge
counter doom
period round
event {hero} takes {N: number} damage:
    The hero gains N wounds.
action {hero} stumbles:
    The hero takes 3 damage.
action {hero} works:
    The hero gains 1 coin.
action {hero} blasphemes:
    The hero becomes cursed.
"""
START = "At the start of each round, "
WOULD = "If a hero would take damage, "


def at_start(*texts):
    return rules(*(START + text for text in texts))


def relic(text, name="Amber"):
    return f"relic {name}:\n    {text}\n"


def readings(first, second):
    return f"rule Amber [sheet]:\n    {START}{first}\nrule Amber [card]:\n    {START}{second}\n"


PLANTED = {
    "gain and halve": planted(
        ORDER,
        "Amber Birch",
        at_start("each hero gains 2 coins.", "each hero loses half their coins, rounded down.") + "___\n",
        "",
        "order: Birch, then Amber",
        "order: Amber and Birch as the players choose",
        "order: otherwise as the players choose",
    ),
    "gain and loss at the floor": planted(
        ORDER, "Amber Birch", at_start("each hero gains 2 coins.", "each hero ___ 1 coin."), "loses", "gains"
    ),
    "gain and loss at a cap": planted(
        ORDER,
        "Amber Birch",
        "kind clerk:\n    counter debt, no minimum___\n"
        + at_start("each clerk gains 2 debts.", "each clerk loses 1 debt."),
        ", at most 7",
        "",
    ),
    "two gains under a cap": planted(
        ORDER, "Amber Birch", at_start("each hero gains 2 shields.", "each hero ___ 1 shield."), "loses", "gains"
    ),
    "a far threshold": planted(
        ORDER,
        "Amber Birch",
        at_start("each hero gains 1 coin.", "each hero with at least 37 ___ gains 1 gem."),
        "coins",
        "wounds",
    ),
    "a threshold beyond the cap": planted(
        ORDER,
        "Amber Birch",
        at_start("each hero gains 1 shield.", "each hero with at least ___ shields gains 1 gem."),
        "3",
        "4",
    ),
    "exclusive statuses": planted(
        ORDER,
        "Amber Birch",
        at_start("each cursed hero gains 2 coins.", "each ___ hero loses half their coins, rounded down."),
        "cursed",
        "non-cursed",
    ),
    "exclusive ranges": planted(
        ORDER,
        "Amber Birch",
        at_start("each hero with at least 5 gems gains 2 coins.", "each hero with at most ___ gems loses 1 coin."),
        "5",
        "4",
    ),
    "only through a trigger": planted(
        ORDER,
        "Amber Birch",
        rules(
            START + "each hero gains 1 gem.",
            START + "each hero loses half their coins, rounded down.",
            "Whenever a hero gains gems, they gain 2 ___.",
        ),
        "coins",
        "wounds",
    ),
    "triggers of one event": planted(
        ORDER,
        "Amber Birch",
        rules("Whenever a hero takes damage, they gain 1 coin.", "Whenever a hero takes damage, they lose 1 ___."),
        "coin",
        "gem",
    ),
    "replacements": planted(
        ORDER,
        "Amber Birch",
        rules(WOULD + "increase that damage by 1.", WOULD + "___."),
        "double that damage",
        "increase that damage by 2",
    ),
    "exclusive replacements": planted(
        ORDER,
        "Amber Birch",
        rules(
            "If a cursed hero would take damage, double that damage.",
            "If a ___ hero would take damage, reduce that damage by 1.",
        ),
        "cursed",
        "non-cursed",
    ),
    "endings": planted(
        ORDER,
        "Amber Birch",
        rules(
            "As soon as the game has at least 5 doom, the players lose.",
            "As soon as a hero has at least 8 gems, the players ___.",
        )
        + "event {hero} digs:\n    The hero gains 1 gem. The game gains 1 doom.\n"
        + "action {hero} mines:\n    The hero digs.\n",
        "win",
        "lose",
    ),
    "modifiers": planted(
        ORDER, "Amber Birch", rules("Heroes have +2 power.", "___."), "Each hero's power is 5", "Heroes have +1 power"
    ),
    "the passes of a for each": planted(
        ORDER,
        "Amber",
        "period turn, of a hero\n"
        + at_start(
            "for each cursed hero___, if the game has 2 or more doom, the game loses 2 doom and that hero gains 1 gem."
        ),
        "",
        " in turn",
    ),
    "a ban on a third card": planted(
        ORDER,
        "Amber Birch",
        at_start("each hero becomes cursed.", "each hero takes 1 damage.") + relic("Cursed heroes can't ___.", "Cedar"),
        "take damage",
        "work",
    ),
    "text that is granted to some": planted(
        ORDER,
        "Amber Birch",
        "keyword Plated: If this would gain charges, ___ that amount by 1.\n"
        "rule Amber: If a relic would gain charges, increase that amount by 2.\n"
        + relic("Relics with at least 3 charges have Plated.", "Birch"),
        "reduce",
        "increase",
    ),
    "tags that one hit can have together": planted(
        ORDER,
        "Amber Birch",
        "event {hero} suffers {N: number} harm:\n    tags: frost, flame\n    The hero gains N wounds.\n"
        "action {hero} chills: The hero suffers 3 frost harm.\naction {hero} burns: The hero suffers 3 ___ harm.\n"
        + rules("If a hero would suffer frost harm, double it.", "If a hero would suffer flame harm, reduce it by 1."),
        "frost flame",
        "flame",
    ),
    "a square that is stepped onto": planted(
        ORDER,
        "Amber Birch",
        "kind tile:\n    status hot\ngrid floor, 4 by 4, of tiles, for heroes, orthogonal\n"
        "action {hero} lights {tile}: The tile becomes hot.\n"
        + relic(START + "___.")
        + relic(START + "if you are on a hot tile, gain 1 gem.", "Birch"),
        "move 1 tile east",
        "gain 1 coin",
    ),
    "a loop round the table": planted(
        LOOP,
        "Amber",
        "kind judge, 3 of them:\n    status stern\n"
        "event {judge} is blamed\naction {judge} sits: The judge becomes stern.\n"
        + rules("___ a stern judge is blamed, the next judge after that judge is blamed."),
        "Whenever",
        "Once per round, whenever",
    ),
    "a cost that takes the last one": planted(
        EMPTY,
        "Amber",
        "action {hero} offers {relic: relic in the hero's table}:\n    cost: Remove the relic from the game.\n"
        "    The hero gains 1 gem.\n" + rules("After a hero offers a relic, ___ gains 1 charge."),
        "the relic with the most charges, then at random,",
        "each relic",
    ),
    "a loop of two": planted(
        LOOP,
        "Amber Birch",
        rules("Whenever a hero gains coins, they gain 1 gem.", "___ a hero gains gems, they gain 1 coin."),
        "Whenever",
        "Once per round, whenever",
    ),
    "a loop that meets a cap": planted(
        LOOP, "Amber", rules("Whenever a hero gains ___s, they gain 1 ___."), "coin", "shield"
    ),
    "a loop that pays its way out": planted(
        LOOP,
        "Amber",
        rules("Whenever a hero with at least 1 gem gains coins, they ___gain 1 coin."),
        "",
        "lose 1 gem and ",
    ),
    "a loop that a choice can leave": planted(
        LOOP, "Amber", rules("Whenever a hero takes damage, they ___take 1 damage."), "", "may "
    ),
    "a tie": planted(
        TIE,
        "Amber",
        at_start("the hero with the most coins___ gains 1 gem."),
        "",
        ", then as the players choose,",
        ", then at random,",
    ),
    "a tie after a tie-break": planted(
        TIE,
        "Amber",
        at_start("the hero with the most coins, then the fewest wounds___, gains 1 gem."),
        "",
        ", then at random",
    ),
    "nothing to aim at": planted(
        EMPTY,
        "Amber",
        at_start("___the cursed hero with the most coins, then at random, gains 1 gem."),
        "",
        "if there is a cursed hero, ",
    ),
    "every target protected": planted(
        FORBIDDEN,
        "Amber Birch",
        rules(START + "each ___ hero takes 1 damage.", "Cursed heroes can't take damage."),
        "cursed",
        "non-cursed",
    ),
    "can against can't": planted(
        PERMISSION,
        "Amber Birch",
        rules("Cursed heroes can't work.", "Heroes with at least 2 gems can work.") + "___\n",
        "",
        "override: Birch beats Amber",
    ),
    "can and can't for different things": planted(
        PERMISSION,
        "Amber Birch",
        rules("Heroes with at most 2 gems can't work.", "Heroes with at least ___ gems can work."),
        "2",
        "3",
    ),
    "readings": planted(
        CONTRADICTION,
        "Amber",
        readings("each hero gains 2 coins.", "each hero gains 3 coins.") + "___\n",
        "",
        "prefer: Amber [card]",
    ),
    "readings that differ past a threshold": planted(
        CONTRADICTION,
        "Amber",
        readings("each hero with at least 9 coins gains 1 gem.", "each hero with more than ___ coins gains 1 gem."),
        "9",
        "8",
    ),
    "a half": planted(
        ROUNDING,
        "Amber",
        at_start("each hero gains gems equal to half their coins___."),
        "",
        ", rounded down",
        ", rounded up",
    ),
    "a fraction that always comes out whole": planted(
        ROUNDING, "Amber", at_start("each hero gains gems equal to (their coins times ___) divided by 2."), "3", "4"
    ),
}
WORLDS = dict.fromkeys(PLANTED, WORLD) | dict.fromkeys(AT_SEA, HARBOUR) | dict.fromkeys(IN_A_DUEL, DUEL)
PLANTED |= AT_SEA | IN_A_DUEL
TWINS = {
    f"{name} {n}": (twin, WORLDS[name]) for name, (*_, twins) in PLANTED.items() for n, twin in enumerate(twins, 1)
}
SETTLED_BY_A_LINE = [name for name, (code, *_) in PLANTED.items() if code in (ORDER, PERMISSION, CONTRADICTION)]


@cache
def warnings_of(text, world=""):
    compiled = compile_text(text, world)
    assert not compiled.diagnostics()
    return [each for each in lint(compiled, Machine(compiled.program)) if each.severity != "note"]


def conflicts_of(text, world=WORLD):
    """The small games leave counters unused, so their flow findings are beside the point."""
    return [each for each in warnings_of(text, world) if each.code in CODES]


def assert_witnesses_pass(text, world):
    found = conflicts_of(text, world)
    assert found
    assert all(each.status == "confirmed" and each.witness for each in found)
    compiled = compile_text("\n".join([text, *(each.witness for each in found)]), world)
    assert not compiled.diagnostics()
    machine = Machine(compiled.program)
    assert [run_ruling(each, machine).status for each in compiled.rulings()] == ["passed"] * len(found)


def marked(mark):
    """The comment and the name of each block of faults.rules that has the mark."""
    blocks = re.findall(rf"^# {mark}(.*)\n\w+ (.*):$", FAULTS, re.MULTILINE)
    assert len(blocks) == FAULTS.count(f"\n# {mark}") > 0
    return [(comment, re.sub("[{}]", "", name)) for comment, name in blocks]


@pytest.mark.parametrize(("comment", "name"), marked("expect:"))
def test_the_faults_example_gets_each_expected_finding(comment, name):
    assert comment.split()[0] in [each.code for each in warnings_of(FAULTS) if name in each.rules]


@pytest.mark.parametrize("name", [name for _, name in marked("quiet")])
def test_the_quiet_blocks_of_the_faults_example_get_none(name):
    assert not [each for each in warnings_of(FAULTS) if name in each.rules or name in each.message]


def test_the_witnesses_of_the_faults_example_pass():
    assert_witnesses_pass(FAULTS, "")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.rules")), ids=lambda each: each.name)
def test_following_the_hints_of_an_example_settles_every_conflict(path):
    """The examples in folders have no hint to follow: test_example_games.py finds no warning in them."""
    game = LoadedGame(str(path), ())
    found = [each for each in game.check(["conflicts"]).findings if each.severity == "warning"]
    assert (len(found) > 5) == (path.name == "faults.rules")
    assert not found or with_hints(game.sources, found) == []


def test_the_faults_of_flow_in_the_faults_example():
    assert [(each.code, *each.rules) for each in warnings_of(FAULTS) if each.code not in CODES] == [
        ("never-produced", "hero bribes", "gem"),
        ("never-used", "hero bribes", "hidden"),
        ("never-used", "hero boasts", "fame"),
    ]


@pytest.mark.parametrize("sample", ["skirmish", "delve"])
def test_a_sound_example_gets_no_error_or_warning(sample):
    assert not warnings_of((EXAMPLES / f"{sample}.rules").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_conflict_is_one_finding_with_a_passing_witness(name):
    code, names, text, _ = PLANTED[name]
    found = conflicts_of(text, WORLDS[name])
    assert [each.code for each in found] == [code]
    assert names <= set(found[0].rules)
    assert_witnesses_pass(text, WORLDS[name])


@pytest.mark.parametrize("name", TWINS)
def test_a_settled_twin_is_quiet(name):
    assert not [each.message for each in conflicts_of(*TWINS[name])]


@pytest.mark.parametrize("name", SETTLED_BY_A_LINE)
def test_the_line_in_the_hint_settles_it(name):
    text = PLANTED[name][2]
    (finding,) = conflicts_of(text, WORLDS[name])
    line = re.search("(?:such as|the line): (.*)", finding.hint)[1]
    assert not [each.message for each in conflicts_of(f"{text}{line}\n", WORLDS[name])]


CARDS = ("Birch", "Cedar", "Delta", "Ember", "Flint", "Grove", "Heath", "Ivory")
TAX = at_start("each hero loses half their coins, rounded down.")
ONE_CAUSE = {
    "one text": (ORDER, TAX + "".join(relic(START + "gain 1 coin.", name) for name in CARDS)),
    "one keyword": (
        ORDER,
        f"{TAX}keyword Income {{N: number}}:\n    {START}gain N coins.\n"
        + "".join(relic(f"Income {n}.", name) for n, name in enumerate(CARDS, 1)),
    ),
    "one text but for its number": (
        ORDER,
        TAX + "".join(relic(f"{START}gain {n} coins.", name) for n, name in enumerate(CARDS, 1)),
    ),
    "one define": (
        TIE,
        "define the favourite:\n    The hero with the most coins.\n"
        + "".join(relic(f"{START}the favourite gains {n} gems.", name) for n, name in enumerate(CARDS, 1)),
    ),
}


@pytest.mark.parametrize("name", ONE_CAUSE)
def test_many_cards_with_one_cause_make_one_finding(name):
    code, text = ONE_CAUSE[name]
    found = conflicts_of(text)
    assert [each.code for each in found] == [code]
    assert set(CARDS) <= set(found[0].rules)
    assert_witnesses_pass(text, WORLD)


@pytest.mark.parametrize("name", [name for name, (code, _) in ONE_CAUSE.items() if code == ORDER])
def test_the_hint_settles_all_the_cards_at_once(name):
    text = ONE_CAUSE[name][1]
    line = conflicts_of(text)[0].hint.partition("such as: ")[2]
    assert not [each.message for each in conflicts_of(f"{text}{line}\n")]


LINT_STDIN = """
import sys
from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import Sources
from rulewright.runtime.witness.lint import lint
from rulewright.runtime.engine import Machine
for text in sys.stdin.read().split("====="):
    compiled = compile_game(Sources("Test", {"game.rules": text}))
    print(ascii(lint(compiled, Machine(compiled.program))))
"""


def test_findings_do_not_depend_on_the_hash_seed():
    games = [FAULTS, WORLD + ONE_CAUSE["one keyword"][1]]
    one_of_each = {each[0]: name for name, each in PLANTED.items()}.values()
    games += [WORLDS[name] + PLANTED[name][2] for name in one_of_each]
    first, second = (
        subprocess.run(
            [sys.executable, "-c", LINT_STDIN],
            input="=====".join(games),
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for seed in ("1", "2")
    )
    assert all(code in first for code in CODES)
    assert first == second


def test_a_witness_calls_cards_by_their_names_and_says_no_more_than_it_must():
    text = relic("If you would take damage, double that damage.") + relic(f"{WOULD}increase that damage by 1.", "Birch")
    witness = next(each.witness for each in conflicts_of(text) if each.rules == ("Amber", "Birch"))
    assert [line.strip() for line in witness.splitlines()][:6] == [
        'ruling "Does the order of Amber and Birch matter?":',
        "given:",
        "Ada is a hero.",
        "Amber is in Ada's table.",
        "Birch is in Ada's table.",
        "when: Ada takes 1 damage.",
    ]


@pytest.mark.parametrize(("taken", "left"), [(1, 1), (2, 1), (5, 3)])
def test_a_minimum_is_on_what_a_reduction_leaves(taken, left):
    text = rules(WOULD + "reduce it by 2, to a minimum of 1.")
    steps = f"given: Ana is a hero.\nwhen: Ana takes {taken} damage.\nthen: Ana has {left} wounds."
    assert judge(text, steps, WORLD).status == "passed"


def test_text_after_while_is_about_each_thing_that_fits():
    text = rules("While a hero is cursed, it has +1 power.")
    steps = "given: Ana is a cursed hero. Ben is a hero.\nthen: Ana's power is 2. Ben's power is 1."
    assert judge(text, steps, WORLD).status == "passed"


@pytest.mark.parametrize(
    ("more", "codes"),
    [("", [LOOP]), ("rule Rich: As soon as a hero has 100000000000000 or more coins, that hero wins.\n", [])],
)
def test_a_chain_that_grows_is_a_loop_unless_it_grows_toward_an_end(more, codes):
    text = rules("Whenever a hero gains coins, they gain that many coins plus 1.") + more
    assert [each.code for each in conflicts_of(text)] == codes
    if codes:
        assert_witnesses_pass(text, WORLD)


def test_the_order_of_copies_counts_only_if_they_are_in_different_hands():
    claim = START + "if the game has 1 or more doom, the game loses 1 doom and ___."
    assert not conflicts_of(relic(START + "if you have at least 1 coin, lose 1 coin and this gains 1 charge."))
    (finding,) = conflicts_of(relic(claim.replace("___", "you gain 1 gem")))
    assert (finding.code, finding.rules) == (ORDER, ("Amber",))


def test_one_text_that_keeps_an_invariant_does_not_excuse_the_next():
    text = (
        "kind hero, 1 of them:\n    counter wound\n    status downed\n"
        "action {hero} falls: The hero gains 1 wound and becomes downed.\n"
        "action {hero} rests: The hero loses 1 wound.\ninvariant Hurt: A downed hero has at least 1 wound.\n"
    )
    assert [each.rules for each in warnings_of(text) if each.code == "broken-invariant"] == [("Hurt", "hero rests")]


def test_copies_that_wait_their_turn_as_a_chain_runs_out_are_no_loop():
    text = relic("Whenever you gain coins, if you have 1 or more wounds, lose 1 wound and gain 1 gem.")
    text += relic("Whenever you gain gems, if you have 2 or more wounds, gain that many coins.", "Birch")
    given = "Ana is a hero. Ana has 4 wounds. Amber is in Ana's table. "
    given += "Oak is a Birch in Ana's table. Elm is a Birch in Ana's table."
    steps = f"given: {given}\nwhen: Ana gains 1 gem.\nthen: Ana has 1 wound."
    assert judge(text, steps, WORLD).status == "passed"


def test_a_witness_keeps_the_reading_that_makes_it_legal():
    text = (
        "kind hero:\n    counter coin = 3\n"
        "rule Toll [book]: Heroes can't pay the toll.\n"
        "rule Toll [sheet]: Whenever a hero gains coins, nothing happens.\n"
        "action {hero} pays the toll: The hero loses half their coins.\n"
    )
    (finding,) = (each for each in conflicts_of(text, "") if each.code == ROUNDING)
    assert "prefer: Toll [sheet]" in finding.witness
    assert_witnesses_pass(text, "")


TWO_SEATED = """\
use: decks, turns, health
extend kind player:
    status dazed
period game:
    Create {} players.
    For each player in turn: Create each card in that player's deck.
    Repeat until the game ends: Take a round.
replace period turn, of a player: Draw a card. Take an action.
"""


def targets_in(tmp_path, players, cards):
    (path := tmp_path / "game.rules").write_text(TWO_SEATED.format(players) + cards, encoding="utf-8")
    return [(each.code, each.severity) for each in LoadedGame(str(path), ()).check([TIE, EMPTY], ()).findings]


@pytest.mark.parametrize(("players", "expected"), [(1, [EMPTY]), (2, []), (3, [TIE])])
def test_a_witness_has_as_many_players_as_the_set_up_seats(tmp_path, players, expected):
    found = targets_in(tmp_path, players, "card Jab: Your opponent discards a card.\n")
    assert found == [(code, "warning") for code in expected]


def test_a_witness_meets_the_cards_own_condition_for_being_played(tmp_path):
    card = (
        "card Rouse:\n    Play this only if a player is dazed.\n"
        "    Each player with no cards in hand stops being dazed.\n"
        "    The dazed player with the most health, then as you choose, draws a card.\n"
    )
    assert targets_in(tmp_path, 2, card) == [(EMPTY, "warning")]


def test_your_opponent_is_settled_by_saying_how_many_play(tmp_path):
    (path := tmp_path / "game.rules").write_text(text := "use: decks\ncard Jab: Your opponent discards a card.\n")
    hints = {each.hint.rpartition(": ")[2] for each in LoadedGame(str(path), ()).check([TIE, EMPTY], ()).findings}
    assert hints == {"extend kind player, 2 of them"}
    path.write_text(text + hints.pop())
    assert not LoadedGame(str(path), ()).check([TIE, EMPTY], ()).findings
