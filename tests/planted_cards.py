"""More planted faults and settled twins, in a game of creatures and spells."""

from planted import CONTRADICTION, FORBIDDEN, LOOP, ORDER, PERMISSION, ROUNDING, TIE, planted, rules

DUEL = """\
kind player, 2 to 4 of them:
    counter gold
    counter burn
    counter point
    status stunned
    status hasted
    zone deck, of cards, ordered
    zone hand, of cards
    zone field, of cards, active
    zone graveyard, of cards
kind card:
    number cost = 1
kind creature is a card:
    number power = 1
    counter wound
kind sorcery is a card
counter clock
period round
period turn, of a player
event {creature} dies: Put the creature into its owner's graveyard.
event {player} takes {N: number} damage:
    tags: fire, holy
    The player gains N burns.
action {player} plays {card: card in the player's hand}:
    cost: Lose gold equal to the card's cost.
    Put the card into your graveyard.
    Resolve the card.
action {player} trades: Gain 2 gold.
action {player} waits: Nothing happens.
"""
START, WOULD = "At the start of each round, ", "If a player would take damage, "
NUMB = rules("Stunned players can't gain gold.")

IN_A_DUEL = {
    "halve and subtract": planted(
        ORDER, "Amber Birch", rules(WOULD + "___.", WOULD + "reduce it by 2."), "halve it, rounded down", "prevent it"
    ),
    "a reduction with a floor": planted(
        ORDER,
        "Amber Birch",
        rules(WOULD + "reduce it by 2___.", WOULD + "reduce it by 1."),
        ", to a minimum of 1",
        "",
    ),
    "two discounts, one with a floor": planted(
        ORDER,
        "Amber Birch",
        "creature Amber: Your sorceries cost 3 less.\ncreature Birch: Your sorceries cost 4 less___.\n",
        ", but not less than 1",
        "",
    ),
    "a total of what was gained this turn": planted(
        ORDER,
        "Amber Birch",
        rules(
            "After a player trades, that player gains 1 ___.",
            "After a player trades, if that player has gained 5 or more points this turn, the game gains 1 clock.",
        ),
        "point",
        "burn",
    ),
    "a discount and a tax from across the table": planted(
        ORDER,
        "Amber Birch",
        "creature Amber: While you have 3 or more points, sorceries in your hand cost 3 less___.\n"
        "creature Birch: Cards in each other stunned player's hand cost 2 more.\n",
        ", but not less than 1",
        "",
    ),
    "a small percentage": planted(
        ORDER,
        "Amber Birch",
        rules(
            START + "each player gains 1 gold.",
            START + "each player gains points equal to 5% of their ___, rounded down.",
        ),
        "gold",
        "burns",
    ),
    "two copies that die together": planted(
        ORDER,
        "Amber",
        "creature Amber: When this dies, gain gold equal to the clock___.\nsorcery Wrath: Each creature dies.\n",
        ", then the game gains 1 clock",
        "",
    ),
    "a last blow that fells everyone": planted(
        ORDER,
        "Amber Birch",
        "kind boss, 1 of them:\n    counter health = 30\n"
        + rules(
            "As soon as the boss has no health, the players win.",
            "As soon as each player has 20 or more burns, the players lose.",
        )
        + "action {player} explodes: At the same time, the boss loses 5 health and each player gains 5 ___.\n",
        "burns",
        "points",
    ),
    "a hand limit": planted(
        ORDER,
        "Amber Birch",
        rules(
            "At the end of each player's turn, if that player has more than 7 cards in their hand, they gain 1 burn.",
            "At the end of each player's turn, put the top card of that player's deck into that player's ___.",
        ),
        "hand",
        "graveyard",
    ),
    "a value that is set, and so gained": planted(
        ORDER,
        "Amber Birch",
        rules(
            START + "set the gold of each player to 3.",
            START + "each player loses half their points, rounded down.",
            "Whenever a player gains gold, they gain 2 ___.",
        ),
        "points",
        "burns",
    ),
    "three exact numbers": planted(
        ORDER,
        "Amber Birch",
        rules(
            START + "each hasted player with exactly 7 points and exactly 11 burns gains 2 gold.",
            START + "if the clock is 13, each player with exactly ___ points loses 1 gold.",
        ),
        "7",
        "8",
    ),
    "granted text": planted(
        ORDER,
        "Amber Birch",
        'creature Amber: Creatures have "At the end of each round, this gains 1 wound."\n'
        "rule Birch: At the ___ of each round, each creature loses 2 wounds.\n",
        "end",
        "start",
    ),
    "a change to a thing that is being made": planted(
        ORDER,
        "Amber Birch",
        "kind imp:\n    status asleep\n" + rules(START + "create an imp.", START + "each ___."),
        "imp becomes asleep",
        "player becomes stunned",
    ),
    "a loop that has outgrown its threshold": planted(
        LOOP,
        "Amber",
        rules("Whenever a player gains gold, if they have ___ gold, they gain 1 gold."),
        "more than 20",
        "fewer than 20",
    ),
    "a growing loop that nothing else stops": planted(
        LOOP,
        "Amber",
        rules("Whenever a player with 3 or more gold gains gold, they gain 1 gold.", "___."),
        "At the end of each round, each player loses half their gold, rounded down",
        "Players with 25 or more gold can't gain gold",
    ),
    "a tie among a kind of which there is one": planted(
        TIE,
        "Amber",
        "kind boss, ___ of them:\n    counter scar\n" + rules(START + "the boss with the most scars gains 1 scar."),
        "2",
        "1",
    ),
    "a ban on a tag": planted(
        FORBIDDEN,
        "Amber Birch",
        rules("Stunned players can't take fire damage.") + "sorcery Birch: Each stunned player takes 2 ___ damage.\n",
        "fire",
        "holy",
    ),
    "a ban on a wider range": planted(
        FORBIDDEN,
        "Amber Birch",
        rules("Players with 3 or more points can't take damage.")
        + "sorcery Birch: Each player with ___ or more points takes 1 damage.\n",
        "5",
        "2",
    ),
    "a ban on a range, and not on a rank": planted(
        FORBIDDEN,
        "Amber Birch",
        rules("Each player with ___ points can't gain burns.")
        + "sorcery Birch: Each player with 4 or more points gains 1 burn.\n",
        "more than 3",
        "the most",
    ),
    "a ban on what a define means": planted(
        FORBIDDEN,
        "Amber Birch",
        NUMB + "define sleeper: a ___ player\nsorcery Birch: Each sleeper gains 1 gold.\n",
        "stunned",
        "hasted",
    ),
    "a ban on whom a trigger is about": planted(
        FORBIDDEN,
        "Amber Birch",
        NUMB + "rule Birch: Whenever a ___ player takes damage, they gain 1 gold.\n",
        "stunned",
        "hasted",
    ),
    "a ban on what an action requires": planted(
        FORBIDDEN,
        "Amber",
        NUMB
        + "action {player} pays {friend: player}:\n    requires: The friend is ___.\n    The friend gains 1 gold.\n",
        "stunned",
        "hasted",
    ),
    "a ban that the text may lift": planted(
        FORBIDDEN,
        "Amber Birch",
        NUMB + "sorcery Birch: Choose a stunned player. ___That player gains 1 gold.\n",
        "",
        "That player may stop being stunned. ",
    ),
    "a ban after while": planted(
        FORBIDDEN,
        "Amber Birch",
        rules("While a player is stunned, they can't gain gold.") + "sorcery Birch: Each ___ player gains 1 gold.\n",
        "stunned",
        "hasted",
    ),
    "a card that stops itself": planted(
        FORBIDDEN,
        "Amber",
        "creature Amber:\n    You can't gain gold.\n    At the end of your turn, gain 1 ___.\n",
        "gold",
        "point",
    ),
    "a ban on an action": planted(
        FORBIDDEN,
        "Amber Birch",
        rules("___ players can't trade.") + "sorcery Birch: Each stunned player trades.\n",
        "Stunned",
        "Hasted",
    ),
    "can be chosen": planted(
        PERMISSION,
        "Amber Birch",
        rules("Stunned players can't be chosen.", "___ players can be chosen.")
        + "sorcery Jab: A player gains 1 burn.\n",
        "Hasted",
        "Non-stunned",
    ),
    "leave to make a move that changes nothing": planted(
        PERMISSION,
        "Amber Birch",
        rules("Stunned players can't wait.", "___ players can wait."),
        "Hasted",
        "Non-stunned",
    ),
    "leave that lasts, for a move with a price": planted(
        PERMISSION,
        "Amber Birch",
        rules("Stunned players can't play cards.") + "sorcery Birch: Until the end of the turn, you can ___.\n",
        "play cards",
        "trade",
    ),
    "readings where a bare table has lost": planted(
        CONTRADICTION,
        "Amber",
        "rule Out: As soon as a player's deck is empty, that player loses.\n"
        "rule Amber [book]: Stunned players can't trade.\nrule Amber [faq]: ___ players can't trade.\n",
        "Hasted",
        "Stunned",
    ),
    "a fraction from a card's modifier": planted(
        ROUNDING,
        "Amber",
        rules(START + "the game gains clocks equal to the total power of all creatures.")
        + "creature Mimic: This has power equal to half your gold___.\n",
        "",
        ", rounded down",
    ),
}
