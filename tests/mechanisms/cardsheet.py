"""Try many one-line cards in one game.

A sheet has each card's text at the margin, and below it the lines of a ruling in which that card is called Zed. If the
ruling has no `when:`, Ana resolves it. `by position: Red Blue` says that Red's position is 1 and Blue's is 2.
`fault: words` says that the card is refused, with those words in the message or the hint.
Its read-back must compile to the same meaning, unless it starts with the line `loosely read back`.
"""

import re
from functools import cached_property
from textwrap import dedent

from rulewright.compiler.build import compile_game
from rulewright.compiler.roundtrip import KindText
from rulewright.dsl.sources import Sources
from rulewright.runtime.engine import Machine
from rulewright.runtime.explore.stepping import Tracer
from rulewright.runtime.rulings.verdicts import Trial

_LOOSELY = "loosely read back\n"
_RANKED = re.compile(r"^(possibly )?by (\w+): (.*)", re.MULTILINE)


def _ranks(found):
    claims = (f"{name}'s {found[2]} is {at}." for at, name in enumerate(found[3].split(), 1) if name != "-")
    return f"{'possibly' if found[1] else 'then'}: {' '.join(claims)}"


class Sheet:
    def __init__(self, world, given, text):
        self.world, self.given = dedent(world), given
        entries = re.findall(r"^(\S.*)\n((?:    .*\n)+)", dedent(text), re.MULTILINE)
        self.cases = [(card, dedent(lines)) for card, lines in entries]
        self.numbered = [*range(len(self.cases))]
        self.titles = [card for card, _ in self.cases]

    @cached_property
    def game(self):
        cards = "".join(f"card Sample{at}: {card}\n" for at, (card, _) in enumerate(self.cases))
        game = compile_game(Sources("Test", {"world.rules": self.world, "cards.rules": cards}))
        assert [each for each in game.diagnostics() if each.span.file != "cards.rules"] == []
        return game, Machine(game.program)

    def check(self, at):
        (game, machine), lines = self.game, self.cases[at][1]
        faults = [f"{each.message} {each.hint}" for each in game.program.diagnostics if each.span.line == at + 1]
        if lines.startswith("fault: "):
            assert lines.removeprefix("fault: ").strip() in " ".join(faults), faults
            return
        assert faults == [], faults
        reading = KindText(game.words, game.program.kinds[f'"Sample{at}"']).reading()
        assert reading.is_exact != lines.startswith(_LOOSELY), reading.text
        lines = lines.removeprefix(_LOOSELY)
        given = re.match(r"(?:(?:given|convention): .*\n)*", lines)[0]
        rest = _RANKED.sub(_ranks, lines.removeprefix(given))
        when = "" if rest.startswith("when:") else "when: Ana resolves Zed.\n"
        ruling = game.question(f"given: {self.given} Zed is a Sample{at}.\n{given}{when}{rest}", "question")
        assert not ruling.errors, [each.message for each in ruling.errors]
        trial = Trial(ruling, machine)
        result = trial.result()
        assert result.status == "passed", result.reason
        for end in (each for each in trial.ends[:2] if not each.stopped):
            assert trial.graph.replay(end, Tracer()).visible() == end.state
