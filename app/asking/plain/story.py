"""What a question says there is and says happens, put together clause by clause."""

from __future__ import annotations

from ....compiler.model import ir
from ....compiler.model.program import GAME, Zone
from ....compiler.model.trees import contains, find
from .cast import Cast
from .patterns import Thing, Word, Words, is_word, spelt, things_in, word_at
from .said import IN_PLAY, Answered, Deed, Fact, Granted, Put, Said, Stage, UnreadError, is_vague, needed_places
from .tongue import Tongue


class Story:
    def __init__(self, tongue: Tongue, cast: Cast) -> None:
        self.tongue, self.cast = tongue, cast
        self.facts: list[Fact] = []
        self.puts: dict[Thing, Put] = {}
        self.stages: list[Stage] = []
        self.granted: list[Granted] = []
        # Dice that were spoken of before the deed that rolls them.
        self.rolls: list[str] = []
        # What someone will not do, said before the deed that offers it.
        self._denied: list[Deed] = []
        # How many are playing, if that is said.
        self.seats = 0
        # A number that talk keeps for the question, as in "it rolled 15. Is that a critical?"
        self.noted: Words = ()
        # What a roll or a choice is for, if no deed is told.
        self.intended: Words = ()
        # Each clause that has been read, for pronouns and for numbers with no noun.
        self.heard: list[Words] = []

    def actor(self) -> Thing | None:
        subjects = (each for stage in reversed(self.stages) for each in things_in(stage.deed.words[:1]))
        return self.cast.me or next((each for each in subjects if each.is_person), None) or self.cast.main()

    def resting_zone(self, thing: Thing, in_play: bool = False) -> Zone | None:
        """Where a thing is if someone just has it: in play if it works there, or else where it is played from."""
        persons = frozenset(each.kind.id for each in self.cast.persons)
        zones = [*self.tongue.zones_for(thing.kind, persons)]
        stands = any(part.text for part in thing.kind.parts) and not any(
            contains(part, ir.Contents) and ir.THIS in (test.items for test in find(ir.Among, part))
            for part in thing.kind.parts
        )
        routines = self.tongue.program.routines.values()
        openings = (node for each in routines if each.sort == "action" for node in [each.opening])
        used = {place.zone for place in find(ir.Place, *openings)}
        zones = [zone for zone in zones if zone.active] if in_play else zones
        is_spent = not stands and any(part.effect != ir.NOTHING and not part.labels for part in thing.kind.parts)

        def distance(zone: Zone) -> tuple[int, ...]:
            return stands and not zone.active, len(zone.holds), zone.name not in used, is_spent and zone.active

        return min(zones, key=distance, default=None)

    def is_fleeting(self, thing: Thing) -> bool:
        """Whether it is played from a hand, and does not stay."""
        zone = None if thing.is_person else self.resting_zone(thing)
        return bool(zone and not zone.active) and not any(it.active for it in self.tongue.zones_for(thing.kind, GAME))

    def in_the_past(self, deed: Deed) -> Words | None:
        """The claim that a deed has been done."""
        verb = next(at for at, word in enumerate(deed.words) if at and self.tongue.is_verb(word))
        rest: list[Word] = []
        for at, word in enumerate(deed.words[verb + 1 :], verb + 1):
            is_bounded = is_word(deed.words[at - 1], "than", "least", "most", "exactly") or "or" in deed.words[at:][:2]
            rest += ["exactly", word] if isinstance(word, str) and word.isdecimal() and not is_bounded else [word]
        done = self.tongue.participle(deed.words[verb])
        claim = (*deed.words[:verb], "has", *["not"] * deed.denied, done, *rest, "this", "game")
        return claim if not deed.aim and self.tongue.meaning("condition", claim) is not None else None

    def paid(self, deed: Deed) -> list[str]:
        """The counters that its cost may be paid in."""
        program = self.tongue.program
        costs: list[ir.Node] = [*find(ir.Payment, deed.routine.opening)] if deed.routine else []
        if deed.routine and contains(deed.routine.opening, ir.Buy):
            # One that has a single ability is used for that ability.
            options = [part.cost for thing in deed.roles.values() for part in thing.kind.parts if part.cost]
            costs += options * (len(options) == 1 and not contains(deed.routine.opening, ir.Let))
        routines = (program.routines[act.routine] for act in find(ir.Act, *costs))
        topics = (each.topic for each in routines if each.op == "lose")
        return [*dict.fromkeys(each for name in topics for each in program.attributes[name].members or (name,))]

    def follows_from(self, stage: Stage) -> set[str]:
        """The events that a deed may lead to, itself or by a card's text or a choice that a rule offers."""
        cards = [part for thing in stage.deed.roles.values() for part in self.tongue.text_of(thing.kind)]
        texts = [part for rule in self.tongue.program.rules for part in rule.parts]
        texts += [part for thing in self.cast.things for part in thing.kind.parts]
        routine = stage.deed.routine
        own = [routine.opening, routine.body] if routine else []
        return self.tongue.routines_in(*own, *cards, *find(ir.Attempt, *texts))

    def comes_of_last(self, deed: Deed) -> bool:
        last = self.stages[-1] if self.stages else None
        if not last or not deed.routine or deed.routine is last.deed.routine or deed.routine.sort == "action":
            return False
        act = deed.routine.amounts_to if deed.routine.sort == "procedure" else None
        names = {deed.routine.name, *([act.routine] if act else [])}
        is_repeat = last.deed.routine and last.deed.routine.amounts_to and last.deed.routine.amounts_to.routine in names
        return not is_repeat and not names.isdisjoint(self.follows_from(last))

    def take(self, said: Said, is_past: bool = False, is_late: bool = False) -> None:
        last = self.stages[-1] if self.stages else None
        if isinstance(said, Put):
            self._place(said)
        elif isinstance(said, Fact):
            self._state(said, is_past, is_late)
        elif isinstance(said, Answered):
            if said.field == "seating":
                self.seats = int(word_at(said.words, 0))
            elif said.field == "noting":
                self.noted = said.words
            elif said.field == "provided":
                self.granted.append(Granted(said.words, False, len(self.stages)))
            elif said.field == "opening":
                if self.stages[1:]:
                    raise UnreadError(said.words)
            elif said.field == "intending":
                self.intended = said.words
            elif said.field == "rolling":
                (last.rolls if last else self.rolls).append(spelt(said.words))
            elif last is None:
                raise UnreadError(said.words)
            elif len(said.words) == 1 and isinstance(said.words[0], Thing) and not last.deed.aim:
                last.deed = last.deed._replace(aim=said.words[0])
            else:
                last.is_declined = said.field == "declining" and not last.choices
                last.choices.append(spelt(said.words))
        elif said.entailed or self.comes_of_last(said):
            said = self.with_known(said)
            if not self.in_the_past(said) or (last is None and not said.denied):
                raise UnreadError(said.words)
            if last:
                last.outcomes.append(said)
            elif not is_past:
                self._denied.append(said)
        elif is_vague(said):
            raise UnreadError(said.words)
        else:
            self._add_stage(said, is_past)

    def _add_stage(self, deed: Deed, is_past: bool) -> None:
        # In "I pay 1 coin and play it", the coin is the cost, and is not paid twice.
        last = self.stages[-1].deed if self.stages else None
        is_cost = last and last.routine and last.routine.op == "lose" and last.routine.topic in self.paid(deed)
        costs = [self.stages.pop().deed] if last and is_cost and last.words[0] is deed.words[0] else []
        deed = self._with_copies(self.with_known(deed))
        self.stages.append(Stage(deed, is_past, len(self.heard), outcomes=costs, rolls=self.rolls))
        self.stages[-1].outcomes += filter(self.comes_of_last, self._denied)
        self.rolls, self._denied = [], []
        for thing, (holder, _) in needed_places(deed).items():
            thing.owner = thing.owner or holder

    def _place(self, put: Put) -> None:
        old, owner = self.puts.get(put.thing), put.holder or put.thing.owner
        is_moved = any(put.thing in stage.deed.roles.values() and self.is_fleeting(put.thing) for stage in self.stages)
        if put.thing.owner not in (None, owner) or (old and put.zone and old.zone not in ("", IN_PLAY, put.zone)):
            raise UnreadError((put.thing,))
        if is_moved and put.zone == IN_PLAY:
            raise UnreadError((put.thing, "in", "play"))
        put.thing.owner = owner
        self.puts[put.thing] = put if put.zone or not old else old

    def _state(self, fact: Fact, is_past: bool, is_late: bool) -> None:
        """ "I played it and have 2 left" is about the time after. "I play it and have 2 left" could be about either."""
        last, holders = self.stages[-1] if self.stages else None, things_in(fact.words[:1])
        names = {each.name for each in find(ir.Setup, fact.effect) if each.op == "set"}
        if (
            last is None
            or is_past
            or not names
            or (holders and holders[0] not in things_in((*last.deed.words, last.deed.aim or "")))
        ):
            self.facts.append(fact)
        elif last.is_past and (is_late or names & {*self.paid(last.deed)}):
            last.after.append(fact)
        elif (last.is_past and not {f"#gain {name}" for name in names}.isdisjoint(self.follows_from(last))) or (
            is_late and holders and holders[0].is_person
        ):
            raise UnreadError(fact.words)
        else:
            self.facts.append(fact)

    def _with_copies(self, deed: Deed) -> Deed:
        """To play a card twice takes two of it."""
        for stage in self.stages:
            for thing in needed_places(deed) if stage.deed.words[:3] == deed.words[:3] else ():
                is_moved = deed.routine and "#move" in self.tongue.routines_in(deed.routine.body)
                if is_moved and self.is_fleeting(thing) and thing not in self.puts:
                    deed = _replaced(deed, thing, self.cast.add(thing.kind, thing.owner))
        return deed

    def with_known(self, deed: Deed) -> Deed:
        """ "I discard a Penny" is one of those that were said to be in that zone."""
        used = {each for stage in self.stages for it in (stage.deed, *stage.outcomes) for each in it.roles.values()}
        for thing, (holder, zone) in needed_places(deed).items():
            is_told = thing in self.puts or any(thing in each.words for each in self.facts)
            for known, put in self.puts.items() if thing.is_any and not is_told else ():
                there = put.zone or getattr(self.resting_zone(known), "name", "")
                if known.kind is thing.kind and known not in used and there == zone and put.holder in (holder, None):
                    self.cast.things.remove(thing)
                    self.heard = [tuple(known if each is thing else each for each in it) for it in self.heard]
                    deed = _replaced(deed, thing, known)
                    break
        return deed


def _replaced(deed: Deed, old: Thing, new: Thing) -> Deed:
    roles = {name: new if each is old else each for name, each in deed.roles.items()}
    return deed._replace(words=tuple(new if each is old else each for each in deed.words), roles=roles)
