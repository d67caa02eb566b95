"""What a player cannot see changes neither their view nor a bot's move from it."""

import os
from collections import defaultdict
from functools import cache
from random import Random

import pytest
from properties.games import ROOT

from rulewright.app.loaded import LoadedGame
from rulewright.app.playing.state import state_lines
from rulewright.compiler.model.builtins import FACE_DOWN, LOOK, REVEAL
from rulewright.runtime import engine
from rulewright.runtime.engine import knowledge, scrubbing
from rulewright.runtime.explore.stepping import next_open
from rulewright.runtime.play.bots import SEARCH, Bots
from rulewright.runtime.play.judging import Mind
from rulewright.runtime.play.menus import menu
from rulewright.runtime.play.narration import Narrator
from rulewright.runtime.play.options import at_random
from rulewright.runtime.play.playout import new_game

SCALE = int(os.environ.get("PROPERTY_SCALE", "1"))


@cache
def machine(path):
    game = LoadedGame(str(ROOT / path), ())
    assert not game.compiled.diagnostics()
    return game.machine


class Eyes(Narrator):
    """Notes for itself all that each player could see at the table, without asking the engine who knows what."""

    def __init__(self):
        super().__init__()
        self.sights, self.backs = {"player 1": [], "player 2": []}, {}

    def told(self, state, step):
        super().told(state, step)
        self.backs = {
            x: self.backs.get(x, 1 + max(self.backs.values(), default=0))
            for x in state.where
            if (x, FACE_DOWN) in state.values
        }
        for player, sights in self.sights.items():
            if sights[-1:] != [table := self.table(state, player)]:
                sights.append(table)

    def table(self, state, player):
        def shown(thing):
            holder, zone = state.where.get(thing, ("", "heap"))
            return self.backs.get(thing) or (
                thing if zone in ("heap", "row") or (holder, zone) == (player, "hand") else "?"
            )

        zones = frozenset((place, *sorted(map(str, map(shown, things)))) for place, things in state.zones.items())
        values = sorted(f"{shown(thing)} {name} {value}" for (thing, name), value in state.values.items())
        effects = sorted(f"{ref.lasting.about} {[*map(shown, made.targets)]}" for ref, made in state.installed.items())
        return zones, *values, *effects, state.periods

    def acted(self, state, action):
        super().acted(state, action)
        for sights in self.sights.values():
            sights.append(action.routine.name)

    def happened(self, state, event):
        super().happened(state, event)
        for player, sights in self.sights.items():
            if event.routine.name == REVEAL or (event.routine.name == LOOK and event.source == (player,)):
                (thing,) = event.args[0]
                sights.append(
                    (
                        thing,
                        state.values.get((thing, "token")),
                        sum(thing in x.targets for x in state.installed.values()),
                    )
                )

    def decided(self, state, decision, answer):
        super().decided(state, decision, answer)
        if decision.kind == "choice" and decision.chooser:
            self.sights[decision.chooser[0]].append(decision.taken(answer)[0] if answer else None)


def masquerade(script, seed):
    """Each choice of a game, in which the script picks the actions and the seed settles all else."""
    state, eyes = new_game(machine("tests/properties/masquerade.rules")), Eyes()
    actions, state.session.dealer = Random(script), Random(seed)
    while found := next_open(state, eyes):
        decision = found[0]
        if decision.kind == "choice" and decision.chooser:
            yield state, decision, eyes
        answer = decision.answer_of(
            at_random(decision, actions if decision.style == "actions" else state.session.dealer)
        )
        eyes.decided(state, decision, answer)
        engine.answer(state, decision, answer)


def everything(state):
    """More than a key has."""
    return state.key(), tuple(state.types), frozenset(state.last.keys()), state.unnamed


def alike_games(scripts, look):
    """How often games that looked alike to a player really differed, and those for which `look` then differs."""
    truths, looks = defaultdict(set), defaultdict(set)
    for script in scripts:
        for seed in range(10):
            for state, decision, eyes in masquerade(script, seed):
                seen = script, decision.chooser, decision.span, *eyes.sights[decision.chooser[0]]
                truths[seen].add(state.key())
                looks[seen].add(look(state, decision, eyes.account(decision.chooser[0])))
    return sum(len(each) > 1 for each in truths.values()), [each for each in looks.values() if len(each) > 1]


def viewed(state, decision, account):
    view = engine.view(state, decision.chooser[0])
    options = frozenset((each.label, len(each.units)) for each in menu(state, decision, None, account))
    told = *sorted(step.text for step in account.steps), *state_lines(state, account)
    return everything(view), everything(engine.sample(view, Random(0))), options, told


def moved(state, decision, account):
    """By a policy that tries to read what is hidden, and by the search bot."""
    if decision.style != "actions":
        return None
    bots = (Bots(state.rules, "", [name], mind) for name, mind in (("Cheat", None), (SEARCH, Mind(100))))
    return tuple(bot.respond(state.copy(), decision)[0][:2] for bot in bots)


def test_what_a_player_cannot_see_changes_neither_their_view_nor_what_they_are_told():
    differed, leaks = alike_games(range(10 * SCALE), viewed)
    assert leaks == [] and differed > 40


def test_nor_does_it_change_a_bots_move():
    differed, leaks = alike_games(range(2 * SCALE), moved)
    assert leaks == [] and differed > 8


@pytest.mark.parametrize(
    ("owner", "part", "look"),
    [
        (knowledge.Knowledge, "decided", viewed),
        (knowledge.Knowledge, "_made", viewed),
        (scrubbing.Scrubber, "_part", viewed),
        (engine, "veil", viewed),
        (engine, "may_peek", moved),
    ],
)
def test_those_checks_notice_a_leak(monkeypatch, owner, part, look):
    monkeypatch.setattr(owner, part, lambda *given: given[3] if part == "_made" else None)
    assert any(alike_games([script], look)[1] for script in range(14))


def decisions(game, seed, bots):
    """The first choices of a game."""
    state, players = new_game(machine(game)), Bots(machine(game), str(seed), bots)
    state.session.dealer = players.chance
    for _ in range(30 * SCALE):
        if not (found := next_open(state)):
            return
        if found[0].kind == "choice" and found[0].chooser:
            yield state, found[0]
        engine.take(state, found[0], players.respond(state, found[0]))


@pytest.mark.parametrize(("game", "bot"), [("examples/saltmarket", "Trader"), ("examples/gloamwood", "Brawler")])
def test_a_sample_looks_the_same_and_asks_the_same(game, bot):
    dealt = 0
    for state, decision in decisions(game, 1, [bot]):
        (player,) = decision.chooser
        sample = engine.sample(view := engine.view(state, player), Random(1))
        dealt += sample.where != state.where
        assert everything(engine.view(sample, player)) == everything(view)
        assert sample.zones.get((player, "hand")) == state.zones.get((player, "hand"))
        assert {place: len(there) for place, there in sample.zones.items()} == {
            x: len(y) for x, y in state.zones.items()
        }
        assert engine.advance(sample).options == decision.options
    assert dealt > 3
