"""Under default settings, no change of meaning goes unseen."""

import os
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import MARKERS, declares, fresh_vault, reads

from vaultdag.index.store import Table


def state_after_trivial_review(vault, entry, path, old, new):
    """Edit an input of the note R, review only trivial changes, and return R's state."""
    vault.write({path: old, "R.md": reads(entry)}).baseline()
    vault.write({path: new})
    vault.api.review(only=["formatting", "links"])
    return vault.states().get("R")


@pytest.mark.parametrize(
    ("entry", "text", "old", "new"),
    [
        ("[[S#C++]]", "# C\nold\n# C++\nten\n", "ten", "nine"),
        ("[[S#C#]]", "# C\nold\n# C#\nten\n", "ten", "nine"),
        ("[[S#A]]", "# A\nTake[^d]\n# B\n[^d]: see[^e]\n\n[^e]: first\n\n    10 mg\n", "10", "500"),
        ("[[S#^a]]", "Take [it][D] ^a\n\n[d]: one.pdf\n", "one", "two"),
        ("[[S#^a]]", "> [!note]\n> - ten\n> - last ^a\n", "ten", "nine"),
        ("[[S]]", "---\nposition: CTO\n---\n", "CTO", "cook"),
        ("[[S]]", "---\ninputs: [flour, water]\n---\n", "water", "peanuts"),
        (
            "[[S]]",
            MARKERS.replace("\n", "\n```mermaid\ngraph LR\nA-->B\n```\n", 1),
            "A-->B",
            "B-->A",
        ),
        ("[[S]]", "Take it.\n\n[^1]: 10 mg\n", "10", "500"),
        ("[[S]]", ">5 mg\n", ">", ""),
        ("[[S]]", "2*3*4\n", "2*3*4", "234"),
        ("[[S]]", "Due [[2027-01-05]]\n", "05", "06"),
        ("[[S]]", "![[a.png|200]] ![a](a.png)\n", "a.png", "b.png"),
        ("[[S]]", "- a\n- b\n", "- b", "  - b"),
        ("[[S]]", "| a |\n|---|\n| 1 | 2 |\n", "2", "3"),
        ("[[S]]", "> [!note]\n> Title\n", "]\n> ", "] "),
        ("[[S]]", "[[a*b*c]]\n", "*", "_"),
    ],
)
def test_these_edits_stale_a_reader_and_are_not_trivial(vault, entry, text, old, new):
    state = state_after_trivial_review(vault, entry, "S.md", text, text.replace(old, new))

    assert state == "stale"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("S.csv", "a,b\n1,2\n", "\ufeffa,b\r\n1,2\r\n"),
        ("S.md", "---\nk: a\tb\n---\n", "---\nk: a\tb\nupdated: [a:]\n---\n"),
        ("S.md", "---\ninputs: ['[[A]]']\n---\n", "---\ninputs: [a.md]\n---\n"),
    ],
)
def test_these_are_no_change(vault, path, old, new):
    vault.write({"A.md": "", path: old, "R.md": reads(path)}).baseline().commit()

    vault.write({path: new})

    assert vault.states() == {}
    assert [row for row in vault.api.impact(since="HEAD") if row.via == "input"] == []


def test_line_endings_count_in_what_is_not_text(vault):
    state = state_after_trivial_review(vault, "S.bin", "S.bin", b"abc\0\n", b"abc\0\r\n")

    assert state == "stale"


WORDS_AND_SPACES = ["1", "2", "a", "b", " ", "\n", "\n\n"]
MARKUP = ["*", "_", "- ", "1. ", "> ", "`", "|", "[^1]", "[^1]: ", "[[a]]", "[[b]]", "%%"]
PIECES = WORDS_AND_SPACES + MARKUP
# Each is an entry, and a file that it reads.
INPUTS = [("[[S]]", "S.md"), ("[[S#Part]]", "S.md"), ("log/*.md", "log/S.md"), ("S.txt", "S.txt")]


def words_in(text):
    return re.findall(r"[^\W_]+", text)


@given(st.sampled_from(INPUTS), st.lists(st.sampled_from(PIECES), max_size=8), st.data())
def test_if_the_words_differ_the_reader_is_stale_and_stays_so(entry_and_path, pieces, data):
    entry, path = entry_and_path
    position = data.draw(st.integers(0, len(pieces)))
    inserted = data.draw(st.sampled_from(["", *PIECES]))
    removed_count = data.draw(st.integers(0, 1))
    edited = [*pieces[:position], inserted, *pieces[position + removed_count :]]
    old = f"# Part\n{''.join(pieces)}\n"
    new = f"# Part\n{''.join(edited)}\n"
    assume(words_in(old) != words_in(new))

    with fresh_vault() as vault:
        state = state_after_trivial_review(vault, entry, path, old, new)

    assert state == "stale"


def test_a_glob_of_notes_can_be_reviewed(vault):
    vault.write({"log/a.md": "1", "R.md": reads("log/*.md")}).baseline()

    vault.write({"log/a.md": "2"})
    vault.replace("R.md", "prose", "verse")

    assert vault.states() == {"log/*.md": "changed", "R": "stale"}

    vault.baseline()
    vault.write({"log/b.md": "3"})
    review = vault.api.review("R")

    assert review.reviewed == ("R",)
    assert vault.states() == {}


def test_two_files_with_one_stem_are_two_inputs(vault):
    sources = {"src/LICENSE": "1", "src/LICENSE.md": "1"}
    vault.write(sources | {"R.md": reads(*sources)}).baseline()

    vault.write({"src/LICENSE.md": "2"})

    assert vault.causes("R") == {"src/LICENSE.md": "content"}


def deny_folders_named(name, function):
    """Wrap a function of `os` so that it refuses some folders, which modes cannot do for root."""

    def call(path, *arguments, **options):
        if not isinstance(path, int) and os.path.basename(os.path.normpath(path)) == name:
            raise PermissionError(13, "Permission denied")
        return function(path, *arguments, **options)

    return call


def test_a_subfolder_that_cannot_be_listed_makes_its_folder_unreadable(vault, monkeypatch):
    vault.write({"d/a.csv": "1", "d/sub/b.csv": "2", "R.md": reads("d/")}).baseline()

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", deny_folders_named("sub", os.open))
        patch.setattr(os, "scandir", deny_folders_named("sub", os.scandir))
        states = vault.states()

    assert states == {"d/": "unreadable", "R": "waiting"}


def test_the_summary_counts_what_it_is_not_looking_at(vault):
    notes = {
        "A.md": "a",
        "B.md": declares("B", "derived", "[[A]]"),
        "C.md": reads("B", "Kuhn"),
        "D.md": reads("A"),
    }
    vault.write(notes).baseline()

    vault.replace("B.md", "prose", "verse")
    vault.write({"vaultdag.toml": "exclude = ['D.md']"})

    assert vault.api.stale().unwatched == (1, 1, 1)
    assert "all fresh" not in vault.run("stale", code=0).out


def test_where_no_change_time_is_kept_no_verdict_rests_on_size_and_time(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.workspace.view.HAS_CHANGE_TIME", False)
    monkeypatch.setattr("vaultdag.sources.walk.signature_of", lambda status, now: status.st_size)
    monkeypatch.setattr("vaultdag.sources.files.signature_of", lambda status, now: status.st_size)
    vault.write({"S.md": "ten", "d/a.csv": "1", "R.md": reads("[[S]]"), "G.md": reads("d/")})
    vault.baseline()

    assert vault.late() == set()

    vault.write({"S.md": "six", "d/a.csv": "2"})

    assert vault.late() == {"R.md", "G.md"}


def test_a_folder_that_all_its_notes_read_is_listed_once_for_them_all(vault, monkeypatch):
    lookups = []
    real_get = Table.get

    def counting_get(*arguments, **options):
        lookups.append(arguments)
        return real_get(*arguments, **options)

    def count_lookups(size):
        """Review a folder of this many notes that all read it."""
        for number in range(size):
            vault.write({f"d/{number}.md": reads("d/", body=f"{size} {number}")})
        lookups.clear()
        vault.baseline()
        return len(lookups)

    monkeypatch.setattr(Table, "get", counting_get)
    count_lookups(5)  # this only fills the store, which the other two runs then both read

    for_50_notes = count_lookups(50)
    for_200_notes = count_lookups(200)

    assert for_200_notes < 6 * for_50_notes
