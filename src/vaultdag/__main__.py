"""Runs the command line for `python -m vaultdag`."""

import os
import sys

if __name__ == "__main__":
    # Python has put the current folder first on its path, and that may be a vault.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from vaultdag.cli.main import run

    run()
