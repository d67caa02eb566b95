title: Defiance
description: A homebrew role-playing combat system of Hope, attribute charges, Agonies and Essence.
rules:
  - characters.rules
  - time.rules
  - combat.rules
  - hope.rules
  - desperation.rules
  - essence.rules
  - attributes.rules
  - defiance.rules
  - rulings/*.rules
options:
  house-rules:
    description: Settles what the book leaves open and supplies a party, weapons and enemies, so that a chapter can be played out.
    rules:
      - house/*.rules
