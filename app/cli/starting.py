"""The arguments of the command that starts a game."""
