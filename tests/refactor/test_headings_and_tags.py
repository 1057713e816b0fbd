import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fresh_vault, reads

LOG = "# May\n## Kiln\none\n# June\n## Kiln\ntwo\n"


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        (
            "S#May",
            "S#Early May",
            "[[S#may|x]] [a](S.md#May) [b](S.md#may)",
            "[[S#Early May|x]] [a](S.md#Early%20May) [b](S.md#early-may)",
        ),
        (
            "S#June#Kiln",
            "S#June#Oven",
            "[[S#June#Kiln]] [[S#Kiln]] [a](S.md#kiln-1)",
            "[[S#June#Oven]] [[S#Kiln]] [a](S.md#oven)",
        ),
        ("S#Kiln", "S#Oven", "[[S#Kiln]] [a](S.md#kiln-1)", "[[S#Oven]] [a](S.md#kiln)"),
        ("S#June", "S#C#: [a] | b^", "[[S#June#Kiln]]", "[[S#C a b#Kiln]]"),
    ],
)
def test_each_link_keeps_its_style(vault, old, new, before, after):
    vault.write({"S.md": LOG, "N.md": before})

    vault.run("mv", old, new, code=0)

    assert vault.read("N.md") == after
    assert vault.faults() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Old\r\n===\r\n[[#Old]]\r\n", "New\r\n===\r\n[[#New]]\r\n"),
        ("\ufeff## Old ##\n", "\ufeff## New ##\n"),
        ("# [[Old]]\n", "# New\n"),
    ],
)
def test_only_the_words_of_the_heading_change(vault, before, after):
    vault.write({"S.md": before, "Old.md": "x"})

    vault.api.move("S#Old", "S#New")

    assert vault.read("S.md") == after


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("S#May", "S#june", "already has"),
        ("S#Nay", "S#X", "no heading"),
        ("S#May", "S#?!", "no link"),
        ("S#May", "T#X", "cannot move to another note"),
    ],
)
def test_a_heading_refusal(vault, old, new, cause):
    vault.write({"S.md": LOG, "T.md": "t"})
    before = vault.everything()

    result = vault.run("mv", old, new, code=2)

    assert cause in result.err
    assert vault.everything() == before


def test_only_readers_of_more_than_the_section_go_stale(vault):
    readers = {
        "Own.md": reads("[[S#May#Kiln]]"),
        "Other.md": reads("[[S#June]]"),
        "Parent.md": reads("[[S#May]]"),
        "Whole.md": reads("[[S]]"),
        "Glob.md": reads("S*.md"),
    }
    vault.write({"S.md": LOG, **readers}).baseline()

    vault.api.move("S#Kiln", "S#Oven")

    assert vault.late() == {"Parent.md", "Whole.md", "Glob.md"}


def test_a_file_of_that_name_wins(vault):
    vault.write({"C.md": "# notes\n", "C#notes.md": "x"})

    vault.run("mv", "C#notes", "C sharp", code=0)

    assert vault.read("C sharp.md") == "x"
    assert vault.read("C.md") == "# notes\n"


def test_a_tag_is_renamed_by_whole_segments_in_any_case(vault):
    kept = (
        '#older #a/old `#old` x#old https://a.org/#old <b style="color: #old">b</b> '
        "[[N #old]] [a #old](https://a.org)\n"
    )
    properties = '---\ntags: [Old, 7, "#old/x", older]\n---\n'
    vault.write({"N.md": f"{properties}#OLD, **#old/sub** %% #old %%\n{kept}"})
    vault.write({"M.md": "---\r\nTags:\r\n  -\r\n  - old\r\n---\r\n"})
    vault.write({"O.md": "---\ntags: old, b\n---\n"})

    renamed = vault.json("mv", "#old", "#new/one")

    assert renamed["links"] == 7
    assert vault.read("N.md") == (
        '---\ntags: [new/one, 7, "#new/one/x", older]\n---\n'
        f"#new/one, **#new/one/sub** %% #new/one %%\n{kept}"
    )
    assert vault.read("M.md") == "---\r\nTags:\r\n  -\r\n  - new/one\r\n---\r\n"
    assert vault.read("O.md") == "---\ntags: new/one, b\n---\n"


def test_a_tag_in_a_heading_renames_the_heading(vault):
    vault.write({"S.md": "# Plan #old\nx\n", "R.md": reads("[[S#Plan old]]", "[[S]]")}).baseline()

    vault.api.move("#old", "#new")

    assert vault.read("R.md") == reads("[[S#Plan new]]", "[[S]]")
    assert vault.states() == {}


@pytest.mark.parametrize(
    ("new", "cause"), [("#2031", "all digits"), ("#a b", "only letters"), ("#a//b", "only letters")]
)
def test_a_tag_refusal(vault, new, cause):
    vault.write({"N.md": "#old"})

    result = vault.run("mv", "#old", new, code=2)

    assert cause in result.err


def test_a_tag_that_yaml_would_not_take_for_text_is_quoted(vault):
    vault.write({"N.md": "---\ntags: [old]\n---\n"})

    vault.api.move("#old", "#true")

    assert vault.read("N.md") == "---\ntags: ['true']\n---\n"


@given(
    st.lists(
        st.sampled_from(
            ["#a", "#a/b", "#ab", "`#a`", "\n# H #a\n", "[[#H a]]", "é", "\r\n", "- ", "|"]
        ),
        max_size=12,
    )
)
def test_renaming_a_tag_there_and_back_changes_nothing(pieces):
    with fresh_vault() as vault:
        text = " ".join(["#a", *pieces])
        vault.write({"N.md": text})

        vault.api.move("#a", "#zz")
        tags = vault.api.pinned().index.notes_by_tag()
        assert "zz" in tags
        assert "a" not in tags

        vault.api.move("#zz", "#a")
        assert vault.read("N.md") == text


def test_queries_for_a_renamed_tag_are_listed(vault):
    vault.write({"N.md": "#old\n`FROM #old`\n`#older old`"})
    vault.write({"V.base": 'filters: tags.contains("Old/" + year)'})

    renamed = vault.api.move("#old", "#new")

    assert renamed.mentions == (("N.md", 2, "code"), ("V.base", 1, "base"))
