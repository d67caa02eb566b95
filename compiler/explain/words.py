"""What a read-back knows as it goes: what each name is called, its type, and how to inflect the game's words."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ...dsl.words import Lexicon, add_s, drop_s, ends_in_s, listed, third_person
from ..model import ir
from ..model.builtins import PLACE
from ..model.program import EFFECT, FACES, GAME, GAME_ITEM, NUMBER, PART, SQUARE, Program, Role, Routine, Type, event_id
from ..model.trees import find, names_set

_Wording = TypeVar("_Wording", bound=Callable[..., Any])
# For each class of node, its words: a list of steps for an effect, and a string for anything else.
WORDINGS: dict[type[ir.Node], Callable[[Any, Reader], Any]] = {}

RELATIONS = {"=": "exactly", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
FIELDS = {
    "#type": "printed name",
    "#place": "zone",
    "#slot": "place in its zone",
    "#removed": "count of removed things",
    "#temporary": "count of temporary effects",
    "#bought": "number of purchases",
    "#attempted": "attempted amount",
    "#prevented": "prevented amount",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ENGINE_NOUNS = {
    NUMBER: "number",
    FACES: "face",
    PART: "part",
    EFFECT: "lasting effect",
    PLACE: "zone",
    GAME: "game",
}
_EVENT = event_id("")


def wording(*classes: type[ir.Node]) -> Callable[[_Wording], _Wording]:
    def register(function: _Wording) -> _Wording:
        WORDINGS.update(dict.fromkeys(classes, function))
        return function

    return register


class Step(NamedTuple):
    """One thing said, and the steps that it governs."""

    text: str
    inner: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Name:
    text: str
    type: Type = frozenset()
    plural: bool = False
    # For a name that only stands in for a value: that value, which is said in its place.
    value: ir.Expr | None = None


def ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else f"number {number}"


def joined(*words: str) -> str:
    return " ".join(filter(None, words))


def is_generated(name: str) -> bool:
    return name.startswith(("%", "#"))


def is_enclosed(text: str) -> bool:
    """Whether one pair of brackets holds all of it."""
    depth = 0
    for at, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if not depth:
            return at == len(text) - 1 and at > 0
    return False


def enclosed(text: str) -> str:
    return text if is_enclosed(text) else f"({text})"


def tight(text: str) -> str:
    """Bracket a phrase if the words after it could be taken for a part of it."""
    loose = re.search(r",| (and|or|with|without|that|which|whose|where|than|plus|minus|times|by|among|from|to) ", text)
    return enclosed(text) if loose else text


class Reader(ABC):
    """`roots` are all the trees that share names, such as the lines of one card.

    Things, conditions and events nest in one another, so each reaches the later ones through the abstract methods.
    """

    def __init__(self, program: Program, roots: Iterable[ir.Node] = ()) -> None:
        self.program = program
        self.uses = Counter(node.name for node in find(ir.Var, *roots))
        self.names: dict[ir.Expr, Name] = {}
        # The item that the innermost description is about, which is "it".
        self.focus: ir.Expr | None = None
        self.lexicon = Lexicon()

    @abstractmethod
    def qualify(self, described: Described, var: str, test: ir.Expr) -> None: ...

    @abstractmethod
    def describe_events(self, node: ir.Expr) -> Described | None: ...

    @abstractmethod
    def happened(self, events: ir.Expr) -> str: ...

    def say(self, node: ir.Node) -> str:
        if isinstance(node, ir.Expr):
            if node == self.focus:
                return "it"
            if name := self.names.get(node):
                return self.say(name.value) if name.value else name.text
        said = self._word(node)
        return said if isinstance(said, str) else inline(said)

    def steps(self, *effects: ir.Node | None) -> list[Step]:
        steps: list[Step] = []
        for effect in filter(None, effects):
            said = self.say(effect) if isinstance(effect, ir.Expr) and effect in self.names else self._word(effect)
            steps += [Step(said)] if isinstance(said, str) else said
        return steps

    def _word(self, node: ir.Node) -> Any:
        known = next(cls for cls in type(node).__mro__ if cls in WORDINGS)
        return WORDINGS[known](node, self)

    def tight(self, node: ir.Expr) -> str:
        name = self.names.get(node)
        return self.say(node) if name and not name.value else tight(self.say(node))

    def plain(self, node: ir.Expr) -> ir.Expr:
        name = self.names.get(node)
        return self.plain(name.value) if name and name.value else node

    @contextmanager
    def scope(self, focus: ir.Expr | None = None) -> Iterator[None]:
        saved = dict(self.names), self.focus
        self.focus = focus
        try:
            yield
        finally:
            self.names, self.focus = saved

    def call(self, value: ir.Expr, article: str, noun: str, types: Type, plural: bool = False) -> str:
        """Give a value a name that nothing else in reach has. If that needs telling, the words that tell it."""
        taken = {name.text for other, name in self.names.items() if other != value}
        texts = [f"{article} {noun}", *(f"the {ordinal(n)} {noun}" for n in range(2, len(taken) + 3))]
        text = next(each for each in texts if each not in taken)
        self.names[value] = Name(text, types, plural)
        return "" if text == texts[0] else f'(call it "{text}")'

    def forget(self, *nodes: ir.Node) -> None:
        """Free the words of the generated names that are not used beyond these nodes."""
        inside = Counter(node.name for node in find(ir.Var, *nodes))
        for name in names_set(*nodes):
            if is_generated(name) and inside[name] >= self.uses[name]:
                self.names.pop(ir.Var(name), None)

    def call_member(self, var: str, items: ir.Expr) -> str:
        types = self.type_of(items)
        return self.call(ir.Var(var), "that", self.noun(types), types)

    def name_roles(self, roles: Iterable[Role]) -> None:
        for role in roles:
            text = role.name if len(role.name) == 1 else f"the {role.name}"
            self.names[ir.Var(role.name)] = Name(text, role.type, role.group)

    # Types

    def noun(self, types: Type, plural: bool = False) -> str:
        kinds = self.program.kinds
        inside = [kind for kind in kinds.values() if kind.id in types - GAME]
        nouns = [kind.name for kind in inside if not any(parent in types for parent in kind.parents)]
        if types in _ENGINE_NOUNS:
            nouns = [_ENGINE_NOUNS[types]]
        elif self.routines(types):
            nouns = ["event"]
        elif not nouns or (nouns[1:] and types >= self.program.things):
            nouns = ["thing"]
        nouns = [*map(add_s, nouns)] if plural else nouns
        return listed([*nouns[:3], f"{len(nouns) - 3} others"] if len(nouns) > 8 else nouns, "or")

    def routines(self, types: Type) -> list[Routine]:
        names = (each.removeprefix(_EVENT) for each in sorted(types) if each.startswith(_EVENT))
        return [self.program.routines[name] for name in names if name in self.program.routines]

    def is_zoned(self, types: Type) -> bool:
        return any(zone.holds & types for zones in self.program.zones.values() for zone in zones)

    def type_of(self, node: ir.Expr) -> Type:
        if name := self.names.get(node):
            return name.type
        program, nothing = self.program, frozenset[str]()
        match node:
            case ir.All(types) | ir.Catalogue(types):
                return types
            case ir.Filter(items, var, test):
                types = self.type_of(items)
                for each in test.tests if isinstance(test, ir.Logic) and test.op == "and" else (test,):
                    if isinstance(each, ir.Among) and each.items == ir.Var(var):
                        group = self.type_of(each.group)
                        types = types & group or group or types
                return types
            case ir.Pick(items) | ir.Extreme(items) | ir.Share(items) | ir.Combine("without", items):
                return self.type_of(items)
            case ir.Combine(_, left, right):
                return self.type_of(left) | self.type_of(right)
            case ir.Cases(cases):
                return nothing.union(*(self.type_of(value) for _, value in cases))
            case ir.Either(_, ways):
                return self.type_of(ways[0])
            case ir.Contents(ir.Place(_, zone)):
                return nothing.union(*(each.holds for each in program.zones.get(zone, ())))
            case ir.Attribute(_, attribute) if attribute in program.attributes:
                return program.attributes[attribute].target or NUMBER
            case ir.Call(definition) if definition in program.definitions:
                return program.definitions[definition].type
            case ir.Steps():
                return program.attributes[SQUARE].target
            case ir.History(pattern):
                return frozenset(map(event_id, pattern.routines))
            case ir.Current(period):
                return program.periods.get(period) or GAME
            case ir.Field(items, field):
                return self._field_type(items, field)
            case ir.Const(value):
                return GAME if node == GAME_ITEM else nothing if isinstance(value, tuple) else NUMBER
            case ir.Dice() | ir.Arithmetic() | ir.Rounded() | ir.Count() | ir.Total() | ir.Symbols():
                return NUMBER
            case ir.Unknown() | ir.ChosenNumber() | ir.Distance() | ir.Printed():
                return NUMBER
        classes: dict[type, Type] = {ir.Parts: PART, ir.Roll: FACES, ir.Place: PLACE}
        return classes.get(type(node), nothing)

    def _field_type(self, items: ir.Expr, field: str) -> Type:
        if field in ("#amount", "#attempted", "#prevented", "#position", "#capacity", "#bought", "#column", "#row"):
            return NUMBER
        if field in ("#slot", "#place"):
            return NUMBER if field == "#slot" else PLACE
        match items:
            case ir.Filter(_, _, ir.Among(ir.Const(("#elsewhere",)), _)) if field == "#subject":
                return frozenset[str]().union(*(zone.holds for zones in self.program.zones.values() for zone in zones))
        if field in ("#next", "#previous", "#neighbours"):
            return self.type_of(items)
        return frozenset[str]().union(
            *(
                role.type
                for routine in self.routines(self.type_of(items))
                for at, role in enumerate(routine.roles)
                if role.name == field or (field == "#subject" and at == routine.subject)
            )
        )

    def is_plural(self, node: ir.Expr) -> bool:
        """Whether a verb after it goes without its -s."""
        if node == self.focus:
            return False
        if name := self.names.get(node):
            return self.is_plural(name.value) if name.value else name.plural
        match node:
            case ir.Pick():
                return node.most != ir.ONE
            case ir.Call(definition):
                return self.program.definitions[definition].plural
            case ir.Attribute(_, attribute):
                return attribute in self.program.attributes and self.program.attributes[attribute].plural
            case ir.Field(ir.Filter(events, _, ir.Among(ir.Const(("#create",)), _))) if events in self.names:
                return self.is_plural(events)
            case ir.Field(ir.YOU, "#owner" | "#controller" | "#place" | "#type"):
                return False
            case ir.Field(items, field):
                return field in ("#targets", "#occupants", "#neighbours") or (
                    self.type_of(node) != NUMBER and self.is_plural(items)
                )
        groups = ir.All | ir.Filter | ir.Extreme | ir.Contents | ir.Combine | ir.History | ir.Parts | ir.Roll
        return node == ir.YOU or isinstance(node, groups | ir.Steps)

    # Inflection

    @cached_property
    def _uncounted(self) -> set[str]:
        """Numbers, and nouns that a header leaves without an -s after a number slot."""
        declared = (routine for routine in self.program.routines.values() if routine.block)
        numbers = {name for name, attribute in self.program.attributes.items() if attribute.sort == "number"}
        return numbers | {role.unit for routine in declared for role in routine.roles}

    def unit(self, unit: str, one: bool = False) -> str:
        """A noun that is counted takes an -s only if the game's own text gives it one."""
        head, _, last = unit.rpartition(" ")
        if not last or ends_in_s(last):
            return joined(head, drop_s(last) if one else last)
        if unit in self._uncounted:
            return unit
        return joined(head, add_s(last) if not one and add_s(last).lower() in self.program.spellings else last)

    def past(self, verb: str, participle: bool = False) -> str:
        forms = self.lexicon.past_forms(verb)[participle]
        # Only a short verb doubles its last letter.
        return forms[-1] if len(re.findall("[aeiou]+", verb)) == 1 else forms[0]

    def verb(self, verb: str, plural: bool, mood: str = "") -> str:
        """`mood` is "not", "past", "tries", or a word such as "would" that goes before the verb."""
        base = "be" if verb == "are" else drop_s(verb)
        if mood == "past":
            return "were" if base == "be" and plural else self.past(base)
        if mood == "not":
            return f"{self.verb(base, plural)} not" if base == "be" else f"{self.verb('do', plural)} not {base}"
        if mood:
            return f"{self.verb('try', plural)} to {base}" if mood == "tries" else f"{mood} {base}"
        irregular = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do"), "go": ("goes", "go")}
        return irregular.get(base, (third_person(base), base))[plural]

    def clause(self, subject: ir.Expr, verb: str, rest: str = "", mood: str = "") -> str:
        return joined(self.tight(subject), self.verb(verb, self.is_plural(subject), mood), rest)

    def player(self, who: ir.Expr, verb: str, rest: str = "", mood: str = "") -> str:
        """A clause whose subject is the players if it is nobody in particular."""
        if who in (ir.NOBODY, GAME_ITEM):
            return joined("the players", self.verb(verb, True, mood), rest)
        return self.clause(who, verb, rest, mood)

    def of(self, holder: ir.Expr, noun: str) -> str:
        if holder == GAME_ITEM:
            return f"the game's {noun}"
        text = self.say(holder)
        if text in ("you", "it"):
            return f"{'your' if text == 'you' else 'its'} {noun}"
        if len(text.split()) <= 3 and not text.endswith(("s", ")", "'")) and text not in ("this", "nothing"):
            return f"{text}'s {noun}"
        return f"the {noun} of {self.tight(holder)}"


def inline(steps: Iterable[Step]) -> str:
    """Square brackets show what each step governs."""
    return "; ".join(joined(step.text, f"[{inline(step.inner)}]" if step.inner else "") for step in steps) or "nothing"


def outline(steps: Iterable[Step], depth: int = 0) -> Iterator[str]:
    """A line for each step. Indentation shows what each governs."""
    for step in steps:
        text = "  " * depth + re.sub(r"^\(*.", lambda start: start[0].upper(), step.text)
        if len(step.inner) == 1 and not step.inner[0].inner:
            yield f"{text}: {step.inner[0].text}."
        else:
            yield text + (":" if step.inner else ".")
            yield from outline(step.inner, depth + 1)


@dataclass
class Described:
    """A noun with its adjectives and what follows it. In a qualifier, a verb is given for one and for several."""

    type: Type
    noun: str = ""
    adjectives: list[str] = field(default_factory=list)
    qualifiers: list[tuple[str, str]] = field(default_factory=list)

    def add(self, qualifier: str, for_several: str = "") -> Described:
        self.qualifiers.append((qualifier, for_several or qualifier))
        return self

    def words(self, r: Reader, plural: bool = False) -> str:
        noun = (add_s(self.noun) if plural else self.noun) if self.noun else r.noun(self.type, plural)
        if " or " in noun and (self.adjectives or self.qualifiers):
            noun = enclosed(noun)
        where = [each for each, _ in self.qualifiers[:1] if each.startswith("in ")]
        rest = ", and ".join(each[plural] for each in self.qualifiers[len(where) :])
        return joined(*self.adjectives, noun, *where, rest)
