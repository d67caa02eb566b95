"""Show a simulation, or one game of it, in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len

from ..output.page import Page
from .layout import Section
from .replays import Replay
from .results import SimulationReport
from .sections import headline, parts
from .simulation import Advance

_MOST_ROWS, _MOST_ITEMS = 40, 30


@contextmanager
def progress_bar() -> Iterator[Callable[[Advance], None]]:
    """Only a terminal gets one. It is drawn between games, since a thread of its own would rule out forking."""
    if not sys.stderr.isatty():
        yield lambda reached: None
        return
    from time import monotonic

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(file=sys.stderr), auto_refresh=False, transient=True) as progress:
        tasks, drawn = dict[str, TaskID](), monotonic()

        def advance(reached: Advance) -> None:
            nonlocal drawn
            if reached.stage not in tasks:
                for task in tasks.values():
                    progress.remove_task(task)
                tasks.clear()
                tasks[reached.stage] = progress.add_task(reached.stage, total=reached.total)
            progress.update(tasks[reached.stage], completed=reached.done)
            if monotonic() - drawn > 0.1:
                progress.refresh()
                drawn = monotonic()

        yield advance


def _table(page: Page, section: Section) -> None:
    table = [section.header, *(row.cells for row in section.rows[:_MOST_ROWS])]
    sizes = [[cell_len(page.shown(cell)) for cell in cells] for cells in table]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    for at, cells in enumerate(table):
        padded = (cell + " " * (width - size) for cell, size, width in zip(cells, sizes[at], widths, strict=True))
        page.say(("  ".join(padded), "" if at else "dim"), lead="  ", wrap=False)
    if more := section.rows[_MOST_ROWS:]:
        page.say(f"There are {len(more):,} more in the HTML and JSON reports.", lead="  ")


def show_report(page: Page, title: str, report: SimulationReport, command: str) -> None:
    page.say((headline(title, report), "bold"))
    for heading, sections in parts(report, command):
        page.gap()
        if heading:
            page.say((f"== {heading} ==", "bold"))
        for section in sections:
            page.gap()
            page.say((section.title, "bold"))
            if section.rows:
                _table(page, section)
            if section.items:
                more = len(section.items) - _MOST_ITEMS
                page.say("; ".join([*section.items[:_MOST_ITEMS], *[f"and {more:,} more"] * (more > 0)]), lead="  ")
            for paragraph in section.text:
                page.say(paragraph, lead="  ", wrap="--replay" not in paragraph)


def show_replay(page: Page, title: str, replay: Replay) -> None:
    seats = "; ".join(f"{seat} is {bot}" for seat, bot in replay.seats.items())
    page.say((f"{title}: game {replay.number} of seed {replay.seed}" + (f" ({seats})." if seats else "."), "bold"))
    page.gap()
    for step in replay.trace:
        page.say(step.text, (f"  {step.file}:{step.line}" if step.file else "", "dim"), lead="  ")
    page.gap()
    for line in replay.state:
        page.say(line)
    page.gap()
    for reason in dict.fromkeys(replay.stuck):
        page.say(reason, lead=("Stuck: ", "bold yellow"))
    page.say(replay.result + (f", since {replay.stopped}" if replay.stopped else ""), lead=("Result: ", "bold"))
