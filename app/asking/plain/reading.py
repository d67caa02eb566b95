"""Read a whole question: its story, what it asks, and whatever could not be read."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....runtime.engine.wording import addressed
from ..phrasing import VITAL
from .asked import Asked, Asker
from .cast import Cast, sentences
from .clauses import Clause, clauses
from .listening import Listener
from .patterns import LINKS, Thing, Words, common_talk, is_word, key, reworded, spelt, things_in, word_at
from .said import Answered, Deed, Said, UnreadError, needed_places
from .standards import Standards
from .tongue import Tongue

MOST_WORDS, _LONGEST_ASIDE = 120, 12
_AS_SAID = {"opening": "as the first this turn", "anyone_alike": "each player"}
_RELATIVES = ("that", "who", "which")


@dataclass
class Reading:
    """`is_total` if it asks for the sum over all that happens."""

    story: Listener
    asked: Asked | None = None
    unread: list[str] = field(default_factory=list)
    is_total: bool = False

    def quoted(self, words: Words) -> str:
        me = self.story.cast.me
        words = tuple(_AS_SAID.get(each, each) if isinstance(each, str) else each for each in words)
        return addressed(spelt(words), me.name, "I") if me else spelt(words)

    def lose(self, words: Words) -> None:
        self.unread.append(self.quoted(words))


def read(question: str, tongue: Tongue, standards: Standards) -> Reading:
    said = [*sentences(question, tongue)]
    cast = Cast(tongue, standards.person, standards.things(), [words for words, _ in said])
    reading = Reading(story := Listener(tongue, cast))
    if sum(len(words) for words, _ in said) > MOST_WORDS:
        reading.unread.append(f"all after the first {MOST_WORDS} words")
        return reading
    story.vitality = tuple(word for words, _ in said[-1:] for word in words if is_word(word, *VITAL))[:1]
    asking: list[Clause] = []
    earlier: list[Thing] = []
    for at, (words, is_question) in enumerate(said):
        words = _without_asides(reworded(common_talk()["passing"], cast.tag(words), tongue.ends), story)
        for note in cast.notes:
            _tell(reading, Clause(note, (note,)))
        cast.notes = []
        subject = next((each for it in reversed(story.heard) for each in things_in(it[:1]) if each.is_person), None)
        found = clauses(words, is_question, subject or cast.main(), tongue)
        if is_question and found and not any(each.is_asked for each in found) and at == len(said) - 1:
            # "So the Wolf dies?"
            found[-1] = Clause(found[-1].words, tuple(("does", *each) for each in found[-1].options), is_asked=True)
        for clause in found:
            if clause.is_asked or clause.goes_on:
                asking.append(clause)
                story.heard.append(clause.words)
            else:
                _tell(reading, clause)
                earlier += things_in(clause.words)
    if asking:
        _ask(
            reading, asking, [each for each in cast.things if each in earlier or each in story.puts or each.is_standard]
        )
    return reading


def _tell(reading: Reading, clause: Clause) -> None:
    story, tongue = reading.story, reading.story.tongue
    verbs = [word for word in clause.words[:4] if tongue.is_verb(word)]
    is_past = any(map(tongue.is_past, verbs[:2])) and not (is_word(verbs[0], "be", "get") and verbs[1:])
    is_late = any(word in ("left", "now", "afterwards") for word in clause.words)
    options = [reworded(common_talk()["telling"], each, tongue.ends) for each in clause.options]
    if story.rolls and any(is_word(each, "add", "play", "use", "boost") for each in clause.words[:2]):
        story.imply_deed()
    try:
        story.tell(options, is_past or clause.is_past, is_late or clause.is_late)
    except UnreadError:
        asker = Asker(story, story.cast.things)
        if granted := next(filter(None, map(asker.granted, options)), None):
            story.granted.append(granted)
            story.heard.append(clause.words)
        else:
            reading.lose(clause.words)


def _ask(reading: Reading, asking: list[Clause], earlier: list[Thing]) -> None:
    story = reading.story
    if not all(each.options for each in asking):
        return reading.lose(asking[0].words)
    words = asking[0].options[0]
    if asking[1:]:
        # "Can I play it and then attack?" asks about the last of them.
        if not is_word(words[0], "can", "could") or any(each.is_asked for each in asking[1:]):
            reading.unread += [reading.quoted(each.words) for each in asking[1:]]
            return None
        for each in (Clause(words[1:], (words[1:],)), *asking[1:-1]):
            _tell(reading, each)
        words = (words[0], *asking[-1].options[0])
    if story.rolls:
        story.imply_deed()
    reading.is_total = bool({*map(key, ("total", "altogether", "overall", "all"))} & {*map(key, words)})
    story.is_asking = True
    story.heard = [each for each in story.heard if each is not asking[0].words] + [()]
    try:
        asked = (asker := Asker(story, earlier)).read(reworded(common_talk()["asking"], words, story.tongue.ends))
        for said in asked.first:
            story.take(said)
        # Nothing is survived or comes afterwards unless something happens. "Did I have" is about the past.
        is_idle = not story.stages and any(is_word(each, "survive", "live", "afterwards") for each in words)
        if is_idle or ("did" in words and "have" in words):
            raise UnreadError
        if story.rolls or not {*story.noted} <= {*asked.words} or not asker.could_happen(asked):
            raise UnreadError
        if asked.deed and asked.words:
            # Only a thing that a deed takes from somewhere is brought in by asking about it.
            asked.deed = story.with_known(asked.deed) if needed_places(asked.deed) else None
        elif asked.deed:
            asked.deed = story.with_known(asked.deed)
        reading.asked = asked
    except UnreadError:
        reading.lose(words)
    return None


def _without_asides(words: Words, story: Listener) -> Words:
    """Takes in what is said in passing, after "with" or "that", and gives the words that are left."""
    at = 0
    while at < len(words):
        word, thing = word_at(words, at).lower(), next(iter(things_in(words[max(at - 1, 0) : at])), None)
        before = at - 1 if words[at - 1 : at] != (",",) else at - 2
        options: list[Words] = []
        if word in _RELATIVES and before >= 0 and (things_in([words[before]]) or words[before] == "it"):
            options = [(words[before],)]
        elif word == "whose" and (named := things_in(words[:at])):
            options = [(named[-1], "'s")]
        elif word in ("with", "on", "at") and not _is_of_verb(words, at, story.tongue):
            starts = (it + 1 for it in range(at - 2) if words[it] in LINKS and _starts_clause(words[it + 1 :], story))
            clause = words[max(starts, default=0) : at]
            subjects = [each for each in things_in((*clause, *words[:at])) if each.is_person and each is not thing][:1]
            others = subjects or ([] if thing and thing.is_person else [*filter(None, [story.cast.main()])])
            is_described = word_at(clause, 1) in ("is", "has") and things_in(clause[:1]) and clause[0] is not thing
            holders = [clause[0]] if is_described else others
            options = [(words[at - 1], "has")] * bool(thing)
            options += [*((each, "has") for each in holders), ("there", "is")] * (word == "with")
        end, found = _asides(words, at, options, story)
        if found is None:
            at += 1
            continue
        for said in found:
            story.take(said, is_late=bool(story.stages) or "then" in words[:at])
        is_set_off = word in _RELATIVES and before != at - 1
        words = (*words[: at - is_set_off], *words[end + (is_set_off and words[end : end + 1] == (",",)) :])
    return words


def _is_of_verb(words: Words, at: int, tongue: Tongue) -> bool:
    """As in "I block with a Cub" or "that leaves me on 3"."""
    is_means = words[at] == "with" and tongue.is_verb(word_at(words, at - 1)) and things_in(words[at + 1 : at + 2])
    is_placed = word_at(words, at + 2) in ("in", "on", "out")
    return bool(is_means and not is_placed) or any(is_word(each, "leave") for each in words[:at])


def _starts_clause(words: Words, story: Listener) -> bool:
    return bool(things_in(words[:1])) and story.tongue.is_verb(words[1])


def _listed(words: Words) -> Words:
    """With "a Cub, a Toad and a Stoat" as one word."""
    for at in range(1, len(words) - 1):
        if words[at] in (",", "and") and things_in([words[at - 1]]) and things_in([words[at + 1]]):
            return _listed((*words[: at - 1], tuple(things_in(words[at - 1 : at + 2])), *words[at + 2 :]))
    return words


def _asides(words: Words, at: int, options: list[Words], story: Listener) -> tuple[int, list[Said] | None]:
    """With the rest of a list, as in "a mob with 2 HP, 1 shield and a cost of 3"."""
    end, found = _aside(words, at, options, story)
    while found is not None and word_at(words, end) in (",", "and"):
        start = end + (words[end : end + 2] == (",", "and"))
        option = next(each for each in options if story.heard[-1][: len(each)] == each)
        is_own_clause = word_at(words, start + 1) in ("have", "am") or any(
            each.is_person for each in things_in(words[start + 1 : start + 2])
        )
        further, more = (end, None) if is_own_clause else _aside(words, start, [option], story)
        if more is None or word_at(words, further) not in ("", ",", "and", "on", "for", "if", "when"):
            break
        end, found = further, found + more
    return end, found


def _aside(words: Words, at: int, options: list[Words], story: Listener) -> tuple[int, list[Said] | None]:
    """The longest run of words after `at` that states something of one of the options' things."""
    tongue = story.tongue
    # "I am on 5 with a Cub" says what I have. "I hit it with a Cub" does not.
    is_stated = not at or (is_word(word_at(words, 1), "be", "have") and not any(map(tongue.is_verb, words[2:at])))
    is_held = is_stated and words[at] == "with" and things_in(words[at + 1 : at + 2]) and not things_in(words[1:at])
    for end in range(min(at + _LONGEST_ASIDE, len(words)), at + 1, -1) if options else ():
        run = reworded(common_talk()["telling"], _listed(words[at + 1 : end]), tongue.ends)
        if (
            not run
            or (end == at + 2 and options[0][1:] and not is_held)
            or is_word(run[-1], "and", ",")
            or "it" in run[:-1]
            or run[-1] == "the"
            or word_at(words, end) == "of"
            or (run[-2:-1] == ("and",) and tongue.is_verb(run[-1]))
        ):
            continue
        if (
            word_at(run, len(run) - 1).isdecimal()
            and any(tongue.ends("unit", words, end))
            and not tongue.is_verb(words[end])
        ):
            continue
        if things_in(run[-1:]) and tongue.is_verb(word_at(words, end)):
            continue
        found: dict[Words, list[Said]] = {}
        for option in options:
            thing = next(iter(things_in(option)), None)
            # "Hit it with 3 damage" does not say what anyone has.
            is_dealt = (
                is_word(run[-1], "damage") and option[1:] and not (thing and thing is words[at - 1] and thing.is_any)
            )
            said = None if is_dealt and words[:at][1:] else story.read((*option, *run))
            if option[0] == "there" and found:
                break
            if said is not None and not any(isinstance(each, Deed | Answered) for each in said):
                found[option] = said
        first = next(iter(things_in(next(iter(found), ()))), None)
        if len(found) > 1 and first and (first.is_person or first.is_standard):
            break
        if found:
            story.heard.append((*next(iter(found)), *run))
            return end, next(iter(found.values()))
    return at, None
