"""The MCP server. It reads the game's files afresh for each call, and writes nothing."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import read_game
from ..system.processes import Child, ChildDiedError
from . import jobs

SECONDS = 60
_INSTRUCTIONS = """\
Rulewright compiles a tabletop game's rules and cards from controlled English, and answers questions by running them.
Call `vocabulary` first. Try a player's question with `ask`. If it gives no verdict, write the situation in the game's
own words and call `run_situation`. To put a card into the language, call `check_text` until it is understood, and see
that its reading says what the designer meant. Every word counts: never drop part of a text to make it compile.
Report "depends" and "inconclusive" as they are, since they mean that the rules do not settle the answer."""


class Engine:
    """One job at a time, in a child process that is stopped if the job takes too long."""

    def __init__(self, game: str, options: Sequence[str], seconds: float = SECONDS) -> None:
        self._game, self._options, self.seconds = game, options, seconds
        self._turn = threading.Lock()
        self._child: Child | None = None

    def do(self, job: Callable[..., object], unsaved: str, *arguments: object) -> dict[str, Any]:
        with self._turn:
            try:
                sources = read_game(self._game, self._options)
                self._child = self._child or Child()
                reply = self._child.submit(jobs.work, job, self._game, sources, unsaved, *arguments)
                is_done, result = reply.result(self.seconds)
            except RulewrightError as error:
                raise ToolError(str(error)) from None
            except (TimeoutError, ChildDiedError) as error:
                self.close()
                raise ToolError(str(error) or f"This was stopped after {self.seconds:g} seconds. Try less.") from None
        if not is_done:
            raise ToolError(result)
        found: dict[str, Any] = json.loads(result)
        return found

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None


def create_server(engine: Engine) -> MCPServer:
    server = MCPServer("rulewright", instructions=_INSTRUCTIONS)
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    def vocabulary() -> dict[str, Any]:
        """The game's kinds, attributes, zones, verbs, keywords, rules, cards and situations, with example rulings."""
        return engine.do(jobs.vocabulary, "")

    @tool
    def explain(name: str) -> dict[str, Any]:
        """A card, rule or other declaration of the game: its text, and how that was understood."""
        return engine.do(jobs.explanation, "", name)

    @tool
    def check_text(text: str, conflicts: bool = False) -> dict[str, Any]:
        """Compile text as if it were one more rules file, and give its errors and how each block was understood.

        A card is its kind and name, a colon, and its text indented below: "spell Zap:\\n    Gain 1 coin."
        Start with "replace" to try a change to one that exists. Any rulings in the text are run.
        `conflicts` also searches for conflicts with the rest of the game, which is slower.
        """
        if not text.strip():
            raise ToolError("There is no text to check.")
        return engine.do(jobs.checked_text, text, conflicts)

    @tool
    def ask(question: str, unsaved: str = "") -> dict[str, Any]:
        """Answer a question in plain words. If `verdict` is null, `candidates` are only the nearest rulings.

        `unsaved` is rules text to add to the game for this question.
        """
        return engine.do(jobs.answer, unsaved, question, ())

    @tool
    def run_situation(
        given: str,
        when: str = "",
        choosing: str = "",
        rolling: str = "",
        then: str = "",
        refused: str = "",
        unsaved: str = "",
    ) -> dict[str, Any]:
        """Run a situation in every way that it can go, in the game's own words.

        `given` is what there is: "Ana is a player with 2 coins." `when` is what happens. `choosing` and `rolling`
        answer its choices and dice in order, with commas between. `then` is a claim to judge, and `refused` claims
        that an action is illegal. With neither, the outcomes are listed. `unsaved` is rules text to add to the game.
        """
        parts = {
            "given": given,
            "when": when,
            "choosing": choosing,
            "rolling": rolling,
            "refused": refused,
            "then": then,
        }
        return engine.do(jobs.answer, unsaved, None, [(name, text) for name, text in parts.items() if text.strip()])

    return server


def serve(game: str, options: Sequence[str]) -> int:
    # A game that cannot be read is refused now, where the person who set this up will see it.
    read_game(game, options)
    with closing(Engine(game, options)) as engine:
        create_server(engine).run("stdio")
    return 0
