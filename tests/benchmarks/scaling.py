"""Time every interface as the vault grows.

Ten times the notes may cost twelve times the time, in 700 MB.

usage: python tests/benchmarks/scaling.py [--sizes 100 10000 100000] [--shapes deep] [--rounds 1]

A shared machine's speed drifts, so the sizes take turns: the smaller ones run before and after
each run of the largest.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import fmean

from generate import SHAPES, generate
from measure import (
    SETTLING_SECONDS,
    VAULTDAG,
    api_call,
    editor_keystroke,
    first_frame,
    mcp_call,
    run,
    watch_update,
)

MOST_GROWTH, MOST_MEGABYTES = 12, 700
_RUNS_AROUND = 1
_FILTER = "created == date('2030-01-05')"
_CHECK = """
[[check]]
name = "dated"
where = "!tags.isEmpty()"
properties.created = { required = true, type = "date" }
"""


def trials(scratch, notes, shape):
    """Yields a name, and a function that measures once and leaves things as they were."""
    root, home = scratch / "vault", scratch / "home"
    paths = generate(root, notes, shape)
    source, reader = paths[0], paths[9 if shape == "globs" else notes - 50]

    def vaultdag(*arguments):
        os.environ["VAULTDAG_HOME"] = str(home)
        return run([VAULTDAG, *arguments], root)

    def trial(name, measure, then=lambda: None):
        def once():
            os.environ["VAULTDAG_HOME"] = str(home)
            result = measure()
            then()
            return result

        return name, once

    def command(*arguments):
        return partial(vaultdag, *arguments)

    def forget():
        shutil.rmtree(home)
        shutil.rmtree(root / ".vaultdag", ignore_errors=True)

    def edit_and_lint():
        with (root / source).open("a") as file:
            file.write("\nA later thought.\n")
        return vaultdag("lint")

    def settle(*commands):
        os.sync()
        time.sleep(SETTLING_SECONDS)
        for name in commands:
            vaultdag(name)

    vaultdag("lint", "--no-cache")  # a file's first read also writes its access time
    settle()
    yield trial("lint, first run", command("lint"), forget)
    vaultdag("lint")
    yield trial("lint, no change", command("lint"))
    yield trial(
        "first baseline", command("stale", "--update"), lambda: (forget(), vaultdag("lint"))
    )
    vaultdag("stale", "--update")
    yield trial("lint, one edit", edit_and_lint)
    settle("lint", "stale")
    yield trial("links", command("links", "--json"))
    yield trial("stale", command("stale"))
    yield trial("stale by change", command("stale", "--by-change"))
    yield trial("why", command("why", reader))
    yield trial("query", command("query", _FILTER))
    yield trial("properties", command("properties"))
    yield trial("suggest checks", command("properties", "--suggest"))
    yield trial("impact", command("impact", source))
    yield trial("mermaid", command("mermaid"))
    yield trial("report", command("report", ".", "--out", str(scratch / "report.html")))
    vaultdag("nightly", ".")
    yield trial("nightly", command("nightly", "."))
    yield trial("MCP why", partial(mcp_call, root, "why", note=reader, budget=2000))
    yield trial("MCP by change", partial(mcp_call, root, "stale", by_change=True))
    yield trial("MCP query", partial(mcp_call, root, "query", query=_FILTER))
    yield trial("API why", partial(api_call, root, "why", reader))
    yield trial("API changes", partial(api_call, root, "changes"))
    yield trial("API query", partial(api_call, root, "query", _FILTER))
    yield trial("API properties", partial(api_call, root, "properties"))
    yield trial("editor keystroke", partial(editor_keystroke, root, reader))
    yield trial("TUI start", partial(first_frame, [VAULTDAG, "tui"], root))
    yield trial("watch update", partial(watch_update, root))
    yield trial("review", command("review", reader), command("undo"))
    yield trial("review a change", command("review", "--input", source), command("undo"))
    yield trial("mv", command("mv", source, "Moved.md"), command("undo"))
    yield trial("relink", command("relink", paths[1], source), command("undo"))
    yield trial("rm", command("rm", paths[2], "--force"), command("undo"))
    yield trial("inputs", command("inputs", reader, "--add", paths[3]), command("undo"))
    set_property = command("properties", "area 0", "--set", "status", "done")
    yield trial("set a property", set_property, command("undo"))
    (root / "vaultdag.toml").write_text(_CHECK)
    settle("lint")
    yield trial("check, one edit", edit_and_lint)
    yield trial("check, keystroke", partial(editor_keystroke, root, reader))


def in_turns(measures, rounds):
    """The mean seconds of each size, and the largest one's peak memory."""
    *smaller, largest = measures
    around = smaller * _RUNS_AROUND
    results = {measure: [] for measure in measures}
    for measure in [*around, largest] * rounds + around:
        results[measure].append(measure())
    seconds = [fmean(seconds for seconds, _ in results[measure]) for measure in measures]
    return seconds, max(memory for _, memory in results[largest])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 100_000])
    parser.add_argument("--shapes", choices=SHAPES, nargs="+", default=SHAPES)
    parser.add_argument("--rounds", type=int, default=1, help="runs of the largest size")
    arguments = parser.parse_args()
    sizes, over = arguments.sizes, False
    for shape in arguments.shapes:
        print(f"\n{shape:<18}" + "".join(f"{notes:>9,}" for notes in sizes) + "   per 10x      MB")
        with tempfile.TemporaryDirectory() as scratch:
            vaults = [trials(Path(scratch, str(notes)), notes, shape) for notes in sizes]
            for row in zip(*vaults, strict=True):
                seconds, memory = in_turns([measure for _, measure in row], arguments.rounds)
                growth = 10 * (seconds[-1] / sizes[-1]) / (seconds[-2] / sizes[-2])
                is_over = growth > MOST_GROWTH or memory > MOST_MEGABYTES
                over |= is_over
                times = "".join(f"{taken:>9.3f}" for taken in seconds)
                print(
                    f"{row[0][0]:<18}{times}{growth:>10.1f}{memory:>8.0f}{'  OVER' * is_over}",
                    flush=True,
                )
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
