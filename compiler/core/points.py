"""The points on which games differ. Each is tried both ways until a `convention:` line settles it."""

from __future__ import annotations

from typing import NamedTuple


class Point(NamedTuple):
    """`ways` are the words after `convention:` for each way to settle it. A silent saved game takes the first."""

    name: str
    what: str
    ways: tuple[str, ...]

    def line(self, way: int) -> str:
        return f"convention: {self.ways[way]}"

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(map(self.line, range(len(self.ways))))


_ALL = (
    RETURNING := Point(
        "returning",
        "whether a card that leaves play and comes back is a new thing",
        ("a card that comes back into play is the same thing", "a card that comes back into play is a new thing"),
    ),
    REPLACED := Point(
        "replaced",
        "whether a deed that was replaced counts as done",
        ("a replaced deed counts as done", "a replaced deed does not count as done"),
    ),
    EMPTY_DEED := Point(
        "empty deed",
        "whether text hears of cards that an event was to move, and could not",
        ("an event counts the cards that it tried to move", "an event counts only the cards that it moved"),
    ),
    TARGETING := Point(
        "targeting",
        "whether choosing a thing targets it",
        ("choosing a thing targets it", "only text that says target targets"),
    ),
    WHOSE_TURN := Point(
        "whose turn",
        "whose turn is meant by 'next turn' or 'last turn'",
        ("next turn and last turn are anyone's", "next turn and last turn are your own"),
    ),
    BETWEEN := Point(
        "between",
        "what the time between two turns counts as",
        ("the time between turns is a turn of its own", "the time between turns is part of the turn before"),
    ),
    EXTRA_TURN := Point(
        "extra turn",
        "when a turn that a card gives during a turn is taken",
        ("an extra turn is taken at once", "an extra turn is taken after this one"),
    ),
    ELIMINATION := Point(
        "elimination",
        "whether the game ends when one of several loses",
        ("the game ends when anyone loses", "the game goes on when one of several loses"),
    ),
    LAST_LEFT := Point(
        "last left",
        "whether the last player left has won",
        ("the last player left has not won", "the last player left wins"),
    ),
    TIED := Point(
        "tied",
        "whether one who is tied has the most or the least",
        ("a tie counts as the most", "a tie does not count as the most"),
    ),
    FULL_ZONE := Point(
        "full zone",
        "what becomes of a thing that is put into a full zone",
        ("a thing put into a full zone stays where it was", "a thing put into a full zone is removed"),
    ),
    SETTING := Point(
        "setting",
        "whether setting a number overrides an earlier bonus",
        ("setting a number keeps earlier bonuses", "setting a number overrides earlier bonuses"),
    ),
    SIDE := Point(
        "side",
        "on whose side a thing returns to play",
        ("a thing returns to play for whoever returns it", "a thing returns to play for its owner"),
    ),
    GIVING := Point(
        "giving",
        "whether a card that goes to another player's hand or pile changes owner",
        ("a card that changes hands changes owner", "a card that changes hands keeps its owner"),
    ),
    HOLDING := Point(
        "holding",
        "whether the cards that a player holds are those in play or those in hand",
        ("to hold a card is to control it", "to hold a card is to have it in hand"),
    ),
    COPYING := Point(
        "copying",
        "where the original is in 'create a copy of a card in your hand'",
        ("a card to be copied into a zone is in play", "a card to be copied into a zone is in that zone"),
    ),
    TURN_TRACK := Point(
        "turn track",
        "whether the turn order is a circle or a list, when it is reversed or someone goes first or last",
        ("the turn order is a circle", "the turn order is a list"),
    ),
    REORDERING := Point(
        "reordering",
        "whether a new turn order holds for those who have yet to go",
        ("a new turn order waits until everyone has gone", "a new turn order holds at once"),
    ),
    STAYING := Point(
        "staying",
        "whether text with no duration, on a card that stays in play, is standing text",
        ("text with no duration applies once", "text with no duration is standing text"),
    ),
    SCATTERING := Point(
        "scattering",
        "whether an amount for each of a count, done to a random thing, all goes to one thing",
        ("a random thing is picked once for a count", "a random thing is picked for each of a count"),
    ),
)
POINTS = {point.name: point for point in _ALL}
