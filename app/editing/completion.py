"""What may come next in half-typed text.

The words before the cursor are read as the start of a sentence, by Earley's method over the game's phrases. Whatever
could follow is then ranked by how often the game's own text says it there, and by whether it suits its slot.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from ...compiler.build import Compiled
from ...compiler.core.points import POINTS
from ...compiler.declare.lexicon import CONVENTIONS
from ...compiler.elaborate.rulings import given
from ...compiler.elaborate.scope import Scope
from ...compiler.english.phrases import Element, Hole, Phrase
from ...compiler.english.vocabulary import Keys, Noun, Unit, Vocabulary
from ...compiler.model.program import NUMBER, Block, Role, Routine, Type
from ...dsl import limits
from ...dsl.diagnostics import NOWHERE, TextError
from ...dsl.parser import parse, parse_line
from ...dsl.syntax import Token, Tokens
from ...dsl.words import add_s, drop_s, ends_in_s, number_value, stem

Kind = Literal["name", "card", "kind", "attribute", "zone", "keyword", "phrase", "word"]

# The categories of phrase that each sort of text starts with, likeliest first.
SORTS = {
    "card": ("sentence", "label"),
    "rule": ("reaction", "standing", "label"),
    "effect": ("sentence",),
    "condition": ("condition",),
    "amount": ("amount",),
    "define": ("case",),
    "given": ("#situation", "fact"),
    "when": ("effects",),
    "refused": ("clause",),
    "then": ("condition",),
    "choosing": ("#answer", "name", "noun"),
    "rolling": ("symbol",),
    "prefer": ("#reading",),
    "convention": (),
    "point": (),
    "order": ("#order",),
    "override": ("#override",),
}
# Sorts of text that are one of a few whole lines. A ruling's `convention:` can only settle a point.
_LINES = {"convention": CONVENTIONS, "point": tuple(way for point in POINTS.values() for way in point.ways)}
_IN_RULING = ("given", "when", "refused", "then", "choosing", "rolling")
_LISTS = ("choosing", "rolling", "prefer")
# The lines that the compiler reads without phrases. A word in capitals is a slot.
_FIXED = {
    "#titles": "TITLE|TITLE and TITLES",
    "#order": "TITLES|TITLES first|TITLES last|TITLES before ORDER|TITLES , then ORDER|TITLES HOW|otherwise HOW",
    "#how": "as the players choose|by seat|by position",
    "#override": "TITLES beats TITLES",
    "#answer": "yes|no|none|any",
}
# What a slot wants passes down through these, to the noun at its head.
_HEADS = {"things", "single", "reference", "described", "nominal", "noun", "name", "quantity", "tagged", "unit"}
_VERBS = {"vp", "deed", "deed-gap", "property", "static", "gains"}
_KINDS: dict[str, Kind] = {"name": "name", "#situation": "name", "#title": "card", "#reading": "card", "zone": "zone"}
_KINDS |= dict.fromkeys(("unit", "adjective", "postposed", "link"), "attribute")
_KINDS |= dict.fromkeys(("keyword", "label"), "keyword")
_BEFORE_BARE_VERB = {"", "you", "they", "may", "to", "would", "not", "can", "and", "or", "then", ",", "instead"}
_BEFORE_PLURAL = {"all", "many", "more", "most", "fewest", "no", "those", "these"}
# A word that needs many phrases within phrases to fit is seldom the one that is meant.
_PER_DEPTH = 0.4
_TYPED = re.compile(r"(?:non-)?((?:\w[\w'’-]{0,80})?)\Z", re.IGNORECASE)
_DECLARED = re.compile(r"\{\s*(\w[\w ]*?)\s*[:}]|\blet (?:the )?(\w[\w ]{0,60}?) be\b", re.IGNORECASE)


@dataclass(frozen=True)
class Completion:
    """Put `text` in the place of the characters from `start` up to the cursor. `detail` is the phrase that it is of."""

    text: str
    start: int
    kind: Kind
    detail: str = ""


class _Run(NamedTuple):
    """The words of a phrase from some point up to its next slot."""

    keys: Keys
    words: tuple[str, ...]
    phrase: Phrase
    opens: bool


@dataclass(eq=False)
class _Node:
    category: str
    depth: int = 0
    words: dict[str, _Node] = field(default_factory=dict)
    holes: dict[str, _Node] = field(default_factory=dict)
    # Every phrase that passes through here.
    phrases: list[Phrase] = field(default_factory=list)
    ends: bool = False
    runs: list[_Run] | None = None


def _tries(phrases: Iterable[Phrase]) -> dict[str, _Node]:
    roots: dict[str, _Node] = {}
    for phrase in phrases:
        node = roots.get(phrase.category) or roots.setdefault(phrase.category, _Node(phrase.category))
        for element in phrase.elements:
            node.phrases.append(phrase)
            edges, key = (node.holes, element.category) if isinstance(element, Hole) else (node.words, element)
            node = edges.get(key) or edges.setdefault(key, _Node(phrase.category, node.depth + 1))
        node.ends = True
    return roots


# How far a phrase has got, and the token that it began at.
_Item = tuple[_Node, int]


class _Prefix:
    """Every phrase that is under way after some tokens. `items` says how many others each stands within."""

    def __init__(self, roots: dict[str, _Node], categories: Sequence[str]) -> None:
        self._roots = roots
        self._waiting: list[dict[str, dict[_Item, int]]] = []
        self._close({(roots[name], 0): rank for rank, name in enumerate(categories) if name in roots})

    def _close(self, reached: dict[_Item, int]) -> None:
        here = len(self._waiting)
        waiting: dict[str, dict[_Item, int]] = defaultdict(dict)
        self._waiting.append(waiting)
        self.items: dict[_Item, int] = {}
        finished: set[tuple[str, int]] = set()
        order = count()
        agenda = sorted((depth, next(order), item) for item, depth in reached.items())
        while agenda:
            depth, _, item = heappop(agenda)
            if item in self.items:
                continue
            self.items[item] = depth
            node, origin = item
            if node.ends and (node.category, origin) not in finished:
                finished.add((node.category, origin))
                for (parent, start), outer in self._waiting[origin][node.category].items():
                    heappush(agenda, (outer, next(order), (parent.holes[node.category], start)))
            for category in node.holes:
                if not waiting[category] and category in self._roots:
                    heappush(agenda, (depth + 1, next(order), (self._roots[category], here)))
                waiting[category][item] = depth

    def read(self, keys: Collection[str]) -> None:
        items = reversed(self.items.items())
        self._close({(node.words[key], at): depth for (node, at), depth in items for key in keys if key in node.words})

    def wanted(self, category: str, origin: int) -> set[Role]:
        """The slots of the game's own phrases that a phrase of this category would be the head of."""
        roles: set[Role] = set()
        agenda = [(category, origin)] if category in _HEADS else []
        for inner, at in agenda:
            for node, start in self._waiting[at].get(inner, ()):
                if node.category in _HEADS and (node.category, start) not in agenda:
                    agenda.append((node.category, start))
                for phrase in node.phrases if node.category not in _HEADS else ():
                    hole = phrase.elements[node.depth]
                    if isinstance(phrase.arg, Routine) and isinstance(hole, Hole) and hole.category == inner:
                        roles.update(role for role in phrase.arg.roles if role.name == hole.role)
        return roles


class _Usage:
    """How often each word follows the two before it, in some of a game's text."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()
        self._contexts: Counter[tuple[str, ...]] = Counter()
        for sentence in sentences:
            padded = ("", "", *sentence)
            grams = [padded[start:end] for end in range(3, len(padded) + 1) for start in range(end - 3, end)]
            self._counts.update(grams)
            self._contexts.update(gram[:-1] for gram in grams)

    def chance(self, before: tuple[str, ...], key: str) -> float:
        chance = 0.002
        for context, doubt in (((), 300 + 2 * self._contexts[()]), (before[-1:], 4), (before[-2:], 3)):
            chance = (self._counts[(*context, key)] + doubt * chance) / (self._contexts[context] + doubt)
        return chance


class Completer:
    """Keep one for each compiled game: its first answer indexes the game, and later ones are quick."""

    def __init__(self, compiled: Compiled) -> None:
        self._words, self._program = compiled.words, compiled.program
        self._usages: dict[bool, _Usage] = {}
        self._last_facts: tuple[str, list[Phrase]] = ("", [])

    def complete(self, text: str, position: int, sort: str, earlier: str = "", limit: int = 50) -> list[Completion]:
        """What may stand at `position`, an index into `text`, best first. `sort` is a key of `SORTS`.

        `earlier` brings names into reach: a ruling's `given:` text, or else the block's header and the lines above.
        """
        before = text[: max(position, 0)]
        if sort in _LINES:
            return _whole_lines(before, _LINES[sort])[:limit]
        found = _TYPED.search(before, max(len(before) - 90, 0))
        typed = found[1] if found else ""
        start = len(before) - len(typed)
        tokens = self._sentence(before[:start], sort)
        if tokens is None or typed[:1].isdigit():
            return []
        in_ruling = sort in _IN_RULING
        if in_ruling:
            ended = before[: max(before.rfind("."), before.rfind("\n")) + 1] if sort == "given" else ""
            names = self._introduced(f"{earlier}\n{ended}")
        else:
            declared = dict.fromkeys(slot or let for slot, let in _DECLARED.findall(f"{earlier}\n{before}"))
            names = [self._phrase("name", name) for name in declared]
        prefix = _Prefix(self._roots | _tries(names), SORTS[sort])
        for token in tokens:
            prefix.read(self._keys(token))
        if not prefix.items and typed:
            # The sentence has gone wrong already, but the game's own words are still worth having.
            prefix = _Prefix(self._roots | _tries(names), [*_KINDS, "noun", "vp"])
        ranked = self._ranked(prefix, tokens, typed, in_ruling)
        best: dict[str, Completion] = {}
        for _, spelt, run in sorted(ranked, key=lambda each: -each[0]):
            if len(best) >= limit:
                break
            if (not tokens and sort not in _LISTS and sort != "amount") or typed[:1].isupper():
                spelt = spelt[0].upper() + spelt[1:]
            best.setdefault(spelt.casefold(), Completion(spelt, start, _kind(run), _detail(run)))
        return list(best.values())

    def _sentence(self, before: str, sort: str) -> Tokens | None:
        """The finished words of the sentence that is being typed. None within a comment or a bracket."""
        line = re.split(r"[\r\n]", re.sub(r",[ \t]*\r?\n", ", ", before[-limits.LINE_CHARACTERS :]))[-1].strip()
        if line.startswith("#"):
            return None
        line = line.translate(str.maketrans("‘’“”", "''\"\""))
        if line.count('"') % 2:
            line = line.rpartition('"')[2]
        # A word stands in for what is to come, so that "non-" and a bullet read as they will.
        parsed = parse_line(f"{line}x" if line.lower().endswith("non-") else f"{line} x", NOWHERE)
        if parsed.error or not parsed.sentences:
            return None
        tokens = parsed.sentences[-1][:-1]
        marks = {":", *self._words.separators, *([","] if sort in _LISTS else [])}
        tokens = tokens[max((at + 1 for at, token in enumerate(tokens) if token.text in marks), default=0) :]
        return self._words.lexicon.expand(tokens) if len(tokens) <= limits.SENTENCE_TOKENS else None

    def _keys(self, token: Token) -> set[str]:
        key = self._words.lexicon.key(token)
        keys = {key, f"<{token.sort}>"}
        if number_value(token) is not None:
            keys.add("<number>")
        if token.text.lower() in ("one", "1"):
            return keys | {"#one", "a", "1"}
        return keys | {"#a"} if key == "a" else keys

    def _phrase(self, category: str, name: str, arg: object = None) -> Phrase:
        return Phrase(category, self._words.keys(name), "leaf", arg, name, own=True)

    def _introduced(self, facts: str) -> list[Phrase]:
        if facts != self._last_facts[0]:
            scope = Scope(self._words, Block("question", "", NOWHERE), running=True, in_ruling=True)
            for line in facts.splitlines():
                with suppress(TextError):
                    given(parse(line.strip(), "<given>"), scope)
            self._last_facts = facts, [self._phrase("name", each.word, each.type) for each in scope.names.values()]
        return self._last_facts[1]

    @cached_property
    def _roots(self) -> dict[str, _Node]:
        phrases = list(self._words.grammar.phrases)
        for category, sort in (("numeral", "number"), ("dice", "dice"), ("string", "string"), ("words", "word")):
            phrases.append(Phrase(category, (f"<{sort}>",), "leaf"))
        phrases.append(Phrase("words", ("<word>", "<word>"), "leaf"))
        for category, patterns in _FIXED.items():
            for pattern in patterns.split("|"):
                elements = (Hole("", f"#{word.lower()}") if word.isupper() else stem(word) for word in pattern.split())
                phrases.append(Phrase(category, tuple(elements), "leaf", None, pattern))
        for block in self._program.blocks:
            if block.sort in ("rule", "card", "kind", "keyword", "label"):
                phrases.append(self._phrase("#title", block.name))
            if block.reading:
                phrases.append(self._phrase("#reading", block.title))
        phrases += [self._phrase("#situation", block.name) for block in self._words.situations.values()]
        return _tries(phrase for phrase in phrases if phrase.elements)

    def _class_of(self, token: Token) -> str:
        """The key that a word is counted under. Numbers count as one word, and so do a ruling's own names."""
        key = self._words.lexicon.key(token)
        if token.sort in ("number", "dice") or key.isdigit():
            return "<number>"
        return "<name>" if token.sort == "word" and key not in self._words.grammar.spellings else key

    def _usage(self, in_ruling: bool) -> _Usage:
        if in_ruling not in self._usages:
            blocks = (each for each in self._program.blocks if (each.sort in ("ruling", "situation")) == in_ruling)
            lines = (line for block in blocks for top in block.lines for line in top.walk())
            bodies = (split[1] if (split := line.split()) else line for line in lines)
            sentences = (self._words.lexicon.expand(sentence) for body in bodies for sentence in body.sentences)
            self._usages[in_ruling] = _Usage([*map(self._class_of, sentence)] for sentence in sentences)
        return self._usages[in_ruling]

    def _ranked(
        self, prefix: _Prefix, tokens: Tokens, typed: str, in_ruling: bool
    ) -> Iterator[tuple[float, str, _Run]]:
        usage, typed = self._usage(in_ruling), typed.casefold()
        before = ("", "", *map(self._class_of, tokens))
        # Many items differ only in where they began.
        nodes: dict[_Node, tuple[int, int]] = {}
        for (node, origin), depth in prefix.items.items():
            nodes.setdefault(node, (origin, depth))
        for node, (origin, depth) in nodes.items():
            roles = prefix.wanted(node.category, origin) if node.category in ("noun", "name", "unit") else set()
            if node.runs is None:
                node.runs = [*dict.fromkeys(_runs(node, self._words))]
            for run in node.runs:
                forms = self._forms(run, tokens, typed[:1])
                fitting = [form for form in forms if form.casefold().startswith(typed)]
                spelt = next((form for form in fitting if form.casefold() == typed), fitting[0] if fitting else None)
                if spelt is None or (in_ruling and run.keys[0] in ("you", "your", "yours", "yourself")):
                    continue
                first = "<name>" if node.category == "name" and in_ruling else run.keys[0]
                score = math.log(usage.chance(before, first)) - _PER_DEPTH * depth + self._fit(run, roles)
                context = (*before[-1:], first)
                for key in run.keys[1:]:
                    score += max(math.log(usage.chance(context, key)), -0.3 if run.phrase.own else -2.5) - 0.05
                    context = (context[-1], key)
                yield score, spelt, run

    def _fit(self, run: _Run, roles: set[Role]) -> float:
        phrase = run.phrase
        score = 2.5 if phrase.category in ("name", "#situation") else 0.7 if phrase.own else 0.0
        if phrase.own and not run.opens:
            score += 1.5
        if isinstance(phrase.arg, Unit) and (units := {self._words.keys(role.unit) for role in roles if role.unit}):
            return score + (6 if phrase.elements in units else -4)
        types: Type | None = phrase.arg.type if isinstance(phrase.arg, Noun) else None
        types = phrase.arg if isinstance(phrase.arg, frozenset) else types
        if types and (wanted := [role.type for role in roles if role.type != NUMBER]):
            return score + (1 if any(types & each for each in wanted) else -4)
        return score

    def _forms(self, run: _Run, tokens: Tokens, initial: str) -> list[str]:
        """The ways to spell a run, starting with the one that agrees with the word before it."""
        phrase, (first, *rest) = run.phrase, run.words
        previous = tokens[-1].text.lower() if tokens else ""
        plural = bool(tokens) and tokens[-1].sort == "word" and self._words.lexicon.is_plural(tokens[-1])
        firsts = [first]
        if first == "a":
            firsts = ["a", "an"]
        elif first == "when":
            firsts = ["whenever", "when"]
        elif run.keys[0] == "be" and first != "be":
            firsts = ["is", "are"][:: -1 if plural or previous in ("you", "they") else 1]
        elif run.opens and phrase.category in _VERBS and first not in ("can", "may", "did", "was", "won", "lost"):
            bare = drop_s(first)
            third = {"have": "has", "do": "does", "go": "goes"}.get(bare) or add_s(bare)
            firsts = [bare, third][:: 1 if plural or previous in _BEFORE_BARE_VERB else -1]
        elif phrase.category in ("noun", "unit") and phrase.own and run.words[-1][-1].isalpha():
            last = run.words[-1]
            counted = bool(tokens) and (tokens[-1].sort == "dice" or number_value(tokens[-1]) not in (None, 1))
            # "Damage" has no plural, and only the game's own text can say so.
            mass = last.lower() in self._program.spellings and add_s(last).lower() not in self._program.spellings
            if mass or not (counted or previous in _BEFORE_PLURAL):
                lasts = [drop_s(last) if _kind(run) != "card" and ends_in_s(last) else last, add_s(last)]
            else:
                lasts = [add_s(last)]
            return [" ".join((*run.words[:-1], each)) for each in lasts]
        if initial and all(each[0].casefold() != initial for each in firsts):
            return []
        tail = "".join(word if word in (",", ":", "'s") else f" {word}" for word in rest)
        return [each + tail + (":" if phrase.category == "label" and _closes(run) else "") for each in firsts]


def _whole_lines(before: str, lines: Sequence[str]) -> list[Completion]:
    """Those that start as the typed line does, or else those that have all its words."""
    typed = re.split(r"[\r\n]", before)[-1].lstrip()
    words = Counter(typed.casefold().split())
    found = [line for line in lines if line.casefold().startswith(typed.casefold())]
    found = found or [line for line in lines if not words - Counter(line.casefold().split())]
    return [Completion(line, len(before) - len(typed), "phrase") for line in found]


def _closes(run: _Run) -> bool:
    return run.phrase.elements[-len(run.keys) :] == run.keys


def _runs(node: _Node, words: Vocabulary) -> Iterator[_Run]:
    seen: set[tuple[Keys, bool]] = set()
    if "<number>" in node.words:
        yield _Run(("<number>",), ("1",), node.phrases[0], True)
    for phrase in node.phrases:
        rest: Sequence[Element] = phrase.elements[node.depth :]
        end = next((at for at, each in enumerate(rest) if isinstance(each, Hole)), len(rest))
        keys = tuple(str(each).removeprefix("#") for each in rest[:end])
        is_icon = bool(keys) and phrase.own and not keys[0].isascii()
        if not keys or not (keys[0][:1].isalnum() or is_icon) or (keys, phrase.own) in seen:
            continue
        seen.add((keys, phrase.own))
        if not node.depth and phrase.own and words.keys(phrase.shown) == keys:
            yield _Run(keys, tuple(phrase.shown.split()), phrase, True)
            continue
        shown = phrase.shown.replace("'s", " 's").split()
        if shown and phrase.category.startswith(("did", "done")):
            shown += [form for forms in words.lexicon.past_forms(shown[0]) for form in forms]
        spellings = {stem(words.lexicon.singulars.get(word, word)): word for word in reversed(shown)}
        spelt = tuple(
            key if key == "a" else spellings.get(key) or words.grammar.spellings.get(key, key) for key in keys
        )
        yield _Run(keys, spelt, phrase, not node.depth)


def _kind(run: _Run) -> Kind:
    phrase = run.phrase
    if not phrase.own:
        return "word"
    if isinstance(phrase.arg, Noun):
        return "keyword" if phrase.arg.sort == "label" else "card" if phrase.arg.proper else "kind"
    return _KINDS.get(phrase.category, "phrase")


def _detail(run: _Run) -> str:
    if run.keys == ("<number>",):
        return "a number"
    return run.phrase.shown if run.phrase.own and run.phrase.shown != " ".join(run.words) else ""
