"""The state of each note: fresh, stale, waiting and so on."""
