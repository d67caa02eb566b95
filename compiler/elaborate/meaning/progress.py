"""An event as it goes on: who is party to it, and what holds while it is under way."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ....dsl.words import ing_forms
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE
from ...model.program import GAME, Routine, event_id
from ...model.trees import combine, sequence
from ...model.typesets import any_of
from ..references import Description, NounPhrase, actor
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder
from .clauses import finish, underlying
from .instead import instead
from .patterns import Filler, Sketch, watched
from .pronouns import known
from .routines import slots_in
from .statics import Bearers, text_about


@builder
def party(p: Parse, s: Scope) -> NounPhrase:
    """ "The pushed unit" and "the pushing unit", of the event that a trigger waits for."""
    verb = p["verb"]
    if verb.phrase.builder != "describe" or verb.parts:
        raise NotMeantError
    routine: Routine = verb.arg
    name = verb.phrase.gap or (routine.roles[0].name if routine.subject is not None else "")
    events = [m for m in s.mentions if m.settled and m.type == {event_id(underlying(routine, s).name)}]
    if not name or not events or not isinstance(events[-1].value, ir.Var):
        raise NotMeantError
    value = slots_in(verb, s, routine, Sketch(events[-1].value.name)).get(name)
    types = routine.roles[routine.index(name)].type & p["noun"].arg.type
    if value is None or not types:
        raise NotMeantError
    if routine.roles[routine.index(name)].type & s.words.zoned and not types & s.words.zoned:
        # Where a card fills the slot, "the pushed player" is whoever controls it.
        value = ir.Field(value, "#controller")
    return known(p, Mention(value, types, p.text, settled=True))


@builder
def other_party(p: Parse, s: Scope) -> NounPhrase:
    """Whom "back" is to: the one in the event that is not this or you, or else its source."""
    events = [m for m in s.mentions if m.settled and m.word == "the event" and len(m.type) == 1]
    if not events:
        raise NotMeantError
    event, routine = events[-1].value, s.program.routines[min(events[-1].type).removeprefix("#event ")]
    others = [role for role in routine.roles[1:] if role.type <= s.program.things]
    if routine.subject is None or others[1:] or not routine.block:
        raise NotMeantError
    subject = ir.Field(event, "#subject")
    value: ir.Expr = ir.Field(event, "#source")
    if others:
        is_own = ir.Among(subject, ir.Combine("union", ir.THIS, ir.YOU))
        value = ir.Cases(((is_own, ir.Field(event, others[0].name)), (ir.TRUE, subject)))
    return known(p, Mention(value, s.program.things, "the other party", settled=True))


def _under_way(verb: Parse, s: Scope, subject: Filler, object_: Filler) -> Sketch:
    if verb.phrase.builder != "describe" or underlying(verb.arg, s).sort not in ("event", "action"):
        raise NotMeantError
    sketch = Sketch(s.fresh(), subject, object_, mood="can")
    with s.setting(subject=None, mentions=list(s.mentions)):
        s.build(verb, sketch)
    return sketch


@builder
def busy(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """ "Pushing", "being pushed". A trigger runs once the event is over, so this is for text that stands."""
    if s.running and not (s.lasting or s.replacing):
        raise NotMeantError
    # A game with a status of that name keeps it for longer than the event takes.
    if (status := s.program.attributes.get(p.tokens[0].text.lower())) and status.holders & subject.type:
        raise NotMeantError
    verbs = (each for each in s.program.routines.values() if each.block and each.subject is not None and each.wording)
    doers = (each.roles[0].type for each in verbs if p.text.lower() in ing_forms(str(each.wording[1])))
    # The one in a slot called "pusher" is pushing, unless such a thing has a verb of its own for that.
    if p["verb"].phrase.gap and len(p.tokens) == 1 and any(each & subject.type for each in doers):
        raise NotMeantError
    sketch = _under_way(p["verb"], s, *((None, subject) if p["verb"].phrase.gap else (subject, None)))
    return ir.Compare(">=", ir.Count(ir.UnderWay(sketch.pattern())), ir.ONE)


@builder
def those_dealt_with(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Spells you play have ...": from when that begins, and for as long as they are then in play."""
    description: Description = s.build(p["described"])
    if description.plural == bool(p.arg) or description.how or s.lasting:
        raise NotMeantError
    if any(part.phrase.builder in ("costs", "adjusted") for part in p["statics"].walk()):
        raise NotMeantError
    now, before = (_under_way(p["verb"], s, p["things"], description.member).pattern() for _ in range(2))
    is_now, was = (ir.Compare(">=", ir.Count(each), ir.ONE) for each in (ir.UnderWay(now), ir.History(before, "game")))
    stays = combine("and", (ir.Among(description.member.value, ir.All(description.type, False, description.word)), was))
    description.tests.append(combine("or", (is_now, stays)))
    items = description.items(anywhere=True)
    bearers = Bearers(items, items, s.fresh(), description.type, description.word)
    return text_about(bearers, s, p["statics"]), bearers


@builder
def enters_so(p: Parse, s: Scope) -> ir.Effect:
    """ "It enters play dazed": as it does, or at once if it has just done so."""
    subject = s.subject.parse if s.subject else None
    if subject is None or subject.inner().phrase.builder not in ("pronoun", "that") or not s.running:
        raise NotMeantError
    card = actor(p, s, s.words.zoned).value
    name = ir.Var(s.fresh())
    change = replace(
        p,
        phrase=replace(p.phrase, builder="status", arg="become")
        if p.get("adjectives")
        else replace(p.phrase, builder="change", arg="gain"),
    )
    with s.drafting("effect") as draft, s.setting(mentions=list(s.mentions)):
        acts = [replace(act, args=(name, *act.args[1:])) for act in s.build(change)]
        effect = finish(p, s, draft, acts, len(s.mentions))
    sketch = Sketch(s.fresh(), routines={MOVE})
    sketch.tests += [
        ir.Among(sketch.field("#subject"), name),
        ir.Among(ir.Const(("#into play",)), sketch.field("#tags")),
    ]
    later = ir.Lasting(
        (ir.Replacement(sketch.pattern(), effect, span=p.span),), ir.Duration(), (), True, p.text, span=p.span
    )
    is_there = ir.Among(name, ir.All(s.program.things, False, "thing"))
    return sequence([ir.Let(name.name, card, span=p.span), ir.If(is_there, effect, later, span=p.span)])


@builder
def own_doing(p: Parse, s: Scope) -> Sketch:
    """ "After pushing" is said of this, and "after drawing" of you: whichever of them can do it."""
    if s.this is None or s.you is None or p["verb"].phrase.gap:
        raise NotMeantError
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones) - GAME
    is_move = p["verb"].phrase.builder in ("deed_enter", "deed_leave")
    doers = []
    for doer in (s.this,) if is_move else (s.this, replace(s.you, type=holders)):
        with suppress(NotMeantError):
            s.fork().build(p["verb"], Sketch(s.fresh(), doer))
            doers.append(doer)
    if doers[1:]:
        raise ambiguous(p, f"'{p.text}' could be said of this, or of you.", "Say which, as in 'after this ...'.")
    if not doers:
        raise NotMeantError
    sketch = Sketch(s.fresh(), doers[0], mood=p.arg)
    return watched(p, s, sketch)


@builder
def instead_of(p: Parse, s: Scope) -> ir.Effect:
    """The words after "instead of" only say again what would happen."""
    sketch = Sketch(s.fresh(), mood="would")
    s.fork().build(p["other"], sketch)
    if s.replacing is None or sketch.event.type != s.replacing.type:
        raise NotMeantError
    return instead(p, s)
