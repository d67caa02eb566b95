"""How clauses are joined: and, if, may, for each, repeat, choose one, instead, and sentences that follow up on one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...dsl.diagnostics import TextError
from ...dsl.syntax import Line, split_on
from .. import ir
from ..matcher import Parse
from ..program import GAME, NUMBER
from ..references import Description, NounPhrase, actor, candidates, chooser, doer, fix, noun_phrase, spread
from ..resolve import resolve
from ..scope import Mention, NotMeantError, Scope, Subject, builder, has_word, mismatch
from ..text import Amended, body_effect, line_groups
from ..trees import find, is_random, leading_lets, names_read, names_set, negate, sequence, steps, substitute
from .clauses import enter_loop, finish, guard, per_member, step

# Phrases that take the rest of their sentence.
_OPEN = ("conditional", "for_each", "repeat", "together", "lasting", "lasting_trigger", "delayed", "delayed_by")


def _member_names(effect: ir.Effect) -> set[str]:
    """The names that stand for something different for each member of a clause."""
    core = leading_lets(effect)[1]
    if isinstance(core, ir.ForEach):
        return names_set(core.body) - {batch.result for batch in find(ir.Batch, core.body)}
    return {bind.var for bind in core.binds if not bind.each} if isinstance(core, ir.Batch) else set()


def continued(first: ir.Effect, s: Scope, build: Callable[[Scope], ir.Effect]) -> ir.Effect | None:
    """ "Each player picks a card and discards it": what follows is done per member if it speaks of what each got."""
    if not (own := _member_names(first)):
        return None
    twin, used = s.fork(), []

    def extend(body: ir.Effect) -> ir.Effect:
        used.append(build(twin))
        return sequence([body, used[0]])

    try:
        joined = per_member(first, twin, extend)
    except (TextError, NotMeantError):
        return None
    if not names_read(used[0]) & own:
        return None
    s.adopt(twin)
    return joined


@builder
def chain(p: Parse, s: Scope) -> ir.Effect:
    first = s.effect(p["step"])
    with s.setting(running=True):
        return continued(first, s, lambda t: t.effect(p["effects"])) or sequence([first, s.effect(p["effects"])])


@builder
def alternatives(p: Parse, s: Scope) -> ir.Effect:
    if p["effects"].inner().phrase.builder in ("chain", "provided"):
        raise NotMeantError
    with s.branch():
        first, second = s.effect(p["step"]), s.effect(p["effects"])
    if s.subject and s.subject.mention and s.is_plural(s.subject.mention):
        raise mismatch(p, "It is not clear whether each of them chooses for itself.", "Write 'Each ... chooses one:'.")
    more = isinstance(second, ir.Modes) and p["effects"].phrase.builder == "alternatives"
    options, labels = (second.options, second.labels) if more and isinstance(second, ir.Modes) else ((second,), ())
    return ir.Modes((first, *options), ir.ONE, ir.ONE, chooser(s), (p["step"].text, *(labels or (p["effects"].text,))))


def _is_instead(p: Parse) -> bool:
    return p.inner().phrase.builder == "instead"


@builder
def conditional(p: Parse, s: Scope) -> ir.Effect:
    if _is_instead(p["effects"]) and s.previous is not None and (upgraded := _upgrade(p, s)):
        return upgraded
    test = s.test(p["condition"])
    with s.branch():
        then = s.effect(p["effects"])
    return _if(p, negate(test) if p.arg else test, then)


def _if(p: Parse, test: ir.Expr, then: ir.Effect) -> ir.Effect:
    if isinstance(then, Amended):
        raise NotMeantError
    return ir.If(test, then, span=p.span)


@builder
def provided(p: Parse, s: Scope) -> ir.Effect:
    inner = p["effects"].inner()
    if (inner.phrase.builder in _OPEN and not inner.get("clause") and not inner.get("step")) or inner.get("condition"):
        raise NotMeantError
    if _is_instead(inner) and s.previous is not None and (upgraded := _upgrade(p, s)):
        return upgraded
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


@builder
def may(p: Parse, s: Scope) -> ir.Effect:
    inner = p["effects"].inner()
    if inner.phrase.builder in ("provided", "unless_paid"):
        raise NotMeantError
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
        whole = whole or bool(find(ir.TakeAction, effect) or find(ir.Buy, effect))
        decider = who.value if who and who.value != ir.THIS else chooser(s)
        attempt = ir.Attempt(effect, decider, whole, about=p["effects"].text, span=p.span)
        return finish(p, s, draft, attempt, start, ordering=p.get("order"))


@builder
def unless_paid(p: Parse, s: Scope) -> ir.Effect:
    if p["effects"].inner().phrase.builder in _OPEN or p["vp"].phrase.builder == "ending":
        raise NotMeantError

    def offer(body: ir.Effect) -> ir.Effect:
        lets, core = leading_lets(body)
        with s.drafting("effect") as outer:
            s.subject = Subject(p["things"], outer)
            with s.drafting("effect") as draft:
                payment = finish(p["vp"], s, draft, s.build(p["vp"]), len(s.mentions))
            attempt = ir.Attempt(payment, actor(p, s).value, True, otherwise=core, about=p["vp"].text, span=p.span)
        if outer.binds:
            raise mismatch(
                p["things"], "It is not clear whether one of them must pay, or all.", "Write 'For each ...'."
            )
        return sequence([*lets, *outer.lets, attempt])

    effect = s.effect(p["effects"])
    return per_member(effect, s, offer) if p["things"].inner().phrase.builder in ("pronoun", "that") else offer(effect)


@builder
def for_each(p: Parse, s: Scope) -> ir.Effect:
    start, names = len(s.mentions), dict(s.names)
    with s.drafting("effect") as draft:
        s.subject = None
        if head := p.get("described"):
            description: Description = s.build(head)
            phrase = NounPhrase(head, "all", description)
        else:
            phrase = noun_phrase(p["things"], s)
        spread(replace(fix(phrase, s), plural=True), s)
        with s.setting(running=True):
            body = s.effect(p["effects"])
        s.names = {key: s.names[key] for key in names}
        lets, core = leading_lets(body)
        if isinstance(core, ir.Batch) and not p.get("order") and _is_one_clause(lets, core, s):
            binds = (*draft.binds, *(ir.Bind(let.var, let.value, each=False) for let in lets), *core.binds)
            return sequence([*draft.lets, replace(core, binds=binds)])
        return finish(p, s, draft, body, start, ordering=p.get("order"))


def _is_one_clause(lets: list[ir.Let], core: ir.Batch, s: Scope) -> bool:
    """Whether "For each X, do Y" is one batch. With dice it is not: each then gets a roll of its own."""
    simple = all(s.program.routines[act.routine].sort in ("event", "builtin", "procedure") for act in core.acts)
    return simple and not is_random(core) and not any(is_random(let) for let in lets)


def _repeated(effect: ir.Effect, times: ir.Expr, p: Parse) -> ir.Effect:
    """The same targets each time, but fresh dice and fresh random picks."""
    lets, core = leading_lets(effect)
    fixed: list[ir.Let] = []
    for let in lets:
        from_pile = isinstance(let.value, ir.Pick) and isinstance(let.value.items, ir.Filter | ir.Contents)
        from_pile = from_pile and any(find(ir.Contents, let.value)) and _moves(core)
        if not (
            is_random(let) or from_pile or names_read(let.value) & {each.var for each in lets if each not in fixed}
        ):
            fixed.append(let)
    body = sequence([*(let for let in lets if let not in fixed), core])
    return sequence([*fixed, ir.Repeat(body, times, keeps=_results(body), span=p.span)])


def _moves(effect: ir.Effect) -> bool:
    return any(act.routine == "#move" for act in find(ir.Act, effect))


def _results(effect: ir.Effect) -> tuple[str, ...]:
    return tuple(batch.result for batch in find(ir.Batch, effect))


def _amount(p: Parse, s: Scope) -> ir.Expr:
    with s.drafting("choice"), s.setting(subject=None):
        return s.value(p)


@builder
def repeat(p: Parse, s: Scope) -> ir.Effect:
    if p.get("clause"):
        return _repeated(step(p, s), _amount(p["times"], s), p)
    times = _amount(p["times"], s) if p.get("times") else None
    test = s.test(p["condition"]) if p.get("condition") else None
    with s.branch(), s.setting(running=True):
        body = s.effect(p["effects"])
    return ir.Repeat(body, times, negate(test) if test and p.arg == "while" else test, keeps=_results(body))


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
    keys = s.words.lexicon.keys(p["words"].tokens)
    name = s.fresh()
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


@builder
def inner(p: Parse, s: Scope) -> ir.Node:
    lines: tuple[Line, ...] = p["body"].arg.lines
    if p.arg == "effects":
        implied = actor(p, s) if s.subject and s.subject.draft.mode == "effect" else s.implied
        with s.setting(subject=None, implied=implied):
            return body_effect(lines, s)
    if len(lines) != 1 or len(lines[0].sentences) != 1 or lines[0].children:
        raise NotMeantError
    value: ir.Expr = resolve(lines[0].sentences[0], p.arg, s)
    return value


@builder
def modes(p: Parse, s: Scope) -> ir.Effect:
    who = doer(p, s)
    bound, amount = s.build(p["count"])
    groups = line_groups(p["body"].arg.lines)
    if len(groups) == 1 and len(groups[0][0].sentences) == 1:
        line = groups[0][0]
        pieces = [piece[piece[0].text.lower() == "or" :] for piece in split_on(line.tokens, ";") if piece]
        groups = [
            (replace(line, sentences=(piece,), text=" ".join(t.text for t in piece)),) for piece in pieces if piece
        ]
    if len(groups) < 2:
        raise mismatch(p, "There is only one thing to choose from.", "List the options on lines that start with '-'.")
    count = s.value(amount) if amount else ir.ONE
    everything = ir.Const(len(groups))
    ranges = {"most": (ir.ZERO, count), "least": (count, everything), "any": (ir.ZERO, everything)}
    least, most = ranges.get(bound, (count, count))
    if bound not in (*ranges, "a", "plain", "exactly") or (has_word(p, "random") and least != most):
        raise NotMeantError
    options = []
    implied = who if s.subject and who and who.type != GAME else s.implied
    for lines in groups:
        with s.setting(subject=None, implied=implied, running=True, mentions=list(s.mentions)):
            options.append(body_effect(lines, s))
    labels = tuple(lines[0].text.lstrip("-*• ").rstrip(".") for lines in groups)
    return ir.Modes(tuple(options), least, most, None if has_word(p, "random") else chooser(s), labels)


@builder
def instead(p: Parse, s: Scope) -> ir.Effect:
    if s.replacing is None:
        hint = "Write 'If CONDITION, ... instead' after the sentence that it changes, or start with 'If ... would ...'."
        raise mismatch(p, "There is nothing here for this to happen instead of.", hint)
    effect = s.effect(p.get("step") or p["effects"])
    assert isinstance(s.replacing.value, ir.Var)
    event = s.replacing.value.name
    if find(ir.Adjust, effect) or find(ir.Redirect, effect):
        return effect
    return _as_adjustment(effect, event, s) or sequence(
        [effect, ir.Adjust(event, cancel=True, instead=True, span=p.span)]
    )


def _as_adjustment(effect: ir.Effect, event: str, s: Scope) -> ir.Effect | None:
    """The same event with another amount, or on another thing, keeps its tags and its place in the batch."""
    lets, core = leading_lets(effect)
    if not isinstance(core, ir.Batch) or core.binds or len(core.acts) != 1:
        return None
    act, routine = core.acts[0], s.program.routines[core.acts[0].routine]
    while routine.alias and not act.source:
        slots = {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)}
        act = replace(substitute(routine.alias, slots), tags=act.tags | routine.alias.tags)
        routine = s.program.routines[act.routine]
    assert s.replacing
    if (
        s.replacing.type != {f"#event {routine.name}"}
        or routine.amount is None
        or len(routine.roles) != 2
        or act.source
    ):
        return None
    subject, amount = act.args[0], act.args[routine.amount]
    changes: list[ir.Effect] = [ir.Adjust(event, amount=amount, tags=act.tags, span=core.span)]
    if subject != ir.Field(ir.Var(event), "#subject"):
        changes.append(ir.Redirect(event, subject, None, span=core.span))
    return sequence([*lets, *changes, replace(core, acts=())])


def _upgrade(p: Parse, s: Scope) -> ir.Effect | None:
    """ "If X, do B instead" takes the place of the sentence before, and keeps its targets."""
    previous, replacement = s.previous, p["effects"].inner()
    assert previous is not None
    twin = s.fork()

    def upgraded(old: ir.Effect) -> ir.Effect:
        with twin.drafting("plain"):
            lets, core = leading_lets(old)
            test = twin.test(p["condition"])
            with twin.setting(upgrading=True, previous=old):
                new = twin.effect(replacement.get("step") or replacement["effects"])
        test = negate(test) if p.arg else test
        used = names_read(test, new) - names_set(test, new)
        if isinstance(core, ir.If) and core.otherwise is None and used & names_set(core.then):
            return sequence([*lets, replace(core, then=upgraded(core.then))])
        clauses = [each for each in steps(core) if not isinstance(each, ir.Let)]
        if len(clauses) > 1 and len(find(ir.Batch, new)) < len(clauses) and _verbs(new) < _verbs(core):
            message = "The sentence before does several things, and it is not clear which this replaces."
            raise mismatch(
                replacement, message, "Give the part to be replaced a sentence of its own, just before this."
            )
        if isinstance(core, ir.Batch) and core.binds and used & {bind.var for bind in core.binds}:
            if not isinstance(new, ir.Batch) or names_read(test) & {bind.var for bind in core.binds}:
                raise NotMeantError
            new = replace(new, binds=core.binds + new.binds)
        if isinstance(core, ir.Batch) and isinstance(new, ir.Batch):
            twin.mentions[:] = [m for m in twin.mentions if m.value != ir.Var(new.result)]
            new = replace(new, result=core.result)
        if used & {let.var for let in lets}:
            return sequence([*lets, ir.If(test, new, core, span=p.span)])
        return ir.If(test, new, old, span=p.span)

    about_members = any(part.phrase.builder in ("pronoun", "that") for part in p["condition"].walk())
    effect = per_member(previous, twin, upgraded) if about_members else upgraded(previous)
    changes_event = len(find(ir.Adjust, effect)) > len(find(ir.Adjust, previous))
    if s.replacing and not changes_event and _verbs(effect) != _verbs(previous):
        return None
    s.adopt(twin)
    return Amended(effect)


def _verbs(effect: ir.Effect) -> set[str]:
    return {act.routine for act in find(ir.Act, effect)}


@builder
def follow(p: Parse, s: Scope) -> ir.Effect:
    previous = s.previous
    if previous is None:
        raise mismatch(p, "This follows up on a sentence, and none comes before it.", "Put it after that sentence.")
    if p.arg == "until":
        return Amended(ir.Repeat(previous, None, s.test(p["condition"]), True, _results(previous), span=p.span))
    if p.arg in ("again", "times"):
        times = _amount(p.get("times") or p["each"], s)
        if p.arg == "again" or has_word(p.get("times") or p, "more") or has_word(p, "repeat"):
            times = ir.Arithmetic("+", times, ir.ONE)
        return Amended(ir.Repeat(previous, times, keeps=_results(previous), span=p.span))
    about_members = p.arg == "otherwise" or p["things"].inner().phrase.builder != "you"
    amend = _otherwise if p.arg == "otherwise" else _if_done
    return Amended(per_member(previous, s, lambda e: amend(p, s, e)) if about_members else amend(p, s, previous))


def _consequence(p: Parse, s: Scope) -> ir.Effect:
    with s.branch(), s.setting(previous=None, running=True):
        return s.effect(p["effects"])


def _if_done(p: Parse, s: Scope, effect: ir.Effect) -> ir.Effect:
    *before, last = steps(effect) or (effect,)
    if isinstance(last, ir.If) and last.otherwise is None:
        return sequence([*before, replace(last, then=_if_done(p, s, last.then))])
    if not isinstance(last, ir.Attempt):
        before, last = [], ir.Attempt(effect, None, span=effect.span if effect.span.file else p.span)
    deciders = [m.type for m in (*s.mentions, *s.members.values(), s.you) if m and m.value == last.chooser]
    who = noun_phrase(p["things"], s, deciders[0] if deciders else None)
    if who.known is None or (last.chooser not in (None, ir.NOBODY) and candidates(who, s) != last.chooser):
        raise mismatch(
            p["things"], f"'{p['things'].text}' is not who had the choice.", "Use the same subject as before."
        )
    if who.antecedent:
        s.mention(who.known, p["things"])
    field = "then" if p.arg == "done" else "otherwise"
    if getattr(last, field) is not None:
        raise mismatch(p, "The sentence before already says what happens then.", "Join the two with 'and'.")
    return sequence([*before, replace(last, whole=True, **{field: _consequence(p, s)})])  # type: ignore[arg-type]


def _otherwise(p: Parse, s: Scope, effect: ir.Effect) -> ir.Effect:
    *before, last = steps(effect) or (effect,)
    if isinstance(last, ir.If):
        inner = steps(last.then)[-1:]
        if last.otherwise is not None:
            return sequence([*before, replace(last, otherwise=_otherwise(p, s, last.otherwise))])
        if inner and isinstance(inner[0], ir.Attempt) and inner[0].then and not inner[0].otherwise:
            hint = "Write 'If you don't', or put the first 'if' on a line of its own with a colon."
            raise mismatch(p, "'Otherwise' could go with either 'if' before it.", hint)
        return sequence([*before, replace(last, otherwise=_consequence(p, s))])
    if isinstance(last, ir.Attempt) and last.otherwise is None:
        return sequence([*before, replace(last, whole=True, otherwise=_consequence(p, s))])
    raise mismatch(
        p, "There is no 'if' or 'may' before this for it to be the other side of.", "Add one, or drop the word."
    )
