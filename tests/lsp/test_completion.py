"""Completions and new notes, which must come out as they would in Obsidian."""

import json

import pytest
from editor import Editor, index_of

NOTES = {"Big pots/Kiln.md": "---\naliases: Oven\n---\n# First firing\nhot ^b1\n", "pic.png": "x"}
TABLE = "a | b\n--|--\n"


@pytest.fixture
def editor(vault):
    editor = Editor(vault)
    yield editor
    assert editor.close() == 0


def list_completions(editor, text):
    """Return the completions at the `│` in a text."""
    before, after = text.split("│")
    lines = before.split("\n")
    editor.open("N.md", before + after)
    return editor.at("completion", "N.md", len(lines) - 1, len(lines[-1]))["items"]


def take_first_completion(editor, text):
    edit = list_completions(editor, text)[0]["textEdit"]
    text = text.replace("│", "")
    start = index_of(text, edit["range"]["start"])
    end = index_of(text, edit["range"]["end"])
    return text[:start] + edit["newText"] + text[end:]


@pytest.mark.parametrize(
    ("text", "completed"),
    [
        ("[[Ki│ln]] é", "[[Kiln]] é"),
        ("[[Ki│]] and [[pic.png]]", "[[Kiln]] and [[pic.png]]"),
        ("[[Ki│ and [[pic.png]]", "[[Kiln]] and [[pic.png]]"),
        ("[[Ki│lm#First firing|it]]", "[[Kiln#First firing|it]]"),
        ("[[Ov│#First firing]]", "[[Kiln#First firing|Oven]]"),
        ("[[Ov│|my words]]", "[[Kiln|my words]]"),
        ("[[Kiln#Fi│rst|it]]", "[[Kiln#First firing|it]]"),
        ("| [[Ov│ | b |", "| [[Kiln\\|Oven]] | b |"),
        (f"{TABLE}c | [[Ov│]]", f"{TABLE}c | [[Kiln\\|Oven]]"),
        (f"{TABLE}c | [[Ki│l\\|it]]", f"{TABLE}c | [[Kiln\\|it]]"),
        ("c | [[Ov│]]", "c | [[Kiln|Oven]]"),
        ("#to-read #to-read #to│-re x", "#to-read #to-read #to-read x"),
        ("---\ninputs: [Ki│ln, b]\n---\n", '---\ninputs: ["[[Kiln]]", b]\n---\n'),
    ],
)
def test_a_completion_replaces_the_name_at_the_cursor_and_no_more(vault, editor, text, completed):
    vault.write(NOTES)

    assert take_first_completion(editor, text) == completed


@pytest.mark.parametrize(
    ("text", "completed"),
    [
        ("a [[Ki│]] b", "a [Kiln](Big%20pots/Kiln.md) b"),
        ("| [[Ov│ |", "| [Oven](Big%20pots/Kiln.md) |"),
        ("![[pi│", "![pic.png](pic.png)"),
        ("[[Kiln#Fi│]]", "[First firing](Big%20pots/Kiln.md#First%20firing)"),
        ("[[Kiln#^│|it]]", "[it](Big%20pots/Kiln.md#^b1)"),
        ("# Top\n[[#T│", "# Top\n[Top](#Top)"),
        ('---\nup: "[[Ki│"\n---\n', '---\nup: "[[Big pots/Kiln]]"\n---\n'),
    ],
)
def test_a_vault_of_markdown_links_gets_those_outside_properties(vault, editor, text, completed):
    settings = {"useMarkdownLinks": True, "newLinkFormat": "absolute"}
    vault.write(NOTES | {".obsidian/app.json": json.dumps(settings)})

    assert take_first_completion(editor, text) == completed


def test_inputs_are_offered_with_the_best_match_first(vault, editor):
    vault.write({"Kiln log.md": "x", "Kiln.md": "x", "A kiln.md": "x"})
    vault.write({f"{key}.md": f"---\nnode: {key}-kiln\nkind: source\n---\n" for key in "zy"})

    items = list_completions(editor, "---\ninputs:\n  - kiln│")

    assert [item["label"] for item in items] == ["Kiln", "Kiln log", "y-kiln", "z-kiln", "A kiln"]


@pytest.mark.parametrize(
    ("location", "link", "created"),
    [
        ("folder", "New", "In Box/New.md"),
        ("folder", "b/New", "b/New.md"),
        ("current", "New", "a/New.md"),
        ("root", "New", "New.md"),
    ],
)
def test_a_note_is_created_where_obsidian_would_put_it(vault, editor, location, link, created):
    settings = {"newFileLocation": location, "newFileFolderPath": "In Box"}
    vault.write({".obsidian/app.json": json.dumps(settings), "a/N.md": f"[[{link}]]"})
    editor.open("a/N.md")

    actions = editor.at("codeAction", "a/N.md", 0, 3)

    assert f"Create {created}" in [action["title"] for action in actions]
