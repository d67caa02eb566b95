"""What differs between two versions of a game. The JSON of `diff` has the same names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...compiler.declare.blocks import field_name
from ..output.results import Finding
from .blocks import Edit, Printed, pair_up, printed_blocks
from .causes import Experiments, Reply, placeless, reply_of
from .versions import Version

Change = Literal["added", "removed", "changed"]
_Pair = tuple[Printed | None, Printed | None]


@dataclass(frozen=True)
class BlockChange:
    """`old` and `new` are its text. It is at `file` and `line` in the new version, or if removed, in the old."""

    name: str
    sort: str
    change: Change
    old: str | None
    new: str | None
    file: str
    line: int


@dataclass(frozen=True)
class RulingChange:
    """`rules` changed its answer: that was shown by experiment if `confirmed`, and otherwise they are suspects.

    `text` is the change to the ruling's own lines, if there is one.
    """

    id: str | None
    question: str
    change: Change
    old: Reply | None
    new: Reply | None
    rules: tuple[str, ...]
    confirmed: bool
    text: BlockChange | None

    @property
    def is_worse(self) -> bool:
        faulty = ("failed", "inconclusive")
        return bool(self.new and self.new.status in faulty and not (self.old and self.old.status in faulty))


@dataclass(frozen=True)
class FindingChanges:
    added: tuple[Finding, ...]
    removed: tuple[Finding, ...]


@dataclass(frozen=True)
class Comparison:
    """`rules` are the blocks that are neither cards nor rulings."""

    old: str
    new: str
    cards: tuple[BlockChange, ...]
    rules: tuple[BlockChange, ...]
    rulings: tuple[RulingChange, ...]
    findings: FindingChanges

    @property
    def changed(self) -> bool:
        return any((self.cards, self.rules, self.rulings, self.findings.added, self.findings.removed))

    @property
    def ok(self) -> bool:
        faults = [finding for finding in self.findings.added if finding.severity != "note"]
        return not faults and not any(ruling.is_worse for ruling in self.rulings)


def _change(old: object, new: object) -> Change:
    return "added" if old is None else "removed" if new is None else "changed"


def _is_edited(pair: _Pair) -> bool:
    return not (pair[0] and pair[1] and pair[0].is_like(pair[1]))


def _claims(printed: Printed) -> list[list[str]]:
    """What a ruling asks and expects, without its question's wording or its source."""
    lines = sorted(printed.block.lines, key=lambda line: field_name(line) == "answer")
    return [line.raw().replace(".", " ").split() for line in lines]


class _Comparer:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        before, after = printed_blocks(old.game), printed_blocks(new.game)
        self.pairs = pair_up(before, after)
        self.edits = [Edit(*pair) for pair in self.pairs if _is_edited(pair)]
        self.experiments = Experiments(before, after, self.edits)
        self.entries = {each.block: each for side in (old, new) for each in side.game.compiled.ruling_entries}

    def block(self, edit: Edit) -> BlockChange:
        latest, version = edit.latest, self.new if edit.new else self.old
        old, new = ("\n".join(each.lines) if each else None for each in (edit.old, edit.new))
        span = latest.block.span
        return BlockChange(
            latest.name, latest.block.sort, _change(old, new), old, new, version.shown(span.file), span.line
        )

    def rulings(self) -> Iterator[RulingChange]:
        for pair in self.pairs:
            edit = Edit(*pair)
            block = edit.latest.block
            if block.sort != "ruling":
                continue
            replies: list[Reply | None] = []
            read = set()
            for version, printed in zip((self.old, self.new), pair, strict=True):
                reply, blocks = reply_of(version.game, self.entries[printed.block]) if printed else (None, set())
                replies.append(reply and replace(reply, reason=version.shown(reply.reason)))
                read |= blocks
            old, new = replies
            text = self.block(edit) if _is_edited(pair) else None
            same = old is not None and old.is_like(new)
            if same and text is None:
                continue
            causes, confirmed = list[Edit](), True
            if edit.old and edit.new and old and new:
                reworded = text is not None and _claims(edit.old) != _claims(edit.new)
                # A file that is missing or cannot be read leaves every answer open, whatever else was edited.
                if self.old.game.sources.problems or self.new.game.sources.problems:
                    confirmed = False
                elif not same or reworded:
                    causes, confirmed = self.experiments.causes((edit.old, edit.new), (old, new), read, reworded)
            names = tuple(dict.fromkeys(each.latest.name for each in causes))
            yield RulingChange(block.id or None, block.name, _change(old, new), old, new, names, confirmed, text)

    def findings(self, select: Sequence[str] | None, ignore: Sequence[str]) -> FindingChanges:
        # The search for conflicts is slow, and the same rules have the same conflicts.
        same = all(edit.latest.block.sort in ("ruling", "policy") for edit in self.edits)
        old, new = (
            [_placed(each, version) for each in version.game.check(select, [*ignore, *["conflicts"] * same]).findings]
            for version in (self.old, self.new)
        )
        return FindingChanges(_only_in(new, old), _only_in(old, new))


def _placed(finding: Finding, version: Version) -> Finding:
    places = tuple(replace(place, file=version.shown(place.file)) for place in finding.locations)
    return replace(finding, message=version.shown(finding.message), hint=version.shown(finding.hint), locations=places)


def _identity(finding: Finding) -> Hashable:
    """A conflict's message gives an example, which may differ while the conflict stays."""
    return finding.code, finding.severity, frozenset(finding.rules), finding.status or placeless(finding.message)


def _only_in(these: Sequence[Finding], those: Sequence[Finding]) -> tuple[Finding, ...]:
    spare, found = Counter(map(_identity, those)), []
    for finding in these:
        spare[_identity(finding)] -= 1
        if spare[_identity(finding)] < 0:
            found.append(finding)
    return tuple(found)


def compare(old: Version, new: Version, select: Sequence[str] | None, ignore: Sequence[str]) -> Comparison:
    comparer = _Comparer(old, new)
    blocks = [comparer.block(edit) for edit in comparer.edits]
    return Comparison(
        old.label,
        new.label,
        tuple(each for each in blocks if each.sort == "card"),
        tuple(each for each in blocks if each.sort not in ("card", "ruling")),
        tuple(comparer.rulings()),
        comparer.findings(select, ignore),
    )
