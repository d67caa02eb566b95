"""Random sentences, derived from a compiled game's own grammar: the prelude's phrases and the game's.

A derivation that knows nothing of types seldom compiles. So each is grafted into a sentence that does, and its slots
are often filled with words that such sentences use.
"""

from collections import defaultdict

from rulewright.compiler.english.matcher import Chart
from rulewright.compiler.english.phrases import Hole
from rulewright.dsl.parser import parse
from rulewright.dsl.words import add_s

# What the matcher reads straight from tokens.
LEAVES = {
    "numeral": ["0", "1", "1", "2", "2", "3"],
    "dice": ["1d2", "2d2"],
    "string": ['"Whenever you gain coins, gain 1 scar."', '"This has +1 might."'],
    "words": ["prize"],
}
UNREACHABLE = 99
LONGEST = 30


def written(words):
    return " ".join(words).replace(" 's", "'s").replace(" ,", ",").replace("non- ", "non-").replace("non ", "non-")


class Deriver:
    def __init__(self, compiled, samples):
        """`samples` are lines of text, by the category of their sentences."""
        self.words, grammar = compiled.words, compiled.words.grammar
        self.spellings = {word: word for word in grammar.variant_words} | grammar.spellings
        self.spellings |= {"#a": "a", "#one": "one", "be": "is", "have": "has"}
        # The spellings of one line of the prelude count as one choice, however many there are.
        lines = defaultdict(lambda: defaultdict(list))
        for phrase in grammar.phrases:
            holes = frozenset(each for each in phrase.elements if isinstance(each, Hole))
            lines[phrase.category][phrase.builder, phrase.shown if phrase.own else phrase.arg, holes].append(phrase)
        self.depths = dict.fromkeys(LEAVES, 0)
        while shallower := {
            category: least
            for category, found in lines.items()
            if (least := min(self._depth(line[0]) for line in found.values())) < self.depths.get(category, UNREACHABLE)
        }:
            self.depths |= shallower
        self.lines = {
            category: [(depth, line) for line in found.values() if (depth := self._depth(line[0])) < UNREACHABLE]
            for category, found in lines.items()
        }
        self.used = defaultdict(list)
        for category, texts in samples.items():
            for tokens in (sentence for text in texts for sentence in self._sentences(text)):
                for part in self._parts(tokens, category):
                    self.used[part.phrase.category].append([token.text for token in part.tokens])

    def _depth(self, phrase):
        holes = [each.category for each in phrase.elements if isinstance(each, Hole)]
        return 1 + max((self.depths.get(category, UNREACHABLE) for category in holes), default=0)

    def _sentences(self, text):
        return [self.words.lexicon.expand(each) for line in parse(text, "sample") for each in line.sentences]

    def _parts(self, tokens, category):
        chart = Chart(self.words.grammar, self.words.lexicon, tokens, [])
        return [*chart.parses(category)[0].walk()] if 0 < chart.count(category) < 200 else []

    def derive(self, category, random, spare):
        """`spare` is how many levels deeper than it must the derivation may go."""
        if category in LEAVES:
            return [random.choice(LEAVES[category])]
        lines = [line for depth, line in self.lines[category] if depth <= self.depths[category] + spare]
        words = []
        for element in random.choice(random.choice(lines)).elements:
            if not isinstance(element, Hole):
                words.append(self.spellings[element])
            elif self.used[element.category] and random.random() < 0.8:
                words += random.choice(self.used[element.category])
            else:
                words += self.derive(element.category, random, spare // 2)
        if category in ("noun", "unit") and random.random() < 0.35:
            words[-1] = add_s(words[-1])
        return words

    def graft(self, text, category, random):
        """The text, with one phrase of one sentence derived afresh."""
        sentences = self._sentences(text)
        said = [[token.text for token in each] for each in sentences]
        at = random.randrange(len(sentences))
        parts = [part for part in self._parts(sentences[at], category) if self.lines.get(part.phrase.category)]
        # A category with many phrases is picked more often, so that each phrase gets its turn.
        for part in random.choices(parts, [len(self.lines[each.phrase.category]) for each in parts]) if parts else ():
            new = self.derive(part.phrase.category, random, 12)
            if len(said[at]) + len(new) - len(part.tokens) <= LONGEST:
                said[at][part.start : part.start + len(part.tokens)] = new
        return " ".join(f"{written(each)}." for each in said)

    def vary(self, text, category, random, accepts, tries=6):
        """Graft again and again, keeping each result that is accepted."""
        for _ in range(tries):
            grafted = self.graft(text, category, random)
            # A sentence that ends up wholly in brackets is only a reminder.
            if self._sentences(grafted) and accepts(grafted):
                text = grafted
        return text
