"""Put things and events into English, for traces, refusals and the options of decisions."""

from __future__ import annotations

import re
from typing import Any

from ...compiler.model.builtins import EXTRA, LANDED, LOOK, PULLED, SHOWINGS, TARGET
from ...compiler.model.program import CONNECTIONS, FACING, SQUARE, THE_GAME, TURN_ORDER, Routine
from ...dsl.words import add_s, drop_s, ends_in_s, listed, third_person, with_article
from .decisions import Items, RefusedError
from .records import EffectRef, Event, Number, PartRef, Place
from .state import State

_TAKE_OBJECTS = ("to", "from", "on", "at", "by", "with", "for", "against", "of")
# A procedure whose words start with one of these has a subject of its own.
_NO_VERBS = ("this", "that", "the", "a", "an", "each", "every", "all", "it", "its", "you", "your")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", '."')) else ".")


def addressed(text: str, name: str, person: str = "you") -> str:
    """With the thing of this name spoken of as "you", or as "I"."""
    own, is_, object_ = ("your", "are", "you") if person == "you" else ("my", "am", "me")

    def subject(found: re.Match[str]) -> str:
        verb, before = found[1] or "", found.string[: found.start()].split()[-1:]
        if ends_in_s(verb):
            return f"{person} {is_ if verb == 'is' else drop_s(verb)}"
        is_object = before and (before[0] in _TAKE_OBJECTS or (ends_in_s(before[0]) and before[0] != "does"))
        return f"{object_ if is_object else person} {verb}".rstrip()

    word = rf"(?<![\w-]){re.escape(name)}"
    text = re.sub(rf"{word}(?![\w'])(?: ([a-z]+)\b)?", subject, re.sub(rf"{word}'s\b", own, text))
    text = re.sub(rf"\b({person} have [^.:;]*? and need)s\b", r"\1", text)
    text = text.replace(", and now has ", ", and now have ") if text.startswith(f"{person} ") else text
    return re.sub(r"(^'?|\. )(you|my)", lambda found: found[1] + found[2].capitalize(), text)


def show(state: State, item: Any) -> str:
    if isinstance(item, PartRef):
        return item.part.about
    if isinstance(item, EffectRef):
        return f"the effect '{item.lasting.about}'"
    if isinstance(item, RefusedError):
        return item.reason
    if isinstance(item, Event):
        return event_text(state, item)
    return str(item)


def names(state: State, items: Items) -> str:
    return listed(show(state, item) for item in items) or "nothing"


def who(state: State, items: Items) -> str:
    return names(state, items) if items and items != (THE_GAME,) else "the players"


def aliases(state: State, item: Any) -> tuple[str, ...]:
    """The names by which a script may pick an item."""
    if isinstance(item, PartRef):
        part = item.part
        return (*part.labels, part.about.partition(":")[0])
    if (square := state.squares.get(item)) and item.endswith(")"):
        return item, f"({square.column}, {square.row})", f"{state.types[item]} ({square.column}, {square.row})"
    if isinstance(item, str) and item in state.types:
        kind = state.rules.program.kinds[state.types[item]]
        return item, kind.name, *kind.aliases, *([f"{item} 1"] if item == kind.name else [])
    return ()


def counted(state: State, amount: Number, unit: str, tags: frozenset[str] = frozenset()) -> str:
    """ "1 card", "2 cards", "2 luck": a noun takes an -s only if the game's own text gives it one."""
    head, _, last = unit.rpartition(" ")
    plural = last if ends_in_s(last) else add_s(last)
    countable = ends_in_s(last) or plural.lower() in state.rules.program.spellings
    noun = (drop_s(last) if ends_in_s(last) else last) if amount == 1 else plural if countable else last
    return " ".join(filter(None, (str(amount), *sorted(tag for tag in tags if not tag.startswith("#")), head, noun)))


def _worded(state: State, routine: Routine, event: Event, mood: str) -> str:
    words: list[str] = []
    skip = 0
    for at, item in enumerate(routine.wording):
        if skip:
            skip -= 1
        elif isinstance(item, str):
            is_verb = at == (routine.subject is not None)
            is_plain = is_verb and routine.subject is not None and mood
            words.append(f"{mood} {drop_s(item)}" if is_plain else item)
        elif routine.roles[item].unit:
            words.append(counted(state, event.args[item], routine.roles[item].unit, event.tags))
            skip = len(routine.roles[item].unit.split())
        else:
            value = event.args[item]
            words.append(names(state, value) if isinstance(value, tuple) else str(value))
    text = " ".join(words).replace(" '", "'")
    if routine.sort == "procedure" and routine.subject is None:
        verb, _, rest = text.partition(" ")
        if verb.lower() in _NO_VERBS:
            return text
        doer = who(state, event.you)
        return f"{doer} {verb if doer == 'the players' else third_person(verb)} {rest}".strip()
    return f"{text} ({mood} happen)" if mood and routine.subject is None else text


def _whereabouts(state: State, end: str | int, place: Place) -> str:
    zone = state.rules.zones[state.types.get(place.holder), place.zone]
    if isinstance(end, str) or not (zone and zone.ordered and end):
        return " the bottom of" if str(end).startswith("bottom") else ""
    return (
        f" slot {end} of"
        if zone.slots
        else f" position {end} in"
        if end > 0
        else f" position {-end} from the bottom of"
    )


def event_text(state: State, event: Event, mood: str = "") -> str:
    """`mood` is "would" or "cannot"."""
    routine = event.routine
    if routine.sort == "period":
        period = with_article("extra " * (EXTRA in event.tags) + routine.name)
        if not event.args:
            return f"{period} {'is not' if mood == 'does not' else f'{mood} be' if mood else 'is'} taken"
        return f"{names(state, event.args[0])} {f'{mood} take' if mood else 'takes'} {period}"
    if routine.sort != "builtin":
        return _worded(state, routine, event, mood)
    subject, op, topic = names(state, event.args[0]), routine.op, routine.topic
    if op in ("win", "defeat"):
        subject = who(state, event.args[0])

    def does(verb: str, rest: str = "") -> str:
        form = (
            f"{mood} {verb}"
            if mood
            else verb
            if subject == "the players"
            else "is"
            if verb == "be"
            else third_person(verb)
        )
        return f"{subject} {form} {rest}".strip()

    if routine.name == LOOK:
        shown, subject = subject, who(state, event.source)
        return does("look", f"at {shown}")
    if op in ("gain", "lose"):
        return does(op, counted(state, event.args[1], topic))
    if topic == SQUARE:
        return does("move", f"to {names(state, event.args[1])}") if event.args[1] else does("leave", "the grid")
    if topic == FACING:
        return does("turn", f"to face {names(state, event.args[1])}")
    if topic == CONNECTIONS:
        return does("be", f"now connected to {names(state, event.args[1])}")
    if op == "push" and event.args[1:]:
        return does("run", f"into {names(state, event.args[1])}")
    if LANDED in event.tags:
        return does("land", f"on {names(state, state.values.get((event.args[0][0], SQUARE), ()))}")
    if op == "push":
        return does("be", "pulled" if PULLED in event.tags else "pushed")
    if op == "arrange":
        places = tuple(dict.fromkeys(filter(None, map(state.where.get, event.args[0]))))
        subject = f"the order of {len(event.args[0])} of the things in {names(state, places)}"
        return does("be", "changed by choice" if event.args[1] == "choice" else event.args[1])
    if topic == TURN_ORDER:
        subject = "the turn order"
        return does("become", names(state, event.args[1]))
    if op in ("set", "link"):
        subject = f"the {topic}" if event.args[0] == (THE_GAME,) else f"{subject}'s {topic}"
        if state.rules.program.attributes[topic].plural and not mood:
            return f"{subject} become {names(state, event.args[1])}"
        return does("become", str(event.args[1]) if op == "set" else names(state, event.args[1]))
    if op in ("start", "end"):
        subject = f"{subject}'s {topic}" if event.args[0] not in ((), (THE_GAME,)) else f"the {topic}"
        return does(op)
    if op == "move":
        to, origin = event.args[1:3]
        if "#create" in event.tags:
            return does("be", f"created in {to[0]}" if to else "created")
        end = _whereabouts(state, event.args[3], to[0]) if to else ""
        return (
            does("move", f"{f'from {origin[0]} ' if origin else ''}to{end} {to[0]}")
            if to
            else does("leave", "the game")
        )
    phrases = {
        "become": ("become", topic),
        "stop": ("stop", f"being {topic}"),
        "reveal": ("be", SHOWINGS.get(routine.name, "")),
    }
    if op == "resolve":
        return does(op, f"{event.args[1]} times" if event.args[1:] not in ((), (1,)) else "")
    if routine.name == TARGET:
        return does("target", names(state, event.args[1]))
    phrases |= {"shuffle": ("be", "shuffled"), "win": ("win", ""), "defeat": ("lose", "")}
    return does(*phrases[op]) if op in phrases else does("choose", names(state, event.args[1]))


def worded(state: State, text: str, values: list[Any]) -> str:
    """Fills in a reason. `{who}` is the last value, as those who choose."""
    shown = (names(state, value) if type(value) is tuple else show(state, value) for value in values)
    return text.format(*shown, who=who(state, values[-1]) if "{who}" in text.replace("{{", "") else "")
