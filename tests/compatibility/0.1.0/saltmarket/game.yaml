title: Saltmarket
description: A deck-builder for two, with its cards in a CSV file.
rules: [rules.rules, saved-*.rules]
cards:
  - file: cards.csv
    name: Name
    kind: Type
    copies: Qty
    numbers: {cost: Cost, points: Points}
    text: [Text]
    newlines: stops
