"""Read text back in the plainest words that compile to the same meaning, by compiling them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..dsl.diagnostics import TextError
from ..dsl.parser import parse, parse_line
from ..dsl.syntax import Line
from .declare.blocks import Entry
from .declare.forms import Header
from .elaborate.abilities import bearer_parts
from .elaborate.bodies import compile_definition, compile_routine
from .elaborate.scope import Scope
from .elaborate.sharing import own_parts
from .english.vocabulary import Vocabulary
from .explain.readback import Setting
from .explain.sameness import meaning
from .explain.things import any_of
from .explain.words import Name, Reader, Step, Style, outline
from .model import ir
from .model.program import GAME, NUMBER, Block, Definition, Kind, Role, Routine, Rule
from .model.trees import sequence, steps

_STYLES = (
    Style(),
    Style(brackets=True),
    Style(names=True),
    Style(explicit=True),
    Style(names=True, brackets=True),
    Style(names=True, brackets=True, explicit=True),
)
Lines = tuple[str, ...]


class Reading(NamedTuple):
    """The lines for each ability. If it `is_exact`, they compile together to what was read."""

    abilities: tuple[Lines, ...]
    is_exact: bool

    @property
    def text(self) -> str:
        return "\n".join(line for lines in self.abilities for line in lines)


def lines_of(said: Sequence[Step]) -> Lines:
    return tuple(outline(said or [Step("nothing happens")]))


def slot_names(roles: Sequence[Role]) -> dict[ir.Expr, Name]:
    def words(role: Role) -> str:
        return role.name if len(role.name) == 1 and role.type == NUMBER else f"the {role.name}"

    return {ir.Var(role.name): Name(words(role), role.type, role.group) for role in roles}


class Text(ABC):
    """All the text of one declaration."""

    def __init__(self, words: Vocabulary, block: Block, roots: Sequence[ir.Node], names: dict[ir.Expr, Name]) -> None:
        self.words, self.block, self.roots = words, block, roots
        self.setting = Setting(words.program, names, words.lexicon)

    @abstractmethod
    def _compile(self, lines: Sequence[Line], block: Block) -> Sequence[ir.Node]: ...

    def _say(self, r: Reader, trees: Sequence[ir.Node]) -> tuple[Lines, ...]:
        return tuple(lines_of(r.steps(each)) for each in trees)

    def said(self, style: Style) -> tuple[Lines, ...]:
        return self.setting.read(self.roots, self._say, style)

    def reading(self) -> Reading:
        tried: dict[tuple[Lines, ...], None] = {}
        for abilities in map(self.said, _STYLES):
            if abilities not in tried and self.is_meant_by((found := Reading(abilities, True)).text):
                return found
            tried[abilities] = None
        return Reading(next(iter(tried)), False)

    @cached_property
    def meaning(self) -> Hashable:
        return meaning(self.roots, self.words.program, self.setting.given)

    def is_meant_by(self, text: str) -> bool:
        try:
            return meaning(self.compiled(text), self.words.program, self.setting.given) == self.meaning
        except TextError:
            return False

    def compiled(self, text: str) -> Sequence[ir.Node]:
        """What other text would mean in its place. The game is left as it was."""
        block = replace(self.block, understood=True, reminders=())
        with _on_trial(self.words):
            return self._compile(parse(text, "read-back"), block)


@contextmanager
def _on_trial(words: Vocabulary) -> Iterator[None]:
    faults, spellings = words.program.diagnostics, words.grammar.spellings
    words.program.diagnostics, words.grammar.spellings = [], dict(spellings)
    try:
        yield
        if words.program.diagnostics:
            raise TextError(*words.program.diagnostics)
    finally:
        words.program.diagnostics, words.grammar.spellings = faults, spellings


def _this(kind: Kind, words: Vocabulary) -> str:
    """A game may have a meaning of its own for "this unit"."""
    noun = words.keys(kind.name)
    if not kind.is_card and noun in words.nouns and words.keys(f"this {kind.name}")[1:] == noun:
        return f"this {kind.name}"
    return _this(words.program.kinds[kind.parents[0]], words) if kind.parents else "this"


class KindText(Text):
    def __init__(self, words: Vocabulary, kind: Kind) -> None:
        names: dict[ir.Expr, Name] = {
            ir.THIS: Name(_this(kind, words), kind.type),
            ir.YOU: Name("you", words.owners(kind.type)),
        }
        super().__init__(words, kind.block, kind.parts, names)
        self.kind = kind

    def _compile(self, lines: Sequence[Line], block: Block) -> Sequence[ir.Node]:
        return own_parts(lines, replace(self.kind, block=block), self.words)


class RuleText(Text):
    def __init__(self, words: Vocabulary, rule: Rule) -> None:
        super().__init__(words, rule.block, rule.parts, {})

    def _compile(self, lines: Sequence[Line], block: Block) -> Sequence[ir.Node]:
        return bearer_parts(lines, Scope(self.words, block))


def _written(routine: Routine, described: int) -> ir.Effect:
    """Without what the header says of its first slots, or a convention says of targets."""
    opening = (each for each in steps(routine.opening)[described:] if not isinstance(each, ir.Aim))
    return sequence([*opening, routine.body])


class RoutineText(Text):
    def __init__(self, words: Vocabulary, routine: Routine, block: Block) -> None:
        described = sum(bool(role.pool or role.bounds) for role in routine.roles) * (routine.sort == "action")
        names = slot_names(routine.roles) | {ir.YOU: Name("you", words.program.things | GAME)}
        super().__init__(words, block, [_written(routine, described)], names)
        self.routine = routine
        self.setting.you = ir.YOU if routine.subject is None else ir.Var(routine.roles[0].name)

    def _compile(self, lines: Sequence[Line], block: Block) -> Sequence[ir.Node]:
        twin = replace(self.routine)
        compile_routine(Entry(block, (), [*lines]), Header(), twin, self.words)
        return [_written(twin, 0)]


class DefinitionText(Text):
    def __init__(self, words: Vocabulary, definition: Definition) -> None:
        super().__init__(words, definition.block, [definition.value], slot_names(definition.roles))
        self.definition = definition
        self.is_noun = not definition.roles and not definition.name.lower().startswith(("the ", "your "))

    def _say(self, r: Reader, trees: Sequence[ir.Node]) -> tuple[Lines, ...]:
        (value,) = trees
        assert isinstance(value, ir.Expr)
        cases = value.cases if isinstance(value, ir.Cases) and value.cases[0][0] != ir.TRUE else ((ir.TRUE, value),)
        said = []
        for at, (test, meant) in enumerate(cases):
            lead = f"if {r.held(r.say(test))}, " if test != ir.TRUE else "otherwise, " * bool(at)
            is_noun = self.is_noun and self.definition.sort == "things" and r.is_plural(meant)
            said.append(Step(lead + (any_of(meant, r) if is_noun else r.say(meant))))
        return (lines_of(said),)

    def _compile(self, lines: Sequence[Line], block: Block) -> Sequence[ir.Node]:
        twin, words = replace(self.definition), parse_line(self.definition.name, block.span).tokens
        compile_definition(Entry(block, (), [*lines]), Header([*(twin.roles or words)]), twin, self.words)
        return [twin.value]


def texts(words: Vocabulary) -> Iterator[Text]:
    """Of every card, kind, rule, verb and define that has any."""
    program = words.program
    yield from (KindText(words, kind) for kind in program.kinds.values() if kind.parts)
    yield from (RuleText(words, rule) for rule in program.rules if rule.parts)
    yield from (RoutineText(words, x, x.block) for x in program.routines.values() if x.block and x.block.understood)
    yield from (DefinitionText(words, each) for each in program.definitions.values() if each.block.understood)
