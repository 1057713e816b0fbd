"""A vault's checks in the editor."""

import pytest
from editor import Editor
from test_completion import list_completions, take_first_completion

CHECKS = """
[[check]]
name = "status"
where = 'file.name == "N"'
properties.Status.values = ["active", "it's: late"]
links-to = '!file.hasTag("private")'

[[check]]
name = "elsewhere"
where = 'file.inFolder("Books")'
properties.status.values = ["read"]
"""


@pytest.fixture
def editor(vault):
    editor = Editor(vault.write({"vaultdag.toml": CHECKS}))
    yield editor
    assert editor.close() == 0


def test_only_the_values_of_the_notes_own_checks_are_offered(editor):
    items = list_completions(editor, "---\nstatus: │\n---\n")

    assert [item["label"] for item in items] == ["active", "it's: late"]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("status: ac│tv", "status: active"),
        ("status:│", "status: active"),
        ("status:\n  - la│", 'status:\n  - "it\'s: late"'),
        ("status: 'la│'", "status: 'it''s: late'"),
        ("status: [active, ac│", "status: [active, active"),
    ],
)
def test_an_allowed_value_is_completed_as_valid_yaml(editor, typed, completed):
    assert take_first_completion(editor, f"---\n{typed}\n---\n") == f"---\n{completed}\n---\n"


def test_the_nearest_value_is_offered_as_a_fix(vault, editor):
    vault.write({"N.md": "---\nstatus: actve\n---\n"})
    editor.open("N.md")

    action, *_ = editor.at("codeAction", "N.md", 1, 9)
    editor.apply(action["edit"])

    assert vault.read("N.md") == "---\nstatus: active\n---\n"


def test_typing_in_one_note_brings_a_finding_to_another(vault, editor):
    vault.write({"N.md": "[[Diary]]", "Diary.md": "x"})
    editor.open("N.md").open("Diary.md")

    editor.type("Diary.md", "#private")

    editor.until(lambda: "status" in editor.codes("N.md"))
