"""Initiative, a turn order that changes, and phases."""

import pytest
from mechanisms.cardsheet import Sheet

ORDERS = Sheet(
    """
    kind player:
        counter coin
        number speed = 0
        number stamp = 0
        zone table, of cards, active
    kind card:
        number speed = 0
        number stamp = 0
    counter tick
    to {who: player or card} acts: The game gains 1 tick. Set the who's stamp to the tick.
    period turn, of a player: The player acts.
    period round: Each player in turn takes a turn.
    """,
    "Ana is a player with 2 speed and 1 coin. Ben is a player with 5 speed. Cy is a player with 2 speed and 3 coins. "
    "Dee is a player with 1 speed and 2 coins.",
    """
    Each player acts in descending order of speed.
        possibly by stamp: Ben Ana Cy Dee
        possibly by stamp: Ben Cy Ana Dee
    Each player, in increasing order of coins, acts.
        by stamp: Ben Ana Dee Cy
    From highest to lowest speed, breaking ties by most coins, each player acts.
        by stamp: Ben Cy Ana Dee
    Each player acts in speed order (lowest first), with ties broken in turn order.
        by stamp: Dee Ana Cy Ben
    Each player acts in order of speed, highest first, then at random.
        chance 1/2: Cy's stamp is 2.
    Each player acts, highest speed first, breaking ties as you choose.
        choosing: Cy
        by stamp: Ben Cy Ana Dee
    Each player acts in speed order.
        fault: highest or the lowest
    For each card, in descending order of speed, breaking ties in turn order, it acts.
        given: Hare is a card with 3 speed on Cy's table. Fox is a card with 3 speed on Ben's table.
        by stamp: Fox Hare
    Each player acts in reverse turn order.
        by stamp: Dee Cy Ben Ana
    Starting with you and going counterclockwise, each player acts.
        by stamp: Ana Dee Cy Ben
    Each player acts clockwise, starting with the player to your left.
        by stamp: Ben Cy Dee Ana
    Each player acts in a random order.
        chance 1/24: Dee's stamp is 1. Ben's stamp is 2. Ana's stamp is 3.
    Reverse the turn order. Take a round.
        possibly by stamp: Ana Dee Cy Ben
        possibly by stamp: Dee Cy Ben Ana
        then: The next player after Ana is Dee. The player to Ana's left is Ben.
    The turn order is reversed. Take a round.
        convention: the turn order is a list
        by stamp: Dee Cy Ben Ana
    Reverse the direction of play twice.
        then: The turn order is Ana, Ben, Cy and Dee.
    Reverse the direction of play. Each player acts in seat order.
        by stamp: Ana Ben Cy Dee
    At the end of your turn, reverse the direction of play.
        given: Zed is on Ben's table.
        when: Take a round.
        possibly by stamp: Ana Ben Cy Dee
        possibly by stamp: Ana Ben Dee Cy
    At the end of your turn, become the first player.
        given: Zed is on Ben's table.
        when: Take a round.
        by stamp: Ana Ben Cy Dee
        then: The first player is Ben. The last player is Ana.
    The player with the most coins takes the first player marker.
        then: The turn order is Cy, Dee, Ana and Ben.
    Pass the first player token to the left.
        given: Cy is the first player.
        then: Dee has the first player token.
    The player with the most coins becomes the starting player next round.
        when: Ana resolves Zed.
        then: The first player is Ana.
        when: Take a round.
        by stamp: Cy Dee Ana Ben
    Go last.
        given: The turn order is Ben, Ana, Dee and Cy.
        possibly: The turn order is Ben, Dee, Cy and Ana.
        possibly: The turn order is Dee, Cy, Ben and Ana.
    Move another player to the front of the turn order.
        choosing: Cy
        then: The turn order is Cy, Ana, Ben and Dee.
    Move down 2 places in the turn order.
        then: Ana is third in turn order. Ben's position in the turn order is 1.
    Swap places in the turn order with the last player.
        then: The turn order is Dee, Ben, Cy and Ana.
    Two players swap places in turn order.
        choosing: Ben and Dee
        then: The turn order is Ana, Dee, Cy and Ben.
    Set the turn order by coins, most first.
        then: The turn order is Cy, Dee, Ana and Ben.
    Shuffle the turn order.
        chance 1/4: Cy is the first player.
    Each player after you in turn order gains 1 coin.
        given: The turn order is Ben, Cy, Ana and Dee.
        then: Dee has 3 coins. Ben has no coins.
    The player after you in turn order gains 1 coin.
        given: The turn order is Ben, Cy, Dee and Ana.
        then: Ben has 1 coin. Cy has 3 coins.
    If you are last in turn order, gain 2 coins.
        given: Ben is the first player.
        then: Ana has 3 coins.
    Each player goes first.
        fault: at once
    Skip the next player. Take a round.
        by stamp: Ana Cy Dee
    Each other player misses a turn. Take 2 rounds.
        by stamp: - Ana Ben Cy Dee
    Skip your next 2 turns. Take 2 rounds.
        then: Ana's stamp is 0. The tick is 6.
    Take two extra turns after this one.
        given: It is Ana's turn.
        then: The tick is 0.
        when: Ana's turn ends.
        then: Ana's stamp is 2.
    Players can't take extra turns.
        given: Zed is on Ben's table. It is Ana's turn.
        when: Ana takes an extra turn. Ana's turn ends. Ana takes a turn.
        then: The tick is 1.
    If another player would begin an extra turn, that player skips that turn instead.
        given: Zed is on Ben's table. It is Ana's turn.
        when: Ana takes another turn. Ana's turn ends. Ben takes an extra turn. Ana takes a turn.
        by stamp: Ana Ben
    """,
)
PHASES = Sheet(
    """
    kind player:
        counter coin
        counter gem
        counter raid
        number power = 1
        zone table, of cards, active
    kind card
    counter omen
    period round:
        Each player in turn takes a turn.
        phases: omen
    period omen phase: The game gains 1 omen.
    period turn, of a player:
        phases: upkeep, income, main, combat
    period income phase:
        Gain 1 coin.
        Gain 1 gem.
    period combat phase:
        steps: approach, clash
    period clash step: Gain raids equal to your power.
    """,
    "Ana and Ben are players.",
    """
    At the beginning of your upkeep, gain 2 gems.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has 3 gems. Ben has 1 gem. The game has 1 omen.
    At the start of each phase, gain 1 coin.
        given: Zed is on Ben's table.
        when: Ana takes a turn.
        then: Ben has 4 coins.
    At the beginning of combat on your turn, you get +2 power until the end of the phase.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has 3 raids. Ben has 1 raid. Ana's power is 1.
    At the start of your approach step, you have +2 power this step.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has 1 raid.
    You have +1 power this phase.
        given: It is Ana's main phase.
        then: Ana's power is 2. It is Ana's turn.
        when: Ana's combat phase starts.
        then: Ana's power is 1. It is not Ana's main phase. It is Ana's turn.
    You have +1 power until end of turn.
        when: Ana's main phase starts. Ana resolves Zed. The phase ends.
        then: Ana's power is 2. It is not a phase.
        when: Ana's turn ends.
        then: Ana's power is 1.
    During your combat phase, you have +3 power.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has 4 raids. Ana's power is 1.
    Once per phase, when you gain coins, gain 1 raid.
        given: Zed is on Ana's table.
        when: Ana's main phase starts. Ana gains 1 coin twice. Ana's combat phase starts. Ana gains 1 coin.
        then: Ana has 2 raids.
    When you gain coins, end the phase.
        given: Zed is on Ana's table.
        when: Ana takes a turn.
        then: Ana has 1 coin and no gems and 1 raid.
    The active player gains 1 gem.
        given: It is Ben's main phase.
        then: Ben has 1 gem.
    Skip your next income phase. Take 2 rounds.
        then: Ana has 1 coin and 2 raids. Ben has 2 coins.
    Target player skips their next combat phase. Take a round.
        choosing: Ben
        then: Ben has no raids. Ana has 1 raid.
    Skip your income phase.
        given: Zed is on Ana's table.
        when: Take 2 rounds.
        then: Ana has no coins. Ben has 2 coins.
    Players skip their clash steps.
        given: Zed is on Ana's table.
        when: Take a round.
        then: No player has a raid. Ben has 1 coin.
    Skip the income phase.
        fault: yours, or everyone's
    Skip the next omen phase. Take 2 rounds.
        loosely read back
        then: The game has 1 omen.
    Skip the combat phase of your next turn. Take 2 rounds.
        then: Ana has 1 raid. Ben has 2 raids.
    At the start of your turn, skip your combat phase this turn.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has no raids. Ben has 1 raid.
    At the start of your turn, you may skip your income phase. If you do, gain 3 raids.
        given: Zed is on Ana's table.
        when: Take 2 rounds.
        choosing: yes, no
        then: Ana has 1 coin and 5 raids.
    If you would take your income phase, you may skip it. If you do, gain 5 gems.
        given: Zed is on Ana's table.
        when: Ana takes a turn.
        choosing: yes
        then: Ana has no coins and 5 gems.
    When you gain gems, skip the rest of your turn.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has no raids. Ben has 1 raid.
    At the end of your main phase, there is an additional combat phase after this phase.
        given: Zed is on Ana's table.
        when: Take a round.
        then: Ana has 2 raids. Ben has 1 raid.
    After this phase, there is an additional combat phase followed by an additional income phase.
        given: It is Ben's main phase.
        then: Ben has no raids.
        when: The phase ends.
        then: Ben has 1 raid and 1 coin. Ana has no raids.
    Take an extra income phase after this one.
        given: It is Ana's main phase.
        when: Ana resolves Zed. Ana's main phase ends.
        then: Ana has 1 coin.
    Take an extra combat phase.
        fault: does not say when
    Skip your next phase.
        fault: Say which
    At the start of your next main phase, gain 4 gems.
        when: Ana resolves Zed. Take 2 rounds.
        then: Ana has 6 gems.
    """,
)


@pytest.mark.parametrize("at", ORDERS.numbered, ids=ORDERS.titles)
def test_a_card_about_who_goes_when(at):
    ORDERS.check(at)


@pytest.mark.parametrize("at", PHASES.numbered, ids=PHASES.titles)
def test_a_card_about_phases(at):
    PHASES.check(at)
