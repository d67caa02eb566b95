"""Tell each viewer what happens, as far as they can see it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from copy import copy
from functools import lru_cache
from itertools import count
from typing import Any

from ...dsl.words import with_article
from ..engine import Answer, Decision, Observer, State
from ..engine.records import POSITION, Event, TraceStep
from ..engine.sight import Viewer, sees, viewer_of
from ..engine.zones import zone_at
from ..explore.stepping import Tracer, tell

# Rule text is quoted in a step, and names no particular thing.
_QUOTED = r"[Tt]he effect '.*'|; this text is blank: .*"
_CANNOT = re.compile(" cannot | has no legal action")


@lru_cache(maxsize=64)
def _finder(things: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(things, key=len, reverse=True)))
    # The text on a copy is called, say, "Lamp on Lamp 2".
    return re.compile(rf"{_QUOTED}|(?<!\w)(?:(?P<card>{names}) on (?=(?P=card) \d))?(?P<name>{names})(?!\w)")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_written(state: State, text: str) -> str:
    """Without the capital that only its place in a sentence gave to a name."""
    plain = text[:1].lower() + text[1:]
    is_name = (found := _finder(tuple(state.types)).match(plain)) and found["name"]
    return plain if is_name and not _finder(tuple(state.types)).match(text) else text


def things_in(state: State, text: str) -> list[str]:
    return [found["name"] for found in _finder(tuple(state.types)).finditer(_as_written(state, text)) if found["name"]]


def unseen_noun(state: State, thing: str) -> str:
    """All that its back tells."""
    zone = zone_at(state, state.where[thing])
    kinds = (kind for kind in state.rules.program.kinds.values() if zone and kind.type == zone.holds)
    return f"unseen {next((kind.name for kind in kinds if not kind.is_card), 'card')}"


class Account:
    """What one viewer has been told.

    They number the copies of a card for themselves, since to hold the second would tell them of the first.
    """

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.steps: list[TraceStep] = []
        self._names: dict[str, str] = {}
        self._knowledge: object = None
        # Since the last decision: the steps that may yet be told more fully, and those that may be taken back.
        self._partial: dict[int, tuple[str, frozenset[str]]] = {}
        self._naming: int | None = None
        # Which place in a pile was picked. That is told only if the card is then seen to go there.
        self.place: TraceStep | None = None

    def fork(self, viewer: Viewer) -> Account:
        twin = copy(self)
        twin.viewer, twin.steps, twin._names, twin._partial = viewer, [*self.steps], {**self._names}, {**self._partial}
        return twin

    def unknown(self, state: State) -> Mapping[str, Any]:
        lost: Mapping[str, Any] = state.knowledge.unknown(state, self.viewer) if state.knowledge else {}
        return lost

    def hidden(self, state: State, things: Collection[Any]) -> frozenset[str]:
        """Those of them that the viewer cannot tell."""
        lost = self.unknown(state)
        return frozenset(x for x in things if type(x) is str and x in lost and not sees(state, self.viewer, x))

    def name(self, state: State, thing: str) -> str:
        """Of a thing that the viewer knows."""
        if not (state.knowledge and thing in state.unnamed and thing in state.where) or thing in state.squares:
            return thing
        if thing not in self._names:
            title, taken = state.rules.program.kinds[state.types[thing]].name, {*self._names.values()}
            names = (title if at == 1 and title != state.types[thing] else f"{title} {at}" for at in count(1))
            self._names[thing] = next(name for name in names if name not in taken)
        return self._names[thing]

    def retold(self, state: State, text: str, hidden: Collection[str] | None = None, quotes: bool = False) -> str:
        """Text that `quotes` the rules may say "a Lamp" of no one Lamp."""
        if not state.knowledge:
            return text
        hidden = self.hidden(state, things_in(state, text)) if hidden is None else hidden

        def said(found: re.Match[str]) -> str:
            thing, before = found["name"], plain[: found.start()]
            is_counted = thing in state.rules.program.attributes and re.search(r"\d $", before)
            if not thing or is_counted or (quotes and re.search(r"\b(an?|each|\d) $", before)):
                return found[0]
            return with_article(unseen_noun(state, thing)) if thing in hidden else self.name(state, thing)

        told = _finder(tuple(state.types)).sub(said, plain := _as_written(state, text))
        return _capital(told) if text[:1].isupper() else told

    def hear(
        self, state: State, step: TraceStep, things: list[str], is_deed: bool = False, quotes: bool = False
    ) -> None:
        """The card of a deed is often seen a moment after the deed is told."""
        lost, hidden = self.unknown(state), self.hidden(state, things)
        if self._naming is not None and any(lost[thing].kinds for thing in hidden):
            # The card that was named is one to be made unseen.
            self.steps[self._naming] = self.steps[self._naming]._replace(text="A card is picked unseen.")
        if (place := self.place) and not hidden and place.span.line == step.span.line:
            self.steps.append(place)
        self.place = None
        for at, (text, unnamed) in self._partial.items():
            if (left := unnamed.difference(thing for thing in things if thing not in hidden)) != unnamed:
                self._partial[at] = text, left
                self.steps[at] = self.steps[at]._replace(text=self.retold(state, text, left))
        if is_deed and hidden:
            self._partial[len(self.steps)] = step.text, hidden
        self.steps.append(step._replace(text=self.retold(state, step.text, hidden, quotes)))

    def forget(self, state: State) -> None:
        """The numbers of the copies that have been lost track of."""
        if state.knowledge is not self._knowledge:
            self._knowledge = state.knowledge
            for thing in self.hidden(state, self._names):
                del self._names[thing]

    def decided(self, is_naming: bool) -> None:
        self._partial, self._naming = {}, len(self.steps) - 1 if is_naming else None


class Narrator(Observer):
    """A viewer with no account of their own has been told what anyone has."""

    wants_words = True

    def __init__(self) -> None:
        self._accounts: dict[Viewer, Account] = {None: Account(None)}
        self._is_deed = False

    def fork(self) -> Narrator:
        twin = copy(self)
        twin._accounts = {viewer: account.fork(viewer) for viewer, account in self._accounts.items()}
        return twin

    def account(self, viewer: Viewer) -> Account:
        if viewer not in self._accounts:
            self._accounts[viewer] = self._accounts[None].fork(viewer)
        return self._accounts[viewer]

    def _everyone(self, state: State, *more: Viewer) -> list[Account]:
        for viewer in (*state.knowledge.lost, *more):
            self.account(viewer)
        return [*self._accounts.values()]

    def acted(self, state: State, action: Event) -> None:
        self._is_deed = True

    def happened(self, state: State, event: Event) -> None:
        self._is_deed = event.routine.sort != "builtin"

    def told(self, state: State, step: TraceStep) -> None:
        if not state.knowledge:
            for account in self._accounts.values():
                account.steps.append(step)
            return
        things, is_deed, self._is_deed = things_in(state, step.text), self._is_deed, False
        # That someone cannot do a thing tells of what they hold.
        is_own = bool(things) and (step.sort == "refusal" or bool(_CANNOT.match(step.text, len(things[0]))))
        subject = viewer_of(state, tuple(things)) if is_own else None
        bearers = _bearers(state, step, things)
        is_plain = state.where.keys().isdisjoint(things)
        for account in self._everyone(state, subject):
            if subject in (None, account.viewer) and not (bearers and account.hidden(state, bearers)):
                if is_plain:
                    account.steps.append(step)
                else:
                    account.hear(state, step, things, is_deed, is_own)
            account.forget(state)

    def decided(self, state: State, decision: Decision, answer: Answer) -> None:
        """Before the answer is given. Others hear of it only if they can see what it is picked from."""
        tell(state, decision, answer, tracer := Tracer())
        (step,) = tracer.steps
        if not state.knowledge:
            self.told(state, step)
            return
        chooser = viewer_of(state, decision.chooser) if decision.kind == "choice" else None
        is_naming = decision.style == "things" and any(type(x) is str and x not in state.types for x in decision.pool)
        is_place = is_naming and str(decision.pool[0]).startswith(POSITION)
        # Even to be asked whether to do something can tell of a hand.
        is_quiet = decision.style in ("actions", "whether to act") or decision.pool == ("yes", "no")
        is_quiet = (is_quiet and chooser is not None) or bool(decision.sealed) or (is_naming and chooser is None)
        about = (
            *state.context.source,
            *decision.pool,
            *things_in(state, step.text) * (decision.kind == "tie" or decision.incidental),
        )
        picked_from = () if decision.keep else [x for x in decision.pool if type(x) is str and x in state.where]
        for account in self._everyone(state, chooser):
            is_chooser = chooser is not None and account.viewer == chooser
            is_covered = not all(sees(state, account.viewer, thing) for thing in picked_from)
            if is_told := is_chooser or not (is_quiet or is_place or is_covered or account.hidden(state, about)):
                account.hear(state, step, things_in(state, step.text), quotes=True)
            elif is_place and not decision.sealed:
                account.place = step._replace(text=account.retold(state, step.text, quotes=True))
            account.decided(is_told and is_naming)


def _bearers(state: State, step: TraceStep, things: list[str]) -> Collection[str]:
    """The things whose own text a step tells of."""
    rules = state.rules
    borne = rules.once("borne", lambda: {text.span: text.kind.type for text in rules.book.texts if text.kind})
    if step.text.startswith("The effect '") and " begins" in step.text:
        return state.context.source
    return [thing for thing in things if state.types[thing] in borne.get(step.span, ())]
