"""Effects that last: making them, and ending them."""

from __future__ import annotations

from itertools import count

from ..compiler import ir
from .attributes import whole
from .narration import sentence, show
from .run import Run
from .state import EffectRef, Env, Lasting, Period, freeze


def prepare(run: Run, text: ir.Lasting, env: Env) -> Lasting:
    machine, duration = run.machine, text.duration
    starts = max(0, whole(run, machine.value(duration.starts)(run, env), text.span))
    subject = machine.value(duration.subject)(run, env) if duration.subject else None
    depth = run.world.depth(duration.period) if duration.period else 0
    captured = freeze(env, machine.captured(text))
    return Lasting(id(text), captured, *run.context[:2], starts, subject, depth, duration.dormant and starts > 0)


def begin(run: Run, made: Lasting) -> None:
    refs = (EffectRef(made.text, made.env, copy) for copy in count())
    run.world.lasting[next(ref for ref in refs if ref not in run.world.lasting)] = made
    run.dirty = True


def finish(run: Run, ref: EffectRef, lapses: bool = True) -> None:
    """When the time of a "becomes X until ..." `lapses`, its thing may stop being X."""
    if made := run.world.lasting.pop(ref, None):
        text = run.machine.lasting[ref.text].text[0]
        if lapses and isinstance(text, ir.Modifier) and (held := dict(made.env).get("#held")):
            run.world.memory[("lapsed",)] = (*run.world.memory.get(("lapsed",), ()), (held[0], text.name))
        run.dirty = True
        run.say(lambda: sentence(f"{show(run, ref)} ends"), run.machine.lasting[ref.text].span)


def shed(run: Run, thing: str, status: str | None = None) -> None:
    """Take off a thing all that was put on it for a time, or only what holds one status on it."""
    for ref, made in [*run.world.lasting.items()]:
        text = run.machine.lasting[ref.text]
        holds = [
            each for each in text.text if isinstance(each, ir.Modifier) and (each.name, each.amount) == (status, ir.ONE)
        ]
        if (status and len(holds) < len(text.text)) or not any(
            thing in value for name, value in made.env if name in text.targets
        ):
            continue
        env = tuple(
            (name, tuple(each for each in value if each != thing) if name in text.targets else value)
            for name, value in made.env
        )
        if any(value for name, value in env if name in text.targets):
            run.world.lasting[ref] = made._replace(env=env)
        else:
            finish(run, ref, lapses=False)


def at_edge(run: Run, period: Period, edge: str, depth: int) -> None:
    for ref, made in [*run.world.lasting.items()]:
        duration = run.machine.lasting[ref.text].duration
        if duration.period != period.name or (made.subject is not None and not set(made.subject) & set(period.subject)):
            continue
        if edge == "start" and made.starts:
            made = made._replace(starts=made.starts - 1, depth=depth, dormant=made.dormant and made.starts > 1)
            run.world.lasting[ref] = made
        if edge == duration.edge and not made.starts and (depth <= made.depth or not made.depth):
            finish(run, ref)


def expired(run: Run) -> list[EffectRef]:
    """The effects whose "until" has come true."""
    tests = ((ref, made, run.machine.lasting[ref.text].duration.until) for ref, made in [*run.world.lasting.items()])
    return [ref for ref, made, test in tests if test and run.machine.value(test)(run, dict(made.env))]
