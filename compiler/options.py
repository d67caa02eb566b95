"""`replace` and `extend`: how an option changes a block of the game that it is added to."""

from __future__ import annotations

from ..dsl.diagnostics import problem
from ..dsl.syntax import split_on
from .blocks import Entry, name_of
from .hints import did_you_mean
from .vocabulary import Vocabulary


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


def apply_changes(entries: list[Entry], words: Vocabulary) -> list[Entry]:
    """The entries that are left once each change has taken its place. Replacing a rule replaces all its readings."""
    changes = [entry for entry in entries if entry.change]
    kept = [entry for entry in entries if not entry.change]
    identities = {entry: _identity(entry, words) for entry in entries} if changes else {}
    for change in changes:
        reading = change.block.reading
        targets = [
            each for each in kept if identities[each] == identities[change] and reading in ("", each.block.reading)
        ]
        if not targets:
            names = [each.block.name for each in kept if each.block.sort == change.block.sort]
            hint = did_you_mean(change.block.name, names, f"Leave out '{change.change}' to declare a new one.")
            message = f"There is no '{change.block.name}' to {change.change}."
            words.report(change.block, problem("unknown-word", message, change.block.span, hint))
            change.block.sort = "unknown"
        elif change.change == "extend":
            for target in targets:
                target.lines = [*target.lines, *change.lines]
                target.errors += change.errors
                target.block.lines += change.block.lines
            change.block.name, change.block.sort = targets[0].block.name, "extension"
        else:
            kept = [change if each is targets[0] else each for each in kept if each not in targets[1:]]
            for target in targets:
                words.program.blocks.remove(target.block)
    return kept
