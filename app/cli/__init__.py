"""The command line. `dispatch` reads the arguments, and each other module beside this one declares a few commands.

This one imports little, so that Ctrl-C is dealt with from the start.
"""

import gc
import io
import signal
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from time import monotonic

# `timeout` sends SIGTERM twice, and one that comes within this many seconds must not cut the report short.
_ECHO = 5


def run(arguments: Sequence[str], begin: Callable[[], None] = lambda: None) -> int:
    """Do what the arguments ask, and give the exit status. `begin` is called once they are read."""
    from ..system.failures import guarded
    from .dispatch import work_for

    def work() -> int:
        found = work_for(list(arguments))
        begin()
        return found()

    return guarded(work, as_json=("--format", "json") in pairwise(arguments) or "--format=json" in arguments)


class _Interrupts:
    """SIGTERM stops the work as Ctrl-C does. Either is held back until the work begins."""

    def __init__(self) -> None:
        # When each signal last came.
        self.heard: dict[int, float] = {}
        self._has_begun = False
        self._numbers = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
        for number in self._numbers:
            signal.signal(number, self._hear)

    def begin(self) -> None:
        self._has_begun = True
        if self.heard:
            raise KeyboardInterrupt

    def end(self, status: int) -> int:
        """The status to exit with, which names the signal if one stopped the work."""
        for number in self._numbers:
            signal.signal(number, signal.SIG_DFL)
        return 128 + next(iter(self.heard), signal.SIGINT) if status == 128 + signal.SIGINT else status

    def _hear(self, number: int, frame: object) -> None:
        is_echo = number == signal.SIGTERM and number in self.heard and monotonic() < self.heard[number] + _ECHO
        self.heard[number] = monotonic()
        if self._has_begun and not is_echo:
            raise KeyboardInterrupt


def main() -> None:
    interrupts = _Interrupts()
    # Compiling and exploring make many objects and few cycles, so frequent collections are wasted work.
    gc.set_threshold(200_000, 20, 20)
    # Either is None if it was closed before the program began.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = interrupts.end(run(sys.argv[1:], interrupts.begin))
    # Otherwise the last collection takes a large game apart, object by object, just before the process ends.
    gc.freeze()
    sys.exit(status)
