"""Checks on a compiled game. Graphs nominate suspects here; the runtime confirms them."""
