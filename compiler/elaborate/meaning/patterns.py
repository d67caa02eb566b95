"""What text can watch for, forbid or look back on: descriptions of events."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import CHOOSE, MOVE, REVEAL, SHUFFLE, SPENT, TARGET, builtin, caused_by
from ...model.program import GAME, NUMBER, Routine, Type, event_id
from ...model.trees import combine, find, negate
from ...model.typesets import any_of
from ..references import NounPhrase, bound_test, candidates, fix, noun_phrase, thing
from ..routes import body_of
from ..scope import Draft, Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .amounts import Quantity
from .places import held_in, zones_named
from .qualifiers import comes_from

Filler = Parse | Mention | None


@dataclass
class Sketch:
    """A pattern being put together. `gap` fills the slot that a passive or relative form leaves out."""

    var: str
    subject: Filler = None
    gap: Filler = None
    routines: set[str] = field(default_factory=set)
    tests: list[ir.Expr] = field(default_factory=list)
    minimum: int = 1
    mood: str = ""
    by_unit: bool = False
    # What the gap turned out to be, when nothing filled it: things, or an amount of some unit.
    gap_things: Mention | None = None
    gap_unit: Unit | None = None
    # The "2 less" of "takes 2 less", which is no part of what is watched for.
    change: Parse | None = None
    # In "has gained 3 or more coins this turn", the number is about all such events together.
    is_tally: bool = False
    tally: Callable[[ir.Expr], ir.Expr] | None = None
    # The clause that makes this text last, if "a card" in it is one card, picked now.
    fixing: Draft | None = None
    # The things that it speaks of, where it looks back and so leaves them out of reach.
    spoken: list[Mention] = field(default_factory=list)
    # The parts of the event that it says "each" of.
    each: list[ir.Expr] = field(default_factory=list)
    # Whether a plural would stand for all the things of a batch, and the parts of the event that are such plurals.
    may_be_batch: bool = False
    several: list[ir.Expr] = field(default_factory=list)

    @property
    def is_past(self) -> bool:
        """Whether it is matched once the event has happened."""
        return self.mood not in ("would", "can")

    def field(self, name: str) -> ir.Expr:
        return ir.Field(ir.Var(self.var), name)

    @property
    def event(self) -> Mention:
        types = frozenset(map(event_id, self.routines))
        return Mention(ir.Var(self.var), types, "the event", settled=True, attempted=self.mood == "tries")

    def pattern(self) -> ir.Pattern:
        test = combine("and", self.tests)
        by = self.by_unit and not self.several, bool(self.several)
        return ir.Pattern(frozenset(self.routines), self.var, test, self.minimum, self.mood == "tries", *by)


def _matching(p: Parse, s: Scope, want: Type, sketch: Sketch) -> tuple[ir.Expr, Mention | None]:
    """The things that a noun phrase in a pattern allows, and how later words may speak of the one that matched."""
    if sketch.fixing and noun_phrase(p, s.fork(), want).bound == "a":
        with s.setting(draft=sketch.fixing):
            return fix(noun_phrase(p, s, want), s).value, None
    with s.drafting("claim") as draft:
        phrase = noun_phrase(p, s, want)
        if sketch.is_tally and not sketch.tally and (phrase.amount or phrase.bound == "none"):
            bound, count = phrase.bound, phrase.amount
            sketch.tally = lambda events: bound_test(p, s, bound, ir.Count(events), count)
            phrase = replace(phrase, bound="a", amount=None)
        if phrase.bound == "the" and phrase.description and phrase.description.whose and not phrase.description.plural:
            # "Whenever your unit dies" promises no single one.
            phrase = replace(phrase, bound="the" if phrase.description.ranks else "a")
        if phrase.bound == "and" and s.said[:1] and s.said[0].text.lower().startswith(("when", "after")):
            _check_not_together(phrase)
        is_several = sketch.may_be_batch and _is_several(phrase)
        items = candidates(replace(phrase, bound="a", amount=None) if is_several else phrase, s, anywhere=True)
    for wrap in reversed(draft.quantifiers):
        var = s.fresh()
        items = ir.Filter(ir.All(phrase.type, True), var, wrap(ir.Among(ir.Var(var), items)))
    mention = Mention(ir.NOBODY, phrase.type & want, p.text, is_several, possessor=phrase.possessor)
    if phrase.known and phrase.known.value == items and not s.is_plural(phrase.known):
        # It is the same thing, and no second one for a pronoun to mean.
        mention = replace(mention, origin=phrase.known.origin or items)
    return items, mention if phrase.antecedent else None


def _check_not_together(phrase: NounPhrase) -> None:
    if not all(map(_is_several, phrase.parts)):
        raise ambiguous(phrase.parse, f"'{phrase.parse.text}' could be both at once, or either.", "Write 'or'.")


def _is_several(phrase: NounPhrase) -> bool:
    """ "Units", "your units", "one or more units"."""
    if phrase.parts:
        return all(map(_is_several, phrase.parts))
    is_plural = phrase.bound in ("bare", "the") and phrase.description is not None and phrase.description.plural
    return not phrase.possessor and (is_plural or (phrase.bound, phrase.amount) == ("least", ir.ONE))


def match(sketch: Sketch, value: ir.Expr, filler: Filler, want: Type, s: Scope) -> None:
    if isinstance(filler, Mention):
        if not filler.type & want:
            raise NotMeantError
        sketch.tests.append(ir.Among(value, filler.value))
    elif filler is not None:
        if filler.phrase.category in ("quantity", "unit"):
            raise NotMeantError
        if want == GAME and filler.inner().phrase.builder == "you":
            return
        items, mention = _matching(filler, s, want, sketch)
        sketch.tests.append(ir.Among(value, items))
        if mention:
            s.mention(replace(mention, value=value, settled=True), filler)
            sketch.several += [value] * mention.plural
        sketch.each += [value] * _says_each(filler)


def _says_each(p: Parse) -> bool:
    return p.tokens[0].text.lower() in ("each", "every")


def match_source(sketch: Sketch, filler: Filler, s: Scope) -> None:
    """ "From X" is met by the event's source, or by that source's owner."""
    if isinstance(filler, Mention):
        sketch.tests.append(comes_from(ir.Var(sketch.var), filler.value))
    elif filler is not None:
        if filler.inner().phrase.builder == "contents":
            raise NotMeantError
        items, mention = _matching(filler, s, s.program.things, sketch)
        sketch.tests.append(comes_from(ir.Var(sketch.var), items))
        if mention:
            source, owner = sketch.field("#source"), sketch.field("#controller")
            which = ir.Cases(((ir.Among(source, ir.All(mention.type, True)), source), (ir.TRUE, owner)))
            s.mention(replace(mention, value=which, plural=False, settled=True), filler)
            sketch.each += [which] * _says_each(filler)


def match_slot(p: Parse, sketch: Sketch, slot: str, value: ir.Expr, want: Type, s: Scope) -> None:
    if p.phrase.gap == slot and sketch.gap is None:
        sketch.gap_things = Mention(value, want)
    match(sketch, value, sketch.gap if p.phrase.gap == slot else p.get(slot), want, s)


def quantity_slot(p: Parse, sketch: Sketch, slot: str, s: Scope) -> Quantity | None:
    """The quantity in a slot. If it is a gap that the words around name by its unit alone, that unit."""
    filler = sketch.gap if p.phrase.gap == slot else p.get(slot)
    if isinstance(filler, Parse) and filler.phrase.category == "unit":
        return Quantity(filler, s.build(filler))
    if isinstance(filler, Mention) or (filler and filler.phrase.category not in ("quantity", "tagged")):
        raise NotMeantError
    return s.build(filler) if filler else None


def match_quantity(sketch: Sketch, q: Quantity, routine: Routine, s: Scope) -> None:
    check_tags(q, routine)
    if q.parse.get("possessive") or q.parse.get("extra") or q.parse.phrase.builder == "elided":
        raise NotMeantError
    for tag in sorted(q.tags | q.without_tags):
        tagged = ir.Among(ir.Const((tag,)), sketch.field("#tags"))
        sketch.tests.append(tagged if tag in q.tags else ir.Not(tagged))
    sketch.by_unit = q.bound == "a" and q.parse["count"].text.lower() != "any"
    if q.bound not in ("bare", "a", "any") and q.parse is not sketch.change:
        match_amount(q.parse, sketch, q.bound, q.amount, s)


def match_amount(p: Parse, sketch: Sketch, bound: str, amount: Parse | None, s: Scope) -> None:
    with s.drafting("plain"):
        value = s.value(amount) if amount else None
    # Any total is "0 or more", so that asks only whether it happened at all.
    if sketch.is_tally and (bound, value) != ("least", ir.ZERO):
        sketch.tally = lambda events: bound_test(p, s, bound, ir.Field(events, "#amount"), value)
        return
    if bound == "none" or (value == ir.ZERO and bound != "more"):
        sketch.minimum = 0
    have = sketch.field("#attempted" if sketch.mood == "tries" else "#amount")
    sketch.tests.append(bound_test(p, s, bound, have, value))


def check_tags(q: Quantity, routine: Routine) -> None:
    for tag in sorted((q.tags | q.without_tags) - {*routine.tags, "redirected"}):
        raise mismatch(q.parse, f"'{tag}' is not a tag of this {q.unit.name}.", "Add it to the event's 'tags:'.")


def family(name: str, s: Scope) -> tuple[str, ...]:
    return s.program.attributes[name].members or (name,)


@builder
def deed_change(p: Parse, s: Scope, sketch: Sketch) -> None:
    q = quantity_slot(p, sketch, "quantity", s)
    if q is None or q.unit.attribute is None or q.unit.attribute.sort == "status":
        raise NotMeantError
    attribute = q.unit.attribute
    sketch.routines |= {builtin(p.arg, name) for name in family(attribute.name, s)}
    match(sketch, sketch.field("#subject"), sketch.subject, attribute.holders, s)
    match_quantity(sketch, q, s.program.routines[builtin(p.arg, attribute.name)], s)
    sketch.gap_unit = q.unit if p.phrase.gap else None
    if has_word(p, "spend", "pay"):
        _tag(sketch, SPENT)


def watch_status(adjective: Parse, s: Scope, sketch: Sketch, op: str) -> None:
    if adjective.phrase.builder != "status_word":
        raise NotMeantError
    sketch.routines.add(builtin(op, adjective.arg.name))
    match(sketch, sketch.field("#subject"), sketch.subject, adjective.arg.holders, s)


@builder
def deed_status(p: Parse, s: Scope, sketch: Sketch) -> None:
    watch_status(p["adjective"], s, sketch, p.arg)


def match_place(sketch: Sketch, role: str, place: Parse, s: Scope) -> None:
    with s.drafting("claim") as draft:
        owner = place.get("possessive") or place.get("things")
        if owner is None or owner.inner().phrase.builder in ("you", "pronoun"):
            test: ir.Expr = ir.Among(sketch.field(role), s.value(place))
            sketch.tests.append(draft.quantifiers[0](test) if draft.quantifiers else test)
            return
    zones = zones_named(place, s)
    holder = ir.Field(sketch.field(role), "#holder")
    sketch.tests.append(ir.Among(sketch.field(role), ir.Place(holder, zones[0].name)))
    match(sketch, holder, owner, any_of(zone.holders for zone in zones), s)


def _moved(p: Parse, sketch: Sketch, s: Scope) -> Type:
    sketch.routines.add(MOVE)
    places = [place for role in ("to", "from") if (place := p.get(role))]
    return held_in(places[0], s) if places else s.program.things


def _match_places(p: Parse, sketch: Sketch, s: Scope) -> None:
    for role in ("to", "from"):
        if place := p.get(role):
            match_place(sketch, role, place, s)


def _tag(sketch: Sketch, tag: str) -> None:
    sketch.tests.append(ir.Among(ir.Const((tag,)), sketch.field("#tags")))


@builder
def deed_enter(p: Parse, s: Scope, sketch: Sketch) -> None:
    if len(p.tokens) == 1 and [each.text for each in s.said[p.start + 1 : p.start + 2]] == ["play"]:
        raise NotMeantError
    match(sketch, sketch.field("#subject"), sketch.subject, _moved(p, sketch, s), s)
    _match_places(p, sketch, s)
    _tag(sketch, "#elsewhere" if p.get("to") else "#into play")
    match(sketch, ir.Field(sketch.field("to"), "#holder"), p.get("possessive"), s.program.things, s)


@builder
def deed_leave(p: Parse, s: Scope, sketch: Sketch) -> None:
    match(sketch, sketch.field("#subject"), sketch.subject, _moved(p, sketch, s), s)
    _match_places(p, sketch, s)
    _tag(sketch, "#remove" if p.arg else "#elsewhere" if p.get("from") else "#out of play")


@builder
def deed_move(p: Parse, s: Scope, sketch: Sketch) -> None:
    want = _moved(p, sketch, s)
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), want, s)
    _match_places(p, sketch, s)
    if p.arg:
        _tag(sketch, f"#{p.arg}")


@builder
def deed_reveal(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(REVEAL)
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), s.program.things, s)


@builder
def deed_shuffle(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(SHUFFLE)
    match_source(sketch, sketch.subject, s)
    match_place(sketch, "#subject", p["place"], s)


@builder
def deed_choose(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(p.arg)
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("chosen"), s.program.things, s)


@builder
def deed_targeted(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(TARGET)
    match(sketch, sketch.field("chosen"), sketch.subject, s.program.things, s)
    match_source(sketch, sketch.gap if p.phrase.gap else p.get("source"), s)


@builder
def deed_result(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(p.arg)
    match(sketch, sketch.field("#subject"), sketch.subject, s.program.things | GAME, s)


@builder
def sourced(p: Parse, s: Scope, sketch: Sketch) -> None:
    if p["verb"].phrase.builder in ("sourced", "either_deed"):
        raise NotMeantError
    s.build(p["verb"], sketch)
    match_source(sketch, p["things"], s)
    # "From a push" is also from pushing, where only a capital would make it the kind called Push.
    *article, word = p["things"].tokens
    noun = s.words.nouns.get(key := s.words.lexicon.keys([word]))
    if noun and noun.id[:1].isupper() and word.text.islower() and s.words.lexicon.keys(article) == ("a",):
        verbs = (each for each in s.program.routines.values() if each.sort in ("event", "action") and each.wording[1:])
        causes = (caused_by(each.name) for each in verbs if s.words.keys(str(each.wording[1])) == key)
        tags = (ir.Among(ir.Const((each,)), sketch.field("#tags")) for each in causes)
        sketch.tests[-1] = combine("or", (sketch.tests[-1], *tags))


def _with_object(first: Parse, others: Parse) -> Parse:
    """In "gain or discard this", the object is that of both verbs."""
    while others.get("other"):
        others = others["other"]
    objects = [
        part for part in others.parts.values() if part.phrase.category == "things" and part.start == others.start + 1
    ]
    if first.phrase.builder != "describe" or len(first.tokens) > 1 or not objects:
        return first
    open_ = [role.name for at, role in enumerate(first.arg.roles) if at != first.arg.subject and role.type != NUMBER]
    return replace(first, parts={open_[0]: objects[0]}) if open_ else first


@builder
def either_deed(p: Parse, s: Scope, sketch: Sketch) -> None:
    if p["verb"].phrase.builder == "either_deed" or (not has_word(p, "or") and not p["other"].get("other")):
        raise NotMeantError
    start, options, spoken = len(s.mentions), [], []
    for role in ("verb", "other"):
        option = Sketch(sketch.var, sketch.subject, mood=sketch.mood, may_be_batch=sketch.may_be_batch)
        s.build(_with_object(p["verb"], p["other"]) if role == "verb" else p[role], option)
        if option.minimum == 0:
            raise mismatch(p[role], "'0 or more' cannot be one side of an 'or'.", "Write the two on separate lines.")
        is_it = ir.Among(ir.Var(sketch.var), ir.All(option.event.type, True))
        options.append(combine("and", (is_it, *option.tests)))
        sketch.routines |= option.routines
        sketch.several += option.several
        spoken.append(s.mentions[start:])
        del s.mentions[start:]
    # Only what both sides mention in the same way is sure to be there.
    s.mentions += [m for m in spoken[0] if any(m.value == other.value for other in spoken[1])]
    sketch.tests.append(combine("or", options))


def watched(p: Parse, s: Scope, sketch: Sketch) -> Sketch:
    """Complete a sketch from the verb, as the event that later words may speak of."""
    with s.setting(subject=None):
        if status := _status_meant(p["verb"], sketch, s):
            sketch.routines.add(builtin("become", status))
            match(sketch, sketch.field("#subject"), sketch.gap, s.program.attributes[status].holders, s)
        else:
            s.build(p["verb"], sketch)
    check_announced(p, sketch)
    s.mention(sketch.event, p)
    return sketch


def _status_meant(verb: Parse, sketch: Sketch, s: Scope) -> str | None:
    """Where each blocker makes its attacker "blocked", the attacker "is blocked" once, as it becomes so."""
    if verb.phrase.builder != "describe" or verb.parts or sketch.subject or sketch.mood or not verb.phrase.gap:
        return None
    event, status = verb.arg, verb.text.lower()
    is_by_pieces = event.subject is not None and event.roles[0].type <= s.words.zoned
    later = s.words.lexicon.keys([*s.said[verb.start + 1 :], *(token for each in s.rest for token in each)])
    if not is_by_pieces or {*s.words.keys(f"{event.roles[0].name} {event.wording[1]}ing")} & {*later}:
        return None
    acts = find(ir.Act, body_of(event, s))
    is_given = any(x.routine == builtin("become", status) and x.args == (ir.Var(verb.phrase.gap),) for x in acts)
    return status if is_given else None


@builder
def happening(p: Parse, s: Scope) -> Sketch:
    sketch = Sketch(s.fresh(), p.get("things"), p.get("object"), mood=p.arg)
    sketch.may_be_batch = s.hears_batches and p.arg != "would"
    return watched(p, s, sketch)


@builder
def happening_to_this(p: Parse, s: Scope) -> Sketch:
    """ "When played"."""
    if s.this is None or p["verb"].parts:
        raise NotMeantError
    held = [m for m in s.mentions if m.sentence == s.sentence and m.type <= s.words.zoned]
    if held and s.said[p.start - 1].text.lower() == "until":
        # "It costs 0 until played".
        return watched(p, s, Sketch(s.fresh(), None, held[0]))
    if s.previous is not None and any(m.type & s.this.type for m in s.mentions):
        raise ambiguous(
            p, f"'{p.text}' could be said of this, or of the cards just mentioned.", "Write 'When this is ...'."
        )
    sketch = Sketch(s.fresh(), None, s.this)
    return watched(p, s, sketch)


@dataclass
class Moment:
    """A period, with `which` one (each, the, this or next) and `whose`."""

    period: str
    which: str
    whose: Parse | None
    subject: Type


@builder
def moment(p: Parse, s: Scope) -> Moment:
    period = p["period"].arg
    subject = s.program.periods[period]
    whose = p.get("possessive") or p.get("things")
    if whose and not subject:
        raise mismatch(p, f"A {period} is nobody's.", f"Write 'each {period}', or declare 'period {period}, of a ...'.")
    return Moment(period, p.arg, whose, subject)


@builder
def edge_happens(p: Parse, s: Scope) -> Sketch:
    when: Moment = s.build(p["moment"])
    sketch = Sketch(s.fresh(), routines={builtin(p.arg, when.period)})
    if p.phrase.category == "happening" and when.which in ("this", "next"):
        raise NotMeantError
    match(sketch, sketch.field("#subject"), when.whose, when.subject, s)
    if when.subject and not when.whose:
        whose = f"the one whose {when.period} it is"
        s.mention(Mention(sketch.field("#subject"), when.subject, whose, possessor=True, settled=True), p)
    return sketch


@builder
def loose_edge(p: Parse, s: Scope) -> Sketch:
    """What is simply done "during" a phase is done as it starts. What may be done in it could come at any time."""
    when: Moment = s.build(p["moment"])
    is_offer = not {"may", "can", "must"}.isdisjoint(s.words.lexicon.keys(s.said))
    is_every = has_word(p["moment"], "each", "every") and not when.whose
    is_deed = any(each.lasts == when.period for each in s.program.routines.values())
    is_stretch = has_word(p, "during", "in")
    if is_deed and not has_word(p, "after"):
        raise NotMeantError
    if is_stretch and (when.period in ("turn", "round", "game") or when.which == "this" or (is_offer and not is_every)):
        raise NotMeantError
    return edge_happens(p, s)


def is_running(p: Parse, s: Scope) -> ir.Expr:
    when: Moment = s.build(p)
    if when.which == "next":
        raise NotMeantError
    current = ir.Current(when.period)
    if when.whose is None:
        return ir.Compare(">=", ir.Count(current), ir.ONE)
    return ir.Among(current, candidates(noun_phrase(when.whose, s, when.subject), s))


@builder
def during(p: Parse, s: Scope) -> ir.Expr:
    test = is_running(p["moment"], s)
    return negate(test) if "not" in p.phrase.shown.split() else test


@builder
def happening_during(p: Parse, s: Scope) -> Sketch:
    sketch: Sketch = s.build(p["happening"])
    if p.get("adjective"):
        subject = Mention(sketch.field("#subject"), s.program.things)
        has_subject = all(s.program.routines[name].subject is not None for name in sketch.routines)
        if (
            not has_subject
            or p["happening"].get("things") is None
            or any(each.phrase.builder == "describe" and each.arg.sort == "procedure" for each in p.walk())
        ):
            raise NotMeantError
        sketch.tests.append(s.value(p["adjective"], subject))
    else:
        with s.setting(mentions=list(s.mentions)):
            test = s.test(p["condition"]) if p.get("condition") else is_running(p["moment"], s)
        sketch.tests.append(negate(test) if p.arg else test)
    return sketch


def check_announced(p: Parse, sketch: Sketch) -> None:
    if CHOOSE in sketch.routines or (TARGET in sketch.routines and sketch.mood):
        hint = "Write 'is targeted', or declare an event for it."
        raise mismatch(p, "Choosing can be forbidden, but it cannot be replaced or waited for.", hint)


def period_subject(when: Moment, s: Scope) -> ir.Expr | None:
    """A card takes no turns, so "its next turn" is that of its controller."""
    if when.whose is None:
        return None
    spoken_of = [m for m in s.mentions if m.type & when.subject]
    if when.whose.phrase.builder == "pronoun" and not spoken_of and not when.subject & s.words.zoned:
        return ir.Field(thing(when.whose, s, s.words.zoned), "#controller", span=when.whose.span)
    return thing(when.whose, s, when.subject)


@builder
def caused(p: Parse, s: Scope, sketch: Sketch) -> None:
    """ "From X", where X is an event: it happens in that event's body."""
    if p.get("noun"):
        causes = [p["noun"].arg.id] if p["noun"].arg.sort == "event" else []
    else:
        causes = [routine.name for routine in s.build(p["unit"]).routines if routine.block]
    if not causes or p["verb"].phrase.builder == "either_deed":
        raise NotMeantError
    s.build(p["verb"], sketch)
    sketch.tests.append(
        combine("or", (ir.Among(ir.Const((caused_by(each),)), sketch.field("#tags")) for each in causes))
    )


@builder
def deed_any(p: Parse, s: Scope, sketch: Sketch) -> None:
    attributes = [unit.attribute for unit in s.build(p["units"])]
    if not all(each and each.sort != "status" for each in attributes):
        raise NotMeantError
    sketch.routines |= {builtin(p.arg, name) for each in attributes for name in family(each.name, s)}
    match(sketch, sketch.field("#subject"), sketch.subject, any_of(each.holders for each in attributes), s)
    if has_word(p, "spend", "pay"):
        _tag(sketch, SPENT)
