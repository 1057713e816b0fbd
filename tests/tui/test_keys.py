"""The key queue, on an app of one widget."""

import asyncio

from textual.events import Key
from textual.widget import Widget

from vaultdag.tui.keys import KeyQueueApp


class SlowWidget(Widget, can_focus=True):
    """Is slow to answer `s`, and closes itself on `c`."""

    async def on_key(self, event):
        if event.key == "s":
            await asyncio.sleep(0.6)
        if event.key == "c":
            self.remove()
        self.app.steps.append(f"answered {event.key}")


class OneWidgetApp(KeyQueueApp):
    def __init__(self):
        super().__init__()
        self.steps = []

    def compose(self):
        yield SlowWidget()

    def is_ready_for(self, key):
        self.steps.append(f"began {key}")
        return True


def list_steps(keys):
    """Send keys all at once, and return what the app did with them, in order."""
    app = OneWidgetApp()

    async def run():
        async with app.run_test() as pilot, asyncio.timeout(60):
            await pilot.pause()
            for key in keys:
                await app.on_event(Key(key, key))
            while app.is_handling_keys:
                await asyncio.sleep(0.01)

    asyncio.run(run())
    return app.steps


def test_a_key_waits_for_the_one_before_however_long_that_takes():
    assert list_steps("sx") == ["began s", "answered s", "began x", "answered x"]


def test_a_widget_that_closes_holds_up_no_key():
    assert list_steps("cx")[:3] == ["began c", "answered c", "began x"]
