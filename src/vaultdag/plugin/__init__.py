"""What a rule in Python is written with. docs/plugins.md is the guide."""

from vaultdag.plugin.note import Heading, Input, Link, Note, Vault
from vaultdag.plugin.problems import Fix, Place, Problem
from vaultdag.plugin.rules import rule

__all__ = ["Fix", "Heading", "Input", "Link", "Note", "Place", "Problem", "Vault", "rule"]
