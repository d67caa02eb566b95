"""Put a sentence of everyday English into words that the grammar has, by the rewordings of everyday.txt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...compiler.model.program import Kind
from ...dsl.diagnostics import NOWHERE
from ...dsl.frames import Frame, frame_of
from ...dsl.parser import parse_inside
from ...dsl.syntax import Token, Tokens, spell
from ...dsl.words import Lexicon, add_s
from .clues import Clues, printed
from .phrasebook import substituted
from .sentences import Sentence
from .terms import ON_PLAY, Term
from .usual import is_usual, timing_of, usual

_ALWAYS = ", even if read"
_ANYONE = "players?|opponents?|opp|enem(y|ies)|all(y|ies)|(every|any|some)(one|body)"
_BARE_LABEL = r"(on|upon|start of|end of|turn|etb|eot|sot) "
_ARRIVING = r"(?i)\b(you play (this|it)|when played|this( \w+)? (enters|comes|arrives|is (played|summoned)))\b"
_FILLER = r"\d+/\d+|\d+|[a-z]+"
_SLOT = rf"(?<![\w/+-])(?:{_FILLER})(?![\w/'])"


class _Setting(NamedTuple):
    """`sorts` are the sections of rewordings that suit a card, and `names` fill them in."""

    sorts: tuple[str, ...]
    names: tuple[tuple[str, str], ...]


class _Rewording(NamedTuple):
    said: str
    meant: str
    is_needed: bool


def _called(noun: str, clues: Clues) -> str:
    """A pattern for it and the game's other words for it."""
    synonyms = clues.compiled.words.lexicon.synonyms.items()
    return "|".join(map(re.escape, (noun, *(" ".join(keys) for keys, meant in synonyms if spell(meant) == noun))))


@lru_cache(maxsize=8)
def _setting(kind: str, is_unit: bool, clues: Clues) -> _Setting:
    cast = clues.cast
    headings = {name: x.lower() for table in clues.sources.tables for name, x in (table.settings.numbers or {}).items()}
    attacks, healths = ((*filter(None, (x, headings.get(x))),) for x in (cast.attack or "attack", "health"))
    resource = clues.compiled.program.attributes.get("resource")
    kinds = [x for x, each in clues.compiled.program.kinds.items() if cast.card in each.ancestors and x.isalpha()]
    names = {
        "unit": cast.unit,
        "units": add_s(cast.unit),
        "U": f"(?i:(?:{_called(cast.unit, clues)}|{re.escape(add_s(cast.unit))})s?)",
        "P": f"(?i:{_called(cast.player, clues)}|hero)",
        "HOME": f"(?i:{'|'.join(x for x in usual()['homes'].split('|') if x not in clues.compiled.program.kinds)})",
        "DEAD": f"(?:{_called('destroyed', clues)}|killed)",
        "KIND": f"(?i:(?:{'|'.join(map(re.escape, kinds))})s?)",
        "H": f"(?i:{'|'.join(map(re.escape, healths))}|hp|life)",
        "A": f"(?i:{'|'.join(map(re.escape, attacks))}|attack)",
        "R": f"(?i:(?:{'|'.join(map(re.escape, resource.members if resource else ())) or 'mana'}|mana|energy)s?)",
    }
    sorts = {
        "fighter" if is_unit else "other": True,
        "gear": is_usual("gear", kind) and is_usual("worn", kind),
        "damage column": not {"damage", "dmg"}.isdisjoint(attacks),
        "mass noun": is_usual("mass nouns", cast.unit),
        "trap": is_usual("traps", kind),
    }
    return _Setting(("any", *filter(sorts.get, sorts)), (*names.items(),))


@lru_cache(maxsize=8)
def _rewordings(given: tuple[tuple[str, str], ...]) -> list[tuple[str, re.Pattern[str], str]]:
    """Each with its heading."""
    names, heading, found = dict(given), "", []
    for line in Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            pattern, meant = (substituted(each, names).strip() for each in line.split(" =>"))
            if heading == "parts":
                names[pattern] = meant
            else:
                found.append((heading, re.compile(pattern), meant))
    return found


def _is_unbound(pronouns: str, line: str, setting: _Setting) -> bool:
    """Whether the first of them comes before anything that it could mean."""
    names = dict(setting.names)
    nouns = rf"(?i)\b({names['U']}|{names['P']}|{_ANYONE})\b"
    # "He" is not "your other units".
    nouns += "(?<!s)" * pronouns.startswith(("he", "she"))
    before, *rest = re.split(rf"(?i)\b(?:{pronouns})\b", line)
    return bool(rest) and not re.search(nouns, before)


def _timed(text: str) -> str:
    """ "On death draw 1" and "draw 1 on death" have a label without its colon."""
    if (last := re.fullmatch(r"([^…,]+) ((?:on|upon) \w+)", text)) and timing_of(last[2]):
        text = f"{last[2]} {last[1]}"
    words = text.split()
    for size in range(min(len(words) - 1, 5), 0, -1) if re.match(_BARE_LABEL, text) else ():
        if timing := timing_of(" ".join(words[:size])):
            return (ON_PLAY if timing == "..." else timing).lower().replace("...", " ".join(words[size:]))
    return text


def _as_itself(text: str, earlier: str, name: str, setting: _Setting) -> str:
    """A fighter may be "she", or "Sal" on the card "Accordion Sal"."""
    for subject, thing, whose in (("he", "him", "his"), ("she", "her", "her")):
        if _is_unbound(f"{subject}|{thing}|{whose}", f"{earlier} {text}", setting):
            text = re.sub(rf"\b{whose} (?=(?i:{'|'.join(dict(setting.names)[x] for x in 'AH')}))", "this's ", text)
            if _is_unbound(thing, f"{earlier} {text}", setting):
                text = re.sub(rf"\b{thing}\b(?! (hand|deck|turn|own))", "this", text, count=1)
            text = re.sub(rf"\b({subject}|{thing}self)\b", "this", text.replace(f"{subject}'s", f"{subject} is"))
    if not re.search(r"[:→]|\b[a-z]+\b", earlier):
        text = re.sub(r"^((?:when|whenever|if|while|after|each time|every time) )?it\b(?! is your)", r"\1this", text)
    if _is_unbound("it", f"{earlier} {text}", setting):
        text = re.sub(r"\b(when|whenever|after) it(?= (dies|attacks|is attacked|takes damage)$)", r"\1 this", text)
    words = re.findall(r"\b[A-Z]\w\w+", name) if " " in name and name.lower() not in text.lower() else ()
    own = "|".join(x for x in words if x != "The" and not re.fullmatch(dict(setting.names)["KIND"], x)) or "$^"
    subject = rf"(^|[,…] |\b(?:while|when|whenever|if|as|then|and) )(?:{own}|^(?i:{own}))(?= (is|can|[a-z]+s)\b)"
    return re.sub(subject, r"\1this", text)


@lru_cache(maxsize=4096)
def _plainly(text: str, earlier: str, name: str, setting: _Setting) -> tuple[str, bool]:
    """With whether it would be misread as it was."""
    sorts = (*setting.sorts, *["unnamed opponent"] * _is_unbound("they|their|them", f"{earlier} {text}", setting))
    text, is_needed = _as_itself(_timed(text), earlier, name, setting) if "fighter" in sorts else text, False
    timing = timing_of(re.split(r"[:\]→]| [-–—]", earlier)[0].rpartition(". ")[2])
    is_arriving = timing == "..." or re.search(_ARRIVING, f"{timing} {earlier} {text}")
    sorts += ("arriving",) * bool("fighter" in sorts and is_arriving)
    for heading, pattern, meant in _rewordings(setting.names):
        if heading.removesuffix(_ALWAYS) in sorts and pattern.search(text):
            text, is_needed = " ".join(pattern.sub(meant, text).split()), is_needed or heading.endswith(_ALWAYS)
    return text.removeprefix("… "), is_needed


def _reworded(s: Sentence, clues: Clues) -> _Rewording:
    """Of what follows its labels. A word with a capital is a name, and is left alone."""
    card = clues.card_of(s)
    start = max(
        (at + 1 for at, each in enumerate(s.written) if each.text in (":", "→") or each.sort == "brackets"), default=0
    )
    start = start or (s.dash + 1 if s.dash else 0)
    tokens = Lexicon().expand(s.written[start:])
    is_plain = tokens and all(x.sort not in ("string", "braces", "body") for x in tokens)
    # The colon may have been within brackets.
    if not (card and card.parents and clues.cast.unit and is_plain and _tokens(spell(tokens))):
        return _Rewording("", "", False)
    said = spell(tokens)
    said = said.lower() if said.isupper() else re.sub(r"^[A-Z]+\b|^.", lambda x: x[0].lower(), said)
    earlier = spell([each for each in s.line.tokens if each.span.column < tokens[0].span.column])
    lead = "… " * bool(start or re.search(r"(?i)\b(when|whenever|after|at the)\b|[:→]", earlier))
    setting = _setting(card.parents[0], clues.is_on_unit(s), clues)
    return _Rewording(said, *_plainly(lead + said, earlier, card.name, setting))


@lru_cache(maxsize=4096)
def _tokens(text: str) -> Tokens:
    return parse_inside(Token("string", f'"{text}"', NOWHERE)).tokens


def _sides(said: str, meant: str, lexicon: Lexicon) -> tuple[str, str]:
    """Words with a comma or "or" are a list unless they have a slot, and only a slot can carry "2/2" across."""
    ours, theirs = (re.findall(_SLOT, each) for each in (said, meant))
    shared = [each for each in ours if ours.count(each) == theirs.count(each) == 1]
    # A slot is not filled within quotation marks.
    shared = ours[:1] if '"' in meant else shared
    is_list = bool(re.search(r",|\bor\b", said))
    words = (x for x in sorted(shared, key=lambda x: (said.startswith(x), -len(x))) if is_list)
    if word := next(chain((x for x in shared if "/" in x), filter(str.isdecimal, shared), words), ""):
        slot = "{N}" if word.isdecimal() else "{what}"
        said, meant = (re.sub(_SLOT.replace(_FILLER, word), slot, each, count=1) for each in (said, meant))
        return said, meant
    meant = re.sub(r"(?<=\d)(?=[^ -~])", " ", meant)
    # The words that take the place of a synonym are not looked up again.
    others = {keys: each for keys, each in lexicon.synonyms.items() if keys != lexicon.keys(_tokens(said))}
    return ("", "") if is_list else (said, spell(replace(lexicon, synonyms=others).expand(_tokens(meant))))


def _is_within(sides: tuple[str, str], others: Iterable[str]) -> bool:
    said, meant = map(_tokens, sides)
    keys = Lexicon().keys
    frame = frame_of(said, keys(said), meant) or Frame(keys(said), meant, frozenset())
    return not said or any(
        frame.applied([*x], keys(x), lambda y: y.sort == "number") != [*x] for x in map(_tokens, others)
    )


def paraphrases(clues: Clues) -> Iterator[tuple[Term, Sentence]]:
    """Each is for one sentence, and so is not drafted if it would change another that means something else."""
    found = {s: _reworded(s, clues) for s in clues.sentences} if clues.sources.libraries else {}
    for s, (said, meant, is_needed) in found.items():
        if (s.fails or is_needed) and said != meant and all(sides := _sides(said, meant, s.vocabulary.lexicon)):
            wanted = re.sub(r"\d+", "0", meant)
            if not _is_within(sides, {x for x, y, _ in found.values() if x and wanted not in re.sub(r"\d+", "0", y)}):
                yield Term(said, "text", f"words:\n    {' means '.join(sides)}"), s


def _is_drafted(each: _Rewording, s: Sentence, clues: Clues) -> bool:
    line = f"    {_sides(each.said, each.meant, s.vocabulary.lexicon)[0]} means " if each.said != each.meant else ""
    return bool(line) and any(line in text for text in clues.sources.files.values())


def as_read(card: Kind, clues: Clues) -> str:
    """Its lines, with any sentence that a draft rewords in its plainer words."""
    text = printed(card)
    for s in clues.sentences_on(card):
        if _is_drafted(each := _reworded(s, clues), s, clues):
            head, colon, _ = (whole := spell(s.written)).rpartition(": ")
            text = text.replace(whole, f"{head}{colon}{each.meant}")
    return text


def unmended(card: Kind, clues: Clues) -> Iterator[str]:
    """Its sentences that would be misread as they stand, and whose rewording could not be drafted."""
    found = ((s, _reworded(s, clues)) for s in clues.sentences_on(card) if clues.sources.libraries)
    return (each.said for s, each in found if each.is_needed and not _is_drafted(each, s, clues))
