title: Gloamwood
description: A creature battler for two, with its cards in a workbook of three tabs.
use: [decks, turns, health]
rules: [rules.rules, saved-*.rules]
cards: [cards.xlsx]
