"""Put steps and jumps together into code."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..compiler import ir
from ..compiler.trees import names_needed, names_read
from .machine import Machine, Value
from .run import Code, Frame, Instruction, Run


@dataclass
class Label:
    at: int = -1


class Assembler:
    def __init__(self, machine: Machine, needed: Iterable[str] = ()) -> None:
        self.machine = machine
        self.code = Code()
        # The names that some step reads. Nothing is recorded under any other.
        self.needed = set(needed)
        self._flow: list[tuple[frozenset[str], frozenset[str], list[Label], bool]] = []
        self._names = 0
        self.assigned: set[str] = set()

    def name(self) -> str:
        self._names += 1
        return f"#{self._names}"

    def emit(
        self,
        step: Instruction,
        *reads: ir.Node | str | None,
        sets: Iterable[str] = (),
        jumps: Iterable[Label] = (),
        falls: bool = True,
    ) -> None:
        names = names_needed(*(each for each in reads if not isinstance(each, str))) | {
            each for each in reads if isinstance(each, str)
        }
        self.code.steps.append(step)
        self._flow.append((frozenset(names), frozenset(sets), [*jumps], falls))

    def here(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.at = len(self.code.steps)
        return label

    def jump(self, label: Label) -> None:
        def step(run: Run, frame: Frame) -> None:
            frame.pc = label.at

        self.emit(step, jumps=[label], falls=False)

    def jump_unless(self, test: Value, label: Label, *reads: ir.Node | str | None) -> None:
        def step(run: Run, frame: Frame) -> None:
            if not test(run, frame.env):
                frame.pc = label.at

        self.emit(step, *reads, jumps=[label])

    def assign(self, var: str, value: Value, *reads: ir.Node | str | None) -> None:
        def step(run: Run, frame: Frame) -> None:
            frame.env[var] = value(run, frame.env)

        self.assigned.add(var)
        self.emit(step, *reads, sets=[var])

    def finish(self) -> Code:
        self.code.flow = [
            (reads, sets, [label.at for label in jumps] + [at + 1] * falls)
            for at, (reads, sets, jumps, falls) in enumerate(self._flow)
        ]
        return self.code


def assembled(machine: Machine, build: Callable[[Assembler], None], *nodes: ir.Node) -> Code:
    a = Assembler(machine, names_read(*nodes))
    build(a)
    return a.finish()
