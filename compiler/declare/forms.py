"""Read the header of an event, action, procedure, define, keyword or label, and add every form of it to the grammar."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from ...dsl.diagnostics import TextError, problem
from ...dsl.parser import parse_inside
from ...dsl.syntax import Token, Tokens, span_of, spell, split_on
from ...dsl.words import drop_s, ends_in_s, ing_forms, number_value
from ..english.phrases import PREPOSITIONS, Element, Hole, Phrase
from ..english.vocabulary import Noun, Template, Vocabulary, has_a_manner
from ..model.builtins import PLACE
from ..model.program import NUMBER, PART, Definition, Role, Routine
from .blocks import Entry
from .kinds import Kinds

_ZONE_WORDS = ("in", "into", "on", "onto", "to")
_PARTICLES = ("aside", "away", "back", "out", "up", "down")
_AT_RANDOM = [form for verb in ("split", "divided") for form in (("randomly", verb), (verb, "randomly"))]
_QUALIFYING = PREPOSITIONS | {"that", "who", "which", "whose", "without", "you", "other", ","}
_NEARNESS = ("adjacent", "next", "within", "connected", "reachable", "behind", "facing", "not")


@dataclass
class Header:
    """`items` are words and slots in order. `details` are the slots' descriptions that say more than a kind."""

    items: list[Token | Role] = field(default_factory=list)
    details: dict[str, Tokens] = field(default_factory=dict)

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(item for item in self.items if isinstance(item, Role))

    @property
    def wording(self) -> tuple[str | int, ...]:
        return tuple(self.roles.index(item) if isinstance(item, Role) else item.text for item in self.items)

    @property
    def name(self) -> str:
        return " ".join(item.name if isinstance(item, Role) else item.text for item in self.items).replace(" '", "'")


def read_header(entry: Entry, tokens: Tokens, kinds: Kinds) -> Header:
    header = Header()
    for token in kinds.words.lexicon.expand(tokens):
        header.items.append(_role(token, kinds, header) if token.sort == "braces" else token)
    words = [item for item in header.items if isinstance(item, Token) and item.sort == "word"]
    if not words and entry.errors:
        raise TextError(*entry.errors)
    if not words and not (entry.block.sort in ("keyword", "label") and len(header.roles) < len(header.items)):
        raise problem(
            "syntax", f"This {entry.block.sort} has no words of its own.", entry.block.span, "Give it a name."
        )
    return header


def _role(token: Token, kinds: Kinds, header: Header) -> Role:
    inside = parse_inside(token)
    if inside.error:
        raise TextError(inside.error)
    name, *rest = split_on(inside.tokens, ":")
    described = rest[0] if rest else name
    if not name or not described or rest[1:] or any(each.sort != "word" for each in name):
        raise problem("syntax", "This is not a slot.", token.span, "Write '{KIND}', '{name: KIND}' or '{N: number}'.")
    role, key = Role(spell(name), NUMBER), kinds.words.lexicon.key
    if any(kinds.words.keys(other.name) == kinds.words.keys(name) for other in header.roles):
        raise problem("duplicate-name", f"Two slots are called '{role.name}'.", token.span, "Write '{name: KIND}'.")
    if [key(each) for each in described[:2]] == ["group", "of"] and described[2:]:
        role.group, described = True, described[2:]
    if key(described[0]) == "new" and described[1:] and kinds.words.keys(described) not in kinds.by_keys:
        role.new, described = True, described[1:]
    if key(described[0]) == "number" or (not rest and len(role.name) == 1):
        if described[1:]:
            header.details[role.name] = described
    elif [key(each) for each in described] == ["zone"] and ("zone",) not in kinds.by_keys:
        role.type = PLACE
    else:
        end = next((at for at, each in enumerate(described) if at and key(each) in _QUALIFYING), len(described))
        is_kind = kinds.words.keys(described[:end]) in kinds.by_keys
        end = next((at for at in range(1, end) if key(described[at]) in _NEARNESS and not is_kind), end)
        for start in range(end):
            try:
                role.type = kinds.type_of(described[start:end])
                break
            except TextError:
                if start == end - 1:
                    raise
        if start or end < len(described):
            header.details[role.name] = described
    return role


def _elements(items: Sequence[Token | Role], words: Vocabulary, number: str = "amount") -> list[Element]:
    def hole(role: Role) -> Hole:
        category = "place" if role.type == PLACE else "things" if role.type != NUMBER else number
        return Hole(role.name, "quantity" if role.unit else category)

    return [hole(item) if isinstance(item, Role) else words.lexicon.key(item) for item in items]


def _fold_units(items: Sequence[Token | Role], words: Vocabulary) -> list[Token | Role]:
    """The noun after a number slot becomes part of the slot."""
    folded: list[Token | Role] = []
    counting: Role | None = None
    for item in items:
        if counting and isinstance(item, Token) and item.sort == "word" and words.lexicon.key(item) not in _QUALIFYING:
            counting.unit = f"{counting.unit} {item.text}".strip()
            continue
        counting = item if isinstance(item, Role) and item.type == NUMBER else None
        folded.append(item)
    return folded


def _with_zone_words(elements: Sequence[Element]) -> Iterator[tuple[Element, ...]]:
    following = [*elements[1:], None]
    return product(*(
        _ZONE_WORDS if this in _ZONE_WORDS and isinstance(then, Hole) and then.category == "place" else (this,)
        for this, then in zip(elements, following, strict=True)
    ))  # fmt: skip


def _with_particle(elements: tuple[Element, ...]) -> Iterator[tuple[Element, ...]]:
    """ "Set aside a card" is also "set it aside"."""
    yield elements
    match elements:
        case (verb, str(particle), Hole(_, "things") as slot, *rest) | (
            verb,
            Hole(_, "things") as slot,
            str(particle),
            *rest,
        ) if particle in _PARTICLES:
            yield (verb, slot, particle, *rest) if elements[1] == particle else (verb, particle, slot, *rest)


def _shortened(elements: Sequence[Element]) -> set[tuple[Element, ...]]:
    """The phrase with any of its slots left out that English can leave out: "visits", "pays coins"."""
    forms: set[tuple[Element, ...]] = {()}
    for index, element in enumerate(elements):
        longer = {(*form, element) for form in forms}
        if isinstance(element, Hole) and index:
            if elements[index - 1] in PREPOSITIONS and index > 1:
                longer |= {form[:-1] for form in forms}
            elif index == len(elements) - 1 and element.category != "quantity":
                longer |= forms
        forms = longer
    return forms


def _effect_forms(elements: tuple[Element, ...], routine: Routine) -> Iterator[tuple[Element, ...]]:
    yield from sorted(_shortened(elements), key=repr)
    amounts = [at for at, each in enumerate(elements) if isinstance(each, Hole) and each.category == "quantity"]
    if len(amounts) == 1 and elements[amounts[0] + 1 :]:
        at = amounts[0]
        bare = Hole(elements[at][0], "tagged")
        yield (*elements[:at], bare, *elements[at + 1 :], "equal", "to", Hole("#amount", "amount"))
        if elements[at + 1] in PREPOSITIONS:
            yield (*elements[: at + 1], "divided", "among", *elements[at + 2 :])
            yield (*elements[: at + 1], "divided", "as", "you", "choos", "among", *elements[at + 2 :])
            for how, word in product(_AT_RANDOM, ("among", "between")):
                yield (*elements[: at + 1], *how, word, *elements[at + 2 :])
    if isinstance(picked := elements[-1], Hole) and picked.category == "things" and len(elements) == 2:
        # "Discard one", of those just mentioned.
        yield elements[0], Hole(picked.role, "some")
    if amounts == [1] == [len(elements) - 1]:
        # "Draw until ..."
        yield elements[:1]
    if [each.category for each in elements if isinstance(each, Hole)] == ["things", "place"]:
        yield (*elements, "costing", Hole("#pricing", "pricing"))
    if routine.sort == "event" and "from" not in elements:
        yield (*elements, "from", Hole("#source", "things"))


def add_routine(entry: Entry, header: Header, routine: Routine, words: Vocabulary) -> None:
    grammar, shown = words.grammar, header.name
    items = _fold_units(header.items, words)
    numbers = [index for index, role in enumerate(routine.roles) if role.type == NUMBER]
    routine.amount = next((index for index in numbers if routine.roles[index].unit), next(iter(numbers), None))
    for role in routine.roles:
        if role.unit:
            counted = words.unit(role.unit).routines
            counted += [routine] if routine.sort != "procedure" and role is routine.roles[routine.amount or 0] else []
    if routine.sort in ("event", "action"):
        words.slot_names |= {words.keys(role.name) for role in routine.roles if role.type not in (NUMBER, PLACE)}
    if isinstance(items[0], Role):
        if items[0].type in (NUMBER, PLACE) or not isinstance(items[1], Token) or items[1].sort != "word":
            hint = "Start with who does it and a verb, as in '{player} draws {N: number} cards'."
            raise problem("syntax", "This header does not start with a subject and a verb.", entry.block.span, hint)
        routine.subject, items = 0, items[1:]
        shown = shown[len(routine.roles[0].name) + 1 :]
    elif routine.sort == "action":
        raise problem("syntax", "An action needs someone to take it.", entry.block.span, "Write 'action {player} ...'.")
    elif routine.sort == "event":
        _add_whole(items, routine, shown, words)
        return
    assert isinstance(items[0], Token)
    for elements in (form for each in _with_zone_words(_elements(items, words)) for form in _with_particle(each)):
        for form in _effect_forms(elements, routine):
            grammar.add(Phrase("vp", form, "perform", routine, shown, own=True))
        if len(elements) > 1 and isinstance(slot := elements[1], Hole) and slot.category == "quantity":
            # "Apply 2 burn and 1 frost to a unit", where each noun has a phrase of its own.
            for form in sorted(_shortened((elements[0], Hole(slot.role, "amounts"), *elements[2:])), key=repr):
                grammar.add(Phrase("vp", form, "shared_verb", routine, shown, own=True, variant=True))
        if routine.sort != "action" and any(isinstance(each, Hole) and each.category == "things" for each in elements):
            # "Gain a card, setting it aside".
            for spelling in ing_forms(items[0].text):
                grammar.add(Phrase("gerund", (spelling, *elements[1:]), "perform", routine, shown, own=True))
        if sum(isinstance(each, Hole) for each in elements) > 1 and routine.sort != "action":
            # "Deal 2 to A and 1 to B" says its verb once.
            again = Hole("#again", f"again {routine.name}")
            for joiner in (("and",), (",", "and"), (",",)):
                grammar.add(Phrase("vp", (*elements, *joiner, again), "perform", routine, shown, own=True))
                grammar.add(
                    Phrase(again.category, (*elements[1:], *joiner, again), "perform", routine, shown, own=True)
                )
            grammar.add(Phrase(again.category, elements[1:], "perform", routine, shown, own=True))
    for elements in (
        form for each in _with_zone_words(_elements(items, words, "count")) for form in _with_particle(each)
    ):
        for form in sorted(_shortened(elements), key=repr):
            deed, at = Phrase("deed", form, "describe", routine, shown, own=True), has_a_manner(routine)
            grammar.add_deed(deed, str(routine.wording[2]) if at else items[0].text, words.lexicon, at)
    if any(line.text.startswith("lasts:") for line in entry.lines) and not has_a_manner(routine):
        _add_as_a_noun(items, routine, shown, words)
    is_bare = all(isinstance(item, Role) or words.lexicon.key(item) in PREPOSITIONS for item in items[1:])
    if is_bare and routine.amount is not None and routine.subject is not None:
        # "Whenever you draw", and "when this hits" for "hits a unit for 2 harm".
        alone = Phrase("deed", (words.lexicon.key(items[0]),), "describe", routine, shown, own=True, variant=True)
        grammar.add_deed(alone, items[0].text, words.lexicon)
    for role in routine.roles[1:] if routine.sort in ("event", "action") and routine.subject is not None else ():
        if role.type not in (NUMBER, PLACE) and role.name.endswith("er") and not words.nouns.get(words.keys(role.name)):
            # The one in a slot called "defender" is defending.
            doing = (f"{role.name.lower().removesuffix('er')}ing",)
            grammar.add(Phrase("doing", doing, "describe", routine, shown, True, role.name, variant=True))
    if routine.sort == "event" and len(items) == 2 and isinstance(items[1], Role) and items[1].unit:
        noun = words.nouns.get(words.keys(items[1].unit))
        if noun and noun.sort == "kind":
            # "Whenever you draw a spell", of an event that only counts cards.
            form = (words.lexicon.key(items[0]), Hole("things", "things"))
            grammar.add_deed(Phrase("deed", form, "each_moved", routine, shown, own=True), items[0].text, words.lexicon)


def _add_as_a_noun(items: list[Token | Role], routine: Routine, shown: str, words: Vocabulary) -> None:
    """ "Make a run on HQ" and "declare a raid", of an action that is also a stretch of play."""
    verb, *rest = _elements(items, words, "count")
    is_direct = bool(rest) and isinstance(rest[0], Hole)
    forms = [(verb, "against", *rest), (verb, "on", *rest)] if is_direct else [(verb, *rest)]
    for light, form in product(
        ("makes", "declares"), sorted({x for each in forms for x in _shortened(each)}, key=repr)
    ):
        elements = (words.keys(light)[0], "#a", *form)
        deed = Phrase("deed", elements, "describe", routine, shown, own=True, variant=True)
        words.grammar.add_deed(deed, light, words.lexicon)
        if routine.amount is None and len(form) == len(forms[0]):
            words.grammar.add(Phrase("vp", elements, "perform", routine, shown, own=True, variant=True))


def _add_whole(items: list[Token | Role], routine: Routine, shown: str, words: Vocabulary) -> None:
    """An event with no subject slot, such as "the bell rings"."""
    elements = _elements(items, words)
    words.grammar.add(Phrase("clause", tuple(elements), "perform", routine, shown, own=True))
    verbs = [at for at, item in enumerate(items) if at and isinstance(item, Token) and ends_in_s(item.text)]
    watched = _elements(items, words, "count")
    for form in (watched, *([*watched[:at], "would", *watched[at:]] for at in verbs[:1])):
        words.grammar.add(Phrase("happening", tuple(form), "describe_whole", routine, shown, own=True))


def is_noun(header: Header) -> bool:
    first = header.items[0]
    return not header.roles and isinstance(first, Token) and first.text.lower() not in ("the", "your")


def add_definition(header: Header, definition: Definition, words: Vocabulary) -> None:
    """What a define gives is not known until its body is read, so it joins every category that it might be."""
    elements = tuple(_elements(header.items, words))

    def add(category: str, form: Sequence[Element], builder: str, gap: str = "") -> None:
        words.grammar.add(Phrase(category, tuple(form), builder, definition, header.name, own=True, gap=gap))

    first, rest = header.items[0], elements[1:]
    plain_rest = spell([item for item in header.items[2:] if isinstance(item, Token)])
    if isinstance(first, Role) and first.type not in (NUMBER, PLACE) and isinstance(rest[0], str):
        alone = len(header.roles) == 1 and plain_rest
        if rest[0] == "'s":
            if alone:
                words.unit(plain_rest).definition = definition
                words.possessed.add(("'s", *words.keys(plain_rest)))
            for category, builder in (("term", "defined_amount"), ("defined", "defined_things"))[bool(alone) :]:
                add(category, (Hole(first.name, "possessive"), *rest[1:]), builder)
        elif rest[0] == "be" and alone:
            words.add_adjective(plain_rest, "defined_adjective", definition)
        else:
            if rest[0] == "have" and rest[1:]:
                add("holding", rest[1:], "defined_property")
                return
            add("property", rest, "defined_property")
            add(
                "property",
                (rest[0], "not", *rest[1:]) if rest[0] in ("be", "can") else ("do", "not", *rest),
                "defined_property",
                "not",
            )
            if rest[0] == "be" and rest[1:]:
                add("qualifier", rest[1:], "defined_qualifier")
        return
    add("claim", elements, "defined_claim")
    add("term", elements, "defined_amount")
    if isinstance(first, Token) and elements[0] not in ("the", "a"):
        add("term", ("the", *elements), "defined_amount")
    if is_noun(header):
        tokens = [item for item in header.items if isinstance(item, Token)]
        words.add_noun(
            spell(tokens[elements[0] == "a" and len(tokens) > 1 :]),
            Noun("define", definition.name, words.program.things),
        )
    else:
        add("defined", elements, "defined_things")


def add_template(entry: Entry, header: Header, template: Template, words: Vocabulary) -> None:
    elements = tuple(_elements(header.items, words))
    words.grammar.add(Phrase(entry.block.sort, elements, "use_template", template, header.name, own=True))
    words.add_noun(template.name, Noun("label", template.name, PART, proper=True))
    if (bare := template.name.rstrip(" +-")) and bare != template.name:
        words.add_noun(bare, Noun("label", template.name, PART, proper=True))
    words.templates[template.name] = template
    words.template_starts.add(elements[0] if isinstance(elements[0], str) else "")


def read_faces(entry: Entry) -> tuple[tuple[str, ...], ...]:
    """ "blank, star and moon, 2 stars, 3": each face is its symbols, or its number."""
    faces = []
    for line in (each for top in entry.lines for each in top.walk()):
        if line.error:
            raise TextError(line.error)
        for face in filter(None, split_on(line.tokens, ",")):
            symbols: list[str] = []
            for piece in split_on(face, "and", "+", "&"):
                count = number_value(piece[0]) if piece else None
                negative = (
                    [token.text for token in piece[:1]] == ["-"] and len(piece) == 2 and piece[1].sort == "number"
                )
                if (
                    not piece
                    or not (negative or all(token.sort in ("word", "number") for token in piece))
                    or (count or 0) % 1
                ):
                    raise problem(
                        "syntax", "This is not a face of a die.", span_of(face), "Write 'star, 2 stars, blank'."
                    )
                if count is not None and piece[1:]:
                    symbols += [drop_s(spell(piece[1:])) if count != 1 else spell(piece[1:])] * min(int(count), 1000)
                else:
                    symbols.append(str(count) if count is not None else spell(piece))
            faces.append(tuple(symbols))
    if not faces:
        raise problem(
            "syntax", "This die has no faces.", entry.block.span, "List them, as in 'die D: star, star, blank'."
        )
    return tuple(faces)
