"""Going through the review queue."""

import pytest
from support import reads


@pytest.fixture
def backlog(vault):
    """Three sources that have changed, each with two stale readers."""
    vault.write({f"S{n}.md": "ten" for n in range(3)})
    vault.write({f"R{n}.md": reads(f"[[S{n // 2}]]") for n in range(6)})
    vault.baseline()
    return vault.write({f"S{n}.md": f"price{n}" for n in range(3)})


def test_r_reviews_and_moves_on_and_u_comes_back(drive, drifted):
    async def script(user):
        assert user.place == ("queue", "Plan")
        await user.press("r")
        assert user.place == ("queue", "Walk")
        assert "Plan" not in drifted.states()
        await user.press("r")
        assert "Everything is fresh" in user.screen
        await user.press("u", "u")
        assert user.place == ("queue", "Plan")
        assert drifted.states()["Plan"] == "stale"

    drive(drifted, script)


def test_r_records_only_what_was_shown(drive, drifted):
    async def script(user):
        drifted.replace("sea/Tide.md", "eleven", "twelve")
        await user.press("r")
        assert drifted.states()["Plan"] == "stale"
        assert "changed since they were shown" in user.message
        assert "twelve" in user.screen

    drive(drifted, script)


def test_r_turns_to_a_change_that_has_not_been_on_screen_before_it_reviews(drive, vault):
    vault.write({"Long.md": "", "Tide.md": "ten", "Plan.md": reads("[[Long]]", "[[Tide]]")})
    vault.baseline()
    vault.write({"Long.md": "a line\n" * 40, "Tide.md": "eleven"})

    async def script(user):
        assert "eleven" not in user.screen
        assert "Long changed, Tide changed" in user.screen
        await user.press("r")
        assert "eleven" in user.screen
        assert vault.states()["Plan"] == "stale"
        await user.press("r")
        assert vault.states() == {}

    drive(vault, script)


def test_a_selection_is_reviewed_at_once(drive, drifted):
    drive(drifted, lambda user: user.press("space", "space", "r"))

    assert drifted.states() == {}


def test_diffs_that_were_never_drawn_are_shown_before_a_selection_is_reviewed(drive, backlog):
    async def script(user):
        await user.burst("A", "r")
        await user.wait_until(lambda: "price2" in user.screen)
        assert len(backlog.late()) == 6
        await user.press("r")

    drive(backlog, script)

    assert backlog.states() == {}


def test_one_diff_is_read_once_for_all_its_readers(drive, backlog):
    async def script(user):
        await user.press("c")
        assert user.place == ("queue", "S0")
        assert user.screen.count("price0") == 1
        await user.press("r")
        assert user.place == ("queue", "S1")

    drive(backlog, script)

    assert backlog.late() == {f"R{n}.md" for n in range(2, 6)}


def test_quick_presses_are_all_taken_and_a_skipped_note_stays_skipped(drive, backlog):
    async def script(user):
        rows = user.app.browser.current_list.listing.rows
        assert "changed" not in [row.badge for row in rows]
        await user.burst("r", "j", *"rrrrrr")

    drive(backlog, script)

    assert backlog.late() == {"R1.md"}


def test_an_undo_pressed_during_a_review_waits_for_it(drive, drifted):
    async def script(user):
        await user.burst("r", "u")
        await user.wait_until(lambda: "Undid: review Plan" in user.message)

    drive(drifted, script)

    assert drifted.states()["Plan"] == "stale"


def test_escape_drops_the_reviews_that_are_still_waiting(drive, vault):
    vault.write({"Tide.md": "ten"})
    vault.write({f"{n}.md": reads("[[Tide]]", body=str(n)) for n in range(6)})
    vault.baseline()
    vault.write({"Tide.md": "eleven"})

    async def script(user):
        await user.burst(*"rrrrrr", "escape")
        assert len(vault.late()) >= 5

    drive(vault, script)


def test_enter_follows_the_trees_and_escape_comes_back(drive, drifted):
    async def script(user):
        await user.press("enter", "j", "j", "enter")  # past a passage and an input
        assert user.place == ("queue", "Trip")
        await user.press("escape")
        assert user.place == ("queue", "Plan")

    drive(drifted, script)


def test_the_mouse_picks_rows_and_tabs(drive, drifted):
    async def script(user):
        await user.pilot.click("#queue-list", offset=(10, 1))
        assert user.place == ("queue", "Walk")
        await user.pilot.click("#notes")
        assert user.app.browser.tab == "notes"

    drive(drifted, script)


def test_with_no_graph_the_queue_offers_init(drive, vault):
    vault.history(
        {"raw.md": "ten", "Page.md": "---\nsources: [raw.md]\n---\nwords"}, {"raw.md": "eleven"}
    )

    async def script(user):
        assert "sources: 1 of 1 entry" in user.screen
        await user.press("enter")
        assert user.place == ("queue", "Page")
        assert "eleven" in user.screen

    drive(vault, script)


def test_a_diff_is_not_seen_while_only_its_unchanged_lines_are_on_screen(drive, vault):
    context = "word " * 300
    vault.write({"Tide.md": f"{context}\nten\n", "Plan.md": reads("[[Tide]]")})
    vault.baseline()
    vault.write({"Tide.md": f"{context}\neleven\n"})

    async def script(user):
        await user.press("r")
        assert "eleven" in user.screen
        assert vault.late() == {"Plan.md"}

    drive(vault, script)


def test_after_the_last_ready_note_the_cursor_goes_to_one_that_has_become_ready(drive, vault):
    vault.write({"S.md": "ten", "A.md": reads("[[S]]"), "Z.md": reads("[[S]]", body="eleven")})
    vault.write({"B.md": reads("[[S]]", "[[Z]]"), "C.md": reads("[[S]]", "[[A]]")})
    vault.baseline()
    vault.write({"S.md": "eleven"})

    async def script(user):
        assert user.place == ("queue", "Z")
        await user.press("j", "r")
        assert user.place == ("queue", "C")

    drive(vault, script)


def test_the_palette_reviews_minor_changes_and_leaves_changed_words(drive, vault):
    vault.write({"Kit.md": "- oars\n", "Pack.md": reads("[[Kit]]")})
    vault.write({"Tide.md": "ten", "Plan.md": reads("[[Tide]]")}).baseline()
    vault.write({"Kit.md": "* oars\n", "Tide.md": "eleven"})
    assert vault.late() == {"Pack.md", "Plan.md"}

    async def script(user):
        await user.press("ctrl+p", *"minor")
        await user.wait_until(lambda: "Approve changes that affect only" in user.screen)
        await user.press("enter")

    drive(vault, script)

    assert vault.late() == {"Plan.md"}


def test_r_on_selected_changes_first_shows_the_one_that_was_not_seen(drive, vault):
    vault.write({"Tide.md": "ten", "Wind.md": "calm"})
    vault.write({"Plan.md": reads("[[Tide]]"), "Sail.md": reads("[[Wind]]")}).baseline()
    vault.write({"Tide.md": "eleven", "Wind.md": "gale"})

    async def script(user):
        await user.press("c", "g", "space", "j", "space", "g")
        vault.write({"Wind.md": "storm"})
        await user.press("ctrl+r")
        assert "storm" not in user.screen
        await user.press("r")
        assert "have not seen" in user.message
        assert "storm" in user.screen
        assert vault.late() == {"Plan.md", "Sail.md"}
        await user.press("r")

    drive(vault, script)

    assert vault.late() == set()
