"""Looking through piles and hands: "reveal cards until", "the revealed cards", "put the rest back", "down to 3"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.builtins import REVEAL
from ...model.trees import combine, find, sequence
from ...model.typesets import any_of
from ..leftovers import among_seen
from ..members import goes_through_its_own, per_member
from ..references import Description, NounPhrase, actor, candidates, chooser, doer, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import Quantity
from .clauses import finish
from .history import look_back_on
from .moves import source_of
from .nouns import noun
from .places import held_in, locate, zones_named
from .pronouns import known
from .qualifiers import modify
from .selectors import others


@builder
def dealt_with(p: Parse, s: Scope) -> Description:
    """ "The discarded cards"."""
    description: Description = s.build(p["nominal"])
    look_back_on(p["verb"], s, description)
    return description


def _last_sort(p: Parse, s: Scope) -> Description:
    """What "one" stands for: the noun before."""
    if s.last_noun is None or p.tokens[0 if p.get("qualifier") else -1].sort != "word":
        raise NotMeantError
    is_seen = s.seen is not None and s.is_plural(s.seen) and s.seen_as is s.last_noun
    description = noun(s.last_noun, s)
    if is_seen:
        among_seen(p, s, description)
    return replace(description, plural=p.tokens[-1].text.lower() == "ones")


@builder
def that_sort(p: Parse, s: Scope) -> Description:
    return modify(p, s, _last_sort(p, s))


@builder
def one_such(p: Parse, s: Scope) -> NounPhrase:
    if p["qualifier"].phrase.builder in ("located", "with_past", "put_on", "from_source", "owned"):
        raise NotMeantError
    description = replace(_last_sort(p, s), plural=bool(p.arg))
    if p.arg and p.tokens[1].text.lower() != "ones":
        raise NotMeantError
    s.build(p["qualifier"], description)
    return NounPhrase(p, p.arg or "a", description)


@builder
def all_of_them(p: Parse, s: Scope) -> NounPhrase:
    if p["reference"].text.lower() != "them":
        raise NotMeantError
    phrase: NounPhrase = s.build(p["reference"])
    return phrase


@builder
def known_there(p: Parse, s: Scope) -> NounPhrase:
    """ "This from your hand" is this, if it is there."""
    if p["reference"].phrase.builder not in ("this", "pronoun"):
        raise NotMeantError
    phrase = noun_phrase(p["reference"], s, held_in(p["place"], s) if p.get("place") else s.words.zoned)
    assert phrase.known
    where = ir.Contents(s.value(p["place"])) if p.get("place") else ir.All(s.program.things, False, "thing")
    var = s.fresh()
    there = ir.Filter(candidates(phrase, s), var, ir.Among(ir.Var(var), where))
    return known(p, replace(phrase.known, value=there, settled=False, origin=None), antecedent=False)


@builder
def down_to(p: Parse, s: Scope) -> NounPhrase:
    return NounPhrase(p, "down", s.build(p["described"]), s.value(p["amount"]))


@builder
def up_or_down(p: Parse, s: Scope) -> Quantity:
    """ "Draw up to 5 cards in hand", for a verb that counts cards."""
    word = s.words.nouns.get(s.words.lexicon.keys(p["tagged"].tokens))
    if word is None or not word.type & held_in(p["place"], s):
        raise NotMeantError
    counted: Quantity = s.build(p["tagged"])
    return replace(counted, parse=p, bound=p.arg, amount=p["amount"])


@builder
def reveal_until(p: Parse, s: Scope) -> ir.Effect:
    """The cards stay where they are, as they do for "reveal the top 3 cards"."""
    source, who = source_of(p, s), doer(p, s)
    if p.get("things") and (who is None or candidates(noun_phrase(p["things"], s, who.type), s) != who.value):
        raise NotMeantError
    pile: Description = s.build(p["nominal"])
    if not pile.plural or pile.tests:
        raise NotMeantError
    if not any(zone.ordered for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' is not ordered, so it has no top.", "Declare the zone as 'ordered'.")
    locate(p["place"], s, pile)
    sought = noun_phrase(p["found"], s, pile.type)
    if sought.description is None or sought.description.base or sought.bound not in ("a", "plain"):
        raise mismatch(p["found"], f"'{p['found'].text}' does not say when to stop.", "Write 'a ...' or 'N ...'.")
    seen, found, latest = (ir.Var(s.fresh()) for _ in range(3))
    hits, unseen = sought.description.items(pool=seen), ir.Combine("without", pile.items(), seen)
    enough = ir.Compare(">=", ir.Count(hits), sought.amount or ir.ONE)
    turn_up = [
        ir.Let(latest.name, ir.Pick(unseen, "top", ir.ONE, ir.ONE, ir.NOBODY, p.text, span=p.span), span=p.span),
        ir.Batch((), (ir.Act(REVEAL, (latest,), source=source, span=p.span),), s.fresh(), span=p.span),
        ir.Let(seen.name, ir.Combine("union", seen, latest), span=p.span),
    ]
    until = combine("or", (enough, ir.Compare("=", ir.Count(unseen), ir.ZERO)))
    loops = frozenset(member.value for member in s.members.values())
    s.seen = Mention(seen, pile.type, "the revealed cards", plural=True, possessor=True, within=loops)
    s.mention(s.seen, p)
    several = sought.amount is not None
    s.mention(Mention(found, sought.type, p["found"].text, several, within=loops, pool=seen, picked=True), p["found"])
    return sequence(
        [
            ir.Let(seen.name, ir.NOBODY, span=p.span),
            ir.Repeat(sequence(turn_up), None, until, span=p.span),
            ir.Let(found.name, hits, span=p.span),
        ]
    )


@builder
def back(p: Parse, s: Scope, moved: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    """Cards that were only looked at are still in their pile."""
    is_found = any(m.value == moved and isinstance(m.pool, ir.Contents) for m in s.mentions)
    if not (s.seen or (is_found and "search" in s.words.lexicon.keys(s.said))) or s.last_place is None:
        message = f"No cards have been looked at or revealed, so '{p.text}' does not say where."
        raise mismatch(p, message, "Name the zone.")
    return ir.Field(moved, "#place"), ir.Const(p.arg)


@builder
def order_chosen(p: Parse, s: Scope) -> str:
    if candidates(noun_phrase(p["things"], s), s) != chooser(s):
        raise NotMeantError
    return "choice"


@builder
def name_one(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    described: Description = s.build(p["nominal"])
    if (
        described.how
        or described.base
        or not any(s.program.kinds[each].is_card for each in described.type & s.program.things)
    ):
        raise NotMeantError
    names = ir.Catalogue(described.type, described.var, combine("and", described.tests))
    s.named = ir.Var(var := s.fresh())
    one = ir.Var(s.fresh())
    copies = ir.Filter(
        ir.All(described.type, True, described.word), one.name, ir.Among(ir.Field(one, "#type"), s.named)
    )
    s.mention(Mention(copies, described.type, p.text, plural=True, possessor=True, settled=True), p)
    return ir.Let(var, ir.Pick(names, "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span))


@builder
def the_named(p: Parse, s: Scope) -> NounPhrase:
    if s.named is None:
        raise NotMeantError
    description = noun(p, s)
    description.tests.append(ir.Among(ir.Field(description.member.value, "#type"), s.named))
    return NounPhrase(p, "all" if description.plural else "a", description)


@builder
def different_names(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(mentions=list(s.mentions), anywhere=False):
        description: Description = s.build(p["described"])
    if description.how:
        raise NotMeantError
    var = s.fresh()
    return ir.Total("distinct", description.items(), var, ir.Field(ir.Var(var), "#type"))


@builder
def and_putting(p: Parse, s: Scope) -> ir.Effect:
    """ "Gain a card, putting it into your hand"."""
    # Unless it is about the same things, it may say how and not what comes next.
    if p.get("gerund") and not any(part.phrase.builder in ("pronoun", "partitive") for part in p["gerund"].walk()):
        raise NotMeantError

    def then_put(first: ir.Effect) -> ir.Effect:
        with s.drafting("effect") as draft:
            acts = s.build(p.get("placements") or p["gerund"])
            return sequence([first, finish(p, s, draft, acts, len(s.mentions))])

    effect = s.effect(p["step"])
    is_one_subject = not (s.subject and s.subject.mention and s.is_plural(s.subject.mention))
    return then_put(effect) if is_one_subject and goes_through_its_own(effect) else per_member(effect, s, then_put)


@builder
def or_show(p: Parse, s: Scope) -> ir.Effect:
    """ "Discards a Gem (or reveals a hand with no Gems)": whoever cannot, shows as much."""
    effect = s.effect(p["step"])
    places = [each.places for each in find(ir.Contents, *find(ir.Pick, effect))]
    if len(places) != 1 or not isinstance(places[0], ir.Place) or (p.get("zone") and p["zone"].arg != places[0].zone):
        raise NotMeantError
    if p.get("described") and _head(p["described"], s) not in [
        _head(each, s) for each in p["step"].walk() if each.phrase.category == "described"
    ]:
        raise NotMeantError

    excepted = [part["things"] for part in p["step"].walk() if part.phrase.builder == "excluding"]
    if p.get("excepted") and [_head(each, s) for each in excepted] != [_head(p["excepted"], s)]:
        raise NotMeantError

    def or_else(attempt: ir.Effect) -> ir.Effect:
        shown = ir.Act(REVEAL, (ir.Contents(places[0]),), source=actor(p, s).value, span=p.span)
        return ir.Attempt(attempt, None, True, otherwise=ir.Batch((), (shown,), s.fresh(), span=p.span), span=p.span)

    return per_member(effect, s, or_else)


def _head(described: Parse, s: Scope) -> frozenset[str]:
    """The kinds that all its nouns have in common."""
    nouns = [part.arg.type for part in described.walk() if isinstance(part.arg, Noun)]
    return any_of(nouns).intersection(*nouns)


@builder
def another_such(p: Parse, s: Scope) -> NounPhrase:
    """ "From one unit to another"."""
    if s.last_noun is None or not any(m.sentence == s.sentence and m.picked for m in s.mentions):
        raise NotMeantError
    description = replace(noun(s.last_noun, s), plural=False)
    description.tests.append(others(p, s, description.member))
    return NounPhrase(p, "a", description)
