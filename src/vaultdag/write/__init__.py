"""`Edit`, and the one writer with its lock, journal and undo."""
