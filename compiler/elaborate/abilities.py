"""The text of a card, kind or rule, one ability at a time. A line that does not compile spoils no other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.syntax import Line, span_of
from ..model import ir
from ..model.staying import stays
from ..model.trees import contains, names_read, names_set, sequence, steps
from .doubts import check_has_holder
from .layout import cut_at, laid_out
from .lines import Group, is_an_amendment, line_groups
from .parts import NOT_RUNNABLE, Amended, as_parts
from .scope import Scope
from .text import group_effect, name_broken_lets, with_its_rider


def bearer_parts(lines: Sequence[Line], s: Scope) -> tuple[ir.Part, ...]:
    """The text of a card, kind or rule. A line that does not compile is reported, and the rest go on."""
    return with_abilities((), ability_groups(lines, s), s)


def ability_groups(lines: Sequence[Line], s: Scope) -> list[Group]:
    return line_groups(laid_out(lines, s))


def with_abilities(earlier: Sequence[ir.Part], groups: Sequence[Group], s: Scope) -> tuple[ir.Part, ...]:
    parts = list(earlier)
    for group in groups:
        if s.this and s.block.sort == "card" and len(s.this.type) == 1:
            s.stays = stays(s.program.kinds[min(s.this.type)], parts, s.program)
        try:
            s.abilities = tuple(parts)
            parts = _add_abilities(parts, group, s)
        except TextError as error:
            follows_fault = not s.block.understood
            found = [
                each for each in error.diagnostics if not follows_fault or "has been mentioned" not in each.message
            ]
            if found:
                s.words.report(s.block, TextError(*(_brought_home(each, group) for each in found)))
            name_broken_lets(group, s)
    return _within_its_bans(parts, s) if s.words.joinings else tuple(parts)


def _within_its_bans(parts: list[ir.Part], s: Scope) -> tuple[ir.Part, ...]:
    """A card that says "Wolf only" offers no other host."""
    bans = (x for part in parts for x in part.text if isinstance(x, ir.Permission) and not x.allowed)
    banned = {name for ban in bans if "this" in names_read(ban) for name in ban.pattern.routines}

    def is_banned(act: ir.Act) -> bool:
        alias = s.program.routines[act.routine].alias
        return ir.THIS in act.args and (alias or act).routine in banned

    def narrowed(part: ir.Part) -> ir.Part:
        match steps(part.effect):
            case (ir.Let(var, ir.Pick(items, "choice") as pick) as let, ir.Batch((), (act,)) as batch, *rest) if (
                is_banned(act) and ir.Var(var) in act.args and not contains(items, ir.Possible)
            ):
                lawful = replace(let, value=replace(pick, items=ir.Filter(items, var, ir.Possible(batch))))
                return replace(part, effect=sequence([lawful, batch, *rest]))
        return part

    return tuple(map(narrowed, parts) if banned else parts)


def _brought_home(fault: Diagnostic, group: Group) -> Diagnostic:
    """A label or keyword was sound on its own, so a fault that shows in its words is placed where it is used."""
    lines = [line for top in group for line in top.walk()]
    if fault.span[:2] in {span[:2] for line in lines for span in (line.span, *(each.span for each in line.tokens))}:
        return fault
    labelled = group[0].split()
    place = labelled[1].span if labelled and labelled[1].text else group[0].span
    return replace(fault, span=place, related=(*fault.related, fault.span))


def _add_abilities(parts: list[ir.Part], group: Group, s: Scope) -> list[ir.Part]:
    """A trigger takes in the rest of its line, but for standing text, which is an ability of its own."""
    before = s.fork() if s.stays is not False and len(group) == 1 and group[0].sentences[1:] else None
    try:
        return _add_line(parts, group, s)
    except TextError as error:
        fault = error.diagnostics[0]
        if before is None or fault.message != NOT_RUNNABLE or not (pieces := cut_at(group[0], fault.span)):
            raise
    s.adopt(before)
    parts = _add_line(parts, pieces[:1], s)
    s.abilities, s.mentions = tuple(parts), []
    return _add_abilities(parts, pieces[1:], s)


def _add_line(parts: list[ir.Part], group: Group, s: Scope) -> list[ir.Part]:
    about = " ".join(line.raw() for line in group)
    written = about, _kinds_of_card(s) if s.block.name not in about else s.block
    if s.mentions and written not in s.words.running_lines:
        # Standing text knows nothing of the lines before it.
        alone = s.fork()
        alone.mentions = []
        try:
            new = as_parts(group_effect(group, alone), about)
        except TextError:
            new = ()
        if new and all(part.effect == ir.NOTHING for part in new):
            s.fresh_names = alone.fresh_names
            return [*parts, *_self_contained(new, group, s)]
        if new:
            s.words.running_lines.add(written)
    amendable = bool(parts) and not parts[-1].labels and not parts[-1].text and is_an_amendment(group)
    effect = group_effect(group, s, parts[-1].effect if amendable else None)
    if isinstance(effect, Amended):
        return [*parts[:-1], *as_parts(effect.effect, f"{parts[-1].about} {about}")]
    is_plain = bool(parts) and not any(isinstance(each, ir.Standing | ir.Part) for each in steps(effect))
    if is_plain and contains(effect, ir.Lasting) and (ridden := with_its_rider(parts[-1:], effect, group[0].tokens, s)):
        return [*parts[:-1], *(replace(each, about=f"{each.about} {about}") for each in as_parts(ridden[0], ""))]
    return [*parts, *_self_contained(as_parts(effect, about), group, s)]


def _kinds_of_card(s: Scope) -> object:
    return s.program.kinds[min(s.this.type)].parents if s.this and s.block.sort == "card" else s.block


def _self_contained(parts: tuple[ir.Part, ...], group: Group, s: Scope) -> tuple[ir.Part, ...]:
    for text in (text for part in parts for text in part.text):
        check_has_holder(text, group[0].tokens, s)
        if names_read(text) - names_set(text) - {"this", "you", "#effect"}:
            message = "This standing text speaks of something that is only picked when the card resolves."
            raise problem(
                "type-mismatch", message, span_of(group[0].tokens), "Say how long it lasts, as in 'this turn'."
            )
    return parts
