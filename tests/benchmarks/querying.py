"""Time `query` beside an unchanged `lint`, on a real vault and on generated ones.

A filter on properties may take three times as long as `lint`, and ten times the notes may cost
twelve times the time. Times are the processor's, and the least of several runs taken in turns.

usage: python tests/benchmarks/querying.py [--vault DIR] [--sizes 10000 100000] [--filter EXPR]
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from generate import generate
from measure import SETTLING_SECONDS, VAULTDAG, run

MOST_TIMES_LINT = 3
MOST_GROWTH = 12
FILTER = 'publish == true || created > "2030-01-20"'


def measure_processor(arguments, root):
    """Return the processor's seconds for one command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run([VAULTDAG, *arguments], root)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(name, root, query, rounds):
    """Print and return the seconds of `lint` and of a query, both from a full cache."""
    run([VAULTDAG, "lint"], root)
    time.sleep(SETTLING_SECONDS)
    run([VAULTDAG, "lint"], root)
    lint_times = []
    query_times = []
    for _ in range(rounds):
        lint_times.append(measure_processor(["lint"], root))
        query_times.append(measure_processor(["query", query], root))
    lint = min(lint_times)
    taken = min(query_times)
    print(f"{name:<16} lint {lint:.3f} s   query {taken:.3f} s   {taken / lint:.1f}x", flush=True)
    return lint, taken


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--vault", type=Path, help="a real vault, which is only read")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--filter", default=FILTER)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    is_over = False
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VAULTDAG_HOME"] = str(Path(scratch, "home"))
        if vault := arguments.vault:
            lint, taken = compare(vault.name, vault, arguments.filter, arguments.rounds)
            is_over = taken > MOST_TIMES_LINT * lint
        seconds_per_note = []
        for notes in arguments.sizes:
            root = Path(scratch, str(notes))
            generate(root, notes, "shallow")
            _, taken = compare(f"{notes:,} notes", root, arguments.filter, arguments.rounds)
            seconds_per_note.append(taken / notes)
    if len(seconds_per_note) > 1:
        growth = 10 * seconds_per_note[-1] / seconds_per_note[-2]
        print(f"ten times the notes take {growth:.1f} times as long")
        is_over |= growth > MOST_GROWTH
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
