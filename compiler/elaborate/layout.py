"""Printed cards run their abilities together, and leave bold type or a line break to tell them apart.

This gives each ability a line of its own, which is what the rest of the compiler expects.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile, zip_longest

from ...dsl import limits
from ...dsl.diagnostics import Span
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Token, Tokens, span_of, spell, split_on
from ...dsl.words import number_value
from ..english.asides import is_remark
from ..english.matcher import Chart
from ..model.staying import stays
from .brackets import unbracketed
from .doubts import gains_tokens
from .priced import TRIGGERS, as_cost
from .resolve import chart_for
from .scope import Scope

_DASHES = ("-", "–", "—")
_ARROWS = ("→", "⇒", "►", "▶")
REFERRING = {"it", "its", "they", "them", "their", "he", "she", "him", "her", "that", "those", "these", "the", "also"}
_LONGEST_HEAD = 8
# After a keyword and a comma, these go on with no list of keywords.
_OPENS_AN_ABILITY = {"your", "other", "all", "each", "enemy", "friendly", "this", "you", "while", "when", "whenever"}
_OPENS_AN_ABILITY |= {"after", "at", "if", "has", "gets", "costs", "enters", "can", "can't", "cannot"}
_WAITING = re.compile(r"(?i)(when|whenever|after|each time|the \w+ time|at the \w+ of (each|every|your (?!next))) ?")
_RECURRING = re.compile("at the ((start|beginning) of your (?!next)|end of the game)")
_CHOICE = re.compile(r"\bchooses? (up to )?(one|two|three|\d|any number)( or (both|more))?$")


def laid_out(lines: Sequence[Line], s: Scope) -> list[Line]:
    layout = _Layout(s)
    lines = [piece for line in lines for piece in _bulleted(_limit_unboxed(line, s))]
    lines = [_opening_a_list(line, after) for line, after in zip_longest(lines, lines[1:])]
    pieces = [piece for line in unbracketed(lines, s) for piece in ([line] if line.error else layout.abilities(line))]
    return _adopted(_each_case(pieces))


def _limit_unboxed(line: Line, s: Scope) -> Line:
    """ "[Once Per Turn]", among the labels, is a limit on the whole ability, unless the game says what it means."""
    box = next((token for token in line.tokens if re.fullmatch(r"(?i)\[once (per|each|a) \w+\]", token.text)), None)
    if box is None or line.children or line.tokens == (box,):
        return line
    if s.words.lexicon.expand((box,)) != (box,) or s.words.lexicon.key(box) in s.words.template_starts:
        return line
    rest = (tuple(token for token in sentence if token is not box) for sentence in line.sentences)
    limit = parse_line(box.text[1:-1], box.span._replace(column=box.span.column + 1)).tokens
    return replace(line, sentences=(*filter(None, rest), limit), closed=True)


def _bulleted(line: Line) -> list[Line]:
    """ "Choose one: • A. • B." on one line."""
    starts = [0, *(found.start() for found in re.finditer("(?<= )• ", line.text))]
    if line.children or not starts[2:] or not _CHOICE.search(line.text[: starts[1]].lower().rstrip(" :.-–—")):
        return [line]
    texts = (line.text[start:end].rstrip() for start, end in zip(starts, [*starts[1:], None], strict=True))
    spans = (line.span._replace(column=line.span.column + start) for start in starts)
    return [*map(parse_line, texts, spans)]


def _opening_a_list(line: Line, following: Line | None) -> Line:
    """ "Choose one" ends in a colon, where it has a dash or a full stop and the options come below."""
    last = line.sentences[-1] if line.sentences and not line.error else ()
    said = last[: -1 if last and last[-1].text in _DASHES else None]
    is_list = line.children or (following and (following.bullet or said != last))
    if not is_list or not _CHOICE.search(" ".join(token.text.lower() for token in said)):
        return line
    colon = Token("symbol", ":", last[-1].span)
    return replace(line, sentences=(*line.sentences[:-1], (*said, colon)), closed=False)


def _each_case(lines: list[Line]) -> list[Line]:
    """After "If it is an...", each line such as "Action card, +1 Action" finishes that sentence."""
    for at, line in enumerate(lines):
        opening = line.sentences[-1] if line.sentences and not line.children else ()
        words = [token.text.lower() for token in opening]
        words = words[3:] if words[:3] == ["either", "way", ","] else words
        if len(words) < 4 or words[0] != "if" or words[-2] not in ("a", "an") or opening[-1].sort != "ellipsis":
            continue
        cases = [*takewhile(_is_case, lines[at + 1 :])]
        sentences = ((*opening[:-1], *(each for each in case.tokens if each.text != ";")) for case in cases)
        if cases:
            text = " ".join(each.text for each in (line, *cases))
            whole = replace(line, text=text, sentences=(*line.sentences[:-1], *sentences), closed=True)
            return [*lines[:at], whole, *lines[at + 1 + len(cases) :]]
    return lines


def _is_case(line: Line) -> bool:
    words = [token.text.lower() for token in line.tokens]
    is_noun = "," in words[1:4] and words[0] not in ("if", "then", "when", "otherwise")
    return is_noun and len(line.sentences) == 1 and ";" not in words[:-1] and not line.error


def _adopted(lines: list[Line]) -> list[Line]:
    """A line that ends in a colon takes the unindented lines that can only be meant for it."""
    for at, line in enumerate(lines):
        following = lines[at + 1 :]
        if line.children or line.closed or [token.text for token in line.tokens[-1:]] != [":"] or not following:
            continue
        is_list = any(token.text.lower() == "choose" for token in line.tokens)
        if not following[0].bullet and (is_list or not following[1:] or all(map(_is_bonus, following))):
            return [*lines[:at], replace(line, children=tuple(following))]
    return lines


def _is_bonus(line: Line) -> bool:
    return len(line.sentences) == 1 and (line.tokens[0].text == "+" or line.tokens[0].sort == "number")


def cut_at(line: Line, place: Span) -> tuple[Line, Line] | None:
    """The line in two, if a later sentence has that place in it and speaks of nothing before it."""
    spans = (span_of(sentence) for sentence in line.sentences)
    at = next((at for at, span in enumerate(spans) if span.column <= place.column < span.end), 0)
    if not at or place[:2] != line.span[:2] or line.children:
        return None
    words = [token.text.lower() for token in line.sentences[at]]
    # After "this" or "When a unit dies,", a pronoun is of its own sentence.
    own = words[: words.index(",")] if words[0] in TRIGGERS[:2] and "," in words else words
    own = [*takewhile(lambda word: word != "this", own)]
    if words[0] in ("then", "if", "otherwise") or REFERRING & {*own}:
        return None
    return _piece(line, line.sentences[:at], False), _piece(line, line.sentences[at:], True)


def _piece(line: Line, sentences: Sequence[Tokens], is_last: bool) -> Line:
    span = span_of([sentences[0][0], sentences[-1][-1]])
    span = span._replace(end=line.span.end) if is_last else span
    text = line.text[span.column - line.span.column : span.end - line.span.column]
    piece = replace(line, text=text, span=span, sentences=tuple(sentences))
    return piece if is_last else replace(piece, children=(), closed=True)


class _Layout:
    def __init__(self, s: Scope) -> None:
        self.s, self.words = s, s.words

    def _chart(self, tokens: Tokens) -> Chart:
        return chart_for(self.words.lexicon.expand(tokens), self.s)

    def _is(self, category: str, tokens: Tokens) -> bool:
        if not 0 < len(tokens) <= _LONGEST_HEAD:
            return False
        first = self.words.lexicon.expand(tokens)[:1]
        starts = self.words.template_starts
        may_be = bool(first) and (self.words.lexicon.key(first[0]) in starts or "" in starts)
        return may_be and bool(self._chart(tokens).count(category))

    def _pass_over(self, words: Tokens) -> None:
        """`explain` lists them as not run."""
        if spell(words) not in self.s.block.reminders:
            self.s.block.reminders += (spell(words),)

    def _head(self, sentence: Tokens) -> Tokens:
        return next((sentence[:at] for at, token in enumerate(sentence) if token.text == ":"), ())

    def _labels(self, sentence: Tokens) -> list[Tokens]:
        """The label that a sentence starts with, or both of "A and B:"."""
        head = self._head(sentence)
        if self._is("label", head):
            return [head]
        several = split_on(head, "and", "&", "/")
        return several if several[1:] and all(self._is("label", each) for each in several) else []

    def _with_colon(self, sentence: Tokens) -> Tokens:
        """A dash or an arrow after a label, a cost or "Choose one" is a colon. A label in brackets needs none."""
        for end in (at + 1 for at, token in enumerate(sentence[: 2 * _LONGEST_HEAD]) if token.text[-1] in "]}"):
            mended = (*sentence[:end], Token("symbol", ":", sentence[end - 1].span), *sentence[end:])
            is_label = self._is("label", sentence[:end]) or (not self._head(sentence[:end]) and self._labels(mended))
            if sentence[end:] and _starts_afresh(sentence[end]) and is_label:
                return mended
        at = next((at for at, token in enumerate(sentence[:_LONGEST_HEAD]) if token.text in (*_DASHES, *_ARROWS)), 0)
        if (
            not at
            or not sentence[at + 1 :]
            or (sentence[at].span.end == sentence[at + 1].span.column and sentence[at].text == "-")
        ):
            return sentence
        is_choice = at > 1 and sentence[at - 2].text.lower() == "choose" and number_value(sentence[at - 1]) is not None
        mended = (*sentence[:at], Token("symbol", ":", sentence[at].span), *sentence[at + 1 :])
        if is_choice or self._head(sentence[:at]):
            return mended if is_choice else sentence
        is_cost = sentence[at].text in _DASHES and not self._head(sentence) and sentence[at + 1].text[0].isupper()
        return mended if self._labels(mended) or (is_cost and self._is_priced(mended)) else sentence

    def _nested(self, sentence: Tokens) -> Tokens:
        """ "Noon Action (loud):" has three labels, and "Trait - Keen Nose:" a label and a title."""
        head = self._head(sentence)
        rest, colon = sentence[len(head) :], sentence[len(head) : len(head) + 1]
        if not head or self._labels(sentence):
            return sentence
        label, *title = split_on(head, *_DASHES)
        is_titled = len(title) == 1 and self._is("label", label) and not self._is("label", title[0])
        if is_titled and _is_name(title[0]) and not self._reads_alone(title[0]) and not as_cost(title[0], self.s):
            self._pass_over(title[0])
            return *label, *rest
        words, labels = tuple(token for token in head if token.text not in "()"), list[Token]()
        while size := next((n for n in range(len(words), 0, -1) if self._is("label", words[:n])), 0):
            words, labels = words[size:], [*labels, *words[:size], colon[0]._replace(span=words[size - 1].span)]
        return sentence if words else (*labels, *rest[1:])

    def _is_title(self, title: Tokens, rest: Tokens) -> bool:
        """In a game whose abilities have titles: words in capitals, or a name before a cost."""
        words = [token.text for token in title if token.sort == "word"]
        if not words or any(token.sort not in ("word", "possessive") and token.text not in "!?,-" for token in title):
            return False
        if any(self._is(sort, title[:size]) for sort in ("label", "keyword") for size in (1, len(title))):
            return False
        if all(map(str.isupper, words)):
            return len("".join(words)) > 2 and (_starts_afresh(rest[0]) or rest[0].sort == "braces")
        head = self._head((*title, *rest))
        return _is_name(title) and self._is_priced(self._with_colon(rest)) and not (head and as_cost(head, self.s))

    def _without_title(self, sentences: Sequence[Tokens]) -> Sequence[Tokens]:
        if not sentences or "titles" not in self.words.conventions.settled or self._reads_alone(sentences[0]):
            return sentences
        first, *others = sentences
        for size in range(min(len(first), _LONGEST_HEAD), 0, -1):
            title, rest = first[:size], first[size:]
            rest = rest[1:] if rest and rest[0].text in _DASHES else rest
            text = [rest, *others] if rest else others
            if text and title[-1].text not in _DASHES and self._is_title(title, text[0]):
                self._pass_over(title)
                return text
        return sentences

    def _untitled(self, sentence: Tokens) -> Tokens:
        """A title before a dash means nothing, where a label or a trigger shows that it is no label itself."""
        at = next((at for at, token in enumerate(sentence[:_LONGEST_HEAD]) if token.text in _DASHES), 0)
        title, rest = sentence[:at], sentence[at + 1 :]
        if (
            not title
            or not rest
            or not rest[0].text[0].isupper()
            or self._is("label", title)
            or self._is("keyword", title)
        ):
            return sentence
        is_quoted = [token.sort for token in title] == ["string"]
        is_named = all(token.sort in ("word", "possessive") or token.text in "!?," for token in title)
        is_named = is_named and title[0].text[0].isupper() and not self._reads_alone(title)
        # A term of the game's own may be a condition: "Dazed - When ...".
        is_term = self.words.is_adjective(title) or title[0].text.lower() in ("choose", *TRIGGERS[:-1])
        is_trigger = rest[0].text.lower() in ("when", "whenever", "after", "before", "at", "while") and not is_term
        if not (is_quoted or (is_named and (is_trigger or self._labels(self._with_colon(rest))))):
            return sentence
        self._pass_over(title)
        return rest

    def _keyword(self, sentence: Tokens) -> tuple[Tokens, Tokens] | None:
        """A keyword at the start that is not the start of a longer sentence, and what follows it."""
        for size in range(min(len(sentence), _LONGEST_HEAD) if self.words.template_starts else 0, 0, -1):
            head, rest = sentence[:size], sentence[size:]
            plain = tuple(token for token in head if token.text != ":")
            if self._is_reminder(head, rest):
                return head, ()
            is_listed = bool(rest) and rest[0].text == ","
            rest = rest[is_listed:]
            is_opened = is_listed and bool(rest) and rest[0].text in _OPENS_AN_ABILITY
            if is_opened and self._is("keyword", head) and self._stands_alone(head):
                return head, rest
            if head[-1].text == ":" or (rest and not _starts_afresh(rest[0])) or not self._is("keyword", plain):
                continue
            if plain != head:
                return None if self._labels(sentence) else (plain, rest)
            is_whole = len(sentence) > limits.SENTENCE_TOKENS or self._chart(sentence).count("sentence")
            is_ban = bool(rest) and rest[0].text.startswith("Can")
            # "Guard Has +1 speed" is not said of the keyword.
            is_whole = is_whole and ((is_listed and not is_ban) or not rest or not self._reads_alone(rest))
            return None if not rest or is_whole or self._labels(sentence) else (head, rest)
        return None

    def _is_reminder(self, keyword: Tokens, rest: Tokens) -> bool:
        """A whole remark in brackets straight after a keyword says what that does."""
        marks = [token.text for token in rest if token.text in "()"]
        if marks != ["(", ")"] or (rest[0].text, rest[-1].text) != ("(", ")") or not self._is("keyword", keyword):
            return False
        if len(rest) < 6 or not is_remark(rest) or self._reads_alone((*keyword, *rest)):
            return False
        self._pass_over(rest)
        return True

    def _about_the_host(self, before: list[Tokens], sentence: Tokens) -> Tokens:
        """After "Attach to a unit", what is said of that unit stands apart, and holds only while it is attached."""
        before = self._unlabelled(before) if self.words.joinings else []
        # "Wolf only" may come first.
        before = [*dropwhile(lambda each: bool(each) and each[-1].text.lower() == "only", before)]
        if not before or not before[0] or self._head(before[0]):
            return ()
        (verb, *_), said = self.words.lexicon.expand(before[0]), self.words.lexicon.expand(sentence)
        joined = verb._replace(text=self.words.lexicon.past_forms(verb.text)[1][-1])
        if not self._chart((joined,)).count("joined") or said[0].text.lower() == "then":
            return ()
        words = [token.text.lower() for token in sentence]
        if before[1:]:
            return sentence if joined.text in [token.text.lower() for token in said[:2]] else ()
        if words[0] in ("at", "when", "whenever", "after") and not {"next", "this"} & {*words[:7]} - {words[1]}:
            return _with_host_named(sentence, joined)
        if words[0] == "that" and self.words.keys(sentence[1:2]) in self.words.nouns:
            sentence, words = sentence[1:], ["it"]
        if words[0] != "it":
            return sentence if any(token.text.lower() == joined.text for token in said) else ()
        noun = "thing" if sentence[0].text.lower() == "it" else sentence[0].text
        host = (*(sentence[0]._replace(text=word) for word in (joined.text, noun)), *sentence[1:])
        is_bonus = re.fullmatch(r"it gains \d+ \w+", " ".join(words)) and not gains_tokens(said[2:], self.s)
        return host if len(host) <= limits.SENTENCE_TOKENS and (is_bonus or self._chart(host).count("stated")) else ()

    def _unlabelled(self, sentences: list[Tokens]) -> list[Tokens]:
        if not sentences or not self._labels(sentences[0]):
            return sentences
        return [sentences[0][len(self._head(sentences[0])) + 1 :], *sentences[1:]]

    def _stands_once_there(self, before: list[Tokens], sentence: Tokens) -> bool:
        """After "Put this into play" or "Attach to a unit", what is standing text holds for as long as it is there."""
        said = [spell(each).replace(self.s.block.name, "this").lower() for each in self._unlabelled(before)]
        is_put = any(re.match(r"put this( \w+)? (into|in) play", each) for each in said)
        if not is_put and not any(re.match(r"attach( this( \w+)?)?( only)? to ", each) for each in said):
            return False
        words = [token.text.lower() for token in sentence]
        opening = [*takewhile(lambda word: word != ",", words)]
        if words[0] in ("at", "when", "whenever", "after"):
            return is_put and not {"next", "this"} & {*opening[2:]} and not REFERRING - {"the"} & {*opening}
        is_plain = words[0] not in REFERRING and not {"until", "turn", "round"} & {*words}
        return is_plain and bool({"+", "-", "can't", "cannot"} & {*words[1:]} and self._chart(sentence).count("stated"))

    def _is_priced(self, sentence: Tokens) -> bool:
        """ "Pay 2 coins: Draw a card", in a game that has such abilities."""
        head = self._head(sentence)
        return bool(head and self.words.ability_label and not self._labels(sentence) and as_cost(head, self.s))

    def _reads_alone(self, tokens: Tokens) -> bool:
        return len(tokens) <= limits.SENTENCE_TOKENS and bool(self._chart(tokens).count("sentence"))

    def _bonuses(self, sentence: Tokens) -> Iterator[Tokens]:
        """ "+1 Card +2 Coins Discard a card" is three sentences."""
        start = len(self._head(sentence)) + 1 if self._head(sentence) else 0
        if [token.text for token in sentence[start : start + 1]] == ["+"]:
            for end in range(min(len(sentence) - 1, start + _LONGEST_HEAD), start + 2, -1):
                is_break = sentence[end].text == "+" or sentence[end].text[0].isupper()
                if is_break and self._is_bonus(sentence[start:end]) and not self._is_bonus(sentence[start : end + 1]):
                    yield sentence[:end]
                    yield from self._bonuses(sentence[end:])
                    return
        yield sentence

    def _is_bonus(self, tokens: Tokens) -> bool:
        plain = self.words.lexicon.expand(tokens)
        return len(plain) > 2 and plain[1].sort == "number" and self.words.lexicon.keys(plain[2:]) in self.words.units

    def _recurs(self, before: Tokens, sentence: Tokens) -> bool:
        """On a card that stays in play, "At the start of your turn, ..." is no part of a trigger before it."""
        words, s = [token.text.lower() for token in sentence], self.s
        if not self._head(before) and not _WAITING.match(spell(before)):
            return False
        is_its_pair = words[:5] == ["at", "the", "end", "of", "your"] and _RECURRING.match(spell(before).lower())
        if not (_RECURRING.match(" ".join(words)) or (is_its_pair and "next" not in words)) or REFERRING & {*words[5:]}:
            return False
        kind = s.program.kinds[min(s.this.type)] if s.this and s.block.sort == "card" else None
        return kind is not None and stays(kind, (), s.program) is True

    def _stands_alone(self, sentence: Tokens) -> bool:
        """Whether a later sentence of a line is another ability: a label, or keywords that do not run."""
        if self._labels(sentence):
            words = [token.text.lower() for token in sentence]
            return "instead" not in words or "would" in words
        keywords = split_on(sentence, ",")
        if not all(self._is("keyword", each) for each in keywords):
            return False
        templates = [self._chart(each).parses("keyword")[0].arg for each in keywords]
        for template in templates:
            self.words.need(template.block)
        return not any(template.runs for template in templates)

    def abilities(self, line: Line) -> list[Line]:
        groups: list[list[Tokens]] = [[]]
        for at, written in enumerate(self._without_title(line.sentences)):
            sentence = self._nested(self._untitled(_before_a_quotation(written)))
            heads = [each for each in groups[-1] if self._head(each) and not self._labels(each)]
            if groups[-1] and all(map(self._is_priced, (*heads, sentence))) and not self._labels(groups[-1][0]):
                groups.append([])
            ends_a_cost = heads and self._labels(sentence) and all(map(self._is_priced, heads))
            if (ends_a_cost and self._stands_alone(sentence)) or self._stands_once_there(groups[-1], sentence):
                groups.append([])
            if about_host := self._about_the_host(groups[-1], sentence):
                groups.append([])
                sentence = about_host
            # What follows "If ...:" or "Choose one:" all belongs to it.
            if any(self._head(each) and not self._labels(each) for each in groups[-1]):
                groups[-1] += self._bonuses(sentence)
                continue
            while found := self._keyword(sentence):
                is_apart = not at or self._head(sentence) or self._stands_alone(found[0])
                groups[-1:] = [groups[-1], [found[0]], []] if is_apart else [[*groups[-1], found[0]]]
                sentence = found[1]
            if sentence := self._with_colon(sentence):
                if groups[-1] and (self._stands_alone(sentence) or self._recurs(groups[-1][0], sentence)):
                    groups.append([])
                groups[-1] += self._bonuses(sentence)
        groups = [group for group in groups if group]
        is_same = groups == [list(line.sentences)] or not groups
        pieces = [line] if is_same else [_piece(line, group, group is groups[-1]) for group in groups]
        return [each for piece in pieces for each in self._per_label(piece)]

    def _per_label(self, line: Line) -> list[Line]:
        first = line.sentences[0] if line.sentences else ()
        if not any(token.text.lower() in ("and", "&", "/") for token in self._head(first)):
            return [line]
        rest = first[len(self._head(first)) :]
        return [replace(line, sentences=((*label, *rest), *line.sentences[1:])) for label in self._labels(first)] or [
            line
        ]


def _with_host_named(sentence: Tokens, joined: Token) -> Tokens:
    """ "It" and "its" are the host, up to the first word for another thing."""
    words: list[Token] = []
    for at, token in enumerate(sentence):
        if (word := token.text.lower()) in ("a", "an", "another", "each", "target", "this", joined.text):
            return *words, *sentence[at:]
        host = (token._replace(text=joined.text), token._replace(text="thing"))
        words += {"it": host, "its": (*host, token._replace(sort="possessive", text="'s"))}.get(word, (token,))
    return tuple(words)


def _before_a_quotation(sentence: Tokens) -> Tokens:
    """The colon in 'gains: "..."' starts no block."""
    words = [token.text.lower().removesuffix("s") for token in sentence[-3:-1]]
    is_gift = words[1:] == [":"] and words[0] in ("gain", "ha", "have", "get") and sentence[-1].sort == "string"
    return (*sentence[:-2], sentence[-1]) if is_gift else sentence


def _is_name(tokens: Tokens) -> bool:
    """Words in title case, of which the first starts no trigger or test."""
    is_capitalised = all(token.text[0].isupper() or len(token.text) <= len("the") for token in tokens)
    return bool(tokens) and is_capitalised and tokens[0].text.lower() not in TRIGGERS[:-1]


def _starts_afresh(token: Token) -> bool:
    return token.text[0].isupper() or token.text[0] in "+[" or token.sort == "number"
