"""The folders, tags, notes and properties that bases and Dataview queries name.

Start at `search.py`, which finds them in a file, and `rewriting.py`, which changes them.
"""
