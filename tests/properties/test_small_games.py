"""What must hold of any game, tried on small ones that are put together at random."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from properties.games import SENTENCES, SITUATION, WORKSHOP, compile_text, seeded, workshop

from rulewright.runtime.engine import Machine
from rulewright.runtime.engine.decisions import Decision
from rulewright.runtime.engine.state import State
from rulewright.runtime.rulings.verdicts import Trial


def filled(*templates):
    """One of the templates, with a small number for each {}."""
    numbers = st.lists(st.integers(1, 3), min_size=3, max_size=3)
    return st.builds(lambda template, chosen: template.format(*chosen), st.sampled_from(templates), numbers)


# The rules of one group meet at the same moment, so that their order matters.
RIVALS = [
    (
        "At the start of each round, each player gains {} coins.",
        "At the start of each round, each player loses half their coins, rounded down.",
        "At the start of each round, the player with the most coins gains 1d2 coins.",
    ),
    (
        "If a piece would take harm, reduce that harm by {}.",
        "If a piece would take harm, double that harm.",
        "If a player would take harm, they may lose 1 coin. If they do, reduce that harm to 1.",
    ),
    (
        "Whenever a player takes harm, that player loses {} coins.",
        "Whenever a player takes harm, double that player's coins.",
        "Whenever a piece takes harm, each player gains 1d2 coins.",
    ),
]
RIVAL_PAIRS = st.sampled_from([pair for group in RIVALS for pair in combinations(group, 2)])
RULES = filled(
    "If a tired player would gain coins, they gain 1 scar instead.",
    "The first time a player gains coins each round, the game gains {} omens.",
    "Once per round, whenever a player loses coins, that player takes 1 harm.",
    "As soon as a piece has {} or more scars, it becomes tired.",
    "As soon as the game has {} or more omens, each player gains 1 coin.",
    "At the end of each round, each player who has taken harm this round gains {} coins.",
    "Tired pieces have +{} might.",
    "Tired players can't lose coins.",
)
DEEDS = filled(
    "Ana takes 1d3 harm.",
    "Ana takes {} harm. Rex takes 1d2 harm from Ana.",
    "A random player takes {} harm.",
    "Ana gains unknown(1..2) coins. Ana takes 2 harm.",
    "Ana may lose 1 coin. Ana takes {} harm.",
    "Shuffle Ana's deck. Ana draws 1 card. Ana takes {} harm.",
)
CLAIMS = filled(
    "Ana has {} or more scars",
    "Ana's coins minus 2 is at least {}",
    "Ben has {} or more coins",
    "Ana is tired or the game has {} or more omens",
    "Ana's coins plus Rex's scars is even",
)
# Those that hand out whole turns or free choices of action would swamp the rest.
CARD_TEXT = st.sampled_from([each for each in SENTENCES if not re.search(r"(?i)takes? an? (turn|action)", each)])


@st.composite
def small_games(draw):
    """The blocks of a game with one ruling."""
    rules = [*(draw(filled(each)) for each in draw(RIVAL_PAIRS)), draw(RULES)]
    blocks = re.split(r"\n+(?=\S)", WORKSHOP.replace("order: otherwise as the players choose", "").strip())
    blocks += [f"rule Law {name}:\n    {text}" for name, text in zip("XYZ", rules, strict=True)]
    blocks += draw(st.sampled_from([[], ["order: Probe, then Law X"], ["order: otherwise as the players choose"]]))
    blocks.append(f"card Probe:\n    {draw(CARD_TEXT)}")
    deeds, claim = draw(DEEDS), draw(CLAIMS)
    blocks.append(
        f"ruling \"So?\":\n    given: {SITUATION} Key is a Probe in Ana's hand. Key's price is 0.\n"
        f"    when: A round starts. Ana plays Key. {deeds} The round ends.\n    then: {claim}."
    )
    return blocks


def trial_of(blocks, merge=True):
    compiled = compile_text("\n\n".join(blocks) + "\n")
    assert compiled.diagnostics() == []
    trial = Trial(compiled.rulings()[0], Machine(compiled.program), merge)
    # Where a budget runs out depends on the order of the search.
    if any(end.stopped and end.stopped.status in ("budget", "depth") for end in trial.ends):
        reject()
    return trial


def table(end):
    """Things, values and zones. Cards in an unsettled order also record a line number, which is left out."""
    things, values, zones = end.state[:3]
    held = {(place, tuple(each if isinstance(each, str) else each[:2] for each in items)) for place, items in zones}
    return things, values, frozenset(held)


def conclusions(trial):
    answer = trial.answer()
    odds = trial.odds.bounds(*[lambda end: int(end.marks == (True,))] * 2)
    ends = {(end.marks, table(end), bool(end.stopped)) for end in trial.ends}
    return answer.verdict, answer.probability, answer.bounds, odds, trial.result().status, ends


@seeded(14)
@given(small_games(), st.randoms(use_true_random=True))
def test_reordering_declarations_changes_no_verdict(blocks, random):
    # One order and its reverse have every pair of declarations both ways round.
    shuffled = random.sample(blocks, len(blocks))
    assert conclusions(trial_of(shuffled)) == conclusions(trial_of(shuffled[::-1]))


def check_merging(blocks):
    assert conclusions(trial_of(blocks, merge=False)) == conclusions(trial_of(blocks))


@seeded(16)
@given(small_games())
def test_exploring_with_and_without_merging_agrees(blocks):
    check_merging(blocks)


def check_probabilities(trial):
    decisions = [vertex.decision for vertex in trial.graph.vertices if vertex.decision]
    for decision in (each for each in decisions if each.kind == "chance"):
        assert sum(decision.chances([*decision.answers()])) == 1
    assert trial.bounds(lambda end: True) == (1, 1)
    holds, fails = (trial.bounds(lambda end, so=so: (end.marks == (True,)) == so) for so in (True, False))
    assert holds[0] + fails[1] == holds[1] + fails[0] == 1
    answer = trial.answer()
    if all(each.kind == "chance" for each in decisions) and len(answer.outcomes) == answer.outcome_count > 1:
        assert sum(outcome.probability for outcome in answer.outcomes) == 1


@seeded(16)
@given(small_games())
def test_probabilities_sum_to_one(blocks):
    check_probabilities(trial_of(blocks))


def ask(text, merge=True):
    ruling = workshop().question(f"given: {SITUATION}\n{text}", "question")
    assert ruling.errors == ()
    return Trial(ruling, Machine(workshop().program), merge)


@seeded(20)
@given(st.lists(st.tuples(st.integers(1, 2), st.integers(2, 4)), min_size=1, max_size=2))
def test_each_outcome_of_dice_is_as_likely_as_counting_says(rolls):
    trial = ask("when: " + " ".join(f"Rex gains {count}d{sides} coins." for count, sides in rolls))
    totals = Counter(map(sum, product(*(range(1, sides + 1) for count, sides in rolls for _ in range(count)))))
    found = sorted(outcome.probability for outcome in trial.answer().outcomes)
    assert found == sorted(Fraction(ways, totals.total()) for ways in totals.values())


# Each cost, with the coins that it takes. All but the coins can always be paid.
COSTS = st.one_of(
    st.integers(1, 3).map(lambda coins: (f"The player loses {coins} coins.", coins)),
    st.sampled_from(
        [
            ("The player gains 1 blue mark.", 0),
            ("The player becomes tired.", 0),
            ("The player takes 1 harm.", 0),
            ("Put the top card of the player's deck into the row.", 0),
            ("Create a Trinket in the player's hand.", 0),
            ("The player has +1 might until the end of the round.", 0),
        ]
    ),
)
OBSTACLES = {
    "none": ("", ""),
    "requirement": ("    requires: The game has 9 or more omens.\n", ""),
    "prohibition": ("", "rule Ban: Players can't trade.\n"),
}


@seeded(16)
@given(st.lists(COSTS, min_size=1, max_size=4, unique=True), st.sampled_from(sorted(OBSTACLES)))
def test_a_refused_action_changes_nothing(costs, obstacle):
    requirement, ban = OBSTACLES[obstacle]
    lines = "".join(f"    cost: {text}\n" for text, _ in costs)
    compiled = compile_text(f"""{WORKSHOP}{ban}
action {{player}} trades:
{lines}{requirement}    The game gains 1 omen.
rule Toll: Whenever a player loses coins, each beast gains 1 coin.
rule Gossip: Whenever a player trades, each beast gains 1 scar.
rule Market: Whenever a beast becomes tired, the leader trades.
rule Ledger: At the end of each round, each beast gains red marks equal to the coins the leader lost this round.
""")
    assert compiled.diagnostics() == []

    def ends(steps):
        ruling = compiled.question(f"given: {SITUATION}\nwhen: A round starts.\n{steps}", "question")
        assert ruling.errors == ()
        return Trial(ruling, Machine(compiled.program)).ends

    untouched = {end.state for end in ends("when: The round ends.")}
    asked = ends("refused: Ana trades.\nwhen: The round ends.")
    # In a ruling's own line an illegal action stops the run, so a trigger has to try it.
    tried = ends("when: Rex becomes tired. Rex stops being tired. The round ends.")
    is_refused = obstacle != "none" or sum(coins for _, coins in costs) > 3
    assert {(end.marks, end.state) for end in asked} == {((is_refused,), state) for state in untouched}
    assert not any(end.stopped for end in tried)
    assert ({end.state for end in tried} == untouched) == is_refused


def test_the_merging_check_notices_unequal_states_being_merged(monkeypatch):
    blocks = [WORKSHOP, 'ruling "So?":\n    given: Rex is a beast.\n    when: Rex gains 1d2 coins twice.']
    blocks[1] += "\n    then: Rex has 4 coins."
    check_merging(blocks)
    monkeypatch.setattr(State, "key", lambda state: len(state.values))
    with pytest.raises(AssertionError):
        check_merging(blocks)


def test_the_probability_check_notices_wrong_weights(monkeypatch):
    question = "when: Rex gains 2d2 coins.\nthen: Rex has 3 coins."
    check_probabilities(ask(question))
    monkeypatch.setattr(Decision, "chances", lambda decision, answers: [Fraction(1, 5)] * len(answers))
    with pytest.raises(AssertionError):
        check_probabilities(ask(question))
