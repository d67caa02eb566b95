"""A sentence that says once what its parts share: a subject, a verb, or the card that it is printed on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Tokens, span_of, spell
from ...dsl.words import ends_in_s
from ..model import ir
from ..model.trees import sequence
from .parts import is_standing
from .resolve import chart_for, resolve
from .scope import Scope

_STATIC_VERBS = ("have", "get", "can", "may", "cost", "be", "do")
_STATES = ("immune", "unaffected", "worth")
_OPENERS = ("while", "during", "as", "if")
_PROVISOS = {"while", "if", "unless", "during", "until", "long"}
_JOINERS = ("and", "or", "then")
_AIMS = {"to", "from", "on", "into", "onto"}
_BEFORE_A_VERB = (",", ":", ";", "then", "and", "may", "must", "you", "either")
_Keys = tuple[str, ...]


def with_shared_words(written: Tokens, s: Scope) -> ir.Effect | None:
    """The meaning of a sentence that has none until what it leaves out is put back."""
    tokens = s.words.lexicon.expand(written)
    keys = s.words.lexicon.keys(tokens)
    if s.in_ruling or not tokens:
        return None
    standing = None if s.running else _standing(tokens, keys, s)
    return standing or next(filter(None, (_read(each, s) for each in _with_the_verb_again(tokens, keys, s))), None)


def _read(tokens: Tokens, s: Scope, is_wanted: Callable[[ir.Effect], bool] = bool) -> ir.Effect | None:
    if chart_for(tokens, s, variants=True).count("sentence"):
        twin = s.fork()
        with suppress(TextError):
            effect: ir.Effect = resolve(tokens, "sentence", twin, variants=True, is_expanded=True)
            if is_wanted(effect):
                s.adopt(twin)
                return effect
    return None


def _is_verb(key: str, s: Scope) -> bool:
    return key in _STATIC_VERBS or key in s.words.grammar.verbs


def _with_this(tokens: Tokens, s: Scope) -> Tokens:
    """ "Enters play with 2 charges" and "Immune to frost" are said of the card."""
    word = tokens[0].text.lower()
    is_verb = word == "can" or (ends_in_s(word) and s.words.keys(word) not in s.words.nouns)
    words = ("this", "is") if word in _STATES else ("this",) * is_verb
    return (*(tokens[0]._replace(text=each) for each in words), *tokens) if s.block.sort == "card" else tokens


def _standing(tokens: Tokens, keys: _Keys, s: Scope) -> ir.Effect | None:
    """Standing text that has no subject, or that is two statements joined by "and"."""
    if (whole := _with_this(tokens, s)) != tokens:
        if text := _read(whole, s, is_standing):
            return text
        tokens, keys = whole, s.words.lexicon.keys(whole)
    start = keys.index(",") + 1 if tokens[0].text.lower() in _OPENERS and "," in keys else 0
    for at in (at for at in range(start + 2, len(keys) - 1) if keys[at] in ("and", "but", ";")):
        first, twin = tokens[: at - (keys[at - 1] == ",")], s.fork()
        twin.rest = ()
        if not (left := _read(first, twin, is_standing)):
            continue
        verbs = [each for each in range(start + 1, at) if _is_verb(keys[each], s)]
        has_subject = not _is_verb(keys[at + 1], s) and any(_is_verb(key, s) for key in keys[at + 2 :])
        has_subject = has_subject and keys[at + 1] not in ("+", "-")
        for end in [start] if has_subject else [each + (not _is_verb(keys[at + 1], s)) for each in verbs]:
            second = (*tokens[:end], *tokens[at + 1 :])
            if right := _read(second, twin, is_standing) or _standing(second, (*keys[:end], *keys[at + 1 :]), twin):
                _check_reach(tokens[start:at], tokens[at + 1 :])
                twin.rest = s.rest
                s.adopt(twin)
                return sequence([left, right])
    return None


def _check_reach(first: Tokens, second: Tokens) -> None:
    at = next((at for at, token in enumerate(second) if token.text.lower() in _PROVISOS), None)
    if at is not None and _PROVISOS.isdisjoint(token.text.lower() for token in first):
        message = f"'{spell(second[at:])}' could be said of '{spell(first)}' too, or not."
        raise problem("ambiguous-text", message, span_of(second[at:]), "Put it first, or write two sentences.")


def _with_the_verb_again(tokens: Tokens, keys: _Keys, s: Scope) -> Iterator[Tokens]:
    """ "Put 2 coins on this, or 1 coin on each unit". Neither half may lean on the other for where it goes."""
    whole: list[Tokens] = [(token,) for token in tokens]
    for at in (at for at in range(2, len(keys) - 1) if keys[at] in _JOINERS and not _is_verb(keys[at + 1], s)):
        verbs = (x for x in reversed(range(at - 1)) if keys[x] in s.words.grammar.verbs)
        verb = next((x for x in verbs if not x or tokens[x - 1].text.lower() in _BEFORE_A_VERB), None)
        if verb is not None and _AIMS & {*keys[verb:at]} == _AIMS & {*keys[at:]} != set():
            whole[at] = tokens[at], tokens[verb]._replace(text=tokens[verb].text.lower())
            yield (*tokens[:at], *whole[at], *tokens[at + 1 :])
    if sum(map(len, whole)) > len(tokens) + 1:
        yield sum(whole, ())
