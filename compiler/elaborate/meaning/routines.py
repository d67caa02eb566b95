"""A game's own phrases: events, actions, procedures, periods, defines and keywords."""

from __future__ import annotations

import re
from dataclasses import replace

from ...english.matcher import Parse
from ...english.phrases import PREPOSITIONS
from ...model import ir
from ...model.builtins import FROM_ELSEWHERE, MOVE, PLACE, caused_by
from ...model.program import GAME, GAME_ITEM, NUMBER, Role, Routine, event_id
from ...model.staying import never_stays
from ...model.trees import find, names_read, renamed, substitute, walk
from ...model.typesets import any_of
from ..absence import is_a_sacrifice
from ..references import Description, NounPhrase, actor, candidates, doer, fix, noun_phrase, one, thing
from ..routes import destinations, is_moved, moves_things, origins, resolves
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .amounts import Quantity, amount_in
from .changes import divided
from .clauses import underlying
from .making import make, wanted_new
from .patterns import (
    Sketch,
    check_tags,
    happening,
    match,
    match_amount,
    match_quantity,
    match_slot,
    match_source,
    quantity_slot,
)


def _counts(q: Quantity, role: Role, s: Scope) -> Quantity:
    if s.words.keys(q.unit.name) != s.words.keys(role.unit):
        raise NotMeantError
    return q


def pool_of(p: Parse, s: Scope, role: Role, earlier: dict[str, ir.Expr]) -> ir.Expr | None:
    """Where a slot looks for its things, given what fills the slots before it."""
    pool = substitute(renamed(role.pool, s.fresh()), earlier) if role.pool else None
    if pool is not None and names_read(role.pool) & {"you"} and s.subject and s.subject.mention:
        pool = substitute(pool, {"you": actor(p, s).value})
    return pool


def argument(
    p: Parse, s: Scope, role: Role, earlier: dict[str, ir.Expr], pricing: Parse | None = None, is_copy: bool = False
) -> ir.Expr:
    if role.type in (NUMBER, PLACE):
        return s.value(p)
    pool = pool_of(p, s, role, earlier)
    if (role.new or is_copy) and (new := wanted_new(p, s, role.type)):
        return make(new, s).value
    with s.setting(slot=role.type if pool is not None and p.phrase.category == "some" else None):
        phrase = noun_phrase(p, s, role.type)
    if phrase.description and pricing:
        phrase.description.tests.append(s.value(pricing, phrase.description.member))
    elif pricing:
        raise NotMeantError
    _check_not_those_seen(phrase, s, pool)
    described = phrase.description
    among = pool.items if isinstance(pool, ir.Filter) else pool
    if described and not (described.base or described.zone) and isinstance(among, ir.All) and not among.anywhere:
        _check_some_stay(phrase, s)
    if role.new and described and not (described.base or described.zone) and phrase.bound in ("a", "plain"):
        message = f"'{p.text}' describes one that is in play already, where a new one is needed."
        raise mismatch(p, message, "Add 'from ZONE'; or make it, and change it in a second sentence.")
    is_picked = phrase.bound in ("a", "plain") or (phrase.bound == "bare" and s.singly)
    if phrase.description and role.random and not phrase.description.how and is_picked:
        phrase.description.how = "random"
    if not role.group:
        return one(phrase, s, pool).value
    whole = fix(phrase, s, pool)
    return s.members.get(whole.value, whole).value


def _check_some_stay(phrase: NounPhrase, s: Scope) -> None:
    """A verb that takes things in play finds none of a kind that is only ever played."""
    if s.block.sort != "card" or phrase.bound != "a" or s.answering or s.replacing:
        return
    if not never_stays(phrase.type, s.program):
        return
    texts = (line.text.lower() for each in phrase.type for line in s.program.kinds[each].block.lines)
    if not any(re.search(r"attach|into play", each) for each in texts):
        message = f"'{phrase.parse.text}' is looked for in play, where no such card stays."
        raise mismatch(phrase.parse, message, "Add 'from ZONE', or change 'define {card} stays in play'.")


def _check_not_those_seen(phrase: NounPhrase, s: Scope, pool: ir.Expr | None) -> None:
    """After a look at another's hand, "discard a card" may be one of theirs."""
    if s.seen is None or phrase.description is None or phrase.description.base or phrase.description.whose:
        return
    seen = s.seen.word.lower()
    for place in find(ir.Place, pool):
        if place.holders == ir.YOU and seen.endswith(place.zone) and not seen.endswith(f"your {place.zone}"):
            message = f"'{phrase.parse.text}' could be from your {place.zone}, or from '{s.seen.word}'."
            raise ambiguous(phrase.parse, message, f"Add 'from your {place.zone}', or 'from it'.")


def _repeated(p: Parse, s: Scope, routine: Routine, index: int) -> ir.Expr:
    """A slot left out of an "instead" keeps what the sentence before put there."""
    event = underlying(routine, s)
    if s.replacing and not s.upgrading and s.replacing.type == {event_id(event.name)}:
        assert isinstance(s.replacing.value, ir.Var)
        if (
            value := slots_in(p, s, routine, Sketch(s.replacing.value.name)).get(routine.roles[index].name)
        ) is not None:
            return value
    earlier = [act for act in find(ir.Act, s.previous) if act.routine == routine.name] if s.upgrading else []
    if len(earlier) != 1:
        role = routine.roles[index]
        hint = f"The whole phrase is '{routine.name}'."
        raise mismatch(p, f"'{p.text}' leaves out the {role.name}.", hint)
    return earlier[0].args[index]


def _words(routine: Routine, s: Scope) -> tuple[str, ...]:
    """Its words and slots after the subject, with "" for a slot."""
    wording = routine.wording[routine.subject is not None :]
    return tuple(" ".join(s.words.keys(item)) or item if isinstance(item, str) else "" for item in wording)


def _numbered(routine: Routine) -> list[bool]:
    """For each slot after the subject, whether it takes a number."""
    return [role.type == NUMBER for role in routine.roles[routine.subject is not None :]]


def _is_cut_short(p: Parse, s: Scope, routine: Routine) -> bool:
    """Whether it leaves out a slot, and so comes to the whole of another phrase."""
    said = {*p.parts, p.phrase.gap}
    missing = [at for at, role in enumerate(routine.roles) if at != routine.subject and role.name not in said]
    if not missing:
        return False
    own = _words(routine, s)[: routine.wording.index(missing[0]) - (routine.subject is not None)]
    own = own[:-1] if own[1:] and own[-1] in PREPOSITIONS else own
    rivals = [each for each in s.program.routines.values() if each.block and _words(each, s) == own]
    # "Mend a unit" is not the whole of "mend 3".
    rivals = [each for each in rivals if _numbered(each) == _numbered(routine)[: own.count("")]]
    is_watched = p.phrase.builder == "describe"
    return any(not is_watched or underlying(each, s).sort != "procedure" for each in rivals)


def _gives_way(p: Parse, s: Scope, routine: Routine) -> bool:
    """Whether another of the game's phrases is the likelier meaning of the same words."""
    if s.upgrading:
        # "Deal 3 instead" keeps the phrase of the sentence before, and so its target.
        own, before = _words(routine, s), [s.program.routines[act.routine] for act in find(ir.Act, s.previous)]
        if routine not in before and any(_words(each, s)[: len(own)] == own for each in before if each.block):
            return True
    elif _is_cut_short(p, s, routine):
        return True
    slot = next(iter(p.parts.values())).inner() if len(p.parts) == 1 else None
    if (
        slot is None
        or slot.phrase.builder not in ("determined", "as_many")
        or not slot.get("described")
        or slot.get("possessive")
    ):
        return False
    # "Draw 2 cards" is the phrase that counts cards, though "draw a Gem" may be one that picks them.
    noun = s.words.lexicon.keys(slot["described"].tokens)
    if noun not in s.words.units or slot.arg == "the":
        return False
    counting = (*_words(routine, s), *noun)
    return any(_words(each, s) == counting for each in s.program.routines.values() if each.block)


def _check_direction(q: Quantity, s: Scope, routine: Routine) -> None:
    """ "Up to 5 cards in hand" is a goal only for a verb that fills the hand."""
    zones = (destinations if q.bound == "up" else origins)(routine.body, s)
    if q.parse["place"].get("zone") is None or q.parse["place"]["zone"].arg not in zones:
        raise NotMeantError


def _check_target(p: Parse, s: Scope, routine: Routine, q: Quantity) -> None:
    """A phrase that picks its own target must not stand where the reader has one in mind already."""
    if len(_numbered(routine)) != 1 or s.replacing or not (q.bound == "extra" or s.mentions):
        return
    picks = [pick for pick in find(ir.Pick, routine.body) if pick.how in ("choice", "random")]
    fits = any_of(each.types for each in find(ir.All, *picks))
    if picks and q.bound == "extra":
        message = f"'{p.text}' could add to the amount before it, or be done apart, to something else."
        raise ambiguous(p, message, "Give the whole amount with 'instead', or name what it is done to.")
    is_unused = s.upgrading or not any(each.startswith("#event") for m in s.mentions for each in m.type)
    if is_unused and (earlier := next((m for m in s.mentions if m.picked and m.type & fits), None)):
        raise ambiguous(p, f"'{p.text}' could be done to '{earlier.word}', or to something else.", "Say which.")


def _takes_things(routine: Routine, s: Scope) -> bool:
    is_of_things = any(role.pool or s.words.keys(role.unit) in s.words.nouns for role in routine.roles)
    is_of_things |= any(role.type <= s.words.zoned for role in routine.roles[1:])
    return is_of_things and moves_things(routine, s)


def _may_be_anywhere(routine: Routine, role: Role, s: Scope) -> bool:
    """An action says which things it takes. On a card, one that asks nothing of zones takes those in play."""
    if routine.sort != "action" or s.this is None:
        return routine.sort == "action"
    is_placed = role.pool or any(find(ir.Place, routine.opening)) or any(find(ir.Call, routine.opening))
    return bool(is_placed or is_moved(ir.Var(role.name), routine.body, s) or find(ir.Resolve, routine.body))


def is_elsewhere(p: Parse, s: Scope, role: Role) -> bool:
    """ "Play the top card of your deck" is not refused because playing takes a card from the hand."""
    usual = find(ir.Place, role.pool)
    if len(usual) != 1 or s.in_ruling or s.this is None or s.draft.mode != "effect":
        return False
    if any(zone.active for zone in s.program.zones[usual[0].zone]):
        return False
    twin = s.fork()
    phrase = noun_phrase(p, twin, role.type)
    if phrase.known and phrase.known.pool is None:
        return True
    where = phrase.known.pool if phrase.known else phrase.description.base if phrase.description else None
    if where is None:
        return bool(phrase.description and (phrase.description.zone or phrase.description.pools_passed))
    said = find(ir.Place, where)
    is_active = any(zone.active for each in said for zone in s.program.zones[each.zone])
    if is_active and "in" in s.words.lexicon.keys(p.tokens) and s.words_before(p)[-1:] == ("play",):
        raise ambiguous(
            p, f"'{p.text}' could say where it is now, or where it goes.", "Write 'from', or move it there afterwards."
        )
    return not said or any(each.zone != usual[0].zone or each.holders not in (ir.YOU, GAME_ITEM) for each in said)


def _any_one(p: Parse, s: Scope, role: Role, pool: ir.Expr | None) -> ir.Expr:
    phrase = noun_phrase(p, s, role.type)
    if phrase.bound not in ("all", "bare", "the") or s.draft.times:
        raise NotMeantError
    return ir.Pick(candidates(phrase, s, pool), "random", ir.ONE, ir.ONE, ir.NOBODY, p.text, span=p.span)


@builder
def perform(p: Parse, s: Scope, gap: Parse | None = None) -> list[ir.Act]:
    routine: Routine = p.arg
    assert routine.block
    s.words.need(routine.block)
    if _gives_way(p, s, routine):
        raise NotMeantError
    s.draft.one_by_one |= routine.sort == "action"
    args: dict[str, ir.Expr] = {}
    tags: frozenset[str] = frozenset()
    subject = actor(p, s, routine.roles[0].type) if routine.subject is not None else doer(p, s)
    is_someone = s.subject and s.subject.parse and subject and subject.type != GAME and subject.value != ir.YOU
    if routine.subject is None and routine.sort != "procedure" and is_someone:
        raise mismatch(p, f"'{p.text}' has no subject.", "Leave the subject out.")
    if routine.sort == "procedure" and routine.needs_you:
        actor(p, s)
    # In "to each X equal to its Y", the amount comes last and may speak of the rest.
    for index, role in sorted(enumerate(routine.roles), key=lambda each: bool(p.get("#amount") and each[1].unit)):
        slot = gap if p.phrase.gap == role.name else p.get(role.name)
        if index == routine.subject:
            assert subject
            args[role.name] = subject.value
        elif slot is None and role.unit:
            if not s.singly:
                raise NotMeantError
            args[role.name] = ir.ONE
        elif slot is None and p.phrase.gap == role.name:
            any_one = NounPhrase(p, "a", Description(role.type, role.name, s.fresh()), antecedent=False)
            args[role.name] = one(any_one, s, pool_of(p, s, role, args)).value
        elif slot is None:
            args[role.name] = _repeated(p, s, routine, index)
        elif role.unit:
            is_another = slot.phrase.builder in ("another_one", "uncounted")
            q = _counts(s.build(slot, *([s.words.unit(role.unit)] if is_another else [])), role, s)
            if p.get("#amount"):
                q = replace(q, bound="plain", amount=p["#amount"])
            check_tags(q, underlying(routine, s))
            if q.without_tags:
                raise NotMeantError
            # "Your spells deal 1 extra" is standing text.
            if (
                (q.bound == "extra" or has_word(q.parse, "+"))
                and is_someone
                and routine.subject is None
                and not s.running
            ):
                raise NotMeantError
            _check_target(p, s, routine, q)
            if q.bound in ("up", "down"):
                _check_direction(q, s, routine)
            args[role.name], tags = amount_in(q, s), tags | q.tags
            # After "Draw a card", "it" may be the card that was moved.
            noun = s.words.nouns.get(s.words.keys(role.unit))
            if noun and noun.sort == "kind" and noun.type & s.words.zoned:
                s.draft.made = Mention(ir.NOBODY, noun.type, slot.text, args[role.name] != ir.ONE, possessor=True)
        elif "randomly" in p.phrase.elements and routine.amount is not None and index > routine.amount:
            amount = routine.roles[routine.amount].name
            args[role.name] = _any_one(slot, s, role, pool_of(p, s, role, args))
            s.draft.times, args[amount] = args[amount], ir.ONE
        elif "divided" in p.phrase.elements and routine.amount is not None and index > routine.amount:
            amount = routine.roles[routine.amount].name
            args[role.name], args[amount] = divided(p, s, args[amount], slot, role.type)
        else:
            with s.setting(anywhere=_may_be_anywhere(routine, role, s), object=slot.inner()):
                # "Play a copy of it" makes one, and does not look for one in the hand.
                head = slot.inner().get("described")
                is_copy = bool(head and head.inner().phrase.builder == "copy_of" and resolves(routine.body, s))
                if routine.sort == "action" and (is_copy or is_elsewhere(slot, s, role)):
                    tags |= {FROM_ELSEWHERE}
                args[role.name] = argument(slot, s, role, args, p.get("#pricing"), is_copy)
            if s.mentions and s.mentions[-1].value == args[role.name] and not find(ir.Place, role.pool):
                s.mentions[-1] = replace(s.mentions[-1], done=routine.name)
            elif s.mentions and s.mentions[-1].value == args[role.name] and s.mentions[-1].picked:
                is_own = s.mentions[-1].pool is None or slot.text.lower().endswith("from your hand")
                is_own = is_own and routine.sort != "action" and bool(slot.inner().get("described"))
                if is_own and is_a_sacrifice(role.name, routine.body, s):
                    s.mentions[-1] = replace(s.mentions[-1], is_given_up=True)
    source = None
    if p.get("#source"):
        # On a card, "play a card from it" says where the card is.
        if p["#source"].inner().phrase.builder == "contents" or (s.block.sort == "card" and _takes_things(routine, s)):
            raise NotMeantError
        # In a command, "from a unit" says whom it is done to.
        if s.block.sort == "card" and s.subject is None and not noun_phrase(p["#source"], s.fork()).known:
            raise NotMeantError
        source = thing(p["#source"], s, s.program.things)
    elif routine.sort == "procedure" and subject and subject.value != ir.YOU and subject.type != GAME:
        source = subject.value
    return [
        ir.Act(routine.name, tuple(args[role.name] for role in routine.roles), tags, source),
        *(s.build(p["#again"]) if p.get("#again") else ()),
    ]


def _leaves_out_its_object(verb: Parse) -> bool:
    """ "Push with a unit", of the action "pushes {thing} with {unit}"."""
    return verb.phrase.builder == "describe" and verb.arg.sort == "action" and bool(verb.parts)


@builder
def done_to_any(p: Parse, s: Scope) -> list[ir.Act]:
    if not _leaves_out_its_object(p["verb"]):
        raise NotMeantError
    return perform(p["verb"], s)


@builder
def happening_to_any(p: Parse, s: Scope) -> Sketch:
    if not _leaves_out_its_object(p["verb"]):
        raise NotMeantError
    return happening(p, s)


@builder
def passive(p: Parse, s: Scope) -> list[ir.Act]:
    """ "X is ...ed" as an effect, for a procedure: its subject is whatever is resolving."""
    verb = p["verb"]
    if verb.phrase.builder != "describe" or verb.arg.sort != "procedure" or verb.arg.subject is not None:
        raise NotMeantError
    if any(role.name == verb.phrase.gap and role.type == NUMBER for role in verb.arg.roles):
        raise NotMeantError
    return perform(verb, s, p["object"])


def slots_in(p: Parse, s: Scope, routine: Routine, sketch: Sketch) -> dict[str, ir.Expr]:
    """Where each role of the routine is to be found in the event that it comes to."""
    if routine.sort != "procedure":
        return {
            role.name: sketch.field("#subject" if i == routine.subject else role.name)
            for i, role in enumerate(routine.roles)
        }
    if underlying(routine, s) is routine or routine.amounts_to is None:
        message = f"'{routine.name}' is not a single event, so text cannot watch for it."
        raise mismatch(p, message, "Declare it with 'event' instead of 'to'.")
    inner = s.program.routines[routine.amounts_to.routine]
    pairs = list(zip(inner.roles, routine.amounts_to.args, slots_in(p, s, inner, sketch).values(), strict=True))
    own = {role.name for role in routine.roles}
    found = {arg.name: value for _, arg, value in pairs if isinstance(arg, ir.Var) and arg.name in own}
    for role, arg, value in pairs:
        fixed = substitute(arg, found | {"you": sketch.field("#controller")})
        if fixed == value or (inner.op == "move" and role.name in ("from", "end")):
            continue
        if names_read(arg) & (own - set(found)) or any(isinstance(node, ir.Dice | ir.Pick) for node in walk(arg)):
            message = (
                f"The event that '{routine.name}' comes to does not show all its slots, so text cannot watch for it."
            )
            raise mismatch(p, message, "Declare it with 'event' instead of 'to'.")
        same = ir.Compare("=", ir.Count(value), ir.ZERO) if fixed == ir.NOBODY else ir.Among(value, fixed)
        sketch.tests.append(ir.Compare("=", value, fixed) if role.type == NUMBER else same)
    sketch.tests += [ir.Among(ir.Const((tag,)), sketch.field("#tags")) for tag in sorted(routine.amounts_to.tags)]
    return found


def _filled_zone(routine: Routine, s: Scope) -> str | None:
    """For an event that counts cards, the zone of its subject that it puts them in last."""
    assert routine.block
    s.words.need(routine.block)
    places = [act.args[1] for act in find(ir.Act, routine.body) if act.routine == MOVE]
    last = places[-1] if places and routine.subject is not None else None
    return last.zone if isinstance(last, ir.Place) and last.holders == ir.Var(routine.roles[0].name) else None


def _is_for_each_moved(p: Parse, s: Scope, routine: Routine) -> bool:
    """Whether these words are better read as about each card that a counting event moves."""
    own = _words(routine, s)
    if routine.sort == "procedure":
        counting = (each for each in s.program.routines.values() if each.sort == "event" and each.amount is not None)
        return len(own) == 2 and any(_words(each, s)[:2] == own and _filled_zone(each, s) for each in counting)
    slot = next(iter(p.parts.values()), None)
    is_one = slot is not None and slot.get("count") is not None and slot["count"].arg == "a"
    return (
        s.wants_thing
        and is_one
        and routine.sort == "event"
        and own[2:] in s.words.nouns
        and bool(_filled_zone(routine, s))
    )


@builder
def each_moved(p: Parse, s: Scope, sketch: Sketch) -> None:
    routine: Routine = p.arg
    noun, slot = s.words.keys(routine.roles[-1].unit), p.get("things") or sketch.gap
    zone = _filled_zone(routine, s)
    if zone is None or slot is None or sketch.mood or (isinstance(slot, Parse) and slot.phrase.category != "things"):
        raise NotMeantError
    head = slot.inner() if isinstance(slot, Parse) else None
    is_counted = head and head.get("described") and s.words.lexicon.keys(head["described"].tokens) == noun
    if head and is_counted and not (s.wants_thing and head.get("count") and head["count"].arg == "a"):
        raise NotMeantError
    to, holder = sketch.field("to"), ir.Field(sketch.field("to"), "#holder")
    sketch.routines.add(MOVE)
    sketch.tests.append(ir.Among(ir.Const((caused_by(routine.name),)), sketch.field("#tags")))
    sketch.tests.append(ir.Among(to, ir.Place(holder, zone)))
    match(sketch, holder, sketch.subject, routine.roles[0].type, s)
    match_slot(p, sketch, "things", sketch.field("#subject"), s.words.nouns[noun].type, s)


@builder
def describe(p: Parse, s: Scope, sketch: Sketch) -> None:
    routine: Routine = p.arg
    if _gives_way(p, s, routine) or _is_for_each_moved(p, s, routine):
        raise NotMeantError
    values, event = slots_in(p, s, routine, sketch), underlying(routine, s)
    sketch.routines.add(event.name)
    if routine.subject is not None and routine.roles[0].name in values:
        match(sketch, values[routine.roles[0].name], sketch.subject, routine.roles[0].type, s)
    elif routine.sort == "procedure":
        match_source(sketch, sketch.subject, s)
    elif sketch.subject is not None:
        raise NotMeantError
    for index, role in enumerate(routine.roles):
        if index == routine.subject or not (p.get(role.name) or p.phrase.gap == role.name):
            continue
        if role.name not in values:
            raise NotMeantError
        if role.unit:
            q = quantity_slot(p, sketch, role.name, s)
            if q is not None:
                match_quantity(sketch, _counts(q, role, s), event, s)
            if p.phrase.gap == role.name:
                sketch.gap_unit = s.words.units[s.words.keys(role.unit)]
        elif role.type == NUMBER:
            if p.phrase.gap == role.name:
                raise NotMeantError
            bound, amount = s.build(p[role.name])
            match_amount(p[role.name], sketch, bound, amount, s)
        elif role.type == PLACE:
            with s.drafting("plain"):
                sketch.tests.append(ir.Among(values[role.name], s.value(p[role.name])))
        else:
            _check_origin(p.get(role.name), s, sketch, event)
            match_slot(p, sketch, role.name, values[role.name], role.type, s)


def _check_origin(p: Parse | None, s: Scope, sketch: Sketch, event: Routine) -> None:
    """Once an event has moved a thing, nothing records which zone it came from."""
    last = p and (p.inner().get("described") or p.inner())
    said = last and (last.get("qualifier") or last)
    is_from = said is not None and has_word(said, "from") and said.get("place") is not None
    if said and is_from and event.sort == "event" and sketch.is_past and moves_things(event, s):
        message = f"'{event.name}' does not record where its things came from."
        raise mismatch(said, message, "Leave the zone out, or watch for 'is put into ZONE from ZONE'.")


@builder
def describe_whole(p: Parse, s: Scope) -> Sketch:
    """An event that has no subject, such as "the bell rings"."""
    sketch = Sketch(s.fresh(), mood="would" if "would" in p.phrase.elements else "")
    describe(p, s, sketch)
    s.mention(sketch.event, p)
    return sketch


@builder
def take_periods(p: Parse, s: Scope) -> ir.Effect:
    times = s.value(p["#times"])
    if times == ir.ONE:
        raise NotMeantError
    acts = tuple(replace(act, span=p.span) for act in perform(p, s))
    return ir.Repeat(ir.Batch((), acts, s.fresh(), span=p.span), times)
