"""Putting labelled text where its label has "..."."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...dsl.syntax import Line, Token, Tokens
from ..model import ir
from ..model.trees import find, rewrite, sequence, steps
from .lines import Group, is_an_amendment

HOLE = "the labelled text"


def with_hole_filled(around: ir.Effect, effect: ir.Effect, about: str) -> ir.Effect:
    def fill(node: ir.Node) -> ir.Node | None:
        if isinstance(node, ir.Attempt) and node.effect == ir.Gap(HOLE):
            whole = any(each.instead for each in find(ir.Adjust, effect))
            return replace(node, effect=effect, whole=node.whole or whole, about=about)
        return effect if node == ir.Gap(HOLE) else None

    # "When you buy this" says who "you" is before anyone is asked.
    first, *rest = steps(effect) or (effect,)
    if isinstance(first, ir.Let) and first.var == "you":
        return sequence([first, with_hole_filled(around, sequence(rest), about)])
    return rewrite(around, fill)


def _is_one_sentence(lines: Group) -> bool:
    return len(lines) == 1 and len(lines[0].sentences) == 1 and not lines[0].children and not lines[0].split()


def _is_one_line(lines: Group) -> bool:
    return (
        len(lines) == 1
        and not lines[0].children
        and {":"}.isdisjoint(token.text for token in lines[0].tokens)
        and bool(lines[0].sentences)
    )


def says_instead(lines: Group) -> bool:
    return bool(lines) and is_an_amendment(lines)


def fill_holes(line: Line, labelled: Group) -> Iterator[Line]:
    if [token.sort for token in line.tokens] == ["ellipsis"]:
        yield from labelled
        return
    sentences: list[Tokens] = []
    for sentence in line.sentences:
        current: list[Token] = []
        for index, token in enumerate(sentence):
            if token.sort != "ellipsis":
                current.append(token)
            elif _is_one_sentence(labelled) and (says_instead(labelled) or (not index and sentence[1:])):
                current += labelled[0].tokens
            elif _is_one_line(labelled) and not index and sentence[1:] and sentence[1].text[0].isupper():
                # What comes after is then part of the same trigger, if it is one.
                sentences += labelled[0].sentences[:-1]
                current += labelled[0].sentences[-1]
            else:
                current.append(Token("body", "", token.span, labelled))
            # An ellipsis serves as its own full stop before a capital.
            if token.sort == "ellipsis" and sentence[index + 1 :] and sentence[index + 1].text[0].isupper():
                sentences.append(tuple(current))
                current = []
        sentences.append(tuple(current))
    children = tuple(filled for child in line.children for filled in fill_holes(child, labelled))
    yield replace(line, sentences=tuple(sentences), children=children)
