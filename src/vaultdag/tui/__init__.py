"""The triage TUI: a thin front end, with no logic of its own."""
