"""What a question asks of its story: a claim, an amount, a cost, or whether something may be done."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from ....compiler.model import ir
from ....compiler.model.builtins import LOSE, WIN
from ....compiler.model.trees import contains, find
from ....dsl.words import add_s, with_article
from ..phrasing import VITAL
from .listening import ASKING, Listener
from .patterns import Thing, Word, Words, is_word, key, spelt, things_in
from .said import Deed, Fact, Granted, Said, UnreadError, is_vague, needed_places, spoken_of

Mode = Literal["whether", "sure", "can", "odds", "amount", "average", "most", "cost", "who", "happens", "stack"]
_NOTHING: Said = Fact((), ir.NOTHING)
_CLAIMS = ("claimed", "claim", "clause")


@dataclass
class Asked:
    """`words` are a condition or an amount in the game's language, and `meaning` is their IR.

    `first` is what the question itself has happen. `deed` is what may be done, or what is claimed to have been.
    """

    mode: Mode = "whether"
    words: Words = ()
    meaning: ir.Expr | None = None
    is_denied: bool = False
    unit: str = ""
    deed: Deed | None = None
    first: list[Said] = field(default_factory=list)
    # The card or rule that is said to bring it about.
    cause: Words = ()
    # Whether the amount asked for is how much `words` have gone up by.
    is_rise: bool = False
    # For "who": the claim for each thing that it could be.
    rivals: dict[Thing, Words] = field(default_factory=dict)

    @property
    def routines(self) -> set[str]:
        return {name for each in find(ir.History, self.meaning) for name in each.pattern.routines}


class Asker:
    def __init__(self, story: Listener, earlier: list[Thing]) -> None:
        """`earlier` are the things that were spoken of outside the question's own clause."""
        self._story, self._tongue, self._earlier = story, story.tongue, earlier

    def read(self, words: Words) -> Asked:
        found = self._story.search(words, ASKING, self._direct)
        if found is None:
            raise UnreadError(words)
        return found

    def granted(self, words: Words) -> Granted | None:
        found = self._claim(words)
        if (
            not found
            or found.unit
            or found.first
            or found.cause
            or (found.routines and not self._story.stages and not found.is_denied)
        ):
            return None
        return Granted(found.words, found.is_denied, len(self._story.stages))

    def _direct(self, words: Words) -> Asked | None:
        mode, rest = words[0], words[1:]
        if mode not in [f"?{each}" for each in get_args(Mode)]:
            return None
        match mode:
            case "?happens" | "?stack":
                return Asked("happens" if mode == "?happens" else "stack", rest)
            case "?can" if rest[0] == "unprompted":
                is_prompted = any(each.deed.is_picked and each.deed.roles for each in self._story.stages[-1:])
                return None if is_prompted else self._can(rest[1:])
            case "?can" if rest[-1] in ("that_deed", "that_again"):
                return self._can_last(things_in(rest), rest[-1] == "that_again")
            case "?can":
                return self._can(rest)
            case "?cost":
                return self._cost(rest)
            case "?who":
                return self._who(rest)
        found = self._claim(rest)
        is_amount = mode in ("?amount", "?average", "?most")
        return replace(found, mode=str(mode)[1:]) if found and bool(found.unit) == is_amount else None  # type: ignore[arg-type]

    def _can(self, words: Words) -> Asked | None:
        story = self._story
        *first, deed = self._story.read(words) or [_NOTHING]
        if isinstance(deed, Deed) and deed.routine and not deed.entailed and not story.comes_of_last(deed):
            rules = [part for rule in self._tongue.program.rules for part in rule.parts]
            banned = {name for each in find(ir.Permission, *rules) for name in each.pattern.routines}
            banned -= self._tongue.routines_in(*rules)
            is_gated = deed.routine.sort == "action" or (deed.routine.block and deed.routine.name in banned)
            if is_gated and not is_vague(deed):
                return Asked("can", deed=deed, first=first)
            # That they have done it is no sign that they can again.
            if any(stage.deed.routine is deed.routine for stage in story.stages):
                return None
            # That nothing in the story has them do it is no sign that they cannot.
            if any(each.is_person for each in things_in(deed.words[:1])) and spoken_of(deed.words[1:]):
                return None
        found = self._claim(words)
        return replace(found, mode="can") if found and not found.unit else None

    def _can_last(self, doers: list[Thing], is_again: bool) -> Asked | None:
        """ "I build it. Is that allowed?" asks about a deed that it has told as if it were done."""
        stages = self._story.stages
        if not stages or not (deed := stages[-1].deed).routine or doers not in ([], [deed.words[0]]):
            return None
        if is_again:
            return None if spoken_of(deed.words[1:]) else self._can(deed.words)
        last = stages[-1]
        if deed.routine.sort != "action" or last.is_past or last.outcomes or last.choices or last.rolls or last.after:
            return None
        return Asked("can", deed=stages.pop().deed)

    def _cost(self, words: Words) -> Asked | None:
        """The words are a unit, which may be left out, then "for" and a deed."""
        at = words.index("for")
        *first, deed = self._story.read(words[at + 1 :]) or [_NOTHING]
        if not isinstance(deed, Deed) or not deed.routine or deed.routine.sort != "action":
            return None
        program = self._tongue.program
        paid = [
            act
            for act in find(ir.Act, *find(ir.Payment, deed.routine.opening))
            if program.routines[act.routine].op == "lose"
        ]
        paid = [act for act in paid if not isinstance(act.args[1], ir.Const)] or paid
        units = [spelt(words[:at])] if at else [*{program.routines[act.routine].topic for act in paid}]
        amount = ("the", "total", *units, deed.words[0], "has", "spent", "this", "game")
        meaning = self._tongue.meaning("amount", amount) if len(units) == 1 else None
        return meaning and Asked("cost", amount, meaning, unit=units[0], first=[*first, deed])

    def _who(self, words: Words) -> Asked | None:
        things = [each for each in self._earlier if each not in things_in(words)]
        claims = {each: self._claim(tuple(each if word == "who" else word for word in words)) for each in things}
        rivals = {each: claim.words for each, claim in claims.items() if claim and not (claim.unit or claim.first)}
        return Asked("who", rivals=rivals) if len(rivals) > 1 else None

    def _claim(self, words: Words) -> Asked | None:
        return self._story.search(words, _CLAIMS, self._direct_claim)

    def _direct_claim(self, words: Words) -> Asked | None:
        if words[0] == "thereby":
            return self._story.search(words[1:], _CLAIMS, self._direct_claim)
        if "paid_by" in words:
            for card, payer in zip(things_in(words[:1]), things_in(words[-1:]), strict=False):
                if card.owner not in (None, payer):
                    return None
                card.owner = payer
            return self._claim(words[: words.index("paid_by")])
        if words[0] == "not":
            found = self._story.search(words[1:], _CLAIMS, self._direct_claim)
            return replace(found, is_denied=not found.is_denied) if found and not found.unit else None
        if words[0] == "more":
            found = self._story.search(words[1:], _CLAIMS, self._direct_claim)
            is_counted = found and isinstance(found.meaning, ir.Count) and self._story.stages
            return replace(found, is_rise=True) if found and is_counted else None
        if isinstance(words[0], tuple):
            return self._of_each(things_in(words[:1]), words[1:])
        if "having" in words:
            return self._having(words[: (at := words.index("having"))], words[at + 1 :])
        if "through" in words:
            at = words.index("through")
            found = self._story.search(words[:at], _CLAIMS, self._direct_claim)
            return found and self._caused(found, words[at + 1 :], things_in(words[:at]))
        if "patient" in words:
            options = (tuple(each if word == "patient" else word for word in words) for each in self._patients())
            return next(filter(None, (self._story.search(each, _CLAIMS, self._direct_claim) for each in options)), None)
        if words[0] == "worth":
            meaning = self._tongue.meaning("amount", words[1:])
            is_read = meaning is not None and contains(meaning, ir.Attribute, ir.Call, ir.Count, ir.Distance)
            worth = Asked("amount", words[1:], meaning, unit=self._unit_of(words) or " ")
            return worth if is_read and not self._is_lifeless(worth, words[1:]) else None
        found = self._amount(words) if "some" in words else self._condition(words)
        return found if found and self.could_happen(found) and not self._is_lifeless(found, words) else None

    def _is_lifeless(self, asked: Asked, words: Words) -> bool:
        """Whether it asks for the health of a card that has none printed, when some other "it" must be meant."""
        attributes, cards = self._tongue.program.attributes, [it for it in things_in(words[:1]) if it.kind.is_card]
        vital = (each.name for each in find(ir.Attribute, asked.meaning) if is_word(each.name, *VITAL))
        slots = (attributes[name].slots.get(card.kind.id) for name in vital for card in cards)
        return any(slot and slot.base in (None, ir.ZERO) for slot in slots)

    def _of_each(self, things: list[Thing], rest: Words) -> Asked | None:
        claims = [self._claim((each, *rest)) for each in things]
        plain = [each for each in claims if each and not (each.unit or each.first or each.is_denied)]
        plain = [each for each in plain if not (each.deed and needed_places(each.deed))]
        words = tuple(word for each in plain for word in ("and", *each.words))[1:]
        meaning = self._tongue.meaning("condition", words) if len(plain) == len(things) else None
        return meaning and Asked(words=words, meaning=meaning)

    def _having(self, claim: Words, deed: Words) -> Asked | None:
        """The claim is about the time after a deed, which is added if the story lacks it."""
        found, first = self._claim(claim), self._story.read(deed)
        if not found or not first or not (deeds := [each for each in first if isinstance(each, Deed)]):
            return None
        is_told = any(stage.deed.routine is deeds[-1].routine for stage in self._story.stages)
        return found if is_told else replace(found, first=first)

    def _unit_of(self, words: Words) -> str:
        at = words.index("'s") + 1 if "'s" in words else len(words)
        return spelt(words[at:]) if len(words) in self._tongue.ends("unit", words, at) else ""

    def _patients(self) -> list[Thing]:
        """Whom the last deed was done to: the one that it names, or that its clause does, or else who underwent it."""
        story = self._story
        if not story.stages:
            return []
        deed, clause = story.stages[-1].deed, story.heard[story.stages[-1].clause - 1]
        doer, others = things_in(deed.words)[:1], things_in(deed.words)[1:]
        is_played = [each for each in others if deed.routine and contains(deed.routine.body, ir.Resolve)]
        if named := [deed.aim] if deed.aim else [each for each in others if each not in is_played][-1:]:
            return [*named, *doer]
        if deed.routine and deed.routine.sort == "event":
            return doer
        spoken = [each for each in spoken_of(clause) if each not in (*doer, *others)]
        return spoken * (len(spoken) == 1 and spoken[0].is_person != doer[0].is_person) if doer else []

    def _amount(self, words: Words) -> Asked | None:
        tongue, at = self._tongue, words.index("some")
        subject, verb, rest = words[: at - 1], words[at - 1], words[at + 1 :]
        if at < 2 or not tongue.is_verb(verb) or not rest or any(isinstance(each, tuple) for each in words):
            return None
        end = next((at for at, word in enumerate(rest) if is_word(word, "in", "on", "from", "to")), len(rest))
        noun, place = rest[:end], rest[end:]
        options: list[Words]
        if is_word(verb, "have"):
            held = [("the", "number", "of", *noun, "in", *subject, "'s", each) for each in self._zone_of(noun)]
            options = [("the", "number", "of", *rest)] if place else [(*subject, "'s", *noun), *held]
        elif is_word(verb, "be"):
            options = [("the", "number", "of", *rest)] if place and is_word(subject[0], "there") else []
        else:
            done = (*subject, "has", tongue.participle(verb), *place, "this", "game")
            options = [("the", "total", *noun, *done), ("the", "number", "of", *noun, *done)]
        for amount in options:
            if (meaning := tongue.meaning("amount", amount)) is not None:
                return Asked("amount", amount, meaning, unit=spelt(noun))
        return None

    def _zone_of(self, noun: Words) -> list[str]:
        """Where the things are that someone is said to have: cards in a hand, and things that fight in play."""
        tongue, keys = self._tongue, tuple(map(key, noun))
        if keys == ("card",):
            return ["hand"]
        persons = frozenset(each.kind.id for each in self._story.cast.persons)
        kinds = [
            each
            for each in tongue.program.kinds.values()
            if tongue.keys(each.name) in (keys, keys[max(tongue.ends("adjective", noun, 0), default=0) :])
        ]
        zones = {zone for kind in kinds[:1] if (zone := self._story.resting_zone(Thing("", kind)))}
        return [each.name for each in zones if each.active and each.holders & persons]

    def _described(self, words: Words) -> Words:
        """In "do I draw a Penny", no one Penny is meant."""
        found: list[Word] = [words[0]]
        for word in words[1:]:
            things = things_in([word])
            if things and things[0].is_any and things[0] not in self._earlier:
                name = things[0].kind.name
                found += [str(len(things)), add_s(name)] if things[1:] else with_article(name).split(" ", 1)
            else:
                found.append(word)
        return tuple(found)

    def _condition(self, words: Words) -> Asked | None:
        story, tongue = self._story, self._tongue
        verb = next((at for at, word in enumerate(words) if at and tongue.is_verb(word)), 0)
        stating = next((at for at, word in enumerate(words) if is_word(word, "be", "have")), 0)
        if stating and (stating == verb or "'s" in words[:stating] or not things_in(words[:1])):
            words = (*words[:stating], "is" if is_word(words[stating], "be") else "has", *words[stating + 1 :])
            words = self._described(words)
            meaning = tongue.meaning("condition", words)
            return None if meaning is None else Asked(words=words, meaning=meaning)
        if not verb:
            return None
        meaning = tongue.meaning("condition", words)
        if contains(meaning, ir.Call) and not contains(meaning, ir.History):
            return Asked(words=words, meaning=meaning)
        if is_word(words[-1], "win", "lose") and (meaning := tongue.meaning("condition", words)) is not None:
            endings = tongue.routines_in(*(part for rule in tongue.program.rules for part in rule.parts))
            return Asked(words=words, meaning=meaning) if endings & {WIN, LOSE} else None
        # What is asked about has to be there to be had, as a card to gain has to be in its pile.
        deed = story.deed(words, verb)
        claim = story.in_the_past(Deed(self._described(words), ir.NOTHING, None, {}))
        return Asked(words=claim, meaning=tongue.meaning("condition", claim), deed=deed) if claim else None

    def could_happen(self, asked: Asked) -> bool:
        """If nothing here can bring an event about, the asker means some other one by those words."""
        story, tongue = self._story, self._tongue
        if not (wanted := asked.routines):
            return True
        used = {each for stage in story.stages for each in stage.deed.roles.values()}
        idle = [each for each in things_in(asked.words[1:]) if story.stages and each not in (*used, *self._earlier)]
        idle += [each for each in (asked.deed.roles.values() if asked.deed and story.stages else ()) if each.is_any]
        cards = [part for thing in story.cast.things if thing not in idle for part in tongue.text_of(thing.kind)]
        deeds: list[ir.Node] = [stage.deed.effect for stage in story.stages]
        deeds = deeds or [each.body for each in tongue.program.routines.values() if each.sort in ("action", "period")]
        rules = [part for rule in tongue.program.rules for part in rule.parts]
        topics = {tongue.program.routines[name].topic for name in wanted} - {""}
        if topics and any(each.name in topics for each in find(ir.Modifier, *cards, *rules)):
            return False
        return any(not wanted.isdisjoint(tongue.routines_in(*each)) for each in (deeds, cards, rules))

    def _caused(self, asked: Asked, cause: Words, patients: list[Thing]) -> Asked | None:
        """A card that is asked about is played, or attacks, if the story has not already had it do so."""
        story, things = self._story, things_in(cause)
        if not things:
            is_named = len(cause) in self._tongue.ends("name", cause, 0)
            is_vague = cause in (("that",), ("this",))
            # "Does a Pierce 3 down him?"
            if not story.stages and patients and (first := story.read((*cause, "hits", patients[0]))):
                return replace(asked, first=first)
            return replace(asked, cause=cause * is_named) if story.stages and (is_named or is_vague) else None
        if cause[1:] or things[1:]:
            return None
        thing, targets = things[0], [each for each in patients if each is not things[0]][:1]
        runs = [part.effect for part in thing.kind.parts if part.effect != ir.NOTHING]
        is_in_story = any(thing in stage.deed.roles.values() for stage in story.stages)
        asked = replace(asked, cause=cause * (not thing.is_person))
        if is_in_story or (story.stages and (thing.is_person or not runs)):
            return asked
        picks = [each for each in find(ir.Pick, *self._tongue.reached(*runs)) if each.how == "choice"]
        playing = (thing, "'s", "owner", "plays", thing)
        options: list[Words] = []
        if runs and (story.is_fleeting(thing) or (thing not in story.puts and not story.stages)):
            is_aimed = picks and targets and not (targets[0].is_person and targets[0] is story.cast.main())
            options = [(*playing, "on", *targets)] if is_aimed else [playing]
            # How a card works in general is not shown by one situation, unless the asker has set that up.
            turns = [*find(ir.If, *runs), *find(ir.Count, *runs)]
            is_apart = (
                asked.routines
                and not find(ir.Count, *runs)
                and asked.routines.isdisjoint(self._tongue.routines_in(*turns))
            )
            if turns and not is_apart and not (story.facts or story.puts or story.stages):
                return None
        elif targets and not story.stages:
            options = [(thing, "attacks", *targets)]
        first = next(filter(None, map(self._story.read, options)), None)
        return replace(asked, first=first) if first else None
