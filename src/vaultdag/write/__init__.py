"""Planned edits, and the one writer that makes them, with its lock, journal and undo."""
