"""The events that show things, and the readings of who knows what."""

from __future__ import annotations

from ...compiler.core.nodes import Read
from ...compiler.model.builtins import FACE_DOWN, FACINGS, LOOK, REVEAL
from .decisions import Items, StoppedError
from .moving import falls_short
from .records import Event
from .sealing import any_of, as_number, opened, sealed_by
from .sight import is_face_down, sees, viewer_of
from .source import Template, plain, shaped, stateful
from .state import State
from .wording import event_text, sentence


def show(state: State, event: Event) -> Event:
    name, (thing,), knowledge = event.routine.name, event.args[0], state.knowledge
    if name in FACINGS:
        is_so = is_face_down(state, thing) if name == FACE_DOWN else sees(state, None, thing)
        if is_so and not state.context.given:
            return falls_short(state, event, f"it is already {name[1:]}")
        knowledge.turned(state, thing, name)
    elif knowledge:
        knowledge.shown(state, None if name == REVEAL else viewer_of(state, event.source), (thing,))
    if state.observer:
        state.observer.happened(state, event)
    # Where nothing is hidden, a look changes nothing that is worth telling.
    if state.is_told and (name != LOOK or state.rules.secrecy.hides):
        state.say(sentence(event_text(state, event)), event.span)
    return event


def _in_sight(state: State, node: Read, things: Items, viewers: Items) -> bool:
    if node.key in ("face down", "face up"):
        is_down = node.key == "face down"
        return bool(things) and all(is_face_down(state, x) if is_down else sees(state, None, x) for x in things)
    knowledge, viewer = state.knowledge, viewer_of(state, viewers)
    if not (knowledge and knowledge.secrecy.hides):
        reason = "the rules do not say what is hidden; declare a zone as 'private' or 'hidden'"
        raise StoppedError("gap", reason, node.span)

    def holds(thing: str) -> bool:
        if node.key == "visible" or sees(state, viewer, thing):
            return sees(state, viewer, thing)
        if node.key == "located":
            return thing not in knowledge.lost_to(viewer)
        return not knowledge.seen.isdisjoint([(viewer, thing), (None, thing)])

    return bool(things and viewers) and all(map(holds, things))


SIGHT_READINGS: dict[str, Template] = {
    "#in sight": stateful(_in_sight),
    "#in secret": shaped("{}"),
    "#opened": plain(opened),
    "#sealed number": plain(as_number),
    "#sealed by": stateful(sealed_by),
    "#any of": stateful(any_of),
}
