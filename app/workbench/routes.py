"""The requests that the pages make. They are private: no route takes a path, and only `Saves` writes."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, NotFound

from ...dsl.diagnostics import RulewrightError
from ..editing.fixes import conventions, rewordings, settlements
from ..output.encoding import to_json
from .bench import Bench
from .bodies import Body, any_card, card, change, finding, get, question, rulebook, term
from .guards import harden, need_own_page, refuse_strangers
from .jobs import JobError
from .saves import Saves
from .simulating import choices_in, settings_in
from .workers import as_job_error

MOST_BYTES = 2_000_000
# These change the game's files, or the drafts.
_WRITING = ("save", "undo", "keep", "rulebook")


def _topic(name: str) -> str:
    """A newer job overtakes only those of its own tab."""
    return f"{name} {request.headers.get('X-Tab', '')[:40]}"


def _fixes(body: Body) -> object:
    if "conventions" in body:
        return conventions([each for each in get(body, "conventions", list) if isinstance(each, str) and each])
    found = finding(body)
    return [*(fix for fix, _ in rewordings(found)), *settlements(found)]


def _jobs(bench: Bench) -> dict[str, Callable[[Body], object]]:
    saves = Saves(bench)

    def read(job: str, *arguments: object, is_typing: bool = False) -> object:
        return bench.reader.do(bench.edition, job, *arguments, topic=_topic(job) if is_typing else "")

    def run(job: str, *arguments: object) -> object:
        return bench.runner.do(bench.edition, job, *arguments, topic=_topic("run"))

    def look_closely(job: str, *arguments: object) -> object:
        """It runs the rules, but does not overtake a question that is open behind the card."""
        return bench.runner.do(bench.edition, job, *arguments, topic=_topic(job))

    def cards(body: Body) -> object:
        warned: set[str] = set()
        with suppress(JobError):
            if report := bench.report("check"):
                warned = {name for each in report.findings if each.severity != "note" for name in each.rules}
        wanted = (get(body, key, str) for key in ("group", "words", "kind", "only"))
        return read("cards", *wanted, get(body, "start", int), warned)

    def complete(body: Body) -> object:
        text, sort, earlier = (get(body, key, str) for key in ("text", "sort", "earlier"))
        return read("complete", text, sort, earlier, any_card(body), is_typing=True)

    def graph(body: Body) -> object:
        report, at = bench.report("check"), get(body, "finding", int)
        if report is None or not 0 <= at < len(report.findings):
            raise NotFound("The game has changed, and is being checked again.")
        # Red is then for this finding alone.
        return read("graph", replace(report, findings=(report.findings[at],)))

    def stop(body: Body) -> None:
        bench.runner.overtake(_topic("run"))

    return {
        "status": lambda body: bench.status() | {"saved": saves.latest()},
        "report": lambda body: bench.report(get(body, "name", str)),
        "overview": lambda body: read("overview"),
        "cards": cards,
        "card": lambda body: read("card", get(body, "id", str)),
        "at-work": lambda body: look_closely("at_work", get(body, "name", str), get(body, "sort", str)),
        "questions": lambda body: look_closely("questions", get(body, "name", str)),
        "example": lambda body: read("example"),
        "rows": lambda body: read("rows", get(body, "text", str)),
        "complete": complete,
        "proof-card": lambda body: read("proof_card", card(body), is_typing=True),
        "proof-question": lambda body: read("proof_question", *question(body), is_typing=True),
        "try": lambda body: run("try_card", card(body)),
        "conflicts": lambda body: run("conflicts", card(body)),
        "ask": lambda body: run("ask", *question(body)),
        "question": lambda body: run("question", get(body, "text", str), any_card(body)),
        "search": lambda body: read("search", get(body, "text", str), is_typing=True),
        "film": lambda body: run("film", *question(body), get(body, "outcome", int)),
        "ruling": lambda body: run("ruling", *question(body)),
        "graph": graph,
        "stop": stop,
        "bots": lambda body: choices_in(bench.edition),
        "simulate": lambda body: bench.simulator.start(bench.edition, settings_in(body)),
        "simulation": lambda body: bench.simulator.status(),
        "simulation-stop": lambda body: bench.simulator.stop(),
        "fixes": _fixes,
        "words": lambda body: read("words", any_card(body)),
        "lesson": lambda body: read("lesson", get(body, "word", str), get(body, "was", str, ""), any_card(body)),
        "trial": lambda body: read("trial", term(body), get(body, "was", str, ""), any_card(body), is_typing=True),
        "draft-rest": lambda body: read("draft_rest"),
        "rulebook": lambda body: bench.use_rulebook(rulebook(body)),
        "plan": lambda body: saves.plan([*map(change, get(body, "changes", list))]),
        "save": lambda body: saves.save(get(body, "ticket", str), get(body, "drafts", dict, {})),
        "undo": lambda body: saves.undo(get(body, "ticket", str)),
        "drafts": lambda body: bench.shelf.drafts(),
        "keep": lambda body: bench.shelf.keep(get(body, "drafts", dict)),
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
        if name in _WRITING:
            need_own_page()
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

    app.register_error_handler(RulewrightError, lambda error: unfinished(as_job_error(error)))

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        too_long = f"That is too much text. The workbench takes {MOST_BYTES:,} bytes at a time."
        return _json({"error": too_long if error.code == 413 else error.description}, error.code or 500)

    return app
