"""Answer a question that has been read, unless the answer could turn on something that was only assumed."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ....compiler.model import ir
from ....compiler.model.program import GAME_ITEM
from ....compiler.model.trees import contains, find, steps, walk
from ....dsl.words import listed
from ....runtime.engine import Machine
from ....runtime.engine.decisions import Decision
from ....runtime.explore.graph import Vertex
from ....runtime.rulings.results import Outcome
from ....runtime.rulings.situations import unit_for
from ....runtime.rulings.verdicts import Trial
from .. import phrasing
from .patterns import Thing, is_word, key, spelt, things_in
from .probing import Line, Probe, impossible
from .reading import Reading
from .said import Deed, needed_places
from .setting import DoubtError, ImpossibleError, Setting, Variant
from .standards import Standards
from .story import Story

_OPEN = ("gap", "loop", "budget", "depth", "empty")
_MOST_LOOKED_AT = 12
# All that a test of a card's kind is made of.
_OF_KIND = (ir.Logic, ir.Not, ir.Among, ir.Var, ir.All)
_VARIANTS: tuple[Variant, ...] = ("ample", "scant", "crowded", "least")


@dataclass(frozen=True)
class Solution:
    """`lines` are the ruling that records it. `reply` is empty if the ruling's own answer says it best."""

    value: str | None
    reply: str
    lines: Sequence[Line]
    assumed: Sequence[str] = ()


class Solver:
    def __init__(self, reading: Reading, standards: Standards, machine: Machine) -> None:
        assert reading.asked
        self._story, self._asked, self._is_total = reading.story, reading.asked, reading.is_total
        self._standards, self._machine, self._tongue = standards, machine, reading.story.tongue
        self._text = spelt(self._asked.words)

    def solve(self) -> Solution:
        self._check_time()
        probe = self._probe(self._story, "usual")
        probe.check_granted()
        found = self._answer(probe)
        # A yes or no may turn on a threshold anywhere below what was assumed.
        for variant in _VARIANTS[: 3 + bool(self._asked.words and not self._asked.unit)] if found.value else ():
            setting = Setting(self._story, self._asked, self._standards, variant)
            if setting.given() == probe.setting.given() and not (variant == "ample" and setting.varied):
                continue
            try:
                other = self._answer(Probe(self._story, setting, self._machine))
            except ImpossibleError:
                continue
            except DoubtError:
                other = Solution("?", "", ())
            if other.value not in (found.value, None):
                varied = "; ".join(dict.fromkeys(setting.varied))
                raise DoubtError(f"It changes with what had to be assumed ({varied}), so say more.")
        program = self._tongue.program
        starts = self._unstated(probe.setting) if self._asked.unit else []
        nothings = [
            f"{'the game' if name == GAME_ITEM.value[0] else name} starts with no {unit_for(program, it, 2)}"
            for name, it in starts
        ]
        return replace(found, assumed=[f"{phrasing.capital(each)}." for each in (*probe.setting.assumed, *nothings)])

    def _unstated(self, setting: Setting) -> list[tuple[str, str]]:
        """The counters that are asked about and that nothing sets, each after its holder's name."""
        attributes, found = self._tongue.program.attributes, []
        for read in find(ir.Attribute, self._asked.meaning):
            name = read.items.value[0] if isinstance(read.items, ir.Const) else ""
            slots = attributes[read.name].slots.values() if read.name in attributes else ()
            is_nothing = (
                slots and attributes[read.name].sort == "counter" and all(it.base in (None, ir.ZERO) for it in slots)
            )
            found += [(name, read.name)] * bool(name and is_nothing and (name, read.name) not in setting.settled)
        return found

    def _probe(self, story: Story, variant: Variant) -> Probe:
        return Probe(story, Setting(story, self._asked, self._standards, variant), self._machine)

    def _answer(self, probe: Probe) -> Solution:
        asked = self._asked
        if asked.mode == "happens":
            _finished(probe.run(probe.lines))
            return Solution(None, "", probe.lines)
        if asked.mode in ("stack", "who"):
            return self._stack(probe) if asked.mode == "stack" else self._who(probe)
        if not asked.words:
            return self._allowed(probe)
        self._check_start(probe.setting)
        return self._amount(probe) if asked.unit else self._claim(probe)

    # What cannot be trusted

    def _check_time(self) -> None:
        """A period's edges are run without its body, so the question must be about nothing that the body changes."""
        program, asked = self._tongue.program, self._asked
        edges = [edge for stage in self._story.stages for edge in find(ir.Edge, stage.deed.effect)]
        for period in {program.routines[each.period] for each in edges if each.period in program.routines}:
            # Up to its end, all that is missed is the last thing that it does.
            is_whole = any(each.edge == "start" for each in edges)
            done = self._tongue.routines_in(*([period.body] if is_whole else steps(period.body)[-1:]))
            topics = {program.routines[name].topic for name in done}
            opening = [asked.deed.routine.opening] if asked.deed and asked.deed.routine else []
            read = self._tongue.reached(*filter(None, [asked.meaning]), *opening)
            is_told = any(each.name in topics for each in find(ir.Attribute, *read))
            is_moved = "#move" in done and bool(asked.meaning) and any(contains(each, ir.Place) for each in read)
            is_counted = not asked.cause and is_whole and asked.routines & done
            if is_told or is_moved or is_counted:
                raise DoubtError(f"That turns on what else happens in a {period.name}. Say what does, step by step.")

    def _check_start(self, setting: Setting) -> None:
        """A count that the asker does not give starts at nothing, which must not be all that the answer says."""
        story, attributes = self._story, self._tongue.program.attributes
        meaning = self._asked.meaning
        used = {each for stage in story.stages for each in stage.deed.roles.values()}
        idle = [each for each in setting.things if each not in used and each in story.puts and story.is_fleeting(each)]
        for read in find(ir.Attribute, meaning):
            name = read.items.value[0] if isinstance(read.items, ir.Const) else ""
            attribute = attributes.get(read.name)
            if attribute and attribute.sort == "counter" and (name, read.name) not in setting.stated:
                is_given = any(name == topic[0] for topic in setting.stated if isinstance(topic, tuple))
                if not (story.stages or is_given) or (setting.gains(read.name, idle) and not story.stages):
                    raise DoubtError(f"It does not say what {read.name} there is to begin with.")
        told = {*story.puts, *(each for words in story.heard for each in things_in(words))}
        for thing in setting.guessed & {*things_in(self._asked.words)} - told if contains(meaning, ir.Place) else ():
            raise DoubtError(f"It does not say where {thing.name} is to begin with.")
        is_general = not (story.stages or story.facts or story.puts)
        if (self._asked.routines and not story.stages) or (
            is_general and not self._asked.unit and not contains(meaning, ir.Call)
        ):
            raise DoubtError("It does not say what happens.")

    def _deciders(self, trial: Trial, score: Callable[[Vertex], Fraction | int]) -> list[Vertex]:
        """A target that the asker left out is no reason to say "it depends"."""
        found = trial.odds.deciding(score, score)
        for decision in _decisions(found) if self._asked.mode not in ("can", "most") else ():
            is_target = decision.style == "things" and decision.least
            if decision.kind == "choice" and (is_target or self._asked.mode == "odds"):
                raise DoubtError(f"It turns on a choice that you do not give: {decision.what}.")
        return found

    # Each sort of question

    def _claim(self, probe: Probe) -> Solution:
        asked, claim = self._asked, f"{self._text[0].upper()}{self._text[1:]}."
        trial, marks = probe.marks([("then", claim)], ("then", claim) if asked.routines else None)
        tried = asked.first[-1] if asked.first and asked.cause and not asked.is_denied else None
        if (
            isinstance(tried, Deed)
            and tried.aim
            and asked.mode != "odds"
            and (missed := self._missed(trial, tried, probe))
        ):
            return Solution("no", missed, probe.lines[:-1])
        if unsettled := _finished(trial):
            return Solution(None, unsettled, [*probe.lines, ("then", claim)])
        self._check_one_cause(marks, len(probe.stages))
        holds = {end for end, its in marks.items() if bool(its[-1]) != asked.is_denied}
        low, high = trial.bounds(holds.__contains__)
        deciders = self._deciders(trial, lambda end: int(end in holds))
        kinds = {each.kind for each in _decisions(deciders)}
        chance = 1 - low if asked.is_denied else low
        is_exact = low == high and chance.denominator < 10**9
        lines = [
            *probe.lines,
            ("then" if is_exact and chance == 1 else f"chance {chance}" if is_exact else "possibly", claim),
        ]
        if asked.mode == "odds" and low == high:
            return Solution(str(low), phrasing.chance(low), lines)
        if not holds or len(holds) == len(marks):
            return Solution("yes" if holds else "no", "", lines)
        if asked.mode == "sure":
            raise DoubtError("It is not certain. Ask for the odds.")
        if asked.mode == "can" and kinds <= {"choice", "chance"}:
            return Solution("yes", f"Yes, {phrasing.possibly(high, kinds)}.", lines)
        said = {end: "yes" if end in holds else "no" for end in marks}
        return Solution("depends", phrasing.depending(trial, deciders, said, "", (low, high)), lines)

    def _check_one_cause(self, marks: dict[Vertex, Sequence[Any]], stages: int) -> None:
        """After several deeds, "how much do I take" could be about the last or about them all."""
        story = self._story
        is_summed = self._is_total or self._asked.mode == "can" or not self._asked.routines
        first = next((at for at, stage in enumerate(story.stages) if stage.clause == story.stages[-1].clause), 0)
        if not is_summed and stages and any(its[first] for its in marks.values()):
            raise DoubtError(
                "That could be about the last thing that happens, or about all of it. Add 'in total' for all."
            )

    def _amount(self, probe: Probe) -> Solution:
        asked, measure = self._asked, ("average 0", self._text)
        trial, marks = probe.marks([measure], measure)
        if unsettled := _finished(trial):
            return Solution(None, unsettled, probe.lines)
        self._check_one_cause(marks, len(probe.stages))
        values = {end: Fraction(its[-1]) for end, its in marks.items()}
        outcome = trial.outcome(trial.ends[0], None)
        self._check_credit(outcome)
        self._check_still_there(trial, probe.setting)
        if all(its[0] == its[-1] for its in marks.values()) and probe.stages:
            self._check_unmoved(outcome)
        claims = [f"{phrasing.capital(self._text)} is {each}." for each in sorted({*values.values()})[:6]]
        if asked.is_rise:
            values = {end: value - marks[end][0] for end, value in values.items()}
            if min(values.values()) <= 0:
                raise DoubtError(f"Nothing here adds to {self._text}, so you may mean something else by it.")
        found = sorted({*values.values()})
        lines = [*probe.lines, *(("possibly" if found[1:] else "then", claim) for claim in claims)]

        def counted(amount: Fraction) -> str:
            return phrasing.counted(self._tongue.program, amount, asked.unit)

        if not found[1:]:
            return Solution(
                str(found[0]),
                f"It costs {found[0]}." if is_word(asked.unit, *phrasing.PRICES) else f"{counted(found[0])}.",
                lines,
            )
        deciders = self._deciders(trial, values.__getitem__)
        least, most = trial.odds.bounds(values.__getitem__, values.__getitem__)
        if asked.mode == "average" and least == most:
            return Solution(
                str(least), f"{counted(least)} on average.", [*probe.lines, (f"average {least}", f"{self._text}.")]
            )
        if asked.mode == "most" and {each.kind for each in _decisions(deciders)} <= {"choice", "chance"}:
            return Solution(str(found[-1]), f"At most {counted(found[-1])}.", lines)
        said = {end: str(value) for end, value in values.items()}
        return Solution(
            "depends", phrasing.depending(trial, deciders, said, counted(found[-1]).partition(" ")[2]), lines
        )

    def _check_credit(self, outcome: Outcome) -> None:
        """What one card does must not include what others do."""
        asked = self._asked
        if not asked.cause or not asked.routines:
            return
        names = [each.kind.name if isinstance(each, Thing) else "" for each in asked.cause if isinstance(each, Thing)]
        name, subject = (names or [spelt(asked.cause)])[0].lower(), things_in(asked.words)[0].name
        done = key(asked.words[asked.words.index("has") + 1])
        told_of = [
            each
            for each in outcome.trace
            if (told := re.match(rf"{re.escape(subject)} (\w+) \d", each.text)) and key(told[1]) == done
        ]
        if told_of[1:] and any(name not in f"{each.text} {each.rule}".lower() for each in told_of):
            raise DoubtError(f"Something other than {spelt(asked.cause)} adds to that.")

    def _check_still_there(self, trial: Trial, setting: Setting) -> None:
        """What has left play may be as good as new, and is not what the asker has in mind."""
        things = [each for each in things_in(self._asked.words) if setting.is_in_play(each)]
        for end in trial.ends[:_MOST_LOOKED_AT] if things and not self._asked.routines else ():
            for change in trial.outcome(end, None).changes:
                if any(re.match(rf"{re.escape(each.name)} is (now in|out of the game)", change) for each in things):
                    raise DoubtError(f"{change} So there is no such number to give.")

    def _check_unmoved(self, outcome: Outcome) -> None:
        """In some games "health" is the most that a thing can have, and the asker means what is left of it."""
        attributes = self._tongue.program.attributes
        for read in (each for each in find(ir.Attribute, self._asked.meaning) if isinstance(each.items, ir.Const)):
            named = re.compile(rf"{re.escape(read.items.value[0])} [a-z]+s \d")  # type: ignore[attr-defined]
            is_moved = any(named.match(step.text) for step in outcome.trace)
            if is_moved and attributes[read.name].sort == "number" and key(read.name) in map(key, phrasing.VITAL):
                raise DoubtError(f"Nothing here changes {self._text}, so you may mean something else by it.")

    def _allowed(self, probe: Probe) -> Solution:
        deed, setting = self._asked.deed, probe.setting
        assert deed
        plain, taken = f"{spelt(deed.words)}.", [*needed_places(deed)]
        is_repeat = any(
            stage.deed.routine is deed.routine and stage.deed.roles == deed.roles for stage in self._story.stages
        )
        if (deed.aim and not deed.is_picked) or (is_repeat and any(map(self._story.is_fleeting, taken))):
            raise DoubtError(f"It is not clear how '{spelt(deed.words)}' is meant.")
        allowed = ("then", f"{spelt((deed.words[0], 'can', self._tongue.verbs[key(deed.words[1])], *deed.words[2:]))}.")
        trial, marks = probe.marks([("refused", plain)])
        if unsettled := _finished(trial):
            return Solution(None, unsettled, [*probe.lines, allowed])
        refused = {end for end, its in marks.items() if its[-1]}
        used = {each for stage in self._story.stages for each in stage.deed.roles.values()}
        guessed = [zone for it, (_, zone) in needed_places(deed).items() if it not in (*used, *self._story.puts)]
        why = trial.outcome(next(iter(refused)), None).trace[-1].text if refused and self._story.stages else ""
        if " requirement " in why and any(re.search(rf" in \w+( [\w']+)? {re.escape(each)}'", why) for each in guessed):
            raise DoubtError(f"It does not say what is in the {guessed[0]}.")
        if refused and len(refused) < len(marks):
            said = {end: "no" if end in refused else "yes" for end in marks}
            deciders = self._deciders(trial, lambda end: int(end in refused))
            return Solution(
                "depends", phrasing.depending(trial, deciders, said, ""), [*probe.lines, ("possibly", allowed[1])]
            )
        if refused:
            reason = self._refusal(trial)
            self._check_refusal(reason, plain, setting.stated)
            return Solution("no", f"No. {phrasing.refusal(reason)}", [*probe.lines, ("refused", plain)])
        for name in (each for each in self._story.paid(deed) if (deed.words[0], each) in setting.plenty):
            is_spent = any(name in self._story.paid(stage.deed) for stage in self._story.stages)
            if self._story.stages and any(name in spelt(each.words) for each in self._story.stages[-1].after):
                continue
            is_earned = any(it.deed.routine and it.deed.routine.name == f"#gain {name}" for it in self._story.stages)
            if (
                is_spent
                or is_earned
                or setting.gains(name, [each for each in setting.things if each not in deed.roles.values()])
            ):
                raise DoubtError(f"It does not say what {name} there is to pay with.")
        lines = [*probe.lines, allowed, *[("when", f"{deed.text}.")] * bool(deed.aim)]
        missed = self._missed(probe.run(lines), deed, probe) if deed.aim else ""
        return Solution("no", missed, lines[:-1]) if missed else Solution("yes", "Yes.", lines)

    def _missed(self, trial: Trial, deed: Deed, probe: Probe) -> str:
        """The reply, if the card that is played cannot pick what it is aimed at."""
        missed = [bool(end.stopped and end.stopped.status == "script") for end in trial.ends]
        if not any(missed):
            return ""
        parts = [part for thing in deed.roles.values() for part in thing.kind.parts]
        picks = [each for each in find(ir.Pick, *self._tongue.reached(*parts)) if each.how == "choice"]
        is_plain = picks and all(each.most == ir.ONE for each in picks) and deed.aim not in probe.setting.guessed
        if not all(missed) or not is_plain:
            raise DoubtError(f"It is not clear how '{deed.text}' is meant.")
        return f"No. It picks '{picks[0].about}', and cannot pick {spelt([deed.aim or ''])}."

    @staticmethod
    def _refusal(trial: Trial) -> str:
        return trial.outcome(trial.ends[0], None).trace[-1].text

    def _check_refusal(self, reason: str, plain: str, stated: set[Hashable]) -> None:
        """It must be for something that the asker said, or for what is printed, and not for how the scene was set."""
        story, deed = self._story, self._asked.deed
        assert deed and deed.routine
        failed = (each for each in find(ir.Require, deed.routine.opening) if f"'{each.about}'" in reason)
        read = self._tongue.reached(*(each.test for each in failed))
        names = {each.name for each in find(ir.Attribute, *read)} | {each.zone for each in find(ir.Place, *read)}
        if any(isinstance(topic, tuple) and topic[1] in names for topic in stated):
            return
        if read and all(isinstance(each, _OF_KIND) for each in walk(*read)):
            return
        lacked = (key(after) for fact in story.facts for word, after in pairwise(fact.words) if word == "no")
        if (wanted := re.search(r"nothing to be 'an? (\w+)'", reason)) and key(wanted[1]) in lacked:
            return
        bare = copy(story)
        bare.facts, bare.stages, bare.puts, bare.heard = [], [], {}, []
        bare.stages = [stage for stage in story.stages if stage.deed in self._asked.first]
        probe = self._probe(bare, "usual")
        control = probe.run([*probe.lines, ("refused", plain)])
        if not all(end.marks and end.marks[-1] for end in control.ends) or self._refusal(control) != reason:
            return
        numbers = {key(name) for name, each in self._tongue.program.attributes.items() if each.sort == "number"}
        is_printed = (
            any(each.kind.is_card for each in deed.roles.values())
            and " requirement " in reason
            and numbers & {*map(key, re.findall(r"\w+", reason.partition(":")[2]))}
        )
        if not is_printed and " says that " not in reason:
            raise DoubtError(f"That needs more of the situation. As it stands: {phrasing.refusal(reason)}")

    def _who(self, probe: Probe) -> Solution:
        rivals = self._asked.rivals
        claims = [("then", f"{spelt(words)}.") for words in rivals.values()]
        trial, marks = probe.marks(claims)
        if not probe.stages:
            raise DoubtError("It does not say what happens.")
        if unsettled := _finished(trial):
            return Solution(None, unsettled, probe.lines)
        holding = {end: [at for at, mark in enumerate(its) if mark] for end, its in marks.items()}
        said = {end: listed([*rivals][at].name for at in its) or "nobody" for end, its in holding.items()}
        names = [*dict.fromkeys(said.values())]
        lines = [
            *probe.lines,
            *(
                ("possibly" if names[1:] else "then", claims[at][1])
                for at in sorted({at for its in holding.values() for at in its})
            ),
        ]
        if not names[1:]:
            return Solution(None, f"{names[0][0].upper()}{names[0][1:]}.", lines)
        deciders = trial.odds.deciding(*[lambda end: names.index(said[end])] * 2)
        return Solution("depends", phrasing.depending(trial, deciders, said, ""), lines)

    def _stack(self, probe: Probe) -> Solution:
        """Two stack if they do more than one does."""
        story = self._story
        cards = [
            each for each in probe.setting.things if each.kind.is_card and each.kind.parts and not each.is_standard
        ]
        twins = [each for each in cards if sum(other.kind is each.kind for other in cards) == 2]
        if len(twins) != 2 or {each.kind for each in things_in(self._asked.words)} - {twins[0].kind}:
            raise DoubtError("To see whether a card stacks, say that there are two of it, and what happens.")

        def effects(gone: Sequence[Thing]) -> set[frozenset[str]]:
            fewer, fewer.cast = copy(story), copy(story.cast)
            fewer.cast.things = [each for each in story.cast.things if each not in gone]
            fewer.puts = {thing: put for thing, put in story.puts.items() if thing not in gone}
            fewer.facts = [each for each in story.facts if {*gone}.isdisjoint(things_in(each.words))]
            if any(not {*gone}.isdisjoint(things_in(each.deed.words)) for each in story.stages):
                raise DoubtError("Ask how much of something there is afterwards.")
            its = self._probe(fewer, "usual")
            return {frozenset(each.changes) for each in its.run(its.lines).answer().outcomes}

        two, one, none = effects(()), effects(twins[1:]), effects(twins)
        if one == none:
            raise DoubtError(f"{twins[0].name} does nothing in this situation.")
        reply = "No. Two do just what one does." if two == one else "Yes. Two do more than one does."
        return Solution("no" if two == one else "yes", reply, probe.lines)


def _decisions(vertices: Sequence[Vertex]) -> list[Decision]:
    return [each.decision for each in vertices if each.decision]


def _finished(trial: Trial) -> str:
    """Why the rules do not settle it, if a run stops short. Raises if the story itself cannot be run."""
    stops = [end.stopped for end in trial.ends if end.stopped]
    if wrong := next((each for each in stops if each.status not in _OPEN), None):
        raise ImpossibleError(impossible(wrong))
    return phrasing.unsettled(stops[0]) if stops else ""
