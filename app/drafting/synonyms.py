"""Guess that a word is another way to write one that the game knows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...compiler.english.hints import commonness
from ...dsl.syntax import spell
from ...dsl.words import drop_s, ends_in_s
from .clues import Belief, Clues, Guess
from .counters import TOKENS, icon_name
from .sentences import DETERMINERS, Sentence
from .terms import Term
from .usual import is_usual, usual

_ASIDE = r"(?:your|the) (\w+(?: \w+)?) \([\w ]{{0,30}}\b(?:or|called|call it)(?: your| the)? {}\)"
_LED = r"(an?|the|each|all|every|other|another|your|enemy|friendly|#)"
_CLAUSE = r"{},? (?:which )?(?:is|means) (?:your|the|short for) (\w+(?: \w+)?)[.,)]"


def _is_short_for(heading: str, word: str, topic: str) -> bool:
    """ "Str" heads the column of what the cards call strength. "Attack" is a verb as well, and so is left alone."""
    return bool(heading) and word.lower().startswith(heading) and word.lower() != "attack" and is_usual(topic, word)


def exhausting(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """A verb that is a cost all by itself, as in "1, Bow: ...", turns a card sideways."""
    word = s.word(at)
    is_listed = any(x.follows(place, "# ,") and x.precedes(place, ":|,") for x, place in clues.uses(word))
    if is_listed and word.isalpha():
        lines = f"    {word} means exhaust\n    {word.rstrip('e')}ed means exhausted"
        yield Guess(Term(word, "text", f"words:\n{lines}"), Belief.EVIDENT)


def dying(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """In a sheet where nothing is killed by any other name, "when this is splatted" is about that."""
    lexicon = s.vocabulary.lexicon
    for word in (s.word(at),) if s.word(at).endswith("ed") else lexicon.past_forms(s.word(at))[1]:
        uses = ((x, place) for x, place in clues.uses(word) if clues.is_on_unit(x))
        subjects = ((x, x.follows(place, r"when(ever)? (?P<who>\w+)( CARD)? (is|gets)")) for x, place in uses)
        is_watched = any(y and y["who"] in f"this it he she {x.block.name.lower()}".split() for x, y in subjects)
        if not is_watched or re.match(usual()["states"], word):
            continue
        text = "\n".join(spell(x.written).lower() for x in clues.sentences if x.block.sort == "card")
        spoken = (x for x in re.findall("[a-z]+", text) if not ends_in_s(x))
        verb = next((x for x in spoken if word in lexicon.past_forms(x)[1]), "")
        usuals = "|".join(usual()["synonyms"][x] for x in ("destroyed", "die"))
        others = rf"when.* dies|died|death|destroy\w*|kill\w*|{usuals}"
        if (verb or clues.uses(word)[1:]) and not re.search(rf"\b({others})\b", text):
            lines = [f"{word} means destroyed", *[f"{verb} means destroy"] * bool(verb)]
            yield Guess(Term(s.word(at), "text", "\n    ".join(("words:", *lines))), Belief.EVIDENT)


def measures(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """What is dealt, in a sheet that never says "damage"; and "+1 atk", where its column has another name."""
    word, attack = s.singular(at).lower(), clues.cast.attack
    dealt = [x for x, place in clues.uses(word) if x.follows(place, "deals? #") and x.precedes(place, "to|$|,")]
    if dealt[1:] and attack and not any(re.search(r"(?i)\b(damage|dmg)\b", x.line.text) for x in clues.sentences):
        yield Guess(Term(word, "synonym", "damage"), Belief.EVIDENT)
    if attack and word in ("atk", "att", "pwr", "pow") and s.follows(at, "#|its|'s"):
        yield Guess(Term(word, "synonym", attack), Belief.EVIDENT)
    numbers = [x.settings.numbers or {} for x in clues.sources.tables]
    if word in ("defense", "defence", "toughness") and any(x.get("health") == x.get(attack, "") for x in numbers):
        yield Guess(Term(word, "synonym", "health"), Belief.EVIDENT)


def told(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """It heads the column of health, or the rulebook has "dmg = damage" or "your hand (also called your paw)"."""
    word = s.tokens[at].text
    headings = ((table.settings.numbers or {}).get("health", "") for table in clues.sources.tables)
    names = {each.rpartition("/")[2].strip().lower() for each in headings}
    # The "T" of a column headed P/T may also be a cost.
    is_heading = word.lower() in names and (bool(word[1:]) or s.is_number(at - 1))
    if is_heading or any(_is_short_for(each, word, "healths") for each in names):
        yield Guess(Term(word.lower(), "synonym", "health"), Belief.EVIDENT)
    attacks = {(table.settings.numbers or {}).get("attack", "").lower() for table in clues.sources.tables}
    if word.lower() in attacks - {"dmg"} and word[1:]:
        yield Guess(Term(word.lower(), "synonym", "attack"), Belief.EVIDENT)
    if _is_short_for(clues.cast.attack, word, "attacks") and not s.follows(at, "to|can|not|this|it"):
        yield Guess(Term(word.lower(), "synonym", clues.cast.attack), Belief.EVIDENT)
    if any(word in (table.settings.text or ()) for table in clues.sources.tables) and s.follows(at, "all|its|no"):
        yield Guess(Term(word, "synonym", "text"), Belief.EVIDENT)
    is_bare = not any(x.block is not s.block or x.follows(at, _LED) for x, at in clues.uses(word))
    is_noun = s.precedes(at, r"is|can|'s|[a-z]+s") or s.follows(at, "play|to|on|from|give|heal|return|destroy")
    if (
        word in re.findall(r"[A-Z]\w+", s.block.name)
        and is_bare
        and is_noun
        and (clues.is_on_unit(s) or f"{word}, " in s.block.name)
    ):
        # "Ada", on the card "Ada, First of Her Name".
        yield Guess(Term(word, "synonym", "this"), Belief.EVIDENT)
    book = " ".join(clues.book.mentions(word))
    asides = (found[1] for each in (_ASIDE, _CLAUSE) if (found := re.search(each.format(re.escape(word)), book)))
    meaning = re.sub(r"^(short for|your|the) |[.,]$", "", clues.book.meaning(word)) or next(asides, "")
    keys = clues.compiled.words.keys(meaning)
    # "Repair: remove damage" tells what a verb does, and is no other name for it.
    is_deed = bool(keys[1:]) and keys[0] in s.vocabulary.grammar.verbs and keys[-1] not in ("pile", "turn")
    if len(keys) <= 3 and not is_deed and clues.knows(meaning):
        is_bare = meaning == "opponent" and s.word(at - 1) not in DETERMINERS
        yield Guess(Term(word, "synonym", "your " * is_bare + meaning), Belief.EVIDENT)


def tokens(s: Sentence, at: int) -> Iterator[Guess]:
    """ "A charge counter" is one charge."""
    if re.fullmatch(TOKENS, s.word(at)) and at and s.is_unit(at - 1):
        name = s.tokens[at - 1].text
        yield Guess(Term(f"{name} {drop_s(s.word(at))}", "synonym", name))


def spellings(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """An icon for a counter, "PWR" for "power", and a slip that only one card makes."""
    token, words = s.tokens[at], clues.compiled.words
    if token.sort != "word" and words.keys(icon_name(token.text)) in words.units:
        yield Guess(Term(token.text, "synonym", icon_name(token.text)), Belief.EVIDENT)
    if token.sort == "braces" and token.text[2:-1] and (kind := token.text[1:-1].lower()) in words.program.kinds:
        yield Guess(Term(token.text, "synonym", kind), Belief.EVIDENT)
    letters = re.sub(r"\W", "", token.text.lower())
    names = (unit.name for unit in words.units.values() if " " not in unit.name and 0 < len(letters) <= 4)
    short = [name for name in names if re.match(".*".join(letters), name.lower())]
    if len(short) == 1 and s.follows(at, "#") and (token.sort != "word" or not commonness(token.text)):
        yield Guess(Term(token.text, "synonym", short[0]))
    for error in (each for each in s.errors if each.span.column == token.span.column):
        if meant := re.fullmatch(r"Did you mean '(.+)'\?", error.hint):
            is_slip = len({each.block for each, _ in clues.uses(token.text)}) == 1 and not (at and s.is_capital(at))
            yield Guess(Term(token.text, "synonym", meant[1]), Belief.LIKELY if is_slip else Belief.OFFERED)
