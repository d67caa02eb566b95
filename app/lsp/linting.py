"""The search for conflicts, in a process of its own: it can take many seconds, and the next keystroke must stop it."""

from __future__ import annotations

import asyncio
import os
from contextlib import closing

from ...dsl.sources import Sources
from ..loaded import LoadedGame
from ..output.results import Finding
from ..system.processes import Child


async def all_findings(sources: Sources) -> tuple[Finding, ...]:
    with closing(Child()) as child:
        return await asyncio.wrap_future(child.submit(_search, sources))


def _search(sources: Sources) -> tuple[Finding, ...]:
    if hasattr(os, "nice"):
        os.nice(10)
    return LoadedGame("the game", (), sources).check().findings
