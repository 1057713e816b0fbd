"""Splices, the one writer, its lock, journal and undo."""
