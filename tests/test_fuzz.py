"""The fuzzer still runs."""

import subprocess
import sys

from support import REPOSITORY, not_on_windows


@not_on_windows("the fuzzer's caps need a Unix system")
def test_the_first_inputs_of_the_fuzzer_find_nothing(tmp_path):
    command = [sys.executable, REPOSITORY / "tests/fuzz.py", "--inputs", "2000", "--out", tmp_path]

    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
