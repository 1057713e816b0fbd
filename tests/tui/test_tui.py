"""The TUI, driven by keys. UPDATE_SCREENS=1 rewrites the snapshots in screens/."""

import asyncio
import gc
import os
import shlex
import weakref
from contextlib import nullcontext
from datetime import date
from pathlib import Path

import pytest
from support import reads
from textual.events import Key

from vaultdag.tui.app import VaultdagApp
from vaultdag.tui.launch import editor_command

NOTES = {
    "sea/Tide.md": "# Tide\n\nHigh water is at **ten**.\n",
    "Plan.md": reads(
        "[[Tide]]", body="Leave at nine.\n\n- [x] oars", extra="basis: The tide table.\n"
    ),
    "Trip.md": reads("[[Plan]]", body="See [[Tide]] and [[Harbuor]]."),
    "Walk.md": reads("[[Tide]]", body="Take the [[Beach]] path."),
    "Harbour.md": "---\naliases: Beach\n---\n",
}


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def burst(self, *keys):
        """Keys that arrive together, as over a slow connection."""
        for key in keys:
            self.app.post_message(Key(key, {"slash": "/", "space": " "}.get(key)))
        await self.pilot.pause(0.2)
        await self.settle()

    async def settle(self):
        app = self.app
        await self.until(
            lambda: (
                (app.browser.is_settled or app.screen is not app.browser)
                and not (app.jobs or app.is_taking_keys or any(w.is_running for w in app.workers))
            )
        )

    async def until(self, condition):
        async with asyncio.timeout(20):
            await self.pilot.pause()
            while not condition():
                await self.pilot.pause(0.01)
            await self.pilot.pause()

    @property
    def at(self):
        return self.app.browser.tab, self.app.browser.rows.row.title

    @property
    def screen(self):
        return "".join(
            strip.text.rstrip() + "\n" for strip in self.app.screen._compositor.render_strips()
        )

    @property
    def message(self):
        return str(self.app.browser.query_one("#message").content)


def drive(vault, script, size=(80, 24), watch=False):
    async def run():
        async with VaultdagApp(vault.api, watch=watch).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            await script(user)

    asyncio.run(run())


@pytest.fixture
def drifted(vault):
    vault.write(NOTES).api.review(all=True, today=date(2030, 1, 1))
    return vault.replace("sea/Tide.md", "ten", "eleven")


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [
        ("queue", (80, 24), []),
        ("wide", (120, 30), []),
        ("findings", (80, 24), ["3"]),
        ("help", (80, 24), ["?"]),
    ],
)
def test_screens(drifted, name, size, keys):
    async def script(user):
        await user.press(*keys)
        await user.pilot.wait_for_scheduled_animations()
        snapshot = Path(__file__).with_name("screens") / f"{name}.txt"
        if os.environ.get("UPDATE_SCREENS"):
            snapshot.write_text(user.screen, encoding="utf-8")
        assert user.screen == snapshot.read_text(encoding="utf-8")

    drive(drifted, script, size)


def test_r_reviews_and_moves_on_and_u_comes_back(drifted):
    async def script(user):
        assert user.at == ("queue", "Plan")
        await user.press("r")
        assert (user.at, "Plan" in drifted.states()) == (("queue", "Walk"), False)
        await user.press("r")
        assert "Everything is fresh" in user.screen
        await user.press("u", "u")
        assert (user.at, drifted.states()["Plan"]) == (("queue", "Plan"), "stale")

    drive(drifted, script)


def test_r_records_only_what_was_shown(drifted):
    async def script(user):
        drifted.replace("sea/Tide.md", "eleven", "twelve")
        await user.press("r")
        assert (drifted.states()["Plan"], "moved" in user.message, "twelve" in user.screen) == (
            "stale",
            True,
            True,
        )

    drive(drifted, script)


def test_a_selection_is_reviewed_at_once(drifted):
    drive(drifted, lambda user: user.press("space", "space", "r"))
    assert drifted.states() == {}


def test_enter_follows_the_trees_and_escape_comes_back(drifted):
    async def script(user):
        await user.press("enter", "j", "enter")
        assert user.at == ("queue", "Trip")
        await user.press("escape")
        assert user.at == ("queue", "Plan")

    drive(drifted, script)


def test_the_mouse_picks_rows_and_tabs(drifted):
    async def script(user):
        await user.pilot.click("#queue-list", offset=(10, 1))
        assert user.at == ("queue", "Walk")
        await user.pilot.click("#notes")
        assert user.at[0] == "notes"

    drive(drifted, script)


def test_a_live_refresh_keeps_the_cursor_and_a_fuzzy_filter(drifted):
    async def script(user):
        await user.press("2", "/", "w", "k", "enter")
        assert user.at == ("notes", "Walk")
        drifted.write({"A week.md": "", "Other.md": ""})
        await user.until(lambda: "A week" in user.screen)
        assert (user.at, "Other" in user.screen) == (("notes", "Walk"), False)

    drive(drifted, script, watch=True)


def test_f_fixes_or_offers_and_a_accepts(vault):
    async def script(user):
        await user.press("3", "f", "f")
        assert "link to Harbour" in user.screen
        await user.press("enter")
        assert (
            "[[Harbour]]" in vault.read("Trip.md"),
            "[[Harbour|Beach]]" in vault.read("Walk.md"),
        ) == (
            True,
            True,
        )
        await user.press("a")

    drive(vault.write(NOTES | {"Z.md": "[[Plan]] [[No]]"}), script)
    assert (vault.faults(), vault.api.lint().accepted) == ([], 1)


def test_a_vault_with_no_inputs_gets_its_first_and_then_a_baseline(vault):
    async def script(user):
        assert user.at == ("notes", "Essay")
        await user.press("i", "enter", "1")
        assert "Press b" in user.screen
        await user.press("b")

    drive(
        vault.write({"Essay.md": "From [[Zine]].", "Other.md": "[[Essay]]", "Zine.md": "1"}), script
    )
    assert vault.write({"Zine.md": "2"}).states() == {"Zine": "changed", "Essay": "stale"}


def test_no_title_or_text_is_read_as_markup(vault):
    name, text = (
        "[red]a [b=$x]" + " \x1b[2J" * (os.name != "nt"),
        "[/b] [[a|b]] \x1b]0;x\x07 " + "> a\n- b\n" * 300,
    )
    vault.write(
        {f"{name}.md": text, "R.md": reads("*.md", body=text, extra="basis: '[/]'\n")}
    ).baseline()

    async def script(user):
        for keys in (["j"], ["2"], ["G"], ["i"], ["escape"], ["3"], ["f"], ["/", "[", "\\"]):
            await user.press(*keys)
            assert "\x1b" not in user.screen
        await user.press("escape", "2")
        assert "[red]a [b=$x]" in user.screen

    drive(vault.write({f"{name}.md": text + "[/i]"}), script)


def test_a_failed_action_says_why_and_loses_nothing(drifted, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    monkeypatch.setattr(VaultdagApp, "suspend", nullcontext)
    (drifted.root / ".vaultdag/reviews.jsonl").chmod(0o444)

    async def script(user):
        await user.press("r")
        assert ("read-only" in user.message, user.at) == (True, ("queue", "Plan"))
        await user.press("e")
        assert "no-such-editor" in user.message

    drive(drifted, script)


def test_a_damaged_ledger_leaves_the_other_tabs_working(drifted):
    async def script(user):
        assert "reviews.jsonl" in user.screen
        await user.press("3")
        assert "Harbuor" in user.screen

    drive(drifted.write({".vaultdag/reviews.jsonl": "{"}), script)


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        ("nvim -p", ["nvim", "-p", "+7", "/a b.md"]),
        ("code -w", ["code", "-w", "--goto", "/a b.md:7"]),
        ("hx", ["hx", "/a b.md:7"]),
    ],
)
def test_the_editor_opens_at_the_line(monkeypatch, editor, command):
    monkeypatch.setenv("EDITOR", editor)
    assert editor_command("/a b.md", 7) == command


def test_letters_typed_in_a_burst_reach_the_field_and_run_no_command(drifted):
    async def script(user):
        await user.burst("2", "slash", *"trip", "enter")
        assert user.at == ("notes", "Trip")
        await user.burst("i", *"harbour", "enter")
        await user.until(lambda: "Trip now reads Harbour" in user.message)

    drive(drifted, script)
    assert "Plan" in drifted.api.stale().drifted


def test_files_under_roots_are_followed_live(vault):
    vault.write(
        {"vaultdag.toml": 'roots = ["../src"]', "../src/a.py": "1", "N.md": reads("../src/a.py")}
    )

    async def script(user):
        await user.pilot.pause(0.5)
        vault.write({"../src/a.py": "2"})
        await user.until(lambda: "N.md" in user.app.browser.board.entries)

    drive(vault.baseline(), script, watch=True)
    assert vault.states()["N"] == "stale"


def test_an_undo_pressed_during_a_review_waits_for_it(drifted):
    async def script(user):
        await user.burst("r", "u")
        await user.until(lambda: "Took back: review Plan" in user.message)

    drive(drifted, script)
    assert drifted.states()["Plan"] == "stale"


@pytest.fixture
def backlog(vault):
    vault.write(
        {f"S{n}.md": "ten" for n in range(3)}
        | {f"R{n}.md": reads(f"[[S{n // 2}]]") for n in range(6)}
    )
    return vault.baseline().write({f"S{n}.md": f"price{n}" for n in range(3)})


def test_quick_presses_are_all_taken_and_a_skipped_note_stays_skipped(backlog):
    async def script(user):
        assert "changed" not in [row.badge for row in user.app.browser.rows.listing.rows]
        await user.burst("r", "j", *"rrrrrr")

    drive(backlog, script)
    assert backlog.late() == {"R1.md"}


def test_one_diff_is_read_once_for_all_its_readers(backlog):
    async def script(user):
        await user.press("c", "g")
        assert (user.at, user.screen.count("price0")) == (("queue", "S0"), 1)
        await user.press("r")
        assert user.at == ("queue", "S1")

    drive(backlog, script)
    assert backlog.late() == {f"R{n}.md" for n in range(2, 6)}


def test_diffs_that_were_never_drawn_are_shown_before_a_selection_is_reviewed(backlog):
    async def script(user):
        await user.burst("A", "r")
        await user.until(lambda: "price2" in user.screen)
        assert len(backlog.late()) == 6
        await user.press("r")

    drive(backlog, script)
    assert backlog.states() == {}


def test_a_group_of_findings_is_mended_from_the_picker_in_one_step(vault):
    files = {f"N{n}.md": f"[[Lost]] [[Gone {n}]]" for n in range(20)} | {"Found.md": "# Part"}
    before = vault.write(files).everything()

    async def script(user):
        assert user.at == ("findings", "Lost") and user.screen.count("broken-link") >= 12
        await user.press("enter", "j")
        assert user.at == ("findings", "N0:1")
        await user.burst("k", "f", "enter", *"found#", "enter")
        assert vault.read("N7.md") == "[[Found#Part]] [[Gone 7]]"
        await user.press("u")

    drive(vault, script)
    assert vault.everything() == before


def test_a_selection_gets_an_input_moves_and_goes_to_the_trash(vault):
    async def script(user):
        await user.press("2", "space", "space", "i", *"z#", "enter")
        assert "[[Z#Costs]]" in vault.read("A.md") and "[[Z#Costs]]" in vault.read("B.md")
        await user.press("g", "space", "space", "m", *"old", "enter", "s", "G", "D")
        assert "still used" in user.message
        await user.press("g", "D")

    drive(vault.write({"A.md": "a", "B.md": "b", "Z.md": "# Costs"}), script)
    assert {".trash/A.md", "old/B.md", "Z.md"} <= set(vault.everything())


def test_with_no_graph_the_queue_offers_init(vault):
    vault.history(
        {"raw.md": "ten", "Page.md": "---\nsources: [raw.md]\n---\nwords"}, {"raw.md": "eleven"}
    )

    async def script(user):
        assert "sources: 1 of 1 entry" in user.screen
        await user.press("enter")
        assert user.at == ("queue", "Page") and "eleven" in user.screen

    drive(vault, script)


def test_the_editor_gets_the_diff_too_and_never_a_binary_file(drifted, monkeypatch):
    calls = []
    monkeypatch.setenv("EDITOR", "nvim")
    monkeypatch.setattr(VaultdagApp, "suspend", nullcontext)
    monkeypatch.setattr(
        "vaultdag.tui.launch.subprocess.run", lambda command, check: calls.append(command)
    )

    async def script(user):
        await user.press("e", "3", "/", *"pot", "enter", "e")
        assert "no text file" in user.message

    drive(drifted.write({"pot.png": b"\0"}), script)
    [(_, split, _, note, diff)] = [
        [w.strip('"') for w in shlex.split(c, posix=False)] if os.name == "nt" else c for c in calls
    ]
    assert (split, Path(note).name, "+High water" in Path(diff).read_text()) == (
        "-O",
        "Plan.md",
        True,
    )


def test_a_refresh_lets_go_of_the_last_board(vault):
    async def script(user):
        indexes = []
        for number in range(3):
            vault.write({"Walk.md": f"Draft {number}"})
            await user.press("ctrl+r")
            indexes.append(weakref.ref(user.app.browser.board.view.index))
        gc.collect()
        assert indexes[0]() is None

    drive(vault.write(NOTES).baseline(), script)


def test_a_tab_opens_on_its_first_row_whatever_happened_before_it_was_seen(vault):
    async def script(user):
        vault.write({"More.md": "[[Lost]] [[Lost]] [[Lost]]"})
        await user.press("ctrl+r", "3")
        assert user.at == ("findings", "Lost")

    drive(vault.write(NOTES).baseline().write({"sea/Tide.md": "eleven"}), script)


def test_long_paths_are_told_apart_by_their_ends(vault):
    async def script(user):
        await user.press("3")
        assert "/spring" in user.screen and "/autumn" in user.screen

    folder = "a long way down/through many folders/of the garden"
    drive(vault.write({"A.md": f"[[Other]] [[{folder}/spring]] [[{folder}/autumn]]"}), script)


def test_r_turns_to_a_change_that_has_not_been_on_screen_before_it_reviews(vault):
    async def script(user):
        assert "eleven" not in user.screen and "Long changed, Tide changed" in user.screen
        await user.press("r")
        assert "eleven" in user.screen and vault.states()["Plan"] == "stale"
        await user.press("r")
        assert vault.states() == {}

    vault.write(
        {"Long.md": "", "Tide.md": "ten", "Plan.md": reads("[[Long]]", "[[Tide]]")}
    ).baseline()
    drive(vault.write({"Long.md": "a line\n" * 40, "Tide.md": "eleven"}), script)


def test_escape_drops_the_reviews_that_are_still_waiting(vault):
    async def script(user):
        await user.burst(*"r" * 6, "escape")
        assert len(vault.late()) >= 5

    vault.write(
        {"Tide.md": "ten", **{f"{n}.md": reads("[[Tide]]", body=str(n)) for n in range(6)}}
    ).baseline()
    drive(vault.write({"Tide.md": "eleven"}), script)


def test_an_undo_returns_to_the_finding_that_it_puts_back(vault):
    async def script(user):
        await user.press("a")
        assert user.at == ("findings", "Other")
        await user.press("u")
        assert user.at == ("findings", "Lost")
        await user.press("slash", "z", "z")
        assert "Nothing matches" in user.screen

    drive(vault.write({"A.md": "[[Lost]] [[Lost]] [[Other]]"}), script)


def test_a_refresh_stands_still_while_a_key_is_answered(vault, monkeypatch):
    pauses, clock = [], [10.0]
    monkeypatch.setattr("vaultdag.tui.keys.sleep", pauses.append)
    monkeypatch.setattr("vaultdag.tui.keys.monotonic", lambda: clock[0])

    async def script(user):
        await user.press("ctrl+r")
        assert pauses
        pauses.clear()
        clock[0] += 1
        user.app.reload()
        await user.settle()
        assert not pauses

    drive(vault.write(NOTES), script)
