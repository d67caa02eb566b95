"""Round-trip every card, rule, verb and define: `PYTHONPATH=tests python tests/bench/read_back.py [--run] [GAME ...]`.

With no GAME it takes the bundled rulesets, the examples, the language tests' games and all frames crossed with all
fillers. With --run, each game's rulings are also run on its read-back, and any whose status changes is listed.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from libraries.test_libraries import MECHANISMS
from properties.games import ROOT
from properties.read_back import crossed, library_game, rewritten

from rulewright.compiler.build import compile_game
from rulewright.compiler.roundtrip import texts
from rulewright.dsl.sources import bundled_games, read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling


def bundled():
    language = ROOT / "tests" / "language"
    yield from (read_game(name, ["house-rules"]) for name in bundled_games())
    yield from map(read_game, sorted([*(ROOT / "examples").glob("*.rules"), *language.glob("games/*.rules")]))
    for folder in sorted(each.parent for each in language.glob("*/game.yaml")):
        yield from (read_game(folder, options) for options in [[x] for x in read_game(folder).options] or [[]])
    with TemporaryDirectory() as folder:
        yield from (library_game(name, Path(folder)) for name in MECHANISMS)
    with TemporaryDirectory() as folder:
        yield crossed(Path(folder))


def statuses(game):
    machine = Machine(game.program)
    return {ruling.question: run_ruling(ruling, machine).status for ruling in game.rulings()}


def main(arguments):
    paths, seen, wrong = [each for each in arguments if each != "--run"], set(), 0
    for sources in (read_game(Path(each)) for each in paths) if paths else bundled():
        game = compile_game(sources)
        for text in texts(game.words):
            if text.block.understood and (place := (text.block.span, text.block.title)) not in seen:
                seen.add(place)
                if not (reading := text.reading()).is_exact:
                    wrong += 1
                    print(f"{text.block.span}: {text.block.title}\n{reading.text}\n")
        if "--run" in arguments:
            before, after = statuses(game), statuses(rewritten(compile_game(sources)))
            changed = [question for question in before if before[question] != after[question]]
            print(f"{sources.title}: {len(before) - len(changed)} of {len(before)} rulings are as they were", *changed)
            wrong += len(changed)
    print(f"{len(seen)} texts, {wrong} wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
