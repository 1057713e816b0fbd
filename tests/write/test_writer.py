import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
from support import needs_modes, needs_symlinks, reads

from vaultdag.errors import RefusedError, StateError
from vaultdag.write import atomic, journal
from vaultdag.write.disk import Disk
from vaultdag.write.lock import locked
from vaultdag.write.writer import writing

LINKED = {"A.md": "", "B.md": "[[A]]", "C.md": "[[A]]"}


def test_undo_goes_back_step_by_step_and_says_what_it_took_back(vault):
    states = [vault.write(LINKED | {"R.md": reads("[[A]]", body="[[No]]")}).everything()]
    for command in (
        ["review", "R"],
        ["mv", "A.md", "x/y/D.md"],
        ["lint", "--accept", "--select=broken-link"],
    ):
        vault.run(*command)
        states.append(vault.everything())
    for expected, words in zip(
        states[-2::-1], ("accept 1 finding", "move A.md to x/y/D.md", "review R"), strict=True
    ):
        assert (vault.run("undo").out, vault.everything()) == (f"Took back: {words}.\n", expected)
    assert "nothing to undo" in vault.run("undo", code=2).err


@needs_modes
def test_the_journal_is_bounded_and_private(vault, monkeypatch):
    monkeypatch.setattr(journal, "MOST_BYTES", 1)
    vault.write({"0.md": ""})
    for number in range(3):
        vault.api.move(f"{number}.md", f"{number + 1}.md")
    steps = sorted(Path(os.environ["VAULTDAG_HOME"]).glob("state/*/journal/*"))
    assert [step.name for step in steps] == ["000003.done", "expired"]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (*steps, steps[0].parent)} == {0}


def test_a_read_only_file_stops_the_whole_write(vault):
    before = vault.write(LINKED).everything()
    (vault.root / "C.md").chmod(0o444)
    assert "C.md is read-only" in vault.run("mv", "A.md", "D.md", code=2).err
    assert vault.everything() == before


@needs_modes
def test_mode_is_kept_and_other_files_are_not_touched(vault):
    vault.write(LINKED | {"Other.md": "A"})
    (vault.root / "B.md").chmod(0o640)
    other = (vault.root / "Other.md").stat()
    vault.api.move("A.md", "D.md")
    assert stat.S_IMODE((vault.root / "B.md").stat().st_mode) == 0o640
    assert (vault.root / "Other.md").stat().st_ctime_ns == other.st_ctime_ns


@needs_symlinks
def test_nothing_is_written_through_a_link_that_leaves_the_vault(vault):
    vault.write({"A.md": "", "../Outside.md": "[[A]]"})
    (vault.root / "Link.md").symlink_to("../Outside.md")
    assert "leaves the vault" in vault.run("mv", "A.md", "D.md", code=2).err
    assert vault.read("../Outside.md") == "[[A]]"


@pytest.mark.parametrize("moment", ["check", "apply"])
def test_an_edit_made_meanwhile_wins(vault, monkeypatch, moment):
    vault.write(LINKED)
    real = getattr(Disk, moment)

    def interrupted(*arguments, **options):
        vault.write({"C.md": "an hour of writing"})
        return real(*arguments, **options)

    monkeypatch.setattr(Disk, moment, interrupted)
    with pytest.raises(RefusedError, match=r"C\.md changed"):
        vault.api.move("A.md", "D.md")
    assert vault.everything() == {"A.md": b"", "B.md": b"[[A]]", "C.md": b"an hour of writing"}


def test_a_replace_that_is_refused_for_a_moment_is_tried_again(vault, monkeypatch):
    real, refusals = os.replace, [PermissionError(errno.EACCES, "in use")] * 2

    def busy(old, new):
        if new.endswith("B.md") and refusals:
            raise refusals.pop()
        real(old, new)

    monkeypatch.setattr(atomic.os, "replace", busy)
    vault.write(LINKED).api.move("A.md", "D.md")
    assert (vault.read("B.md"), refusals) == ("[[D]]", [])


def test_writers_take_turns(vault):
    names = [f"R{index}" for index in range(6)]
    vault.write(
        {"A.md": "1"} | {f"{name}.md": reads("[[A]]", body=name) for name in names}
    ).baseline()
    vault.write({"A.md": "2"})
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: vault.api.review(name), names))
    assert vault.states() == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\ufeffText\r\n", '\ufeff---\r\ninputs:\r\n  - "[[A]]"\r\n---\r\nText\r\n'),
        ("---\n---\n", '---\ninputs:\n  - "[[A]]"\n---\n'),
        ("---\ntags: [x] # c\n---\n", '---\ntags: [x] # c\ninputs: ["[[A]]"]\n---\n'),
        ("---\nup:\n- '[[B]]'\n---\n", "---\nup:\n- '[[B]]'\ninputs:\n- '[[A]]'\n---\n"),
        (
            '---\nInputs:\n    - "[[B]]" # c\né: 1\n---\n',
            '---\nInputs:\n    - "[[B]]" # c\n    - "[[A]]"\né: 1\n---\n',
        ),
        ('---\ninputs: [ "[[B]]" ]\n---\n', '---\ninputs: [ "[[B]]", "[[A]]" ]\n---\n'),
        ('---\ninputs: "[[B]]"\n---\n', '---\ninputs: ["[[B]]", "[[A]]"]\n---\n'),
        ("---\ninputs: B.md\n---\n", '---\ninputs: [B.md, "[[A]]"]\n---\n'),
        ("---\ninputs: [[B]]\n---\n", '---\ninputs: [[[B]], "[[A]]"]\n---\n'),
        ("---\ninputs:\na: 1\n---\n", '---\ninputs: ["[[A]]"]\na: 1\n---\n'),
        ("---\ninputs: []\n---\n", '---\ninputs: ["[[A]]"]\n---\n'),
    ],
)
def test_an_input_is_added_in_the_notes_own_style(vault, before, after):
    vault.write({"A.md": "", "B.md": "", "N.md": before}).api.add_input("N", "A")
    assert vault.read("N.md") == after


def test_an_input_that_would_make_a_cycle_is_refused(vault):
    with pytest.raises(RefusedError, match="cycle"):
        vault.write({"A.md": "", "B.md": reads("[[A]]")}).api.add_input("A", "B")


def test_a_note_saved_after_it_was_rewritten_is_named(vault, monkeypatch):
    vault.write({"H.md": "", "A.md": "[[H]]", "B.md": "[[H]]"})
    real = atomic.replace

    def saving_meanwhile(location, data, **options):
        real(location, data, **options)
        if location.endswith("A.md"):
            vault.write({"A.md": "[[Z]] more", "B.md": "[[H]] more"})

    monkeypatch.setattr(atomic, "replace", saving_meanwhile)
    error = vault.run("mv", "H", "Z", code=2).err
    assert "links to check: A.md" in error and "nothing was changed" not in error


@needs_symlinks
def test_one_lock_serves_every_state_folder_and_spelling(vault, monkeypatch):
    before = vault.write({"A.md": ""}).everything()
    (other := vault.root.parent / "another name").symlink_to(vault.root)
    with writing(str(vault.root), print):
        monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "another home"))
        with pytest.raises(StateError, match="another vaultdag"), locked(str(other), wait=False):
            pass
    assert vault.everything() == before


def test_a_hard_link_stays_one(vault):
    os.link(
        vault.write({"Long name.md": "", "A.md": "[[Long name]]"}).root / "A.md",
        twin := vault.root.parent / "twin",
    )
    vault.api.move("Long name.md", "Z")
    assert twin.read_text() == vault.read("A.md") == "[[Z]]"


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="only Linux has these calls")
def test_attributes_are_kept_even_where_a_file_cannot_be_given_away(vault, monkeypatch):
    note = vault.write({"H.md": "", "A.md": "[[H]]"}).root / "A.md"
    try:
        os.setxattr(note, "user.colour", b"red")
    except OSError:
        pytest.skip("this disk has no attributes")
    monkeypatch.setattr(os, "chown", Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))
    vault.api.move("H.md", "Z")
    assert (vault.read("A.md"), os.getxattr(note, "user.colour")) == ("[[Z]]", b"red")


def test_undoing_a_move_names_the_links_written_since(vault):
    vault.write({"H.md": "", "A.md": "[[H]]"}).api.move("H.md", "Z")
    assert "New.md:2" in vault.write({"New.md": "\n[[Z]]"}).run("undo").err
