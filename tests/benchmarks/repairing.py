"""Time `relink` beside the least that it must do: a cached `lint`, and a safe rewrite.

usage: python tests/benchmarks/repairing.py VAULT OLD NEW    (VAULT is copied)
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import SETTLING_SECONDS, VAULTDAG, run

from vaultdag.write import atomic

ROUNDS = 3


def rewrite(paths):
    start = time.perf_counter()
    for path in paths:
        atomic.replace(str(path), path.read_bytes())
    return time.perf_counter() - start


def main(scratch):
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")
    root, relink = (
        shutil.copytree(sys.argv[1], scratch / "vault"),
        [VAULTDAG, "relink", *sys.argv[2:]],
    )
    plan = json.loads(subprocess.check_output([*relink, "--dry-run", "--json"], cwd=root))
    rounds = []
    for _ in range(ROUNDS):
        least = rewrite([root / path for path in plan["edited"]])
        time.sleep(SETTLING_SECONDS)
        run([VAULTDAG, "lint"], root)
        rounds.append((least + run([VAULTDAG, "lint"], root)[0], run(relink, root)[0]))
        run([VAULTDAG, "undo"], root)
    least, ours = map(median, zip(*rounds, strict=True))
    print(
        f"{plan['links']:,} links: relink {ours:.2f} s, "
        f"{ours / least:.1f} times the least, {least:.2f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
