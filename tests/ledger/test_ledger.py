"""The ledger survives damage, sync conflicts and merges without making a stale note fresh."""

from contextlib import suppress
from subprocess import CalledProcessError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import declares, fresh_vault, reads

LEDGER = ".vaultdag/reviews.jsonl"
CHAIN = {
    "Tide.md": "low\n",
    "Plan.md": reads("[[Tide]]", body="sail"),
    "Trip.md": reads("[[Plan]]", body="pack"),
}
TWO_READERS = {"A.md": "1", "B.md": reads("A"), "C.md": reads("A")}


def work_on_two_branches_and_merge(vault, ours, theirs, *, union):
    """Each side is a list of steps: a note to review, or files with their new texts."""
    vault.commit()
    if not union:
        vault.write({".git/info/attributes": "* merge=text\n"})
    vault.git("branch", "side")
    for branch, steps in (("side", theirs), ("main", ours)):
        vault.git("checkout", branch)
        for step in steps:
            if isinstance(step, str):
                vault.api.review(step)
            else:
                vault.write(step)
        vault.write({f"{branch}.txt": ""}).commit()
    with suppress(CalledProcessError):  # a conflict leaves its markers in the ledger
        vault.git("merge", "--no-edit", "side")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"v":2', '"v":3', "newer"),
        ("{", "{{", "damaged"),
        ('"digest":"', '"digest":"\\ud800', "damaged"),
    ],
)
def test_a_ledger_that_cannot_be_read_is_left_alone(vault, old, new, words):
    vault.write(CHAIN).baseline()
    vault.replace(LEDGER, old, new)
    before = vault.everything()

    result = vault.run("review", "--all", code=2)

    assert words in result.err
    assert vault.everything() == before


def test_a_conflict_copy_of_the_ledger_is_read_and_then_folded_in(vault):
    copy = ".vaultdag/reviews.sync-conflict-20300101-101010-ABC.jsonl"
    vault.write(TWO_READERS).baseline()
    vault.write({"A.md": "2"})
    before_review = vault.read(LEDGER)
    vault.api.review("B")

    vault.rename(LEDGER, copy)
    vault.write({LEDGER: before_review})

    assert vault.late() == {"C.md"}

    vault.api.review("C")

    assert vault.states() == {}
    assert copy not in vault.everything()


def test_the_same_note_reviewed_on_two_branches_trusts_neither(vault):
    vault.write(CHAIN).baseline().commit()
    vault.git("branch", "other")
    for branch, tide in (("main", "high"), ("other", "slack")):
        vault.git("checkout", branch)
        vault.write({"Tide.md": tide})
        vault.api.review("Plan")
        vault.git("checkout", "Tide.md").commit()

    vault.git("merge", "--no-edit", "main")
    vault.write({"Tide.md": "high"})

    assert vault.states()["Plan"] == "stale"


def test_moves_on_one_branch_never_outrank_a_review_on_another(vault):
    vault.write({"D.md": declares("d", "derived"), "R.md": reads("d")}).baseline().commit()
    vault.git("checkout", "-b", "moves")
    vault.api.move("D.md", "E.md")
    vault.api.move("E.md", "F.md")
    vault.commit()
    vault.git("checkout", "main")
    vault.replace("D.md", "prose", "verse")
    vault.api.review("d")
    vault.commit()

    vault.git("merge", "--no-edit", "moves")

    assert vault.states()["R"] == "stale"


@pytest.mark.parametrize("union", [True, False])
def test_a_revision_reviewed_on_either_branch_reaches_its_readers(vault, union):
    vault.write({"A.md": "a", "B.md": declares("B", "derived", "[[A]]"), "C.md": reads("B")})
    vault.baseline()
    revised = {"B.md": declares("B", "derived", "[[A]]", body="revised")}

    work_on_two_branches_and_merge(vault, ["B", "B"], [revised, "B"], union=union)

    assert vault.late() == {"C.md"}


def test_reviews_of_neighbours_merge_without_the_union_driver(vault):
    vault.write(TWO_READERS).baseline()
    vault.write({"A.md": "2"})

    work_on_two_branches_and_merge(vault, ["B"], ["C"], union=False)

    assert vault.states() == {}
    assert "<<<" not in vault.read(LEDGER)


def reviews_and_edits_of(source):
    return st.lists(st.sampled_from(["R", "Q", {source: "2"}, {source: "3"}]), max_size=4)


@given(reviews_and_edits_of("A.md"), reviews_and_edits_of("B.md"), st.booleans())
@settings(max_examples=20)
def test_a_merge_makes_nothing_fresh_that_no_review_covered(ours, theirs, union):
    sources = {"A.md": "1", "B.md": "1"}
    covered = {("R", "1", "1"), ("Q", "1", "1")}
    for steps in (ours, theirs):
        texts = dict(sources)
        for step in steps:
            if isinstance(step, str):
                covered.add((step, texts["A.md"], texts["B.md"]))
            else:
                texts.update(step)

    with fresh_vault() as vault:
        vault.write(sources | {"R.md": reads("A", "B"), "Q.md": reads("A", "B", body="q")})
        vault.baseline()

        work_on_two_branches_and_merge(vault, ours, theirs, union=union)

        fresh = {"R", "Q"} - vault.states().keys()
        assert {(note, vault.read("A.md"), vault.read("B.md")) for note in fresh} <= covered
