"""Words that several parts of a sentence share, and verbs in their derived forms: "tip and exhaust a unit"."""

from __future__ import annotations

from dataclasses import replace

from ....dsl.words import drop_s, ends_in_s
from ...english.matcher import Parse
from ...english.phrases import PREPOSITIONS, Phrase
from ...model import ir
from ...model.program import NUMBER, Role, Routine
from ...model.trees import sequence
from ..references import Description, NounPhrase, about, actor, chooser, fix, noun_phrase, thing
from ..resolve import resolve
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .amounts import Quantity, amount_in
from .clauses import Outcome, check_apart
from .pronouns import known
from .routines import pool_of
from .standing import trigger


def phrase_of(like: Parse, category: str, name: str, arg: object = "", /, **parts: Parse | None) -> Parse:
    """A phrase that the words leave unsaid, in the place of those that stand for it."""
    present = {role: part for role, part in parts.items() if part}
    return Parse(Phrase(category, (), name, arg), like.tokens, like.start, present)


def as_command(verb: Parse, object_: Parse) -> Parse:
    """A verb with a gap, as something to do to the object."""
    if verb.phrase.builder == "describe":
        # A pattern takes "2 or more" where a command needs an amount.
        if any(role.type == NUMBER and not role.unit for role in verb.arg.roles):
            raise NotMeantError
        is_counted = any(role.unit for role in verb.arg.roles if role.name == verb.phrase.gap)
        if is_counted != (object_.phrase.category == "quantity"):
            raise NotMeantError
        phrase = replace(verb.phrase, category="vp", builder="perform", gap="")
        return replace(verb, phrase=phrase, parts={**verb.parts, verb.phrase.gap: object_})
    if object_.phrase.category == "quantity" or verb.get("from"):
        raise NotMeantError
    if verb.phrase.builder == "deed_reveal":
        return phrase_of(verb, "vp", "reveal", things=object_)
    if verb.phrase.builder == "deed_move" and verb.arg == "remove":
        return phrase_of(verb, "vp", "remove", things=object_)
    if verb.phrase.builder == "deed_move" and not verb.arg:
        where = phrase_of(verb["to"], "destination", "destination", place=verb["to"])
        return phrase_of(verb, "vp", "put", things=object_, destination=where)
    raise NotMeantError


@builder
def passive_command(p: Parse, s: Scope) -> Outcome:
    """ "It is put into your hand", done by whatever is resolving. With no "instead", it might be standing text."""
    if not s.running and p["object"].phrase.builder != "excess_quantity":
        raise NotMeantError
    if {"was", "were"} & {token.text for token in p.tokens} or s.words.is_adjective(p["verb"].tokens):
        raise NotMeantError
    outcome: Outcome = s.build(as_command(p["verb"], p["object"]))
    return outcome


def _slot(vp: Parse) -> str:
    """The role of a verb's one object."""
    roles = [role for role, part in vp.parts.items() if part.phrase.category == "things"]
    if len(roles) != 1 or roles[0].startswith("#"):
        raise NotMeantError
    return roles[0]


@builder
def shared_object(p: Parse, s: Scope) -> ir.Effect:
    """The things are picked once, where any of the verbs says to look, and each verb is then done to them."""
    verbs, last = [part["verb"] for part in p["verbs"].walk() if part.phrase.category == "verbs"], p["vp"]
    is_choice = any(has_word(part, "or") for part in p["verbs"].walk() if part.phrase.category == "verbs")
    if any(part.phrase.category == "things" for verb in verbs for part in verb.parts.values()):
        raise NotMeantError
    # "Give 2 tokens and tip a unit" leaves no gap, as "give 2 tokens to and tip a unit" does.
    if any(verb.parts and verb.phrase.elements[-1] not in PREPOSITIONS for verb in verbs):
        raise NotMeantError
    if (is_choice and verbs[1:]) or (not verbs[1:] and p["verbs"].phrase.shown.endswith(",")):
        raise NotMeantError
    object_ = last[slot := _slot(last)]
    named = (*((each, each.phrase.gap) for each in verbs), (last, slot))
    roles = [(verb.arg, name) for verb, name in named if verb.phrase.builder in ("describe", "perform")]
    those = phrase_of(object_, "things", "those_picked")
    commands = [as_command(verb, those) for verb in verbs if verb.phrase.builder != "deed_choose"]
    commands.append(replace(last, parts={**last.parts, slot: those}))

    def step(vp: Parse, subject: Parse | None = None) -> Parse:
        return phrase_of(vp, "step", "step", clause=phrase_of(vp, "clause", "clause", things=subject, vp=vp))

    def chain(first: Parse, *others: Parse) -> Parse:
        return phrase_of(first, "effects", "chain", step=first, effects=chain(*others)) if others else first

    deeds = chain(*map(step, commands))
    if is_choice:
        first, second = map(step, commands) if commands[1:] else (None, None)
        if first is None or second is None:
            raise NotMeantError
        deeds = phrase_of(p, "effects", "alternatives", step=first, effects=second)
    if order := p.get("order"):
        if not has_word(order, "one"):
            raise NotMeantError
        deeds = phrase_of(p, "effects", "for_each", things=those, order=order, effects=deeds)
    picking = phrase_of(p["verbs"], "vp", "pick_shared", roles, things=object_)
    return s.effect(chain(step(picking, p.get("things")), deeds))


@builder
def pick_shared(p: Parse, s: Scope) -> ir.Effect:
    if s.subject:
        actor(p, s, next((routine.roles[0].type for routine, _ in p.arg if routine.subject is not None), None))
    roles: list[Role] = [routine.roles[routine.index(name)] for routine, name in p.arg]
    want = s.program.things.intersection(*(role.type for role in roles))
    pool = None
    for (routine, _), role in zip(p.arg, roles, strict=True):
        if role.pool and pool is None:
            doers = routine.roles[: routine.subject is not None]
            pool = pool_of(p, s, role, {each.name: actor(p, s, each.type).value for each in doers})
    if not want or any(role.new or role.random for role in roles):
        raise NotMeantError
    phrase = noun_phrase(p["things"], s, want)
    s.shared = fix(phrase, s, pool)
    return ir.NOTHING


@builder
def those_picked(p: Parse, s: Scope) -> NounPhrase:
    assert s.shared
    return known(p, s.shared, antecedent=False)


@builder
def any_of_them(p: Parse, s: Scope) -> ir.Effect:
    """ "A and/or B": at least one of them, in the order written."""
    parts = [p["step"]]
    while (p := p["effects"]).phrase.builder == "any_of_them":
        parts.append(p["step"])
    if p.inner().phrase.builder in ("chain", "provided", "alternatives"):
        raise NotMeantError
    with s.branch():
        options = [s.effect(part) for part in (*parts, p)]
    if s.subject and s.subject.mention and s.is_plural(s.subject.mention):
        raise mismatch(p, "It is not clear whether each of them chooses for itself.", "Write 'Each ... chooses one:'.")
    check_apart(p, options)
    labels = tuple(part.text for part in (*parts, p))
    return ir.Modes(tuple(options), ir.ONE, ir.Const(len(options)), chooser(s), labels)


def _but_for_its_noun(routine: Routine, s: Scope) -> tuple[str, ...]:
    unit = routine.roles[routine.amount].unit.split() if routine.amount is not None else []
    return tuple(s.words.keys(item)[0] if isinstance(item, str) else "" for item in routine.wording if item not in unit)


@builder
def shared_verb(p: Parse, s: Scope) -> list[ir.Act]:
    """ "Apply 2 burn and 1 frost to a unit". A noun with no number of its own has that of the first."""
    routine: Routine = p.arg
    assert routine.amount is not None
    slot = routine.roles[routine.amount].name
    if p.get(slot) is None:
        raise NotMeantError
    lists = [part for part in p[slot].walk() if part.phrase.category == "amounts"]
    first, *others = (*(part["quantity"] for part in lists), lists[-1]["last"])
    (act,) = acts = s.build(replace(p, phrase=replace(p.phrase, builder="perform"), parts={**p.parts, slot: first}))
    for other in others:
        q: Quantity = s.build(other)
        counted = s.words.keys(q.unit.name)
        alike = (each for each in s.program.routines.values() if each.block and each.amount == routine.amount)
        alike = (each for each in alike if s.words.keys(each.roles[routine.amount].unit) == counted)
        sibling = next((each for each in alike if _but_for_its_noun(each, s) == _but_for_its_noun(routine, s)), None)
        if sibling is None or q.tags or [role.type for role in sibling.roles] != [role.type for role in routine.roles]:
            raise NotMeantError
        args = [*act.args]
        args[routine.amount] = args[routine.amount] if q.bound == "bare" else amount_in(q, s)
        acts.append(replace(act, routine=sibling.name, args=tuple(args), tags=frozenset()))
    return list(acts)


@builder
def made_to(p: Parse, s: Scope) -> ir.Effect:
    """ "Have a unit gain 2 tokens" is "a unit gains 2 tokens"."""
    if s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder != "you":
        raise NotMeantError
    if ends_in_s(p["vp"].tokens[0].text) or p["vp"].phrase.builder in ("for_good", "plus"):
        raise NotMeantError
    with s.setting(subject=None):
        return s.effect(
            phrase_of(p, "step", "step", clause=phrase_of(p, "clause", "clause", things=p["doer"], vp=p["vp"]))
        )


@builder
def by_doing(p: Parse, s: Scope) -> ir.Effect:
    """ "Draw a card by spending 2 coins" is "spend 2 coins to draw a card"."""
    price, effects = p["price"], p["effects"].tokens
    is_optional = [token.text.lower() for token in effects[:2]] == ["you", "may"]
    if price.phrase.gap or p["effects"].inner().phrase.builder not in ("step", "may" if is_optional else ""):
        raise NotMeantError
    verb, to = (price.tokens[0]._replace(text=word) for word in (drop_s(price.phrase.shown.split()[0]), "to"))
    tokens = (*effects[: 2 * is_optional], verb, *price.tokens[1:], to, *effects[2 * is_optional :])
    effect: ir.Effect = resolve(tokens, "effects", s, variants=True)
    return effect


@builder
def either_trigger(p: Parse, s: Scope) -> ir.Effect:
    """Two triggers that share what they do."""
    first = p.get("happening") or p["edge"]
    other, passive = p.get("other"), p.get("passive")
    # In "a unit is discarded or destroyed", it is that unit which is destroyed, and not this.
    if other and other.phrase.builder == "happening_to_this" and first.get("verb") and first.phrase is not other.phrase:
        passive, other = other["verb"], None
    if other is None:
        spoken_of = first.get("object") or first.get("things")
        if first.phrase.builder != "happening" or spoken_of is None or first.arg:
            raise NotMeantError
        other = phrase_of(p, "happening", "happening", object=spoken_of, verb=passive, things=p.get("things"))
    triggers, rest = [], s.rest
    for cause in (first, other):
        s.rest, role = rest, "edge" if cause.phrase.category == "edge" else "happening"
        triggers.append(trigger(replace(p, parts={role: cause, "effects": p["effects"]}), s))
    patterns = [each.pattern.routines for each in triggers if isinstance(each, ir.Trigger)]
    # One event that fits both would set it off twice.
    if len(patterns) < 2 or (p.get("other") and patterns[0] & patterns[1]):
        raise NotMeantError
    return sequence(triggers)


@builder
def within_reach(p: Parse, s: Scope, description: Description) -> None:
    """ "A unit that this can push"."""
    command = as_command(p["verb"], phrase_of(p, "things", "those_picked"))
    ability = replace(p, phrase=replace(p.phrase, builder="able"), parts={"vp": command})
    with s.setting(shared=description.member, mentions=list(s.mentions), subject=None), s.drafting("plain"):
        doer = Mention(thing(p["things"], s), noun_phrase(p["things"], s).type, p["things"].text)
        description.tests.append(about(doer, s, lambda: s.value(ability)))
