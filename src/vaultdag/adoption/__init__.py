"""The `init` command, which gives a vault its settings and its first reviews."""
