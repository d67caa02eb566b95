"""Text that must not compile. In each, « stands just before the place that the error should point at."""

import pytest
from support import FILE, WORLD, compile_text, faults


def card(text, kind="errand"):
    return f"{kind} Task:\n    {text}"


def rule(text):
    return f"rule Odd:\n    {text}"


def ruling(*steps):
    return 'ruling "So?":\n    ' + "\n    ".join(steps)


TWO_RULES = "rule Ebb:\n    Captains can't fish.\nrule Flow:\n    Captains can fish.\n"
THREE_TRIGGERS = "".join(
    f"rule {name}:\n    At the start of each voyage, the game gains 1 tide.\n" for name in ("Ebb", "Flow", "Slack")
)

# Each entry is the text, and words that the message or the hint must hold.
WRONG = {
    "syntax": {
        "unclosed quote": (card('You have «"Gain 1 pearl.'), "never closed"),
        "unclosed bracket": (card("Gain «(1 plus 2 pearls."), "never closed"),
        "stray bracket": (card("Gain 1«) pearl."), "closes nothing"),
        "unclosed slot": ("event «{captain sings:\n    Gain 1 pearl.", "never closed"),
        "uneven indentation": ("errand Task:\n        Gain 1 pearl.\n    «Gain 1 ration.", "indented"),
        "rule with no name": ("«rule:\n    Captains can't fish.", "rule"),
        "ruling with no question": ("«ruling:\n    answer: Yes.", "question"),
        "counter with a body": ("counter swell:\n    «Gain 1 pearl.", "no body"),
        "unknown basis": (rule("basis: «guessed\n    Captains can't fish."), "inferred"),
        "choosing with no when": (ruling("given: Crew.", "«choosing: yes", "then: Mara has no pearls."), "when:"),
        "unknown step": (ruling("given: Crew.", "«than: Mara has no pearls.", "then: Mara has no pearls."), "then"),
        "chance with no number": (ruling("given: Crew.", "«chance: Mara has no pearls."), "chance"),
        "chance over zero": (ruling("given: Crew.", "chance «1/0: Mara has no pearls."), "not a number"),
        "empty then": (ruling("given: Crew.", "then:«"), "Nothing follows"),
        "label with no place for text": ("«label Dawn:\n    Gain 1 pearl.", "..."),
        "die with no faces": ("«die Blank die:", "face"),
        "unknown convention": ("convention: «dice are fair", "has N"),
        "unknown line of words": ("words:\n    «pearls are round", "means"),
        "colon with nothing after it": (card("Choose one«:"), "Nothing follows"),
    },
    "unknown-word": {
        "misspelt counter": (card("Gain 1 «perl."), "pearl"),
        "misspelt verb": (card("«Gian 1 pearl."), "gain"),
        "misspelt status": (card("Become «seasik."), "seasick"),
        "misspelt zone": (card("Put this into your «lockr."), "locker"),
        "misspelt period": (rule("At the start of each «voyge, the game gains 1 tide."), "voyage"),
        "misspelt tag": (card("Suffer 1 «fyre harm."), "fire"),
        "misspelt label": ("label Dawn:\n    ...\n" + card("«Dwan: Gain 1 pearl."), "Dawn"),
        "misspelt field": (card("«tol: 2"), "toll"),
        "misspelt kind of a card": ("«erand Task:\n    Gain 1 pearl.", "errand"),
        "misspelt parent": ("kind pirate is a «sailer", "sailor"),
        "misspelt kind of a slot": ("event {«captian} sings", "captain"),
        "misspelt kind in a zone": ("zone wharf, of «crads", "card"),
        "misspelt name in an order": (THREE_TRIGGERS + "order: Ebb, then «Flwo", "Flow"),
        "misspelt name in an override": (TWO_RULES + "override: Flow beats «Ebbb", "Ebb"),
        "misspelt reading": (
            "rule Pay [box]:\n    Captains can't fish.\nrule Pay [card]:\n    Captains can fish.\nprefer: «Pay [bx]",
            "box",
        ),
        "misspelt name in a ruling": (ruling("given: Crew.", "then: «Marra has no pearls."), "Mara"),
        "misspelt situation": (ruling("given: «Crw.", "then: The game has no tide."), "Crew"),
        "stray word": (card("Gain 1 pearl «quickly."), "quickly"),
        "undeclared icon": (card("Gain 1 «[P]."), "[P]"),
        "undeclared emoji": (card("Gain 1 «🦪."), "🦪"),
        "within granted text": (card('You have "Whenever you fish, gain 1 «perl." this voyage.'), "pearl"),
        "within an unused keyword": ("keyword Odd:\n    Gain 1 «perl.", "pearl"),
        "within a policy": ("policy Keen:\n    «Fsh.", "fish"),
        "within an unused situation": ("situation Odd:\n    Mara is a «captin.", "captain"),
    },
    "no-phrase": {
        "known words in no order": (card("Pearl 1 «gain."), "gain"),
        "a known word too many": (card("Gain 1 pearl «locker."), "locker"),
        "tag of another event": (card("Gain 1 «fire pearl."), "fire"),
        "a word twice": (card("Gain «gain 1 pearl."), ""),
        "trigger with no effect": (card("«Whenever you fish."), ""),
        "condition with no effect": (card("«If you are seasick."), ""),
        "effect as a condition": (ruling("given: Crew.", "then: «Mara gains 1 pearl."), "condition"),
        "unfinished line": (card("Gain 1 pearl «and"), "and"),
        "keyword with no number": ("keyword Sturdy {N: number}:\n    Gain N planks.\n" + card("«Sturdy."), "Sturdy"),
        "aside within a sentence": (card("Gain 1 pearl («if you are seasick) and 1 ration (or 2)."), ""),
    },
    "type-mismatch": {
        "counter of another kind": (card("«A raider gains 1 pearl."), "captain"),
        "status of another kind": (card("«A raider becomes torn."), "card"),
        "zone of another kind": (card("Put this into «a raider's locker."), "captain"),
        "thing that the zone cannot hold": (card("Put «a raider into your locker."), "card"),
        "slot of another kind": (card("Inflict 1 harm on «a fitting."), "sailor"),
        "action by another kind": (card("«A raider fishes."), "captain"),
        "you in a rule": (rule("At the start of each voyage, «you gain 1 pearl."), "you"),
        "no subject in a rule": (rule("At the start of each voyage, «gain «1 pearl."), "rule"),
        "your in a rule": (rule("At the start of «your watch, the game gains 1 tide."), "rule"),
        "plain sentence in a rule": (rule("«Each captain gains 1 pearl."), "never"),
        "it with no mention": (card("«It gains 1 bruise."), "mentioned"),
        "you is no antecedent": (card("You gain 1 pearl. «They gain 1 ration."), "mentioned"),
        "that kind with no mention": (card("Choose a fitting. «That raider gains 1 bruise."), "raider"),
        "mention from another line's trigger": (
            card("Whenever a raider suffers harm, gain 1 pearl.\n    Whenever you fish, «it gains 1 plank.", "fitting"),
            "mentioned",
        ),
        "that much with no amount": (card("Gain «that many pearls."), "that"),
        "the rest of nothing": (card("Put «the rest into your bilge."), "rest"),
        "this way with nothing before": (card("Gain 1 pearl for each ration lost «this way."), "this way"),
        "if you do with nothing before": (card("«If you do, gain 1 pearl."), "before"),
        "otherwise with no if": (card("Gain 1 ration. «Otherwise, gain 1 pearl."), "no 'if'"),
        "instead with nothing before": (card("«Gain 2 pearls instead."), "instead"),
        "prevent outside a replacement": (card("After you suffer harm, «prevent that harm.", "fitting"), "would"),
        "result with no roll": (card("Gain pearls equal to «the result."), ""),
        "modifier on a counter": (card("You have +1 «pearl.", "fitting"), "counter"),
        "top of a zone with no order": (card("Put «the top card of your locker into your bilge."), "order"),
        "chance over one": (ruling("given: Crew.", "chance «3/2: Mara has no pearls."), "0 to 1"),
        "keyword of another kind": (
            "keyword Salvo, for errands:\n    Gain 1 pearl.\n" + card("«Salvo.", "fitting"),
            "errand",
        ),
        "label of another kind": (
            "label Dawn, for errands:\n    ...\n" + card("«Dawn: Gain 1 pearl.", "fitting"),
            "errand",
        ),
        "number of another kind": (card("«speed: 2"), "speed"),
        "unknown that runs backward": (card("Gain «unknown(5..2) pearls."), ""),
        "choice in a check": (ruling("given: Crew.", "then: «A random captain has no pearls."), ""),
        "event with a slot left out": (card("«Inflict 1 harm."), ""),
    },
    "ambiguous-text": {
        "has 2": (card("If you have «2 pearls, gain 1 ration."), "convention"),
        "with 2": (card("Each captain with «2 pearls gains 1 ration."), "exactly"),
        "two mentions fit": (card("Move 1 plank from a raider to another raider. «It gains 1 bruise."), "raider"),
        "two mentions of that kind": (
            card("Whenever a captain suffers harm from a raider, «that sailor gains 1 plank.", "fitting"),
            "raider",
        ),
        "and with or": (card("«If you are seasick and you are moored or the game is stormy, gain 1 pearl."), ""),
        "reach of a trailing if": (card("«Gain 1 pearl and gain 1 ration if you are seasick."), "(2)"),
        "reach of half": (card("«Gain pearls equal to half your rations plus 1, rounded down."), "(2)"),
    },
    "duplicate-name": {
        "kinds": ("kind buoy\n«kind buoy", "buoy"),
        "kinds, by plural": ("kind buoy\n«kind Buoys", "Buoys"),
        "cards": ("errand Task\n«errand Task", "Task"),
        "cards of two kinds": ("errand Task\n«fitting task", "task"),
        "card and kind": ("kind buoy\n«errand Buoy", "Buoy"),
        "rules": (rule("Captains can't fish.\n«") + rule("Captains can fish."), "readings"),
        "readings": ("rule Pay [a]:\n    Captains can fish.\n«rule Pay [a]:\n    Captains can't fish.", "Pay"),
        "attributes": ("kind buoy:\n    counter dent\n    «counter dent", "dent"),
        "counter and number": ("kind buoy:\n    counter dent\n    «number dent = 1", "dent"),
        "periods": ("period dusk\n«period dusk", "dusk"),
        "events": ("event {captain} sings\n«event {sailor} sings", "sings"),
        "event and action": ("event {captain} sings\n«action {captain} sings", "sings"),
        "keywords": ("keyword Odd\n«keyword Odd", "Odd"),
        "defines": ("define the fare: 2\n«define the fare: 3", "fare"),
        "dice": ("die Luck die: star, moon\n«die Luck die: star, sun", "Luck"),
        "situations": ("situation Calm:\n    Crew.\n«situation Calm:\n    Raid.", "Calm"),
        "fields": (card("toll: 1\n    «toll: 2"), "toll"),
        "slots": ("event {captain} hails «{captain}", "captain"),
        "ids": (ruling("id: a", "answer: Yes.") + '\n«ruling "Or?":\n    id: a\n    answer: No.', "id"),
    },
    "circular-definition": {
        "kind is itself": ("«kind buoy is a buoy", "buoy"),
        "two kinds": ("«kind buoy is a float\n«kind float is a buoy", "buoy"),
        "define uses itself": ("«define the fare: «The fare plus 1.", "fare"),
        "two defines": ("«define the fare: «The fee plus 1.\n«define the fee: «The fare plus 1.", "fare"),
        "keyword holds itself": ("«keyword Odd:\n    «Odd.", "Odd"),
        "label holds itself": ("«label Dawn:\n    «Dawn: ...", "Dawn"),
        "situation holds itself": ("«situation Calm:\n    «Calm.", "Calm"),
        "number from itself": ("kind buoy:\n    «number depth = its depth plus 1", "depth"),
    },
    "order-cycle": {
        "two orders": (THREE_TRIGGERS + "order: «Ebb, then Flow\norder: «Flow, then Ebb", "Flow"),
        "three orders": (
            THREE_TRIGGERS + "order: «Ebb, then Flow\norder: «Flow before Slack\norder: «Slack, then Ebb",
            "Slack",
        ),
        "before itself": (THREE_TRIGGERS + "order: «Ebb, then Ebb", "Ebb"),
        "first and after another": (THREE_TRIGGERS + "order: «Ebb first\norder: «Flow, then Ebb", "Ebb"),
        "two firsts": (THREE_TRIGGERS + "order: «Ebb first\norder: «Flow first", "Ebb"),
        "stated and chosen": (
            THREE_TRIGGERS + "order: «Ebb, then Flow\norder: «Ebb and Flow as the players choose",
            "Ebb",
        ),
        "overrides": (TWO_RULES + "override: «Flow beats Ebb\noverride: «Ebb beats Flow", "Ebb"),
    },
    "limit": {
        "digits": (card("Gain «" + "9" * 16 + " pearls."), "15"),
        "dice": (card("Gain «101d6 pearls."), "100"),
        "no sides": (card("Gain «1d0 pearls."), "1 to 1000"),
        "sides": (card("Gain «1d1001 pearls."), "1000"),
        "values of an unknown": (card("Gain «unknown(1..5000) pearls."), "1000"),
        "line": (card("«" + "Gain 1 pearl. " * 800), "10000"),
        "sentence": (card("«Gain pearls equal to 1" + " plus 1" * 70 + "."), "120"),
        "brackets": (card("«Gain " + "(" * 21 + "1" + ")" * 21 + " pearls."), "20"),
    },
}
CASES = [
    pytest.param(code, text, words, id=f"{code}: {name}")
    for code, cases in WRONG.items()
    for name, (text, words) in cases.items()
]


def marked_places(text):
    for number, line in enumerate(text.split("\n"), 1):
        for seen, at in enumerate(at for at, character in enumerate(line) if character == "«"):
            yield FILE, number, at + 1 - seen


@pytest.mark.parametrize(("code", "text", "words"), CASES)
def test_the_fault_is_reported_with_its_place_and_a_way_forward(code, text, words):
    found = faults(text.replace("«", ""))
    assert [each.code for each in found] == [code], found
    (fault,) = found
    assert fault.span[:3] in list(marked_places(text)), fault
    assert words.lower() in f"{fault.message} {fault.hint}".lower().replace(",0", "0"), fault
    assert fault.hint
    assert fault.severity == "error"


def test_all_the_errors_of_a_game_come_in_one_run():
    text = """\
    errand First:
        Gain 1 perl.
        Gain (1 pearl.
        A raider gains 1 pearl. Lose 1 raton.
    errand Sound:
        Gain 1 pearl.
    kind buoy is a buoy
    errand Sound
    ruling "So?":
        given: Crew.
        when: Mara fshes.
        then: Mara has no perls.
    """
    assert [(each.span.line, each.code) for each in faults(text)] == [
        (2, "unknown-word"),
        (3, "syntax"),
        (4, "type-mismatch"),
        (4, "unknown-word"),
        (7, "circular-definition"),
        (8, "duplicate-name"),
        (11, "unknown-word"),
        (12, "unknown-word"),
    ]


def test_only_the_faulty_card_is_not_understood():
    game = compile_text("errand Sound:\n    Gain 1 pearl.\nerrand Wreck:\n    Gain 1 perl.", WORLD)
    assert [block.name for block in game.program.blocks if not block.understood] == ["Wreck"]
    assert [each.rules for each in game.diagnostics()] == [("Wreck",)]


def test_a_card_that_uses_a_faulty_keyword_is_sent_to_it():
    text = "keyword Odd:\n    Gain 1 perl.\nerrand First:\n    Odd.\nerrand Second:\n    Odd."
    found = faults(text)
    assert [each.rules for each in found] == [("Odd",), ("First",), ("Second",)]
    assert all(f"{FILE}:1" in each.hint for each in found[1:])


def test_a_duplicate_points_at_the_first_too():
    (fault,) = faults("errand Task\n\nerrand Task")
    assert [span.line for span in fault.related] == [1]


def test_a_cycle_of_orders_names_every_rule_in_it():
    (fault,) = faults(THREE_TRIGGERS + "order: Ebb, then Flow, then Slack\norder: Slack, then Ebb")
    assert set(fault.rules) == {"Ebb", "Flow", "Slack"}


def test_an_error_marks_just_the_words_at_fault():
    (fault,) = faults(card("Gain 2 perls and 1 ration."))
    assert (fault.span.column, fault.span.end) == (12, 17)


@pytest.mark.parametrize("text", ["", "\n\n", "# Only a comment."])
def test_an_empty_game_has_no_fault(text):
    assert faults(text, world="") == []
