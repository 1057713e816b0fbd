"""The record of one passage, which every front end shows."""

from typing import NamedTuple

from vaultdag.passages.words import find_phrases


class Passage(NamedTuple):
    """A paragraph, list item, table row or fenced block that a change to an input may affect.

    Attributes:
        line: Its first line in the note's file, counted from 1.
        end_line: Its last line.
        input: The name of the input that changed, as in `Cause.input`.
        text: Those lines as they are written, joined by line feeds.
        shared: The words and phrases that it shares with the change, the most telling first, each
            spelled as in `text`. It is empty if the passage was found by its place in a
            translation.
    """

    line: int
    end_line: int
    input: str
    text: str
    shared: tuple[str, ...] = ()

    def find_shared_spans(self) -> list[tuple[int, int]]:
        """Return where the shared words start and end in `text`, in order and without overlaps."""
        return find_phrases(self.text, self.shared)
