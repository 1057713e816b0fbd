"""Time the TUI in a real terminal: a key press as the list grows, and the first useful frame.

usage: python tests/benchmarks/keys.py [VAULT]    (VAULT is for the first frame, and is only read)
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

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


def key_press(root, edited=None):
    """Milliseconds from a key to the cursor drawn on its new row. `edited` keeps a refresh going."""
    time.sleep(SETTLING_SECONDS)
    run([VAULTDAG, "stale", "--update"], root)
    run([VAULTDAG, "stale"], root)
    with terminal([VAULTDAG, "tui"], root) as screen:
        screen.wait_for(b"Everything is fresh")
        screen.press(b"2")
        screen.drain(3)
        times = []
        for number, key in enumerate(b"j" * 50 + b"k" * 30):
            if edited and number % 10 == 0:
                edited.write_text(f"[[Edit {number}]]")
            start = time.perf_counter()
            screen.press(bytes([key]))
            screen.wait_for(CURSOR)
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(
                0.15
            )  # long enough for a refresh to go on, so that the next key meets it at work
            screen.drain(0)
        return median(times), max(times)


def main(scratch):
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")
    presses = {}
    for name, notes in (
        ("100 rows", 100),
        ("100,000 rows", 100_000),
        ("100 rows of 1 MB notes", 100),
    ):
        root = scratch / name
        paths = generate(root, notes, "shallow")
        for path in paths if "MB" in name else ():
            with (root / path).open("a") as file:
                file.write("A long paragraph of *plain* prose, and yet more of it.\n\n" * 18_000)
        presses[name] = key_press(root)
        typical, worst = presses[name]
        ratio = typical / presses["100 rows"][0]
        print(f"key press, {name}: {typical:.1f} ms ({ratio:.2f}x), worst {worst:.0f} ms")
        if notes > 100:
            print(
                "the same, during refreshes: {:.1f} ms, worst {:.0f} ms".format(
                    *key_press(root, root / paths[0])
                )
            )
    root = sys.argv[1] if sys.argv[1:] else scratch / "100 rows"
    run([VAULTDAG, "lint"], root)
    rounds = [
        (
            first_frame([VAULTDAG, "tui"], root)[0],
            first_frame([sys.executable, "-c", EMPTY_APP], root, b"ready")[0],
            run([VAULTDAG, "lint", "--no-cache"], root)[0],
        )
        for _ in range(7)
    ]
    ours, empty, lint = map(median, zip(*rounds, strict=True))
    print(
        f"first frame {ours:.2f} s; an empty app {empty:.2f} s plus an uncached lint {lint:.2f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
