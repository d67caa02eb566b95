"""Follow the hints of a game's conflicts, as its author would."""

import re
from dataclasses import replace

from rulewright.compiler.build import compile_game
from rulewright.compiler.checks.nominate import nominate
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial
from rulewright.runtime.witness.conflicts import gather
from rulewright.runtime.witness.lint import new_search


def _followed(files, finding):
    if line := re.search(r"(?:such as: |with the line: |these lines:\n)(.*)", finding.hint):
        return {"settled.rules": f"{files.get('settled.rules', '')}{line[1]}\n"}
    files, changes = dict(files), re.findall("change “(.*)” to “(.*)”", finding.hint)
    assert changes, finding.hint
    for old, new in changes:
        place = next(each for each in finding.locations if old in each.text)
        lines = files[place.file].split("\n")
        lines[place.line - 1] = lines[place.line - 1].replace(old, new, 1)
        files[place.file] = "\n".join(lines)
    return files


def _still_found(compiled, machine, findings):
    """Only the suspects that are named by those findings are searched again."""
    search = new_search(compiled, machine)
    named = [(each.code, set(each.rules)) for each in findings]

    def is_named(code, names):
        return any(code == its and set(names) <= rules for its, rules in named)

    suspects = nominate(search.causes, search.likeness).suspects
    search.run([x for x in suspects if is_named(x.code, (unit.block.name for unit in x.units))], [], [])
    conflicts = ((each.cases[0].evidence.code, [*each.names()]) for each in gather(search))
    return [each for each in conflicts if is_named(*each)]


def with_hints(sources, findings):
    """What is left wrong once all are followed: errors, witnesses that still pass, and findings that stay."""
    files, findings = dict(sources.files), [each for each in findings if each.witness]
    for finding in {each.hint: each for each in findings}.values():
        files |= _followed(files, finding)
    files["witnesses.rules"] = "\n".join(each.witness for each in findings)
    compiled = compile_game(replace(sources, files=files))
    if errors := compiled.program.diagnostics:
        return [(each.span, each.message) for each in errors]
    machine = Machine(compiled.program)
    rulings = [compiled.ruling(each) for each in compiled.ruling_entries if each.block.span.file == "witnesses.rules"]
    assert len(rulings) == len(findings)
    passing = [each.question for each in rulings if Trial(each, machine, states=600).status()[0] == "passed"]
    return passing + _still_found(compiled, machine, findings)
