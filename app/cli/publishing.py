"""The arguments of the commands that report on a game for others."""
