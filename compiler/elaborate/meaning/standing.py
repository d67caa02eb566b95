"""Triggers, replacements, "as soon as" rules and "while"."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from ....dsl.diagnostics import TextError
from ...english.matcher import Parse
from ...model import ir
from ...model.abilities import is_done_to_this
from ...model.builtins import FREE_OF_COST, TARGET
from ...model.program import BOX, GAME, Routine, Type, Zone
from ...model.staying import stays
from ...model.trees import combine, contains, find, names_read, rewrite, sequence, walk
from ..layout import REFERRING
from ..parts import standing_text, standing_while
from ..references import noun_phrase
from ..routes import body_of, is_moved, takes_out_of_play
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from ..text import after_targets, rest_of_line
from .history import is_apart_from_this
from .patterns import Sketch, is_running
from .places import where_this_is


def consequence(p: Parse, s: Scope, replacing: Mention | None = None, answering: Mention | None = None) -> ir.Effect:
    """What a trigger does: the rest of its sentence, and of its line."""
    settings = {"running": True, "lasting": False, "previous": None, "subject": None, "implied": None}
    # What is put off until later does not take in a sentence about the time between.
    kept = s.rest if s.rest and [token.text.lower() for token in s.rest[0][:2]] == ["until", "then"] else ()
    s.rest = () if kept else s.rest
    with (
        s.setting(replacing=replacing, answering=answering, beforehand=False, targets=(), **settings),
        s.drafting("plain"),
    ):
        test = s.test(p["condition"]) if p.get("edge") and p.get("condition") else None
        effect = rest_of_line(after_targets(s.effect(p.get("effects") or p["step"]), s), s)
    s.rest = kept
    return ir.If(test, effect, span=p.span) if test else effect


def _replaced(sketch: Sketch) -> Mention:
    """The event, with as its `origin` the one thing that it must be about, if the pattern says "you" or "this"."""
    subjects = [ir.Among(sketch.field("#subject"), each) for each in (ir.YOU, ir.THIS)]
    return replace(sketch.event, origin=next((each.group for each in subjects if each in sketch.tests), None))


def _used_from(p: Parse, effects: Parse, s: Scope) -> list[ir.Expr]:
    """A trigger that says "discard this from your hand" works there, and only there."""
    if said := where_this_is(effects, s):
        return said
    # So does one that asks whether this is there.
    asked, places = p if p.get("condition") else effects.inner(), []
    is_test = asked is p or (asked.phrase.builder == "conditional" and not (asked.arg or asked.get("otherwise")))
    if is_test and asked.get("condition"):
        claim = asked["condition"].inner()
        where = claim["predicate"].inner() if claim.get("predicate") else claim
        if where.phrase.builder == "is_in" and claim["things"].inner().phrase.builder == "this" and not s.running:
            places.append(where["place"])
    with s.drafting("plain"):
        return [ir.Among(ir.THIS, ir.Contents(s.value(place))) for place in places[:1]]


def _for_whoever(p: Parse, sketch: Sketch, s: Scope) -> list[ir.Effect]:
    """In "when you buy this" or "at the end of your turn", of a card that nobody holds, "you" is whoever that is."""
    zones = [x for each in s.program.zones.values() for x in each if x.name != BOX and s.this and x.holds & s.this.type]
    if s.this is None or not any(zone.holders & GAME for zone in zones):
        return []
    by_you, test = ir.Among(sketch.field("#subject"), ir.YOU), combine("and", sketch.tests)
    # A thing that nobody holds is its own "you".
    unheld: ir.Expr = ir.Among(ir.YOU, ir.THIS)
    # A trigger that only shares its line with an instruction stands all the same.
    is_run = s.running and bool(s.lasting or s.expanding or p.phrase.category == "timed")
    if is_run or not is_done_to_this(test, is_move=False) or by_you not in find(ir.Among, test):
        slots = (x for x in sketch.tests if isinstance(x, ir.Among) and x.group == ir.YOU)
        met = next((x for x in slots if getattr(x.items, "items", None) == ir.Var(sketch.var)), None)
        holders = s.words.owners(s.this.type) - s.words.zoned - GAME
        is_other = "this" in names_read(test) or _is_no_party(sketch, s.this.type, s)
        if not (met and holders and is_other and _is_at_home_in_common(zones)) or (is_run and not s.expanding):
            return []
        by_you, unheld = met, combine("and", (unheld, ir.Among(met.items, ir.All(holders, True))))
    anyone = ir.Logic("or", (by_you, unheld))
    sketch.tests[:] = [rewrite(each, lambda node: anyone if node == by_you else None) for each in sketch.tests]
    return [ir.Let("you", by_you.items)]


def _is_at_home_in_common(zones: list[Zone]) -> bool:
    """Whether it works in a shared zone, and no player's zone is more particularly for it."""
    active = [zone for zone in zones if zone.active]
    return any(zone.holders & GAME and not any(other.holds < zone.holds for other in active) for zone in active)


def _is_no_party(sketch: Sketch, kind: Type, s: Scope) -> bool:
    """Whether such a thing is never the subject of the event."""
    routines = [s.program.routines[name] for name in sketch.routines]
    subjects = (
        s.program.periods[x.topic] if x.op in ("start", "end") else x.roles[0].type for x in routines if x.roles
    )
    return not any(each & kind for each in subjects)


def _first_step(p: Parse) -> Parse:
    inner = p.inner()
    below = {"chain": "step", "step": "clause", "clause": "vp"}.get(inner.phrase.builder)
    return _first_step(inner[below]) if below else inner


def _is_it(p: Parse) -> bool:
    if p.phrase.builder == "copy_of":
        return not p.parts
    return p.phrase.builder == "that" or (p.phrase.builder == "pronoun" and p.arg == "singular")


def _check_not_paid(effects: Parse, sketch: Sketch, s: Scope) -> None:
    first = _first_step(effects)
    is_action = any(s.program.routines[name].sort == "action" for name in sketch.routines)
    is_for_good = first.phrase.builder == "for_good" and has_word(first["statics"].inner(), "cost")
    is_of_it = first.phrase.builder in ("lasting", "lasting_verb") and "it cost" in " ".join(
        s.words.keys(effects.tokens)
    )
    if is_action and (is_for_good or is_of_it):
        raise mismatch(
            first, "By the time this triggers, the cost has been paid.", "Write 'The next ... you play costs'."
        )


def _is_plain(happening: Parse) -> bool:
    if happening.phrase.builder == "happening_during":
        return _is_plain(happening["happening"])
    return happening.phrase.builder in ("happening", "own_doing") and not happening.arg


def _as_would(happening: Parse) -> Parse:
    if happening.phrase.builder == "happening_during":
        return replace(happening, parts={**happening.parts, "happening": _as_would(happening["happening"])})
    return replace(happening, phrase=replace(happening.phrase, arg="would"))


def _adds_to_it(p: Parse, s: Scope) -> bool:
    """ "Whenever you gain coins, gain 1 more" makes the gain larger, and is no new gain to set itself off."""
    first = _first_step(p.get("effects") or p["step"])
    if not has_word(p, "when") or not any(part.arg == "extra" for part in first.walk()):
        return False
    twin, happening = s.fork(), p["happening"]
    with suppress(TextError, NotMeantError):
        sketch: Sketch = twin.build(_as_would(happening))
        twin.rest = ()
        effect = consequence(p, twin, _replaced(sketch))
        return contains(effect, ir.Adjust) and not contains(effect, ir.Redirect, ir.Lasting)
    return False


def as_reaction(p: Parse, s: Scope, limit: ir.Limit | None = None) -> ir.Standing:
    """A plural fires once for a batch, unless what follows can only be about one of its things at a time."""
    if (happening := p.get("happening")) is None or not any(map(_may_be_plural, happening.walk())):
        return _reacting(p, s, limit, False)
    try:
        is_batch = not _is_for_each(_reacting(p, s.fork(), limit, True))
    except (TextError, NotMeantError):
        is_batch = False
    return _reacting(p, s, limit, is_batch or any(map(_says_or_more, happening.walk())))


def _says_or_more(p: Parse) -> bool:
    return p.phrase.category == "things" and p.get("count") is not None and p["count"].arg == "least"


def _may_be_plural(p: Parse) -> bool:
    return _says_or_more(p) or (p.phrase.builder == "determined" and p.arg in ("bare", "the"))


def _is_for_each(text: ir.Standing) -> bool:
    """As in "whenever players gain coins, they draw that many cards", where each has an amount of its own."""
    if not isinstance(text, ir.Trigger):
        return False
    read = {each.name for each in find(ir.Field, text.effect) if each.items == ir.Var(text.pattern.var)}
    return "#amount" in read and bool(read - {"#amount"})


def _cancels(effects: Parse, s: Scope) -> bool:
    later = (token.text.lower() in ("cancel", "negate") for sentence in s.rest for token in sentence)
    return any(part.phrase.builder in ("cancel", "cancel_deed") for part in effects.walk()) or any(later)


def _changes_the_event(effects: Parse) -> bool:
    parts = [*effects.walk()]
    is_own = not any(part.phrase.category == "happening" for part in parts)
    is_amended = is_own and any(part.phrase.builder in ("prevent", "adjust") for part in parts)
    return is_amended or _first_step(effects).phrase.builder in ("instead", "prevent")


def _is_targeting(happening: Parse) -> bool:
    """That is over at once, and what did it is then still to resolve."""
    return any(part.arg == TARGET or part.phrase.builder == "deed_targeted" for part in happening.walk())


def _is_action(happening: Parse, s: Scope) -> bool:
    return any(s.program.routines[name].sort == "action" for name in s.fork().build(happening).routines)


def _plays_this(p: Parse, s: Scope) -> bool:
    """ "Play this when ..." is not done by a card that is in play."""
    verb = _first_step(p)
    is_action = (
        verb.phrase.builder == "perform" and verb.arg.sort == "action" and find(ir.Place, verb.arg.roles[-1].pool)
    )
    return bool(is_action) and not s.running and any(part.phrase.builder == "this" for part in verb.walk())


def _reacting(p: Parse, s: Scope, limit: ir.Limit | None, by_batch: bool) -> ir.Standing:
    with s.setting(names=dict(s.names), mentions=list(s.mentions)):
        happening = p.get("happening") or p["edge"]
        effects = p.get("effects") or p["step"]
        is_plain = _is_plain(happening)
        if (has_word(p, "before") and not is_plain) or (p.get("step") and _plays_this(p["step"], s)):
            raise NotMeantError
        # "Whenever X, ... instead" can only mean "would".
        takes_its_place = (has_word(p, "when") or p.phrase.variant) and _changes_the_event(effects)
        is_early = is_plain and not has_word(p, "after") and (s.beforehand or _cancels(effects, s))
        is_early = is_early and not _is_targeting(happening)
        answers = is_early and not takes_its_place and _is_action(happening, s)
        if is_plain and not answers and (is_early or has_word(p, "before") or takes_its_place or _adds_to_it(p, s)):
            happening = _as_would(happening)
        with s.setting(wants_thing=any(map(_is_it, effects.walk())), hears_batches=by_batch):
            sketch: Sketch = s.build(happening)
        _check_not_paid(effects, sketch, s)
        sketch.tests += _used_from(p, effects, s)
        if p.get("step"):
            # The event is named last, but the words before it may speak of it.
            s.mentions[:] = [replace(m, position=-1) for m in s.mentions]
        replaced = _replaced(sketch)
        whoever = _for_whoever(p, sketch, s)
        pattern = replace(sketch.pattern(), span=p.span)
        if limit and limit.op == "nth":
            limit = replace(limit, apart=tuple(sketch.each))
        if sketch.mood == "would":
            if has_word(p, "after"):
                raise NotMeantError
            effect = sequence([*whoever, consequence(p, s, replaced)])
            is_last = is_plain and not (limit and limit.op == "nth") and not contains(effect, ir.Adjust, ir.Redirect)
            return ir.Replacement(pattern, effect, limit, is_last, span=p.span)
        if has_word(p, "if") and not p.get("edge") and p.phrase.builder != "trigger_if":
            raise NotMeantError
        if answers:
            if any(s.program.routines[name].sort != "action" for name in sketch.routines):
                raise mismatch(happening, "This waits for both an action and an event.", "Give each its own line.")
            effect = sequence([*whoever, consequence(p, s, answering=sketch.event)])
            return ir.Trigger(pattern, effect, limit, stage="respond", span=p.span)
        is_action = any(s.program.routines[name].sort == "action" for name in sketch.routines)
        _check_not_given_to_the_departed(p, s, sketch)
        _pass_over_the_departed(p, s, sketch)
        effect, is_after = sequence([*whoever, consequence(p, s)]), is_action and has_word(p, "after")
        effect = _less_the_first(effect, sketch)
        is_after = is_after or (is_action and _moves_what_it_moves(effect, sketch, s))
        if is_after or s.program.triggers_wait:
            _check_not_over(p, s, sketch, effect)
        if is_after:
            _check_not_gone(p, s, sketch)
        if _is_by_any_number(happening, sketch, s) and sketch.var not in names_read(effect):
            pattern = replace(pattern, by_batch=True)
        return ir.Trigger(pattern, effect, limit, is_after, span=p.span)


def _is_by_any_number(happening: Parse, sketch: Sketch, s: Scope) -> bool:
    """ "When this is blocked" does not count the blockers."""
    verb, routines = happening.get("verb"), [s.program.routines[name] for name in sketch.routines]
    if verb is None or not verb.phrase.gap or happening.get("things") or len(routines) != 1:
        return False
    is_by_pieces = routines[0].subject is not None and routines[0].roles[0].type <= s.words.zoned
    is_of_this = ir.Among(sketch.field(verb.phrase.gap), ir.THIS) in sketch.tests
    return is_by_pieces and is_of_this and routines[0].sort == "event" and routines[0].amount is None


def _check_not_given_to_the_departed(p: Parse, s: Scope, sketch: Sketch) -> None:
    """In "when another unit dies, it gets +1 speed", a bonus would be lost on that unit."""
    effects = p.get("effects") or p["step"]
    if s.words.keys(effects.tokens[:3]) not in (("it", "get", "+"), ("it", "gain", "+")) or s.said_this or not s.stays:
        return
    is_gone = (is_moved(ir.Var(each.roles[0].name), body_of(each, s), s) for each in _own(sketch, s) if each.roles)
    if any(is_gone) and not s.rest and effects.inner().phrase.builder != "chain":
        raise ambiguous(effects, "'It' could mean this, or what has just left play.", "Write 'this' or 'that KIND'.")


def _pass_over_the_departed(p: Parse, s: Scope, sketch: Sketch) -> None:
    """In "whenever this destroys a unit, ready it", the unit is past readying, so "it" is this."""
    gone, effects = sketch.field("#subject"), p.get("effects") or p["step"]
    if "this" not in names_read(*sketch.tests) or ir.Among(gone, ir.THIS) in sketch.tests:
        return
    is_gone = (is_moved(ir.Var(each.roles[0].name), body_of(each, s), s) for each in _own(sketch, s) if each.roles)
    if not any(map(_is_it, effects.walk())) or not any(is_gone):
        return
    with suppress(TextError, NotMeantError):
        effect = consequence(p, s.fork())
        names = {let.var for let in find(ir.Let, effect) if let.value == gone}
        acts = [act for act in find(ir.Act, effect) if {gone, *map(ir.Var, names)} & {*act.args}]
        is_changed = acts or any(names & {*each.targets} for each in find(ir.Lasting, effect))
        if is_changed and not any(is_moved(each, effect, s) for each in (gone, *map(ir.Var, names))):
            s.mentions[:] = [replace(m, faint=True) if m.value == gone else m for m in s.mentions]


def _own(sketch: Sketch, s: Scope) -> list[Routine]:
    """The game's events among those waited for that take something out of play."""
    events = (s.program.routines[name] for name in sketch.routines)
    return [each for each in events if each.block and each.sort == "event" and takes_out_of_play(each.name, s)]


def _moves_what_it_moves(effect: ir.Effect, sketch: Sketch, s: Scope) -> bool:
    """ "When you buy a card, put it on your deck" waits for the action, which would move it again."""
    actions = (s.program.routines[name] for name in sketch.routines)
    slots = ((action, role.name) for action in actions for role in action.roles[1:] if action.block)
    moved = (sketch.field(slot) for action, slot in slots if is_moved(ir.Var(slot), body_of(action, s), s))
    things = (ir.THIS if ir.Among(each, ir.THIS) in sketch.tests else each for each in moved)
    return any(is_moved(each, effect, s) for each in things)


def _less_the_first(effect: ir.Effect, sketch: Sketch) -> ir.Effect:
    """In "the next spell you play is played twice", the playing that sets it off is one of the two, and pays."""
    match effect:
        case ir.Repeat(ir.Batch(_, (act,)) as batch, ir.Const(times)) if act.routine in sketch.routines:
            if any(isinstance(each, ir.Field) and each.items == ir.Var(sketch.var) for each in act.args[1:]):
                again = replace(batch, acts=(replace(act, tags=act.tags | {FREE_OF_COST}),))
                return replace(effect, body=again, times=ir.Const(times - 1))
    return effect


def _check_not_over(p: Parse, s: Scope, sketch: Sketch, effect: ir.Effect) -> None:
    """For a trigger that runs once its action is done."""
    spoken_of = {each.period for each in walk(effect) if isinstance(each, ir.History | ir.Duration)}
    for period in {s.program.routines[name].lasts for name in sketch.routines} & spoken_of - {None, ""}:
        hint = f"Write 'At the end of each {period}', which is still within it."
        raise mismatch(p, f"By the time that this runs, the {period} is over.", hint)


def _check_not_gone(p: Parse, s: Scope, sketch: Sketch) -> None:
    """Once an action is done, its card is no longer where it came from."""
    for action in (s.program.routines[name] for name in sketch.routines):
        for role in (each for each in action.roles if is_moved(ir.Var(each.name), body_of(action, s), s)):
            tests = (each for each in find(ir.Among, *sketch.tests) if each.items == sketch.field(role.name))
            if {each.zone for each in find(ir.Place, *tests)} & {each.zone for each in find(ir.Place, role.pool)}:
                message = f"This runs once the action is done, and by then the {role.name} has left that place."
                raise mismatch(p, message, "Write 'When', or leave out where it comes from.")


def limit_on_uses(p: Parse, s: Scope) -> ir.Limit | None:
    if p.get("often"):
        if not isinstance(count := s.value(p["often"]), ir.Const):
            raise mismatch(p["often"], "A limit on uses is a plain number.", "Write 'once' or '2 times'.")
        return ir.Limit("uses", count.value, p["period"].arg)
    ordinal = p.get("ordinal") or (p["happening"].get("ordinal") if p.get("happening") else None)
    return ir.Limit("nth", int(ordinal.arg), p["period"].arg if p.get("period") else "game") if ordinal else None


def happens_once(edge: Parse, s: Scope) -> bool:
    """Whether "at the end of ..." means one coming moment, and not every such moment."""
    moment = edge["moment"]
    if moment.arg in ("this", "next"):
        return True
    every = has_word(moment, "each", "every", "a", "any") or any(part.arg == "all" for part in moment.walk())
    if s.stays and s.previous and s.running and not (every or s.lasting):
        _check_not_a_new_ability(edge, s)
    is_this_one = edge.arg == "end" and moment.tokens[0].text.lower() == "the" and _is_passing(s)
    return (s.running or is_this_one) and not s.lasting and not every


def _check_not_a_new_ability(edge: Parse, s: Scope) -> None:
    """On a card that stays, "At the end of your turn, draw a card" may be no part of the trigger before it."""
    words = s.words.lexicon.keys(s.said)
    is_opening = s.said and s.said[0].text == "At" and edge.start <= 2 and edge["moment"].tokens[0].text == "your"
    is_within = s.expanding or any(m.word == "the event" for m in s.mentions)
    # What gets rid of this can be done only once anyway.
    is_last_word = re.search(r", \w+ this( \w+)?( to .*)?$", " ".join(words)) and "+" not in words
    if is_opening and is_within and not is_last_word and not (REFERRING - {"the", "also"}) & {*words}:
        hint = "For once, write 'this turn' or 'your next turn'. For every time, give it a line of its own."
        raise ambiguous(edge, f"'{edge.text}' could be once, after the sentence before, or every time.", hint)


def _is_only_a_bonus(p: Parse, s: Scope) -> bool:
    """ "When moving, this gets +1 speed" is so for that while, and is no gain for good."""
    parts = [*(p.get("effects") or p["step"]).walk()]
    sorts = {sort for part in parts for sort in (part.phrase.builder, part.phrase.category)}
    words = {*s.words.lexicon.keys(parts[0].tokens)}
    is_bonus = {"+", "-"} & words and not {"gain", "give"} & words
    is_alone = not {"chain", "may", "conditional", "duration"} & sorts
    units = (s.build(part).attribute for part in parts if part.phrase.category == "unit")
    return bool(has_word(p, "when") and is_bonus and is_alone) and all(x and x.sort == "number" for x in units)


def _is_passing(s: Scope) -> bool:
    """Whether the card is only run. One that standing text would keep in play is so only if it has run something."""
    if s.stays is not False or not s.this:
        return False
    has_run = any(part.effect != ir.NOTHING and not part.labels for part in s.abilities)
    return has_run or stays(s.program.kinds[min(s.this.type)], (), s.program, will_stand=True) is False


@builder
def trigger(p: Parse, s: Scope) -> ir.Effect:
    if p.get("edge") and happens_once(p["edge"], s):
        raise NotMeantError
    if p.get("happening") and p["happening"].phrase.builder == "own_doing" and _is_only_a_bonus(p, s):
        raise NotMeantError
    picked = {m.value.name for m in s.mentions if m.picked and isinstance(m.value, ir.Var)}
    follows = s.previous is not None and not s.lasting
    text = as_reaction(p, s, limit_on_uses(p, s))
    if isinstance(text, ir.Trigger):
        _check_whose_it_is(p, s)
    # "Choose a unit. Whenever it moves, ..." is put on that unit.
    if follows and (targets := sorted(names_read(getattr(text, "pattern", None)) & picked)):
        return ir.Lasting((text,), ir.Duration(), tuple(targets), about=p.text, span=p.span)
    return text


def _check_whose_it_is(p: Parse, s: Scope) -> None:
    """In "Units lose 1 token when moving" it is they who move, and with "when moved" it may be they or this."""
    step, cause = p.get("step"), p.get("happening")
    if step is None or cause is None or cause.phrase.builder not in ("happening_to_this", "own_doing"):
        return
    subject = next((part.get("things") for part in step.walk() if part.phrase.category == "clause"), None)
    if subject is None or subject.inner().phrase.builder in ("this", "you") or subject.text == s.block.name:
        return
    try:
        twin = s.fork()
        twin.this = twin.you = Mention(ir.Var(twin.fresh()), noun_phrase(subject, twin).type, subject.text)
        twin.build(cause)
    except NotMeantError:
        return
    except TextError as error:
        if error.diagnostics[0].code != "ambiguous-text":
            return
    if cause.phrase.builder == "own_doing":
        raise NotMeantError
    raise ambiguous(
        cause, f"'{cause.text}' could be said of this, or of '{subject.text}'.", "Start with 'When ... is'."
    )


@builder
def trigger_last(p: Parse, s: Scope) -> ir.Effect:
    """On a card that is only run, "draw a card after you discard a card" may just give the order of two steps."""
    if not can_only_stand(p, s):
        raise NotMeantError
    return trigger(p, s)


def can_only_stand(p: Parse, s: Scope) -> bool:
    is_of_this = any(part.phrase.builder == "this" or part.text == s.block.name for part in p.walk())
    is_labelled = bool(s.expanding) and s.words.templates[s.expanding[-1]].block.sort == "label"
    kind = s.program.kinds[min(s.this.type)] if s.this and s.block.sort == "card" else None
    leaves = kind is not None and stays(kind, (), s.program, will_stand=True) is False
    return s.lasting or not (s.running or is_labelled or (leaves and not is_of_this))


@builder
def trigger_if(p: Parse, s: Scope) -> ir.Effect:
    """ "If" is "when" where it cannot be a test of what the card has just done."""
    happening = p["happening"]
    is_of_this = is_apart_from_this(happening, s)
    # What has just been put somewhere cannot leave in that same sentence.
    is_later = s.previous is None or any(
        part.phrase.builder == "deed_leave" and part.parts for part in happening.walk()
    )
    takes_its_place = is_later and _first_step(p["effects"]).phrase.builder in ("instead", "prevent")
    is_present = not {"was", "were"} & {token.text for token in happening.tokens}
    # Nothing has been done yet for it to be a test of, and the card will be there to see.
    is_first = s.stays and not (s.running or s.expanding or any(part.effect != ir.NOTHING for part in s.abilities))
    if not (((is_of_this or is_first) and is_present) or takes_its_place or happening.arg == "would"):
        raise NotMeantError
    return trigger(p, s)


@builder
def watch(p: Parse, s: Scope) -> ir.Effect:
    if p.phrase.variant and _is_only_a_bonus(p, s):
        raise NotMeantError
    with s.setting(names=dict(s.names), mentions=list(s.mentions)):
        test = s.test(p["condition"])
        s.mentions[:] = [replace(m, loose=False) for m in s.mentions]
        effect = consequence(p, s)
    binds: list[ir.Bind] = []
    # It fires for each thing that the condition is about, but only once for "there is a ...".
    while isinstance(test, ir.Quantified) and test.op != "every":
        if test.var not in names_read(effect) and (binds or test.test == ir.TRUE):
            break
        binds.append(ir.Bind(test.var, test.items, each=True))
        test = test.test
    if names_read(effect) & {each.var for each in find(ir.Quantified, test)}:
        raise mismatch(p["condition"], "It is not clear which thing this fires for.", "Make that thing the subject.")
    return ir.Watch(tuple(binds), test, effect)


@builder
def limited(p: Parse, s: Scope) -> ir.Effect:
    inner = s.effect(p["reaction"])
    assert isinstance(inner, ir.Trigger | ir.Replacement | ir.Watch)
    if inner.limit:
        raise NotMeantError
    return replace(inner, limit=limit_on_uses(p, s))


@builder
def while_(p: Parse, s: Scope) -> ir.Effect:
    if p.get("moment") and p["moment"].arg in ("this", "next"):
        raise NotMeantError
    start = len(s.mentions)
    test = s.test(p["condition"]) if p.get("condition") else is_running(p["moment"], s)
    with s.setting(must_stand=True):
        text = standing_while(test, standing_text(s.effect(p["text"]), p["text"]), p.span)
    # What satisfied the test is known only within it.
    s.mentions[start:] = [m for m in s.mentions[start:] if not m.loose]
    return sequence(text)


@builder
def keywords(p: Parse, s: Scope) -> ir.Effect:
    return sequence([s.effect(p["keyword"]), s.effect(p["last"])])
