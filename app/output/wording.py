"""Small pieces of English that several reports share."""

from __future__ import annotations

from fractions import Fraction


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def odds(chance: Fraction) -> str:
    """A chance as a fraction, if that is short enough to read, and as a percentage that never rounds to a certainty."""
    if chance.denominator == 1:
        return f"{chance * 100}%"
    percent = f"{float(chance * 100):.3g}%"
    if percent == "100%":
        percent = "over 99.9%"
    elif chance < Fraction(1, 10**5):
        percent = "under 0.001%"
    elif Fraction(percent[:-1]) != chance * 100:
        percent = f"about {percent}"
    return f"{chance} ({percent})" if chance.denominator < 10**9 else percent
