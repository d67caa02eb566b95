"""Measuring things against each other: "the most", "more than", and totals."""

from __future__ import annotations

from dataclasses import replace

from ...core.points import TIED
from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.program import EFFECT, Type
from ...model.trees import combine, contains
from ...model.typesets import any_of
from ..references import Description, actor, check_placed, claim, fix, noun_phrase, one
from ..scope import MARGIN, Mention, NotMeantError, Scope, builder, has_word, mismatch
from .amounts import unit_holders, unit_value
from .qualifiers import as_owned, at_random, chosen_by, describing, whose_thing
from .whereabouts import look_where_held


@builder
def ranked(p: Parse, s: Scope, description: Description) -> None:
    if earlier := p.get("ranking"):
        s.build(earlier, description)
        if description.how:
            raise NotMeantError
    with describing(p, s, description):
        description.ranks.append(s.build(p["rank"], description.member))


@builder
def tie_chosen(p: Parse, s: Scope, description: Description) -> None:
    s.build(p["ranking"], description)
    chosen_by(p, s, description)


@builder
def tie_random(p: Parse, s: Scope, description: Description) -> None:
    s.build(p["ranking"], description)
    at_random(p, s, description)


@builder
def rank(p: Parse, s: Scope, member: Mention) -> tuple[ir.Expr, bool]:
    return s.value(p["measure"], member), p.arg == "most"


def measure_type(p: Parse, s: Scope) -> Type | None:
    if p.phrase.builder == "measure_unit":
        unit: Unit = s.build(p["unit"])
        return unit_holders(unit)
    return frozenset(p["link"].arg.holders) if p.phrase.builder == "measure_link" else None


@builder
def measure_unit(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    value = unit_value(p["unit"], s, member)
    if p.arg and not isinstance(value, ir.Attribute):
        raise NotMeantError
    return ir.Printed(value.items, value.name) if p.arg and isinstance(value, ir.Attribute) else value


@builder
def measure_link(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    return ir.Attribute(member.value, p["link"].arg.name)


@builder
def measure_name(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    return ir.Field(member.value, "#type")


def belonging(p: Parse, s: Scope, description: Description, member: Mention, verb: Parse | None = None) -> Description:
    """The described things that a thing has: its parts, those in its zone, or those that it controls or owns."""
    if description.label is not None:
        description.base = ir.Parts(member.value, description.label)
    elif description.type == EFFECT:
        description.tests.append(ir.Among(member.value, ir.Field(description.member.value, "#targets")))
    elif not description.type & s.words.zoned:
        raise mismatch(p, f"No zone holds '{description.word}', so nobody has one.", "Write 'there is ...'.")
    elif description.base is None and _is_a_host(member, s):
        host = ir.Attribute(description.member.value, s.words.joinings[0].name)
        description.tests.append(ir.Among(host, member.value))
    elif not (isinstance(description.base, ir.Contents) and _holder(description.base) == member.value):
        description.tests.append(ir.Among(whose_thing(verb or p, description.member.value), member.value))
        look_where_held(verb or p, s, description, member.value)
    return description


def _is_a_host(member: Mention, s: Scope) -> bool:
    """A card that can control nothing "has" what is attached to it."""
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones if zone.active)
    is_card = member.value != ir.YOU and member.type <= s.words.zoned - holders
    return is_card and len(s.words.joinings) == 1


def _holder(contents: ir.Contents) -> ir.Expr | None:
    return contents.places.holders if isinstance(contents.places, ir.Place) else None


@builder
def measure_things(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    with s.setting(holder=member):
        description: Description = s.build(p["described"])
    if description.how:
        raise NotMeantError
    match description.base:
        # In "you have the most cards in your hand", each rival's are in their own.
        case ir.Contents(ir.Place(holder, zone)) if (
            s.subject and s.subject.mention and holder == s.subject.mention.value
        ):
            description.base = ir.Contents(ir.Place(member.value, zone))
    return ir.Count(belonging(p, s, description, member).items())


@builder
def total(p: Parse, s: Scope) -> ir.Expr:
    measure = p.get("measure") or p["kind"]
    with s.setting(mentions=list(s.mentions)):
        phrase = noun_phrase(p["things"], s, measure_type(measure, s))
        check_placed(phrase.description)
        whole = fix(phrase, s)
        things = s.members.get(whole.value, whole)
    member = Mention(ir.Var(var := s.fresh()), things.type, things.word)
    if has_word(p, "different") and measure.phrase.builder == "measure_things":
        raise NotMeantError
    with s.drafting("plain"):
        return ir.Total(p.arg, things.value, var, s.value(measure, member))


@builder
def has_most(p: Parse, s: Scope) -> ir.Expr:
    """Rivals are the others in play that can have any."""
    want = measure_type(p["rank"]["measure"], s)
    subject = actor(p, s, want)
    # A card that nobody holds is its own "you", but that does not make cards the rivals of players.
    own = (subject.value == ir.YOU and subject.type - s.words.zoned) or subject.type
    family = [kind for kind in s.program.kinds.values() if not kind.is_card and own <= kind.type]
    rivals = min((kind.type for kind in family), key=len, default=own) & (want or s.program.things)
    member = Mention(ir.Var(var := s.fresh()), rivals)
    amount, most = s.build(p["rank"], member)
    leaders = ir.Extreme(ir.All(rivals, False, s.words.kind_names(rivals)[0]), var, amount, most)
    leads = ir.Among(subject.value, leaders)
    return ir.Either(
        TIED.name, (leads, combine("and", (leads, ir.Compare("=", ir.Count(leaders), ir.ONE)))), span=p.span
    )


def _rival(p: Parse, s: Scope, want: Type | None) -> Mention:
    """In "a unit with more power than it", "it" is not the unit that is being described."""
    is_it = p["things"].inner().phrase.builder in ("pronoun", "that")
    others = [m for m in s.mentions if not (s.holder and m.value == s.holder.value)]
    with s.setting(mentions=others if is_it else s.mentions):
        phrase = noun_phrase(p["things"], s, want)
    return one(phrase, s)


@builder
def has_more(p: Parse, s: Scope) -> ir.Expr:
    want = measure_type(p["measure"], s)

    def measure(holder: Mention) -> ir.Expr:
        return as_owned(s.value(p["measure"], holder), p)

    own = measure(actor(p, s, want))

    def test() -> ir.Expr:
        theirs = measure(_rival(p, s, want))
        if p.arg != "=" and noun_phrase(p["things"], s.fork(), want).bound in ("the", "known") and not s.holder:
            gap = ir.Arithmetic("-", *((theirs, own) if p.arg == "<" else (own, theirs)))
            s.mention(Mention(gap, MARGIN, "the difference", faint=True), p)
        return ir.Compare((p.arg == "=" and s.reaching) or p.arg, own, theirs)

    with s.setting(after_than=has_word(p, "than")):
        return claim(s, test)


@builder
def has_same(p: Parse, s: Scope) -> ir.Expr:
    if p["kind"].phrase.builder == "measure_unit":
        raise NotMeantError
    want = measure_type(p["kind"], s)
    own = s.value(p["kind"], actor(p, s, want))
    return claim(s, lambda: ir.Among(own, s.value(p["kind"], _rival(p, s, want))))


@builder
def average(p: Parse, s: Scope) -> ir.Expr:
    whole = total(replace(p, phrase=replace(p.phrase, arg="sum")), s)
    assert isinstance(whole, ir.Total)
    if contains(whole.items, ir.Pick):
        raise NotMeantError
    return ir.Arithmetic("/", whole, ir.Count(whole.items))
