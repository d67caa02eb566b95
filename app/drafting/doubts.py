"""Cards that compile, but to something that their designer is unlikely to have meant, or may not have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ...compiler.core.points import STAYING
from ...compiler.model import ir
from ...compiler.model.program import Kind
from ...compiler.model.trees import find, walk
from ...dsl.tables.values import kinds_in
from ...dsl.words import add_s, drop_s, with_article
from .clues import Clues, printed
from .counters import MAKING
from .fighting import number_on
from .libraries import in_use
from .oddities import oddities, picks_from_past
from .paraphrases import as_read, unmended
from .phrasebook import filled
from .terms import Term, card_gap
from .usual import is_usual, timing_of, usual

_SUBJECTLESS = (
    r"(?:^|[-–—:,.\]→] |\b(?:and|then) )(heal|restore|regain|gain|lose|take)s? \d+(?: (\w+))?"
    r"(?= ?(?:$|[.,]|(and|at|when|whenever|after) ))"
)
_ARRIVING = r"\b(played|play this|summoned|deployed|enters?|arrives?)\b"
_AT_WILL = (
    r"(you (may|can) )?(pay|spend|discard|sacrifice|destroy|exhaust|tap)\b.* (to|→|->) |(deal|heal|restore|give|draw)s "
)
_MADE = rf"(?im)(?:^|[:,.\]] |then |and |may ){MAKING} (?:an?|two|three|\d+) (\w+)(?: tokens?)?(?= ?(?:$|[.,]))"
_SPRUNG = (
    r"(?im)^(when|after|if) (?!this|it\b|played|you play this|(the )?(attached|equipped))[^:\n]*$"
    r"|^(activate|trigger)s? when |^(enemy|opponent|your)\b[\w ]* [-–—] "
)
_LEAVING = r"\b(dies|destroyed|defeated|killed|slain)\b"


def _whose_health(line: str, clues: Clues) -> bool:
    """On a fighter, "heal 1" may be its own or its player's. "Life" is a player's, unless it heads a column."""
    headings = {(x.settings.numbers or {}).get("health", "").lower() for x in clues.sources.tables}
    found = re.search(_SUBJECTLESS, line := re.sub("[❤♥]\ufe0f?", "health", line))
    if not found or (found[2] or "damage") not in ("damage", "dmg", "health", "hp", *headings):
        return False
    before = line[: found.start(1)]
    if (found[1] in ("gain", "lose", "take") and not found[2]) or re.search(r"\b(you|it|this)\b[^,:]*and $", before):
        return False
    label = timing_of(re.split(r"[:\]→]| [-–—] ", before)[0].rpartition(". ")[2])
    when = f"{label or before or line} ".lower()
    is_own = not re.search(r"\b(an?|another|any)\b", when)
    # One that has just come has nothing to heal, and one that has died has no health.
    is_new = found[1] not in ("lose", "take") and (label == "..." or (is_own and re.search(_ARRIVING, when)))
    return not (is_new or (is_own and re.search(_LEAVING, when)))


def _untimed(card: Kind) -> list[str]:
    """Its lines that the libraries would run once, as it is played."""
    own = (x for x in card.parts if not x.labels and not x.text and x.cost is None and x.effect != ir.NOTHING)
    return [each.about for each in own if not re.match("(?i)attach|enchant", each.about) and not _may_stand(each)]


@lru_cache(maxsize=1)
def _says_when(clues: Clues) -> bool:
    """Whether some fighter says that its text is for when it is played."""
    heads = (re.split(r"[:\]→]| [-–—] ", s.line.text)[0] for s in clues.sentences if clues.is_on_unit(s))
    return any(
        timing_of(x) in ("...", "When this enters play, ...")
        or re.match(rf"when (this \w* ?)?(is )?{_ARRIVING}", x.lower())
        for x in heads
    )


def _may_stand(part: ir.Part) -> bool:
    return any(each.point == STAYING.name for each in find(ir.Either, part))


def _is_ability(card: Kind, clues: Clues) -> bool:
    """On a card that stays, "Pay 1 to draw a card" may be for any time. So may any line, where others say "on play"."""
    lines = _untimed(card)
    if not lines or not (number_on(card, "health") or any(is_usual("lasting", each) for each in card.parents)):
        return False
    return any(re.match(_AT_WILL, each.lower()) for each in lines) or _says_when(clues)


def _changes_itself(card: Kind) -> bool:
    """Whether its numbers or text change as it is played, which is for nothing if it then leaves."""
    effects = [each.effect for each in card.parts]
    changes = (x.args[0] for x in find(ir.Act, *effects) if x.routine.startswith(("#gain ", "#lose ", "#set ")))
    gifts = (x.items for x in walk(*effects) if isinstance(x, ir.Modifier | ir.Grant | ir.Blank))
    return ir.THIS in (*changes, *gifts)


def _unfound(card: Kind, clues: Clues) -> Iterator[str]:
    """ "Put a Wolf on your deck" would take one from play, and "cast a Spark" one from the hand."""
    words = clues.compiled.words
    for pick in find(ir.Pick, *card.parts):
        counted = re.fullmatch(r"(?i)(?:an?|one|two|three|\d+) ([\w '-]+)", pick.about)
        if counted and (noun := words.nouns.get(words.keys(counted[1]))) and noun.proper:
            taking = rf"(?i)\b(?!{usual()['finds']})\w+ {re.escape(pick.about)}\b(?! (you|from|in your|in play|that))"
            if re.search(taking, printed(card)) and not find(ir.Catalogue, pick):
                yield f"say where {pick.about} comes from"


def _unread(card: Kind, clues: Clues) -> Iterator[str]:
    """A column such as Target or Duration changes what the text beside it does."""
    for table in clues.sources.tables:
        for heading in (x for x in table.untaken if x not in (table.settings.numbers or {}).values()):
            cell = next((x.fields.get(heading) for x in table.rows if x.name.text == card.name), None)
            if cell and re.search(usual()["telling"], cell.text):
                yield f"say what its cell under {heading.replace(chr(34), '')} means"
        limits = (x for x in table.settings.numbers or () if is_usual("limits", x) and not clues.is_ruled(x))
        yield from (f"say what its {each} does" for each in limits if number_on(card, each))


def _tagged(card: Kind, clues: Clues) -> Iterator[str]:
    """A keyword in a column of kinds, or in one that is not read, would do nothing."""
    cells = (
        x.fields[y].text for t in clues.sources.tables for x in t.rows for y in t.untaken if x.name.text == card.name
    )
    # Where every fighter has a tribe, a Fly is an insect.
    is_tribal = all(each.parents[1:] for each in clues.cards if clues.cast.unit in each.ancestors)
    names = (*(() if is_tribal else card.parents[1:]), *(name.lower() for cell in cells for name in kinds_in(cell)))
    is_fighter = clues.cast.unit in card.ancestors
    return (f"say what {x} does" for x in names if is_fighter and is_usual("keywords", x) and not clues.is_ruled(x))


def _whys(card: Kind, shared: list[str], clues: Clues) -> Iterator[str]:
    text, cast = as_read(card, clues), clues.cast
    yield from (*_unfound(card, clues), *_unread(card, clues), *_tagged(card, clues), *oddities(card, text, clues))
    yield from (f"say more fully what this means: {each}" for each in unmended(card, clues))
    yield from (why for pattern, why in usual()["doubts"].items() if re.search(pattern, text.lower(), re.MULTILINE))
    if re.search(r"(?i)\bif [^.]*(;|\band|\bbut) if (?!\w+ do)", text) and any(
        find(ir.If, each.then) for each in find(ir.If, *card.parts)
    ):
        yield "say whether its second 'if' depends on its first"
    # The libraries would leave a spell with a trigger or a cost in play, to work again and again.
    if clues.is_spent(card) and clues.stays(card):
        yield "say how long it stays in play"
    # "When an enemy attacks" is how a trap starts, whatever its kind is called.
    is_placed = any(is_usual(topic, each) for each in card.parents for topic in ("lasting", "worn", "traps"))
    if cast.unit not in card.ancestors and not is_placed and re.search(_SPRUNG, text) and clues.stays(card):
        yield "say whether it works once or every time"
    named = (x for x in shared if re.search(rf"\b(an?|all|[Yy]our|[Oo]ther|each|per) {re.escape(x)}s?\b", text))
    yield from (f"say which cards count as {with_article(each)}" for each in named)
    if not clues.stays(card) and _changes_itself(card):
        yield "say who has its bonus"
    own = (x for part in card.parts if not part.labels for x in part.text)
    if any(isinstance(x, ir.Permission) and x.allowed and not x.lifts for x in own):
        yield "say what other cards cannot do, that this can"
    is_one_at_a_time = "combat" in in_use(clues.sources) and not clues.is_printed("Blocker")
    if is_one_at_a_time and re.search(usual()["blocking"], text.lower()):
        yield "say how cards attack and block"
    if _is_ability(card, clues):
        yield "say when its text happens"
    # "Summon a Goblin" would be whichever card of that tribe the player liked.
    for *_, noun in re.findall(_MADE, text):
        kind = clues.compiled.program.kinds.get(drop_s(noun).lower())
        yield from [f"say which {kind.name} it makes"] if kind and not kind.is_card and kind.type - {kind.id} else []
    has_health = number_on(card, "health") or (is_usual("worn", card.parents[0]) and clues.stays(card))
    if has_health and any(_whose_health(line, clues) for line in text.lower().splitlines()):
        yield "say whether that is its own health or its player's"
    if cast.unit and cast.unit not in card.ancestors:
        numbers = rf"(/|({re.escape(cast.attack or 'power')}|power|health|hp)\b)"
        bonus = rf"(?im)(^|: |\. )((give|grant|gain|get)s? )?[-+]\d+ ?{numbers}(?!.*\bto\b)"
        if card.parents[0].lower() not in clues.compiled.words.conventions.hosts and re.search(bonus, text):
            yield "say who has its bonus"
        # A sword or a spell may have its number in the fighters' column, and nowhere in its text.
        attack = number_on(card, cast.attack)
        if (
            attack
            and not number_on(card, "health")
            and len(re.findall(rf"\b{attack}\b", re.sub(r"(?m)^cost.*", "", text))) < 2
        ):
            yield f"say what its {cast.attack} does"


def _enemies(clues: Clues) -> Iterator[Term]:
    """Games differ on whether "all enemies" takes in the player, so both readings are tried."""
    cast, enemy = clues.cast, clues.compiled.program.definitions.get("enemy")
    if (
        not cast.unit
        or not enemy
        or enemy.block.span.file not in clues.sources.libraries
        or clues.is_printed("character")
    ):
        return
    bare = ((s, at) for s, at in clues.uses("enemy") if not s.is_noun(at + 1))
    aims = (s.follows(at, "damage to (?P<lead>all|each|every|a random)") for s, at in bare)
    for lead in sorted({each["lead"] for each in aims if each}):
        said, meant = f"{lead} {'enemies' if lead == 'all' else 'enemy'}", lead if "random" in lead else "each"
        blocks = (
            f"to deal {{N: number}} damage to {said}:\n    Deal N damage to {meant} exposed enemy.",
            f"define {{side: {cast.player} or {cast.card}}} is exposed:",
            f"    The side is {with_article(cast.card)} or the side is not sheltered.",
            f"extend kind {cast.player}:\n    status sheltered",
            f"rule Who counts as enemies [{add_s(cast.player)} too]",
            f"rule Who counts as enemies [only {add_s(cast.card)}]:\n    Each {cast.player} is sheltered.",
        )
        yield Term(said, "text", "\n".join(blocks))


def _unpaid(card: Kind) -> Iterator[Term]:
    """ "Discard 1, draw 3" may be a price, which an empty hand cannot pay."""
    if found := re.search(r"(?im)^discard (?:an?|one|(\d))(?: cards?)?(?:[,.;]| and)(?: then)? draw\b", printed(card)):
        test = f"if its controller has fewer than {found[1] or 1} cards in their hand"
        text = (
            f'Whenever a "{card.name}" enters play, {test}, gap: "say whether it works with too few cards to discard"'
        )
        yield Term(card.name, "text", f'rule "Discarding for {card.name}":\n    {text}')


def doubts(clues: Clues) -> Iterator[Term]:
    # "An Ant" may be any card with that in its name, and not only what "a 1/1 Ant" makes.
    made = (each.name for each in clues.compiled.program.kinds.values() if each.is_name)
    shared = [x for x in made if any(x != each.name and x in each.name.split() for each in clues.cards)]
    for card in (each for each in clues.cards if each.block.understood):
        if any("gap:" in line.text for line in card.block.lines):
            continue
        if why := next(_whys(card, shared, clues), ""):
            yield Term(card.name, "text", card_gap(card, why))
        elif clues.cast.unit and picks_from_past(card, printed(card)):
            test = f" and 2 or more {add_s(clues.cast.unit)} died this game"
            yield Term(card.name, "text", card_gap(card, "say whether that is chosen or random", test))
        elif clues.cast.unit:
            yield from _unpaid(card)
    yield from _enemies(clues)
    acts = (x.routine for card in clues.cards for x in find(ir.Act, *card.parts))
    if clues.cast.unit and clues.sources.libraries and "deal N damage" in acts:
        yield Term("no target", "text", filled(usual()["no target"], clues))
    if any(_may_stand(x) for card in clues.cards for x in card.parts) and _says_when(clues):
        yield Term("no duration", "text", f"convention: {STAYING.ways[1]}")
