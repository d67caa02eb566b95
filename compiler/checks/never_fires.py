"""`never-fires`: a trigger or replacement that nothing can cause."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic
from ...dsl.words import listed, with_article
from ..model import ir
from ..model.program import Routine, Type
from .resources import widest_kinds
from .survey import Survey
from .usage import Resource, Site, conjuncts

CODE = "never-fires"
_CHANGES = {
    "gain": ("produces", "gains any {}", "gains 1 {}"),
    "lose": ("consumes", "loses any {}", "loses 1 {}"),
    "become": ("produces", "becomes {}", "becomes {}"),
    "stop": ("consumes", "stops being {}", "stops being {}"),
}


class Lack(NamedTuple):
    """Why something cannot happen: what it concerns, the reason as a clause, and what would settle it."""

    name: str
    reason: str
    hint: str


def never_fires(survey: Survey) -> Iterator[Diagnostic]:
    causes = Causes(survey)
    waiting: dict[Lack, list[tuple[ir.Standing, Site]]] = defaultdict(list)
    for text, site in survey.usage.reactions:
        if site.block in survey.live and (lack := causes.lack(text.pattern)):
            waiting[lack].append((text, site))
    has_actions = any(each.sort == "action" for each in survey.program.routines.values())
    for lack, texts in waiting.items():
        # With no moves at all, a partial game that only adjusts an event is saying how that event is worked out.
        adjusts = all(isinstance(text, ir.Replacement) for text, _ in texts) and lack.name in survey.program.routines
        if survey.whole or has_actions or not adjusts:
            sites = [site for _, site in texts]
            message = f"{survey.names(sites, 'waits', 'wait')} for something that never happens: {lack.reason}."
            yield survey.finding(CODE, message, lack.hint, sites, [lack.name])


class Causes:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.program = survey, survey.program
        self._known: dict[tuple[object, ...], Lack | None] = {}

    def lack(self, pattern: ir.Pattern) -> Lack | None:
        """Why no event can match, if that is certain."""
        wanted: dict[str, Type] = {}
        zones: dict[str, str] = {}
        tags = []
        for test in conjuncts(pattern.test):
            match test:
                case ir.Among(ir.Field(ir.Var(pattern.var), role), ir.Place(_, zone)):
                    zones[role] = zone
                case ir.Among(ir.Field(ir.Var(pattern.var), role), group):
                    wanted[role] = self.survey.types.of(group).types
                case ir.Among(ir.Const((str(tag),)), ir.Field(ir.Var(pattern.var), "#tags")):
                    tags.append(tag)
        key = (pattern.routines, *wanted.items(), *zones.items(), *tags)
        if key not in self._known:
            lacks = [self._routine(self.program.routines[each], wanted, zones) for each in sorted(pattern.routines)]
            self._known[key] = lacks[0] if lacks and all(lacks) else next(filter(None, map(self._tag, tags)), None)
        return self._known[key]

    def _tag(self, tag: str) -> Lack | None:
        survey = self.survey
        declared = any(tag in each.tags for each in self.program.routines.values())
        if not declared or not survey.whole or survey.has_blank_cards or tag in survey.usage.tags:
            return None
        hint = f"Write '{tag}' after the amount in some effect, or remove it here."
        return None if survey.in_doubt(tag) else Lack(tag, f"nothing is ever {tag}", hint)

    def _routine(self, routine: Routine, wanted: dict[str, Type], zones: dict[str, str]) -> Lack | None:
        if routine.op in _CHANGES:
            return self._change(routine)
        if routine.sort == "event":
            return self._event(routine, wanted)
        if not self.survey.whole:
            return None
        if routine.op in ("start", "end"):
            return self._period(routine.topic)
        if routine.op == "move":
            return self._move(wanted.get("#subject", self.survey.types.anything), zones)
        return self._action(routine) if routine.sort == "action" else None

    def _change(self, routine: Routine) -> Lack | None:
        survey, attribute = self.survey, self.program.attributes[routine.topic]
        verb, happens, line = _CHANGES[routine.op]
        resources = survey.members(Resource(attribute.sort, attribute.name))
        if not resources or any(survey.uses(verb, each) or survey.may_change(each) for each in resources):
            return None
        hint = f"Cause it somewhere, as in '{survey.someone(attribute.holders)} {line.format(attribute.name)}.'"
        return Lack(attribute.name, f"nothing ever {happens.format(attribute.name)}", hint)

    def _event(self, routine: Routine, wanted: dict[str, Type]) -> Lack | None:
        survey, deeds = self.survey, self.survey.deeds.get(routine.name)
        if survey.may_happen(routine) or (not survey.whole and (deeds or survey.is_asked_about(routine))):
            return None
        if not deeds:
            hint = f"Cause it in some rule, action or card, as in '{self._example(routine)}'"
            hint += " If it is a move that someone may make, declare it with 'action'."
            return Lack(routine.name, f"nothing causes the event '{routine.name}'", hint)
        for at, role in enumerate(routine.roles):
            types = wanted.get("#subject" if at == routine.subject else role.name)
            if types is None or survey.usage.redirected or not (kinds := widest_kinds(self.program, types)):
                continue
            if not any(survey.types.both(each, types) for each in {deed.types[at] for deed in deeds}):
                who = with_article(listed((kind.name for kind in kinds[:3]), "or"))
                hint = f"Cause it for {who} somewhere, or name the kind that it does happen to."
                return Lack(routine.name, f"the {role.name} in '{routine.name}' is never {who}", hint)
        return None

    def _example(self, routine: Routine) -> str:
        def filled(at: int) -> str:
            kinds = widest_kinds(self.program, routine.roles[at].type)
            return with_article(kinds[0].name) if kinds else "1"

        line = " ".join(word if isinstance(word, str) else filled(word) for word in routine.wording)
        return f"{line[:1].upper()}{line[1:]}."

    def _action(self, routine: Routine) -> Lack | None:
        survey = self.survey
        offered = survey.usage.offers_actions or survey.gaps or survey.in_doubt("action")
        if offered or routine.name in survey.deeds or survey.may_happen(routine):
            return None
        return Lack("game", "no period lets anyone take an action", "Add 'Take one action.' to someone's turn.")

    def _period(self, name: str) -> Lack | None:
        survey = self.survey
        lasts = any(each.lasts == name for each in self.program.routines.values())
        if name == "game" or lasts or {name, f"#start {name}"} & survey.deeds.keys() or survey.in_doubt(name):
            return None
        if members := [each for each, family in self.program.families.items() if family == name]:
            lacks = [self._period(each) for each in members]
            return lacks[0] if all(lacks) else None
        whose = self.program.periods[name]
        line = f"{survey.someone(whose)} in turn takes" if whose else "Take"
        hint = f"Add '{line} {with_article(name)}.' to the game's flow."
        return Lack(name, f"the game never starts {with_article(name)}", hint)

    def _move(self, types: Type, zones: dict[str, str]) -> Lack | None:
        survey = self.survey
        if (to := zones.get("to")) and not survey.types.both(survey.arrivals(to), types):
            return Lack(to, f"no such thing is ever put into the {to}", f"Add 'Put ... into the {to}.' somewhere.")
        if (origin := zones.get("from")) and not survey.can_leave(origin, types):
            hint = f"Add 'Put ... in the {origin} into ...' somewhere."
            return Lack(origin, f"no such thing is ever taken out of the {origin}", hint)
        return None
