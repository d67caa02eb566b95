"""What a game's methods return. The command line's JSON has the same names."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ...runtime.rulings.results import Dependency, Outcome, RulingResult, Status, TraceStep, Verdict


@dataclass(frozen=True)
class Location:
    """Some words on one line. Lines and columns count from 1; `text` is the whole line.

    `rule` names the block that they are in, and `source` is that block's `source:`. In a card table, `line` is the
    row, `text` is the cell's text, `heading` is its column's, and `cell` is such as "D12". In a CSV or other
    delimited file, `file_line` is the line that an editor shows.
    """

    file: str
    line: int
    column: int
    end_column: int
    text: str
    rule: str = ""
    source: str = ""
    tab: str | None = None
    cell: str | None = None
    heading: str | None = None
    file_line: int | None = None


@dataclass(frozen=True)
class Finding:
    """A fault in a game's text. The first location is the fault's own. Compile errors have no status or witness."""

    code: str
    severity: str
    message: str
    hint: str
    rules: tuple[str, ...]
    locations: tuple[Location, ...]
    status: str | None = None
    witness: str | None = None
    # The author wrote it down, as two readings or as a gap.
    declared: bool = False


@dataclass(frozen=True)
class CardCount:
    """How many named things the game prints, and how many of them compiled in every word.

    `rows` is how many rows of tables were read as cards, and `overridden` how many cards run an override's text.
    """

    total: int
    understood: int
    rows: int = 0
    overridden: int = 0


@dataclass(frozen=True)
class SkippedRow:
    row: int
    why: str
    text: str


@dataclass(frozen=True)
class TableReport:
    """How a card table was read. From `name` to `text`, these are the settings that were used, stated or guessed."""

    file: str
    tab: str | None
    rows: int
    name: str | None
    kind: tuple[str, ...]
    copies: str | None
    numbers: dict[str, str]
    text: tuple[str, ...]
    unread: tuple[str, ...]
    skipped_rows: tuple[SkippedRow, ...]
    remarks: tuple[str, ...]
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnknownWord:
    """`blocks` is how many cards have the word, and `names` are theirs."""

    word: str
    blocks: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class CheckReport:
    """`unchecked` names the blocks that did not compile, and `skipped` the codes that were not looked for."""

    cards: CardCount
    findings: tuple[Finding, ...]
    waived: int = 0
    unchecked: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    tables: tuple[TableReport, ...] = ()
    unknown_words: tuple[UnknownWord, ...] = ()

    @property
    def ok(self) -> bool:
        return all(finding.severity == "note" for finding in self.findings)


@dataclass(frozen=True)
class RulingsReport:
    """`findings` are the game's compile errors, and `warnings` tell of input that was not read."""

    rulings: tuple[RulingResult, ...]
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.findings and all(each.status in ("passed", "not-executed") for each in self.rulings)


@dataclass(frozen=True)
class Match:
    """The ruling that a question found. Its written `answer` is withheld if running it did not bear that out."""

    id: str | None
    question: str
    status: Status
    reason: str
    answer: str | None
    source: str
    file: str
    line: int


@dataclass(frozen=True)
class Candidate:
    """A ruling that is near a question, why it was not taken for it, and its own answer."""

    id: str | None
    question: str
    difference: str
    answer: str | None = None


@dataclass(frozen=True)
class Answer:
    """`reply` is the answer in a sentence, and `value` is "yes", "no", "depends" or a number, if it is one of those.

    `verdict` is about `claim`, and is None if nothing was run. `because` are the few steps that decide it.
    A question in plain words was `understood_as` a ruling, which has the facts that were `assumed`, and lacks whatever
    was `unread`.
    `probability` is given only if chance alone decides; otherwise `bounds` may hold the least and most it can be.
    `situation` is the lines that were run, and `outcomes` the first of `outcome_count` distinct ends.
    """

    verdict: Verdict | None
    summary: str
    claim: str = ""
    probability: Fraction | None = None
    bounds: tuple[Fraction, Fraction] | None = None
    depends_on: tuple[Dependency, ...] = ()
    rests_on: tuple[str, ...] = ()
    situation: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    outcome_count: int = 0
    ruling: Match | None = None
    candidates: tuple[Candidate, ...] = ()
    warnings: tuple[str, ...] = ()
    reply: str = ""
    value: str | None = None
    because: tuple[TraceStep, ...] = ()
    understood_as: str | None = None
    assumed: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
