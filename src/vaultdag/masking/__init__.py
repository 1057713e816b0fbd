"""Keeping secrets, and files outside the vault, out of what may leave the machine."""
