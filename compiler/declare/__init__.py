"""Headers and card tables to kinds, attributes, verbs and a lexicon."""
