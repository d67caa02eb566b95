"""Large games that are made up for the benchmark."""

from itertools import cycle
from random import Random

WORLD = """\
kind fighter:
    number health = 10
    number power = 1
    counter wound
    counter shield, at most 3
    status stunned

kind hero is a fighter, 1 to 4 of them:
    counter coin
    counter gem
    zone deck, of cards, ordered
    zone hand, of cards
    zone table, of cards, active
    zone discard pile, of cards

kind monster is a fighter

kind card:
    number price = 0

kind spell is a card
kind relic is a card

period round
period turn, of a hero

event {victim: fighter} takes {N: number} damage:
    The victim gains N wounds.

to deal {N: number} damage to {victim: fighter}:
    The victim takes N damage.

event {hero} draws {N: number} cards:
    Put the top N cards of the hero's deck into the hero's hand.

action {hero} plays {card: card in the hero's hand}:
    cost: Lose coins equal to the card's price.
    If the card is a relic, put it onto your table.
    Otherwise, put it into your discard pile.
    Resolve the card.

rule Stunning: As soon as a fighter's wounds are at least its health, it becomes stunned.
"""
EFFECTS = (
    "Deal {a} damage to a monster.",
    "Deal {a} damage to each monster.",
    "Gain {a} coins.",
    "Gain {a} gems and {b} shields.",
    "Draw {b} cards.",
    "Each other hero loses {a} coins.",
    "You may lose {b} gems. If you do, gain {a} coins.",
    "If you have {a} or more coins, draw a card.",
    "You have +{b} power this turn.",
    "Gain {b} coins for each stunned monster.",
    "Put a card from your hand into your discard pile.",
)
STANDING = (
    "At the start of each round, gain {a} coins.",
    "At the start of each round, if you have {a} or more coins, gain {b} gems.",
    "At the end of your turn, lose {b} gems.",
    "At the end of your turn, gain {b} shields.",
    "Whenever you take damage, gain {a} coins.",
    "Whenever you draw cards, gain {b} gems.",
    "If you would take damage, reduce that damage by {b}.",
    "If you would take {a} or more damage, double that damage.",
)
SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]


IDLE_TRIGGERS = (
    "Whenever a card enters your discard pile, gain {n} coins.",
    "Whenever you draw cards, gain {n} coins.",
    "Whenever you gain coins, draw {n} cards.",
    "At the start of your turn, gain {n} coins.",
    "Whenever you buy a card, gain {n} coins.",
)


def with_idle_cards(deckbuilder, count=50):
    """The deck-builder with trigger cards in a zone of their own, where no policy buys them and no text looks."""
    names = [f"{syllable.title()}x" for syllable in SYLLABLES[:count]]
    cards = [
        f"charm {name}:\n    price: 99\n    {text.format(n=2 + at // len(IDLE_TRIGGERS))}\n"
        for at, (name, text) in enumerate(zip(names, cycle(IDLE_TRIGGERS)))
    ]
    opening = "    Create 2 players.\n"
    assert opening in deckbuilder
    rules = deckbuilder.replace(opening, f"{opening}    Create each charm in the showcase.\n")
    return "\n".join([rules, "kind charm is a card\nzone showcase, of cards\n", *cards])


def wide_slot(options):
    """A game whose one ruling tries every value of an action's number."""
    return f"""\
kind player:
    counter coin
action {{player}} bids {{N: number from 1 to {options}}}: Gain N coins.
ruling "Can the highest bid be made?":
    id: grows
    given: Ana is a player.
    when: Ana takes an action.
    possibly: Ana has {options} coins.
"""


def big_deck(size):
    """A game whose one ruling creates a deck, shuffles it and draws a card."""
    return f"""\
kind card
kind player:
    zone deck, of cards, ordered
    zone hand, of cards
card Red
card Blue
ruling "Is the top card as often Red as Blue?":
    id: grows
    given: Ana is a player.
    when: Create {size // 2} Reds and {size // 2} Blues in Ana's deck. Shuffle Ana's deck.
    when: Put the top card of Ana's deck into Ana's hand.
    chance 1/2: There is a Red in Ana's hand.
"""


def with_a_planted_conflict(cards):
    """Halfway down, two relics whose order matters only to a stunned hero with just 6 runes."""
    planted = """\
extend kind hero:
    counter rune

relic Planted Mint: At the start of each round, if you are stunned, gain 1 rune.
relic Planted Toll: At the start of each round, if you have 7 or more runes, draw a card.
"""
    at = cards.index("\n\n", len(cards) // 2) + 2
    return f"{cards[:at]}{planted}\n{cards[at:]}"


def card_set(size, seed=0):
    """A game of `size` cards, each with its own name. Every tenth is a relic that shares a timing window."""
    random, blocks = Random(seed), [WORLD]
    for number, code in enumerate(random.sample(range(len(SYLLABLES) ** 3), size)):
        name = "".join(SYLLABLES[code // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3)) + "x"
        is_relic = number % 10 == 0
        texts = random.sample(STANDING, 1) if is_relic else random.sample(EFFECTS, random.randint(1, 2))
        lines = [f"price: {random.randint(0, 8)}"]
        lines += [text.format(a=random.randint(1, 20), b=random.randint(1, 5)) for text in texts]
        blocks.append(f"{'relic' if is_relic else 'spell'} {name.title()}:\n" + "".join(f"    {x}\n" for x in lines))
    return "\n".join(blocks)
