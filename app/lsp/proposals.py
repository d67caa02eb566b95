"""Completion in a rules file: work out what sort of text the cursor is in, from the lines above it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ...compiler.declare.blocks import ATTRIBUTES, BASES, SORTS
from ...compiler.model.program import Program
from ...dsl.libraries import library_names
from ..editing import completion
from ..editing.completion import Completer, Completion

# The fields of each sort of block, besides those that any block may have.
FIELDS = {
    "ruling": (
        *("given", "when", "choosing", "rolling", "then", "possibly", "chance", "average"),
        *("refused", "stops", "prefer", "convention", "answer"),
    ),
    "card": ("copies", "alias", "also"),
    "event": ("tags", "called"),
    "action": ("requires", "cost", "lasts", "tags", "called"),
    "period": ("phases", "steps"),
    "label": ("cost",),
    "define": ("by",),
    "waive": ("reason",),
}
_ANYWHERE = ("source", "id", "basis")
# The sort of text in a block's body, and in a field.
_BODIES = dict.fromkeys(("card", "kind", "keyword", "label"), "card")
_BODIES |= dict.fromkeys(("event", "to", "action", "period", "policy"), "effect")
_BODIES |= {name: name for name in ("rule", "define", "order", "override", "prefer", "convention")} | {
    "situation": "given"
}
_VALUES = {"possibly": "then", "chance": "then", "average": "then", "requires": "condition", "cost": "effect"}
_VALUES |= {"by": "amount", "convention": "point"}
_FIELD = re.compile(r"\s*((?:chance|average)(?= )|[\w ]+?(?=\s*:))[^:]*:", re.IGNORECASE)
# Slots and quoted names may have colons of their own.
_HEADER = re.compile(r'(?:\{[^{}]*\}|["“][^"”]*["”]|[^:{"“])*:')


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _words(texts: Iterable[str], line: str, kind: completion.Kind) -> list[Completion]:
    typed = re.split(r"[^\w-]", line)[-1]
    start = len(line) - len(typed)
    return [Completion(text, start, kind) for text in texts if text.casefold().startswith(typed.casefold())]


def _kinds(program: Program) -> list[str]:
    return [kind.name for kind in program.kinds.values() if not kind.is_card and kind.block.span.file]


def _in_header(line: str, program: Program) -> list[Completion]:
    kinds = _kinds(program)
    if re.fullmatch(r"((replace|extend) +)?\w*", line, re.IGNORECASE):
        return [*_words((*SORTS, "replace", "extend"), line, "word"), *_words(kinds, line, "kind")]
    if changed := re.fullmatch(r"((?:replace|extend) +(\w+) +|(override) +)(.*)", line, re.IGNORECASE):
        sort = changed[2].lower() if changed[2] and changed[2].lower() in SORTS else "card"
        names = dict.fromkeys(block.title for block in program.blocks if block.sort == sort)
        typed = changed[4].casefold()
        found = [Completion(name, changed.end(1), "card") for name in names if name.casefold().startswith(typed)]
        if found and sort not in ("event", "to", "action", "define"):
            return found
    if re.search(r"\{[^}]*$", line):
        return _words((*kinds, "number"), line, "kind")
    return _words(kinds, line, "kind") if re.search(r"\b(an?|of|to|for) +\w*$", line, re.IGNORECASE) else []


def _fields(body: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each line's text, after the field that it starts with or stands under."""
    field, margin = "", 0
    for line in body:
        found = _FIELD.match(line)
        if not field or _indent(line) <= margin:
            field, margin = found[1].lower() if found else "", _indent(line)
            line = line[found.end() :] if found else line
        yield field, line


def propose(lines: Sequence[str], program: Program, completer: Completer) -> list[Completion]:
    """`lines` are a file's, up to the cursor. Each completion's `start` is an index into the last."""
    line = lines[-1]
    if line.lstrip().startswith("#"):
        return []
    written = [each for each in lines[:-1] if each.strip() and not each.lstrip().startswith("#")] + [line]
    top = next((at for at in reversed(range(len(written))) if not written[at][:1].isspace()), None)
    if top is None:
        return []
    header, *body = written[top:]
    colon = _HEADER.match(header)
    if not body and not colon:
        return _in_header(line, program)
    word = re.sub(r"^(replace|extend) +", "", header.lower()).replace(":", " ").partition(" ")[0]
    if word == "basis":
        return _words(BASES, line, "word")
    if word == "use":
        return _words(library_names(), line, "keyword")
    sort = word if word in SORTS and not re.match(r"override +[^\s:]", header.lower()) else "card"
    inline = header[colon.end() :] if colon else ""
    body = [inline, *body] if inline.strip() or not body else body
    found = _in_body(header, sort, body, program, completer)
    shift = len(line) - len(body[-1])
    return [Completion(each.text, each.start + shift, each.kind, each.detail) for each in found]


def _in_body(header: str, sort: str, body: list[str], program: Program, completer: Completer) -> list[Completion]:
    *above, (field, _) = fielded = list(_fields(body))
    line = body[-1]
    numbers = [name for name, each in program.attributes.items() if each.sort == "number"]
    numbers = numbers if sort in ("card", "kind") else []
    if field == "printed":
        return []
    if field == "basis":
        return _words(BASES, line, "word")
    if field == "also":
        return _words(_kinds(program), line, "kind")
    if sort == "kind" and line.split()[1:] and line.split()[0].lower() in ATTRIBUTES:
        return _in_header(line, program)
    own = (*FIELDS.get(sort, ()), *_ANYWHERE)
    if field in own:
        text = _VALUES.get(field, field)
    else:
        text = "amount" if field in map(str.lower, numbers) else _BODIES.get(sort, "")
    earlier = [header, *body[:-1]]
    if sort in ("ruling", "situation"):
        earlier = [said for name, said in above if name == "given" or (sort == "situation" and not name)]
    found: list[Completion] = []
    if text in completion.SORTS:
        # A line that follows a comma goes on with the same sentence.
        lead = fielded[-2][1].rstrip() + "\n" if above and fielded[-2][1].rstrip().endswith(",") else ""
        said = lead + fielded[-1][1]
        offered = completer.complete(said, len(said), text, "\n".join(earlier))
        found = [Completion(each.text, each.start + len(line) - len(said), each.kind, each.detail) for each in offered]
    if not field and re.fullmatch(r"\s*\w*", line):
        starts = [*(f"{name}:" for name in numbers), *ATTRIBUTES * (sort == "kind")]
        starts += [name if name in ("chance", "average") else f"{name}:" for name in own]
        fields = _words(starts, line, "attribute")
        # Fields are written in lower case, and sentences are not.
        return [*fields, *found] if line.strip().islower() else [*found, *fields]
    return found
