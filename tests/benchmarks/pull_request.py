"""Time `lint --since`, with ten notes changed, beside a cached `lint`. It should take at most 3.

usage: python tests/benchmarks/pull_request.py [VAULT]    (a copy of it, or else a generated vault)
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from generate import generate
from measure import SETTLING_SECONDS, VAULTDAG, run

ROUNDS = 15
CHANGED_NOTES = 10
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]


def make_branch(root):
    """Commit the vault to main, and then some new broken links to a branch."""

    def git(*arguments):
        subprocess.run([*GIT, *arguments], cwd=root, check=True, capture_output=True)

    time.sleep(SETTLING_SECONDS)  # git, too, distrusts young files
    git("init", "-b", "main")
    git("add", "-A")
    git("commit", "-m", "base")
    git("switch", "-c", "work")
    notes = sorted(root.rglob("*.md"))
    for number, note in enumerate(notes[:: len(notes) // CHANGED_NOTES][:CHANGED_NOTES]):
        note.write_bytes(note.read_bytes() + f"\nSee [[Unwritten {number}]].\n".encode())
    time.sleep(SETTLING_SECONDS)
    git("commit", "-am", "work")


def main(scratch):
    root = scratch / "vault"
    if sys.argv[1:]:
        shutil.copytree(sys.argv[1], root, ignore=shutil.ignore_patterns(".git"))
    else:
        generate(root, 10_000, "shallow")
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")
    make_branch(root)
    lint = [VAULTDAG, "lint", "--vault", "."]
    since = [*lint, "--since", "main"]
    run(lint, root)
    rounds = [(run(lint, root)[0], run(since, root)[0]) for _ in range(ROUNDS)]
    ratios = [with_since / plain for plain, with_since in rounds]
    print(f"cached lint   {median(plain for plain, _ in rounds):.2f} s")
    print(f"lint --since  {median(with_since for _, with_since in rounds):.2f} s")
    print(f"ratio         {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
