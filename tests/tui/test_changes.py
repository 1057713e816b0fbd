"""Reviewing by change and with a reason, retired notes, and diffs that do not fit."""

import re

import pytest
from support import reads


@pytest.fixture
def two_changes(vault):
    """Tide has made Plan and Walk stale, and Wind has made Walk stale too."""
    vault.write({"Tide.md": "ten", "Wind.md": "calm"})
    vault.write({"Plan.md": reads("[[Tide]]"), "Walk.md": reads("[[Tide]]", "[[Wind]]")})
    vault.baseline()
    return vault.write({"Tide.md": "eleven", "Wind.md": "gusty"})


def list_causes(vault):
    items = vault.api.stale().nodes
    return {item.node: [cause.input for cause in item.causes] for item in items if item.causes}


def test_one_change_is_approved_for_all_its_notes_and_their_others_stay(drive, two_changes):
    async def script(user):
        await user.press("c")
        assert user.titles == ["Tide", "Plan", "Walk", "Wind", "Walk"]
        assert "Queue 2" in user.screen
        assert "gusty" not in user.screen
        await user.press("r")
        assert user.place == ("queue", "Wind")

    drive(two_changes, script)

    assert list_causes(two_changes) == {"Walk": ["Wind"]}


def test_a_change_that_has_moved_since_it_was_shown_is_refused(drive, two_changes):
    async def script(user):
        await user.press("c")
        two_changes.write({"Tide.md": "twelve"})
        await user.press("r")
        assert "look again" in user.message
        assert "twelve" in user.screen

    drive(two_changes, script)

    assert list_causes(two_changes) == {"Plan": ["Tide"], "Walk": ["Tide", "Wind"]}


def test_each_earlier_version_of_a_change_is_shown_before_it_is_approved(drive, two_changes):
    two_changes.write({"Tide.md": "a line\n" * 40})
    two_changes.api.review("Plan")
    two_changes.write({"Tide.md": "another\n" * 40})

    async def script(user):
        await user.press("c", "r")
        assert "Plan" in list_causes(two_changes)
        await user.press("r")

    drive(two_changes, script)

    assert list_causes(two_changes) == {"Walk": ["Wind"]}


def test_selected_changes_are_approved_together(drive, two_changes):
    drive(two_changes, lambda user: user.press("c", "space", "j", "j", "space", "r"))

    assert list_causes(two_changes) == {}


def test_a_reason_is_stored_and_shown_at_the_next_change(drive, two_changes):
    async def script(user):
        await user.press("R", *"no", "escape")
        assert "Plan" in list_causes(two_changes)
        await user.burst("R", *"typo", "enter")
        assert two_changes.api.why("Plan").reason == "typo"
        two_changes.write({"Tide.md": "twelve"})
        await user.press("ctrl+r", "slash", *"plan", "enter")
        assert "Reason for the last review: typo" in user.screen

    drive(two_changes, script)


def test_a_change_can_be_given_a_reason(drive, two_changes):
    drive(two_changes, lambda user: user.press("c", "R", *"ok", "enter"))

    assert two_changes.api.why("Walk").reason == "ok"


def test_retired_notes_are_counted(drive, two_changes):
    two_changes.write({"Plan.md": reads("[[Tide]]", extra="vaultdag-ignore: [stale]\n")})

    async def script(user):
        assert user.titles == ["Walk"]
        assert "1 retired" in user.screen
        await user.press("2")
        assert "never queued" in user.screen

    drive(two_changes, script)


@pytest.mark.parametrize("row_count", [100, 2000])
def test_a_rewritten_table_is_never_shown_as_deleted(drive, vault, row_count):
    def make_table(word):
        return "".join(f"|{word}{number}|{word * 30}|\n" for number in range(row_count))

    vault.write({"Table.md": make_table("old"), "R.md": reads("[[Table]]")})
    vault.baseline()
    vault.write({"Table.md": make_table("new")})

    async def script(user):
        text = "".join(line.text for line in user.app.browser.pane.detail.lines)
        shown = [number for number in range(row_count) if f"old{number}" in text]
        assert len(shown) >= 100
        assert all(f"new{number}" in text for number in shown)

    drive(vault, script)


def test_a_change_names_its_latest_commits(drive, two_changes):
    two_changes.write({"Tide.md": "ten", "Wind.md": "calm"}).commit()
    for hour in range(1, 5):
        two_changes.write({"Tide.md": f"at {hour}"}).git("commit", "-am", f"Tide at [b]{hour}")
    two_changes.write({"Wind.md": "gusty"}).git("commit", "-am", "Measure the wind")

    async def script(user):
        await user.press("c")
        assert re.findall(r"Tide at \[b\](\d)", user.screen) == ["4", "3", "2"]
        assert "and 1 earlier commit" in user.screen
        assert "Measure the wind" not in user.screen
        await user.press("r")

    drive(two_changes, script)

    assert list_causes(two_changes) == {"Walk": ["Wind"]}
