"""Time `stale` after one edit, with 200 view inputs and with none. The ratio should be at most 2.

usage: python tests/benchmarks/views.py [NOTES]    (6,000 by default)

Times are of the processor, for a whole process. Without views, each reader lists one note instead.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

READERS = 200
ROUNDS = 5
SETTLING_SECONDS = 2.1  # the cache distrusts younger files


def write_view(name, condition):
    return f"  - name: {name}\n    filters: '{condition}'\n    order: [file.name, rating]\n"


def write_reader(entry):
    return f'---\ninputs: ["[[{entry}]]"]\n---\nA summary of the ratings.\n'


def write_book(number, rating):
    shelf = number % READERS
    return f'---\nshelf: {shelf}\nauthor: "[[Reader {shelf}]]"\nrating: {rating}\n---\nNotes.\n'


def list_shapes():
    """Return the bases and the readers' entries for each way of having 200 view inputs."""
    head = 'filters: file.inFolder("Books")\nviews:\n'
    numbers = range(READERS)
    views = [write_view(f"V{number}", f"shelf == {number}") for number in numbers]
    return {
        "no views": ({}, [f"Book {number}" for number in numbers]),
        "200 views of one base": (
            {"B.base": head + "".join(views)},
            [f"B.base#V{number}" for number in numbers],
        ),
        "200 bases": (
            {f"B{number}.base": head + views[number] for number in numbers},
            [f"B{number}.base#V{number}" for number in numbers],
        ),
        "one view with `this`": (
            {"B.base": head + write_view("V", "author == this")},
            ["B.base#V"] * READERS,
        ),
    }


def run(root, *arguments):
    """Return the processor time of one command."""
    command = [sys.executable, "-m", "vaultdag", *arguments]
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), arguments
    return usage.ru_utime + usage.ru_stime


def measure(root, count, bases, entries):
    """Return the time of the first run, and the least time after an edit to one row."""
    files = {f"Books/Book {number}.md": write_book(number, 0) for number in range(count)}
    files |= {f"Reader {number}.md": write_reader(entry) for number, entry in enumerate(entries)}
    (root / "Books").mkdir()
    for path, text in (files | bases).items():
        (root / path).write_text(text)
    time.sleep(SETTLING_SECONDS)
    first = run(root, "stale", "--update")
    times = []
    for rating in range(1, ROUNDS + 1):
        (root / "Books/Book 0.md").write_text(write_book(0, rating))
        times.append(run(root, "stale"))
    return first, min(times)


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 6000
    without_views = None
    for name, (bases, entries) in list_shapes().items():
        with tempfile.TemporaryDirectory() as folder:
            first, edit = measure(Path(folder), count, bases, entries)
        without_views = without_views or edit
        ratio = edit / without_views
        print(f"{name:24} first run {first:6.2f} s   one edit {edit:5.2f} s   ratio {ratio:4.2f}")


if __name__ == "__main__":
    main()
