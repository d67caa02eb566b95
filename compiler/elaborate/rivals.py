"""What a pronoun passes over, though it is nearest: its own clause, what met a test, and what was paid."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...dsl.syntax import spell
from ..english.matcher import Parse
from ..model.program import Type
from .absence import has_gone, leaves_nothing_in_play, was_never_there
from .routes import body_of, takes_out_of_play
from .scope import Mention, Scope, ambiguous

_GIVING, _GETTING = ("give", "grant"), ("get", "gain", "have", "cost")
_JOINING = ", ; : ( ) / and or but then so that who which where whose for per equal by instead"
_BREAKS = frozenset(f"{_JOINING} if unless when while until after before as at once".split())


def of_the_same_clause(p: Parse, s: Scope) -> list[Mention]:
    """In "attach a charm to it" and "if a Wolf pushed it", those would be "itself"."""
    words = s.words.lexicon.keys(s.said)
    is_run_on = words[0] in _BREAKS and "," not in words if words else True
    if p.phrase.category != "reference" or is_run_on:
        return []
    said = (m for m in s.mentions if m.sentence == s.sentence and 0 <= m.position < p.start and not m.possessor)
    ends = ((m, m.position + len(m.word.split())) for m in said)
    return [
        m for m, end in ends if spell(s.said[m.position : end]) == m.word and _is_one_clause(words[end : p.start], s)
    ]


def _is_one_clause(between: tuple[str, ...], s: Scope) -> bool:
    is_had = {"have", "with", "without"} & {*between[:-1]} and between[-1] not in ("than", "as")
    has_noun = any((word,) in s.words.nouns for word in between)
    is_placed = between[1:] and between[-1] in ("on", "of") and between[-2] != "copy"
    return bool(between) and not (is_had or has_noun or is_placed or _BREAKS & {*between} or "to" in between[:-1])


def whose_number(p: Parse, s: Scope, nearest: Mention) -> Mention:
    """In "Discard a card. Deal harm to a unit equal to its cost", the card was brought in to be measured."""
    words = s.words.lexicon.keys(s.said)
    between, after = words[max(nearest.position, 0) : p.start], words[p.start + 1 : p.start + 3]
    is_number = any((word,) in s.words.units for word in (after[:1] if after[:1] != ("printed",) else after))
    is_x = between[-4:-2] == (",", s.words.keys("where")[0]) and between[-1] == "be"
    between = (*between[:-4], "to") if is_x else between
    is_done = s.draft.mode == "effect" or is_x
    if p.text.lower() != "its" or not is_number or nearest.sentence != s.sentence or not is_done:
        return nearest
    is_measure = between[-1:] == ("to",) and "to" not in between[:-1]
    if not is_measure or nearest.loose or nearest.settled or {*_BREAKS - {"equal"}, "with", "deal", "it"} & {*between}:
        return nearest
    earlier = [m for m in s.mentions if m.sentence == s.sentence - 1 and m.type <= s.words.zoned]
    rival = next((m for m in earlier[-1:] if not (m.faint or s.is_plural(m) or m.value == nearest.value)), None)
    if rival is None or not nearest.type <= s.words.zoned:
        return nearest
    is_idle, is_object = rival.is_given_up or not rival.done, nearest.position > 0 and not nearest.possessor
    if is_idle and is_object and not s.is_plural(nearest) and ("cost" in after or rival.type <= nearest.type):
        return rival
    raise ambiguous(p, f"'its' could mean '{rival.word}' or '{nearest.word}'.", "Say which, as in 'that KIND'.")


def past_the_incidental(p: Parse, s: Scope, want: Type, nearest: Callable[[], Mention]) -> Mention:
    """In "Tip a unit. Discard a card to ready it", the card is only the price."""
    said = [m for m in s.mentions if m.type & want and (m.sentence < s.sentence or m.position < p.start)]
    things = [m for m in said if m.type <= s.words.zoned and not (m.faint or s.is_plural(m))]
    if s.draft.mode != "effect" or p.phrase.category != "reference" or s.block.sort != "card" or not things:
        return nearest()
    last = things[-1]
    is_witness = last.loose and last.sentence == s.sentence and not last.possessor
    if not (is_witness or last.is_given_up) or said[-1] is not last or _is_named_so(p, last, s):
        return nearest()
    # What a test has found in a pile is there to be taken.
    if is_witness and not (_is_in_play(last) or _is_a_gift(p, s)):
        return nearest()
    rivals = [m for m in things if _is_rival(m, last, s)][-1:] or _this_too(p, s, want, last)
    if not rivals:
        return nearest()
    is_plain = _is_named_so(p, rivals[0], s) or (_is_a_gift(p, s) and not (is_witness and _is_in_play(last)))
    if is_plain or (last.is_given_up and _is_bought(p, last, s)):
        return rivals[0]
    raise ambiguous(p, f"'{p.text}' could mean '{rivals[0].word}' or '{last.word}'.", "Write 'this' or 'that KIND'.")


def _is_rival(mention: Mention, last: Mention, s: Scope) -> bool:
    is_near = mention.sentence >= last.sentence - 1 and mention.value != last.value
    is_near = is_near and not (last.loose and mention.word == last.word)
    is_gone = mention.done and leaves_nothing_in_play(body_of(s.program.routines[mention.done], s), s)
    is_gone = is_gone and takes_out_of_play(mention.done, s)
    is_aside = mention.loose or mention.is_given_up or (mention.possessor and not (mention.settled and last.loose))
    return is_near and not (is_gone or is_aside)


def _this_too(p: Parse, s: Scope, want: Type, last: Mention) -> list[Mention]:
    """This, if the text has named it, and it is either given something or brought back."""
    if not (s.this and s.said_this and s.this.type & want) or p.phrase.builder != "pronoun":
        return []
    events = [name.removeprefix("#event ") for m in s.mentions if m.word == "the event" for name in m.type]
    has_left = bool(events) and all(s.program.routines[x].block and takes_out_of_play(x, s) for x in events)
    is_subject = s.words.lexicon.keys(s.said[p.start + 1 : p.start + 2]) in [(each,) for each in _GETTING]
    is_named = "this" in s.words.lexicon.keys(s.said) or s.block.name in spell(s.said)
    is_put_on = s.words_before(p)[-1:] == ("on",)
    is_given = _is_a_gift(p, s) or is_put_on if last.is_given_up else is_subject and is_named
    return [s.this] if has_left or is_given else []


def _is_named_so(p: Parse, mention: Mention, s: Scope) -> bool:
    """ "That unit" is what was called a unit, before what was called a Wolf."""
    return p.get("noun") is not None and {*s.words.lexicon.keys(p["noun"].tokens)} <= {*s.words.keys(mention.word)}


def _is_a_gift(p: Parse, s: Scope) -> bool:
    keys, end = s.words.lexicon.keys(s.said), p.start + len(p.tokens)
    return bool({*keys[: p.start][-1:]} & {*s.words.keys(" ".join(_GIVING))} or {*keys[end : end + 1]} & {*_GETTING})


def _is_in_play(witness: Mention) -> bool:
    return " in " not in witness.word or witness.word.endswith("in play")


def _is_bought(p: Parse, price: Mention, s: Scope) -> bool:
    keys = s.words_before(p)
    return "to" in keys[max(price.position, 0) :] if price.sentence == s.sentence else keys[1:3] == ("you", "do")


def check_not_out_of_play(p: Parse, s: Scope, meant: Mention) -> None:
    """In "When this moves, reveal a card. It gets +1 speed this turn", the bonus would be lost on that card."""
    is_returned = s.words_before(p)[-1:] == ("return",) and not meant.picked
    if s.draft.mode == "claim" or not (is_returned or _is_a_gift(p, s)) or not was_never_there(meant, s):
        return
    after = " ".join(s.words.lexicon.keys(s.said[p.start + 1 :]))
    is_timed = re.search(r"\b(this turn|until)\b", after)
    is_untested = meant.sentence < s.sentence and "if" not in s.words_before(p)
    is_any_card = is_untested and s.words.keys(meant.word)[-1:] == ("card",)
    if "cost" in after.split() or not (is_returned or is_timed or is_any_card):
        return
    earlier = (m for m in s.mentions if m.type <= s.words.zoned and m.sentence >= meant.sentence - 1 and not m.faint)
    earlier = (m for m in earlier if not (m.loose or m.possessor) and s.is_plural(m) == s.is_plural(meant))
    rivals = [f"'{m.word}'" for m in earlier if m.pool is None and not (was_never_there(m, s) or has_gone(m, s))]
    if s.said_this and s.stays and p.text.lower() == "it" and (is_returned or is_timed or "+" in after):
        rivals.insert(0, "this")
    if rivals:
        raise ambiguous(p, f"'{p.text}' could mean {rivals[-1]} or '{meant.word}'.", "Write 'this' or 'that KIND'.")
