"""Split a question into sentences of words, and find who and what they speak of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from ....compiler.model.program import Kind, Type, Zone
from ....dsl.words import NUMBER_WORDS, add_s, ends_in_s, stem
from ..terms import GRAMMAR
from .patterns import LINKS, Thing, Word, Words, common_talk, is_word, key, reworded, things_in, word_at
from .tongue import Tongue

_TOKEN = re.compile(r"\(\d+, ?\d+\)|\d+(?:\.\d+)?(?:/\d+)?(?!\w)|'s\b|\w+(?:'(?!s\b)\w+|-(?=[a-zA-Z])\w+)*|[^\s\"'*_]")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": ",", "–": ",", ";": ",", ":": ",", "&": " and "})
_SHORT_FORMS = (
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|was|has|have|would)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "I am"),
    (r"\bive\b", "I have"),
    (r"'ve\b", " have"),
    (r"'s (got|been)\b", r" has \1"),
    (r"'re\b", " are"),
    (r"'ll\b", " will"),
    (r"\b(it|that|there|what|who|he|she|game)'s\b|\b(what)s\b", r"\1\2 is"),
    (r"(?<=s)'(?!\w)", "'s"),
    (r"(?<=\d)-(?=[a-z])|(?<=\d)(?=hp\b)", " "),
    (r" - ", ", "),
    (r"-(?=player\b)", " "),
)
_NAMES = ("Ana", "Ben", "Cal", "Dee", "Eve", "Fay")
_RELATIONS = (
    "opponent teammate ally friend partner rival buddy neighbour neighbor wife husband son daughter brother sister"
)
_SELVES = "hero face character villager"
# Words before a noun that say something of the thing, which table talk reads after "is".
_QUALITIES = "unhurt plain ordinary normal regular fresh vanilla basic clean only matching ready"
_OPPOSED, _OWN, _FURTHER = ("enemy", "opposing"), ("friendly", "own"), ("other", "second", "third", "another")
MOST_ALIKE = 40


def sentences(question: str, tongue: Tongue) -> Iterator[tuple[Words, bool]]:
    """Each sentence in the game's own words, and whether it ends with a question mark."""
    text = question.translate(_PLAIN)
    for short, long in _SHORT_FORMS:
        text = re.sub(short, long, text, flags=re.IGNORECASE)
    cards = {
        tuple(stem(word) for word in _TOKEN.findall(re.sub(r"(?i)^the ", "", name.translate(_PLAIN)))): kind
        for kind in tongue.program.kinds.values()
        for name in (kind.name, *kind.aliases)
        if kind.is_card
    }
    sentence: list[Word] = []
    for word in (*_with_cards(_TOKEN.findall(text), cards, tongue), "."):
        if word not in (".", "?", "!"):
            if not sentence and isinstance(word, str) and word.istitle() and word != "I":
                word = word.lower() if key(word) in tongue.known or word.lower() in GRAMMAR else word
            sentence.append(str(NUMBER_WORDS.get(word.lower(), word)) if isinstance(word, str) else word)
        elif sentence:
            runs = groupby(reworded(common_talk()["wording"], tuple(sentence), tongue.ends), type)
            own = (tongue.in_game_words(map(str, run)) if sort is str else [*run] for sort, run in runs)
            if found := tuple(each for run in own for each in run):
                yield found, word == "?"
            sentence = []


def _with_cards(words: list[str], cards: dict[tuple[str, ...], Kind], tongue: Tongue) -> Iterator[Word]:
    keys, at, longest = tuple(map(stem, words)), 0, max(map(len, cards), default=0)
    while at < len(words):
        if words[at].endswith("ed") and (done := cards.get((stem(words[at][:-2]),))) and words[at][0].isupper():
            # "It got Sparked."
            yield from ("hit", "by", done)
            at += 1
            continue
        size = next((n for n in range(min(longest, len(words) - at), 0, -1) if keys[at : at + n] in cards), 0)
        is_marked = words[at][0].isupper() or (at and words[at - 1].lower() in ("a", "the", "my", "his", "her"))
        if size == 1 and not is_marked and key(words[at]) in tongue.known:
            size = 0
        if (
            size > 1
            and not any(tongue.ends("unit", (words[at + size - 1],), 0))
            and key(words[at + size - 1]) not in tongue.known
            and (key(keys[at + size - 1]),) not in tongue.nouns
        ):
            # Once Old Tortoise has been named, it may be "the Tortoise".
            cards.setdefault(keys[at + size - 1 : at + size], cards[keys[at : at + size]])
        yield cards[keys[at : at + size]] if size else words[at]
        at += size or 1


class Cast:
    """`notes` are clauses for what a noun phrase said in passing, as "a stunned mob" does."""

    def __init__(self, tongue: Tongue, person: Kind | None, standard: list[Thing], said: list[Words]) -> None:
        self._tongue, self._person = tongue, person
        self.things, self.notes = [*standard], list[Words]()
        self.me: Thing | None = None
        self._named: dict[str, Thing] = {}
        self._recent: list[Thing] = []
        # The last thing that came after each word.
        self._objects: dict[str, Thing] = {}
        # The last things that were spoken of together.
        self._group: tuple[Thing, ...] = ()
        # Those of them that are left, after something is said of some.
        self._others: tuple[Thing, ...] = ()
        for words in said if person else ():
            for word, after in zip(words, (*words[1:], ""), strict=True):
                if isinstance(word, str) and word not in self._named and self._is_name(word, after, words):
                    self._named[word] = self.add_person(word)

    def _is_name(self, word: str, after: Word, words: Words) -> bool:
        tongue, at = self._tongue, words.index(word)
        is_known = key(word) in tongue.known or word.lower() in GRAMMAR or stem(word) in tongue.words.grammar.spellings
        if word.capitalize() in _NAMES:
            return True
        if is_known or not word.istitle() or not word.isalpha() or any(key(word) in each for each in tongue.names):
            return False
        return (tongue.is_verb(after) or after == "'s") and not (at and is_word(words[at - 1], "a", "the", "my"))

    @property
    def persons(self) -> list[Thing]:
        return [each for each in self.things if each.is_person]

    def add_person(self, name: str = "") -> Thing:
        assert self._person
        taken = {each.name for each in self.things}
        name = name.capitalize() or next((each for each in _NAMES if each not in taken), f"Player {len(taken)}")
        self.things.append(Thing(name, self._person, is_person=True, is_further=bool(self.persons)))
        return self.things[-1]

    def add(self, kind: Kind, owner: Thing | None, is_any: bool = False) -> Thing:
        name, taken = kind.name[0].upper() + kind.name[1:], {each.name for each in self.things}
        name += " card" * (self._tongue.keys(name) in self._tongue.counters)
        name = next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 3))) if each not in taken)
        self.things.append(Thing(name, kind, owner=owner, is_any=is_any))
        return self.things[-1]

    def whichever(self, type_: Type, taken: Words = (), is_new_fine: bool = False) -> Thing | None:
        """The thing that goes without saying: the only one spoken of, or a new one. Not if there are cards to pick."""
        kinds = [self._tongue.program.kinds[each] for each in sorted(type_)]
        cards = [each for each in kinds if each.is_card]
        known = [each for each in self.things if each.kind.id in type_ and each not in taken]
        known = [each for each in known if not each.is_standard] or known
        if known[1:] or (cards[1:] and not is_new_fine) or self._person in kinds:
            return None
        return (
            known[0]
            if known
            else self.add(cards[0] if len(cards) == 1 else max(kinds, key=lambda it: len(it.type)), None)
        )

    def myself(self) -> Thing:
        self.me = self.me or self.add_person()
        return self.me

    def main(self) -> Thing | None:
        """Whom the question is about."""
        return self.me or next(iter(self.persons), None) or (self.myself() if self._person else None)

    def other_than(self, person: Thing | None) -> Thing | None:
        """None if there are several."""
        others = [each for each in self.persons if each is not person]
        return None if others[1:] or not self._person else others[0] if others else self.add_person()

    def tag(self, words: Words) -> Words:
        tagged: list[Word] = []
        at = 0
        while at < len(words):
            found, at = self._noun_phrase(words, at, tagged) or (self._pronoun(words, at, tagged), at + 1)
            self._objects |= {key(verb): each for verb in tagged[-1:] for each in things_in(found)[:1]}
            tagged += found
            self._recent += things_in(found)
            is_listed = len(tagged) > 2 and tagged[-2] == "and" and things_in(tagged[-3:-2]) and things_in(found)
            if is_listed or isinstance(found[0], tuple):
                self._group = tuple(things_in(tagged[-3:] if is_listed else found))
        return tuple(tagged)

    def _pronoun(self, words: Words, at: int, before: list[Word]) -> Words:
        word = words[at]
        if isinstance(word, Kind) and is_word(word_at(before, len(before) - 1), "many", "no", "other", "any"):
            return (*add_s(word.name).split(),)
        if not isinstance(word, str) or not self._person:
            return (word,)
        lower, following = word.lower(), words[at + 1] if words[at + 1 :] else ","
        if word in self._named or lower in ("i", "me", "myself", "you", "yourself"):
            return (self._named.get(word) or self.myself(),)
        zones = [before[it:end] for it in range(len(before)) for end in self._tongue.ends("zone", tuple(before), it)]
        if lower == "mine" and zones and is_word(word_at(before, len(before) - 1), "and", "in", ",", "but"):
            return self.myself(), "'s", *zones[-1]
        if lower in ("my", "your", "mine"):
            return self.myself(), "'s"
        if lower not in ("he", "him", "his", "she", "her", "they", "them", "their"):
            return (word,)
        is_owner = lower in ("his", "their") or (
            lower == "her" and self._starts_noun(following) and word_at(words, at + 2) != "times"
        )
        others = [each for each in dict.fromkeys(reversed(self._recent)) if each.is_person and each is not self.me]
        if not lower.startswith("th"):
            others = [each for each in others if each.name.endswith("a") == (lower in ("she", "her"))] or others
        subjects = [each for each in things_in(before) if each in others]
        if lower == "them" and (not others or any(not each.is_person for each in self._recent[-1:])):
            return (word,)
        if not others and is_owner and any(self._tongue.ends("unit", words, at + 1)) and self._recent[-1:] != [self.me]:
            return ("its",)
        if not others and not is_owner and any(not each.is_person for each in self._recent):
            return ("it",) if lower != "they" else (word,)
        person = (
            subjects[0] if is_owner and subjects and others[1:] else None if others[1:] else next(iter(others), None)
        )
        person = person if others else self.other_than(self.myself())
        return (word,) if person is None else (person, "'s") if is_owner else (person,)

    def _starts_noun(self, word: Word) -> bool:
        return not isinstance(word, str) or (
            word.isalnum()
            and word.lower() not in GRAMMAR - {"own", "one"} | {"twice", "again", "back", "down", "afterwards"}
        )

    def _noun(self, words: Words, at: int, is_playing: bool) -> tuple[Kind, int] | None:
        tongue, word = self._tongue, words[at] if at < len(words) else ""
        if isinstance(word, Kind):
            return word, at + 1 + (is_word(word_at(words, at + 1), "card"))
        for end in range(min(at + 3, len(words)), at, -1):
            keys, is_card = tuple(map(key, words[at:end])), [*map(key, words[end : end + 1])] == ["card"]
            # "2 cards" and "an Action" are amounts. "A mob" is a thing, even if some phrase counts mobs.
            is_counted = keys == ("card",) or keys in tongue.counters or self._is_counted_by_verb(words, at)
            is_unit = any(each > end or (each == end and is_counted) for each in tongue.ends("unit", words, at))
            is_unit = (is_unit and not (is_card or is_playing)) or (
                keys == ("card",) and word_at(words, at - 1).isdecimal()
            )
            if keys in tongue.nouns and not is_unit and not any(each >= end for each in tongue.ends("zone", words, at)):
                is_square = any(zone.grid and zone.grid.kind == tongue.nouns[keys].id for zone in self._zones())
                return None if is_square else (tongue.nouns[keys], end + is_card)
        return None

    def _is_counted_by_verb(self, words: Words, at: int) -> bool:
        """As in "draws 2 mobs", but not in "kills 2 mobs"."""
        pairs = {(key(verb), key(words[at])) for verb in words[max(at - 4, 0) : at]}
        return word_at(words, at - 1).isdecimal() and not pairs.isdisjoint(self._tongue.counting)

    def _counts(self, verb: Word) -> bool:
        return is_word(verb, "have", "gain", "get", "lose") or any(key(verb) == it for it, _ in self._tongue.counting)

    def _zones(self) -> Iterator[Zone]:
        return (zone for named in self._tongue.program.zones.values() for zone in named)

    def _qualities(self, words: Words, at: int, is_playing: bool) -> tuple[list[Words], Kind, int] | None:
        """The words up to a noun, each with its verb; the noun; and where it ends."""
        found: list[Words] = []
        tongue = self._tongue
        while at < len(words):
            word, noun = word_at(words, at).lower(), self._noun(words, at, is_playing)
            bare = re.sub(r"^(un|non-?)", "", word)
            if noun and not (word in _OPPOSED and self._noun(words, at + 1, False)):
                return found, *noun
            if word in (*_QUALITIES.split(), *_OPPOSED, *_OWN, *_FURTHER, *tongue.qualities) or re.fullmatch(
                r"\d+/\d+", word
            ):
                found, at = [*found, ("is", word)], at + 1
            elif end := max(tongue.ends("adjective", words, at), default=0):
                found, at = [*found, ("is", *words[at:end])], end
            elif (bare,) in tongue.adjectives:
                found, at = [*found, ("is", "not", bare)], at + 1
            elif end := max(tongue.ends("amount", words, at), default=0):
                found, at = [*found, ("has", *words[at:end])], end
            elif (ends := [*tongue.ends("unit", words, at)]) and word_at(words, ends[0]).isdecimal():
                found, at = [*found, ("has", words[ends[0]], *words[at : ends[0]])], ends[0] + 1
            elif word.isdecimal() and self._noun(words, at + 1, False):
                found, at = [*found, ("is", "a", word)], at + 1
            else:
                break
        return None

    def _noun_phrase(self, words: Words, at: int, before: list[Word]) -> tuple[Words, int] | None:
        first = word_at(words, at).lower()
        is_owned = before[-1:] == ["'s"] and isinstance(before[-2:][0], Thing)
        owner = things_in(before[-2:])[0] if is_owned else None
        if (owner is None or owner.is_person) and (person := self._relation(words, at, owner)):
            before[len(before) - 2 * is_owned :] = []
            return (person[0],), person[1]
        # In "Ana and Ben both have", no one further is meant.
        is_floated = things_in(before[-1:]) and first in ("both", "all", "each")
        if further := self._further(words, at) or (None if is_floated else self._of_group(words, at)):
            return further
        has_article = first in ("a", "an", "another", "the", "that", "this", "both") or first.isdecimal()
        is_playing = is_word(word_at(before, len(before) - 1), "play", "cast", "use") and not first.isdecimal()
        found = self._qualities(words, at + has_article, is_playing and has_article)
        is_singular = found and isinstance(noun := words[found[2] - 1], str) and not ends_in_s(noun)
        if first.isdecimal() and (not found or (is_singular and first != "1")):
            found, has_article = self._qualities(words, at, False), False
        # In "it is a Treasure", and in "how many Cubs", no thing is brought in.
        is_predicate = is_word(word_at(before, len(before) - 1), "be") and (
            before[-2:][0] == "it" or things_in(before[-2:])
        )
        if (
            not found
            or (is_predicate and word_at(words, found[2]) != "'s" and not first.isdecimal())
            or is_word(word_at(before, len(before) - 1), "many", "no", "any", "other", "of", "all")
        ):
            return None
        qualities, kind, end = found
        is_mass = not at or (word_at(words, end) == "with" and bool(is_singular))
        if (owner and not owner.is_person) or not (has_article or owner or (kind.is_card and not qualities) or is_mass):
            return None
        listed = things_in(takewhile(lambda each: each in (",", "and") or not isinstance(each, str), reversed(before)))
        if before[-1:] in ([","], ["and"]) and not has_article and not owner and any(it.kind is kind for it in listed):
            # In "Penny, Penny and Hut" there are two. In "I play Cub, and Cub attacks" there is one.
            first, has_article = "a", not self._tongue.is_verb(word_at(words, end))
        if self._person and kind is self._person:
            is_nth = any(each[-1] in ("second", "third") for each in qualities)
            made = () if is_nth else self._someone(first)
        else:
            made = self._things(kind, first if has_article else "", owner, [each[-1] for each in qualities])
        if not made:
            return None
        before[len(before) - 2 * is_owned :] = []
        told = [each for each in qualities if each[-1] not in (*_OPPOSED, *_OWN, *_FURTHER)]
        self.notes += [(thing, *each) for thing in made for each in told]
        return (made[0] if len(made) == 1 else made,), end

    def _further(self, words: Words, at: int) -> tuple[Words, int] | None:
        """ "Another" or "a third", with no noun, is one more of the last thing."""
        is_nth = word_at(words, at) == "a" and word_at(words, at + 1) in ("second", "third", "fourth", "fifth")
        end = at + 1 + is_nth + (word_at(words, at + 1 + is_nth) == "1")
        after, last = word_at(words, end), next((it for it in reversed(self._recent) if not it.is_person), None)
        verb = key(words[at - 1]) if at and self._tongue.is_verb(words[at - 1]) else ""
        is_general = verb in map(key, ("play", "cast", "buy", "use", "kill", "attack", "hit"))
        if len({it.kind for it in self._recent if not it.is_person}) > 1 and (is_general or verb in self._objects):
            last = self._objects.get(verb)
        is_bare = (
            end == len(words)
            or after in (",", "and", "on", "at", "with", "from")
            or (after.endswith("s") and self._tongue.is_verb(after))
        )
        is_played = not at or words[at - 1] in LINKS or (verb and not self._counts(words[at - 1]))
        if not (last and is_bare and is_played and (is_nth or word_at(words, at) == "another")):
            return None
        return (self.add(last.kind, last.owner, is_any=True),), end

    def _of_group(self, words: Words, at: int) -> tuple[Words, int] | None:
        """ "Both", "they", "one of them", "the other", "both of us"."""
        said = " ".join(word_at(words, each).lower() or "?" for each in range(at, at + 3))
        group = self._group
        if re.match(r"we (both|each)|(both|each) of us", said):
            first = self.persons[0] if self.persons[1:] else self.myself()
            return (((first, other),), at + 2 + ("of" in said)) if (other := self.other_than(first)) else None
        is_alike = len({(each.kind, each.owner) for each in group}) == 1
        if is_alike and at and is_word(words[at - 1], "do") and (found := re.match(r"each( of them| 1)?", said)):
            return (group[0],), at + len(found[0].split())
        if found := re.match(r"(both|all|each) of (them|those)|they( both| all| each)?|both", said):
            end = at + len(found[0].split())
            pair = [*dict.fromkeys(each for each in self._recent if not each.is_person)] or self.persons
            group = group or (tuple(pair) if len(pair) == 2 and found[0] != "they" else ())
            is_subject = self._tongue.is_verb(word_at(words, end))
            return ((group,), end) if group and (is_subject or " of " in found[0]) else None
        if is_alike and (found := re.match(r"(\d|either)( of (them|those)|(?= (is|are) ))", said)):
            size = 1 if found[1] == "either" else int(found[1])
            return self._part(size, words, at + len(found[0].split()))
        if (
            is_alike
            and re.match(r"1 (\?|that|with|,|and)", said)
            and not things_in(words[at + 1 : at + 2])
            and not isinstance(words[at + 1 :][:1] and words[at + 1], Kind)
            and self._tongue.is_verb(words[at - 1])
            and not self._counts(words[at - 1])
            and word_at(words, at - 1).islower()
            and not is_word(words[at - 1], "be")
        ):
            return (group[0],), at + 1
        if is_alike and len(group) == 2 and said.startswith("the other "):
            end = at + 2 + (said == "the other 1")
            return ((group[1],), end) if end == len(words) or self._tongue.is_verb(words[end]) else None
        return None

    def _part(self, size: int, words: Words, end: int) -> tuple[Words, int] | None:
        """In "two of them are ready", the others are not."""
        group = self._others or self._group
        if not 0 < size <= len(group):
            return None
        if is_word(word_at(words, end), "be") and group[size:]:
            if not (last := max(self._tongue.ends("adjective", words, end + 1), default=0)):
                return None
            self._others = group[size:]
            self.notes += [(each, "is", "not", *words[end + 1 : last]) for each in self._others]
        return (group[0] if size == 1 else group[:size],), end

    def _relation(self, words: Words, at: int, owner: Thing | None) -> tuple[Thing, int] | None:
        """ "My teammate", "her hero", "another player"."""
        keys = [*map(key, words[at : at + 3]), "", ""]
        if not self._person:
            return None
        selves = {*map(key, _SELVES.split()), key("player"), key(self._person.name)}
        if owner and keys[0] in selves and not any(self._tongue.ends("zone", words, at)):
            return owner, at + 1
        size = 1 if owner else 1 + is_word(words[at], "a", "the", "another") + (keys[:2] == [key("the"), "other"])
        is_other = keys[size - 1] in selves and (size == 3 or keys[0] == "another")
        if keys[size - 1] not in map(key, _RELATIONS.split()) and not is_other:
            return None
        if (named := self._named.get(word_at(words, at + size))) is not None:
            return named, at + size + 1
        is_one = not self._tongue.words.lexicon.is_plural(self._tongue.words.tokens(str(words[at + size - 1]))[0])
        other = self.other_than(owner or self.main()) if is_one else None
        return (other, at + size) if other else None

    def _someone(self, article: str) -> tuple[Thing, ...]:
        others = [each for each in self.persons if each is not self.me]
        if article in ("a", "an") or (article == "the" and not self.persons):
            return (self.add_person(),)
        return (*(others or self.persons),) if article in ("the", "that") and not others[1:] else ()

    def _things(self, kind: Kind, article: str, owner: Thing | None, qualities: list[Word]) -> tuple[Thing, ...]:
        if {*qualities} & {*_OPPOSED}:
            owner = self.other_than(self.main())
        elif {*qualities} & {*_OWN}:
            owner = owner or self.main()
        known = [each for each in self.things if each.kind.id in kind.type and not each.is_person]
        known = [each for each in known if owner is None or (each.owner in (owner, None) and not each.is_standard)]
        is_further = article == "another" or bool({*qualities} & {*_FURTHER})
        if len(known) < ("second" in qualities) + 2 * ("third" in qualities):
            return ()
        if article == "both":
            return tuple(known) if len(known) == 2 else () if known else (self.add(kind, owner), self.add(kind, owner))
        if article.isdecimal() or article in ("a", "an", "another") or (is_further and not known[1:]) or not known:
            count = int(article) if article.isdecimal() and len(article) < 3 else 0 if article.isdecimal() else 1
            is_any = article.isdecimal() or article in ("a", "an", "another")
            return tuple(self.add(kind, owner, is_any) for _ in range(count if count <= MOST_ALIKE else 0))
        known = [each for each in known if each.owner is owner] or known
        if known[1:]:
            return ()
        known[0].owner = known[0].owner or owner
        return (known[0],)
