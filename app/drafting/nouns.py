"""Guess a zone, a name for a player, or a kind of card."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...compiler.model.program import card_id
from ...dsl.syntax import spell
from ...dsl.words import ends_in_s, with_article
from .clues import Belief, Clues, Guess
from .counters import MAKING
from .sentences import DETERMINERS, Sentence
from .terms import Term, declaration
from .usual import is_usual

_OWNED = r"(your|their|the|an?|each|any|(its|their|an|your|the|each|target|that) \w+ 's?)"
_HURTING = r"(damage (to|from)|(deals?|heals?) # to|damages|heals?|health to|repairs?|attacks?)( \S+){0,5}"
_INTO = ("into", "to", "onto")
_TESTING = "(if|when|whenever|while|unless|that|as) [^,]*"
_ONE_EACH = r"your|their|'s|(the|your|its) (enemy|opposing|own|other)|to enemy"


def _lead(s: Sentence, at: int) -> str:
    """The word that puts something in this place, or takes it out."""
    found = s.follows(at, rf"(?P<lead>in|into|from|on|onto|to|enters?) {_OWNED}")
    found = found or (s.follows(at, "(?P<lead>from)") if s.precedes(at, "$|to|into") else None)
    return found["lead"].removesuffix("s") if found and not s.follows(at, _HURTING) else ""


def places(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """A pile that cards are looked for in is the one that they go to unasked, if the cards name no other."""
    if not _lead(s, at) or s.is_noun(at + 1):
        return
    name = spell(s.tokens[at : at + 1 + bool(s.precedes(at, "pile|zone|area|row"))])
    leads = {_lead(*each) for each in clues.uses(name)} - {""}
    told, said, piece = (
        " ".join(clues.book.mentions(name)).lower(),
        re.escape(name.lower()),
        re.escape(clues.cast.piece),
    )
    if "enter" in leads or re.search(rf"\b{piece}s\b[^.]* (go|are played|are put) \w+ your {said}", told):
        yield Guess(Term(name, "synonym", "play area"))
    is_told = re.search(rf"\b(dies?|destroyed|discard\w*|faints?)\b[^.]* (to|in) [\w' ]{{0,16}}{said}", told)
    # Cards that are put there from a hand or from play would have said "discard" or "destroy".
    stocking = (
        x for x, place in clues.uses(name) if _lead(x, place) in _INTO and not x.follows(place, "is (put|sent) .*")
    )
    is_stocked = any("deck" not in each.keys for each in stocking)
    is_source = "from" in leads or ("in" in leads and "CARD" in s.shape)
    is_only_source = is_source and not is_stocked and not clues.uses("discard pile")
    if is_told or (is_only_source and not is_usual("other piles", name)):
        yield Guess(Term(name, "synonym", "discard pile"))
    is_own = "from" in leads and not leads.isdisjoint(_INTO)
    yield Guess(Term(name, "zone"), Belief.LIKELY if is_own else Belief.OFFERED)


def states(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """ "It is now Soaked" and "it falls Asleep" put a card in a state, which does something that is not told."""
    is_told = at > 1 and s.follows(at, "is|are") and not s.follows(at, _TESTING)
    is_set = is_told or s.follows(at, "becomes?|falls?|(is|are) now|makes? .*(it|them|CARD)")
    if is_set and s.tokens[at].sort == "word" and s.precedes(at, r"$|,|and|until|for|this|\("):
        name, card = s.tokens[at].text, with_article(clues.cast.card)
        rule = f'rule {name}:\n    As soon as {card} is {name}, gap: "say what it does to be {name}"'
        blocks = [declaration(Term(name, "status"), clues.cast), rule]
        said = f"{s.word(at - 2)} is {name}"
        if is_told and s.is_noun(at - 2) and not any(x.follows(place + 1, _TESTING) for x, place in clues.uses(said)):
            blocks.append(f"words: {said} means {s.word(at - 2)} becomes {name}")
        if remark := re.search(rf"{re.escape(name)} (\([^(),.:]+\))", spell(s.written)):
            blocks.append(f"words:\n    {remark[1]} adds nothing")
        yield Guess(Term(name, "text", "\n".join(blocks)))


def families(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """A "Frost" unit, in quotation marks, is one with that word in its name."""
    word = s.tokens[at].text.strip('"')
    if s.tokens[at].sort == "string" and s.precedes(at, "CARD") and re.fullmatch(r"[^\W\d][\w -]*", word):
        cards = (each.name for each in clues.compiled.program.blocks if each.sort == "card" and '"' not in each.name)
        tests = [f'the {clues.cast.card} is a "{name}"' for name in cards if word.lower() in name.lower()]
        if word.lower() in clues.compiled.program.kinds:
            yield Guess(Term(word, "text", f'words: "{word}" means {word}'))
        elif tests:
            quality = Term(f"{word.replace(' ', '-')}-named", "quality", f"T{' or '.join(tests)[1:]}.")
            yield Guess(Term(word, "text", f'{declaration(quality, clues.cast)}\nwords: "{word}" means {quality.word}'))


def nouns(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """ "The enemy Station" takes damage and there is one each, so it is a player. "Summon a Wolf" names a kind."""
    name, cast = s.singular(at), clues.cast
    card = clues.compiled.program.kinds.get(card_id(s.block.name))
    is_one = s.precedes(at, "CARD") and not ends_in_s(s.word(at + 1)) and s.tokens[at].sort == "word"
    if card and is_one and not clues.is_on_unit(s):
        # "Upgraded robot", on an upgrade; or "Bound robot gets ...", where only its host could go without an article.
        is_host = not at and s.precedes(at, "CARD (gets|has|can|does|is|gains)") and s.word(0).endswith(("d", "n", "t"))
        if is_host or re.fullmatch(rf"{re.escape(card.parents[0].rstrip('e'))}.?ed", s.word(at)):
            yield Guess(Term(s.word(at), "synonym", "attached"), Belief.EVIDENT)
    if cast.unit and s.follows(at, "(?<![-+] )# / #") and s.word(at).isalpha() and not s.is_capital(at):
        # "Two 1/1 mice": the text itself makes them.
        yield from [Guess(Term(name, "kind", cast.unit))] * bool(s.precedes(at, "$|,|with|for|and|tokens?"))
    if name == "spell" and clues.knows("sorcery"):
        # Where sorceries are a kind, whatever is played is a spell.
        kinds = sorted({x.word(place - 1) for x, place in clues.uses(name) if x.follows(place, "CARD")})
        lines = [f"spell means {'non-land ' * clues.knows('land')}{cast.card}", "this spell means this"]
        lines += (f"{each} spell means {each} {cast.card}" for each in kinds)
        yield Guess(Term(name, "text", "\n    ".join(("words:", *lines))), Belief.EVIDENT)
    if name == "spell" and len(spent := {x.parents[0] for x in clues.cards if clues.is_spent(x)}) == 1:
        yield Guess(Term(name, "synonym", min(spent)))
    if s.tokens[at].sort != "word" or not (s.word(at - 1) in DETERMINERS or s.follows(at, "'s|or|#")):
        return
    is_head = not s.is_noun(at + 1) or s.word(at + 1) == "token"
    is_hurt = s.follows(at, _HURTING) or s.precedes(
        at, r"(would )?(takes?|heals?)|is attacked|(has|gains?|loses?) .*health"
    )
    if is_head and is_hurt and s.follows(at, f"{_ONE_EACH}|any CARD or") and not ends_in_s(s.word(at)):
        yield Guess(Term(name, "player"), Belief.EVIDENT)
    is_made = all(each.follows(place, f"{MAKING} (#|an?)") for each, place in clues.uses(s.word(at)))
    if is_head and cast.unit and s.is_capital(at) and not s.is_capital(at + 1) and is_made:
        missing = (
            f'    {each}: gap: "the sheet has no {name}"' for each in (cast.attack, "health") if clues.knows(each)
        )
        yield Guess(Term(name, "text", "\n".join([f"kind {name} is {with_article(cast.unit)}:", *missing])))
    if s.precedes(at, "((enemy|friendly) )?CARD") and not s.follows(at, f"{MAKING} (#|an?)"):
        yield Guess(Term(s.tokens[at].text, "quality"))
    # A kind or a state that nothing has would make the text do nothing, in silence.
    if not is_head or s.word(at).endswith(("ed", "ing", "en")):
        yield Guess(Term(s.tokens[at].text, "status"), Belief.OFFERED)
    yield Guess(Term(name, "kind", cast.card), Belief.OFFERED)
