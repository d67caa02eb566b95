"""Take out of a view what its viewer did not see of the past, and others' secret answers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...compiler.model.builtins import FACE_DOWN, FACINGS
from .dealing import relaid
from .decisions import Items
from .knowledge import Table, is_old
from .mentions import mentioned, mentions, named, rebuilt
from .records import GONE, Event, Place, Sealed, Snapshot
from .sight import Viewer, sees_there, viewer_of
from .state import State


class Scrubber:
    """The viewer has `lost` track of some things, and knows those that have `stand_ins` only by these names."""

    def __init__(self, state: State, viewer: Viewer, lost: Table, stand_ins: Mapping[str, str]) -> None:
        self._state, self._viewer, self._lost, self._stand_ins = state, viewer, lost, stand_ins
        self._snapshots: dict[int, Snapshot] = {}

    def scrubbed(self, value: Any) -> Any:
        return rebuilt(value, self._part, ())

    def _part(self, part: Any) -> Any:
        if type(part) is Sealed and viewer_of(self._state, part.chooser) != self._viewer:
            return part._replace(items=None, env=self.scrubbed(part.env))
        if type(part) is not Snapshot:
            return None
        if id(part) not in self._snapshots:
            self._snapshots[id(part)] = self._as_seen(part)
        return self._snapshots[id(part)]

    def _is_open(self, place: Place) -> bool:
        return sees_there(self._state, self._viewer, "", place)

    def log(self, events: Items, is_ordered: bool) -> Items:
        """What the viewer could not see happen to a thing is logged as if it were always the same thing."""
        first = next((thing for thing in self._state.where if thing not in self._stand_ins), "")
        told = []
        for event in events:
            if unseen := self._unseen_in(event):
                event = rebuilt(event._replace(then=None), partial(named, dict.fromkeys(unseen, first)), ())
            told.append(event._replace(then=self._part(event.then)) if event.then else event)
        if not is_ordered:
            told.sort(key=lambda event: str((event.args, sorted(event.tags), event.source, event.owner)))
        return tuple(told)

    def _unseen_in(self, event: Event) -> list[str]:
        lost = self._lost
        unseen = [thing for thing, holder in mentions(event[:7], lost) if not is_old(lost[thing], id(holder))]
        if event.routine.op == "move" and (ends := event.args[1] + event.args[2]):
            is_shown = any(map(self._is_open, event.args[2] if FACE_DOWN in event.tags else ends))
            unseen += () if is_shown else event.args[0]
        return unseen

    def _as_seen(self, snapshot: Snapshot) -> Snapshot:
        """The things that were then out of sight lie in a fixed order, with nothing noted of them but their faces."""
        state, tables, values = self._state, dict(snapshot.tables), snapshot.tables.get("values", {})
        unseen = [thing for thing, place in tables.get("where", {}).items() if place is GONE and thing in self._lost]
        is_unsure = "values" not in tables and state.rules.secrecy.has_faces
        face_down = self._lost if is_unsure else {thing for thing, cell in values if cell == FACE_DOWN}
        for place, things in sorted(tables.get("zones", {}).items()):
            unseen += [each for each in things if each in face_down] if self._is_open(place) else things
        names = dict(zip(unseen, sorted(map(self._stand_ins.get, unseen, unseen)), strict=True))
        tables |= relaid(state, tables, names) if names else {}
        for name in {"values", "installed", "owners"} & tables.keys():
            kept = tuple(entry for entry in tables[name].items() if not mentioned(entry[0], names or self._lost))
            tables[name] = dict(self.scrubbed(kept) if name == "installed" else kept)
        for thing, cell in values:
            if thing in names and cell in FACINGS:
                tables["values"][names[thing], cell] = 1
        return Snapshot(**tables)
