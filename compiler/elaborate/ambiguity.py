"""Show each meaning of a sentence that has several, in words that could replace it if there are any."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from ...dsl.diagnostics import TextError, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Tokens, span_of, spell
from ..explain.nouns import Nouns, plural_of
from ..explain.readback import Setting, read_back
from ..explain.sameness import meaning
from ..explain.words import Name, Step, Style, outline
from ..model import ir
from ..model.trees import sequence
from .scope import Scope

_MOST_SHOWN = 3
_is_trying = ContextVar("is_trying", default=False)
Resolve = Callable[[Tokens, str, Scope], Any]


def ambiguity(tokens: Tokens, options: Sequence[Sequence[object]], s: Scope, resolve: Resolve) -> TextError:
    """Each option is what one reading fixes beforehand, and then its meaning."""
    if _is_trying.get():
        return problem("ambiguous-text", "This has more than one meaning.", span_of(tokens))
    options = options[:_MOST_SHOWN]
    shown = [_rewording(each, tokens, s, resolve) for each in options]
    hint = "Write whichever is meant: each compiles as it stands."
    if not all(shown) or len({*shown}) < len(shown):
        known = {mention.value: mention.word for mention in s.mentions}
        shown = [read_back(each, s.program, known) for each in options]
        hint = "Reword it, or split it into sentences, so that only one of them fits."
    meanings = " ".join(f"({index}) {text}" for index, text in enumerate(shown, 1))
    return problem("ambiguous-text", f"'{spell(tokens)}' has more than one meaning: {meanings}", span_of(tokens), hint)


def _names(s: Scope) -> dict[ir.Expr, Name]:
    nouns, names = Nouns(s.program), dict[ir.Expr, Name]()
    for mention in (each for each in s.mentions if each.type <= s.program.things):
        noun, plural = nouns.common_noun(mention.type), s.is_plural(mention)
        names[mention.value] = Name(f"those {plural_of(noun)}" if plural else f"that {noun}", mention.type, plural)
    names |= {
        x.value: Name(x.word if x.word[0].isupper() else f"the {x.word}", x.type, x.plural) for x in s.names.values()
    }
    return names | {x.value: Name(x.word, x.type) for x in (s.this, s.you) if x and x.value in (ir.THIS, ir.YOU)}


def _rewording(option: Sequence[object], tokens: Tokens, s: Scope, resolve: Resolve) -> str:
    """Plain sentences that have just this meaning where the ambiguous one stands; or nothing."""
    effects = [each for each in option if isinstance(each, ir.Effect)]
    if len(effects) < len(option):
        return ""
    whole, setting = sequence(effects), Setting(s.program, _names(s), s.words.lexicon)
    wanted, token = meaning([whole], s.program, setting.given), _is_trying.set(True)
    try:
        for style in (Style(), Style(brackets=True), Style(names=True, brackets=True)):
            steps = setting.read([whole], lambda r, trees: r.steps(*trees), style)
            text = " ".join(outline(Step(_on_one_line(step)) for step in steps))
            with suppress(TextError):
                if meaning([_compiled(text, tokens, s, resolve)], s.program, setting.given) == wanted:
                    return text
    finally:
        _is_trying.reset(token)
    return ""


def _on_one_line(step: Step) -> str:
    inner = ", then ".join(map(_on_one_line, step.inner))
    if step.text.endswith("may do this"):
        return f"{step.text} ({inner})"
    inner = f"do this ({inner})" if step.inner[1:] else inner
    return f"{step.text}, {inner}" if inner else step.text


def _compiled(text: str, tokens: Tokens, s: Scope, resolve: Resolve) -> ir.Effect:
    twin, effects = s.fork(), []
    for sentence in parse_line(text, tokens[0].span).sentences:
        with twin.setting(subject=None, rest=()):
            effects.append(resolve(sentence, "sentence", twin))
        twin.sentence += 1
    return sequence(effects)
