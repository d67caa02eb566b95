"""Work out what a game's unknown words are from how its cards use them. Start at `search.draft_terms`."""
