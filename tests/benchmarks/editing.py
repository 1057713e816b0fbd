"""Time `mv`, `rm` and `inputs` at two sizes, ten times apart. Linear cost gives a ratio near 10.

usage: python tests/benchmarks/editing.py [FILES]    (the larger size; 3,000 by default)

Times are of the processor, for a dry run in a vault that is already indexed.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from vaultdag import Workspace

STEP = 10


def build(root, count):
    """Write notes that each read one source, show a picture, and have a namesake-ridden folder."""
    files = {"S.md": "source", "T.md": "another", "Empty.md": ""}
    for number in range(count):
        files[f"d/note {number}.md"] = (
            f'---\ninputs: ["[[S]]", data/]\n---\n<img src="../art/pot {number}.png">\n'
        )
        files[f"art/pot {number}.png"] = "picture"
        files[f"pages/{number}/index.md"] = f"`pages/{number}/index.md`"
        files[f"data/row {number}.csv"] = "a,b"
    files["All.md"] = f"---\ninputs: {json.dumps(list_notes(count))}\n---\n"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def list_notes(count):
    return [f"d/note {number}.md" for number in range(count)]


def list_cases(vault, count):
    notes = list_notes(count)
    pictures = [f"art/pot {number}.png" for number in range(count)]
    namesakes = [f"pages/{number}/index.md" for number in range(count)]
    return {
        "mv many notes": lambda: vault.move(notes, "e/", dry_run=True),
        "mv many pictures": lambda: vault.move(pictures, "e/", dry_run=True),
        "mv a folder": lambda: vault.move("d", "e", dry_run=True),
        "rm many pictures": lambda: vault.remove(*pictures, force=True, dry_run=True),
        "rm many namesakes": lambda: vault.remove(*namesakes, force=True, dry_run=True),
        "rm a folder that is read": lambda: vault.remove("data", force=True, dry_run=True),
        "inputs d/ --add": lambda: vault.inputs("d/", add="T", dry_run=True),
        "inputs d/ --remove": lambda: vault.inputs("d/", remove="S", dry_run=True),
        "inputs NOTE... --add": lambda: vault.inputs(*notes, add="T", dry_run=True),
        "inputs --add many": lambda: vault.inputs("Empty", add=notes, dry_run=True),
        "inputs --remove many": lambda: vault.inputs("All", remove=notes[1:], dry_run=True),
    }


def measure(root, count):
    build(root, count)
    time.sleep(2)  # A file that was written just now is read again by every command.
    vault = Workspace(root)
    vault.lint()
    seconds = {}
    for name, run in list_cases(vault, count).items():
        start = time.process_time()
        run()
        seconds[name] = time.process_time() - start
    return seconds


def main(scratch, count):
    os.environ["VAULTDAG_HOME"] = str(scratch / "home")
    measure(scratch / "imports", 2)
    small = measure(scratch / "small", count // STEP)
    large = measure(scratch / "large", count)
    for name, seconds in large.items():
        print(f"{name:26} {small[name]:6.2f} s {seconds:6.2f} s {seconds / small[name]:5.1f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 3000)
