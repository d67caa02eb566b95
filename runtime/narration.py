"""Say in English what a run does."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..compiler.program import SQUARE, THE_GAME, Routine
from ..dsl.words import add_s, drop_s, ends_in_s, listed, third_person
from .decisions import Answer, Decision
from .run import Run
from .state import EffectRef, Event, Items, Number, PartRef


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", '."')) else ".")


def show(run: Run, item: Any) -> str:
    if isinstance(item, PartRef):
        return run.machine.parts[item.part].about
    if isinstance(item, EffectRef):
        return f"the effect '{run.machine.lasting[item.text].about}'"
    if isinstance(item, Event):
        return event_text(run, item)
    return str(item)


def names(run: Run, items: Items) -> str:
    return listed(show(run, item) for item in items) or "nothing"


def who(run: Run, items: Items) -> str:
    return names(run, items) if items and items != (THE_GAME,) else "the players"


def aliases(run: Run, item: Any) -> tuple[str, ...]:
    """The names by which a script may pick an item."""
    if isinstance(item, PartRef):
        part = run.machine.parts[item.part]
        return (*part.labels, part.about.partition(":")[0])
    if square := run.world.squares.get(item):
        return item, f"({square.column}, {square.row})", f"{run.world.types[item]} ({square.column}, {square.row})"
    if isinstance(item, str) and item in run.world.types:
        kind = run.machine.program.kinds[run.world.types[item]]
        return item, kind.name, *kind.aliases, *([f"{item} 1"] if item == kind.name else [])
    return ()


def counted(run: Run, amount: Number, unit: str, tags: frozenset[str] = frozenset()) -> str:
    """ "1 card", "2 cards", "2 luck": a noun takes an -s only if the game's own text gives it one."""
    head, _, last = unit.rpartition(" ")
    plural = last if ends_in_s(last) else add_s(last)
    countable = ends_in_s(last) or plural.lower() in run.machine.program.spellings
    noun = (drop_s(last) if ends_in_s(last) else last) if amount == 1 else plural if countable else last
    return " ".join(filter(None, (str(amount), *sorted(tag for tag in tags if not tag.startswith("#")), head, noun)))


def _worded(run: Run, routine: Routine, event: Event, mood: str) -> str:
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
            words.append(counted(run, event.args[item], routine.roles[item].unit, event.tags))
            skip = len(routine.roles[item].unit.split())
        else:
            value = event.args[item]
            words.append(names(run, value) if isinstance(value, tuple) else str(value))
    text = " ".join(words).replace(" '", "'")
    if routine.sort == "procedure" and routine.subject is None:
        verb, _, rest = text.partition(" ")
        doer = who(run, event.you)
        return f"{doer} {verb if doer == 'the players' else third_person(verb)} {rest}".strip()
    return f"{text} ({mood} happen)" if mood and routine.subject is None else text


def event_text(run: Run, event: Event, mood: str = "") -> str:
    """`mood` is "would" or "cannot"."""
    routine = run.machine.program.routines[event.routine]
    if routine.sort == "period":
        return f"{names(run, event.args[0])} takes a {routine.name}" if event.args else f"a {routine.name} is taken"
    if routine.sort != "builtin":
        return _worded(run, routine, event, mood)
    subject, op, topic = names(run, event.args[0]), routine.op, routine.topic
    if op in ("win", "defeat"):
        subject = who(run, event.args[0])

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

    if op in ("gain", "lose"):
        return does(op, counted(run, event.args[1], topic))
    if topic == SQUARE:
        return does("move", f"to {names(run, event.args[1])}") if event.args[1] else does("leave", "the grid")
    if op in ("set", "link"):
        subject = f"the {topic}" if event.args[0] == (THE_GAME,) else f"{subject}'s {topic}"
        if run.machine.program.attributes[topic].plural and not mood:
            return f"{subject} become {names(run, event.args[1])}"
        return does("become", str(event.args[1]) if op == "set" else names(run, event.args[1]))
    if op in ("start", "end"):
        subject = f"{subject}'s {topic}" if event.args[0] not in ((), (THE_GAME,)) else f"the {topic}"
        return does(op)
    if op == "move":
        to, origin = event.args[1:3]
        if "#create" in event.tags:
            return does("be", f"created in {to[0]}" if to else "created")
        end = " the bottom of" if str(event.args[3]).startswith("bottom") else ""
        return (
            does("move", f"{f'from {origin[0]} ' if origin else ''}to{end} {to[0]}")
            if to
            else does("leave", "the game")
        )
    phrases = {"become": ("become", topic), "stop": ("stop", f"being {topic}"), "reveal": ("be", "revealed")}
    phrases |= {"shuffle": ("be", "shuffled"), "win": ("win", ""), "defeat": ("lose", "")}
    return does(*phrases[op]) if op in phrases else does("choose", names(run, event.args[1]))


def answer_text(decision: Decision, answer: Answer) -> str:
    counts = Counter(answer)
    if decision.dice:
        return decision.options[answer[0]]
    return (
        listed(decision.options[at] + (f" (x{count})" if count > 1 else "") for at, count in counts.items()) or "none"
    )


def decision_text(run: Run, decision: Decision, answer: Answer) -> str:
    chosen = answer_text(decision, answer)
    if decision.kind == "choice":
        chooser = who(run, decision.chooser)
        return sentence(f"{chooser} {'choose' if chooser == 'the players' else 'chooses'} {decision.what}: {chosen}")
    if decision.kind == "chance":
        return sentence(f"chance decides {decision.what}: {chosen}")
    return sentence(f"the rules do not settle {decision.what}; suppose {chosen}")
