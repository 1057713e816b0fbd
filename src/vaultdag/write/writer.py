"""The one writer. Every change to a vault is checked, journalled and then made here."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from vaultdag.errors import RefusedError, StateError, VaultdagError, reason
from vaultdag.sources.local_folders import state_folder
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.write.disk import Disk
from vaultdag.write.edit import Change, Edit
from vaultdag.write.journal import (
    DOING,
    DONE,
    KEPT_DAYS,
    KEPT_STEPS,
    MOST_BYTES,
    UNDOING,
    Journal,
    Step,
)
from vaultdag.write.lock import locked

_ATTRIBUTES = Change(f"{STATE_FOLDER}/.gitattributes", None, b"*.jsonl merge=union\n")


class Writer:
    """Use it through `writing`, and plan inside that block, so that no other writer comes between."""

    def __init__(self, root: str, notify: Callable[[str], None], *, is_dry: bool = False) -> None:
        self.is_dry = is_dry
        self.journal = Journal(os.path.join(state_folder(root), "journal"))
        self._root = root
        self._disk = Disk(root)
        self._notify = notify
        self.touched: set[str] = set()  # the paths that it has written or moved
        self._taken_back: Edit | None = None  # by recovery, which leaves an `undo` nothing to do

    def commit(self, plan: Edit) -> None:
        """All of the plan is written, or none of it."""
        if not plan or self.is_dry:
            return
        shares_state = any(change.is_shared_state for change in plan.changes)
        if shares_state and not os.path.lexists(os.path.join(self._root, _ATTRIBUTES.path)):
            plan = replace(plan, changes=(*plan.changes, _ATTRIBUTES))
        self._disk.check(
            plan, "changed while vaultdag was working, so nothing was written; try again"
        )
        folders = self._disk.missing_folders(plan)
        step = self.journal.begin(plan, folders)
        self._apply(plan, take_back=lambda: self._forget(step, folders))
        self.journal.mark(step, DONE)
        self.journal.trim()

    def undo(self) -> Edit:
        """Take back the last step, and say what it was."""
        if self._taken_back is not None:
            return self._taken_back
        steps = self.journal.steps()
        if not steps and (expired := self.journal.last_expired()):
            kept = f"{KEPT_STEPS} steps or {KEPT_DAYS} days are kept, within {MOST_BYTES >> 20} MB"
            raise RefusedError(f'"{expired}" has expired and cannot be undone; {kept}')
        if not steps:
            raise RefusedError("there is nothing to undo")
        plan, folders = self.journal.read(steps[-1])
        backwards = plan.reversed()
        self._disk.check(
            backwards, f'has changed since "{plan.summary}", and undoing would lose that'
        )
        step = self.journal.mark(steps[-1], UNDOING)
        self._apply(backwards, take_back=lambda: self.journal.mark(step, DONE))
        self._forget(step, folders)
        return plan

    def recover(self) -> None:
        """Roll back the step that a killed process left, unless it had done all of it."""
        for step in self.journal.steps():
            if step.status == DONE:
                continue
            plan, folders = self.journal.read(step)
            attempt = plan if step.status == DOING else plan.reversed()
            is_finished = self._disk.is_applied(attempt)
            left = [] if is_finished else self._disk.take_back(attempt)
            if is_finished == (step.status == DOING):
                self.journal.mark(step, DONE)
            else:
                self._forget(step, folders)
                self._taken_back = plan
            what = plan.summary if step.status == DOING else f"undo of {plan.summary}"
            outcome = "finished" if is_finished else "rolled back"
            self._notify(f"{outcome} an interrupted write ({what}){_named(left)}")

    def _apply(self, plan: Edit, take_back: Callable[[], object]) -> None:
        self.touched.update([change.path for change in plan.changes], *plan.moves)
        try:
            self._disk.apply(plan)
        except (RefusedError, KeyboardInterrupt) as error:
            outcome = "the next command that writes will roll it back"
            with suppress(VaultdagError, OSError):
                left = [
                    path
                    for path in self._disk.take_back(plan)
                    if not str(error).startswith(f"{path} ")
                ]
                take_back()
                outcome = (
                    f"the rest was rolled back{_named(left)}" if left else "nothing was changed"
                )
            if isinstance(error, KeyboardInterrupt):
                raise
            raise RefusedError(f"{error}; {outcome}") from None

    def _forget(self, step: Step, folders: list[str]) -> None:
        self._disk.remove_if_empty(folders)
        self.journal.drop(step)


def _named(left: list[str]) -> str:
    return f"; edited meanwhile, and so left with links to check: {', '.join(left)}" if left else ""


def interrupted(root: str) -> str:
    """What a killed process was writing, if no other is writing now."""
    journal = Journal(os.path.join(state_folder(root), "journal"))
    with suppress(StateError, OSError), locked(root, wait=False):
        return next((journal.summary(step) for step in journal.steps() if step.status != DONE), "")
    return ""


@contextmanager
def writing(root: str, notify: Callable[[str], None], *, dry_run: bool = False) -> Iterator[Writer]:
    if dry_run:
        yield Writer(root, notify, is_dry=True)  # which needs no lock
        return
    with locked(root):
        writer = Writer(root, notify)
        try:
            writer.recover()
            yield writer
        except OSError as error:
            file = error.filename or "the undo journal"
            raise StateError(f"cannot write {file}: {reason(error)}") from None
