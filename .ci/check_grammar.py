"""Fail on a shift/reduce conflict or a collision of terminals, which Lark would otherwise settle silently."""

from pathlib import Path

import lark

grammar = Path(__file__).parent.parent / "dsl" / "grammar.lark"
lark.Lark(grammar.read_text(encoding="utf-8"), parser="lalr", lexer="basic", start="line", strict=True)
print("The grammar has no conflicts.")
