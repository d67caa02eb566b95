"""Write a story as a ruling's lines, and run it with checks that only the reader needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

from ....compiler.model import ir
from ....compiler.model.trees import find
from ....runtime.engine import Answer, Decision, Machine, StoppedError
from ....runtime.engine.wording import sentence
from ....runtime.explore.graph import Vertex
from ....runtime.rulings.verdicts import Trial
from ..phrasing import capital, reached, refusal
from ..posing import FILE, INDENT
from .patterns import Words, spelt
from .reading import Reading
from .said import Stage
from .setting import DoubtError, ImpossibleError, Setting
from .standards import Standards
from .story import Story

_MOST_STATES, _MOST_PATHS, _WIDTH = 6000, 64, 100
# A ruling's field and its text.
Line = tuple[str, str]
# Answers to choices, and to dice.
_Script = tuple[tuple[str, ...], tuple[str, ...]]


def as_text(lines: Iterable[Line]) -> str:
    def written(field: str, text: str) -> str:
        return f"{field}:" + (f"\n{text}".replace("\n", f"\n{INDENT}") if "\n" in text else f" {text}")

    return "\n".join(written(*line) for line in lines)


def as_sentence(words: Words) -> str:
    return f"{capital(spelt(words))}."


def _wrapped(sentences: Iterable[str]) -> str:
    lines = [""]
    for each in sentences:
        lines[-1:] = [f"{lines[-1]} {each}".strip()] if len(lines[-1]) + len(each) < _WIDTH else [lines[-1], each]
    return "\n".join(filter(None, lines))


def stage_lines(stage: Stage, setting: Setting, script: _Script = ((), ())) -> Iterator[Line]:
    yield "when", as_sentence(setting.guessing(stage.deed.aimed))
    for field, answers in (("choosing", script[0]), ("rolling", script[1] or stage.rolls)):
        yield from [(field, ", ".join(answers))] * bool(answers)
    if stage.after:
        yield "given", " ".join(f"{spelt(fact.words)}." for fact in stage.after)


class Probe:
    """A story in one setting. `stages` has each stage's lines, with the answers that make it go as it was told."""

    def __init__(self, story: Story, setting: Setting, machine: Machine) -> None:
        self._story, self._machine, self.setting = story, machine, setting
        self.given: list[Line] = [("given", _wrapped(setting.given()))] * bool(setting.given())
        self.stages: list[list[Line]] = []
        for stage in story.stages:
            self.stages.append([*stage_lines(stage, setting, self._script(stage))])

    @property
    def lines(self) -> list[Line]:
        return [*self.given, *(line for stage in self.stages for line in stage)]

    def run(self, lines: Sequence[Line]) -> Trial:
        ruling = self._story.tongue.compiled.question(as_text(lines), FILE)
        if ruling.errors:
            raise DoubtError(ruling.errors[0].message)
        return Trial(ruling, self._machine, states=_MOST_STATES)

    def marks(self, checks: Sequence[Line], measure: Line | None = None) -> tuple[Trial, dict[Vertex, Sequence[Any]]]:
        """For each end that is reached: the `measure` before each stage, and then the `checks`."""
        story, attributes = self._story, self._story.tongue.program.attributes
        # "It has 4 power" gives the number as it stands, but sets the one that bonuses are added to.
        numbers = [
            ("then", f"{spelt(fact.words)}.")
            for fact in story.facts
            if not fact.is_printed
            and any(each.op == "set" and attributes[each.name].sort == "number" for each in find(ir.Setup, fact.effect))
            and story.tongue.meaning("condition", fact.words) is not None
        ]
        staged = [line for stage in self.stages for line in (*filter(None, [measure]), *stage)]
        trial = self.run([*self.given, *numbers, *staged, *checks])
        if any(not all(end.marks[: len(numbers)]) for end in trial.ends):
            raise DoubtError("A number that you give is changed by something else in play. Give it without that.")
        return trial, {end: end.marks[len(numbers) :] for end in trial.ends}

    def check_granted(self) -> None:
        for granted in self._story.granted:
            before = (line for stage in self.stages[: granted.after] for line in stage)
            ends = self.run([*self.given, *before, ("then", as_sentence(granted.words))]).ends
            if any(not end.marks or bool(end.marks[-1]) == granted.is_denied for end in ends):
                said = "so" if granted.is_denied else "not so"
                raise DoubtError(f"Against what you say, '{spelt(granted.words)}' may be {said} here.")

    def _script(self, stage: Stage) -> _Script:
        if not (stage.outcomes or stage.choices):
            return (), ()
        told = [("then", f"{spelt(self._story.in_the_past(each) or ())}.") for each in stage.outcomes]

        def tried(script: _Script) -> tuple[Trial, list[Vertex]]:
            lines = [*stage_lines(stage, self.setting, script)]
            trial = self.run([*self.lines, *lines[: len(lines) - bool(stage.after)], *told])
            return trial, [end for end in trial.ends if all(end.marks) and not _misfits(end, len(told))]

        for skipped in range(3 if stage.choices else 1):
            script: _Script = ((*["any"] * skipped, *stage.choices), ())
            trial, good = tried(script)
            if good and len(good) < len(trial.ends) and not stage.choices:
                trial, good = tried(script := _common(trial.graph.root, {*good}))
            if len(good) == len(trial.ends):
                return script
        if stage.is_declined:
            plain, good = tried(((), ()))
            decisions = [each.decision for each in reached(plain.graph.root) if each.decision]
            is_offered = any(each.kind == "choice" and ("no" in each.options or not each.least) for each in decisions)
            is_moot = not plain.ends[1:] or (stage.choices in (["no"], ["none"]) and not is_offered)
            if is_moot and len(good) == len(plain.ends):
                return (), ()
        what = [*stage.choices, *(spelt(each.words) for each in stage.outcomes)][0]
        stops = [end.stopped for end in trial.ends if end.stopped and end.stopped.status != "script"]
        if len(stops) == len(trial.ends) or any(each.status == "situation" for each in stops):
            raise ImpossibleError(impossible(stops[0]))
        raise DoubtError(f"It is not clear how '{what}' comes of '{stage.deed.text}'.")


def impossible(stop: StoppedError | None) -> str:
    return f"That cannot happen as you tell it. {sentence(refusal(stop.reason if stop else ''))}"


def _misfits(end: Vertex, checks: int) -> bool:
    return len(end.marks) < checks or bool(end.stopped and end.stopped.status == "script")


def _answer_text(decision: Decision, answer: Answer) -> str:
    """With no comma, which would end the answer."""
    return " and ".join(decision.options[at].replace(",", "") for at in answer) or "none"


def _common(root: Vertex, good: set[Vertex]) -> _Script:
    """The answers that all the ways to these ends share, with "any" where they differ."""
    walking: set[Vertex] = set()

    @cache
    def paths(vertex: Vertex) -> list[_Script]:
        if (decision := vertex.decision) is None or vertex in walking:
            return [((), ())] * (vertex in good)
        walking.add(vertex)
        found = []
        for answer, _, target in vertex.edges:
            said = (_answer_text(decision, answer),) * (not decision.incidental)
            choice, roll = said * (decision.kind == "choice"), said * (decision.kind == "chance")
            found += [(choice + choices, roll + rolls) for choices, rolls in paths(target)]
        return [*dict.fromkeys(found)][:_MOST_PATHS]

    def shared(queues: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        answers = [each[0] if len({*each}) == 1 else "any" for each in zip_longest(*queues, fillvalue="any")]
        return tuple(answers[: max((at + 1 for at, each in enumerate(answers) if each != "any"), default=0)])

    found = paths(root)
    return shared(each[0] for each in found), shared(each[1] for each in found)


def nearest_lines(reading: Reading, standards: Standards) -> list[Line]:
    """As much of a question as was read, for its asker to finish."""
    story = reading.story
    if not (story.facts or story.puts or story.stages or (reading.asked and reading.asked.deed)):
        return []
    try:
        given = _wrapped((setting := Setting(story, reading.asked, standards)).given())
    except DoubtError:
        return []
    staged = (line for stage in story.stages for line in stage_lines(stage, setting))
    return [*[("given", given)] * bool(given), *staged]
