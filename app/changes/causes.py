"""Find which edits changed an answer, by running the ruling again with one edit undone, or with only one made."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...compiler.declare.blocks import Entry
from ...compiler.model.program import Block
from ...dsl.sources import Sources
from ...runtime.rulings.results import Status, Verdict
from ...runtime.rulings.verdicts import Trial, run_ruling
from ..loaded import LoadedGame
from ..output.findings import working_on
from .blocks import Edit, Printed

# Each experiment compiles the whole game.
EXPERIMENTS = 40
# A run notes each block of these sorts that it reads.
_NOTED = ("card", "rule", "event", "to", "action")
_INERT = ("ruling", "policy", "waive")


@dataclass(frozen=True)
class Reply:
    """What a ruling comes to. `result` is how things end, given only if it fails, since then its claim does not say."""

    status: Status
    verdict: Verdict | None = None
    probability: Fraction | None = None
    bounds: tuple[Fraction, Fraction] | None = None
    rests_on: tuple[str, ...] = ()
    result: tuple[str, ...] = ()
    reason: str = ""

    def is_like(self, other: Reply | None, with_result: bool = True) -> bool:
        def gist(reply: Reply) -> Reply:
            return replace(reply, reason=placeless(reply.reason), result=reply.result if with_result else ())

        return other is not None and gist(self) == gist(other)


def reply_of(game: LoadedGame, entry: Entry) -> tuple[Reply, set[Block]]:
    """With the blocks that its runs read."""
    with working_on(f'the ruling "{entry.block.name}"'):
        ruling = game.compiled.ruling(entry)
        if ruling.errors or not ruling.steps:
            result = run_ruling(ruling, game.machine)
            return Reply(result.status, reason=result.reason), set()
        trial = Trial(ruling, game.machine)
        result, answer = trial.result(), trial.answer()
    ends = answer.outcomes if result.status == "failed" and answer.outcome_count == 1 else ()
    changes = tuple(sorted(change for end in ends for change in end.changes))
    reply = Reply(
        result.status, answer.verdict, answer.probability, answer.bounds, answer.rests_on, changes, result.reason
    )
    return reply, set(trial.consulted)


class Experiments:
    """Versions of the game that lie between the old and the new. Each is written out as rules, and compiled once."""

    def __init__(self, old: Sequence[Printed], new: Sequence[Printed], edits: Sequence[Edit]) -> None:
        self._blocks = {False: old, True: new}
        self._edits = [edit for edit in edits if edit.latest.block.sort not in _INERT]
        self._games: dict[tuple[bool, Edit | None], LoadedGame] = {}

    def _game(self, is_new: bool, edit: Edit | None) -> LoadedGame | None:
        """One version, with the other's side of an edit."""
        if (is_new, edit) not in self._games:
            if len(self._games) >= EXPERIMENTS:
                return None
            out, swapped = ((edit.new, edit.old) if is_new else (edit.old, edit.new)) if edit else (None, None)
            blocks = [swapped if each is out else each for each in self._blocks[is_new]] + [swapped] * (out is None)
            files: dict[str, list[str]] = {}
            for file, lines in (part for each in blocks if each for part in each.written()):
                files.setdefault(f"experiment {file}", []).extend(lines)
            sources = Sources("", {file: "\n".join(lines) for file, lines in files.items()})
            self._games[is_new, edit] = LoadedGame("an experiment", (), sources)
        return self._games[is_new, edit]

    def _reply(self, is_new: bool, edit: Edit | None, ruling: Printed) -> Reply | None:
        """None if it cannot be tried, as when the rest of the game does not compile without the edit."""
        game, plain = self._game(is_new, edit), self._game(is_new, None)
        if game is None or plain is None:
            return None
        own = {each.name for each in (edit.old, edit.new) if each and not each.block.understood} if edit else set()
        if any(not own & set(rules) for _, _, rules in _faults(game) - _faults(plain)):
            return None
        at = [each for each in self._blocks[is_new] if each.block.sort == "ruling"].index(ruling)
        entries = game.compiled.ruling_entries[at : at + 1]
        return reply_of(game, entries[0])[0] if entries and entries[0].block.name == ruling.block.name else None

    def causes(
        self, rulings: tuple[Printed, Printed], replies: tuple[Reply, Reply], read: set[Block], reworded: bool
    ) -> tuple[list[Edit], bool]:
        """The edits behind a change of answer, and whether that was shown. If not, they are those that were read."""
        if not self._edits or (len(self._edits) == 1 and not reworded):
            return self._edits, True
        text = " ".join(line for each in rulings for line in each.lines).casefold()
        likely = [edit for edit in self._edits if any(_bears(each, read, text) for each in (edit.old, edit.new))]
        possible = [edit for edit in self._edits if edit not in likely and edit.latest.block.sort not in _NOTED]
        unlikely = [edit for edit in self._edits if edit not in likely and edit not in possible]
        untried: list[Edit] = []
        # Much may differ in how things end that the ruling does not ask about.
        by_result = replies[0].is_like(replies[1], with_result=False)
        for suspects in ([*likely, *possible], unlikely):
            for is_new in (True, False):
                tried = self._try(suspects, is_new, rulings[is_new], replies[is_new], by_result)
                untried += [edit for edit in suspects if edit in likely and edit not in tried and is_new]
                if found := [edit for edit, matters in tried.items() if matters]:
                    open_ = [edit for edit in untried if edit not in tried] if is_new else []
                    return [*found, *open_], not open_
            if reworded:
                return untried, not untried
        return likely or possible, False

    def _try(
        self, edits: Iterable[Edit], is_new: bool, ruling: Printed, reply: Reply, by_result: bool
    ) -> dict[Edit, bool]:
        """Whether each edit that can be tried alone changes this version's answer."""
        if not reply.is_like(self._reply(is_new, None, ruling)):
            return {}
        replies = {edit: self._reply(is_new, edit, ruling) for edit in edits}
        return {edit: not reply.is_like(other, by_result) for edit, other in replies.items() if other is not None}


def _faults(game: LoadedGame) -> set[tuple[str, str, tuple[str, ...]]]:
    return {(each.code, placeless(each.message), each.rules) for each in game.compiled.program.diagnostics}


def placeless(message: str) -> str:
    """A message without the places that it cites, and whatever order it lists things in."""
    return " ".join(
        sorted(re.findall(r"\w+", re.sub(r"\bat .*?:\d+(?::\d+)?|\S+:\d+|\b(?:line|row) \d+", "", message)))
    )


def _bears(printed: Printed | None, read: set[Block], ruling: str) -> bool:
    if printed is None:
        return False
    block = printed.block
    return block in read or block.name.casefold() in ruling or (not block.understood and block.sort != "card")
