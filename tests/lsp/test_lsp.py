import pytest
from editor import Editor, index_of
from support import MARKERS, reads

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602

LINKED_NOTES = {
    "a/S.md": "intro\n# Results\nforty ^b\n",
    "R.md": reads("a/S.md"),
    "T.md": "#x/y [[S#Results]]",
    "N.md": "[[S#Results]]\n[[S#^b]] #x [[Gone]]\n[[gone]]",
}


@pytest.fixture
def editor(vault):
    editor = Editor(vault)
    yield editor
    assert editor.close() == 0


def ask_for_lines(editor, method, name, line, character):
    """Return the file and the line of each location that the server answers with."""
    locations = editor.at(method, name, line, character)
    return [(editor.name(found["uri"]), found["range"]["start"]["line"]) for found in locations]


def find_action(editor, name, line, character, title):
    """Return the first code action at a position whose title begins with `title`."""
    actions = editor.at("codeAction", name, line, character)
    return next(action for action in actions if action["title"].startswith(title))


def test_diagnostics_follow_unsaved_text_other_buffers_and_the_disk(vault, editor):
    vault.write({"N.md": "", "S.md": "# A\n"})

    editor.open("N.md", "🏺 [[Later]] [[S#B]]\r\n")
    editor.until(lambda: len(editor.codes("N.md")) == 2)
    assert editor.published["N.md"][0]["range"] == {
        "start": {"line": 0, "character": 3},
        "end": {"line": 0, "character": 12},
    }

    editor.open("S.md", "# B\n")
    editor.until(lambda: editor.codes("N.md") == ["broken-link"])

    vault.write({"Later.md": "here"})
    editor.until(lambda: editor.codes("N.md") == [])

    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri("S.md")})
    editor.until(lambda: editor.codes("N.md") == ["broken-anchor"])
    assert vault.read("N.md") == ""


def test_graph_findings_come_after_a_pause_and_accepted_ones_never(vault, editor):
    vault.write({"A.md": "[[Old]]", "B.md": reads("[[A]]")})
    vault.api.accept()
    editor.open("A.md")

    editor.type("A.md", reads("[[B]]", body="[[Old]]"))

    editor.until(lambda: editor.codes("A.md") == ["cycle"])


def test_a_definition_is_the_heading_block_or_note_that_is_named(vault, editor):
    vault.write(LINKED_NOTES)
    editor.open("N.md")

    assert ask_for_lines(editor, "definition", "N.md", 0, 2) == [("a/S.md", 1)]
    assert ask_for_lines(editor, "definition", "N.md", 1, 2) == [("a/S.md", 2)]
    assert ask_for_lines(editor, "definition", "R.md", 1, 12) == [("a/S.md", 0)]


def test_references_are_of_the_note_heading_tag_or_missing_note_at_the_cursor(vault, editor):
    vault.write(LINKED_NOTES)
    editor.open("N.md")

    of_note = ask_for_lines(editor, "references", "N.md", 0, 2)
    of_heading = ask_for_lines(editor, "references", "a/S.md", 1, 3)
    of_tag = ask_for_lines(editor, "references", "N.md", 1, 10)
    of_missing_note = ask_for_lines(editor, "references", "N.md", 2, 3)

    assert of_note == [("N.md", 0), ("N.md", 1), ("R.md", 1), ("T.md", 0)]
    assert of_heading == [("N.md", 0), ("T.md", 0)]
    assert of_tag == [("N.md", 1), ("T.md", 0)]
    assert of_missing_note == [("N.md", 1), ("N.md", 2)]


def test_a_hover_previews_only_the_section_that_is_linked_to(vault, editor):
    vault.write(LINKED_NOTES)
    editor.open("N.md")

    preview = editor.at("hover", "N.md", 0, 2)["contents"]["value"]

    assert "forty" in preview
    assert "intro" not in preview


def test_headings_are_symbols_and_a_lens_counts_readers_and_backlinks(vault, editor):
    vault.write(LINKED_NOTES)
    editor.open("N.md")

    in_note = editor.at("documentSymbol", "a/S.md", 0, 0)
    in_vault = editor.ask("workspace/symbol", query="result")["result"]
    [lens] = editor.at("codeLens", "a/S.md", 0, 0)

    assert [symbol["name"] for symbol in in_note] == ["Results"]
    assert [symbol["name"] for symbol in in_vault] == ["Results"]
    assert lens["command"]["title"] == "1 reader · 2 backlinks"


def complete_at_end(vault, editor, typed):
    """Return the server's completions for a new note that holds only what was typed."""
    vault.write({"Survey.md": "---\naliases: Poll\n---\n# C: results\nforty #to-read ^b1\n"})
    editor.open("N.md", typed)
    lines = typed.split("\n")
    return editor.at("completion", "N.md", len(lines) - 1, len(lines[-1]))


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("[[sur", "[[Survey]]"),
        ("[[Pol", "[[Survey|Poll]]"),
        ("[[Survey#", "[[Survey#C results]]"),
        ("[[Survey#^", "[[Survey#^b1]]"),
        ("é #to", "é #to-read"),
        ("---\ntags: [a, to", "---\ntags: [a, to-read"),
        ("---\ninputs:\n  - sur", '---\ninputs:\n  - "[[Survey]]"'),
        ('---\ninputs: ["sur', '---\ninputs: ["[[Survey]]'),
    ],
)
def test_the_first_completion_finishes_what_was_typed(vault, editor, typed, completed):
    completions = complete_at_end(vault, editor, typed)

    edit = completions["items"][0]["textEdit"]
    start = index_of(typed, edit["range"]["start"])
    assert typed[:start] + edit["newText"] == completed


@pytest.mark.parametrize("typed", ["[[pol|]]", "---\ninputs: []\n---\n- sur"])
def test_nothing_is_completed_outside_links_tags_and_inputs(vault, editor, typed):
    assert complete_at_end(vault, editor, typed) is None


@pytest.mark.parametrize(
    ("character", "new_name", "renamed"),
    [
        (2, "Source", "[[Source#Costs]] #old"),
        (6, "Prices", "[[S#Prices]] #old"),
        (14, "#new", "[[S#Costs]] #new"),
    ],
)
def test_a_rename_is_of_what_is_under_the_cursor_and_keeps_reviews(
    vault, editor, character, new_name, renamed
):
    vault.write(
        {
            "S.md": "# Costs\nten\n",
            "N.md": "[[S#Costs]] #old\n",
            "Closed.md": "\ufeff🏺 [[S#Costs]] #old",
            "R.md": reads("[[S#Costs]]", "[[N]]"),
        }
    )
    vault.baseline()
    editor.open("N.md")

    editor.apply(editor.at("rename", "N.md", 0, character, newName=new_name))
    editor.close()

    assert vault.read("N.md") == f"{renamed}\n"
    assert vault.read("Closed.md") == f"\ufeff🏺 {renamed}"
    assert vault.faults() == []
    assert vault.states() == {}


def test_a_rename_that_is_never_made_writes_nothing(vault, editor):
    vault.write({"S.md": "s", "R.md": reads("[[S]]")}).baseline()
    before = vault.everything()
    editor.open("R.md")

    on_link = editor.at("rename", "R.md", 1, 13, newName="T")
    on_prose = editor.at("rename", "R.md", 3, 1, newName="T")
    editor.close()

    assert on_link["documentChanges"]
    assert "put the cursor" in on_prose
    assert vault.everything() == before


def test_files_that_the_editor_moves_are_followed_in_unsaved_text(vault, editor):
    vault.write({"a/S.md": "s", "N.md": "[s](a/S.md)", "R.md": reads("[[N]]", "a/")}).baseline()
    editor.open("New.md", "unsaved [[a/S]]")
    files = [{"oldUri": editor.uri("a"), "newUri": editor.uri("b c")}]

    editor.apply(editor.ask("workspace/willRenameFiles", files=files)["result"])
    vault.rename("a", "b c")
    editor.tell("workspace/didRenameFiles", files=files)
    editor.close()

    assert vault.read("New.md") == "unsaved [[b c/S]]"
    assert vault.read("N.md") == "[s](b%20c/S.md)"
    assert vault.states() == {}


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
def test_a_code_action_leaves_the_vault_clean(vault, editor, text, title, after):
    vault.write({"Glazes.md": "x", "N.md": text})
    editor.open("N.md")

    editor.apply(find_action(editor, "N.md", 0, 4, title)["edit"])

    assert vault.read("N.md") == after
    assert vault.faults() == []


def test_a_diagram_that_the_editor_redraws_is_no_hand_edit(vault, editor):
    vault.write({"Map.md": MARKERS, "S.md": "s"})
    vault.api.write_diagrams()
    vault.write({"R.md": reads("[[S]]")})
    editor.open("Map.md")

    editor.apply(find_action(editor, "Map.md", 0, 4, "Redraw")["edit"])
    editor.close()
    vault.delete("R.md")

    assert vault.faults() == [("outdated-diagram", "Map.md")]


def test_a_review_covers_only_what_was_shown_and_saved(vault, editor):
    vault.write({"S.md": "ten\n", "T.md": "t", "R.md": reads("[[T]]", "[[S]]")}).baseline()
    vault.write({"S.md": "eleven\n"})

    editor.open("R.md")
    editor.until(lambda: editor.codes("R.md") == ["stale"])
    start = editor.published["R.md"][0]["range"]["start"]
    assert start == {"line": 1, "character": 19}
    assert "+eleven" in str(editor.at("hover", "R.md", **start))
    first_command = find_action(editor, "R.md", 1, 19, "Mark reviewed")["command"]

    editor.open("S.md", "twelve\n")
    reply = editor.ask("workspace/executeCommand", **first_command)
    assert "save S.md first" in reply["error"]["message"]

    vault.write({"S.md": "twelve\n"})
    reply = editor.ask("workspace/executeCommand", **first_command)
    assert "have changed" in reply["error"]["message"]

    second_command = find_action(editor, "R.md", 1, 19, "Mark reviewed")["command"]
    editor.ask("workspace/executeCommand", **second_command)
    editor.until(lambda: editor.codes("R.md") == [])
    assert vault.states() == {}


def test_a_passage_that_a_change_affects_is_marked_and_shows_the_diff(vault, editor):
    body = "Nothing here.\n\nFire the stoneware\nat 1240 degrees.\n"
    vault.write({"S.md": "Stoneware needs 1240 degrees.\n", "R.md": reads("[[S]]", body=body)})
    vault.baseline().write({"S.md": "Stoneware needs 1260 degrees.\n"})

    editor.open("R.md")
    editor.until(lambda: editor.codes("R.md") == ["stale", "passage"])

    passage = editor.published["R.md"][-1]
    start, end = (index_of(vault.read("R.md"), passage["range"][side]) for side in ("start", "end"))
    assert vault.read("R.md")[start:end] == "Fire the stoneware\nat 1240 degrees."
    assert "1240" in passage["message"]
    assert "1260" in str(editor.at("hover", "R.md", **passage["range"]["start"]))


def test_a_vault_inside_the_folder_where_init_ran_has_that_folders_reviews(vault, editor):
    vault.write({"wiki/.obsidian/app.json": "{}", "a.py": "1", "wiki/R.md": reads("../a.py")})
    editor.open("wiki/R.md")
    editor.until(lambda: "wiki/R.md" in editor.published)
    vault.run("init")
    vault.baseline().write({"a.py": "2"})

    editor.tell("textDocument/didSave", textDocument={"uri": editor.uri("wiki/R.md")})

    editor.until(lambda: editor.codes("wiki/R.md") == ["stale"])


def test_it_outlives_bad_input(vault, editor):
    vault.write({"vaultdag.toml": "rots = 1", "N.md": "[[Gone]]"})
    editor.open("N.md")
    editor.until(lambda: any('unknown key "rots"' in message for message in editor.messages))
    vault.write({"vaultdag.toml": ""})
    editor.until(lambda: editor.codes("N.md") == ["broken-link"])

    codes = {b"{nope": PARSE_ERROR, b"[1]": INVALID_REQUEST, b'{"id": 0}': INVALID_REQUEST}
    for body, code in codes.items():
        editor.send_bytes(body)
        reply = editor.wait(lambda message: "error" in message)
        assert reply["error"]["code"] == code
    assert editor.ask("no/such")["error"]["code"] == METHOD_NOT_FOUND
    assert editor.ask("textDocument/hover", textDocument=7)["error"]["code"] == INVALID_PARAMS

    editor.tell("textDocument/didChange", nonsense=True)
    outside = (vault.root.parent / "x.md").as_uri()
    editor.tell("textDocument/didOpen", textDocument={"uri": outside, "text": ""})
    editor.until(lambda: any("not in a vault" in message for message in editor.messages))
    assert editor.at("hover", "N.md", 99, 99) is None
    assert editor.at("references", "N.md", 0, 3)


def test_columns_are_counted_as_the_client_offers(vault):
    editor = Editor(vault, {"general": {"positionEncodings": ["utf-8", "utf-16"]}})

    editor.open("N.md", "🏺 [[Gone]]")
    editor.until(lambda: editor.codes("N.md"))

    assert editor.published["N.md"][-1]["range"]["start"]["character"] == 5
    assert editor.close() == 0
