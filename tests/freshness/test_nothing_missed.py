"""Under default settings, no change of meaning goes unseen."""

import re
from contextlib import suppress
from subprocess import CalledProcessError

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import MARKERS, declares, fresh_vault, reads

from vaultdag.index.store import Table
from vaultdag.sources import walk

LEDGER = ".vaultdag/reviews.jsonl"


def after_only(vault, entry, path, old, new):
    vault.write({path: old, "R.md": reads(entry)}).baseline().write({path: new})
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
    assert after_only(vault, entry, "S.md", text, text.replace(old, new)) == "stale"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("S.csv", "a,b\n1,2\n", "\ufeffa,b\r\n1,2\r\n"),
        ("S.md", "---\nk: a\tb\n---\n", "---\nk: a\tb\nupdated: [a:]\n---\n"),
        (
            "S.md",
            "---\ninputs: ['[[A]]']\n---\n",
            "---\ninputs: 'https://a'\n---\n".replace("'https://a'", "[a.md]"),
        ),
    ],
)
def test_these_are_no_change(vault, path, old, new):
    vault.write({"A.md": "", path: old, "R.md": reads(path)}).baseline().commit().write({path: new})
    assert (
        vault.states(),
        [row for row in vault.api.impact(since="HEAD") if row.via == "input"],
    ) == ({}, [])


def test_line_endings_count_in_what_is_not_text(vault):
    assert after_only(vault, "S.bin", "S.bin", b"abc\0\n", b"abc\0\r\n") == "stale"


PIECES = [
    "1",
    "2",
    "a",
    "b",
    " ",
    "\n",
    "\n\n",
    "*",
    "_",
    "- ",
    "1. ",
    "> ",
    "`",
    "|",
    "[^1]",
    "[^1]: ",
    "[[a]]",
    "[[b]]",
    "%%",
]
READINGS = [("[[S]]", "S.md"), ("[[S#Part]]", "S.md"), ("log/*.md", "log/S.md"), ("S.txt", "S.txt")]


@given(st.sampled_from(READINGS), st.lists(st.sampled_from(PIECES), max_size=8), st.data())
def test_if_the_words_differ_the_reader_is_stale_and_stays_so(reading, pieces, data):
    at = data.draw(st.integers(0, len(pieces)))
    edited = [
        *pieces[:at],
        data.draw(st.sampled_from(["", *PIECES])),
        *pieces[at + data.draw(st.booleans()) :],
    ]
    old, new = (f"# Part\n{''.join(some)}\n" for some in (pieces, edited))
    assume(re.findall(r"[^\W_]+", old) != re.findall(r"[^\W_]+", new))
    with fresh_vault() as vault:
        assert after_only(vault, *reading, old, new) == "stale"


def test_a_glob_of_notes_can_be_reviewed(vault):
    vault.write({"log/a.md": "1", "R.md": reads("log/*.md")}).baseline().write({"log/a.md": "2"})
    assert vault.replace("R.md", "prose", "verse").states() == {"log/*.md": "changed", "R": "stale"}
    assert vault.baseline().write({"log/b.md": "3"}).api.review("R").reviewed == ("R",)
    assert vault.states() == {}


def test_two_files_with_one_stem_are_two_inputs(vault):
    vault.write(
        {"src/LICENSE": "1", "src/LICENSE.md": "1", "R.md": reads("src/LICENSE", "src/LICENSE.md")}
    ).baseline()
    assert vault.write({"src/LICENSE.md": "2"}).causes("R") == {"src/LICENSE.md": "content"}


def test_a_subfolder_that_cannot_be_listed_makes_its_folder_unreadable(vault, monkeypatch):
    vault.write({"d/a.csv": "1", "d/sub/b.csv": "2", "R.md": reads("d/")}).baseline()
    real = walk._opened
    with monkeypatch.context() as patch:
        patch.setattr(
            walk, "_opened", lambda path: real(f"{path}/denied" if path.endswith("sub") else path)
        )
        assert vault.states() == {"d/": "unreadable", "R": "waiting"}


def test_a_review_refuses_once_what_moved_after_why(vault):
    vault.write({"S.md": "ten", "R.md": reads("[[S]]")}).baseline().write({"S.md": "eleven"}).run(
        "why", "R"
    )
    shown = vault.write({"S.md": "twelve"}).run("review", "R", code=2).err
    assert "-eleven" in shown and "+twelve" in shown
    assert "R: S changed" in vault.run("review", "R", code=0).out
    vault.write({"S.md": "thirteen"}).run("review", "R", code=0)


def test_the_summary_counts_what_it_is_not_looking_at(vault):
    vault.write(
        {
            "A.md": "a",
            "B.md": declares("B", "derived", "[[A]]"),
            "C.md": reads("B", "Kuhn"),
            "D.md": reads("A"),
        }
    )
    vault.baseline().replace("B.md", "prose", "verse").write(
        {"vaultdag.toml": "exclude = ['D.md']"}
    )
    assert (vault.api.stale().unwatched, "all fresh" in vault.run("stale", code=0).out) == (
        (1, 1, 1),
        False,
    )


def test_a_conflict_copy_of_the_ledger_is_read_and_then_folded_in(vault):
    vault.write({"A.md": "1", "B.md": reads("A"), "C.md": reads("A")}).baseline().write(
        {"A.md": "2"}
    )
    before, copy = vault.read(LEDGER), ".vaultdag/reviews.sync-conflict-20300101-101010-ABC.jsonl"
    vault.api.review("B")
    assert vault.rename(LEDGER, copy).write({LEDGER: before}).late() == {"C.md"}
    vault.api.review("C")
    assert (vault.states(), copy in vault.everything()) == ({}, False)


def merged(vault, ours, theirs, *, union):
    """Each side is a list of steps: a note to review, or a file and its new text."""
    vault.commit().write({} if union else {".git/info/attributes": "* merge=text\n"}).git(
        "branch", "side"
    )
    for branch, steps in (("side", theirs), ("main", ours)):
        vault.git("checkout", branch)
        for step in steps:
            vault.api.review(step) if isinstance(step, str) else vault.write(step)
        vault.write({f"{branch}.txt": ""}).commit()
    with suppress(CalledProcessError):
        vault.git("merge", "--no-edit", "side")
    return vault


@pytest.mark.parametrize("union", [True, False])
def test_a_revision_reviewed_on_either_branch_reaches_its_readers(vault, union):
    vault.write(
        {"A.md": "a", "B.md": declares("B", "derived", "[[A]]"), "C.md": reads("B")}
    ).baseline()
    revised = {"B.md": declares("B", "derived", "[[A]]", body="revised")}
    assert merged(vault, ["B", "B"], [revised, "B"], union=union).late() == {"C.md"}


def test_reviews_of_neighbours_merge_without_the_union_driver(vault):
    vault.write({"A.md": "1", "B.md": reads("A"), "C.md": reads("A")}).baseline().write(
        {"A.md": "2"}
    )
    assert merged(vault, ["B"], ["C"], union=False).states() == {}
    assert "<<<" not in vault.read(LEDGER)


def steps(source):
    return st.lists(st.sampled_from(["R", "Q", {source: "2"}, {source: "3"}]), max_size=4)


@given(steps("A.md"), steps("B.md"), st.booleans())
@settings(max_examples=20)
def test_a_merge_makes_nothing_fresh_that_no_review_covered(ours, theirs, union):
    covered = {("R", "1", "1"), ("Q", "1", "1")}
    for side in (ours, theirs):
        texts = {"A.md": "1", "B.md": "1"}
        for step in side:
            covered.add((step, *texts.values())) if isinstance(step, str) else texts.update(step)
    with fresh_vault() as vault:
        vault.write(
            {"A.md": "1", "B.md": "1", "R.md": reads("A", "B"), "Q.md": reads("A", "B", body="q")}
        ).baseline()
        fresh = {"R", "Q"} - merged(vault, ours, theirs, union=union).states().keys()
        assert {(note, vault.read("A.md"), vault.read("B.md")) for note in fresh} <= covered


def test_where_no_change_time_is_kept_no_verdict_rests_on_size_and_time(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.session.HAS_CHANGE_TIME", False)
    monkeypatch.setattr("vaultdag.sources.walk.signature_of", lambda status, now: status.st_size)
    monkeypatch.setattr("vaultdag.sources.files.signature_of", lambda status, now: status.st_size)
    files = {"S.md": "ten", "d/a.csv": "1", "R.md": reads("[[S]]"), "G.md": reads("d/")}
    assert vault.write(files).baseline().late() == set()
    assert vault.write({"S.md": "six", "d/a.csv": "2"}).late() == {"R.md", "G.md"}


def test_a_folder_that_all_its_notes_read_is_listed_once_for_them_all(vault, monkeypatch):
    visits, is_known = [], Table.get
    monkeypatch.setattr(Table, "get", lambda *arguments: visits.append(1) or is_known(*arguments))
    counts = []
    for size in (5, 50, 200):  # the first only fills the store, which the others then both read
        vault.write(
            {f"d/{number}.md": reads("d/", body=f"{size} {number}") for number in range(size)}
        )
        visits.clear()
        vault.baseline()
        counts.append(len(visits))
    assert counts[2] < 6 * counts[1]
