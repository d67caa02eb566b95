"""Run the body of a routine or the text of a card, and find whether an action is legal."""

from __future__ import annotations

from ...compiler.core.book import Part
from ...compiler.core.primitives import THIS_EVENT
from ...compiler.model.builtins import FACINGS
from .decisions import Items, RefusedError
from .driver import leave, stages, trial
from .permitting import forbidding, trying
from .records import ALL_WAIT, TRIGGERS_WAIT, Context, Env, Event, Frozen, PartRef, context_with
from .rules import TIME, Verb
from .state import Frame, State
from .texts import NOTHING_BOUGHT, check_understood, parts_of
from .values import echoes
from .withholding import is_withheld
from .wording import event_text, names, sentence
from .zones import controller_of

UNDER_WAY = ("under way",)


def _names(verb: Verb, event: Event) -> Env:
    env = {"you": event.you}
    for at, role in enumerate(verb.roles):
        env[role] = event[1][at]
    if verb.routine.sort == "action":
        env[THIS_EVENT] = (event.record(),)
    return env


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
    context = context_with(event.source, event.owner, 0, (), state.stack[-1].context.chain, verb.cause)
    if event.routine.name not in state.rules.book.followed:
        return trial(state, verb.code, _names(verb, event), context, hopeful)
    with trying(state, event):
        return trial(state, verb.code, _names(verb, event), context, hopeful)


def tell_refusal(state: State, what: str, error: RefusedError) -> str:
    text = sentence(f"'{what}' is refused: {error.reason}")
    state.fire(state.rules.block_at(error.span))
    if state.is_told:
        state.say(text, error.span, "refusal")
    return text


def call(
    state: State, verb: Verb, event: Event, outer: Context, path: tuple[float, ...], is_alone: bool = False
) -> bool:
    """Triggers wait for an event's body, and run between the clauses of a period, an action or a lone procedure."""
    routine, env = event.routine, _names(verb, event)
    sort, source, owner = routine.sort, event.source, event.owner
    fields: Items
    if sort == "period":
        fields = event.args[0] if event.args else (), owner, outer.hold, (), outer.chain, verb.cause
    elif sort == "action":
        hold = max(outer.hold, TRIGGERS_WAIT) if state.rules.program.triggers_wait else outer.hold
        fields = source, owner, hold, outer.path, outer.chain, verb.cause, outer.given, outer.gathers
    elif is_alone and sort == "procedure":
        fields = source, owner, outer.hold, path if outer.path else (), *outer[4:]
    else:
        cause, attempt = (outer.cause, outer.attempt) if sort == "procedure" else (verb.cause, None)
        fields = (source, owner, ALL_WAIT, path, outer.chain, cause, outer.given, outer.gathers, event.applied)
        fields += (outer.watch, outer.strict, outer.guard, outer.paying, attempt)
    if state.knowledge and (facing := event.tags & FACINGS):
        fields = *fields[:5], fields[5] | facing, *fields[6:]
    state.fire(routine.block)
    if sort == "action" and state.observer:
        state.observer.acted(state, event)
    elif state.observer:
        state.observer.happened(state, event)
    if state.is_told:
        _tell(state, event, env)
    if routine.name in state.rules.book.followed:
        state.remember(UNDER_WAY, (*state.memory.get(UNDER_WAY, ()), event.record()))
        state.changed |= TIME
        state.push(_CONCLUDE, {}, outer)
    return state.push(verb.code, env, context_with(*fields))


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
    context = Context((bearer,), you, old.hold, path, old.chain, frozenset(), old.given, old.gathers, old.applied)
    for parts, kept in reversed(runs):
        state.push(rules.codes[parts], {**dict(kept), "this": (bearer,), "you": you}, context)
