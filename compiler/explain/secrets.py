"""Read back hidden information: faces, secret choosers, and who knows what."""

from __future__ import annotations

from ..model import ir
from ..model.trees import find, rewrite
from .words import Predicate, Reader, wording

_KNOWN = {"seen": "among those seen by", "visible": "visible to", "located": "in a place known to"}


def sight(test: ir.Sight, r: Reader) -> Predicate:
    if test.how in _KNOWN:
        return Predicate(test.items, "be", f"{_KNOWN[test.how]} {r.whole(test.viewer)}")
    return Predicate(test.items, "be", test.how.replace(" ", "-"), True)


def openly(act: ir.Act) -> tuple[ir.Act, str]:
    """The act with none of its choices in secret, and the words that say that they are."""
    if not (secret := find(ir.InSecret, act)):
        return act, ""
    return rewrite(act, lambda part: part.who if isinstance(part, ir.InSecret) else None), secret[0].manner


@wording(ir.InSecret)
def _in_secret(node: ir.InSecret, r: Reader) -> str:
    return f"{r.tight(node.who)} {node.manner}"
