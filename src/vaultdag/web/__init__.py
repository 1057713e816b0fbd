"""Checking web addresses. Only `--web` imports this package, which alone uses the network."""
