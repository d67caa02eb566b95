"""Grids: squares, what is on them, how far apart things are, and moving."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import builtin
from ...model.program import GAME, SQUARE, Type
from ...model.trees import combine, negate, sequence
from ..references import (
    Description,
    NounPhrase,
    about,
    actor,
    bound_test,
    candidates,
    doer,
    group,
    noun_phrase,
    one,
    thing,
)
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import Quantity, amount_in
from .patterns import Sketch, match, match_slot
from .qualifiers import describing

PLACING = builtin("link", SQUARE)


def _pieces(s: Scope) -> Type:
    return s.program.attributes[SQUARE].holders


def _squares(s: Scope) -> Type:
    return s.program.attributes[SQUARE].target


def _spatial(s: Scope) -> Type:
    return _pieces(s) | _squares(s)


def _region(p: Parse, s: Scope, want: Type | None = None) -> ir.Expr:
    """All the things that a phrase allows: "adjacent to a tower" is adjacent to any."""
    if p.inner().phrase.builder == "contents":
        raise NotMeantError
    phrase = noun_phrase(p, s, want or _spatial(s))
    if phrase.bound in ("all", "and") and s.draft.mode == "claim" and want is None:
        return one(phrase, s).value
    if phrase.known and phrase.antecedent:
        s.mention(replace(phrase.known, possessor=True), p)
    with s.setting(anywhere=False):
        return candidates(phrase, s)


def here(p: Parse, s: Scope, measured: Mention) -> Mention:
    """Where "nearest" and "within 2" are measured from if the text does not say: the one piece that it could be."""
    if s.mover:
        return s.mover
    own = [m for m in (s.this, s.you) if m and m.type & _pieces(s)]
    # A piece that no zone holds is its own "you".
    own = own if s.this and s.this.type & s.words.zoned else own[:1]
    rivals = [m for m in s.mentions if m.type & _pieces(s) and m.value != measured.value]
    if len(own) != 1 or rivals:
        raise mismatch(p, f"'{p.text}' does not say where from.", "Add it, as in '... to you' or '... of this'.")
    return own[0]


def _region_around(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    """A tower is not "a tower" that it is itself near to."""
    is_any = _could_be(subject, p, s) and p.tokens[0].text.lower() in ("a", "an", "another", "any")
    return ir.Combine("without", _region(p, s), subject.value) if is_any else _region(p, s)


def _could_be(subject: Mention, p: Parse, s: Scope) -> bool:
    return bool(noun_phrase(p, s.fork(), _spatial(s)).type & subject.type & _pieces(s))


def _check_steps(noun: Parse | None, s: Scope) -> None:
    if noun and not noun.arg.type & _squares(s):
        raise NotMeantError


@builder
def square_at(p: Parse, s: Scope) -> Description:
    _check_steps(p["noun"], s)
    description = Description(p["noun"].arg.type, p.text, s.fresh(), proper=True)
    for role in ("column", "row"):
        description.tests.append(ir.Compare("=", ir.Field(description.member.value, f"#{role}"), s.value(p[role])))
    return description


@builder
def occupied(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if not subject.type & _squares(s):
        raise NotMeantError
    test = ir.Compare(">=", ir.Count(ir.Field(subject.value, "#occupants")), ir.ONE)
    return ir.Not(test) if p.arg else test


@builder
def nearness(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    _check_steps(p.get("noun"), s)
    bound, amount = s.build(p["count"]) if p.get("count") else ("most", p.get("amount"))
    limit = s.value(amount) if amount else ir.Const(int(p.arg or 1))
    others = _region_around(p["things"], s, subject) if p.get("things") else here(p, s, subject).value
    through = _region(p["through"], s, _squares(s)) if p.get("through") else None
    apart = ir.Distance(subject.value, others, through, lenient=True)
    test = bound_test(p, s, "exactly" if p.arg or bound in ("a", "plain") else bound, apart, limit)
    # Something that is on no grid is neither near nor far.
    return combine("and", (test, _is_placed(apart))) if bound in ("least", "more") else test


def _is_placed(apart: ir.Distance) -> ir.Expr:
    return ir.Compare("<", apart, ir.Const(ir.FAR))


@builder
def on_edge(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Compare(">=", ir.Field(subject.value, "#edge"), ir.ONE)


@builder
def in_line(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    line = ir.Field(subject.value, p.arg)
    if p.get("comparison"):
        return s.value(p["comparison"], line)
    return ir.Compare("=", line, ir.Field(thing(p["things"], s, _spatial(s)), p.arg))


@builder
def near_qualifier(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & _spatial(s):
        raise NotMeantError
    with describing(p, s, description):
        s.mentions.pop()
        test = about(description.member, s, lambda: s.value(p["nearness"], description.member))
    description.tests.append(negate(test) if p.arg else test)


@builder
def near_quality(p: Parse, s: Scope) -> ir.Expr:
    return s.value(p["nearness"], actor(p, s, _spatial(s)))


@builder
def nearest(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & _spatial(s):
        raise mismatch(p, f"'{description.word}' is never on a grid.", "Add its kind after 'for' in the grid's line.")
    with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
        member, origin = description.member, None if p.get("things") else here(p, s, description.member)
        overlaps = origin.type & member.type if origin else _could_be(member, p["things"], s)
        others = origin.value if origin else _region_around(p["things"], s, member)
    apart = ir.Distance(member.value, others, None, lenient=True)
    if overlaps:
        description.tests.append(ir.Not(ir.Among(member.value, others)))
    description.tests.append(_is_placed(apart))
    description.ranks.append((apart, bool(p.arg)))


@builder
def the_nearest(p: Parse, s: Scope) -> NounPhrase:
    with s.setting(measured_from=p.get("things")):
        description: Description = s.build(p["described"])
    nearest(p, s, description)
    return NounPhrase(p, "the", description)


@builder
def measure_distance(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    return ir.Distance(member.value, _region(p["things"], s), None)


@builder
def measure_line(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    if not member.type & _spatial(s):
        raise NotMeantError
    return ir.Field(member.value, p.arg)


@builder
def distance(p: Parse, s: Scope) -> ir.Expr:
    start = thing(p.get("possessive") or p["from"], s, _spatial(s))
    through = _region(p["through"], s, _squares(s)) if p.get("through") else None
    return ir.Distance(start, _region(p["to"], s), through)


@builder
def coordinate(p: Parse, s: Scope) -> ir.Expr:
    return ir.Field(thing(p["possessive"], s, _spatial(s)), p.arg)


def _mover(p: Parse, s: Scope) -> ir.Expr:
    if p.get("things") is None:
        return actor(p, s, _pieces(s)).value
    doer(p, s)
    with s.setting(anywhere=False):
        return thing(p["things"], s, _pieces(s))


@builder
def put_piece(p: Parse, s: Scope) -> list[ir.Act]:
    if p.get("square") and p["square"].inner().phrase.builder == "contents":
        raise NotMeantError
    piece = _mover(p, s)
    if p.get("square") is None:
        return [ir.Act(PLACING, (piece, ir.NOBODY))]
    square = group(p["square"], s, _squares(s))
    if s.is_plural(square):
        raise mismatch(p["square"], f"'{square.word}' may be several, and a piece stands in one place.", "Pick one.")
    # With no square to go to, the piece stays where it is.
    s.draft.binds.append(ir.Bind(var := s.fresh(), square.value, each=True))
    return [ir.Act(PLACING, (piece, ir.Var(var)))]


@builder
def move_steps(p: Parse, s: Scope) -> ir.Effect:
    _check_steps(p["noun"], s)
    piece = _mover(p, s)
    bound, amount = s.build(p["count"])
    count = amount_in(Quantity(p["count"], Unit(p["noun"].text), bound, amount), s)
    with s.setting(mover=Mention(piece, _pieces(s))):
        phrase = noun_phrase(p["goal"], s.fork(), _spatial(s))
        is_any = phrase.bound == "bare" and phrase.description and not phrase.description.proper
        goal = _region(p["goal"], s) if is_any else group(p["goal"], s, _spatial(s)).value
    with s.drafting("plain"):
        through = _region(p["through"], s, _squares(s)) if p.get("through") else None
    who = thing(p["chooser"], s, s.program.things | GAME) if p.get("chooser") else None
    options = ir.Steps(piece, goal, through, away=bool(p.arg), span=p.span)
    words = f"the next {p['noun'].arg.id} {'away from' if p.arg else 'toward'} {p['goal'].text}"
    step = ir.Pick(options, "choice" if who else "the", ir.ONE if who else ir.ZERO, ir.ONE, who or ir.NOBODY, words)
    square, each = s.fresh(), s.fresh()
    act = ir.Act(PLACING, (piece, ir.Var(each)), span=p.span)
    batch = ir.Batch((ir.Bind(each, ir.Var(square), each=True),), (act,), s.fresh(), span=p.span)
    return ir.Repeat(sequence([ir.Let(square, replace(step, span=p.span)), batch]), count)


@builder
def deed_step(p: Parse, s: Scope, sketch: Sketch) -> None:
    sketch.routines.add(PLACING)
    match(sketch, sketch.field("#subject"), sketch.subject, _pieces(s), s)
    sketch.tests.append(ir.Compare(">=", ir.Count(sketch.field("target")), ir.ONE))
    if p.get("things") and p["things"].inner().phrase.builder == "contents":
        raise NotMeantError
    match_slot(p, sketch, "things", sketch.field("target"), _squares(s), s)
