"""The steps that were written, kept so that they can be rolled back after a crash, or undone.

A step is one zip file, such as `000012.done`. Its extension is its status, which changes by an
atomic rename. It holds `step.json`, and `N.before` and `N.after` for the plan's Nth change.
"""

import io
import json
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple, NotRequired, TypedDict

from vaultdag.errors import StateError
from vaultdag.sources.local_folders import make_state_folder
from vaultdag.write import atomic
from vaultdag.write.edit import Change, Edit, Moves

# A step expires once it is past both of the first two limits, or past the third.
KEPT_STEPS = 200
KEPT_DAYS = 30
MOST_BYTES = 200 * 1024 * 1024

_SECONDS_PER_DAY = 24 * 60 * 60
_HEADER_FILE = "step.json"

# What reading a damaged zip file, or the JSON in it, can raise.
_DAMAGE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    KeyError,
    ValueError,
    EOFError,
    NotImplementedError,
)


class Status(StrEnum):
    """How far a step has got. Each value is the extension of a step's file."""

    DOING = "doing"
    DONE = "done"
    UNDOING = "undoing"


_STEP_FILE = rf"(?P<number>\d+)\.(?P<status>{'|'.join(Status)})"


class Step(NamedTuple):
    """One write in the journal. A later step has a higher number."""

    number: int
    status: Status


class StepContents(NamedTuple):
    """What the journal holds of one step."""

    plan: Edit
    new_folders: list[str]  # those that the plan created, deepest first
    trashed: dict[str, str]  # a hash of each file or folder put in the trash, by its path there


class _Header(TypedDict):
    """The content of `step.json`. A move is its old path and its new one."""

    summary: str
    moves: NotRequired[list[tuple[str, str]]]
    move: NotRequired[tuple[str, str] | None]  # in place of `moves`, in a step that 0.1 wrote
    paths: list[str]  # of the changes, in order
    folders: list[str]
    snapshots: list[str]
    trashed: NotRequired[dict[str, str]]  # missing from a step that an earlier release wrote


class Journal:
    """The steps in one folder. Reading one that is damaged raises StateError."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._expired_file = os.path.join(folder, "expired")  # the last expired step's summary

    def list_steps(self) -> list[Step]:
        """Return every step, oldest first."""
        if not os.path.isdir(self._folder):
            return []
        steps = []
        for name in os.listdir(self._folder):
            match = re.fullmatch(_STEP_FILE, name)
            if match:
                steps.append(Step(int(match["number"]), Status(match["status"])))
        return sorted(steps)

    def begin(self, contents: StepContents) -> Step:
        """Save a plan that is about to be carried out, and return its step."""
        archive = _make_archive(contents)
        last_number = max((step.number for step in self.list_steps()), default=0)
        step = Step(last_number + 1, Status.DOING)
        make_state_folder(self._folder)
        atomic.replace(self._locate(step), archive, private=True)
        return step

    def read(self, step: Step) -> StepContents:
        """Return a step's plan, and what else undoing it needs."""
        header = self._read_header(step)
        with self._open_archive(step) as archive:
            contents = {name: archive.read(name) for name in archive.namelist()}
        changes = tuple(
            Change(path, contents.get(f"{number}.before"), contents.get(f"{number}.after"))
            for number, path in enumerate(header["paths"])
        )
        plan = Edit(header["summary"], changes, _parse_moves(header))
        return StepContents(plan, header["folders"], header.get("trashed", {}))

    def read_summary(self, step: Step) -> str:
        """Return the words that say what a step did."""
        return self._read_header(step)["summary"]

    def read_expired_summary(self) -> str | None:
        """Return the summary of the newest step that has expired, if any has."""
        try:
            with open(self._expired_file, encoding="utf-8", errors="replace") as file:
                return file.read()
        except OSError:
            return None

    def list_snapshots(self) -> set[str]:
        """Return the digests whose text would be needed again if the steps were undone."""
        digests: set[str] = set()
        for step in self.list_steps():
            digests.update(self._read_header(step)["snapshots"])
        return digests

    def set_status(self, step: Step, status: Status) -> Step:
        """Change a step's status on disk, and return the step as it now is."""
        changed = Step(step.number, status)
        atomic.rename(self._locate(step), self._locate(changed))
        return changed

    def delete(self, step: Step) -> None:
        """Remove a step from the journal."""
        atomic.discard(self._locate(step))

    def delete_expired(self) -> None:
        """Remove the steps that are past the limits, and keep the summary of the newest of them."""
        expired = self._list_expired()
        if not expired:
            return
        summary = self.read_summary(expired[0])
        atomic.replace(self._expired_file, summary.encode("utf-8", "replace"), private=True)
        for step in expired:
            self.delete(step)

    def _list_expired(self) -> list[Step]:
        """Return the steps that are past the limits, newest first. The last step never is."""
        expired = []
        total_bytes = 0
        for newer_steps, step in enumerate(reversed(self.list_steps())):
            file_status = os.stat(self._locate(step))
            total_bytes += file_status.st_size
            age_in_days = (time.time() - file_status.st_mtime) / _SECONDS_PER_DAY
            is_too_old = newer_steps >= KEPT_STEPS and age_in_days > KEPT_DAYS
            if newer_steps > 0 and (total_bytes > MOST_BYTES or is_too_old):
                expired.append(step)
        return expired

    def _read_header(self, step: Step) -> _Header:
        """Return what a step's `step.json` says."""
        with self._open_archive(step) as archive:
            header: _Header = json.loads(archive.read(_HEADER_FILE))
        return header

    @contextmanager
    def _open_archive(self, step: Step) -> Iterator[zipfile.ZipFile]:
        """Yield a step's zip file. Any sign of damage inside the block becomes a StateError."""
        location = self._locate(step)
        try:
            with zipfile.ZipFile(location) as archive:
                yield archive
        except _DAMAGE_ERRORS:
            raise StateError(f"{location}: this undo step is damaged; delete it to go on") from None

    def _locate(self, step: Step) -> str:
        """Return the location of a step's file."""
        return os.path.join(self._folder, f"{step.number:06}.{step.status}")


def _make_archive(contents: StepContents) -> bytes:
    """Return the bytes of the zip file that records a step."""
    plan = contents.plan
    header: _Header = {
        "summary": plan.summary,
        "moves": list(plan.moves),
        "paths": [change.path for change in plan.changes],
        "folders": contents.new_folders,
        "snapshots": list(plan.snapshots),
        "trashed": contents.trashed,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_HEADER_FILE, json.dumps(header))
        for number, change in enumerate(plan.changes):
            if change.before is not None:
                archive.writestr(f"{number}.before", change.before)
            if change.after is not None:
                archive.writestr(f"{number}.after", change.after)
    return buffer.getvalue()


def _parse_moves(header: _Header) -> Moves:
    """Return the moves that a header records, in today's format or in that of version 0.1."""
    if "moves" in header:
        return Moves(header["moves"])
    single_move = header["move"]
    return Moves([single_move]) if single_move else Moves()
