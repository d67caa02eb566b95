"""A question in free words finds its own ruling or none: never a neighbour."""

from pathlib import Path

import pytest

import rulewright


@pytest.fixture(scope="module")
def game():
    return rulewright.load(Path(__file__).parents[3] / "examples" / "skirmish.rules")


@pytest.mark.parametrize(
    ("asked", "ruling"),
    [
        ("does thorns answer a spell", "Does Thorns answer a spell?"),
        ("Do relics work while they’re in my hand?", "Does a relic work from the hand?"),
        ("Can bodyguards take just a portion of the hit?", "Can a Bodyguard take part of a hit?"),
        ("If aggro is equal, who do mobs attack?", "Whom does a mob attack when aggro is tied?"),
        ("Can I play a card if I don't have the coins?", "Can a card be played without the coins?"),
        ("Do I lose shields over the maximum?", "Are shields over the limit lost?"),
        ("Will five damage down Stalkers of any health?", "Does 5 damage down a Stalker, whatever its health?"),
        ("How often are wolves downed by Firestorm?", "How often does Firestorm down a Wolf?"),
    ],
)
def test_a_paraphrase_finds_its_ruling(game, asked, ruling):
    assert game.ask(asked).ruling.question == ruling


@pytest.mark.parametrize(
    ("asked", "near", "telling"),
    [
        ("How often does Firebolt down a Wolf?", "How often does Firestorm down a Wolf?", "Firebolt"),
        ("How often does Firestorm down a Bramble?", "How often does Firestorm down a Wolf?", "Bramble"),
        ("How often does Meteor down a Wolf?", "How often does Firestorm down a Wolf?", "Firestorm"),
        ("How often does Firestorm down a warded Wolf?", "How often does Firestorm down a Wolf?", "warded"),
        ("How often does Firestorm not down a Wolf?", "How often does Firestorm down a Wolf?", "not"),
        ("How often does Firestorm down two Wolves?", "How often does Firestorm down a Wolf?", "two"),
        (
            "Does 4 damage down a Stalker, whatever its health?",
            "Does 5 damage down a Stalker, whatever its health?",
            "4",
        ),
        ("Can a card be played with the coins?", "Can a card be played without the coins?", "without"),
        ("Does a ward go after a shield?", "Does a ward go before a shield?", "after"),
        ("Does a shield go before a ward?", "Does a ward go before a shield?", "other way round"),
        ("Does Thorns answer a trap?", "Does Thorns answer a spell?", "trap"),
        ("Whom does a mob attack when tied?", "Whom does a mob attack when aggro is tied?", "aggro"),
        ("Does Rally outlast the next round?", "Does Rally outlast the round?", "next"),
        ("Does a relic work from the deck?", "Does a relic work from the hand?", "deck"),
        ("Does Thorns answer a relic?", "Does Thorns answer a spell?", "relic"),
        ("Does Rally outlast the turn?", "Does Rally outlast the round?", "turn"),
        ("Whom does a mob attack when rank is tied?", "Whom does a mob attack when aggro is tied?", "rank"),
    ],
)
def test_a_near_miss_is_offered_and_not_run(game, asked, near, telling):
    answer = game.ask(asked)
    assert answer.ruling is None
    assert telling in {each.question: each.difference for each in answer.candidates}[near]


@pytest.mark.parametrize(
    "asked",
    ["shields", "?", "Is it?", "What is the airspeed of a swallow?", "9" * 9000, "\ud800"],
    ids=lambda asked: ascii(asked[:20]),
)
def test_a_vague_or_foreign_question_matches_nothing(game, asked):
    assert game.ask(asked).verdict is None


def test_a_mistyped_id_is_never_taken_for_another(write):
    game = rulewright.load(write('ruling "Who starts?":\n  id: F-12\n  answer: Ana.\n'))
    assert game.ask("f-12").ruling.question == "Who starts?"
    answer = game.ask("F-13")
    assert answer.verdict is None and [each.id for each in answer.candidates] == ["F-12"]


def test_two_rulings_with_one_question_are_both_offered(write):
    game = rulewright.load(write('ruling "Who starts?":\n  answer: Ana.\nruling "Who starts?":\n  answer: Ben.\n'))
    answer = game.ask("Who starts?")
    assert answer.verdict is None and len(answer.candidates) == 2


@pytest.mark.parametrize(
    ("written", "same", "other"),
    [
        (
            "Can Mend or Salve be used on a stunned hero?",
            "Can I use Salve on stunned heroes?",
            "Can Salve be used by a stunned hero?",
        ),
        ("Can a hero buy spells such as Mend?", "Can heroes buy a spell?", "Can a hero buy spells such as Salve?"),
        ("Can I use Mend and then Salve?", "May we cast Mend, then Salve?", "Can I use Salve and then Mend?"),
        ("Do Mend and Salve stack?", "Are Salve and Mend cumulative?", "Does Mend stack?"),
        (
            "Can a hero with 2 coins use Mend once?",
            "Can a hero with two coins cast Mend once?",
            "Can a hero with 2 coins use Mend twice?",
        ),
        ("Can a non-stunned hero use Mend?", "Can an unstunned hero use Mend?", "Can a stunned hero not use Mend?"),
        ("Can a stunned hero gain coins?", "Can a stunned hero earn gold?", "Can a stunned hero lose coins?"),
    ],
)
def test_a_small_word_decides(write, written, same, other):
    rules = (
        "kind hero:\n  counter coin\n  status stunned\nkind spell\nspell Mend\nspell Salve\nwords:\n  gold means coin\n"
    )
    game = rulewright.load(write(f'{rules}ruling "{written}":\n  answer: Yes.\n'))
    assert game.check(select="errors").ok
    assert game.ask(same).ruling.question == written
    assert [each.question for each in game.ask(other).candidates] == [written]


@pytest.mark.parametrize(
    ("asked", "ruling"),
    [
        (
            "Can my friend soak only some of an attack with Bodyguard, or is it all?",
            "Can a Bodyguard take part of a hit?",
        ),
        ("We're even on aggro. Who does the monster go for?", "Whom does a mob attack when aggro is tied?"),
        ("What about armor past the cap?", "Are shields over the limit lost?"),
    ],
)
def test_a_loose_rewording_lists_its_ruling_first_with_an_answer(game, asked, ruling):
    answer = game.ask(asked)
    assert answer.verdict is None and answer.candidates[0].question == ruling and answer.candidates[0].answer


def test_a_yes_is_never_given_for_the_opposite_question(write):
    game = rulewright.load(write('ruling "Can a hero block?":\n  answer: Yes. It is optional.\n'))
    assert game.ask("Can heroes block?").value == "yes"
    for asked in ("Must a hero block?", "Does a hero have to block?", "When can a hero block?"):
        assert game.ask(asked).value is None


@pytest.mark.parametrize("order", [1, -1])
def test_a_no_is_never_given_where_it_would_mean_yes(write, order):
    asked, written = ("After a Long Sprint, do I have my dodge roll?", "Does a Long Sprint use up my dodge roll?")[
        ::order
    ]
    answer = rulewright.load(write(f'ruling "{written}":\n  answer: No.\n')).ask(asked)
    assert (answer.value, answer.candidates[0].question) == (None, written)


def test_a_ruling_whose_answer_is_no_says_no(write):
    ruling = (
        'ruling "Does one start rich?":\n  answer: No. Broke.\n  given: Ana is a hero.\n  then: Ana has {} coins.\n'
    )
    passing, failing = (rulewright.load(write("kind hero:\n  counter coin\n" + ruling.format(n))) for n in (0, 1))
    answer = passing.ask("Does one start rich?")
    assert (answer.verdict, answer.value, answer.reply) == ("always", "no", "No. Broke.")
    assert failing.ask("Does one start rich?").value is None
    assert [each.answer for each in failing.ask("Rich start, or poor?").candidates] == [None]
