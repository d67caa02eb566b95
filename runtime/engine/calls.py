"""Run the body of a routine or the text of a card, and find whether an action is legal."""

from __future__ import annotations

from typing import Any

from ...compiler.core.book import Part
from ...compiler.core.primitives import THIS_EVENT
from ...compiler.model.builtins import FACINGS
from .decisions import Items, RefusedError
from .driver import leave, stages, trial
from .permitting import forbidding, trying
from .records import ALL_WAIT, TRIGGERS_WAIT, Context, Env, Event, Frozen, PartRef
from .rules import TIME, Verb
from .source import Source
from .state import Frame, State
from .texts import NOTHING_BOUGHT, check_understood, parts_of
from .values import echoes
from .withholding import is_withheld
from .wording import event_text, names, sentence
from .zones import controller_of

UNDER_WAY = ("under way",)
_ORIGIN = {"source": "event.source", "owner": "event.owner"}


def _names(source: Source, verb: Verb) -> str:
    """What the body of an `event` starts with."""
    names = {"you": "event.you"} | {role: f"event[1][{at}]" for at, role in enumerate(verb.roles)}
    names |= {THIS_EVENT: "(event.record(),)"} if verb.sort == "action" else {}
    return f"{{{', '.join(f'{source.constant(name)}: {value}' for name, value in names.items())}}}"


def _trying(source: Source, verb: Verb) -> Any:
    chain, cause = "state.stack[-1].context.chain", source.constant(verb.cause)
    context = source.record(Context, **_ORIGIN, chain=chain, cause=cause)
    tried = source.call(trial, "state", source.constant(verb.code), _names(source, verb), context, "hopeful")
    lead = f"with {source.call(trying, 'state', 'event')}: " * (verb.routine.name in source.rules.book.followed)
    return source.function(f"{lead}return {tried}", takes="state, event, hopeful")


def refusal(state: State, event: Event, hopeful: bool = True) -> RefusedError | None:
    """Why an action is illegal. Its requirements and costs are tried on a copy."""
    verb = state.rules.verbs[event.routine]
    if block := event.routine.block:
        state.session.consulted[block] = None
    if "permit" in verb.topics and (ban := forbidding(state, event)):
        state.refusal = RefusedError(f"{ban.title} says that {event_text(state, event, 'cannot')}", ban.text.span)
        return state.refusal
    if state.session.withheld and any(is_withheld(state, each, event.args[0][0]) for each in event.things):
        state.refusal = RefusedError("that card is left out", event.span)
        return state.refusal
    error: RefusedError | None = verb.made[_trying](state, event, hopeful)
    return error


def tell_refusal(state: State, what: str, error: RefusedError) -> str:
    text = sentence(f"'{what}' is refused: {error.reason}")
    state.fire(state.rules.block_at(error.span))
    if state.is_told:
        state.say(text, error.span, "refusal")
    return text


def _inner_context(source: Source, verb: Verb) -> str:
    """Triggers wait for an event's body, and run between the clauses of a period, an action or a lone procedure."""

    def context(kept: str, **fields: str) -> str:
        own = _ORIGIN | {"cause": source.constant(verb.cause)} | fields
        return source.record(Context, **own | {name: f"outer.{name}" for name in kept.split()})

    if verb.sort == "period":
        return context("hold chain", source="event[1][0]" if verb.roles else "()")
    if verb.sort == "action":
        hold = f"max(outer.hold, {TRIGGERS_WAIT})" if source.rules.program.triggers_wait else "outer.hold"
        return context("path chain given gathers", hold=hold)
    kept = "chain given gathers watch strict guard paying" + " cause attempt" * (verb.sort == "procedure")
    held = context(kept, hold=str(ALL_WAIT), path="path", applied="event.applied")
    if verb.sort != "procedure":
        return held
    return f"{source.record(Context, 'outer', **_ORIGIN, path='outer.path and path')} if is_alone else {held}"


def calling(source: Source, verb: Verb) -> Any:
    """What sets a routine's body going."""
    routine, known = verb.routine, source.constant
    return source.function(
        f"env, context = {_names(source, verb)}, {_inner_context(source, verb)}",
        f"if state.knowledge and (facing := event.tags & {known(FACINGS)}):",
        " context = context._replace(cause=context.cause | facing)",
        f"state.fired[{known(routine.block)}] = None" if routine.block else "",
        f"if state.observer: state.observer.{'acted' if verb.sort == 'action' else 'happened'}(state, event)",
        f"if state.is_told: {source.call(_tell, 'state', 'event', 'env')}",
        source.call(_follow, "state", "event", "outer") if routine.name in source.rules.book.followed else "",
        f"return state.push({known(verb.code)}, env, context)",
        takes="state, event, outer, path, is_alone",
    )


def _follow(state: State, event: Event, outer: Context) -> None:
    state.remember(UNDER_WAY, (*state.memory.get(UNDER_WAY, ()), event.record()))
    state.changed |= TIME
    state.push(_CONCLUDE, {}, outer)


def _conclude(state: State, frame: Frame) -> bool:
    if outer := state.memory[UNDER_WAY][:-1]:
        state.remember(UNDER_WAY, outer)
    else:
        state.forget(UNDER_WAY)
    state.changed |= TIME
    return leave(state, frame)


_CONCLUDE = stages(_conclude)


def _tell(state: State, event: Event, env: Env) -> None:
    routine, span = event.routine, event.span
    # What a ruling itself sets going is credited to the block that says how it goes.
    written = state.rules.block_at(span)
    env["#span"] = span = (
        routine.block.span if routine.block and (written is None or written.sort == "ruling") else span
    )
    if routine.sort != "period":
        is_changed = routine.sort != "action" and routine.amount is not None and event.amount != event.attempted
        has_origin = event.source and routine.sort == "event" and event.source not in event.args
        more = f" ({event.attempted} attempted)" * is_changed + (
            f", from {names(state, event.source)}" if has_origin else ""
        )
        state.say(sentence(event_text(state, event) + more), span)


def resolve(state: State, frame: Frame, chosen: Items, you: Items) -> bool:
    """Run the plain text of things, or some parts of it."""
    refs = [ref for item in chosen for ref in ((item,) if isinstance(item, PartRef) else parts_of(state, item, None))]
    bearers = dict.fromkeys(item.bearer if isinstance(item, PartRef) else item for item in chosen)
    for bearer in bearers:
        check_understood(state, bearer)
    for bearer in reversed(bearers):
        _resolve(state, frame, bearer, [ref for ref in refs if ref.bearer == bearer], you, bearer in chosen)
    return True


def aim(state: State, frame: Frame, chosen: Items, you: Items) -> bool:
    """Pick the targets of what `resolve` would run."""
    refs = [ref for item in chosen for ref in ((item,) if isinstance(item, PartRef) else parts_of(state, item, None))]
    for bearer, part, kept in reversed(refs):
        if part.runs and (not part.has_cost or part in state.memory.get(("bought", bearer), NOTHING_BOUGHT)[0]):
            user = you or (controller_of(state, bearer),)
            env, context = {**dict(kept or ()), "this": (bearer,), "you": user}, frame.context
            state.push(state.rules.codes["aim", part], env, context._replace(source=(bearer,), owner=user))
    return True


def _resolve(state: State, frame: Frame, bearer: str, refs: list[PartRef], you: Items, is_whole: bool) -> None:
    rules, old = state.rules, frame.context
    kind, you = rules.program.kinds[state.types[bearer]], you or (controller_of(state, bearer),)
    # What was bought for an action stays bought until that is over.
    bought, buyer, _ = state.memory.get(("bought", bearer), NOTHING_BOUGHT)
    if not buyer:
        state.forget(("bought", bearer))
    printed, wanted = rules.book.parts(kind.id), {ref.part for ref in refs if ref.env is None}

    def times(part: Part) -> int:
        once: int = bought.count(part) if part.has_cost else 1
        return once * (1 + echoes(state, bearer, part.labels)) if rules.echoes else once

    runs: list[tuple[Items, Frozen]] = [(tuple([x for x in printed if x in wanted for _ in range(times(x))]), ())]
    runs += [((x.part,) * times(x.part), x.env) for x in refs if x.env is not None]
    if state.knowledge:
        state.knowledge.shown(state, None, (bearer,))
    state.fire(kind.block)
    if state.is_told:
        blanked = [part.about for part in printed if part not in wanted and part.runs] if is_whole else []
        title = bearer if bearer.startswith(kind.name) else f"{bearer} ({kind.name})"
        note = f"; this text is blank: {' '.join(map(sentence, blanked))}" if blanked else ""
        state.say(sentence(f"{title if is_whole else f'part of {title}'} resolves{note}"), kind.block.span)
    if state.observer:
        state.observer.used(state, (bearer,), you, "resolved")
    path = (*old.path, frame.pc) if old.path else ()
    cause = old.cause.difference(FACINGS)
    context = Context((bearer,), you, old.hold, path, old.chain, cause, old.given, old.gathers, old.applied)
    for parts, kept in reversed(runs):
        state.push(rules.codes[parts], {**dict(kept), "this": (bearer,), "you": you}, context)
