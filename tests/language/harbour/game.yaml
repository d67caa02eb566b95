title: Harbour
description: A game for tests. Each option holds the cards and rulings of one topic.
rules: [world.rules]
options:
  amounts: {rules: [amounts-wordings.rules, amounts-rounding-and-counting.rules]}
  batches: {rules: [batches.rules]}
  combinations: {rules: [combinations-events.rules, combinations-subjects.rules, combinations-conditions-and-counts.rules]}
  conditions: {rules: [conditions-comparisons.rules, conditions-things-and-turns.rules]}
  costs: {rules: [costs.rules]}
  definitions: {rules: [definitions.rules]}
  dice: {rules: [dice.rules]}
  effects: {rules: [effects-changes.rules, effects-control.rules]}
  interplay: {rules: [interplay-captains.rules, interplay-cards-and-periods.rules]}
  labels: {rules: [labels.rules]}
  lasting: {rules: [lasting-modifiers.rules, lasting-endings-and-grants.rules]}
  loops: {rules: [loops.rules]}
  phrasings: {rules: [phrasings-effects.rules, phrasings-standing-text-and-history.rules]}
  references: {rules: [references.rules]}
  replacements: {rules: [replacements-amounts.rules, replacements-bans-and-limits.rules]}
  selectors: {rules: [selectors-picks.rules, selectors-piles-and-history.rules]}
  triggers: {rules: [triggers-events.rules, triggers-limits-and-timing.rules]}
  zones: {rules: [zones.rules]}
