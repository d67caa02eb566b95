"""A question in plain words gets the right value, or none."""

from functools import cache
from pathlib import Path

import pytest

import rulewright

EXAMPLES = Path(__file__).parents[3] / "examples"
SKIRMISH, GLOAMWOOD, SALTMARKET, STORMGLASS = "skirmish.rules", "gloamwood", "saltmarket", "stormglass"
ANSWERED = [
    (SKIRMISH, "I have 1 coin and cast Firebolt at an unhurt Wolf. Does that take it down?", "no"),
    (SKIRMISH, "What are the odds that my Firestorm downs a Bramble that already has 2 wounds?", "1/2"),
    (SKIRMISH, "Mira has 7 wounds, and she is the only hero. If a Wolf attacks her, is she downed?", "yes"),
    (SKIRMISH, "I’ve got 2 shields. A hit for 4 comes in and I block. How many wounds do I take?", "2"),
    (SKIRMISH, "I have 2 shields and take 4 damage but don't block. How many wounds do I take?", "4"),
    (SKIRMISH, "I have 1 shield and take 3 damage. How much do I take?", "depends"),
    (SKIRMISH, "i have two coins. can i cast firestorm", "no"),
    (SKIRMISH, "I cast Firebolt at a Wolf. How much health does it have left?", "1"),
    (SKIRMISH, "I cast Firestorm at a Wolf and roll a 3. Is it downed?", "no"),
    (SKIRMISH, "Can Firestorm down a Bramble?", "yes"),
    (SKIRMISH, "A Stalker takes 4 damage. Is it downed?", "depends"),
    (SKIRMISH, "I take 2 damage and then take 3 damage. How much do I take in total?", "5"),
    (SKIRMISH, "I played Firebolt on a Wolf and have 2 coins left. Can I cast Firestorm?", "no"),
    (GLOAMWOOD, "My opponent has Moss Beetle out. Can my Cub attack their hero?", "no"),
    (GLOAMWOOD, "My Cub attacks Ben's Marsh Adder. Does my Cub survive?", "no"),
    (GLOAMWOOD, "What does Hollow Giant cost if I have 3 creatures in my discard pile?", "6"),
    (GLOAMWOOD, "Can I cast Gust on my opponent's Stag King?", "yes"),
    (GLOAMWOOD, "I have 19 health and cast Spring Water on myself. How much do I heal?", "1"),
    (GLOAMWOOD, "I have 6 mana and play Stoat. Can I play Magpie and then play Cub?", "no"),
    (SALTMARKET, "I play two Shillings and a Penny. Can I buy a Warehouse?", "yes"),
    (SALTMARKET, "I have 1 Action and play Ferry. How many Actions do I have now?", "2"),
    (SALTMARKET, "I play Spring Clean and trash two Huts. How many Coins do I get?", "2"),
    (SALTMARKET, "I play Quartermaster with 2 Pennies and a Shilling in hand. How many Coins do I get?", "2"),
    (SALTMARKET, "I have a Hut and a Debt in hand and Ben plays Loan Shark. Do I gain a Debt?", "yes"),
    (SALTMARKET, "I played Auctioneer and I have 3 Coins and a Buy left. Can I pick up an Alehouse?", "yes"),
    (SALTMARKET, "My hand is Penny, Hut and Penny. I play Fishwife. How many Pennies do I have in my hand?", "2"),
    (SALTMARKET, "Ana has Ledger in play and gains a Hut with Shipwright. Does she get a Favour?", "no"),
    (SKIRMISH, "I cast Firebolt twice at an unhurt Bramble. Does it go down?", "yes"),
    (
        SKIRMISH,
        "I have Tithe Box out and no coins. Two mobs are down. How many coins do I have when my turn ends?",
        "2",
    ),
    (SKIRMISH, "I have 5 coins. I pay 1 coin and cast Firebolt at a Wolf. How many coins do I have left?", "4"),
    (SKIRMISH, "After Rally, what's my power?", "3"),
    (SKIRMISH, "I take 3 damage and decide not to use my 2 shields. How many shields do I have?", "2"),
    (GLOAMWOOD, "My Mother Bear attacks Ben's Marsh Adder. Do they both die?", "yes"),
    (GLOAMWOOD, "Ben's Brood Spider dies. How many Spiderlings does he get?", "2"),
    (SALTMARKET, "I've got 6 Coins but no Buys left. Can I buy a Penny, since it's free?", "no"),
    (SALTMARKET, "Ben's top card is a Penny and I play Customs Officer. Does he discard it?", "yes"),
    (STORMGLASS, "I play Snap Shot on Ben's undamaged Gunner. Does it die?", "yes"),
    (STORMGLASS, "My Bosun is in play when I activate Powder Keg. How much health does it have left?", "2"),
    (SKIRMISH, "I have 2 shields and don't block. A Wolf attacks me. How many wounds do I take?", "3"),
    (SKIRMISH, "I've only got 2 coins and cast Firestorm. Is that allowed?", "no"),
    (SKIRMISH, "If I take 3 damage how many wounds do I have", "3"),
    (SKIRMISH, "Ben is warded but I'm not. I take 3 damage. How many wounds do I take?", "3"),
    (SKIRMISH, "I'm on 2 aggro. I play Dig In and then Finisher on a Wolf. Does that down it?", "yes"),
    (SKIRMISH, "Ben has War Banner out and I play Rally. My power is normally 1, so what is it now?", "4"),
    (GLOAMWOOD, "Ben has 3 creatures and I have 1. I cast Call the Pack. How many creatures do I have now?", "4"),
    (GLOAMWOOD, "I have Toadstool Seller. How much does Spark cost Ben?", "1"),
    (GLOAMWOOD, "There is a Cub in Ben's row. I cast Call the Pack. How many creatures do I have?", "1"),
    (SALTMARKET, "Ben has a Watchdog and discards it when I play Press Gang. How many cards does he draw?", "2"),
    (SALTMARKET, "I have 5 cards in hand including Town Crier and play it. How many cards do I have?", "7"),
    (STORMGLASS, "I played Tailwind this turn. How much does Old Hand cost?", "2"),
    (STORMGLASS, "I play Man Overboard on Ben's Boarder and he doesn't respond. How many crews does he have?", "0"),
    ("delve.rules", "I have 4 gems and use my rusty Pick. How many gems do I have?", "5"),
]
WORDS = """\
kind knight:
    counter mark
    counter bruise
    zone belt, of charms, active
kind charm
action {knight} jousts:
    cost: Lose 2 marks.
    The knight gains 1 bruise.
"""


@cache
def example(name):
    return rulewright.load(EXAMPLES / name)


@pytest.mark.parametrize(("game", "question", "value"), ANSWERED)
def test_a_question_is_answered(game, question, value):
    answer = example(game).ask(question)
    assert (answer.value, answer.unread, answer.ruling) == (value, (), None), answer.reply


def test_what_a_question_was_understood_as_can_be_kept(write):
    rulings = [example(game).ask(question).understood_as for game, question, _ in ANSWERED if game == SKIRMISH][::3]
    report = rulewright.load(write("\n".join([(EXAMPLES / SKIRMISH).read_text(encoding="utf-8"), *rulings]))).test()
    assert not report.findings
    assert [each.status for each in report.rulings[-len(rulings) :]] == ["passed"] * len(rulings)


@pytest.mark.parametrize(
    ("game", "question", "why"),
    [
        (SKIRMISH, "I cast Firebolt at a flying Wolf. Is it downed?", "flying"),
        (SKIRMISH, "I take 3 damage unless it is raining. How many wounds do I have?", "raining"),
        (SKIRMISH, "I cast Firebolt at a Wolf. How many coins do I have left?", "the coins that you have"),
        (SKIRMISH, "A mob attacks me. How many wounds do I take?", "Mob's power"),
        (SKIRMISH, "I have 9 wounds and take 1 damage. Do we lose?", "who else is playing"),
        (SKIRMISH, "I take 2 damage and then take 3 damage. How much do I take?", "in total"),
        (SKIRMISH, "I have no coins and cast Firebolt at a Wolf. Is it downed?", "cannot happen"),
        (SKIRMISH, "I have 7 shields and take 1 damage. How many wounds do I have?", "the limit is 3"),
        (GLOAMWOOD, "Ben has a Cub. I play Spark. Does Ben take damage?", "a choice that you do not give"),
        (GLOAMWOOD, "My Cub attacks Ben's Toad. Does it die?", "not understood"),
        (GLOAMWOOD, "I have Stag King and a Cub with 3 Attack. What is the Cub's Attack?", "something else in play"),
        (SALTMARKET, "I have a Shilling and two Pennies in hand. Can I buy a Sovereign?", "to pay with"),
        (GLOAMWOOD, "I have 3 cards in hand and play Cub. How many cards do I have in hand?", "counts the cards"),
        (SALTMARKET, "I play Gossip. How many Coins do I get?", "Ben's hand"),
        (SALTMARKET, "I have Auctioneer in play. What does Ferry cost?", "when it was played"),
        (SALTMARKET, "I have 6 Coins and a Buy. Can I buy a Shilling, since it's free?", "Against what you say"),
        (SALTMARKET, "I have 5 cards in hand and Ben plays Herring Gull. How many cards did I have?", "not understood"),
        (GLOAMWOOD, "My Stag King attacks Ben's Toad. How much health does the Toad have left?", "no such number"),
        (GLOAMWOOD, "Ben has an Old Tortoise and my Stag King attacks it. Does it take any damage?", "not understood"),
        (SKIRMISH, "I cast Firebolt at a Bramble. It hits the Bramble. How many wounds does it have?", "it hits"),
        (SKIRMISH, "Ana has 2 aggro and Ben has 3. A Wolf attacks. How much does each hero take?", "each player"),
        (SKIRMISH, "I have 3 wounds. How many wounds do I have after the fight?", "not understood"),
        (SKIRMISH, "A Wolf has 1 wound and 1 health left. It takes 1 damage. Is it downed?", "in two ways"),
        (SKIRMISH, "I just got 2 coins. Can I cast Firestorm?", "to pay with"),
        (GLOAMWOOD, "I play Spark on Ben, then Stoat as my first card this turn. What's its Attack?", "first"),
        (SALTMARKET, "I play Deckhand. Does the Shilling go to my hand?", "where Shilling is"),
    ],
)
def test_a_doubtful_question_gets_no_verdict_and_is_told_why(game, question, why):
    answer = example(game).ask(question)
    assert (answer.verdict, answer.value) == (None, None), answer.reply
    assert why in answer.reply


@pytest.mark.parametrize("stray", ["barely", "never", "backwards", "except"])
def test_no_word_is_passed_over(stray):
    words = "I have 1 coin and cast Firebolt at a Wolf . Is it downed".split()  # noqa: SIM905
    for at in range(len(words) + 1):
        question = " ".join([*words[:at], stray, *words[at:], "?"])
        assert example(SKIRMISH).ask(question).verdict is None, question


def test_the_nearest_reading_has_what_was_read():
    answer = example(SKIRMISH).ask("I have 2 shields and take 3 damage. Is the moon full?")
    assert answer.unread == ("is the moon full",)
    assert "Ana has 2 shields." in answer.understood_as and "when: Ana takes 3 damage." in answer.understood_as


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (
            "I have 1 shield and take 3 damage. How much do I take?",
            "1 damage if you choose to lose 1 shield, 3 if you do not.",
        ),
        ("I have 2 coins. Can I cast Firestorm?", "No. You have 2 coins and need 3."),
        (
            "A Stalker takes 4 damage. Is it downed?",
            "Your rules don't settle this: it depends on the health of Stalker.",
        ),
        ("I have 3 aggro and Ben has 1. A Wolf attacks. Who takes damage?", "You."),
        ("What happens if I take 2 damage?", "You go from 0 to 2 wounds."),
    ],
)
def test_the_reply_is_in_a_players_words(question, reply):
    assert example(SKIRMISH).ask(question).reply == reply


def test_two_cards_stack_if_they_do_more_than_one():
    assert example(GLOAMWOOD).ask("I have two Hedge Witches and cast Spark at Ben. Does it stack?").value == "yes"
    assert example(GLOAMWOOD).ask("I have two Hedge Witches and Ben takes 1 damage. Does it stack?").value is None


def test_a_game_needs_no_default_situation(write):
    game = rulewright.load(write(WORDS))
    assert [game.ask(f"I have {n} marks. Can I joust?").value for n in (1, 2)] == ["no", "yes"]
    assert game.ask("How much does it cost to joust?").value == "2"
    assert game.ask("I joust twice. How many bruises do I have?").assumed == (
        "Ana has 20 marks.",
        "Ana starts with no bruise.",
    )


def test_a_clause_is_fitted_to_the_games_verb_by_the_kinds_of_its_things(write):
    verbs = "action {knight} uses Polish on {charm}:\n  cost: Lose 1 mark.\n  The knight gains 3 bruises.\n"
    game = rulewright.load(write(WORDS + verbs))
    for deed in ("Polish a charm", "do a Polish", "cast Polish at my charm"):
        assert game.ask(f"I {deed}. How many bruises do I get?").value == "3", deed
    assert game.ask("I Polish with a charm. How many bruises do I get?").value is None


def test_what_talk_provides_for_must_be_so(write):
    talk = "{knight} has a tilt means provided {knight} has no bruises; {knight} jousts"
    game = rulewright.load(write(f"{WORDS}situation Default:\n  Ana is a knight.\n  talk: {talk}\n"))
    asked = "I have {} bruises and have a tilt. How many bruises do I have?"
    assert [game.ask(asked.format(each)).value for each in (0, 2)] == ["1", None]


def test_a_number_that_talk_makes_up_must_not_matter(write):
    verbs = "to {knight} falls for {N: number}: The knight gains N bruises and 1 mark.\n"
    talk = "situation Default:\n  Ana is a knight.\n  talk: {knight} trips means {knight} falls for 1~5; nothing\n"
    game = rulewright.load(write(WORDS + verbs + talk))
    assert [game.ask(f"Ana trips. How many {each} does she get?").value for each in ("marks", "bruises")] == ["1", None]


def test_things_that_the_asker_counts_replace_those_of_the_default(write):
    default = "situation Default:\n  Ana is a knight.\n  each knight: The knight has a charm in the knight's belt.\n"
    game = rulewright.load(write(WORDS + default))
    assert game.ask("I have 2 charms. How many charms are in my belt?").value == "2"


def test_talk_that_leads_back_to_itself_ends(write):
    talk = "situation Default:\n  Ana is a knight.\n  talk: {knight} jousts means thereby {knight} jousts\n"
    assert rulewright.load(write(WORDS + talk)).ask("Does Ana joust?").verdict is None


def test_a_game_declares_its_default_and_its_talk(write):
    default = "situation Default:\n  Ana is a knight.\n  each knight: The knight has 1 bruise.\n"
    game = rulewright.load(write(f"{WORDS}{default}  talk:\n    {{knight}} has a tilt means {{knight}} jousts\n"))
    assert game.ask("Ben has a tilt. How many bruises does he have?").value == "2"
    assert game.ask("Ben has 4 bruises and has a tilt. How many bruises does he have?").value == "5"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("situation Default:\n  each knave: The knave has 1 mark.", "'knave' is not a kind"),
        ("situation Default:\n  each knight: The knight has 1 mrak.", "mrak"),
        ("situation Default:\n  talk: {knight} tilts", "does not say what some words mean"),
        ("situation Default:\n  talk: {knight} tilts means {knave} jousts", "no slot called 'knave'"),
        ("situation Other:\n  talk: {knight} tilts means {knight} jousts", "Only the situation Default"),
    ],
)
def test_a_fault_in_the_default_is_reported_and_breaks_no_question(write, lines, message):
    game = rulewright.load(write(f"{WORDS}{lines}\n"))
    assert message in game.check(select="errors").findings[0].message
    assert game.ask("I have 1 mark. Can I joust?").value == "no"


def test_an_action_may_name_its_aim_and_the_unit_of_its_number(write):
    given = "Ana is a hero with 1 coin. Bolt is a Firebolt in Ana's hand. Grey is a Wolf. Ash is a Wolf."
    game = example(SKIRMISH)
    assert game.ask(given=given, when="Ana plays Bolt on Ash.", then="Ash has 3 wounds.").value == "yes"
    assert "nothing in this lets Ana be picked" in game.ask(given=given, when="Ana plays Bolt on Ana.").reply
    given = "Ana is a player with 1 spark. Snap Shot is in Ana's hand. Gunner is in Ana's play area."
    shot = example(STORMGLASS).ask(given=given, when="Ana plays Snap Shot on Gunner.", then="Gunner is not in play.")
    assert shot.value == "yes"
    game = rulewright.load(write(f"{WORDS}to {{knight}} falls for {{N: number}}: The knight gains N bruises.\n"))
    assert game.ask(given="Ana is a knight.", when="Ana falls for 2 bruises.", then="Ana has 2 bruises.").value == "yes"
    with pytest.raises(rulewright.RulewrightError):
        game.ask(given="Ana is a knight.", when="Ana falls for 2 marks.")


@pytest.mark.parametrize(
    "question",
    [
        "I " * 5000 + "?",
        "I have 99999 Wolves. Do I win?",
        "my my my 's ?",
        "with that, which?",
        "I and",
        "; means {x}?",
    ],
    ids=lambda question: question[:12],
)
def test_nonsense_gets_no_verdict(question):
    assert example(SKIRMISH).ask(question).verdict is None
