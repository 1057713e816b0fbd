"""The one writer. Every change to a vault is checked, journalled and then made here."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from vaultdag.errors import RefusedError, StateError, VaultdagError, describe_os_error
from vaultdag.sources.discovery import is_under
from vaultdag.sources.local_folders import journal_folder_of
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.file_names import TRASH
from vaultdag.write.disk import Disk
from vaultdag.write.edit import Change, Edit
from vaultdag.write.journal import (
    KEPT_DAYS,
    KEPT_STEPS,
    MOST_BYTES,
    Journal,
    Status,
    Step,
    StepContents,
)
from vaultdag.write.lock import locked

# Tells git to merge the state files by keeping the lines of both sides.
_GITATTRIBUTES = Change(f"{STATE_FOLDER}/.gitattributes", None, b"*.jsonl merge=union\n")
_MEGABYTE = 1024 * 1024


class Writer:
    """Commits plans to one vault, and undoes them.

    Get one from `writing`, and plan inside that block, so that no other writer comes between.
    `notify` is given a message for the user when an interrupted write is recovered.
    """

    def __init__(self, root: str, notify: Callable[[str], None], *, is_dry: bool = False) -> None:
        self.is_dry = is_dry
        self.journal = Journal(journal_folder_of(root))
        self.touched: set[str] = set()  # the paths that it has written or moved
        self._root = root
        self._disk = Disk(root)
        self._notify = notify
        self._undone_by_recovery: Edit | None = None  # which leaves `undo` nothing more to do

    def commit(self, plan: Edit) -> None:
        """Write all of a plan as one step, or raise RefusedError and write none of it.

        It does nothing in a dry run. It may add a `.gitattributes` to the plan.
        """
        if not plan or self.is_dry:
            return
        plan = self._add_gitattributes(plan)
        self._disk.check(
            plan, if_changed="changed while vaultdag was working, so nothing was written; try again"
        )
        new_folders = self._disk.list_missing_folders(plan)
        trashed = {
            move.new: self._disk.hash_contents(move.old)
            for move in plan.moves
            if is_under(move.new, TRASH)
        }
        step = self.journal.begin(StepContents(plan, new_folders, trashed))
        self._apply(plan, after_rollback=lambda: self._forget(step, new_folders))
        self.journal.set_status(step, Status.DONE)
        self.journal.delete_expired()

    def undo(self) -> Edit:
        """Undo the last step, and return the plan that it had carried out.

        Raise RefusedError if there is none, or if its files have changed since. If recovery
        has just undone an interrupted step, return that step's plan and undo nothing more.
        """
        if self._undone_by_recovery is not None:
            return self._undone_by_recovery
        last_step = self._require_last_step()
        plan, new_folders, trashed = self.journal.read(last_step)
        self._refuse_if_trash_changed(plan, trashed)
        backwards = plan.reversed()
        self._disk.check(
            backwards, if_changed=f'has changed since "{plan.summary}", and undoing would lose that'
        )
        step = self.journal.set_status(last_step, Status.UNDOING)
        self._apply(backwards, after_rollback=lambda: self.journal.set_status(step, Status.DONE))
        self._forget(step, new_folders)
        return plan

    def recover(self) -> None:
        """Roll back what a killed process was writing or undoing, unless it had done all of it."""
        for step in self.journal.list_steps():
            if step.status is not Status.DONE:
                self._recover_step(step)

    def _recover_step(self, step: Step) -> None:
        """Leave an interrupted step wholly done or wholly undone, and tell the user which."""
        plan, new_folders, _ = self.journal.read(step)
        was_undoing = step.status is Status.UNDOING
        attempt = plan.reversed() if was_undoing else plan
        is_finished = self._disk.is_applied(attempt)
        left_alone = [] if is_finished else self._disk.roll_back(attempt)

        is_undone = is_finished if was_undoing else not is_finished
        if is_undone:
            self._forget(step, new_folders)
            self._undone_by_recovery = plan
        else:
            self.journal.set_status(step, Status.DONE)

        outcome = "finished" if is_finished else "rolled back"
        summary = f"undo of {plan.summary}" if was_undoing else plan.summary
        self._notify(f"{outcome} an interrupted write ({summary}){_format_left_alone(left_alone)}")

    def _refuse_if_trash_changed(self, plan: Edit, trashed: dict[str, str]) -> None:
        """Raise RefusedError unless the trash still holds just what a plan put there.

        Once the trash has been emptied, another file of the same name can take that place.
        """
        for path, expected in trashed.items():
            if self._disk.hash_contents(path) != expected:
                raise RefusedError(
                    f'{path} is no longer what "{plan.summary}" put in the trash, '
                    "so nothing was restored"
                )

    def _add_gitattributes(self, plan: Edit) -> Edit:
        """Return the plan, made to create .vaultdag/.gitattributes too if it needs that file."""
        writes_state = any(change.is_shared_state for change in plan.changes)
        if not writes_state or os.path.lexists(os.path.join(self._root, _GITATTRIBUTES.path)):
            return plan
        return replace(plan, changes=(*plan.changes, _GITATTRIBUTES))

    def _require_last_step(self) -> Step:
        """Return the journal's newest step. Raise RefusedError, saying why, if it has none."""
        steps = self.journal.list_steps()
        if steps:
            return steps[-1]
        expired = self.journal.read_expired_summary()
        if not expired:
            raise RefusedError("there is nothing to undo")
        raise RefusedError(
            f'"{expired}" has expired and cannot be undone; '
            f"{KEPT_STEPS} steps or {KEPT_DAYS} days are kept, within {MOST_BYTES // _MEGABYTE} MB"
        )

    def _apply(self, plan: Edit, after_rollback: Callable[[], object]) -> None:
        """Carry out a plan. If that fails or is interrupted, roll it back and raise the error.

        `after_rollback` then puts the journal back as it was.
        """
        self.touched.update(change.path for change in plan.changes)
        for move in plan.moves:
            self.touched.update((move.old, move.new))
        try:
            self._disk.apply(plan)
        except KeyboardInterrupt:
            self._try_to_roll_back(plan, after_rollback)
            raise
        except RefusedError as error:
            left_alone = self._try_to_roll_back(plan, after_rollback)
            raise RefusedError(f"{error}; {_describe_rollback(error, left_alone)}") from None

    def _try_to_roll_back(
        self, plan: Edit, after_rollback: Callable[[], object]
    ) -> list[str] | None:
        """Roll back a plan. Return the paths that were left alone, or None if this failed too."""
        try:
            left_alone = self._disk.roll_back(plan)
            after_rollback()
        except (VaultdagError, OSError):
            return None
        return left_alone

    def _forget(self, step: Step, new_folders: list[str]) -> None:
        """Delete a step that has been undone, and those of its new folders that are empty."""
        self._disk.remove_if_empty(new_folders)
        self.journal.delete(step)


def _describe_rollback(error: RefusedError, left_alone: list[str] | None) -> str:
    """Return the words that say how the rollback after an error went. None means that it failed."""
    if left_alone is None:
        return "the next command that writes will roll it back"
    not_yet_named = [path for path in left_alone if not str(error).startswith(f"{path} ")]
    if not not_yet_named:
        return "nothing was changed"
    return f"the rest was rolled back{_format_left_alone(not_yet_named)}"


def _format_left_alone(paths: list[str]) -> str:
    """Return a clause that names the files which a rollback left alone, or nothing if none."""
    if not paths:
        return ""
    return f"; edited meanwhile, and so left with links to check: {', '.join(paths)}"


def find_interrupted_write(root: str) -> str | None:
    """Return the summary of what a killed process was writing to a vault, if anything.

    While another process holds the lock, an unfinished step is its own, and so does not count.
    """
    journal = Journal(journal_folder_of(root))
    with suppress(StateError, OSError), locked(root, wait=False):
        for step in journal.list_steps():
            if step.status is not Status.DONE:
                return journal.read_summary(step)
    return None


@contextmanager
def writing(root: str, notify: Callable[[str], None], *, dry_run: bool = False) -> Iterator[Writer]:
    """Lock a vault, recover any interrupted write, and yield its writer.

    A dry run takes no lock, and its writer commits nothing.
    """
    if dry_run:
        yield Writer(root, notify, is_dry=True)
        return
    with locked(root):
        writer = Writer(root, notify)
        try:
            writer.recover()
            yield writer
        except OSError as error:
            file = error.filename or "the undo journal"
            raise StateError(f"cannot write {file}: {describe_os_error(error)}") from None
