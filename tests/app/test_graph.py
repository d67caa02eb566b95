import re
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
KINDS = ("triggers", "orders", "resources")


@pytest.fixture
def faults(root):
    return root / "examples" / "faults.rules"


def drawn(ran):
    """The labels of a DOT picture, and its arrows as (label, label, whether red)."""
    assert ran.status == 0, ran.err
    labels = {name: text.replace("\\n", " ") for name, text in re.findall(r'^  (n\d+) \[label="(.*?)"', ran.out, re.M)}
    plain = {name: text.partition(" !")[0] for name, text in labels.items()}
    arrows = re.findall(r"^  (n\d+) -> (n\d+)(.*)", ran.out, re.M)
    return set(labels.values()), {(plain[start], plain[end], "#c62828" in looks) for start, end, looks in arrows}


def test_a_loop_is_red_and_quiet_rules_are_not(cli, faults):
    labels, arrows = drawn(cli("graph", faults, "--format", "dot"))
    assert {"Feud ! trigger-loop", "Wages ! order-conflict", "Ambush ! target-tie", "Good omen"} <= labels
    assert {arrow[:2] for arrow in arrows if arrow[2]} == {
        ("Feud", "spite gained"),
        ("spite gained", "Vendetta"),
        ("Vendetta", "grudge gained"),
        ("grudge gained", "Feud"),
    }


def test_around_keeps_only_the_neighbours(cli, faults):
    _, arrows = drawn(cli("graph", faults, "--around", "ambush", "--format", "dot"))
    event = "hero takes N damage"
    assert {each[:2] for each in arrows} == {
        ("battle starts", "Ambush"),
        ("Ambush", event),
        (event, "Armour"),
        (event, "Frailty"),
    }


def test_orders_show_what_is_stated_and_what_is_not(cli, faults, write):
    game = write(faults.read_text("utf-8") + "\norder: Wages, then Tax, then Ambush\n")
    stated = {("Wages", "Tax", False), ("Tax", "Ambush", False)}
    assert drawn(cli("graph", game, "--kind", "orders", "--format", "dot"))[1] == {*stated, ("Armour", "Frailty", True)}
    assert drawn(cli("graph", game, "--kind", "orders", "--around", "Tax", "--format", "dot"))[1] == stated


def test_resources_around_an_action(cli, faults):
    labels, arrows = drawn(cli("graph", faults, "--kind", "resources", "--around", "hero bribes", "--format", "dot"))
    assert "gem (counter) ! never-produced" in labels
    assert {("gem (counter)", "hero bribes", False), ("hero bribes", "hidden (status)", False)} <= arrows
    assert not any("coin" in label for label in labels)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["<script>a</script> &lt; \\N \\", "%%{init}%% `x` #35; 火 é"])
def test_a_name_stays_text(cli, faults, write, kind, name):
    game = write(faults.read_text("utf-8").replace("rule Tax:", f'rule "{name}":'))
    picture = ElementTree.fromstring(cli("graph", game, "--kind", kind, "--around", name).out)
    assert name in [each.text for each in picture.iter(f"{SVG}text")]
    assert {each.tag.removeprefix(SVG) for each in picture.iter()} <= {"svg", "g", "title", "text", "path", "polygon"}
    mermaid = cli("graph", game, "--kind", kind, "--around", name, "--format", "mermaid").out
    labels = [label.split("<br>")[0] for label in re.findall(r'"(.*?)"', mermaid)]
    assert not re.search(r"[<>`%&\\]", "".join(labels))
    assert name in [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]


def test_the_files_name_gives_the_format_and_no_file_is_replaced(cli, faults, tmp_path):
    for name, start in (("a.svg", "<?xml"), ("a.dot", "digraph"), ("a.mmd", "flowchart")):
        assert cli("graph", faults, "--output", tmp_path / name).status == 0
        again = cli("graph", faults, "--kind", "orders", "--output", tmp_path / name)
        assert again.status == 2 and "already exists" in again.err
        text = (tmp_path / name).read_text("utf-8")
        assert text.startswith(start) and "faults: triggers" in text.replace("#58;", ":")
    assert cli("graph", faults, "--output", tmp_path / "a.png").status == 2


def test_an_unknown_name_gets_a_suggestion(cli, faults):
    ran = cli("graph", faults, "--around", "Wagez")
    assert ran.status == 2 and "Did you mean 'Wages'?" in ran.err


@pytest.mark.parametrize("kind", KINDS)
def test_text_that_was_not_understood_is_owned_up_to(cli, write, kind):
    ran = cli("graph", write("rule Odd:\n    Zog.\n"), "--kind", kind, "--format", "dot")
    assert "Incomplete: 1 block not understood." in ran.out.replace("\\n", " ")
    assert "compile error" in ran.err


def test_a_fault_of_flow_with_no_resource_is_still_shown(cli, write):
    game = write("period round: Nothing happens.\nperiod game: Repeat until the game ends: Take a round.\n")
    labels, _ = drawn(cli("graph", game, "--kind", "resources", "--format", "dot"))
    assert any(label.endswith("! no-ending") for label in labels)
