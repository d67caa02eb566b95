"""Standing text about events: "can", "can't", and "takes 1 less"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.abilities import is_done_to_this
from ...model.builtins import builtin, caused_by
from ...model.trees import combine, find, names_read, negate, substitute
from ..references import candidates, noun_phrase
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word
from .amounts import Quantity, arithmetic_of
from .patterns import Sketch, is_running, watch_status
from .statics import Bearers, for_bearer


def _permission(p: Parse, s: Scope, sketch: Sketch) -> ir.Permission:
    sketch.mood = "can"
    with s.setting(subject=None, forbidding=has_word(p, "not")):
        s.build(p["verb"], sketch)
    s.mention(sketch.event, p)
    counts = (part for part in p["verb"].walk() if part.phrase.category == "quantity" and part.get("count"))
    is_event = any(s.program.routines[name].sort != "action" for name in sketch.routines)
    if is_event and p.arg != "yes" and (over := next((each for each in counts if each["count"].arg == "more"), None)):
        hint = f"For the first, write 'If ... would ... {over.text}, reduce it to N'; for the second, 'N or more'."
        raise ambiguous(over, f"A ban on '{over.text}' could stop only the excess, or all of it.", hint)
    # "Can't take X" covers 0 of it too.
    return ir.Permission(replace(sketch.pattern(), minimum=0), p.arg == "yes", span=p.span)


@builder
def permission(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    them = Mention(bearers.anywhere, bearers.type, bearers.word)
    if p.get("adjective"):
        verbs = (x for x in s.program.routines.values() if x.sort in ("event", "action") and x.subject is not None)
        # "Can't be pushed" is about the verb, where there is a status of that name too.
        for verb in (x for x in verbs if any(role.type & bearers.type for role in x.roles[1:])):
            if p["adjective"].text.lower() in s.words.lexicon.past_forms(str(verb.wording[1]))[1]:
                raise NotMeantError
        sketch = Sketch(s.fresh(), them)
        watch_status(p["adjective"], s, sketch, "become")
        return [ir.Permission(replace(sketch.pattern(), minimum=0), allowed=False, span=p.span)]
    passive = bool(p["verb"].phrase.gap)
    ruled = _permission(p, s, Sketch(s.fresh(), p.get("things") if passive else them, them if passive else None))
    if bearers.var in names_read(ruled):
        ruled = replace(
            ruled,
            pattern=replace(ruled.pattern, test=for_bearer(ir.TRUE, ruled.pattern.test, bearers, ruled.pattern.test)),
        )
    if p.get("period"):
        earlier = Sketch(s.fresh(), Mention(ir.Field(ir.Var(ruled.pattern.var), "#subject"), bearers.type))
        if any(s.program.routines[name].sort != "action" for name in ruled.pattern.routines):
            raise NotMeantError
        with s.setting(subject=None, mentions=list(s.mentions)):
            s.build(p["verb"], earlier)
        spent = ir.Compare(">=", ir.Count(ir.History(earlier.pattern(), p["period"].arg)), s.value(p["times"]))
        ruled = replace(ruled, pattern=replace(ruled.pattern, test=combine("and", (ruled.pattern.test, spent))))
    return [ruled]


@builder
def forbid_quantity(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    return [_permission(p, s, Sketch(s.fresh(), p.get("things"), p["object"]))], None


def _change_of(quantity: Parse) -> str | None:
    how = quantity["count"].arg if quantity.get("count") else quantity.arg
    return str(how) if how in ("extra", "less", "twofold", "none") else None


@builder
def adjusted(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """ "You take 2 less X" is "If you would take X, reduce it by 2"."""
    quantities = [part for part in p["verb"].walk() if part.phrase.category == "quantity"]
    changes = [part for part in quantities if _change_of(part) or has_word(part, "+")]
    if len(changes) != 1 or changes[0].get("tagged") is None or (s.running and not s.lasting):
        raise NotMeantError
    if s.lasting and "permanently" in s.words.keys(s.said) and {"get", "gain"} & {*s.words.keys(p.tokens[:1])}:
        hint = "Write 'gain N' for once, or 'If you would gain ..., gain N more' with a duration."
        raise ambiguous(p, f"'{p.text}' could be gained now, or be added to every later gain.", hint)
    counted: Quantity = s.build(changes[0])
    # "Gain +2 X this turn" changes X itself.
    if p["verb"].phrase.builder == "deed_change" and counted.unit.attribute and counted.unit.attribute.sort == "number":
        raise NotMeantError
    sketch = Sketch(s.fresh(), Mention(bearers.anywhere, bearers.type, bearers.word), mood="would", change=changes[0])
    with s.setting(subject=None, mentions=list(s.mentions)), s.drafting("plain"):
        s.build(p["verb"], sketch)
        by = s.value(changes[0]["amount"]) if changes[0].get("amount") else ir.ONE
        if p.get("each"):
            if changes[0].arg == "twofold" or _change_of(changes[0]) == "none":
                raise NotMeantError
            by = arithmetic_of("*", by, s.value(p["each"]))
    by = sketch.field("#amount") if changes[0].arg == "twofold" else by
    if _change_of(changes[0]) == "none":
        return [ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, cancel=True, span=p.span), span=p.span)]
    amount = arithmetic_of("-" if changes[0].arg == "less" else "+", sketch.field("#amount"), by)
    return [ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, amount=amount, span=p.span), span=p.span)]


@builder
def only_allowed(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Play this only if ...", "Can only be played if ..."."""
    is_passive = bool(p["verb"].phrase.gap)
    names_this = any(part.phrase.builder == "this" for part in (p.get("things") or p["verb"]).walk())
    if s.this is None or s.running or not (names_this or (is_passive and not p.get("things"))):
        raise NotMeantError
    if p.get("things") and p["things"].inner().phrase.builder != "this":
        raise NotMeantError
    ruled = _permission(p, s, Sketch(s.fresh(), None, s.this if is_passive else None))
    test = s.test(p["condition"]) if p.get("condition") else is_running(p["moment"], s)
    if not is_done_to_this(ruled.pattern.test, is_move=False):
        raise NotMeantError
    # Of a card that nobody holds, "you" is whoever would do it.
    test = substitute(test, {"you": ir.Field(ir.Var(ruled.pattern.var), "#subject")})
    if any(s.program.routines[name].roles[0].type & s.words.zoned for name in ruled.pattern.routines):
        raise NotMeantError
    pattern = replace(ruled.pattern, test=combine("and", (ruled.pattern.test, negate(test))))
    return [replace(ruled, pattern=pattern)], None


@builder
def kept_from(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Your coins can't be stolen" is about whoever the verb takes them from."""
    sketch, attribute = Sketch(s.fresh(), p.get("things"), p["object"]), s.build(p["object"]).attribute
    ruled = _permission(p, s, sketch)
    if attribute is None or len(sketch.routines) != 1:
        raise NotMeantError
    routine, loss = s.program.routines[min(sketch.routines)], builtin("lose", attribute.name)
    if routine.block:
        s.words.need(routine.block)
    losers = {act.args[0] for act in find(ir.Act, routine.body) if act.routine == loss}
    if routine.name != loss and len(losers) != 1:
        raise NotMeantError
    slots = (
        role.name for at, role in enumerate(routine.roles) if ir.Var(role.name) in losers and at != routine.subject
    )
    slot = next(slots, None)
    pattern = ruled.pattern
    if slot is None and routine.name != loss:
        # The verb finds its own victim, so it is the loss that is stopped.
        if sketch.tests:
            raise NotMeantError
        within = ir.Among(ir.Const((caused_by(routine.name),)), sketch.field("#tags"))
        pattern = replace(pattern, routines=frozenset({loss}), test=within)
    with s.drafting("plain"):
        owners = candidates(noun_phrase(p["owner"], s, attribute.holders), s)
    test = combine("and", (pattern.test, ir.Among(sketch.field(slot or "#subject"), owners)))
    return [replace(ruled, pattern=replace(pattern, test=test))], None
