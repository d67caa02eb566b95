"""English inflection: which spellings count as one word, and how to write a word back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby, pairwise, takewhile
from operator import attrgetter, itemgetter

from . import limits
from .frames import Frame
from .syntax import Token, Tokens


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


# Control codes, line separators, the marks that reorder text, and bytes that were not text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
for _index, _ten in enumerate(_TENS.split(), 2):
    NUMBER_WORDS[_ten] = _index * 10
    NUMBER_WORDS |= {f"{_ten}-{unit}": _index * 10 + value for value, unit in enumerate(_UNITS.split()[1:10], 1)}

_SAME = _pairs(
    "an:a one:a is:be are:be am:be was:was were:was has:have does:do goes:go whenever:when its:its as:as "
    "this:this yes:yes towards:toward us:us yours:yours"
)
_PLURALS = _pairs(
    "die:dice wolf:wolves elf:elves dwarf:dwarves thief:thieves knife:knives life:lives half:halves shelf:shelves "
    "loaf:loaves wife:wives gas:gases lens:lenses menu:menus ski:skis "
    "man:men woman:women child:children person:people foot:feet tooth:teeth mouse:mice goose:geese ox:oxen"
)
# A last consonant that may double before an ending.
_VOWEL_SOUND = re.compile(r"(?!uni[cfoqtv]|u[rst][aeiou]|eu|one\b)[aeiou]|hour|heir|hono")
_DOUBLES = re.compile(r"(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_NON = re.compile(r"non(?!e|ce|sense)[a-z]{3,}")
_CURRENCIES = ("$", "€", "£", "¥")
_TEXT, _FIRST = attrgetter("text"), itemgetter(0)
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_CONTRACTIONS = _pairs(
    "can't:can+not cannot:can+not don't:do+not doesn't:does+not didn't:did+not isn't:is+not aren't:are+not "
    "wasn't:was+not weren't:were+not hasn't:has+not haven't:have+not you've:you+have you're:you+are "
    "they've:they+have they're:they+are"
)
_PASTS = _pairs(
    "be:was/been have:had do:did/done go:went/gone take:took/taken give:gave/given draw:drew/drawn deal:dealt "
    "lose:lost win:won buy:bought sell:sold pay:paid spend:spent put:put set:set hit:hit cast:cast cut:cut "
    "choose:chose/chosen become:became/become leave:left make:made get:got build:built fight:fought find:found "
    "steal:stole/stolen throw:threw/thrown strike:struck shoot:shot hold:held keep:kept feed:fed flee:fled "
    "fall:fell/fallen fly:flew/flown run:ran/run see:saw/seen send:sent eat:ate/eaten break:broke/broken dig:dug "
    "bind:bound bite:bit/bitten catch:caught freeze:froze/frozen grow:grew/grown hide:hid/hidden lay:laid lead:led "
    "slay:slew/slain drink:drank/drunk bring:brought bid:bid begin:began/begun rise:rose/risen sink:sank/sunk "
    "sleep:slept wake:woke/woken wear:wore/worn hurt:hurt meet:met ride:rode/ridden bleed:bled drive:drove/driven"
)


def _singular(word: str) -> str | None:
    """Of an irregular plural, also at the end of a longer word: werewolves, swordsmen."""
    ending = next((each for each in ("men", "wolves", "knives", "loaves", "wives") if word.endswith(each)), None)
    if word in _SINGULARS or ending is None or word in ("omen", "amen", "specimen", "abdomen", "regimen", "ramen"):
        return _SINGULARS.get(word)
    return word.removesuffix(ending) + _SINGULARS[ending]


@cache
def stem(word: str) -> str:
    """A key that is equal for a word's singular and plural, and for a verb with and without its -s."""
    word = word.casefold()
    if word in _SAME:
        return _SAME[word]
    word = _singular(word) or word
    if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    if word.endswith(("se", "xe", "ze", "che", "she")) or (len(word) > 4 and word.endswith("oe")):
        return word[:-1] if len(word) > 3 else word
    return "axe" if word == "ax" else word


def ends_in_s(word: str) -> bool:
    """Whether a noun is plural, or a verb is in the third person."""
    word = word.casefold()
    if word in _PLURALS:
        return False
    return bool(_singular(word)) or word == "is" or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def add_s(word: str) -> str:
    head, space, last = word.rpartition(" ")
    irregular = _PLURALS.get(last.lower())
    return f"{head}{space}{last[0]}{irregular[1:]}" if irregular else third_person(word)


def third_person(word: str) -> str:
    """A verb with its -s, which is also a regular plural."""
    if ends_in_s(word):
        return word
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh", "hero")) else "s")


def ing_forms(verb: str) -> tuple[str, ...]:
    """The ways in which its -ing form may be spelt."""
    base = drop_s(verb).lower()
    if re.search(r"[^eiy]e$", base):
        return (base[:-1] + "ing",)
    return (base + "ing", base + base[-1] + "ing") if _DOUBLES.search(base) else (base + "ing",)


def drop_s(word: str) -> str:
    irregular = {"is": "be", "has": "have", "does": "do", "goes": "go"} | _SINGULARS
    if word.lower() in irregular or not ends_in_s(word):
        return irregular.get(word.lower(), word)
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "heroes", "cuses", "nuses")) else word[:-1]


def number_value(token: Token) -> int | Fraction | None:
    if token.sort == "number":
        exact = Fraction(token.text)
        return int(exact) if exact.denominator == 1 else exact
    return NUMBER_WORDS.get(token.text.lower())


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *most, last = [*items] or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\t", "    "))


def with_article(noun: str) -> str:
    return ("an " if _VOWEL_SOUND.match(noun.lower()) else "a ") + noun


def _is_or_more(tokens: Sequence[Token], at: int) -> bool:
    """Whether a plus sign is that of "3+ cards"."""
    span, before, after = tokens[at].span, tokens[at - 1], [*tokens[at + 1 : at + 2]]
    is_last = all(each.text in ",:;)" or (each.sort == "word" and each.span.column > span.end) for each in after)
    return at > 0 and before.sort == "number" and before.span.end == span.column and is_last


def _is_minus(tokens: Sequence[Token], at: int) -> bool:
    """Whether a dash is set against the number after it, and apart from what comes before."""
    span, after = tokens[at].span, tokens[at + 1 : at + 2]
    is_joined = any(_is_number(each) and each.span.column == span.end for each in after)
    return is_joined and (tokens[at - 1].span.end < span.column or tokens[at - 1].text == "/")


def _is_number(token: Token) -> bool:
    return token.text == "X" or number_value(token) is not None


def _unquoted(tokens: list[Token]) -> list[Token]:
    """Single quotation marks only set a name off."""
    marks = [at for at, token in enumerate(tokens) if token.text == "'"]
    for start, end in pairwise(marks):
        if tokens[start].sort == "symbol" and tokens[start + 1].text[0].isupper():
            return _unquoted([token for at, token in enumerate(tokens) if at not in (start, end)])
    return tokens


@lru_cache(maxsize=1 << 16)
def _key(sort: str, text: str) -> str:
    if sort != "word":
        return {"possessive": "'s", "non": "non", "body": "<body>"}.get(sort) or text.casefold()
    word = text.lower()
    return str(NUMBER_WORDS[word]) if word != "one" and word in NUMBER_WORDS else stem(word)


@lru_cache(maxsize=1 << 16)
def _is_plain(text: str) -> bool:
    """Whether a token is written out already, whatever stands around it."""
    return text in ",:" or (text.isalnum() and text.lower() not in _CONTRACTIONS and not _NON.fullmatch(text))


# A game that says what this symbol means has thereby said it of {2}, {3} and {X}.
ANY_AMOUNT = ("{1}",)


@dataclass
class Lexicon:
    """English, plus the irregular forms, synonyms and icons that one game declares."""

    singulars: dict[str, str] = field(default_factory=dict)
    pasts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    synonyms: dict[tuple[str, ...], Tokens] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)

    def key(self, token: Token) -> str:
        singular = self.singulars and token.sort == "word" and self.singulars.get(token.text.lower())
        return _key(token.sort, singular or token.text)

    def keys(self, tokens: Sequence[Token]) -> tuple[str, ...]:
        return tuple(map(self.key, tokens))

    def is_plural(self, token: Token) -> bool:
        return token.text.lower() in self.singulars or ends_in_s(token.text)

    def past_forms(self, verb: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The spellings of a verb's simple past, and of its participle."""
        base = drop_s(verb).lower()
        forms = self.pasts.get(stem(base)) or (tuple(_PASTS[base].split("/")) if base in _PASTS else ())
        if forms:
            return forms[:1], forms[-1:]
        if base.endswith("e"):
            forms = (base + "d",)
        elif re.search(r"[^aeiou]y$", base):
            forms = (base[:-1] + "ied",)
        elif _DOUBLES.search(base):
            forms = (base + "ed", base + base[-1] + "ed")
        else:
            forms = (base + "ed",)
        return forms, forms

    def expand(self, tokens: Sequence[Token]) -> Tokens:
        """Write out contractions, and put each synonym or icon in the game's own words."""
        plain: list[Token] = []
        for at, token in enumerate(tokens):
            if _is_plain(token.text):
                plain.append(token)
            elif token.text == "+" and _is_or_more(tokens, at):
                plain += [token._replace(sort="word", text=word) for word in ("or", "more")]
            elif token.text.lower() in _CONTRACTIONS:
                plain += [token._replace(text=word) for word in _CONTRACTIONS[token.text.lower()].split("+")]
            elif token.text.lower().startswith(("highest-", "lowest-")):
                plain += [token._replace(text=word) for word in token.text.split("-", 1)]
            elif _NON.fullmatch(token.text):
                plain += [token._replace(sort="non", text="non-"), token._replace(text=token.text[3:])]
            elif token.text == "–" and (not plain or _is_minus(tokens, at)):
                plain.append(token._replace(text="-"))
            elif token.sort == "possessive" and plain and plain[-1].text.lower() in ("it", "that", "there"):
                plain.append(Token("word", "is", token.span._replace(column=token.span.column + 1)))
            elif token.text == ")" and [each.text for each in plain[-2:]] == ["(", "s"] and plain[2:]:
                plain[-3:] = [plain[-3]._replace(text=add_s(plain[-3].text), span=plain[-3].span.through(token.span))]
            elif token.text != "\ufe0f":
                plain.append(token)
        plain = _unquoted(plain) if "'" in map(_TEXT, plain) else plain
        for frame in self.frames if len(plain) <= limits.SENTENCE_TOKENS else ():
            plain = frame.applied(plain, self.keys(plain), _is_number)
        return self._translate(plain) if self.synonyms else tuple(plain)

    def _amount(self, token: Token) -> Tokens:
        """What a symbol such as {R} or {3} stands for, if that is so much of something."""
        meant = self.synonyms.get((self.key(token),), ()) if token.sort != "word" else ()
        if not meant and ANY_AMOUNT in self.synonyms and re.fullmatch(r"\{(\d+|X)\}", token.text):
            number = token.text[1:-1]
            return token._replace(text=number, sort="word" if number == "X" else "number"), *self.synonyms[ANY_AMOUNT][
                1:
            ]
        return meant if meant[1:] and meant[0].text.isdecimal() else ()

    def _amounts(self, tokens: list[Token], start: int) -> tuple[int, list[Token]] | None:
        """A run of such symbols, as "2 red and 1 blue", with how many there were."""
        run = [*takewhile(bool, map(self._amount, tokens[start:]))]
        if not run:
            return None
        span, words = tokens[start].span.through(tokens[start + len(run) - 1].span), list[Token]()
        for (is_number, _), alike in groupby(run, lambda each: (each[0].sort == "number", self.keys(each[1:]))):
            first, *others = alike
            total = str(sum(int(each[0].text) for each in (first, *others))) if is_number else "X"
            more = () if is_number else (x for each in others for x in (Token("word", "and", span), *each))
            words += [Token("word", "and", span)] * bool(words) + [first[0]._replace(text=total), *first[1:], *more]
        return len(run), [word._replace(span=span) for word in words]

    def _translate(self, tokens: list[Token]) -> Tokens:
        keys = self.keys(tokens)
        longest, firsts = max(map(len, self.synonyms)), {*map(_FIRST, self.synonyms)}
        result: list[Token] = []
        index = 0
        while index < len(tokens):
            if tokens[index].sort != "word" and (amounts := self._amounts(tokens, index)):
                result += amounts[1]
                index += amounts[0]
                continue
            sizes = range(min(longest, len(tokens) - index), 0, -1)
            size = keys[index] in firsts and next((x for x in sizes if keys[index : index + x] in self.synonyms), 0)
            if not size:
                result.append(tokens[index])
                index += 1
                continue
            last = tokens[index + size - 1]
            span = tokens[index].span.through(last.span)
            words = [word._replace(span=span) for word in self.synonyms[keys[index : index + size]]]
            if words and last.sort == words[-1].sort == "word" and last.text.endswith("s") and self.is_plural(last):
                words[-1] = words[-1]._replace(text=add_s(words[-1].text))
            after = tokens[index + size : index + size + 1]
            if last.text in _CURRENCIES and after and after[0].sort == "number":
                # "$2" is said "2 dollars".
                words, size = [*after, *words], size + 1
            if not words and result and result[-1].text == "," and [each.text for each in after] in ([], [","], [";"]):
                result.pop()
            result += words
            index += size
        # A sentence of nothing but such words is left as it is, to be reported.
        return tuple(result or tokens)
