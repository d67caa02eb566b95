"""`invariant NAME: ...` says what must always hold. It is kept as a define that is a condition."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Tokens, span_of
from ..declare.blocks import Entry, name_of, need_name
from ..declare.kinds import duplicate
from ..english.vocabulary import Vocabulary
from ..model import ir
from ..model.program import Definition
from ..model.trees import combine
from .bodies import condition
from .scope import Scope

_EXAMPLE = "invariant Solvent: Every player with a loan has 1 or more coins."


def claim_invariants(entries: Sequence[Entry]) -> None:
    """The word is no keyword in a game that has a kind of that name."""
    if not any(
        each.block.sort == "kind" and each.head and each.head[0].text.lower() == "invariant" for each in entries
    ):
        for entry in (
            x for x in entries if x.block.sort == "card" and x.header and x.header[0].text.lower() == "invariant"
        ):
            entry.head = entry.header[1:]
            entry.block.sort, entry.block.name = "invariant", name_of(entry.head) or "invariant"


def compile_invariant(entry: Entry, words: Vocabulary) -> None:
    block, known = entry.block, words.program.definitions
    name = f"invariant {need_name(entry, entry.head, _EXAMPLE)}"
    if name in known:
        raise duplicate(block.name, block.span, known[name].block.span)
    tests = []
    for line in (each for top in entry.lines for each in top.walk()):
        if line.error:
            raise TextError(line.error)
        tests += [condition(_of_all(sentence, words), Scope(words, block)) for sentence in line.sentences]
    if not tests:
        raise problem("syntax", "This invariant says nothing.", block.span, f"Write: {_EXAMPLE}")
    value: ir.Expr = combine("and", tests)
    known[name] = Definition(name, block, (), "condition", value)


def _of_all(sentence: Tokens, words: Vocabulary) -> Tokens:
    """In a law, "a player has ..." is said of every player."""
    first = sentence[0]
    if first.text.lower() in ("if", "when", "whenever", "while"):
        hint = f"Say it of all that it is about, as in '{_EXAMPLE.partition(': ')[2]}'"
        raise problem("no-phrase", f"An invariant cannot start with '{first.text}'.", span_of(sentence), hint)
    return (first._replace(text="every"), *sentence[1:]) if first.text.lower() in ("a", "an", "any") else sentence
