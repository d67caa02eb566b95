"""How the nodes of the IR are declared."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[_T]) -> type[_T]:
    """A dataclass that is frozen for the type checker alone.

    `frozen=True` compiles six methods and a docstring for each class, which took a tenth of a question's time.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(eq=False, repr=False)(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: self.__class__ is other.__class__ and key(self) == key(other)
    made.__hash__ = lambda self: hash(key(self))
    shown = ", ".join(f"{each.name}={{0.{each.name}!r}}" for each in fields(made) if each.repr)
    made.__repr__ = lambda self: f"{cls.__qualname__}({shown.format(self)})"
    return cls
