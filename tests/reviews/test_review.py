"""A review records what was reported, and nothing else."""

import json
from datetime import date

import pytest
from support import declares, reads

from vaultdag.errors import RefusedError

CHAIN = {
    "Tide.md": "low\n",
    "Plan.md": reads("[[Tide]]", body="sail"),
    "Trip.md": reads("[[Plan]]", body="pack"),
}
DERIVED = {"S.md": "1", "D.md": declares("d", "derived"), "R.md": reads("d", "[[S]]")}


def test_why_shows_unreviewed_edits_that_a_review_would_record(vault):
    vault.write(DERIVED).baseline()
    seen = vault.api.why("R").seen

    vault.replace("D.md", "prose", "verse")

    [cause] = vault.api.why("R").entry.causes
    assert cause.pending is True
    assert "+verse" in cause.diff
    with pytest.raises(RefusedError):
        vault.api.review("R", seen=seen)


def test_update_does_not_approve_an_edit_that_it_did_not_report(vault):
    vault.write(DERIVED).baseline()
    vault.replace("D.md", "prose", "verse")
    vault.write({"S.md": "2"})

    vault.api.stale(update=True)
    vault.api.review("d")

    assert vault.causes("R") == {"d": "content"}


def test_update_names_a_revision_that_it_passes_to_a_reader(vault):
    vault.write({"S.md": "1", "D.md": declares("d", "derived", "[[S]]"), "R.md": reads("d")})
    vault.baseline()
    vault.write({"S.md": "2"})
    vault.replace("D.md", "prose", "verse")

    result = vault.run("stale", "--update")

    assert "d has edits that reviewing this note" in result.out
    assert vault.states() == {}


def test_only_leaves_the_notes_own_review_as_it_was(vault):
    vault.write(CHAIN)
    vault.api.review(all=True, today=date(2030, 1, 1))
    vault.write({"Tide.md": " low"})
    vault.replace("Plan.md", "sail", "row")

    review = vault.api.review(only=["formatting"])

    assert review.reviewed == ("Plan",)
    assert vault.states() == {"Trip": "stale"}
    assert vault.api.why("Plan").reviewed == "2030-01-01"


def test_a_review_refuses_once_what_changed_after_why(vault):
    vault.write({"S.md": "ten", "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "eleven"})
    vault.run("why", "R")
    vault.write({"S.md": "twelve"})

    refusal = vault.run("review", "R", code=2)
    second_try = vault.run("review", "R", code=0)

    assert "-eleven" in refusal.err
    assert "+twelve" in refusal.err
    assert "R: S changed" in second_try.out

    vault.write({"S.md": "thirteen"})

    vault.run("review", "R", code=0)


def test_a_budget_trims_and_names_what_it_trimmed(vault):
    vault.write(CHAIN).baseline()
    vault.write({"Tide.md": "a line of text\n" * 2000})

    output = vault.run("why", "Trip", "--budget", "400", "--json").out

    assert len(output) < 400 * 5
    assert "diff of Tide" in json.loads(output)["trimmed"][0]


def test_a_declared_source_that_nothing_reads_is_reviewed_only_as_it_was_shown(vault):
    vault.write({"Tide.md": declares("tide", "source", body="ten")}).baseline()
    vault.replace("Tide.md", "ten", "eleven")
    assert vault.states() == {"tide": "changed"}
    seen = vault.api.why("tide").seen
    vault.replace("Tide.md", "eleven", "twelve")

    with pytest.raises(RefusedError):
        vault.api.review("tide", seen=seen)
    vault.api.review("tide", seen=vault.api.why("tide").seen)

    assert vault.states() == {}
