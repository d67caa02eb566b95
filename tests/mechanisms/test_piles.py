"""Positions in a pile, and numbered slots."""

import pytest
from mechanisms.cardsheet import Sheet

PILES = Sheet(
    """
    kind player:
        counter coin
        zone hand, of cards
        zone deck, of cards, ordered
        zone line, of cards, ordered, active, at most 2
    kind card:
        number cost = 0
        counter mark
    kind gem is a card
    kind square
    kind pawn is a card
    grid yard, 2 by 2, of squares, for pawns, orthogonal
    zone queue, of cards, ordered, active
    rule Toll: Whenever a card leaves the queue, that card gains 1 mark.
    """,
    "Ana and Ben are players. Red is a card with 3 cost in the queue. Blue is a gem with 1 cost in the queue. "
    "Jade is a card with 4 cost in the queue. Gold is a gem with 2 cost in the queue. "
    "Ash, Elm, Fir and Oak are cards in Ana's deck. Pip is a card in Ana's hand.",
    """
    Reverse the order of the queue.
        by position: Gold Jade Blue Red
        then: Red has no marks.
    Reverse the order of the top 3 cards of your deck.
        by position: Fir Elm Ash Oak
    Reverse the order of the gems in the queue.
        by position: Red Gold Jade Blue
    Reveal the top card of your deck. Reverse your deck.
        given: Ana's deck is shuffled.
        chance 1/4: The bottom card of Ana's deck is Elm.
    Choose two cards in the queue. Swap them.
        choosing: Red and Jade
        by position: Jade Blue Red Gold
        then: Red has no marks.
    Choose three cards in the queue. Swap them.
        stops: at a gap
    Swap the positions of two cards in the queue.
        choosing: Blue and Gold
        by position: Red Gold Jade Blue
    Swap the first and third cards in the queue.
        by position: Jade Blue Red Gold
    Move the top card of your deck to the bottom.
        by position: Elm Fir Oak Ash
    Swap two adjacent cards in the queue.
        choosing: Gold
        by position: Red Blue Gold Jade
    Swap the top and bottom cards of your deck.
        by position: Oak Elm Fir Ash
    Swap the first card in the queue with the third card in the queue.
        by position: Jade Blue Red Gold
    Exchange a card in your hand with the second card of the queue.
        by position: Red Pip Jade Gold
        then: Blue is in Ana's hand.
    Swap the first card in your line with the top card of your deck.
        given: Ivy and Yew are cards in Ana's line.
        by position: Ash Yew
        then: Ivy is on top of Ana's deck.
    Swap places with the card ahead of this.
        given: Zed is in the queue.
        by position: Red Blue Jade Zed Gold
    This swaps places with the card ahead of it.
        given: Zed is in the queue.
        by position: Red Blue Jade Zed Gold
    Remove the second card of the queue from the game.
        then: Blue is removed. Jade's position is 2.
    Put the third card from the top of your deck into your hand.
        then: Fir is in Ana's hand. Ana has 3 cards in her deck.
    Put the 2nd card from the bottom of your deck into your hand.
        given: Ana's deck is shuffled.
        chance 1/4: Ash is in Ana's hand.
    Put the fifth card of the queue into your hand.
        then: Ana has 1 card in her hand.
    The second gem in the queue gains 1 mark.
        then: Gold has 1 mark. Blue has no marks.
    The next-to-last card in the queue gains 1 mark.
        then: Jade has 1 mark.
    Put the card at the front of the queue into your hand.
        then: Red is in Ana's hand.
    Remove the card below this in the queue from the game.
        given: Zed is on top of the queue.
        then: Red is removed. Blue is in the queue.
    Remove the card below this from the game.
        given: Zed is in the queue.
        then: There are 5 cards in the queue.
    Each card above this gains 1 mark.
        given: Zed is in the queue. Last is a card in the queue.
        then: Red has 1 mark. Gold has 1 mark. Last has no marks. Ash has no marks.
    The first gem above this gains 1 mark.
        given: Zed is in the queue.
        then: Gold has 1 mark. Blue has no marks.
    The 2 cards behind this gain 1 mark.
        given: Zed is on top of the queue.
        then: Red has 1 mark. Blue has 1 mark. Jade has no marks.
    Choose a gem in the queue. The card to its left gains 1 mark.
        choosing: Blue
        then: Red has 1 mark. Jade has no marks.
    Choose a gem in the queue. The card to its right gains 1 mark.
        choosing: Gold
        then: Red has no marks. Jade has no marks.
    Gain 1 coin for each card to the right of this.
        given: Zed is on top of the queue.
        then: Ana has 4 coins.
    If this is fifth in the queue, gain coins equal to its position in the queue.
        given: Zed is in the queue.
        then: Ana has 5 coins.
    Put a card from your hand into your deck third from the top.
        by position: Ash Elm Pip Fir Oak
    Put the top card of your deck third from the top of your deck.
        by position: Elm Fir Ash Oak
    Put a card from your hand into your deck second from the top.
        given: Ana's deck is shuffled.
        then: Pip is second from the top of Ana's deck.
        chance 1/4: Oak is on top of Ana's deck.
    Put a card from your hand into your deck seventh from the top.
        then: Pip is on the bottom of Ana's deck.
    Put a card from your hand second from the bottom of your deck.
        by position: Ash Elm Fir Pip Oak
    Put a card from your hand into your deck just beneath the top 2 cards.
        by position: Ash Elm Pip Fir
    Put a card from your hand on the top or bottom of your deck.
        choosing: bottom
        then: Pip is on the bottom of Ana's deck.
    Put a card from your hand anywhere in your deck.
        choosing: position 4
        by position: Ash Elm Fir Pip Oak
    Put a card from your hand into your deck at a random position.
        chance 1/5: Pip is on the bottom of Ana's deck.
        then: Ash is above Elm.
    Put the first card in the queue directly behind the last gem in the queue.
        by position: Blue Jade Gold Red
    Move the last card in the queue to the front of the queue.
        by position: Gold Red Blue Jade
    Put the top 2 cards of your deck on the bottom of your deck in the same order.
        by position: Fir Oak Ash Elm
    Put the top 3 cards of your deck on top of the queue in reverse order.
        by position: Fir Elm Ash Red
    Put the top 2 cards of your deck on the bottom of your deck in a random order.
        chance 1/2: Ash is on the bottom of Ana's deck.
    Look at the top 3 cards of your deck. Rearrange them in any order.
        possibly by position: Fir Ash Elm
        then: Oak is on the bottom of Ana's deck.
    Shuffle the top 3 cards of your deck.
        chance 1/3: Fir is on top of Ana's deck.
        then: Oak is on the bottom of Ana's deck.
    Shuffle the gems in the queue.
        chance 1/2: Gold's position is 2.
        then: Jade's position is 3.
    Shuffle the cards in your hand.
        fault: in no order
    Sort the queue by cost, lowest first.
        by position: Blue Gold Red Jade
    Move a gem in the queue up 2 places.
        choosing: Gold
        by position: Red Gold Blue Jade
    Move the first card in the queue back one space.
        by position: Blue Red Jade Gold
    Move each gem 1 place to the left.
        by position: Blue Red Gold Jade
    Move this up to 3 places forward in the queue.
        loosely read back
        given: Zed is in the queue.
        choosing: 2
        then: Zed's position is 3.
    Put a card from your deck into your hand third from the top.
        fault: not ordered
    """,
)
SLOTS = Sheet(
    """
    kind player:
        counter coin
        zone hand, of cards
        zone row, of cards, active, 4 numbered slots
    kind card:
        counter mark
        number stamp = 0
    counter tick
    to stamp {card}: The game gains 1 tick. Set the card's stamp to the tick.
    """,
    "Ana and Ben are players. Red is a card in slot 1 of Ana's row. Blue is a card in slot 3 of Ana's row. "
    "Jade is a card in slot 3 of Ben's row. Pip is a card in Ana's hand.",
    """
    Put a card from your hand into slot 4 of your row.
        by position: Red - Blue Pip
        then: Slot 2 of Ana's row is empty.
    Put a card from your hand into your second slot.
        by position: Red Pip Blue
    Put a card from your hand into slot 3.
        then: Blue is in slot 3. Pip is not in Ana's row.
    Put a card from your hand into slot 5.
        fault: from 1 to 4
    Put a card from your hand into your row.
        by position: Red Pip Blue
    Put a card from your hand into an empty slot.
        choosing: slot 4
        then: Pip is in slot 4 of Ana's row.
    Put each card in your hand into a random empty slot of your row.
        given: Dot is a card in Ana's hand.
        chance 1/2: Pip is in slot 2. Dot is in slot 4.
        then: Ana's row is full.
    Put each card in your hand into your row.
        given: Dot is a card in Ana's hand.
        possibly by position: Red Pip Blue Dot
        possibly by position: Red Dot Blue Pip
    Put a card from your hand into the last empty slot of your row.
        then: Pip's slot number is 4.
    Put the card in slot 1 of your row into your hand.
        then: Red is in Ana's hand. Blue is in slot 3. Slot 1 of Ana's row is empty.
    The card in your slot 2 gains 1 mark. Gain 1 coin.
        then: Blue has no marks. Ana has 1 coin.
    Each card in slot 3 of any row gains 1 mark.
        then: Blue has 1 mark. Jade has 1 mark. Red has no marks.
    Each card in slot 3 gains 1 mark.
        fault: whose row
    The card opposite this gains 1 mark.
        given: Zed is in slot 1 of Ben's row.
        then: Red has 1 mark. Blue has no marks. Zed has no marks.
    Each card adjacent to this gains 1 mark.
        given: Zed is in slot 4 of Ana's row.
        then: Blue has 1 mark. Red has no marks.
    The card to the left of this gains 1 mark.
        given: Zed is in slot 1 of Ben's row.
        when: Put Zed into slot 4 of Ben's row. Put Jade into slot 2 of Ben's row. Ana resolves Zed.
        then: Jade has no marks.
    Swap the card in slot 1 of your row with the card in slot 3 of your row.
        by position: Blue - Red
    Move the card in slot 1 of your row to an adjacent empty slot.
        by position: - Red Blue
    Move the card in slot 1 of your row to another slot.
        choosing: slot 4
        by position: - - Blue Red
    The card in the opposite slot gains 1 mark.
        given: Zed is in slot 2 of Ana's row. Dot is a card in slot 2 of Ben's row.
        then: Dot has 1 mark. Jade has no marks.
    Swap the cards in slots 1 and 3 of your row.
        by position: Blue - Red
    Each card in slots 2 to 4 of your row gains 1 mark.
        then: Blue has 1 mark. Red has no marks.
    Swap a card in your row with a card in another player's row.
        choosing: Red
        then: Jade is in slot 1 of Ana's row. Red is in slot 3 of Ben's row.
    Move each card in your row 1 slot to the right.
        by position: - Red - Blue
    Move the card in slot 3 of your row 2 slots to the left.
        by position: Red - Blue
    Close the gaps in your row.
        loosely read back
        by position: Red Blue
    Slide the cards in your row to the right.
        by position: - - Red Blue
    Shuffle your row.
        chance 1/2: Red is in slot 3.
        then: Slot 2 of Ana's row is empty.
    Shuffle your row. Put a card from your hand into slot 2.
        chance 1/2: Red is in slot 3. Pip is in slot 2.
    Gain 1 coin for each empty slot in your row.
        then: Ana has 2 coins.
    If your row has an empty slot, gain 1 coin. If slot 1 of your row is occupied, gain 2 coins.
        then: Ana has 3 coins.
    Choose a slot. Each card in that slot of any row gains 1 mark.
        choosing: 3
        then: Blue has 1 mark. Jade has 1 mark. Red has no marks.
    For each slot, for each player in turn, stamp the card in that slot of that player's row.
        by stamp: Red Blue Jade
    For each card in your row, in reverse slot order, stamp it.
        by stamp: Blue Red
    Choose a card in your row. Put it into your hand. Put a card from your hand into its slot.
        fault: whose row
    """,
)


@pytest.mark.parametrize("at", PILES.numbered, ids=PILES.titles)
def test_a_card_about_a_pile(at):
    PILES.check(at)


@pytest.mark.parametrize("at", SLOTS.numbered, ids=SLOTS.titles)
def test_a_card_about_slots(at):
    SLOTS.check(at)
