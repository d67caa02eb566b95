"""A game in memory, and the work that the API and the commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..compiler.build import Compiled, compile_game
from ..compiler.checks.waivers import is_waived, read_waivers
from ..compiler.declare.blocks import Entry
from ..dsl.diagnostics import Diagnostic, RulewrightError
from ..dsl.manifest import Manifest, read_manifest
from ..dsl.parser import parse
from ..dsl.sources import Sources, read_game
from ..dsl.words import listed
from .asking.matching import Finder
from .asking.posing import FILE, SETTLING, Part, Posed
from .checking.checks import check, chosen_codes
from .output.findings import UncompiledError, to_findings, working_on
from .output.results import Answer, CheckReport, Finding, RulingsReport
from .output.wording import count

if TYPE_CHECKING:
    from ..runtime.engine import Machine

_MOST_UNREAD = 3


def _named(entry: Entry) -> str:
    return f"the ruling at {entry.block.span.file}:{entry.block.span.line}"


class LoadedGame:
    def __init__(
        self,
        game: str,
        options: Sequence[str],
        sources: Sources | None = None,
        *,
        compiler: Callable[[Sources], Compiled] = compile_game,
        manifests: Callable[[str, str], Manifest] = read_manifest,
    ) -> None:
        """`sources` stands in for the files, for text that is not saved."""
        if not game.strip():
            raise RulewrightError("The game's name is empty. Give a .rules file, a game's folder or a bundled game.")
        self.name = game
        with working_on(game):
            self.sources = sources or read_game(game, options, manifests=manifests)
            self.compiled = compiler(self.sources)
        self.texts = self.sources.files | dict(filter(None, [self.sources.manifest]))

    @cached_property
    def machine(self) -> Machine:
        from ..runtime.engine import Machine

        with working_on(self.name):
            return Machine(self.compiled.program)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.compiled)

    def check(self, select: Sequence[str] | None = None, ignore: Sequence[str] = ()) -> CheckReport:
        codes = chosen_codes(select, ignore)
        with working_on(self.name):
            return check(self, codes)

    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.check(select=()).findings if finding.severity == "error")

    def test(self) -> RulingsReport:
        from ..runtime.rulings.verdicts import run_ruling

        errors = self.errors()
        results = []
        for entry in self.compiled.ruling_entries:
            with working_on(_named(entry)):
                results.append(run_ruling(self.compiled.ruling(entry), self.machine))
        return RulingsReport(tuple(results), errors, self.unread_warnings())

    def emptiness(self) -> tuple[str, ...]:
        """A failed export would otherwise pass for a faultless game."""
        is_empty = not self.compiled.program.blocks and not self.sources.problems
        return (f"{self.name} is empty: it has no rules, cards or rulings.",) if is_empty else ()

    def unread_warnings(self) -> tuple[str, ...]:
        waivers = read_waivers(self.compiled.program)[0] if self.compiled.unread else []
        found = [each for each in self.compiled.unread if not is_waived(each, waivers)]
        told = [f"{each.span.file}: {each.message}" for each in found[:_MOST_UNREAD]]
        rest = f"'rulewright check' has {count(len(found) - len(told), 'more warning')} about unread input."
        return (*told, rest) if found[_MOST_UNREAD:] else tuple(told)

    def warnings(self) -> tuple[str, ...]:
        """Other rulings are not compiled for this: their faults cannot bear on an answer."""
        errors = {(each.span, each.message) for each in self.compiled.program.diagnostics if each.severity == "error"}
        stale = [each.name for each in self.compiled.overrides if each.is_stale]
        told = (f"The printed text has changed under the override of {listed(stale)}.",) if stale else ()
        unread = self.unread_warnings()
        if not errors:
            return (*self.emptiness(), *told, *unread)
        return (
            f"The game's rules have {count(len(errors), 'compile error')}, which 'rulewright check' shows.",
            *told,
            *unread,
        )

    def ask(self, question: str | None, parts: Sequence[Part]) -> Answer:
        if question is not None and parts:
            raise RulewrightError(
                f"Ask either a question in words or a new situation, not both. Drop the question or --{parts[0][0]}."
            )
        if not (question or "").strip() and all(field in SETTLING for field, _ in parts):
            raise RulewrightError(
                "There is nothing to answer. Give a question, a ruling's id, or a situation with --given and --when."
            )
        found = self._pose(parts) if question is None else self._look_up(question)
        return replace(found, warnings=self.warnings())

    def _look_up(self, question: str) -> Answer:
        from .asking.questions import answer_question

        with working_on("the question"):
            return answer_question(question, self)

    def run(self, entry: Entry) -> Answer:
        from .asking.answers import answer

        with working_on(_named(entry)):
            ruling = self.compiled.ruling(entry)
            if ruling.errors:
                raise self._uncompiled(f'The ruling "{ruling.question}" does not compile.', ruling.errors, {})
            return answer(ruling, tuple(entry.lines), self.compiled, self.machine)

    def _pose(self, parts: Sequence[Part]) -> Answer:
        from .asking.answers import answer

        posed = Posed(parts)
        with working_on("the question"):
            ruling = self.compiled.question(posed.text, FILE)
            if ruling.errors:
                errors = tuple(map(posed.diagnostic, ruling.errors))
                raise self._uncompiled("The question does not compile.", errors, posed.typed)
            found = answer(ruling, parse(posed.text, FILE), self.compiled, self.machine)
        outcomes, because = tuple(map(posed.outcome, found.outcomes)), tuple(map(posed.step, found.because))
        return replace(found, outcomes=outcomes, because=because)

    def _uncompiled(self, lead: str, errors: tuple[Diagnostic, ...], typed: dict[str, str]) -> UncompiledError:
        details = [f"{each.span}: {each.message} {each.hint}".rstrip() for each in errors]
        message = "\n".join([" ".join([lead, *self.warnings()]), *details])
        return UncompiledError(
            message, errors, to_findings(errors, self.texts | typed, self.compiled.program, self.sources.tables)
        )
