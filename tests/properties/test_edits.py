"""`properties --set`, `--unset` and `--rename` change one property, and no other byte."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tests.support import fresh_vault, reads


def note(block):
    return f"---\n{block}---\nbody\n"


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("a: old  # why\nb: 1\n", "new", "a: new  # why\nb: 1\n"),
        ("a: 'old'\n", "it's", "a: 'it''s'\n"),
        ('a: "old"\n', "4", "a: 4\n"),
        ("a: 4\n", '"4"', 'a: "4"\n'),
        ("A: old\n", "new", "A: new\n"),
        ("a:\nb: 1\n", "new", "a: new\nb: 1\n"),
        ("a: \n", "new", "a: new\n"),
        ("a: # why\n", "new", "a: new # why\n"),
        ("a: old # why\n", "", "a: # why\n"),
        ("a: &x old\n", "new", "a: &x new\n"),
        ("b: &x 1\na: *x\n", "2", "b: &x 1\na: 2\n"),
        ("a: |  # why\n  one # text\n  two\n\nb: 1\n", "new", "a: new  # why\n\nb: 1\n"),
        ("a:\n- x # first\n- y\nb: 1\n", "[p, q]", "a:\n- p\n- q\n# first\nb: 1\n"),
        ("a:\n  - x\n", "[]", "a: []\n"),
        ("a:\n  k: v\nb: 1\n", "new", "a: new\nb: 1\n"),
        ("a: [x, y]\n", "- p, q\n- r", 'a: ["p, q", r]\n'),
        ("a: old\n", "[[Ann]]", 'a: "[[Ann]]"\n'),
        ("a: old\n", "[[[Ann]], [[Bo]]]", 'a: ["[[Ann]]", "[[Bo]]"]\n'),
        ("{a: old, b: 1}\n", "x, y", '{a: "x, y", b: 1}\n'),
        ('{"b": 1}\n', "2", '{"b": 1, "a": 2}\n'),
        ("{}\n", "2", "{a: 2}\n"),
        ("  b: 1\n# last\n", "2", "  b: 1\n# last\n  a: 2\n"),
        ("", "2", "a: 2\n"),
        ("a: 'same'\n", "same", "a: 'same'\n"),
    ],
)
def test_set_keeps_the_style_of_the_note(vault, before, value, after):
    vault.write({"A.md": note(before)})

    vault.run("properties", "--set", "a", value, code=0)

    assert vault.read("A.md") == note(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 1\nb: 2\n", "b: 2\n"),
        ("a: 1 # why\nb: 2\n", "# why\nb: 2\n"),
        ("a:\nb: 2\n", "b: 2\n"),
        ("b: 2\na: >\n  text\n\nc: 3\n", "b: 2\n\nc: 3\n"),
        ("a: 1\nA: 2\nb: 3\n", "b: 3\n"),
        ("# why\na: 1\n", "# why\n"),
        ("{a: 1, b: 2}\n", "{b: 2}\n"),
        ("{b: 2, a: [1]}\n", "{b: 2}\n"),
        ("{a: 1,}\n", "{}\n"),
    ],
)
def test_unset_keeps_comments_and_neighbours(vault, before, after):
    vault.write({"A.md": note(before)})

    vault.run("properties", "--unset", "a", code=0)

    assert vault.read("A.md") == note(after)


@pytest.mark.parametrize("text", ["", "body\n", "\ufeff# Title\r\n\r\nbody"])
def test_a_block_comes_with_the_first_property_and_goes_with_the_last(vault, text):
    vault.write({"A.md": text})

    vault.api.set_property("a", "1")
    [summary] = vault.api.properties().properties
    vault.api.unset_property("a")

    assert summary.values == {"1": 1}
    assert vault.read("A.md") == text


def test_an_empty_block_stays_if_the_body_would_be_taken_for_one(vault):
    vault.write({"A.md": "---\na: 1\n---\n---\nb: text\n---\n"})

    vault.api.unset_property("a")

    assert vault.read("A.md") == "---\n---\n---\nb: text\n---\n"


def test_notes_that_cannot_be_edited_are_named_and_the_rest_are_edited(vault):
    left = {"Alias.md": note("a: &x 1\nb: *x\n"), "Broken.md": note("a: [1\n")}
    vault.write({**left, "Good.md": note("a: 1\n")})

    result = vault.run("properties", "--set", "a", "2", code=0)

    assert "Alias.md: another property refers to this one" in result.out
    assert "Broken.md: its properties are invalid" in result.out
    assert {name: vault.read(name) for name in left} == left
    assert vault.read("Good.md") == note("a: 2\n")


@pytest.mark.parametrize(
    "value",
    [
        "#tag",
        "a: b",
        "[1",
        "issue #4",
        "*x",
        "[&x 1, *x]",
        "![[pot.png]]",
        "- ![[pot.png]]",
        "{{date}}",
    ],
)
def test_a_value_that_yaml_would_misread_is_refused(vault, value):
    vault.write({"A.md": note("a: 1\n")})

    vault.run("properties", "--set", "a", value, code=2)

    assert vault.read("A.md") == note("a: 1\n")


def test_a_second_edit_in_one_command_is_refused_and_not_dropped(vault):
    vault.write({"A.md": note("a: 1\n")})

    result = vault.run("properties", "--set", "a", "2", "--set", "b", "3", code=2)

    assert "only one" in result.err


def test_a_dry_run_shows_the_diff_and_writes_nothing(vault):
    before = vault.write({"A.md": note("a: 1\n")}).everything()

    result = vault.json("properties", "--set", "a", "2", "--dry-run")

    assert "-a: 1\n+a: 2\n" in result["diff"]
    assert vault.everything() == before


def test_excluded_notes_are_set_only_when_they_are_named(vault):
    vault.write({"vaultdag.toml": 'exclude = ["T/"]\n', "T/A.md": "x\n", "B.md": "x\n"})

    unnamed = vault.json("properties", "--set", "a", "1")
    named = vault.json("properties", "T", "--set", "a", "1")

    assert (unnamed["edited"], named["edited"]) == (["B.md"], ["T/A.md"])


def test_a_new_value_makes_readers_stale(vault):
    vault.write({"Source.md": note("a: 1\n"), "Reader.md": reads("[[Source]]")}).baseline()

    vault.api.set_property("a", "2", "Source.md")

    assert vault.late() == {"Reader.md"}


# Each is what follows a key's colon, up to the next key.
VALUES = st.sampled_from(
    [
        " plain\n",
        " 010   # comment\n",
        " 'it''s'\n",
        ' "é # 中"\n',
        "\n",
        " [a, 'b']\n",
        " [a, # comment\n  b]\n",
        " {k: v}\n",
        "\n  - a # comment\n  - b\n",
        "\n- a\n",
        "\n  k: v\n",
        " |\n  one # text\n  two\n",
        " >- # comment\n  folded\n",
        " &anchor text\n",
        " !!str 4\n",
        " two\n  lines\n",
    ]
)
EDITS = st.sampled_from(
    [("--unset",), ("--rename", "due date"), ("--rename", "2031")]
    + [("--set", value) for value in ("4", "text", "'a: b'", "[p, q]", "{k: [1]}", "")]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    values=st.lists(VALUES, min_size=3, max_size=3, unique=True),
    key=st.sampled_from(["it", "It", '"it"']),
    newline=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
    edit=EDITS,
)
def test_an_edit_changes_nothing_else_and_can_be_undone(values, key, newline, mark, edit):
    head = f"{mark}---\n# top\nfirst:{values[0]}".replace("\n", newline)
    own = f"{key}:{values[1]}".replace("\n", newline)
    tail = f"last:{values[2]}---\nit: body\n".replace("\n", newline)
    option, *rest = edit
    expected = YAML(typ="safe", pure=True).load((head + own + tail).split("---")[1])
    name = key.strip('"')
    if option == "--set":
        expected[name] = YAML(typ="safe", pure=True).load(rest[0])
    elif option == "--rename":
        expected[rest[0]] = expected.pop(name)
    else:
        del expected[name]

    with fresh_vault() as vault:
        vault.write({"A.md": head + own + tail})
        was_edited = vault.json("properties", option, "it", *rest)["edited"]
        after = vault.read("A.md")
        if was_edited:
            vault.api.undo()
        undone = vault.read("A.md")

    assert YAML(typ="safe", pure=True).load(after.split("---")[1]) == expected
    assert after.startswith(head)
    assert after.endswith(tail)
    assert after.count("# comment") == undone.count("# comment")
    assert after.count("\n") == after.count(newline)
    assert undone == head + own + tail
