"""Explicit noun phrases, amounts and tests, which mean just what they say wherever they stand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...core.points import POINTS
from ...english.matcher import Parse
from ...explain.sorts import Sort, Sorts
from ...model import ir
from ...model.program import FACES, GAME, GAME_ITEM, NUMBER, PART, Type
from ...model.trees import find, negate, rewrite
from ..references import Description, NounPhrase, actor, antecedent, candidates, claim, group, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .pronouns import known
from .space import nearness

_IN_QUESTION = "#in question"
_RECORDED = {"name": "#type", "destination": "to", "origin": "from", "zone": "#place"}
_RECORDED |= {
    name: f"#{name}" for name in ("subject", "source", "controller", "owner", "holder", "neighbours", "targets")
}


def exactly(p: Parse, s: Scope, want: Type | None = None) -> Mention:
    """The things as one value: none is picked beforehand, and nothing is done for each."""
    with s.drafting("choice"), s.setting(mentions=list(s.mentions), anywhere=False, subject=None):
        return group(p, s, want)


def deciding(p: Parse, s: Scope) -> ir.Expr:
    """Who makes a choice."""
    who = exactly(p, s, s.program.things | GAME).value
    return ir.NOBODY if who == GAME_ITEM else who


def quoted(p: Parse) -> list[str]:
    return [part.text[1:-1] for part in p.walk() if part.phrase.category == "string"]


def unless_not(p: Parse, test: ir.Expr) -> ir.Expr:
    return negate(test) if p.arg == "not" else test


def _pointing_at(p: Parse, value: ir.Expr, types: Type, plural: bool = False) -> NounPhrase:
    return known(p, Mention(value, types, p.text, plural, settled=True), antecedent=False)


@builder
def players_together(p: Parse, s: Scope) -> NounPhrase:
    return known(p, Mention(GAME_ITEM, GAME, "the players"), antecedent=False)


@builder
def that_roll(p: Parse, s: Scope) -> NounPhrase:
    if not any(mention.type == FACES for mention in s.mentions):
        raise NotMeantError
    return known(p, antecedent(p, s, FACES))


@builder
def those_revealed(p: Parse, s: Scope) -> NounPhrase:
    if s.seen is None:
        raise NotMeantError
    return known(p, s.seen)


@builder
def with_alias(p: Parse, s: Scope) -> NounPhrase:
    """The scope takes up the name when the things are mentioned."""
    phrase: NounPhrase = s.build(p["things"])
    if not phrase.antecedent:
        raise NotMeantError
    if not p["alias"].text[0].isupper():
        raise mismatch(
            p["alias"], "A name that is given in brackets starts with a capital.", "Write it as in 'Unit A'."
        )
    return replace(phrase, parse=p)


@builder
def taken_together(p: Parse, s: Scope) -> NounPhrase:
    whole = exactly(p["things"], s, s.want)
    return _pointing_at(p, whole.value, whole.type)


@builder
def if_there_is_one(p: Parse, s: Scope) -> NounPhrase:
    whole = exactly(p["things"], s, s.want)
    if not isinstance(whole.value, ir.Pick) or whole.value.how in ("choice", "random"):
        raise NotMeantError
    return known(p, Mention(replace(whole.value, least=ir.ZERO), whole.type, p.text, whole.plural))


@builder
def none_at_all(p: Parse, s: Scope) -> NounPhrase:
    return _pointing_at(p, ir.NOBODY, s.want or s.program.things | Sorts(s.program, {}, ()).events)


@builder
def distinct_ones(p: Parse, s: Scope) -> NounPhrase:
    whole = exactly(p["things"], s, s.want)
    return known(p, Mention(ir.Combine("union", whole.value, ir.NOBODY), whole.type, p.text, plural=True))


def _recorded(p: Parse, s: Scope) -> Mention:
    """What is on record about a thing or an event: a slot of its verb, its source, its zone and so on."""
    holder, (name,) = exactly(p["things"], s), quoted(p["string"])
    # What began as "none at all" may be things or events, and only events have slots.
    types = holder.type if name in _RECORDED else holder.type - s.program.things
    sorts, stand_in = Sorts(s.program, {"it": Sort(types, holder.plural)}, ()), ir.Var("it")
    is_slot = any(sorts.roles(stand_in, name))
    if not is_slot and name not in _RECORDED:
        raise mismatch(
            p["string"], f"Nothing called {p['string'].text} is recorded of '{holder.word}'.", "Name a slot."
        )
    field = ir.Field(stand_in, name if is_slot and name not in ("subject", "source") else _RECORDED[name])
    return Mention(
        replace(field, items=holder.value), sorts.type_of(field), p.text, sorts.is_plural(field), settled=True
    )


@builder
def recorded_things(p: Parse, s: Scope) -> NounPhrase:
    if (found := _recorded(p, s)).type == NUMBER:
        raise NotMeantError
    return known(p, found)


@builder
def recorded_number(p: Parse, s: Scope) -> ir.Expr:
    found = exactly(p["things"], s) if p.arg else _recorded(p, s)
    if not p.arg and found.type == NUMBER:
        return found.value
    is_of_things = bool(found.type & s.program.things)
    if not p.arg or is_of_things != (p.arg in ("#position", "#column", "#row", "#astray")):
        raise NotMeantError
    return ir.Field(found.value, p.arg)


@builder
def behind(p: Parse, s: Scope) -> NounPhrase:
    """An event's source if that is of this kind, and else whoever controls the source."""
    event, types = exactly(p["things"], s), p["noun"].arg.type
    if event.type & s.program.things:
        raise NotMeantError
    source, owner = ir.Field(event.value, "#source"), ir.Field(event.value, "#controller")
    return _pointing_at(p, ir.Cases(((ir.Among(source, ir.All(types, True)), source), (ir.TRUE, owner))), types)


@builder
def whose_period(p: Parse, s: Scope) -> NounPhrase:
    period = p["period"].arg
    return _pointing_at(p, ir.Current(period), s.program.periods[period] or GAME)


@builder
def things_by_case(p: Parse, s: Scope) -> NounPhrase:
    with s.setting(mentions=list(s.mentions)):
        first, test = exactly(p["things"], s, s.want), s.test(p["condition"])
    other = exactly(p["other"], s, s.want) if p.get("other") else None
    value: ir.Expr = ir.Cases(((test, first.value),), span=p.span)
    if other and isinstance(test, ir.Either) and test.ways == (ir.FALSE, ir.TRUE):
        value = replace(test, ways=(other.value, first.value))
    elif other:
        goes_on = p["other"].phrase.category == "cases" and isinstance(other.value, ir.Cases)
        rest = other.value.cases if goes_on and isinstance(other.value, ir.Cases) else ((ir.TRUE, other.value),)
        value = ir.Cases(((test, first.value), *rest), span=p.span)
    other = other or first
    return known(p, Mention(value, first.type | other.type, p.text, first.plural or other.plural))


@builder
def amount_by_case(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(mentions=list(s.mentions)):
        return ir.Cases(((s.test(p["condition"]), s.value(p["amount"])), (ir.TRUE, s.value(p["other"]))))


@builder
def own_pile(p: Parse, s: Scope, moved: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    return ir.Field(moved, "#place"), ir.Const(p.arg)


@builder
def theirs_or_nobodys(p: Parse, s: Scope, description: Description) -> None:
    """A thing that nobody holds is its own controller."""
    member = description.member.value
    holders = ir.Combine("union", candidates(noun_phrase(p["things"], s), s), member)
    description.tests.append(ir.Among(ir.Field(member, "#controller"), holders))


@builder
def as_seen_by(p: Parse, s: Scope, description: Description) -> None:
    """Who "you" is, in the defines that describe them."""
    whose = exactly(p["things"], s, s.program.things).value

    def theirs(node: ir.Node) -> ir.Node | None:
        if not isinstance(node, ir.Call):
            return None
        return replace(node, args=tuple((name, whose if name == "you" else arg) for name, arg in node.args))

    description.tests[:] = [rewrite(test, theirs) for test in description.tests]


@builder
def on_a_grid(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    (apart, *_) = find(ir.Distance, nearness(p, s, subject))
    return ir.Compare("<", apart, ir.Const(ir.FAR))


@builder
def line_of_text(p: Parse, s: Scope) -> Description:
    return Description(PART, p.text, s.fresh(), s.words.lexicon.is_plural(p.tokens[0]), label="")


@contextmanager
def _questioning(member: Mention, s: Scope) -> Iterator[None]:
    key = _IN_QUESTION, str(sum(each[0] == _IN_QUESTION for each in s.names))
    s.names[key] = replace(member, word="question")
    with s.setting(mentions=list(s.mentions), subject=None, anywhere=False, want=None), s.drafting("plain"):
        yield
    del s.names[key]


@builder
def in_question(p: Parse, s: Scope) -> NounPhrase:
    types = p["noun"].arg.type if p.get("noun") else Sorts(s.program, {}, ()).events
    fitting = [member for key, member in s.names.items() if key[0] == _IN_QUESTION and member.type & types]
    if len(fitting) <= bool(p.arg):
        hint = "Use it within 'for which (...)', 'is such that (...)' or 'value of (...)'."
        raise mismatch(p, f"Nothing is being described here that '{p.text}' could mean.", hint)
    return known(p, fitting[0 if p.arg else -1], antecedent=False)


@builder
def for_which(p: Parse, s: Scope, description: Description) -> None:
    with _questioning(description.member, s):
        description.tests.append(s.test(p["condition"]))


@builder
def such_that(p: Parse, s: Scope) -> ir.Expr:
    with _questioning(actor(p, s), s):
        test, mentions = s.test(p["condition"]), s.mentions
    s.mentions[:] = mentions
    return test


@builder
def value_of(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    with _questioning(member, s):
        return s.value(p["amount"])


@builder
def capacity_of(p: Parse, s: Scope) -> ir.Expr:
    return ir.Field(s.value(p["place"]), "#capacity")


@builder
def shown_in(p: Parse, s: Scope) -> ir.Expr:
    if noun_phrase(p["things"], s.fork()).type != FACES:
        raise NotMeantError
    return ir.Symbols(exactly(p["things"], s).value, p["symbol"].arg if p.get("symbol") else None)


@builder
def number_chosen_by(p: Parse, s: Scope) -> ir.Expr:
    if s.draft.mode not in ("effect", "choice"):
        raise mismatch(p, f"'{p.text}' needs a choice, and nobody is choosing here.", "Choose it in an effect first.")
    return ir.ChosenNumber(s.value(p["low"]), s.value(p["high"]), deciding(p["things"], s), p.text)


@builder
def not_so(p: Parse, s: Scope) -> ir.Expr:
    return negate(s.test(p["condition"]))


@builder
def there_are_some(p: Parse, s: Scope) -> ir.Expr:
    def some() -> ir.Expr:
        phrase = noun_phrase(p["things"], s)
        if phrase.bound == "bare" and phrase.description and not phrase.description.plural:
            raise NotMeantError
        return ir.Compare(">=", ir.Count(candidates(phrase, s)), ir.ONE)

    return unless_not(p, claim(s, some))


@builder
def by_convention(p: Parse, s: Scope) -> ir.Expr:
    (way,) = quoted(p["string"])
    if (point := next((each for each in POINTS.values() if way in each.ways), None)) is None:
        raise mismatch(
            p["string"], "No open point is settled by these words.", "Use the words of a 'convention:' line."
        )
    is_second = ir.Either(point.name, (ir.FALSE, ir.TRUE), span=p.span)
    return is_second if point.ways.index(way) else ir.Not(is_second)


@builder
def under_way(p: Parse, s: Scope) -> ir.Expr:
    return unless_not(p, ir.Compare(">=", ir.Count(ir.Current(p["period"].arg)), ir.ONE))


@builder
def is_the_zone(p: Parse, s: Scope) -> ir.Expr:
    return unless_not(p, claim(s, lambda: ir.Among(exactly(p["things"], s).value, s.value(p["place"]))))


@builder
def has_that_name(p: Parse, s: Scope) -> ir.Expr:
    if s.named is None:
        raise mismatch(p, "No name has been chosen.", "Write 'Name a ...' first.")
    return ir.Among(ir.Field(actor(p, s, s.program.things).value, "#type"), s.named)
