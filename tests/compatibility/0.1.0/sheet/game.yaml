title: sheet
use: [decks, health, turns]
rules: [vocabulary.rules, rulings.rules]
cards:
  - file: cards.csv
    name: Name
    kind: Type
    copies: Qty
    numbers: {cost: Cost}
    text: [Text]
    # A line break is taken to end an ability. If it only wraps the text, set newlines: wraps
