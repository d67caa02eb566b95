"""Offers: what a `Choose` or an `Open` asks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...compiler.core.nodes import Offer
from .aiming import aimed
from .decisions import MOST_OPTIONS, Decision, Items, StoppedError, lazy
from .likeness import Among
from .records import Env
from .rules import Rules
from .sealing import guarded
from .state import State
from .wording import aliases, event_text, names, show


class Offered(Among):
    offer: Offer
    env: Env

    @lazy
    def pool(self) -> Items:
        state, listings = self.state, self.state.session.listings
        key = None if listings is None else (self.offer, state.key())
        pool: Items = (listings or {}).get(key) or state.rules.values[self.offer.options](state, self.env.copy())
        if listings is not None:
            listings[key] = pool
        return pool

    @lazy
    def what(self) -> str:
        about, pool = self.offer.about, self.pool if self.kind == "tie" else ()
        if self.kind == "tie":
            return f"which of {names(self.state, pool) if len(pool) < 5 else len(pool)} is '{about}'"
        if self.dice:
            return f"the roll of {self.dice[0]}{about}"
        return f"{about}, {self.most} times" if self.weights and self.most > 1 else about

    def label(self, item: Any) -> str:
        return self.offer.labels[item] if self.offer.labels else show(self.state, item)

    def other_names(self, item: Any) -> tuple[str, ...]:
        if self.style == "actions":
            return (event_text(self.state, item).removeprefix(f"{self.chooser[0]} "),)
        return (str(item + 1),) if self.style == "modes" else aliases(self.state, item)


def asking(rules: Rules, offer: Offer) -> Callable[[State, Env], Decision | Items]:
    """What gives the answer if there can be only one, and otherwise the decision."""
    options, choosers, fewest = (rules.values[each] for each in (offer.options, offer.chooser, offer.least))
    limit = rules.values[offer.most] if offer.most else None
    limits, weights = (rules.values[each] if each else None for each in (offer.limits, offer.weights))
    kind, style, span, is_exact = offer.kind, offer.style, offer.span, offer.most is offer.least

    def about_actions(state: State, env: Env) -> Decision:
        return Offered(kind, span, state=state, offer=offer, style=style, env=env, chooser=choosers(state, env))

    def ask(state: State, env: Env) -> Decision | Items:
        ways: Sequence[int] | None = weights(state, env) if weights else None
        pool: Items = options(state, env)
        least = fewest(state, env)
        most = least if is_exact else limit(state, env) if limit else len(pool)
        if limits:
            return _shares(state, offer, pool, limits(state, env), least, most, choosers(state, env))
        if (script := state.script) and script.aim and kind == "choice" and most == 1 and script.aim in pool:
            state.script = script._replace(aim="")
            return (script.aim,)
        if ways:
            if len(pool) == 1 or not most:
                return pool * most
        elif len(pool) <= least or (len(pool) <= most and kind != "choice") or not most:
            return pool[:most]
        elif most > len(pool):
            most = len(pool)
        decision = Offered(kind, span, state=state, offer=offer, style=style, pool=pool, least=least, most=most)
        decision.chooser, decision.weights = choosers(state, env), ways
        if style == "dice":
            decision.dice = pool[0], pool[-1] // pool[0]
        return aimed(state, decision) if style == "things" else decision

    return guarded(rules, offer, about_actions if style in ("actions", "whether to act") else ask)


def _shares(
    state: State, offer: Offer, items: Items, limits: Items, least: int, most: int, chooser: Items
) -> Decision | Items:
    room = {item: min(limit, most) for item, limit in zip(items, limits, strict=True) if limit and most}
    if (total := sum(room.values())) < least and state.context.strict:
        raise state.refuse(f"there are only {total} of the {least} needed", offer.span)
    if least > MOST_OPTIONS:
        raise StoppedError("budget", f"{offer.about} can go too many ways", offer.span)
    decision = Offered(offer.kind, offer.span, state=state, offer=offer, style=offer.style, pool=tuple(room))
    decision.least, decision.most = min(least, total), min(most, total)
    decision.chooser, decision.shares = chooser, [*room.values()]
    only = (aimed_at := aimed(state, decision)).only_answer()
    return aimed_at if only is None else aimed_at.taken(only)
