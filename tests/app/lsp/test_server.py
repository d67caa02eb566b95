"""The language server, through a real client. In a test's text, ¦ marks the cursor."""

import asyncio
import json
import re
import subprocess
import sys
from itertools import count

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient

pytestmark = pytest.mark.asyncio(loop_scope="module")
COMMAND = [sys.executable, "-P", "-m", "rulewright", "lsp", "--stdio"]
CAPABILITIES = lsp.ClientCapabilities(
    text_document=lsp.TextDocumentClientCapabilities(
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
        publish_diagnostics=lsp.PublishDiagnosticsClientCapabilities(),
    )
)
GAME = """\
# A small game.
words: 🔥, 𝔼 means coin
kind player:
    number attack = 1
    counter coin
    counter wound
    zone table, of cards, active
kind card
event {victim: player} takes {N: number} damage:
    The victim gains N wounds.
action {player} attacks:
    Take damage equal to your attack.
keyword Tough:
    If you would take damage, reduce that damage by 1.
card Épée:
    Gain 2 🔥 and 1 wound. Attack. (A reminder.)
card Mail:
    Tough.
situation Start: Ana is a player.
"""
VERSIONS = count(1)


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Document:
    """What an editor does with one file."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.id = client, uri, lsp.TextDocumentIdentifier(uri)
        self._set(text)
        client.text_document_did_open(
            lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "rules", self.version, self.text))
        )

    def _set(self, text):
        *above, line = re.split(r"\r?\n", text.partition("¦")[0])
        self.text, self.version = text.replace("¦", ""), next(VERSIONS)
        self.cursor = lsp.Position(len(above), units(line))
        self.client.diagnostics.pop(self.uri, None)

    def type(self, text):
        self._set(text)
        self.client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(
                lsp.VersionedTextDocumentIdentifier(self.version, self.uri),
                [lsp.TextDocumentContentChangeWholeDocument(self.text)],
            )
        )
        return self

    def point(self, marked):
        assert self.text.count(marked.replace("¦", "")) == 1
        *above, line = (self.text.partition(marked.replace("¦", ""))[0] + marked.partition("¦")[0]).split("\n")
        self.cursor = lsp.Position(len(above), units(line))
        return self

    def _index(self, position):
        lines = re.findall(r"[^\n]*\n?", self.text)
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return len("".join(lines[: position.line]) + start)

    def at(self, marked):
        return self.text[self._index(marked.start) : self._index(marked.end)]

    def applied(self, edit):
        return self.text[: self._index(edit.range.start)] + edit.new_text + self.text[self._index(edit.range.end) :]

    async def errors(self):
        found = await published(self.client, self.uri)
        return [(each.code, self.at(each.range)) for each in found if each.severity == lsp.DiagnosticSeverity.Error]

    async def completions(self):
        found = await self.client.text_document_completion_async(lsp.CompletionParams(self.id, self.cursor))
        return sorted(found.items, key=lambda item: item.sort_text)

    async def hover(self):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.cursor))
        return found and found.contents.value

    async def definition(self):
        return await self.client.text_document_definition_async(lsp.DefinitionParams(self.id, self.cursor))

    async def references(self, declaration=False):
        asked = lsp.ReferenceParams(lsp.ReferenceContext(declaration), self.id, self.cursor)
        return await self.client.text_document_references_async(asked)

    async def fixes(self):
        asked = lsp.CodeActionParams(self.id, lsp.Range(self.cursor, self.cursor), lsp.CodeActionContext([]))
        found = await self.client.text_document_code_action_async(asked)
        return {
            each.title: self.applied(edits[0]) if (edits := each.edit.changes.get(self.uri)) else each.edit.changes
            for each in found
        }

    async def colours(self):
        data = (await self.client.text_document_semantic_tokens_full_async(lsp.SemanticTokensParams(self.id))).data
        found, line, column = [], 0, 0
        for down, across, length, style, _ in zip(*[iter(data)] * 5, strict=True):
            line, column = line + down, across if down else column + across
            marked = lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))
            found.append((self.at(marked), self.client.styles[style]))
        return found


async def published(client, uri, until=lambda found: True):
    async with asyncio.timeout(60):
        while uri not in client.diagnostics or not until(client.diagnostics[uri]):
            await asyncio.sleep(0.02)
    return client.diagnostics[uri]


@pytest_lsp.fixture(scope="module", loop_scope="module", config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    result = await lsp_client.initialize_session(lsp.InitializeParams(CAPABILITIES))
    lsp_client.styles = result.capabilities.semantic_tokens_provider.legend.token_types
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def edit(client, tmp_path):
    """Open a file. The disk has something else, so that only the editor's text can give the right answer."""
    opened = []

    def start(text, name="game.rules"):
        if ":" not in name and not (tmp_path / name).exists():
            (tmp_path / name).write_text("")
        opened.append(Document(client, name if ":" in name else (tmp_path / name).as_uri(), text))
        return opened[-1]

    yield start
    for each in opened:
        client.text_document_did_close(lsp.DidCloseTextDocumentParams(each.id))


async def test_errors_come_and_go_as_you_type_at_the_right_columns(edit):
    document = edit(GAME + "card Née 🔥:\n    Gain 1 🔥 and 1 𝔼 and 1 wuond.\n")
    assert await document.errors() == [("unknown-word", "wuond")]
    assert await document.type(GAME + 'card "\u2028\x0c": Gain 1 🔥 (').errors() != []
    assert await document.type(GAME).errors() == []


async def test_no_half_typed_text_upsets_any_feature(edit, client):
    rest = "event {a: player} hits {b\n"
    rest += 'ruling "A?":\n    given: Start. Ana\'s "x (\n    when: Ana attacks.\norder: Mail, then'
    document = edit(GAME)
    for end in range(0, len(rest) + 1, 14):
        document.type(GAME + rest[:end] + "¦")
        for ask in (document.completions, document.hover, document.definition, document.references, document.fixes):
            await ask()
        assert ("Épée", "class") in await document.colours()
    assert client.messages == []


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("card A:\n    Gain 1 🔥 and 2 wo¦", "wounds"),
        ("card A: Tou¦", "Tough"),
        ("card A:\n    cop¦", "copies:"),
        ("card A:\n    basis: inf¦", "inferred"),
        ("rul¦", "rule"),
        ("kind knight is a pl¦", "player"),
        ("to hurt {foe: pl¦", "player"),
        ("to hurt {foe: player}:\n    The f¦", "foe"),
        ("action {player} rests:\n    requires: You have a co¦", "coin"),
        ('ruling "A: b?":\n    gi¦', "given:"),
        ('ruling "A?":\n    given: St¦', "Start"),
        ('ruling "A?":\n    given:\n        Start.\n        Zoë is a player.\n    when: Z¦', "Zoë"),
        ('ruling "A?":\n    given: Start.\n    chance 1/2: Ana has 2 w¦', "wounds"),
        ("order: Tough, then É¦", "Épée"),
        ("extend card M¦", "Mail"),
        ("override Mail:\n    Gain 2 co¦", "coins"),
        ("use: de¦", "decks"),
    ],
)
async def test_completion(edit, typed, completed):
    document = edit(GAME + typed)
    best = (await document.completions())[0]
    assert document.applied(best.text_edit) == GAME + re.sub(r"\w*¦", completed, typed)


async def test_nothing_is_completed_in_free_text(edit):
    for typed in ("# Ga¦", "card A:\n    source: Ga¦", 'ruling "A?":\n    answer: Yes,\n        and Ga¦'):
        assert await edit(GAME + typed, f"{len(typed)}.rules").completions() == []


async def test_hover_reads_a_line_back_and_explains_the_word(edit):
    document = edit(GAME + 'card "```<b>": Gain 1 coin.\nruling "A?":\n    given: Start.\n    when: Ana attacks.\n')
    shown = await document.point("🔥 and 1 wo¦und").hover()
    assert "Read as" in shown and "You gain 2 coin" in shown and "counter wound" in shown
    assert "would take" in await document.point("    To¦ugh.").hover()
    assert "Read as" in await document.point("Ana att¦acks").hover()
    assert (await document.point('card "`¦``<b>').hover()).startswith("````text\n")
    assert await document.point("# A sm¦all").hover() is None


@pytest.mark.parametrize(
    ("use", "line", "name"),
    [
        ("your att¦ack", "number attack = 1", "attack"),
        (". Att¦ack.", "action {player} attacks:", "attacks"),
        ("Take dam¦age equal", "event {victim: player} takes {N: number} damage:", "takes"),
        ("2 ¦🔥", "counter coin", "coin"),
        ("🔥 and 1 wound¦", "counter wound", "wound"),
        ("The vic¦tim", "event {victim: player} takes {N: number} damage:", "victim"),
        ("{victim: pla¦yer}", "kind player:", "player"),
        ("then Ép¦ée", "card Épée:", "Épée"),
        ("given: St¦art", "situation Start: Ana is a player.", "Start"),
        ("then: A¦na", "situation Start: Ana is a player.", "Ana"),
        ("Blorp 1 wo¦und", "counter wound", "wound"),
    ],
)
async def test_go_to_definition(edit, use, line, name):
    more = 'order: Mail, then Épée\nruling "A?":\n    given: Start.\n    then: Ana has 0 coins.\ncard B: Blorp 1 wound.'
    document = edit(GAME + more)
    found = await document.point(use).definition()
    assert (document.text.split("\n")[found.range.start.line].strip(), document.at(found.range)) == (line, name)


async def test_references_tell_a_verb_from_a_number_of_the_same_spelling(edit):
    document = edit(GAME)
    assert [document.at(each.range) for each in await document.point("} att¦acks").references()] == ["Attack"]
    found = await document.point("your att¦ack").references(declaration=True)
    assert [(each.range.start.line, document.at(each.range)) for each in found] == [(3, "attack"), (11, "attack")]


async def test_highlighting(edit):
    colours = await edit(GAME).colours()
    assert colours[:2] == [("# A small game.", "comment"), ("words", "keyword")]
    start = colours.index(("Épée", "class"))
    assert colours[start - 1 : start + 7] == [
        ("card", "type"),
        ("Épée", "class"),
        ("2", "number"),
        ("🔥", "property"),
        ("1", "number"),
        ("wound", "property"),
        ("Attack", "function"),
        ("(A reminder.)", "comment"),
    ]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("card A: Gain 1 🔥 and 1 wuond¦.", "card A: Gain 1 🔥 and 1 wound."),
        ("card A: Gian¦ 1 coin.", "card A: Gain 1 coin."),
        ("order: Mail, then Tuogh¦", "order: Mail, then Tough"),
        ('ruling "A?":\n    answr: No.¦', 'ruling "A?":\n    answer: No.'),
        ("replace keyword Tuogh: Gain 1 coin.¦", "replace keyword Tough: Gain 1 coin."),
    ],
)
async def test_a_spelling_is_fixed(edit, wrong, right):
    assert [*(await edit(GAME + wrong).fixes()).values()][:1] == [GAME + right]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Gain 3 gold¦.", "Add 'extend kind player: counter gold'"),
        ("Ta¦unt", "Add 'keyword Taunt'"),
        ("On pl¦ay: Gain 1 coin.", "Add 'label On play: ...'"),
        ("Sc¦ry 2, then gain 1 coin.", "Add 'event {player} scries {N: number}'"),
        ("If you have 2 co¦ins, gain 1 coin.", "Add 'convention: has N means at least N'"),
    ],
)
async def test_an_unknown_word_is_declared(edit, text, title):
    document = edit(f"kind player:\n counter coin\n zone table, of cards, active\nkind card\ncard Ace:\n {text}\n")
    assert await document.type((await document.fixes())[title]).errors() == []


async def test_a_conflict_is_shown_while_typing_goes_on_and_a_fix_settles_it(edit, client):
    def conflicts(found):
        return [each.range.start.line for each in found if each.code == "order-conflict"]

    text = (
        "kind player:\n counter coin\nperiod round\nrule Wages:\n At the start of each round, each player gains 1 coin."
    )
    text = (text + '\nrule "Tax!":\n At the start of each round, each player loses 1 coin.').replace("\n", "\r\n")
    document = edit(text)
    assert conflicts(await published(client, document.uri, conflicts)) == [4, 6]
    # The warning moves with its lines at once, before the search has run again.
    document.type("# More.\r\n" + text + "¦")
    fixes = await document.fixes()
    assert conflicts(await published(client, document.uri)) == [5, 7]
    assert len(fixes) == 3
    fixed = fixes["Add 'order: \"Tax!\", then Wages'"]
    assert fixed == document.text + '\r\n\r\norder: "Tax!", then Wages'
    document.type(fixed)
    await published(client, document.uri, lambda found: not conflicts(found))
    assert await document.errors() == []


async def test_a_file_is_read_with_its_game_and_its_option(edit, client, tmp_path):
    (tmp_path / "game.yaml").write_text("rules: [main.rules, uses.rules]\noptions: {x: {rules: ['more/*.rules']}}\n")
    (tmp_path / "main.rules").write_text(GAME, encoding="utf-8")
    (tmp_path / "uses.rules").write_text("card Purse: Gain 1 wound.")
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "game.yaml").write_text("rules: [other.rules]")
    option = edit("replace card Mail: Gain 1 wou¦nd.", "more/née x.rules")
    assert await option.errors() == []
    assert (await option.definition()).uri == (tmp_path / "main.rules").as_uri()
    assert await edit("card Mail: Gain 1 wound.", "unlisted.rules").errors() == [("unknown-word", "card")]

    main, closed = edit(GAME.replace("wound", "scar"), "main.rules"), (tmp_path / "uses.rules").as_uri()
    assert "'wound'" in (await published(client, closed, bool))[0].message
    await published(client, option.uri, bool)
    main.type(GAME)
    await published(client, closed, lambda found: all(each.code != "unknown-word" for each in found))


async def test_a_broken_manifest_is_reported_until_it_is_mended(edit, client, tmp_path):
    manifest = tmp_path / "game.yaml"
    manifest.write_text("rulse: [game.rules]")
    document = edit(GAME)
    assert "game.yaml" in (await published(client, document.uri))[0].message
    assert any("'rulse'" in each.message for each in await published(client, manifest.as_uri()))
    manifest.write_text("rules: [game.rules]")
    change = lsp.FileEvent(manifest.as_uri(), lsp.FileChangeType.Changed)
    client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([change]))
    await published(client, manifest.as_uri(), lambda found: not found)
    assert "You gain 2 coin" in await document.point("Gain 2¦ 🔥").hover()


async def test_a_ruling_that_an_edit_elsewhere_breaks_is_reported(edit, client):
    ruling = 'ruling "A?":\n    given: Start.\n    then: Ana has no scars.\n'
    sound = GAME + "extend kind player: counter scar\n" + ruling
    document = edit(sound)
    assert await document.errors() == []
    document.type(GAME + ruling)
    await published(client, document.uri, lambda found: any("'scars'" in each.message for each in found))
    assert await document.type("# Moved.\n" + GAME + ruling).errors() == [("unknown-word", "scars")]
    document.type(sound)
    await published(client, document.uri, lambda found: all("'scars'" not in each.message for each in found))


async def test_a_card_table(edit, tmp_path):
    (tmp_path / "game.yaml").write_text("use: [decks]\nrules: [game.rules]\ncards: [cards.csv]\n")
    rules = edit("rule Gift: Whenever a player draws cards, create a Stu¦dy in their hand.")
    sheet = edit('Name,Text\nLong,"Draw a card.\nDraw a card."\nStudy,Draw 2 crads.¦\n', "cards.csv")
    assert await sheet.errors() == [("unknown-word", "crads")]
    respelt, declared, *_ = (await sheet.fixes()).values()
    assert (respelt, [*declared]) == (sheet.text.replace("crads", "cards"), [rules.uri])
    found = await rules.definition()
    assert (found.uri, sheet.at(found.range)) == (sheet.uri, "Study")
    assert (await rules.point("dra¦ws").definition()).uri.endswith("decks.rules")


async def test_a_term_that_is_spelt_two_ways_is_fixed(edit, client):
    text = "Name,Text\nA,Gain 1 Moonstone.\nB,Gain 2 Moonstone.\nC,Lose 1 Moonstone.\nD,Gain 3 Monostone.¦\n"
    sheet = edit(text, "cards.csv")
    await published(client, sheet.uri, lambda found: any(each.code == "near-duplicate" for each in found))
    assert (await sheet.fixes())["Change 'Monostone' to 'Moonstone'"] == sheet.text.replace("Monostone", "Moonstone")


async def test_a_byte_order_mark_is_no_part_of_the_text_but_counts_in_positions(edit):
    document = edit(
        "\ufeffkind player:\n counter coin\nrule Pay:\n As soon as a pla¦yer has 2 or more coins, they win."
    )
    assert await document.errors() == []
    assert document.at((await document.definition()).range) == "player"
    assert len(await document.point("kind player¦").references(declaration=True)) == 2
    assert (await document.colours())[0][0] == "kind"
    first, *_ = await document.type("\ufeffkin¦").completions()
    assert document.applied(first.text_edit).rstrip() == "\ufeffkind"


async def test_a_byte_order_mark_does_not_spoil_a_manifest(edit, tmp_path):
    (tmp_path / "main.rules").write_text("kind card\n")
    assert await edit("\ufefftitle: Marked\nrules: [main.rules]\n", "game.yaml").errors() == []


async def test_a_request_after_shutdown_is_refused():
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"id": 3, "method": "textDocument/semanticTokens/full", "params": {"textDocument": {"uri": "untitled:1"}}},
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **each}) for each in messages)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    ran = subprocess.run(COMMAND, input=sent.encode(), capture_output=True, check=True)
    last = json.loads(ran.stdout.rpartition(b"\r\n")[2])
    assert (last["id"], last["error"]["code"]) == (3, lsp.ErrorCodes.InvalidRequest)


async def test_a_document_that_is_not_on_disk(edit):
    assert await edit("use: decks\ncard A: Draw 2 crads.", "untitled:Untitled-1").errors() == [
        ("unknown-word", "crads")
    ]


async def test_the_schema_is_the_one_that_manifests_are_checked_by(cli, root, tmp_path):
    assert cli("schema").json == json.loads((root / "dsl" / "manifest.schema.json").read_text(encoding="utf-8"))
    assert [cli("schema", "--output", tmp_path / "game.schema.json").status for _ in range(2)] == [0, 2]
    assert (tmp_path / "game.schema.json").read_text(encoding="utf-8") == cli("schema").out
