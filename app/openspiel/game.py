"""The classes that OpenSpiel calls."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any
from zlib import crc32

import pyspiel

from ...dsl.diagnostics import RulewrightError
from ..loaded import LoadedGame
from ..playing.readiness import need_playable
from .extent import Extent, extent_of, plain_label
from .observing import Observer
from .tree import CHANCE, TERMINAL, WIDEST, Node, Tree

_NAME, _JOINT = "rulewright", "+"
# The latest reading of each game, for OpenSpiel to make again from its parameters.
_LOADED: dict[tuple[str, str], tuple[str, Tree, Extent]] = {}


def _game_type(title: str, hides: bool, total: float | None) -> Any:
    kinds, utilities = pyspiel.GameType.Information, pyspiel.GameType.Utility
    return pyspiel.GameType(
        short_name=_NAME,
        long_name=title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.IMPERFECT_INFORMATION if hides else kinds.PERFECT_INFORMATION,
        utility=utilities.GENERAL_SUM if total is None else utilities.CONSTANT_SUM if total else utilities.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=100,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"game": "", "options": ""},
        default_loadable=False,
    )


def _read(game: str, options: str) -> tuple[str, Tree, Extent]:
    if (game, options) not in _LOADED:
        loaded = LoadedGame(game, [*filter(None, options.split(_JOINT))])
        need_playable(loaded)
        _LOADED[game, options] = loaded.sources.title, (tree := Tree(loaded.machine)), extent_of(tree)
    return _LOADED[game, options]


class Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: Mapping[str, str] | None = None) -> None:
        params = {"game": "", "options": "", **(params or {})}
        self.key = params["game"], params["options"]
        title, tree, extent = _read(*self.key)
        info = pyspiel.GameInfo(
            num_distinct_actions=WIDEST if extent.labels is None else max(1, len(extent.labels)),
            max_chance_outcomes=extent.widest,
            num_players=extent.seats,
            min_utility=extent.low,
            max_utility=extent.high,
            utility_sum=extent.total,
            max_game_length=extent.longest,
        )
        super().__init__(_game_type(title, tree.machine.secrecy.hides, extent.total), info, params)
        self.tree, self.extent = tree, extent

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (dict(zip(("game", "options"), self.key, strict=True)),)

    def new_initial_state(self) -> State:
        return State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        is_own = not iig_obs_type or (
            iig_obs_type.public_info and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if params or not is_own:
            raise RulewrightError("A game can be observed only as one seat sees it, and with no parameters.")
        return Observer(bool(iig_obs_type and iig_obs_type.perfect_recall))


class _Place:
    """A node, and the way to it. OpenSpiel copies and pickles all that a state holds."""

    def __init__(self, key: tuple[str, str], tree: Tree, extent: Extent, node: Node, path: tuple[int, ...]) -> None:
        self.key, self.tree, self.extent, self.node, self.path = key, tree, extent, node, path
        self.player = TERMINAL if len(path) >= extent.longest else node.player

    def __deepcopy__(self, memo: Any) -> _Place:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.key, self.path)

    def after(self, at: int) -> _Place:
        node = self.node.child(at, keep=self.extent.labels is not None)
        return _Place(self.key, self.tree, self.extent, node, (*self.path, at))

    def actions(self) -> Mapping[int, int]:
        """Each action's move. A move keeps its number from node to node, as far as there are numbers to go round."""
        node, labels = self.node, self.extent.labels
        if not node.actions:
            for at in range(len(node.moves)):
                if node.player == CHANCE:
                    action = at
                elif labels is not None:
                    action = labels.index(plain_label(node, at))
                else:
                    action = crc32(plain_label(node, at).encode(errors="replace")) % WIDEST
                while action in node.actions:
                    action = (action + 1) % (WIDEST if labels is None else len(labels))
                node.actions[action] = at
        return node.actions


def _replayed(key: tuple[str, str], path: tuple[int, ...]) -> _Place:
    _, tree, extent = _read(*key)
    place = _Place(key, tree, extent, tree.root, ())
    for at in path:
        place = place.after(at)
    return place


class State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._place = _Place(game.key, game.tree, game.extent, game.tree.root, ())

    @property
    def node(self) -> Node:
        return self._place.node

    def current_player(self) -> int:
        return self._place.player

    def is_terminal(self) -> bool:
        return self._place.player == TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self._place.actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        total = sum(move.weight for move in self.node.moves)
        return [(at, move.weight / total) for at, move in enumerate(self.node.moves)]

    def _apply_action(self, action: int) -> None:
        if self.is_terminal() or action not in self._place.actions():
            raise RulewrightError(f"{action} is not one of the legal actions.")
        self._place = self._place.after(self._place.actions()[action])

    def _action_to_string(self, player: int, action: int) -> str:
        place, labels = self._place, self._place.extent.labels or ()
        if player == place.player and action in place.actions():
            return self.node.moves[place.actions()[action]].label
        return labels[action] if player >= 0 and 0 <= action < len(labels) else f"action {action}"

    def returns(self) -> list[float]:
        found = self._place.tree.returns(self.node) if self.node.player == TERMINAL else []
        return [*found, *[0.0] * self._place.extent.seats][: self._place.extent.seats]

    def __str__(self) -> str:
        return "\n".join([*self.node.spot.table(None), f"Moves: {' '.join(map(str, self._place.path))}"])


def load(game: str | os.PathLike[str], options: Iterable[str] = ()) -> Any:
    """The `pyspiel.Game` of a rules file, a folder with a game.yaml, or a bundled game, with these options on.

    Raises RulewrightError if it cannot be read or played.
    """
    params = {"game": os.fspath(game), "options": _JOINT.join([options] if isinstance(options, str) else options)}
    _LOADED.pop((params["game"], params["options"]), None)
    return Game(params)


pyspiel.register_game(_game_type("A game of Rulewright's", True, None), Game)
