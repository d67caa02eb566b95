"""What is in reach while a sentence is given meaning: names, earlier mentions, and the clause being put together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ...dsl import limits
from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Tokens
from ..english.matcher import Parse
from ..model import ir
from ..model.program import Block, Program, Type
from ..model.trees import changed

if TYPE_CHECKING:
    from ..english.vocabulary import Vocabulary

_Builder = TypeVar("_Builder", bound=Callable[..., Any])
# The type of a mention of how far apart two amounts are.
MARGIN: Type = frozenset({"#margin"})
BUILDERS: dict[str, Callable[[Parse, Scope], Any]] = {}


def builder(function: _Builder) -> _Builder:
    """Make a function available to the prelude under its own name."""
    if function.__name__ in BUILDERS:
        raise ValueError(f"two builders are called {function.__name__}")
    BUILDERS[function.__name__] = function
    return function


class NotMeantError(Exception):
    """The words fit this phrase only by accident, so its failure would tell the writer nothing."""

    # The innermost phrase that was given up.
    parse: Parse | None = None


class TooHardError(Exception):
    """No TextError, since whoever tries a reading would take that to rule it out."""


@dataclass(unsafe_hash=True)
class Mention:
    """Something that the text has spoken of.

    A `loose` one is whatever satisfied a condition, and may be several things. One made `within` a loop is plural
    outside it.
    """

    value: ir.Expr
    type: Type
    word: str = ""
    plural: bool = False
    sentence: int = 0
    position: int = -1
    possessor: bool = False
    loose: bool = False
    within: frozenset[ir.Expr] = frozenset()
    # The things that a pick was made from, for "the rest".
    pool: ir.Expr | None = None
    # All that a choice was among, wherever those are.
    choices: ir.Expr | None = None
    # Whether the value cannot change, and if it was given a name so that it would not, what it was.
    settled: bool = False
    picked: bool = False
    origin: ir.Expr | None = None
    # An event that something "tries to" do, whose amount is the one first proposed.
    attempted: bool = False
    # Only a keyword's own text, or a test of the past, spoke of it. A pronoun means it if nothing else suits.
    faint: bool = False
    # The verb that was done to it.
    done: str = ""
    # It was taken from its holder's own hand or side, as a price is.
    is_given_up: bool = False


@dataclass
class Draft:
    """A clause, a claim or a plain value being put together, with what its noun phrases have asked for."""

    mode: Literal["effect", "claim", "plain", "choice"]
    outer: Draft | None = None
    # For each group that is being gone through one by one, its current member.
    members: dict[ir.Expr, Mention] = field(default_factory=dict)
    lets: list[ir.Let] = field(default_factory=list)
    binds: list[ir.Bind] = field(default_factory=list)
    quantifiers: list[Callable[[ir.Expr], ir.Expr]] = field(default_factory=list)
    # What the clause creates, which has no value until it has run.
    made: Mention | None = None
    # Whether it says "2 less" or "2 more" of the event that is being replaced.
    adjusts: bool = False
    # What a claim about none or several of something is about, which is in reach only within it.
    passing: list[ir.Expr] = field(default_factory=list)
    one_by_one: bool = False
    # The names of what lasting text is put on.
    targets: list[str] = field(default_factory=list)
    # What makes the new things that the clause is about.
    making: list[ir.Effect] = field(default_factory=list)
    # What picks its things beforehand, where the clause has room for that.
    ahead: tuple[ir.Effect, ...] | None = None
    # How often it is done, where its amount is dealt out one at a time.
    times: ir.Expr | None = None
    # What it is putting somewhere.
    moved: ir.Expr = ir.NOBODY


@dataclass
class Subject:
    """A clause's subject. It is resolved only when the verb has said what type it needs."""

    parse: Parse | None
    draft: Draft
    mention: Mention | None = None
    inflected: bool = False


class _Setting:
    """Some of a scope's fields, changed for a `with` block. A class is much quicker than a generator."""

    def __init__(self, fields: dict[str, Any], values: dict[str, Any]) -> None:
        self.fields, self.values = fields, values

    def __enter__(self) -> Draft:
        fields = self.fields
        for name, value in self.values.items():
            self.values[name], fields[name] = fields[name], value
        draft: Draft = fields["draft"]
        return draft

    def __exit__(self, *_: object) -> None:
        self.fields.update(self.values)


@dataclass
class Scope:
    words: Vocabulary
    block: Block
    you: Mention | None = None
    this: Mention | None = None
    names: dict[tuple[str, ...], Mention] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    draft: Draft = field(default_factory=lambda: Draft("plain"))
    subject: Subject | None = None
    # The subject of verbs that have none, in the lines under "Each player chooses one:".
    implied: Mention | None = None
    sentence: int = 0
    # The words being read, which a parse's `start` counts from.
    said: Tokens = ()
    # The sentences after this one on its line, which a trigger takes for its own.
    rest: tuple[Tokens, ...] = ()
    # In "a rope and a sail in the hold", the zone that may be meant for both.
    shared_place: Parse | None = None
    searched: Parse | None = None
    # In "draw cards until ...", a bare plural is one at a time.
    singly: bool = False
    # What "until you have 3" means, given which way the count is going.
    reaching: Literal["<=", ">="] | None = None
    # The cards last looked at or revealed, and the last zone, noun and unit named, for "it", "one" and "another".
    seen: Mention | None = None
    seen_as: Parse | None = None
    last_zone: tuple[Parse, Mention] | None = None
    last_noun: Parse | None = None
    last_unit: Parse | None = None
    said_this: bool = False
    # Whether "the defender" may be a slot of a trigger's event. That is tried last, since it multiplies parses.
    knows_slots: bool = False
    # Whether the verb is "return", which takes things from play.
    returning: bool = False
    # Whether what a trigger does says "it", and so needs a thing where its event may only count them.
    wants_thing: bool = False
    # In what a trigger waits for, a plural stands for all the things of one batch.
    hears_batches: bool = False
    # The kind that a bare number counts, in a slot that says where to look.
    slot: Type | None = None
    # The name chosen by "name a card", and whether several modes were chosen at once.
    named: ir.Expr | None = None
    chose_several: bool = False
    # The counts of past events that "if it dies" needs taken beforehand, where that can be done.
    marks: list[ir.Let] | None = None
    # Whether a condition is tested before the sentence that it follows, as it is for "instead".
    tests_first: bool = False
    # The name of what "take a card" picked up, until the rest of the sentence has put it somewhere.
    taken: str | None = None
    # When the text that was last put off will run, for "until then".
    delay: ir.Duration | None = None
    # Whether the things being described are to be made.
    making: bool = False
    # In "the other piece nearest to X", X.
    measured_from: Parse | None = None
    # The piece that is moving toward something, which "nearest" is then measured from.
    mover: Mention | None = None
    # Whether these words say what cannot be done.
    forbidding: bool = False
    # In "tip and exhaust a unit", that unit.
    shared: Mention | None = None
    after_than: bool = False
    # Whether the claim says "all" or "both" of its subject.
    all_together: bool = False
    goes_on: bool = False
    # Whether this is text that runs, where standing text cannot stand.
    running: bool = False
    # Whether it is under "while", where only standing text can stand.
    must_stand: bool = False
    fresh_names: int = 0
    # The sentence before, the event being replaced, and whether text is being made to last.
    previous: ir.Effect | None = None
    # The sentences before that one, and how many there are before this on its line.
    sentences_before: int = 0
    earlier: tuple[ir.Effect, ...] = ()
    replacing: Mention | None = None
    # The action that a trigger answers at once, and whether a label says that triggers come beforehand.
    answering: Mention | None = None
    beforehand: bool = False
    # The card's abilities before this one, and how many rewordings this is within.
    abilities: tuple[ir.Part, ...] = ()
    rewordings: int = 0
    upgrading: bool = False
    # How long that which "instead" takes the place of was to last.
    kept_duration: ir.Duration | None = None
    lasting: bool = False
    # Whose zone a bare "in hand" is.
    holder: Mention | None = None
    # What "it" is in "shuffle it", and what is compared in "more than yours".
    last_place: Mention | None = None
    compared: Parse | None = None
    # The words in a slot of the verb.
    object: Parse | None = None
    want: Type | None = None
    anywhere: bool = False
    needs_you: bool = False
    in_ruling: bool = False
    expanding: tuple[str, ...] = ()
    # The sentence at which the innermost of those keywords and labels began.
    expanded_at: int = 0
    progress: int = 0
    # The targets that a test or a trigger speaks of, which are picked before their sentence.
    targets: tuple[ir.Let, ...] = ()
    # Whether the card stays in play once it is played, where that can be told.
    stays: bool | None = None
    # Whether the verb has an -s and no subject, as in "Gains 1 token each turn".
    is_of_this: bool = False
    # After "choose might or speed", the name that holds the choice, and the words for each option.
    chosen_unit: tuple[str, tuple[Tokens, ...]] | None = None
    # In "create a copy of a card in your hand", the zone that may also be where the original is.
    copied_from: Parse | None = None
    # The dice of the last roll, if they were rolled one by one.
    dice: tuple[ir.Expr, ...] = ()

    @property
    def program(self) -> Program:
        return self.words.program

    @property
    def members(self) -> Mapping[ir.Expr, Mention]:
        found, draft = self.draft.members, self.draft.outer
        while draft:
            found, draft = draft.members | found if draft.members else found, draft.outer
        return found

    def fork(self) -> Scope:
        if self.words.tried is not None:
            self.words.tried += 1
            if self.words.tried > limits.READINGS:
                raise TooHardError
        twin = changed(self)
        twin.names, twin.mentions = dict(self.names), list(self.mentions)
        old = self.draft
        twin.draft = Draft(old.mode, old.outer, dict(old.members), [*old.lets], [*old.binds], [*old.quantifiers])
        twin.draft.targets, twin.draft.ahead = old.targets, old.ahead
        if self.subject:
            twin.subject = changed(self.subject, draft=twin.draft if self.subject.draft is old else self.subject.draft)
        return twin

    def adopt(self, twin: Scope) -> None:
        """Take over what a fork has learnt. Callers still hold this draft and subject, so those stay in place."""
        draft, subject = self.draft, self.subject
        draft.lets[:], draft.binds[:], draft.quantifiers[:] = twin.draft.lets, twin.draft.binds, twin.draft.quantifiers
        draft.members.update(twin.draft.members)
        draft.making += twin.draft.making
        draft.ahead = twin.draft.ahead
        draft.adjusts |= twin.draft.adjusts
        draft.made, draft.times = twin.draft.made or draft.made, twin.draft.times or draft.times
        if subject and twin.subject and twin.subject.parse is subject.parse:
            subject.mention = twin.subject.mention
        self.__dict__.update(twin.__dict__, draft=draft, subject=subject)

    def fresh(self) -> str:
        self.fresh_names += 1
        return f"%{self.fresh_names}"

    def setting(self, **values: Any) -> _Setting:
        return _Setting(self.__dict__, values)

    def drafting(self, mode: Literal["effect", "claim", "plain", "choice"]) -> _Setting:
        return _Setting(self.__dict__, {"draft": Draft(mode, self.draft)})

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Text that may not run. What it only renamed must still be in reach afterwards."""
        start = len(self.mentions)
        yield
        self.mentions[start:] = [changed(m, value=m.origin) if m.origin else m for m in self.mentions[start:]]

    def build(self, parse: Parse, *extra: Any) -> Any:
        depth = 1
        while parse.phrase.builder == "same":
            parse, depth = next(iter(parse.parts.values())), depth + 1
        try:
            meaning = BUILDERS[parse.phrase.builder](parse, self, *extra)
        except NotMeantError as error:
            error.parse = error.parse or parse
            raise
        self.progress += depth
        if isinstance(meaning, ir.Node) and not meaning.span.file:
            return changed(meaning, span=parse.span)
        return meaning

    def value(self, parse: Parse, *extra: Any) -> ir.Expr:
        value: ir.Expr = self.build(parse, *extra)
        return value

    def effect(self, parse: Parse, *extra: Any) -> ir.Effect:
        effect: ir.Effect = self.build(parse, *extra)
        return effect

    def test(self, parse: Parse) -> ir.Expr:
        with self.setting(draft=Draft("claim", self.draft), subject=None, holder=None, anywhere=False):
            return self.value(parse)

    def mention(self, mention: Mention, parse: Parse) -> None:
        self.mentions.append(changed(mention, sentence=self.sentence, position=parse.start))
        if alias := _alias_of(parse):
            named = changed(mention, word=alias.text, loose=False, picked=False, origin=None)
            self.names[self.words.lexicon.keys(alias.tokens)] = named

    def words_before(self, p: Parse) -> tuple[str, ...]:
        return self.words.lexicon.keys(self.said[: p.start])

    def is_plural(self, mention: Mention) -> bool:
        if not (members := self.members):
            return mention.plural or bool(mention.within)
        within = {member.value for member in members.values()}
        return mention.value not in members and (mention.plural or not mention.within <= within)


def _alias_of(p: Parse) -> Parse | None:
    """The name in "(call it NAME)". It goes to the longest noun phrase that it follows, which is mentioned last."""
    if not p.tokens or p.tokens[-1].text != ")" or p.phrase.category not in ("things", "single"):
        return None
    end = p.start + len(p.tokens)
    return next((x["alias"] for x in p.walk() if x.get("alias") and x.start + len(x.tokens) == end), None)


@builder
def leaf(p: Parse, s: Scope) -> Any:
    return p.arg


@builder
def literal(p: Parse, s: Scope) -> str:
    return str(p.arg)


def mismatch(p: Parse, message: str, hint: str) -> TextError:
    return problem("type-mismatch", message, p.span, hint)


def ambiguous(p: Parse, message: str, hint: str) -> TextError:
    return problem("ambiguous-text", message, p.span, hint)


def has_word(p: Parse, *words: str) -> bool:
    """Whether the phrase itself, leaving its slots aside, has one of these words."""
    return any(word in words for word in p.phrase.shown.split())


def ends_in_an_extra(p: Parse) -> bool:
    """In "2 coins, plus 1 if ...", the test is for the 1."""
    return any(part.phrase.category == "extra" and part.tokens[-1] is p.tokens[-1] for part in p.walk())
