"""Lists of things: "A and B", "A, B or C"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model.program import PART
from ..references import (
    NounPhrase,
    fix,
)
from ..scope import NotMeantError, Scope, builder, has_word
from .places import trailing_place
from .pronouns import known
from .selectors import possess


@builder
def unlisted(p: Parse, s: Scope) -> NounPhrase:
    if p["things"].phrase.builder in ("both", "both_again", "either"):
        raise NotMeantError
    phrase: NounPhrase = s.build(p["things"])
    return phrase


def _listed(p: Parse, s: Scope, joiner: str) -> NounPhrase:
    with s.setting(shared_place=trailing_place(p["things"])):
        first = s.build(p["first"])
    # In "a card and those next to it", the first is picked before the second can be described.
    leaning = ("adjacent", "beside", "neighbours", "related")
    near = (part for part in p["things"].walk() if part.phrase.builder == "nearness" and part.get("things"))
    leans = any(part.phrase.builder in leaning for part in p["things"].walk())
    leans = leans or any(part["things"].inner().phrase.builder in ("pronoun", "that") for part in near)
    if leans and joiner == "and" and s.draft.mode == "effect" and not first.known:
        first, at = known(first.parse, fix(first, s)), len(s.mentions) - 1
        others = s.build(p["things"])
        s.mentions[at] = replace(s.mentions[at], possessor=True)
    else:
        others = s.build(p["things"])
    # "Units without Guard or Swift" is no list of units and keywords.
    if (first.type == PART) != (others.type == PART):
        raise NotMeantError
    last = others.description
    if joiner == "and" and first.description:
        for part in others.parts or (others,):
            _share_determiner(first, part, s)
    # In "a knight or squire", the "a" is for both.
    if (
        joiner == "or"
        and others.bound == "bare"
        and last
        and first.description
        and (not last.proper or first.bound != "bare")
    ):
        raise NotMeantError
    if (others.parts and others.bound != joiner) or (has_word(p, ",") and not has_word(p, "and") and not others.parts):
        raise NotMeantError
    return NounPhrase(p, joiner, parts=(first, *(others.parts or (others,))))


def _share_determiner(first: NounPhrase, later: NounPhrase, s: Scope) -> None:
    """In "your Bugs and spells" and "the revealed Gems and spells", the first words are for both."""
    assert first.description
    described = later.description
    if later.bound != "bare" or described is None or not described.plural or described.base is not None:
        return
    if first.description.earlier:
        described.base, described.earlier = first.description.base, True
    elif (owner := first.parse.get("possessive")) and described.type & s.words.zoned:
        possess(owner, s, described)
    elif (owned := _last_qualifier(later)) and owned.phrase.builder == "owned" and not _last_qualifier(first):
        # So are the last, in "all Bugs and spells you control".
        shared = first.description
        if shared.plural and shared.whose is None and shared.type & s.words.zoned:
            s.build(owned, shared)


def _last_qualifier(phrase: NounPhrase) -> Parse | None:
    described = phrase.parse.get("described")
    return described.get("qualifier") if described else None


@builder
def both(p: Parse, s: Scope) -> NounPhrase:
    return _listed(p, s, "and")


@builder
def either(p: Parse, s: Scope) -> NounPhrase:
    return _listed(p, s, "or")


@builder
def both_again(p: Parse, s: Scope) -> NounPhrase:
    """ "To a unit and to each player" says its preposition twice."""
    if not p.start or s.said[p.start - 1].text.lower() != s.said[p["things"].start - 1].text.lower():
        raise NotMeantError
    return _listed(p, s, "and")
