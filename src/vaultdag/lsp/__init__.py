"""The language server: a thin front end, with no logic of its own."""
