"""Time `lint` with ten checks and with none, side by side, on copies of the danayo vault.

usage: python tests/benchmarks/checking.py VAULT [ROUNDS]

Between them the checks use every kind of requirement. A first run may be at most 40% slower with
them, and a run after one edit at most 25% slower. Each time is the best of its rounds.

The checks select notes by folder, by tag or by a property. So in the copies, each note is given a
tag and a property that name its folder.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from measure import SETTLING_SECONDS

CHECKS = r"""
[[check]]
name = "character"
where = 'file.inFolder("characters")'
properties.radical = { required = true }
properties.stroke_count = { type = "number" }

[[check]]
name = "character-id"
where = 'file.inFolder("characters")'
properties.danayo_id = { unique = true }

[[check]]
name = "skip-number"
where = 'file.inFolder("characters")'
properties.skip_number = { pattern = '^[1-4]-\d+-\d+$' }

[[check]]
name = "part-of-speech"
where = 'file.inFolder("words")'
properties.pos.values = ["名詞", "性詞", "事詞", "実詞", "固有名詞", "動詞", "副詞", "修飾語"]

[[check]]
name = "translated"
where = 'file.inFolder("words")'
assert = 'english || !mandarin'

[[check]]
name = "idiom-name"
where = 'file.inFolder("chengyu")'
file-name = '^\S{4,}$'

[[check]]
name = "syllable"
where = 'file.inFolder("syllables")'
headings = ["Characters"]

[[check]]
name = "no-template-links"
links-to = '!file.inFolder("templates")'

[[check]]
name = "parent"
where = 'file.inFolder("grammar")'
properties.up = { links-to = 'file.inFolder("grammar")' }

[[check]]
name = "recent"
where = 'file.inFolder("translation")'
assert = 'file.mtime > today() - "10 years"'
"""
IN_FOLDER = re.compile(r'file\.inFolder\(("\w+")\)')
CHECKS_BY_SELECTION = {
    "folder": CHECKS,
    "tag": IN_FOLDER.sub(r"file.hasTag(\1)", CHECKS),
    "property": IN_FOLDER.sub(r"(kind == \1)", CHECKS),
}
SETTINGS = {"none": "", **CHECKS_BY_SELECTION}
EDITS_PER_ROUND = 3


def label_notes(root):
    """Give each note in a folder a property and a tag that name it, and one of 40 other tags."""
    for number, note in enumerate(sorted(root.glob("*/**/*.md"))):
        folder = note.relative_to(root).parts[0]
        labels = f"---\nkind: {folder}\ntags: [{folder}, topic-{number % 40}]\n".encode()
        text = note.read_bytes()
        rest = text.removeprefix(b"---\n") if text.startswith(b"---\n") else b"---\n" + text
        note.write_bytes(labels + rest)


def time_lint(root):
    """Return the seconds of the clock, and of all processors together, that one `lint` takes."""
    environment = os.environ | {"VAULTDAG_HOME": str(root.parent / "home")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    command = [sys.executable, "-m", "vaultdag", "lint"]
    process = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert process.returncode in (0, 1), process.stderr.decode()
    return elapsed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(roots, rounds):
    """Return the times of each kind of run, by that kind and by the name of its settings."""
    times = defaultdict(list)
    for _ in range(rounds):
        for name, root in roots.items():
            shutil.rmtree(root.parent / "home", ignore_errors=True)
            times["first run", name].append(time_lint(root))
            note = sorted(root.glob("characters/*.md"))[100]
            for _ in range(EDITS_PER_ROUND):
                times["no edit", name].append(time_lint(root))
                note.write_bytes(note.read_bytes() + b"\nOne more line.\n")
                times["one edit", name].append(time_lint(root))
                time.sleep(SETTLING_SECONDS)
                time_lint(root)
    return times


def main(scratch, vault, rounds):
    roots = {name: scratch / name / "vault" for name in SETTINGS}
    for name, root in roots.items():
        shutil.copytree(vault, root, ignore=shutil.ignore_patterns(".git"))
        label_notes(root)
        (root / "vaultdag.toml").write_text(SETTINGS[name], encoding="utf-8")
    time.sleep(SETTLING_SECONDS)
    times = measure(roots, rounds)
    for run in ("first run", "one edit", "no edit"):
        for column, clock in enumerate(("elapsed", "processor")):
            best = {name: min(row[column] for row in times[run, name]) for name in SETTINGS}
            costs = [
                f"{name} {best[name] / best['none'] - 1:+5.0%}" for name in CHECKS_BY_SELECTION
            ]
            print(f"{run:10} {clock:10} {best['none']:6.3f} s", *costs, sep="   ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 3)
