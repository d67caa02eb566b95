"""The words that a game has yet to be taught and those that were drafted, and what each might be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...compiler.model.program import Block
from ...dsl.parser import split_lines
from ...dsl.syntax import spell
from ...dsl.words import add_s, drop_s, stem
from ..editing.texts import as_written
from .abilities import abilities
from .clues import Clues
from .guesses import guesses_in
from .rulebook import Rulebook
from .sentences import Sentence
from .terms import SORTS, TIMINGS, Term, term_in
from .verbs import shapes

_MOST_USES = 30


@dataclass(frozen=True)
class Drafted:
    """A declaration of the game's own that is inferred or has a gap, and how it is `written` in its file."""

    term: Term
    written: str
    block: Block

    @property
    def has_gap(self) -> bool:
        return "gap:" in self.written

    @property
    def is_rewording(self) -> bool:
        """Whether it is for a turn of phrase, and no term of the game's."""
        said = self.written.partition(" means ")[0].rpartition("\n")[2]
        return self.block.sort == "words" and len(said.partition(",")[0].split()) > 2


def unknown_words(clues: Clues) -> dict[str, list[Sentence]]:
    """Each with the sentences that it holds back, the worst first. A keyword or label of several words is one."""
    found: dict[tuple[str, ...], tuple[str, list[Sentence]]] = {}
    for s in (each for each in clues.sentences if each.fails):
        names = [*dict.fromkeys(guess.term.word for guess in abilities(s, clues))]
        within = {word for name in names for word in name.lower().split()}
        for name in (*names, *(s.tokens[at].text for at in s.unknown if s.word(at) not in within)):
            found.setdefault((*map(stem, name.split()),), (name, []))[1].append(s)
    return dict(sorted(found.values(), key=lambda each: -len({s.block for s in each[1]})))


def drafts(clues: Clues) -> Iterator[Drafted]:
    sources = clues.sources
    lines = {name: split_lines(text) for name, text in sources.files.items() if name not in sources.libraries}
    for block in clues.compiled.program.blocks:
        if block.span.file in lines and block.sort not in ("card", "ruling", "situation", "basis", "policy"):
            written = as_written(lines[block.span.file], block)
            if "basis: inferred" in written or (
                block.sort in ("keyword", "label", "event", "to", "define") and "gap:" in written
            ):
                yield Drafted(term_in(written, clues.cast), written, block)


def _is_about(term: Term, word: str) -> bool:
    own, wanted = ({stem(each) for each in text.split()} for text in (term.word, word))
    return own <= wanted or wanted <= own


def proposals(word: str, clues: Clues) -> list[Term]:
    """What its uses suggest, the likeliest first."""
    uses = clues.uses(word)[:_MOST_USES]
    guesses = [x for s, _ in uses if s.fails for x in guesses_in(s, clues) if _is_about(x.term, word)]
    return [*dict.fromkeys(guess.term for guess in sorted(guesses, key=lambda each: not each.belief))]


def blank_forms(word: str, clues: Clues) -> list[Term]:
    """A term of each sort, for a designer who knows better."""
    uses, cast = clues.uses(word), clues.cast
    size, plain = len(word.split()), drop_s(word) if len(word) > 3 else word
    counts = " {N: number}" * any(s.is_number(at + size) for s, at in uses)
    verb = shapes(*uses[0], clues)[0] if uses and size == 1 else f"{{{cast.player}}} {add_s(plain.lower())}"
    filled = {
        "keyword": Term(word, "keyword", "", word + counts),
        "label": Term(word, "label", "...", word + counts),
        "verb": Term(plain.lower(), "verb", "", verb),
        "kind": Term(plain, "kind", cast.card),
    }
    sorts = (
        x for x in SORTS if x != "library" and (x != "resource" or "resource" in clues.compiled.program.attributes)
    )
    return [filled.get(sort, Term(plain if "counter" in sort else word, sort)) for sort in sorts]


def examples(word: str, clues: Clues) -> dict[str, str]:
    """The cards and rules that use it, each with a sentence."""
    keys, found = clues.compiled.words.lexicon.keys, dict[str, str]()
    wanted = " ".join(map(stem, word.split()))
    for s in (each for each in clues.sentences if each.block.sort in ("card", "rule")):
        if f" {wanted} " in f" {' '.join(keys(s.written))} " or word.lower() in spell(s.written).lower().split():
            found.setdefault(s.block.title, spell(s.written))
    return found


def in_plain_words(draft: Drafted) -> str:
    term = draft.term
    meaning = " ".join(term.meaning.split())
    if term.sort == "label":
        return f"A label: {TIMINGS.get(meaning, meaning).lower()}" if meaning else "A label"
    if term.sort in ("synonym", "kind"):
        return f"{'Another name for' if term.sort == 'synonym' else 'A kind of'} {meaning}"
    if term.sort == "text":
        gap = re.search(r'gap: "(.)(.*)"', term.meaning)
        return gap[1].upper() + gap[2] if gap else re.sub(r"(?<!:)\n\s*", "; ", term.meaning.strip())
    return SORTS[term.sort][0] + f": {meaning}" * bool(meaning)


def differences(clues: Clues) -> tuple[list[str], list[str]]:
    """The terms that only the rulebook uses, and the game's own words that only its cards do."""
    sources, program = clues.sources, clues.compiled.program
    rows = (row for table in sources.tables for row in table.rows)
    texts = [
        *(cell.text for row in rows for cell in row.cells),
        *(x for table in sources.tables for x in table.headings),
    ]
    texts += (
        x for block in program.blocks if block.sort == "card" for x in (block.name, *(y.raw() for y in block.lines))
    )
    kinds = (kind.name for kind in program.kinds.values() if not kind.is_card and kind.block.span.file in sources.files)
    terms = (
        each.term
        for each in drafts(clues)
        if not each.written.startswith(("convention", "extend kind")) or each.term.sort != "text"
    )
    spoken = Rulebook("\n".join(texts))
    own = [*unknown_words(clues), *(each.word for each in terms), *kinds]
    only_cards = (each for each in own if spoken.mentions(each) and not clues.book.mentions(each))
    return [each for each in clues.book.terms if not spoken.mentions(each)], [
        *{x.lower(): x for x in only_cards}.values()
    ]
