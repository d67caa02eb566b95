"""Noun phrases: what pronouns refer to, and what it means to act on, count or test the things described."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from ...dsl.words import listed, with_article
from ..english.matcher import Parse
from ..model import ir
from ..model.program import GAME, GAME_ITEM, Type
from ..model.trees import changed, combine, find, names_needed, names_read, negate, rewrite
from ..model.typesets import any_of
from .budgets import within_budget
from .routes import body_of, destinations
from .scope import Draft, Mention, NotMeantError, Scope, Subject, ambiguous, mismatch

Comparison = Literal["=", "<", "<=", ">", ">="]
_PICKING = ("a", "plain", "exactly", "bare")
_BOUNDS: dict[str, Comparison] = {"exactly": "=", "most": "<=", "least": ">=", "more": ">", "fewer": "<"}


@dataclass
class Description:
    """Things of a type that pass some tests. With no `base`, the place where the phrase stands says where to look."""

    type: Type
    word: str
    var: str
    plural: bool = False
    concrete: str | None = None
    proper: bool = False
    label: str | None = None
    base: ir.Expr | None = None
    tests: list[ir.Expr] = field(default_factory=list)
    ranks: list[tuple[ir.Expr, bool]] = field(default_factory=list)
    how: Literal["choice", "random"] | None = None
    chooser: ir.Expr | None = None
    targeted: bool = False
    # The words that leave open which zones are meant, and whether all of them are.
    vague: Parse | None = None
    everywhere: bool = False
    # Its noun is a define, which may cover more kinds than the writer has in mind.
    is_defined: bool = False
    # "In your hand and deck": a pick of one could mean one from each.
    is_in_each: bool = False
    # They are what an earlier clause dealt with, so "the" promises nothing.
    earlier: bool = False
    # For things to be made: the original, the numbers that they have, and what they come with.
    copy_of: ir.Expr | None = None
    numbers: tuple[tuple[str, int], ...] = ()
    gifts: Parse | None = None
    # The zone out of play that an adjective puts them in, and whose they are said to be.
    zone: str | None = None
    whose: ir.Expr | None = None
    # Where its words end with those for other things that could be someone's: "next to a tower" before "you control".
    open_end: int | None = None
    # The zones in which what is said of them could never be so, as "you control" is not in a hand.
    pools_passed: frozenset[str] = frozenset()
    # They are "different". Those in play differ anyway, and those in a pile must differ in name.
    is_varied: bool = False
    # The kinds that it is of all at once, as a "Wolf spell" is.
    each_of: tuple[Type, ...] = ()
    # For an exact copy, the original.
    exactly: ir.Expr | None = None
    # In "an opponent's unit", the opponent, who is known only once the unit is picked.
    owner: Mention | None = None
    # The number that those picked must have no more of in all, and how much.
    budget: tuple[str, ir.Expr] | None = None
    # What "the" one or the "first" is, out of all the items, where a position settles it and there may be none.
    picks: dict[str, Callable[[ir.Expr], ir.Expr]] = field(default_factory=dict)

    @property
    def member(self) -> Mention:
        return Mention(ir.Var(self.var), self.type, self.word)

    def every(self, anywhere: bool) -> ir.All:
        return ir.All(self.type, anywhere, self.word, self.each_of)

    def as_node(self) -> ir.Expr:
        items = self.items()
        return ir.Pick(items, self.how, ir.ONE, ir.ONE, self.chooser or ir.NOBODY) if self.how else items

    def items(self, anywhere: bool = False, pool: ir.Expr | None = None) -> ir.Expr:
        if self.budget:
            raise NotMeantError
        base, tests = self.base or self._within(pool), list(self.tests)
        everything = self.every(anywhere or self.everywhere or base is not None)
        if base is not None and self.label is None:
            tests.insert(0, ir.Among(ir.Var(self.var), everything))
        items = base or everything
        if tests:
            items = ir.Filter(items, self.var, combine("and", tests))
        for amount, most in self.ranks:
            items = ir.Extreme(items, self.var, amount, most)
        return items

    def _within(self, pool: ir.Expr | None) -> ir.Expr | None:
        """Where the words say whose they are or in which zone, that beats where their verb would look."""
        places = find(ir.Place, pool)
        if self.zone is None and self.pools_passed & {each.zone for each in places}:
            return None
        if pool is None or len(places) != 1 or places[0].holders == GAME_ITEM:
            return None if self.zone and self.zone not in [each.zone for each in places] else pool
        place = ir.Place(self.whose or places[0].holders, self.zone or places[0].zone)
        return rewrite(pool, lambda node: place if node is places[0] else None)


@dataclass
class NounPhrase:
    """`bound` is its determiner. It is something `known`, or a `description`, or a list of `parts`."""

    parse: Parse
    bound: str
    description: Description | None = None
    amount: ir.Expr | None = None
    known: Mention | None = None
    parts: tuple[NounPhrase, ...] = ()
    antecedent: bool = True
    possessor: bool = False

    @property
    def type(self) -> Type:
        inner = self.known or self.description
        return inner.type if inner else any_of(part.type for part in self.parts)


def noun_phrase(p: Parse, s: Scope, want: Type | None = None, needed_by: str = "this place") -> NounPhrase:
    with s.setting(want=want):
        phrase = s.build(p)
    # The gap of "coins targeted" holds a unit, which is no thing.
    if not isinstance(phrase, NounPhrase):
        raise NotMeantError
    for part in phrase.parts or (phrase,):
        if want is not None and not part.type & want:
            message = (
                f"'{part.parse.text}' is {s.words.describe(part.type)}, but {needed_by} needs {s.words.describe(want)}."
            )
            raise mismatch(part.parse, message, "Name something of that kind, or declare the word for this kind too.")
        if want is not None and part.description and part.description.is_defined and s.draft.mode == "effect":
            # Only what fits is offered.
            part.description.type &= want
    phrase.possessor = p.phrase.category == "possessive"
    return phrase


def antecedent(p: Parse, s: Scope, want: Type, singular: bool = False) -> Mention:
    """The one earlier mention that fits: in this sentence, or else in the nearest one before."""
    fitting = [m for m in s.mentions if m.type & want and (m.sentence < s.sentence or m.position < p.start)]
    fitting = [m for m in fitting if not (singular and s.is_plural(m))]
    if not fitting:
        hint = "Name it instead. 'You' and 'this' are never what a pronoun means; write them again."
        raise mismatch(
            p, f"Nothing that '{p.text}' could mean has been mentioned: it needs {s.words.describe(want)}.", hint
        )
    if any(not m.faint and m.type <= s.program.things for m in fitting):
        fitting = [m for m in fitting if not m.faint]
    latest = max(m.sentence for m in fitting)
    near = [m for m in fitting if m.sentence == latest]
    distinct = {m.origin or m.value: m for m in [m for m in near if not m.possessor] or near}
    if len(distinct) > 1:
        options = listed((f"'{m.word}'" for m in distinct.values()), "or")
        raise ambiguous(p, f"'{p.text}' could mean {options}.", "Say which: 'that KIND', or name one with 'Let'.")
    return next(iter(distinct.values()))


def you(p: Parse, s: Scope) -> Mention:
    if s.you is None:
        place = "A ruling" if s.in_ruling else f"A {s.block.sort}" if s.block.sort != "event" else "This event"
        needing = "" if p.text.lower().startswith("you") else f", and '{p.text}' needs one"
        raise mismatch(p, f"{place} has no 'you'{needing}.", "Say who: 'each ...', 'that ...' or a name.")
    s.needs_you = True
    return s.you


def actor(p: Parse, s: Scope, want: Type | None = None) -> Mention:
    """The subject of the clause or claim that `p` is the verb of: one thing, or the current one of several."""
    subject = s.subject
    if want == GAME and (subject is None or (subject.parse and subject.parse.inner().phrase.builder == "you")):
        return Mention(GAME_ITEM, GAME, "the game")
    if subject is None:
        found = you(p, s)
        # "Springs at dawn" is said of the card, where only such a card can spring.
        if want is not None and (s.is_of_this or not _may_be(found.type, want, s)) and s.this and s.this.type & want:
            found = s.this
    else:
        if subject.mention is None and subject.parse:
            with s.setting(draft=subject.draft, subject=None):
                phrase = noun_phrase(subject.parse, s, want, f"'{p.text}'")
                if subject.draft.mode == "effect" and phrase.bound == "a" and _is_whoever(subject.parse, s):
                    phrase = replace(phrase, bound="all")
                subject.mention = fix(phrase, s) if subject.draft.mode == "effect" else one(phrase, s)
                spread(subject.mention, s)
        assert subject.mention
        found = spread(subject.mention, s)
    if want is not None and not found.type & want:
        message = f"'{p.text}' is for {s.words.describe(want)}, but '{found.word}' is {s.words.describe(found.type)}."
        raise mismatch(p, message, "Give it a subject of that kind.")
    return found


def _is_whoever(p: Parse, s: Scope) -> bool:
    """ "Any player with a coin loses it" and "any player may" are each of them, but "any player draws" is one."""
    is_offered = [token.text.lower() for token in s.said[p.start + len(p.tokens) :][:1]] == ["may"]
    return p.tokens[0].text.lower() == "any" and (is_offered or any(part.get("qualifier") for part in p.walk()))


def _may_be(you: Type, want: Type, s: Scope) -> bool:
    """A card that nobody holds is its own "you", and "this" says that as well."""
    return bool((you - s.words.zoned) & want or you & want & s.words.resolvers)


def doer(p: Parse, s: Scope) -> Mention | None:
    """The subject of a verb that can do without one."""
    return actor(p, s) if s.subject else s.you


def persons_of(s: Scope) -> Type:
    """The players, or in a game that calls them something else, those who take turns, act or hold zones."""
    if player := s.words.nouns.get(("player",)):
        return player.type
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones)
    seats = s.program.seat_types()
    return seats & holders or seats or holders - GAME - s.words.zoned


def chooser(s: Scope) -> ir.Expr:
    """Who makes a choice here: the clause's subject, else you, else the players."""
    mention = s.subject.mention if s.subject and s.subject.draft.mode == "effect" else None
    if mention and mention.value == GAME_ITEM and mention.word == "the players":
        return ir.NOBODY
    # A unit that a card makes act has no say in it, unless it is told to choose.
    is_piece = mention and s.block.sort == "card" and mention.type <= s.words.zoned - persons_of(s)
    is_made_to = is_piece and s.you and {*s.words.keys("choose may must")}.isdisjoint(s.words.lexicon.keys(s.said))
    if mention and mention.value not in (ir.THIS, GAME_ITEM) and not is_made_to:
        return s.members.get(mention.value, mention).value
    return s.you.value if s.you else ir.NOBODY


def _is_one_by_one(p: Parse, group: Mention, s: Scope) -> bool:
    """After "each player ...", "if they ..." is asked of each player apart."""
    word = p.inner()
    if word.phrase.builder == "that":
        return not s.words.lexicon.is_plural(word.tokens[-1])
    return word.phrase.builder == "pronoun" and not s.all_together and group.word.lower().startswith(("each", "every"))


def one(phrase: NounPhrase, s: Scope, pool: ir.Expr | None = None) -> Mention:
    """The things one at a time: an effect has a member for each, and a claim is about some or all of them."""
    known = phrase.known
    # Each player's "that card" is their own, and not every player's in turn.
    is_theirs = known and not known.plural and phrase.parse.inner().phrase.builder == "that" and s.draft.members
    is_doubtful = s.draft.mode == "claim" or is_theirs
    if is_doubtful and known and s.is_plural(known) and _is_one_by_one(phrase.parse, known, s):
        hint = "Start with 'For each ...,', or write 'they all'."
        raise mismatch(phrase.parse, f"'{phrase.parse.text}' could be each of '{known.word}', or them all.", hint)
    if s.draft.mode == "claim" and known and known.picked and not s.is_plural(known) and known.value not in s.members:
        # Nothing is true of a thing that there was none of to pick.
        s.draft.quantifiers.append(lambda test: combine("and", (ir.Compare(">=", ir.Count(known.value), ir.ONE), test)))
    if s.draft.mode == "claim" and not (known and (_is_settled(known) or known.plural)):
        return _quantify(replace(phrase, bound="the") if known else phrase, s)
    return spread(fix(phrase, s, pool), s)


def thing(p: Parse, s: Scope, want: Type | None = None, pool: ir.Expr | None = None) -> ir.Expr:
    return one(noun_phrase(p, s, want), s, pool).value


def group(p: Parse, s: Scope, want: Type | None = None, pool: ir.Expr | None = None) -> Mention:
    """The things all together."""
    whole = fix(noun_phrase(p, s, want), s, pool)
    return s.members.get(whole.value, whole)


def spread(mention: Mention, s: Scope) -> Mention:
    if mention.value in s.members:
        return s.members[mention.value]
    if not s.is_plural(mention) or s.draft.mode in ("plain", "choice"):
        return mention
    var = s.fresh()
    if s.draft.mode == "effect":
        s.draft.binds.append(ir.Bind(var, mention.value, each=True))
    else:
        s.draft.quantifiers.append(lambda test: ir.Quantified("every", mention.value, var, test))
    s.draft.members[mention.value] = Mention(ir.Var(var), mention.type, mention.word)
    return s.draft.members[mention.value]


def fix(phrase: NounPhrase, s: Scope, pool: ir.Expr | None = None) -> Mention:
    """Settle which things are meant. In an effect they get a name, so that later words mean the same ones."""
    if phrase.parts and phrase.bound == "and":
        parts = [fix(replace(part, possessor=True), s, pool) for part in phrase.parts]
        whole = Mention(union([part.value for part in parts]), phrase.type, phrase.parse.text, plural=True)
    elif phrase.known:
        whole = phrase.known
        if whole.loose and whole.value not in s.members and s.draft.mode == "effect":
            picked = ir.Pick(whole.value, "the", ir.ZERO, ir.ONE, ir.NOBODY, phrase.parse.text, span=phrase.parse.span)
            settled = hoist(replace(whole, value=picked, loose=False), s)
            s.mentions[:] = [replace(m, value=settled.value, loose=False) if m == whole else m for m in s.mentions]
            whole = settled
    else:
        whole = _select(phrase, s, pool)
    if s.draft.mode == "effect" and whole.value not in s.members and not _is_settled(whole):
        whole = hoist(replace(whole, origin=whole.value if phrase.known else None), s)
    if phrase.antecedent:
        s.mention(changed(whole, possessor=phrase.possessor), phrase.parse)
        mention_owner(phrase, whole.value, s)
    return whole


def mention_owner(phrase: NounPhrase, value: ir.Expr, s: Scope) -> None:
    if phrase.description and (owner := phrase.description.owner):
        s.mention(replace(owner, value=ir.Field(value, "#controller")), phrase.parse)


def picked_first(phrase: NounPhrase, s: Scope) -> NounPhrase:
    """A target is one that is picked, even where it stands in a test or in what a trigger waits for."""
    if s.draft.mode not in ("claim", "plain") or s.in_ruling:
        return phrase
    let = next((each for each in s.targets if each.span == phrase.parse.span), None)
    if let is None:
        with s.drafting("choice"), s.setting(subject=None, anywhere=False):
            let = ir.Let(s.fresh(), _select(phrase, s, None).value, span=phrase.parse.span)
        if names_needed(let) - {"this", "you"}:
            raise mismatch(phrase.parse, "This target is picked in the middle of a test.", "Choose it first.")
        s.targets += (let,)
    picked = Mention(ir.Var(let.var), phrase.type, phrase.parse.text, phrase.amount is not None, picked=True)
    return NounPhrase(phrase.parse, "known", known=picked)


def _is_settled(mention: Mention) -> bool:
    return mention.settled or isinstance(mention.value, ir.Var | ir.Const)


def hoist(mention: Mention, s: Scope) -> Mention:
    """Name a value ahead of the clause, or for each of its members if it depends on them."""
    var, own = s.fresh(), {bind.var for bind in s.draft.binds}
    loops = {member.value for member in s.members.values()}
    # With several subjects, each makes its own picks; taking turns, each also sees things as they then stand.
    is_pick = isinstance(mention.value, ir.Pick) and mention.value.how != "the"
    subject = s.subject.mention if s.subject else None
    each_its_own = subject and subject.value in s.draft.members and (is_pick or s.draft.one_by_one)
    if each_its_own or names_read(mention.value) & own:
        s.draft.binds.append(ir.Bind(var, mention.value, each=False))
    else:
        s.draft.lets.append(ir.Let(var, mention.value, span=mention.value.span))
        loops -= {ir.Var(name) for name in own}
    return replace(mention, value=ir.Var(var), within=frozenset(loops))


def union(values: list[ir.Expr]) -> ir.Expr:
    return ir.Combine("union", values[0], union(values[1:])) if values[1:] else values[0]


def _one_group(phrase: NounPhrase, s: Scope, pool: ir.Expr | None) -> Mention:
    """ "2 Gems or a Crown": first which of them, and then which ones."""
    p = phrase.parse
    if s.draft.mode != "effect" or any(part.bound not in ("a", "plain") for part in phrase.parts):
        raise mismatch(p, f"'{p.text}' offers a choice between groups.", "Write it as 'Choose one:' with a list.")
    options = tuple(part.parse.text for part in phrase.parts)
    choice = ir.Pick(ir.Const(options), "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span)
    which = hoist(Mention(choice, frozenset()), s).value
    cases = zip(options, phrase.parts, strict=True)
    value = ir.Cases(tuple((ir.Among(which, ir.Const((text,))), _select(part, s, pool).value) for text, part in cases))
    return Mention(value, phrase.type, p.text, plural=True, picked=True)


def _select(phrase: NounPhrase, s: Scope, pool: ir.Expr | None) -> Mention:
    p, bound, described = phrase.parse, phrase.bound, phrase.description
    if described is None:
        if any(part.bound not in ("a", "known", "the") for part in phrase.parts):
            return _one_group(phrase, s, pool)
        described = Description(phrase.type, p.text, s.fresh(), base=candidates(phrase, s, pool))
        described.targeted = any(part.description and part.description.targeted for part in phrase.parts)
        bound = "a"
    if described.base is None and pool is None and (described.copy_of or described.numbers) and bound in _PICKING:
        hint = "If they are to be made, declare the slot as '{name: new KIND}'. If not, say where they are."
        raise mismatch(p, f"It is not clear whether '{p.text}' is already in play, or is new.", hint)
    if budget := described.budget:
        some = replace(phrase, bound="any" if bound == "bare" else bound, description=replace(described, budget=None))
        if not isinstance((whole := _select(some, s, pool)).value, ir.Pick):
            raise NotMeantError
        return replace(whole, value=within_budget(p, whole.value, *budget, s))
    items = described.items(s.anywhere, pool)
    whole = Mention(items, described.type, p.text, plural=True, pool=described.base if described.earlier else None)
    if bound in described.picks and not (described.plural or described.how or described.ranks or phrase.amount):
        return replace(whole, value=described.picks[bound](items), plural=False, picked=True, pool=described.base)
    if bound == "bare" and described.plural and s.singly:
        bound = "a"
    if bound == "down" and phrase.amount:
        surplus = ir.Arithmetic("max", ir.ZERO, ir.Arithmetic("-", ir.Count(items), phrase.amount))
        phrase, bound = replace(phrase, amount=surplus), "plain"
    if bound == "all" or (bound in ("bare", "the") and described.plural):
        if described.how:
            raise mismatch(p, f"'{p.text}' takes them all, so nothing is picked.", "Say how many: 'a', or a number.")
        return whole
    if bound == "bare" and not described.proper:
        raise mismatch(
            p,
            f"'{p.text}' does not say which or how many.",
            f"Write '{with_article(p.text)}', 'each ...' or 'the ...'.",
        )
    if bound in ("none", "fewer", "more"):
        raise mismatch(p, f"'{p.text}' is a test, and picks nothing.", "Use it after 'if', or write 'up to N'.")
    if described.is_in_each:
        raise ambiguous(
            p, f"'{p.text}' could be from each zone, or from any of them.", "Write 'or', or say each apart."
        )
    count = phrase.amount or ir.ONE
    least = ir.ZERO if bound in ("most", "any") else ir.ONE if bound == "several" else count
    most = None if bound in ("least", "any") else count
    how: Literal["choice", "random", "the", "top", "bottom", "first", "last"] = described.how or "choice"
    if bound in ("top", "bottom", "first", "last"):
        if described.how:
            raise mismatch(p, f"'{p.text}' is settled by its place, so nothing is picked.", "Say one or the other.")
        how = cast(Literal["top", "bottom", "first", "last"], bound)
    elif bound in ("the", "bare") and not described.how:
        how = "the"
    if how == "choice" and least == most and _is_off_the_top(phrase, s):
        how = "top"
    if how == "random" and least != most:
        raise mismatch(p, f"'{p.text}' does not say how many are picked at random.", "Give an exact number.")
    if how == "choice" and s.draft.mode in ("plain", "claim") and not described.how:
        raise mismatch(p, f"'{p.text}' needs a choice, and nobody is choosing here.", "Write 'each ...' or 'the ...'.")
    piles = [zone for place in find(ir.Place, described.base or pool) for zone in s.program.zones[place.zone]]
    if described.is_varied and piles and not any(zone.active for zone in piles):
        items = _one_of_each_name(items, s)
    who = (described.chooser or chooser(s)) if how == "choice" else ir.NOBODY
    promised = bound in ("the", "bare")
    if s.draft.mode == "claim" and promised:
        least = ir.ZERO
    picked = ir.Pick(
        items, how, least, most, who, p.text, promised, described.targeted and how == "choice", span=p.span
    )
    whole = replace(whole, choices=items if how in ("choice", "random") else None)
    return replace(whole, value=picked, plural=most != ir.ONE, pool=described.base, picked=how != "the")


def _is_off_the_top(phrase: NounPhrase, s: Scope) -> bool:
    """Nobody chooses which cards to look at, reveal or put away from a pile that nobody can see."""
    p, described = phrase.parse, phrase.description
    if described is None or described.tests or described.how or not isinstance(described.base, ir.Contents):
        return False
    piles = [zone for place in find(ir.Place, described.base) for zone in s.program.zones[place.zone]]
    is_unseen = all(zone.ordered and zone.sight == "hidden" and zone.holds <= described.type for zone in piles)
    verb = s.words_before(p)
    is_sought = not {"search", "choose", "find", "choice"}.isdisjoint(s.words.lexicon.keys(s.said))
    is_own_verb = any(each.builder == "perform" for word in verb[-1:] for each in s.words.grammar.verbs.get(word, ()))
    is_seen = verb[-2:] == ("look", "at") or verb[-1:] in (("reveal",), ("discard",))
    return bool(piles) and is_unseen and (is_seen or (is_own_verb and not is_sought and not _is_taken_up(verb[-1], s)))


def _is_taken_up(verb: str, s: Scope) -> bool:
    """Whether it brings a card to a hand or into play, as one that is searched for is."""
    bodies = (body_of(each.arg, s) for each in s.words.grammar.verbs[verb] if each.builder == "perform")
    names = {name for body in bodies for name in destinations(body, s)}
    return "hand" in names or any(zone.active for name in names for zone in s.program.zones[name])


def _one_of_each_name(items: ir.Expr, s: Scope) -> ir.Expr:
    this, that = ir.Var(s.fresh()), ir.Var(s.fresh())
    copies = ir.Filter(items, that.name, ir.Among(ir.Field(that, "#type"), ir.Field(this, "#type")))
    return ir.Filter(items, this.name, ir.Among(this, ir.Pick(copies, "first", ir.ONE, ir.ONE, ir.NOBODY)))


def candidates(phrase: NounPhrase, s: Scope, pool: ir.Expr | None = None, anywhere: bool = False) -> ir.Expr:
    """Everything that the phrase could mean, with nothing picked."""
    if phrase.parts:
        return union([candidates(part, s, pool, anywhere) for part in phrase.parts])
    if phrase.known:
        return s.members.get(phrase.known.value, phrase.known).value
    described = phrase.description
    assert described
    if phrase.bound in ("top", "bottom", "first", "last") or (phrase.bound == "the" and not described.plural):
        with s.drafting("claim"):
            return _select(phrase, s, pool).value
    if described.is_varied:
        hint = "Pick them one by one, and say of the second how it differs from the first."
        raise mismatch(phrase.parse, f"'{phrase.parse.text}' sets these apart, where each is tested alone.", hint)
    counted = phrase.bound not in ("a", "all", "bare", "the") and (phrase.bound, phrase.amount) != ("plain", ir.ONE)
    if counted or described.how:
        p = phrase.parse
        raise mismatch(p, f"'{p.text}' counts or picks things where only a description can stand.", "Write 'a ...'.")
    return described.items((anywhere or s.anywhere) and not described.ranks, pool)


def bound_test(p: Parse, s: Scope, bound: str, have: ir.Expr, amount: ir.Expr | None) -> ir.Expr:
    """Whether `have` is as many as a determiner says."""
    if bound in ("a", "bare"):
        return ir.Compare(">=", have, ir.ONE)
    if bound == "none":
        return ir.Compare("=", have, ir.ZERO)
    if amount is None or (bound != "plain" and bound not in _BOUNDS):
        raise NotMeantError
    if bound != "plain":
        return ir.Compare(_BOUNDS[bound], have, amount)
    means = "=" if s.in_ruling or amount == ir.ZERO else s.reaching or s.words.conventions.settled.get("has")
    if means is None:
        message = f"'{p.text}' could mean exactly that many, or that many or more."
        hint = "Write 'exactly N' or 'N or more', or declare 'convention: has N means at least N' (or 'exactly N')."
        raise ambiguous(p, message, hint)
    return ir.Compare(cast(Comparison, means), have, amount)


def _quantify(phrase: NounPhrase, s: Scope) -> Mention:
    p, bound, described, var = phrase.parse, phrase.bound, phrase.description, s.fresh()
    member = Mention(ir.Var(var), phrase.type, p.text)
    every = bound in ("all", "and") or (described is not None and described.plural and bound in ("bare", "the"))
    if bound == "bare" and described and not described.plural and not described.proper:
        raise NotMeantError
    definite = bound in ("the", "top", "bottom", "first", "last", "bare") and not every
    if described is None or definite:
        items = candidates(replace(phrase, bound="the") if bound == "bare" else phrase, s)
    elif described.how:
        raise mismatch(
            p, f"'{p.text}' picks something in the middle of a test.", "Choose it first, in its own sentence."
        )
    else:
        check_not_seen(p, s, described)
        items = described.items(s.anywhere)
    if every or (definite and phrase.amount not in (None, ir.ONE)):
        s.draft.quantifiers.append(lambda test: ir.Quantified("every", items, var, test))
        s.draft.members[items] = member
        s.mention(Mention(items, phrase.type, p.text, plural=True, possessor=phrase.possessor), p)
        return member
    s.draft.members[member.value] = member
    if definite or bound in ("a", "or"):
        s.draft.quantifiers.append(lambda test: ir.Quantified("the" if definite else "some", items, var, test))
        origin = items if phrase.known else None
        if phrase.antecedent:
            is_aside = phrase.possessor or bool(described and described.copy_of)
            s.mention(replace(member, loose=not definite, possessor=is_aside, origin=origin), p)
            mention_owner(phrase, member.value, s)
    elif bound == "none":
        s.draft.quantifiers.append(lambda test: negate(ir.Quantified("some", items, var, test)))
    else:
        s.draft.quantifiers.append(
            lambda test: bound_test(p, s, bound, ir.Count(ir.Filter(items, var, test)), phrase.amount)
        )
    if not definite and bound not in ("a", "or"):
        # Later words of this claim may speak of it, and none after that.
        s.mention(replace(member, possessor=phrase.possessor), p)
        s.draft.passing.append(member.value)
    return member


def claim(s: Scope, build: Callable[[], ir.Expr]) -> ir.Expr:
    """Build a claim, and wrap it in the quantifiers that its noun phrases ask for."""
    with s.drafting("claim") as draft:
        test = build()
        while draft.quantifiers:
            test = draft.quantifiers.pop()(test)
    s.mentions[:] = [mention for mention in s.mentions if mention.value not in draft.passing]
    if s.draft.mode == "claim":
        # In "a player has 3 coins and it is ...", "it" is still that one player.
        s.draft.members.update({value: member for value, member in draft.members.items() if value == member.value})
    return test


def about(mention: Mention, s: Scope, build: Callable[[], ir.Expr]) -> ir.Expr:
    """Build a claim whose subject is already known."""
    with s.setting(subject=Subject(None, Draft("plain"), mention)):
        return claim(s, build)


def name_in_reach(p: Parse, s: Scope) -> Mention | None:
    """The slot, `Let` or situation name that these words spell. "The players" is not the slot called "player"."""
    mention = s.names.get(s.words.lexicon.keys(p.tokens))
    is_plural = s.words.lexicon.is_plural
    if mention and is_plural(p.tokens[-1]) and not is_plural(s.words.tokens(mention.word)[-1]):
        return None
    # A thing called Guard does not hide the word "guard", nor one called A the word "a".
    is_word = p.tokens[0].text.islower() and s.words.lexicon.key(p.tokens[0]) in s.words.grammar.spellings
    return None if mention and mention.word[0].isupper() and is_word else mention


def check_placed(description: Description | None) -> None:
    """Counting what someone has, or owns, must not quietly pass over their other zones."""
    if description and description.vague and description.base is None:
        message = f"'{description.vague.text}' could mean only those in play, or those in any zone."
        hint = "Add 'in play' or 'anywhere', or declare 'convention: have means in any zone' (or 'in play')."
        raise ambiguous(description.vague, message, hint)


def check_not_seen(p: Parse, s: Scope, description: Description | None) -> None:
    is_bare = description is not None and description.base is None and not description.tests
    if description and is_bare and s.seen and s.is_plural(s.seen) and s.seen.type & description.type:
        message = f"'{p.text}' could mean those in play, or those among '{s.seen.word}'."
        raise ambiguous(p, message, "Add 'in play', or 'among them'.")
