"""What `diff` and `faq` do once their arguments are read. Each writes its report and returns the exit status."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ..checking.checks import chosen_codes
from ..loaded import LoadedGame
from ..output.encoding import as_data, to_json
from ..output.page import Page
from ..output.saving import need_new, save_or_print
from ..output.wording import count
from .comparison import compare
from .faq import build_faq
from .publishing import as_html, as_markdown
from .report import show_comparison
from .versions import read_versions

_FORM_OF_SUFFIX = {".html": "html", ".htm": "html", ".json": "json"}
_FORM_OF_SUFFIX |= dict.fromkeys(("", ".md", ".markdown", ".txt"), "markdown")


def diff(
    old: str, new: str, options: Sequence[str], as_json: bool, select: Sequence[str] | None, ignore: Sequence[str]
) -> int:
    # A wrong code is refused before the slow work rather than after it.
    chosen_codes(select, ignore)
    with read_versions(old, new, options) as versions:
        comparison = compare(*versions, select, ignore)
    if as_json:
        print(to_json({"ok": comparison.ok, "changed": comparison.changed, **as_data(comparison)}), flush=True)
    else:
        page = Page(sys.stdout)
        show_comparison(page, comparison)
        page.write()
    return 0 if comparison.ok else 1


def faq(name: str, options: Sequence[str], form: str | None, file: str | None) -> int:
    if file is not None:
        need_new(file)
    form = form or _FORM_OF_SUFFIX.get(Path(file or "").suffix.lower())
    if form is None:
        raise RulewrightError(f"{file} does not end in .md, .html or .json. Rename it, or give --format.")
    found = build_faq(LoadedGame(name, options), tuple(options))
    if form == "json":
        text = to_json({"ok": found.ok, **as_data(found)}) + "\n"
    else:
        text = as_html(found) if form == "html" else as_markdown(found)
    save_or_print(file, text)
    statuses, page = Counter(each.status for each in found.rulings), Page(sys.stderr)
    warnings = list(found.warnings)
    if withheld := statuses["failed"] + statuses["inconclusive"]:
        warnings.append(f"The FAQ gives no answer for {count(withheld, 'ruling')} that did not pass. Run 'test'.")
    for warning in warnings if form != "json" else ():
        page.say(warning, lead=("warning: ", "bold yellow"))
    if file is not None:
        page.say(f"Wrote {count(len(found.rulings), 'question')} to {file}.")
    page.write()
    return 0 if found.ok else 1
