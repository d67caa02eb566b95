"""Read IR back as English. The words come from the IR alone, so they show what the text was taken to mean."""

from __future__ import annotations

import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Protocol, TypeVar, runtime_checkable

from ...dsl.words import Lexicon
from ..model import ir
from ..model.program import Program
from ..model.trees import children
from . import history
from .conditions import qualify
from .sorts import Sort
from .tidy import tidied
from .words import Described, Name, Predicate, Reader, Step, Style, inline, is_generated, joined, under, wording

_T = TypeVar("_T")
_N = TypeVar("_N", bound=ir.Node)

# Importing a module registers its wordings.
for _module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    importlib.import_module(f"{__package__}.{_module.name}")


class WholeReader(Reader):
    def qualify(self, described: Described, var: str, test: ir.Expr) -> None:
        qualify(described, var, test, self)

    def describe_events(self, node: ir.Expr) -> Described | None:
        return history.describe_events(node, self)

    def happened(self, events: ir.Expr, denied: bool) -> str:
        return history.happened(events, denied, self)

    def did(self, test: ir.Expr) -> Predicate | None:
        return history.did(test, self)


@dataclass
class Setting:
    """Where some text stands: the `names` that it is given, with their words."""

    program: Program
    names: Mapping[ir.Expr, Name] = field(default_factory=dict)
    lexicon: Lexicon | None = None
    you: ir.Expr = ir.YOU

    @property
    def given(self) -> dict[str, Sort]:
        return {
            value.name: Sort(x.type, x.plural)
            for value, x in self.names.items()
            if isinstance(value, ir.Var) and x.type
        }

    def read(self, roots: Sequence[_N], say: Callable[[Reader, Sequence[_N]], _T], style: Style | None = None) -> _T:
        """What `say` makes of the tidied trees. It is said again once it is known which things need names."""
        trees, must_name = tidied(roots, self.program, self.given), set[ir.Expr]()
        while True:
            r = WholeReader(self.program, trees, self.given, self.lexicon)
            r.names, r.must_name, r.style = dict(self.names), set(must_name), style or Style()
            r.you = self.you
            said = say(r, trees)
            if r.must_name == must_name:
                return said
            must_name = r.must_name


@runtime_checkable
class _Unfinished(Protocol):
    """A meaning that is not yet IR, such as a description."""

    def as_node(self) -> ir.Node: ...


def read_back(meaning: object, program: Program, names: Mapping[ir.Expr, str] | None = None) -> str:
    """Any node, description, or list of those, on one line. `names` are the words for what earlier text named."""
    nodes = [*_nodes(meaning)]
    known = {value: Name(f"'{text}'") for value, text in (names or {}).items() if _is_unnamed(value)}
    words = Setting(program, known).read(nodes, lambda r, trees: r.steps(*trees), Style(brackets=names is not None))
    return inline(words) if nodes else str(meaning)


def _is_unnamed(value: ir.Expr) -> bool:
    return isinstance(value, ir.Var) and is_generated(value.name)


def _nodes(meaning: object) -> Iterator[ir.Node]:
    if isinstance(meaning, ir.Node):
        yield meaning
    elif isinstance(meaning, _Unfinished):
        yield meaning.as_node()
    elif isinstance(meaning, list | tuple):
        # A define's case that always holds has nothing to say.
        for each in meaning:
            yield from (node for node in _nodes(each) if node != ir.TRUE)


@wording(ir.Node)
def _unworded(node: ir.Node, r: Reader) -> list[Step]:
    """A wrapper of the compiler's own reads as what it holds. Any other node still shows all that it says."""
    inner = list(children(node))
    if len(inner) == 1 and isinstance(node, ir.Effect) and type(node).__module__ != ir.__name__:
        return [under("the sentence before becomes", r.steps(*inner))]
    title = re.sub(r"(?<=.)(?=[A-Z])", " ", type(node).__name__).lower()
    values = [getattr(node, each.name) for each in fields(node) if each.compare] if is_dataclass(node) else []
    plain = [str(value) for value in values if isinstance(value, str | int) and not is_generated(str(value))]
    return [Step(joined(title, *plain), tuple(r.steps(*inner)))]
