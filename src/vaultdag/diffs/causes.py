"""Drifts described for a reader: the class of each change, and its diff."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vaultdag.diffs.texts import Sought, Texts
from vaultdag.freshness.tracker import EDITED, REMOVED, Drift, Tracker
from vaultdag.index.git_moves import git_fates
from vaultdag.sources.renames import Fates
from vaultdag.syntax.content import CONTENT, Content
from vaultdag.syntax.file_names import is_note, with_anchor
from vaultdag.text import nfc

_VERBS = {
    "content": "changed",
    "formatting": "changed in formatting only",
    "links": "changed in link targets only",
    "properties": "changed in properties only",
    "added": "was added",
    "removed": "was removed",
    "missing": "is missing",
}


class FileDiff(NamedTuple):
    path: str
    text: str  # a unified diff, or one line that says why there is none
    is_foreign: bool = False  # it quotes a file outside the vault and its roots
    versions: tuple[str, str] = (
        "",
        "",
    )  # both texts in full, since masking needs more than the hunks


@dataclass(frozen=True)
class Cause:
    input: str
    change: str  # formatting, links, properties, content, added, removed or missing
    diffs: tuple[FileDiff, ...] = ()
    pending: bool = False  # not yet making the note stale, but a review would record it

    @property
    def verb(self) -> str:
        pending = "has edits of its own, which a review here takes as seen"
        return pending if self.pending else _VERBS[self.change]

    @property
    def text(self) -> str:
        return f"{self.input} {self.verb}"

    @property
    def diff(self) -> str:
        return "".join(diff.text for diff in self.diffs)


class _Step(NamedTuple):
    """One file's part in a drift. None stands for not being there."""

    paths: tuple[str, ...]
    anchor: str
    old: str | None
    new: str | None

    @property
    def digests(self) -> list[str]:
        return [digest for digest in (self.old, self.new) if digest]


class Describer:
    def __init__(self, tracker: Tracker, texts: Texts) -> None:
        self._tracker = tracker
        self._texts = texts
        self._classes: dict[_Step, str] = {}
        self._diffs: dict[_Step, FileDiff] = {}
        self._glob_edits: dict[tuple[str, bytes], list[_Step]] = {}
        self._old_paths = {
            record.node: record.path for record in (*tracker.lost, *tracker.followed.values())
        }

    def prepare(self, drifts: Iterable[tuple[str, Drift]], *, with_diffs: bool) -> None:
        """Fetch in one go all the text that describing these (reader, drift) pairs will take."""
        wanted = ((reader, drift) for reader, drift in drifts if with_diffs or drift.kind == EDITED)
        edits = {edit for reader, drift in wanted for edit in self._edits(reader, drift) or ()}
        compared = (e for e in edits if with_diffs or (e.old and e.new and is_note(e.paths[0])))
        self._texts.find(
            Sought(digest, e.paths, e.anchor) for e in compared for digest in e.digests
        )

    def describe(
        self, reader: str, drift: Drift, *, with_diffs: bool, pending: bool = False
    ) -> Cause:
        edits = self._edits(reader, drift) if with_diffs or drift.kind == EDITED else []
        change = drift.kind
        if change == EDITED:
            classes = set(map(self._class, edits or ()))
            change = classes.pop() if len(classes) == 1 else CONTENT
        unknown = FileDiff(
            "", f"The earlier members of {drift.input} are not in a snapshot or in git.\n"
        )
        diffs = (unknown,) if edits is None else map(self._diff, edits)
        return Cause(drift.input, change, tuple(diffs) if with_diffs else (), pending)

    def _edits(self, reader: str, drift: Drift) -> list[_Step] | None:
        name, old, reading = drift.pair
        if drift.kind == REMOVED or reading is None or not (old or reading.digest):
            return []
        if self._tracker.index.is_glob(reading.path):
            return self._member_edits(reading.path, old, reader)
        was = (name or "").removesuffix(f"#{reading.anchor}")
        paths = tuple(dict.fromkeys(filter(None, (reading.path, self._old_paths.get(was)))))
        if not paths and ("*" in was or was.endswith("/")):
            return []
        return [_Step(paths or (was,), reading.anchor, old, reading.digest)]

    def _member_edits(self, pattern: str, digest: str | None, reader: str) -> list[_Step] | None:
        """The readers inside a glob share one listing of it, which is compared once."""
        listing = self._texts.listing(pattern, digest, reader) if digest else b"{}"
        if listing is None:
            return None
        if (pattern, listing) not in self._glob_edits:
            old, new = json.loads(listing), self._tracker.digests.members(pattern)
            edits = [
                _Step((path,), "", old.pop(nfc(path), None), found) for path, found in new.items()
            ]
            edits += [_Step((path,), "", found, None) for path, found in old.items()]
            self._glob_edits[pattern, listing] = sorted(
                edit for edit in edits if edit.old != edit.new
            )
        return [
            edit for edit in self._glob_edits[pattern, listing] if nfc(edit.paths[0]) != nfc(reader)
        ]

    @cached_property
    def _fates(self) -> Fates:
        index = self._tracker.index
        return Fates(git_fates(index) | self._tracker.fates, index.file_at)

    def _class(self, edit: _Step) -> str:
        if edit not in self._classes:
            old, new = self._content(edit.old), self._content(edit.new)
            self._classes[edit] = CONTENT
            if old and new and is_note(edit.paths[0]):
                from vaultdag.syntax.change_class import classify

                self._classes[edit] = classify(
                    old, new, lambda was, now: self._fates.is_rename(was, now)
                )
        return self._classes[edit]

    def _diff(self, edit: _Step) -> FileDiff:
        if edit not in self._diffs:
            is_foreign = (
                self._tracker.index.is_foreign(edit.paths[0]) or edit.old in self._texts.foreign
            )
            text = self._diff_text(edit)
            self._diffs[edit] = FileDiff(edit.paths[0], text, is_foreign, self._versions(edit))
        return self._diffs[edit]

    def _diff_text(self, edit: _Step) -> str:
        from vaultdag.diffs.diff import unified

        name = with_anchor(edit.paths[0], edit.anchor)
        verb = "changed" if edit.old and edit.new else "was added" if edit.new else "is gone"
        texts = [self._texts[digest] for digest in edit.digests]
        if b"" in texts:
            return f"{name} {verb}; it is not text, or too large to compare.\n"
        if None in texts:
            return f"{name} {verb}; its earlier text is not in a snapshot or in git.\n"
        return (
            unified(*self._versions(edit), f"{name} (reviewed)", f"{name} (now)")
            or f"{name} {verb}.\n"
        )

    def _versions(self, edit: _Step) -> tuple[str, str]:
        old, new = self._content(edit.old), self._content(edit.new)
        return old.text if old else "", new.text if new else ""

    def _content(self, digest: str | None) -> Content | None:
        return Content.decode(text) if digest and (text := self._texts[digest]) else None
