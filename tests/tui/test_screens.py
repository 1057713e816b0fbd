"""What the TUI draws. UPDATE_SCREENS=1 rewrites the snapshots in screens/."""

import os
from datetime import date
from pathlib import Path

import pytest
from support import reads


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [
        ("queue", (80, 24), []),
        ("wide", (120, 30), []),
        ("findings", (80, 24), ["3"]),
        ("help", (80, 24), ["?"]),
    ],
)
def test_screens(drive, seaside, name, size, keys):
    seaside.replace("Plan.md", "nine", "ten").api.review(all=True, today=date(2030, 1, 1))
    seaside.replace("sea/Tide.md", "ten", "eleven")
    snapshot = Path(__file__).with_name("screens") / f"{name}.txt"

    async def script(user):
        await user.press(*keys)
        await user.pilot.wait_for_scheduled_animations()
        if os.environ.get("UPDATE_SCREENS"):
            snapshot.write_text(user.screen, encoding="utf-8")
        assert user.screen == snapshot.read_text(encoding="utf-8")

    drive(seaside, script, size)


def test_no_title_or_text_is_read_as_markup(drive, vault):
    name = "[red]a [b=$x]"
    if os.name != "nt":  # Windows allows no control character in a file's name.
        name += " \x1b[2J"
    text = "[/b] [[a|b]] \x1b]0;x\x07 " + "> a\n- b\n" * 300
    vault.write({f"{name}.md": text, "R.md": reads("*.md", body=text, extra="basis: '[/]'\n")})
    vault.baseline()
    vault.write({f"{name}.md": text + "[/i]"})

    async def script(user):
        for keys in (["j"], ["2"], ["G"], ["i"], ["escape"], ["3"], ["f"], ["/", "[", "\\"]):
            await user.press(*keys)
            assert "\x1b" not in user.screen
        await user.press("escape", "2")
        assert "[red]a [b=$x]" in user.screen

    drive(vault, script)


def test_long_paths_are_told_apart_by_their_ends(drive, vault):
    folder = "a long way down/through many folders/of the garden"
    vault.write({"A.md": f"[[Other]] [[{folder}/spring]] [[{folder}/autumn]]"})

    async def script(user):
        await user.press("3")
        assert "/spring" in user.screen
        assert "/autumn" in user.screen

    drive(vault, script)


def test_a_damaged_ledger_leaves_the_other_tabs_working(drive, drifted):
    drifted.write({".vaultdag/reviews.jsonl": "{"})

    async def script(user):
        assert "reviews.jsonl" in user.screen
        await user.press("3")
        assert "Harbuor" in user.screen

    drive(drifted, script)
