"""Time the TUI in a real terminal: a key press as the list grows, and the first useful frame.

usage: python tests/benchmarks/keys.py [--notes N] [VAULT]

N is the size of the long list, 100,000 by default. VAULT is for the first frame, and is only read.
"""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from typing import NamedTuple

from generate import generate
from measure import CURSOR, SETTLING_SECONDS, VAULTDAG, first_frame, run, terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("ready")
Empty().run()
"""
KEYS = [b"j"] * 50 + [b"k"] * 30
KEYS_BETWEEN_EDITS = 10
# Long enough for a refresh to resume after a key, so that the next key meets it at work.
SECONDS_BETWEEN_KEYS = 0.15
FIRST_FRAME_ROUNDS = 7
MEGABYTE_OF_PROSE = "A long paragraph of *plain* prose, and yet more of it.\n\n" * 18_000


class KeyTimes(NamedTuple):
    """Milliseconds from a key to the cursor drawn on its new row."""

    median: float
    worst: float


def time_keys(root, edited_note=None):
    """Time moves in the Notes tab. With `edited_note`, edits to it keep the TUI refreshing."""
    time.sleep(SETTLING_SECONDS)
    run([VAULTDAG, "stale", "--update"], root)
    run([VAULTDAG, "stale"], root)
    times = []
    with terminal([VAULTDAG, "tui"], root) as screen:
        screen.wait_for(b"Everything is fresh")
        screen.press(b"2")
        screen.drain(3)
        for number, key in enumerate(KEYS):
            if edited_note and number % KEYS_BETWEEN_EDITS == 0:
                edited_note.write_text(f"[[Edit {number}]]")
            times.append(time_key(screen, key))
    return KeyTimes(median(times), max(times))


def time_keys_while_ranking(root, much_read_note):
    """Time moves in the queue from its first frame, while its stale notes are being scored."""
    run([VAULTDAG, "stale", "--update"], root)
    with much_read_note.open("a") as file:
        file.write("\nA new paragraph of plain prose.\n")
    times = []
    with terminal([VAULTDAG, "tui"], root) as screen:
        screen.wait_for(CURSOR)
        screen.drain(0)
        for key in KEYS:
            times.append(time_key(screen, key))
    return KeyTimes(median(times), max(times))


def time_key(screen, key):
    """Return the milliseconds until a key has moved the cursor, and wait before the next."""
    start = time.perf_counter()
    screen.press(key)
    screen.wait_for(CURSOR)
    milliseconds = 1000 * (time.perf_counter() - start)
    time.sleep(SECONDS_BETWEEN_KEYS)
    screen.drain(0)
    return milliseconds


def print_key_times(name, times, reference):
    ratio = times.median / reference.median
    print(f"key press, {name}: {times.median:.1f} ms ({ratio:.2f}x), worst {times.worst:.0f} ms")


def print_first_frame(root):
    """Compare the TUI's first useful frame with an empty app's, plus an uncached lint."""
    run([VAULTDAG, "lint"], root)
    tui_times = []
    empty_times = []
    lint_times = []
    for _ in range(FIRST_FRAME_ROUNDS):
        seconds, _ = first_frame([VAULTDAG, "tui"], root)
        tui_times.append(seconds)
        seconds, _ = first_frame([sys.executable, "-c", EMPTY_APP], root, b"ready")
        empty_times.append(seconds)
        seconds, _ = run([VAULTDAG, "lint", "--no-cache"], root)
        lint_times.append(seconds)
    print(
        f"first frame {median(tui_times):.2f} s; an empty app {median(empty_times):.2f} s "
        f"plus an uncached lint {median(lint_times):.2f} s"
    )


def main(scratch, note_count, vault):
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")

    short = scratch / "short"
    generate(short, 100, "shallow")
    reference = time_keys(short)
    print_key_times("100 rows", reference, reference)

    long = scratch / "long"
    much_read_note, *_ = generate(long, note_count, "shallow")
    print_key_times(f"{note_count:,} rows", time_keys(long), reference)
    times = time_keys(long, edited_note=long / much_read_note)
    print(f"the same, during refreshes: {times.median:.1f} ms, worst {times.worst:.0f} ms")
    times = time_keys_while_ranking(long, long / much_read_note)
    print(f"the queue, during ranking: {times.median:.1f} ms, worst {times.worst:.0f} ms")

    heavy = scratch / "heavy"
    for path in generate(heavy, 100, "shallow"):
        with (heavy / path).open("a") as file:
            file.write(MEGABYTE_OF_PROSE)
    print_key_times("100 rows of 1 MB notes", time_keys(heavy), reference)

    # A frame counts as useful once it has a cursor, so the default vault needs a finding to list.
    (short / "Broken.md").write_text("[[Nowhere]]")
    print_first_frame(vault or short)


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("vault", nargs="?")
    parser.add_argument("--notes", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), arguments.notes, arguments.vault)
