"""A change checks again the notes whose rules read it, and no others."""

import os
from datetime import date
from unittest.mock import patch

import pytest

from vaultdag import Workspace
from vaultdag.findings.finding import Finding
from vaultdag.findings.note_rule import NoteRule
from vaultdag.sources.config import Severity

NOTES = {"Plan.md": "[[Ann]] [[Bo]]", "Ann.md": "x", "Other.md": "y", "Due.md": "z"}


@pytest.fixture
def notes(vault):
    with patch("vaultdag.sources.files.SETTLING_NS", 0):  # or new files count as edited each time
        yield vault.write(NOTES)


def list_checked(vault, *, identity="1", today=None):
    """Lint with a rule that reads each linked note, and return the notes that it was run on."""
    checked = []

    def check(view, path):
        checked.append(path)
        if path == "Due.md":
            view.today()
        if key := view.get_property(path, "key"):
            view.claim(key)
        for link in view.list_links(path):
            target = view.resolve(link.target, path)
            if target and view.get_property(target, "left"):
                yield Finding.at(path, None, f"{target} has left")

    rule = NoteRule("left", Severity.WARNING, check, docstring="", identity=identity)
    Workspace(vault.root, plugins=[rule], today=today).lint()
    return sorted(set(checked))


@pytest.mark.parametrize(
    ("files", "checked"),
    [
        ({}, []),
        ({"pot.png": "picture"}, []),
        ({"Other.md": "[[Plan]]"}, ["Other.md"]),
        ({"Ann.md": "---\nleft: true\n---\n"}, ["Ann.md", "Plan.md"]),
        ({"Ann.md": "Only the body has changed."}, ["Ann.md"]),
        ({"People/Bo.md": "new"}, ["People/Bo.md", "Plan.md"]),
    ],
)
def test_an_edit_checks_only_the_notes_that_read_it(notes, files, checked):
    assert list_checked(notes) == sorted(NOTES)

    notes.write(files)

    assert list_checked(notes) == checked


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nleft: false\n---\n", "---\nleft: true\n---\n"),
        ("---\nleft: true\n", "---\nleft: true\n---\n"),
        ("Ann", "Ann #left"),
    ],
)
def test_a_check_follows_the_tags_and_properties_of_a_linked_note(notes, before, after):
    check = """[[check]]\nname = "here"\nlinks-to = '!left && !file.hasTag("left")'"""
    notes.write({"vaultdag.toml": check, "Ann.md": before})
    assert notes.faults(select="here") == []

    assert notes.write({"Ann.md": after}).faults(select="here") == [("here", "Plan.md")]
    assert notes.write({"Ann.md": before}).faults(select="here") == []


def test_a_claim_checks_only_its_rivals(notes):
    notes.write({"A.md": "---\nkey: a\n---\n", "B.md": "---\nkey: b\n---\n"})
    list_checked(notes)

    notes.write({"C.md": "---\nkey: a\n---\n"})
    assert list_checked(notes) == ["A.md", "C.md"]

    notes.delete("C.md")
    assert list_checked(notes) == ["A.md"]


def test_a_new_day_checks_only_the_notes_that_read_the_date(notes):
    list_checked(notes, today=date(2031, 4, 9))

    assert list_checked(notes, today=date(2031, 4, 9)) == []
    assert list_checked(notes, today=date(2031, 4, 10)) == ["Due.md"]
    assert list_checked(notes, today=date(2031, 4, 9)) == ["Due.md"]


def test_a_changed_rule_checks_every_note(notes):
    list_checked(notes)

    assert list_checked(notes, identity="2") == sorted(NOTES)


def test_a_plugins_findings_go_with_it(notes):
    list_checked(notes.write({"Ann.md": "---\nleft: true\n---\n"}))

    assert notes.faults(ignore="broken-link") == []


@pytest.mark.parametrize("clock", ["now()", "today()"])
def test_a_files_time_counts_as_an_edit(notes, clock):
    notes.write(
        {"vaultdag.toml": f"[[check]]\nname = 'old'\nassert = 'file.mtime > {clock} - \"9d\"'"}
    )
    assert notes.faults(select="old") == []

    os.utime(notes.root / "Ann.md", (1e9, 1e9))

    assert notes.faults(select="old") == [("old", "Ann.md")]


def test_a_day_on_which_a_check_selects_nothing_makes_it_unused(notes):
    where = 'today() < date("2031-01-01")'
    notes.write({"vaultdag.toml": f"[[check]]\nname = 'early'\nwhere = '{where}'"})

    counts = [
        len(notes.json("lint", "--select", "unused-check", "--today", day)["findings"])
        for day in ("2030-01-01", "2032-01-01", "2030-01-01")
    ]

    assert counts == [0, 1, 0]
