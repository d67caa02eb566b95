"""Split a sentence into clauses, in the order in which they happen."""

from __future__ import annotations

from typing import NamedTuple

from .patterns import LINKS, Thing, Word, Words, is_word, rewordings, things_in, word_at
from .tongue import Tongue

# What follows one of these comes before the clause that it hangs on.
_EARLIER = LINKS - {",", "and", "but", "then", "so"}
_ASKING = "do be have can could will would may how what who whom whose which where"
_SUBJECTS = ("it", "there", "we", "they", "that", "this", "something", "someone", "somebody")


class Clause(NamedTuple):
    """`words` are as they were said. `options` are what they may stand for, with what they leave out put back.

    One that `goes_on` follows the clause that is asked, and has no subject of its own.
    """

    words: Words
    options: tuple[Words, ...]
    is_asked: bool = False
    goes_on: bool = False
    # In "A after B", B is over and A is about the time after it.
    is_past: bool = False
    is_late: bool = False


def _pieces(words: Words) -> list[tuple[set[str], Words]]:
    """The runs of words between links, each with the links before it."""
    pieces: list[tuple[set[str], Words]] = [(set(), ())]
    for at, word in enumerate(words):
        lower = word_at(words, at).lower()
        is_last = words[at + 1 : at + 2] in ((), (",",)) or (lower == "once" and word_at(words, at + 1) in LINKS)
        is_link = lower in LINKS and not (lower in ("after", "once", "then", "though") and is_last)
        is_link = is_link and not (lower == "since" and word_at(words, at + 1) == "last")
        # "If I take 5 how much gets through" lacks its comma.
        run, after = pieces[-1][1], things_in(words[at + 1 : at + 2])
        is_asking = lower in ("how", "what") or (lower in ("can", "do", "does", "am") and after and after[0].is_person)
        if run and (is_link or (is_asking and not is_word(run[0], *_ASKING.split()))):
            pieces.append((set(), ()))
        links, run = pieces[-1]
        pieces[-1] = (links | {lower}, run) if is_link else (links, (*run, word))
    return [each for each in pieces if each[1]]


def _has_subject(words: Words, tongue: Tongue) -> bool:
    if is_word(words[0], *_SUBJECTS):
        return bool(words[1:])
    after = (word for at, word in enumerate(words[1:6]) if not is_word(words[at], "in", "the", "to", "a", "'s"))
    rest = [*after][:4]
    is_two = len(things_in(words[:2])) == 2 and not isinstance(words[0], tuple)
    return bool(things_in(words[:1])) and (is_two or any(map(tongue.is_verb, rest)))


def _listed(words: Words, more: Words) -> Words:
    return (*words[:-1], (*things_in(words[-1:]), *things_in(more[:1])), *more[1:])


def _joined(last: Clause, run: Words, tongue: Tongue) -> tuple[Words, ...]:
    """The game's talk may know a phrase with "and" in it, such as the face of a die."""
    options = ((*each, "and", *run) for each in last.options)
    patterns = [each for each in tongue.talk if "and" in each.words]
    return tuple(each for each in options if any(rewordings(patterns, each, tongue.ends)))


def _gapped(last: Clause, run: Words, verb: Word) -> list[Words]:
    """With the start of the last clause put back: "I hit it for 7, and again for 10"; "Ana has 4, and Ben 2"."""
    said, run = last.options[0], run[is_word(run[0], "again") :]
    if not run:
        return [said]
    if things_in(run[:1]) and word_at(run, 1).isdecimal():
        return [(run[0], verb, *run[1:])]
    if word_at(run, 0).isdecimal() and not run[1:] and "for" in said[-3:] and not last.is_asked:
        return [
            tuple(
                run[0] if word_at(said, at).isdecimal() and said[at - 1] == "for" else it for at, it in enumerate(said)
            )
        ]
    starts = [at for at in range(2, len(said)) if said[at] == run[0] and run[0] in ("for", "on", "at", "against")]
    return [(*said[:at], *run) for at in starts[-1:] if not last.is_asked]


def _described(last: Clause, run: Words) -> list[Words]:
    """ "A Cub and a Toad, both unhurt"."""
    things = [
        each for each in last.words if isinstance(each, tuple) or (isinstance(each, Thing) and not each.is_person)
    ][-1:]
    run = run[is_word(run[0], "both", "all", "each") :]
    return [(each, "is", *run) for each in things if run]


def _asks(run: Words, links: set[str], is_first: bool) -> bool:
    if not is_word(run[0], *_ASKING.split()) or word_at(run, 1) == "not" or links & _EARLIER:
        return False
    if is_word(run[0], "have") and not is_first:
        return False
    has_subject = bool(things_in(run[1:2])) or is_word(word_at(run, 1), *_SUBJECTS, "the", "its")
    return has_subject or not is_word(run[0], "be", "do", "have", "can", "will") or is_first


def clauses(words: Words, is_question: bool, subject: Word | None, tongue: Tongue) -> list[Clause]:
    """`subject` is who is meant by a sentence that does not say."""
    found: list[Clause] = []
    verb: Word = "has"
    last: Clause | None = None
    # Where the next clause goes, if it comes before one that was said earlier.
    before: int | None = None
    for links, run in _pieces(words):
        has_subject = _has_subject(run, tongue)
        if not any(each.is_asked for each in found) and _asks(run, links, not found and is_question):
            found.append(last := Clause(run, (run,), is_asked=True))
            is_can = is_word(run[0], "can") and tongue.is_verb(word_at(run, 2))
            subject, verb, before = next(iter(things_in(run)), subject), run[2] if is_can else "has", None
            continue
        if last and not last.is_asked and links == {"and"} and (joined := _joined(last, run, tongue)):
            at, last = found.index(last), last._replace(words=(*last.words, "and", *run), options=joined)
            found[at] = last
            continue
        is_list = things_in(run[:1]) and word_at(run, 1) != "'s" and not links & {*_EARLIER, "but"}
        # In "I play Dig In, then Spark on it", only the last is aimed.
        is_list = is_list and not ("then" in links and run[1:])
        ends = things_in(last.words[-1:]) if last else []
        is_pair = last and is_list and not last.words[1:] and ends and ends[0].is_person == things_in(run)[0].is_person
        if last and is_list and ends and (not has_subject or is_pair):
            options = tuple(_listed(each, run) for each in (last.options if not has_subject else [last.words]))
            # "A creature, a Cub" may be one thing or two.
            first, second = things_in(last.words)[-1].kind, things_in(run)[0].kind
            is_example = links == {","} and first is not second and second.id in first.type
            at, last = (
                found.index(last),
                last._replace(words=_listed(last.words, run), options=options * (not is_example)),
            )
            found[at], subject = last, last.words[0] if has_subject else subject
            continue
        if has_subject:
            # In "I pay 1 and Firebolt it", a card's name is the verb.
            is_cast = subject is not None and len(things_in(run[:2])) == 2 and not things_in(run[:1])[0].is_person
            options, subject = (run, *[(subject or "", *run)] * is_cast), subject if is_cast else run[0]
            verb = run[1] if tongue.is_verb(run[1]) else "has"
        elif subject is None:
            options = (run,)
        elif "after" in links and len(things_in(run)) == len(run):
            options = ((subject, "plays", *run),)
        elif is_word(verb, "be") and any(tongue.ends("adjective", run, 0)):
            options = ((subject, "is", *run), (subject, *run))
        elif tongue.is_verb(run[0]) or is_word(run[0], "not"):
            # In "it uses Rage and then Attack 2", a name only looks like a verb.
            is_name = word_at(run, 0).istitle() and bool(found)
            options, verb = ((subject, verb, *run),) * is_name + ((subject, *run), run), verb if is_name else run[0]
        else:
            options = ((subject, verb, *run), run, (subject, *run), (subject, "is", *run))
            is_held = (
                is_word(run[0], "no", "0") or (word_at(run, 0).isdecimal() and is_word(verb, "be")) or verb == "has"
            )
            options += ((subject, "has", *run),) * is_held
            options = (
                (*_gapped(last, run, verb), *options, *_described(last, run)) if last and last.options else options
            )
        goes_on = bool(last and (last.is_asked or last.goes_on)) and not has_subject and not links & _EARLIER
        if links & _EARLIER:
            # In "he discards it when I attack", the attack is first. In "I have 3 when it ends", the 3 are.
            verbs = [each for each in last.options[0][:3] if tongue.is_verb(each)] if last and last.options else []
            is_reply = (
                "when" in links
                and last
                and not last.is_asked
                and verbs
                and not is_word(verbs[0], "have", "be", "hold", "get")
            )
            before = len(found) - 1 if found and (links & {"after", "once"} or is_reply) and "," not in links else None
        if before is not None and "when" not in links:
            found[before] = found[before]._replace(is_late=True)
        is_late = bool(last and last.is_past and "," in links and before is None)
        last = Clause(run, options, goes_on=goes_on, is_past="after" in links, is_late=is_late)
        found.insert(len(found) if before is None else before, last)
        before = None if before is None else before + 1
    return found
