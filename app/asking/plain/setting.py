"""Set a story's scene: what it says there is, and what has to be assumed."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Literal

from ....compiler.model import ir
from ....compiler.model.abilities import abilities_in
from ....compiler.model.program import BOX, GAME, GAME_ITEM, Zone
from ....compiler.model.trees import contains, find
from ....dsl.words import add_s, with_article
from ....runtime.rulings.situations import title, unit_for
from ..phrasing import PRICES
from .asked import Asked
from .patterns import Thing, Word, Words, guessed_otherwise, is_word, spelt, things_in, word_at
from .said import IN_PLAY, Fact, needed_places
from .standards import Standards
from .story import Story

# An answer is trusted only if it stays the same with less of what was assumed, with more, and with another player.
Variant = Literal["usual", "scant", "ample", "crowded", "least"]
_PLENTY, _MOST_FILLERS = 20, 8
_SQUARE = "#square"
Place = tuple[Thing | None, str]


class DoubtError(Exception):
    """The question was read, but a verdict on it could not be trusted."""


class ImpossibleError(DoubtError):
    """What the question says cannot be so, or cannot be done."""


def topics_of(effect: ir.Effect) -> set[Hashable]:
    """What a fact settles: a thing's value or place, a zone's contents, or the time."""
    found: set[Hashable] = set()
    for each in find(ir.Setup, effect):
        if each.op == "start":
            found.add("time")
        elif isinstance(each.items, ir.Const):
            found.add((each.items.value[0], each.name if each.op == "set" else "place"))
    named = {each.value for each in find(ir.Setup, effect) if isinstance(each.items, ir.Const)}
    places = (each for each in find(ir.Place, effect) if each not in named and isinstance(each.holders, ir.Const))
    return found | {(each.holders.value[0], each.zone, "zone") for each in places}  # type: ignore[attr-defined]


def _place_text(place: Place) -> str:
    return f"{place[0].name}'s {place[1]}" if place[0] else f"the {place[1]}"


class Setting:
    """`said` and `assumed` are sentences for `given:`. `varied` are the assumptions that its variant changes."""

    def __init__(self, story: Story, asked: Asked | None, standards: Standards, variant: Variant = "usual") -> None:
        self._story, self._asked, self._variant = story, asked, variant
        self._tongue, self._program = story.tongue, story.tongue.program
        self.said: list[str] = []
        self.assumed: list[str] = []
        self.varied: list[str] = []
        # The counters that someone is taken to have plenty of, and the things whose owner is a guess.
        self.plenty: set[tuple[Thing, str]] = set()
        self.guessed: set[Thing] = set()
        self._deeds = [deed for stage in story.stages for deed in (stage.deed, *stage.outcomes)]
        self._deeds += [asked.deed] if asked and asked.deed else []
        facts = [*story.facts, *(fact for stage in story.stages for fact in stage.after)]
        self.stated = {topic for fact in story.facts for topic in topics_of(fact.effect)}
        values: dict[Hashable, ir.Expr | None] = {}
        for each in find(ir.Setup, *(fact.effect for fact in story.facts)):
            # The later fact would silently replace the earlier.
            is_set = each.op == "set" and isinstance(each.items, ir.Const)
            if is_set and values.setdefault((each.items, each.name), each.value) != each.value:
                raise DoubtError(f"It gives the same thing's {each.name.lstrip('#')} in two ways.")
        asking = (*asked.words, *asked.rivals, *asked.cause) if asked else ()
        clauses = [each.words for each in facts + self._deeds + story.granted]
        self._named = things_in(word for words in (*clauses, asking) for word in words)
        self._named += [each.aim for each in self._deeds if each.aim]
        self.persons = self._seated(standards)
        spoken = {*self._named, *story.puts, *(each for words in story.heard for each in things_in(words))}
        others = [each for each in story.cast.things if not each.is_person and (each in spoken or each.is_standard)]
        self.things = [*self.persons, *others]
        self.places: dict[Thing, Place] = {}
        self.varied += [spelt(each) for each in clauses if self.guessing(each) != each]
        self._build(standards, others)

    def guessing(self, words: Words) -> Words:
        return guessed_otherwise(words) if self._variant == "ample" else words

    def _seated(self, standards: Standards) -> list[Thing]:
        """Whoever acts first has the first seat."""
        cast, kind = self._story.cast, standards.person
        actors = [each if each.is_person else each.owner for deed in self._deeds for each in things_in(deed.words[:1])]
        persons = [*dict.fromkeys(filter(None, (*actors[:1], cast.main(), *cast.persons)))]
        is_open = not self._story.seats and kind is not None
        wanted = self._story.seats or max(len(standards.seats), len(persons))
        if wanted < len(persons):
            raise DoubtError("It speaks of more players than it says there are.")
        if kind and is_open and self._variant == "crowded" and wanted < 2 <= (kind.count or (0, 2))[1]:
            wanted += 1
            self.varied.append("who else is playing")
        names = (
            name
            for name in (*standards.seats, "Ben", "Cal", "Dee", "Eve", "Fay", "Ana")
            if all(name != it.name for it in persons)
        )
        while kind and len(persons) < wanted:
            persons.append(Thing(next(names), kind, is_person=True))
        return persons

    def _build(self, standards: Standards, others: list[Thing]) -> None:
        story = self._story
        for thing, put in story.puts.items():
            if put.zone not in ("", IN_PLAY):
                place = self.places[thing] = self._in_zone(thing, put.holder or thing.owner, put.zone)
                self.stated |= {(_holder(place), put.zone, "zone")} if not put.on_top else set()
        told = {*self.places, *(thing for thing, put in story.puts.items() if put.zone)}
        for deed in self._deeds:
            for thing, place in needed_places(deed).items():
                if thing not in told and not thing.is_standard and (thing.owner in (None, place[0]) or not place[0]):
                    self.places.setdefault(thing, place)
        taken = self.stated | {(each.name, "place") for each in self.places}
        plenty = [*self._costs(taken, self._payments())]
        known: set[Hashable] = {(each.name, "place") for each in others if each.owner and story.resting_zone(each)}
        known |= {(each.name, name) for each in others if each.kind.is_card for name in self._numbers_on(each)}
        defaults, settled = [], set[Hashable]()
        for words in standards.facts(self.persons, self.things):
            effect = self._tongue.meaning("fact", words)
            if effect is not None and not (topics := topics_of(effect)) & (taken | known) and not self._is_told(words):
                known |= {each for each in topics if each == (spelt(words[:1]), _SQUARE)}
                defaults.append(words)
                settled |= topics
                self._named += things_in(words)
        for thing in others:
            is_on_board = (thing.name, _SQUARE) in self.stated and thing not in story.puts
            if (
                (thing.name, "place") not in taken | settled
                and not is_on_board
                and (resting := self._resting_place(thing))
            ):
                self.places[thing] = resting
        self._introduce(told)
        # A fact that is worked out from others comes after them all.
        facts = {self._counted(fact, told): contains(fact.effect, ir.Attribute) for fact in story.facts if fact.words}
        self.said += [text for text, is_derived in facts.items() if not is_derived]
        self._derived = [text for text, is_derived in facts.items() if is_derived]
        self.assumed += [*map(self._varied, defaults), *self._switched_on(others), *plenty]
        self.assumed += self._costs(settled := taken | settled, self._losses())
        self.settled = settled
        if self._variant == "ample":
            self.assumed += [*self._fillers(), *self._printed(others, taken | settled), *self._turn(taken | settled)]
        tops = {self.places[thing] for thing, put in story.puts.items() if put.on_top}
        for place in {*self.places.values()} - tops:
            zone = self._zone(place)
            kinds = {thing.kind for thing, its in self.places.items() if its == place}
            self.assumed += [f"{_place_text(place)} is shuffled"] * (
                zone.ordered and not zone.active and len(kinds) > 1
            )

    def _numbers_on(self, card: Thing) -> Iterator[str]:
        for name, attribute in self._program.attributes.items():
            slot = attribute.slots.get(card.kind.id)
            if attribute.sort == "number" and slot and isinstance(slot.base, ir.Const) and slot.base != ir.ZERO:
                yield name

    def _is_told(self, default: Words) -> bool:
        """Whoever says that they have 2 skills does not have the default's skill as well."""
        told = (it.kind for it in self._story.puts if not it.kind.is_card and it.owner is default[0])
        return is_word(word_at(default, 1), "have") and any(is_word(word_at(default, 3), it.name) for it in told)

    def _zone(self, place: Place) -> Zone:
        zone = self._program.zone(place[0].kind.id if place[0] else "#game", place[1])
        if zone is None:
            raise DoubtError(f"There is no such place as {_place_text(place)}.")
        return zone

    def is_in_play(self, thing: Thing) -> bool:
        return thing in self.places and self._zone(self.places[thing]).active

    def _in_zone(self, thing: Thing, holder: Thing | None, zone: str) -> Place:
        is_shared = self._program.zone("#game", zone) is not None
        return None if is_shared else holder or self._likely_owner(thing), zone

    def _likely_owner(self, thing: Thing) -> Thing:
        """What someone's deed is done to is another's."""
        self.guessed.add(thing)
        outcomes = (deed for stage in self._story.stages for deed in stage.outcomes if thing in deed.roles.values())
        if user := next((each for deed in outcomes for each in things_in(deed.words[:1]) if each.is_person), None):
            return user
        is_target = any(
            thing is deed.aim or thing is things_in(deed.words)[-1:][0]
            for deed in self._deeds
            if things_in(deed.words)[1:]
        )
        is_target = is_target or (
            not self._story.puts.get(thing) and any(each.aim is None and each.roles for each in self._deeds)
        )
        if not self.persons:
            raise DoubtError(f"It does not say whose {thing.name} is.")
        return self.persons[1] if is_target and self.persons[1:] else self.persons[0]

    def _resting_place(self, thing: Thing) -> Place | None:
        put = self._story.puts.get(thing)
        shared = [zone for zone in self._tongue.zones_for(thing.kind, GAME) if zone.active]
        if shared and not thing.owner:
            return None, min(shared, key=lambda zone: len(zone.holds)).name
        is_priced = self._asked and is_word(self._asked.unit, *PRICES) and thing in self._asked.words and not put
        if is_priced and self.persons and not any(thing in each.words or thing is each.aim for each in self._deeds):
            # A card whose cost is asked is yet to be played.
            hands = [
                each for each in self._tongue.zones_for(thing.kind, self.persons[0].kind.type) if each.name == "hand"
            ]
            if hands:
                return thing.owner or self._story.cast.main(), hands[0].name
        zone = self._story.resting_zone(thing, in_play=bool(put and put.zone == IN_PLAY))
        lasts = any(contains(part.effect, ir.Lasting) for part in thing.kind.parts)
        if lasts and put and put.zone == IN_PLAY and self._story.is_fleeting(thing):
            raise DoubtError(f"What {thing.name} does depends on when it was played. Say that someone plays it.")
        return (thing.owner or self._likely_owner(thing), zone.name) if zone else None

    def _introduce(self, told: set[Thing]) -> None:
        """Like things that nothing speaks of again are brought in together, with no names."""
        groups: dict[Hashable, list[Thing]] = {}
        for thing in self.things:
            # "Mob" would not do as a name beside mobs that have none.
            is_named = any(each.kind is thing.kind and (each is thing or not each.kind.is_card) for each in self._named)
            is_named = is_named or thing not in self.places or thing.is_standard
            # In a row, each keeps its place among the others.
            is_named = is_named or (
                thing.kind.is_card and self.is_in_play(thing) and self._zone(self.places[thing]).ordered
            )
            groups.setdefault(thing if is_named else (thing.kind, self.places[thing]), []).append(thing)
        for thing, *more in groups.values():
            kind, place = title(self._program, thing.kind.id), self.places.get(thing)
            if more and place:
                (self.said if thing in told else self.assumed).append(
                    f"There are {len(more) + 1} {add_s(kind)} in {_place_text(place)}"
                )
                continue
            there = f" in {_place_text(place)}" if place else ""
            self.assumed += [f"{thing.name} is{there}"] * bool(place and thing not in told)
            # A card's own name brings it in.
            if thing.name == kind and thing.kind.is_card and place:
                self.said.append(f"{thing.name} is{there}")
            else:
                self.said.append(f"{thing.name} is {with_article(kind)}{there * (thing in told)}")

    def _counted(self, fact: Fact, told: set[Thing]) -> str:
        """In "I have 3 cards in hand and play one", the 3 may or may not include it."""
        zones = topics_of(fact.effect) if self._variant == "scant" and contains(fact.effect, ir.Repeat) else set()
        extra = sum((_holder(its), its[1], "zone") in zones for each, its in self.places.items() if each not in told)
        self.varied += [f"whether '{spelt(fact.words)}' counts the cards that are played"] * bool(extra)
        numbers = [each for each in fact.words if isinstance(each, str) and each.isdecimal()]
        words = self.guessing(fact.words)
        return spelt(str(max(int(numbers[0]) - extra, 1)) if extra and each in numbers[:1] else each for each in words)

    def _varied(self, words: Words) -> str:
        """With its numbers changed for the variant."""

        def changed(number: int) -> int:
            return {"scant": (number + 1) // 2, "ample": number * 2, "least": min(number, 2)}.get(self._variant, number)

        text = spelt(
            str(changed(int(each))) if isinstance(each, str) and each.isdecimal() and each != "1" else each
            for each in words
        )
        self.varied += [spelt(words)] * (text != spelt(words))
        return text

    def _switched_on(self, things: list[Thing]) -> Iterator[str]:
        """A card that is only said to be there is taken to be working."""
        used = {each for deed in self._deeds for each in deed.roles.values()}
        for thing in (each for each in things if each not in used):
            abilities = abilities_in(self._program, [(thing.kind.block, thing.kind, part) for part in thing.kind.parts])
            tests = {test for each in abilities for test in each.conditions}
            for test in (each for each in tests if isinstance(each, ir.Attribute) and each.items == ir.THIS):
                if (thing.name, test.name) not in self.stated:
                    yield f"{thing.name} is {test.name}"

    def gains(self, counter: str, things: list[Thing]) -> bool:
        """Whether the text of any of these cards can give a counter."""
        parts = [part for thing in things for part in thing.kind.parts]
        return f"#gain {counter}" in self._tongue.routines_in(*parts)

    def _payments(self) -> list[tuple[int, Word, str]]:
        """The number of each deed that has a cost, who pays, and in what."""
        paid = [(at, deed.words[0], name) for at, deed in enumerate(self._deeds) for name in self._story.paid(deed)]
        # Whoever is said to give something up had it.
        lost = [(at, each) for at, each in enumerate(self._deeds) if each.entailed and not each.denied]
        return paid + [(at, it.words[0], it.routine.topic) for at, it in lost if it.routine and it.routine.op == "lose"]

    def _losses(self) -> list[tuple[int, Word, str]]:
        routines = [self._program.routines[name] for name in sorted(self._asked.routines)] if self._asked else []
        losers = things_in(self._asked.words)[:1] if self._asked else []
        return [(0, loser, each.topic) for each in routines for loser in losers if each.op == "lose"]

    def _costs(self, settled: set[Hashable], wanted: list[tuple[int, Word, str]]) -> Iterator[str]:
        """Someone who pays or loses a counter has plenty, unless they have just been given some."""
        for at, payer, name in wanted:
            attribute, played = (
                self._program.attributes[name],
                [each for it in self._deeds[:at] if it.words[0] is payer for each in it.roles.values()],
            )
            if not isinstance(payer, Thing) or (payer.name, name) in settled or attribute.sort != "counter":
                continue
            # Whoever says what they have of one currency has no other.
            kin = (
                each
                for family in self._program.attributes.values()
                if name in family.members
                for each in family.members
            )
            if any((payer.name, each) in self.stated for each in kin):
                continue
            slot = attribute.slots.get(payer.kind.id)
            if (
                not slot
                or attribute.members
                or contains(slot.base, ir.Attribute)
                or (slot.base not in (None, ir.ZERO) and isinstance(slot.base, ir.Const))
            ):
                continue
            settled.add((payer.name, name))
            if not self.gains(name, played):
                most = slot.high.value if isinstance(slot.high, ir.Const) else 3 if slot.high else _PLENTY
                amount = most - (self._variant == "scant")
                unit = (
                    f"{name} tokens"
                    if self._tongue.keys(name) in self._tongue.nouns
                    else unit_for(self._program, name, 2)
                )
                self.plenty.add((payer, name))
                self.varied.append(f"the {unit} that {payer.name} has")
                yield f"{payer.name} has {amount} {unit}"

    def _fillers(self) -> Iterator[str]:
        """One blank thing of each kind, in each zone that a card looks into and that the asker has not described."""
        parts = [part for thing in self.things if not thing.is_standard for part in thing.kind.parts]
        asked = find(ir.Count, self._asked.meaning) if self._asked else []
        nodes = self._tongue.reached(*parts, *asked)
        # What is said to have been taken from a zone is all that was.
        taken = {
            zone for stage in self._story.stages for it in stage.outcomes for _, zone in needed_places(it).values()
        }
        is_choosy = bool(asked) or any(contains(part, ir.If, ir.Count, ir.Repeat, ir.Total) for part in parts)
        for name in sorted({each.zone for each in find(ir.Place, *nodes)} - {BOX} - taken):
            for holder in (None, *self.persons):
                zone = self._program.zone(holder.kind.id if holder else "#game", name)
                place = holder, name
                if (
                    not zone
                    or zone.active
                    or zone.grid
                    or (zone.ordered and not is_choosy)
                    or (_holder(place), name, "zone") in self.stated
                ):
                    continue
                kinds = [each for each in self._program.kinds.values() if each.id in zone.holds and not each.is_card]
                named = (
                    self._program.kinds.get(min(each.types)) for each in find(ir.All, *parts) if len(each.types) == 1
                )
                kinds = [
                    *(each for each in named if each and each.is_card and each.id in zone.holds and not holder),
                    *kinds,
                ]
                self.varied.append(f"what is in {_place_text(place)}")
                for kind in [each for each in kinds if not each.is_name][:_MOST_FILLERS]:
                    card = " card" * (self._tongue.keys(kind.name) in self._tongue.counters)
                    yield f"There is {with_article(kind.name)}{card} in {_place_text(place)}"
                has_top = any(put.on_top and self.places[it] == place for it, put in self._story.puts.items())
                yield from [f"{_place_text(place)} is shuffled"] * (zone.ordered and not has_top)

    def _printed(self, things: list[Thing], settled: set[Hashable]) -> Iterator[str]:
        """ "A spell" has no printed numbers, where the real ones differ."""
        for thing in (each for each in things if not each.kind.is_card and each in self._named):
            for name, attribute in self._program.attributes.items():
                slot = attribute.slots.get(thing.kind.id)
                if attribute.sort != "number" or not slot or not isinstance(slot.base, ir.Const):
                    continue
                others = (attribute.slots[each].base for each in thing.kind.type)
                values = [each.value for each in others if isinstance(each, ir.Const) and each != slot.base]
                if values and (thing.name, name) not in settled:
                    self.varied.append(f"{thing.name}'s {name}")
                    yield f"{thing.name}'s {name} is {sorted(values)[len(values) // 2]}"

    def _turn(self, settled: set[Hashable]) -> Iterator[str]:
        """What may be done twice outside any turn may not be within one."""
        is_again = self._asked and self._asked.mode == "can" and self._asked.deed and self._story.stages
        if is_again and "time" not in settled and self.persons and self._program.periods.get("turn"):
            self.varied.append("whether it is all one turn")
            yield f"It is {self.persons[0].name}'s turn"
        elif is_again and "time" not in settled and self._program.periods.get("round"):
            self.varied.append("whether it is all one round")
            yield "It is a round"

    def given(self) -> list[str]:
        assumed = [each for each in self.assumed if each not in self.said]
        return [f"{each[0].upper()}{each[1:]}." for each in (*self.said, *assumed, *self._derived)]


def _holder(place: Place) -> str:
    return place[0].name if place[0] else str(GAME_ITEM.value[0])
