"""Which column is what: as the manifest says, and otherwise as the headings and the cells suggest."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise

from ..diagnostics import Diagnostic, Span, problem
from ..words import listed
from .gaps import reads_as_rule
from .headings import IDLE_WORDS, ROLES, TEXT_WORDS, TWO_WAYS, plain_heading, role_of, words_of
from .model import NONE, Settings, letter
from .values import ABSENT, count_of, has_one_unit, is_broken, is_number, is_placeholder, without_unit

SLOT = re.compile(r"\{([^{}]+)\}")
_VERBS = "draws?|discards?|gains?|loses?|deals?|choose|destroy|each|whenever"
_RULES = re.compile(
    rf"[-+]\d|\d \w|^\w+ \d+\.?$|\b({_VERBS}|cards?|turns?|players?|opponents?|target|may|until|would)\b", re.I
)
_OPENING = re.compile(rf"[-+]\d|\w+ \+?\d+\b|({_VERBS}|when|if|at the|you|your|put|give|add|return|target|all)\b", re.I)
_STANDING = re.compile(r"(when|whenever|if|while|after|at the (start|end|beginning) of)\b.*,.*\d", re.I)
_ASIDES = ("comments", "comment", "notes", "note")


def columns_in(entry: str, headings: Iterable[str]) -> list[str]:
    """The columns of a `name` or `text` setting, which is a heading or a template."""
    return [entry] if entry in headings else [slot for slot in SLOT.findall(entry) if slot in headings]


class Columns:
    """`cells` are each column's cells that are not blank, by heading. `bare` are the columns with no heading."""

    def __init__(self, headings: list[str], rows: list[list[str]], bare: set[str], span: Span) -> None:
        cells = {each: [row[at] for row in rows if at < len(row) and row[at]] for at, each in enumerate(headings)}
        self.rows, self.cells, self.bare, self.span = rows, cells, bare, span
        self.roles = {heading: "" if heading in bare else role_of(heading) for heading in cells}
        self.height = max(map(len, cells.values()), default=0)
        self.free = list(cells)
        self.remarks: list[str] = []
        self.doubts: list[Diagnostic] = []

    def settle(self, given: Settings) -> Settings:
        """The settings with each column spelt as its heading is. What is stated is taken before any guess."""
        name = self.template(given.name, given, "name") if given.name else None
        copies = self.stated(given.copies, given, "copies") if given.copies else None
        text = given.text and tuple(filter(None, (self.template(each, given, "text") for each in given.text)))
        kind = given.kind and tuple(self.take(self.find(each)) or each for each in given.kind if each != NONE)
        numbers = given.numbers and {key: self.stated(each, given, "numbers") for key, each in given.numbers.items()}
        for each in given.unused:
            self.take(self.find(each))
        name = self.take(self.best("name", wordy=True) or None) if name is None else name
        copies = self.guess_copies() if copies is None else copies
        kind = self.guess_kinds() if kind is None else kind
        text = self.guess_text() if text is None else text
        name = name or ("" if given.name else self.guess_name())
        numbers = numbers and {key: column for key, column in numbers.items() if column}
        return replace(given, name=name, kind=kind, copies=copies, numbers=numbers, text=text)

    def find(self, wanted: str) -> str | None:
        headings = list(self.cells)
        for same in (
            (each for each in headings if each == wanted),
            (each for each in headings if each.casefold() == wanted.casefold()),
            (each for each in headings if words_of(wanted) and words_of(each) == words_of(wanted)),
            (each for index, each in enumerate(headings) if letter(index) == wanted),
        ):
            if found := next(same, None):
                return found
        return None

    def take(self, heading: str | None) -> str:
        if heading in self.free:
            self.free.remove(heading)
        return heading or ""

    def stated(self, wanted: str, given: Settings, key: str) -> str:
        if (found := self.find(wanted)) or wanted == NONE:
            return self.take(found)
        close = difflib.get_close_matches(wanted, list(self.cells), 1)
        hint = f"Did you mean '{close[0]}'?" if close else f"Its columns are: {', '.join(self.cells)}."
        raise problem("schema", f"{self.span.file} has no column '{wanted}'.", given.spans[key], hint)

    def template(self, entry: str, given: Settings, key: str) -> str:
        if self.find(entry) or not SLOT.search(entry):
            return self.stated(entry, given, key)
        # Other braces in a template are icons.
        filled = SLOT.sub(lambda slot: f"{{{self.take(self.find(slot[1])) or slot[1]}}}", entry)
        return filled if columns_in(filled, self.cells) else self.stated(SLOT.findall(entry)[0], given, key)

    def having(self, *roles: str) -> list[str]:
        return [heading for heading in self.free if self.roles[heading] in roles]

    def best(self, role: str, wordy: bool = False) -> str:
        def rank(heading: str) -> tuple[bool, int]:
            place = (*ROLES[role], plain_heading(heading)).index(plain_heading(heading))
            return not self.cells[heading], place + ("total" in words_of(heading)) * len(ROLES[role])

        found = [each for each in self.having(role) if not (wordy and rank(each)[1] and self.is_numeric(each))]
        return min(found, key=rank, default="")

    def is_numeric(self, heading: str) -> bool:
        cells = [cell for cell in self.cells[heading] if not is_placeholder(cell)]
        if self.roles[heading] not in ("text", "prose") and has_one_unit(cells, heading):
            cells = [*map(without_unit, cells)]
        numbers = sum(is_number(cell) or is_broken(cell) for cell in cells)
        return bool(cells) and numbers >= 0.6 * len(cells)

    def numeric(self) -> tuple[str, ...]:
        return tuple(
            each for each in self.having("", "tally", "text") if each not in self.bare and self.is_numeric(each)
        )

    def numbers_rows(self, heading: str) -> bool:
        counts = [count for cell in self.cells[heading] if (count := count_of(cell)) is not None]
        rises = sum(after == before + 1 for before, after in pairwise(counts))
        is_distinct = len(set(counts)) == len(counts) > 2 and (counts == sorted(counts) or len(counts) > 7)
        return is_distinct or (rises > 2 and rises >= 0.7 * (len(counts) - 1))

    def is_echoed(self, heading: str) -> bool:
        """Whether a column mostly repeats a number from its row's text."""
        at = list(self.cells).index(heading)
        rows = [row for row in self.rows if "".join(row[at : at + 1])]
        echoes = sum(any(" " in cell and row[at] in re.findall(r"\d+", cell) for cell in row) for row in rows)
        return echoes > 0.6 * len(rows)

    def guess_copies(self) -> str:
        tallies = [each for each in self.having("tally") if self.is_count(each)]
        amounts = [each for each in tallies if plain_heading(each) in ("amount", "amt")]
        self.roles |= {each: "id" for each in tallies if each not in amounts and self.numbers_rows(each)}
        if heading := self.best("copies"):
            for other in self.having("copies"):
                if other != heading and "total" in words_of(other):
                    self.roles[other] = "other"
                elif other != heading and self.cells[other] != self.cells[heading] and self.cells[other]:
                    self.doubt(f"Both '{heading}' and '{other}' could be the number of copies.", f"copies: {heading}")
            return self.take(heading)
        for heading in (each for each in tallies if each not in amounts or not self.is_echoed(each)):
            is_small = all((count_of(cell) or 0) <= 4 for cell in self.cells[heading])
            if self.roles[heading] == "id":
                self.remarks.append(f"'{heading}' seems to number the rows. If it counts them, set copies: {heading}")
            elif is_small or plain_heading(heading) not in ("number", "#"):
                self.remarks.append(f"'{heading}' is taken for the number of copies. If it is not, set copies: none")
                return self.take(heading)
            else:
                self.doubt(f"'{heading}' may or may not be the number of copies.", f"copies: {heading}", "copies: none")
        return ""

    def is_count(self, heading: str) -> bool:
        return 2 * sum(count_of(cell) is not None for cell in self.cells[heading]) > len(self.cells[heading])

    def guess_kinds(self) -> tuple[str, ...]:
        found = [self.best("kind", wordy=True), *self.having("subkind")]
        return tuple(self.take(each) for each in found if each and self.cells[each] and not self.is_numeric(each))

    def likeness(self, heading: str, test: Callable[[str], object] = _RULES.search) -> float:
        """The share of a column that reads like rules."""
        cells = [cell for cell in self.cells[heading] if cell.casefold() not in ABSENT]
        return sum(" " in cell and bool(test(cell)) for cell in cells) / max(len(cells), 1)

    def length(self, heading: str) -> float:
        cells = [cell for cell in self.cells[heading] if cell.casefold() not in ABSENT]
        return sum(len(cell.split()) for cell in cells) / max(len(cells), 1)

    def guess_text(self) -> tuple[str, ...]:
        headed = [each for each in self.having("text") if not self.is_numeric(each) or self.is_unworked(each)]
        keywords = [each for each in headed if {"keyword", "keywords"}.intersection(words_of(each))]
        sure = [each for each in headed if self.cells[each] and each not in keywords]
        prose = [each for each in self.having("prose") if self.cells[each]]
        # Beside a column of effects, one that is just called Text may be flavour.
        for heading in [each for each in sure if plain_heading(each) == "text" and self.likeness(each) < 0.3]:
            if any(self.likeness(each) >= 0.5 for each in sure):
                sure.remove(heading)
                headed.remove(heading)
        unheaded = [each for each in self.having("") if not self.is_numeric(each) and self.length(each) >= 2.5]
        others = [each for each in unheaded if self.likeness(each) >= 0.6 and each not in self.bare]
        others += (each for each in unheaded if each not in (*others, *self.bare) and self.is_standing(each))
        # Beside a column that is surely rules, one with a strange heading must also start as rules do.
        others = [each for each in others if not sure or self.likeness(each, _OPENING.match) >= 0.6]
        others += (each for each in self.having("") if self.is_timed(each) and each not in others)
        if not sure and prose:
            best = max(prose, key=lambda each: (self.likeness(each) >= 0.4, plain_heading(each) not in _ASIDES))
            sure = [best] if self.likeness(best) >= 0.4 or not others else []
        if not sure and not others and unheaded:
            sure = [max(unheaded, key=lambda each: (self.likeness(each), self.length(each)))]
        for rival in (each for each in prose if each not in sure and self.likeness(each) >= 0.6):
            if plain_heading(rival) not in _ASIDES or all(self.likeness(each) < 0.3 for each in (*sure, *others)):
                taken = [*sure, *others]
                choices = (f"text: [{', '.join(each)}]" for each in (taken, [*taken, rival]))
                self.doubt(f"'{rival}' reads like rules text, as well as {listed(map(repr, taken))}.", *choices)
        chosen = [each for each in self.free if each in (*headed, *sure, *others)]
        if not chosen and not self.having("prose"):
            self.doubt("No column seems to hold rules text.", "text: HEADING", "text: none")
        lone = sum(bool(self.cells[each]) for each in chosen if each not in keywords) == 1
        entries = [self.labelled(self.take(each), lone) for each in chosen]
        for timing in (each for each in self.having("timing") if self.cells[each] and sure):
            entries = [f"{{{self.take(timing)}}}: {{{each}}}" if each == sure[0] else each for each in entries]
        return tuple(entries)

    def is_standing(self, heading: str) -> bool:
        return self.likeness(heading, _STANDING.match) >= 0.5

    def is_unworked(self, heading: str) -> bool:
        return any(map(is_broken, self.cells[heading]))

    def is_timed(self, heading: str) -> bool:
        starts = words_of(heading)[:1] in (("on",), ("when",), ("whenever",), ("after",), ("while",))
        return starts and bool(words_of(heading)[1:]) and self.length(heading) >= 2

    def labelled(self, heading: str, lone: bool) -> str:
        """A heading such as "Scrap effect" says when its text applies, so it is part of the text."""
        label = [word for word in words_of(heading) if word not in TEXT_WORDS | IDLE_WORDS and not word.isdigit()]
        if not label or self.roles[heading] == "prose" or (lone and not self.is_timed(heading)) or "{" in heading:
            return heading
        return f"{' '.join(label).capitalize()}: {{{heading}}}"

    def guess_name(self) -> str:
        def names(heading: str) -> bool:
            cells = self.cells[heading]
            is_varied = 2 * len(set(cells)) > len(cells) or words_of(heading)[-1:] in (("name",), ("title",))
            return len(cells) >= 0.9 * self.height > 0 and is_varied and not self.is_numeric(heading)

        candidates = [each for each in (*self.having(""), *self.having("id")) if names(each) and self.length(each) < 6]
        heading = min(candidates, key=lambda each: words_of(each)[-1:] != ("name",), default="")
        told = f"'{heading}' is taken for it" if heading else "the cards are called Unnamed 1 and so on"
        self.remarks.append(f"No column is headed Name, so {told}. To choose one, set name: HEADING")
        return self.take(heading)

    def is_idle(self, heading: str, cells: list[str], given: Settings) -> bool:
        """Whether a column that was not taken is plainly not rules. `cells` are those that are not blank."""
        role, counts = self.roles[heading], [count_of(cell) or 0 for cell in cells]
        if role == "prose" or (role == "other" and TWO_WAYS.intersection(words_of(heading))):
            return plain_heading(heading) in _ASIDES or not any(map(reads_as_rule, cells))
        if heading in self.bare or role_of(heading) == "tally":
            is_serial = all(after == before + 1 for before, after in pairwise(counts)) and len(counts) > 2
            is_label = role == "id" and (plain_heading(heading) == "#" or bool(given.copies) or max(counts) > 9)
            return is_serial or is_label or (role == "tally" and given.copies == NONE)
        return role in ("id", "other")

    def doubt(self, message: str, *settings: str) -> None:
        hint = f"In game.yaml, give this table {listed(map(repr, settings), 'or')}."
        self.doubts.append(Diagnostic("schema", message, self.span, hint))
