"""Whole games made from a seed. `game_text(seed)` is a `.rules` file with rulings. Nothing here imports Rulewright."""

import re
from random import Random

WORLD = """\
kind card:
    number price = 1, at least 0
kind spell is a card
kind relic is a card
kind idol

kind player:
    counter coin
    counter sword
    counter scar
    counter shield, at most 2
    counter orb, at most its might
    counter rune, at most 2
    counter red rune is a rune
    counter blue rune is a rune
    number might = 1, at least 0
    status tired
    zone deck, of cards, ordered
    zone hand, of cards, at most its might plus 1
    zone table, of cards, active
    zone pile, of cards
    zone shrine, of idols, active

kind beast:
    counter scar
    status tired

counter gem
zone market, of cards, ordered, at most 3
period round
period turn, of a player
die Fate die: star, star, moon

event {player} rests
event {victim: player or beast} suffers {N: number} harm:
    The victim gains N scars.
event {player} draws {N: number} cards:
    Put the top N cards of the player's deck into the player's hand.

action {player} plays {card: card in the player's hand}:
    cost: Lose coins equal to the card's price.
    If the card is a relic, put it onto your table.
    Otherwise, put it into your pile.
    Resolve the card.

spell Pebble
"""
# What an effect can set off has a rank, and a trigger's effect outranks its event, so that no game loops.
START, HARM, CARDS, COINS, STATUS, REST = range(6)
# "@" is who does it, "@'s" is whose, "they" is them again, and each "#" is 1 or 2.
EFFECTS = {
    HARM: (
        "@ suffer # harm.",
        "@ suffer 1d2 harm.",
        "Each beast suffers 1 harm.",
        "Each player suffers 1 harm.",
        "A beast suffers # harm.",
        "@ may pay 1 coin. If they do, a random player suffers 1 harm.",
    ),
    CARDS: (
        "@ draw 1 card.",
        "Put a card from @'s hand into @'s pile.",
        "Put a random card from @'s hand on the bottom of @'s deck.",
        "Put the top card of the market into @'s hand.",
        "Put a card from @'s pile into the market.",
        "Shuffle @'s pile into @'s deck.",
        "Create a Pebble in @'s hand.",
        "Remove a card in @'s hand from the game.",
        "Put a relic from @'s table into @'s pile.",
        "Remove a beast from the game.",
    ),
    COINS: (
        "@ gain # coins.",
        "@ lose # coins.",
        "@ gain 1d2 coins.",
        "@ may pay # coins. If they do, they gain 1 sword.",
        "@ lose # coins. They gain that many swords.",
        "@ lose up to 2 coins. They gain that many shields.",
        "Double @'s coins.",
        "Each player loses 1 coin.",
        "The game loses 1 gem and @ gain that many coins.",
        "Move 1 coin from @ to the player with the most scars.",
        "@ gain 1 coin or gain 1 shield.",
        "@ gain coins equal to AMOUNT.",
        "If CONDITION, @ gain # coins.",
    ),
    STATUS: (
        "@ become tired.",
        "@ stop being tired.",
        "@ become tired until the end of the round.",
        "A beast becomes tired.",
    ),
    REST: (
        "@ gain # shields.",
        "@ lose 1 shield.",
        "@ gain # shields. They gain that many swords.",
        "@ gain # orbs.",
        "If @'s hand is full, @ gain 1 sword.",
        "@ gain # red runes.",
        "@ gain 1 blue rune and 1 sword.",
        "@ gain 1 might.",
        "@ lose 1 might.",
        "@ have +1 might this turn.",
        "@ have +1 might until the end of the round.",
        "The game loses # gems.",
        "For each beast, the game loses 1 gem and that beast gains that many scars.",
        "Roll the Fate die. On a star, @ gain 1 sword.",
        "@ gain swords equal to AMOUNT.",
        "If CONDITION, @ gain 1 sword. Otherwise, @ gain 1 orb.",
    ),
}
AMOUNTS = (
    "@'s might",
    "@'s shields plus 1",
    "the number of cards in @'s hand",
    "the number of tired beasts",
    "the coins lost by @ this round",
    "half @'s coins, rounded down",
)
CONDITIONS = (
    "@ are tired",
    "@'s hand is full",
    "@ have 2 or more coins",
    "@ have no shields",
    "@ suffered harm this round",
    "@ can lose 2 coins",
    "the game has no gems",
)
# Each with a deed that brings it about. "@" is "you" on a card, and "a player" in a rule.
MOMENTS = (
    (START, "Whenever @ rest", "Ana rests."),
    (START, "Whenever @ rest", "Each player rests."),
    (START, "At the start of @'s turn", "Ana's turn starts."),
    (START, "At the end of @'s turn", "Ana's turn starts. Ana's turn ends."),
    (START, "After @ play a card", "Ana may play a card."),
    (HARM, "Whenever @ suffer harm", "Ana suffers 1d2 harm."),
    (HARM, "The first time @ suffer harm each round", "Each player suffers # harm."),
    (CARDS, "Whenever @ draw cards", "Ana draws 1 card."),
    (COINS, "Whenever @ lose coins", "Ana loses 1 coin."),
    (COINS, "Once per round, when @ gain coins", "Ana gains # coins."),
    (STATUS, "Whenever @ become tired", "Ana becomes tired."),
)
# Most of a game's text is about one of these, and waits for one moment, so that its rules meet.
THEMES = (
    "coin",
    "lose.* coin|pay",
    "shield",
    "hand|might",
    "might|orb",
    "gem",
    "rune",
    "tired|beast",
    "deck|market|draw",
    "harm|scar",
)
STANDING = (
    "If you would suffer harm, reduce that harm by 1.",
    "If you would suffer harm, double that harm.",
    "If you would suffer harm, you may lose 1 shield. If you do, prevent it.",
    "If you would suffer harm, gain that many swords.",
    "If you would gain coins, gain that many shields instead.",
    "If you would lose coins, lose 1 sword instead.",
    "You have +# might.",
    "While you are tired, you have -1 might.",
    "You have +1 might for each card in your pile.",
    "Spells cost 1 less.",
    "While you are tired, you can't gain coins.",
    "You can't draw cards.",
    "As soon as you have 2 or more scars, you become tired.",
    "As soon as you have no coins, gain 1 orb.",
)
RULES = (
    "As soon as a beast has a scar, it becomes tired.",
    "As soon as a beast has 2 or more scars, remove it from the game.",
    "As soon as a player has 3 or more swords, that player wins.",
    "Tired players have +1 might.",
    "If a tired player would suffer harm, that player loses that many coins instead.",
    "At the end of each round, each player who suffered harm this round gains 1 sword.",
)
COSTS = ("Lose # coins.", "Lose 1 shield.", "Put a card from your hand into your pile.", "You become tired.")
ORDERS = ("", "", "", "order: Dusk first", "order: Amulet, then Dawn", "order: otherwise as the players choose")
DEEDS = (
    "",
    "",
    "Ana may play a card.",
    "Ana may trade.",
    "Ana takes an action.",
    "Ana suffers 1 harm.",
    "The round ends.",
)
CLAIMS = (
    "Ana has # or more swords",
    "Ana has # or more coins",
    "Ana's coins plus Ana's swords is even",
    "Ana's shields plus Ana's orbs plus Ben's swords is at least #",
    "Ana is tired or Ana's hand is full",
)


def said_of(text, who):
    """The text about "you", or about someone else."""
    if who == "you":
        text = re.sub(r"\b[Tt]hey\b", "you", text).replace("@'s", "your").replace("@", "you")
    else:
        text = text.replace("@ are", "@ is").replace("@ have", "@ has").replace("@", who)
    return re.sub(r"(^|\. )(\w)", lambda found: found[1] + found[2].upper(), text)


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.theme, self.moment = self.random.choice(THEMES), self.random.choice(MOMENTS)

    def one(self, templates):
        return re.sub("#", lambda _: self.random.choice("12"), self.random.choice(templates))

    def themed(self, templates):
        fitting = [text for text in templates if re.search(self.theme, text)]
        return self.one(fitting if fitting and self.random.random() < 0.8 else templates)

    def template(self, after=START):
        """An effect that sets off nothing of this rank or lower. It may leave an AMOUNT or a CONDITION to fill in."""
        texts = [text for rank, texts in EFFECTS.items() if rank > after for text in texts]
        # After an event with an amount, "that many" is ambiguous.
        return self.themed([text for text in texts if after in (START, STATUS) or "that many" not in text])

    def effect(self, who="you", after=START):
        text = (
            self.template(after).replace("AMOUNT", self.themed(AMOUNTS)).replace("CONDITION", self.themed(CONDITIONS))
        )
        return said_of(text, who)

    def trigger(self, in_rule=False):
        rank, moment, _ = self.moment if self.random.random() < 0.75 else self.random.choice(MOMENTS)
        effect = self.effect("that player" if in_rule else "you", rank)
        return f"{said_of(moment, 'a player' if in_rule else 'you')}, {effect[0].lower()}{effect[1:]}"

    def standing(self):
        return self.trigger() if self.random.random() < 0.6 else self.themed(STANDING)

    def rules(self):
        blocks = [f"spell {name}:\n    price: {self.one('0#')}\n    {self.effect()}" for name in ("Spark", "Gust")]
        blocks += [f"relic {name}:\n    {self.standing()}" for name in ("Amulet", "Banner", "Crown")]
        blocks += [f"rule {name}:\n    {self.trigger(in_rule=True)}" for name in ("Dawn", "Dusk")]
        blocks += [f"rule Custom:\n    {self.one(RULES)}", self.one(ORDERS)]
        blocks += [f"action {{player}} trades:\n    cost: {self.one(COSTS)}\n    {self.effect()}"]
        return "\n\n".join([WORLD, *filter(None, blocks)]) + "\n"

    def situation(self):
        one, facts = self.one, []
        for name in ("Ana", "Ben", "Cy")[: self.random.choice((2, 2, 3))]:
            facts.append(
                f"{name} is a {one(('', '', 'tired '))}player with {one('0#3')} coins and {one('01')} shields."
            )
        facts += [one(("Rex is a beast.", "There are 2 beasts.")), f"The game has {one('0#')} gems."]
        facts += [f"{relic} is on {one(('Ana', 'Ana', 'Ben'))}'s table." for relic in ("Amulet", "Banner")]
        facts += ["Crown is " + one(("on Ana's table.", "in Ana's hand.", "in the market.")), "Spark is in Ana's hand."]
        facts += [one(("Gust is in Ana's deck.", "Gust is in Ben's deck.", "Gust is in the market."))]
        facts += [
            one(("Ana has 2 Pebbles in her deck.", "Ana has 2 Pebbles in her pile.", "Ben has 2 Pebbles in his hand."))
        ]
        return " ".join(facts + ["Ana's deck is shuffled."] * self.random.randrange(2))

    def deed(self):
        return f"{self.one([self.moment[2]])} {self.one(DEEDS)}".strip()

    def ruling(self, number, deed=None, facts=""):
        return (
            f'ruling "Case {number}?":\n    given: {self.situation()}{facts}\n'
            f"    when: A round starts. {deed or self.deed()}\n    then: {self.one(CLAIMS)}.\n"
        )


def game_text(seed, rulings=3):
    """A game that compiles. Its rulings' claims are made up, so each may be always, sometimes or never true."""
    writer = Writer(seed)
    return "\n".join([writer.rules(), *(writer.ruling(number) for number in range(1, rulings + 1))])
