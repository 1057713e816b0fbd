"""The `init` command: settings and first reviews for a vault that has none."""
