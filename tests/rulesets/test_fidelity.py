"""No bundled game passes off an inference as the book's own, or poses a ruling in a game that is already over."""

from dataclasses import replace

import pytest
from books import HOUSE, answer_to, ask, load

from rulewright.runtime.rulings.verdicts import run_ruling

BOOKS = ["testament", "darkquest", "defiance", "elder-dragon", "now-or-never"]
# A passage that the book leaves open, as the question that meets it and the block that its answer must name.
INFERENCES = {
    "testament": {
        "When does a downed hero revive, and at what cost?": "hero stays down",
        "T-H29": "the marching cover",
        "Can a hero use a skill whose self damage would down them?": "hero survives N",
        "Does a debuff on the boss outlast the card that it weakened?": "Debuffed bosses",
        "Do mobs come with the boss of Stage 5?": "go without an escort",
        "T-T04": "Defeating the boss",
        "X-1": "start afresh",
        "Does a new mob take the place of one that was defeated?": "mob joins the row",
        "What is cleared away at the end of a round?": "mob shakes off the stun",
        "Can Greedy Mother's black threat apply in her turn and again at the round's end?": "reopen hero to threat",
    },
    "defiance": {
        "What does a Defiant Resurgence cost?": "character's surcharge",
        "Do I keep my Desperation when I remove an Agony?": "character calms down",
        "Does my ally gain Hope when I hit without killing?": "the starting Hope",
        "Can Hope go below 0?": "character bottoms out",
    },
    "elder-dragon": {
        "A-Q06": "presume that hero may attack",
        "aura-lone-hero": "dragon makes do with one hero",
        "returned-but-barred": "dragon draws a different attack",
    },
    "now-or-never": {
        "empty-space": "player finds nothing to do",
        "N-Q04": "player collects the tax on specialist",
        "N-Q03": "player tries out specialist",
    },
}


@pytest.mark.parametrize(
    ("book", "question", "block"), [(book, *each) for book, rows in INFERENCES.items() for each in rows.items()]
)
def test_an_answer_names_the_inference_that_it_rests_on(book, question, block):
    assert block in answer_to(book, question).rests_on


@pytest.mark.parametrize(("holding", "is_named"), [("Chest is a search token in Ana's stash.", True), ("", False)])
def test_production_rests_on_an_inference_only_with_a_search_token(holding, is_named):
    answer = ask("now-or-never", f"given: Ana is a player. {holding}\nwhen: Ana produces.\nthen: Ana has 1 coin.")
    assert answer.verdict == ("always" if is_named else "never")
    assert ("player collects from search tokens" in answer.rests_on) == is_named


def test_the_players_and_not_the_dragon_pick_the_auras_victims():
    told = [step.text for outcome in answer_to("elder-dragon", "A-Q12").outcomes for step in outcome.trace]
    [choice] = [text for text in told if "Ben and Cy" in text]
    assert choice.startswith("The players choose")


@pytest.mark.parametrize("options", [(), (HOUSE,)])
@pytest.mark.parametrize("book", BOOKS)
def test_no_ruling_starts_from_a_finished_game(book, options):
    compiled, machine = load(book, *options)
    playing_on = compiled.question("when: Nothing happens.\nthen: The game is not over.", "question").steps
    # Before the deal, DarkQuest's hands and Tomb are empty without anyone having won or lost.
    posed = [each for each in compiled.rulings() if each.steps and each.block.source != "Create the Tomb Deck"]
    starts = [replace(each, steps=(each.steps[0], *playing_on)) for each in posed if each.steps[0].sort == "given"]
    assert starts
    assert [each.question for each in starts if run_ruling(each, machine).status != "passed"] == []
