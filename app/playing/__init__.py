"""Whole games: simulated by bots, or played in the terminal."""
