"""Idioms that are other words for what can be said already. Each is a phrase with typed slots, and its rewording."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from ....dsl.diagnostics import TextError
from ....dsl.syntax import Token, Tokens
from ....dsl.words import drop_s, ing_forms
from ...english.matcher import Parse
from ...model import ir
from ...model.program import Type
from ...model.staying import never_stays
from ...model.trees import contains, find, sequence
from ..parts import Amended
from ..references import persons_of
from ..resolve import chart_for, resolve
from ..routes import bodies, takes_out_of_play
from ..scope import NotMeantError, Scope, ambiguous, builder, ends_in_an_extra
from ..text import rest_of_line
from .prices import is_paid_for_in_common

_DEEPEST = 3
# Each of "the next 3 spells" is one more rewording within the last.
_MOST_NEXT = 5
# The sorts of phrase whose meanings can be shown on their own.
_READ_BACK = ("sentence", "effects", "step", "standing", "stated")
_SORTS = {"possessive": "'s", "number": r"\d+", "dice": r"\d*d\d+", "word": "[a-z]+"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_OWNERS = {"your": "you", "their": "they", "his": "he", "her": "she"}


def _starts_a_period(s: Scope) -> bool:
    """Whether the sentence before is an action that lasts, which "this deed" then means."""
    acts = (act for body in bodies(s.previous or ir.NOTHING, s) for act in find(ir.Act, body))
    return any(s.program.routines[act.routine].lasts for act in acts)


def _follows_a_pick(s: Scope) -> bool:
    return any(m.picked and m.sentence < s.sentence for m in s.mentions)


def _is_particular(p: Parse, s: Scope) -> bool:
    return s.words.lexicon.keys(p["nominal"].tokens) != ("card",)


def _makes(verb: Parse) -> bool:
    if verb.phrase.builder == "describe":
        return any(role.new for role in verb.arg.roles)
    return bool(verb.arg == "create")


def _sort_of(unit: Parse, s: Scope) -> str:
    attribute = s.build(unit).attribute
    return attribute.sort if attribute else ""


def _is_a_departure(verb: Parse, s: Scope) -> bool:
    return verb.phrase.builder == "describe" and takes_out_of_play(verb.arg.name, s)


def _follows_a_group(s: Scope) -> bool:
    return any(s.is_plural(m) and m.type <= s.program.things for m in s.mentions)


def _speaks_of_the_rest(p: Parse, s: Scope) -> bool:
    later = (*s.said[p.start + len(p.tokens) :], *(token for sentence in s.rest for token in sentence))
    return not {"rest", "other", "others"}.isdisjoint(token.text.lower() for token in later)


def _follows_a_hoard(p: Parse, s: Scope) -> bool:
    return bool(re.search(r"this have \d+ or more|or more \w+( \w+)? on this", " ".join(s.words_before(p))))


def _is_a_verb(word: Parse, s: Scope) -> bool:
    return bool(chart_for(word.tokens, s).count("done-gap"))


def _is_for_a_host(hosts: Type, s: Scope) -> bool:
    is_worn = s.this is not None and not (s.this.type & hosts or never_stays(s.this.type, s.program))
    return is_worn and hosts <= s.words.zoned and bool(s.words.joinings)


# The words that a rewording may start with, to say where it holds.
_WHERE: dict[str, Callable[[Parse, Scope], bool]] = {
    "always": lambda p, s: not s.running,
    "acting": lambda p, s: not s.running and s.words.lexicon.key(p["vp"].tokens[0]) not in ("have", "get"),
    "particular": lambda p, s: _is_particular(p, s) and "draw" in s.words.grammar.verbs,
    "drawless": lambda p, s: _is_particular(p, s) and "draw" not in s.words.grammar.verbs,
    "running": lambda p, s: s.running or s.stays is False,
    "dealt": lambda p, s: (s.running or s.stays is False) and not _sort_of(p["unit"], s),
    "numbered": lambda p, s: _sort_of(p["unit"], s) == "number",
    "drawn": lambda p, s: not s.seen and bool(s.last_unit and s.words.keys(s.last_unit.tokens) in s.words.nouns),
    "sifting": lambda p, s: s.seen is None and _speaks_of_the_rest(p, s),
    "paired": lambda p, s: _follows_a_group(s),
    "whole": lambda p, s: not ends_in_an_extra(p["step"]),
    "departed": lambda p, s: _follows_a_group(s) and _is_a_departure(p["verb"], s),
    "closing": lambda p, s: bool(re.match(r"at (the )?end of (\S+ ){0,3}turn", " ".join(s.words.lexicon.keys(s.said)))),
    "rising": lambda p, s: not s.running and p["numeral"].arg > 0 and _sort_of(p["unit"], s) == "counter",
    "making": lambda p, s: _makes(p["verb"]),
    "stocking": lambda p, s: _makes(p["verb"]) and _sort_of(p["unit"], s) == "counter",
    "tokens": lambda p, s: _sort_of(p["unit"], s) == "counter",
    "piled": lambda p, s: not _is_particular(p, s) and s.words.keys(p["place"].tokens) != ("your", "deck"),
    "plain": lambda p, s: not _is_particular(p, s),
    "held": lambda p, s: not is_paid_for_in_common(p["described"], s),
    "unbought": lambda p, s: not ("cost" in s.words.keys(p.tokens) and is_paid_for_in_common(p["described"], s)),
    "stored": _follows_a_hoard,
    "aimed": lambda p, s: bool(p["verb"].parts),
    "unsaid": lambda p, s: s.subject is None,
    "playing": lambda p, s: p["verb"].phrase.builder == "describe" and contains(p["verb"].arg.body, ir.Resolve),
    "looking": lambda p, s: s.seen is not None,
    "picked": lambda p, s: _follows_a_pick(s),
    "unpicked": lambda p, s: not _follows_a_pick(s),
    "restating": lambda p, s: any(ir.Const(p["numeral"].arg) in act.args for act in find(ir.Act, s.previous)),
    "replacing": lambda p, s: s.replacing is not None,
    "plainly": lambda p, s: s.replacing is None,
    "following": lambda p, s: bool(s.previous or s.earlier) and not _starts_a_period(s),
    "stated": lambda p, s: p["adjective"].phrase.builder == "status_word" and not _is_a_verb(p["adjective"], s),
    "evented": lambda p, s: s.build(p["tagged"]).unit.attribute is None,
    "worn": lambda p, s: not s.running and _is_for_a_host(s.fork().build(p["described"]).type, s),
    "personal": lambda p, s: not s.running and s.fork().build(p["described"]).type <= persons_of(s),
    "passing": lambda p, s: s.stays is False,
    "several": lambda p, s: p["numeral"].arg in range(2, _MOST_NEXT + 1) and not s.rest,
    "within": lambda p, s: _starts_a_period(s),
}


def _in_form(part: Parse, form: str, s: Scope) -> Tokens:
    """`plain`, `ing`, `past` and `done` are of a verb, and `nth`, `d6` and `less` of a number.

    `thing` makes "its" "it", and `they` makes a pronoun.
    """
    first, last = part.tokens[0], part.tokens[-1]
    if form == "thing":
        owner = last._replace(text=_OWNERS.get(last.text.lower(), "it"))
        return part.tokens[:-1] if last.sort == "possessive" else (owner,)
    if form == "they":
        return part.tokens if part.inner().phrase.builder in ("you", "this") else (first._replace(text="they"),)
    if form == "nth":
        if part.arg not in range(1, len(_ORDINALS) + 1):
            raise NotMeantError
        return (first._replace(sort="word", text=_ORDINALS[part.arg - 1]),)
    if form == "less":
        return (first._replace(sort="number", text=str(part.arg - 1)),) * (part.arg > 2)
    if form[1:].isdecimal():
        return (first._replace(sort="dice", text=f"{part.arg}{form}"),)
    verb = part.phrase.shown.split()[0]
    pasts, participles = s.words.lexicon.past_forms(verb)
    forms = {"plain": drop_s(verb), "ing": ing_forms(verb)[0], "past": pasts[-1], "done": participles[-1]}
    return first._replace(text=forms[form]), *part.tokens[1:]


def _tokens(word: str, p: Parse, s: Scope) -> Tokens:
    """`{role}` is the words in that slot, and `{role.form}` those words in another form.

    `{counted}` is the word that a number was last given with.
    """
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
        found = resolve(tokens, category, s, reading, is_expanded=True)
    except TextError:
        found = resolve(tokens, category, s, reading, variants=True, is_expanded=True)
    for original, draft in zip(given, found[1] if given else (), strict=True):
        original.__dict__.update(vars(draft))
    return found[0] if given else found


@builder
def reworded(p: Parse, s: Scope, *given: Any) -> Any:
    """Its first word may say where it holds. A trigger in one that is for "always" takes in no later sentence."""
    where, _, wording = p.arg.partition(" ")
    where, wording = (where, wording) if where in _WHERE else ("", p.arg)
    if s.rewordings >= _DEEPEST or (where and not _WHERE[where](p, s)):
        raise NotMeantError
    first, *more = (tuple(x for word in each.split() for x in _tokens(word, p, s)) for each in wording.split(" . "))
    # The words are counted afresh, and all that has been mentioned comes before them.
    s.mentions[:] = earlier = [replace(m, position=-1) for m in s.mentions]
    if is_folded := p.phrase.category == "timed" or where == "particular":
        # A pronoun that the rewording brings in is for a thing of its own.
        s.mentions[:] = [replace(m, faint=True) for m in earlier]
    takes_the_rest = not more and (p.phrase.category not in ("sentence", "timed") or wording.endswith("{effects}"))
    with s.setting(rewordings=s.rewordings + (where != "several")), s.setting(**{} if takes_the_rest else {"rest": ()}):
        try:
            meaning = _meaning(first, p.phrase.category, s, given)
            if more and where == "always":
                meaning = sequence([meaning, *(_meaning(each, "sentence", s, ()) for each in more)])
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
    if is_folded:
        s.mentions[: len(earlier)] = earlier
    s.mentions[:] = [replace(m, position=min(m.position, p.start)) for m in s.mentions]
    return meaning
