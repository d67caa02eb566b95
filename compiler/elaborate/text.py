"""Lines of rule or card text to effects and parts: continuation, labels, keywords, and blocks after a colon."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Tokens, span_of, spell, split_on
from ..english.asides import is_foreign, without_remarks
from ..english.matcher import Parse
from ..english.vocabulary import Template
from ..model import ir
from ..model.program import NUMBER
from ..model.trees import contains, names_read, names_set, negate, sequence, steps
from .answers import optional
from .brackets import UseLimit, counted, limited, only_if, provisos_apart, use_limit, use_proviso
from .coordination import with_shared_words
from .doubts import as_a_bonus, for_each_unit, is_about_running_out, once_or_standing, said_of_the_host, said_of_this
from .failures import UnreadError
from .holes import HOLE, fill_holes, says_instead, with_hole_filled
from .lines import Group, is_an_amendment, line_groups, line_sentences, with_a_comma, with_their_numbers
from .linking import carried_over, with_x_chosen
from .members import continued, for_each_again
from .omissions import as_it_is_played, with_its_host, with_small_words, with_this_named, with_when
from .parts import Amended, as_parts, is_standing, standing_if
from .priced import Usage, as_cost, bare_usage, from_ones_own, is_offer, usage, with_its_price_apart
from .provisos import leave_to_use, provided, proviso_test, zone_used_from
from .resolve import chart_for, compiles, resolve
from .riders import with_rider
from .scope import Mention, Scope, TooHardError, mismatch
from .unknown import unknown_words

_UNREAD = ("no-phrase", "type-mismatch", "unknown-word")
_LOOKING_BACK = frozenset({"it", "its", "cancel", "negate", "prevent", "instead", "from"})
_CLEAR = ("ambiguous-text", "type-mismatch")


def rest_of_line(first: ir.Effect, s: Scope) -> ir.Effect:
    """An effect, followed by the sentences that are still to come on its line."""
    effects = [first]
    while s.rest:
        sentence, s.rest = s.rest[0], s.rest[1:]
        if (isinstance(effects[-1], ir.Part) or is_standing(effects[-1])) and not s.running:
            with s.setting(abilities=(*s.abilities, *as_parts(sequence(effects), ""))):
                effect = _the_other_while(effects[-1], sentence, s) or _sentence(sentence, s, None)
            effects = with_its_rider(effects, effect, sentence, s) or [*effects, effect]
            continue
        try:
            with s.setting(earlier=(*s.earlier, *effects[:-1]), sentences_before=len(effects)):
                effect = _sentence(sentence, s, effects[-1])
        except TextError:
            joined = continued(effects[-1], s, partial(_sentence, sentence))
            again = None if joined else for_each_again(effects[-1], s, partial(_sentence, sentence))
            if not (mended := Amended(joined) if joined else again):
                if ridden := _as_rider(effects, sentence, s):
                    effects = ridden
                    continue
                raise
            effect = mended
        if isinstance(effect, Amended):
            effects[-1] = effect.effect
        else:
            effects = with_its_rider(effects, effect, sentence, s) or [*effects, effect]
    return sequence(effects)


def _the_other_while(before: ir.Effect, sentence: Tokens, s: Scope) -> ir.Effect | None:
    """After "While ..., this has Guard", "Otherwise, it has +1 speed"."""
    if sentence[0].text.lower() != "otherwise" or not sentence[2:]:
        return None
    text = [each for step in steps(before) for each in standing_if(step)]
    first, *rest = sentence[1 + (sentence[1].text == ",") :]
    if not isinstance(text[0], ir.While) or any(getattr(each, "test", None) != text[0].test for each in text):
        return None
    is_this = first.text.lower() == "it" and all(getattr(each, "items", None) == ir.THIS for each in text[0].text)
    with s.setting(must_stand=True):
        other = _sentence((first._replace(text="this") if is_this else first, *rest), s)
    standing = tuple(each for each in steps(other) if isinstance(each, ir.Standing))
    return ir.While(negate(text[0].test), standing, span=span_of(sentence)) if standing == steps(other) else None


def with_its_rider(
    effects: Sequence[ir.Effect], effect: ir.Effect, sentence: Tokens, s: Scope
) -> list[ir.Effect] | None:
    return None if sentence[0].text.lower() == "then" else with_rider(effects, effect, s)


def _as_rider(effects: list[ir.Effect], sentence: Tokens, s: Scope) -> list[ir.Effect] | None:
    """ "This gains 2 more tokens" cannot be run, but can be so while the sentence before it runs."""
    twin = s.fork()
    with suppress(TextError):
        with twin.setting(running=False, rest=(), stays=None, earlier=tuple(effects)):
            effect = _sentence(sentence, twin)
        if ridden := with_its_rider(effects, effect, sentence, twin):
            s.adopt(twin)
            return ridden
    return None


def _sentence(tokens: Tokens, s: Scope, previous: ir.Effect | None = None) -> ir.Effect:
    s.sentence += 1
    if tokens[-1].sort == "body" and tokens[2:] and chart_for(s.words.lexicon.expand(tokens[:-2]), s).count("label"):
        with s.setting(previous=previous):
            return _labelled(tokens[:-2], tokens[-1].lines, s)
    if s.chosen_unit and (cases := for_each_unit(tokens, s, lambda each: _sentence(each, s, previous))):
        return cases
    tokens = with_its_host(with_this_named(as_it_is_played(with_when(tokens, s), s), s), s)
    is_own_line = not (s.running or s.lasting or s.expanding)
    if is_own_line and previous is None and (standing := said_of_the_host(tokens, s) or said_of_this(tokens, s)):
        return standing
    if s.must_stand and not s.running and (standing := as_a_bonus(tokens, s)):
        return standing
    is_bare = is_own_line and (bool(s.stays) or (previous is None and is_about_running_out(tokens, s)))
    before = s.fork() if is_bare else s
    # After a sentence that runs, "at the end of the turn" is this turn's end.
    with s.setting(previous=previous, subject=None, running=s.running or previous is not None, targets=()):
        try:
            effect: ir.Effect = resolve(tokens, "sentence", s)
        except TextError as error:
            if (reworded := _reworded(tokens, s, error)) is None:
                raise
            effect = reworded
        effect = after_targets(effect, s)
    if not is_bare:
        return effect
    with s.setting(previous=previous):
        return once_or_standing(tokens, effect, before, s)


def after_targets(effect: ir.Effect, s: Scope) -> ir.Effect:
    """The effect, once the targets that its tests speak of have been picked."""
    if not s.targets:
        return effect
    if isinstance(effect, Amended):
        return Amended(after_targets(effect.effect, s))
    return sequence([*s.targets, effect])


def _reworded(tokens: Tokens, s: Scope, error: TextError) -> ir.Effect | None:
    """The meaning of a sentence that has none as it stands: less its remarks, with its slots named, or looser."""
    if "asides" in s.words.conventions.settled and (shorter := without_remarks(tokens)):
        return _less_its_remarks(*shorter, s)
    keys = s.words.lexicon.keys(tokens)
    names_a_slot = any((key,) in s.words.slot_names and (key,) not in s.words.nouns for key in keys)
    if names_a_slot:
        with suppress(TextError), s.setting(knows_slots=True):
            return cast(ir.Effect, resolve(tokens, "sentence", s))
    is_unread = isinstance(error, UnreadError) or error.diagnostics[0].code in _UNREAD
    if is_unread and (effect := _as_variant(tokens, s, error)):
        return effect
    if is_unread and names_a_slot:
        with suppress(TextError), s.setting(knows_slots=True):
            return cast(ir.Effect, resolve(tokens, "sentence", s, variants=True))
    if is_unread and (effect := with_shared_words(tokens, s) or with_small_words(tokens, s)):
        return effect
    # With no convention, only a remark that could be no rule of this game is passed over, and that is reported.
    if (shorter := without_remarks(tokens, partial(is_foreign, words=s.words))) and not s.in_ruling:
        with suppress(TextError):
            return _less_its_remarks(*shorter, s)
    return None


def _less_its_remarks(tokens: Tokens, remarks: list[str], s: Scope) -> ir.Effect:
    try:
        effect: ir.Effect = resolve(tokens, "sentence", s)
    except TextError as error:
        if (reworded := _reworded(tokens, s, error)) is None:
            raise
        effect = reworded
    s.block.reminders += tuple(aside for aside in remarks if aside not in s.block.reminders)
    return effect


def _as_variant(tokens: Tokens, s: Scope, error: TextError) -> ir.Effect | None:
    """Its meaning in looser English. A fault found there is reported if it says more than that nothing fits."""
    try:
        effect: ir.Effect = resolve(tokens, "sentence", s, variants=True)
    except TextError as found:
        is_vague = isinstance(error, UnreadError) or error.diagnostics[0].code != "type-mismatch"
        is_clear = not isinstance(found, UnreadError) and found.diagnostics[0].code in _CLEAR
        # A label's own words are sound, so a looser reading of them shows nothing.
        if is_vague and is_clear and (not s.expanding or s.program.block_at(found.diagnostics[0].span) is s.block):
            error.diagnostics = found.diagnostics
        return None
    return effect


def _labelled(label: Tokens, lines: Group, s: Scope) -> ir.Effect:
    part: ir.Effect = resolve(label, "label", s, lambda p, twin: twin.build(p, lines))
    return part


def group_effect(group: Group, s: Scope, previous: ir.Effect | None = None) -> ir.Effect:
    if s.words.tried is not None:
        return _group_effect(group, s, previous)
    s.words.tried = 0
    try:
        return _group_effect(group, s, previous)
    except TooHardError:
        message = "This line can be read in too many ways to check them all."
        raise problem("limit", message, group[0].span, "Split it, or say it in plainer words.") from None
    finally:
        s.words.tried = None


def _group_effect(group: Group, s: Scope, previous: ir.Effect | None) -> ir.Effect:
    line = group[0]
    if line.error:
        raise TextError(line.error)
    group = (*group[:-1], provisos_apart(group[-1]))
    line, last = group[0], group[-1].sentences[-1] if group[-1].sentences else ()
    if not s.running and (group[1:] or line.sentences[1:]) and (limit := use_limit(last, s)):
        about = " ".join(each.raw() for each in group)
        rest = (*group[:-1], replace(group[-1], sentences=group[-1].sentences[:-1]))
        effect = group_effect(rest, s)
        if s.stays is False and last[0].text.lower().startswith("max") and not _waits(effect):
            # Of a card that is only played, it counts all the copies.
            with suppress(TextError):
                return sequence([effect, resolve(last, "sentence", s, variants=True)])
        parts = as_parts(effect, about)
        is_shared = s.block.sort == "card" and bool(re.match(r"(?i)max(imum)?\W+(\d+|one) (per|each) ", spell(last)))
        if is_shared or (limit.uses > 1 and parts and parts[-1].cost):
            return counted(parts, limit, is_shared, s)
        return limited(parts, limit, about)
    if not s.running and (group[1:] or line.sentences[1:]) and (proviso := use_proviso(last, s)):
        test = proviso_test(proviso, s)
        rest = (*group[:-1], replace(group[-1], sentences=group[-1].sentences[:-1]))
        return only_if(as_parts(group_effect(rest, s), spell(last)), test, last)
    if (split := line.split()) and split[0] and chart_for(s.words.lexicon.expand(split[0]), s).count("label"):
        labelled = (*split[1].body(), *group[1:])
        if priced := _priced_under_its_label(split[0], labelled, s):
            return priced
        with s.setting(previous=previous):
            return _labelled(split[0], labelled, s)
    if priced := _priced(group, s):
        return priced
    joined = with_a_comma(line) if s.block.sort == "card" else None
    if joined is None:
        return _sentences_effect(group, s, previous)
    # What a trigger does may bear on how its event is read, which it can do only within one sentence.
    is_bound = not _LOOKING_BACK.isdisjoint(token.text.lower() for token in line.tokens)
    first, second = ((joined, *group[1:]), group)[:: 1 if is_bound else -1]
    twin = s.fork()
    try:
        effect = _sentences_effect(first, twin, previous)
    except TextError as error:
        if "could mean this or" not in error.diagnostics[0].message:
            with suppress(TextError):
                return _sentences_effect(second, s, previous)
        raise
    s.adopt(twin)
    return effect


def _sentences_effect(group: Group, s: Scope, previous: ir.Effect | None) -> ir.Effect:
    sentences = [sentence for each in group for sentence in line_sentences(each)]
    sentences = with_their_numbers(sentences)
    if s.words.separators:
        sentences = [piece for each in sentences for piece in split_on(each, *s.words.separators) if piece]
    if not sentences:
        return ir.NOTHING
    with s.setting(rest=tuple(sentences[1:])):
        try:
            first = _sentence(sentences[0], s, previous)
            amends = isinstance(first, Amended)
            effect = rest_of_line(first.effect if isinstance(first, Amended) else first, s)
        except TextError as error:
            raise TextError(*dict.fromkeys((*error.diagnostics, *_unknown_words(sentences, s)))) from None
    return Amended(effect) if amends else effect


def _waits(effect: ir.Effect) -> bool:
    return any(part.text or part.cost for part in as_parts(effect, ""))


def _priced(group: Group, s: Scope, template: Template | None = None) -> ir.Effect | None:
    """ "Pay 2 coins: Draw a card" and "Once per turn, you may ...", if the game has a label for such lines."""
    template = template or s.words.ability_label
    if not group[0].sentences:
        return None
    if is_offer((group[0].split() or ((),))[0]) and (s.running or s.stays is False):
        return _offered(group, s)
    if s.running:
        return _offered(group, s) if s.expanding else None
    said = usage(group[0], s) or bare_usage(group[0], s)
    if template is None:
        _check_no_ability(group[0], said, s)
        return None
    period, tests, line = said or (None, (), group[0])
    line = with_its_price_apart(line, s) if said else line
    head, rest = line.split() or ((), line)
    cost = as_cost(head, s) if head else None
    if cost is None and said is None:
        return None
    if cost and not tests and (ward := _bought_in_time(cost, rest, group, s)):
        return limited(as_parts(ward, ""), UseLimit(1, period, line.span), group[0].raw()) if period else ward
    if cost:
        template = replace(template, cost=(replace(line, sentences=(cost,), children=(), closed=True),))
    use = Parse(s.words.grammar.phrases[0], head if cost else group[0].tokens[:3], 0, {})
    part = expand(use, s, template, {}, (*(rest.body() if cost else (line,)), *group[1:]))
    if not isinstance(part, ir.Part):
        return part
    zone = zone_used_from(line, s)
    for test in (*[f"this is in your {zone}"] * bool(zone), *map(spell, tests)):
        part = provided(part, test, line, s)
    ability = limited([part], UseLimit(1, period, use.span), group[0].raw()) if period else part
    return sequence([*(leave_to_use(zone, line, s) if zone else ()), ability])


def _priced_under_its_label(label: Tokens, lines: Group, s: Scope) -> ir.Effect | None:
    """Under a label for abilities, "Pay 2 coins to draw a card" has that as its cost."""
    template = s.words.templates.get(spell(label))
    if template is None or s.running or not template.takes_its_cost:
        return None
    if not lines or not lines[0].sentences or not (line := with_its_price_apart(lines[0], s)).split():
        return None
    return _priced((line, *lines[1:]), s, template)


def _bought_in_time(cost: Tokens, rest: Line, group: Group, s: Scope) -> ir.Effect | None:
    """ "Discard this: Prevent 2 harm that you would take" is offered when that is about to happen."""
    words = [token.text.lower() for token in rest.tokens]
    if words[:1] not in (["prevent"], ["avoid"]) or group[1:] or {"next", "until", "turn", "round"} & {*words}:
        return None
    with suppress(TextError), s.setting(rest=rest.sentences[1:]):
        said = (*cost, rest.tokens[0]._replace(text="to"), *rest.sentences[0])
        return cast(ir.Effect, resolve(said, "standing", s, variants=True))
    return None


def _check_no_ability(line: Line, said: Usage | None, s: Scope) -> None:
    """In a game that has no way to use one."""
    hint = "For abilities, add 'use: costs', or declare a label with 'cost: ...' and an action that buys it."
    if said and said.line is line:
        message = "This could be done once, when the card is played, or be an ability to use later."
        raise problem("ambiguous-text", message, line.span, f"{hint} Otherwise, start with 'When you play this,'.")
    tokens = s.words.lexicon.expand(line.sentences[0])
    if said and not line.split() and not any(chart_for(tokens, s, x).count("sentence") for x in (False, True)):
        raise problem("no-phrase", "This is an ability, and this game has no way to use one.", line.span, hint)


def _offered(group: Group, s: Scope) -> ir.Effect | None:
    """ "Pay 2 coins: Draw a card", under a label that says when."""
    head, rest = group[0].split() or ((), group[0])
    if not head or s.you is None or not (cost := as_cost(head, s)):
        return None
    with s.branch(), s.setting(rest=()):
        price, reward = _sentence(cost, s), body_effect((*rest.body(), *group[1:]), s)
    return ir.Attempt(price, s.you.value, True, reward, about=spell(cost), span=span_of(head))


def _unknown_words(sentences: Sequence[Tokens], s: Scope) -> Iterator[Diagnostic]:
    """After one fault the rest of a line cannot be given a meaning, but its words can still be checked."""
    for sentence in sentences:
        tokens = s.words.lexicon.expand(sentence)
        if tokens[0].text.lower() == "let" or len(tokens) > limits.SENTENCE_TOKENS:
            return
        if not any(chart_for(tokens, s, variants).count("sentence") for variants in (False, True)):
            yield from unknown_words(tokens, "sentence", s, partial(compiles, category="sentence"))


def body_effect(lines: Sequence[Line], s: Scope) -> ir.Effect:
    """Lines that run one after another. Every line's faults are reported, not only the first's."""
    effects: list[ir.Effect] = []
    errors: list[Diagnostic] = []
    for group in line_groups(lines):
        runs = bool(effects) and not isinstance(effects[-1], ir.Standing | ir.Part)
        try:
            previous = effects[-1] if runs and (s.running or is_an_amendment(group)) else None
            with s.setting(earlier=tuple(effects[:-1] if previous is not None and is_an_amendment(group) else effects)):
                effect = group_effect(group, s, previous)
        except TextError as error:
            # A line after a broken one may only lack what that one would have named.
            errors += [each for each in error.diagnostics if not errors or each.code in ("syntax", "unknown-word")]
            name_broken_lets(group, s)
            continue
        effects[len(effects) - isinstance(effect, Amended) :] = [
            effect.effect if isinstance(effect, Amended) else effect
        ]
    if errors:
        raise TextError(*errors)
    return sequence(effects)


def name_broken_lets(group: Group, s: Scope) -> None:
    """So that a fault in a `Let` is not reported again wherever its name is used."""
    for sentence in group[0].sentences:
        words = [token.text.lower() for token in sentence]
        if words[0] == "let" and "be" in words[2:]:
            name = sentence[1 + (words[1] == "the") : words.index("be", 2)]
            s.words.grammar.spellings.update({s.words.lexicon.key(token): token.text for token in name})


def expand(p: Parse, s: Scope, template: Template, slots: dict[tuple[str, ...], Mention], labelled: Group) -> ir.Effect:
    """The part that a keyword stands for, or that a label makes of the text after it."""
    # Text in quotation marks on a card may use the label that it stands under.
    written_in = s.program.block_at(p.span) if s.expanding else None
    if template.name in s.expanding and not (written_in and written_in.sort == "card"):
        cycle = " uses ".join((*s.expanding[s.expanding.index(template.name) :], template.name))
        raise problem("circular-definition", f"'{template.name}' uses itself: {cycle}.", p.span, "Break the circle.")
    if len(s.expanding) >= limits.NESTING or s.fresh_names > limits.NAMES:
        raise problem("limit", "Keywords are nested too deeply here.", p.span, "Say the shared part once, with 'to'.")
    if template.limit and not (s.this and s.this.type & template.limit):
        message = f"'{template.name}' is only for {s.words.describe(template.limit, plural=True)}."
        raise mismatch(p, message, "Remove it here, or widen its 'for ...'.")
    s.words.need(template.block)
    if not template.block.understood:
        message = f"'{template.name}' has a fault of its own, so this cannot be read."
        raise problem("no-phrase", message, p.span, f"Mend it at {template.block.span}.")
    s.fresh()
    outer, expanding, start = s.names, s.expanding, len(s.mentions)
    is_early = s.beforehand or template.is_early
    with s.setting(expanding=(*expanding, template.name), expanded_at=s.sentence, subject=None, beforehand=is_early):
        s.names = outer | slots
        cost = None if template.cost is None else _cost(p, s, () if template.takes_its_cost else template.cost)
        lines = tuple(filled for line in template.lines for filled in fill_holes(line, labelled))
        upgrades = s.previous is not None and says_instead(labelled) and len(lines) == 1 and not cost
        before = s.fork() if cost and not s.running else None
        effect = group_effect(lines, s, s.previous) if upgrades else _wrapped(template, lines, labelled, s)
        if before and any(isinstance(each, ir.Modifier) for each in steps(effect)):
            # What is bought is done once, so "this gets +1 speed" is for good.
            s.adopt(before)
            with s.setting(running=True):
                effect = _wrapped(template, lines, labelled, s)
        s.names = {key: value for key, value in s.names.items() if key not in slots} | outer
    if cost:
        # What was paid is out of reach of the card's other abilities.
        s.names = {key: value for key, value in s.names.items() if key != ("x",) or key in outer}
        s.mentions[start:] = [m for m in s.mentions[start:] if names_read(m.value).isdisjoint(names_set(cost))]
    if not labelled:
        s.mentions[start:] = [replace(m, faint=m.type <= s.program.things) for m in s.mentions[start:]]
    if isinstance(effect, Amended):
        return effect
    about = f"{p.text}: {' '.join(line.raw() for line in labelled)}".rstrip(".") if labelled else p.text
    parts = as_parts(_option_with_its_test(effect), p.text)
    if len(parts) == 1 and parts[0].cost and not cost:
        return replace(parts[0], labels=(template.name, *parts[0].labels), about=about)
    if any(part.cost for part in parts):
        raise mismatch(p, "An option cannot share a label or keyword with other text.", "Give it a line of its own.")
    effect, text = sequence(part.effect for part in parts), tuple(each for part in parts for each in part.text)
    if cost and text:
        raise mismatch(p, "An option runs when it is bought, so it cannot be standing text.", "Add how long it lasts.")
    if cost:
        cost, effect = carried_over(cost, effect)
    if template.is_optional:
        text = tuple(optional(each, s, " ".join(line.raw() for line in labelled).rstrip(".")) for each in text)
    inner = parts[0].labels if len(parts) == 1 and labelled and labelled[0].split() else ()
    # "Special (move)" is a Special too.
    wider = {template.name.partition("(")[0].strip()} & s.words.templates.keys() if labelled else ()
    return ir.Part(tuple(dict.fromkeys((template.name, *wider, *inner))), effect, text, cost, about, span=p.span)


def _cost(p: Parse, s: Scope, lines: Group) -> ir.Payment:
    """What follows may speak of what was paid, if nothing else suits. An X is chosen first."""
    has_x = ("x",) not in s.names and any(x.text == "X" for line in lines for x in s.words.lexicon.expand(line.tokens))
    if name := s.fresh() if has_x else "":
        s.names["x",] = Mention(ir.Var(name), NUMBER, "X")
    with s.setting(mentions=[], running=True, said_this=False):
        effect, paid, said_this = body_effect(lines, s), s.mentions, s.said_this
    if lines and s.block.sort == "card" and s.program.block_at(lines[0].span) is s.block:
        effect = from_ones_own(effect, s)
    s.said_this |= said_this and not any(m.type <= s.program.things for m in paid)
    s.mentions += [replace(m, faint=True, picked=False) for m in paid]
    return ir.Payment(with_x_chosen(effect, name, s.program, p.span) if name else effect, p.text, span=p.span)


def _option_with_its_test(effect: ir.Effect) -> ir.Effect:
    """Under a label that is "If it is day, ...", an option can be bought only by day."""
    match effect:
        case ir.If(test, then, None) if isinstance(part := _option_with_its_test(then), ir.Part) and part.cost:
            return replace(part, cost=sequence([ir.Require(test, part.about, span=effect.span), part.cost]))
    return effect


def _wrapped(template: Template, lines: Group, labelled: Group, s: Scope) -> ir.Effect:
    """A label such as "You may ..." is about what the trigger after it does."""
    is_offer = any(token.text.lower() == "may" for line in template.lines for token in line.tokens)
    text: tuple[ir.Effect, ...] = ()
    if is_offer and labelled and not s.running:
        twin = s.fork()
        with suppress(TextError):
            parts = as_parts(body_effect(labelled, twin), "")
            text = tuple(each for part in parts for each in (*part.text, *steps(part.effect)))
    reactions = [each for each in text if isinstance(each, ir.Trigger | ir.Replacement | ir.Watch)]
    if not reactions or len(reactions) < len(text):
        return body_effect(lines, s)
    s.fresh_names = twin.fresh_names
    hole = (parse_line(f'gap: "{HOLE}"', labelled[0].span),)
    try:
        around = body_effect([filled for line in template.lines for filled in fill_holes(line, hole)], s)
    except TextError:
        return body_effect(lines, s)
    if contains(around, ir.Standing):
        return body_effect(lines, s)
    about = " ".join(line.raw() for line in labelled).rstrip(".")
    return sequence(replace(each, effect=with_hole_filled(around, each.effect, about)) for each in reactions)
