"""Explain one declaration: its printed text beside what that was compiled to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ..dsl.diagnostics import NOWHERE, Diagnostic, Span, TextError
from ..dsl.parser import parse_line
from ..dsl.syntax import Line
from ..dsl.words import listed, with_article
from .build import Compiled
from .core.points import POINTS
from .elaborate.bodies import scope_with
from .elaborate.lines import line_groups
from .elaborate.scope import Mention
from .elaborate.text import expand
from .english.matcher import Parse
from .english.vocabulary import Template
from .explain.control import is_mark
from .explain.nouns import Nouns
from .explain.readback import Setting, read_back
from .explain.things import any_of
from .explain.words import Name, Step, joined
from .lookup import Declared, declarations, look_up
from .model import ir
from .model.abilities import Ability, texts
from .model.program import (
    GAME,
    NUMBER,
    Attribute,
    Block,
    Definition,
    Die,
    Kind,
    Program,
    Role,
    Routine,
    Rule,
    Slot,
)
from .model.trees import find, names_read, walk
from .roundtrip import DefinitionText, KindText, Lines, Reading, RoutineText, RuleText, lines_of, slot_names

Status = Literal["understood", "not understood", "not executed"]

# What stands for a label's "..." while it is tried out: an effect, a condition or an amount.
_HOLE = 987654321
_FILLERS = (f'gap: "{_HOLE}"', f"{_HOLE} is {_HOLE}", str(_HOLE))
_HOLES: dict[ir.Expr, Name] = {
    ir.Gap(str(_HOLE)): Name("do the labelled text"),
    ir.Compare("=", ir.Const(_HOLE), ir.Const(_HOLE)): Name("the labelled condition holds"),
    ir.Const(_HOLE): Name("the labelled amount", NUMBER),
}
_INEXACT = "Its read-back shows what it does, but could not stand in for the printed text."
_MOST_LISTED = 8
_SORTS = {"to": "verb"}


@dataclass(frozen=True)
class ExplainedAbility:
    """Printed `text`, and `lines` of read-back that are indented by two spaces under whatever governs them.

    `when` says when it works. For text that is not understood, `lines` say why. `inherited_from` is the kind that
    prints it, if that is not the thing being explained.
    """

    text: str
    status: Status
    when: str
    lines: tuple[str, ...]
    line: int
    inherited_from: str = ""


@dataclass(frozen=True)
class Explanation:
    """`sort` is the word that declares it, or "card"; `kind` is what a card or kind is one of.

    `numbers` are pairs of a name and its value in words. `others` are the other readings of a rule, and anything
    else that goes by the same name.
    """

    name: str
    sort: str
    kind: str
    basis: str
    source: str
    file: str
    line: int
    numbers: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    abilities: tuple[ExplainedAbility, ...] = ()
    others: tuple[Explanation, ...] = ()


def explain(compiled: Compiled, name: str) -> Explanation:
    if told := _open_point(compiled.program, name):
        return told
    first, *others = (_explain(compiled, each) for each in look_up(compiled, name))
    return replace(first, others=tuple(others))


def explain_cards(compiled: Compiled) -> list[Explanation]:
    """Every card that has text."""
    cards = (each for each in declarations(compiled) if each[0].sort == "card")
    return [told for each in cards if (told := _explain(compiled, each)).abilities]


def _open_point(program: Program, name: str) -> Explanation | None:
    """Either of a point's lines names it, with or without "convention:"."""
    said = " ".join(name.casefold().replace("’", "'").split()).removeprefix("convention:").strip(' ."')
    point = next((point for point in POINTS.values() if said in point.ways), None)
    if point is None:
        return None
    way, block = program.settled.get(point.name, (None, Block("", "", NOWHERE)))
    state = "leaves it open, so both are tried" if way is None else f"says that {point.ways[way]}"
    notes = f"Games differ on {point.what}. This one {state}. The lines that settle it are:", *point.lines
    return Explanation(said, "convention", "", block.basis, block.source, block.span.file, block.span.line, notes=notes)


def _explain(compiled: Compiled, found: tuple[Block, Declared]) -> Explanation:
    (block, declared), program = found, compiled.program
    told = Explanation(block.title, block.sort, "", block.basis, block.source, block.span.file, block.span.line)
    match declared:
        case Kind():
            told = _kind(told, declared, compiled)
        case Rule():
            reading = RuleText(compiled.words, declared).reading()
            parts = _parts(declared.parts, reading, block, "It always applies.", program)
            told = replace(told, notes=(*_reading_notes(block, program), *_caveat(reading)), abilities=parts)
        case Routine():
            told = _routine(told, declared, block, compiled)
        case Definition():
            told = _definition(told, declared, compiled)
        case Template():
            told = _template(told, declared, compiled)
        case Die():
            faces = Counter(" and ".join(face) for face in declared.faces)
            odds = [(face, str(Fraction(count, len(declared.faces)))) for face, count in faces.items()]
            told = replace(told, numbers=tuple(odds), notes=(f"It has {len(declared.faces)} equally likely faces.",))
            if declared.unknown_odds:
                numbers = tuple((face, "unknown") for face in faces)
                told = replace(told, numbers=numbers, notes=("The source does not say how likely each face is.",))
    inherited = [each for each in told.abilities if each.inherited_from]
    own = [each for each in (*told.abilities, *_faults(block, program)) if not each.inherited_from]
    reminders = [
        ExplainedAbility(text, "not executed", "It is reminder text.", (), _line_of(text, block))
        for text in block.reminders
    ]
    abilities = [*sorted([*own, *reminders], key=lambda each: each.line), *inherited]
    return replace(told, notes=(*told.notes, *_order_notes(block, program)), abilities=tuple(abilities))


def _printed(lines: Sequence[Line], depth: int = 0) -> Iterator[str]:
    for line in lines:
        if text := replace(line, children=()).raw():
            yield "  " * depth + ("- " if line.bullet and text[0] not in "-*•" else "") + text
        yield from _printed(line.children, depth + 1)


def _line_of(reminder: str, block: Block) -> int:
    lines = (line for top in block.lines for line in top.walk())
    return next((line.span.line for line in lines if reminder in line.reminders), block.span.line)


def _faults(block: Block, program: Program) -> Iterator[ExplainedAbility]:
    if block.understood:
        return
    groups = line_groups(block.lines)
    by_line: dict[tuple[int, str], list[Diagnostic]] = {}
    for fault in program.diagnostics:
        if program.block_at(fault.span) is block or (block.title in fault.rules and not _has_namesake(block, program)):
            holding = (g for g in groups if any(_is_on(fault.span, ln) for top in g for ln in top.walk()))
            group = next(holding, None)
            place = (group[0].span.line, "\n".join(_printed(group))) if group else (block.span.line, block.title)
            by_line.setdefault(place, []).append(fault)
    for (line, text), faults in by_line.items():
        reasons = dict.fromkeys(joined(fault.message, fault.hint) for fault in faults)
        yield ExplainedAbility(text, "not understood", "A run that could use it is inconclusive.", (*reasons,), line)


def _is_on(span: Span, line: Line) -> bool:
    """In a table, all the lines of a card are on one row."""
    return line.span[:2] == span[:2] and line.span.column <= span.column <= line.span.end


def _has_namesake(block: Block, program: Program) -> bool:
    return any(other is not block and other.title == block.title for other in program.blocks)


def _reading_notes(block: Block, program: Program) -> tuple[str, ...]:
    if not block.reading:
        return ()
    count, preferred = len(program.readings[block.name]), program.prefer.get(block.name)
    which = f"[{preferred}] is preferred" if preferred else "none is preferred, so each is explored"
    return (f"It is one of {count} readings of {block.name}; {which}.",) if count > 1 else ()


def _order_notes(block: Block, program: Program) -> Iterator[str]:
    orders, name = program.orders, block.name
    relations = (
        ("goes before", [later for earlier, later in orders.before if earlier == name]),
        ("goes after", [earlier for earlier, later in orders.before if later == name]),
        ("overrides", [loser for winner, loser in orders.beats if winner == name]),
        ("is overridden by", [winner for winner, loser in orders.beats if loser == name]),
        ("goes", [end for end, names in (("first", orders.first), ("last", orders.last)) if name in names]),
    )
    yield from (f"It {relation} {listed(sorted(names))}." for relation, names in relations if names)


# Cards, kinds and rules


def _kind(told: Explanation, kind: Kind, compiled: Compiled) -> Explanation:
    program = compiled.program
    abilities: list[ExplainedAbility] = []
    notes = [f"It is also called {listed(kind.aliases)}."] if kind.aliases else []
    for bearer in (kind, *(program.kinds[each] for each in kind.ancestors)):
        reading = KindText(compiled.words, bearer).reading()
        own = _parts(bearer.parts, reading, bearer.block, _when_live(kind, program), program)
        if bearer is not kind:
            own = tuple(replace(each, inherited_from=bearer.name) for each in (*own, *_faults(bearer.block, program)))
        abilities += own
        notes += _caveat(reading) if _INEXACT not in notes else ()
    if kind.copies != 1:
        notes.append(f"There are {kind.copies} copies.")
    if kind.count:
        notes.append(f"A game has {kind.count[0]} to {kind.count[1]} of them.")
    parents = listed(program.kinds[each].name for each in kind.parents)
    numbers = tuple(_numbers(kind, program))
    return replace(told, kind=parents, numbers=numbers, notes=tuple(notes), abilities=tuple(abilities))


def _numbers(kind: Kind, program: Program) -> Iterator[tuple[str, str]]:
    """A card shows its numbers and what it starts with. A kind shows all that its things have."""
    r = Nouns(program)
    for name, attribute in program.attributes.items():
        slot = attribute.slots.get(kind.id)
        if slot and (attribute.sort == "number" or not kind.is_card or slot.base not in (None, ir.ZERO)):
            yield name.removeprefix("#"), _slot(attribute, slot, r)
    for name in () if kind.is_card else program.zones:
        if zone := program.zone(kind.id, name):
            traits = [word for word, so in (("ordered", zone.ordered), ("active", zone.active)) if so]
            limit = [f"at most {read_back(zone.capacity, program)}"] if zone.capacity else []
            limit = [f"{zone.slots} numbered slots"] if zone.slots else limit
            yield name, ", ".join([f"a zone of {r.noun(zone.holds, plural=True)}", *traits, *limit])


def _slot(attribute: Attribute, slot: Slot, r: Nouns) -> str:
    if attribute.sort == "status":
        return "a status"
    if attribute.sort == "link":
        target = r.noun(attribute.target, attribute.plural)
        return f"a link to {target if attribute.plural else with_article(target)}"
    if attribute.members:
        return f"the total of {listed(attribute.members)}"
    words = [read_back(slot.base, r.program) if slot.base else "not given"]
    if attribute.sort == "counter":
        words = [f"a counter that starts at {words[0]}", *([] if slot.low else ["with no minimum"])]
    if slot.low and (attribute.sort == "number" or slot.low != ir.ZERO):
        words.append(f"at least {read_back(slot.low, r.program)}")
    return ", ".join([*words, *([f"at most {read_back(slot.high, r.program)}"] if slot.high else [])])


def _when_live(kind: Kind, program: Program) -> str:
    zones = [zone for each in program.zones.values() for zone in each if zone.holds & kind.type]
    if not zones:
        return 'It works while this is in the game. "You" is this itself.'
    active = [zone for zone in zones if zone.active]
    if not active:
        return "It never works: no active zone holds this."
    r = Nouns(program)
    places = [
        f"the {zone.name}" if zone.holders == GAME else f"{with_article(r.noun(zone.holders))}'s {zone.name}"
        for zone in active
    ]
    shared = [zone.holders == GAME for zone in active]
    unheld = "whoever a trigger of it calls so, or else this itself"
    you = unheld if all(shared) else "whoever holds that zone" + f"; where nobody does, {unheld}" * any(shared)
    return f'It works while this is in {listed(places, "or")}. "You" is {you}.'


def _caveat(reading: Reading) -> tuple[str, ...]:
    return () if reading.is_exact else (_INEXACT,)


def _parts(
    parts: Sequence[ir.Part], reading: Reading, block: Block, live: str, program: Program
) -> tuple[ExplainedAbility, ...]:
    def line(part: ir.Part) -> int:
        spans = (node.span for node in walk(part) if program.block_at(node.span) is block)
        return min((span.line for span in spans), default=block.span.line)

    return tuple(
        ExplainedAbility(part.about, "understood", _when(part, block, live, program), lines, line(part))
        for part, lines in zip(parts, reading.abilities, strict=True)
    )


def _when(part: ir.Part, block: Block, live: str, program: Program) -> str:
    if is_mark(part):
        readers = _readers(part.labels[0], program)
        return (
            f"It is only a mark, which is read by {readers}." if readers else "It is only a mark, and nothing reads it."
        )
    when = []
    if part.effect != ir.NOTHING or not part.text:
        when.append("It is an option, and runs" if part.cost else "It runs")
        when.append("when this is resolved.")
        if "you" in names_read(part.effect, part.cost):
            when.append('"You" is whoever resolves it.')
    if part.text:
        if block.sort != "rule" and all(Ability(text, block).anywhere for text in part.text):
            live = 'It works wherever this is. "You" is whoever holds its zone, or else this itself.'
        live = live if "you" in names_read(*part.text) else live.partition(' "You"')[0]
        when.append(live.replace("It ", "Its standing text ", 1) if when else live)
    return " ".join(when)


def _readers(label: str, program: Program) -> str:
    """The declarations that ask whether something has this keyword, each as it can be given to `explain`."""
    found: dict[str, bool] = {}
    for block, _, tree in texts(program):
        for asking in (each for each in find(ir.Parts, tree) if each.label == label):
            # What a card's keyword asks is written where that keyword is declared.
            keywords = (part.labels[0] for part in find(ir.Part, tree) if part.labels and asking in walk(part))
            spans = (node.span for node in walk(tree) if node.span.file and asking in walk(node))
            home = next((x for x in map(program.block_at, reversed([*spans])) if x), block)
            home = home if home is block or home.name in keywords else block
            found[f"the {_SORTS.get(home.sort, home.sort)} '{home.title}'"] = home.sort == "card"
    return _some_of(sorted(found, key=found.__getitem__))


def _some_of(names: Sequence[str]) -> str:
    shown = _MOST_LISTED - 1
    return listed(names if len(names) <= _MOST_LISTED else [*names[:shown], f"{len(names) - shown} more"])


# The game's own words


def _slots(roles: Sequence[Role], program: Program) -> tuple[tuple[str, str], ...]:
    setting, nouns = Setting(program, slot_names(roles)), Nouns(program)

    def said(value: ir.Expr, as_pool: bool = False) -> str:
        return setting.read([value], lambda r, trees: any_of(trees[0], r) if as_pool else r.say(trees[0]))

    def holds(role: Role) -> str:
        if role.bounds:
            return f"a number from {said(role.bounds[0])} to {said(role.bounds[1])}"
        if role.pool:
            return "a group, each " * role.group + said(role.pool, as_pool=True)
        return f"a group of {nouns.noun(role.type, True)}" if role.group else with_article(nouns.noun(role.type))

    return tuple((role.name, holds(role)) for role in roles)


def _whole(block: Block, when: str, lines: Lines) -> tuple[ExplainedAbility, ...]:
    """A body that is compiled as one piece."""
    text = "\n".join(_printed(block.lines))
    return (ExplainedAbility(text, "understood", when, lines, block.span.line),) if text else ()


def _with_body(told: Explanation, text: RoutineText | DefinitionText, when: str) -> Explanation:
    """If a line of it is at fault, none of it runs."""
    if not text.block.understood:
        return told
    reading = text.reading()
    return replace(told, notes=(*told.notes, *_caveat(reading)), abilities=_whole(text.block, when, *reading.abilities))


def _routine(told: Explanation, routine: Routine, block: Block, compiled: Compiled) -> Explanation:
    when = {
        "event": 'It runs when the event happens: after any "cannot" and "would" text, and before any trigger.',
        "action": "It runs when the action is taken. If a requirement or cost fails, nothing changes.",
        "period": f'It runs when text says "take {with_article(routine.name)}", between the start and the end.',
    }.get(routine.sort, "It runs wherever text uses these words.")
    if routine.sort == "period" and routine.name == "game":
        when = "It is where play begins."
    notes = [f"It can be tagged {listed(routine.tags, 'or')}."] if routine.tags else []
    if routine.lasts:
        notes.append(f'While it is being done, the period "{routine.lasts}" is running.')
    if routine.alias:
        notes.append("It comes to one event, so text can watch for it or forbid it in these words.")
    told = replace(told, numbers=_slots(routine.roles, compiled.program), notes=tuple(notes))
    return _with_body(told, RoutineText(compiled.words, routine, block), when)


def _definition(told: Explanation, definition: Definition, compiled: Compiled) -> Explanation:
    value = definition.value
    is_partial = isinstance(value, ir.Cases) and value.cases[-1][0] != ir.TRUE
    when = "It is worked out afresh each time it is read." + " If no case holds, the rules are silent." * is_partial
    told = replace(told, numbers=_slots(definition.roles, compiled.program))
    return _with_body(told, DefinitionText(compiled.words, definition), when)


def template_part(template: Template, compiled: Compiled) -> ir.Part | None:
    """A keyword or label with its slots left open. None if it can only be read beside a card's other text."""
    words, block = compiled.words, template.block
    bearer = template.limit or words.program.things
    slots = {
        words.keys(role.name): Mention(ir.Var(role.name), role.type, role.name, role.type != NUMBER, settled=True)
        for role in template.roles
    }
    for filler in _FILLERS if block.understood else ():
        s = scope_with(words, block, (), Mention(ir.YOU, words.owners(bearer), "you"))
        s.this, s.running = Mention(ir.THIS, bearer, "this"), False
        use = Parse(words.grammar.phrases[0], parse_line(template.name or "it", block.span).tokens, 0, {})
        try:
            part = expand(use, s, template, slots, (parse_line(filler, block.span),))
        except TextError:
            continue
        return part if isinstance(part, ir.Part) else None
    return None


def _template(told: Explanation, template: Template, compiled: Compiled) -> Explanation:
    program, block = compiled.program, template.block
    part = template_part(template, compiled)
    notes = [f"It is only for {Nouns(program).noun(template.limit, plural=True)}."] if template.limit else []
    users = [
        kind.name
        for kind in program.kinds.values()
        if any(template.name in each.labels for each in find(ir.Part, *kind.parts))
    ]
    if users:
        notes.append(f"It is on {_some_of(users)}.")
    if part is None:
        when, said = "", [Step("its meaning depends on the text around it, so explain a card that has it")]
    else:
        when = _when(part, block, "It works while the text of the thing that has it is live.", program)
        setting = Setting(program, slot_names(template.roles) | _HOLES, compiled.words.lexicon)
        said = setting.read([replace(part, labels=())], lambda r, trees: r.steps(*trees))
    abilities = _whole(block, when, lines_of(said)) if block.understood else ()
    if part and is_mark(part) and not abilities:
        notes.append(when)
    return replace(told, numbers=_slots(template.roles, program), notes=tuple(notes), abilities=abilities)
