"""The `empty-note` rule."""

from collections.abc import Iterator

from vaultdag.index.terms import Trait
from vaultdag.plugin import Note, Problem
from vaultdag.plugin.rules import built_in_rule


@built_in_rule("empty-note", "hint", files_with=[Trait.EMPTY])
def empty_note(note: Note) -> Iterator[Problem]:
    """A note has no text and no properties.

    Obsidian creates an empty note when you click a link to a note that does not exist, and the link
    then looks as if it works. Daily notes are not reported.

    Fails:

        ==> Untitled.md <==

    Passes:

        ==> 2031-04-09.md <==
    """
    if not note.is_daily:
        yield note.finding("this note is empty", subject="")
