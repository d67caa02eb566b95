"""Card text that could be run with a meaning other than its own is reported."""

from functools import partial
from pathlib import Path

import pytest

import rulewright

WORLD = Path(__file__).with_name("duel").joinpath("world.rules").read_text(encoding="utf-8")
DOUBTFUL = {
    "Deal 2 harm. If you have a gem, deal 2 more harm.": "could add to the amount before it",
    "Choose a chief. If it is hurt, deal 2 harm.": "could be done to 'a chief'",
    "Deal 2 harm to each unit. Gain 1 gem for each unit destroyed this way.": "would always find nothing",
    "Destroy a unit. If you have played another card this turn, gain 1 gem.": "could be other than this",
    "Destroy a unit. Gain 1 gem. If it was hurt, gain 1 gem.": "does not say when that was",
    "Add a random unit to your hand (from your grave).": "accounts for '(from your grave)'",
    "Spend 2 gems to play this.": "",
    "Enemy units must charge this.": "",
    "Take a card from your grave and gain 1 gem.": "does not say where it goes",
    "Put a unit into play.": "does not say where it comes from",
    "Put a unit from each grave into play.": "does not say on whose side",
    "Wolves you muster cost 1 less.": "not an action that pays this cost",
    "Put a unit from each chief's hand into play.": "does not say on whose side",
    "Put a card on top of your pile.": "does not say where it is now",
    "Destroy two units controlled by different chiefs.": "sets these apart",
    "Destroy each Wolf and each unit you control.": "could be said of 'each Wolf' too",
    "Deal 2 harm to a unit. If you control a Wolf, destroy it.": "could mean 'a unit' or 'a Wolf'",
    "When this charges, if you control a Wolf, it gets +1 might this turn.": "could mean 'this' or 'a Wolf'",
    "Gain 1 gem for each Wolf. If you have a gem, gain 2 instead.": "could still be for each",
    "Give a unit +1 might this turn. If it is hurt, also give it +1 might.": "as long as what it adds to",
    "Destroy any Wolves.": "could be all of them, or some",
    "Reveal the top 3 cards of your pile. Gain 1 gem for each Wolf.": "could mean those in play",
    "If you control 3 or more different Wolves, gain 1 gem.": "different names",
    "Gain 2 gems for each Wolf (max 3).": "or the total",
    "A unit gets +1 might and another unit gets -1 might this turn.": "'this turn' could be said of",
    "Destroy all hurt Wolves and units.": "could be said of 'units' too",
    "When this and another unit fall, gain 1 gem.": "both at once, or either",
    "Each chief's Wolves have +1 might for each unit that chief controls.": "no one of 'Each chief'",
    "Look at an opponent's hand. Play a card.": "could be from your hand, or from",
    "Return 2 units from your grave to your hand, then play 1.": "or of the hand",
    "Enemy units take 1 harm when charged.": "could be said of this, or of 'Enemy units'",
    "When this charges a unit, it gets +1 might this turn.": "could mean this or 'a unit'",
    "When this falls, deal harm to a unit equal to its might.": "could mean this or 'a unit'",
    "Destroy a Wolf. Deal harm to a unit equal to its cost.": "could mean 'a Wolf' or 'a unit'",
    "Destroy a Wolf. Deal X harm to a unit, where X is its might.": "could mean 'a Wolf' or 'a unit'",
    "If you have at least 2/4/6 gems, gain 1/2/3 gems.": "one number for each of some cases",
    "Gain 1 gem. If you have a gem, this does nothing.": "to call off",
    "When this charges a unit: It gets +1 might this turn.": "could mean this or 'a unit'",
    "At any time, you may gain 1 gem.": "no way to use one",
    "Give a unit +1 might this turn. It can't charge.": "as long as the sentence before",
    "Gain 2 gems plus 1 for each Wolf, up to 5.": "what is added, or the total",
    "This is immune to tricks.": "could be safe from",
    "Unaffected by tricks.": "could be safe from",
    "Deal 2 harm to each unit. Gain the same number of gems.": "or their total",
    "Your Wolves have +1 might and your other units have -1 might while you have a gem.": "too, or not",
    "Each Wolf deals 1 harm to a different unit.": "made at once",
    "When another unit falls, it gets +1 might.": "what has just left play",
    "Choose a unit. If this is hurt, destroy it.": "could mean this or 'a unit'",
    "Destroy 2 units with total might 4 or less.": "no way to pick just",
    "When a unit is mended, destroy Doubt and destroy it.": "could mean this or 'a unit'",
    "When this charges a unit, give it +1/+1.": "could mean this or 'a unit'",
    "When a unit charges this, it gets +1 might.": "could mean this or 'a unit'",
    "When this charges, draw a card. It gets +1 might this turn.": "could mean this or 'a card'",
    "Give a unit +1 might. Reveal the top card of your pile. It gains Swift this turn.": "could mean 'a unit' or",
    "Destroy all units. Gain 1 gem for each Wolf.": "or those among 'all units'",
    "Draw 3 cards. Gain 1 gem for each unit.": "or those among '3 cards'",
    "Destroy a Wolf or a tool you control.": "could be said of 'a Wolf' too",
    "Force an opponent to draw a card or lose 2 gems.": "for that player, or for you",
    "Lose 2 gems or lose 1 might to draw a card.": "another price",
    "When this charges, gain 1 gem. At the end of your turn, draw a card.": "or every time",
    "If you control a Wolf, destroy a unit. If you don't, gain 1 gem.": "when the test before it fails",
    "When this charges, you get 1 additional gem permanently.": "every later gain",
}


@pytest.mark.parametrize(("text", "words"), DOUBTFUL.items())
def test_it_is_reported(text, words, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"{WORLD}\nconvention: remarks in brackets are reminders\nunit Doubt:\n    {text}\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert finding.rules == ("Doubt",)
    assert words in finding.message


def test_bonuses_on_the_lines_under_a_colon_all_belong_to_it(tmp_path):
    cell = "At the start of your next turn:\n+1 gem\n+2 gems"
    (tmp_path / "cards.csv").write_text(f'Name,Type,Text\nSavings,trick,"{cell}"\n', "utf-8")
    (tmp_path / "world.rules").write_text(WORLD, "utf-8")
    (tmp_path / "game.yaml").write_text("rules: [world.rules]\ncards: [cards.csv]\n", "utf-8")
    game, given = rulewright.load(tmp_path), "Duel. Act is a Savings in Ana's hand."
    assert game.ask(given=given, when="Ana plays Act.", then="Ana has no gems.").verdict == "always"
    later = "Ana plays Act. Ana's turn ends. Ana's turn starts."
    assert game.ask(given=given, when=later, then="Ana has 3 gems.").verdict == "always"


@pytest.mark.parametrize("text", ["Destroy a unit. (Chosen at random.)", "Gain 1 gem. (Then discard a card.)"])
def test_a_reminder_that_reads_as_a_rule_gets_a_warning(text, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"{WORLD}\nunit Doubt:\n    {text}\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert (finding.severity, finding.rules) == ("warning", ("Doubt",))


def test_a_faulty_line_of_words_spoils_no_other(tmp_path):
    game = tmp_path / "game.rules"
    words = "words:\n    jewel is gem\n    bauble means gem\n"
    game.write_text(f"{WORLD}\n{words}unit Doubt:\n    Gain 1 bauble.\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert "does not declare a word" in finding.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("After you play a card from your hand, draw a card.", "has left that place"),
        ("Play a card in your play area.", "or where it goes"),
        ("When you play a card, it costs 1 less this turn.", "the cost has been paid"),
        ("Doubt gains Rush.", "could be done now"),
        ("KEEN NOSE When you play this, draw a card.", "convention: abilities have titles"),
    ],
)
def test_it_is_reported_with_the_libraries(text, words, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"use: decks, turns, costs\nkeyword Rush: Draw a card.\ncard Doubt: {text}\n", "utf-8")
    finding = rulewright.load(game).check(select="errors").findings[0]
    assert words in f"{finding.message} {finding.hint}"


def test_a_bare_price_is_reported_in_a_game_with_no_abilities(tmp_path):
    game = tmp_path / "game.rules"
    world = "use: decks\nkinds relic, spell are cards\nreplace define {card} stays in play: The card is a relic.\n"
    game.write_text(f"{world}relic Well: Discard a card to draw a card.\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert "or be an ability" in finding.message


def test_an_order_on_a_card_that_nobody_holds_is_not_passed_over(tmp_path):
    game = tmp_path / "game.rules"
    world = "use: decks, turns\nzone table, of cards, active\n"
    game.write_text(f"{world}card Omen: At the end of each round, draw a card.\n", "utf-8")
    given, when = "Ana is a player. Ana has 1 card in her deck. Omen is in {}.", "A round starts. The round ends."
    asked = partial(rulewright.load(game).ask, when=when, then="Ana has 1 card in her hand.")
    assert asked(given=given.format("the table")).verdict == "inconclusive"
    assert asked(given=given.format("Ana's play area")).verdict == "always"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('ruling "Q":\n    given: Two is a player.\n    then: 1 is 1.', "cannot be a name"),
        ("period game: For each player, create each machine in that player's deck.", "No machine has been declared"),
        (
            "replace define {card} stays in play: The card is an Ally.\ncard Ruin: Destroy a machine.",
            "where no such card stays",
        ),
        ("extend kind player:\n    number might = 0\nrule Start: Each player has 20 might.", "might"),
        ("card Rite: Reclaim (4).", "(4)"),
        ("replace define {card} stays in play: 1 is 1.\nmachine Prop: The Ally can't rest.", "there may be several"),
        ("Ally Imp: When an Ally dies, each other Ally rests.", "could be other than this"),
        ("card Haste: An Ally may rest again this turn.", "again"),
    ],
)
def test_the_message_names_the_fault(text, words, tmp_path):
    game = tmp_path / "game.rules"
    verbs = "event {player} reclaims {card: card in the player's hand}\naction {Ally} rests"
    game.write_text(f"use: decks, turns\nkinds machine, Ally are cards\n{verbs}\n{text}\n", "utf-8")
    loaded = rulewright.load(game)
    said = [each.message for each in loaded.check(select="errors").findings]
    assert words in " ".join(said)
