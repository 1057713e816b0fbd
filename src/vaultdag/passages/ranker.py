"""The relevance and the passages of stale notes: a cache in the index's store."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.diffs.causes import CauseBuilder, ChangeTexts
from vaultdag.freshness.inputs import InputChange
from vaultdag.freshness.states import Assessment, State
from vaultdag.index.delta import Delta, Subscriber
from vaultdag.index.schema import PassageTables, Row
from vaultdag.passages.frequencies import WEIGHT_SCALE, Frequencies
from vaultdag.passages.records import Passage

if TYPE_CHECKING:
    from vaultdag.passages.search import PassageSearch, SearchResult


class _Score(NamedTuple):
    """A note's score, as it is stored.

    Attributes:
        checksum: That of the note's bytes, from its facts.
        changes: The changes that were scored, as `_list_changes` gives them.
        value: The score of its best passage.
        lost_count: How many of the earlier texts could not be found. They may turn up later.
        is_partial: Whether any change could not be read, for that reason or as it is not text.
    """

    checksum: bytes
    changes: tuple[Row, ...]
    value: int
    lost_count: int
    is_partial: bool


class Ranker:
    """Scores stale notes, and finds their passages.

    What is stored for a note holds until the note is edited, its inputs change again, or one of
    the terms that it shares with them becomes more or less rare.
    """

    def __init__(self, assessment: Assessment, causes: CauseBuilder) -> None:
        self._assessment = assessment
        self._causes = causes
        self._index = assessment.tracker.index
        self._tables = self._index.open_tables(PassageTables)
        self._frequencies = Frequencies(self._index)
        self._scores: dict[str, _Score] = {}
        self._catch_up()

    def rank(
        self, paths: Collection[str], checkpoint: Callable[[], None] | None = None
    ) -> dict[str, float]:
        """Return the relevance of each of these stale notes, by its path.

        `checkpoint` is called before each note is searched. If it raises, the work so far is kept.
        """
        self._load(paths, checkpoint)
        if any(self._scores[path].is_partial for path in paths):
            self._load(self._stale_paths, checkpoint)
        relevance = {}
        for path in paths:
            score = self._scores[path]
            value = max(score.value, self._doubtful_score) if score.is_partial else score.value
            relevance[path] = value / WEIGHT_SCALE
        return relevance

    def passages_of(self, path: str) -> tuple[Passage, ...]:
        """Return up to three passages of a stale note, best first."""
        self._load([path])
        return tuple(Passage(*row) for row in self._tables.passages[path])

    def find_passages_for(self, path: str, changes: list[InputChange]) -> tuple[Passage, ...]:
        """Return a note's passages for just these changes to its inputs. None are stored."""
        texts_by_input = self._causes.read_changes({path: changes})[path]
        return tuple(self._search_note(path, texts_by_input).passages)

    @cached_property
    def _stale_paths(self) -> list[str]:
        statuses = self._assessment.statuses
        return [path for path, status in statuses.items() if status.state is State.STALE]

    @cached_property
    def _doubtful_score(self) -> int:
        """The score of a change that cannot be read: just above the median of the stale notes.

        They must all have been loaded.
        """
        scores = [self._scores[path] for path in self._stale_paths]
        values = sorted(score.value for score in scores if not score.is_partial)
        median = values[(len(values) - 1) // 2] if values else 0
        return median + 1

    @cached_property
    def _search(self) -> "PassageSearch":
        from vaultdag.passages.search import PassageSearch  # the parsers are slow to import

        return PassageSearch(self._index, self._frequencies)

    def _catch_up(self) -> None:
        """Drop what the index's delta puts in doubt."""
        tables = self._tables
        delta = self._index.pending_delta(Subscriber.PASSAGES)
        if delta is not None and not delta:
            return
        reweighed = self._frequencies.catch_up(delta)
        for path in list(tables.scores):
            if delta is None or reweighed is None or self._is_in_doubt(path, delta, reweighed):
                del tables.scores[path]
                del tables.passages[path]
                del tables.weighed_terms[path]
        self._index.mark_caught_up(Subscriber.PASSAGES)

    def _is_in_doubt(self, path: str, delta: Delta, reweighed: set[str]) -> bool:
        """Return whether a scored note's text has changed, or a weight in its score."""
        if path in delta.edited:  # which it also is if it was only touched
            stored = _Score(*self._tables.scores[path])
            if stored.checksum != self._index.facts(path).checksum:
                return True
        if not reweighed:
            return False
        return not reweighed.isdisjoint(self._tables.weighed_terms[path].splitlines())

    def _load(self, paths: Collection[str], checkpoint: Callable[[], None] | None = None) -> None:
        """Have the score of each of these notes ready, working out in one batch those in doubt."""
        in_doubt = {}
        for path in paths:
            if path in self._scores:
                continue
            stored = self._get_stored(path)
            if stored and not stored.lost_count:
                self._scores[path] = stored
            else:
                in_doubt[path] = self._assessment.status_of(path).changes

        for path, texts_by_input in self._causes.read_changes(in_doubt).items():
            if checkpoint:
                checkpoint()
            lost_count = sum(texts.lost_count for texts in texts_by_input.values())
            stored = self._get_stored(path)
            if stored and stored.lost_count == lost_count:
                self._scores[path] = stored
            else:
                self._scores[path] = self._score(path, texts_by_input, lost_count)

    def _get_stored(self, path: str) -> _Score | None:
        """Return a note's stored score, if it is for the changes that the note has now."""
        row = self._tables.scores.get(path)
        stored = _Score(*row) if row else None
        return stored if stored and stored.changes == self._list_changes(path) else None

    def _list_changes(self, path: str) -> tuple[Row, ...]:
        """Return each changed input of a note as its name, its old digest and what it is now."""
        return tuple(
            (name, pair.recorded_digest, tuple(pair.current or ()))
            for name, _, pair in self._assessment.status_of(path).changes
        )

    def _search_note(self, path: str, texts_by_input: dict[str, ChangeTexts]) -> "SearchResult":
        """Search a note for what it shares with the changes to some of its inputs."""
        edits_by_input = {name: texts.edits for name, texts in texts_by_input.items()}
        return self._search.search(path, edits_by_input)

    def _score(self, path: str, texts_by_input: dict[str, ChangeTexts], lost_count: int) -> _Score:
        """Search a note, store what was found, and return its score."""
        result = self._search_note(path, texts_by_input)
        is_partial = not all(texts.is_whole for texts in texts_by_input.values())
        checksum = self._index.facts(path).checksum
        score = _Score(checksum, self._list_changes(path), result.score, lost_count, is_partial)
        self._tables.scores[path] = tuple(score)
        self._tables.passages[path] = tuple(tuple(passage) for passage in result.passages)
        self._tables.weighed_terms[path] = "\n".join(result.weighed_terms)
        return score
