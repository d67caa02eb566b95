"""Facing and pushing, hexes, and graphs of spaces."""

import pytest
from mechanisms.cardsheet import Sheet

FACING = Sheet(
    """
    kind square:
        status oily
    kind piece:
        counter dent
        number footprint = 1
    kind robot is a piece
    kind post is a piece:
        This can't be pushed.
    kind flag is a piece
    period turn
    kind card
    grid floor, 6 by 5, of squares, for pieces, orthogonal, with facing, blocked by robots and posts
    rule Jolt: Whenever a robot is pushed, it gains 10 dents.
    """,
    "Ana is a robot on square (2, 2), facing east.",
    """
    Move 2 squares forward.
        given: Pin is a flag on square (3, 2).
        then: Ana is on square (4, 2).
    Move forward 9.
        then: Ana is on square (6, 2).
    Advance 3 squares.
        given: Bo is a robot on square (4, 2).
        then: Ana is on square (3, 2). Bo is on square (4, 2).
    Back up 1 square.
        then: Ana is on square (1, 2). Ana is facing east.
    Move 1 square to the right.
        then: Ana is on square (2, 3).
    Move north as far as possible.
        then: Ana is on square (2, 1).
    Move 2 squares forward, pushing any robot in the way.
        given: Bo is a robot on square (3, 2). Cy is a robot on square (4, 2).
        then: Ana is on square (4, 2). Bo is on square (5, 2). Cy is on square (6, 2).
        then: Bo has 10 dents. Cy has 10 dents. Ana has no dents.
    Move 4 squares forward, pushing other robots.
        given: Bo is a robot on square (3, 2).
        then: Ana is on square (5, 2). Bo is on square (6, 2).
    Move 2 squares forward, pushing any piece in your path.
        given: Bo is a robot on square (3, 2). Pole is a post on square (4, 2).
        then: Ana is on square (2, 2). Bo is on square (3, 2). Bo has no dents.
    Move 1 square forward, pushing robots.
        given: Van is a robot with 2 footprint on square (3, 1). Bo is a robot on square (5, 1).
        then: Van is on square (5, 2). Bo is on square (6, 1).
    Move up to 2 squares in a straight line.
        choosing: south, 2
        then: Ana is on square (2, 4).
    Move 1 square in a random direction.
        chance 1/4: Ana is on square (2, 1).
    Move up to 3 squares.
        possibly: Ana is on square (4, 3).
        then: Ana is within 3 squares of square (2, 2).
    Move 5 squares toward a flag by the shortest path.
        given: Pin is a flag on square (5, 2). Pole is a post on square (3, 2). Bar is a post on square (3, 1).
        then: Ana is on square (5, 2).
    Move 3 squares forward through non-oily squares.
        given: Square (4, 2) is oily.
        then: Ana is on square (3, 2).
    Turn left.
        then: Ana faces north.
    Turn left or right.
        choosing: right
        then: Ana faces south.
    Rotate 90 degrees clockwise, then move 1 square forward.
        then: Ana is on square (2, 3).
    Make a U-turn.
        then: Ana faces west.
    Each robot turns around.
        given: Bo is a robot on square (5, 5), facing north.
        then: Ana faces west. Bo faces south.
    Turn another robot to face any direction.
        given: Bo is a robot on square (5, 5).
        choosing: west
        then: Bo faces west.
    Turn to face the nearest flag.
        given: Pin is a flag on square (3, 5).
        then: Ana faces south.
    Each other robot moves 1 square forward.
        given: Bo is a robot on square (5, 5).
        stops: at a gap
    Turn 45 degrees left.
        fault: 90 degrees apart
    Move 1 square northeast.
        fault: no direction on this grid
    The robot in front of you gains 1 dent.
        given: Far is a robot on square (6, 2). Bo is a robot on square (4, 2). Cy is a robot on square (2, 1).
        then: Bo has 1 dent. Far has no dents. Cy has no dents.
    The robot directly in front of you gains 1 dent.
        given: Bo is a robot on square (4, 2).
        then: Bo has no dents.
    Each robot behind you gains 1 dent.
        given: Bo is a robot on square (1, 2). Cy is a robot on square (1, 1).
        then: Bo has 1 dent. Cy has no dents.
    The square in front of you becomes oily.
        then: Square (3, 2) is oily. The number of oily squares is 1.
    The robot to your left gains 1 dent.
        given: Bo is a robot on square (2, 1). Cy is a robot on square (2, 3).
        then: Bo has 1 dent. Cy has no dents.
    Each robot that is facing you gains 1 dent.
        given: Bo is a robot on square (2, 5), facing north. Cy is a robot on square (3, 2), facing east.
        then: Bo has 1 dent. Cy has no dents.
    Each robot in a straight line from you gains 1 dent.
        given: Bo is a robot on square (2, 5). Cy is a robot on square (3, 3).
        then: Bo has 1 dent. Cy has no dents. Ana has no dents.
    Each square between you and the flag becomes oily.
        given: Pin is a flag on square (5, 2).
        then: Square (4, 2) is oily. The number of oily squares is 2.
    Push an adjacent robot 2 squares.
        given: Bo is a robot on square (2, 3).
        then: Bo is on square (2, 5). Bo has 10 dents.
    Push each adjacent robot 1 square away from you.
        given: Bo is a robot on square (3, 2). Cy is a robot on square (1, 2).
        then: Bo is on square (4, 2). Cy is on square (1, 2). Cy has no dents.
    Knock another robot back 2 squares. If you can't, it gains 1 dent.
        given: Bo is a robot on square (5, 2), facing north.
        then: Bo is on square (6, 2). Bo has 11 dents.
    Push another robot 1 square in the direction you are facing.
        given: Bo is a robot on square (5, 5).
        then: Bo is on square (6, 5).
    Choose a direction. Push each other robot 1 square in that direction.
        given: Bo is a robot on square (5, 5).
        choosing: west
        then: Bo is on square (4, 5).
    Each other robot is pushed 2 squares south.
        given: Bo is a robot on square (5, 1).
        then: Bo is on square (5, 3). Bo has 10 dents.
    Push a post 1 square east.
        given: Pole is a post on square (3, 2).
        then: Pole is on square (3, 2).
    Pull another robot 4 squares.
        given: Bo is a robot on square (6, 2).
        then: Bo is on square (3, 2). Bo has no dents.
    Choose a flag. Push each robot 1 square away from it.
        given: Pin is a flag on square (1, 2). Bo is a robot on square (1, 4).
        then: Ana is on square (3, 2). Bo is on square (1, 5).
    Choose a flag. Pull a robot 2 squares toward it.
        given: Pin is a flag on square (2, 5).
        then: Ana is on square (2, 4).
    Choose a flag. Turn a robot to face it.
        given: Pin is a flag on square (2, 5).
        then: Ana faces south.
    Push a robot 1 square away from it.
        fault: it
    Swap two adjacent robots.
        given: Bo is a robot on square (5, 5). Cy is a robot on square (6, 5).
        then: Bo is on square (6, 5). Cy is on square (5, 5).
    Move a number of squares forward equal to your dents.
        given: Ana has 3 dents.
        then: Ana is on square (5, 2).
    This turn, whenever a robot leaves an oily square, it gains 1 dent.
        given: Square (2, 2) is oily. Square (3, 2) is oily.
        when: A turn starts. Ana resolves Zed. Ana moves 4 squares forward.
        then: Ana has 2 dents.
    This turn, robots can't leave oily squares.
        given: Square (4, 2) is oily.
        when: A turn starts. Ana resolves Zed. Ana moves 4 squares forward.
        then: Ana is on square (4, 2).
    This turn, whenever a robot moves adjacent to a flag, that robot gains 1 dent.
        loosely read back
        given: Pin is a flag on square (4, 3).
        when: A turn starts. Ana resolves Zed. Ana moves 4 squares forward.
        then: Ana has 1 dent.
    This turn, whenever a robot is pushed onto an oily square, that robot gains 1 dent.
        given: Square (3, 2) is oily. Square (4, 2) is oily.
        when: A turn starts. Ana resolves Zed. Ana moves 1 square forward. Push Ana 2 squares east.
        then: Ana has 11 dents.
    This turn, whenever a robot is pushed into a post, that robot gains 1 dent.
        given: Pole is a post on square (4, 2).
        when: A turn starts. Ana resolves Zed. Push Ana 1 square east.
        then: Ana has 10 dents.
        when: Push Ana 3 squares east. Ana moves 1 square east.
        then: Ana has 11 dents.
    This turn, whenever you collide with another robot, that robot gains 1 dent.
        given: Bo is a robot on square (5, 2).
        when: A turn starts. Ana resolves Zed. Ana moves 4 squares forward.
        then: Bo has 1 dent. Ana is on square (4, 2).
    Each robot within range 2 of a flag gains 1 dent.
        given: Pin is a flag on square (4, 2). Bo is a robot on square (1, 2).
        then: Ana has 1 dent. Bo has no dents.
    Swap places with another robot.
        given: Bo is a robot on square (6, 2).
        then: Bo is on square (2, 2). Ana is on square (6, 2).
    Create a flag on the square behind you.
        then: A flag is on square (1, 2).
    Move 2 squares toward a flag, pushing robots.
        fault: straight line
    """,
)
HEXES = Sheet(
    """
    kind hex:
        status burning
    kind unit:
        counter wound
        zone escort, of drones, active
    kind drone is a unit
    kind card
    grid island, 3 on a side, of hexes, for units, hexagonal, with facing, with open edges
    rule Drowning: Whenever a unit falls off the board, it gains 5 wounds.
    """,
    "Ana is a unit on hex (3, 3), facing east.",
    """
    Each hex becomes burning.
        then: The number of burning hexes is 19. The number of hexes on the edge is 12.
    Each hex adjacent to you becomes burning.
        then: The number of burning hexes is 6. Hex (2, 2) is burning. Hex (3, 4) is burning.
        then: Hex (4, 2) is not burning.
    Each unit exactly 2 hexes away gains 1 wound.
        given: Bo is a unit on hex (4, 2). Cy is a unit on hex (3, 2).
        then: Bo has 1 wound. Cy has no wounds. The distance from hex (1, 3) to Bo is 4.
    Turn left, then move 2 hexes forward.
        then: Ana faces northeast. Ana is on hex (4, 1).
    Rotate 120 degrees clockwise.
        then: Ana faces southwest.
    Move 2 hexes southwest.
        then: Ana is on hex (2, 5).
    Move 1 hex north.
        fault: northeast, east, southeast
    Each unit within 1 hex of a drone you control gains 1 wound.
        given: Bee is a drone in Ana's escort. Bee is on hex (2, 2). Bo is a unit on hex (3, 2).
        then: Bo has 1 wound. Bee has no wounds.
    Push an adjacent unit 2 hexes.
        given: Bo is a unit on hex (3, 4).
        then: Bo has 5 wounds. Bo is not on a hex.
    Push an adjacent unit 1 hex away from you, as you choose.
        given: Bo is a unit on hex (4, 3).
        possibly: Bo is on hex (4, 2).
        then: Bo is 2 hexes from Ana.
    Gain wounds equal to the length of the shortest path from you to hex (5, 3) through non-burning hexes.
        given: Hex (4, 3) is burning.
        then: Ana has 3 wounds.
    """,
)
GRAPHS = Sheet(
    """
    kind town:
        counter plague
        status walled
    kind pawn:
        counter coin
    kind cart:
        counter coin
    kind space
    period turn
    kind card
    town Spa: Whenever a pawn enters this, that pawn gains 3 coins.
    board county, of towns, for pawns:
        Dock: Mill, Inn, Old Fort
        Mill - Inn - Spa - Abbey
        Old Fort -> "St. Ives"
    action {pawn} rides to {town: town adjacent to the pawn}: Put the pawn on the town.
    board road, of spaces, for carts, 6 in a loop
    """,
    "Ana is a pawn on Dock. Bo is a pawn in Abbey. Dray is a cart on space 5.",
    """
    Move to a connected town.
        choosing: Old Fort
        then: Ana is in Old Fort.
    Gain coins equal to the distance from you to the farthest pawn.
        then: Ana has 3 coins.
    Put 1 plague in each town adjacent to your town.
        loosely read back
        then: Mill has 1 plague. Old Fort has 1 plague. Dock has no plague. Spa has no plague.
    Each town within 2 towns of Mill gains 1 plague.
        then: Spa has 1 plague. Mill has 1 plague. Abbey has no plague.
    Move 5 towns toward another pawn.
        then: Ana is in the same town as Bo. Ana has 3 coins.
    Move up to 2 towns.
        possibly: Ana is in "St. Ives".
        then: Ana is not in Abbey.
    Move 2 towns toward Abbey through non-walled towns.
        given: Spa is walled.
        then: Ana is in Inn.
    Each other pawn at your town gains 1 coin.
        loosely read back
        given: Cy is a pawn in Dock.
        then: Cy has 1 coin. Bo has no coins.
    Each town on the shortest path from you to Abbey gains 1 plague.
        loosely read back
        then: Inn has 1 plague. Spa has 1 plague. Mill has no plague.
    Each town reachable from "St. Ives" becomes walled.
        loosely read back
        then: Old Fort is not walled.
    Connect your town to Abbey.
        loosely read back
        then: Bo is adjacent to Ana. The distance from Abbey to Old Fort is 2.
    Disconnect Inn from Spa.
        then: Abbey is not reachable from Dock. Inn is connected to Mill.
    Push another pawn 1 town toward you.
        then: Bo is in Spa. Bo has 3 coins.
    Each cart moves 3 spaces.
        then: Dray is on space 2.
    Each cart goes back 2 spaces.
        then: Dray is on space 3.
    Move a cart 1 or 2 spaces.
        choosing: 2
        then: Dray is on space 1.
    Move a cart up to its coins.
        given: Dray has 2 coins.
        possibly: Dray is on space 1.
        then: Dray is not on space 2.
    This turn, whenever a cart lands on space 1, that cart gains 1 coin.
        when: A turn starts. Ana resolves Zed. Dray moves 3 spaces.
        then: Dray has no coins.
        when: Dray moves 5 spaces. Dray moves 6 spaces. Dray moves 0 spaces. Put Dray on space 2. Put Dray on space 1.
        then: Dray has 3 coins.
    This turn, whenever a cart passes or lands on space 1, that cart gains 2 coins.
        when: A turn starts. Ana resolves Zed. Dray moves 8 spaces.
        then: Dray has 4 coins.
    Advance a cart 1d6 spaces.
        chance 1/6: Dray is on space 5.
    You ride to a town.
        choosing: Mill
        then: Ana is in Mill.
        refused: Ana rides to Abbey.
    Move another pawn to a connected town.
        then: Bo is in Spa.
    Each town with a pawn gains 1 plague. Each town with no pawns becomes walled.
        then: Dock has 1 plague. Mill has no plague. Mill is walled. Abbey is not walled.
    Each town adjacent to 2 or more pawns gains 1 plague.
        given: Cy is a pawn in Spa.
        then: Inn has 1 plague. Mill has no plague.
    Move 1 town north.
        fault: north
    """,
)


@pytest.mark.parametrize("at", FACING.numbered, ids=FACING.titles)
def test_a_card_about_facing_or_pushing(at):
    FACING.check(at)


@pytest.mark.parametrize("at", HEXES.numbered, ids=HEXES.titles)
def test_a_card_about_hexes(at):
    HEXES.check(at)


@pytest.mark.parametrize("at", GRAPHS.numbered, ids=GRAPHS.titles)
def test_a_card_about_a_graph(at):
    GRAPHS.check(at)
