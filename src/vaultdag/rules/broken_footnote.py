"""The `broken-footnote` rule."""

from collections.abc import Iterator

from vaultdag.plugin import Note, Problem
from vaultdag.plugin.rules import built_in_rule
from vaultdag.syntax.facts import MarkerRole


@built_in_rule("broken-footnote", "hint", files_with=[MarkerRole.UNDEFINED_FOOTNOTE])
def broken_footnote(note: Note) -> Iterator[Problem]:
    """A note refers to a footnote that it does not have.

    This often happens when a paragraph is moved to another note and its footnote stays behind.

    Fails:

        ==> Kiln.md <==
        It reaches cone 10.[^1]

    Passes:

        ==> Kiln.md <==
        It reaches cone 10.[^1]

        [^1]: According to its manual.
    """
    for marker in note.markers:
        if marker.role is MarkerRole.UNDEFINED_FOOTNOTE:
            mark = f"[^{marker.text}]"
            message = f"the footnote {mark} is not in this note"
            help = f'add a line that begins with "{mark}:", or remove the mark'
            yield note.finding(message, at=marker, help=help, subject=marker.text)
