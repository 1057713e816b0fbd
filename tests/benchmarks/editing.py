"""Time `mv`, `rm` and `inputs` at two sizes, ten times apart. Linear cost gives a ratio near 10.

usage: python tests/benchmarks/editing.py [FILES]    (the larger size; 3,000 by default)

Times are of the processor, for a dry run from the command line in a vault that is already indexed.
"""

import io
import json
import os
import sys
import tempfile
import time
from contextlib import chdir, redirect_stdout
from pathlib import Path

from vaultdag.cli.main import main as vaultdag

STEP = 10


def build(root, count):
    """Write `count` each of notes that read a source, pictures, namesakes and data files."""
    files = {"S.md": "source", "T.md": "another", "Empty.md": "", "vaultdag.toml": ""}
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


def list_cases(count):
    notes = list_notes(count)
    pictures = [f"art/pot {number}.png" for number in range(count)]
    namesakes = [f"pages/{number}/index.md" for number in range(count)]
    return {
        "mv many notes": ["mv", *notes, "e/"],
        "mv many pictures": ["mv", *pictures, "e/"],
        "mv a folder": ["mv", "d", "e"],
        "rm many pictures": ["rm", *pictures, "--force"],
        "rm many namesakes": ["rm", *namesakes, "--force"],
        "rm a folder that is read": ["rm", "data", "--force"],
        "inputs d/ --remove": ["inputs", "d/", "--remove", "S"],
        "inputs NOTE... --add": ["inputs", *notes, "--add", "T"],
        "inputs --add many": ["inputs", "Empty", *(f"--add={note}" for note in notes)],
        "inputs --remove many": ["inputs", "All", *(f"--remove={note}" for note in notes[1:])],
    }


def measure(root, count):
    build(root, count)
    time.sleep(2)  # A file that was written just now is read again by every command.
    seconds = {}
    with chdir(root), redirect_stdout(io.StringIO()):
        vaultdag(["lint"])
        for name, arguments in list_cases(count).items():
            start = time.process_time()
            code = vaultdag([*arguments, "--dry-run"])
            seconds[name] = time.process_time() - start
            assert code == 0, name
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
