"""Time `init` beside `git log -p`, on generated histories and on a clone of a real repository.

usage: python tests/benchmarks/adopting.py [REPOSITORY]
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import VAULTDAG, run


def page(number, version, sources):
    properties = f"---\nsources: [{sources}]\n---\n" if sources else ""
    return f"{properties}# Note {number}\n\n{'Some words. ' * 40}\n\nEdit {version}.\n"


def wiki(notes, commits):
    """Half of the notes are pages with two sources each. Every later commit edits three notes."""
    rng = random.Random(1)
    for version in range(commits):
        files = {}
        for number in rng.sample(range(notes), 3) if version else range(notes):
            sources = f"n{number - 1}, n{number // 4 * 2}" if number % 2 else ""
            files[f"f{number % 97}/n{number}.md"] = page(number, version, sources)
        yield files


def journal(commits):
    """One note is edited in every commit. It reads a source, and is read itself."""
    yield {"Source.md": page(0, 0, ""), "Summary.md": page(1, 0, "Journal")}
    for version in range(commits):
        yield {"Journal.md": page(2, version, "Source")}


def build(root, commits):
    """Make a repository, given the files that each commit writes."""
    stream = []
    for number, files in enumerate(commits):
        stream.append(
            b"commit refs/heads/main\ncommitter a <a@example.org> %d +0000\ndata 0\n"
            % (10**9 + number)
        )
        for path, text in files.items():
            stream.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n".encode())
    subprocess.run(["git", "init", "-qb", "main", root], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=b"".join(stream), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)


def compare(name, root):
    log, (seconds, memory) = run(["git", "log", "-p"], root)[0], run([VAULTDAG, "init"], root)
    print(f"{name}: init {seconds:.2f} s in {memory:.0f} MB, {seconds / log:.1f} times git log -p")


def main(scratch):
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")
    if sys.argv[1:]:
        subprocess.run(["git", "clone", "-q", sys.argv[1], scratch / "real"], check=True)
        compare(Path(sys.argv[1]).name, scratch / "real")
    histories = {
        "1,000 notes, 500 commits": wiki(1000, 500),
        "10,000 notes, 5,000 commits": wiki(10_000, 5000),
        "2,000 commits to one note": journal(2000),
        "20,000 commits to one note": journal(20_000),
    }
    for number, (name, commits) in enumerate(histories.items()):
        build(scratch / str(number), commits)
        compare(name, scratch / str(number))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
