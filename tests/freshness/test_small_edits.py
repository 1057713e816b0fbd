"""Edits that look smaller or larger than they are, and notes that have only just got an input."""

import pytest
from support import reads

EQUATION = "$$\na = 1\n\n- b\n\nc\n$$"


@pytest.mark.parametrize(
    "source",
    [
        f"{EQUATION}\n^eq\n",
        f"{EQUATION}\n\n^eq\n",
        f"{EQUATION} ^eq\n",
        f"---\nprice: $$\n---\n{EQUATION}\n^eq\n".replace("\n", "\r\n"),
        "- item\n  $$\n  a = 1\n\n  b\n  $$ ^eq\n",
    ],
)
def test_display_math_is_one_block_even_with_blank_lines(vault, source):
    vault.write({"S.md": f"{source}\nafter\n", "R.md": reads("[[S#^eq]]")}).baseline()

    after_other_edit = vault.replace("S.md", "after", "later").late()
    after_math_edit = vault.replace("S.md", "a = 1", "a = 2").late()

    assert (after_other_edit, after_math_edit) == (set(), {"R.md"})


@pytest.mark.parametrize(
    "source", ["%%\nten\n\nmore\n%%\n\n^id\n", "%% ten\r\n\r\nmore %% and text ^id\r\n"]
)
def test_a_comment_is_one_block_even_with_blank_lines(vault, source):
    vault.write({"S.md": f"before\n\n{source}", "R.md": reads("[[S#^id]]")}).baseline()

    after_other_edit = vault.replace("S.md", "before", "earlier").late()
    after_comment_edit = vault.replace("S.md", "ten", "eleven").late()

    assert (after_other_edit, after_comment_edit) == (set(), {"R.md"})


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("a:: 1\nb:: 2\n", "a:: 1 b:: 2\n", "content"),
        ("> a:: one two\n", "> a:: one\n> two\n", "content"),
        ("- one ^id\n  two\n", "- one ^id two\n", "content"),
        ("- a:: 1\n- b:: 2\n", "* a:: 1\n* b:: 2\n", "formatting"),
        ("one [a:: 1]\ntwo\n", "one [a:: 1] two\n", "formatting"),
        ("---\nup: [[A]], [[B]]\n---\nx\n", "---\nup: [[C]], [[D]]\n---\nx\n", "properties"),
        ("---\nup: [[A]], [[B]]\n---\nx\n", "---\nup: a\n---\ny\n", "content"),
        ("---\nten apples\n---\nx\n", "---\nsix apples\n---\nx\n", "content"),
    ],
)
def test_the_class_of_a_change(vault, old, new, change):
    vault.write({"S.md": old, "R.md": reads("[[S]]")}).baseline()

    vault.write({"S.md": new})

    assert vault.causes("R") == {"S": change}


@pytest.mark.parametrize("gap", ["", "\n"])
def test_init_takes_a_repair_of_properties_for_no_more_than_that(vault, gap):
    source = f"---\nrelated: [[A]], [[B]]\n---\n{gap}words\n"
    vault.history({"A.md": "a", "B.md": "b", "S.md": source, "R.md": reads("[[S]]")})
    vault.run("lint", "--fix")

    vault.commit().run("init")

    assert vault.read("S.md") != source
    assert vault.causes("R") == {"S": "properties"}


def test_a_first_input_is_listed_as_new_until_it_is_undone(vault):
    vault.write({"S.md": "one\n", "R.md": "words\n"})

    vault.run("inputs", "R", "--add", "[[S]]")
    listed = vault.run("stale", code=1).out
    vault.run("undo")

    assert "new" in listed
    assert "vaultdag review" in listed
    assert vault.api.stale().baseline


def test_an_init_that_can_vouch_for_nothing_leaves_every_note_new(vault):
    vault.write({"S.md": "one\n", "R.md": reads("[[S]]")})
    was_baseline = vault.api.stale().baseline

    vault.run("init")

    assert was_baseline
    assert vault.states() == {"R": "new"}
