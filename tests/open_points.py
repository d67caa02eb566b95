"""For each open point: text that meets it, a question that turns on it, and a twin in which it changes nothing."""

from typing import NamedTuple

TABLE = """\
kind player, 2 of them:
    counter coin
    zone deck, of units, ordered
    zone hand, of units
    zone field, of units, active
    zone grave, of units
kind unit:
    number power = 1
    counter wound
kind spell
period turn, of a player
"""
TWO = "given: Ana is a player. Ben is a player. "
DRAWS = (
    "event {player} draws {N: number} units:\n    Put the top N units of the player's deck into the player's hand.\n"
)
DIES = "event {unit} dies:\n    Put the unit into its owner's grave.\n"


class Case(NamedTuple):
    """`template` has `meets` in its blank, or else `harmless`. The `claim` holds under the point's way `holds`."""

    template: str
    meets: str
    harmless: str
    situation: str
    claim: str
    holds: int
    world: str = TABLE

    @property
    def text(self):
        return self.template.replace("___", self.meets)

    @property
    def twin(self):
        return self.template.replace("___", self.harmless)

    @property
    def steps(self):
        return f"{self.situation}\nthen: {self.claim}"


CASES = {
    "returning": Case(
        "action {player} recalls {unit: unit in the player's field}: Put the unit into the player's hand.\n"
        "action {player} fields {unit: unit in the player's hand}: Put the unit into the player's field.\n"
        "spell Jab: ___.\n",
        "A unit gains 1 wound",
        "Gain 1 coin",
        f"{TWO}Imp is a unit in Ana's field. Imp has 1 wound.\nwhen: Ana recalls Imp. Ana fields Imp.",
        "Imp has 1 wound.",
        0,
    ),
    "replaced": Case(
        "event {player} bleeds: The player loses 1 coin.\n"
        "rule Ward: If a player would bleed, that player gains 1 coin instead.\n"
        "action {player} bargains: The player may bleed. ___he player gains 5 coins.\n",
        "If they do, t",
        "T",
        f"{TWO}\nwhen: Ana bargains.\nchoosing: yes",
        "Ana has 1 coin.",
        1,
    ),
    "empty deed": Case(
        DRAWS + "action {player} studies: ___he player draws 1 unit.\n"
        "rule Insight: Whenever a player draws units, they gain 1 coin.\n",
        "T",
        "If the player's deck is not empty, t",
        f"{TWO}\nwhen: Ana studies.",
        "Ana has no coins.",
        1,
    ),
    "targeting": Case(
        "unit Ghost: This can't be targeted.\nspell Jab: ___ unit gains 1 wound.\n",
        "A",
        "Target",
        f"{TWO}Ghost is in Ben's field. Poke is a Jab.\nwhen: Ana resolves Poke.",
        "Ghost has no wounds.",
        0,
    ),
    "whose turn": Case(
        "action {player} trains: Units have +1 power during ___ next turn.\n",
        "the",
        "the player's",
        f"{TWO}Imp is a unit in Ana's field.\nwhen: Ana's turn starts. Ana trains. Ben's turn starts.",
        "Imp's power is 2.",
        0,
    ),
    "between": Case(
        "period round: Each player in turn takes a turn.\n"
        "rule Dusk: At the end of each round, units have +1 power ___.\n",
        "this turn",
        "until the end of the next round",
        f"{TWO}Imp is a unit in Ana's field.\nwhen: Take a round. Ana's turn starts.",
        "Imp's power is 1.",
        1,
        TABLE.replace("of a player\n", "of a player: Nothing happens.\n"),
    ),
    "extra turn": Case(
        "rule Dawn: At the start of a player's turn, that player gains 1 coin.\nspell Warp: Take a turn. ___.\n",
        "Lose all your coins",
        "Gain 1 coin",
        f"{TWO}Loop is a Warp.\nwhen: Ana's turn starts. Ana resolves Loop. Ana's turn ends.",
        "Ana has no coins.",
        0,
        TABLE.replace("of a player\n", "of a player: Nothing happens.\n"),
    ),
    "elimination": Case(
        "kind rival, 2 to ___ of them\naction {rival} resigns: The rival loses the game.\n",
        "4",
        "2",
        "given: Ana is a rival. Ben is a rival. Cy is a rival.\nwhen: Ana resigns.",
        "The game is over.",
        0,
        "",
    ),
    "last left": Case(
        "period game\naction {player} resigns: The player loses the game.\n"
        "rule Prize: At the end of the game, each player who has ___ gains 1 coin.\n",
        "won",
        "lost",
        f"{TWO}\nwhen: Ana resigns.",
        "Ben has 1 coin.",
        1,
    ),
    "tied": Case(
        "action {player} boasts: If the player has ___, the player gains 1 coin.\n",
        "the most coins",
        "more coins than any other player",
        f"{TWO}\nwhen: Ana boasts.",
        "Ana has 1 coin.",
        0,
    ),
    "full zone": Case(
        "extend kind player:\n    zone bench, of units, at most 2\n"
        "action {player} benches {unit: unit in the player's hand}:\n"
        "    ___\n    Put the unit into the player's bench.\n",
        "Nothing happens.",
        "requires: The player has fewer than 2 units in their bench.",
        f"{TWO}Ana has 2 units in her bench. Imp is a unit in Ana's hand.\nwhen: Ana benches Imp.",
        "Imp is in Ana's hand.",
        0,
    ),
    "setting": Case(
        "spell Rage: A unit has +2 power this turn.\nspell Humble: Set a unit's ___ to 1.\n",
        "power",
        "wounds",
        f"{TWO}Imp is a unit in Ana's field. Up is a Rage. Down is a Humble.\n"
        "when: Ana's turn starts. Ana resolves Up. Ana resolves Down.",
        "Imp's power is 1.",
        1,
    ),
    "side": Case(
        "spell Raise: Return a unit from ___ grave to play.\n",
        "another player's",
        "your",
        f"{TWO}Imp is a unit in Ben's grave. Rise is a Raise.\nwhen: Ana resolves Rise.",
        "Imp is in Ben's field.",
        1,
    ),
    "giving": Case(
        DIES + "spell Snatch: Put a unit in play into ___ hand.\n"
        "action {player} dumps {unit: unit in the player's hand}: The unit dies.\n",
        "your",
        "its owner's",
        f"{TWO}Imp is a unit in Ben's field. Grab is a Snatch.\nwhen: Ana resolves Grab. Ana dumps Imp.",
        "Imp is in Ben's grave.",
        1,
    ),
    "holding": Case(
        "spell Boast: If you ___ a unit, gain 1 coin.\n",
        "hold",
        "control",
        f"{TWO}Imp is a unit in Ana's hand. Act is a Boast.\nwhen: Ana resolves Act.",
        "Ana has 1 coin.",
        1,
    ),
    "copying": Case(
        "spell Twin:\n    Create a copy of a unit ___ your hand.\n    Gain 1 coin for each unit in your hand.\n",
        "in",
        "into",
        f"{TWO}Imp is a unit in Ana's hand. Act is a Twin.\nwhen: Ana resolves Act.",
        "Ana has 2 units in her hand.",
        1,
    ),
    "turn track": Case(
        "spell Whirl: Reverse the ___.\n",
        "turn order",
        "direction of play",
        f"{TWO}Act is a Whirl.\nwhen: Ana resolves Act.",
        "Ben is first in turn order.",
        1,
    ),
    "reordering": Case(
        "kind player, 3 of them:\n    counter coin\ncounter beat\nperiod turn, of a player:\n"
        "    The game gains 1 beat. Set the player's coins to the beat.\n"
        "    If the beat is 1, ___.\n"
        "period round: Each player in turn takes a turn.\n",
        "reverse the direction of play",
        "the player gains 1 coin",
        f"{TWO}Cy is a player.\nwhen: Take a round.",
        "Cy has 2 coins.",
        1,
        "",
    ),
    "staying": Case(
        "action {player} fields {unit: unit in the player's hand}:\n"
        "    Put the unit into the player's field. Resolve the unit.\n"
        "unit Coach: Each other unit ___ +1 power.\n",
        "gains",
        "has",
        f"{TWO}Coach is in Ana's hand. Imp is a unit in Ana's hand.\nwhen: Ana fields Coach. Ana fields Imp.",
        "Imp has 2 power.",
        1,
    ),
    "scattering": Case(
        "spell Hail: Put 1 wound on a ___ for each unit in your hand.\n"
        "rule Tally: Whenever a unit gains wounds, its controller gains 1 coin.\n",
        "random unit",
        "unit",
        f"{TWO}Imp is a unit in Ana's field. Ana has 2 units in her hand. Act is a Hail.\nwhen: Ana resolves Act.",
        "Ana has 2 coins.",
        1,
    ),
}
