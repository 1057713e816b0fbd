"""Recording reviews. A review never blesses a change that was not reported."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.texts import named_by
from vaultdag.errors import RefusedError, UsageError
from vaultdag.freshness.states import STALE
from vaultdag.graph.dag import PLAIN, SOURCE
from vaultdag.index.note_lookup import PathLike
from vaultdag.ledger.ledger import Record
from vaultdag.reviews.queue import SHOWN, Freshness, Queue
from vaultdag.syntax.content import TRIVIAL
from vaultdag.text import listed, nfc
from vaultdag.write.edit import Edit
from vaultdag.write.local_state import save_local
from vaultdag.write.writer import Writer


@dataclass(frozen=True)
class Review:
    reviewed: tuple[str, ...]
    skipped: tuple[str, ...] = ()  # unreadable, or reading something that is
    causes: Mapping[str, tuple[Cause, ...]] = field(
        default_factory=dict
    )  # what each named note took as seen
    waiting: Mapping[str, list[str]] = field(default_factory=dict)  # what each still waits on


class UnseenChangeError(RefusedError):
    """An input moved after `why` showed it. `causes` show how."""

    def __init__(self, path: str, causes: list[Cause]) -> None:
        super().__init__(
            f"the inputs of {path} moved after `why` showed them; check that, then review again"
        )
        self.causes = causes


def check_request(notes: int, *, all: bool, only: Collection[str], seen: object) -> None:
    if not (notes or all or only):
        raise UsageError("name the notes that you have reviewed, or give --all or --only")
    if notes and all:
        raise UsageError("give notes or --all, not both")
    if isinstance(seen, str) and notes != 1:
        raise UsageError("--seen goes with exactly one note")
    for name in only:
        if name not in TRIVIAL:
            raise UsageError(f'--only takes {", ".join(TRIVIAL)}, not "{name}"')


class Revision:
    """The ledger as it will be. It starts from the present one, with renames made permanent."""

    def __init__(self, freshness: Freshness) -> None:
        self._freshness = freshness
        self._assessment = freshness.assessment
        self.tracker = tracker = freshness.tracker
        self.today = freshness.assessment.today.isoformat()
        self._causes: dict[str, tuple[Cause, ...]] = {}
        self._waiting: dict[str, tuple[str, ...]] = {}
        suspects = {path: record for path in tracker.suspects if (record := tracker.record(path))}
        self._replaced = [*suspects.values(), *tracker.lost]
        self._by_path = {path: self._renamed(path, record) for path, record in suspects.items()}
        self._lost = tracker.lost
        self._reviewed: list[str] = []
        self._skipped: list[str] = []
        self._is_whole = False

    @property
    def review(self) -> Review:
        reviewed, skipped = (
            tuple(map(self.tracker.key, paths)) for paths in (self._reviewed, self._skipped)
        )
        done = set(reviewed)
        waiting = {
            key: [i for i in inputs if i not in done] for key, inputs in self._waiting.items()
        }
        return Review(
            reviewed, skipped, self._causes, {key: left for key, left in waiting.items() if left}
        )

    def take(
        self,
        notes: Iterable[PathLike],
        tokens: Mapping[str, str],
        *,
        all: bool,
        only: Collection[str],
    ) -> Review:
        paths = list(map(self._freshness.find, notes))
        self.refuse_unseen({self._freshness.find(note): token for note, token in tokens.items()})
        if only:
            self.review_only(only, paths)
        elif all:
            self.review_all()
        else:
            self.refuse_if_moved_since_why([] if tokens else paths)
            self.review_notes(paths)
        return self.review

    def update(self, has_path: Callable[[str], bool]) -> Queue:
        """The queue as it was, which is then recorded as reviewed."""
        queue = self._freshness.queue_for_update(has_path)
        self.review_all(has_path)
        return replace(queue, updated=True, skipped=self.review.skipped)

    def refuse_unseen(self, tokens: Mapping[str, str]) -> None:
        for path, token in tokens.items():
            if token != self._freshness.seen(path):
                raise RefusedError(
                    f"the inputs of {path} have moved since they were shown; look again"
                )

    def refuse_if_moved_since_why(self, paths: list[str]) -> None:
        """Once: the refusal shows the change, and so counts as a `why` itself."""
        shown = self._freshness.shown()
        for path in paths:
            if path in shown and (causes := self._freshness.changes_since(path, shown[path])):
                self._freshness.note_as_shown(path)
                raise UnseenChangeError(path, causes)

    def review_notes(self, paths: list[str]) -> None:
        for path in paths:
            self._refuse_unreviewable(path)
        for entry in self._freshness.entries(list(dict.fromkeys(paths)), with_pending=True):
            path = entry.path
            self._causes[entry.node], self._waiting[entry.node] = entry.causes, entry.waiting_on
            self.record(path, self.tracker.present(path))

    def review_all(self, has_path: Callable[[str], bool] = bool) -> None:
        tracker, self._is_whole = self.tracker, True
        reported_paths = list(filter(has_path, self._assessment.statuses))
        notes = [
            path for path in reported_paths if tracker.index.is_note(path) and self._is_sound(path)
        ]
        self._skipped = [path for path in reported_paths if tracker.blocker(path)]
        batch = dict.fromkeys(path for path in notes if not tracker.blocker(path))
        for path in batch:
            reported = {drift.input for drift in self._assessment.status(path).drifts}
            inputs = tracker.present(path)
            for _, digest, now in tracker.pairs(path) if self._assessment.reviewed(path) else ():
                # A fresh input's unreviewed edits were not reported, so they stay to be seen.
                if now and not (now.name in reported or now.path in batch):
                    inputs[now.name] = digest if digest and now.digest else now.digest
            self.record(path, inputs)
        if not tracker.index.broken and not tracker.index.faults:  # one of them may be a lost note
            self._lost = [record for record in self._lost if not has_path(record.path)]

    def review_only(self, classes: Collection[str], paths: list[str]) -> None:
        statuses = self._assessment.statuses
        stale = [path for path in paths or statuses if self._assessment.status(path).state == STALE]
        for entry in self._freshness.entries(stale):
            if not all(cause.change in classes for cause in entry.causes):
                continue
            if self.tracker.blocker(entry.path):
                self._skipped.append(entry.path)
                continue
            readings = filter(None, (drift.pair.reading for drift in statuses[entry.path].drifts))
            record = self._by_path[entry.path]
            inputs = record.inputs | {reading.name: reading.digest for reading in readings}
            self._by_path[entry.path] = record._replace(
                inputs=inputs, counter=record.counter + 1, moves=0
            )
            self._reviewed.append(entry.path)
            self._track_inputs(entry.path)

    def record(
        self, path: str, inputs: dict[str, str | None], date: str = "", commit: str = ""
    ) -> None:
        self._by_path[path] = self._present(path, date or self.today, inputs)._replace(
            commit=commit
        )
        self._reviewed.append(path)
        self._track_inputs(path)

    def extend(self, path: str, inputs: dict[str, str | None]) -> None:
        """Add inputs to a record, and change nothing that it covers."""
        if record := self._current(path):
            self._by_path[path] = record._replace(inputs=inputs | record.inputs)
        self._track_inputs(path)

    def edit(self, summary: str) -> Edit:
        for path in filter(self.tracker.is_projection, self.tracker.suspects):
            self._track(path)
        olds = [*self._replaced, *filter(None, map(self.tracker.record, self._by_path))]
        news = [*self._lost, *self._by_path.values()]
        self._freshness.texts.keep_digests(named_by(news), self._by_path)
        changes = (
            self.tracker.ledger.rewritten(olds, news) if olds or news or self._is_whole else []
        )
        return Edit(summary, tuple(changes), snapshots=tuple(named_by(olds) - named_by(news)))

    def commit(self, writer: Writer) -> None:
        """Write the ledger, then keep the snapshots that it or an undo needs, and no others."""
        if not self._reviewed and not self._is_whole:
            return
        edit = self.edit(
            f"review {listed(self.review.reviewed)}" if self._reviewed else "tidy the ledger"
        )
        writer.commit(edit)
        reviewed = set(self._reviewed)
        shown = {
            path: inputs for path, inputs in self._freshness.shown().items() if path not in reviewed
        }
        save_local(self.tracker.index.root, SHOWN, shown)
        if edit.snapshots:
            named = {digest for inputs in shown.values() for digest in inputs.values() if digest}
            named.update(re.findall("[0-9a-f]{32}", (edit.changes[0].after or b"").decode()))
            self._freshness.texts.forget_all_but(named | writer.journal.snapshots())

    def _refuse_unreviewable(self, path: str) -> None:
        tracker = self.tracker
        if blocker := tracker.blocker(path):
            whose = "it" if blocker == path else f"its input {blocker}"
            why = tracker.unreadable[blocker]
            raise RefusedError(f"cannot review {path} while {whose} is unreadable: {why}")
        if tracker.is_projection(path):
            raise UsageError(
                f"{path} is a projection, which has no state; review the notes that read it"
            )
        if not tracker.has_state(path):
            raise UsageError(
                f"{path} has no inputs and nothing reads it, so there is nothing to review"
            )
        if not tracker.index.is_note(path) or not self._is_sound(path):
            raise UsageError(f"{path} is tracked as a file; review the notes that read it")

    def _is_sound(self, path: str) -> bool:
        return path not in self.tracker.index.broken

    def _track_inputs(self, reader: str) -> None:
        """Give the sources that it read a record, by which a rename or a breakage can be recognised."""
        tracker = self.tracker
        for reading in tracker.readings(reader):
            path, record = reading.path, self._current(reading.path)
            is_source = (
                path
                and tracker.index.kind_of(path) in (SOURCE, PLAIN)
                and not tracker.readings(path)
            )
            if is_source and self._is_sound(path) and not (record and record.inputs):
                self._track(path)

    def _current(self, path: str) -> Record | None:
        return self._by_path.get(path) or self.tracker.record(path)

    def _track(self, path: str) -> None:
        record = self._current(path)
        if record is None or record.digest != self.tracker.digests.of(path):
            reviewed, commit = (record.reviewed, record.commit) if record else (None, "")
            self._by_path[path] = self._present(path, reviewed, {})._replace(commit=commit)

    def _present(self, path: str, reviewed: str | None, inputs: dict[str, str | None]) -> Record:
        tracker, old = self.tracker, self.tracker.record(path)
        names = tracker.key(path), nfc(path), tracker.index.kind_of(path)
        return Record(
            *names, tracker.digests.of(path) or "", reviewed, old.counter + 1 if old else 1, inputs
        )

    def _renamed(self, path: str, record: Record) -> Record:
        tracker = self.tracker
        if not tracker.is_node(path) or tracker.blocker(path):
            return record
        inputs, readings = record.inputs, tracker.readings(path)
        if any(reading.name not in inputs for reading in readings):
            inputs = {
                reading.name if reading and reading.digest and digest else name: digest
                for name, digest, reading in tracker.pairs(path)
                if name
            }
        return record._replace(node=tracker.key(path), path=nfc(path), inputs=inputs)
