"""The expression language of Obsidian's Bases: a parser and an interpreter.

It knows a vault only through the `Vault` protocol in `values.py`, and never runs a user's text as
Python. Start at `parser.py` and `interpreter.py`.
"""
