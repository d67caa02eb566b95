"""Turns of phrase that each come to a few plain nodes: "must", "the only", "no duplicates", "gain its power"."""

from __future__ import annotations

from typing import NoReturn

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import builtin
from ...model.program import NUMBER, event_id
from ...model.trees import combine, contains, find
from ..references import Description, NounPhrase, actor, antecedent, candidates, claim, doer, fix, group, noun_phrase
from ..scope import Mention, NotMeantError, Scope, Subject, ambiguous, builder
from .amounts import amount_of
from .changes import gainer
from .clauses import Outcome, finish
from .making import is_particular
from .modes import by_chance
from .patterns import Sketch, check_announced, family
from .routines import perform


@builder
def must(p: Parse, s: Scope) -> Outcome:
    """Said of a piece, or of all players at large, it would be a standing duty."""
    outcome: Outcome = s.build(p["vp"])
    head = s.subject.parse.inner() if s.subject and s.subject.parse else None
    is_general = head is None or (head.arg == "bare" and s.words.lexicon.is_plural(head.tokens[-1]))
    if is_general or (actor(p, s).value != ir.YOU and actor(p, s).type & s.words.zoned):
        raise NotMeantError
    return outcome


@builder
def take_up(p: Parse, s: Scope) -> ir.Effect:
    """ "Take a card from your hand and put it ...": the rest of the sentence says where."""
    doer(p, s)
    phrase = noun_phrase(p["things"], s, s.words.zoned)
    if not s.goes_on or phrase.description is None or phrase.description.base is None:
        raise NotMeantError
    whole = fix(phrase, s)
    assert isinstance(whole.value, ir.Var)
    s.taken = whole.value.name
    return ir.NOTHING


@builder
def chosen_to(p: Parse, s: Scope) -> ir.Effect:
    """ "Choose a player to draw 2 cards": it is they who draw."""
    doer(p, s)
    phrase = noun_phrase(p["things"], s)
    # "Choose a card to discard" leaves its verb without an object.
    if phrase.known or phrase.bound == "all" or (phrase.type & s.words.zoned and not p["vp"].parts):
        raise NotMeantError
    who, start = fix(phrase, s), len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=Subject(None, draft, who)):
        return finish(p["vp"], s, draft, s.build(p["vp"]), start)


@builder
def chosen_for(p: Parse, s: Scope) -> list[ir.Act]:
    """ "Choose a card to discard", where it cannot be the card that discards."""
    verb = p["verb"]
    if verb.phrase.builder != "describe" or any(role.type == NUMBER for role in verb.arg.roles):
        raise NotMeantError
    phrase = noun_phrase(p["things"], s.fork())
    if phrase.known or (verb.arg.subject is not None and phrase.type & verb.arg.roles[0].type):
        raise NotMeantError
    return perform(verb, s, p["things"])


@builder
def gain_theirs(p: Parse, s: Scope) -> list[ir.Act]:
    """Only of numbers: to gain another's tokens might be to take them."""
    units: list[Unit] = s.build(p["units"]) if p.get("units") else [s.build(p["unit"])]
    numbers = [unit.attribute for unit in units if unit.attribute and unit.attribute.sort == "number"]
    if len(numbers) < len(units) or p["possessive"].inner().phrase.builder != "pronoun" or " or " in p.text:
        raise NotMeantError
    holders = numbers[0].holders.intersection(*(each.holders for each in numbers))
    theirs = group(p["possessive"], s, holders).value
    takers = [gainer(p, s, each, is_doubtful=True).value for each in numbers]
    return [
        ir.Act(builtin("gain", each.name), (taker, ir.Attribute(theirs, each.name)))
        for each, taker in zip(numbers, takers, strict=True)
    ]


@builder
def is_only(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(mentions=list(s.mentions)):
        description: Description = s.build(p["described"])
    if description.how or description.plural:
        raise NotMeantError
    subject, items = actor(p, s, description.type).value, description.items()
    return combine("and", (ir.Among(subject, items), ir.Among(items, subject)))


@builder
def no_duplicates(p: Parse, s: Scope) -> ir.Expr:
    def build() -> ir.Expr:
        items = ir.Contents(s.value(p["place"])) if p.get("place") else s.build(p["described"]).items()
        var = s.fresh()
        return ir.Compare("=", ir.Total("distinct", items, var, ir.Field(ir.Var(var), "#type")), ir.Count(items))

    return claim(s, build)


@builder
def with_in_play(p: Parse, s: Scope) -> Sketch:
    sketch: Sketch = s.build(p["happening"])
    if p["reference"].phrase.builder != "this":
        raise NotMeantError
    this = candidates(noun_phrase(p["reference"], s), s)
    sketch.tests.append(ir.Among(this, ir.All(s.program.things, False, "thing")))
    return sketch


@builder
def nth_happening(p: Parse, s: Scope) -> Sketch:
    """ "You play your second spell". The trigger around it does the counting."""
    with s.drafting("plain"), s.setting(subject=None):
        description: Description = s.build(p["described"])
        if description.how or description.plural:
            raise NotMeantError
        sketch = Sketch(s.fresh(), p["things"], Mention(description.items(anywhere=True), description.type))
        s.build(p["verb"], sketch)
    check_announced(p, sketch)
    assert isinstance(sketch.gap, Mention)
    for test in sketch.tests:
        if isinstance(test, ir.Among) and test.group == sketch.gap.value:
            s.mention(Mention(test.items, description.type, p["described"].text, settled=True), p["described"])
    s.mention(sketch.event, p)
    return sketch


@builder
def just_spent(p: Parse, s: Scope) -> ir.Expr:
    attribute = s.build(p["unit"]).attribute if p.get("unit") else None
    names = family(attribute.name, s) if attribute else () if p.get("unit") else s.program.attributes
    losses = frozenset(event_id(builtin("lose", name)) for name in names)
    if not losses or not any(mention.type & losses for mention in s.mentions):
        raise NotMeantError
    clause = antecedent(p, s, losses)
    lost = amount_of(p, s, clause, losses, "#amount")
    return ir.Arithmetic("-", amount_of(p, s, clause, losses, "#attempted"), lost) if p.arg else lost


@builder
def more_new_ones(p: Parse, s: Scope) -> NounPhrase:
    """ "2 extra copies"."""
    description: Description = s.build(p["described"])
    if not s.making or not is_particular(description):
        raise NotMeantError
    return NounPhrase(p, "plain", description, s.value(p["amount"]))


@builder
def counting_this(p: Parse, s: Scope, description: Description) -> None:
    """It is counted anyway, where the things are those in play."""
    is_in_play = isinstance(description.base, ir.All) and not description.base.anywhere
    is_in_play = is_in_play or (description.base is None and s.draft.mode != "claim")
    # So it is among what has been played, since an action is on record as it starts.
    logs = find(ir.History, description.base)
    actions = [s.program.routines[name] for log in logs for name in log.pattern.routines]
    is_in_play = is_in_play or (
        bool(actions) and all(x.sort == "action" and contains(x.body, ir.Resolve) for x in actions)
    )
    is_excluded = any(isinstance(test, ir.Not) for test in description.tests)
    if s.this is None or not is_in_play or is_excluded or not s.this.type <= description.type:
        raise NotMeantError
    events = (name.removeprefix("#event ") for m in s.mentions if m.word == "the event" for name in m.type)
    if not logs and any(s.program.routines[name].sort == "action" for name in events):
        # "When you play this" comes before it is in play.
        description.base = ir.Combine("union", description.base or description.every(False), ir.THIS)


@builder
def their_chance(p: Parse, s: Scope) -> ir.Effect:
    if p["things"].inner().phrase.builder == "you":
        raise NotMeantError
    start = len(s.mentions)
    with s.drafting("effect") as draft:
        s.subject = Subject(p["things"], draft)
        effect = by_chance(p, s)
        actor(p, s)
        return finish(p, s, draft, effect, start)


@builder
def immune(p: Parse, s: Scope, bearers: object) -> NoReturn:
    message = f"'{p.text}' could be safe from what they deal, from being chosen by them, or from all that they do."
    said = " ".join(p.phrase.shown.split()[:3])
    hint = f"Say which under 'words:', as in '{said} {{those}} means can't be targeted by {{those}}'."
    raise ambiguous(p, message, hint)
