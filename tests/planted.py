"""Small games with one fault planted in each, and their settled twins."""

ORDER, LOOP, TIE, EMPTY = "order-conflict", "trigger-loop", "target-tie", "target-empty"
FORBIDDEN, PERMISSION = "target-forbidden", "permission-conflict"
CONTRADICTION, ROUNDING = "contradiction", "unstated-rounding"
HARBOUR = """\
kind captain, 2 to 4 of them:
    number speed = 2
    counter crate
    counter pearl
    counter leak
    counter sail, at most 4
    counter debt, no minimum
    counter barrel, at most its speed
    status becalmed
    status wanted
    zone deck, of charts, ordered
    zone hand, of charts
    zone mast, of flags, active
kind chart:
    number worth = 1
kind flag:
    counter tear
kind kraken:
    counter scar
    status diving
counter storm
link admiral, to a captain
period day
period watch, of a captain
event {captain} springs {N: number} leaks:
    tags: deep
    The captain gains N leaks.
event {captain} docks: Nothing happens.
action {captain} rams {rival: captain}: The rival springs 2 leaks.
action {captain} fishes: The captain gains 1 pearl.
action {captain} reads {chart: chart in the captain's hand}:
    Resolve the chart.
"""
DAWN, DUSK = "At the start of each day, ", "At the end of each day, "
WOULD = "If a captain would spring leaks, "


def rules(*texts):
    names = ("Amber", "Birch", "Cedar", "Delta")
    return "".join(f"rule {name}:\n    {text}\n" for name, text in zip(names, texts, strict=False))


def planted(code, names, template, fault, *settlements):
    """A game with `fault` in its blank, and its twins with each settlement there instead."""
    return code, set(names.split()), template.replace("___", fault), [template.replace("___", s) for s in settlements]


def dawn(*texts):
    return rules(*(DAWN + text for text in texts))


AT_SEA = {
    "a cap that is another number": planted(
        ORDER, "Amber Birch", dawn("each captain gains 3 ___s.", "each captain loses 1 ___."), "barrel", "debt"
    ),
    "a cap that only a trigger notices": planted(
        ORDER,
        "Amber Birch",
        rules(
            DAWN + "each captain gains 1 ___.",
            DAWN + "each captain gains 2 ___s.",
            "Whenever a captain gains ___s, they gain 1 pearl.",
        ),
        "sail",
        "crate",
    ),
    "a far cap": planted(
        ORDER,
        "Amber Birch",
        "counter tide, no minimum___\n" + dawn("the game gains 7 tides.", "the game loses 2 tides."),
        ", at most 250",
        "",
    ),
    "a threshold that two gains cross": planted(
        ORDER,
        "Amber Birch",
        rules(
            DAWN + "each captain gains 5 crates.",
            DAWN + "each captain gains 2 crates.",
            "As soon as a captain has 40 or more crates, ___.",
        ),
        "that captain loses all crates",
        "that captain gains 1 pearl",
    ),
    "a threshold on a product": planted(
        ORDER,
        "Amber Birch",
        dawn(
            "each captain gains 1 crate.",
            "for each captain, if 3 times that captain's ___ is at least 90, they gain 1 pearl.",
        ),
        "crates",
        "leaks",
    ),
    "an exact number": planted(
        ORDER,
        "Amber Birch",
        dawn("each captain loses 4 crates.", "each captain with exactly 23 ___ becomes wanted."),
        "crates",
        "pearls",
    ),
    "a narrow overlap": planted(
        ORDER,
        "Amber Birch",
        dawn(
            "each wanted captain with at least 17 pearls gains 2 crates.",
            "each becalmed captain with at most ___ pearls loses 1 crate.",
        ),
        "17",
        "16",
    ),
    "exclusive weather": planted(
        ORDER,
        "Amber Birch",
        dawn(
            "if the storm is at least 6, each captain gains 2 crates.",
            "if the storm is ___ 6, each captain loses 1 crate.",
        ),
        "at most",
        "less than",
    ),
    "odd and even": planted(
        ORDER,
        "Amber Birch",
        dawn("if the storm is even, each captain gains 2 crates.", "if the storm is ___, each captain loses 1 crate."),
        "more than 3",
        "odd",
    ),
    "a status that one sets and one reads": planted(
        ORDER,
        "Amber Birch",
        dawn("each captain becomes wanted.", "each ___ captain gains 1 pearl."),
        "wanted",
        "becalmed",
    ),
    "through two triggers": planted(
        ORDER,
        "Amber Birch",
        rules(
            DUSK + "each captain docks.",
            DUSK + "each captain gains crates equal to their crates.",
            "Whenever a captain docks, they gain 1 sail.",
            "Whenever a captain gains sails, they gain 3 ___.",
        ),
        "crates",
        "pearls",
    ),
    "through a replacement": planted(
        ORDER,
        "Amber Birch",
        rules(
            DAWN + "each captain springs 1 leak.",
            DAWN + "each captain gains 1 sail.",
            "If a captain with 3 or more ___ would spring leaks, prevent it.",
        ),
        "sails",
        "pearls",
    ),
    "through a modifier": planted(
        ORDER,
        "Amber Birch",
        rules(
            DAWN + "each captain becomes becalmed.",
            DAWN + "each captain gains pearls equal to their speed.",
            "___ captains have -1 speed.",
        ),
        "Becalmed",
        "Wanted",
    ),
    "through a can't": planted(
        ORDER,
        "Amber Birch",
        rules(
            DAWN + "each captain becomes wanted.",
            DAWN + "each captain gains 1 pearl.",
            "Wanted captains can't gain ___.",
        ),
        "pearls",
        "crates",
    ),
    "two events of one clause": planted(
        ORDER,
        "Amber Birch",
        rules(
            "Whenever a captain gains crates, the game gains 2 storms.",
            "Whenever a captain gains sails, the game loses 1 storm.",
        )
        + "action {captain} refits: ___\n",
        "The captain gains 1 crate and 1 sail.",
        "The captain gains 1 crate. The captain gains 1 sail.",
    ),
    "one rule for several things": planted(
        ORDER,
        "Amber",
        rules("Whenever a captain docks, they gain pearls equal to the storm and ___.")
        + "action {captain} signals: Each captain docks.\n",
        "the game gains 1 storm",
        "gain 1 crate",
    ),
    "who has the most": planted(
        ORDER,
        "Amber Birch",
        dawn("each wanted captain gains 3 crates.", "each captain with the most ___ gains 1 pearl."),
        "crates",
        "leaks",
    ),
    "a count of cards": planted(
        ORDER,
        "Amber Birch",
        dawn(
            "for each captain in turn, put the top chart of that captain's deck into that captain's hand.",
            "each captain with 4 or more ___ gains 1 pearl.",
        ),
        "charts in their hand",
        "crates",
    ),
    "the top of a deck": planted(
        ORDER,
        "Amber Birch",
        "chart Reef\nchart Shoal\n"
        + rules(
            "Whenever a captain docks, put each Reef in their hand on top of their deck.",
            "Whenever a captain docks, put each Shoal in their hand on ___ their deck.",
        ),
        "top of",
        "the bottom of",
    ),
    "what happened earlier": planted(
        ORDER,
        "Amber Birch",
        rules(DUSK + "each captain who docked this day gains 2 crates.", DUSK + "each captain ___ 1 crate."),
        "loses",
        "gains",
    ),
    "the second time": planted(
        ORDER,
        "Amber Birch",
        rules(
            "The second time a captain docks each day, they gain 2 crates.",
            "Whenever a captain docks, they ___ 1 crate.",
        ),
        "lose",
        "gain",
    ),
    "a tagged event": planted(
        ORDER,
        "Amber Birch",
        rules(
            "If a captain would spring deep leaks, double it.", "If a captain would spring ___ leaks, reduce it by 1."
        ),
        "2 or more",
        "non-deep",
    ),
    "a shield that is spent for nothing": planted(
        ORDER,
        "Amber Birch",
        rules(WOULD + "reduce it by 2.", "If a captain with a sail would spring leaks, reduce it by 1___."),
        " and they lose 1 sail",
        "",
    ),
    "a card's lasting effect": planted(
        ORDER,
        "Amber Birch",
        rules(WOULD + "increase it by 1.")
        + "chart Birch:\n    Until the end of the day, if you would spring leaks, ___.\n",
        "double it",
        "increase it by 3",
    ),
    "a card in someone's watch": planted(
        ORDER,
        "Amber Birch",
        "flag Amber: At the start of your watch, gain 2 crates.\n"
        "flag Birch: At the ___ of your watch, lose all crates.\n",
        "start",
        "end",
    ),
    "two copies that share out a last token": planted(
        ORDER,
        "Amber",
        "flag Amber: At the start of each day, if the storm is at least 1, gain 1 pearl and ___.\n",
        "the game loses 1 storm",
        "gain 1 crate",
    ),
    "two lines of one card": planted(
        ORDER, "Amber", f"kraken Amber:\n    {DAWN}this gains 2 scars.\n    ___this loses 1 scar.\n", DAWN, DUSK
    ),
    "a third rule outside the players' choice": planted(
        ORDER,
        "Cedar",
        dawn(
            "each captain gains 2 crates.",
            "each captain gains crates equal to their crates.",
            "each captain gains 1 ___.",
        )
        + "order: Amber and Birch as the players choose\n",
        "crate",
        "pearl",
    ),
    "two who claim at once": planted(
        ORDER,
        "Amber",
        rules("As soon as a captain has 12 or more pearls, that captain becomes the admiral.")
        + "action {captain} shares: ___ gains 1 pearl.\n",
        "Each captain",
        "The captain",
    ),
    "a loop of three": planted(
        LOOP,
        "Amber Birch Cedar",
        rules(
            "Whenever a captain docks, they gain 1 crate.",
            "Whenever a captain gains crates, they spring 1 leak.",
            "Whenever a captain springs ___leaks, they dock.",
        ),
        "",
        "2 or more ",
    ),
    "a loop between two copies": planted(
        LOOP,
        "Amber",
        "flag Amber: ___ another captain gains crates, gain 1 crate.\n",
        "Whenever",
        "Once per day, whenever",
    ),
    "a loop that refunds its price": planted(
        LOOP,
        "Amber Birch",
        rules(
            "Whenever a captain docks, if they have 2 or more pearls, they lose 2 pearls and gain 1 crate.",
            "Whenever a captain gains crates, they gain ___ pearls. They dock.",
        ),
        "2",
        "1",
    ),
    "a loop past a far threshold": planted(
        LOOP, "Amber", rules("Whenever a captain with ___ docks, they dock."), "30 or more crates", "5 or more sails"
    ),
    "a loop of statuses": planted(
        LOOP,
        "Amber Birch",
        rules(
            "Whenever a captain becomes wanted, they stop being wanted.",
            "Whenever a captain stops being wanted, they become ___.",
        ),
        "wanted",
        "becalmed",
    ),
    "a loop that dwindles": planted(
        LOOP,
        "Amber",
        rules("Whenever a captain gains crates, they gain crates equal to ___."),
        "that much",
        "that much minus 1",
    ),
    "a loop that chance can leave": planted(
        LOOP, "Amber", rules("Whenever a captain docks, ___they dock."), "", "roll 1d6. If it is 4 or more, "
    ),
    "a tie on a card": planted(
        TIE, "Amber", "chart Amber: ___ captain with the most pearls loses 1 pearl.\n", "The", "Each", "A"
    ),
    "a tie among cards": planted(
        TIE,
        "Amber",
        rules(
            "Whenever a captain docks, if they have a chart in their hand, "
            "remove the chart in that captain's hand with the most worth___ from the game."
        ),
        "",
        ", then at random,",
    ),
    "a tie that changes nothing": planted(
        TIE,
        "Amber",
        dawn("the game gains storms equal to the ___ of the captain with the most crates."),
        "pearls",
        "crates",
    ),
    "a target that an action requires": planted(
        EMPTY,
        "",
        "define the prize: The diving kraken with the most scars, then at random.\n"
        "event {captain} casts a net: The prize gains 1 scar.\n"
        "action {captain} hunts:\n    requires: There is a ___kraken.\n    The captain casts a net.\n",
        "",
        "diving ",
    ),
    "none can be chosen": planted(
        FORBIDDEN,
        "Amber Birch",
        "chart Amber: A ___kraken gains 1 scar.\nrule Birch: Diving krakens can't be chosen.\n",
        "diving ",
        "",
    ),
    "a kind that protects itself": planted(
        FORBIDDEN,
        "Amber",
        "kind ghost is a captain:\n    This can't spring leaks.\n" + dawn("each ___ springs 1 leak."),
        "ghost",
        "captain",
    ),
    "a ban on only some who act": planted(
        FORBIDDEN,
        "Amber Birch",
        "event {captain} harpoons {kraken}: The kraken gains 1 scar.\n"
        + rules("Whenever a captain docks, they harpoon each kraken.", "___ can't harpoon krakens.")
        + "kind cadet is a captain\n",
        "Captains",
        "Cadets",
    ),
    "a card that allows": planted(
        PERMISSION,
        "Amber Birch",
        rules("Becalmed captains can't ram captains.") + "flag Birch: You can ram captains.\n___\n",
        "",
        "override: Birch beats Amber",
        "override: Amber beats flag",
    ),
    "a can on an event": planted(
        PERMISSION,
        "Amber Birch",
        rules("Wanted captains can't gain pearls.", "___ captains can gain pearls."),
        "Becalmed",
        "Non-wanted",
    ),
    "readings that differ at a cap": planted(
        CONTRADICTION,
        "Amber",
        f"rule Amber [log]: {DAWN}each captain gains 2 ___s. Each captain loses 1 ___.\n"
        f"rule Amber [map]: {DAWN}each captain gains 1 ___.\n",
        "sail",
        "crate",
    ),
    "readings of a ban": planted(
        CONTRADICTION,
        "Amber",
        "rule Amber [log]: Captains can't read charts whose worth is more than 3.\n"
        "rule Amber [map]: Captains can't read charts whose worth is at least ___.\nchart Reef: Gain 1 crate.\n",
        "3",
        "4",
    ),
    "a percentage in a replacement": planted(ROUNDING, "Amber", rules(WOULD + "halve it___."), "", ", rounded up"),
    "a third by way of a define": planted(
        ROUNDING,
        "Amber",
        "define {captain}'s share: The captain's crates divided by 3___.\n"
        + rules("Whenever a captain docks, they gain pearls equal to their share."),
        "",
        ", rounded down",
    ),
}
