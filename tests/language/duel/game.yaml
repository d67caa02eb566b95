title: Duel
description: A game for tests, in the idiom of printed creature cards.
rules: [world.rules, gifts.rules, making.rules, events.rules, hindsight.rules, timing.rules, limits.rules]
