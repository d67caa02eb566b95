"""What must hold of whole games made from seeds. Set PROPERTY_SCALE=20 to try 20 times as many."""

import os
import re

import pytest
from properties.random_games import AMOUNTS, CONDITIONS, Writer, game_text, said_of
from support import compile_text

from rulewright.runtime.engine import Machine, ordering, steps
from rulewright.runtime.rulings.verdicts import Trial

STATES = 600
SEED_WITH_AN_OPEN_ORDER = 2
# Each word, and what it is called instead. The period "game" is the language's own.
RENAMED = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
    card:tile spell:hex relic:totem idol:banjo player:captain beast:goat coin:plum sword:kite scar:dent shield:mitten
    orb:lantern rune:ribbon might:vigour price:fare tired:sleepy gem:pearl deck:chute hand:satchel table:wharf pile:heap
    shrine:nook market:bazaar round:season turn:shift rest:yawn suffer:absorb harm:soot draw:reel play:wield
    trade:barter star:comet moon:cloud
    """,
    )
)


def seeds(count):
    return range(count * int(os.environ.get("PROPERTY_SCALE", "1")))


def gist(change):
    """Which of several like things it was is no part of an outcome, nor is the line that made an effect."""
    if "is in force" in change or "has ended" in change:
        return "an effect"
    change = re.sub(r"\b(Pebble|beast|goat) \d+", r"\1", change, flags=re.IGNORECASE).lower()
    return re.sub(r"\((.*?) in some order\)", lambda found: str(sorted(re.split(", | and ", found[1]))), change)


def conclusions(text, reword=str, **switches):
    """For each ruling, all that its answer says; or None if it has too many ways to go."""
    compiled = compile_text(text)
    assert compiled.diagnostics() == [], text
    machine, found = Machine(compiled.program), []
    for ruling in compiled.rulings():
        assert ruling.errors == (), text
        trial = Trial(ruling, machine, states=STATES, **switches)
        answer = None if len(trial.graph.vertices) > STATES else trial.answer()
        if not answer or any("budget" in (each.stopped or "") for each in answer.outcomes):
            found.append(None)
            continue
        outcomes = {
            (each.holds, None if each.stopped else tuple(sorted(reword(gist(change)) for change in each.changes)))
            for each in answer.outcomes
        }
        is_whole = len(answer.outcomes) == answer.outcome_count
        found.append((answer.verdict, answer.probability, answer.bounds, outcomes if is_whole else None))
    return found


def assert_same(first, second, text):
    pairs = [pair for pair in zip(first, second, strict=True) if None not in pair]
    for one, other in pairs:
        assert one[:3] == other[:3], text
        assert None in (one[3], other[3]) or one[3] == other[3], text
    if not pairs:
        pytest.skip("Every ruling has too many ways to go.")


def check_pruning(seed):
    text = game_text(seed)
    assert_same(conclusions(text), conclusions(text, merge=False, prune=False), text)


@pytest.mark.parametrize("seed", seeds(32))
def test_answers_are_the_same_with_pruning_and_merging_off(seed):
    check_pruning(seed)


def test_that_check_notices_an_order_that_is_wrongly_passed_over(monkeypatch):
    for module in (steps, ordering):
        monkeypatch.setattr(module, "interfere", lambda *_, **__: False)
    with pytest.raises(AssertionError):
        check_pruning(SEED_WITH_AN_OPEN_ORDER)


def renamed(text):
    def word(found):
        new = RENAMED[found[1].lower()]
        ending = "es" if found[2] == "s" and new.endswith("x") else found[2] or ""
        return (new.title() if found[1].istitle() else new) + ending

    # "Rounded" and "as the players choose" are core English.
    words = rf"\b(?!rounded|players choose)({'|'.join(RENAMED)})(s|ed)?\b"
    return re.sub(words, word, text, flags=re.IGNORECASE)


@pytest.mark.parametrize("seed", seeds(16))
def test_renaming_a_games_words_changes_nothing(seed):
    text = game_text(seed + 1000)
    assert_same(conclusions(text, renamed), conclusions(renamed(text)), renamed(text))


def effect_forms(writer):
    """For each place that an effect can be written: its blocks, and the deed that runs it."""
    template, amount, condition = writer.template(), writer.one(AMOUNTS), writer.one(CONDITIONS)
    text = said_of(template.replace("AMOUNT", amount).replace("CONDITION", condition), "you")
    defined = said_of(template.replace("AMOUNT", "@'s worth").replace("CONDITION", "@ are ready"), "you")
    defines = (
        f"define {{player}}'s worth: {said_of(amount, 'the player')}\n"
        f"define {{player}} is ready: {said_of(condition, 'the player')}."
    )
    trigger = f"Whenever you muse, {text[0].lower()}{text[1:]}"
    resolved, mused = "Ana resolves Probe.", "Ana muses."
    return {
        "on a card": (f"idol Probe: {text}", resolved),
        "in an action": (f"idol Probe\naction {{player}} performs: {text}", "Ana performs."),
        "in a keyword": (f"keyword Knack: {text}\nidol Probe: Knack", resolved),
        "in a phrase": (f"to perform: {text}\nidol Probe: Perform.", resolved),
        "through a define": (f"{defines}\nidol Probe: {defined}", resolved),
        "in a trigger": (f"idol Probe: {trigger}", mused),
        "in a granted trigger": (f'idol Probe\nrule Gift: Idols have "{trigger}"', mused),
    }


def standing_forms(writer):
    text, deed = writer.standing(), f"Ana suffers 1 harm. {writer.deed()} Ana gains coins equal to Ana's might."
    return {
        "on a card": (f"idol Probe: {text}", deed),
        "in a keyword": (f"keyword Knack: {text}\nidol Probe: Knack", deed),
        "granted": (f'idol Probe\nrule Gift: Idols have "{text}"', deed),
        "in a granted keyword": (f"keyword Knack: {text}\nidol Probe\nrule Gift: Idols have Knack.", deed),
    }


@pytest.mark.parametrize("forms_of", [effect_forms, standing_forms])
@pytest.mark.parametrize("seed", seeds(8))
def test_a_sentence_means_the_same_wherever_it_is_written(seed, forms_of):
    writer = Writer(seed + 2000)
    rules, ruling = writer.rules(), writer.ruling(1, "DEED", " Probe is in Ana's shrine.")
    texts = {
        form: f"{rules}event {{player}} muses\n{blocks}\n\n{ruling.replace('DEED', deed)}"
        for form, (blocks, deed) in forms_of(writer).items()
    }
    printed = conclusions(texts.pop("on a card"))
    for form, text in texts.items():
        assert_same(printed, conclusions(text), f"{form}:\n{text}")
