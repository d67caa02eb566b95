"""Which words in brackets only remind the reader, and which are rules that must not be passed over."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from ...dsl.diagnostics import Diagnostic, unread
from ...dsl.syntax import Token, Tokens, spell
from ...dsl.words import stem
from ..model.program import Block
from .vocabulary import Vocabulary

# A remark that starts so changes what its sentence means.
_NARROWING = re.compile(
    r"from|of|in|on|with|without|except|excluding|other|only|but|unless|if|or|not|up|at|to|for|per|until"
    r"|that|which|who|whose|wherever|even|then|and|round(ed|ing)?"
    r"|ignoring|doubled?|twice|half|plus|minus"
)
_RULE = re.compile(
    r"(?i)(limit:? |only |max\.? )?(once|twice|\w+ times) (per|each|a) \w+( only)?"
    r"|(chosen |picked )?(at random|randomly)|(max|maximum|min|minimum|limit|up to|at most)\b[\w.: ]* \d+( \w+){0,3}"
)
_VERBS = (
    "draw|discard|gain|lose|deal|choose|destroy|put|give|add|return|take|pay|play|restore|reveal|shuffle|search"
    "|remove|move|exile|trash|sacrifice|spend|skip|repeat|round|ignore|reduce|increase|double|roll|look|get|cost"
)
# Words of a phrase's name that are no term of the game's own.
_COMMON = f"{_VERBS}|a|an|the|n|x|to|from|of|in|into|on|at|for|with|by|is|has|and|or|their|card|hand|deck|turn"
_GOES_ON = re.compile(r"(?i)\((then|also|and|but|or|otherwise|afterwards?|in addition|additionally|except|unless)\b")
_ORDER = re.compile(rf"(?i)\((you (may|must) )?({_VERBS}) ")
_BINDING = re.compile(
    r"(?i)\d|n't|\b(if|unless|when|only|not|no|cannot|may|must|instead|each|per|once|twice|double\w*)\b"
)
_POINTS = re.compile(r"(?i)\((see|e\.g|i\.e|for example|example|page|p)\b")


def _sets_a_rule(aside: str) -> bool:
    return bool(_RULE.fullmatch(aside.strip("(.) ")))


def is_remark(tokens: Sequence[Token]) -> bool:
    words = [token.text.lower() for token in tokens if token.sort == "word"]
    words = words[1:] if re.match(r"(?i)\(that( is|'s| means)\b", spell(tokens)) else words
    if (
        len(words) < 2
        or _NARROWING.fullmatch(words[0])
        or {"random", "randomly", "instead", "chooses", "choice"} & {*words}
    ):
        return False
    return not _sets_a_rule(spell(tokens))


def is_foreign(remark: Sequence[Token], words: Vocabulary) -> bool:
    """Whether it has a word that the game does not know, and no number, test or order."""
    text = spell(remark)
    if _ORDER.match(text) or _GOES_ON.match(text) or _BINDING.search(text):
        return False
    keys = (words.lexicon.key(token) for token in words.lexicon.expand(remark) if token.sort == "word")
    return any(key not in words.grammar.spellings and key not in words.grammar.variant_words for key in keys)


def without_remarks(
    tokens: Tokens, accepts: Callable[[Sequence[Token]], bool] = bool
) -> tuple[Tokens, list[str]] | None:
    """The sentence without its remarks in brackets, and those, if it has any."""
    kept: list[Token] = []
    remarks: list[str] = []
    for token in tokens:
        kept.append(token)
        start = next((at for at in reversed(range(len(kept))) if kept[at].text == "("), None)
        if token.text == ")" and start and is_remark(kept[start:]) and accepts(kept[start:]):
            remarks.append(spell(kept[start:]))
            del kept[start:]
    return (tuple(kept), remarks) if remarks else None


def rules_in_brackets(words: Vocabulary, libraries: Collection[str]) -> Iterator[Diagnostic]:
    """A warning for each reminder that its writer may expect to hold."""
    blocks = words.program.blocks
    plain = {*map(stem, _COMMON.split("|")), *(stem(each.name) for each in blocks if each.sort == "kind")}
    keywords = {stem(word) for each in blocks if each.sort == "keyword" for word in each.name.split()[:1]}
    deeds = _stems(" ".join(each.name for each in blocks if each.sort == "to")) - plain
    terms = _stems(" ".join(each.name for each in blocks if each.sort in ("define", "event", "label"))) - plain
    terms |= {stem(each.name) for each in words.program.attributes.values() if each.sort == "status"}

    def is_rule(aside: str, before: str, block: Block) -> bool:
        if _sets_a_rule(aside) or _GOES_ON.match(aside):
            return True
        if block.sort not in ("card", "rule") or not block.understood or _POINTS.match(aside):
            return False
        said = _stems(before)
        return not (said & (keywords | deeds) or _stems(aside) & (keywords | (said & terms)))

    for block in blocks:
        if not block.reminders or block.sort == "ruling" or block.span.file in libraries:
            continue
        text = ""
        for line in (each for top in block.lines for each in top.walk()):
            for aside in (each for each in block.reminders if each in line.text):
                sentences = re.split(r"[.!:] ", f"{text} {line.text.partition(aside)[0]}".strip())
                # A remark within a sentence is a reminder by the game's own convention, unless it gives an order.
                is_inline = aside not in line.reminders and aside.startswith("(")
                is_unsettled = is_inline and "asides" not in words.conventions.settled
                if is_unsettled or (
                    (aside in line.reminders or _ORDER.match(aside)) and is_rule(aside, sentences[-1], block)
                ):
                    message = f"'{aside}' may be a rule, but text in brackets is not run."
                    hint = f"Take the brackets away. If it only reminds, add 'waive: unread in {block.name}'."
                    yield unread(message, line.span, hint, (block.name,))
            text = f"{line.text.rstrip('.')}."


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[^\W\d]+", text.lower())}
