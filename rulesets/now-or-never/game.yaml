title: Now or Never
description: The standard game, from a one-page summary of its rules.
rules:
  - pieces.rules
  - setup.rules
  - flow.rules
  - specialists.rules
  - hero.rules
  - fights.rules
  - town.rules
  - anytime.rules
  - situations.rules
  - rulings/*.rules
options:
  house-rules:
    description: An invented map, cards and scoring, and an answer to each open point.
    rules:
      - house-rules/*.rules
