"""The part of the app that reads, writes and watches the vault, all on background threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from threading import Event, Lock, Thread, get_ident

from textual import work
from textual.screen import Screen

from vaultdag.errors import VaultdagError
from vaultdag.garbage_collector import collect_if_due, collector_paused
from vaultdag.text import make_printable
from vaultdag.tui.board import Board, build_board, rank_board
from vaultdag.tui.browser import Browser, TabContents
from vaultdag.tui.keys import KeyQueueApp
from vaultdag.tui.tab_rows import ListingBuilder
from vaultdag.tui.tabs import Arrangement, TabName
from vaultdag.workspace import LiveWorkspace, Workspace

Write = Callable[[], str]  # changes the vault, and returns a message that says what it did

_IDLE_SECONDS = 3  # After this long with no key, a garbage collection is unlikely to be noticed.
_RETRY_SECONDS = 1  # between attempts to open a vault whose settings are broken
_WATCHER_EXIT_SECONDS = 1


class _QuitError(Exception):
    """Raised from the progress callback to end a long read, once the user has quit."""


class _RankingPausedError(Exception):
    """Raised from a checkpoint to end the scoring of notes, when something else should go first."""


class LiveApp(KeyQueueApp):
    """An app that keeps its browser up to date with a vault.

    Once it runs, it takes over the workspace's notices and progress reports. With `watch`, it
    also refreshes whenever a file changes.
    """

    def __init__(self, workspace: Workspace, *, watch: bool = True) -> None:
        super().__init__()
        self.browser = Browser()
        self.job_count = 0  # of writes and rearrangements, which the next command must wait for
        self._given_workspace = workspace
        self._watcher = Thread(target=self._watch_disk, daemon=True) if watch else None
        self._has_quit = Event()
        # Only the thread that holds this lock may change the attributes below it.
        self._workspace_lock = Lock()
        self._live_workspace: LiveWorkspace | None = None  # None until the vault has been read
        self._board: Board | None = None  # the latest, which the browser may not have yet
        self._listing_builder = ListingBuilder(self._checkpoint)
        self._day_of_last_update = date.today()
        self._has_refresh_failed = False
        self._yielding_thread_id: int | None = None

    @property
    def workspace(self) -> Workspace:
        """The workspace to write through: the live one, once the vault has been read."""
        return self._live_workspace or self._given_workspace

    @property
    def board(self) -> Board:
        """The board that is on screen. `check_action` lets no command use it before it exists."""
        assert self.browser.board is not None
        return self.browser.board

    def get_default_screen(self) -> Screen[None]:
        return self.browser

    def on_mount(self) -> None:
        self.set_interval(_IDLE_SECONDS, self._collect_garbage)

    def on_ready(self) -> None:
        """Start reading the vault, now that the first frame has been drawn."""
        workspace = self._given_workspace
        workspace.workers = workspace.workers._replace(progress=self._report_progress)
        workspace.notify = self.say
        self.reload()

    def on_unmount(self) -> None:
        """Tell the background threads to stop, and give the watcher a moment to do so."""
        self._has_quit.set()
        if self._watcher and self._watcher.is_alive():
            self._watcher.join(_WATCHER_EXIT_SECONDS)

    def say(self, message: str, *, is_error: bool = False) -> None:
        """Show a message at the bottom of the screen. Any thread may call this."""
        show_message = self.browser.message_line.show_message
        self.browser.call_later(show_message, make_printable(message), is_error=is_error)

    @work(thread=True, group="reload")
    def reload(self, paths: list[str] | None = None) -> None:
        """Start reading these paths again, or else the whole vault, and show any change."""
        with self._workspace_lock, suppress(_QuitError):
            if self._board is None:
                # The first read makes most of the objects that the app will ever have. Keeping
                # them out of later collections is what makes those short.
                with collector_paused(keep=True):
                    self._refresh_board(paths)
            else:
                with self._yielding_to_keys():
                    self._refresh_board(paths, only_if_changed=True)
        self.call_later(self._rank)

    def start_write(self, write: Write, *, moves_cursor: bool = False) -> None:
        """Start a write on a thread, then show its message or its error, and refresh.

        With `moves_cursor`, the cursor then goes to the next piece of work.
        """

        def write_and_refresh() -> None:
            try:
                message = write()
            except VaultdagError as error:
                self.say(str(error), is_error=True)
                self.browser.call_later(self.browser.recover_from_refusal)
                with self._yielding_to_keys():
                    self._refresh_board(paths=None)
            else:
                self.say(message)
                with self._yielding_to_keys():
                    # The workspace knows which files it wrote.
                    self._refresh_board(paths=[], moves_cursor=moves_cursor)

        self._start_job(write_and_refresh)

    def rearrange(self, arrangement: Arrangement) -> None:
        """Sort or group a tab in another way, and start making its rows again."""
        previous = self.browser.arrangements[arrangement.tab]
        self.browser.arrangements[arrangement.tab] = arrangement
        is_queue = arrangement.tab is TabName.QUEUE
        # A queue that is grouped in another way has other rows, so it starts again from the top.
        moves_cursor = is_queue and arrangement.is_grouped != previous.is_grouped
        self._start_job(
            partial(self._send_board_to_browser, moves_cursor=moves_cursor, reorders_all=is_queue)
        )

    def _start_job(self, job: Callable[[], None]) -> None:
        """Run a job on a thread. It is counted until the browser has been given its results."""

        def run() -> None:
            with self._workspace_lock, suppress(_QuitError):
                job()
            self.browser.call_later(finish)

        def finish() -> None:
            self.job_count -= 1
            self._rank()

        self.job_count += 1
        self.run_worker(run, thread=True, group="job")

    @work(thread=True, group="rank")
    def _rank(self) -> None:
        """Start scoring the stale notes, if the board lacks their scores, and show the new order.

        It gives way to any job, whose end starts it again.
        """

        def checkpoint() -> None:
            self._checkpoint()
            if self.job_count > 0 or self._has_quit.is_set():
                raise _RankingPausedError

        with self._workspace_lock, suppress(_RankingPausedError):
            workspace = self._live_workspace
            if workspace is None or self._board is None or self._board.reviews.is_ranked:
                return
            if self._has_refresh_failed:  # The board is then older than the workspace.
                return
            try:
                with self._yielding_to_keys():
                    self._board = rank_board(workspace, self._board, checkpoint)
            except VaultdagError as error:
                self.say(str(error), is_error=True)
                return
            if self.browser.queue_cursor.is_in_use:
                with self._yielding_to_keys():
                    self._send_board_to_browser()
            else:
                # This must not wait for keys, or it would undo the first moves of the cursor.
                self._send_board_to_browser(moves_cursor=True)

    def _refresh_board(
        self, paths: list[str] | None, *, moves_cursor: bool = False, only_if_changed: bool = False
    ) -> None:
        """Catch up with these paths, or with None the whole vault, and show a new board.

        After an error, such as a half-typed vaultdag.toml, what is on screen stays.
        """
        try:
            self._checkpoint()
            workspace = self._live_workspace
            if workspace is None:
                workspace = self._open_workspace()
            else:
                has_changed = self._update_workspace(workspace, paths)
                if only_if_changed and not has_changed and not self._has_refresh_failed:
                    return
            self._checkpoint()
            self._board = build_board(workspace, self._board, self._checkpoint)
        except VaultdagError as error:
            self._has_refresh_failed = True
            if self._board is None:
                self.browser.call_later(self.browser.show_load_error, make_printable(str(error)))
            else:
                self.say(str(error), is_error=True)
        else:
            self._has_refresh_failed = False
            self._send_board_to_browser(moves_cursor=moves_cursor)

    def _open_workspace(self) -> LiveWorkspace:
        """Read the vault into memory, and start the watcher even if that fails."""
        # Preloading the index and setting up the watch would each stall a key if they came later.
        try:
            self._live_workspace = self._given_workspace.live()
            self._live_workspace.index.preload()
            return self._live_workspace
        finally:
            self._start_watcher_once()

    def _update_workspace(self, workspace: LiveWorkspace, paths: list[str] | None) -> bool:
        """Read paths again. Return whether a file changed, or the date, which makes notes due."""
        delta = workspace.update(paths)
        today = date.today()
        is_new_day = today != self._day_of_last_update
        self._day_of_last_update = today
        return bool(delta) or is_new_day

    def _send_board_to_browser(
        self, *, moves_cursor: bool = False, reorders_all: bool = False
    ) -> None:
        """Make and filter each tab's rows from the latest board, and have the browser show them.

        Unless it `reorders_all`, new scores move only the queue's rows that are below the cursor.
        """
        board = self._board
        if board is None:
            return
        browser = self.browser
        kept_ids = []
        if not reorders_all:
            kept_ids = browser.queue_cursor.list_ids_to_keep(moves_cursor=moves_cursor)
        contents = {}
        for tab in TabName:
            listing = self._listing_builder.build(board, browser.arrangements[tab], kept_ids)
            query = browser.lists[tab].typed_query
            contents[tab] = TabContents(listing, query, listing.filter(query, self._checkpoint))
        self._checkpoint()
        browser.call_later(browser.show_board, board, contents, moves_cursor=moves_cursor)

    @contextmanager
    def _yielding_to_keys(self) -> Iterator[None]:
        """Make this thread stand still at each checkpoint in the block, while keys are answered."""
        self._yielding_thread_id = get_ident()
        try:
            yield
        finally:
            self._yielding_thread_id = None

    def _checkpoint(self) -> None:
        """Sleep while a key is answered, if this thread is refreshing.

        Other threads pass straight through. They are writing, sorting or laying out a detail,
        which is what the key asked for.
        """
        if get_ident() == self._yielding_thread_id:
            self.sleep_while_keys_are_answered()

    def _report_progress(self, done: int, total: int, _task: str) -> None:
        """Move the progress bar between batches of files. It is a checkpoint too.

        Raise `_QuitError` if the user has quit, unless a write must still finish.
        """
        if self._has_quit.is_set() and self.job_count == 0:
            raise _QuitError
        self.browser.call_later(self.browser.show_progress, done, total)
        self._checkpoint()

    def _start_watcher_once(self) -> None:
        """Start the thread that watches the disk, if there is one and it has never run."""
        if self._watcher and self._watcher.ident is None and not self._has_quit.is_set():
            self._watcher.start()

    def _watch_disk(self) -> None:
        """Reload whenever files change, until the user quits."""
        while self._live_workspace is None:  # Try again until its settings have been fixed.
            if self._has_quit.wait(_RETRY_SECONDS):
                return
            self.call_later(self.reload)
        for paths in self._live_workspace.watch(self._has_quit):
            self.call_later(self.reload, paths)

    def _collect_garbage(self) -> None:
        """Collect garbage if it is due. `vaultdag tui` has turned automatic collections off."""
        collect_if_due(is_at_rest=self.seconds_since_key > _IDLE_SECONDS)
