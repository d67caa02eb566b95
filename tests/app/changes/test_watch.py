import json
import os
import shutil
import signal
import subprocess
import sys
from queue import Empty, Queue
from threading import Thread

import pytest

RULES = "kind player:\n    counter coin\n    zone hand, of cards\nkind card\n"


def sheet(*texts):
    return "Name,Text\n" + "".join(f"Card {at},{text}\n" for at, text in enumerate(texts))


class Watcher:
    def __init__(self, game):
        command = [sys.executable, "-P", "-m", "rulewright", "check", game, "--watch", "--select", "errors"]
        self.process = subprocess.Popen(
            [*command, "--format", "json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background starts with interrupts ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.reports = Queue()
        Thread(target=self._read, daemon=True).start()

    def _read(self):
        text = ""
        for line in self.process.stdout:
            text += line
            if line == "}\n":
                self.reports.put(json.loads(text))
                text = ""

    def until(self, test):
        """A change made in several steps may be reported half-way, too."""
        while not test(report := self.reports.get(timeout=60)):
            pass
        return report

    def cards(self, understood, total):
        return self.until(
            lambda report: report.get("cards", {}).items() >= {("understood", understood), ("total", total)}
        )


@pytest.fixture
def watch():
    started = []
    yield lambda game: started.append(Watcher(game)) or started[-1]
    for each in started:
        each.process.kill()
        each.process.wait()


pytestmark = pytest.mark.skipif(os.name != "posix", reason="it interrupts the program with a POSIX signal")


def test_a_folder_is_followed_through_every_sort_of_change(watch, tmp_path):
    game = tmp_path / "game"
    game.mkdir()
    (game / "game.yaml").write_text("rules: ['**/*.rules']\ncards: [cards.csv]\n")
    (game / "main.rules").write_text(RULES)
    (game / "cards.csv").write_text(sheet("Gain 1 coin."))
    watcher = watch(game)
    watcher.cards(1, 1)

    (game / "cards.tmp").write_text(sheet("Gain 1 coin.", "Gain 1 cion."))
    os.replace(game / "cards.tmp", game / "cards.csv")
    watcher.cards(1, 2)

    (game / "notes.md").write_text("Not a part of the game.")
    (game / "main.rules").touch()
    with pytest.raises(Empty):
        watcher.reports.get(timeout=1.5)

    (game / "more").mkdir()
    (game / "more" / "new.rules").write_text("card New: Gain 2 coins.")
    watcher.cards(2, 3)

    (game / "main.rules").write_bytes(b"ab\0\0\x81")
    assert "not a text file" in watcher.until(lambda report: "error" in report)["error"]
    (game / "main.rules").write_text(RULES)
    (game / "cards.csv").unlink()
    watcher.until(lambda report: any("no file 'cards.csv'" in each["message"] for each in report["findings"]))

    shutil.copytree(game, tmp_path / "copy")
    shutil.rmtree(game)
    watcher.until(lambda report: "no file, folder" in report.get("error", ""))
    (tmp_path / "copy" / "cards.csv").write_text(sheet(*["Gain 1 coin."] * 3))
    (tmp_path / "copy").rename(game)
    watcher.cards(4, 4)
    (game / "more" / "last.rules").write_text("card Last: Gain 2 coins.")
    watcher.cards(5, 5)

    watcher.process.send_signal(signal.SIGINT)
    assert watcher.process.wait(timeout=60) == 130
    assert "Traceback" not in watcher.process.stderr.read()


def test_one_file_that_is_unreadable_at_first_and_then_replaced(watch, tmp_path):
    game = tmp_path / "game.rules"
    game.write_bytes(b"ab\0\0\x81")
    watcher = watch(game)
    watcher.until(lambda report: "error" in report)
    for total in (1, 2):
        game.rename(tmp_path / "game.rules~")
        game.write_text(RULES + "".join(f"card Card {at}: Gain 1 coin.\n" for at in range(total)))
        watcher.cards(total, total)


@pytest.mark.parametrize("flags", [["--select", "nonesuch"], ["--with", "nonesuch"], ["--save-witnesses", "new.rules"]])
def test_wrong_usage_ends_the_program(cli, write, flags):
    assert cli("check", write(RULES), "--watch", *flags).status == 2


def test_a_game_that_is_not_there_ends_the_program(cli, tmp_path):
    assert cli("check", tmp_path / "none.rules", "--watch").status == 2
