title: Testament
description: A co-operative boss battler for four heroes, as its rulebook and FAQ describe it.
rules:
  - components.rules
  - setup.rules
  - round.rules
  - hero-turn.rules
  - damage.rules
  - mobs.rules
  - bosses.rules
  - threat.rules
  - intermission.rules
  - cards/*.rules
  - rulings/*.rules
options:
  house-rules:
    description: Settles what the book leaves open and invents the missing cards, so that a whole game can be played.
    rules: [house-rules/*.rules]
  extra-level-up:
    description: Easier. Heroes level up twice after each stage.
    rules: [options/extra-level-up.rules]
  weak-mobs:
    description: Easier. Stages 4 and 5 use the weak mobs.
    rules: [options/weak-mobs.rules]
  rank-one-revival:
    description: Easier. A downed hero of rank 1 can be revived.
    rules: [options/rank-one-revival.rules]
  fewer-level-ups:
    description: Harder. Heroes do not level up between stages.
    rules: [options/fewer-level-ups.rules]
  no-soul-actions:
    description: Harder. Soul actions are not allowed.
    rules: [options/no-soul-actions.rules]
  skip-tutorial:
    description: Skip Stage 0, take its intermission and start on Stage 1.
    rules: [options/skip-tutorial.rules]
