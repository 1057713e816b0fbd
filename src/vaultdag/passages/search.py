"""Searching one stale note for the passages that the changes to its inputs affect."""

from collections.abc import Mapping
from typing import NamedTuple

from vaultdag.diffs.causes import BeforeAndAfter
from vaultdag.index.index import Index
from vaultdag.ledger.digests import recipe_for
from vaultdag.passages.blocks import Block, split_note
from vaultdag.passages.frequencies import Frequencies
from vaultdag.passages.records import Passage
from vaultdag.passages.runs import Edit
from vaultdag.passages.shared_words import Match, WordMatcher, spell_shared
from vaultdag.passages.translations import find_originals, match_by_place
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import is_note

_MOST_PASSAGES = 3
# A passage that scores less than this share of the best one would only distract from it.
_LEAST_SHARE_OF_BEST = 1 / 10


class SearchResult(NamedTuple):
    """What was found in one note.

    Attributes:
        passages: Up to three passages, best first.
        score: The best one's score, or 0.
        weighed_terms: The terms whose weights this depends on.
    """

    passages: tuple[Passage, ...]
    score: int
    weighed_terms: set[str]


class PassageSearch:
    """Searches notes. Many may read the same input, so each edit is taken apart only once."""

    def __init__(self, index: Index, frequencies: Frequencies) -> None:
        self._index = index
        self._frequencies = frequencies
        self._edits: dict[BeforeAndAfter, Edit] = {}

    def search(self, path: str, texts_by_input: Mapping[str, list[BeforeAndAfter]]) -> SearchResult:
        """Return what these edits to a note's inputs, given by each input's name, affect in it."""
        blocks = self._read_blocks(path)
        originals = find_originals(self._index, path)
        matcher = WordMatcher(blocks, self._frequencies)

        best_by_line: dict[int, tuple[Match, str]] = {}
        for name, edited_texts in texts_by_input.items():
            for texts in edited_texts:
                if texts not in self._edits:
                    self._edits[texts] = Edit(texts)
                if texts.path in originals and is_note(texts.path):
                    matches = match_by_place(blocks, self._edits[texts])
                else:
                    matches = matcher.match(self._edits[texts])
                for match in matches:
                    rival = best_by_line.get(match.block.start)
                    if rival is None or match.score > rival[0].score:
                        best_by_line[match.block.start] = (match, name)

        in_order = [best_by_line[line] for line in sorted(best_by_line)]
        best = sorted(in_order, key=lambda found: found[0].score, reverse=True)[:_MOST_PASSAGES]
        score = best[0][0].score if best else 0
        passages = tuple(
            _make_passage(match, name)
            for match, name in best
            if match.score >= score * _LEAST_SHARE_OF_BEST
        )
        return SearchResult(passages, score, matcher.weighed_terms)

    def _read_blocks(self, path: str) -> list[Block]:
        """Return the blocks of a note that can be passages. A manifest has none."""
        try:
            document = Document(self._index.files.read(path), path)
        except OSError:  # it has gone since the index saw it
            return []
        if not document.is_readable or not is_note(path):
            return []
        return split_note(document, recipe_for(self._index, path))


def _make_passage(match: Match, input_name: str) -> Passage:
    block = match.block
    return Passage(block.start + 1, block.end, input_name, block.text, spell_shared(match))
