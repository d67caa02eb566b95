title: Big Money match
description: Two buying strategies in a small deck-builder, as pyminion plays them.
rules: [deckbuilder.rules]
