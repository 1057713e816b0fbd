"""Time every interface as the vault grows. Ten times the notes may cost twelve times the time, in 1 GB.

usage: python tests/benchmarks/scaling.py [--sizes 100 10000 100000] [--shapes deep ...] [--rounds 1]
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from generate import SHAPES, generate
from measure import SETTLING_SECONDS, VAULTDAG, first_frame, mcp_call, run, watch_update

MOST_GROWTH, MOST_MEGABYTES = 12, 1024


def measurements(scratch, notes, shape, rounds):
    root, home = scratch / "vault", scratch / "home"
    os.environ["VAULTDAG_HOME"] = str(home)
    paths = generate(root, notes, shape)
    source, reader = paths[0], paths[9 if shape == "globs" else notes - 50]
    time.sleep(SETTLING_SECONDS)

    def vaultdag(*arguments):
        return run([VAULTDAG, *arguments], root)

    def best(measure, then=lambda: None):
        return min((measure(), then())[0] for _ in range(rounds))

    def forget():
        shutil.rmtree(home)
        shutil.rmtree(root / ".vaultdag", ignore_errors=True)

    yield "lint, first run", best(lambda: vaultdag("lint"), forget)
    vaultdag("lint")
    yield "lint, no change", best(lambda: vaultdag("lint"))
    yield (
        "stale --update, first",
        best(lambda: vaultdag("stale", "--update"), lambda: (forget(), vaultdag("lint"))),
    )
    vaultdag("stale", "--update")
    with (root / source).open("a") as file:
        file.write("\nA later thought.\n")
    time.sleep(SETTLING_SECONDS)
    yield "lint, one edit", best(lambda: vaultdag("lint"), lambda: (root / source).touch())
    time.sleep(SETTLING_SECONDS)
    vaultdag("lint")
    vaultdag("stale")
    yield "links", best(lambda: vaultdag("links", "--json"))
    yield "stale", best(lambda: vaultdag("stale"))
    yield "why", best(lambda: vaultdag("why", reader))
    yield "impact", best(lambda: vaultdag("impact", source))
    yield "mermaid", best(lambda: vaultdag("mermaid"))
    yield "report", best(lambda: vaultdag("report", ".", "--out", str(scratch / "report.html")))
    yield "nightly", best(lambda: vaultdag("nightly", "."))
    yield "MCP call", best(lambda: mcp_call(root, reader))
    yield "TUI start", best(lambda: first_frame([VAULTDAG, "tui"], root))
    yield "watch update", best(lambda: watch_update(root))
    yield "review", best(lambda: vaultdag("review", reader), lambda: vaultdag("undo"))
    yield "mv", best(lambda: vaultdag("mv", source, "Moved.md"), lambda: vaultdag("undo"))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 100_000])
    parser.add_argument("--shapes", choices=SHAPES, nargs="+", default=SHAPES)
    parser.add_argument("--rounds", type=int, default=1, help="the fastest counts")
    arguments = parser.parse_args()
    over = False
    for shape in arguments.shapes:
        table = {}
        for notes in arguments.sizes:
            with tempfile.TemporaryDirectory() as scratch:
                for name, result in measurements(Path(scratch), notes, shape, arguments.rounds):
                    table.setdefault(name, []).append(result)
        print(f"\n{shape:<24}" + "".join(f"{notes:>9,}" for notes in arguments.sizes) + "   per 10x      MB")
        for name, results in table.items():
            steps = arguments.sizes[-1] / arguments.sizes[-2:][0]
            growth, memory = results[-1][0] / results[-2:][0][0] * 10 / steps, results[-1][1]
            is_over = growth > MOST_GROWTH or memory > MOST_MEGABYTES
            over |= is_over
            times = "".join(f"{seconds:>9.2f}" for seconds, _ in results)
            print(f"{name:<24}{times}{growth:>10.1f}{memory:>8.0f}{'  OVER' * is_over}", flush=True)
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
