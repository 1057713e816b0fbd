"""The steps that were written, kept so that they can be finished after a crash, or undone.

A step is one zip file. Its ending tells how far it got, and changes by an atomic rename.
"""

import io
import json
import os
import re
import time
import zipfile
import zlib
from contextlib import suppress
from typing import Any, NamedTuple

from vaultdag.errors import StateError
from vaultdag.sources.local_folders import make_state_folder
from vaultdag.write import atomic
from vaultdag.write.edit import Change, Edit, Moves

DOING, DONE, UNDOING = "doing", "done", "undoing"
KEPT_STEPS, KEPT_DAYS = 200, 30  # a step expires once it is past both
MOST_BYTES = 200 * 1024 * 1024


class Step(NamedTuple):
    number: int
    status: str


class Journal:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._expired = os.path.join(folder, "expired")

    def steps(self) -> list[Step]:
        """Oldest first."""
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        matches = (re.fullmatch(rf"(\d+)\.({DOING}|{DONE}|{UNDOING})", name) for name in names)
        return sorted(Step(int(found[1]), found[2]) for found in matches if found)

    def begin(self, plan: Edit, new_folders: list[str]) -> Step:
        archive = io.BytesIO()
        header = {
            "summary": plan.summary,
            "moves": list(plan.moves),
            "paths": [change.path for change in plan.changes],
            "folders": new_folders,
            "snapshots": plan.snapshots,
        }
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            zipped.writestr("step.json", json.dumps(header))
            for index, change in enumerate(plan.changes):
                for side, data in (("before", change.before), ("after", change.after)):
                    if data is not None:
                        zipped.writestr(f"{index}.{side}", data)
        step = Step(max((step.number for step in self.steps()), default=0) + 1, DOING)
        make_state_folder(self._folder)
        atomic.replace(self._locate(step), archive.getvalue(), private=True)
        return step

    def read(self, step: Step) -> tuple[Edit, list[str]]:
        """The plan, and the folders that it created."""
        header, members = self._open(step, whole=True)
        sides = [
            (members.get(f"{n}.before"), members.get(f"{n}.after"))
            for n in range(len(header["paths"]))
        ]
        changes = tuple(
            Change(path, *pair) for path, pair in zip(header["paths"], sides, strict=True)
        )
        moves = (
            header["moves"] if "moves" in header else filter(None, [header["move"]])
        )  # as 0.1 wrote it
        return Edit(header["summary"], changes, Moves(moves)), header["folders"]

    def snapshots(self) -> set[str]:
        """The digests whose text the steps would want again if they were undone."""
        return {
            digest
            for step in self.steps()
            for digest in self._open(step, whole=False)[0]["snapshots"]
        }

    def mark(self, step: Step, status: str) -> Step:
        marked = Step(step.number, status)
        atomic.rename(self._locate(step), self._locate(marked))
        return marked

    def drop(self, step: Step) -> None:
        atomic.discard(self._locate(step))

    def trim(self) -> None:
        """The newest step stays, whatever its size."""
        size, expired = 0, []
        for age, step in enumerate(reversed(self.steps())):
            status = os.stat(self._locate(step))
            size, days = size + status.st_size, (time.time() - status.st_mtime) / 86_400
            if age and (size > MOST_BYTES or (age >= KEPT_STEPS and days > KEPT_DAYS)):
                expired.append(step)
        if expired:
            atomic.replace(
                self._expired, self.summary(expired[0]).encode("utf-8", "replace"), private=True
            )
        for step in expired:
            self.drop(step)

    def summary(self, step: Step) -> str:
        return str(self._open(step, whole=False)[0]["summary"])

    def last_expired(self) -> str:
        """What the newest step that was dropped had done."""
        with suppress(OSError), open(self._expired, encoding="utf-8", errors="replace") as file:
            return file.read()
        return ""

    def _open(self, step: Step, *, whole: bool) -> tuple[dict[str, Any], dict[str, bytes]]:
        try:
            with zipfile.ZipFile(self._locate(step)) as zipped:
                members = {name: zipped.read(name) for name in zipped.namelist()} if whole else {}
                return json.loads(zipped.read("step.json")), members
        except (
            zipfile.BadZipFile,
            zlib.error,
            KeyError,
            ValueError,
            EOFError,
            NotImplementedError,
        ):
            raise StateError(
                f"{self._locate(step)}: this undo step is damaged; delete it to go on"
            ) from None

    def _locate(self, step: Step) -> str:
        return os.path.join(self._folder, f"{step.number:06}.{step.status}")
