"""The search for conflicts, in a process of its own: it can take many seconds, and the next keystroke must stop it."""

from __future__ import annotations

import asyncio
import gc
import os
import pickle
import sys
from contextlib import suppress

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import Sources
from ..loaded import LoadedGame
from ..results import Finding


async def all_findings(sources: Sources) -> tuple[Finding, ...]:
    # With -P, no file in the user's folder is taken for a module.
    command = (sys.executable, "-P", "-m", __name__)
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        out, err = await process.communicate(pickle.dumps(sources))
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise RulewrightError(err.decode(errors="replace").strip().rpartition("\n")[2] or "It was stopped.")
    findings: tuple[Finding, ...] = pickle.loads(out)
    return findings


def _main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    gc.set_threshold(200_000, 20, 20)
    sources: Sources = pickle.load(sys.stdin.buffer)
    pickle.dump(LoadedGame("the game", (), sources).check().findings, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
