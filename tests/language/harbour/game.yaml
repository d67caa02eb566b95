title: Harbour
description: A game for tests. Each option holds the cards and rulings of one topic.
rules: [world.rules]
options:
  amounts: {rules: [amounts-1.rules, amounts-2.rules]}
  batches: {rules: [batches.rules]}
  combinations: {rules: [combinations-1.rules, combinations-2.rules, combinations-3.rules]}
  conditions: {rules: [conditions-1.rules, conditions-2.rules]}
  costs: {rules: [costs.rules]}
  definitions: {rules: [definitions.rules]}
  dice: {rules: [dice.rules]}
  effects: {rules: [effects-1.rules, effects-2.rules]}
  interplay: {rules: [interplay-1.rules, interplay-2.rules]}
  labels: {rules: [labels.rules]}
  lasting: {rules: [lasting-1.rules, lasting-2.rules]}
  loops: {rules: [loops.rules]}
  phrasings: {rules: [phrasings-1.rules, phrasings-2.rules]}
  references: {rules: [references.rules]}
  replacements: {rules: [replacements-1.rules, replacements-2.rules]}
  selectors: {rules: [selectors-1.rules, selectors-2.rules]}
  triggers: {rules: [triggers-1.rules, triggers-2.rules]}
  zones: {rules: [zones.rules]}
