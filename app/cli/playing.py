"""The arguments of the commands that play whole games."""
