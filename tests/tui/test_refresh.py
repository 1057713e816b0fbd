"""Keeping up with the disk, without getting in the way of the keys."""

import gc
import weakref

from support import reads

from vaultdag.tui.board import build_board


def test_a_live_refresh_keeps_the_cursor_and_a_fuzzy_filter(drive, drifted):
    async def script(user):
        await user.press("2", "/", "w", "k", "enter")
        assert user.place == ("notes", "Walk")
        drifted.write({"A week.md": "", "Other.md": ""})
        await user.wait_until(lambda: "A week" in user.screen)
        assert user.place == ("notes", "Walk")
        assert "Other" not in user.screen

    drive(drifted, script, watch=True)


def test_files_under_roots_are_followed_live(drive, vault):
    vault.write({"vaultdag.toml": 'roots = ["../src"]'})
    vault.write({"../src/a.py": "1", "N.md": reads("../src/a.py")})
    vault.baseline()

    async def script(user):
        await user.pilot.pause(0.5)
        vault.write({"../src/a.py": "2"})
        await user.wait_until(lambda: "N.md" in user.app.board.reviews.queue)

    drive(vault, script, watch=True)

    assert vault.states()["N"] == "stale"


def test_a_refresh_lets_go_of_the_last_board(drive, seaside):
    seaside.baseline()

    async def script(user):
        indexes = []
        for number in range(3):
            seaside.write({"Walk.md": f"Draft {number}"})
            await user.press("ctrl+r")
            indexes.append(weakref.ref(user.app.board.index))
        gc.collect()
        assert indexes[0]() is None

    drive(seaside, script)


def test_a_tab_opens_on_its_first_row_whatever_happened_before_it_was_seen(drive, seaside):
    seaside.baseline()
    seaside.write({"sea/Tide.md": "eleven"})

    async def script(user):
        seaside.write({"More.md": "[[Lost]] [[Lost]] [[Lost]]"})
        await user.press("ctrl+r", "3")
        assert user.place == ("findings", "Lost")

    drive(seaside, script)


class FakeClock:
    """A clock for the key queue that moves only when something sleeps."""

    def __init__(self, monkeypatch):
        self.now = 10.0
        self.sleeps = []  # while a key is answered
        self.rest_count = 0  # of the brief pauses that let a key arrive
        monkeypatch.setattr("vaultdag.tui.keys.monotonic", lambda: self.now)
        monkeypatch.setattr("vaultdag.tui.keys.sleep", self.sleep)

    def sleep(self, seconds):
        if seconds <= 0.001:
            self.rest_count += 1
        else:
            self.sleeps.append(seconds)
            self.now += 1


def test_a_refresh_stands_still_while_a_key_is_answered(drive, seaside, monkeypatch):
    clock = FakeClock(monkeypatch)

    async def script(user):
        await user.press("ctrl+r")
        assert clock.sleeps
        clock.sleeps.clear()
        user.app.reload()
        await user.settle()
        assert not clock.sleeps

    drive(seaside, script)


def test_long_work_rests_now_and_then_so_that_a_key_can_arrive(drive, seaside, monkeypatch):
    clock = FakeClock(monkeypatch)

    async def script(user):
        clock.rest_count = 0
        for _ in range(100):
            clock.now += 0.003
            user.app.sleep_while_keys_are_answered()
        assert 20 <= clock.rest_count <= 30

    drive(seaside, script)


def test_a_refresh_that_has_begun_stands_still_for_a_key(drive, seaside, monkeypatch):
    clock = FakeClock(monkeypatch)

    def build_board_just_after_a_key(*arguments):
        clock.now = 10.0
        clock.sleeps.clear()
        board = build_board(*arguments)
        sleeps_while_building.extend(clock.sleeps)
        return board

    sleeps_while_building = []

    async def script(user):
        monkeypatch.setattr("vaultdag.tui.live.build_board", build_board_just_after_a_key)
        seaside.write({"Walk.md": "Draft"})
        await user.press("ctrl+r")
        assert sleeps_while_building

    drive(seaside, script)


def test_sorting_and_showing_a_detail_do_not_wait_for_their_own_key(drive, drifted, monkeypatch):
    clock = FakeClock(monkeypatch)

    async def script(user):
        await user.press("j", "s", "c")
        assert not clock.sleeps

    drive(drifted, script)
