"""Time what passages and ranking add to `stale` and `why`, and check that they scale linearly.

usage: python tests/benchmarks/ranking.py [--notes 100000] [REPOSITORY]

Each command is run in a new process, as it is and with ranking switched off. Times are of the
CPU, and the least of five. A repository is cloned, and given to `init`.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import generate
from measure import SETTLING_SECONDS

from vaultdag import Workspace

PROGRAM = """
import sys
from vaultdag.cli.main import main
from vaultdag.reviews.queue import Freshness
if sys.argv[1] == "unranked":
    Freshness.rank = lambda self, items: list(items)
    Freshness.passages_of = lambda self, path: ()
main(sys.argv[2:])
"""


def time_command(root, mode, *arguments):
    """The CPU seconds of one run."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-c", PROGRAM, mode, *arguments]
    subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(root, *arguments):
    """Print a cached command's time beside its time without ranking."""
    times = {"ranked": [], "unranked": []}
    for _ in range(5):
        for mode, found in times.items():
            found.append(time_command(root, mode, *arguments))
    ranked, unranked = min(times["ranked"]), min(times["unranked"])
    print(f"  cached {arguments[0]}: {ranked:.2f} s, {ranked / unranked:.2f} times unranked")


def report(name, root):
    """Print the times for a vault whose stale notes have not been scored yet."""
    time.sleep(SETTLING_SECONDS)
    time_command(root, "unranked", "stale")
    first = time_command(root, "ranked", "stale")
    stale = [item.path for item in Workspace(root).stale().nodes if item.state == "stale"]
    print(f"{name}, {len(stale):,} stale: the first ranked stale takes {first:.2f} s")
    compare(root, "stale")
    compare(root, "why", stale[0])
    with open(root / stale[0], "a", encoding="utf-8") as note:
        note.write("\nOne more line.\n")
    print(f"  stale after an edit: {time_command(root, 'ranked', 'stale'):.2f} s")


def make_queue(root, notes):
    """Write a vault in which one note in a hundred is stale."""
    source = root / generate(root, notes, "shallow")[0]
    Workspace(root).stale(update=True)
    text = source.read_text(encoding="utf-8")
    source.write_text(text + text.split("\n\n")[1][::-1] + "\n", encoding="utf-8")


def time_large_change(root, files, paragraphs):
    """The CPU seconds to score one note that reads a folder, a tenth of whose lines changed."""
    rng = random.Random(1)
    words = [f"w{number:x}" for number in range(20_000)]

    def make_paragraph():
        return " ".join(rng.choices(words, k=30))

    def write_sources():
        for number, lines in enumerate(sources):
            (root / f"in/{number}.md").write_text("\n\n".join(lines), encoding="utf-8")

    (root / "in").mkdir(parents=True)
    sources = [[make_paragraph() for _ in range(paragraphs)] for _ in range(files)]
    write_sources()
    body = "\n\n".join(make_paragraph() for _ in range(100))
    (root / "Note.md").write_text(f"---\ninputs: [in/]\n---\n{body}", encoding="utf-8")
    Workspace(root).stale(update=True)
    for lines in sources:
        lines[::10] = [make_paragraph() for _ in lines[::10]]
    write_sources()

    freshness = Workspace(root).pinned().view.freshness()
    queue = freshness.queue
    start = time.process_time()
    freshness.rank_queue(queue)
    return time.process_time() - start


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=100_000)
    parser.add_argument("repository", nargs="?")
    arguments = parser.parse_args()
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")

    if arguments.repository:
        subprocess.run(["git", "clone", "-q", arguments.repository, scratch / "real"], check=True)
        time_command(scratch / "real", "unranked", "init")
        report(Path(arguments.repository).name, scratch / "real")
    for name, small, large in (
        ("an input of 2.5 MB and of 10 MB", (1, 14_500), (1, 58_000)),
        ("a folder of 250 files and of 1,000", (250, 10), (1000, 10)),
    ):
        first = time_large_change(scratch / f"{small}", *small)
        second = time_large_change(scratch / f"{large}", *large)
        print(f"{name}: {first:.2f} s and {second:.2f} s")
    make_queue(scratch / "generated", arguments.notes)
    report(f"{arguments.notes:,} notes", scratch / "generated")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
