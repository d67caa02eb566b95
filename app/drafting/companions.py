"""What no sentence asks for, and without which text that compiles would do nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...compiler.model.program import Kind, card_id
from ...dsl.syntax import spell
from ...dsl.words import add_s, drop_s, ends_in_s, with_article
from .clues import Belief, Clues, Guess, printed
from .counters import TOKENS
from .fighting import FINDERS, number_on
from .keywords import blocking_terms, fighting_library, read_remarks, spelt_out
from .libraries import in_use
from .phrasebook import filled
from .prices import currency
from .terms import Term, card_gap
from .usual import is_usual, usual

_SAYS_HOW = r"(?i)\b(attach|equip(?!:)|enchant|wear|wield|bearer)"


def _attaching(clues: Clues) -> Iterator[Term]:
    """A card that speaks of what it is attached to must come to be attached."""
    kinds, piece = clues.compiled.program.kinds, clues.cast.piece
    if "host" not in clues.compiled.program.attributes:
        return
    attaching = {s.block for word in ("attach", *usual()["equipping"].split("|")) for s, _ in clues.uses(word)}
    speaking = {s.block: s for s, _ in clues.uses(f"attached {piece}") if s.block not in attaching}
    for block, s in speaking.items():
        if (card := kinds.get(card_id(block.name))) and not clues.is_on_unit(s):
            kind = card.parents[0]
            is_friendly = re.search("(?i)equip|wear|wield", s.line.text) or is_usual("gear", kind)
            host = with_article(f"{'friendly ' * bool(is_friendly)}{piece}")
            for at, word in ((at, x) for at, x in enumerate(s.words) if s.precedes(at, r"CARD (gains|loses) #")):
                said = spell([each for each in s.written if each.span.column == s.tokens[at].span.column])
                verb, sign = s.word(at + 2), "+" if s.word(at + 2) == "gains" else "-"
                yield Term(f"{said} {piece} {verb}".lower(), "synonym", f"{word} {piece} has {sign}")
            # Others of its kind may stand by themselves.
            yield Term(block.name, "text", f'extend {kind} "{block.name}":\n    Attach this to {host}.')


def _hosted(clues: Clues) -> Iterator[Term]:
    """Gear that says only "+1/+1", or "this unit", goes on a unit. So does a kind in which most cards read so."""
    unit = re.escape(clues.cast.unit)
    starts = rf"((gives|grants|gets) )?[-+]\d|{unit} (gets|has|can)|gains |attacks "
    bare = rf"(?im)(^|^attach [^.]*\. |^(equip|always|passive): )({starts})(?!.*(turn|round)\b)|\bthis {unit}\b"
    kinds: dict[str, dict[Kind, str]] = {}
    for card in (each for each in clues.cards if unit and clues.cast.unit not in each.ancestors):
        kinds.setdefault(card.parents[0], {})[card] = printed(card)
    for kind, texts in kinds.items():
        whole, shown = "\n".join(texts.values()), sum(bool(re.search(bare, each)) for each in texts.values())
        is_worn = shown and (
            is_usual("worn", kind) or "\nequip: " in f"\n{whole.lower()}" or (shown > 1 and 2 * shown >= len(texts))
        )
        is_for_a_unit = re.search(rf"(?i)\d ?/ ?[-+]|\b{unit}\b", whole) or kind not in ("weapon", "armor", "armour")
        if not is_worn or not is_for_a_unit or re.search(r"(?m)^health: [1-9]", whole):
            continue
        yield Term(
            kind, "text", f"convention: {with_article(kind)} speaks of the {clues.cast.unit} that it is attached to"
        )
        for card, text in (each for each in texts.items() if not re.search(_SAYS_HOW, each[1])):
            side = "friendly " * (not re.search(r"-[1-9]|(?i:can'?t (attack|block))", text))
            attach = f"Attach this to {with_article(side + clues.cast.unit)}."
            yield Term(card.name, "text", f'extend {kind} "{card.name}":\n    {attach}')


def _unruled_kinds(clues: Clues) -> Iterator[Term]:
    """The libraries would take a weapon for a fighter, leave a trap in play to go off for ever, and discard a place."""
    hosted = {each.word for each in _hosted(clues)}
    for card in (each for each in clues.cards if clues.cast.unit not in each.ancestors):
        kind, text = card.parents[0], printed(card)
        is_gear = any(is_usual("gear", each) for each in card.parents) and kind not in hosted
        if is_usual("traps", kind) or ((is_gear or is_usual("leaders", kind)) and number_on(card, "health")):
            gap = f'As soon as this is in play, gap: "say how {with_article(kind)} is used"'
            yield Term(kind, "text", f"extend kind {kind}:\n    {gap}")
        elif is_gear and re.search(r"(?im)^((equip|always|passive): )?(gives?|grants?|gains?|gets?)? ?[-+]\d", text):
            yield Term(card.name, "text", card_gap(card, "say who has its bonus"))
        elif number_on(card, clues.cast.attack) and number_on(card, "health") and not is_usual("lasting", kind):
            why = f"say whether {with_article(kind)} counts as {with_article(clues.cast.unit)}"
            yield Term(kind, "text", f'extend kind {kind}:\n    As soon as this is in play, gap: "{why}"')
        for each in (x for x in card.parents if is_usual("lasting", x.split()[0])):
            yield Term(each, "text", f"extend define {{card}} stays in play:\n    The card is {with_article(each)}.")


def _sides(clues: Clues) -> Iterator[Term]:
    """A sheet's ally is a unit, where the libraries' is any card. So is its enemy, beside an enemy hero."""
    unit, allies = clues.cast.unit, clues.uses("ally")
    if not unit or clues.compiled.program.kinds.get("ally") or all(s.is_noun(at + 1) for s, at in allies):
        return
    sides = {"ally": "you control"}
    is_apart = any(s.precedes(at, "PLAYER") for x in ("enemy", "opposing") for s, at in clues.uses(x))
    bare = [(s, at) for s, at in clues.uses("enemy") if not s.is_noun(at + 1)]
    is_card = any(s.follows(at, "(kill|destroy|stun|give|silence) (an|all)") for s, at in bare)
    if is_apart and (is_card or not clues.uses(f"enemy {unit}")):
        sides["enemy"] = "an opponent controls"
    for side, whose in sides.items():
        yield Term(f"{side} {unit}", "text", f"replace define {side}: {with_article(unit)} that {whose}")
        for s, at in clues.uses(side):
            if side == "enemy" and s.precedes(at, "discards|draws|mills|reveals|chooses"):
                yield Term(f"enemy {s.word(at + 1)}", "synonym", f"opponent {s.word(at + 1)}")
            if not s.is_noun(at + 1) or s.vocabulary.nouns[s.keys[at + 1 : at + 2]].sort != "kind":
                continue
            said = spell([each for each in s.written if each.span.column == s.tokens[at + 1].span.column])
            adjective = "friendly" if side == "ally" else "opposing"
            if said and s.keys[at + 1 : at + 2] != s.vocabulary.keys(unit):
                yield Term(f"{side} {said}", "synonym", f"{adjective} {s.word(at + 1)}")


def _summoning(clues: Clues) -> Iterator[Term]:
    """ "Whenever you summon a Wolf" is about one that is played, too."""
    player, unit = clues.cast.player, clues.cast.unit
    for verb in usual()["summons"].split("|"):
        uses = (each for form in (verb, f"{verb}ed") for each in clues.uses(form))
        is_watched = any(s.follows(at, "(when|whenever|after|if)( [^,:]*)?") for s, at in uses)
        if is_watched and f"{player} {add_s(verb)} {unit}" in clues.compiled.program.routines:
            text = f"When {with_article(player)} plays {with_article(unit)}, if that {unit} is in play, "
            yield Term(
                f"{verb} by playing", "text", f"rule Playing is to {verb}:\n    {text}that {player} {add_s(verb)} it."
            )


def _on_play(clues: Clues) -> Iterator[Term]:
    """ "When played" would happen while the unit was still in its player's hand."""
    opening = r"when(ever)? (played|you play this|this( \w+)? is played)\b"
    for s in (each for each in clues.sentences if clues.is_on_unit(each)):
        if found := re.search(opening, spell(s.written).lower()):
            yield Term(found[0], "synonym", "after you play this")


def _timings(clues: Clues) -> Iterator[Term]:
    """What a label stands for may need a library that no card's own words would bring."""
    labels = (x for x in clues.compiled.program.blocks if x.sort == "label" and x.basis == "inferred")
    for word in sorted({x for each in labels for line in each.lines for x in re.findall(r"\w+", line.text)}):
        if word in ("turn", "round", "attacks", "blocks") and clues.sources.libraries:
            library = "turns" if word in ("turn", "round") else fighting_library(clues)
            yield from [Term(word, "library", library)] * (library not in in_use(clues.sources))


def _misleading(clues: Clues) -> Iterator[Term]:
    """ "Heal 2 HP from a unit" would heal the player, and "create a Wolf in your hand" want one that is there."""
    healths = (re.escape((table.settings.numbers or {}).get("health", "health")) for table in clues.sources.tables)
    patterns = {filled(x, clues, health="|".join(("health", *healths))): y for x, y in usual()["misleading"].items()}
    for said in dict.fromkeys(spell(s.written).lower() for s in clues.sentences if s.block.sort == "card"):
        for pattern, line in patterns.items():
            for found in re.finditer(pattern, said, re.IGNORECASE):
                text = filled(line, clues, title=found[found.lastindex or 0].title(), **found.groupdict())
                yield Term(text.partition(" means ")[0], "text", f"words:\n    {text}")


def _told_tokens(clues: Clues) -> Iterator[Term]:
    """ "Summon a Wolf (2/2)" gives the numbers of something that the sheet has no row for."""
    told = (
        r'(?:an?|two|three|four|\d) (?P<said>"?(?P<name>[A-Z]\w+(?: [A-Z]\w+)*)"?) ?(\(\w*? ?(\d+)\D{1,12}(\d+) ?\w*\))'
    )
    cast, kinds = clues.cast, clues.compiled.program.kinds
    for found in (x for s in clues.sentences if s.fails and cast.attack for x in re.finditer(told, spell(s.written))):
        # "(3 HP, 1 ATK)" has them the other way round.
        first = re.findall(r"[a-z]+", found[3].lower().partition("/")[0] if "/" in found[3] else found[3].lower() + "x")
        is_plain = not first or is_usual("attacks", first[0])
        if card_id(name := drop_s(found["name"])) not in kinds and is_plain:
            lines = [f"kind {name} is {with_article(cast.unit)}:", f"{cast.attack}: {found[4]}", f"health: {found[5]}"]
            words = ["words:", f"{found[3]} adds nothing", *[f"{found['said']} means {name}"] * ('"' in found[0])]
            yield Term(name, "text", "\n".join("\n    ".join(each) for each in (lines, words)))


def _idle_counters(clues: Clues) -> Iterator[Term]:
    """Poison or armour does something that only the rulebook tells."""
    program, cast = clues.compiled.program, clues.cast
    for name, each in program.attributes.items():
        block, uses = program.block_at(each.span), clues.uses(name)
        is_drafted = each.sort == "counter" and block is not None and block.basis == "inferred"
        # One that is only a tally is read by the card that keeps it, or is called a counter.
        is_own = len({s.block for s, _ in uses}) == 1
        tallies = (x for x in uses if is_own or re.search(rf"(?i){re.escape(name)} {TOKENS}", spell(x[0].written)))
        is_read = any(s.follows(at, r"(has|have|with|remove|spend|each|per|number of)( \S+){0,3}") for s, at in tallies)
        is_on_cards = cast.card in each.holders and not is_read
        has_rule = any(s.block.sort not in ("card", "to") for s, _ in uses)
        if is_drafted and not has_rule and (is_on_cards or is_usual("conditions", name.split()[0])):
            holder = with_article(" or ".join(x for x in (cast.player, cast.card) if x in each.holders))
            text = f'As soon as {holder} has 1 or more {name}, gap: "say what {name} does"'
            yield Term(name, "text", f"rule {name}:\n    {text}")


def _mass_nouns(clues: Clues) -> Iterator[Term]:
    """ "Your crew" is all of them, in a game that also says "all crew"."""
    for s, at in clues.uses("your"):
        noun = s.word(at + 1)
        if s.precedes(at, "CARD(?! CARD)") and not ends_in_s(noun):
            bare = ((x, place) for x, place in clues.uses(noun) if x.word(place) == noun and not x.is_noun(place + 1))
            if is_usual("mass nouns", noun) or any(x.follows(place, r"all( \w+)?") for x, place in bare):
                yield Term(f"your {noun}", "synonym", f"your {add_s(noun)}")


_FINDERS = (
    currency,
    *FINDERS,
    spelt_out,
    read_remarks,
    blocking_terms,
    _told_tokens,
    _attaching,
    _hosted,
    _unruled_kinds,
    _sides,
    _summoning,
    _on_play,
    _timings,
    _misleading,
    _idle_counters,
    _mass_nouns,
)


def companions(clues: Clues) -> Iterator[Guess]:
    return (Guess(term, Belief.EVIDENT) for find in _FINDERS for term in find(clues))
