"""Hidden information: looking and showing, faces, secret choices, and tests of who knows what."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import FACE_DOWN, FACE_UP, LOOK
from ...model.program import GAME, GAME_ITEM
from ...model.trees import changed, contains, find, negate, rewrite, sequence, steps
from ..references import NounPhrase, actor, candidates, claim, doer, fix, noun_phrase, one, spread, thing
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .clauses import Outcome
from .moves import create, put, source_of, turned_up
from .patterns import Sketch, match_slot, match_source
from .places import held_in, locate, located_in_several

_N = TypeVar("_N", bound=ir.Node)
_CHOICES = ir.Pick, ir.Share, ir.ChosenNumber, ir.Modes, ir.Attempt

# Looking


def _looker(p: Parse, s: Scope) -> ir.Expr:
    """Where text has no "you", everyone looks."""
    who = doer(p, s)
    return who.value if who else GAME_ITEM


def _look_in(place: ir.Expr, who: ir.Expr, p: Parse, s: Scope) -> ir.Effect:
    each = ir.Bind(s.fresh(), ir.Contents(place), each=True)
    return ir.Batch((each,), (ir.Act(LOOK, (ir.Var(each.var),), source=who, span=p.span),), s.fresh(), span=p.span)


@builder
def look(p: Parse, s: Scope) -> list[ir.Act]:
    who = _looker(p, s)
    return [ir.Act(LOOK, (spread(turned_up(p, s, is_own=False), s).value,), source=who)]


@builder
def show_to(p: Parse, s: Scope) -> list[ir.Act]:
    doer(p, s)
    shown = spread(turned_up(p, s, is_own=True), s).value
    return [ir.Act(LOOK, (shown,), source=thing(p["viewers"], s, s.program.things | GAME))]


@builder
def look_through(p: Parse, s: Scope) -> ir.Effect:
    who = _looker(p, s)
    return _look_in(s.value(p["place"]), who, p, s)


@builder
def search(p: Parse, s: Scope) -> ir.Effect:
    """Whoever searches a zone sees all of it, and only then picks."""
    who = _looker(p, s)
    with s.setting(searched=p.get("place")):
        phrase = noun_phrase(p["things"], s, held_in(p["place"], s) if p.get("place") else s.words.zoned)
    for part in phrase.parts or (phrase,):
        if (sought := part.description) is None:
            raise NotMeantError
        if p.get("place"):
            locate(p["place"], s, sought)
        else:
            located_in_several(p, s, sought)
            sought.is_in_each = False
    looks = [_look_in(zone.places, who, p, s) for zone in find(ir.Contents, sought.base if sought else None)]
    lets, binds = len(s.draft.lets), len(s.draft.binds)
    fix(phrase, s)
    picks = [*s.draft.lets[lets:], *(ir.Let(each.var, each.value, span=p.span) for each in s.draft.binds[binds:])]
    del s.draft.lets[lets:], s.draft.binds[binds:]
    return sequence([*looks, *picks])


@builder
def deed_look(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(LOOK)
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), s.program.things, s)


# Faces


def _face(p: Parse, s: Scope) -> str:
    """A game's own status of that name is no more than a status."""
    face: str = s.build(p["facing"])
    if any(s.words.is_adjective(s.words.tokens(face.replace(" ", joint))) for joint in (" ", "-", "")):
        message = f"This game has its own word '{face}', which hides nothing."
        raise mismatch(p["facing"], message, "Use it as the game declares it, or remove that declaration.")
    return face


def _routine(p: Parse, s: Scope) -> str:
    return FACE_DOWN if _face(p, s) == "face down" else FACE_UP


def _facing(acts: list[ir.Act], p: Parse, s: Scope) -> list[ir.Act]:
    """The tag is handed on to each move that the event makes."""
    return [replace(act, tags=act.tags | {_routine(p, s)}) for act in acts]


@builder
def faced(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Sight(_face(p, s), subject.value)


@builder
def faced_in(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(anywhere=True):
        subject = actor(p, s, held_in(p["place"], s))
    return ir.Logic("and", (ir.Among(subject.value, ir.Contents(s.value(p["place"]))), faced(p, s, subject)))


@builder
def turn_face(p: Parse, s: Scope) -> list[ir.Act]:
    if p.get("things") is None:
        return [ir.Act(_routine(p, s), (actor(p, s, s.words.zoned).value,))]
    source = source_of(p, s)
    return [ir.Act(_routine(p, s), (thing(p["things"], s, s.words.zoned),), source=source)]


@builder
def deed_turn(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(_routine(p, s))
    match_source(sketch, sketch.subject, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), s.words.zoned, s)


@builder
def put_facing(p: Parse, s: Scope) -> list[ir.Act]:
    return _facing(put(p, s), p, s)


@builder
def create_facing(p: Parse, s: Scope) -> list[ir.Act]:
    if not isinstance(acts := create(p, s), list):
        raise NotMeantError
    return _facing(acts, p, s)


def _may_move(act: ir.Act, s: Scope, passed: frozenset[str] = frozenset()) -> bool:
    routine = s.program.routines[act.routine]
    if routine.block is None or routine.sort == "period" or routine.name in passed:
        return routine.op in ("move", "create")
    s.words.need(routine.block)
    return any(_may_move(inner, s, passed | {routine.name}) for inner in find(ir.Act, routine.body))


@builder
def done_facing(p: Parse, s: Scope) -> Outcome:
    """ "Play a card face down". After "put", each placement says so for itself."""
    if p["vp"].inner().get("placements"):
        raise NotMeantError
    done: Outcome = s.build(p["vp"])
    if not any(_may_move(act, s) for act in (done if isinstance(done, list) else find(ir.Act, done))):
        message = f"'{p['vp'].text}' puts nothing anywhere, so nothing is {_face(p, s)}."
        raise mismatch(p["facing"], message, f"Write 'Turn ... {_face(p, s)}'.")
    if isinstance(done, list):
        return _facing(done, p, s)
    return rewrite(done, lambda x: _facing([x], p, s)[0] if isinstance(x, ir.Act) and _may_move(x, s) else None)


# Secret choices


def _secretly(node: _N, is_together: bool) -> _N:
    """With every choice in it made in secret."""

    def change(part: ir.Node) -> ir.Node | None:
        role = "subject" if isinstance(part, ir.TakeAction) else "chooser" if isinstance(part, _CHOICES) else ""
        who = getattr(part, role, None)
        if who in (None, ir.NOBODY) or isinstance(who, ir.InSecret):
            return None
        return rewrite(changed(part, **{role: ir.InSecret(who, is_together)}), change)

    return rewrite(node, change)


@builder
def in_secret(p: Parse, s: Scope) -> Outcome:
    """Several who choose in secret all choose before anything is done."""
    doer(p, s)
    draft = s.draft
    is_together = bool(p.arg or (s.subject and s.subject.mention and s.subject.mention.value in draft.members))
    lets, binds = len(draft.lets), len(draft.binds)
    plain: Outcome = s.build(p["vp"])
    draft.lets[lets:] = [_secretly(each, is_together) for each in draft.lets[lets:]]
    draft.binds[binds:] = [_secretly(each, is_together) for each in draft.binds[binds:]]
    outcome = (
        [_secretly(act, is_together) for act in plain] if isinstance(plain, list) else _secretly(plain, is_together)
    )
    said = [*draft.lets[lets:], *draft.binds[binds:], *(outcome if isinstance(outcome, list) else steps(outcome))]
    acts = find(ir.Act, *said)
    if any(s.program.routines[act.routine].sort == "period" for act in acts):
        raise mismatch(p, "Periods are taken one after another.", "Have each choose in secret, and then resolve it.")
    if is_together and any(contains(loop, ir.InSecret) for loop in find(ir.Repeat, *said)):
        raise mismatch(p, "Only one choice each can be made at once.", "Write 'Repeat ...:', with one choice under it.")
    is_look = bool(acts) and all(act.routine == LOOK for act in acts)
    if not (any(contains(each, ir.InSecret) for each in said) or is_look or (p.arg and isinstance(plain, list))):
        message = f"Nobody chooses anything in '{p['vp'].text}', and only a choice can be made in secret."
        raise mismatch(p, message, "Put cards face down, or into a private or hidden zone, to keep them secret.")
    return outcome


# Who knows what


@builder
def sight_of(p: Parse, s: Scope) -> ir.Expr:
    how, viewer = p.arg.removeprefix("not "), actor(p, s, s.program.things | GAME).value

    def build() -> ir.Expr:
        with s.setting(anywhere=True, subject=None):
            phrase = noun_phrase(p["things"], s, s.program.things)
            # Whoever has not seen some things has seen none of them.
            if how != p.arg and _is_several(phrase):
                var = s.fresh()
                return ir.Quantified("some", candidates(phrase, s), var, ir.Sight(how, ir.Var(var), viewer))
            return ir.Sight(how, one(phrase, s).value, viewer)

    return claim(s, build) if how == p.arg else negate(claim(s, build))


def _is_several(phrase: NounPhrase) -> bool:
    named = phrase.known or phrase.description
    return named is None or (named.plural and not phrase.parse.inner().get("count"))


@builder
def seen_by_nobody(p: Parse, s: Scope) -> ir.Expr:
    viewer, seen = ir.Var(s.fresh()), ir.Var(s.fresh())

    def build() -> ir.Expr:
        with s.setting(anywhere=True, subject=None):
            things = candidates(noun_phrase(p["things"], s, s.program.things), s)
        return ir.Quantified("some", things, seen.name, ir.Sight(p.arg, seen, viewer))

    return negate(ir.Quantified("some", ir.All(s.program.things, False, "thing"), viewer.name, claim(s, build)))


@builder
def in_sight_of(p: Parse, s: Scope) -> ir.Expr:
    how = p.arg.removeprefix("not ")
    with s.setting(anywhere=True):
        subject = actor(p, s, s.program.things).value

    def build() -> ir.Expr:
        with s.setting(anywhere=False, subject=None):
            phrase = noun_phrase(p["viewers"], s, s.program.things | GAME)
            if how != p.arg:
                var = s.fresh()
                return negate(ir.Quantified("some", candidates(phrase, s), var, ir.Sight(how, subject, ir.Var(var))))
            return ir.Sight(how, subject, one(phrase, s).value)

    return claim(s, build)


def arranged(test: ir.Sight, p: Parse, s: Scope) -> ir.Effect:
    """What makes the test true, in a ruling's situation."""
    if test.how == "visible":
        return ir.Require(test, p.text, span=p.span)
    routine, source = {"face down": (FACE_DOWN, None), "face up": (FACE_UP, None)}.get(test.how, (LOOK, test.viewer))
    return ir.Batch((), (ir.Act(routine, (test.items,), source=source, span=p.span),), s.fresh(), span=p.span)
