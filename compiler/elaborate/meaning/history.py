"""What has happened: "you played this turn", "discarded this way", "if it dies"."""

from __future__ import annotations

from dataclasses import replace

from ....dsl.words import ends_in_s
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CREATE, MOVE
from ...model.program import Type, event_id
from ...model.staying import ways_to_play
from ...model.trees import combine, contains, find, names_read, walk
from ..leftovers import among_seen
from ..references import Description, NounPhrase, actor, antecedent, bound_test, noun_phrase, persons_of, thing
from ..routes import bodies, takes_out_of_play
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .amounts import amount_of, done_by_member
from .patterns import Filler, Sketch, check_announced


def _can_include(clause: Type, sketch: Sketch, s: Scope) -> bool:
    acts = [ir.Act(each.removeprefix("#event "), ()) for each in clause if each.startswith("#event ")]
    within = [node for act in acts for body in bodies(act, s) for node in walk(body)]
    names = {node.routine for node in within if isinstance(node, ir.Act)}
    is_open = any(isinstance(node, ir.Resolve | ir.TakeAction | ir.Gap) for node in within)
    return is_open or bool(sketch.routines & (names | {MOVE} if CREATE in names else names))


def events_that_fit(when: Parse | None, s: Scope, sketch: Sketch, within: bool = False) -> ir.Expr:
    """The events that fit a sketch "this turn", "last round" or "this way", which may go unsaid."""
    if when and when.arg != "way":
        period, owner = when["period"].arg, when.get("possessive")
        if owner and not s.program.periods[period]:
            raise NotMeantError
        whose = thing(owner, s, s.program.periods[period]) if owner else None
        return ir.History(sketch.pattern(), period, when.arg == "last", whose, span=when.span)
    clauses = [m for m in s.mentions if not m.settled and any(each.startswith("#event") for each in m.type)]
    clauses = [s.build(when["clause"])] if when and when.get("clause") else clauses
    fitting = [m for m in clauses if m.type & sketch.event.type] or (clauses if when else [])
    if not fitting and any(m.settled and m.plural for m in s.mentions):
        # "Whenever you discard one or more cards, ... for each card discarded".
        fitting = [m for m in s.mentions if m.word == "the event" and m.type <= sketch.event.type]
    if within and not fitting:
        fitting = [m for m in clauses if _can_include(m.type, sketch, s)]
    if not fitting:
        if when is None:
            raise NotMeantError
        raise mismatch(when, "Nothing has been done yet that 'this way' could mean.", "Write 'this turn', or the like.")
    if when and not fitting[-1].type & sketch.event.type and not _can_include(fitting[-1].type, sketch, s):
        message = f"'{fitting[-1].word}' does not itself do that, so 'this way' would always find nothing."
        raise mismatch(when, message, "What a rule then does is not part of it. Write 'this turn', or 'If it ...,'.")
    tests = [ir.Among(ir.Var(sketch.var), ir.All(sketch.event.type, True)), *sketch.tests]
    if sketch.minimum and any(s.program.routines[name].amount is not None for name in sketch.routines):
        tests.append(ir.Compare(">=", sketch.field("#amount"), ir.ONE))
    return ir.Filter(done_by_member(fitting[-1], s), sketch.var, combine("and", tests))


def _looked_back(verb: Parse, s: Scope, subject: Filler, gap: Filler = None, is_tally: bool = False) -> Sketch:
    sketch = Sketch(s.fresh(), subject, gap, is_tally=is_tally)
    with s.setting(mentions=list(s.mentions), subject=None):
        start = len(s.mentions)
        s.build(verb, sketch)
        sketch.spoken = s.mentions[start:]
    check_announced(verb, sketch)
    return sketch


@builder
def with_past(p: Parse, s: Scope, description: Description) -> None:
    past = p.get("past") or p
    # "A unit that pushed" did the pushing.
    verb = past["verb"]
    has_subject = verb.phrase.builder == "describe" and verb.arg.subject is not None
    if has_word(p, "that") and not past.get("things") and has_subject and verb.arg.roles[0].type & description.type:
        raise NotMeantError
    look_back_on(past["verb"], s, description, past.get("things"), p.get("when"))


def look_back_on(
    verb: Parse, s: Scope, description: Description, subject: Filler = None, when: Parse | None = None
) -> None:
    if description.base is not None or (when is None and (verb.parts or s.words.is_adjective(verb.tokens))):
        raise NotMeantError
    description.earlier = is_this_way = when is None or when.arg == "way"
    if when is None and verb.phrase.builder == "deed_reveal" and among_seen(verb, s, description, whole=True):
        return
    sketch = _looked_back(verb, s, subject)
    events = events_that_fit(when, s, sketch)
    if description.type & sketch.event.type:
        description.base = events
    elif sketch.gap_things and sketch.gap_things.type & description.type:
        value = sketch.gap_things.value
        assert isinstance(value, ir.Field)
        description.base = ir.Field(events, value.name)
    elif sketch.gap_unit and is_this_way and s.words.nouns.get(s.words.keys(sketch.gap_unit.name)):
        # "The cards drawn this way", where drawing counts cards: those that the drawing moved.
        assert isinstance(events, ir.Filter)
        moves = ir.Filter(
            events.items, sketch.var, ir.Among(ir.Var(sketch.var), ir.All(frozenset({event_id(MOVE)}), True))
        )
        description.base = ir.Field(moves, "#subject")
    else:
        raise NotMeantError


@builder
def past_total(p: Parse, s: Scope) -> ir.Expr:
    past = p["past"]
    if p.arg == "tagged" and p["unit"].get("tag") is None:
        raise NotMeantError
    sketch = _looked_back(past["verb"], s, past.get("things"), p["unit"])
    counts_things = p["when"].arg == "way" and s.words.lexicon.keys(p["unit"].tokens) in s.words.nouns
    if sketch.gap_unit is None or (counts_things and p.phrase.category == "countable"):
        raise NotMeantError
    return ir.Field(events_that_fit(p["when"], s, sketch), "#amount")


@builder
def past_times(p: Parse, s: Scope) -> ir.Expr:
    return ir.Count(events_that_fit(p["when"], s, _looked_back(p.get("did") or p["done"], s, p["things"])))


@builder
def is_nth_time(p: Parse, s: Scope) -> ir.Expr:
    """What is under way is among the events already."""
    if p["when"].arg != "this":
        raise NotMeantError
    times = past_times(p, s)
    # An event is on record only once its body has run.
    routines = (s.program.routines[name] for name in find(ir.History, times)[0].pattern.routines)
    if any(each.sort == "event" and contains(each.body, ir.Resolve) for each in routines):
        hint = "Declare it as an action, or have a rule resolve the card afterwards."
        raise mismatch(p, "That event resolves the card, and is not yet counted while it does.", hint)
    return ir.Compare("=", times, ir.Const(int(p["ordinal"].arg)))


def _apart_from_this_play(sketch: Sketch, s: Scope) -> list[ir.Expr]:
    """On a spell, "if you played a spell this turn" would always be so if it counted itself."""
    if (
        s.this is None
        or s.lasting
        or any(m.word == "the event" for m in s.mentions)
        or "this" in names_read(*sketch.tests)
    ):
        return []
    played = [
        ir.Field(ir.Var(sketch.var), x.name) for verb, x, _ in ways_to_play(s.program) if verb.name in sketch.routines
    ]
    like = (m for m in sketch.spoken if m.value in played and s.this.type <= m.type)
    return [ir.Not(ir.Among(m.value, ir.THIS)) for m in like]


def _happened(p: Parse, s: Scope, sketch: Sketch) -> ir.Expr:
    if s.stays is False and p.get("when") and p["when"].arg == "this" and not (sketch.tally or p.get("times")):
        sketch.tests += [] if "including" in s.words.keys(s.said) else _apart_from_this_play(sketch, s)
    events = events_that_fit(p.get("when"), s, sketch, within=p.phrase.variant)
    test = sketch.tally(events) if sketch.tally else ir.Compare(">=", ir.Count(events), ir.ONE)
    if p.get("times"):
        bound, amount = s.build(p["times"])
        if sketch.tally:
            raise NotMeantError
        test = bound_test(p, s, bound, ir.Count(events), s.value(amount) if amount else None)
    # After "if you dug any gems", "them" is those gems.
    for each in () if p.arg else sketch.spoken:
        if isinstance(each.value, ir.Field) and each.value.items == ir.Var(sketch.var):
            found, is_several = replace(each.value, items=events), ends_in_s(each.word)
            is_faint = isinstance(events, ir.History)
            s.mentions.append(
                replace(each, value=found, settled=False, plural=is_several, loose=not is_several, faint=is_faint)
            )
    return ir.Not(test) if p.arg else test


def _doers(verb: Parse, s: Scope) -> Type | None:
    """Who "they" can be, as the subject of this verb."""
    if not (s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder == "pronoun"):
        return None
    if verb.phrase.builder == "describe" and verb.arg.subject is not None:
        return frozenset(verb.arg.roles[0].type)
    return s.program.things - s.words.zoned if verb.phrase.builder == "deed_reveal" else None


def _departed(p: Parse, s: Scope) -> Parse | None:
    """In "a card was discarded this turn", the subject is no longer in play, and is sought among the events."""
    subject = s.subject.parse if s.subject and s.subject.mention is None else None
    head = subject and subject.inner()
    if head is None or head.phrase.builder != "determined" or head.arg == "the" or p.arg:
        return None
    if head.get("count") and head["count"].arg == "all":
        return None
    routines = _looked_back(p["verb"], s.fork(), None, is_tally=True).routines
    is_zoned = bool(noun_phrase(head, s.fork()).type & s.words.zoned)
    has_left = (takes_out_of_play(name, s) and (is_zoned or _moves_its_subject(name, s)) for name in routines)
    return subject if any(has_left) else None


def _moves_its_subject(name: str, s: Scope, within: tuple[str, ...] = ()) -> bool:
    routine = s.program.routines[name]
    if name == MOVE or name in within or routine.subject is None or not routine.block:
        return name == MOVE
    subject = ir.Var(routine.roles[routine.subject].name)
    acts = (act for act in find(ir.Act, routine.body) if act.args[:1] == (subject,))
    return any(_moves_its_subject(act.routine, s, (*within, name)) for act in acts)


@builder
def has_done(p: Parse, s: Scope) -> ir.Expr:
    subject = _departed(p, s) or actor(p, s, _doers(p["verb"], s))
    return _happened(p, s, _looked_back(p["verb"], s, subject, is_tally=True))


@builder
def was_done(p: Parse, s: Scope) -> ir.Expr:
    # Straight after a sentence, what a rule then does counts too.
    if p.phrase.variant and s.marks is not None and "was" not in p.phrase.elements:
        raise NotMeantError
    return _happened(p, s, _looked_back(p["verb"], s, p.get("things"), _departed(p, s) or actor(p, s), is_tally=True))


@builder
def just_counted(p: Parse, s: Scope) -> ir.Expr:
    """ "The X taken", with no "this turn", is that of the event just spoken of."""
    sketch = _looked_back(p["verb"], s, None, p["unit"])
    is_narrowed = sketch.tests[has_word(p["verb"], "spend", "pay") :]
    if sketch.gap_unit is None or is_narrowed or s.words.lexicon.keys(p["unit"].tokens) in s.words.nouns:
        raise NotMeantError
    return amount_of(p, s, antecedent(p, s, sketch.event.type), sketch.event.type, "#amount")


def is_apart_from_this(p: Parse, s: Scope) -> bool:
    """Whether it speaks of something that happens to this, which the sentence before cannot have brought about."""
    words = (part.inner() for part in p.walk() if part.phrase.category == "things")
    if not any(each.phrase.builder == "this" or (each.arg == "bare" and each.text == s.block.name) for each in words):
        return False
    verb = p.get("verb")
    roles = verb.arg.roles if verb and verb.phrase.builder == "describe" else ()
    # While its text runs, a card is not waiting in a hand or a pile.
    zones = [zone for place in find(ir.Place, *(role.pool for role in roles)) for zone in s.program.zones[place.zone]]
    if "this" in names_read(s.previous):
        return False
    if zones and not any(zone.active for zone in zones):
        return True
    acts = [(act, s.program.routines[act.routine]) for act in find(ir.Act, s.previous)]
    is_to_you = all(act.args[:1] == (ir.YOU,) and routine.amount is not None for act, routine in acts)
    return is_to_you and not contains(s.previous, ir.All, ir.Pick, ir.Resolve)


@builder
def just_happened(p: Parse, s: Scope) -> ir.Expr:
    """ "If it dies": since the sentence before began, whatever rule brought it about."""
    if s.marks is None or p["verb"].phrase.builder != "describe":
        raise NotMeantError
    subject, clauses = p.get("things"), [m.type for m in s.mentions if not m.type <= s.program.things]
    # What the sentence itself did is asked of its own events.
    if p.arg and (not clauses or _can_include(clauses[-1], _looked_back(p["verb"], s.fork(), None), s)):
        raise NotMeantError
    if not s.expanding and not any(m.word == "the event" for m in s.mentions) and is_apart_from_this(p, s):
        raise NotMeantError
    if p.get("unit"):
        # "If this push destroys it" asks only whether that came of the sentence before.
        dealt = {event_id(each.name) for each in s.build(p["unit"]).routines}
        if not any(m.type & dealt and m.sentence == s.sentence - 1 for m in s.mentions):
            raise NotMeantError
    elif (
        subject is None
        and not p.get("object")
        and (p["verb"].arg.sort != "procedure" or p["verb"].arg.subject is not None)
    ):
        raise NotMeantError
    so_far = ir.Count(ir.History(_looked_back(p["verb"], s, subject, p.get("object")).pattern(), "game"))
    for part in (part for part in p.walk() if part.phrase.builder in ("pronoun", "that")):
        s.mention(antecedent(part, s, s.program.things), part)
    s.marks.append(ir.Let(s.fresh(), so_far, span=p.span))
    return ir.Compare(">", so_far, ir.Var(s.marks[-1].var))


@builder
def shown_by_those(p: Parse, s: Scope) -> ir.Expr:
    """ "For each sun discarded this way": the suns on the cards that were."""
    attribute = s.build(p["unit"]).attribute
    if attribute is None or attribute.sort not in ("counter", "number") or not attribute.holders & s.words.zoned:
        raise NotMeantError
    those = Description(attribute.holders & s.words.zoned, p.text, s.fresh())
    look_back_on(p["verb"], s, those, when=p["when"])
    return (ir.Printed if has_word(p, "printed") else ir.Attribute)(those.items(), attribute.name)


@builder
def the_cause(p: Parse, s: Scope) -> NounPhrase:
    """ "The unit that destroyed this", in a trigger on that."""
    routines = _looked_back(p["verb"], s.fork(), None).routines
    event = next((m for m in reversed(s.mentions) if m.word == "the event"), None)
    if event is None or not event.type <= {*map(event_id, routines)}:
        raise NotMeantError
    whole = noun_phrase(p["reference"], s.fork()).known
    if whole is None or whole.value not in (ir.THIS, ir.Field(event.value, "#subject")):
        raise NotMeantError
    description: Description = s.build(p["nominal"])
    # What a player's card did, that player did.
    description.base = ir.Field(event.value, "#controller" if description.type <= persons_of(s) else "#source")
    return NounPhrase(p, "known", known=Mention(description.items(), description.type, p.text, picked=True))
