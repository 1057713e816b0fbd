import json
import os
import shutil
from datetime import date, timedelta

import pytest
from support import declares, reads

from vaultdag.diffs.snapshots import Snapshots
from vaultdag.errors import RefusedError, StateError
from vaultdag.syntax.interval import due_date

LEDGER = ".vaultdag/reviews.jsonl"
CHAIN = {
    "Tide.md": "low\n",
    "Plan.md": reads("[[Tide]]", body="sail"),
    "Trip.md": reads("[[Plan]]", body="pack"),
}


def forget_local_state():
    shutil.rmtree(os.environ["VAULTDAG_HOME"])


def test_the_queue_runs_upstream_first_and_cuts_off_early(vault):
    vault.write(CHAIN).baseline().write({"Tide.md": "high"})
    queue = [(entry.node, entry.state, entry.waiting_on) for entry in vault.api.stale().nodes]
    assert queue == [("Tide", "changed", ()), ("Plan", "stale", ()), ("Trip", "waiting", ("Plan",))]
    assert "+high" in vault.api.why("Trip").upstream[0].causes[0].diff
    vault.api.review("Plan")
    assert vault.states() == {}


def test_a_format_1_ledger_keeps_opening(vault):
    digest = "e6ce16660ad5dac65508e103cd3e87ed"
    record = {
        "v": 1,
        "node": "B",
        "path": "B.md",
        "kind": "plain",
        "digest": "0",
        "reviewed": "2027-01-01",
    }
    vault.write(
        {
            "A.md": "ten",
            "B.md": reads("[[A]]"),
            LEDGER: json.dumps(record | {"counter": 1, "inputs": {"A": digest}}),
        }
    )
    assert (vault.states(), vault.api.why("B").reviewed) == ({}, "2027-01-01")


@pytest.mark.parametrize(
    ("old", "new", "words"), [('"v":2', '"v":3', "newer"), ("{", "{{", "damaged")]
)
def test_a_ledger_that_cannot_be_read_is_left_alone(vault, old, new, words):
    before = vault.write(CHAIN).baseline().replace(LEDGER, old, new).everything()
    assert words in vault.run("review", "--all", code=2).err
    assert vault.everything() == before


def test_an_emptied_vault_is_not_fresh(vault):
    vault.write(CHAIN).baseline().delete("Tide.md").delete("Plan.md").delete("Trip.md")
    with pytest.raises(StateError, match="no notes"):
        vault.baseline()


def test_nothing_waits_on_its_own_cycle(vault):
    vault.write(
        {"S.md": "1", "A.md": reads("[[B]]", "[[S]]"), "B.md": reads("[[A]]", body="b")}
    ).baseline()
    entries = vault.write({"S.md": "2"}).api.stale().nodes
    assert [(e.node, e.state, e.waiting_on) for e in entries[1:]] == [
        ("A", "stale", ()),
        ("B", "waiting", ()),
    ]


def test_an_input_that_goes_and_comes_back_is_one_cause_each_time(vault):
    vault.write({"sea/Tide.md": "low", "Plan.md": reads("[[Tide]]")}).baseline().delete(
        "sea/Tide.md"
    )
    assert vault.causes("Plan") == {"sea/Tide": "missing"}
    vault.api.review("Plan")
    assert vault.write({"sea/Tide.md": "low"}).causes("Plan") == {"sea/Tide": "added"}


def test_a_folder_tracks_its_members_but_not_its_own_reader(vault):
    vault.write({"log/a.md": "one two", "log/Summary.md": reads("log/")}).baseline()
    assert vault.replace("log/Summary.md", "prose", "more prose").states() == {}
    assert vault.write({"log/a.md": "one\ntwo"}).causes("Summary") == {"log/": "formatting"}
    [cause] = vault.write({"log/b.csv": "1,2\n"}).api.why("Summary").entry.causes
    assert (cause.change, [diff.path for diff in cause.diffs]) == (
        "content",
        ["log/a.md", "log/b.csv"],
    )


def test_projections_are_seen_through_and_a_broken_one_holds_its_readers(vault):
    notes = {"S.md": declares("s", "source"), "P.md": declares("p", "projection", "s")}
    vault.write(notes | {"Q.md": declares("q", "projection", "p"), "R.md": reads("q")}).baseline()
    assert vault.replace("S.md", "prose", "new").states() == {"s": "changed", "R": "stale"}
    vault.write({"Q.md": b"\xff"}).baseline()
    assert vault.states() == {"q": "unreadable", "R": "waiting"}
    assert vault.write({"Q.md": declares("q", "projection", "p")}).states()["R"] == "stale"


def test_renames_keep_reviews_of_readers_sections_and_attachments(vault):
    vault.write(
        {"S.md": "# A\n1\n# B\n2", "a.pdf": b"\0", "R.md": reads("[[S#A]]", "[[a.pdf]]")}
    ).baseline()
    vault.replace("S.md", "2", "3").rename("S.md", "x/T.md").rename("a.pdf", "b.pdf").rename(
        "R.md", "Q.md"
    )
    assert vault.write({"Q.md": reads("[[T#a]]", "[[b.pdf]]")}).states() == {}


def test_in_doubt_a_note_is_new(vault):
    vault.write(CHAIN).baseline().rename("Trip.md", "One.md").write({"Two.md": CHAIN["Trip.md"]})
    assert vault.states() == {"One": "new", "Two": "new"}


def test_swapping_names_does_not_pass_a_review_to_the_wrong_note(vault):
    vault.write(
        {"S.md": "1", "A.md": reads("[[S]]", body="a"), "B.md": reads("[[S]]", body="b")}
    ).baseline()
    vault.write({"S.md": "2"}).api.review("A")
    assert (
        vault.rename("A.md", "T.md").rename("B.md", "A.md").rename("T.md", "B.md").states()["A"]
        == "stale"
    )


def test_a_note_broken_and_renamed_at_once_is_reported_and_loses_nothing(vault):
    vault.write(CHAIN).baseline().write({"Plan.md": reads("[[Tide]]", body="reef")})
    vault.rename("Trip.md", "Voyage.md").replace("Voyage.md", "inputs", "a: b: c\ninputs")
    assert vault.baseline().states() == {"Voyage": "unreadable"}
    assert vault.write({"Voyage.md": CHAIN["Trip.md"]}).causes("Voyage") == {"Plan": "content"}


def test_a_reader_renamed_as_it_loses_its_inputs_does_not_drop_out(vault):
    vault.write(CHAIN).baseline().delete("Trip.md").write({"Voyage.md": "pack"})
    assert vault.states() == {"Voyage": "stale"}


DERIVED = {"S.md": "1", "D.md": declares("d", "derived"), "R.md": reads("d", "[[S]]")}


def test_why_shows_unreviewed_edits_that_a_review_would_record(vault):
    seen = vault.write(DERIVED).baseline().api.why("R").seen
    [cause] = vault.replace("D.md", "prose", "verse").api.why("R").entry.causes
    assert (cause.pending, "+verse" in cause.diff) == (True, True)
    with pytest.raises(RefusedError):
        vault.api.review("R", seen=seen)


def test_update_does_not_bless_an_edit_that_it_did_not_report(vault):
    vault.write(DERIVED).baseline().replace("D.md", "prose", "verse").write(
        {"S.md": "2"}
    ).baseline()
    vault.api.review("d")
    assert vault.causes("R") == {"d": "content"}


def test_only_leaves_the_notes_own_review_as_it_was(vault):
    vault.write(CHAIN).api.review(all=True, today=date(2030, 1, 1))
    vault.write({"Tide.md": " low"}).replace("Plan.md", "sail", "row")
    assert vault.api.review(only=["formatting"]).reviewed == ("Plan",)
    assert (vault.states(), vault.api.why("Plan").reviewed) == ({"Trip": "stale"}, "2030-01-01")


@pytest.mark.parametrize(
    ("interval", "due"),
    [("2w", date(2031, 2, 14)), ("1M", date(2031, 2, 28)), ("1 year", date(2032, 1, 31))],
)
def test_due_arrives_on_its_day_and_does_not_spread(vault, interval, due):
    assert due_date(date(2031, 1, 31), interval) == due
    vault.write({"A.md": f"---\nreview-every: {interval}\n---", "B.md": reads("[[A]]")})
    vault.api.review(all=True, today=date(2031, 1, 31))
    assert (vault.states(today=due - timedelta(1)), vault.states(today=due)) == ({}, {"A": "due"})


def test_git_supplies_old_text_for_notes_sections_and_globs(vault):
    vault.write(
        {"S.md": "# A\nold words", "d/a.csv": "1\n", "R.md": reads("[[S#A]]", "d/*.csv")}
    ).baseline().commit()
    for number in range(2, 6):
        vault.write({"S.md": f"# A\nnew words {number}", "d/a.csv": f"{number}\n"}).commit()
    forget_local_state()
    section, glob = vault.api.why("R").entry.causes
    assert "-old words\n+new words 5" in section.diff
    assert "-1\n+5" in glob.diff


def test_with_no_old_text_the_verdict_stands_and_says_so(vault):
    vault.write(CHAIN).baseline().write({"Tide.md": "*low*"})
    forget_local_state()
    [cause] = vault.api.why("Plan").entry.causes
    assert (cause.change, "not in a snapshot or in git" in cause.diff) == ("content", True)


def test_snapshots_go_when_no_record_or_undo_step_needs_them(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.write.journal.KEPT_STEPS", 2)
    monkeypatch.setattr("vaultdag.write.journal.KEPT_DAYS", -1)
    vault.write({"A.md": "0", "B.md": reads("[[A]]")}).baseline()
    for number in range(1, 6):
        vault.write({"A.md": str(number)}).baseline()
    assert len(Snapshots(str(vault.root)).digests()) == 3
    vault.api.undo()
    assert "-4\n+5" in vault.api.why("B").entry.causes[0].diff


def test_a_budget_trims_and_names_what_it_trimmed(vault):
    vault.write(CHAIN).baseline().write({"Tide.md": "a line of text\n" * 2000})
    trimmed = vault.run("why", "Trip", "--budget", "400", "--json").out
    assert len(trimmed) < 400 * 5
    assert "diff of Tide" in json.loads(trimmed)["trimmed"][0]


def test_the_same_note_reviewed_on_two_branches_trusts_neither(vault):
    vault.write(CHAIN).baseline().commit().git("branch", "other")
    for branch, tide in (("main", "high"), ("other", "slack")):
        vault.git("checkout", branch).write({"Tide.md": tide}).api.review("Plan")
        vault.git("checkout", "Tide.md").commit()
    assert (
        vault.git("merge", "--no-edit", "main").write({"Tide.md": "high"}).states()["Plan"]
        == "stale"
    )


def test_a_stamp_is_written_in_javascripts_key_order(vault):
    vault.write(
        {f"{index}.md": declares(key, "source") for index, key in enumerate(["b", "10", "02", "9"])}
    )
    assert vault.run("stale", "--neuro", "--update").out.endswith(
        "4 nodes into ./.neuro-pil/stamp.json\n"
    )
    assert list(json.loads(vault.read(".neuro-pil/stamp.json"))) == ["9", "10", "b", "02"]


def test_an_imported_stamp_keeps_what_had_drifted(vault):
    vault.write(
        {
            "s.md": declares("s", "source"),
            "a.md": declares("a", "derived", "s"),
            "b.md": declares("b", "leaf", "a"),
        }
    )
    vault.run("stale", "--neuro", "--update")
    assert vault.states() == {}
    vault.replace("s.md", "prose", "new").api.review("a")
    assert vault.states()["b"] == "stale"


def test_update_names_a_revision_that_it_passes_to_a_reader(vault):
    vault.write(
        {"S.md": "1", "D.md": declares("d", "derived", "[[S]]"), "R.md": reads("d")}
    ).baseline()
    vault.write({"S.md": "2"}).replace("D.md", "prose", "verse")
    assert "d has edits of its own" in vault.run("stale", "--update").out
    assert vault.states() == {}


def test_moves_on_one_branch_never_outrank_a_review_on_another(vault):
    vault.write({"D.md": declares("d", "derived"), "R.md": reads("d")}).baseline().commit().git(
        "checkout", "-b", "moves"
    )
    vault.api.move("D.md", "E.md")
    vault.api.move("E.md", "F.md")
    vault.commit().git("checkout", "main").replace("D.md", "prose", "verse").api.review("d")
    assert vault.commit().git("merge", "--no-edit", "moves").states()["R"] == "stale"


def test_a_note_moved_to_a_deleted_notes_path_stays_new(vault):
    vault.write(CHAIN).baseline().delete("Trip.md").write({"Walk.md": reads("[[Plan]]")}).api.move(
        "Walk.md", "Trip.md"
    )
    assert vault.states() == {"Trip": "new"}
