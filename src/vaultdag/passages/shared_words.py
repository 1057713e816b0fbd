"""Finding the blocks of a note that share rare words with an edit."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from vaultdag.passages.blocks import Block, BlockKind
from vaultdag.passages.frequencies import Frequencies
from vaultdag.passages.runs import Edit, Strength
from vaultdag.passages.words import Word, find_terms, is_unspaced, locate_words

# A heading or a property is the place to revise only if it states something that was removed.
_KINDS_FOR_REMOVALS = (BlockKind.HEADING, BlockKind.PROPERTY)
_MOST_SHARED = 6
# A term is worth showing if it adds at least this share of what the most telling one does.
_LEAST_SHARE_SHOWN = 1 / 50


class Match(NamedTuple):
    """A block that an edit may affect.

    Attributes:
        block: The block.
        score: How strongly, in the units of `Frequencies.weight_of`.
        scores_by_term: What each shared term adds to that. Empty for a match by place.
    """

    block: Block
    score: int
    scores_by_term: Mapping[str, int]


class WordMatcher:
    """Compares the blocks of one note with edits.

    Attributes:
        weighed_terms: The terms whose weights the answers so far depend on.
    """

    def __init__(self, blocks: list[Block], frequencies: Frequencies) -> None:
        self.weighed_terms: set[str] = set()
        self._frequencies = frequencies
        self._blocks_by_term: dict[str, list[Block]] = {}
        for block in blocks:
            for term in find_terms(block.text):
                self._blocks_by_term.setdefault(term, []).append(block)

    def match(self, edit: Edit) -> list[Match]:
        """Return each block that shares anything with an edit, scored by its best run."""
        shared_terms = edit.uses_by_term.keys() & self._blocks_by_term.keys()
        self.weighed_terms |= shared_terms
        weights_by_block: dict[Block, dict[str, int]] = {}
        for term in shared_terms:
            if weight := self._frequencies.weight_of(term):
                for block in self._blocks_by_term[term]:
                    weights_by_block.setdefault(block, {})[term] = weight
        matches = [_match_block(block, edit, found) for block, found in weights_by_block.items()]
        return [match for match in matches if match]


def _match_block(block: Block, edit: Edit, weights: Mapping[str, int]) -> Match | None:
    """Return a block's match with the run that suits it best, given the terms that they share."""
    scores_by_run: dict[int, dict[str, int]] = {}
    for term, weight in weights.items():
        for run, strength in edit.uses_by_term[term]:
            if strength is Strength.REMOVED or block.kind not in _KINDS_FOR_REMOVALS:
                scores_by_run.setdefault(run, {})[term] = weight * strength // 100
    if not scores_by_run:
        return None
    best_run = max(sorted(scores_by_run), key=lambda run: sum(scores_by_run[run].values()))
    scores = scores_by_run[best_run]
    return Match(block, sum(scores.values()), scores)


def spell_shared(match: Match) -> tuple[str, ...]:
    """Return the most telling of a match's terms, as its block spells them."""
    text = match.block.text
    spellings: dict[str, str] = {}
    scores: Counter[str] = Counter()
    for phrase, score in _list_phrases(locate_words(text), match.scores_by_term):
        spelling = text[phrase.start : phrase.end]
        spellings.setdefault(phrase.term, spelling)
        scores[phrase.term] = max(scores[phrase.term], score)
    least_score = max(scores.values(), default=0) * _LEAST_SHARE_SHOWN
    telling = [term for term, score in scores.items() if score >= least_score]
    telling.sort(key=lambda term: (scores[term], len(term)), reverse=True)
    return tuple(spellings[term] for term in telling[:_MOST_SHARED])


def _list_phrases(words: list[Word], scores: Mapping[str, int]) -> list[tuple[Word, int]]:
    """Return the shared words of a block, in order, each with its score.

    The characters of shared pairs in a script without spaces are joined, since together they are
    what a reader would call a word.
    """
    phrases: list[tuple[Word, int]] = []
    for previous, word in pairwise([Word("", 0, 0), *words]):
        score = scores.get(word.term, 0)
        pair_score = scores.get(f"{previous.term} {word.term}", 0)
        is_joined = previous.end == word.start and is_unspaced(previous.term + word.term)
        if pair_score and (is_joined or not (score or previous.term in scores)):
            phrase, earlier_score = previous, 0
            if phrases and phrases[-1][0].end == previous.end:
                phrase, earlier_score = phrases.pop()
            joined = Word(phrase.term + word.term, phrase.start, word.end)
            phrases.append((joined, earlier_score + pair_score + score))
        elif score:
            phrases.append((word, score))
    return phrases
