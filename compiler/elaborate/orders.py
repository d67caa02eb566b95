"""`order:`, `override:` and `prefer:`.

In the two graphs here, a vertex is the name of a rule, card, kind, keyword or label. An edge from A to B says that
A goes before B, or that A beats B.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from ...dsl.diagnostics import Diagnostic, Span, problem
from ...dsl.syntax import Tokens, span_of, spell
from ..declare.blocks import Entry, name_of
from ..declare.lexicon import statements
from ..english.hints import did_you_mean
from ..english.vocabulary import Keys, Vocabulary
from ..model.abilities import LAYERS
from ..model.program import Block, Tiebreak
from .references import thing
from .resolve import resolve
from .scope import Scope

_Edges = dict[tuple[str, str], tuple[Block, Span]]
_HOW: dict[str, Literal["choice", "seat", "position", "oldest", "newest"]] = {
    "as the players choose": "choice",
    "in any order": "choice",
    "as the affected player chooses": "choice",
    "oldest first": "oldest",
    "by age": "oldest",
    "in timestamp order": "oldest",
    "newest first": "newest",
    "by seat": "seat",
    "in seat order": "seat",
    "in turn order": "seat",
    "by position": "position",
    "from left to right": "position",
}
_ORDER_HINT = "Write 'A, then B', 'A and B as the players choose', 'A by seat', 'A first' or 'otherwise by seat'."


class OrderReader:
    def __init__(self, words: Vocabulary) -> None:
        self.words, self.orders = words, words.program.orders
        named = [block for block in words.program.blocks if block.sort in ("rule", "card", "kind", "keyword", "label")]
        self.names: dict[Keys, str] = {words.keys(name[1:]): name for name in LAYERS.values()}
        self.names |= {words.keys(block.name): block.name for block in named}
        self.longest = max(map(len, self.names), default=1)
        self.before: _Edges = {}
        self.beats: _Edges = {}
        # Each name that is said to go "first" or "last", with that word.
        self.ends: _Edges = {}

    def _name(self, tokens: Tokens, at: int) -> tuple[str, int]:
        """The longest name that starts here, and where it ends."""
        for end in range(min(len(tokens), at + self.longest), at, -1):
            if name := self.names.get(self.words.keys(name_of(tokens[at:end]))):
                return name, end
        stops = (end for end in range(at + 1, len(tokens)) if tokens[end].text.lower() in (",", "then", "and", "beats"))
        words = tokens[at : next(stops, len(tokens))]
        if not words:
            raise problem("syntax", "A name is missing here.", tokens[-1].span, _ORDER_HINT)
        hint = did_you_mean(spell(words), self.names.values(), "Name a rule, card, kind, keyword or label.")
        raise problem("unknown-word", f"Nothing is called '{spell(words)}'.", span_of(words), hint)

    def _group(self, entry: Entry, tokens: Tokens, at: int) -> tuple[list[str], int]:
        names = []
        while True:
            name, at = self._name(tokens, at)
            names.append(name)
            self.orders.stated.setdefault(name, []).append(entry.block)
            words = [token.text.lower() for token in tokens[at : at + 2]]
            if words[:1] not in (["and"], [","]) or "then" in words:
                return names, at
            at += 1 + (words == [",", "and"])

    def _tiebreak(self, entry: Entry, tokens: Tokens, at: int, names: Iterable[str]) -> int:
        text = [token.text.lower() for token in tokens[at:]]
        phrase = next((phrase for phrase in _HOW if text[: len(phrase.split())] == phrase.split()), None)
        if (
            phrase is None
            and text[:1] == ["as"]
            and (end := next((x for x, y in enumerate(text) if y[:6] == "choose"), 0))
        ):
            chooser = resolve(tokens[at + 1 : at + end], "things", Scope(self.words, entry.block), thing)
            self.orders.tiebreaks += (Tiebreak(frozenset(names), "choice", chooser, span_of(tokens)),)
            return at + end + 1
        if phrase is None:
            return at
        at, first = at + len(phrase.split()), None
        rest = [token.text.lower() for token in tokens[at:]]
        lead = next(
            (lead for lead in (["from"], [",", "starting", "with"], ["starting", "with"]) if rest[: len(lead)] == lead),
            None,
        )
        if lead and _HOW[phrase] == "seat" and rest[len(lead) :]:
            end = at + rest.index("then") - (rest[rest.index("then") - 1] == ",") if "then" in rest else len(tokens)
            first = resolve(tokens[at + len(lead) : end], "things", Scope(self.words, entry.block), thing)
            at = end
        tiebreak = Tiebreak(frozenset(names), _HOW[phrase], first, span_of(tokens), "affected" in phrase)
        self.orders.tiebreaks += (tiebreak,)
        return at

    def read_order(self, entry: Entry) -> None:
        for tokens, _ in statements(entry):
            words = [token.text.lower() for token in tokens]
            if words[0] == "otherwise":
                at = self._tiebreak(entry, tokens, 1 + (words[1:2] == [","]), ())
                at = at if at > 2 else 0
            else:
                at = self._tiebreak(entry, tokens, 0, ()) or self._chain(entry, tokens, words)
            if at < len(tokens):
                raise problem(
                    "no-phrase", f"'{spell(tokens[at:])}' does not state an order.", span_of(tokens[at:]), _ORDER_HINT
                )

    def _chain(self, entry: Entry, tokens: Tokens, words: list[str]) -> int:
        earlier: list[str] = []
        at, flipped = 0, False
        while True:
            group, end = self._group(entry, tokens, at)
            at = self._tiebreak(entry, tokens, end, group)
            for pair in ((first, second) for first in earlier for second in group):
                self.before[pair[::-1] if flipped else pair] = entry.block, span_of(tokens)
            if not earlier and words[at:] in (["first"], ["last"]):
                setattr(self.orders, words[at], getattr(self.orders, words[at]) | set(group))
                self.ends |= {(name, words[at]): (entry.block, span_of(tokens)) for name in group}
                return at + 1
            joiner = next(
                (
                    each
                    for each in ([",", "then"], ["then"], ["before"], ["after"])
                    if words[at : at + len(each)] == each
                ),
                None,
            )
            if joiner is None:
                if not earlier and at == end == len(tokens):
                    raise problem(
                        "no-phrase", "This names rules, but gives them no order.", span_of(tokens), _ORDER_HINT
                    )
                return at
            earlier, at, flipped = group, at + len(joiner), joiner == ["after"]

    def read_override(self, entry: Entry) -> None:
        for tokens, _ in statements(entry):
            winners, at = self._group(entry, tokens, 0)
            beats = [token.text.lower() for token in tokens[at : at + 1]] in (["beats"], ["beat"])
            losers, end = self._group(entry, tokens, at + 1) if beats else ([], 0)
            if end < len(tokens):
                raise problem(
                    "no-phrase", "This does not say what beats what.", span_of(tokens), "Write 'override: A beats B'."
                )
            self.beats |= {(winner, loser): (entry.block, span_of(tokens)) for winner in winners for loser in losers}

    def close(self) -> None:
        for (name, end), said in self.ends.items():
            named = {each for pair in self.before for each in pair} | {each for each, _ in self.ends}
            for other in sorted(named):
                rival = self.ends.get((other, end))
                # A library cannot know what else its game puts last.
                shares_it = rival and (rival == said or any(x[1].file.startswith("libraries/") for x in (rival, said)))
                if not shares_it or (other == name and end == "first" and (name, "last") in self.ends):
                    self.before.setdefault((name, other) if end == "first" else (other, name), said)
        self.orders.before = self._closure(self.before, "goes before")
        for tiebreak in (each for each in self.orders.tiebreaks if each.how == "choice"):
            for pair in sorted(pair for pair in self.before if set(pair) <= tiebreak.names and pair[0] != pair[1]):
                message = f"{pair[0]} goes before {pair[1]}, so their order is not also settled this way."
                error = Diagnostic(
                    "order-cycle", message, tiebreak.span, "Remove one of them.", pair, (self.before[pair][1],)
                )
                self.words.program.diagnostics.append(error)
        self.orders.beats = self._closure(self.beats, "beats")

    def _closure(self, edges: _Edges, verb: str) -> frozenset[tuple[str, str]]:
        following: dict[str, list[str]] = {}
        for first, second in edges:
            following.setdefault(first, []).append(second)
        pairs = set()
        for start, reached in following.items():
            reached = list(reached)
            for name in reached:
                reached += [each for each in following.get(name, ()) if each not in reached]
            pairs |= {(start, name) for name in reached}
        if any(first == second for first, second in pairs):
            self._report_cycles(edges, verb)
        # Names in a cycle have no order at all.
        return frozenset(pair for pair in pairs if pair[::-1] not in pairs)

    def _report_cycles(self, edges: _Edges, verb: str) -> None:
        import networkx  # Slow to import, and a sound game has no cycle.

        graph: networkx.DiGraph[str] = networkx.DiGraph(list(edges))
        for component in networkx.strongly_connected_components(graph):
            inside = graph.subgraph(component)
            if not inside.number_of_edges():
                continue
            cycle = [(edge[0], edge[1]) for edge in networkx.find_cycle(inside, min(component))]
            message = (
                f"These contradict each other: {'; '.join(f'{first} {verb} {second}' for first, second in cycle)}."
            )
            *others, span = sorted({edges[pair][1] for pair in cycle})
            names = tuple(first for first, _ in cycle)
            error = Diagnostic("order-cycle", message, span, "Remove or reverse one of them.", names, tuple(others))
            self.words.program.diagnostics.append(error)


def read_preferences(entry: Entry, words: Vocabulary) -> dict[str, str]:
    readings, preferred = words.program.readings, dict[str, str]()
    titles = {
        (words.keys(name), label.casefold()): (name, label) for name, labels in readings.items() for label in labels
    }
    for tokens, _ in statements(entry):
        start = 0
        for end, token in enumerate(tokens):
            if token.sort != "brackets" and end < len(tokens) - 1:
                continue
            named = tokens[start:end]
            while named and named[0].text.lower() in (",", "and"):
                named = named[1:]
            found = titles.get((words.keys(name_of(named)) if named else (), token.text[1:-1].strip().casefold()))
            if found is None:
                known = [f"{name} [{label}]" for name, label in titles.values()]
                text = spell((*named, token))
                hint = did_you_mean(text, known, "Name a reading of a rule, as in 'prefer: Refresh [sheet]'.")
                raise problem("unknown-word", f"There is no reading '{text}'.", span_of((*named, token)), hint)
            if preferred.setdefault(*found) != found[1]:
                raise problem("duplicate-name", f"Two readings of {found[0]} are preferred.", token.span, "Keep one.")
            if entry.block.sort == "prefer":
                words.program.orders.stated.setdefault(f"prefer {found[0]}", []).append(entry.block)
            start = end + 1
    return preferred
