"""The `duplicate-block` rule."""

from collections.abc import Iterator

from vaultdag.plugin import Note, Problem
from vaultdag.plugin.rules import built_in_rule
from vaultdag.syntax.facts import MarkerRole


@built_in_rule("duplicate-block", "hint", files_with=[MarkerRole.REPEATED_BLOCK_ID])
def duplicate_block(note: Note) -> Iterator[Problem]:
    """A note uses the same block id more than once.

    A link to that id can reach only one of the blocks. This often happens when a paragraph is
    copied.

    Fails:

        ==> Kiln.md <==
        Load the shelves. ^step

        Close the door. ^step

    Passes:

        ==> Kiln.md <==
        Load the shelves. ^load

        Close the door. ^close
    """
    for marker in note.markers:
        if marker.role is MarkerRole.REPEATED_BLOCK_ID:
            message = f"an earlier block also has the id ^{marker.text}"
            help = "give one of them another id, or remove it"
            yield note.finding(message, at=marker, help=help, subject=marker.text)
