"""What a thing counts as: kinds that it gains and loses, a link that text overrules, and "as though"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.builtins import KIND
from ...model.program import Attribute, Kind, Type
from ...model.trees import rewrite, sequence
from ...model.typesets import any_of
from ..marks import hidden_attribute
from ..references import candidates, group, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .patterns import Sketch
from .statics import Bearers, bearers_of, modifier_of, text_about


def _named(p: Parse, s: Scope) -> list[Kind]:
    nouns: list[Noun] = [part.arg for part in p.walk() if part.phrase.category == "noun"]
    if any(each.sort != "kind" or each.id not in s.program.kinds or s.program.kinds[each.id].is_card for each in nouns):
        raise NotMeantError
    kinds = [s.program.kinds[each.id] for each in nouns]
    return (
        [x for x in s.program.kinds.values() if kinds[0].id in x.parents and not x.is_card]
        if p.arg == "every"
        else kinds
    )


def _check_can_be(p: Parse, s: Scope, kind: Kind, bearers: Bearers) -> None:
    """A kind that is given brings its name and its text. Its numbers, zones and verbs go by what is printed."""
    attributes = (each for each in s.program.attributes.values() if each.name[0] != "#")
    lacking = [each.name for each in attributes if kind.id in each.holders and not bearers.type & each.holders]
    lacking += [x.name for x in s.program.routines.values() if x.block and any(y.type == kind.type for y in x.roles)]
    if lacking:
        message = f"'{lacking[0]}' is only for what is printed as {s.words.describe(kind.type)}."
        raise mismatch(p, message, f"Declare it for a wider kind, which takes in '{bearers.word}'.")


def _like(types: Type, s: Scope) -> Type:
    """Cards that say the same are compiled once, so what one of them can be, all of its kinds can."""
    kinds = s.program.kinds
    return any_of(kinds[each].type for each in kinds[min(types)].parents) | types if len(types) == 1 else types


@builder
def of_another_kind(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    kinds, is_lost = _named(p["kinds"] if p.get("kinds") else p, s), p.arg == "lost"
    above = (s.program.kinds[each] for kind in kinds for each in kind.ancestors if not is_lost)
    text: list[ir.Standing] = []
    for kind in dict.fromkeys((*kinds, *(each for each in above if not bearers.type <= each.type))):
        status = hidden_attribute(KIND + kind.id, "status", p.span, s, kind.type)
        if is_lost and kind.parts:
            raise mismatch(
                p, f"Being {s.words.describe(kind.type)} brings text, which cannot be lost.", "Use a keyword."
            )
        if not is_lost:
            _check_can_be(p, s, kind, bearers)
            status.target |= _like(bearers.type, s)
        is_own = bearers.in_play == ir.THIS and not s.lasting
        text.append(replace(modifier_of(p, s, bearers, status, "=", ir.Const(int(not is_lost))), anywhere=is_own))
        if kind.parts and not is_lost:
            unprinted = ir.Combine("without", bearers.in_play, ir.All(kind.type, True, kind.name, is_printed=True))
            text.append(ir.Grant(unprinted, tuple(rewrite(part, lambda _: None) for part in kind.parts), span=p.span))
    return text


@builder
def linked_anew(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    link: Attribute = p["link"].arg
    if p.arg == "+" and not link.plural:
        raise mismatch(p, f"There is only one {link.name}.", "Declare the link 'to KINDS', in the plural.")
    with s.drafting("plain"):
        targets = group(p["things"], s, link.target)
    if s.is_plural(targets) and not link.plural:
        raise mismatch(p, f"There is only one {link.name}, and '{targets.word}' may be several.", "Pick one.")
    return [modifier_of(p, s, bearers, link, p.arg, targets.value)]


@builder
def static_link(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    bearers = bearers_of(noun_phrase(p["possessive"], s, p["link"].arg.holders), s, p)
    return text_about(bearers, s, replace(p, phrase=replace(p.phrase, builder="linked_anew"))), bearers


@builder
def as_though(p: Parse, s: Scope) -> ir.Effect:
    """It is so for that deed alone: while it is being looked into, and while it is done."""
    verb = p["verb"]
    if verb.phrase.builder != "describe":
        raise NotMeantError
    with s.drafting("plain"), s.setting(mentions=list(s.mentions), subject=None):
        phrase = noun_phrase(p["things"], s)
        them = Mention(candidates(phrase, s, anywhere=True), phrase.type, p["things"].text)
        sketch = Sketch(s.fresh(), gap=them, mood="can") if verb.phrase.gap else Sketch(s.fresh(), them, mood="can")
        s.build(verb, sketch)
        slots = [m for m in s.mentions if isinstance(m.value, ir.Field) and m.value.items == ir.Var(sketch.var)]
    own = [each.items for each in sketch.tests if isinstance(each, ir.Among) and each.group == them.value]
    about = replace(them, value=own[0]) if them.type <= s.words.zoned and own else next(iter(slots), None)
    if about is None or not isinstance(about.value, ir.Field):
        raise NotMeantError
    items = replace(about.value, items=ir.UnderWay(replace(sketch.pattern(), minimum=0), or_tried=True))
    return sequence(text_about(Bearers(items, items, s.fresh(), about.type, about.word), s, p["supposed"].inner()))
