"""Runs the command line for `python -m vaultdag`."""

from vaultdag.cli.main import run

if __name__ == "__main__":
    run()
