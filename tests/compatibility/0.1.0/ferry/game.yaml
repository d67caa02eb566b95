title: Ferry
description: A small race, with an option and an order that is left open.
rules: [ferry.rules, saved-*.rules]
options:
  storm:
    description: Crossing costs more.
    rules: [storm.rules]
