"""A user who drives the TUI by keys, and the vaults that several test files share."""

import asyncio
from datetime import date

import pytest
from support import reads
from textual.events import Key

from vaultdag.tui.app import VaultdagApp

CHARACTERS = {"slash": "/", "space": " "}


class User:
    """Presses keys in a running app, and reads its screen."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        """Press each key, and wait for all that it sets off before the next."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def burst(self, *keys):
        """Send keys that arrive together, as over a slow connection."""
        for key in keys:
            self.app.post_message(Key(key, CHARACTERS.get(key)))
        await self.settle()

    async def settle(self):
        await self.wait_until(self.is_app_idle)
        while not self.is_app_idle():  # a message that was still waiting has started more work
            await self.wait_until(self.is_app_idle)

    async def wait_until(self, condition):
        async with asyncio.timeout(60):
            await self.pilot.pause()
            while not condition():
                await self.pilot.pause(0.01)
            await self.pilot.pause()

    def is_app_idle(self):
        app = self.app
        if app.job_count or app.is_handling_keys:
            return False
        if any(worker.is_running for worker in app.workers):
            return False
        return app.screen is not app.browser or app.browser.is_settled

    @property
    def place(self):
        """The open tab, and the title of the row under the cursor."""
        browser = self.app.browser
        return browser.tab, browser.current_list.current_row.title

    @property
    def titles(self):
        """The titles of the open tab's rows."""
        return [row.title for row in self.app.browser.current_list.listing.rows]

    @property
    def screen(self):
        # Textual has no public way to read a screen as plain text.
        strips = self.app.screen._compositor.render_strips()
        return "".join(strip.text.rstrip() + "\n" for strip in strips)

    @property
    def message(self):
        return str(self.app.browser.message_line.content)


@pytest.fixture
def drive(monkeypatch):
    """A function that opens the TUI on a vault, and runs an async script with a `User`."""
    # However slow the machine, the user begins to read only with the first key.
    monkeypatch.setattr("vaultdag.tui.queue_cursor._SECONDS_BEFORE_READING", 600)
    # Nor does a message go before the test has read it.
    monkeypatch.setattr("vaultdag.tui.message_line._SUCCESS_SECONDS", 600)
    monkeypatch.setattr("vaultdag.tui.message_line._ERROR_SECONDS", 600)

    def drive(vault, script, size=(80, 24), watch=False, settled=True):
        async def run():
            async with VaultdagApp(vault.api, watch=watch).run_test(size=size) as pilot:
                user = User(pilot)
                if settled:
                    await user.settle()
                await script(user)

        asyncio.run(run())

    return drive


@pytest.fixture
def seaside(vault):
    """Five notes that have never been reviewed, with a misspelled link and a link to an alias."""
    plan = reads("[[Tide]]", body="Leave at nine.\n\n- [x] oars", extra="basis: The tide table.\n")
    return vault.write(
        {
            "sea/Tide.md": "# Tide\n\nHigh water is at **ten**.\n",
            "Plan.md": plan,
            "Trip.md": reads("[[Plan]]", body="See [[Tide]] and [[Harbuor]]."),
            "Walk.md": reads("[[Tide]]", body="Take the [[Beach]] path."),
            "Harbour.md": "---\naliases: [Beach]\n---\n",
        }
    )


@pytest.fixture
def drifted(seaside):
    """The same notes once Tide has changed: Plan and Walk are stale, and Trip is waiting."""
    seaside.api.review(all=True, today=date(2030, 1, 1))
    return seaside.replace("sea/Tide.md", "ten", "eleven")
