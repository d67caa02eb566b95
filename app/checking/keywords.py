"""Keywords and labels that come to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ...compiler.build import Compiled
from ...compiler.model import ir
from ...compiler.model.abilities import Ability, texts
from ...compiler.model.program import Kind
from ...compiler.model.trees import find
from ...dsl.diagnostics import Diagnostic

_AT_ONCE = re.compile(r"\b(reflex|reaction|react|response|interrupt|instant)\b", re.IGNORECASE)
# A reaction on a card of any other kind, such as an ally, may well be meant to wait in play.
_ONE_SHOT = re.compile(r"trick|event|spell|instant|reaction|interrupt|tactic|maneuver|manoeuvre", re.IGNORECASE)


def _labels_read(compiled: Compiled) -> set[str]:
    program, read = compiled.program, {*compiled.program.orders.stated}
    for node in (each for _, _, tree in texts(program) for each in find(ir.Node, tree)):
        read.update(
            [node.label or ""]
            if isinstance(node, ir.Parts)
            else node.labels or ()
            if isinstance(node, ir.Blank | ir.Strip)
            else ()
        )
    return read


def keyword_notes(compiled: Compiled) -> Iterator[Diagnostic]:
    program, templates = (
        compiled.program,
        [x for x in compiled.words.templates.values() if x.block.span.file not in compiled.libraries],
    )
    if not templates:
        return
    parts = [(block, kind, part) for block, kind, tree in texts(program) for part in find(ir.Part, tree)]
    borne, read = {label for _, _, part in parts for label in part.labels}, _labels_read(compiled)
    unread = " ".join(line.raw() for block in program.blocks if not block.understood for line in block.lines).casefold()
    for template in (each for each in templates if each.block.understood and each.name.casefold() not in unread):
        name, is_empty = (
            template.name,
            not "".join(line.raw() for line in template.lines).strip(" .…") and not template.cost,
        )
        if name not in borne and not _is_used(name, compiled):
            message, hint = f"No card has {name}.", "Print it on a card, or remove it."
        elif is_empty and name not in read and template.block.sort == "keyword":
            message, hint = (
                f"{name} does nothing, and no rule reads it.",
                "Give it a meaning, or speak of cards that have it.",
            )
        else:
            continue
        yield Diagnostic("unused-keyword", message, template.block.span, hint, (name,), severity="note")


def _is_used(name: str, compiled: Compiled) -> bool:
    """As a verb in some other text, which leaves no label."""
    blocks = (
        each
        for each in compiled.program.blocks
        if each.name != name and each.sort not in ("ruling", "situation", "order")
    )
    said = re.compile(rf"(?<!with )(?<!without )\b{re.escape(name)}\b", re.IGNORECASE)
    return any(said.search(line.raw()) for block in blocks for line in block.lines)


def stranded_reactions(compiled: Compiled) -> Iterator[Diagnostic]:
    """Text that is labelled as an answer from the hand, in a game whose only way to play it is to leave it in play."""
    program = compiled.program
    staying = next((each for each in program.definitions.values() if each.name.endswith("stays in play")), None)
    empty = {
        x.name
        for x in compiled.words.templates.values()
        if _AT_ONCE.search(x.name)
        and "forced" not in x.name.lower()
        and "".join(line.raw() for line in x.lines).strip() in ("...", "…")
    }
    if not empty or not staying or staying.block.span.file not in compiled.libraries:
        return
    for card, label in _only_reacting(program.kinds.values(), empty - _labels_read(compiled)):
        if not any(
            getattr(x.slots.get(card.id), "base", ir.ZERO) not in (ir.ZERO, None)
            for x in map(program.attributes.__getitem__, {each.name for each in find(ir.Attribute, staying.value)})
        ):
            message = f"The {label} of '{card.name}' can never be used from a hand: the label adds nothing, "
            message += "so the text works only once the card is in play, and then every time."
            hint = "Start the text with 'While this is in your hand,', and say what using it costs."
            yield Diagnostic("dead-text", message, card.parts[0].span, hint, (card.name, label), severity="warning")


def _only_reacting(kinds: Iterable[Kind], labels: set[str]) -> Iterator[tuple[Kind, str]]:
    for card in (each for each in kinds if each.is_card and each.parts and labels):
        standing = [text for part in card.parts for text in part.text]
        is_waiting = all(
            isinstance(x, ir.Trigger | ir.Replacement) and not Ability(x, card.block).anywhere for x in standing
        )
        if (
            standing
            and is_waiting
            and any(map(_ONE_SHOT.fullmatch, card.ancestors))
            and all(labels & {*part.labels} for part in card.parts)
        ):
            yield card, min(labels & {*card.parts[0].labels})
