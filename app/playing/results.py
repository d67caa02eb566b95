"""What a simulation returns. The command line's JSON has the same names. Every interval is for 95% confidence."""

from __future__ import annotations

from dataclasses import dataclass

UNFINISHED, TIE = "unfinished", "tie"
Interval = tuple[float, float]


@dataclass(frozen=True)
class Length:
    """How many of a `period` the finished games took. `games` gives how many games took each number."""

    period: str
    mean: float
    interval: Interval | None
    median: float
    games: dict[int, int]


@dataclass(frozen=True)
class WinRate:
    wins: int
    of: int
    interval: Interval


@dataclass(frozen=True)
class CardUse:
    """`uses` counts by way, such as "played", "attacks" or "triggered". A rate is None if it has no cases."""

    name: str
    games: int
    uses: dict[str, int]
    used: WinRate | None
    unused: WinRate | None


@dataclass(frozen=True)
class OpenPoint:
    """A place where the rules were silent, and the bots drew lots. `what` is its commonest wording.

    For a point on which games differ, `conventions` are the lines that would each settle it.
    """

    kind: str
    what: str
    games: int
    times: int
    file: str
    line: int
    conventions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trouble:
    """Games that were "unfinished", or in which a seat was "stuck", for one reason. `first` is a game's number."""

    kind: str
    reason: str
    games: int
    first: int
    saved: str | None = None


@dataclass(frozen=True)
class Difference:
    """The second way less the first, over pairs of games with one seed."""

    mean: float
    interval: Interval | None
    pairs: int


@dataclass(frozen=True)
class Comparison:
    """`report` is for the games with the option. `results` are differences in shares of all the games."""

    option: str
    results: dict[str, Difference]
    length: Difference | None
    report: SimulationReport


@dataclass(frozen=True)
class Sweep:
    """The number that a card or rule has `now`, with its `words`. Each step's `option` is another value for it."""

    name: str
    words: str
    now: int
    steps: tuple[Comparison, ...]


@dataclass(frozen=True)
class CardWorth:
    """The share of games won with a card less without it, and likewise their length. It came up in `games` of them.

    `unfinished` are the games that ended with it, and did not without it.
    """

    name: str
    games: int
    wins: Difference
    length: Difference | None
    unfinished: int


@dataclass(frozen=True)
class Ranking:
    """Each card was left out `of` "one seat" or of "the game". Those that never came up there are `unmet`."""

    of: str
    cards: tuple[CardWorth, ...]
    unmet: tuple[str, ...]


@dataclass(frozen=True)
class Progress:
    """Something that a win `needs`, as it stood when games ended without one. `games` is how many had each amount."""

    what: str
    needs: str
    mean: float
    interval: Interval | None
    best: int
    games: dict[int, int]


@dataclass(frozen=True)
class Losses:
    """The games that nobody won, the unfinished too. `endings` counts them by the text that said they were lost."""

    games: int
    length: Length | None
    endings: dict[str, int]
    progress: tuple[Progress, ...]


@dataclass(frozen=True)
class SimulationReport:
    """`results` count every game once, and `intervals` are for their shares. `bots` counts the games that each sat in.

    `win_rates_of` is "seats" if seats won and lost apart, and "games" if they always did so together.
    Every figure is of games with this many `players`. Any other number has a report of its own in `other_counts`.
    """

    games: int
    seed: int
    results: dict[str, int]
    intervals: dict[str, Interval]
    results_by_seat: dict[str, int]
    bots: dict[str, int]
    mean_turns: float | None
    length: Length | None
    cards: tuple[CardUse, ...]
    win_rates_of: str
    never_fired: tuple[str, ...]
    never_taken: tuple[str, ...]
    unsettled: tuple[OpenPoint, ...]
    unknowns: tuple[OpenPoint, ...]
    rests_on: tuple[str, ...]
    troubles: tuple[Trouble, ...]
    interrupted: bool = False
    versus: Comparison | None = None
    warnings: tuple[str, ...] = ()
    # Why it was interrupted, if a worker or the cluster was lost.
    failure: str | None = None
    players: int = 0
    # The steps that a bot could take to look ahead from one choice, if any did.
    budget: int = 0
    left_out: tuple[str, ...] = ()
    losses: Losses | None = None
    sweep: Sweep | None = None
    ranking: Ranking | None = None
    other_counts: tuple[SimulationReport, ...] = ()

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return (*filter(None, [self.versus]), *(self.sweep.steps if self.sweep else ()))

    @property
    def ok(self) -> bool:
        others = (*(each.report for each in self.comparisons), *self.other_counts)
        return not self.troubles and not self.interrupted and all(each.ok for each in others)
