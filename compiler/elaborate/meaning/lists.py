"""Lists of things: "A and B", "A, B or C"."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ....dsl.diagnostics import TextError
from ...english.matcher import Parse
from ...model import ir
from ...model.program import PART
from ...model.trees import walk
from ..references import Description, NounPhrase, fix
from ..scope import NotMeantError, Scope, ambiguous, builder, has_word
from .places import trailing_place
from .pronouns import known
from .qualifiers import modify
from .selectors import possess


@builder
def unlisted(p: Parse, s: Scope) -> NounPhrase:
    if p["things"].phrase.builder in ("both", "both_again", "either"):
        raise NotMeantError
    phrase: NounPhrase = s.build(p["things"])
    return phrase


def _shared_source(p: Parse, s: Scope) -> Parse | None:
    """In "a Bug and a spell from among them", both are. So it is when two kinds go from a pile to somewhere."""
    end, after = p.tokens[-1], s.words.lexicon.keys(s.said[p.start + len(p.tokens) :][:1])
    described = (x for x in p["things"].walk() if x.phrase.builder == "qualified" and x.tokens[-1] is end)
    last = next((x for x in described if x.get("qualifier")), None)
    if last is None or any(part.phrase.builder in ("located", "in_play", "owned") for part in p["first"].walk()):
        return None
    source = last["qualifier"]
    is_moved = source.phrase.builder == "located" and has_word(source, "from") and after in (("to",), ("into",))
    is_alike = s.words.lexicon.keys(last["described"].tokens) != ("card",) and not p["first"].get("possessive")
    return source if source.phrase.builder == "among" or (is_moved and is_alike) else None


def _listed(p: Parse, s: Scope, joiner: str) -> NounPhrase:
    # In "all Bugs and spells in your hand", both are there.
    is_one_phrase = joiner == "and" and p["first"].text.lower().startswith("all ") and p["things"].arg == "bare"
    source = _shared_source(p, s)
    with s.setting(shared_place=None if is_one_phrase or source else trailing_place(p["things"])):
        first = s.build(p["first"])
    if source and first.description and first.description.base is None and first.bound != "bare":
        s.build(source, first.description)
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
    is_like_choice = joiner == "or" and first.bound == others.bound == "a" and _ends_in_a_bound_or_owner(others)
    is_like_choice = is_like_choice and s.block.sort == "card" and first.type <= s.words.zoned
    if is_like_choice or (joiner == "and" and first.bound == others.bound == "all"):
        _check_end_not_shared(first, others, s)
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


def _ends_in_a_bound_or_owner(phrase: NounPhrase) -> bool:
    """As "a Bug or a spell you control" and "a Bug or a spell costing 2 or less" do."""
    ends = [] if "target" in phrase.parse.text else _pieces(phrase)[1][-1:]
    return any(end.phrase.builder == "owned" or any(x.sort == "number" for x in end.tokens) for end in ends)


def _check_end_not_shared(first: NounPhrase, later: NounPhrase, s: Scope) -> None:
    """In "each Bug and each spell you control", the Bugs may be yours too."""
    (head, own), (_, qualifiers) = _pieces(first), _pieces(later)
    if first.description is None or head is None or own or not qualifiers:
        return
    says_whose = head.phrase.builder == "modified" and qualifiers[-1].phrase.builder == "owned"
    refers_back = any(part.phrase.builder in ("pronoun", "that") for part in qualifiers[-1].walk())
    if not (says_whose or refers_back) and _suits(first.description, partial(s.fork().build, qualifiers[-1])):
        message = f"'{qualifiers[-1].text}' could be said of '{first.parse.text}' too, or not."
        raise ambiguous(qualifiers[-1], message, "Say it twice, or name those that it is for first.")


def _share_determiner(first: NounPhrase, later: NounPhrase, s: Scope) -> None:
    """In "your Bugs and spells" and "the revealed Gems and spells", the first words are for both."""
    assert first.description
    described = later.description
    if later.bound != "bare" or described is None or not described.plural:
        return
    if first.description.earlier and described.base is None:
        described.base, described.earlier = first.description.base, True
        return
    if (owner := first.parse.get("possessive")) and described.base is None and described.type & s.words.zoned:
        possess(owner, s, described)
    (head, own), (other, qualifiers) = _pieces(first), _pieces(later)
    if not first.description.plural or first.bound not in ("all", "bare", "the") or head is None or other is None:
        return
    # So are the last, in "all Bugs and spells you control".
    for qualifier in () if own else qualifiers:
        if _suits(first.description, partial(s.fork().build, qualifier)):
            s.build(qualifier, first.description)
    while head.phrase.builder == "modified" and other.phrase.builder != "modified":
        if shared := _suits(described, partial(modify, head, s.fork())):
            if head["adjective"].phrase.builder != "other" and ir.YOU not in walk(*shared.tests[:1]):
                message = f"'{head['adjective'].text}' could be said of '{later.parse.text}' too, or not."
                raise ambiguous(head["adjective"], message, "Say it twice, or put 'all' before each.")
            modify(head, s, described)
        head = head["nominal"].inner()


def _pieces(phrase: NounPhrase) -> tuple[Parse | None, list[Parse]]:
    """Its noun with the adjectives before, and the qualifiers after."""
    described, qualifiers = phrase.parse.get("described"), list[Parse]()
    while described and (qualifier := described.get("qualifier")):
        described, qualifiers = described["described"], [qualifier, *qualifiers]
    return described and described.inner(), qualifiers


def _suits(description: Description, narrow: Callable[[Description], object]) -> Description | None:
    """The description narrowed, if that can be said of all that it describes."""
    trial = replace(description, tests=list(description.tests), ranks=list(description.ranks))
    with suppress(NotMeantError, TextError):
        narrow(trial)
        is_narrower = len(trial.tests) > len(description.tests) or trial.base != description.base
        return trial if trial.type == description.type and is_narrower else None
    return None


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
