"""Say where the reading of a sentence failed, and why. A change is offered only if the sentence then compiles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.syntax import Token, Tokens, span_of, spell
from ...dsl.words import ends_in_s, listed, number_value, stem
from ..english.asides import without_remarks
from ..english.matcher import Beginnings, Chart, Parse
from ..english.phrases import PREPOSITIONS, Hole, Phrase
from .scope import NotMeantError, Scope
from .unknown import Compiles, unknown_words, whole_chart

_WHAT = {
    "sentence": "an effect or a rule",
    "effects": "an effect",
    "condition": "a condition",
    "fact": "a fact about the situation",
    "amount": "an amount",
    "things": "a description of things",
    "described": "a description of things",
    "case": "an amount, a condition or a description of things",
    "row": "a row of a table",
}
_SLOT_NAMES = {"quantity": "N NOUN", "quantities": "N COUNTER", "amount": "N", "destination": "into ZONE"}
_SLOT_NAMES |= {"place": "ZONE", "adjectives": "STATUS", "count": "N", "possessive": "X's", "unit": "COUNTER"}
_SLOT_NAMES |= {"things": "THINGS", "placements": "THINGS into ZONE", "duration": "until ...", "link": "LINK"}
_GOVERNING = ("if", "unless", "for", "repeat", "choose", "while", "until", "otherwise", "gap", "you", "each", "do")
_REWORD = "Reword it, or declare the phrase with 'to', 'event' or 'define'."
_CLAUSE_ENDS = (",", ";", ":", "then", "(", ")")
_OPENERS = ("if", "unless", "when", "whenever", "after", "before", "while", "until", "at", "as", "for", "during")
_UNFINISHED = (
    "a",
    "an",
    "the",
    "each",
    "your",
    "its",
    "their",
    "and",
    "or",
    "to",
    "of",
    "from",
    "with",
    "into",
    "if",
    "you",
)
_BUILT_BY_CALLERS = ("case", "row", "comparison")
_REPAIRABLE_LENGTH, _MOST_TRIES = 40, 24
# A word that fits no phrase may still seem to begin one, so the fault can lie this many words before reading stops.
_OVERRUN = 3
_LEADS_ON = PREPOSITIONS - {"of", "to", "from", "in", "into", "on"}


class UnreadError(TextError):
    """Known words that make no phrase. Most such readings are only being tried, so the fault is found on demand."""

    def __init__(self, find: Callable[[], Diagnostic]) -> None:
        self._find = find

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:  # type: ignore[override]
        return (self._find(),)


def no_phrase(written: Tokens, category: str, s: Scope, chart: Chart, compiles: Compiles) -> TextError:
    tokens = chart.tokens
    if mark := next((token for token in tokens if token.text == "#"), None):
        return problem("syntax", "A comment needs a line of its own.", mark.span, "Move it to the line above.")
    if unknown := [*unknown_words(tokens, category, s, compiles)]:
        return TextError(*unknown)
    if label := unknown_label(tokens[:-1]) if tokens[-1].sort == "body" else None:
        hint = f"Declare 'label {spell(label)}:' with what it means, and '...' where the text goes."
        if len(label) > 1:
            hint += " If it is a cost, give the label the line 'cost: ...'."
        return problem("no-phrase", f"This game has no label '{spell(label)}'.", span_of(label), hint)
    if tokens[-1].sort == "body" and _works(tokens[:-2], "effects", s):
        head = written[:-2] if written[-1].sort == "body" else tokens[:-2]
        hint = "Declare a label with the line 'cost: ...' for such abilities, or an action for this one."
        return problem("no-phrase", f"'{spell(head)}:' does not say when it can be used.", span_of(tokens), hint)
    conjoined = tuple(token._replace(text="and") if token.text.lower() == "or" else token for token in tokens)
    is_mixed = conjoined != tokens and any(token.text.lower() == "and" for token in tokens)
    if is_mixed and _works(conjoined, category, s) and not _works(tokens, category, s):
        message = f"'{spell(tokens)}' mixes 'and' with 'or', and does not say which goes first."
        return problem("ambiguous-text", message, span_of(tokens), "Put brackets around one part, or split it.")
    return UnreadError(_Failure(written, category, s.fork(), tokens, compiles).diagnostic)


class _Failure:
    def __init__(self, written: Tokens, category: str, s: Scope, tokens: Tokens, compiles: Compiles) -> None:
        self.written, self.tokens, self.category, self.s = written, tokens, category, s
        self.compiles = compiles
        self.words = [token.text.lower() for token in self.tokens]
        self.what = _WHAT.get(category, "a phrase")

    @cached_property
    def chart(self) -> Chart:
        return whole_chart(self.tokens, self.category, self.s)

    @cached_property
    def beginnings(self) -> Beginnings:
        return self.chart.beginnings(self.category)

    def diagnostic(self) -> Diagnostic:
        size = len(self.tokens)
        if not size:
            return Diagnostic("no-phrase", f"This is not {self.what}.", span_of(self.written), _REWORD)
        stop = min(self.beginnings.reach, size - 1)
        if size <= _REPAIRABLE_LENGTH and (found := self._comma(stop) or self._apostrophe(stop)):
            return found
        if self.tokens[-1].sort == "body" and stop >= size - 2 > 0 and self.words[0] not in (*_GOVERNING, *_OPENERS):
            hint = "Declare it as a label, with '...' where the text goes. A number in it can be a slot."
            return self._at(0, size - 2, "This game has no label or cost '{}'.", hint)
        for other in ("condition", "sentence", "amount"):
            if _WHAT[other] != self.what and self.chart.count(other) and _works(self.tokens, other, self.s):
                hint = f"It reads as {_WHAT[other]}, but this place needs {self.what}."
                return self._at(0, size, f"'{{}}' is not {self.what} that this game can read.", hint)
        if self.beginnings.reach == size and self.words[-1] in _UNFINISHED:
            return self._at(stop, size, "The text is unfinished after '{}'.", self._advice(stop))
        if found := self._stray(self._runs_near(stop)):
            return found
        if (misfit := self._misfit()) and len(misfit.tokens) < size:
            end = misfit.start + len(misfit.tokens)
            return self._at(misfit.start, end, "'{}' has no meaning here.", self._advice(misfit.start))
        if self.beginnings.reach == size and not self.chart.count(self.category):
            if self.words[0] in _OPENERS and "," not in self.words:
                return self._at(0, size, "Nothing says what happens '{}'.", "Add a comma, and then the effect.")
            opened = max((at for at in range(1, size) if self.words[at] == "("), default=size)
            start = opened - 1 if self.words[stop] == ")" else stop
            unfinished = self._at(start, size, "No phrase ends with '{}' here.", self._advice(stop))
            return self._stray(self._runs_at_the_ends()) or unfinished
        if self.beginnings.reach == size:
            whole = self._at(0, size, f"'{{}}' is not {self.what} that this game can read.", self._advice(stop))
            return self._stray(self._runs_at_the_ends()) or whole
        if self.words[0] in _OPENERS and self.words[stop - 1] == "," and _works(self.tokens[stop:], "effects", self.s):
            opening = self._at(0, stop - 1, "'{}' cannot open a sentence.", f"The rest can be read. {_REWORD}")
            return self._stray((at, stop - 1) for at in range(stop - 2, 1, -1)) or opening
        if stop and self.words[stop] == ",":
            return self._at(stop - 1, stop, "No phrase ends with '{}' here.", self._advice(stop - 1))
        end = next((at for at in range(stop + 1, size) if self.words[at] in _CLAUSE_ENDS), size)
        # A preposition, or the first word in a bracket, can begin too many phrases to show that one has begun.
        stop -= self.words[stop - 2 : stop - 1] == ["("] or (stop > 1 and stem(self.words[stop - 1]) in _LEADS_ON)
        if not stop:
            return self._at(0, end, f"'{{}}' is not how {self.what} can begin.", _REWORD)
        return self._at(stop, end, "Reading stops at '{}': no phrase goes on like this.", self._advice(stop))

    def _as_written(self, start: int, end: int) -> Tokens:
        """Without what a synonym stands for, or what a label puts around the card's own words."""
        tokens = [each for each in self.tokens[start:end] if each.sort != "body"] or [self.tokens[start - 1]]
        own = [each for each in tokens if self.s.program.block_at(each.span) is self.s.block] or tokens
        file, line, column, last = span_of(own)
        inside = (each for each in self.written if each.span[:2] == (file, line) and each.sort != "body")
        return tuple(each for each in inside if each.span.column < last and column < each.span.end) or tuple(own)

    def _at(self, start: int, end: int, message: str, hint: str) -> Diagnostic:
        """`message` has {} for the words."""
        words = self._as_written(start, end)
        return Diagnostic("no-phrase", message.format(spell(words)), span_of(words), hint)

    def _comma(self, stop: int) -> Diagnostic | None:
        tokens = self.tokens
        # Elsewhere a comma could split one clause into two that mean something else.
        is_opened = any(word in _OPENERS for word in self.words[:stop])
        for at in range(stop, max(0, stop - _OVERRUN - 1), -1):
            if tokens[at].text == "," and self.compiles(tokens[:at] + tokens[at + 1 :], self.s):
                return self._at(at, at + 1, "This comma cannot stand here.", "Remove it.")
            comma = tokens[at]._replace(sort="symbol", text=",")
            if is_opened and self.compiles((*tokens[:at], comma, *tokens[at:]), self.s):
                return self._at(at, at + 1, "A comma is missing before '{}'.", "Add it.")
        return None

    def _apostrophe(self, stop: int) -> Diagnostic | None:
        for at in range(stop, max(-1, stop - _OVERRUN), -1):
            word = self.tokens[at]
            if word.sort != "word" or not ends_in_s(word.text) or not self.tokens[at + 1 :]:
                continue
            owner = (word._replace(text=word.text[:-1]), Token("possessive", "'s", word.span))
            if self.compiles((*self.tokens[:at], *owner, *self.tokens[at + 1 :]), self.s):
                return self._at(at, at + 1, "An apostrophe is missing in '{}'.", f'Write "{word.text[:-1]}\'s".')
        return None

    def _stray(self, runs: Iterable[tuple[int, int]]) -> Diagnostic | None:
        """The first of these runs of words without which the rest can be read."""
        size = len(self.tokens)
        for start, end in islice(dict.fromkeys(runs), _MOST_TRIES if size <= _REPAIRABLE_LENGTH else 0):
            rest = self.tokens[:start] + self.tokens[end:]
            if end - start < size and _works(rest, self.category, self.s):
                hint = f"The rest can be read. {_REWORD}"
                is_remark = self.words[start] == "(" and (without_remarks(self.tokens) or ((),))[0] == rest
                if is_remark and self.compiles(rest, self.s):
                    hint = "If it only reminds, declare 'convention: remarks in brackets are reminders'. " + _REWORD
                end -= end - start > 1 and self.words[end - 1] == ","
                return self._at(start, end, "No phrase accounts for '{}' here.", hint)
        return None

    def _runs_near(self, stop: int) -> Iterator[tuple[int, int]]:
        """A bracket that reading stops in, then single words, then ever longer runs."""
        words, size = self.words, len(self.words)
        opened = max((at for at in range(stop + 1) if words[at] == "("), default=size)
        if ")" in words[stop:] and ")" not in words[opened:stop] and opened < size:
            yield opened, words.index(")", stop) + 1
        # Without a small word, its neighbours may join up into something that was never meant.
        singles = (at for at in range(stop, -1, -1) if words[at] not in _UNFINISHED or words[at] == words[at - 1])
        yield from ((at, at + 1) for at in singles if at >= stop - _OVERRUN or self.beginnings.reach == size)
        for length in range(2, size // 2 + 1) if self.beginnings.reach < size else ():
            for start in range(stop, max(0, stop - _OVERRUN - 1), -1):
                end = start + length
                if stop <= end <= size and (start == stop or length <= _OVERRUN) and words[end - 1] not in _UNFINISHED:
                    yield start, end

    def _runs_at_the_ends(self) -> Iterator[tuple[int, int]]:
        """Where all the words seem to fit: the opening clause, then ever more of the close."""
        words = self.words
        if words[0] in _OPENERS and "," in words:
            yield 0, words.index(",") + 1
        yield from ((at, len(words)) for at in range(len(words) - 2, 1, -1))

    def _misfit(self) -> Parse | None:
        """Where the words do make phrases, the one that was given up on the reading that got furthest."""
        found: list[tuple[int, Parse]] = []
        is_built = self.category not in _BUILT_BY_CALLERS and self.chart.count(self.category) <= limits.PARSES
        for parse in self.chart.parses(self.category) if is_built else ():
            twin = self.s.fork()
            twin.said = self.tokens
            try:
                twin.build(parse)
            except NotMeantError as error:
                found.append((twin.progress, error.parse or parse))
            except TextError:
                continue
        own = [(progress, parse) for progress, parse in found if parse.tokens[0] in self.tokens[parse.start :][:1]]
        return max(own, key=lambda each: each[0])[1] if own else None

    def _advice(self, stop: int) -> str:
        if self.tokens[stop].text in ("X", "Y"):
            return f"Say what it is, after ', where {self.tokens[stop].text} is'."
        return self._forms(stop) + _REWORD

    def _forms(self, stop: int) -> str:
        """The forms of the verb that was being read, if it is how the verb goes on that is at fault."""
        keys, verbs = self.s.words.lexicon.keys(self.tokens), self.s.words.grammar.verbs
        for at in range(stop, -1, -1):
            if at < stop and self.words[at] in _CLAUSE_ENDS:
                break
            if "vp" in self.beginnings.wanted.get(at, ()) and keys[at] in verbs:
                if stop > at + 1 and keys[stop] not in PREPOSITIONS:
                    break
                return _nearest(
                    [each for each in verbs[keys[at]] if stem(each.shown.split()[0]) == keys[at]], {*keys[at:]}
                )
        return ""


def _nearest(phrases: list[Phrase], keys: set[str]) -> str:
    def closeness(phrase: Phrase) -> tuple[int, bool]:
        words = [element for element in phrase.elements if isinstance(element, str)]
        return sum(2 if word in keys else -1 for word in words), phrase.own

    def is_plain(phrase: Phrase) -> bool:
        return phrase.own or all(part.category in _SLOT_NAMES for part in phrase.elements if isinstance(part, Hole))

    near = sorted((each for each in phrases if is_plain(each) and closeness(each)[0] > 1), key=closeness, reverse=True)
    shown = [*dict.fromkeys(f"'{_show(phrase)}'" for phrase in near)][:2]
    return f"The nearest {'phrases are' if shown[1:] else 'phrase is'} {listed(shown)}. " if shown else ""


def _show(phrase: Phrase) -> str:
    if phrase.own:
        return phrase.shown
    pairs = zip(phrase.shown.split(), phrase.elements, strict=True)
    return " ".join(_SLOT_NAMES[part.category] if isinstance(part, Hole) else word for word, part in pairs)


def unknown_label(tokens: Tokens) -> Tokens:
    """The few words before a colon, if they have the look of a label."""
    at = next((at for at, token in enumerate(tokens) if token.text == ":"), 0)
    is_short = 0 < at <= 3 and all(token.sort == "word" and number_value(token) is None for token in tokens[:at])
    return tokens[:at] if is_short and tokens[0].text.lower() not in _GOVERNING else ()


def _works(tokens: Tokens, category: str, s: Scope) -> bool:
    chart = whole_chart(tokens, category, s)
    for parse in chart.parses(category) if chart.count(category) <= limits.PARSES else ():
        try:
            if category not in _BUILT_BY_CALLERS:
                twin = s.fork()
                twin.said = tokens
                twin.build(parse)
        except (TextError, NotMeantError):
            continue
        return True
    return False
