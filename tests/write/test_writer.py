"""The writer: undo, the lock, and what a write keeps or refuses."""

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
    vault.write(LINKED | {"R.md": reads("[[A]]", body="[[No]]")})
    commands = {
        "review R": ["review", "R"],
        "move A.md to x/y/D.md": ["mv", "A.md", "x/y/D.md"],
        "accept 1 finding": ["lint", "--accept", "--select=broken-link"],
    }
    files_before = {}
    for summary, command in commands.items():
        files_before[summary] = vault.everything()
        vault.run(*command)

    for summary in reversed(commands):
        result = vault.run("undo")
        assert result.out == f"Undid: {summary}.\n"
        assert vault.everything() == files_before[summary]

    assert "nothing to undo" in vault.run("undo", code=2).err


@needs_modes
def test_the_journal_is_bounded_and_private(vault, monkeypatch):
    monkeypatch.setattr(journal, "MOST_BYTES", 1)
    vault.write({"0.md": ""})

    for number in range(3):
        vault.api.move(f"{number}.md", f"{number + 1}.md")

    [folder] = Path(os.environ["VAULTDAG_HOME"]).glob("state/*/journal")
    files = sorted(folder.iterdir())
    assert [file.name for file in files] == ["000003.done", "expired"]
    for path in (folder, *files):
        assert path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) == 0


def test_a_read_only_file_stops_the_whole_write(vault):
    vault.write(LINKED)
    before = vault.everything()
    (vault.root / "C.md").chmod(0o444)

    result = vault.run("mv", "A.md", "D.md", code=2)

    assert "C.md is read-only" in result.err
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

    result = vault.run("mv", "A.md", "D.md", code=2)

    assert "leaves the vault" in result.err
    assert vault.read("../Outside.md") == "[[A]]"


@pytest.mark.parametrize("moment", ["check", "apply"])
def test_an_edit_made_meanwhile_wins(vault, monkeypatch, moment):
    vault.write(LINKED)
    real = getattr(Disk, moment)

    def edit_first(*arguments, **options):
        vault.write({"C.md": "an hour of writing"})
        return real(*arguments, **options)

    monkeypatch.setattr(Disk, moment, edit_first)

    with pytest.raises(RefusedError, match=r"C\.md changed"):
        vault.api.move("A.md", "D.md")

    assert vault.everything() == {"A.md": b"", "B.md": b"[[A]]", "C.md": b"an hour of writing"}


def test_a_replace_that_is_refused_for_a_moment_is_tried_again(vault, monkeypatch):
    vault.write(LINKED)
    real = os.replace
    refusals = [PermissionError(errno.EACCES, "in use") for _ in range(2)]

    def refuse_at_first(old, new):
        if new.endswith("B.md") and refusals:
            raise refusals.pop()
        real(old, new)

    monkeypatch.setattr(os, "replace", refuse_at_first)

    vault.api.move("A.md", "D.md")

    assert vault.read("B.md") == "[[D]]"
    assert refusals == []


def test_writers_take_turns(vault):
    names = [f"R{number}" for number in range(6)]
    vault.write({f"{name}.md": reads("[[A]]", body=name) for name in names})
    vault.write({"A.md": "1"}).baseline()
    vault.write({"A.md": "2"})

    with ThreadPoolExecutor(len(names)) as pool:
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
    vault.write({"A.md": "", "B.md": "", "N.md": before})

    vault.api.add_input("N", "A")

    assert vault.read("N.md") == after


def test_an_input_that_would_make_a_cycle_is_refused(vault):
    vault.write({"A.md": "", "B.md": reads("[[A]]")})

    with pytest.raises(RefusedError, match="cycle"):
        vault.api.add_input("A", "B")


def test_a_note_saved_after_it_was_rewritten_is_named(vault, monkeypatch):
    vault.write({"H.md": "", "A.md": "[[H]]", "B.md": "[[H]]"})
    real = atomic.replace

    def save_meanwhile(location, data, **options):
        real(location, data, **options)
        if location.endswith("A.md"):
            vault.write({"A.md": "[[Z]] more", "B.md": "[[H]] more"})

    monkeypatch.setattr(atomic, "replace", save_meanwhile)

    result = vault.run("mv", "H", "Z", code=2)

    assert "links to check: A.md" in result.err
    assert "nothing was changed" not in result.err


@needs_symlinks
def test_one_lock_serves_every_state_folder_and_spelling(vault, monkeypatch):
    vault.write({"A.md": ""})
    before = vault.everything()
    other_name = vault.root.parent / "another name"
    other_name.symlink_to(vault.root)

    with writing(str(vault.root), print):
        monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "another home"))
        second_lock = locked(str(other_name), wait=False)
        with pytest.raises(StateError, match="another vaultdag"), second_lock:
            pass

    assert vault.everything() == before


def test_a_hard_link_stays_one(vault):
    vault.write({"Long name.md": "", "A.md": "[[Long name]]"})
    hard_link = vault.root.parent / "hard link"
    os.link(vault.root / "A.md", hard_link)

    vault.api.move("Long name.md", "Z")

    assert hard_link.read_text() == vault.read("A.md") == "[[Z]]"


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="only Linux has these calls")
def test_attributes_are_kept_even_where_a_file_cannot_be_given_away(vault, monkeypatch):
    vault.write({"H.md": "", "A.md": "[[H]]"})
    note = vault.root / "A.md"
    try:
        os.setxattr(note, "user.colour", b"red")
    except OSError:
        pytest.skip("this disk has no attributes")
    monkeypatch.setattr(os, "chown", Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))

    vault.api.move("H.md", "Z")

    assert vault.read("A.md") == "[[Z]]"
    assert os.getxattr(note, "user.colour") == b"red"


def test_undoing_a_move_names_the_links_written_since(vault):
    vault.write({"H.md": "", "A.md": "[[H]]"})
    vault.api.move("H.md", "Z")
    vault.write({"New.md": "\n[[Z]]"})

    result = vault.run("undo")

    assert "New.md:2" in result.err
