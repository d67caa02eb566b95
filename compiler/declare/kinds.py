"""Kinds and cards: what things are, and which are kinds of which."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...dsl.diagnostics import Diagnostic, Span, TextError, problem
from ...dsl.syntax import Token, Tokens, span_of, spell, split_on
from ...dsl.words import number_value
from ..english.hints import did_you_mean
from ..english.phrases import Phrase
from ..english.vocabulary import Keys, Noun, Vocabulary
from ..model.program import EFFECT, GAME, GAME_ID, Block, Kind, Type, card_id
from ..model.typesets import any_of, shared
from .blocks import SORTS, Entry, inline_tokens, name_of, need_name, plain_name

# Each way to say how many there are, with whether it gives a least and a most.
_COUNTS = {
    f"{shape} of them": ends
    for ends, shapes in {
        (True, True): ("#", "exactly #", "# to #", "# - #"),
        (False, True): ("up to #", "at most #"),
        (True, False): ("# or more", "at least #"),
    }.items()
    for shape in shapes
}
_MANY = 10**9


def duplicate(name: str, span: Span, first: Span, hint: str = "Rename one of them.") -> TextError:
    message = f"'{name}' is already declared, at {first}."
    return TextError(Diagnostic("duplicate-name", message, span, hint, related=(first,)))


def _is_word(token: Token) -> bool:
    return token.sort in ("word", "non")


class Kinds:
    """The kinds as they are being declared, by the keys of their names."""

    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self.program = words.program
        self.by_keys: dict[Keys, Kind] = {}
        self.program.kinds[GAME_ID] = Kind(GAME_ID, GAME_ID, Block("kind", "the game", Span("", 0, 0, 0)), type=GAME)

    def add(self, kind: Kind, name: str, span: Span) -> None:
        keys = self.words.keys(name)
        if not keys:
            raise problem("syntax", f"'{name}' has no word in it that text could name it by.", span, "Rename it.")
        if first := self.by_keys.get(keys):
            raise duplicate(name, span, first.block.span)
        self.by_keys[keys] = self.program.kinds[kind.id] = kind

    def declare(self, entry: Entry) -> Kind:
        head, *options = split_on(entry.head, ",")
        entry.block.name = plain_name(entry, split_on(head, "is")[0], "kind player:")
        kind = Kind(entry.block.name, entry.block.name, entry.block)
        self.add(kind, kind.name, entry.block.span)
        for option in options:
            numbers = [value for token in option if isinstance(value := number_value(token), int)]
            shape = " ".join("#" if number_value(token) is not None else token.text.lower() for token in option)
            if shape not in _COUNTS or len(numbers) != shape.count("#") or numbers != sorted(numbers):
                hint = "After the name come 'is a KIND and a KIND' and then ', 2 to 4 of them'."
                raise problem("syntax", "This is not something that a kind can say.", span_of(option or head), hint)
            least, most = _COUNTS[shape]
            kind.count = numbers[0] * least, numbers[-1] if most else _MANY
        return kind

    def set_parents(self, entry: Entry, kind: Kind) -> None:
        _, *after = split_on(split_on(entry.head, ",")[0], "is")
        if len(after) > 1 or after == [()]:
            raise problem(
                "syntax", "This header does not say what it is a kind of.", entry.block.span, "Write 'is a KIND'."
            )
        kind.parents += tuple(parent.id for parent in self.listed(after[0])) if after else ()

    def listed(self, tokens: Tokens) -> list[Kind]:
        """The kinds in "a player or a visitor"."""
        pieces = [
            piece[self.words.lexicon.key(piece[0]) == "a" :] for piece in split_on(tokens, "and", "or", ",") if piece
        ]
        return [self.named(piece or tokens) for piece in pieces or [tokens]]

    def named(self, tokens: Tokens) -> Kind:
        if kind := self.by_keys.get(self.words.keys(name_of(tokens))):
            return kind
        names = (kind.name for kind in self.by_keys.values())
        hint = did_you_mean(spell(tokens), names, f"Declare it with 'kind {spell(tokens)}'.")
        raise problem("unknown-word", f"There is no kind called '{spell(tokens)}'.", span_of(tokens), hint)

    def type_of(self, tokens: Tokens) -> Type:
        if self.words.keys(tokens) in (("thing",), ("a", "thing")) and ("thing",) not in self.by_keys:
            return self.program.things
        return any_of(kind.type for kind in self.listed(tokens))

    def kind_of_card(self, head: Tokens) -> tuple[Kind, Tokens] | None:
        for size in range(len(head) - 1, 0, -1):
            kind = self.by_keys.get(self.words.keys(head[:size]))
            if kind and not kind.is_card:
                return kind, head[size:]
        return None

    def declare_card(self, entry: Entry) -> Kind:
        found = self.kind_of_card(entry.head)
        if found is None:
            entry.block.sort = "unknown"
            word = entry.head[0] if entry.head else None
            known = [*SORTS, *(kind.name for kind in self.by_keys.values() if not kind.is_card)]
            if word is None or self.words.keys(entry.head) in self.by_keys:
                raise problem(
                    "syntax", "This line starts no block.", entry.block.span, "Write 'KIND Name:' for a card."
                )
            advice = f"If it is text, indent it under its block. If it is a card, declare 'kind {word.text}'."
            message = f"'{word.text}' is not a kind, and starts no other block."
            raise problem("unknown-word", message, word.span, did_you_mean(word.text, known, advice))
        entry.block.name = need_name(entry, found[1], "spell Firebolt:")
        card = Kind(card_id(entry.block.name), entry.block.name, entry.block, (found[0].id,))
        self.add(card, card.name, entry.block.span)
        return card

    def read_card_fields(self, entry: Entry, card: Kind) -> None:
        for line in entry.take("also"):
            card.parents += tuple(kind.id for kind in self.listed(inline_tokens(line)))
        for line in entry.take("alias"):
            for alias in filter(None, split_on(inline_tokens(line), ",")):
                self.add(card, name_of(alias), line.span)
                card.aliases += (name_of(alias),)
        for line in entry.take("copies"):
            tokens = inline_tokens(line)
            if len(tokens) != 1 or not isinstance(copies := number_value(tokens[0]), int):
                raise problem(
                    "type-mismatch", "'copies:' takes a whole number.", line.span, "Write it as in 'copies: 3'."
                )
            card.copies = copies

    def close(self) -> Iterable[tuple[Block, TextError]]:
        """Work out each kind's type and add it to the grammar. Gives any that are kinds of themselves."""
        kinds, faults = self.program.kinds, list[tuple[Block, TextError]]()
        for kind in kinds.values():
            kind.ancestors = self.ancestors(kind.parents)
            if kind.id in kind.ancestors or any(kinds[parent].is_card for parent in kind.parents):
                message = f"'{kind.name}' is a kind of {'itself' if kind.id in kind.ancestors else 'a card'}."
                faults.append(
                    (kind.block, problem("circular-definition", message, kind.block.span, "Change an 'is a'."))
                )
                kind.parents = kind.ancestors = ()
        below: dict[str, set[str]] = {name: {name} for name in kinds}
        for kind in kinds.values():
            for ancestor in kind.ancestors:
                below[ancestor].add(kind.id)
        minted = set(self.words.minted.values())
        for kind in kinds.values():
            kind.type = shared(below[kind.id])
            noun = Noun("kind", kind.id, kind.type, proper=kind.is_card or kind.is_name)
            for name in (kind.name, *kind.aliases) if kind.id != GAME_ID and kind.id not in minted else ():
                # A card called "7" or "!!!" is named only in quotation marks.
                if not kind.is_card or name.isalpha() or any(map(_is_word, self.words.tokens(name))):
                    self.words.add_noun(name, noun)
                if kind.is_card or kind.is_name:
                    self.words.grammar.add(Phrase("noun", (f'"{name}"'.casefold(),), "leaf", noun, own=True))
        for name, noun in (("thing", Noun("kind", "", self.program.things)), ("effect", Noun("effect", "", EFFECT))):
            if (name,) not in self.by_keys:
                self.words.add_noun(name, noun)
        return faults

    def ancestors(self, parents: Sequence[str]) -> tuple[str, ...]:
        found = list(dict.fromkeys(parents))
        for name in found:
            found += [parent for parent in self.program.kinds[name].parents if parent not in found]
        return tuple(found)
