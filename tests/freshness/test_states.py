"""Which state each note is in, and in what order the queue lists them."""

from datetime import date, timedelta

import pytest
from support import declares, reads

from vaultdag.errors import StateError
from vaultdag.syntax.interval import add_interval

CHAIN = {
    "Tide.md": "low\n",
    "Plan.md": reads("[[Tide]]", body="sail"),
    "Trip.md": reads("[[Plan]]", body="pack"),
}


def queue_of(vault):
    return [(item.node, item.state, item.waiting_on) for item in vault.api.stale().nodes]


def test_the_queue_runs_upstream_first_and_cuts_off_early(vault):
    vault.write(CHAIN).baseline()

    vault.write({"Tide.md": "high"})

    assert queue_of(vault) == [
        ("Tide", "changed", ()),
        ("Plan", "stale", ()),
        ("Trip", "waiting", ("Plan",)),
    ]
    assert "+high" in vault.api.why("Trip").upstream[0].causes[0].diff

    vault.api.review("Plan")

    assert vault.states() == {}


def test_an_emptied_vault_is_not_fresh(vault):
    vault.write(CHAIN).baseline()

    for path in CHAIN:
        vault.delete(path)

    with pytest.raises(StateError, match="no notes"):
        vault.baseline()


def test_nothing_waits_on_its_own_cycle(vault):
    vault.write({"S.md": "1", "A.md": reads("[[B]]", "[[S]]"), "B.md": reads("[[A]]", body="b")})
    vault.baseline()

    vault.write({"S.md": "2"})

    assert queue_of(vault) == [("S", "changed", ()), ("A", "stale", ()), ("B", "waiting", ())]


def test_an_input_that_goes_and_comes_back_is_one_cause_each_time(vault):
    vault.write({"sea/Tide.md": "low", "Plan.md": reads("[[Tide]]")}).baseline()

    vault.delete("sea/Tide.md")

    assert vault.causes("Plan") == {"sea/Tide": "missing"}

    vault.api.review("Plan")
    vault.write({"sea/Tide.md": "low"})

    assert vault.causes("Plan") == {"sea/Tide": "added"}


def test_a_folder_tracks_its_members_but_not_its_own_reader(vault):
    vault.write({"log/a.md": "one two", "log/Summary.md": reads("log/")}).baseline()

    vault.replace("log/Summary.md", "prose", "more prose")

    assert vault.states() == {}

    vault.write({"log/a.md": "one\ntwo"})

    assert vault.causes("Summary") == {"log/": "formatting"}

    vault.write({"log/b.csv": "1,2\n"})

    [cause] = vault.api.why("Summary").entry.causes
    assert cause.change == "content"
    assert [diff.path for diff in cause.diffs] == ["log/a.md", "log/b.csv"]


def test_projections_are_seen_through_and_a_broken_one_holds_its_readers(vault):
    notes = {
        "S.md": declares("s", "source"),
        "P.md": declares("p", "projection", "s"),
        "Q.md": declares("q", "projection", "p"),
        "R.md": reads("q"),
    }
    vault.write(notes).baseline()

    vault.replace("S.md", "prose", "new")

    assert vault.states() == {"s": "changed", "R": "stale"}

    vault.write({"Q.md": b"\xff"}).baseline()

    assert vault.states() == {"q": "unreadable", "R": "waiting"}

    vault.write({"Q.md": notes["Q.md"]})

    assert vault.states()["R"] == "stale"


@pytest.mark.parametrize(
    ("interval", "due"),
    [("2w", date(2031, 2, 14)), ("1M", date(2031, 2, 28)), ("1 year", date(2032, 1, 31))],
)
def test_due_arrives_on_its_day_and_does_not_spread(vault, interval, due):
    reviewed = date(2031, 1, 31)
    vault.write({"A.md": f"---\nreview-every: {interval}\n---", "B.md": reads("[[A]]")})

    vault.api.review(all=True, today=reviewed)

    assert add_interval(reviewed, interval) == due
    assert vault.states(today=due - timedelta(days=1)) == {}
    assert vault.states(today=due) == {"A": "due"}
