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
    before = vault.write(files).baseline().everything()
    assert len(vault.json("mv", "A.md", "B.md", "d", "kept/")["moves"]) == 3
    assert (vault.read("kept/A.md"), vault.faults(), vault.states()) == ("[b](./B.md)", [], {})
    vault.run("undo", code=0)
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a/N.md", "b/N.md", "c/"], "one path"),
        (["a", "a/N.md", "c/"], "moves too"),
        (["a", "b", "c"], "no folder"),
    ],
)
def test_a_refusal_of_many(vault, arguments, cause):
    before = vault.write({"a/N.md": "a", "b/N.md": "b"}).everything()
    assert cause in vault.run("mv", *arguments, code=2).err
    assert vault.everything() == before


def test_a_common_word_is_listed_only_where_it_is_a_name(vault):
    noise = "---\nstatus: draft\nsummary: A Draft of it\n---\n`draft = 1`\n"
    vault.write(
        {"Draft.md": "x", "Noise.md": noise, "Real.md": '---\nup: Draft\n---\n`page("Draft")`\n'}
    )
    assert [found[:2] for found in vault.api.move("Draft.md", "Essay.md").mentions] == [
        ("Real.md", 2),
        ("Real.md", 4),
    ]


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
    before = vault.write({"a/pot.png": b"1", "N.md": user}).everything()
    assert f"({place})" in vault.run("rm", "a/pot.png", code=2).err
    assert vault.everything() == before
    assert [row["place"] for row in vault.json("rm", "a", "--force")["dependents"]] == [place]
    assert vault.read(".trash/a/pot.png") == "1"


def test_the_trash_keeps_namesakes_and_undo_empties_it(vault):
    before = vault.write(
        {"a/N.md": "[[b/N]]", "b/N.md": "b", ".trash/N.md": "earlier"}
    ).everything()
    vault.run("rm", "a/N.md", "b/N.md", "--dry-run", code=0)
    assert vault.everything() == before
    vault.run("rm", "a/N.md", "b/N.md", code=0)
    assert [vault.read(f".trash/{name}.md") for name in ("N", "N 2", "N 3")] == [
        "earlier",
        "[[b/N]]",
        "b",
    ]
    vault.run("undo", code=0)
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("path", "cause"),
    [(".", "vault itself"), ("../x.md", "outside the vault"), ("Nope", "no note")],
)
def test_rm_stays_inside_the_vault(vault, path, cause):
    vault.write({"vaultdag.toml": "", "N.md": "n", "../x.md": "x"})
    assert cause in vault.run("rm", path, "--vault", ".", code=2).err


def test_a_step_expires_only_when_it_is_both_old_and_far_back(vault, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_STEPS", 2)
    api = vault.write({"0.md": "x"}).api
    for number in range(4):
        api.move(f"{number}.md", f"{number + 1}.md")
    for step in (vault.root.parent / "home").rglob("00000[124].done"):
        os.utime(step, (0, 0))
    api.move("4.md", "5.md")
    assert [api.undo() for _ in range(3)] == [f"move {n}.md to {n + 1}.md" for n in (4, 3, 2)]
    assert '"move 1.md to 2.md" has expired' in vault.run("undo", code=2).err


def test_a_note_that_is_found_by_name_is_renamed_where_it_is(vault):
    vault.write({"a/Old.md": "x"}).run("mv", "Old", "New", code=0)
    vault.run("mv", "a/New.md", "Newer.md", code=0)
    vault.run("undo")
    assert vault.read("a/New.md") == "x"
