"""`replace` and `extend`: how an option changes a block of its game, and a game one of a library."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import takewhile

from ...dsl.diagnostics import problem
from ...dsl.syntax import Line, Tokens, split_on
from ..english.hints import did_you_mean
from ..english.vocabulary import Vocabulary
from .attributes import is_attribute
from .blocks import Entry, field_name, name_of

_ALIKE = {"define": "kind", "to": "event", "action": "event"}


def _identity(entry: Entry, words: Vocabulary) -> tuple[object, ...]:
    """A block's sort and the words of its name, with slots left blank."""
    sort, head = entry.block.sort, entry.head
    if sort in ("rule", "ruling"):
        return sort, words.keys(entry.block.name)
    if sort not in ("card", "event", "to", "action", "define"):
        head = split_on(head, ",", "=", "is")[0]
    return sort, tuple(
        key for token in head for key in (("{}",) if token.sort == "braces" else words.keys(name_of((token,))))
    )


def _clash(entry: Entry, words: Vocabulary) -> tuple[object, ...]:
    """Equal for two blocks that a game cannot have both of."""
    sort, name = _identity(entry, words)
    return _ALIKE.get(entry.block.sort, sort), name


def apply_changes(entries: list[Entry], words: Vocabulary, libraries: Collection[str] = ()) -> list[Entry]:
    """The entries that are left once each change has taken its place, and the game's own blocks those of libraries."""
    shipped = [entry for entry in entries if entry.block.span.file in libraries]
    own = [entry for entry in entries if entry.block.span.file not in libraries]
    # What one library adds to a block holds for another's version of it too.
    in_order = sorted(shipped, key=lambda entry: entry.change == "extend")
    return _changed([*_not_shadowed(_changed(in_order, words), own, words), *own], words)


def _not_shadowed(shipped: list[Entry], own: list[Entry], words: Vocabulary) -> Iterator[Entry]:
    """A kind that the game declares again keeps what the library gives it, which the library's other blocks need."""
    rivals = (each for each in own if shipped and not each.change and each.head and each.block.sort != "card")
    claims = {_clash(each, words): each for each in rivals}
    lines = (line for each in own if each.block.sort != "card" for line in each.lines)
    attributes = {_attribute(line, words) for line in lines} if shipped else set()
    for entry in shipped:
        claim = claims.get(_clash(entry, words)) if entry.head else None
        # The game's status takes the place of a library's adjective.
        if entry.block.sort == "define" and entry.head[2:] and words.keys(entry.head[2:]) in attributes:
            words.program.blocks.remove(entry.block)
            continue
        if claim is None or (entry.block.sort, claim.block.sort) == ("kind", "define"):
            yield entry
            continue
        words.program.blocks.remove(entry.block)
        if entry.block.sort == "kind":
            said = {_attribute(line, words) for line in claim.lines} - {()}
            kept = [line for line in entry.lines if _attribute(line, words) not in said]
            claim.lines[:0], claim.block.lines = kept, (*kept, *claim.block.lines)


def _attribute(line: Line, words: Vocabulary) -> tuple[str, ...]:
    return words.keys(split_on(line.tokens[1:], ",", "=", "is")[0]) if is_attribute(line) else ()


def _row_named(change: Entry, rows: dict[str, Entry]) -> list[Entry]:
    """A row's kinds are not known yet, so it is found by the name at the end of the header."""
    names = (name_of(change.header[at:]).casefold() for at in range(1, len(change.header)))
    return [rows[name] for name in names if name in rows][:1]


def _extended(lines: list[Line], added: list[Line]) -> list[Line]:
    """An action's new requirements and costs come after its own, and before its body."""
    gates = [*takewhile(lambda line: field_name(line) in ("requires", "cost"), added)]
    end = max((at + 1 for at, line in enumerate(lines) if field_name(line) in ("requires", "cost")), default=0)
    return [*lines[:end], *gates, *lines[end:], *added[len(gates) :]]


def _kind_header(head: Tokens, added: Tokens) -> Tokens:
    """Its parents are those of both, and how many there are is the last thing said."""
    ends = [len(split_on(each, ",")[0]) for each in (head, added)]
    parents = added[len(split_on(added[: ends[1]], "is")[0]) : ends[1]]
    if parents and split_on(head[: ends[0]], "is")[1:]:
        parents = (parents[0]._replace(text="and"), *parents[1:])
    return *head[: ends[0]], *parents, *(added[ends[1] :] or head[ends[0] :])


def _changed(entries: list[Entry], words: Vocabulary) -> list[Entry]:
    """Replacing a rule replaces all its readings."""
    changes = [entry for entry in entries if entry.change]
    kept = [entry for entry in entries if not entry.change]
    rows = {entry.block.name.casefold(): entry for entry in kept if entry.in_table and changes}
    alike: dict[tuple[object, ...], list[Entry]] = {}
    sorts = {change.block.sort for change in changes}
    for entry in kept:
        if entry.block.sort in sorts and not entry.in_table:
            alike.setdefault(_identity(entry, words), []).append(entry)
    for change in changes:
        reading, same = change.block.reading, alike.setdefault(_identity(change, words), [])
        targets = [each for each in same if reading in ("", each.block.reading)] or _row_named(change, rows)
        if not targets:
            names = [each.block.name for each in kept if each.block.sort == change.block.sort]
            hint = did_you_mean(change.block.name, names, f"Leave out '{change.change}' to declare a new one.")
            message = f"There is no '{change.block.name}' to {change.change}."
            words.report(change.block, problem("unknown-word", message, change.block.span, hint))
            change.block.sort = "unknown"
        elif change.change == "extend":
            for target in targets:
                target.lines = _extended(target.lines, change.lines)
                target.added |= {line.span for line in change.lines}
                target.errors += change.errors
                if change.block.sort == "kind":
                    target.head = _kind_header(target.head, change.head)
                target.block.lines += change.block.lines
            change.block.name, change.block.sort = targets[0].block.name, "extension"
        else:
            change.change = ""
            kept = [change if each is targets[0] else each for each in kept if each not in targets[1:]]
            same[:] = [change, *(each for each in same if each not in targets)]
            for target in targets:
                words.program.blocks.remove(target.block)
                if target.in_table:
                    del rows[target.block.name.casefold()]
    return kept
