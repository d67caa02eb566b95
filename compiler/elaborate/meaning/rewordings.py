"""Idioms that are other words for what can be said already. Each is a phrase with typed slots, and its rewording."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace
from typing import Any

from ....dsl.diagnostics import TextError
from ....dsl.syntax import Token, Tokens
from ....dsl.words import drop_s, ing_forms
from ...english.matcher import Parse
from ...model.trees import sequence
from ..resolve import resolve
from ..scope import NotMeantError, Scope, builder
from ..text import rest_of_line

_DEEPEST = 3
_SORTS = {"possessive": "'s", "number": r"\d+", "dice": r"\d*d\d+", "word": "[a-z]+"}
_FORMS = {"plain": drop_s, "ing": lambda verb: ing_forms(verb)[0]}


def _tokens(word: str, p: Parse) -> Tokens:
    """`{role}` is the words in that slot. `{role.plain}` and `{role.ing}` put its verb in that form."""
    if not (slot := re.fullmatch(r"\{([\w-]+)(?:\.(\w+))?\}", word)):
        sort = next((sort for sort, spelling in _SORTS.items() if re.fullmatch(spelling, word)), "symbol")
        return (Token(sort, word, p.span),)
    if (part := p.get(slot[1])) is None:
        return ()
    first = part.tokens[0]._replace(text=_FORMS[slot[2]](part.phrase.shown.split()[0])) if slot[2] else part.tokens[0]
    return first, *part.tokens[1:]


def _draft_of(given: Any) -> Any:
    """What a phrase adds to, such as a description, with lists of its own."""
    twin = copy(given)
    twin.__dict__.update({name: copy(value) for name, value in vars(given).items() if isinstance(value, list | set)})
    return twin


def _meaning(tokens: Tokens, category: str, s: Scope, given: tuple[Any, ...]) -> Any:
    def reading(p: Parse, twin: Scope) -> Any:
        drafts = [*map(_draft_of, given)]
        return (twin.build(p, *drafts), drafts) if given else twin.build(p)

    try:
        found = resolve(tokens, category, s, reading)
    except TextError:
        found = resolve(tokens, category, s, reading, variants=True)
    for original, draft in zip(given, found[1] if given else (), strict=True):
        original.__dict__.update(vars(draft))
    return found[0] if given else found


@builder
def reworded(p: Parse, s: Scope, *given: Any) -> Any:
    """A rewording that starts "always" is only for text that stands. A trigger in one takes in no later sentence.

    One that starts "running" is only for text that is being run, as under a trigger.
    """
    stands, runs = p.arg.startswith("always "), p.arg.startswith("running ")
    wording = p.arg.split(" ", 1)[1] if stands or runs else p.arg
    if s.rewordings >= _DEEPEST or (stands and s.running) or (runs and not s.running):
        raise NotMeantError
    first, *more = (tuple(x for word in each.split() for x in _tokens(word, p)) for each in wording.split(" . "))
    # The words are counted afresh, and all that has been mentioned comes before them.
    s.mentions[:] = [replace(m, position=-1) for m in s.mentions]
    takes_the_rest = not more and (p.phrase.category != "sentence" or wording.endswith("{effects}"))
    with s.setting(rewordings=s.rewordings + 1), s.setting(**{} if takes_the_rest else {"rest": ()}):
        try:
            meaning = _meaning(first, p.phrase.category, s, given)
            if more and stands:
                meaning = sequence([meaning, *(_meaning(each, "sentence", s, ()) for each in more)])
            elif more:
                s.rest = tuple(more)
                meaning = rest_of_line(meaning, s)
        except TextError as error:
            if error.diagnostics[0].code == "ambiguous-text":
                raise
            # A fault would be about words that the writer never wrote.
            raise NotMeantError from None
    s.mentions[:] = [replace(m, position=min(m.position, p.start)) for m in s.mentions]
    return meaning
