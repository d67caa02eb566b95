title: "DarkQuest: The Card Game"
description: A co-operative card game in which 1 to 5 Villagers clear a tomb of Minions.
rules:
  - pieces.rules
  - flow.rules
  - cards.rules
  - surge.rules
  - actions.rules
  - endings.rules
options:
  house-rules:
    description: Settles what the book leaves open and supplies cards, dice and weapons, so that a game can be played out.
    rules:
      - house/*.rules
      - saved-*.rules
