"""The bar that a long run shows on a terminal."""

import pytest
from support import not_on_windows

from vaultdag.cli.output import ProgressBar

HIDE_CURSOR = "\x1b[?25l"
SHOW_CURSOR = "\x1b[?25h"
ERASE_LINE = "\x1b[2K"


@pytest.fixture
def terminal(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    return capsys


def start_bar(monkeypatch, *, is_slow):
    monkeypatch.setattr("vaultdag.cli.output._SECONDS_BEFORE_PROGRESS", -1 if is_slow else 600)
    return ProgressBar()


def test_a_quick_run_shows_nothing(terminal, monkeypatch):
    bar = start_bar(monkeypatch, is_slow=False)

    bar.update(1, 4, "Reading notes")
    bar.update(4, 4, "Reading notes")

    assert terminal.readouterr() == ("", "")


def test_a_slow_run_shows_each_task_on_stderr(terminal, monkeypatch):
    bar = start_bar(monkeypatch, is_slow=True)

    for task in ("Reading notes", "Reading history"):
        bar.update(1, 4, task)
        shown = terminal.readouterr()
        bar.update(4, 4, task)

        assert shown.out == ""
        assert task in shown.err
        assert "25%" in shown.err


@not_on_windows("Wine has only the legacy console")
def test_a_finished_bar_is_erased_and_gives_the_cursor_back(terminal, monkeypatch):
    bar = start_bar(monkeypatch, is_slow=True)

    bar.update(1, 4, "Reading notes")
    bar.update(4, 4, "Reading notes")

    shown = terminal.readouterr().err
    assert shown.count(HIDE_CURSOR) == shown.count(SHOW_CURSOR) == 1
    assert shown.endswith(ERASE_LINE)
