title: Market
description: A game for tests, in the idiom of printed deck-building cards.
rules: [world.rules, cards.rules, handling.rules, looking.rules]
