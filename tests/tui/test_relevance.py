"""Passages in the detail, and a queue that is ordered by relevance."""

import asyncio
import threading

import pytest
from support import reads

from vaultdag.tui.board import rank_board
from vaultdag.tui.browser import Browser


@pytest.fixture
def pottery(vault):
    """Four stale readers of one source. The change concerns D most, and then C."""
    bodies = {
        "A": "Sweep up.",
        "B": "Lock up.",
        "C": "Buy cobalt.",
        "D": "Wedge first.\n\nBuy cobalt.\n\nFire the celadon glaze slowly.",
    }
    vault.write({f"{name}.md": reads("[[Kiln]]", body=body) for name, body in bodies.items()})
    vault.write({"Kiln.md": "Hot.\n"})
    vault.baseline()
    return vault.write({"Kiln.md": "Hot.\n\nNo celadon glaze, no cobalt.\n"})


def line_of(vault, path, words):
    return vault.read(path).partition(words)[0].count("\n") + 1


def test_the_likeliest_note_is_first_with_its_shared_words_marked(drive, pottery):
    async def script(user):
        assert user.titles == ["D", "C", "A", "B"]
        assert user.place == ("queue", "D")
        assert f"line {line_of(pottery, 'D.md', 'Fire')}" in user.screen
        first_passage = user.app.browser.pane.detail.lines[1]
        marked = [part.text for part in first_passage if part.style and part.style.underline]
        assert marked == ["celadon", "glaze"]
        await user.press("G")
        assert "No passage of this note shares words" in user.screen

    drive(pottery, script)


def test_a_long_passage_is_cut_to_its_shared_words(drive, pottery):
    filler = "Wedge it well. " * 60
    pottery.replace("D.md", "Fire the celadon glaze slowly.", f"{filler}Fire celadon. {filler}")

    async def script(user):
        await user.press("slash", *"revised", "enter")
        assert "Fire celadon" in user.screen
        assert "No celadon glaze" in user.screen

    drive(pottery, script)


def test_the_editor_opens_at_the_first_passage_or_the_chosen_one(drive, pottery, monkeypatch):
    lines = []
    monkeypatch.setattr(
        "vaultdag.tui.app.edit_beside_diff", lambda root, path, line, *rest: lines.append(line)
    )

    drive(pottery, lambda user: user.press("e", "enter", "j", "enter"))

    assert lines == [line_of(pottery, "D.md", "Fire"), line_of(pottery, "D.md", "Buy")]


def test_scores_that_are_ready_before_the_first_rows_place_the_cursor(drive, pottery, monkeypatch):
    show_board = Browser.show_board
    has_ranked = threading.Event()

    def rank_and_tell(*arguments):
        has_ranked.set()
        return rank_board(*arguments)

    async def show_late(browser, *arguments, **options):
        while not has_ranked.is_set() or any(one.is_running for one in browser.app.workers):
            await asyncio.sleep(0.01)
        show_board(browser, *arguments, **options)

    monkeypatch.setattr("vaultdag.tui.live.rank_board", rank_and_tell)
    monkeypatch.setattr(Browser, "show_board", show_late)

    async def script(user):
        assert user.place == ("queue", "D")

    drive(pottery, script)


def test_late_scores_move_only_the_rows_below_the_cursor(drive, pottery, monkeypatch):
    may_rank = threading.Event()

    def rank_late(*arguments):
        may_rank.wait(20)
        return rank_board(*arguments)

    monkeypatch.setattr("vaultdag.tui.live.rank_board", rank_late)

    async def script(user):
        await user.wait_until(lambda: user.titles == ["A", "B", "C", "D"])
        await user.pilot.press("j")
        await user.wait_until(lambda: user.place == ("queue", "B"))
        may_rank.set()
        await user.settle()
        assert user.titles == ["A", "B", "D", "C"]
        assert user.place == ("queue", "B")

    drive(pottery, script, settled=False)


def test_scoring_gives_way_to_a_review_and_then_goes_on(drive, pottery, monkeypatch):
    def rank_until_a_review(workspace, board, checkpoint):
        while "A.md" in board.reviews.queue:
            checkpoint()
        return rank_board(workspace, board, checkpoint)

    monkeypatch.setattr("vaultdag.tui.live.rank_board", rank_until_a_review)

    async def script(user):
        await user.wait_until(lambda: user.titles == ["A", "B", "C", "D"])
        await user.press("r")
        await user.wait_until(lambda: user.titles == ["B", "D", "C"])

    drive(pottery, script, settled=False)


def test_a_note_that_was_revised_says_so(drive, pottery):
    pottery.replace("D.md", "slowly", "quickly")

    async def script(user):
        assert "revised; Kiln changed" in user.screen
        assert "revised since" in user.screen

    drive(pottery, script)


def test_the_change_behind_the_first_passage_comes_first_and_names_its_line(drive, vault):
    body = "> Fire the\n> celadon slowly."
    vault.write({"Clay.md": "", "Kiln.md": "", "R.md": reads("[[Clay]]", "[[Kiln]]", body=body)})
    vault.baseline()
    vault.write({"Clay.md": "Grog.", "Kiln.md": "No celadon."})

    async def script(user):
        heading = f"Kiln changed · line {line_of(vault, 'R.md', 'Fire')}"
        assert user.screen.index(heading) < user.screen.index("Grog")
        assert "Fire the celadon slowly." in user.screen

    drive(vault, script)
