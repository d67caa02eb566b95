"""Listen on this computer's own address until interrupted."""

from __future__ import annotations

import errno
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from ...dsl.diagnostics import RulewrightError
from ..output.page import Page
from .bench import Bench
from .routes import create_app

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765


class _Quiet(WSGIRequestHandler):
    """Pages ask for news every second, which would bury the address."""

    # A connection that sends nothing does not keep its thread.
    timeout = 30

    def log(self, type: str, message: str, *args: object) -> None:
        pass


def _bind(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _bind(0)
        why = "another program is using it" if error.errno == errno.EADDRINUSE else "this user may not open it"
        raise RulewrightError(
            f"Port {port} cannot be used: {why}. Give another with --port, or leave --port out to get a free one."
        ) from None


@contextmanager
def listening(bench: Bench, port: int | None) -> Iterator[BaseWSGIServer]:
    # Werkzeug would end the program itself if it could not bind.
    with _bind(port) as bound:
        server = make_server(
            LOOPBACK, bound.getsockname()[1], create_app(bench), True, request_handler=_Quiet, fd=bound.fileno()
        )
    try:
        yield server
    finally:
        server.server_close()


def serve(game: str, options: Sequence[str], port: int | None, opens_browser: bool) -> int:
    with closing(Bench(game, options)) as bench, listening(bench, port) as server, suppress(KeyboardInterrupt):
        address, page = f"http://{LOOPBACK}:{server.port}/", Page(sys.stdout)
        if port is None and server.port != USUAL_PORT:
            page.say(f"Port {USUAL_PORT} is taken, so this uses another.")
        page.say(f"The workbench for {bench.title} is at ", (address, "bold"), wrap=False)
        page.say("It follows the game's files, and writes them only when you save. Press Ctrl+C to stop.")
        page.write()
        if opens_browser:
            # Some browsers hold on to their caller.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
    return 0
