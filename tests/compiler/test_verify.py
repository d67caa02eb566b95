"""The verifier refuses core that the engine could not run rightly."""

import pytest
from support import compile_text

from rulewright.compiler.core import nodes as c
from rulewright.compiler.core.verify import CoreError, verify
from rulewright.dsl.diagnostics import NOWHERE

PROGRAM = compile_text("kind captain:\n    counter pearl\n").program
GAIN = PROGRAM.routines["#gain pearl"]
YOU = c.Var("you")
ENDLESS = c.Lasting("it glows", NOWHERE, (), None, "end", False, False, False, is_for_good=False)
ON_ONE_PATH = c.If(c.TRUE, c.Let("n", c.ONE))


def gain(amount):
    return c.Raise(c.Propose(GAIN, {"subject": YOU, "amount": amount}))


@pytest.mark.parametrize(
    ("node", "fault"),
    [
        (gain(c.Var("n")), "not bound"),
        (c.Seq((ON_ONE_PATH, gain(c.Var("n")))), "is not bound on every path"),
        (gain(c.Op("count", (c.Read("pearl", (YOU,)),))), "gives number where items is needed"),
        (gain(c.Op("+", (c.ONE,))), "wrong number of operands"),
        (gain(c.Op("cube", (c.ONE,))), "not a listed primitive"),
        (gain(c.Read("ruby", (YOU,))), "not a listed primitive"),
        (c.Raise(c.Propose(GAIN, {"subject": YOU})), "lacks a named argument"),
        (c.Install(ENDLESS, {}, c.ZERO, None), "must have an ending"),
    ],
)
def test_faulty_core_is_refused(node, fault):
    with pytest.raises(CoreError, match=fault):
        verify(PROGRAM, node, ["you"])


def test_a_name_that_one_path_binds_may_be_read_only_as_optional():
    reads = c.Op("count", (c.Var("n", optional=True),))
    verify(PROGRAM, c.Seq((ON_ONE_PATH, gain(reads))), ["you"])
    with pytest.raises(CoreError):
        verify(PROGRAM, gain(reads), [])
