"""Idioms that are other words for what can be said already. Each is a phrase with typed slots, and its rewording."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ....dsl.diagnostics import TextError
from ....dsl.syntax import Token, Tokens
from ....dsl.words import drop_s
from ...english.matcher import Parse
from ...model.trees import sequence
from ..resolve import resolve
from ..scope import NotMeantError, Scope, builder

_DEEPEST = 2


def _tokens(word: str, p: Parse) -> Tokens:
    """`{role}` is the words in that slot, and `{role.plain}` the same with its verb in the plain form."""
    if not (slot := re.fullmatch(r"\{([\w-]+)(\.plain)?\}", word)):
        sort = "possessive" if word == "'s" else "number" if word.isdigit() else "word" if word.isalpha() else "symbol"
        return (Token(sort, word, p.span),)
    if (part := p.get(slot[1])) is None:
        return ()
    plain = part.tokens[0]._replace(text=drop_s(part.phrase.shown.split()[0])) if slot[2] else part.tokens[0]
    return plain, *part.tokens[1:]


def _meaning(tokens: Tokens, category: str, s: Scope) -> Any:
    try:
        return resolve(tokens, category, s)
    except TextError:
        return resolve(tokens, category, s, variants=True)


@builder
def reworded(p: Parse, s: Scope) -> Any:
    """A rewording that starts "always" is only for text that stands. A trigger in one takes in no later sentence."""
    wording = p.arg.removeprefix("always ")
    if s.rewordings >= _DEEPEST or (wording != p.arg and s.running):
        raise NotMeantError
    sentences = [tuple(token for word in each.split() for token in _tokens(word, p)) for each in wording.split(" . ")]
    # The words are counted afresh, and all that has been mentioned comes before them.
    s.mentions[:] = [replace(m, position=-1) for m in s.mentions]
    takes_the_rest = p.phrase.category != "sentence" or wording.endswith("{effects}")
    with s.setting(rewordings=s.rewordings + 1), s.setting(**{} if takes_the_rest else {"rest": ()}):
        try:
            meanings = [_meaning(each, p.phrase.category, s) for each in sentences]
        except TextError as error:
            if error.diagnostics[0].code == "ambiguous-text":
                raise
            # A fault would be about words that the writer never wrote.
            raise NotMeantError from None
    return sequence(meanings) if meanings[1:] else meanings[0]
