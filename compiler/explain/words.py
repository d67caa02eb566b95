"""How a node is given its words, and what a read-back knows as it goes: what each value is called."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from ...dsl.words import Lexicon, listed, with_article
from ..model import ir
from ..model.program import GAME_ITEM, NUMBER, Program, Routine, Type
from ..model.trees import find
from .nouns import Nouns, plural_of
from .sorts import Sort, Sorts
from .tidy_values import reads

_Wording = TypeVar("_Wording", bound=Callable[..., Any])
# For each class of node, its words: a list of steps for an effect, and a string for anything else.
WORDINGS: dict[type[ir.Node], Callable[[Any, Reader], Any]] = {}

RELATIONS = {"=": "exactly", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_LETTERS = "ABCDEFGHJKLM"
_QUALIFIED = re.compile(r"\w (with|without|that|other than|controlled by|for which) ")
_LOOSE = re.compile(r",| (and|or|plus|minus|times|divided|if) ")


def wording(*classes: type[ir.Node]) -> Callable[[_Wording], _Wording]:
    """The words must compile back to the node. They are given the tree as `tidy.tidied` leaves it."""

    def register(function: _Wording) -> _Wording:
        WORDINGS.update(dict.fromkeys(classes, function))
        return function

    return register


class Step(NamedTuple):
    """One thing said, and the steps that it governs."""

    text: str
    inner: tuple[Step, ...] = ()


class Style(NamedTuple):
    """How much is spelt out: `names` for pronouns, `brackets` round every phrase, and no `explicit` idiom."""

    names: bool = False
    brackets: bool = False
    explicit: bool = False


@dataclass(frozen=True)
class Name:
    text: str
    type: Type = frozenset()
    plural: bool = False
    # For a name that only stands in for a value: that value, which is said in its place.
    value: ir.Expr | None = None
    is_pronoun: bool = False
    # What it is called once `text` has introduced it.
    later: Name | None = None


class Predicate(NamedTuple):
    """Something said of one subject. As an `adjective` it can also stand before a noun, and as a `qualifier` after."""

    subject: ir.Expr
    verb: str
    rest: str
    adjective: bool = False
    qualifier: str = ""


class _Mention(NamedTuple):
    value: ir.Expr
    type: Type
    sentence: int


def ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else f"number {number}"


def joined(*words: str) -> str:
    return " ".join(filter(None, words))


def is_generated(name: str) -> bool:
    return name.startswith(("%", "#"))


def _outside_brackets(text: str) -> str:
    count = 1
    while count:
        text, count = re.subn(r'\([^()]*\)|"[^"]*"', "_", text)
    return text


def enclosed(text: str) -> str:
    return text if text.startswith("(") and _outside_brackets(text) == "_" else f"({text})"


def tight(text: str) -> str:
    """Bracket a phrase if the words after it could be taken for a part of it."""
    return enclosed(text) if _LOOSE.search(_outside_brackets(text)) else text


def under(text: str, inner: Iterable[Step]) -> Step:
    return Step(text, tuple(inner) or (Step("nothing happens"),))


class Reader(Nouns, ABC):
    """`roots` are all the trees that share names, and `given` the names that they do not bind themselves.

    `must_name` are the values for which an earlier try found that a pronoun will not do. Things, conditions and events
    nest in one another, so each reaches the later ones through the abstract methods.
    """

    def __init__(
        self,
        program: Program,
        roots: Iterable[ir.Node] = (),
        given: Mapping[str, Sort] | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        super().__init__(program, lexicon)
        roots = [*roots]
        self.sorts, self.uses, self.style = Sorts(program, given or {}, roots), reads(*roots), Style()
        self.names: dict[ir.Expr, Name] = {}
        self.must_name: set[ir.Expr] = set()
        self.said: Counter[ir.Expr] = Counter()
        # The items that the descriptions around these words are about, outermost first.
        self.in_question: list[ir.Expr] = []
        self.is_claiming = self.is_in_a_cost = False
        # Whom a command, or a define that speaks of "you", would be about.
        self.you: ir.Expr = ir.YOU
        # The clause that "this way" would mean, and the number of each that has one.
        self.last_clause: ir.Expr | None = None
        self.step_numbers: dict[ir.Expr, int] = {}
        # For each clause, the ways in which later text speaks of the things that it dealt with.
        self.made_by: dict[ir.Expr, list[ir.Field]] = {}
        for each in dict.fromkeys(find(ir.Field, *roots)):
            if isinstance(each.items, ir.Filter) and each.name == "#subject":
                self.made_by.setdefault(each.items.items, []).append(each)
        self._mentions: list[_Mention] = []
        self._sentence = 0
        self._given_out: Counter[bool] = Counter()

    @abstractmethod
    def qualify(self, described: Described, var: str, test: ir.Expr) -> None: ...

    @abstractmethod
    def describe_events(self, node: ir.Expr) -> Described | None: ...

    @abstractmethod
    def happened(self, events: ir.Expr, denied: bool) -> str: ...

    @abstractmethod
    def did(self, test: ir.Expr) -> Predicate | None: ...

    def say(self, node: ir.Node) -> str:
        if isinstance(node, ir.Expr) and (name := self.names.get(node)):
            return self.say(name.value) if name.value else self._called(node, name)
        if isinstance(node, ir.Expr) and node in self.in_question:
            types, inner = self.type_of(node), self.in_question[self.in_question.index(node) + 1 :]
            is_outer = any(types & self.type_of(each) for each in inner)
            return joined("the", "outer" * is_outer, self.common_noun(types), "in question")
        said = self._word(node)
        return said if isinstance(said, str) else inline(said)

    def steps(self, *effects: ir.Node | None) -> list[Step]:
        steps: list[Step] = []
        for effect in filter(None, effects):
            self._sentence += 1
            said = self.say(effect) if isinstance(effect, ir.Expr) and effect in self.names else self._word(effect)
            steps += [Step(said)] if isinstance(said, str) else said
        return steps

    def _word(self, node: ir.Node) -> Any:
        known = next(cls for cls in type(node).__mro__ if cls in WORDINGS)
        return WORDINGS[known](node, self)

    def tight(self, node: ir.Expr) -> str:
        name = self.names.get(self.plain(node))
        is_closed = name and not name.later and not (self.style.brackets and name.text.startswith("the "))
        return self.say(node) if is_closed or node in self.in_question else self.held(self.say(node))

    def held(self, text: str) -> str:
        """A phrase as it stands within a longer one."""
        return enclosed(text) if self.style.brackets and " " in text else tight(text)

    def closed(self, text: str) -> str:
        """A noun phrase that ends a qualifier, so that its own qualifiers are not taken for further ones."""
        return enclosed(text) if _QUALIFIED.search(_outside_brackets(text)) else self.held(text)

    def plain(self, node: ir.Expr) -> ir.Expr:
        name = self.names.get(node)
        return self.plain(name.value) if name and name.value else node

    @contextmanager
    def scope(self, about: ir.Expr | None = None) -> Iterator[None]:
        """What is named within it is out of reach afterwards."""
        saved = dict(self.names), [*self._mentions], self.in_question, self.last_clause
        self.in_question = [*self.in_question, about] if about else self.in_question
        try:
            yield
        finally:
            self.names, self._mentions, self.in_question, self.last_clause = saved

    @contextmanager
    def claiming(self, is_claiming: bool = True) -> Iterator[None]:
        saved, self.is_claiming = self.is_claiming, is_claiming
        try:
            yield
        finally:
            self.is_claiming = saved

    # Naming

    def introduce(self, value: ir.Expr, types: Type, plural: bool = False) -> str:
        """Give later words a way to speak of a value. If that needs telling, the words that tell it."""
        noun = self.common_noun(types)
        noun = plural_of(noun) if plural else noun
        self.mention(value, types)
        is_named = self.style.names or value in self.must_name or not types & self.program.things
        if not is_named or (isinstance(value, ir.Var) and not self.uses[value.name]):
            self.names[value] = Name(f"{'those' if plural else 'that'} {noun}", types, plural, is_pronoun=True)
            return ""
        word = noun.split()[0 if " of " in noun else -1]
        self.names[value] = Name(f"{word.capitalize() if word.isalpha() else 'Thing'} {self._letter()}", types, plural)
        return f"(call {'them' if plural else 'it'} {self.names[value].text})"

    def introduce_in_place(self, value: ir.Expr, words: str, types: Type, plural: bool = False) -> None:
        """These words stand for it the first time that it is said."""
        note = self.introduce(value, types, plural)
        self.names[value] = Name(joined(tight(words) if note else words, note), types, plural, later=self.names[value])

    def name_number(self, value: ir.Expr) -> str:
        self.names[value] = Name(self._letter(is_number=True), NUMBER)
        return self.names[value].text

    def _letter(self, is_number: bool = False) -> str:
        letters = "XYZ" if is_number else _LETTERS
        rounds, at = divmod(self._given_out[is_number], len(letters))
        self._given_out[is_number] += 1
        return letters[at] + (str(rounds + 1) if rounds else "")

    def mention(self, value: ir.Expr, types: Type) -> None:
        self._mentions.append(_Mention(value, types, self._sentence))

    def _called(self, value: ir.Expr, name: Name) -> str:
        self.said[value] += 1
        if name.later:
            self.names[value] = name.later
        if name.is_pronoun:
            own = max((at for at, each in enumerate(self._mentions) if each.value == value), default=0)
            since = self._mentions[own].sentence if self._mentions else 0
            rivals = {x.value for x in self._mentions if x.sentence >= since and x.type & name.type}
            rivals = {each for each in rivals if not self._is_alike(each, value)}
            self.must_name |= rivals | {value} if rivals else set()
        if value not in (ir.YOU, ir.THIS):
            self.mention(value, name.type)
        return name.text

    def _is_alike(self, one: ir.Expr, other: ir.Expr) -> bool:
        """The things that a clause made are the same, though each mention of them has a node of its own."""
        return one == other or any(one in each and other in each for each in self.made_by.values())

    def gathered(self, names: Iterable[str]) -> None:
        """After a loop, what each pass named is spoken of all together."""
        for value in map(ir.Var, names):
            if (name := self.names.get(value)) and not name.plural:
                text = f"those {plural_of(name.text.removeprefix('that '))}" if name.is_pronoun else name.text
                self.names[value] = replace(name, text=text, plural=True)

    # Types and agreement

    def routines(self, types: Type) -> list[Routine]:
        return self.sorts.routines(types)

    def is_zoned(self, types: Type) -> bool:
        return bool(self.sorts.zoned & types)

    def type_of(self, node: ir.Expr) -> Type:
        name = self.names.get(node)
        return name.type if name and name.type else self.sorts.type_of(node)

    def is_plural(self, node: ir.Expr) -> bool:
        """Whether it may be several things."""
        if name := self.names.get(node):
            return self.is_plural(name.value) if name.value else name.plural
        if isinstance(node, ir.Field | ir.Filter) and node.items in self.names:
            return self.is_plural(node.items) or (self.sorts.is_plural(node) and not self.sorts.is_plural(node.items))
        return node not in self.in_question and self.sorts.is_plural(node)

    def is_settled(self, node: ir.Expr) -> bool:
        """Whether its words only point at it. Any others are worked out, and a test of them asks that there be any."""
        return isinstance(node := self.plain(node), ir.Var | ir.Const | ir.Current) or node in self.names

    def whole(self, node: ir.Expr) -> str:
        """Words for just this value, where others would be about each of its things, or would need there to be one."""
        if self.is_plural(node) or (self.is_claiming and self.style.explicit and not self.is_settled(node)):
            return f"({self.tight(node)} taken together)"
        return self.tight(node)

    def clause(self, subject: ir.Expr, verb: str, rest: str = "", mood: str = "") -> str:
        who, manner = (subject.who, subject.manner) if isinstance(subject, ir.InSecret) else (subject, "")
        plural = self.plain(who) == ir.YOU or self.is_plural(who)
        return joined(self.tight(who), manner, self.verb(verb, plural, mood), rest)

    def player(self, who: ir.Expr, verb: str, rest: str = "", mood: str = "") -> str:
        """A clause whose subject is the players if it is nobody in particular."""
        if who in (ir.NOBODY, GAME_ITEM):
            return joined(self.players, self.verb(verb, True, mood), rest)
        return self.clause(who, verb, rest, mood)

    @property
    def players(self) -> str:
        return "the players together" if self.has_kind("player") else "the players"

    def of(self, holder: ir.Expr, noun: str, words: str = "") -> str:
        """`words` are those for the holder, if not its usual ones."""
        text = words or self.whole(holder)
        if text == "you":
            return f"your {noun}"
        is_short = text.count(" ") < 2 or (holder in self.names and "(" not in text) or text.count("'s") == 1
        if is_short and not text.endswith(("s", ")", "'", '"')) and text.count(" ") < 4:
            return f"{text}'s {noun}"
        return f"the {noun} of {text}"


def inline(steps: Iterable[Step]) -> str:
    """On one line, for a message. Square brackets show what each step governs."""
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
    """A noun with its adjectives, `where` it is looked for, and what follows, each for one thing and for several.

    The things are known to be `within` some types, so the noun need only tell them from the rest of those.
    """

    type: Type
    noun: str = ""
    adjectives: list[str] = field(default_factory=list)
    qualifiers: list[tuple[str, str]] = field(default_factory=list)
    where: str = ""
    within: Type | None = None
    excepted: list[str] = field(default_factory=list)
    ranks: list[str] = field(default_factory=list)

    def add(self, qualifier: str, for_several: str = "") -> Described:
        self.qualifiers.append((qualifier, for_several or qualifier))
        return self

    def nominal(self, r: Reader, plural: bool = False) -> str:
        noun = plural_of(self.noun) if plural and self.noun else self.noun or r.noun(self.type, plural, self.within)
        return joined(*self.adjectives, noun)

    def words(self, r: Reader, plural: bool = False) -> str:
        others = listed(self.excepted)
        others = others and f"other than {enclosed(others) if self.excepted[1:] else others}"
        qualifiers = (each[plural] for each in self.qualifiers)
        if r.style.brackets and not self.noun and " or " in (either := r.noun(self.type, within=self.within)):
            wider = replace(self, noun=r.common_noun(self.type), qualifiers=[*self.qualifiers])
            return wider.add(f"that is ({with_article(either)})", f"that are ({with_article(either)})").words(r, plural)
        return joined(self.nominal(r, plural), self.where, others, *qualifiers, ", then ".join(self.ranks))
