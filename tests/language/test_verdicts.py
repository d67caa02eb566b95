"""What an answer says: its verdict, what it turns on, its odds, and what it rests on."""

from fractions import Fraction

import pytest
from support import FILE, ask, faults

from rulewright.runtime.engine import state

START = "given: Raid.\nwhen: A voyage starts.\n"
WAGES = "rule Wages:\n    At the start of each voyage, each captain gains 2 pearls.\n"
INTEREST = "rule Interest:\n    At the start of each voyage, double each captain's pearls.\n"
RATIONS = "rule Rations:\n    At the start of each voyage, each captain gains 1 ration.\n"
READINGS = """
rule Pay [box]:
    At the start of each voyage, each captain gains 1 pearl.
rule Pay [booklet]:
    At the start of each voyage, each captain gains 2 pearls.
"""
REPLACEMENTS = """
rule Padding:
    If a captain would suffer harm, reduce that harm by 1.
rule Gale:
    If a captain would suffer harm, double that harm.
"""
PERMISSIONS = "rule Ban:\n    Seasick captains can't fish.\nrule Leave:\n    Moored captains can fish.\n"


@pytest.fixture
def short_budget(monkeypatch):
    """The real budget takes seconds to run out."""
    monkeypatch.setattr(state, "STEPS_PER_RUN", 3000)


def job(text, then="", given="", when=""):
    steps = f"given: Raid. Job is a Task. {given}\nwhen: {when} Mara runs Job.\n"
    return f"errand Task:\n    {text}\n", steps + (f"then: {then}" if then else "")


def kinds(answer):
    return {each.kind for each in answer.depends_on}


@pytest.mark.parametrize(("claim", "verdict"), [("Mara has 2 pearls.", "always"), ("Mara has 1 pearl.", "never")])
def test_a_run_with_no_decision_is_always_or_never(claim, verdict):
    answer = ask(*job("Gain 2 pearls.", claim))
    assert (answer.verdict, answer.depends_on, answer.rests_on) == (verdict, (), ())
    assert [outcome.holds for outcome in answer.outcomes] == [verdict == "always"]


DEPENDS = {
    "may": (*job("You may gain 1 pearl.", "Mara has 1 pearl."), "choice"),
    "target": (*job("A raider gains 1 bruise.", "Fang has 1 bruise."), "choice"),
    "die": (*job("Gain 1d4 pearls.", "Mara has 1 pearl."), "chance"),
    "random": (*job("A random raider gains 1 bruise.", "Fang has 1 bruise."), "chance"),
    "most": (*job("The raider with the most speed gains 1 bruise.", "Fang has 1 bruise."), "tie"),
    "the": (*job("The raider gains 1 bruise.", "Fang has 1 bruise."), "tie"),
    "tie-break runs out": (
        *job("Inflict 1 harm on the raider with the most speed, then the least vigour.", "Fang has 1 bruise."),
        "tie",
    ),
    "tie left to the players": (
        *job("Inflict 1 harm on the raider with the most speed, then as the players choose.", "Fang has 1 bruise."),
        "choice",
    ),
    "unknown": (*job("Gain unknown(1..3) pearls.", "Mara has 1 pearl."), "unknown"),
    "triggers": (WAGES + INTEREST, START + "then: Mara has 4 pearls.", "order"),
    "triggers, as the players choose": (
        WAGES + INTEREST + "order: Wages and Interest as the players choose",
        START + "then: Mara has 4 pearls.",
        "choice",
    ),
    "triggers, otherwise as the players choose": (
        WAGES + INTEREST + "order: otherwise as the players choose",
        START + "then: Mara has 4 pearls.",
        "choice",
    ),
    "an order that names only one of them": (
        WAGES + INTEREST + RATIONS + "order: Wages, then Rations",
        START + "then: Mara has 4 pearls.",
        "order",
    ),
    "replacements": (REPLACEMENTS, "given: Crew.\nwhen: Mara suffers 3 harm.\nthen: Mara has 4 bruises.", "order"),
    "two triggers of one card": (
        "fitting Twin:\n    Whenever you fish, gain 1 pearl.\n    Whenever you fish, double your pearls.",
        "given: Crew. Gear is a Twin in Mara's rigging.\nwhen: Mara fishes.\nthen: Mara has 2 pearls.",
        "order",
    ),
    "one trigger for two members": (
        "rule Toll:\n    Whenever a raider suffers harm, it gains planks equal to the game's tide. "
        "The game gains 1 tide.",
        "given: Raid.\nwhen: Each raider suffers 1 harm.\nthen: Fang has 1 plank.",
        "order",
    ),
    "endings": (
        "rule Rich:\n    As soon as a captain has 3 or more pearls, they win.\n"
        "rule Cursed:\n    As soon as a captain has 2 or more pearls, the players lose.",
        "given: Crew.\nwhen: Mara gains 3 pearls.\nthen: Mara has won.",
        "order",
    ),
    "modifiers": (
        "rule Fixed:\n    Each captain's speed is 3.\nrule Fixed again:\n    Each captain's speed is 5.",
        "given: Crew.\nthen: Mara's speed is 3.",
        "order",
    ),
    "a sum and a doubling": (
        "rule Tailwind:\n    Captains have +1 speed.\nrule Surge:\n    Each captain's speed is doubled.",
        "given: Crew.\nthen: Mara's speed is 5.",
        "order",
    ),
    "readings": (READINGS, START + "then: Mara has 1 pearl.", "reading"),
}


@pytest.mark.parametrize(("text", "steps", "kind"), DEPENDS.values(), ids=DEPENDS)
def test_an_open_answer_names_the_kind_of_decision(text, steps, kind):
    answer = ask(text, steps)
    assert (answer.verdict, kinds(answer)) == ("depends", {kind})
    assert {outcome.holds for outcome in answer.outcomes} == {True, False}
    assert (answer.probability is not None) == (kind == "chance")


UNSETTLED = {
    "rounding": job("Gain pearls equal to half your rations.", "Mara has 1 pearl.", "Mara has 3 rations."),
    "can against can't": (PERMISSIONS, "given: Mara is a seasick moored captain.\nrefused: Mara fishes."),
    "an override of another can't": (
        PERMISSIONS + "rule Lent:\n    Captains can't fish.\noverride: Leave beats Ban",
        "given: Mara is a seasick moored captain.\nrefused: Mara fishes.",
    ),
    "top of a zone with no order": job(
        "Put each card in your locker on top of your stack. Haul a card.",
        "Line is in Mara's locker.",
        "Line is a Rope in Mara's locker. Jib is a Sail in Mara's locker.",
    ),
    "who gets the last place": (
        "kind diver:\n    zone pouch, of cards, at most 1",
        "given: Crew. Pia is a diver. Line is a Rope in Mara's locker. Jib is a Sail in Mara's locker.\n"
        "when: Put each card in Mara's locker into Pia's pouch.\nthen: Line is in Pia's pouch.",
    ),
    "'for each' with no order": job(
        "For each raider:\n        The game gains 1 tide. That raider gains planks equal to the tide.",
        "Fang has 1 plank.",
    ),
}


@pytest.mark.parametrize(("text", "steps"), UNSETTLED.values(), ids=UNSETTLED)
def test_the_engine_settles_nothing_by_itself(text, steps):
    answer = ask(text, steps)
    assert (answer.verdict, answer.probability) == ("depends", None)
    assert answer.depends_on


def test_an_order_that_changes_nothing_is_no_dependency():
    answer = ask(WAGES + RATIONS, START + "then: Mara has 2 pearls and 1 ration.")
    assert (answer.verdict, answer.depends_on, answer.outcome_count) == ("always", (), 1)


def test_a_stated_order_is_transitive_through_a_rule_that_does_not_fire():
    idle = "rule Idle:\n    Whenever a captain fishes, they gain 1 plank.\n"
    orders = "order: Interest, then Idle\norder: Idle, then Wages"
    assert ask(WAGES + INTEREST + idle + orders, START + "then: Mara has 2 pearls.").verdict == "always"


def test_only_the_decisions_that_bear_on_the_claim_are_named():
    answer = ask(*job("You may gain 1 ration. Gain 1d4 pearls.", "Mara has 1 pearl."))
    assert (kinds(answer), answer.probability) == ({"chance"}, Fraction(1, 4))


def test_a_dependency_names_the_rules_involved():
    (order,) = ask(WAGES + INTEREST, START + "then: Mara has 4 pearls.").depends_on
    assert "Wages" in order.what
    assert "Interest" in order.what


def test_chance_with_a_choice_gives_bounds_and_no_probability():
    answer = ask(*job("Choose one:\n        - Gain 1d2 pearls.\n        - Gain 1d4 pearls.", "Mara has 1 pearl."))
    assert (answer.probability, answer.bounds) == (None, (Fraction(1, 4), Fraction(1, 2)))
    assert kinds(answer) == {"choice", "chance"}


def test_a_choice_after_a_roll_can_use_the_result():
    answer = ask(*job("Gain 1d4 pearls. You may gain 1 pearl.", "Mara has 2 pearls."))
    assert answer.bounds == (0, Fraction(1, 2))


def test_a_choice_before_a_shuffled_card_is_read_cannot_use_it():
    text = "Shuffle your stack. You may put the top card of your stack into your bilge. Haul a card."
    answer = ask(
        *job(text, "Line is in Mara's locker.", "Line is a Rope in Mara's stack. Mara has 2 Sails in her stack.")
    )
    assert answer.probability == Fraction(1, 3)


def test_an_unknown_is_not_treated_as_chance():
    answer = ask(*job("Gain unknown(1..2) pearls. Gain 1d2 pearls.", "Mara has 2 pearls."))
    assert (answer.probability, answer.bounds) == (None, (0, Fraction(1, 2)))


def test_many_dice_stay_exact():
    assert ask(*job("Gain 1d6 pearls 10 times.", "Mara has 11 pearls.")).probability == Fraction(10, 6**10)


def test_with_no_claim_the_distinct_outcomes_are_listed_with_their_odds():
    answer = ask(*job("Gain 1d6 planks."))
    assert sorted(outcome.probability for outcome in answer.outcomes) == [
        Fraction(1, 6),
        Fraction(1, 6),
        Fraction(2, 3),
    ]
    assert {outcome.holds for outcome in answer.outcomes} == {None}


INCONCLUSIVE = {
    "gap": (*job('gap: "the chart is torn"', "Mara has no pearls."), "the chart is torn"),
    "gap in a number": (
        'raider Ghost:\n    speed: gap: "never printed"',
        "given: Wisp is a Ghost.\nthen: Wisp's speed is 2.",
        "never printed",
    ),
    "number with no value": ("kind buoy:\n    number depth", "given: Bob is a buoy.\nthen: Bob's depth is 0.", "depth"),
    "'the' with no candidate": (*job("The seasick raider gains 1 bruise.", "Fang has no bruises."), "seasick raider"),
    "division by zero": (*job("Gain pearls equal to 6 divided by your rations.", "Mara has no pearls."), "zero"),
    "no case holds": (
        "define the fare:\n    If the game is stormy, 5.",
        "given: Crew.\nwhen: Mara gains pearls equal to the fare.\nthen: Mara has no pearls.",
        "fare",
    ),
    "no band holds": (
        "define the fare:\n    by: the game's tide\n    2 to 3: 5",
        "given: Crew.\nwhen: Mara gains pearls equal to the fare.\nthen: Mara has no pearls.",
        "fare",
    ),
    "loop of one trigger": (
        "rule Greed:\n    Whenever a captain gains pearls, they gain 1 pearl.",
        "given: Crew.\nwhen: Mara gains 1 pearl.\nthen: Mara has a pearl.",
        "Greed",
    ),
    "loop of two triggers": (
        "rule Ebb:\n    Whenever a sailor becomes moored, it stops being moored.\n"
        "rule Flow:\n    Whenever a sailor stops being moored, it becomes moored.",
        "given: Crew.\nwhen: Mara becomes moored.\nthen: Mara is moored.",
        "loop",
    ),
    "loop of 'as soon as'": (
        "rule Ebb:\n    As soon as a captain has a plank, they lose 1 plank and gain 1 ration.\n"
        "rule Flow:\n    As soon as a captain has a ration, they lose 1 ration and gain 1 plank.",
        "given: Crew.\nwhen: Mara gains 1 plank.\nthen: Mara has a plank.",
        "loop",
    ),
    "repeat with no exit": (*job("Repeat until you are seasick: Gain 1 plank.", "Mara has 3 planks."), "Inconclusive"),
    "card that resolves itself": (*job("Resolve this.", "Mara has no planks."), "Inconclusive"),
}


@pytest.mark.parametrize(("text", "steps", "why"), INCONCLUSIVE.values(), ids=INCONCLUSIVE)
@pytest.mark.usefixtures("short_budget")
def test_a_run_that_cannot_finish_is_inconclusive_and_says_why(text, steps, why):
    answer = ask(text, steps)
    assert (answer.verdict, answer.probability) == ("inconclusive", None)
    assert why in answer.summary


@pytest.mark.usefixtures("short_budget")
def test_running_out_of_steps_is_not_called_a_loop():
    text = "rule Greed:\n    Whenever a captain with fewer than 99999999 pearls gains pearls, they gain 1 pearl."
    answer = ask(text, "given: Crew.\nwhen: Mara gains 1 pearl.\nthen: Mara has a pearl.")
    assert answer.verdict == "inconclusive"
    assert "budget" in answer.summary
    assert "loop" not in answer.summary


def test_a_gap_behind_a_roll_gives_bounds():
    answer = ask(*job('Roll 1d4. If it is 4, gap: "torn". Gain 1 pearl.', "Mara has 1 pearl."))
    assert (answer.verdict, answer.bounds) == ("inconclusive", (Fraction(3, 4), 1))


def test_a_cycle_that_chance_can_leave_is_bounded_and_is_no_loop():
    text = "rule Luck:\n    Whenever a captain gains pearls, roll 1d2. If it is 2, that captain gains 1 pearl."
    answer = ask(text, "given: Crew.\nwhen: Mara gains 1 pearl.\nthen: Mara has 2 pearls.")
    low, high = answer.bounds or (answer.probability, answer.probability)
    assert low <= Fraction(1, 4) <= high < low + Fraction(1, 100)
    assert kinds(answer) == {"chance"}


def test_a_cycle_that_a_choice_can_leave_is_no_loop():
    text = "rule Luck:\n    Whenever a captain gains pearls, they may gain 1 pearl."
    answer = ask(text, "given: Crew.\nwhen: Mara gains 1 pearl.\nthen: Mara has 2 pearls.")
    assert (answer.verdict, kinds(answer)) == ("depends", {"choice"})


BROKEN_CARD = "fitting Wreck:\n    Whenever you fish, gain 1 perl."
FISHING = "\nwhen: Mara fishes.\nthen: Mara has 1 ration."
BROKEN = {
    "live": (BROKEN_CARD, "given: Crew. Gear is a Wreck in Noor's rigging." + FISHING, "Wreck"),
    "made live": (
        BROKEN_CARD,
        "given: Crew. Gear is a Wreck in Mara's locker.\nwhen: Mara rigs Gear." + FISHING,
        "Wreck",
    ),
    "resolved": (*job("Gain 1 pearl. Gain 1 perl.", "Mara has 1 pearl."), "Task"),
    "rule": ("rule Odd:\n    Captains wibble.", "given: Crew." + FISHING, "Odd"),
    "text of a kind": ("kind ghost:\n    Captains wibble.", "given: Crew. Wisp is a ghost." + FISHING, "ghost"),
    "keyword": (
        "keyword Odd:\n    Captains wibble.\nfitting Wreck:\n    Odd.",
        "given: Crew. Gear is a Wreck in Mara's rigging." + FISHING,
        "Inconclusive",
    ),
    "event": (
        "event {captain} sings:\n    The captain wibbles.",
        "given: Crew.\nwhen: Mara sings.\nthen: Mara has no pearls.",
        "sings",
    ),
    "requirement": (
        "action {captain} sings:\n    requires: The captain wibbles.",
        "given: Crew.\nrefused: Mara sings.",
        "sings",
    ),
    "field": ("raider Ghost:\n    speed: wibble", "given: Wisp is a Ghost.\nthen: Wisp's speed is 2.", "Ghost"),
    "unclosed quote": (
        'fitting Wreck:\n    You have "Whenever you fish, gain 1 ration.',
        "given: Crew. Gear is a Wreck in Mara's rigging." + FISHING,
        "Wreck",
    ),
    "misspelt header": ("rul Odd:\n    Captains can't fish.", "given: Crew." + FISHING, "Inconclusive"),
}


@pytest.mark.parametrize(("text", "steps", "name"), BROKEN.values(), ids=BROKEN)
def test_broken_text_that_could_bear_makes_a_run_inconclusive(text, steps, name):
    answer = ask(text, steps, broken=True)
    assert answer.verdict == "inconclusive"
    assert name in answer.summary


@pytest.mark.parametrize("given", ["", "Gear is a Wreck in Mara's locker."])
def test_broken_text_that_cannot_bear_is_harmless(given):
    assert ask(BROKEN_CARD, f"given: Crew. {given}" + FISHING, broken=True).verdict == "always"


RESTS_ON = {
    "rule": ("rule Bonus:\n    basis: inferred\n    Whenever a captain fishes, they gain 1 pearl.", "", ("Bonus",)),
    "idle rule": ("rule Bonus:\n    basis: invented\n    Whenever a raider suffers harm, it gains 1 plank.", "", ()),
    "stated rule": ("rule Bonus:\n    basis: stated\n    Whenever a captain fishes, they gain 1 pearl.", "", ()),
    "replacement": (
        "rule Leak:\n    basis: invented\n    If a captain would gain rations, prevent that.",
        "",
        ("Leak",),
    ),
    "can't": ("rule Leak:\n    basis: invented\n    Captains can't gain rations.", "", ("Leak",)),
    "card": (
        "fitting Net:\n    basis: inferred\n    Whenever you fish, gain 1 ration.",
        "Gear is a Net in Mara's rigging.",
        ("Net",),
    ),
    "absent card": ("fitting Net:\n    basis: inferred\n    Whenever you fish, gain 1 ration.", "", ()),
    "keyword": (
        "keyword Trawl:\n    basis: inferred\n    Whenever you fish, gain 1 ration.\nfitting Net:\n    Trawl.",
        "Gear is a Net in Mara's rigging.",
        ("Trawl",),
    ),
    "define": (
        "define the bonus:\n    basis: invented\n    2\n"
        "rule Bonus:\n    Whenever a captain fishes, they gain rations equal to the bonus.",
        "",
        ("the bonus",),
    ),
    "modifier": (
        "rule Swift:\n    basis: invented\n    Captains have +1 speed.\n"
        "rule Bonus:\n    Whenever a captain fishes, they gain rations equal to their speed.",
        "",
        ("Swift",),
    ),
    "rest of the file": (
        "basis: invented\nrule Bonus:\n    Whenever a captain fishes, they gain 1 ration.",
        "",
        ("Bonus",),
    ),
}


@pytest.mark.parametrize(("text", "given", "names"), RESTS_ON.values(), ids=RESTS_ON)
def test_an_answer_names_the_doubtful_blocks_it_rests_on(text, given, names):
    assert ask(text, f"given: Crew. {given}" + FISHING).rests_on == names


def test_an_answer_rests_on_an_inferred_order():
    order = "order: Wages, then Interest\n    basis: inferred"
    answer = ask(WAGES + INTEREST + order, START + "then: Mara has 4 pearls.")
    assert (answer.verdict, len(answer.rests_on)) == ("always", 1)


def test_an_answer_rests_on_an_inferred_number():
    text = "raider Ghost:\n    basis: inferred\n    speed: 4"
    assert ask(text, "given: Wisp is a Ghost.\nthen: Wisp's speed is 4.").rests_on == ("Ghost",)


def test_a_trace_step_is_a_sentence_with_its_rule_source_and_position():
    text = (
        "rule Bonus:\n    source: Almanac, p. 4: Fishing (2nd ed.)\n    Whenever a captain fishes, they gain 4 pearls."
    )
    (outcome,) = ask(text, "given: Crew." + FISHING).outcomes
    (step,) = [step for step in outcome.trace if "4 pearls" in step.text]
    assert (step.rule, step.source, step.file, step.line) == ("Bonus", "Almanac, p. 4: Fishing (2nd ed.)", FILE, 3)
    assert all(step.text[0].isupper() and step.text.endswith(".") for step in outcome.trace)


def test_a_trace_gives_the_attempted_and_the_actual_amount():
    (outcome,) = ask("", "given: Crew.\nwhen: Mara gains 7 planks.").outcomes
    told = " ".join(step.text for step in outcome.trace)
    assert "7" in told
    assert "3" in told


def test_a_trace_says_who_chose():
    answer = ask(*job("Another captain chooses a raider. That raider gains 1 bruise.", "Fang has 1 bruise."))
    assert any(step.text.startswith("Noor chooses") for step in answer.outcomes[0].trace)


def test_in_a_rule_the_players_make_unassigned_choices():
    answer = ask(
        "rule Storm:\n    At the start of each voyage, a raider gains 1 bruise.", START + "then: Fang has 1 bruise."
    )
    assert any(step.text.startswith("The players choose") for step in answer.outcomes[0].trace)


@pytest.mark.parametrize(
    ("text", "deciding"),
    [
        ("Gain 1d2 pearls. You may gain 1 pearl.", {"chance", "choice"}),
        ("Gain 1d2 pearls. Gain unknown(0..1) pearls.", {"chance", "unknown"}),
        ("Gain unknown(0..1) pearls. Gain 1d2 pearls.", {"chance", "unknown"}),
    ],
)
def test_a_decision_counts_that_only_changes_how_a_later_one_must_go(text, deciding):
    answer = ask(*job(text, "Mara has 2 pearls."))
    assert (answer.verdict, kinds(answer), answer.probability) == ("depends", deciding, None)


TABLE = """
kind player:
    counter coin
    number power = 1
    zone table, of cards, active
kind card
period round
"""


def test_a_zone_with_no_order_has_no_positions_to_go_by():
    text = "card Wage: At the start of each round, gain 1 coin.\norder: otherwise by position\n"
    text += "card Boom: At the start of each round, double your coins.\n"
    given = "given: Ana is a player. Wage is on Ana's table. Boom is on Ana's table.\n"
    assert kinds(ask(text, f"{given}when: A round starts.\nthen: Ana has 2 coins.", TABLE)) == {"order"}


def test_cards_that_blank_each_other_settle_nothing():
    text = "card Mute:\n    Other cards have no text.\n    You have +1 power.\n"
    answer = ask(text, "given: Ana is a player. Ana has 2 Mutes on her table.\nthen: Ana's power is 3.", TABLE)
    assert answer.verdict == "inconclusive"
    assert "blank each other" in answer.summary


def test_a_trigger_after_an_action_cannot_speak_of_its_period():
    text = "action {player} rams:\n    lasts: a ram\n    Gain 1 coin.\n"
    (fault,) = faults(f"{text}card Horn: After you ram, you have +2 power this ram.\n", TABLE)
    assert "the ram is over" in fault.message


def test_claims_about_different_moments_are_told_apart():
    steps = "given: Ana is a player.\nthen: Ana has no coins.\nwhen: Ana gains 1 coin.\nthen: Ana has 1 coin."
    assert ask("", steps, TABLE).claim == "Ana has no coins; later, Ana has 1 coin"
