"""The `unclosed-fence` rule."""

from collections.abc import Iterator

from vaultdag.plugin import Note, Problem
from vaultdag.plugin.rules import built_in_rule
from vaultdag.syntax.facts import MarkerRole


@built_in_rule("unclosed-fence", "hint", files_with=[MarkerRole.UNCLOSED_FENCE])
def unclosed_fence(note: Note) -> Iterator[Problem]:
    """A code block is never closed.

    The rest of the note is then code, and so is anything that you add to it later. Its links, tags
    and headings no longer count.

    Fails:

        ==> Kiln.md <==
        ~~~
        ramp 100

        See [[Glazes]].

    Passes:

        ==> Kiln.md <==
        ~~~
        ramp 100
        ~~~
    """
    for marker in note.markers:
        if marker.role is MarkerRole.UNCLOSED_FENCE:
            message = "this code block is never closed, so the rest of the note is code"
            help = f"end it with a line of {marker.text}"
            yield note.finding(message, at=marker, help=help, subject="")
