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


def history(root, notes, commits):
    """Half of the notes are pages with two sources each. Every later commit edits three notes."""
    rng, stream = random.Random(1), []

    def text(number, version):
        sources = f"---\nsources: [n{number - 1}, n{number // 4 * 2}]\n---\n" * (number % 2)
        return f"{sources}# Note {number}\n\n{'Some words. ' * 40}\n\nEdit {version}.\n".encode()

    for version in range(commits):
        stream.append(
            b"commit refs/heads/main\ncommitter a <a@example.org> %d +0000\ndata 0\n"
            % (10**9 + version)
        )
        for number in rng.sample(range(notes), 3) if version else range(notes):
            data = text(number, version)
            stream.append(
                b"M 100644 inline f%d/n%d.md\ndata %d\n%b\n"
                % (number % 97, number, len(data), data)
            )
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
    for notes, commits in ((2500, 1250), (2500, 5000), (10_000, 5000)):
        history(root := scratch / f"{notes}-{commits}", notes, commits)
        compare(f"{notes:,} notes, {commits:,} commits", root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
