"""Our games under OpenSpiel, with its own poker as the outside check. tests/bench/poker.py solves Leduc's."""

import pickle
from random import Random

import pyspiel
import pytest
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from support import EXAMPLES

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.openspiel.tree import CHANCE, TERMINAL, WIDEST, Tree

TABLE = """
kind player, 2 of them:
    counter coin
    zone hand, of cards, private
kind card
card Ace
card King
zone deck, of cards, ordered, hidden
define {player}'s payoff: the player's coins
period game:
    Create 2 players.
"""


def solved(game):
    solver = cfr.CFRSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    average = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [average] * 2)[0]
    return len(average.state_lookup), value, exploitability.exploitability(game, average)


def test_kuhn_poker_is_solved_as_openspiels_own_is():
    game = rulewright.openspiel.load(EXAMPLES / "kuhn.rules")
    assert (ours := solved(game)) == pytest.approx(solved(pyspiel.load_game("kuhn_poker")))
    assert ours[:2] == (12, pytest.approx(-1 / 18, abs=0.002))
    pyspiel.random_sim_test(game, num_sims=10, serialize=True, verbose=False)


def test_leduc_poker_goes_as_openspiels_own_does():
    tree, luck = Tree(LoadedGame(str(EXAMPLES / "leduc.rules"), ()).machine), Random(1)
    cards = [f"{colour} {rank}" for rank in ("Jack", "Queen", "King") for colour in ("Red", "Black")]
    for _ in range(60):
        ours, theirs = tree.root, pyspiel.load_game("leduc_poker").new_initial_state()
        while not theirs.is_terminal():
            names = (
                cards
                if theirs.is_chance_node()
                else [f"player {ours.player + 1} {x}" for x in ("folds", "calls", "bets")]
            )
            labels = [move.label for move in ours.moves]
            assert (ours.player, sorted(labels)) == (
                theirs.current_player(),
                sorted(names[x] for x in theirs.legal_actions()),
            )
            theirs.apply_action(action := luck.choice(theirs.legal_actions()))
            ours = ours.child(labels.index(names[action]), keep=True)
        assert (ours.player, tree.returns(ours)) == (TERMINAL, theirs.returns())


def test_a_game_with_every_way_of_hiding_passes_the_random_simulation_test(root):
    game = rulewright.openspiel.load(root / "tests/properties/masquerade.rules")
    pyspiel.random_sim_test(game, num_sims=5, serialize=False, verbose=False)


def test_a_learner_can_play_and_a_state_can_be_pickled():
    game = rulewright.openspiel.load(EXAMPLES / "kuhn.rules")
    environment = rl_environment.Environment(game)
    step = environment.reset()
    while not step.last():
        step = environment.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sorted(step.rewards) == [-2, 2]
    assert pickle.loads(pickle.dumps(environment.get_state)).returns() == step.rewards
    states = policy.TabularPolicy(game).states
    assert len({tuple(state.information_state_tensor()) for state in states}) == 12


def information_states(write, text):
    game = rulewright.openspiel.load(write(TABLE + text))
    return game, [len(each) for each in policy.TabularPolicy(game).states_per_player]


def test_a_secret_choice_is_not_in_the_others_information_state(write):
    assert information_states(
        write, "    Each player secretly chooses one:\n        - Gain 1 coin.\n        - Gain 2 coins.\n"
    )[1] == [1, 1]
    assert information_states(write, "    For each player in turn, that player gains a number from 1 to 2 coins.\n")[
        1
    ] == [1, 2]


def test_a_copys_number_tells_nothing(write):
    deal = "    Create 2 Aces and 2 Kings in the deck. Shuffle the deck.\n"
    deal += "    For each player in turn, put the top card of the deck into that player's hand.\n"
    assert information_states(write, deal + "    Each player secretly chooses a number from 1 to 2.\n")[1] == [2, 2]


def test_a_blind_pick_is_left_to_chance(write):
    text = "    Let the host be the first player. Let the guest be the last player.\n"
    text += "    Create an Ace and 2 Kings in the deck. Shuffle the deck. Put the deck into the host's hand.\n"
    text += "    The host puts a card from their hand into the guest's hand.\n"
    text += "    The guest puts a card from the host's hand into the guest's hand.\n"
    state = rulewright.openspiel.load(write(TABLE + text)).new_initial_state()
    state.apply_action(next(x for x in state.legal_actions() if state.action_to_string(x) == "King"))
    assert (state.current_player(), [chance for _, chance in state.chance_outcomes()]) == (CHANCE, [0.5, 0.5])


def test_many_options_and_several_picks_are_all_within_reach(write):
    text = "    The first player gains a number from 1 to 130 coins.\n"
    text += "    Up to 2 players gain 1 coin.\n"
    ends, pending = set(), [rulewright.openspiel.load(write(TABLE + text)).new_initial_state()]
    for state in pending:
        assert len(state.legal_actions()) <= WIDEST
        pending += map(state.child, state.legal_actions())
        ends |= {tuple(state.returns())} if state.is_terminal() else set()
    assert ends == {(coins, other) for coins in range(1, 132) for other in (0, 1)}


def test_what_the_rules_leave_open_is_warned_of(write):
    with pytest.warns(UserWarning, match="leave a point open"), pytest.warns(UserWarning, match="the last page"):
        rulewright.openspiel.load(
            write(TABLE + '    The first player gains unknown(1..2) coins.\n    gap: "the last page"\n')
        )


def test_a_game_that_cannot_be_played_is_refused():
    with pytest.raises(rulewright.RulewrightError, match="period game"):
        rulewright.openspiel.load(EXAMPLES / "skirmish.rules")
