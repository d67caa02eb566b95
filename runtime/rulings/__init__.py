"""Run a ruling: its situation, its verdict, and how each outcome came about."""
