"""The mouse, the page keys, `o`, and a vault that cannot be read."""

import pytest
from support import reads

from vaultdag.errors import UsageError

LIST = "#queue-list"
IN_TITLE = 14  # a column in which a row has its title


@pytest.fixture
def long_queue(vault):
    """Thirty stale notes, which are more than the list has room for."""
    vault.write({f"N{number:02}.md": reads("[[S]]") for number in range(30)})
    return vault.write({"S.md": "one"}).baseline().write({"S.md": "two"})


async def click(user, widget, x, y, **options):
    """Click at a place within a widget's border and padding."""
    gutter = user.app.screen.query_one(widget).gutter
    await user.pilot.click(widget, offset=(gutter.left + x, gutter.top + y), **options)
    await user.settle()


def test_the_page_keys_move_by_a_screenful_and_stop_at_each_end(drive, long_queue):
    async def script(user):
        step = user.app.browser.current_list.size.height - 1
        await user.press("pagedown", "ctrl+d")
        assert user.place == ("queue", f"N{2 * step:02}")
        await user.press("pageup")
        assert user.place == ("queue", f"N{step:02}")
        await user.press("ctrl+u", "pageup")
        assert user.place == ("queue", "N00")
        await user.press("G", "pagedown")
        assert user.place == ("queue", "N29")

    drive(long_queue, script)


def test_a_click_in_a_scrolled_list_goes_to_the_row_under_it(drive, long_queue):
    async def script(user):
        await user.press("G")
        await click(user, LIST, IN_TITLE, user.app.browser.current_list.size.height - 3)
        assert user.place == ("queue", "N27")
        assert "N27.md" in user.screen

    drive(long_queue, script)


def test_a_click_in_the_margin_or_with_ctrl_selects_a_row(drive, long_queue):
    async def script(user):
        await click(user, LIST, 1, 1)
        await click(user, LIST, IN_TITLE, 2, control=True)
        await click(user, LIST, IN_TITLE, 3)
        assert user.app.browser.current_list.chosen_paths == ["N01.md", "N02.md"]
        await click(user, LIST, 1, 1)
        assert user.app.browser.current_list.chosen_paths == ["N02.md"]

    drive(long_queue, script)


def test_a_double_click_steps_into_the_detail(drive, long_queue):
    async def script(user):
        await click(user, LIST, IN_TITLE, 1, times=2)
        assert user.place == ("queue", "N01")
        assert user.app.screen.query_one("DetailPane").has_focus

    drive(long_queue, script)


def test_a_click_on_a_note_in_a_tree_follows_it(drive, drifted):
    async def script(user):
        targets = user.app.screen.query_one("DetailPane").detail.targets
        line = next(line for line, path in targets.items() if path == "sea/Tide.md")
        await click(user, "DetailPane", 5, line)
        assert user.place == ("notes", "Tide")

    drive(drifted, script, size=(120, 40))


def test_o_hands_the_note_to_obsidian(drive, long_queue, monkeypatch):
    opened = []
    monkeypatch.setattr("vaultdag.tui.app.open_url", opened.append)

    async def script(user):
        await user.press("j", "o")

    drive(long_queue, script)

    assert opened == ["obsidian://open?vault=a%20vault&file=N01.md"]


def test_o_says_why_obsidian_did_not_open(drive, long_queue, monkeypatch):
    def refuse(url):
        raise UsageError("cannot open Obsidian; is it installed?")

    monkeypatch.setattr("vaultdag.tui.app.open_url", refuse)

    async def script(user):
        await user.press("o")
        assert "is it installed?" in user.message

    drive(long_queue, script)


def test_broken_settings_are_named_and_the_vault_loads_once_they_are_fixed(drive, long_queue):
    long_queue.write({"vaultdag.toml": "exclude = ["})

    async def script(user):
        await user.wait_until(lambda: "vaultdag.toml" in user.screen)
        await user.pilot.press(
            "r", "j", "e", "o", "2", "1", "/", "space", "A", "escape", "J", "enter"
        )
        await user.wait_until(lambda: not user.app.is_handling_keys)
        assert "vaultdag.toml" in user.screen
        long_queue.delete("vaultdag.toml")
        await user.wait_until(lambda: "N00" in user.screen)
        await user.settle()

    drive(long_queue, script, watch=True, settled=False)

    assert len(long_queue.late()) == 30


def test_q_quits_while_the_vault_cannot_be_read(drive, vault, monkeypatch):
    vault.write({"A.md": "", "vaultdag.toml": "exclude = ["})
    exits = []

    async def script(user):
        await user.wait_until(lambda: "vaultdag.toml" in user.screen)
        monkeypatch.setattr(user.app, "exit", lambda: exits.append(True))
        await user.pilot.press("q")
        await user.wait_until(lambda: not user.app.is_handling_keys)

    drive(vault, script, settled=False)

    assert exits == [True]
