"""Ask a set of labelled questions, and count how many are answered rightly.

    python tests/bench/questions.py [FILE]

Each question has a `game`, and either the `ruling` that it rewords (its id or its question) or the value to `expect`.
"""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import rulewright

HERE = Path(__file__).parent


@cache
def game(name):
    path = HERE.parent.parent / name
    return rulewright.load(path if name.startswith("examples/") else name)


def grade(case):
    answer = game(case["game"]).ask(case["question"])
    if "expect" in case:
        if answer.value is None:
            return "new, not answered" if answer.ruling is None else "new, WRONG ruling run", answer
        return "new, right" if answer.value == case["expect"] else "new, WRONG", answer
    found = [case["ruling"] in (each.id, each.question) for each in filter(None, (answer.ruling, *answer.candidates))]
    if found[:1] == [True]:
        return "reworded, run or listed first", answer
    if answer.ruling:
        return "reworded, WRONG ruling run", answer
    return "reworded, listed lower" if True in found else "reworded, not found", answer


if __name__ == "__main__":
    grades = Counter()
    for case in json.loads(Path(sys.argv[1] if sys.argv[1:] else HERE / "questions.json").read_text(encoding="utf-8")):
        name, answer = grade(case)
        grades[name] += 1
        # A rewording that is answered has no value to be compared with, so someone must look at it.
        if not name.endswith(("right", "first")) or (answer.verdict and "ruling" in case):
            print(f"{name}: {case['question']}\n    {answer.reply}")
    print(*(f"{count:4}  {name}" for name, count in sorted(grades.items())), sep="\n")
