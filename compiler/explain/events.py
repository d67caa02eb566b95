"""Read back events: those that an effect brings about, and those that text watches for."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...dsl.words import add_s, ends_in_s, listed, with_article
from ..model import ir
from ..model.builtins import FREE_OF_COST, FROM_ELSEWHERE, SPENT, TARGET, caused_by
from ..model.program import GAME_ITEM, NUMBER, SQUARE, Role, Routine, event_id
from ..model.trees import combine, walk
from .conditions import bounded, conjuncts, sources
from .things import all_of, any_of, counted, operand
from .words import FIELDS, Described, Name, Reader, enclosed, is_generated, joined, ordinal, tight, wording

_TOGETHER = " (once for all that happen together)"
_SIMPLE = {
    "reveal": ("be", "revealed"),
    "shuffle": ("be", "shuffled"),
    "win": ("win", ""),
    "defeat": ("lose", ""),
}


def _worded(routine: Routine, slots: list[str], r: Reader, plural: bool, mood: str) -> str:
    """A declared routine in its own words. The words of a slot with a unit already hold that unit."""
    words: list[str] = []
    skip, verb = 0, -1
    if routine.subject is not None:
        first, second = (*map(str, routine.wording[1:3]), "")[:2]
        verb = 2 if first.endswith("ly") and ends_in_s(second) else 1
    for at, item in enumerate(routine.wording):
        if skip:
            skip -= 1
        elif isinstance(item, int):
            words.append(slots[item])
            skip = len(routine.roles[item].unit.split())
        else:
            words.append(r.verb(item, plural, mood) if at == verb else item)
    text = joined(*words).replace(" '", "'").replace("you's", "your")
    return f'"{text}" {r.verb("happen", False, mood)}' if mood and routine.subject is None else text


# What an effect does


@wording(ir.Act)
def _act(act: ir.Act, r: Reader) -> str:
    routine = r.program.routines[act.routine]
    tags = listed(sorted(tag for tag in act.tags if not is_generated(tag)))
    if routine.sort == "period":
        period = with_article(routine.name)
        text = r.clause(act.args[0], "take", period) if act.args else f"{period} is played through"
    elif routine.sort == "builtin":
        text = _builtin_act(act, routine, r)
    else:
        slots = [_argument(role, arg, act, r) for role, arg in zip(routine.roles, act.args, strict=True)]
        text = _worded(routine, slots, r, routine.subject is not None and r.is_plural(act.args[0]), "")
    if tags and not any(role.unit for role in routine.roles):
        text += f" (tagged {tags})"
    if FREE_OF_COST in act.tags:
        text += ", without paying its costs"
    if FROM_ELSEWHERE in act.tags:
        text += ", from wherever it is"
    is_subject = routine.sort == "procedure" and routine.subject == 0 and act.source == act.args[0]
    if act.source is not None and not is_subject:
        text += f", with {r.tight(act.source)} as the source"
    return joined(text, r.say(act.duration) if act.duration else "")


def _argument(role: Role, value: ir.Expr, act: ir.Act, r: Reader) -> str:
    if role.unit:
        return counted(value, role.unit, r, act.tags)
    return operand(value, r) if role.type == NUMBER else r.tight(value)


def _builtin_act(act: ir.Act, routine: Routine, r: Reader) -> str:
    op, topic, (subject, *args) = routine.op, routine.topic, act.args
    match op:
        case "gain" | "lose":
            verb = "spend" if SPENT in act.tags else op
            if op == "lose" and args[0] == ir.Attribute(subject, topic):
                return r.clause(subject, verb, f"all {'your' if subject == ir.YOU else 'its'} {r.unit(topic)}")
            return r.clause(subject, verb, counted(args[0], topic, r, act.tags))
        case "link" if topic == SQUARE:
            onto = "off the grid" if args[0] == ir.NOBODY else f"onto {r.tight(args[0])}"
            return f"move {r.tight(subject)} {onto}"
        case "set" | "link":
            return f"set {r.say(ir.Attribute(subject, topic))} to {r.tight(args[0])}"
        case "become" | "stop":
            return r.clause(subject, op, topic if op == "become" else f"being {topic}")
        case "start" | "end":
            return f"{r.of(subject, topic)} {op}s"
        case "move" if args[0] == ir.NOBODY:
            return f"remove {r.tight(subject)} from the game"
        case "move":
            return f"put {r.tight(subject)} {_destination(args[0], args[2], r)}"
        case "create":
            one = args[0] == ir.ONE
            if isinstance(subject, ir.Field) and subject.name == "#type":
                made = f"{'copy' if one else 'copies'} of {r.tight(subject.items)}"
            elif isinstance(subject, ir.Pick):
                made = f"new copy of {enclosed(r.say(subject))}"
            else:
                made = r.say(subject) if one else add_s(r.say(subject))
            where = "" if args[1] == ir.NOBODY else _destination(args[1], args[2], r).replace("into", "in", 1)
            return joined("create", operand(args[0], r), made, where)
        case "reveal" | "shuffle":
            return f"{op} {r.tight(subject)}"
        case "win" | "defeat":
            return r.player(subject, _SIMPLE[op][0], "the game")
    return r.clause(subject, op, listed(r.tight(arg) for arg in args))


def _destination(to: ir.Expr, end: ir.Expr, r: Reader) -> str:
    if isinstance(end, ir.Field) and end.name == "#slot":
        return f"where {r.tight(end.items)} was"
    if not isinstance(end, ir.Const):
        return f"into {r.tight(to)}, with {r.tight(end)} as its place there"
    side, _, order = r.say(end).partition(" ")
    zones = r.program.zones.get(to.zone, []) if isinstance(to, ir.Place) else []
    is_back = isinstance(to, ir.Field) and to.name == "#place"
    top = "on top of" if is_back or any(zone.ordered for zone in zones) else "into"
    arranged = {"choice": "in a chosen order", "shuffled": "in a random order"}.get(order, order)
    return joined({"top": top, "bottom": "at the bottom of"}.get(side, "into"), r.tight(to), arranged)


def name_result(result: str, acts: tuple[ir.Act, ...], r: Reader) -> str:
    """Name a clause's events for later text, as in "the cards just drawn"."""
    routines = [r.program.routines[act.routine] for act in acts]
    noun, plural = "events just done", False
    if len(routines) == 1:
        (routine,) = routines
        unit = routine.roles[routine.amount].unit if routine.amount is not None else ""
        verb = next((item for item in routine.wording if isinstance(item, str)), routine.op)
        if unit and (routine.subject is not None or routine.sort == "procedure"):
            noun = f"{r.unit(unit)} just {r.past(verb, participle=True)}"
        elif routine.op == "create":
            made = acts[0].args[0]
            kind = r.say(made) if isinstance(made, ir.Const) else "copy"
            plural = acts[0].args[1] != ir.ONE
            noun = f"{add_s(kind) if plural else kind} just created"
    while any(routine.alias for routine in routines):
        routines = [r.program.routines[each.alias.routine] if each.alias else each for each in routines]
    return r.call(ir.Var(result), "the", noun, frozenset(event_id(routine.name) for routine in routines), plural)


@wording(ir.Duration)
def _duration(node: ir.Duration, r: Reader) -> str:
    ends = [f"until {r.tight(node.until)}"] if node.until else []
    if node.ending:
        with r.scope():
            ends.append(f"until the next time {tight(happening(node.ending.pattern, r))}")
    if node.period is None:
        return " or ".join(ends) or "for the rest of the game"
    if node.starts == ir.ZERO:
        which = "current"
    elif node.starts == ir.ONE:
        which = "next"
    elif isinstance(node.starts, ir.Const) and isinstance(node.starts.value, int):
        which = f"{ordinal(node.starts.value)} coming"
    else:
        which = f"coming number-{operand(node.starts, r)}"
    period = r.of(node.subject, f"{which} {node.period}") if node.subject else f"the {which} {node.period}"
    text = f"during {period} only" if node.dormant and node.edge == "end" else f"until the {node.edge} of {period}"
    return " or ".join([text, *ends])


# What text watches for


@dataclass
class _Sorted:
    """A pattern's tests, sorted by where English puts them."""

    fillers: dict[str, ir.Expr] = field(default_factory=dict)
    zones: dict[str, str] = field(default_factory=dict)
    holders: dict[str, ir.Expr] = field(default_factory=dict)
    source: ir.Expr | None = None
    tags: list[str] = field(default_factory=list)
    bound: tuple[str, ir.Expr] | None = None
    others: list[ir.Expr] = field(default_factory=list)


def _key(routine: Routine, at: int) -> str:
    return "#subject" if at == routine.subject else routine.roles[at].name


def _sort(test: ir.Expr, event: ir.Var, routine: Routine, attempts: bool) -> _Sorted:
    found = _Sorted()
    keys = {_key(routine, at) for at, role in enumerate(routine.roles) if role.type != NUMBER}
    for each in conjuncts(test):
        match each:
            case ir.Among(ir.Const((str(tag),)), ir.Field(item, "#tags")) if item == event:
                found.tags.append(tag)
            case ir.Not(ir.Among(ir.Const((str(tag),)), ir.Field(item, "#tags"))) if item == event:
                found.tags.append(f"non-{tag.removeprefix('#')}")
            case ir.Among(ir.Field(item, key) as place, ir.Place(holder, zone)) if item == event and (
                holder == ir.Field(place, "#holder")
            ):
                found.zones[key] = zone
            case ir.Among(ir.Field(ir.Field(item, key), "#holder"), group) if item == event and (
                key in found.zones and key not in found.holders
            ):
                found.holders[key] = group
            case ir.Among(ir.Field(item, key), group) if item == event and key in keys - set(found.fillers):
                found.fillers[key] = group
            case ir.Compare(">=", ir.Count(ir.Field(item, "target")), ir.ONE) if (item, routine.topic) == (
                event,
                SQUARE,
            ):
                pass  # "Moves onto a square" already says that there is one.
            case ir.Compare(op, ir.Field(item, key), amount) if (
                item == event and key == ("#attempted" if attempts else "#amount") and not found.bound
            ):
                found.bound = op, amount
            case _ if (source := sources(each)) and source[0] == event and found.source is None:
                found.source = source[1]
            case _:
                found.others.append(each)
    return found


class _Matcher:
    """Says one pattern, and names its parts for the text that follows."""

    def __init__(self, pattern: ir.Pattern, r: Reader, spoken: frozenset[ir.Node]) -> None:
        self.pattern, self.r, self.spoken, self.event = pattern, r, spoken, ir.Var(pattern.var)
        self.routines = [r.program.routines[name] for name in sorted(pattern.routines)]
        self.found = _sort(pattern.test, self.event, self.routines[0], pattern.attempts)
        self.is_spending = SPENT in self.found.tags

    def match(self, value: ir.Expr, group: ir.Expr | None, role: Role) -> str:
        r = self.r
        types = (r.type_of(group) & role.type or r.type_of(group) if group else role.type) or role.type
        text = tight(any_of(group, r)) if group else with_article(r.noun(types))
        if isinstance(group, ir.Var | ir.Const) and (group == ir.YOU or not r.is_plural(group)):
            r.names[value] = Name(text, types, value=group)
        elif value in self.spoken or any(value in walk(test) for test in self.found.others):
            several = self.pattern.by_batch
            return joined(text, r.call(value, "those" if several else "that", r.noun(types, several), types, several))
        return text

    def slot(self, at: int) -> str:
        routine, found = self.routines[0], self.found
        role, key = routine.roles[at], _key(routine, at)
        value = ir.Field(self.event, key)
        if role.type == NUMBER:
            return self.amount(role) if at == routine.amount else "any number"
        if key in found.zones:
            holder = self.match(ir.Field(value, "#holder"), found.holders.get(key), Role("", self.r.program.things))
            return f"the {found.zones[key]} of {holder}"
        return self.match(value, found.fillers.get(key), role)

    def amount(self, role: Role) -> str:
        found, r = self.found, self.r
        units = [each.topic for each in self.routines] if self.routines[0].topic else [role.unit]
        causes = [tag for tag in found.tags if tag.startswith(caused_by(""))]
        tags, found.tags = [tag for tag in found.tags if tag not in (SPENT, *causes)], causes
        unit = joined(*tags, listed(map(r.unit, units), "or") if units[1:] else units[0])
        r.call(ir.Field(self.event, "#amount"), "that", "amount", NUMBER)
        r.call(ir.Field(self.event, "#prevented"), "the", "prevented amount", NUMBER)
        r.call(ir.Field(self.event, "#attempted"), "the", "attempted amount", NUMBER)
        r.names[ir.Field(self.event, role.name)] = r.names[ir.Field(self.event, "#amount")]
        if not role.unit:
            found.tags, unit = [*tags, *causes], ""
        if found.bound and found.bound != (">=", ir.ZERO):
            return bounded(*found.bound, unit, r).strip()
        return joined("1 or more" if self.pattern.minimum else "any amount of" if unit else "any amount", r.unit(unit))

    def say(self, mood: str) -> str:
        r, routine, found = self.r, self.routines[0], self.found
        r.call(self.event, "that", "event", frozenset(map(event_id, self.pattern.routines)))
        subject = found.fillers.get("#subject")
        if routine.op in ("start", "end"):
            text = self.edge(mood)
        elif routine.op == "move":
            text = self.move(mood)
        else:
            slots = [self.slot(at) for at in range(len(routine.roles))]
            text = self.deed(slots, subject == ir.YOU, mood)
        if found.source is not None:
            text += f" from {self.source(found.source)}"
        if self.pattern.by_unit:
            text += " (for several at once, the rules do not say if that is once or once for each)"
        text += _TOGETHER * self.pattern.by_batch
        causes = [tag for tag in found.tags if tag.startswith(caused_by(""))]
        text += "".join(f" as part of '{tag.removeprefix(caused_by(''))}'" for tag in causes)
        if tags := [tag.removeprefix("#") for tag in found.tags if tag not in causes]:
            text += f" (tagged {listed(tags)})"
        return f"{text}, where {enclosed(r.say(combine('and', found.others)))}" if found.others else text

    def source(self, group: ir.Expr) -> str:
        """Later text means the source if that is of the right kind, and else the source's owner."""
        r, source = self.r, ir.Field(self.event, "#source")
        for node in self.spoken:
            if isinstance(node, ir.Cases) and [value for _, value in node.cases[:1]] == [source]:
                r.call(node, "the", f"{r.noun(r.type_of(group))} it came from", r.type_of(group))
        return tight(any_of(group, r))

    def edge(self, mood: str) -> str:
        r, routine = self.r, self.routines[0]
        group, whose = self.found.fillers.get("#subject"), r.program.periods[routine.topic]
        period = with_article(routine.topic)
        if whose:
            owner = self.match(ir.Field(self.event, "#subject"), group, Role("", whose))
            period = f"your {routine.topic}" if owner == "you" else f"the {routine.topic} of {owner}"
        return f"{period} {r.verb(routine.op, False, mood)}"

    def move(self, mood: str) -> str:
        found = self.found
        subject, plural = self.slot(0), found.fillers.get("#subject") == ir.YOU
        to, origin = (self.slot(at) if key in {*found.fillers, *found.zones} else "" for at, key in _PLACES)
        verb, rest = "be", joined("put", to and f"into {to}", origin and f"from {origin}") if to or origin else "moved"
        ways = {
            "#elsewhere": ("enter", joined(to, origin and f"from {origin}")) if to else ("leave", origin),
            "#into play": ("enter", "play"),
            "#out of play": ("leave", joined("play", to and f"for {to}")),
            "#create": ("be", joined("created", to and f"in {to}")),
            "#remove": ("be", joined("removed from the game", origin and f"out of {origin}")),
        }
        if tag := next((tag for tag in found.tags if tag in ways), None):
            found.tags.remove(tag)
            verb, rest = ways[tag]
        return joined(subject, self.r.verb(verb, plural, mood), rest)

    def deed(self, slots: list[str], plural: bool, mood: str) -> str:
        r, routine = self.r, self.routines[0]
        if routine.sort == "period":
            return joined(*slots[:1] or ["the game"], r.verb("take", plural, mood), with_article(routine.name))
        if routine.sort != "builtin":
            return _worded(routine, slots, r, plural, mood)
        if routine.op in ("win", "defeat") and self.found.fillers.get("#subject") == GAME_ITEM:
            slots, plural = ["the players"], True
        if routine.op == "choose" and "#subject" not in self.found.fillers:
            done = "targeted" if routine.name == TARGET else "chosen"
            return f"{slots[1]} {r.verb('be', self.found.fillers.get('chosen') == ir.YOU, mood)} {done} by an effect"
        forms = _SIMPLE | {
            "become": ("become", routine.topic),
            "stop": ("stop", f"being {routine.topic}"),
            "set": ("have", f"its {routine.topic} set to"),
            "link": ("have", f"its {routine.topic} set to"),
        }
        verb, rest = ("move", "onto") if routine.topic == SQUARE else forms.get(routine.op, (routine.op, ""))
        verb = "spend" if self.is_spending else "target" if routine.name == TARGET else verb
        return joined(slots[0], r.verb(verb, plural, mood), rest, *slots[1:])


_PLACES = ((1, "to"), (2, "from"))


def _narrowed(pattern: ir.Pattern, test: ir.Expr, r: Reader) -> ir.Pattern | None:
    """A test that starts by saying which routines it is about, as a pattern for just those."""
    match conjuncts(test):
        case (ir.Among(ir.Var(pattern.var), ir.All(types, True)), *rest) if routines := r.routines(types):
            names = frozenset(routine.name for routine in routines)
            return ir.Pattern(names, pattern.var, combine("and", rest), pattern.minimum, pattern.attempts)
    return None


def happening(pattern: ir.Pattern, r: Reader, mood: str = "", *after: ir.Node) -> str:
    """`after` is the text that may speak of the event, so that only what it mentions is given a name."""
    first, *others = conjuncts(pattern.test) or (ir.TRUE,)
    if isinstance(first, ir.Logic) and first.op == "or":
        options = [option for test in first.tests if (option := _narrowed(pattern, test, r))]
        if len(options) == len(first.tests):
            text = " or ".join(enclosed(happening(option, r, mood, *after)) for option in options)
            text += _TOGETHER * pattern.by_batch
            return f"{text}, where {enclosed(r.say(combine('and', others)))}" if others else text
    if pattern.attempts:
        mood = "tries" if mood in ("", "past") else f"{mood} try to"
    return _Matcher(pattern, r, frozenset(walk(*after))).say(mood)


@wording(ir.Pattern)
def _pattern(node: ir.Pattern, r: Reader) -> str:
    return happening(node, r)


@wording(ir.UnderWay)
def _under_way(node: ir.UnderWay, r: Reader) -> str:
    with r.scope(r.focus):
        return f"the events under way in which {enclosed(happening(node.pattern, r))}"


def _past(node: ir.Expr, r: Reader) -> tuple[ir.Pattern, str] | None:
    """For the events of a period, or of an earlier clause: what they are like, and when they were."""
    if isinstance(node, ir.History):
        return node.pattern, f"{'last' if node.previous else 'this'} {node.period}"
    if isinstance(node, ir.Filter) and node.items in r.names and r.routines(r.type_of(node.items)):
        pattern = _narrowed(ir.Pattern(frozenset(), node.var, ir.TRUE, 0), node.test, r)
        return (pattern, f"as part of {r.say(node.items)}") if pattern else None
    return None


def total(node: ir.Expr, r: Reader) -> str:
    """The amounts of past events added up; or nothing, if these are not past events."""
    past = _past(node, r)
    if past and isinstance(node, ir.Filter) and past[0].test == ir.TRUE and r.type_of(node) == r.type_of(node.items):
        return f"the amount of {r.say(node.items)}"
    return f"the total amount when {happened(node, r)}" if past else ""


def happened(node: ir.Expr, r: Reader) -> str:
    """That there are such past events; or nothing, if these are not past events."""
    past = _past(node, r)
    with r.scope(r.focus):
        return f"{tight(happening(past[0], r, 'past'))} {past[1]}" if past else ""


def describe_events(node: ir.Expr, r: Reader) -> Described | None:
    """Past events, or the things that had one role in them."""
    if past := _past(node, r):
        with r.scope(r.focus):
            return Described(r.type_of(node)).add(f"{past[1]} in which {enclosed(happening(past[0], r, 'past'))}")
    if isinstance(node, ir.Field) and (past := _past(node.items, r)) and (types := r.type_of(node)) != NUMBER:
        (pattern, when), one = past, ir.Var("#one")
        test = combine("and", (ir.Among(ir.Field(ir.Var(pattern.var), node.name), one), pattern.test))
        with r.scope(one):
            said = happening(replace(pattern, test=test), r, "past")
        return Described(types).add(f"for which ({said} {when})")
    return None


@wording(ir.Field)
def _field(node: ir.Field, r: Reader) -> str:
    match node:
        case ir.Field(_, "#next" | "#previous"):
            return all_of(node, r)
        case ir.Field(ir.Filter(events, _, ir.Among(ir.Const(("#create" | "#elsewhere",)), _)), "#subject") if (
            events in r.names
        ):
            return r.say(events)
        case ir.Field(items) if r.type_of(node) != NUMBER and (involved := describe_events(node, r)):
            return f"the {involved.words(r, plural=True)}"
        case ir.Field(items, "#amount") if r.is_plural(items):
            return total(items, r) or f"the total amount of {r.tight(items)}"
        case ir.Field(items, "#amount" | "#attempted" as name):
            return f"the {FIELDS.get(name, 'amount')} of {r.tight(items)}"
        case ir.Field(items, "to" | "from" as name):
            return r.of(items, "destination" if name == "to" else "origin")
    noun = FIELDS.get(node.name, node.name.removeprefix("#"))
    return r.of(node.items, add_s(noun) if r.is_plural(node) and " " not in noun else noun)
