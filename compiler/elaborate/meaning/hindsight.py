"""How things stood before the sentence just gone: "if it was already dazed", "if you had no coins"."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.program import GAME_ITEM
from ...model.trees import contains, find, names_needed, names_read, negate
from ..references import claim
from ..routes import takes_out_of_play
from ..scope import NotMeantError, Scope, Subject, builder, has_word, mismatch


def _all_depart(events: list[str], s: Scope) -> bool:
    return bool(events) and all(takes_out_of_play(name, s) for name in events)


@builder
def as_it_was(p: Parse, s: Scope) -> ir.Expr:
    def build() -> ir.Expr:
        with s.setting(subject=Subject(p["things"], s.draft)):
            return s.value(p.get("qualities") or p["holdings"])

    test = negate(claim(s, build)) if p.arg else claim(s, build)
    # What kind of thing it is never changes.
    is_timeless = not contains(test, ir.Attribute, ir.Field, ir.Call, ir.Contents, ir.Parts)
    is_now = s.previous is None and not has_word(p, "was", "had", "did")
    # What has left play is read as it last was.
    heard = (name.removeprefix("#event ") for m in s.mentions if m.word == "the event" for name in m.type)
    is_now = is_now or (s.previous is None and not s.replacing and _all_depart([*heard], s))
    if s.tests_first or is_now or (is_timeless and all(each.anywhere for each in find(ir.All, test))):
        return test
    if s.marks is None:
        raise NotMeantError
    if names_needed(test) - names_read(s.previous) - {"you"}:
        hint = "Put this straight after the sentence that changes it."
        raise mismatch(p, f"'{p.text}' does not say when that was.", hint)
    s.marks.append(ir.Let(s.fresh(), ir.Count(ir.Filter(GAME_ITEM, s.fresh(), test)), span=p.span))
    return ir.Compare(">=", ir.Var(s.marks[-1].var), ir.ONE)
