"""What is typed and not yet saved, kept in the user's own folder of state so that it outlasts a restart."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_state_path

from ...dsl.diagnostics import RulewrightError
from ..writing.disk import write_whole

SETTING = "RULEWRIGHT_DRAFTS"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


class Shelf:
    """Each draft has a file of its own, so that two tabs or two workbenches do not write over each other's."""

    def __init__(self, game: Path) -> None:
        self.id = _digest(str(game))
        self._folder = Path(os.environ.get(SETTING) or user_state_path("rulewright", False) / "drafts", self.id)

    def drafts(self) -> dict[str, object]:
        found = {}
        for file in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):
                key, value = json.loads(file.read_bytes())
                found[str(key)] = value
        return found

    def keep(self, drafts: dict[str, object]) -> None:
        """A draft of None is forgotten."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for key, value in drafts.items():
                file = self._folder / f"{_digest(key)}.json"
                if value is None:
                    file.unlink(missing_ok=True)
                else:
                    write_whole(file, json.dumps([key, value]).encode())
        except OSError as error:
            advice = f"They stay in this browser only. Set {SETTING} to a folder that can be written."
            raise RulewrightError(f"Drafts cannot be kept in {self._folder}: {error.strerror}. {advice}") from None

    def move_to(self, other: Shelf) -> None:
        with suppress(RulewrightError):
            if other.id != self.id and (drafts := self.drafts()):
                other.keep(drafts)
                self.keep(dict.fromkeys(drafts))
