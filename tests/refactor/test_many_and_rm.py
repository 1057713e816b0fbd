import os

import pytest
from support import reads

from vaultdag.write import journal


def test_many_files_move_in_one_step(vault):
    files = {
        "A.md": "[b](./B.md)",
        "B.md": "b",
        "d/c.png": b"1",
        "R.md": reads("A.md", body="![](d/c.png)"),
    }
    vault.write(files).baseline()
    before = vault.everything()

    moved = vault.json("mv", "A.md", "B.md", "d", "kept/")
    assert len(moved["moves"]) == 3
    assert vault.read("kept/A.md") == "[b](./B.md)"
    assert vault.faults() == []
    assert vault.states() == {}

    vault.run("undo", code=0)
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a/N.md", "b/N.md", "c/"], "the same path"),
        (["a", "a/N.md", "c/"], "moves too"),
        (["a", "b", "c"], "not a folder"),
    ],
)
def test_a_refusal_of_many(vault, arguments, cause):
    vault.write({"a/N.md": "a", "b/N.md": "b"})
    before = vault.everything()

    result = vault.run("mv", *arguments, code=2)

    assert cause in result.err
    assert vault.everything() == before


def test_a_common_word_is_listed_only_where_it_is_a_name(vault):
    noise = "---\nstatus: draft\nsummary: A Draft of it\n---\n`draft = 1`\n"
    real = '---\nup: Draft\n---\n`page("Draft")`\n'
    vault.write({"Draft.md": "x", "Noise.md": noise, "Real.md": real})

    moved = vault.api.move("Draft.md", "Essay.md")

    lines = [(mention.path, mention.line) for mention in moved.mentions]
    assert lines == [("Real.md", 2), ("Real.md", 4)]


@pytest.mark.parametrize(
    ("user", "place"),
    [
        ("[[pot.png]]", "link"),
        ("![](a/pot.png)", "embed"),
        (reads("a/"), "input"),
        ('<img src="a/pot.png">', "mention"),
    ],
)
def test_what_is_still_used_is_listed_and_kept(vault, user, place):
    vault.write({"a/pot.png": b"1", "N.md": user})
    before = vault.everything()

    refused = vault.run("rm", "a/pot.png", code=2)
    assert f"({place})" in refused.err
    assert vault.everything() == before

    forced = vault.json("rm", "a", "--force")
    assert [row["place"] for row in forced["dependents"]] == [place]
    assert vault.read(".trash/a/pot.png") == "1"


def test_the_trash_keeps_namesakes_and_undo_empties_it(vault):
    vault.write({"a/N.md": "[[b/N]]", "b/N.md": "b", ".trash/N.md": "earlier"})
    before = vault.everything()

    vault.run("rm", "a/N.md", "b/N.md", "--dry-run", code=0)
    assert vault.everything() == before

    vault.run("rm", "a/N.md", "b/N.md", code=0)
    assert vault.read(".trash/N.md") == "earlier"
    assert vault.read(".trash/N 2.md") == "[[b/N]]"
    assert vault.read(".trash/N 3.md") == "b"

    vault.run("undo", code=0)
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("path", "cause"),
    [(".", "vault itself"), ("../x.md", "outside the vault"), ("Nope", "no note")],
)
def test_rm_stays_inside_the_vault(vault, path, cause):
    vault.write({"vaultdag.toml": "", "N.md": "n", "../x.md": "x"})

    result = vault.run("rm", path, "--vault", ".", code=2)

    assert cause in result.err


def test_a_step_expires_only_when_it_is_both_old_and_far_back(vault, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_STEPS", 2)
    vault.write({"0.md": "x"})
    api = vault.api
    for number in range(4):
        api.move(f"{number}.md", f"{number + 1}.md")
    for step in (vault.root.parent / "home").rglob("00000[124].done"):
        os.utime(step, (0, 0))
    api.move("4.md", "5.md")

    undone = [api.undo() for _ in range(3)]
    refused = vault.run("undo", code=2)

    assert undone == ["move 4.md to 5.md", "move 3.md to 4.md", "move 2.md to 3.md"]
    assert '"move 1.md to 2.md" has expired' in refused.err


def test_a_note_that_is_found_by_name_is_renamed_where_it_is(vault):
    vault.write({"a/Old.md": "x"})

    vault.run("mv", "Old", "New", code=0)
    vault.run("mv", "a/New.md", "Newer.md", code=0)
    vault.run("undo")

    assert vault.read("a/New.md") == "x"


def test_a_file_inside_a_removed_folder_goes_with_the_folder(vault):
    vault.write({"a/b/N.md": "n", "ab.md": "x"})

    removed = vault.api.remove("a/b/N.md", "a", "ab.md", "a")

    assert removed.moves == (("a", ".trash/a"), ("ab.md", ".trash/ab.md"))


SHELF = {
    "Books/Old/a.md": "a",
    "Books/Shelf.base": "views:\n  - type: table\n    name: Read\n",
    "es/a.md": "b",
}
OTHER_SETTINGS = '\n# Spanish\n[[folder]]\npath = "es"\n'


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            '[[folder]]\npath = "Books"\n[folder.rules]\norphan = "off"\n',
            '# [[folder]]\n# path = "Books"\n# [folder.rules]\n# orphan = "off"\n',
        ),
        (
            '[[folder]] # why\npath = "books/old/"\nrequire = [\n  "x",\n]\n',
            '# [[folder]] # why\n# path = "books/old/"\n# require = [\n#   "x",\n# ]\n',
        ),
        (
            '[[folder]]\npath = "es"\nmirrors = "Books"\nmatch = "id"\n',
            '[[folder]]\npath = "es"\n# mirrors = "Books"\n# match = "id"\n',
        ),
        (
            '[[check]]\nname = "x"\nwhere = "Shelf.base#Read"\nheadings = ["A"]\n',
            '# [[check]]\n# name = "x"\n# where = "Shelf.base#Read"\n# headings = ["A"]\n',
        ),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_settings_that_need_what_is_removed_by_force_become_comments(
    vault, settings, expected, mark, newline
):
    original = mark + (settings + OTHER_SETTINGS).replace("\n", newline)
    vault.write({**SHELF, "vaultdag.toml": original})

    result = vault.run("rm", "Books", "--force", code=0)

    assert "were turned into comments" in result.out
    assert vault.read("vaultdag.toml") == mark + (expected + OTHER_SETTINGS).replace("\n", newline)
    vault.run("lint", code=0)
    vault.run("undo", code=0)
    assert vault.read("vaultdag.toml") == original


def test_a_folder_stays_if_its_settings_cannot_become_comments(vault):
    vault.write({**SHELF, "vaultdag.toml": 'folder = [{path = "Books"}, {path = "es"}]\n'})
    before = vault.everything()

    result = vault.run("rm", "Books", "--force", code=2)

    assert "take them out first" in result.err
    assert vault.everything() == before
