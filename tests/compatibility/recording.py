"""What a release makes of the files that it stored.

Run as `python ../recording.py` in a release's folder, with that release installed, to write its `results.json`.
"""

import json
import subprocess
import sys
from pathlib import Path


def commands(folder):
    """For each game and each saved replay in the folder, the commands that open it."""
    options = {"darkquest": " --with house-rules"}
    for game in sorted([*folder.glob("*.rules"), *(each.parent for each in folder.glob("*/game.yaml"))]):
        yield f"test ./{game.name}{options.get(game.name, '')}"
        yield f"check ./{game.name}{options.get(game.name, '')} --select errors"
    for replay in sorted(folder.glob("replays/*.json")):
        yield f"simulate ./{replay.name.partition('-')[0]} --replay replays/{replay.name}"


def result(command, report):
    """The part of a command's JSON that every later release must give."""
    if command.startswith("test"):
        return {ruling["question"]: ruling["status"] for ruling in report["rulings"]}
    if command.startswith("check"):
        errors = [finding["message"] for finding in report["findings"] if finding["severity"] == "error"]
        return {"errors": errors, **{key: report["cards"][key] for key in ("total", "understood", "rows")}}
    return {key: report[key] for key in ("seats", "result", "state")}


def run(command):
    arguments = [sys.executable, "-m", "rulewright", *command.split(), "--format", "json"]
    return json.loads(subprocess.run(arguments, capture_output=True, check=False).stdout)


if __name__ == "__main__":
    results = {command: result(command, run(command)) for command in commands(Path())}
    Path("results.json").write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
