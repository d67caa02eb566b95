"""A noun, or a choice of nouns, as a description."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.program import PART, Type
from ...model.trees import combine
from ..calls import defined_noun
from ..references import (
    Description,
)
from ..scope import NotMeantError, Scope, builder


def spelt_as_declared(head: Parse, noun: Noun, s: Scope) -> bool:
    return noun.id.strip('"').lower().endswith(head.tokens[-1].text.lower())


@builder
def noun(p: Parse, s: Scope) -> Description:
    word: Noun = p["noun"].arg
    plural = s.words.lexicon.is_plural(p.tokens[-1]) and not (word.proper and spelt_as_declared(p, word, s))
    description = Description(word.type, p.text, s.fresh(), plural, proper=word.proper)
    s.last_noun = p
    if word.sort == "kind" and word.id in s.program.kinds:
        description.concrete = word.id
        description.word = s.program.kinds[word.id].name
    elif word.sort == "label":
        # A kind of the same name is what a card is, and the label only what it says.
        if s.words.nouns[s.words.lexicon.keys(p["noun"].tokens)].sort == "kind" and s.want != PART:
            raise NotMeantError
        description.label = word.id
        description.plural = s.words.lexicon.is_plural(p.tokens[-1])
        description.base = ir.Parts(ir.THIS, word.id) if s.this else None
    elif word.sort == "define":
        defined_noun(p, s, s.program.definitions[word.id], description)
    return description


@builder
def either_noun(p: Parse, s: Scope) -> Description:
    first: Noun = p["noun"].arg
    others: Description = s.build(p["nominal"])
    if others.tests or others.base or first.sort != "kind" or s.words.is_adjective(p["noun"].tokens):
        raise NotMeantError
    types, head = first.type | others.type, _shared_noun(p, s)
    # A thing may be printed with the noun, and be given one of the others.
    each_of = () if head is None or not others.each_of else (first.type | others.each_of[0], *others.each_of[1:])
    types = types if head is None else types & head
    return replace(others, type=types, word=p.text, concrete=None, proper=False, each_of=each_of)


def _shared_noun(p: Parse, s: Scope) -> Type | None:
    """In "a red or blue spell", the red one is a spell too: red and blue are kinds of one rank."""
    last = p["nominal"]
    while last.phrase.builder == "either_noun":
        last = last["nominal"]
    if last.phrase.builder != "modified" or last["adjective"].phrase.builder != "of_kind":
        return None
    kinds = [s.program.kinds.get(word.arg.id) for word in (p["noun"], last["adjective"]["noun"])]
    head: Type = s.fork().build(last["nominal"]).type
    is_alike = kinds[0] and kinds[1] and kinds[0].parents == kinds[1].parents
    return head if is_alike and head & p["noun"].arg.type else None


@builder
def other_kinds(p: Parse, s: Scope) -> Description:
    """ "Non-fire spells", where the kind is "fire spell"."""
    word: Noun = p["noun"].arg
    tails = (s.words.lexicon.keys(p["noun"].tokens[at:]) for at in range(1, len(p["noun"].tokens)))
    wider = next((s.words.nouns[tail] for tail in tails if tail in s.words.nouns), None)
    wider = wider or s.words.nouns[("thing",)]
    if word.sort != "kind" or not word.type < wider.type:
        raise NotMeantError
    description = Description(wider.type, p.text, s.fresh(), s.words.lexicon.is_plural(p.tokens[-1]), wider.id or None)
    description.tests.append(ir.Not(ir.Among(description.member.value, ir.All(word.type, True, p["noun"].text))))
    return description


@builder
def either_sort(p: Parse, s: Scope) -> Description:
    """ "A relic or dazed unit"."""
    first: Noun = p["noun"].arg
    others: Description = s.build(p["nominal"])
    if not others.tests or others.base or others.ranks or others.how or first.sort != "kind":
        raise NotMeantError
    if s.words.is_adjective(p["noun"].tokens):
        raise NotMeantError
    is_first, is_other = (
        ir.Among(others.member.value, ir.All(each.type, True, word))
        for each, word in ((first, p["noun"].text), (others, others.word))
    )
    test = combine("or", (is_first, combine("and", (is_other, *others.tests))))
    return replace(others, type=first.type | others.type, word=p.text, concrete=None, proper=False, tests=[test])
