"""A game's own turns of phrase, with slots: `raise {what} {N} steps means raise {what} by {N}`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from .syntax import Token, Tokens

_BREAKS = (",", ";", ":", "(", ")", "<body>")
_Filled = dict[str, Tokens]


@dataclass(frozen=True)
class Frame:
    """`said` are keys, and `slots` those of them that stand for other words. A slot of one letter takes a number."""

    said: tuple[str, ...]
    meant: Tokens
    slots: frozenset[str]

    def applied(self, tokens: list[Token], keys: tuple[str, ...], is_number: Callable[[Token], bool]) -> list[Token]:
        """The tokens, with each use of the frame written out. A slot's words never run past a comma or a bracket."""
        if not {*self.said} - self.slots <= {*keys}:
            return tokens

        @cache
        def match(part: int, at: int) -> tuple[int, _Filled] | None:
            if part == len(self.said):
                return at, {}
            wanted = self.said[part]
            if wanted not in self.slots:
                return match(part + 1, at + 1) if keys[at : at + 1] == (wanted,) else None
            last = next((end for end in range(at, len(keys)) if keys[end] in _BREAKS), len(keys))
            if len(wanted) == len("{n}"):
                ends = [at + 1] if at < last and is_number(tokens[at]) else []
            else:
                ends = [*range(at + 1, last + 1)][-1 if part + 1 == len(self.said) else 0 :]
            for end in ends:
                if rest := match(part + 1, end):
                    return rest[0], {wanted: tuple(tokens[at:end]), **rest[1]}
            return None

        result: list[Token] = []
        at = 0
        while at < len(tokens):
            if (found := match(0, at)) is None:
                result.append(tokens[at])
                at += 1
                continue
            span = tokens[at].span.through(tokens[found[0] - 1].span)
            for word in self.meant:
                result += found[1].get(word.text.casefold(), (word._replace(span=span),))
            at = found[0]
        return result


def frame_of(said: Tokens, keys: tuple[str, ...], meant: Tokens) -> Frame | None:
    """Braces are a slot where both sides have them and there are words around; elsewhere they are an icon."""
    slots = {each.text.casefold() for each in said if each.sort == "braces"} & {each.text.casefold() for each in meant}
    return Frame(keys, meant, frozenset(slots)) if slots and any(each.sort != "braces" for each in said) else None
