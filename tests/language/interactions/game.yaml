title: Interactions
description: A game for tests, of how cards bear on one another.
rules:
  [world.rules, batches.rules, control.rules, departures.rules, endings.rules, grants.rules, lapsing.rules, picking.rules, results.rules, spending.rules]
