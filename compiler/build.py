"""Compile a whole game. Every fault is recorded against its block, and the rest is still compiled."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

from ..dsl.diagnostics import Diagnostic, Span, TextError, problem
from ..dsl.parser import parse
from ..dsl.sources import Sources
from ..dsl.syntax import Line, Tokens, span_of, spell, split_on
from ..dsl.words import Lexicon
from .declare import forms
from .declare.attributes import Attributes, is_attribute
from .declare.blocks import (
    ATTRIBUTES,
    SORTS,
    Entry,
    inline_tokens,
    name_of,
    need_name,
    plain_name,
    read_entries,
    split_reading,
)
from .declare.boards import Graph
from .declare.defaults import kind_defaults, table_talk
from .declare.kinds import Kinds, duplicate
from .declare.lexicon import read_conventions, read_words
from .declare.options import apply_changes
from .declare.overrides import Override, Overrides, is_override
from .declare.pairs import Minter
from .declare.periods import Phases, add_phrases_of_order, add_turn_order
from .declare.tables import TableCards, printed_lines, table_entries
from .declare.unread import unread_input
from .elaborate import bodies
from .elaborate import meaning as meaning  # Registers the builders that the prelude names.
from .elaborate.abilities import bearer_parts
from .elaborate.invariants import claim_invariants, compile_invariant
from .elaborate.orders import OrderReader, read_preferences
from .elaborate.passing import look_where_they_are
from .elaborate.rulings import compile_ruling, given, situation_lines
from .elaborate.scope import Scope
from .elaborate.sharing import UNSEEN_BY_CARDS, CardTexts, Sharing, own_parts
from .english.phrases import Hole, Phrase
from .english.vocabulary import Noun, Template, Vocabulary
from .model import ir
from .model.builtins import REDIRECTED, add_builtins
from .model.program import (
    GAME_ID,
    Block,
    Definition,
    Die,
    Kind,
    Program,
    Role,
    Routine,
    RoutineSort,
    Rule,
    Ruling,
    event_id,
)

_COUNTERS = (
    "no|n|gains?|loses?|pays?|spends?|many|two|three|most|least|fewer|fewest|more|all|any|their|your|with|without|of"
)
_COUNTED = rf"\b(?:\w*\d|{_COUNTERS}) (?=(\w+)(?: (\w+s)\b)?)"
_ROUTINES: dict[str, RoutineSort] = {"event": "event", "to": "procedure", "action": "action"}
# A fault in one of these bears only on the runs that reach it. Any other could bear on every run.
_CONTAINED = (
    "card",
    "event",
    "to",
    "action",
    "period",
    "define",
    "keyword",
    "label",
    "situation",
    "policy",
    "ruling",
    "waive",
    "invariant",
    "die",
)


@dataclass
class Compiled:
    """A game and its words. Rulings are compiled when they are asked for, since one question needs only one."""

    program: Program
    words: Vocabulary
    ruling_entries: list[Entry]
    situations: list[Entry]
    overrides: list[Override] = field(default_factory=list)
    # Warnings of input that was passed over, or read by a guess.
    unread: list[Diagnostic] = field(default_factory=list)
    # The files that came with Rulewright, which the game's author did not write.
    libraries: tuple[str, ...] = ()
    _rulings: dict[Entry, Ruling] = field(default_factory=dict)

    def ruling(self, entry: Entry) -> Ruling:
        if entry not in self._rulings:
            self._rulings[entry] = compile_ruling(entry, self.words)
        return self._rulings[entry]

    def rulings(self) -> list[Ruling]:
        return [self.ruling(entry) for entry in self.ruling_entries]

    def question(self, text: str, file: str) -> Ruling:
        """Compile the lines of a ruling that is no part of the game."""
        lines = parse(text, file)
        block = Block("question", "the question", lines[0].span if lines else self.program.kinds[GAME_ID].block.span)
        return compile_ruling(Entry(block, (), list(lines)), self.words)

    def diagnostics(self) -> list[Diagnostic]:
        """Every fault, in the order of the files."""
        found = [*self.program.diagnostics, *(error for ruling in self.rulings() for error in ruling.errors)]
        for entry in self.situations:
            try:
                each_kind = [line for _, lines in kind_defaults(entry.block, self.words) for line in lines]
                table_talk(entry.block)
                given((*situation_lines(entry.block.lines), *each_kind), Scope(self.words, entry.block, in_ruling=True))
            except TextError as error:
                # A situation may speak of things that its rulings bring in first.
                found += [each for each in error.diagnostics if "given:" not in each.hint]
        unique = {(each.span, each.code, each.message): each for each in reversed(found)}
        return sorted(unique.values(), key=lambda each: each.span)


def compile_game(sources: Sources, texts: CardTexts | None = None) -> Compiled:
    """`texts` are what an earlier run made of the cards, and are brought up to date."""
    builder = _Builder(sources)
    compiled = builder.build(texts)
    if unfit := builder.unfit_phrases():
        builder = _Builder(sources, unfit)
        compiled = builder.build(texts)
    compiled.unread = unread_input(sources, compiled.words, builder.printings.values())
    return compiled


class _Builder:
    def __init__(self, sources: Sources, left_out: Collection[Span] = ()) -> None:
        self.program = Program(sources.title, diagnostics=list(sources.problems))
        text = "\n".join(
            [*sources.files.values(), *(row.printed for each in sources.tables for row in each.rows)]
        ).lower()
        self.program.spellings = frozenset(word for words in re.findall(_COUNTED, text) for word in words)
        files = [parse(text, file) for file, text in sources.files.items()]
        self.lines = [line for lines in files for line in lines]
        self.entries = [entry for lines in files for entry in read_entries(lines) if entry.block.span not in left_out]
        claim_invariants(self.entries)
        self.printings = table_entries(sources.tables)
        self.entries += self.printings
        self.libraries = sources.libraries
        self.overrides: list[Override] = []
        self.program.blocks = [entry.block for entry in self.entries]
        self.program.broken = [
            Block("manifest", PurePath(each.span.file).name, each.span, understood=False)
            for each in sources.problems[:1]
        ]
        lexicon, separators, faults = Lexicon(), set[str](), []
        for entry in self.of("words"):
            try:
                read_words(entry, lexicon, separators)
            except TextError as error:
                faults.append((entry.block, error))
        self.words = Vocabulary(self.program, lexicon)
        self.words.separators = separators
        for fault in faults:
            self.words.report(*fault)
        self.kinds = Kinds(self.words)
        self.attributes = Attributes(self.words, self.kinds)
        self.rows = TableCards(self.words, self.kinds, self.attributes)
        self.bearers: list[tuple[Entry, Kind]] = []
        self.wordings: dict[tuple[object, ...], list[tuple[Block, tuple[Role, ...]]]] = {}

    def of(self, *sorts: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.block.sort in sorts]

    @contextmanager
    def reporting(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except TextError as error:
            self.words.report(entry.block, error)

    def each(self, work: Callable[[Entry], object], *sorts: str) -> None:
        for entry in self.of(*sorts):
            with self.reporting(entry):
                work(entry)

    def later(self, entry: Entry, work: Callable[[], None]) -> None:
        def guarded() -> None:
            with self.reporting(entry):
                work()

        self.words.pending[entry.block] = guarded

    def build(self, texts: CardTexts | None) -> Compiled:
        for entry in self.of("rule"):
            split_reading(entry)
        added = [line for entry in self.entries if entry.change == "extend" for line in entry.lines]
        self.entries = apply_changes(self.entries, self.words, self.libraries)
        for entry in self.entries:
            if entry.errors and entry.block.sort != "ruling":
                self.words.report(entry.block, TextError(*entry.errors))
        self.each(partial(read_conventions, words=self.words), "convention")
        self.declare_things()
        self.read_rows()
        self.apply_overrides(added)
        self.attributes.read_prices()
        self.declare_phrases()
        self.attributes.compile(partial(bodies.attribute_amount, self.words))
        self.attributes.check_circles()
        while self.words.pending:
            self.words.need(next(iter(self.words.pending)))
        self.compile_bearers(texts)
        self.each(self.compile_rule, "rule")
        self.each(partial(compile_invariant, words=self.words), "invariant")
        self.each(self.compile_policy, "policy")
        self.settle_orders()
        self.each(self.declare_situation, "situation")
        self.name_rulings()
        faulty = [block for block in self.program.blocks if not block.understood]
        self.program.broken += [block for block in faulty if block.sort not in _CONTAINED]
        return Compiled(
            self.program, self.words, self.of("ruling"), self.of("situation"), self.overrides, libraries=self.libraries
        )

    def unfit_phrases(self) -> set[Span]:
        """A library's wordings that no longer fit, once a game has declared their words in its own way."""
        faulty = [block for block in self.program.broken if block.sort != "card"]
        is_only_those = all(block.sort == "to" and block.span.file in self.libraries for block in faulty)
        return {block.span for block in faulty if is_only_those}

    def compile_bearers(self, texts: CardTexts | None) -> None:
        unseen = {entry.block.span[:2] for entry in self.of(*UNSEEN_BY_CARDS) if not entry.change}
        sharing = Sharing(self.words, (line for line in self.lines if line.span[:2] not in unseen), texts)
        for entry, kind in self.bearers:
            if kind.is_card:
                numbers = [name for name, by_kind in self.attributes.declared.items() if kind.id in by_kind]
                kind.parts = sharing.parts(entry.lines, kind, numbers)
            else:
                kind.parts = own_parts(entry.lines, kind, self.words)
        if texts is not None:
            sharing.keep_in(texts)
        look_where_they_are(self.words)

    def declare_things(self) -> None:
        self.each(lambda entry: self.bearers.append((entry, self.kinds.declare(entry))), "kind")
        for entry, kind in self.bearers:
            with self.reporting(entry):
                self.kinds.set_parents(entry, kind)
        for entry in self.entries:
            found = self.kinds.kind_of_card(entry.header) if entry.block.sort in SORTS else None
            if (
                found
                and entry.block.sort not in ("kind", "ruling", "board")
                and (found[1][0].sort == "string" or len(found[1]) < len(entry.head))
                and not any(each.sort == "braces" for each in entry.head)
            ):
                entry.block.sort, entry.head = "card", entry.header
        self.each(self.declare_card, "card")
        for entry, kind in self.bearers:
            with self.reporting(entry):
                self.kinds.read_card_fields(entry, kind)
        graphs: list[Graph] = []
        self.each(lambda entry: graphs.append(Graph(entry, self.kinds)), "board")
        printed = (line for rows in self.printings.values() for line in printed_lines(rows[0][1]))
        for fault in (*Minter(self.kinds).declare(printed), *self.kinds.close()):
            self.words.report(*fault)
        for graph in graphs:
            with self.reporting(graph.entry):
                block = graph.entry.block
                self.attributes.add_board(block.name, graph.grid(), self.program.kinds[GAME_ID], block, block.span)
        for entry in self.of(*ATTRIBUTES):
            with self.reporting(entry):
                if entry.lines:
                    raise problem(
                        "syntax", f"A {entry.block.sort} has no body.", entry.lines[0].span, "Say it on one line."
                    )
                first = parse(entry.block.sort, entry.block.span.file)[0].tokens[0]._replace(span=entry.block.span)
                self.attributes.declare(entry, self.program.kinds[GAME_ID], (first, *entry.head))
        for entry, kind in self.bearers:
            for line in [line for line in entry.lines if is_attribute(line) and not kind.is_card]:
                entry.lines.remove(line)
                with self.reporting(entry):
                    self.attributes.declare(entry, kind, inline_tokens(line))
        for entry, kind in self.bearers:
            entry.lines = [line for line in entry.lines if not self.is_field(entry, kind, line)]
        self.attributes.publish()

    def declare_card(self, entry: Entry) -> None:
        card = self.rows.declare(entry, self.printings[entry]) if entry.in_table else self.kinds.declare_card(entry)
        self.bearers.append((entry, card))

    def read_rows(self) -> None:
        """A row's text joins its entry only now that all fields have been taken, so that none is read as one."""
        for entry, card in self.bearers:
            if entry.in_table:
                printed = printed_lines(self.printings[entry][0][1])
                entry.lines[:0] = printed
                entry.block.lines += tuple(printed)
                entry.block.reminders = tuple(text for line in printed for text in line.reminders)
                with self.reporting(entry):
                    self.rows.check_repeats(entry, self.printings[entry])
                    self.rows.give_numbers(entry, card, self.printings[entry])

    def apply_overrides(self, added: list[Line]) -> None:
        overrides = Overrides(self.bearers)
        for entry in filter(is_override, self.entries):
            with self.reporting(entry):
                overrides.apply(entry, added)
        self.overrides = list(overrides.made.values())

    def is_field(self, entry: Entry, kind: Kind, line: Line) -> bool:
        with self.reporting(entry):
            return self.attributes.read_field(entry, kind, line)
        return True

    def declare_phrases(self) -> None:
        self.words.add("tag", REDIRECTED, "leaf", REDIRECTED)
        phases = Phases(self.words)
        self.entries += phases.listed(self.of("period"))
        self.each(self.declare_period, "period")
        self.each(self.declare_routine, "event", "to", "action")
        self.add_period("game", frozenset())
        phases.add_general_words()
        add_turn_order(self.words)
        add_phrases_of_order(self.words)
        add_builtins(self.program)
        for routine in self.program.routines.values():
            if routine.op in ("gain", "lose"):
                self.words.unit(routine.topic).routines.append(routine)
                for family in self.program.attributes.values():
                    if routine.topic in family.members:
                        self.words.unit(family.name).routines.append(routine)
        self.each(self.declare_die, "die")
        self.each(self.declare_definition, "define")
        self.each(self.declare_template, "keyword", "label")
        phases.add_short_names()

    def add_period(self, name: str, subject: frozenset[str]) -> str:
        name = next((known for known in self.program.periods if self.words.keys(known) == self.words.keys(name)), name)
        self.program.periods[name] = self.program.periods.get(name, frozenset()) | subject
        self.words.add("period", name, "leaf", name)
        return name

    def declare_period(self, entry: Entry) -> None:
        head, *options = split_on(entry.head, ",")
        name = plain_name(entry, head, "period turn, of a player:")
        if options and (len(options) > 1 or len(options[0]) < 2 or options[0][0].text.lower() != "of"):
            raise problem(
                "syntax", "A period can only say whose it is.", entry.block.span, "Write 'period turn, of a KIND'."
            )
        subject = self.kinds.type_of(options[0][1:]) if options else frozenset()
        self.claim_wording(entry, ("period", self.words.keys(name)), ())
        entry.block.name = self.add_period("game" if name.lower() == "game" else name, subject)
        roles = (Role(self.words.kind_names(subject)[0], subject),) if subject else ()
        routine = Routine(entry.block.name, "period", roles, (), 0 if subject else None, block=entry.block)
        self.program.routines[routine.name] = routine
        for verb in ("take", "play"):
            for article in ("a", "the"):
                form = (verb, article, *self.words.keys(name))
                self.words.grammar.add(Phrase("vp", form, "perform", routine, f"take a {name}", own=True))
            counted = (verb, Hole("#times", "amount"), *self.words.keys(name))
            self.words.grammar.add(Phrase("vp", counted, "take_periods", routine, f"take N {name}", own=True))
        self.later(entry, partial(bodies.compile_routine, entry, forms.Header(), routine, self.words))

    def claim_wording(self, entry: Entry, key: tuple[object, ...], roles: tuple[Role, ...]) -> None:
        """Two phrases may have the same words only if some slot takes different kinds."""
        for block, others in self.wordings.setdefault(key, []):
            if all(role.type & other.type for role, other in zip(roles, others, strict=True)):
                hint = "Rename one of them. In an option, start the new one with 'replace'."
                raise duplicate(entry.block.name, entry.block.span, block.span, hint)
        self.wordings[key].append((entry.block, roles))

    def header(self, entry: Entry, group: str, tokens: Tokens | None = None) -> forms.Header:
        header = forms.read_header(entry, entry.head if tokens is None else tokens, self.kinds)
        entry.block.name = header.name
        keys = tuple(None if isinstance(item, Role) else self.words.lexicon.key(item) for item in header.items)
        self.claim_wording(entry, (group, *keys), header.roles)
        return header

    def unique(self, name: str, taken: dict[str, Routine] | dict[str, Definition]) -> str:
        return next(each for each in (name, *(f"{name} ({n})" for n in range(2, len(taken) + 3))) if each not in taken)

    def declare_routine(self, entry: Entry) -> None:
        header = self.header(entry, "routine")
        sort = _ROUTINES[entry.block.sort]
        name = self.unique(header.name, self.program.routines)
        routine = Routine(name, sort, header.roles, header.wording, block=entry.block)
        forms.add_routine(entry, header, routine, self.words)
        self.program.routines[name] = routine
        self.later(entry, partial(bodies.compile_routine, entry, header, routine, self.words))
        for line in entry.take("tags") if sort != "procedure" else ():
            routine.tags += tuple(spell(tag).lower() for tag in split_on(inline_tokens(line), ",", "and") if tag)
        for tag in routine.tags:
            self.words.add("tag", tag, "leaf", tag)
        for line in entry.take("called") if sort != "procedure" else ():
            self.words.add_noun(self.bare_noun(entry, line), Noun("event", name, frozenset({event_id(name)})))
        for line in entry.take("lasts"):
            if sort != "action":
                raise problem("syntax", "Only an action can last.", line.span, "Declare this with 'action'.")
            routine.lasts = self.add_period(self.bare_noun(entry, line), routine.roles[0].type)

    def bare_noun(self, entry: Entry, line: Line) -> str:
        tokens = inline_tokens(line)
        return plain_name(entry, tokens[self.words.lexicon.key(tokens[0]) == "a" :], "lasts: a use")

    def declare_die(self, entry: Entry) -> None:
        name = need_name(entry, entry.head, "die Battle die: hit, hit, miss")
        self.claim_wording(entry, ("die", self.words.keys(name)), ())
        faces = forms.read_faces(entry)
        unknown_odds = faces[1:] != () and faces[-1] == ("in unknown proportions",)
        die = Die(name, entry.block, faces[:-1] if unknown_odds else faces, unknown_odds)
        spelt = {
            self.words.keys(each): each
            for other in (die, *self.program.dice.values())
            for face in other.faces
            for each in face
        }
        die.faces = tuple(tuple(spelt[self.words.keys(each)] for each in face) for face in die.faces)
        self.program.dice[name] = die
        for spelling in (name, f"{name} die"):
            self.words.add("die", spelling, "leaf", name)
        for symbol in {each for face in die.faces for each in face if not each.lstrip("-").isdigit()}:
            self.words.add("symbol", symbol, "leaf", symbol)

    def declare_definition(self, entry: Entry) -> None:
        header = self.header(entry, "define")
        kind = self.kinds.by_keys.get(self.words.keys(header.name)) if forms.is_noun(header) else None
        # A card that has the name of a library's word, or that comes from a table, is told from it by its capital.
        if kind and not (kind.is_card and (entry.block.span.file in self.libraries or kind.block in self.rows.blocks)):
            raise duplicate(header.name, entry.block.span, kind.block.span)
        definition = Definition(self.unique(header.name, self.program.definitions), entry.block, header.roles)
        self.program.definitions[definition.name] = definition
        forms.add_definition(header, definition, self.words)
        self.later(entry, partial(bodies.compile_definition, entry, header, definition, self.words))

    def declare_template(self, entry: Entry) -> None:
        head, *options = split_on(entry.head, ",")
        header = self.header(entry, entry.block.sort, head)
        entry.block.name = spell([item for item in header.items if not isinstance(item, Role)])
        template = Template(entry.block.name, entry.block, header.roles, ())
        for option in options:
            words = [token.text.lower() for token in option]
            if words == ["an", "option"] and entry.block.sort == "label":
                template.cost = tuple(line for rest in entry.take("cost") for line in rest.body())
            elif words in (["optional"], ["beforehand"]) and entry.block.sort == "label":
                template.is_optional |= words == ["optional"]
                template.is_early |= words == ["beforehand"]
            elif words[:1] in (["for"], ["of"], ["on"]) and option[1:]:
                template.limit = self.kinds.type_of(option[1:])
            else:
                hint = "After its name may come ', for KINDS'; or on a label, 'an option', 'optional' or 'beforehand'."
                raise problem("syntax", f"A {entry.block.sort} cannot say this.", span_of(option or head), hint)
        template.lines = tuple(entry.lines)
        forms.add_template(entry, header, template, self.words)
        self.later(entry, partial(bodies.check_template, entry, template, self.words))

    def compile_rule(self, entry: Entry) -> None:
        block = entry.block
        need_name(entry, entry.head, "rule Upkeep:")
        keys = self.words.keys(block.name)
        for other in self.program.rules:
            if self.words.keys(other.block.name) == keys:
                block.name = other.block.name
                if other.block.reading.casefold() == block.reading.casefold() or not (
                    other.block.reading and block.reading
                ):
                    hint = (
                        "Rename one; or mark them as two readings, 'Name [a]' and 'Name [b]'; or write 'replace rule'."
                    )
                    raise duplicate(block.title, block.span, other.block.span, hint)
        rule = Rule(block, bearer_parts(entry.lines, Scope(self.words, block)))
        self.program.rules.append(rule)
        if block.reading:
            self.program.readings[block.name] = (*self.program.readings.get(block.name, ()), block.reading)
        for part in rule.parts:
            if isinstance(part.effect, ir.Gap):
                hint = "Say when it bears, as in 'At the end of each round, gap: \"...\"'."
                raise problem("type-mismatch", "A gap must stand where a run would reach it.", part.span, hint)
            if part.effect != ir.NOTHING:
                hint = "Say when: 'Whenever ...', 'At the start of ...', 'As soon as ...' or 'If ... would ...'."
                raise problem(
                    "type-mismatch", "A rule is never resolved, so this sentence would never run.", part.span, hint
                )

    def compile_policy(self, entry: Entry) -> None:
        name = need_name(entry, entry.head, "policy Greedy:")
        self.claim_wording(entry, ("policy", self.words.keys(name)), ())
        self.program.policies[name] = bodies.compile_policy(entry, self.words)

    def settle_orders(self) -> None:
        reader = OrderReader(self.words)
        self.each(reader.read_order, "order")
        self.each(reader.read_override, "override")
        reader.close()
        self.each(lambda entry: self.program.prefer.update(read_preferences(entry, self.words)), "prefer")

    def declare_situation(self, entry: Entry) -> None:
        keys = self.words.keys(need_name(entry, entry.head, "situation Opening:"))
        self.claim_wording(entry, ("situation", keys), ())
        entry.block.lines = tuple(entry.lines)
        self.words.situations[keys] = entry.block

    def name_rulings(self) -> None:
        ids: dict[str, Block] = {}
        for entry in self.of("ruling"):
            block = entry.block
            if not entry.head or not name_of(entry.head):
                entry.errors.append(
                    Diagnostic("syntax", "This ruling has no question.", block.span, 'Write: ruling "Can ...?":')
                )
            if block.id and (first := ids.setdefault(block.id.casefold(), block)) is not block:
                entry.errors += duplicate(block.id, block.span, first.span, "Give each ruling its own id.").diagnostics
