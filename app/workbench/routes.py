"""The requests that the pages make. They are private: no route takes a path, and none writes."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, NotFound

from ..output.encoding import to_json
from .bench import Bench
from .guards import harden, refuse_strangers
from .jobs import Card, JobError, Row

MOST_BYTES = 200_000
_T = TypeVar("_T")
Body = dict[str, Any]


def _get(body: object, key: str, sort: type[_T]) -> _T:
    value = body.get(key) if isinstance(body, dict) else None
    if not isinstance(value, sort):
        raise BadRequest(f"The request needs '{key}', of type {sort.__name__}.")
    return value


def _card(body: Body) -> Card:
    return Card(*(_get(body.get("card"), key, str) for key in ("kind", "name", "text")))


def _any_card(body: Body) -> Card | None:
    return _card(body) if body.get("card") else None


def _question(body: Body) -> tuple[tuple[Row, ...], Card | None]:
    rows = (Row(_get(row, "field", str), _get(row, "text", str)) for row in _get(body, "rows", list))
    return tuple(rows), _any_card(body)


def _jobs(bench: Bench) -> dict[str, Callable[[Body], object]]:
    def read(job: str, *arguments: object, is_typing: bool = False) -> object:
        return bench.reader.do(bench.edition, job, *arguments, topic=job if is_typing else "")

    def run(job: str, *arguments: object) -> object:
        return bench.runner.do(bench.edition, job, *arguments, topic="run")

    def cards(body: Body) -> object:
        warned: set[str] = set()
        with suppress(JobError):
            if report := bench.report("check"):
                warned = {name for each in report.findings if each.severity != "note" for name in each.rules}
        wanted = (_get(body, key, str) for key in ("group", "words", "kind", "only"))
        return read("cards", *wanted, _get(body, "start", int), warned)

    def complete(body: Body) -> object:
        text, sort, earlier = (_get(body, key, str) for key in ("text", "sort", "earlier"))
        return read("complete", text, sort, earlier, _any_card(body), is_typing=True)

    def graph(body: Body) -> object:
        report, at = bench.report("check"), _get(body, "finding", int)
        if report is None or not 0 <= at < len(report.findings):
            raise NotFound("The game has changed, and is being checked again.")
        # Red is then for this finding alone.
        return read("graph", replace(report, findings=(report.findings[at],)))

    def stop(body: Body) -> None:
        bench.runner.overtake("run")

    return {
        "status": lambda body: bench.status(),
        "report": lambda body: bench.report(_get(body, "name", str)),
        "overview": lambda body: read("overview"),
        "cards": cards,
        "card": lambda body: read("card", _get(body, "id", str)),
        "example": lambda body: read("example"),
        "rows": lambda body: read("rows", _get(body, "text", str)),
        "complete": complete,
        "proof-card": lambda body: read("proof_card", _card(body), is_typing=True),
        "proof-question": lambda body: read("proof_question", *_question(body), is_typing=True),
        "try": lambda body: run("try_card", _card(body)),
        "conflicts": lambda body: run("conflicts", _card(body)),
        "ask": lambda body: run("ask", *_question(body)),
        "film": lambda body: run("film", *_question(body), _get(body, "outcome", int)),
        "ruling": lambda body: run("ruling", *_question(body)),
        "graph": graph,
        "stop": stop,
    }


def _json(data: object, status: int = 200) -> Response:
    return Response(to_json(data), status, mimetype="application/json")


def create_app(bench: Bench) -> Flask:
    # Windows takes these from its registry, which is often wrong, and a browser then refuses the file.
    for suffix, sort in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
        mimetypes.add_type(sort, suffix)
    app, jobs = Flask(__name__), _jobs(bench)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.before_request(refuse_strangers)
    app.after_request(harden)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    # Only POST, and only JSON: no link, image or form on another site can send that.
    @app.post("/api/<name>")
    def api(name: str) -> Response:
        if name not in jobs:
            raise NotFound
        try:
            body = request.get_json()
        except RecursionError:
            body = None
        if not isinstance(body, dict):
            raise BadRequest("The request must be a JSON object.")
        return _json(jobs[name](body))

    @app.errorhandler(JobError)
    def unfinished(error: JobError) -> Response:
        return _json({"error": error.message}, error.status)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        too_long = f"That is too much text. The workbench takes {MOST_BYTES:,} bytes at a time."
        return _json({"error": too_long if error.code == 413 else error.description}, error.code or 500)

    return app
