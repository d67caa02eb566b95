"""How clauses are joined: and, or, if, may, and let."""

from __future__ import annotations

import re
from dataclasses import replace

from ....dsl.diagnostics import TextError
from ....dsl.syntax import Line
from ....dsl.words import ends_in_s
from ...english.matcher import Parse
from ...model import ir
from ...model.program import NUMBER
from ...model.trees import (
    contains,
    find,
    leading_lets,
    names_needed,
    names_read,
    names_set,
    negate,
    sequence,
    steps,
    substitute,
)
from ..members import continued, enter_loop, guard, per_member
from ..parts import Amended, as_exchange
from ..references import actor, chooser, doer, fix, name_in_reach, noun_phrase
from ..resolve import compiles, resolve
from ..scope import Mention, NotMeantError, Scope, Subject, ambiguous, builder, ends_in_an_extra, has_word, mismatch
from ..text import body_effect, rest_of_line
from .clauses import check_apart, finish
from .exchanges import has_arrow, joined_price
from .followups import marked, results
from .instead import upgrade

# Phrases that take the rest of their sentence.
_OPEN = ("conditional", "for_each", "repeat", "together", "lasting", "lasting_trigger", "delayed", "delayed_by")


def _check_not_a_gift(p: Parse) -> None:
    """In "give it +1 speed and Guard", the second half is given too, and is no effect of its own."""
    first, second = p["step"], p["effects"]
    is_keyword = any(part.phrase.category == "keyword" and part.start == second.start for part in second.walk())
    # In "gets +1 speed and gains Guard this turn", the duration is for both.
    is_timed = any(part.phrase.builder == "lasting_verb" and part.start == second.start for part in second.walk())
    if is_timed and has_word(p, "and") and any(part.phrase.builder == "for_good" for part in first.walk()):
        raise NotMeantError
    if has_word(p, "then", ";") or not (is_keyword or second.tokens[0].text in ("+", "-")):
        return
    end = first.start + len(first.tokens)
    last = [part for part in first.walk() if part.start + len(part.tokens) == end]
    is_given = any(part.phrase.category == "changes" and part.start > first.start for part in last)
    stands = is_keyword and not next(part for part in second.walk() if part.phrase.category == "keyword").arg.runs
    if is_given or (stands and first.inner().phrase.category != "keyword"):
        raise NotMeantError


def _check_object_not_shared(p: Parse, s: Scope) -> None:
    """In "ready or tip a unit" it is that unit which is readied, though "ready" alone could be said to this."""
    first, later = p["step"].tokens, p["effects"]
    if first[1:] or not p.phrase.elements or has_word(p, ",", ";", "then") or ends_in_s(first[0].text):
        return
    objects = (part for part in later.walk() if part.phrase.category == "things" and part.start == later.start + 1)
    if (shared := next(objects, None)) and compiles((*first, *shared.tokens), s.fork(), "step"):
        raise NotMeantError


def _verb_of(p: Parse) -> Parse | None:
    """The game's own phrase that a step consists of, if it has no subject."""
    clause = p.inner().get("clause")
    verb = clause and not clause.get("things") and clause.get("vp")
    return verb if verb and verb.phrase.builder == "perform" and verb.arg.subject is None else None


def _shared_target(p: Parse, s: Scope) -> ir.Effect | None:
    """ "Give 2 tokens and add 1 rust to each enemy", where both verbs can go with a target or without one."""
    first, second = _verb_of(p["step"]), _verb_of(p["effects"])
    if not (first and second and has_word(p, "and")) or has_word(p, ",", "then") or len(second.arg.roles) != 2:
        return None
    *short, preposition, _ = second.arg.wording
    wordings = {each.wording for each in s.program.routines.values() if each.block}
    target = second.get(second.arg.roles[1].name)
    if target is None or not {tuple(short), (*first.arg.wording, preposition, 1)} <= wordings:
        return None
    if target.tokens[0].text.lower() not in ("each", "all", "every"):
        raise ambiguous(p, f"'{first.text}' could be for '{target.text}' too.", "Give each its own target.")
    ending = second.tokens[target.start - second.start - 1 :]
    return sequence([resolve((*first.tokens, *ending), "effects", s), s.effect(p["effects"])])


@builder
def chain(p: Parse, s: Scope) -> ir.Effect:
    _check_not_a_gift(p)
    _check_object_not_shared(p, s)
    if shared := _shared_target(p, s):
        return shared
    # In "A, B, or C", A is an option too.
    later = p["effects"].inner()
    if p.phrase.shown == "{step} , {effects}" and later.phrase.shown.startswith(("{step} , or {", "{step} , and /")):
        raise NotMeantError
    _check_duration_not_shared(p, s)
    # In "force a player to discard a card and skip their turn", it is they who skip.
    is_theirs = has_word(p, "and") and "their" in later.text.split() and _is_made_to(p["step"])
    if is_theirs and not _has_subject(later):
        raise NotMeantError
    _check_who_goes_on(p, s)
    with s.setting(goes_on=True):
        first = s.effect(p["step"])
    with s.setting(running=True):
        taken, s.taken = s.taken, None
        whole = continued(first, s, lambda t: t.effect(p["effects"])) or joined_price(
            p, s, first, s.effect(p["effects"])
        )
    if taken and taken not in names_read(whole):
        raise mismatch(p["step"], f"'{p['step'].text}' does not say where it goes.", "Write 'Put ... into ZONE'.")
    return whole


def _has_subject(text: Parse) -> bool:
    return any(part.phrase.category == "clause" and part.get("things") for part in text.walk())


def _is_made_to(step: Parse) -> bool:
    return any(part.phrase.builder in ("made_to", "chosen_to") for part in step.walk())


def _check_who_goes_on(p: Parse, s: Scope) -> None:
    """In "make a player discard a card and lose 2 coins", the second half could be theirs or yours."""
    if p["step"].tokens[0].text.lower() not in ("make", "have", "force", "choose") or has_word(p, ",", ";", "then"):
        return
    later, first = p["effects"], s.words.lexicon.keys(p["step"].tokens[:4])
    is_yours = _has_subject(later) or {"you", "your", "it", "that"} & {*s.words.lexicon.keys(later.tokens)}
    if not is_yours and _is_made_to(p["step"]) and {"player", "opponent"} & {*first}:
        hint = "For them, start with who it is, as in 'A player discards ... and loses ...'. For you, add 'you'."
        raise ambiguous(later, f"'{later.text}' could be for that player, or for you.", hint)


def _check_price_not_shared(p: Parse, first: ir.Effect, mentions: list[Mention], s: Scope) -> None:
    """In "discard a card or pay 2 coins to draw a card", either may be the price."""
    if (
        p["effects"].inner().phrase.builder != "in_exchange"
        or has_word(p, ",")
        or p["step"].phrase.builder == "in_exchange"
    ):
        return
    if _is_loss(leading_lets(first)[1], s) or any(m.is_given_up for m in mentions):
        hint = "Write 'Choose one:', and give each price with what it buys."
        raise ambiguous(p, f"'{p['step'].text}' could be another price for the same thing, or buy nothing.", hint)


def _check_duration_not_shared(p: Parse, s: Scope) -> None:
    """In "A gets +1 and B gets -1 this turn", A's may be for this turn too."""
    first, later = [*p["step"].walk()], p["effects"]
    durations = (part for part in later.walk() if part.phrase.category == "duration")
    last = next((part for part in durations if part.tokens[-1] is later.tokens[-1]), None)
    if last is None or has_word(p, "then") or any(part.phrase.category == "duration" for part in first):
        return
    try:
        lasting = resolve((*p["step"].tokens, *last.tokens), "step", s.fork(), is_expanded=True)
    except TextError:
        return
    if contains(lasting, ir.Modifier) or contains(lasting, ir.Grant):
        message = f"'{last.text}' could be said of '{p['step'].text}' too, or not."
        raise ambiguous(last, message, "Give each its duration.")


def _starts_afresh(p: Parse, s: Scope) -> bool:
    first = p.tokens[0]
    return first.text[0].isupper() and s.words.lexicon.key(first) in s.words.grammar.verbs


@builder
def alternatives(p: Parse, s: Scope) -> ir.Effect:
    _check_not_a_gift(p)
    _check_object_not_shared(p, s)
    # A capital letter shows that all the rest is one option.
    if p["effects"].inner().phrase.builder in ("chain", "provided") and not _starts_afresh(p["effects"], s):
        raise NotMeantError
    _check_who_goes_on(p, s)
    with s.branch():
        start, first = len(s.mentions), s.effect(p["step"])
        _check_price_not_shared(p, first, s.mentions[start:], s)
        # "That many" in the second option is never what the first one did.
        done = [m for m in s.mentions[start:] if m.value in [*map(ir.Var, results(first))]]
        s.mentions[start:] = [replace(m, possessor=True) if m in done else m for m in s.mentions[start:]]
        second = s.effect(p["effects"])
        s.mentions[start:] = [next((x for x in done if x.value == m.value), m) for m in s.mentions[start:]]
    if s.subject and s.subject.mention and s.is_plural(s.subject.mention):
        raise mismatch(p, "It is not clear whether each of them chooses for itself.", "Write 'Each ... chooses one:'.")
    # Whom both options are about is settled before either is chosen.
    lets, core = leading_lets(first)
    needed = names_needed(second, chooser(s))
    shared = lets[: max((at + 1 for at, let in enumerate(lets) if let.var in needed), default=0)]
    first = sequence([*lets[len(shared) :], core]) if shared else first
    check_apart(p, (first, second))
    # What cannot be paid, or what "must" be done and cannot, is no way out of the other option.
    is_owed = any(token.text.lower() == "must" for token in p["step"].tokens)
    if is_owed or any(has_word(part, "pay", "spend") for part in p["step"].walk()):
        first = ir.Attempt(first, None, whole=True, about=p["step"].text, span=p.span)
    is_paid = any(has_word(part, "pay", "spend") for part in p["effects"].walk())
    if not isinstance(second, ir.Modes) and (is_owed or is_paid):
        second = ir.Attempt(second, None, whole=True, about=p["effects"].text, span=p.span)
    more = isinstance(second, ir.Modes) and p["effects"].phrase.builder == "alternatives"
    options, labels = (second.options, second.labels) if more and isinstance(second, ir.Modes) else ((second,), ())
    labels = p["step"].text, *(labels or (p["effects"].text,))
    return sequence([*shared, ir.Modes((first, *options), ir.ONE, ir.ONE, chooser(s), labels, span=p.span)])


def _is_instead(p: Parse) -> bool:
    return p.inner().phrase.builder == "instead"


@builder
def conditional(p: Parse, s: Scope) -> ir.Effect:
    if _is_instead(p["effects"]) and not p.get("otherwise") and s.previous is not None and (upgraded := upgrade(p, s)):
        return upgraded
    previous, marks = s.previous, list[ir.Let]()
    with s.setting(marks=marks if previous is not None and not p.start else None):
        test = s.test(p.get("condition") or p["face"])
    with s.branch():
        then = s.effect(p["effects"])
    if p.get("otherwise"):
        with s.branch(), s.setting(subject=None):
            effect: ir.Effect = ir.If(test, then, s.effect(p["otherwise"]), span=p.span)
    else:
        effect = _if(p, negate(test) if p.arg else test, then)
    return Amended(sequence([marked(p, previous, marks), effect])) if previous is not None and marks else effect


@builder
def to_no_effect(p: Parse, s: Scope) -> ir.Effect:
    """ "If tails, this does nothing": the rest of the line is done only otherwise."""
    if not s.rest:
        raise mismatch(p, "Nothing comes after this for it to call off.", "Put it first, or write 'If ..., ...'.")
    test = s.test(p["condition"])
    with s.branch(), s.setting(running=True):
        return ir.If(negate(test), rest_of_line(ir.NOTHING, s), span=p.span)


def _if(p: Parse, test: ir.Expr, then: ir.Effect) -> ir.Effect:
    if isinstance(then, Amended):
        raise NotMeantError
    return ir.If(test, then, span=p.span)


@builder
def provided(p: Parse, s: Scope) -> ir.Effect:
    inner = p["effects"].inner()
    if (inner.phrase.builder in _OPEN and not inner.get("clause") and not inner.get("step")) or inner.get("condition"):
        raise NotMeantError
    if _is_instead(inner) and s.previous is not None and (upgraded := upgrade(p, s)):
        return upgraded
    if ends_in_an_extra(inner):
        raise NotMeantError
    with s.branch():
        effect = s.effect(p["effects"])
        lets, core = leading_lets(effect)
        with s.drafting("plain"):
            loops = [bind for bind in core.binds if bind.each] if isinstance(core, ir.Batch) else []
            for var, items in (
                [(core.var, core.items)] if isinstance(core, ir.ForEach) else [(b.var, b.value) for b in loops]
            ):
                enter_loop(var, items, s)
            test = s.test(p["condition"])
    # "Play this only if ..." says when it may be played, and does not play it.
    if has_word(p, "only") and not s.running and any(ir.THIS in act.args[1:] for act in find(ir.Act, core)):
        raise NotMeantError
    test = negate(test) if p.arg else test
    needs = names_read(test)
    if isinstance(core, ir.Batch) and needs & {bind.var for bind in core.binds}:
        return sequence([*lets, replace(core, binds=(*core.binds, guard(test, s)))])
    if isinstance(core, ir.ForEach) and core.var in needs:
        return sequence([*lets, replace(core, body=_targets_first(p, test, core.body))])
    return _targets_first(p, test, effect)


def _targets_first(p: Parse, test: ir.Expr, effect: ir.Effect) -> ir.Effect:
    """ "Do X to a thing if it ...": the thing is picked before the test, if the test speaks of it."""
    lets, core = leading_lets(effect)
    if names_read(test) & (names_set(core) - names_set(test)):
        raise mismatch(
            p["condition"], "This test speaks of something that is not settled until afterwards.", "Put it first."
        )
    if names_read(test) & {let.var for let in lets}:
        return sequence([*lets, _if(p, test, core)])
    return _if(p, test, effect)


def _is_loss(effect: ir.Effect, s: Scope) -> bool:
    acts = effect.acts if isinstance(effect, ir.Batch) and not effect.binds else ()
    return bool(acts) and all(s.program.routines[act.routine].op == "lose" for act in acts)


def _is_a_standing_right(p: Parse, s: Scope) -> bool:
    """ "You may play units from your discard pile" is not done now, and a card that is resolving is not in a pile."""
    if s.running or not any(getattr(part.arg, "sort", "") == "action" for part in p.walk()):
        return False
    objects = [part for part in p.walk() if part.phrase.category == "things"][:1]
    is_this = any(
        each.phrase.builder == "this" for part in objects for each in (part.inner(), *part.inner().parts.values())
    )
    return is_this or any(
        (part.phrase.builder, part.arg) == ("determined", "bare")
        and not part.get("possessive")
        and getattr(s.fork().build(part).description, "plural", False)
        for part in objects
        if not name_in_reach(part, s)
    )


def _is_offered_apart(later: Parse) -> bool:
    is_about_the_first = {"it", "them", "that", "those"} & {token.text for token in later.tokens}
    return later.phrase.builder == "may" and later.get("things") is not None and not is_about_the_first


@builder
def may(p: Parse, s: Scope) -> ir.Effect:
    inner = p["effects"].inner()
    if inner.phrase.builder in ("provided", "unless_paid") or _is_a_standing_right(inner, s):
        raise NotMeantError
    if inner.phrase.builder == "chain" and _is_offered_apart(inner["effects"].inner()):
        # In "you may draw a card and you may gain 1 coin", the second is offered whatever became of the first.
        tokens = p.tokens[: inner["step"].start + len(inner["step"].tokens) - p.start]
        offer = may(replace(p, tokens=tokens, parts={**p.parts, "effects": inner["step"]}), s)
        with s.setting(running=True):
            return sequence([offer, s.effect(inner["effects"])])
    start = len(s.mentions)
    with s.drafting("effect") as draft:
        if p.get("things"):
            s.subject = Subject(p["things"], draft)
        elif s.subject:
            s.subject.inflected = False
            actor(p, s)
        subject = s.subject
        if inner.get("clause") and (inner["clause"].get("things") or inner["clause"].phrase.builder == "passive"):
            raise NotMeantError
        with s.branch(), s.setting(running=True):
            effect = s.effect(p["effects"])
        s.subject = subject
        who = doer(p, s)
        if isinstance(effect, Amended):
            raise NotMeantError
        whole = any(s.program.routines[act.routine].sort == "action" for act in find(ir.Act, effect))
        whole = whole or contains(effect, ir.TakeAction, ir.Buy)
        whole = whole or any(each.instead for each in find(ir.Adjust, effect))
        decider = who.value if who and who.value != ir.THIS else chooser(s)
        attempt = ir.Attempt(effect, decider, whole, about=p["effects"].text, span=p.span)
        first, *rest = steps(effect) or (effect,)
        if rest and _is_loss(first, s) and not whole:
            # "You may pay 5 and do this" is for those who have 5.
            attempt = replace(attempt, effect=first, whole=True, then=sequence(rest))
        if bought := as_exchange(effect):
            attempt = replace(bought, chooser=decider, about=attempt.about)
        if subject and subject.mention and subject.mention.value in draft.members:
            # Afterwards, each one's "that many" is their own.
            s.mentions[start:] = [
                replace(m, pool=subject.mention.value)
                if names_read(m.value) & {*results(effect)} and not m.settled
                else m
                for m in s.mentions[start:]
            ]
        return finish(p, s, draft, attempt, start, ordering=p.get("order"))


@builder
def unless_paid(p: Parse, s: Scope) -> ir.Effect:
    if p["effects"].inner().phrase.builder in _OPEN or p["vp"].phrase.builder == "ending":
        raise NotMeantError

    def offer(body: ir.Effect) -> ir.Effect:
        lets, core = leading_lets(body)
        with s.drafting("effect") as outer:
            s.subject = Subject(p["things"], outer)
            attempt = core
            for price in filter(None, (p.get("other"), p["vp"])):
                with s.drafting("effect") as draft:
                    payment = finish(price, s, draft, s.build(price), len(s.mentions))
                attempt = ir.Attempt(payment, actor(p, s).value, True, otherwise=attempt, about=price.text, span=p.span)
        if outer.binds:
            raise mismatch(
                p["things"], "It is not clear whether one of them must pay, or all.", "Write 'For each ...'."
            )
        return sequence([*lets, *outer.lets, attempt])

    effect = s.effect(p["effects"])
    return per_member(effect, s, offer) if p["things"].inner().phrase.builder in ("pronoun", "that") else offer(effect)


@builder
def together(p: Parse, s: Scope) -> ir.Effect:
    effects = steps(s.effect(p["effects"]))
    lets = [each for each in effects if isinstance(each, ir.Let)]
    batches = [each for each in effects if isinstance(each, ir.Batch)]
    results = {batch.result for batch in batches}
    if len(batches) < 2 and not has_word(p, "simultaneously") and p.phrase.shown.startswith("{"):
        raise NotMeantError
    in_turn = [
        act for batch in batches for act in batch.acts if s.program.routines[act.routine].sort in ("action", "period")
    ]
    if not batches or len(lets) + len(batches) < len(effects) or in_turn or names_read(*effects) & results:
        hint = "Keep conditions, choices and actions outside it."
        raise mismatch(p, "Only plain effects, none depending on another, can happen at the same time.", hint)
    result = batches[-1].result
    s.mentions[:] = [
        replace(m, value=ir.Var(result)) if names_read(m.value) & results and not m.settled else m for m in s.mentions
    ]
    return sequence([*lets, ir.Together(tuple(batches), span=p.span)])


@builder
def let(p: Parse, s: Scope) -> ir.Effect:
    words = p["words"]
    keys = s.words.lexicon.keys(words.tokens)
    if keys[0] == "the":
        raise NotMeantError
    value = p["value"].inner() if p.get("value") else p["amount"]
    with s.drafting("effect") as draft, s.setting(subject=None):
        if p.get("amount") or p["value"].get("amount"):
            named = Mention(s.value(value), NUMBER)
        else:
            phrase = noun_phrase(value, s)
            named = fix(replace(phrase, antecedent=False), s)
            named = s.members.get(named.value, named)
    if draft.binds:
        raise mismatch(value, f"'{value.text}' is different for each of several things.", "Write 'the total ... of'.")
    earlier = s.names.get(keys)
    if earlier and ((earlier.type == NUMBER) != (named.type == NUMBER) or not isinstance(earlier.value, ir.Var)):
        raise mismatch(words, f"'{words.text}' already names something of another sort.", "Pick another name.")
    var = earlier.value.name if earlier and isinstance(earlier.value, ir.Var) else words.text.lower()
    types = named.type | earlier.type if earlier else named.type
    s.names[keys] = Mention(ir.Var(var), types, words.text, s.is_plural(named))
    if named.type != NUMBER:
        s.mention(s.names[keys], p)
    return sequence([*draft.lets, ir.Let(var, named.value, span=p.span)])


@builder
def where(p: Parse, s: Scope) -> ir.Effect:
    # X is for all that a trigger does, and not only for its last part.
    if p.start and (s.said[p.start - 1].text not in (",", ":") or s.goes_on):
        raise NotMeantError
    keys, name = s.words.lexicon.keys(p["words"].tokens), s.fresh()
    with s.setting(names=s.names | {keys: Mention(ir.Var(name), NUMBER, p["words"].text)}):
        effect = s.effect(p["effects"])
    if name not in names_read(effect):
        raise mismatch(p["words"], f"'{p['words'].text}' is not used in this sentence.", "Use it, or leave it out.")
    lets, core = leading_lets(effect)
    with s.drafting("choice"), s.setting(subject=None):
        for bind in core.binds if isinstance(core, ir.Batch) else ():
            enter_loop(bind.var, bind.value, s)
        amount = s.value(p["amount"])
    if names_read(amount) & names_set(effect):
        return substitute(effect, {name: amount})
    return sequence([ir.Let(name, amount, span=p.span), *lets, core])


@builder
def gap(p: Parse, s: Scope) -> ir.Effect:
    return ir.Gap(p["string"].text.strip('"'))


def _pass_over_what_the_label_tested(lines: tuple[Line, ...], s: Scope) -> None:
    """Under a label that is "If you control a Wolf, ...", "it" is that Wolf only if nothing else suits."""
    if s.expanding and lines and s.program.block_at(lines[0].span) is not s.words.templates[s.expanding[-1]].block:
        s.mentions[:] = [replace(m, faint=True) if m.loose and m.sentence > s.expanded_at else m for m in s.mentions]


@builder
def inner(p: Parse, s: Scope) -> ir.Node:
    lines: tuple[Line, ...] = p["body"].arg.lines
    if p.arg == "effects":
        implied = actor(p, s) if s.subject and s.subject.draft.mode == "effect" else s.implied
        _pass_over_what_the_label_tested(lines, s)
        with s.setting(subject=None, implied=implied):
            return body_effect(lines, s)
    if len(lines) != 1 or len(lines[0].sentences) != 1 or lines[0].children:
        raise NotMeantError
    value: ir.Expr = resolve(lines[0].sentences[0], p.arg, s)
    return value


@builder
def offered(p: Parse, s: Scope) -> ir.Effect:
    """ "After you push, spend 1 coin: Draw a card" is a price that you may pay then."""
    before = " ".join(s.words_before(p))
    if not s.running or s.you is None or not re.fullmatch(r"(when|after) [^,]*,( if [^,]*,)?", before):
        raise NotMeantError
    with s.branch():
        price = sequence(s.effect(p[role]) for role in ("step", "other") if p.get(role))
        if all(isinstance(each, ir.Let) for each in steps(price)):
            raise NotMeantError
        return ir.Attempt(price, s.you.value, True, s.effect(p["effects"]), about=p["step"].text, span=p.span)


@builder
def in_exchange(p: Parse, s: Scope) -> ir.Effect:
    """ "Spend 1 coin to draw a card": the first is done in full, or neither is."""
    options = p["effects"].inner()
    if options.phrase.builder == "alternatives" and options["effects"].inner().phrase.builder == "in_exchange":
        # In "pay 1 to draw a card, or pay 3 to draw 2", each option has its own price.
        tokens = p.tokens[: options["step"].start + len(options["step"].tokens) - p.start]
        first = replace(p, tokens=tokens, parts={**p.parts, "effects": options["step"]})
        return alternatives(replace(options, tokens=p.tokens, start=p.start, parts={**options.parts, "step": first}), s)
    subject = s.subject
    price = s.effect(p["step"])
    # In "choose a player to draw a card", nothing is paid, and it is not you who draws.
    if all(isinstance(each, ir.Let) for each in steps(price)):
        raise NotMeantError

    def exchange(payment: ir.Effect) -> ir.Effect:
        with s.branch(), s.setting(running=True):
            if s.subject:
                s.subject.inflected = False
            reward = s.effect(p["effects"])
            goes_on = s.expanding and not p.start and s.rest and s.rest[0][0].text.lower() == "then"
            reward = rest_of_line(reward, s) if has_arrow(p) or goes_on else reward
            bought = ir.Attempt(payment, None, True, reward, about=p["step"].text, span=p.span)
        # "Pay 2 coins to play this" is a price, and does not play it.
        moves = (act for act in find(ir.Act, bought.then) if s.program.routines[act.routine].sort == "action")
        is_toll = any(token.text.lower() == "must" for token in p["step"].tokens)
        if not s.running and any(is_toll or ir.THIS in act.args[1:] for act in moves):
            raise NotMeantError
        return ir.If(ir.Possible(payment), bought, span=p.span)

    return exchange(price) if subject is s.subject else per_member(price, s, exchange)


@builder
def bonus(p: Parse, s: Scope) -> ir.Effect:
    if p.tokens[0].text != "+":
        raise NotMeantError
    return s.effect(p["effects"])
