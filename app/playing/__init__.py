"""Whole games: simulated by bots, or played in the terminal."""

# The turns of one simulated game, unless more are asked for.
MAX_TURNS = 1000
