title: "Arena: The Contest - The Elder Dragon"
description: A boss fight on a square grid, from the Special Quest sheet and the boss card.
rules:
  - arena.rules
  - turn.rules
  - combat.rules
  - dragon.rules
  - attacks.rules
  - situations.rules
  - rulings/*.rules
options:
  house-rules:
    description: Invented heroes, map, totems, spells and endings, and an answer to each open point.
    rules:
      - house-rules/*.rules
