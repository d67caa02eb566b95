"""Idioms that are other words for what can be said already. Each is a phrase with typed slots, and its rewording."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace
from typing import Any

from ....dsl.diagnostics import TextError
from ....dsl.syntax import Token, Tokens
from ....dsl.words import drop_s, ends_in_s, ing_forms
from ...english.matcher import Parse
from ...model.trees import sequence
from ..parts import Amended
from ..resolve import resolve
from ..scope import NotMeantError, Scope, Subject, ambiguous, builder
from ..text import rest_of_line
from .guards import WHERE

_DEEPEST = 3
# The sorts of phrase whose meanings can be shown on their own.
_READ_BACK = ("sentence", "effects", "step", "standing", "stated")
_SORTS = {"possessive": "'s", "number": r"\d+", "dice": r"\d*d\d+", "word": "[a-z]+"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_OWNERS = {"your": "you", "their": "they", "his": "he", "her": "she"}


def _in_form(part: Parse, form: str, s: Scope) -> Tokens:
    """`plain`, `ing`, `past` and `done` are of a verb, and `nth`, `d6` and `less` of a number.

    `thing` makes "its" "it", and `they` makes a pronoun.
    """
    first, last = part.tokens[0], part.tokens[-1]
    if form == "thing":
        owner = last._replace(text=_OWNERS.get(last.text.lower(), "it"))
        return part.tokens[:-1] if last.sort == "possessive" else (owner,)
    if form == "they":
        is_named = part.inner().phrase.builder in ("you", "this") or part.text == s.block.name
        return part.tokens if is_named else (first._replace(text="they"),)
    if form == "nth":
        if part.arg not in range(1, len(_ORDINALS) + 1):
            raise NotMeantError
        return (first._replace(sort="word", text=_ORDINALS[part.arg - 1]),)
    if form == "less":
        return (first._replace(sort="number", text=str(part.arg - 1)),)
    if form[1:].isdecimal():
        return (first._replace(sort="dice", text=f"{part.arg}{form}"),)
    verb = part.phrase.shown.split()[0]
    pasts, participles = s.words.lexicon.past_forms(verb)
    forms = {"plain": drop_s(verb), "ing": ing_forms(verb)[0], "past": pasts[-1], "done": participles[-1]}
    return first._replace(text=forms[form]), *part.tokens[1:]


def _tokens(word: str, p: Parse, s: Scope) -> Tokens:
    """`{role}` is the words in that slot, and `{role.form}` those words in another form.

    `{counted}` is the word that a number was last given with, and `{named}` the last noun.
    """
    if word == "{named}":
        if s.last_noun is None:
            raise NotMeantError
        noun = s.last_noun["noun"].tokens
        return (*noun[:-1], noun[-1]._replace(text=drop_s(noun[-1].text)))
    if word == "{counted}":
        units = s.words.units.keys() - s.words.nouns.keys()
        before = [token for token in s.said[: p.start] if s.words.lexicon.keys([token]) in units]
        if not (before or s.last_unit):
            raise NotMeantError
        return tuple(before[-1:]) or (s.last_unit.tokens if s.last_unit else ())
    if not (slot := re.fullmatch(r"\{([\w-]+)(?:\.(\w+))?\}", word)):
        sort = next((sort for sort, spelling in _SORTS.items() if re.fullmatch(spelling, word)), "symbol")
        return (Token(sort, word, p.span),)
    if (part := p.get(slot[1])) is None:
        return (Token("word", "you", p.span),) * (slot[2] == "they")
    return _in_form(part, slot[2], s) if slot[2] else part.tokens


def _still_theirs(p: Parse, words: Tokens, wording: str, s: Scope) -> Tokens:
    """In "each player draws a card, then discards 1", the second verb keeps its -s, and so its subject."""
    verb, verbs, key = p.tokens[0], s.words.grammar.verbs, s.words.lexicon.key
    is_theirs = s.subject and s.subject.inflected and ends_in_s(verb.text) and key(verb) in verbs
    if not is_theirs or p.phrase.category not in ("step", "effects", "clause"):
        return words
    if not {"you", "your", "."}.isdisjoint(wording.split()):
        raise NotMeantError
    is_bare = key(words[0]) in verbs and not ends_in_s(words[0].text)
    return (words[0]._replace(text=f"{words[0].text}s"), *words[1:]) if is_bare else words


def _draft_of(given: Any) -> Any:
    """What a phrase adds to, such as a description, with lists of its own."""
    twin = copy(given)
    twin.__dict__.update({name: copy(value) for name, value in vars(given).items() if isinstance(value, list | set)})
    return twin


def _meaning(tokens: Tokens, category: str, s: Scope, given: tuple[Any, ...]) -> tuple[Any, Subject | None]:
    """The meaning, and the subject that it ends with."""
    subjects: list[tuple[Any, Subject | None]] = []

    def reading(p: Parse, twin: Scope) -> Any:
        drafts = [*map(_draft_of, given)]
        found = (twin.build(p, *drafts), drafts) if given else twin.build(p)
        subjects.append((found, twin.subject))
        return found

    try:
        found = resolve(tokens, category, s, reading, is_expanded=True)
    except TextError:
        found = resolve(tokens, category, s, reading, variants=True, is_expanded=True)
    for original, draft in zip(given, found[1] if given else (), strict=True):
        original.__dict__.update(vars(draft))
    return found[0] if given else found, next(subject for each, subject in subjects if each is found)


@builder
def reworded(p: Parse, s: Scope, *given: Any) -> Any:
    """Its first word may say where it holds. A trigger in one that is for "always" takes in no later sentence."""
    where, _, wording = p.arg.partition(" ")
    where, wording = (where, wording) if where in WHERE else ("", p.arg)
    if s.rewordings >= _DEEPEST or (where and not WHERE[where](p, s)):
        raise NotMeantError
    first, *more = (tuple(x for word in each.split() for x in _tokens(word, p, s)) for each in wording.split(" . "))
    first = _still_theirs(p, first, wording, s)
    # The words are counted afresh, and all that has been mentioned comes before them.
    s.mentions[:] = earlier = [replace(m, position=-1) for m in s.mentions]
    if is_folded := p.phrase.category == "timed" or where == "particular":
        # A pronoun that the rewording brings in is for a thing of its own.
        s.mentions[:] = [replace(m, faint=True) for m in earlier]
    takes_the_rest = not more and (p.phrase.category not in ("sentence", "timed") or wording.endswith("{effects}"))
    with s.setting(rewordings=s.rewordings + (where != "several")), s.setting(**{} if takes_the_rest else {"rest": ()}):
        try:
            meaning, subject = _meaning(first, p.phrase.category, s, given)
            if more and where == "always":
                meaning = sequence([meaning, *(_meaning(each, "sentence", s, ())[0] for each in more)])
            elif more:
                s.rest = tuple(more)
                is_amended = isinstance(meaning, Amended)
                meaning = rest_of_line(meaning.effect if is_amended else meaning, s)
                meaning = Amended(meaning) if is_amended else meaning
        except TextError as error:
            if error.diagnostics[0].code == "ambiguous-text":
                if p.phrase.category in _READ_BACK or "more than one meaning" not in error.diagnostics[0].message:
                    raise
                raise ambiguous(p, f"'{p.text}' has more than one meaning.", "Reword it.") from None
            # A fault would be about words that the writer never wrote.
            raise NotMeantError from None
    doer = p.get("things") if p.phrase.category in ("step", "clause") and wording.startswith("{things} ") else None
    if subject and doer and doer.start == p.start and p.tokens[len(doer.tokens) :]:
        # The next verb may go on with it.
        s.subject = replace(subject, inflected=ends_in_s(p.tokens[len(doer.tokens)].text))
    if is_folded:
        s.mentions[: len(earlier)] = earlier
    s.mentions[:] = [replace(m, position=min(m.position, p.start)) for m in s.mentions]
    return meaning
