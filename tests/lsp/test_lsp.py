import json

import pytest
from editor import Editor, index_of
from hypothesis import given
from hypothesis import strategies as st
from support import MARKERS, reads

from vaultdag.lsp.text import ENCODINGS, Text, location_of


@pytest.fixture
def editor(vault):
    yield (editor := Editor(vault))
    assert editor.close() == 0


def places(editor, locations):
    return [(editor.name(found["uri"]), found["range"]["start"]["line"]) for found in locations]


def action(editor, name, line, character, title):
    return next(
        found
        for found in editor.at("codeAction", name, line, character)
        if found["title"].startswith(title)
    )


def test_diagnostics_follow_unsaved_text_other_buffers_and_the_disk(vault, editor):
    vault.write({"N.md": "", "S.md": "# A\n"})
    editor.open("N.md", "🏺 [[Later]] [[S#B]]\r\n").until(lambda: len(editor.codes("N.md")) == 2)
    assert editor.published["N.md"][0]["range"] == {
        "start": {"line": 0, "character": 3},
        "end": {"line": 0, "character": 12},
    }
    editor.open("S.md", "# B\n").until(lambda: editor.codes("N.md") == ["broken-link"])
    vault.write({"Later.md": "here"})
    editor.until(lambda: editor.codes("N.md") == [])
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri("S.md")})
    editor.until(lambda: editor.codes("N.md") == ["broken-anchor"])
    assert vault.read("N.md") == ""


def test_graph_findings_come_after_a_pause_and_accepted_ones_never(vault, editor):
    vault.write({"A.md": "[[Old]]", "B.md": reads("[[A]]")}).api.accept()
    editor.open("A.md").type("A.md", reads("[[B]]", body="[[Old]]"))
    editor.until(lambda: editor.codes("A.md") == ["cycle"])


def test_navigation(vault, editor):
    files = {
        "a/S.md": "intro\n# Results\nforty ^b\n",
        "R.md": reads("a/S.md"),
        "T.md": "#x/y [[S#Results]]",
    }
    vault.write(files | {"N.md": "[[S#Results]]\n[[S#^b]] #x [[Gone]]\n[[gone]]"})
    editor.open("N.md")
    assert places(editor, editor.at("definition", "N.md", 0, 2)) == [("a/S.md", 1)]
    assert places(editor, editor.at("definition", "N.md", 1, 2)) == [("a/S.md", 2)]
    assert places(editor, editor.at("definition", "R.md", 1, 12)) == [("a/S.md", 0)]
    assert places(editor, editor.at("references", "N.md", 0, 2)) == [
        ("N.md", 0),
        ("N.md", 1),
        ("R.md", 1),
        ("T.md", 0),
    ]
    assert places(editor, editor.at("references", "a/S.md", 1, 3)) == [("N.md", 0), ("T.md", 0)]
    assert places(editor, editor.at("references", "N.md", 1, 10)) == [("N.md", 1), ("T.md", 0)]
    assert places(editor, editor.at("references", "N.md", 2, 3)) == [("N.md", 1), ("N.md", 2)]
    preview = editor.at("hover", "N.md", 0, 2)["contents"]["value"]
    assert "forty" in preview and "intro" not in preview
    assert [found["name"] for found in editor.at("documentSymbol", "a/S.md", 0, 0)] == ["Results"]
    assert [
        found["name"] for found in editor.ask("workspace/symbol", query="result")["result"]
    ] == ["Results"]
    assert editor.at("codeLens", "a/S.md", 0, 0)[0]["command"]["title"] == "1 reader · 2 backlinks"


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("[[sur", "[[Survey]]"),
        ("[[pol|]]", None),
        ("[[Pol", "[[Survey|Poll]]"),
        ("[[Survey#", "[[Survey#C results]]"),
        ("[[Survey#^", "[[Survey#^b1]]"),
        ("é #to", "é #to-read"),
        ("---\ntags: [a, to", "---\ntags: [a, to-read"),
        ("---\ninputs:\n  - sur", '---\ninputs:\n  - "[[Survey]]"'),
        ('---\ninputs: ["sur', '---\ninputs: ["[[Survey]]'),
        ("---\ninputs: []\n---\n- sur", None),
    ],
)
def test_completion(vault, editor, typed, first):
    vault.write({"Survey.md": "---\naliases: Poll\n---\n# C: results\nforty #to-read ^b1\n"})
    lines = typed.split("\n")
    found = editor.open("N.md", typed).at("completion", "N.md", len(lines) - 1, len(lines[-1]))
    edit = found and found["items"][0]["textEdit"]
    assert (edit and typed[: index_of(typed, edit["range"]["start"])] + edit["newText"]) == first


@pytest.mark.parametrize(
    ("character", "name", "link"),
    [
        (2, "Source", "[[Source#Costs]] #old"),
        (6, "Prices", "[[S#Prices]] #old"),
        (14, "#new", "[[S#Costs]] #new"),
    ],
)
def test_a_rename_is_of_what_is_under_the_cursor_and_keeps_reviews(
    vault, editor, character, name, link
):
    files = {
        "S.md": "# Costs\nten\n",
        "N.md": "[[S#Costs]] #old\n",
        "Closed.md": "\ufeff🏺 [[S#Costs]] #old",
    }
    vault.write(files | {"R.md": reads("[[S#Costs]]", "[[N]]")}).baseline()
    editor.open("N.md").apply(editor.at("rename", "N.md", 0, character, newName=name))
    editor.close()
    assert (vault.read("N.md"), vault.read("Closed.md")) == (f"{link}\n", f"\ufeff🏺 {link}")
    assert (vault.faults(), vault.states()) == ([], {})


def test_a_rename_that_is_never_made_writes_nothing(vault, editor):
    before = vault.write({"S.md": "s", "R.md": reads("[[S]]")}).baseline().everything()
    assert editor.open("R.md").at("rename", "R.md", 1, 13, newName="T")["documentChanges"]
    assert "put the cursor" in editor.at("rename", "R.md", 3, 1, newName="T")
    editor.close()
    assert vault.everything() == before


def test_files_that_the_editor_moves_are_followed_in_unsaved_text(vault, editor):
    vault.write({"a/S.md": "s", "N.md": "[s](a/S.md)", "R.md": reads("[[N]]", "a/")}).baseline()
    files = [{"oldUri": editor.uri("a"), "newUri": editor.uri("b c")}]
    editor.open("New.md", "unsaved [[a/S]]").apply(
        editor.ask("workspace/willRenameFiles", files=files)["result"]
    )
    vault.rename("a", "b c")
    editor.tell("workspace/didRenameFiles", files=files)
    editor.close()
    assert (vault.read("New.md"), vault.read("N.md"), vault.states()) == (
        "unsaved [[b c/S]]",
        "[s](b%20c/S.md)",
        {},
    )


@pytest.mark.parametrize(
    ("text", "title", "after"),
    [
        ("[[Glazse]]", "Link to Glazes", "[[Glazes]]"),
        (
            "[[Gone]] ^id\n",
            "Silence broken-link",
            "[[Gone]] %% vaultdag-ignore broken-link %% ^id\n",
        ),
        ("# [[Gone]]\n", "Silence broken-link", "%% vaultdag-ignore broken-link %%\n# [[Gone]]\n"),
        ("[[Glazes]]", "Add [[Glazes]]", '---\ninputs:\n  - "[[Glazes]]"\n---\n[[Glazes]]'),
        ("[[a/Gone]]", "Create a/Gone.md", "[[a/Gone]]"),
    ],
)
def test_code_actions(vault, editor, text, title, after):
    vault.write({"Glazes.md": "x", "N.md": text})
    editor.open("N.md").apply(action(editor, "N.md", 0, 4, title)["edit"])
    assert (vault.read("N.md"), vault.faults()) == (after, [])


def test_a_diagram_that_the_editor_redraws_is_no_hand_edit(vault, editor):
    vault.write({"Map.md": MARKERS, "S.md": "s"}).api.write_diagrams()
    vault.write({"R.md": reads("[[S]]")})
    editor.open("Map.md").apply(action(editor, "Map.md", 0, 4, "Redraw")["edit"])
    editor.close()
    assert vault.delete("R.md").faults() == [("outdated-diagram", "Map.md")]


def test_a_review_covers_only_what_was_shown_and_saved(vault, editor):
    vault.write({"S.md": "ten\n", "T.md": "t", "R.md": reads("[[T]]", "[[S]]")}).baseline().write(
        {"S.md": "eleven\n"}
    )
    editor.open("R.md").until(lambda: editor.codes("R.md") == ["stale"])
    start = editor.published["R.md"][0]["range"]["start"]
    assert start == {"line": 1, "character": 19} and "+eleven" in str(
        editor.at("hover", "R.md", **start)
    )
    command = action(editor, "R.md", 1, 19, "Mark reviewed")["command"]

    editor.open("S.md", "twelve\n")
    assert (
        "save S.md first" in editor.ask("workspace/executeCommand", **command)["error"]["message"]
    )
    vault.write({"S.md": "twelve\n"})
    assert "have moved" in editor.ask("workspace/executeCommand", **command)["error"]["message"]
    editor.ask(
        "workspace/executeCommand", **action(editor, "R.md", 1, 19, "Mark reviewed")["command"]
    )
    editor.until(lambda: editor.codes("R.md") == [])
    assert vault.states() == {}


def test_it_outlives_bad_input(vault, editor):
    vault.write({"vaultdag.toml": "rots = 1", "N.md": "[[Gone]]"})
    editor.open("N.md").until(
        lambda: any('unknown key "rots"' in message for message in editor.messages)
    )
    vault.write({"vaultdag.toml": ""})
    editor.until(lambda: editor.codes("N.md") == ["broken-link"])

    for body, code in ((b"{nope", -32700), (b"[1]", -32600), (b'{"id": 0}', -32600)):
        editor.send_bytes(body)
        assert editor.wait(lambda message: "error" in message)["error"]["code"] == code
    assert editor.ask("no/such")["error"]["code"] == -32601
    assert editor.ask("textDocument/hover", textDocument=7)["error"]["code"] == -32602
    editor.tell("textDocument/didChange", nonsense=True)
    editor.tell(
        "textDocument/didOpen",
        textDocument={"uri": (vault.root.parent / "x.md").as_uri(), "text": ""},
    )
    editor.until(lambda: any("in no vault" in message for message in editor.messages))
    assert editor.at("hover", "N.md", 99, 99) is None
    assert editor.at("references", "N.md", 0, 3)


def test_a_cancelled_request_is_not_worked_on(vault, editor):
    vault.write({f"{number}.md": "[[0]]" for number in range(200)})
    editor.open("0.md").until(lambda: "0.md" in editor.published)
    busy = {"id": "busy", "method": "workspace/symbol", "params": {"query": "none"}}
    cancel = {"method": "$/cancelRequest", "params": {"id": "late"}}
    editor.send_bytes(
        *(json.dumps(message).encode() for message in (*[busy] * 50, busy | {"id": "late"}, cancel))
    )
    assert editor.wait(lambda message: message.get("id") == "late")["error"]["code"] == -32800


def test_columns_are_counted_as_the_client_offers(vault):
    editor = Editor(vault, {"general": {"positionEncodings": ["utf-8", "utf-16"]}})
    editor.open("N.md", "🏺 [[Gone]]").until(lambda: editor.codes("N.md"))
    assert editor.published["N.md"][-1]["range"]["start"]["character"] == 5
    assert editor.close() == 0


TEXTS = st.text("aé🏺\r\n", max_size=12)


@given(TEXTS, TEXTS, st.sampled_from(list(ENCODINGS)))
def test_edits_turn_one_text_into_the_other(before, after, encoding):
    text, data = Text(before.encode(), encoding), before.encode()
    for edit in reversed(text.edits_to(after.encode())):
        start, end = (text.offset(edit["range"][side]) for side in ("start", "end"))
        data = data[:start] + edit["newText"].encode() + data[end:]
    assert data == after.encode()


def test_uris(vault):
    location = vault.root / "é #1%.md"
    assert (location_of(location.as_uri()), location_of("untitled:1")) == (str(location), None)
