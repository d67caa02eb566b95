"""Things that may leave play while text that speaks of them is running.

Beside a name for things that were picked in play stands another, its *sightings*. A thing that was sighted and has left
is read as it last was, and is skipped by later clauses unless they follow it on purpose.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from ..core import nodes as c
from ..core.primitives import SEEN
from ..model import ir
from ..model.builtins import MOVE, REVEAL, TAKEN
from ..model.program import Role, Routine
from .shorthand import op, read
from .survey import Survey


@dataclass(eq=False)
class Track:
    """Things that were `picked` by this text, or else only handed to it. They are `stale` once anything has happened.

    `moved_by` are the routines by which this text has itself moved them, and `changed` the cells that it has since set.
    """

    sightings: str
    picked: bool
    stale: bool = False
    moved_by: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)


def sightings_of(var: str) -> str:
    return f"{var}@"


class Tracker:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.tracks: dict[Hashable, Track] = {}
        # In a hook: the name of its event, and whether names that it does not bind were kept for it.
        self.event: str | None = None
        self.is_kept = False
        self.routines: list[Routine] = []
        self.used: set[str] = set()

    def bind(self, var: str, value: ir.Expr) -> c.Statement | None:
        """What takes the sightings for a new name, if it does not share those of an old one."""
        if self.share(var, value):
            return None
        if self.survey.is_from_play(value) is False or not self.survey.type_of(value) & self.survey.leaving:
            return None
        return self.sight(var, picked=True)

    def sight(self, var: str, picked: bool) -> c.Statement:
        self.tracks[var] = Track(sightings_of(var), picked)
        return c.Let(sightings_of(var), read("#seen", c.Var(var, optional=True)))

    def share(self, var: str, value: ir.Expr) -> bool:
        """A name for some of the things that another name has is tracked along with it."""
        track = self.track(value)
        self.tracks[var] = track or _UNTRACKED
        return track is not None

    def track(self, items: ir.Expr) -> Track | None:
        while isinstance(items, ir.Filter | ir.Extreme | ir.Pick):
            items = items.items
        found = None
        match items:
            case ir.Var("this") if self.event is not None:
                found = self.tracks.setdefault("this", Track(SEEN, picked=False, stale=True))
            case ir.Var(name) if self.is_kept and name not in ("you", self.event) and name[0] != "#":
                found = self.tracks.setdefault(name, Track(sightings_of(name), picked=True, stale=True))
            case ir.Var(name):
                found = self.tracks.get(name)
            case ir.Field(ir.Var(name), role) if name == self.event and (
                role[0] != "#" or role in ("#subject", "#source")
            ):
                if role == "#source" or any(self._may_leave(each, role) for each in self.routines):
                    found = self.tracks.setdefault((name, role), Track(SEEN, picked=False, stale=True))
        return None if found is _UNTRACKED or not self.survey.leaving else found

    def _may_leave(self, routine: Routine, role: str) -> bool:
        roles = (
            each
            for at, each in enumerate(routine.roles)
            if each.name == role or (role, at) == ("#subject", routine.subject)
        )
        return any(each.type & self.survey.leaving for each in roles)

    def happened(self) -> None:
        for track in self.tracks.values():
            track.stale = True

    def sighted(self, items: ir.Expr, cell: str | None = None) -> tuple[c.Expr, bool] | None:
        """The sightings of these things, if they may have left since; and whether this text picked them."""
        track = self.track(items)
        return (self.sightings(track), track.picked) if track and track.stale and cell not in track.changed else None

    def changing(self, act: ir.Act) -> None:
        """What this text changes about a thing that it has moved is about the thing as it now is."""
        routine = self.survey.program.routines[act.routine]
        if routine.topic and (track := self.track(act.args[0])) and track.moved_by:
            track.changed.add(routine.topic)

    def sightings(self, track: Track) -> c.Expr:
        self.used.add(track.sightings)
        return c.Var(track.sightings, optional=True)

    def still_there(self, items: ir.Expr, value: c.Expr, act: ir.Act | None = None, role: Role | None = None) -> c.Expr:
        """The things for a slot of an act, or for a lasting effect, without those that it is to skip."""
        track = self.track(items)
        if track is None or not track.stale:
            return value
        from_play = self.survey.is_from_play(role.pool) if role else None
        if from_play:
            return op("without", value, read("#left", self.sightings(track)))
        if from_play is False or not self._is_skipped(track, act):
            return value
        return op("without", value, read("#gone", self.sightings(track)))

    def _is_skipped(self, track: Track, act: ir.Act | None) -> bool:
        if act is None or TAKEN in act.tags:
            return track.picked and not track.moved_by
        routine, destinations = self.survey.program.routines[act.routine], self.survey.destinations(act)
        if act.routine in (MOVE, REVEAL) or routine.sort == "action" or True in destinations:
            return False
        if track.moved_by:
            return self._verb(act) in track.moved_by
        # A trigger's thing that has since left can still do things, but is given nothing.
        return track.picked or bool(destinations) or (track.sightings == SEEN and routine.op in ("gain", "become"))

    def _verb(self, act: ir.Act) -> str:
        alias = self.survey.program.routines[act.routine].alias
        return self._verb(alias) if alias else act.routine

    def acted(self, act: ir.Act) -> None:
        if self.survey.destinations(act):
            roles = self.survey.program.routines[act.routine].roles
            things = [arg for role, arg in zip(roles, act.args, strict=True) if role.type & self.survey.leaving]
            for track in filter(None, map(self.track, things[:1] if act.routine == MOVE else things[-1:])):
                track.moved_by.add(self._verb(act))


_UNTRACKED = Track("", picked=False)
