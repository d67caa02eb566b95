"""What a change does, from games that were played on the same seeds with and without it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from ...runtime.engine import Machine
from ...runtime.play.goals import goals_of
from .figures import mean_of, paired_shares
from .results import CardWorth, Comparison, Difference, Ranking, SimulationReport
from .summing import Counts


def _share(both: int, gained: int, lost: int, pairs: int, among: int) -> Difference:
    interval = paired_shares(both, gained, lost, pairs - both - gained - lost, among)
    return Difference((gained - lost) / pairs, interval, pairs)


def _mean(changes: Mapping[int, int], among: int) -> Difference | None:
    return Difference(*mean_of(changes, among), sum(changes.values())) if changes else None


def compared(
    counts: Counts, option: str, without: SimulationReport, with_it: SimulationReport, among: int
) -> Comparison:
    """`counts` are of the games with the change."""
    shares = {}
    for name in without.results | with_it.results:
        both = counts["paired"][name, name]
        gained, lost = (each.results.get(name, 0) - both for each in (with_it, without))
        shares[name] = _share(both, gained, lost, without.games, among)
    return Comparison(option, shares, _mean(counts.plain("paired length"), among) if without.length else None, with_it)


def ranked(counts: Counts, machine: Machine, cards: Sequence[str], report: SimulationReport) -> Ranking:
    kinds, met, pairs = machine.program.kinds, counts.plain("ranked in"), counts["ranked"]
    lengths: dict[str, Counter[int]] = {card: Counter() for card in cards}
    for (card, change), times in counts["ranked length"].items():
        lengths[card][change] = times
    worths = [
        CardWorth(
            kinds[card].name,
            met[card],
            _share(pairs[card, True, True], pairs[card, True, False], pairs[card, False, True], report.games, len(met)),
            _mean(lengths[card], len(met)) if report.length else None,
            counts["ranked unfinished"][card,],
        )
        for card in cards
        if card in met
    ]
    return Ranking(
        "one seat" if goals_of(machine).has_rivals else "the game",
        tuple(sorted(worths, key=lambda each: -each.wins.mean)),
        tuple(kinds[card].name for card in cards if card not in met),
    )
