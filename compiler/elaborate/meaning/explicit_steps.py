"""Explicit blocks and steps, each of which says outright what an idiom would leave to be inferred."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...declare.blocks import field_name
from ...english.matcher import Parse
from ...explain.folds import unridden
from ...model import ir
from ...model.builtins import CREATE, FROM_ELSEWHERE, MOVE
from ...model.program import event_id
from ...model.trees import changed, combine, find, leading_lets, names_read, rewrite, sequence, steps
from ..bodies import gate
from ..brackets import UseLimit, limited
from ..lines import line_groups
from ..linking import carried_over
from ..members import guard
from ..parts import Amended, as_exchange, as_parts, standing_text
from ..references import chooser, doer, fix, hoist, noun_phrase, spread
from ..riders import during
from ..scope import Draft, Mention, NotMeantError, Scope, builder, mismatch
from ..text import body_effect
from .clauses import finish, legal_only
from .explicit_things import deciding, exactly, quoted, unless_not
from .followups import amount_for, results
from .making import TOP, box, design, in_place_of, is_plain, wanted_new
from .moves import source_of
from .statics import Bearers, fixed_bearers, grant

_CHOICE = ("#choice",)


@builder
def running_steps(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(running=True, subject=None, previous=None, implied=None):
        return s.effect(p["effects"])


def _perhaps(p: Parse, s: Scope) -> ir.Effect:
    with s.branch():
        return running_steps(p, s)


@contextmanager
def _going_through(p: Parse, s: Scope) -> Iterator[Draft]:
    with s.drafting("effect") as draft, s.setting(subject=None):
        phrase = noun_phrase(p["things"], s)
        if phrase.description and phrase.bound not in ("all", "the", "top", "bottom", "first", "last"):
            raise NotMeantError
        spread(replace(fix(phrase, s), plural=True), s)
        yield draft


def _as_one_clause(body: ir.Effect, p: Parse, s: Scope) -> ir.Batch:
    lets, core = leading_lets(body)
    binds = [ir.Bind(let.var, let.value, each=False) for let in lets]
    if isinstance(core, ir.If) and core.otherwise is None:
        binds, core = [*binds, guard(core.test, s)], _as_one_clause(core.then, p, s)
    if isinstance(core, ir.Together) and not any(batch.binds for batch in core.batches):
        core = replace(core.batches[-1], acts=tuple(act for batch in core.batches for act in batch.acts))
    routines = [s.program.routines[act.routine] for act in core.acts] if isinstance(core, ir.Batch) else []
    if not isinstance(core, ir.Batch) or any(each.sort in ("action", "period") for each in routines):
        hint = "Write 'one after another in turn', or give each step a block of its own."
        raise mismatch(p, "Only one clause, after any choices and tests, can be done for them all at once.", hint)
    return replace(core, binds=(*binds, *core.binds))


@builder
def all_at_once(p: Parse, s: Scope) -> ir.Effect:
    with _going_through(p, s) as draft:
        batch = _as_one_clause(running_steps(p, s), p, s)
    return sequence([*draft.lets, replace(batch, binds=(*draft.binds, *batch.binds))])


@builder
def one_after_another(p: Parse, s: Scope) -> ir.Effect:
    start = len(s.mentions)
    with _going_through(p, s) as draft:
        return finish(p, s, draft, running_steps(p, s), start, ordering=p.get("order"))


@builder
def may_do_this(p: Parse, s: Scope) -> ir.Effect:
    who = deciding(p["things"], s) if p.get("things") else None
    return ir.Attempt(_perhaps(p, s), who, bool(p.arg), about=told(p["effects"]))


def told(body: Parse) -> str:
    return " ".join(line.raw() for token in body.tokens for line in token.lines).rstrip(".") or body.text


@builder
def only_in_full(p: Parse, s: Scope) -> ir.Effect:
    price = _perhaps(p, s)
    return ir.If(ir.Possible(price), ir.Attempt(price, None, True, about=told(p["effects"]), span=p.span))


@builder
def it_is_possible(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(mentions=list(s.mentions)), s.drafting("plain"):
        return unless_not(p, ir.Possible(running_steps(p, s)))


def _before(p: Parse, s: Scope) -> ir.Effect:
    if s.previous is None:
        raise mismatch(p, "This follows up on a sentence, and none comes before it.", "Put it after that sentence.")
    return s.previous


@builder
def sequel(p: Parse, s: Scope) -> ir.Effect:
    *before, last = steps(_before(p, s)) or (ir.NOTHING,)
    tried = as_exchange(last) or last
    is_open = isinstance(tried, ir.Attempt) or (isinstance(tried, ir.If) and p.arg == "otherwise")
    if not is_open or getattr(tried, p.arg) is not None:
        raise mismatch(p, "Nothing before this may or may not be done.", "Put it after a 'may', a 'try' or an 'if'.")
    amended = changed(tried, **{p.arg: _perhaps(p, s)})
    amended = replace(amended, whole=True) if isinstance(amended, ir.Attempt) else amended
    return Amended(sequence([*before, amended if tried is last else changed(last, then=amended)]))


@builder
def meanwhile(p: Parse, s: Scope) -> ir.Effect:
    return Amended(during(_before(p, s), running_steps(p, s), s))


@builder
def repeat_at_most(p: Parse, s: Scope) -> ir.Effect:
    body = _before(p, s)
    return Amended(ir.Repeat(body, amount_for(p["times"], s), s.test(p["condition"]), True, results(body), span=p.span))


@builder
def while_things_move(p: Parse, s: Scope) -> ir.Effect:
    test, once = s.test(p["condition"]), _perhaps(p, s)
    if not results(once):
        raise mismatch(p, "These steps can move nothing.", "Write 'Repeat until ...:'.")
    moved, event = ir.Var(s.fresh()), ir.Var(s.fresh())
    moves = ir.Filter(ir.Var(results(once)[-1]), event.name, ir.Among(event, ir.All(frozenset({event_id(MOVE)}), True)))
    body = sequence([once, ir.Let(moved.name, ir.Count(moves), span=p.span)])
    until = combine("or", (test, ir.Compare("=", moved, ir.ZERO)))
    return sequence(
        [ir.Let(moved.name, ir.ONE, span=p.span), ir.Repeat(body, None, until, keeps=results(once), span=p.span)]
    )


@builder
def lawfully(p: Parse, s: Scope) -> ir.Effect:
    lets, body = leading_lets(running_steps(p, s))
    whole = [*lets, *steps(body)]
    picks = [at for at, let in enumerate(lets) if isinstance(let.value, ir.Pick)]
    for at in reversed(picks):
        whole[at] = legal_only(lets[at], sequence(unridden(whole[at + 1 :])))
    return sequence(whole)


@builder
def consider(p: Parse, s: Scope) -> ir.Effect:
    """Fix which things are meant, so that later steps mean the same ones."""
    doer(p, s)
    phrase = noun_phrase(p["things"], s)
    s.mention(hoist(replace(fix(replace(phrase, antecedent=False), s), settled=False, origin=None), s), phrase.parse)
    return ir.NOTHING


@builder
def choose_between(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    options = ir.Const(tuple(quoted(p["strings"])))
    pick = ir.Pick(options, "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span)
    s.names[_CHOICE] = hoist(Mention(pick, frozenset(), "choice", pool=options), s)
    return ir.NOTHING


@builder
def choice_was(p: Parse, s: Scope) -> ir.Expr:
    choice, (option,) = s.names.get(_CHOICE), quoted(p["string"])
    if choice is None or not isinstance(choice.pool, ir.Const) or option not in choice.pool.value:
        raise mismatch(p["string"], "This was not one of the choices.", 'Write \'Choose between "A" and "B"\' first.')
    return unless_not(p, ir.Among(choice.value, ir.Const((option,))))


@builder
def create_aside(p: Parse, s: Scope) -> list[ir.Act]:
    source, new = source_of(p, s), wanted_new(p["things"], s, s.program.things)
    if new is None or not is_plain(new, s):
        raise mismatch(p, f"'{p['things'].text}' is not one kind of new thing.", "Write 'a NAME' or 'a copy of ...'.")
    said = new.description
    is_bare = p.arg and said and said.concrete and not (said.tests or said.how or said.numbers)
    kind = ir.Const((said.concrete,)) if said and is_bare else design(new, s)
    s.draft.made = Mention(ir.NOBODY, new.type, p["things"].text, plural=new.amount is not None)
    return [
        ir.Act(CREATE, (kind, new.amount or ir.ONE, ir.NOBODY if p.arg else box(new.type, p, s), TOP), source=source)
    ]


@builder
def takes_its_place(p: Parse, s: Scope) -> ir.Effect:
    start = len(s.mentions)
    with s.drafting("effect") as draft:
        new, old = (exactly(p[role], s, s.words.zoned).value for role in ("new", "old"))
        return finish(p, s, draft, in_place_of(p, s, old, new), start)


@builder
def strip_gifts(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    return ir.Strip(
        exactly(p["things"], s, s.program.things).value, s.build(p["labels"]) if p.get("labels") else frozenset()
    )


def _acts(p: Parse, s: Scope) -> list[ir.Act]:
    if not isinstance(acts := s.build(p["vp"]), list):
        raise NotMeantError
    return acts


@builder
def taken_from(p: Parse, s: Scope) -> list[ir.Act]:
    acts = _acts(p, s)
    if any(s.program.routines[act.routine].sort != "action" for act in acts):
        raise NotMeantError
    return [replace(x, tags=x.tags | {FROM_ELSEWHERE} if p.arg else x.tags - {FROM_ELSEWHERE}) for x in acts]


@builder
def unless_none(p: Parse, s: Scope) -> list[ir.Act]:
    """An amount of 0 then makes no event at all."""
    acts = _acts(p, s)
    if any(s.program.routines[act.routine].op not in ("gain", "lose") for act in acts):
        raise NotMeantError
    return [replace(act, tags=act.tags | {"#share"}) for act in acts]


@builder
def with_source(p: Parse, s: Scope) -> list[ir.Act]:
    acts = _acts(p, s)
    return [replace(act, source=exactly(p["things"], s, s.program.things).value) for act in acts]


def _sharing_names(cost: ir.Payment, effect: ir.Effect, s: Scope) -> tuple[ir.Payment, ir.Effect]:
    """Only names of the compiler's own are carried from a cost to its effect, so those that it gives become such."""
    fresh = {let.var: s.fresh() for let in find(ir.Let, cost) if let.var[0] != "%" and let.var != "you"}

    def renamed(node: ir.Node) -> ir.Node | None:
        if isinstance(node, ir.Let) and node.var in fresh:
            return replace(node, var=fresh[node.var], value=rewrite(node.value, renamed))
        return ir.Var(fresh[node.name]) if isinstance(node, ir.Var) and node.name in fresh else None

    return carried_over(rewrite(cost, renamed), rewrite(effect, renamed))


@builder
def as_its_text(p: Parse, s: Scope) -> ir.Effect:
    """Text that counts as a keyword's or a label's, without what that keyword or label would add to it."""
    labels = tuple(quoted(p["strings"])) if p.get("strings") else ()
    for label in (each for each in labels if each not in s.words.templates):
        raise mismatch(p["strings"], f"This game has no keyword or label '{label}'.", "Spell it as it is declared.")
    groups = line_groups(p["body"].arg.lines)
    gates = [each for each in groups if field_name(each[0]) in ("requires", "cost")]
    with s.setting(expanding=(*s.expanding, *labels[:1]), expanded_at=s.sentence, subject=None, previous=None):
        with s.setting(running=True):
            cost = sequence(gate(each, s) for each in gates) if gates else None
        parts = as_parts(body_effect([line for each in groups[len(gates) :] for line in each], s), "")
    about = f"{p.text} {told(p['body'])}"
    effect, text = sequence(part.effect for part in parts), tuple(each for part in parts for each in part.text)
    if isinstance(cost, ir.Payment):
        cost, effect = _sharing_names(cost, effect, s)
    part = ir.Part(labels, effect, text, cost, about, span=p.span)
    return limited([part], UseLimit(1, p["period"].arg, p.span), about) if p.get("period") else part


@builder
def as_a_lasting_effect(p: Parse, s: Scope) -> ir.Effect:
    """One that is put on nothing describes its things afresh each time that it is read."""
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=None):
        phrase = noun_phrase(p["things"], s) if p.get("things") else None
        for part in (phrase.parts or (phrase,)) if phrase else ():
            fixed_bearers(fix(part, s), s, p)
        on, duration = {*draft.targets}, s.build(p["duration"])
        with s.setting(running=False, previous=None, lasting=bool(on), stays=None):
            text = standing_text(s.effect(p["effects"]), p)
        targets = tuple(sorted(on | names_read(*text) & {*draft.targets}))
        return finish(p, s, draft, ir.Lasting(text, duration, targets, bool(p.arg), told(p["effects"])), start)


@builder
def has_this_text(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    with s.setting(expanding=(), stays=None):
        given: list[ir.Standing] = grant(p, s, bearers)
    return given


@builder
def sparing_gifts(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    text = s.build(p["static"], bearers)
    if not all(isinstance(each, ir.Blank) for each in text):
        raise NotMeantError
    return [replace(each, spares_gifts=True) for each in text]


@builder
def duration_later(p: Parse, s: Scope) -> ir.Duration:
    if p["again"].arg != p["period"].arg:
        raise NotMeantError
    return ir.Duration(p["period"].arg, "end", s.value(p["amount"]), dormant=True)


@builder
def either_duration(p: Parse, s: Scope) -> ir.Duration:
    """Whichever comes first: the edge of a period, then a test, then an event."""
    first, other = s.build(p["duration"]), s.build(p["other"])
    if other.period or first.ending or (first.until and other.until) or ir.Duration() in (first, other):
        raise NotMeantError
    ending: ir.Duration = replace(first, until=first.until or other.until, ending=other.ending)
    return ending
