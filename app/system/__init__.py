"""Dealings with the operating system: child processes, and how the program ends."""
