"""The MCP server, through the SDK's own client and over real pipes."""

import asyncio
import os
import sys

import pytest

mcp = pytest.importorskip("mcp", reason="the MCP server needs the mcp extra")

GAME = """\
kind player:
    counter coin
    zone hand, of cards
kind card
action {player} plays {card: card in the player's hand}: Resolve the card.
card Purse: Gain 2 coins.
"""
GIVEN = "Ana is a player. {0} is in Ana's hand."


def test_an_assistant_checks_text_and_runs_situations_and_nothing_is_written(write, tmp_path):
    game = write(GAME)
    command = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "rulewright", "mcp", str(game)], env={**os.environ}
    )

    async def talk():
        async with mcp.Client(command) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert {each.name for each in tools} == {"vocabulary", "explain", "check_text", "ask", "run_situation"}
            assert all(each.annotations.read_only_hint for each in tools)
            words = await call("vocabulary")
            assert [each["phrase"] for each in words["verbs"]] == ["player plays card"] and "Purse" in words["cards"]
            assert "2 coins" in str((await call("explain", name="Purse"))["abilities"])
            assert "Purse" in await call("explain", name="Prse")

            misspelt = await call("check_text", text="card Bag: Gain 3 cions.")
            assert not misspelt["understood"] and "coin" in misspelt["errors"][0]["hint"]
            bag = "card Bag: Gain 1d2 coins."
            checked = await call("check_text", text=bag, conflicts=True)
            assert checked["understood"] and checked["readings"][0]["name"] == "Bag"
            ran = await call(
                "run_situation", given=GIVEN.format("Bag"), when="Ana plays Bag.", then="Ana has 2 coins.", unsaved=bag
            )
            assert ran["probability"] == "1/2"
            assert "does not compile" in await call("run_situation", given=GIVEN.format("Bag"))

            question = "I play Purse. How many coins do I get?"
            assert (await call("ask", question=question))["value"] == "2"
            assert (game.read_text(encoding="utf-8"), [*tmp_path.iterdir()]) == (GAME, [game])
            write(GAME.replace("2 coins", "5 coins"))
            assert (await call("ask", question=question))["value"] == "5"

    asyncio.run(talk())


def test_a_job_that_takes_too_long_is_stopped_and_the_next_one_runs(write):
    from mcp.server.mcpserver.exceptions import ToolError

    from rulewright.app.assistant import jobs
    from rulewright.app.assistant.server import Engine

    engine = Engine(str(write(GAME)), (), seconds=0)
    with pytest.raises(ToolError, match="stopped after"):
        engine.do(jobs.vocabulary, "")
    engine.seconds = 600
    assert engine.do(jobs.vocabulary, "")["card_count"] == 1
    engine.close()


def test_a_game_that_is_not_there_is_refused_at_once(cli):
    assert cli("mcp", "no such game").status == 2
