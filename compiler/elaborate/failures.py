"""Say why a sentence matches no phrase, and offer the nearest spelling or phrase that would work."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.syntax import Token, Tokens, span_of, spell
from ...dsl.words import listed, number_value
from ..english.fragments import fragments
from ..english.hints import closest
from ..english.matcher import Chart
from ..english.phrases import Hole, Phrase
from .scope import NotMeantError, Scope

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
_DECLARE = "Declare it (as a kind, counter, status, zone, event, keyword or synonym), or reword the text."
_REPAIRABLE_LENGTH = 40


def no_phrase(tokens: Tokens, category: str, s: Scope, chart: Chart) -> TextError:
    if mark := next((token for token in tokens if token.text == "#"), None):
        return problem("syntax", "A comment needs a line of its own.", mark.span, "Move it to the line above.")
    if unknown := [*_unknown_words(tokens, category, s)]:
        return TextError(*unknown)
    message = f"'{spell(tokens)}' is not {_WHAT.get(category, 'a phrase')} that this game can read."
    if label := unknown_label(tokens[:-1]) if tokens[-1].sort == "body" else None:
        hint = f"Declare 'label {spell(label)}:' with what it means, and '...' where the text goes."
        return problem("no-phrase", f"This game has no label '{spell(label)}'.", span_of(label), hint)
    if tokens[-1].sort == "body" and _works(tokens[:-2], "effects", s):
        hint = f"Write 'You may {spell(tokens[:-2]).lower()} to ...' for a choice, or declare an action for a move."
        return problem("no-phrase", f"'{spell(tokens)}' does not say when it can be used.", span_of(tokens), hint)
    conjoined = tuple(token._replace(text="and") if token.text.lower() == "or" else token for token in tokens)
    if conjoined != tokens and any(token.text.lower() == "and" for token in tokens) and _works(conjoined, category, s):
        message = f"'{spell(tokens)}' mixes 'and' with 'or', and does not say which goes first."
        return problem("ambiguous-text", message, span_of(tokens), "Put brackets around one part, or split it.")
    if len(tokens) <= _REPAIRABLE_LENGTH:
        for index, token in enumerate(tokens):
            shorter = tokens[:index] + tokens[index + 1 :]
            if shorter and _works(shorter, category, s):
                message = f"No phrase accounts for '{token.text}' here."
                hint = f"Without it the text reads '{spell(shorter)}'. If the word matters, declare a phrase with it."
                return problem("no-phrase", message, token.span, hint)
    for other in ("condition", "sentence", "amount"):
        if _WHAT[other] != _WHAT.get(category) and chart.count(other) and _works(tokens, other, s):
            hint = f"It reads as {_WHAT[other]}, but this place needs {_WHAT.get(category, 'something else')}."
            return problem("no-phrase", message, span_of(tokens), hint)
    return problem("no-phrase", message, span_of(tokens), _nearest_phrases(tokens, s))


def unknown_label(tokens: Tokens) -> Tokens:
    """The few words before a colon, if they have the look of a label."""
    at = next((at for at, token in enumerate(tokens) if token.text == ":"), 0)
    is_short = 0 < at <= 3 and all(token.sort == "word" and number_value(token) is None for token in tokens[:at])
    return tokens[:at] if is_short and tokens[0].text.lower() not in _GOVERNING else ()


def _works(tokens: Tokens, category: str, s: Scope) -> bool:
    chart = Chart(s.words.grammar, s.words.lexicon, tokens, s.names)
    for parse in chart.parses(category) if chart.count(category) <= limits.PARSES else ():
        try:
            if category not in ("case", "row", "comparison"):
                s.fork().build(parse)
        except (TextError, NotMeantError):
            continue
        return True
    return False


def _unknown_words(tokens: Tokens, category: str, s: Scope) -> Iterator[Diagnostic]:
    lexicon, spellings = s.words.lexicon, s.words.grammar.spellings
    names = {key: word for keys, name in s.names.items() for key, word in zip(keys, name.word.split(), strict=False)}
    keys = lexicon.keys(tokens)
    # The words that a sentence itself names are not unknown.
    naming = category == "fact" or keys[0] == "let"
    start = keys.index("be") if naming and "be" in keys and keys[0] not in names else 0
    seen: set[str] = set()
    situations = [word for block in s.words.situations.values() if category == "fact" for word in block.name.split()]
    parts = fragments(keys, s.words.grammar)
    for index, (token, key) in enumerate(zip(tokens, keys, strict=True)):
        is_known = key in names or (key in spellings and index not in parts)
        if index < start or is_known or key in seen or not _is_word(token):
            continue
        seen.add(key)
        if index in parts and not naming:
            message = f"This game knows the word '{token.text}' only as part of '{parts[index]}'."
            yield Diagnostic("unknown-word", message, token.span, "Write that in full, or declare this word too.")
        if index in parts:
            continue
        close = closest(token.text, [*_near_spellings(token.text, s), *names.values(), *situations])
        fitting = next((word for word in close if _works(_with(tokens, index, word), category, s)), None)
        hint = _DECLARE
        if s.in_ruling and token.text[0].isupper():
            hint = f"Introduce it first under 'given:', as in '{token.text} is a ...'."
        if close:
            hint = f"Did you mean '{fitting}'?" if fitting else f"Did you mean '{close[0]}'? If not: {hint}"
        yield Diagnostic("unknown-word", f"This game does not know the word '{token.text}'.", token.span, hint)


def _near_spellings(word: str, s: Scope) -> list[str]:
    """The game's words that are close to this one. A sheet may have the same unknown word on a thousand cards."""
    grammar, key = s.words.grammar, word.casefold()
    if key not in grammar.near:
        # A slip leaves the first or second letter as it was.
        known = (each for each in grammar.spellings.values() if each[:1].isalpha() and abs(len(each) - len(key)) < 5)
        grammar.near[key] = closest(word, (each for each in known if {*each[:2].casefold()} & {*key[:2]}))
    return grammar.near[key]


def _is_word(token: Token) -> bool:
    return token.sort in ("word", "symbol", "braces", "brackets", "ellipsis") and number_value(token) is None


def _with(tokens: Tokens, index: int, word: str) -> Tokens:
    return (*tokens[:index], tokens[index]._replace(text=word, sort="word"), *tokens[index + 1 :])


def _nearest_phrases(tokens: Tokens, s: Scope) -> str:
    keys = set(s.words.lexicon.keys(tokens))

    def closeness(phrase: Phrase) -> tuple[int, bool]:
        words = [element for element in phrase.elements if isinstance(element, str)]
        return sum(2 if word in keys else -1 for word in words), phrase.own

    def is_plain(phrase: Phrase) -> bool:
        return phrase.own or all(part.category in _SLOT_NAMES for part in phrase.elements if isinstance(part, Hole))

    verbs = [phrase for key in sorted(keys) for phrase in s.words.grammar.verbs.get(key, ()) if is_plain(phrase)]
    verbs = [phrase for phrase in verbs if closeness(phrase)[0] > 1]
    shown = [*dict.fromkeys(f"'{_show(phrase)}'" for phrase in sorted(verbs, key=closeness, reverse=True))][:2]
    advice = "Reword it, or declare the phrase with 'to', 'event' or 'define'."
    return f"The nearest {'phrases are' if shown[1:] else 'phrase is'} {listed(shown)}. {advice}" if shown else advice


def _show(phrase: Phrase) -> str:
    if phrase.own:
        return phrase.shown
    pairs = zip(phrase.shown.split(), phrase.elements, strict=True)
    return " ".join(_SLOT_NAMES[part.category] if isinstance(part, Hole) else word for word, part in pairs)
