"""Keeping the checklist up to date while a vault is being watched."""

from collections.abc import Callable

from vaultdag.checklist.debounce import Debouncer
from vaultdag.checklist.ticks import IsQuiet, plan_checklist
from vaultdag.errors import RefusedError
from vaultdag.reviews.queue import Freshness


class ChecklistKeeper:
    """Decides, after each change to a watched vault, whether the checklist must be written.

    Args:
        get_freshness: Returns the vault's freshness as it is now.
        write: Updates the checklist under the writer's lock, and then takes that write in.
        on_refusal: Is given the message of a write that was refused.
    """

    def __init__(
        self,
        get_freshness: Callable[[], Freshness],
        write: Callable[[IsQuiet | None], None],
        *,
        on_refusal: Callable[[str], None],
    ) -> None:
        self._get_freshness = get_freshness
        self._write = write
        self._on_refusal = on_refusal
        self._debouncer = Debouncer()

    def is_due(self) -> bool:
        """Return whether a line has waited long enough, so that a round should run now."""
        return self._debouncer.is_due()

    def cancel_waits(self) -> None:
        """Drop the lines that are waiting. Call it after an error, or they would stay due."""
        self._debouncer.cancel_waits()

    def run_round(self, *, without_waiting: bool = False) -> None:
        """Record any new ticks, and add a line for each note whose inputs have been quiet.

        With `without_waiting`, as when watching begins, every ready note gets its line at once.
        """
        is_quiet = None if without_waiting else self._debouncer.poll
        added: set[str] = set()
        try:
            if self._needs_writing(is_quiet):
                added = {path for path in self._list_queued() if self._debouncer.has_waited(path)}
                self._write(is_quiet)
        except RefusedError as error:
            self._on_refusal(str(error))
            self.cancel_waits()
        self._debouncer.end_round(added, self._list_queued())

    def _needs_writing(self, is_quiet: IsQuiet | None) -> bool:
        """Return whether the vault has a checklist, and updating it would change anything.

        This plans without the lock. So the round that a write sets off finds nothing to do, takes
        no lock, and sets off no further round.
        """
        freshness = self._get_freshness()
        if not freshness.tracker.index.config.checklist:
            return False
        edit, _ = plan_checklist(freshness, is_quiet)
        return bool(edit)

    def _list_queued(self) -> set[str]:
        """Return the paths of the notes in the review queue."""
        return {item.path for item in self._get_freshness().queue.nodes}
