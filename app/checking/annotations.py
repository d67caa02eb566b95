"""Findings for machines that annotate files: SARIF 2.1.0, and GitHub Actions' workflow commands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from ...compiler.checks.codes import CODES
from ...dsl.sources import GUESSED, Sources
from ..output.page import printable
from ..output.results import CheckReport, Finding, Location
from .reports import where

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def in_own_files(report: CheckReport, sources: Sources) -> CheckReport:
    """Libraries and guessed words are in no repository, so a finding is moved to the game's own text."""
    foreign = {*sources.libraries, GUESSED}
    home = Location(next(each for each in sources.paths if each not in foreign), 1, 1, 2, "")

    def moved(finding: Finding) -> Finding:
        own = tuple(place for place in finding.locations if place.file not in foreign)
        others = (f"See {place.file}:{place.line}." for place in finding.locations if place.file in sources.libraries)
        return replace(finding, locations=own or (home,), message="\n".join([finding.message, *others]))

    return replace(report, findings=tuple(map(moved, report.findings)))


def _line(place: Location) -> int:
    return max(place.file_line or place.line, 1)


def _told(finding: Finding) -> str:
    witness = f"Witness:\n{finding.witness.rstrip()}" if finding.witness else ""
    cells = (f"In {where(place)}." for place in finding.locations if place.heading is not None)
    return "\n".join(filter(None, (finding.message, *cells, finding.hint, witness)))


def _end(place: Location) -> int:
    return max(place.end_column, place.column + 1)


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces mark arguments and square brackets mark links."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("[", "\\[").replace("]", "\\]")}


def _location(place: Location) -> dict[str, object]:
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": _line(place), "startColumn": max(place.column, 1), "endColumn": _end(place)}
    # A cell's columns are not the file's.
    region = region if place.heading is None else {"startLine": _line(place)}
    named = {"message": _message(place.rule)} if place.rule else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}, **named}


def sarif(report: CheckReport, summary: str) -> dict[str, object]:
    codes = sorted({finding.code for finding in report.findings})
    rules = [{"id": code, "shortDescription": {"text": CODES.get(code, code)}} for code in codes]
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": codes.index(finding.code),
            "level": finding.severity,
            "message": _message(_told(finding)),
            "locations": [_location(place) for place in finding.locations[:1]],
            "relatedLocations": [{"id": at, **_location(place)} for at, place in enumerate(finding.locations[1:], 1)],
            "properties": {"status": finding.status, "rules": finding.rules, "witness": finding.witness},
        }
        for finding in report.findings
    ]
    notice = {"level": "note", "message": _message(summary)}
    run = {
        "tool": {"driver": {"name": "Rulewright", "version": version("rulewright"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _command(level: str, text: str, **properties: object) -> str:
    def escaped(value: object) -> str:
        return "%0A".join(map(printable, str(value).replace("%", "%25").split("\n")))

    pairs = (f"{key}={escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{level} {','.join(pairs)}::{escaped(text)}"


def github(report: CheckReport, summary: str) -> Iterator[str]:
    for finding in report.findings:
        at: dict[str, object] = {}
        for place in finding.locations[:1]:
            columns = {"col": place.column, "endColumn": _end(place)} if place.heading is None else {}
            at = {"file": place.file, "line": _line(place), **columns}
        others = (f"Also at {place.file}:{_line(place)}" for place in finding.locations[1:])
        level = "notice" if finding.severity == "note" else finding.severity
        yield _command(level, "\n".join([_told(finding), *others]), **at, title=finding.code)
    yield _command("notice", summary, title="Rulewright")
