"""Lines of rule or card text to effects and parts: continuation, labels, keywords, and blocks after a colon."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import cast

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Token, Tokens, span_of, spell, split_on
from ..english.asides import is_foreign, without_remarks
from ..english.matcher import Parse
from ..english.vocabulary import Template
from ..model import ir
from ..model.program import NUMBER
from ..model.staying import stays
from ..model.trees import contains, find, names_read, names_set, rewrite, sequence, steps
from .answers import optional
from .brackets import UseLimit, limited, only_if, provisos_apart, use_limit, use_proviso
from .doubts import check_has_holder, for_each_unit, once_or_standing
from .failures import UnreadError
from .layout import REFERRING, as_cost, cut_at, is_offer, laid_out, once_per
from .linking import carried_over, with_x_chosen
from .members import continued, for_each_again
from .omissions import with_its_host, with_small_words
from .parts import NOT_RUNNABLE, Amended, as_parts
from .provisos import leave_to_use, provided, zone_used_from
from .resolve import chart_for, compiles, resolve
from .riders import with_rider
from .scope import Mention, Scope, TooHardError, mismatch
from .unknown import unknown_words

Group = tuple[Line, ...]
_UNREAD = ("no-phrase", "type-mismatch", "unknown-word")
_HOLE = "the labelled text"
_CLEAR = ("ambiguous-text", "type-mismatch")
_SIDES = ("heads", "tails")
_DID = ("do", "does", "did", "don't", "doesn't", "didn't", "can't", "cannot")


def line_groups(lines: Sequence[Line]) -> list[Group]:
    """Each ability: a line, with those that continue it."""
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        ending = last.tokens[-1].text if last and last.tokens and not last.closed else ""
        words = [token.text.lower() for token in line.tokens[:4]]
        if not line.sentences and not line.error and not line.children:
            continue
        if last and ending == "," and not last.children:
            groups[-1][-1] = _joined(last, line)
        elif last and ending == ":" and line.bullet and not last.bullet:
            groups[-1][-1] = replace(last, children=(*last.children, line))
        elif last and not line.bullet and (words[:1] == ["otherwise"] or _follows_up(words)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [tuple(group) for group in groups]


def _follows_up(words: list[str]) -> bool:
    if words[:3] in (["if", "so", ":"], ["if", "not", ":"]) or words[:2] == ["meanwhile", ":"]:
        return True
    if words[:3] == ["if", "not", ","] or (words[:1] == ["if"] and len(words) == 4 and words[2] in _DID):
        return words[-1] in (",", "so", "not") or words[1] == "not"
    return False


def _joined(first: Line, second: Line) -> Line:
    sentences = first.sentences + second.sentences
    if not first.closed and first.sentences and second.sentences:
        sentences = (*first.sentences[:-1], first.sentences[-1] + second.sentences[0], *second.sentences[1:])
    text, error = f"{first.text} {second.text}", first.error or second.error
    return replace(first, text=text, sentences=sentences, closed=second.closed, children=second.children, error=error)


def line_sentences(line: Line) -> Iterator[Tokens]:
    """A line's sentences. What follows a colon becomes one token, and other indented lines run on."""
    if line.error:
        raise TextError(line.error)
    for index, sentence in enumerate(line.sentences):
        colon = next((at for at, token in enumerate(sentence) if token.text == ":"), None)
        if colon is None or (colon and sentence[colon - 1].text.lower() == "gap"):
            if index + 1 < len(line.sentences) or not line.children:
                yield from _cases(sentence)
                continue
            first, *others = line.children
            for each in (_joined(replace(line, sentences=(sentence,), error=None), first), *others):
                yield from line_sentences(each)
            return
        inline = [part for part in (sentence[colon + 1 :], *line.sentences[index + 1 :]) if part]
        turn = next((at for at, part in enumerate(inline) if at and part[0].text.lower() == "otherwise"), len(inline))
        if sentence[0].text.lower() in _SIDES:
            turn = next((at for at, part in enumerate(inline) if at and part[0].text.lower() in _SIDES), len(inline))
        elif sentence[0].text.lower() != "if":
            turn = len(inline)
        after = line.children if turn == len(inline) else ()
        body = (replace(line, sentences=tuple(inline[:turn]), children=after, bullet=False),) if inline else after
        if not body:
            raise problem(
                "syntax", "Nothing follows this colon.", sentence[colon].span, "Add the text, or end with '.'."
            )
        yield (*sentence[: colon + 1], Token("body", "", sentence[colon].span, body))
        if inline[turn:]:
            yield from line_sentences(replace(line, sentences=tuple(inline[turn:])))
        return
    if not line.sentences:
        for child in line.children:
            yield from line_sentences(child)


def _cases(sentence: Tokens) -> Iterator[Tokens]:
    """In "If A, do this; if B, do that", the second test is not made only when the first holds."""
    words = [token.text.lower() for token in sentence]
    at = next((at for at in range(len(words)) if words[at : at + 3] == [",", "and", "if"]), 0)
    if at and words[0] == "if" and {*_DID, *REFERRING, "so", "not"}.isdisjoint(words[at:]):
        yield from (sentence[:at], *_cases(sentence[at + 2 :]))
        return
    for at, (mark, word) in enumerate(pairwise(sentence)):
        if mark.text != ";" or word.text.lower() != "if" or not at:
            continue
        if sentence[0].text.lower() == "if" or any(each.text in _DID for each in sentence[at + 3 : at + 4]):
            yield sentence[:at]
            yield from _cases(sentence[at + 1 :])
            return
    yield sentence


def rest_of_line(first: ir.Effect, s: Scope) -> ir.Effect:
    """An effect, followed by the sentences that are still to come on its line."""
    effects = [first]
    while s.rest:
        sentence, s.rest = s.rest[0], s.rest[1:]
        if isinstance(effects[-1], ir.Standing | ir.Part) and not s.running:
            with s.setting(abilities=(*s.abilities, *as_parts(sequence(effects), ""))):
                effect = _sentence(sentence, s, None)
            effects = _ridden(effects, effect, sentence, s) or [*effects, effect]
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
            effects = _ridden(effects, effect, sentence, s) or [*effects, effect]
    return sequence(effects)


def _ridden(effects: Sequence[ir.Effect], effect: ir.Effect, sentence: Tokens, s: Scope) -> list[ir.Effect] | None:
    return None if sentence[0].text.lower() == "then" else with_rider(effects, effect, s)


def _as_rider(effects: list[ir.Effect], sentence: Tokens, s: Scope) -> list[ir.Effect] | None:
    """ "This gains 2 more tokens" cannot be run, but can be so while the sentence before it runs."""
    twin = s.fork()
    with suppress(TextError):
        with twin.setting(running=False, rest=(), stays=None, earlier=tuple(effects)):
            effect = _sentence(sentence, twin)
        if ridden := _ridden(effects, effect, sentence, twin):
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
    tokens = with_its_host(tokens, s)
    is_bare = bool(s.stays) and not (s.running or s.lasting or s.expanding)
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
    return once_or_standing(tokens, effect, before, s) if is_bare else effect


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
    if is_unread and (effect := with_small_words(tokens, s)):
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
        return limited(as_parts(group_effect(rest, s), about), limit, about)
    if not s.running and (group[1:] or line.sentences[1:]) and (proviso := use_proviso(last, s)):
        test: ir.Expr = resolve(proviso, "condition", s.fork(), lambda p, twin: twin.test(p))
        rest = (*group[:-1], replace(group[-1], sentences=group[-1].sentences[:-1]))
        return only_if(as_parts(group_effect(rest, s), spell(last)), test, last)
    if (split := line.split()) and split[0] and chart_for(s.words.lexicon.expand(split[0]), s).count("label"):
        labelled = (*split[1].body(), *group[1:])
        with s.setting(previous=previous):
            return _labelled(split[0], labelled, s)
    if priced := _priced(group, s):
        return priced
    sentences = [sentence for each in group for sentence in line_sentences(each)]
    sentences = _with_their_numbers(sentences)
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


def _with_their_numbers(sentences: list[Tokens]) -> list[Tokens]:
    """ "Gain X coins. X is your power" is one sentence with "where"."""
    joined: list[Tokens] = []
    for sentence in sentences:
        name = sentence[0]
        is_named = joined and name.text in ("X", "Y") and name.text in [token.text for token in joined[-1]]
        if is_named and [token.text for token in sentence[1:2]] == ["is"] and joined[-1][0].text != "Let":
            amount = sentence[4:] if [token.text for token in sentence[2:4]] == ["equal", "to"] else sentence[2:]
            joined[-1] += (Token("symbol", ",", name.span), Token("word", "where", name.span), *sentence[:2], *amount)
        else:
            joined.append(sentence)
    return joined


def _priced(group: Group, s: Scope) -> ir.Effect | None:
    """ "Pay 2 coins: Draw a card" and "Once per turn, you may ...", if the game has a label for such lines."""
    template = s.words.ability_label
    if not group[0].sentences:
        return None
    if is_offer((group[0].split() or ((),))[0]) and (s.running or s.stays is False):
        return _offered(group, s)
    if template is None or s.running:
        return _offered(group, s) if s.expanding and s.running else None
    period, line = once_per(group[0], s)
    head, rest = line.split() or ((), line)
    cost = as_cost(head, s) if head else None
    if cost is None and period is None:
        return None
    if cost:
        template = replace(template, cost=(replace(line, sentences=(cost,), children=(), closed=True),))
    use = Parse(s.words.grammar.phrases[0], head if cost else group[0].tokens[:3], 0, {})
    part = expand(use, s, template, {}, (*(rest.body() if cost else (line,)), *group[1:]))
    if not isinstance(part, ir.Part):
        return part
    zone = zone_used_from(line, s)
    part = provided(part, f"this is in your {zone}", line, s) if zone else part
    if period and group[0].tokens[1].text.lower() in ("during", "on"):
        part = provided(part, f"it is your {period}", line, s)
    ability = limited([part], UseLimit(1, period, use.span), group[0].raw()) if period else part
    return sequence([*(leave_to_use(template, zone, line, s) if zone else ()), ability])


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
            previous = effects[-1] if runs and (s.running or _amends(group)) else None
            with s.setting(earlier=tuple(effects[:-1] if previous is not None and _amends(group) else effects)):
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


def _amends(group: Group) -> bool:
    words = [token.text.lower() for token in group[0].tokens]
    return ("instead" in words and "would" not in words) or words[:2] in (["repeat", "this"], ["do", "this"])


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
        lines = tuple(filled for line in template.lines for filled in _fill(line, labelled))
        upgrades = s.previous is not None and _says_instead(labelled) and len(lines) == 1 and not cost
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
    hole = (parse_line(f'gap: "{_HOLE}"', labelled[0].span),)
    try:
        around = body_effect([filled for line in template.lines for filled in _fill(line, hole)], s)
    except TextError:
        return body_effect(lines, s)
    if contains(around, ir.Standing):
        return body_effect(lines, s)
    about = " ".join(line.raw() for line in labelled).rstrip(".")
    return sequence(replace(each, effect=_with_hole_filled(around, each.effect, about)) for each in reactions)


def _with_hole_filled(around: ir.Effect, effect: ir.Effect, about: str) -> ir.Effect:
    def fill(node: ir.Node) -> ir.Node | None:
        if isinstance(node, ir.Attempt) and node.effect == ir.Gap(_HOLE):
            whole = any(each.instead for each in find(ir.Adjust, effect))
            return replace(node, effect=effect, whole=node.whole or whole, about=about)
        return effect if node == ir.Gap(_HOLE) else None

    # "When you buy this" says who "you" is before anyone is asked.
    first, *rest = steps(effect) or (effect,)
    if isinstance(first, ir.Let) and first.var == "you":
        return sequence([first, _with_hole_filled(around, sequence(rest), about)])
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


def _says_instead(lines: Group) -> bool:
    return bool(lines) and _amends(lines)


def _fill(line: Line, labelled: Group) -> Iterator[Line]:
    if [token.sort for token in line.tokens] == ["ellipsis"]:
        yield from labelled
        return
    sentences: list[Tokens] = []
    for sentence in line.sentences:
        current: list[Token] = []
        for index, token in enumerate(sentence):
            if token.sort != "ellipsis":
                current.append(token)
            elif _is_one_sentence(labelled) and (_says_instead(labelled) or (not index and sentence[1:])):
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
    children = tuple(filled for child in line.children for filled in _fill(child, labelled))
    yield replace(line, sentences=tuple(sentences), children=children)


def bearer_parts(lines: Sequence[Line], s: Scope) -> tuple[ir.Part, ...]:
    """The text of a card, kind or rule. A line that does not compile is reported, and the rest go on."""
    return with_abilities((), ability_groups(lines, s), s)


def ability_groups(lines: Sequence[Line], s: Scope) -> list[Group]:
    return line_groups(laid_out(lines, s))


def with_abilities(earlier: Sequence[ir.Part], groups: Sequence[Group], s: Scope) -> tuple[ir.Part, ...]:
    parts = list(earlier)
    for group in groups:
        if s.this and s.block.sort == "card" and len(s.this.type) == 1:
            s.stays = stays(s.program.kinds[min(s.this.type)], parts, s.program)
        try:
            s.abilities = tuple(parts)
            parts = _add_abilities(parts, group, s)
        except TextError as error:
            follows_fault = not s.block.understood
            found = [
                each for each in error.diagnostics if not follows_fault or "has been mentioned" not in each.message
            ]
            if found:
                s.words.report(s.block, TextError(*(_brought_home(each, group) for each in found)))
            name_broken_lets(group, s)
    return tuple(parts)


def _brought_home(fault: Diagnostic, group: Group) -> Diagnostic:
    """A label or keyword was sound on its own, so a fault that shows in its words is placed where it is used."""
    lines = [line for top in group for line in top.walk()]
    if fault.span[:2] in {span[:2] for line in lines for span in (line.span, *(each.span for each in line.tokens))}:
        return fault
    labelled = group[0].split()
    place = labelled[1].span if labelled and labelled[1].text else group[0].span
    return replace(fault, span=place, related=(*fault.related, fault.span))


def _add_abilities(parts: list[ir.Part], group: Group, s: Scope) -> list[ir.Part]:
    """A trigger takes in the rest of its line, but for standing text, which is an ability of its own."""
    before = s.fork() if s.stays is not False and len(group) == 1 and group[0].sentences[1:] else None
    try:
        return _add_line(parts, group, s)
    except TextError as error:
        fault = error.diagnostics[0]
        if before is None or fault.message != NOT_RUNNABLE or not (pieces := cut_at(group[0], fault.span)):
            raise
    s.adopt(before)
    parts = _add_line(parts, pieces[:1], s)
    s.abilities, s.mentions = tuple(parts), []
    return _add_abilities(parts, pieces[1:], s)


def _add_line(parts: list[ir.Part], group: Group, s: Scope) -> list[ir.Part]:
    about = " ".join(line.raw() for line in group)
    written = about, _kinds_of_card(s) if s.block.name not in about else s.block
    if s.mentions and written not in s.words.running_lines:
        # Standing text knows nothing of the lines before it.
        alone = s.fork()
        alone.mentions = []
        try:
            new = as_parts(group_effect(group, alone), about)
        except TextError:
            new = ()
        if new and all(part.effect == ir.NOTHING for part in new):
            s.fresh_names = alone.fresh_names
            return [*parts, *_self_contained(new, group, s)]
        if new:
            s.words.running_lines.add(written)
    amendable = bool(parts) and not parts[-1].labels and not parts[-1].text and _amends(group)
    effect = group_effect(group, s, parts[-1].effect if amendable else None)
    if isinstance(effect, Amended):
        return [*parts[:-1], *as_parts(effect.effect, f"{parts[-1].about} {about}")]
    is_plain = bool(parts) and not any(isinstance(each, ir.Standing | ir.Part) for each in steps(effect))
    if is_plain and contains(effect, ir.Lasting) and (ridden := _ridden(parts[-1:], effect, group[0].tokens, s)):
        return [*parts[:-1], *(replace(each, about=f"{each.about} {about}") for each in as_parts(ridden[0], ""))]
    return [*parts, *_self_contained(as_parts(effect, about), group, s)]


def _kinds_of_card(s: Scope) -> object:
    return s.program.kinds[min(s.this.type)].parents if s.this and s.block.sort == "card" else s.block


def _self_contained(parts: tuple[ir.Part, ...], group: Group, s: Scope) -> tuple[ir.Part, ...]:
    for text in (text for part in parts for text in part.text):
        check_has_holder(text, group[0].tokens, s)
        if names_read(text) - names_set(text) - {"this", "you", "#effect"}:
            message = "This standing text speaks of something that is only picked when the card resolves."
            raise problem(
                "type-mismatch", message, span_of(group[0].tokens), "Say how long it lasts, as in 'this turn'."
            )
    return parts
