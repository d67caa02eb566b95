"""Every code that `check` can report, with what it means."""

from __future__ import annotations

ERRORS = {
    "syntax": "A line or header has the wrong shape.",
    "schema": "game.yaml or a card table has a wrong key or value, or names a missing file.",
    "unknown-word": "A word is neither core English nor declared.",
    "no-phrase": "The words are known, but make no sentence.",
    "type-mismatch": "The sentence does not suit the thing, or the place where it stands.",
    "ambiguous-text": "The text has more than one meaning.",
    "duplicate-name": "Something is declared twice.",
    "circular-definition": "A kind, define, keyword or situation depends on itself.",
    "order-cycle": "Stated orders or overrides contradict each other.",
    "limit": "The text is past one of the input limits.",
}
# These need the search for witnesses, which is the slow part of a check.
CONFLICTS = {
    "order-conflict": "Rules meet with no stated order, and the order changes the result.",
    "trigger-loop": "Triggers set each other off without end.",
    "target-tie": "'The X' can match several things, and nothing says which.",
    "target-empty": "'The X' can match nothing, and nothing says what then.",
    "target-forbidden": 'A "can\'t" covers everything that an effect could be done to.',
    "permission-conflict": 'A "can" and a "can\'t" meet with no override.',
    "contradiction": "Two readings of one rule end in different states.",
    "unstated-rounding": "A fraction can reach a place that needs a whole number.",
    "open-point": "A point on which games differ changes a result, and no convention settles it.",
    "broken-invariant": "Some text can break what the game says must always hold.",
}
FLOW = {
    "never-produced": "Something is needed, but nothing supplies it.",
    "never-used": "Something is supplied, but nothing reads it.",
    "never-fires": "Nothing can cause what a trigger waits for.",
    "dead-text": "A card, ability or action can never do anything.",
    "no-ending": "The game has no ending, or an ending cannot be reached.",
}
# These read what is printed, whether or not it compiles.
PRINTED = {
    "near-duplicate": "One term is spelt two ways.",
    "text-mismatch": "A number in a card's text disagrees with its column.",
    "stale-override": "A card's printed text is not what its override was written for.",
}
# These are notes, which leave the exit status as it is.
DESIGN = {
    "outclassed": "Another card does all that a card does and more, or for less.",
    "blank-column": "A column of a card table is all blank.",
    "unused-keyword": "No card has a keyword, or no rule reads it.",
}
# Like errors, this is reported whatever is selected.
ALWAYS = {"unread": "Some input is passed over, or is read by a guess that changes results."}
UNUSED_WAIVER = "unused-waiver"
WAIVABLE = CONFLICTS | FLOW | PRINTED | DESIGN | ALWAYS
WARNINGS = CONFLICTS | FLOW | PRINTED | DESIGN | {UNUSED_WAIVER: "A waiver matches no finding."}
CODES = ERRORS | WARNINGS | ALWAYS
