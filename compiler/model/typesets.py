"""Types as sets of ids. A kind with thousands of cards is one shared set, and what is worked out from it is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import Any

_LARGE = 200


def shared(ids: Iterable[str]) -> frozenset[str]:
    ids = ids if isinstance(ids, frozenset) else frozenset(ids)
    return ids if len(ids) < _LARGE or isinstance(ids, _Large) else _the_one(ids)


def any_of(types: Iterable[frozenset[str]]) -> frozenset[str]:
    """The type that covers them all."""
    return reduce(or_, types, frozenset[str]())


@lru_cache(maxsize=64)
def _the_one(ids: frozenset[str]) -> frozenset[str]:
    return _Large(ids)


def _remembered(operation: Callable[[Any, Any], Any], is_quick_if_small: bool = False) -> Any:
    @lru_cache(maxsize=64)
    def known(first: frozenset[str], second: frozenset[str]) -> Any:
        result = operation(first, second)
        return shared(result) if isinstance(result, frozenset) else result

    def method(first: frozenset[str], second: Any) -> Any:
        is_worthwhile = isinstance(second, frozenset) and not (is_quick_if_small and len(second) < _LARGE)
        return known(first, second) if is_worthwhile else operation(first, second)

    return method


class _Large(frozenset[str]):
    __slots__ = ()
    __and__ = __rand__ = _remembered(frozenset.__and__, is_quick_if_small=True)
    __or__ = __ror__ = _remembered(frozenset.__or__)
    __sub__ = _remembered(frozenset.__sub__)
    __le__ = _remembered(frozenset.__le__, is_quick_if_small=True)
    __lt__ = _remembered(frozenset.__lt__, is_quick_if_small=True)
    __ge__ = _remembered(frozenset.__ge__, is_quick_if_small=True)
    __hash__ = frozenset.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other or frozenset.__eq__(self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared, (frozenset(self),)

    def __repr__(self) -> str:
        return f"<{len(self)} kinds, {hash(self)}>"
