"""Read back the events that text watches for, forbids or looks back on."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...dsl.words import ends_in_s, listed, with_article
from ..english.vocabulary import has_a_manner
from ..model import ir
from ..model.builtins import (
    BUMP,
    EXTRA,
    PLACE,
    PULLED,
    PUSH,
    PUSHED,
    RESOLVE,
    RESOLVED,
    SHOWINGS,
    SPENT,
    TARGET,
    caused_by,
)
from ..model.program import FACING, GAME_ITEM, NUMBER, SQUARE, Routine, Type, event_id
from ..model.trees import combine, walk
from .conditions import bounded, sources
from .folds import conjuncts, tag_of
from .things import any_of, describe, is_description
from .tidy_values import exists
from .words import Name, Reader, enclosed, is_generated, joined, tight, wording

SUBJECT = "#subject"


def verb_at(routine: Routine) -> int:
    """Where the verb is in its wording."""
    if routine.subject is not None:
        return 1 + has_a_manner(routine)
    verbs = (at for at, item in enumerate(routine.wording) if at and isinstance(item, str) and ends_in_s(item))
    return next(verbs, 0) if routine.sort == "event" else 0


def worded(routine: Routine, slots: list[str], verb: str) -> str:
    """A declared routine in its own words. The words of a slot with a unit already hold that unit."""
    words: list[str] = []
    skip = 0
    for at, item in enumerate(routine.wording):
        if skip:
            skip -= 1
        elif isinstance(item, int):
            words.append(slots[item])
            skip = len(routine.roles[item].unit.split())
        else:
            words.append(verb if at == verb_at(routine) else item)
    return joined(*words).replace(" '", "'").replace("you's", "your")


def family_of(names: list[str], r: Reader) -> list[str]:
    """The fewest nouns that cover these counters."""
    names = [*dict.fromkeys(names)]
    families = (each for each in r.program.attributes.values() if {*each.members} == {*names})
    return next(([each.name] for each in families), names)


@dataclass
class Sorted:
    """A pattern's tests, sorted by where English puts them."""

    fillers: dict[str, ir.Expr] = field(default_factory=dict)
    zones: dict[str, ir.Expr] = field(default_factory=dict)
    holders: dict[str, ir.Expr] = field(default_factory=dict)
    source: ir.Expr | None = None
    tags: list[str] = field(default_factory=list)
    bound: tuple[str, ir.Expr] | None = None
    others: list[ir.Expr] = field(default_factory=list)


def key_of(routine: Routine, at: int) -> str:
    return SUBJECT if at == routine.subject else routine.roles[at].name


def sort_tests(pattern: ir.Pattern, routine: Routine) -> Sorted:
    found, event = Sorted(), ir.Var(pattern.var)
    keys = {key_of(routine, at) for at, role in enumerate(routine.roles) if role.type != NUMBER}
    for each in conjuncts(pattern.test):
        match each:
            case _ if tag := tag_of(each, event):
                found.tags.append(tag)
            case ir.Not(test) if (tag := tag_of(test, event)) and not is_generated(tag) and routine.amount is not None:
                found.tags.append(f"non-{tag}")
            case ir.Among(ir.Field(item, key), ir.Place() as place) if item == event and key not in found.zones:
                found.zones[key] = place
            case ir.Among(ir.Field(ir.Field(item, key), "#holder"), group) if (
                item == event and key not in found.holders
            ):
                found.holders[key] = group
            case ir.Among(ir.Field(item, key), group) if item == event and key in keys - {*found.fillers}:
                found.fillers[key] = group
            case ir.Not(test) if routine.op == "move" and test == exists(ir.Field(event, "to")):
                found.tags.append("#nowhere")
            case _ if routine.topic == SQUARE and each == exists(ir.Field(event, "target")):
                pass  # "Moves" already says that there is a square to move to.
            case ir.Compare(op, ir.Field(item, key), amount) if (
                item == event and key == ("#attempted" if pattern.attempts else "#amount") and not found.bound
            ):
                found.bound = op, amount
            case _ if (source := sources(each)) and source[0] == event and found.source is None:
                found.source = source[1]
            case _:
                found.others.append(each)
    return found


class Deed(NamedTuple):
    """A happening in pieces. In the `passive`, its subject is what it is done to. `after` follows all the rest."""

    subject: str
    predicate: str
    passive: bool = False
    after: str = ""

    @property
    def text(self) -> str:
        return joined(self.subject, self.predicate, self.after)


class Matcher:
    """Says one pattern, and names its parts for the text that follows.

    `spoken` is that text. The role called `gap` is left out, and the parts in `apart` are said with "each".
    """

    def __init__(self, pattern: ir.Pattern, r: Reader, *spoken: ir.Node, gap: str = "") -> None:
        self.pattern, self.r, self.gap, self.event = pattern, r, gap, ir.Var(pattern.var)
        self.routines = [r.program.routines[name] for name in sorted(pattern.routines)]
        self.found = sort_tests(pattern, self.routines[0])
        self.apart: tuple[ir.Expr, ...] = ()
        self.spoken = {*walk(*spoken, *self.found.others, *self.found.fillers.values(), *self.found.holders.values())}
        self.wants_several = pattern.by_batch
        # A ban covers an amount of 0 without saying so.
        self.is_permission = False
        # The noun that its amount counts, once that has been said.
        self.unit = ""

    def match(self, value: ir.Expr, group: ir.Expr | None, types: Type) -> str:
        r = self.r
        if group is not None and not is_description(group, r) and not r.is_plural(group):
            text = r.held(any_of(group, r))
            if r.is_settled(group) and value in self.spoken and r.plain(group) not in (ir.YOU, ir.THIS):
                return joined(text, r.introduce(value, r.type_of(group)))
            if r.is_settled(group):
                return text
        described = describe(group, r, matching=True) if group and is_description(group, r) else None
        is_several = self.wants_several and (group is None or described is not None)
        self.wants_several &= not is_several
        if group is None or described:
            words = described.words(r, is_several) if described else r.noun(types, is_several)
            text = (
                f"one or more {words}"
                if is_several
                else f"each {words}"
                if value in self.apart
                else with_article(words)
            )
        else:
            text = any_of(group, r)
        types = (r.type_of(group) & types or r.type_of(group)) if group else types
        if value not in self.spoken:
            r.mention(value, types)
            return r.held(text) if not is_several else text
        note = r.introduce(value, types, is_several)
        return joined(r.held(text) if not is_several else text, note)

    def slot(self, at: int) -> str:
        routine, found = self.routines[0], self.found
        role, key = routine.roles[at], key_of(routine, at)
        value = ir.Field(self.event, key)
        if role.type == NUMBER:
            words = self.amount(role.unit) if at == routine.amount else "0 or more"
            return "" if key == self.gap else words
        if key == self.gap:
            return ""
        if role.type == PLACE:
            return self.place(key)
        sorts = self.r.sorts
        types = sorts.type_of(value) if key in found.fillers else sorts.field_type(self.event, key)
        return self.match(value, found.fillers.get(key), types)

    def place(self, key: str) -> str:
        found, r, holder = self.found, self.r, ir.Field(ir.Field(self.event, key), "#holder")
        place = found.zones.get(key) or found.fillers.get(key)
        if not isinstance(place, ir.Place) or place.holders != holder:
            return r.say(place) if place else ""
        holders = frozenset[str]().union(*(zone.holders for zone in r.program.zones[place.zone]))
        whose = self.match(holder, found.holders.pop(key, None) or ir.All(holders, True), holders)
        return r.of(holder, place.zone, whose)

    def amount(self, unit: str) -> str:
        found, r, pattern = self.found, self.r, self.pattern
        units = family_of([each.topic for each in self.routines], r) if self.routines[0].topic else [unit]
        tags = [tag for tag in found.tags if not is_generated(tag) and unit]
        found.tags = [tag for tag in found.tags if tag not in tags]
        self.unit = joined(*tags, listed(map(r.unit, units), "or") if units[1:] else units[0])
        if self.routines[0].name in (RESOLVE, RESOLVED) and not found.bound:
            return ""
        if found.bound and " " in r.say(found.bound[1]):
            return joined(
                bounded(found.bound[0], ir.ONE, "", r)[:-1] + enclosed(r.say(found.bound[1])), r.unit(self.unit)
            )
        if found.bound:
            return bounded(*found.bound, self.unit, r)
        if not pattern.minimum and not (self.is_permission and unit):
            return joined("0 or more", r.unit(self.unit))
        if pattern.by_unit:
            return with_article(r.unit(self.unit, one=True))
        return joined("1 or more" * (not unit or (r.style.explicit and not self.is_permission)), r.unit(self.unit))

    def say(self, mood: str) -> Deed:
        r, routine, found = self.r, self.routines[0], self.found
        self.is_permission |= mood in ("can", "cannot")
        mood = "tries" if self.pattern.attempts else mood
        if routine.op in ("start", "end"):
            deed = Deed(self.period(), r.verb(routine.op, False, "" if mood == "past" else mood))
        elif routine.op in ("move", "reveal", "choose"):
            deed = self.done_to(mood)
        else:
            deed = self.done_by(mood)
        if found.source is not None:
            deed = deed._replace(predicate=joined(deed.predicate, "by" if deed.passive else "from", self.source()))
        self.name_event()
        causes = [tag for tag in found.tags if tag.startswith(caused_by(""))]
        after = [f"as part of {self.cause(tag.removeprefix(caused_by('')))}" for tag in causes]
        tagged = [ir.Among(ir.Const((tag,)), ir.Field(self.event, "#tags")) for tag in found.tags if tag not in causes]
        holders = (ir.Among(ir.Field(ir.Field(self.event, key), "#holder"), x) for key, x in found.holders.items())
        if others := [*tagged, *holders, *found.others]:
            with r.scope():
                after.append(f"while {r.held(r.say(combine('and', others)))}")
        return deed._replace(after=joined(*after))

    def cause(self, name: str) -> str:
        routine = self.r.program.routines[name]
        return f"the {routine.op} of {with_article(routine.topic)}" if routine.op in ("start", "end") else f'"{name}"'

    def name_event(self) -> None:
        r, types = self.r, frozenset(map(event_id, self.pattern.routines))
        for outer in [value for value, name in r.names.items() if name.text in ("that event", "that occurrence")]:
            r.names[outer] = Name(r.names[outer].text.replace("that", "the outer"), r.names[outer].type)
        r.names[self.event] = Name("that occurrence" if r.has_kind("event") else "that event", types)

    def source(self) -> str:
        """Later text means the source if that is of the right kind, and else the source's owner."""
        r, source, group = self.r, ir.Field(self.event, "#source"), self.found.source
        assert group is not None
        types = r.type_of(group) & r.program.things
        later = (x for x in self.spoken if isinstance(x, ir.Cases) and x.cases[0][1] == source)
        owner = ir.Field(self.event, "#controller")
        value = next(later, ir.Cases(((ir.Among(source, ir.All(types, True)), source), (ir.TRUE, owner))))
        wants_several, self.wants_several = self.wants_several, self.wants_several and is_description(group, r)
        words = self.match(value, group, types)
        self.wants_several &= wants_several
        return words

    def period(self, which: str = "") -> str:
        r, routine, value = self.r, self.routines[0], ir.Field(self.event, SUBJECT)
        group, whose = self.found.fillers.get(SUBJECT), r.program.periods[routine.topic]
        if not whose or (group is None and value not in self.spoken and value not in self.apart):
            return f"{which} {routine.topic}" if which else with_article(routine.topic)
        return r.of(value, routine.topic, self.match(value, group, whose))

    def done_to(self, mood: str) -> Deed:
        found, routine, r = self.found, self.routines[0], self.r
        subject = self.slot(routine.op == "choose")
        plural = subject == "you" or subject.startswith("one or more")
        if routine.op != "move":
            verb = SHOWINGS.get(routine.name) or ("targeted" if routine.name == TARGET else "chosen")
            return Deed(subject, joined("" if self.gap else r.verb("be", plural, mood), verb), True)
        to, origin = self.slot(1), self.slot(2)
        # A game may have a verb of its own called "move".
        whence, moved = origin and f"from {origin}", "relocated" if r.style.explicit else "moved"
        ways = {
            "#elsewhere": ("enter", joined(to, whence))
            if to
            else ("leave", origin)
            if origin
            else ("be", f"{moved} elsewhere"),
            "#into play": ("enter", "play"),
            "#out of play": ("be", f"put into {to} from play") if to else ("leave", "play"),
            "#create": ("be", "created"),
            "#remove": ("be", "removed from the game"),
            "#nowhere": ("be", f"{moved} out of the game"),
        }
        tag = next((tag for tag in found.tags if tag in ways), "")
        verb, rest = (
            ways[tag]
            if tag
            else ("be", joined(f"put into {to}", whence) if to else joined(f"{moved} anywhere", whence))
        )
        found.tags = [each for each in found.tags if each != tag]
        if tag == "#into play" and (side := found.holders.pop("to", None)):
            holder = ir.Field(ir.Field(self.event, "to"), "#holder")
            rest += f" under {r.of(holder, 'control', self.match(holder, side, r.program.things))}"
        if verb == "be" and self.gap:
            return Deed("", rest, True)
        return Deed(subject, joined(r.verb(verb, plural, mood), rest), verb == "be")

    def done_by(self, mood: str) -> Deed:
        r, routine, found = self.r, self.routines[0], self.found
        slots = [self.slot(at) for at in range(len(routine.roles))]
        if routine.op == "shuffle":
            source, found.source = self.source() if found.source else "a thing", None
            return Deed(source, joined(r.verb("shuffle", source == "you", mood), slots[0]))
        if routine.sort == "period" and not routine.roles:
            return Deed(with_article(routine.name), joined(r.verb("be", False, mood), "taken"), True)
        if routine.subject is None:
            verb = str(routine.wording[verb_at(routine)])
            return Deed("", worded(routine, slots, r.verb(verb, False, mood) if mood == "would" else verb))
        subject, slots[0] = slots[0], ""
        if found.fillers.get(SUBJECT) == GAME_ITEM and routine.op in ("win", "defeat"):
            subject = r.players
        plural = subject in ("you", r.players) or subject.startswith("one or more")
        if self.gap and SUBJECT not in found.fillers:
            subject, mood = "", "done"
        if routine.sort == "period":
            extra = "extra" * (EXTRA in found.tags)
            found.tags = [each for each in found.tags if each != EXTRA]
            return Deed(subject, joined(r.verb("take", plural, mood), with_article(joined(extra, routine.name))))
        if forced := next((each for each in found.tags if each in (PUSHED, PULLED)), None):
            found.tags.remove(forced)
            onto = f"into {slots[1]}" if routine.name == BUMP or "target" in found.fillers else ""
            return Deed(subject, joined(r.verb("be", plural, mood), forced[1:], onto), True)
        if PUSH in self.pattern.routines and self.routines[1:]:
            *_, there = (x for x in found.others if isinstance(x, ir.Among) and isinstance(x.items, ir.Attribute))
            found.others = [x for x in found.others if x != there and not tag_of(getattr(x, "test", x), self.event)]
            space = self.match(there.items, there.group, r.type_of(there.items))
            return Deed(subject, joined(r.verb("land", plural, mood), "on", space))
        if routine.name == BUMP:
            return Deed(subject, joined(r.verb("run", plural, mood), "into", slots[1]))
        for test in found.others:
            if isinstance(test, ir.Among) and test.items == ir.View("#space left", (self.event,)):
                found.others.remove(test)
                left = self.match(test.items, test.group, r.type_of(test.items))
                return Deed(subject, joined(r.verb("leave", plural, mood), left))
        if routine.topic == FACING:
            return Deed(subject, r.verb("turn", plural, mood))
        if routine.sort != "builtin":
            return Deed(subject, worded(routine, slots, r.verb(str(routine.wording[verb_at(routine)]), plural, mood)))
        forms = {
            "win": ("win", "the game"),
            "defeat": ("lose", "the game"),
            "become": ("become", routine.topic),
            "stop": ("stop", f"being {routine.topic}"),
            "set": ("have", f"its {routine.topic} set to"),
            "link": ("move", "onto") if routine.topic == SQUARE else ("have", f"its {routine.topic} set to"),
        }
        verb, rest = forms.get(routine.op, ("spend" if SPENT in found.tags else routine.op, ""))
        found.tags = [each for each in found.tags if each != SPENT]
        if subject == "a game":
            subject = "the game"
        return Deed(subject, joined(r.verb(verb, plural, mood), rest, *slots[1:]))


def narrowed(pattern: ir.Pattern, test: ir.Expr, r: Reader) -> ir.Pattern | None:
    """A test that says which routines it is about, as a pattern for just those."""
    for each in conjuncts(test):
        match each:
            case ir.Among(ir.Var(pattern.var), ir.All(types, True)) if routines := r.routines(types):
                rest = combine("and", (other for other in conjuncts(test) if other != each))
                names = frozenset(routine.name for routine in routines)
                return ir.Pattern(
                    names, pattern.var, rest, pattern.minimum, pattern.attempts, by_batch=pattern.by_batch
                )
    return None


def is_mixed(pattern: ir.Pattern, r: Reader) -> bool:
    """Whether it takes more than one verb."""
    verbs = {r.program.routines[name].op for name in pattern.routines}
    return len(pattern.routines) > 1 and verbs not in ({"gain"}, {"lose"}, {"link", "push"})


def _alternatives(pattern: ir.Pattern, r: Reader) -> tuple[list[ir.Pattern], list[ir.Expr]] | None:
    """For "gains or loses": each way, and what must be so either way."""
    for test in conjuncts(pattern.test):
        if isinstance(test, ir.Logic) and test.op == "or":
            options = [option for each in test.tests if (option := narrowed(pattern, each, r))]
            if len(options) == len(test.tests):
                return options, [each for each in conjuncts(pattern.test) if each != test]
    if is_mixed(pattern, r):
        return [replace(pattern, routines=frozenset({x}), test=ir.TRUE) for x in sorted(pattern.routines)], [
            *conjuncts(pattern.test)
        ]
    return None


def _shared_subject(options: list[ir.Pattern], r: Reader, mood: str, *after: ir.Node) -> str:
    first, *others = (
        Matcher(each, r, *after).say(mood if not at else mood and "base") for at, each in enumerate(options)
    )
    is_shared = all(each.subject == first.subject and not (each.passive or each.after) for each in (first, *others))
    if not is_shared or mood not in ("", "would", "can", "cannot"):
        return ""
    return joined(first.subject, " or ".join(each.predicate.removeprefix("base ") for each in (first, *others)))


def happening(pattern: ir.Pattern, r: Reader, mood: str = "", *after: ir.Node, apart: tuple[ir.Expr, ...] = ()) -> str:
    """`after` is the text that may speak of the event, so that only what it mentions is given a name."""
    with r.claiming():
        if found := _alternatives(pattern, r):
            options, others = found
            if not (r.style.explicit or r.style.names) and (text := _shared_subject(options, r, mood, *after)):
                return joined(text, f"while {tight(r.say(combine('and', others)))}" if others else "")
            ways = [happening(each, r, mood, *after, *others, apart=apart) for each in options]
            text = "either " + " or ".join(map(enclosed, ways))
            return joined(text, f"while {tight(r.say(combine('and', others)))}" if others else "")
        matcher = Matcher(pattern, r, *after)
        matcher.apart, matcher.is_permission = apart, mood == "happens"
        return matcher.say("" if mood == "happens" else mood).text


def is_simple(pattern: ir.Pattern, r: Reader) -> bool:
    """Whether its verb and slots say all of it."""
    found = sort_tests(pattern, r.program.routines[min(pattern.routines)])
    is_caused = any(tag.startswith(caused_by("")) for tag in found.tags)
    return not (
        is_mixed(pattern, r) or found.others or is_caused or r.program.routines[min(pattern.routines)].subject is None
    )


@wording(ir.Pattern)
def _pattern(node: ir.Pattern, r: Reader) -> str:
    return happening(node, r)
