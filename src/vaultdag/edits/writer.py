"""The one writer. Every change to a vault is checked, journalled and then made here."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from vaultdag.edits.disk import Disk
from vaultdag.edits.journal import DOING, DONE, UNDOING, Journal, Step
from vaultdag.edits.lock import locked
from vaultdag.edits.plan import Change, Plan
from vaultdag.errors import RefusedError, StateError, VaultdagError, reason
from vaultdag.text import listed
from vaultdag.vault.local import state_folder
from vaultdag.vault.records import FOLDER

_ATTRIBUTES = Change(f"{FOLDER}/.gitattributes", None, b"*.jsonl merge=union\n")


class Writer:
    """Use it through `writing`, and plan inside that block, so that no other writer comes between."""

    def __init__(self, root: str, notify: Callable[[str], None]) -> None:
        self.journal = Journal(os.path.join(state_folder(root), "journal"))
        self._root = root
        self._disk = Disk(root)
        self._notify = notify
        self._finished_undo: str | None = None

    def commit(self, plan: Plan) -> None:
        """All of the plan is written, or none of it."""
        if not plan:
            return
        shares_state = any(change.path.startswith(f"{FOLDER}/") for change in plan.changes)
        if shares_state and not os.path.lexists(os.path.join(self._root, _ATTRIBUTES.path)):
            plan = replace(plan, changes=(*plan.changes, _ATTRIBUTES))
        self._disk.check(plan, "changed while vaultdag was working, so nothing was written; try again")
        folders = self._disk.missing_folders(plan)
        step = self.journal.begin(plan, folders)
        self._apply(plan, take_back=lambda: self._forget(step, folders))
        self.journal.mark(step, DONE)
        self.journal.trim()

    def undo(self) -> str:
        """Take back the last step, and say what it was."""
        if self._finished_undo:
            return self._finished_undo
        steps = self.journal.steps()
        if not steps:
            raise RefusedError("there is nothing to undo")
        plan, folders = self.journal.read(steps[-1])
        backwards = plan.reversed()
        self._disk.check(backwards, f'has changed since "{plan.summary}", and undoing would lose that')
        step = self.journal.mark(steps[-1], UNDOING)
        self._apply(backwards, take_back=lambda: self.journal.mark(step, DONE))
        self._forget(step, folders)
        return plan.summary

    def recover(self) -> None:
        """Finish the step that a killed process left, or failing that, roll it back."""
        for step in self.journal.steps():
            if step.status == DONE:
                continue
            plan, folders = self.journal.read(step)
            is_done = step.status == DOING
            try:
                left = self._disk.apply(plan if is_done else plan.reversed(), strict=False)
                outcome = "finished"
            except RefusedError:
                is_done = not is_done
                left = self._disk.apply(plan if is_done else plan.reversed(), strict=False)
                outcome = "rolled back"
            if is_done:
                self.journal.mark(step, DONE)
            else:
                self._forget(step, folders)
                self._finished_undo = plan.summary
            what = plan.summary if step.status == DOING else f"undo of {plan.summary}"
            spared = f"; left as since edited: {listed(left)}" if left else ""
            self._notify(f"{outcome} an interrupted write ({what}){spared}")

    def _apply(self, plan: Plan, take_back: Callable[[], object]) -> None:
        try:
            self._disk.apply(plan, strict=True)
        except (RefusedError, KeyboardInterrupt) as error:
            outcome = "the next command that writes will finish or roll back the rest"
            with suppress(VaultdagError, OSError):
                self._disk.apply(plan.reversed(), strict=False)
                take_back()
                outcome = "nothing was changed"
            if isinstance(error, KeyboardInterrupt):
                raise
            raise RefusedError(f"{error}; {outcome}") from None

    def _forget(self, step: Step, folders: list[str]) -> None:
        self._disk.remove_if_empty(folders)
        self.journal.drop(step)


class DryWriter(Writer):
    """Takes no lock and writes nothing."""

    def commit(self, plan: Plan) -> None:
        pass


@contextmanager
def writing(root: str, notify: Callable[[str], None]) -> Iterator[Writer]:
    with locked(state_folder(root), "write"):
        writer = Writer(root, notify)
        try:
            writer.recover()
            yield writer
        except OSError as error:
            raise StateError(
                f"cannot write {error.filename or 'the undo journal'}: {reason(error)}"
            ) from None
