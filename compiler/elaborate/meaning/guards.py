"""Where a rewording holds: the tests that its first word can name."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...english.matcher import Parse
from ...model import ir
from ...model.program import Attribute, Type, event_id
from ...model.staying import never_stays
from ...model.trees import contains, find
from ..references import noun_phrase, persons_of
from ..resolve import chart_for
from ..routes import bodies, moves_things, takes_out_of_play
from ..scope import Mention, Scope, ends_in_an_extra, has_word
from .prices import is_paid_for_in_common

# Each of "the next 3 spells" is one more rewording within the last.
_MOST_NEXT = 5
# In "you can discard a card; draw a card", the first is what the second costs.
_PRICED = re.compile(r"(?!target|choose)[^;]*;")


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
    own = "(this|it)" if s.said_this and not _follows_a_pick(s) else "this"
    return bool(re.search(rf"{own} have \d+ or more|or more \w+( \w+)? on {own}", " ".join(s.words_before(p))))


def _is_its_verb(verb: Parse, clause: Mention) -> bool:
    return verb.phrase.builder == "describe" and clause.type == {event_id(verb.arg.name)}


def _attributes(p: Parse, s: Scope) -> list[Attribute]:
    """Those that its quantities count."""
    units = (s.build(part["unit"]) for part in p.walk() if part.phrase.category == "tagged" and part.get("unit"))
    return [unit.attribute for unit in units if unit.attribute]


def _is_a_plain_gain(p: Parse, s: Scope) -> bool:
    """What a thing "gets" with a sign is a bonus, and what it "takes" may be an event."""
    sorts = {each.sort for each in _attributes(p, s)}
    is_signed = any(token.text in ("+", "-") for token in p.tokens)
    return not is_signed and (sorts == {"counter"} or (has_word(p, "get") and bool(sorts)))


def _is_a_verb(word: Parse, s: Scope) -> bool:
    return bool(chart_for(word.tokens, s).count("done-gap"))


def _only_players_suffer(tagged: Parse, s: Scope) -> bool:
    events = [each for each in s.build(tagged).unit.routines if each.sort == "event" and each.subject is not None]
    return bool(events) and all(each.roles[0].type <= persons_of(s) for each in events)


def _follows_one_such(p: Parse, s: Scope) -> bool:
    """ "A second unit" is one besides that just picked. After "play", an additional one is a licence."""
    noun, before = s.words.lexicon.keys(p["nominal"].tokens)[-1], s.words_before(p)[-1:]
    verbs = [each for word in before for each in s.words.grammar.verbs.get(word, ())]
    is_licence = any(getattr(each.arg, "sort", "") == "action" for each in verbs)
    return not is_licence and any(m.picked and not m.within and noun in s.words.keys(m.word) for m in s.mentions)


def _is_a_number_of_pieces(p: Parse, s: Scope) -> bool:
    """ "Each player has 20 might" may only say what they start with."""
    is_of_players = not {"player", "opponent"}.isdisjoint(s.words_before(p)[-1:]) or s.words_before(p) == ("you",)
    return s.block.sort == "card" and not is_of_players and _sort_of(p["unit"], s) == "number"


def _is_an_event(verb: Parse) -> bool:
    return verb.phrase.builder == "describe" and verb.arg.sort == "event"


def _is_done_by_pieces(verb: Parse, s: Scope) -> bool:
    is_own = verb.phrase.builder == "describe" and verb.arg.subject is not None
    return is_own and verb.arg.roles[0].type <= s.words.zoned


def _is_for_a_host(hosts: Type, s: Scope) -> bool:
    is_worn = s.this is not None and not (s.this.type & hosts or never_stays(s.this.type, s.program))
    return is_worn and hosts <= s.words.zoned and bool(s.words.joinings)


# The words that a rewording may start with, to say where it holds.
WHERE: dict[str, Callable[[Parse, Scope], bool]] = {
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
    "picking": lambda p, s: any(part.phrase.builder == "determined" for part in p["step"].walk()),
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
    "suffered": lambda p, s: not s.running and _only_players_suffer(p["tagged"], s),
    "keeping": lambda p, s: _speaks_of_the_rest(p, s) and (bool(p.get("place")) or _is_particular(p, s)),
    "counted": lambda p, s: s.words_before(p)[-1:] in (("each",), ("per",)),
    "scored": lambda p, s: s.running and _sort_of(p["unit"], s) == "counter" and not p.start,
    "theirs": lambda p, s: "their" in p["other"].text.split(),
    "hosted": lambda p, s: bool(noun_phrase(p["from"], s.fork()).type & (s.words.zoned | persons_of(s))),
    "fixed": _is_a_number_of_pieces,
    "further": _follows_one_such,
    "placing": lambda p, s: any(x.get("place") and x.tokens[-1] is p["clause"].tokens[-1] for x in p["clause"].walk()),
    "fetching": lambda p, s: _is_an_event(p["verb"]) and not p["verb"].parts and moves_things(p["verb"].arg, s),
    "massed": lambda p, s: not (s.running or s.rest) and _is_an_event(p["verb"]),
    "wielded": lambda p, s: _is_done_by_pieces(p["verb"], s),
    "restating": lambda p, s: any(ir.Const(p["numeral"].arg) in act.args for act in find(ir.Act, s.previous)),
    "replacing": lambda p, s: s.replacing is not None,
    "plainly": lambda p, s: s.replacing is None,
    "following": lambda p, s: bool(s.previous or s.earlier) and not _starts_a_period(s),
    "stated": lambda p, s: p["adjective"].phrase.builder == "status_word" and not _is_a_verb(p["adjective"], s),
    "evented": lambda p, s: s.build(p["tagged"]).unit.attribute is None,
    "worn": lambda p, s: not s.running and _is_for_a_host(s.fork().build(p["described"]).type, s),
    "personal": lambda p, s: not s.running and s.fork().build(p["described"]).type <= persons_of(s),
    "phased": lambda p, s: p["period"].arg in s.program.families,
    "gained": _is_a_plain_gain,
    "capped": lambda p, s: not s.running and _sort_of(p["unit"], s) == "counter",
    "defined": lambda p, s: p["qualifier"].phrase.builder in ("defined_qualifier", "located", "joined_to"),
    "echoing": lambda p, s: any(_is_its_verb(p["verb"], m) for m in s.mentions if not m.type <= s.program.things),
    "yours": lambda p, s: not any(s.this and s.this.type & each.holders for each in _attributes(p, s)),
    "own": lambda p, s: s.said_this and not _follows_a_pick(s),
    "lasting": lambda p, s: not s.running and bool(getattr(p["verb"].arg, "lasts", "")) and not p["verb"].parts,
    "unpriced": lambda p, s: (s.running or s.stays is False) and not _PRICED.match(p["effects"].text),
    "apart": lambda p, s: p["first"].phrase.builder == "qualified",
    "passing": lambda p, s: s.stays is False,
    "several": lambda p, s: p["numeral"].arg in range(2, _MOST_NEXT + 1) and not s.rest,
    "within": lambda p, s: _starts_a_period(s),
}
