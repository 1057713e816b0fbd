"""The part of the app that reads the vault, writes to it and follows the disk, all off the UI's thread."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from threading import Event, Lock, Thread

from textual import work
from textual.content import Content
from textual.screen import Screen

from vaultdag.errors import VaultdagError
from vaultdag.garbage_collector import collector_paused
from vaultdag.text import printable
from vaultdag.tui.board import Board, board_of
from vaultdag.tui.browser import Browser
from vaultdag.tui.keys import OrderlyApp
from vaultdag.tui.tabs import TABS, Lister
from vaultdag.workspace import Workspace


class _QuitError(Exception):
    """Ends a long read when the user has left."""


class LiveApp(OrderlyApp):
    def __init__(self, workspace: Workspace, *, watch: bool = True) -> None:
        super().__init__()
        self.workspace = workspace
        self.browser = Browser()
        self.jobs = 0  # writes and rearrangements under way, which the next command must wait for
        workspace.workers = workspace.workers._replace(progress=self._progress)
        workspace.notify = self.say
        self._turn = Lock()  # one index, and one thread at a time
        self._quit = Event()
        self._board: Board | None = None
        self._lister = Lister()
        self._day = date.today()
        self._watcher = Thread(target=self._follow_disk, daemon=True) if watch else None

    def get_default_screen(self) -> Screen[None]:
        return self.browser

    def on_ready(self) -> None:
        self.reload()

    def on_unmount(self) -> None:
        self._quit.set()
        if self._watcher and self._watcher.is_alive():
            self._watcher.join(1)

    def say(self, message: str, *, is_error: bool = False) -> None:
        self.browser.call_later(self.browser.say, printable(message), is_error=is_error)

    @work(thread=True, group="reload")
    def reload(self, paths: list[str] | None = None) -> None:
        with self._turn, suppress(_QuitError):
            manner = self.giving_way() if self._board else collector_paused(keep=True)
            with manner:
                self._refresh(paths, if_changed=True)

    def write(self, action: Callable[[], str], *, moves_on: bool = False) -> None:
        """Run an action that returns what it did."""

        def job() -> None:
            try:
                self.say(action())
                with self.giving_way():
                    self._refresh([], moves_on=moves_on)
            except VaultdagError as error:
                self.say(str(error), is_error=True)
                self.browser.call_later(self.browser.come_back)
                self._refresh(None)

        self._start(job)

    def rearrange(self) -> None:
        self._start(self._show)

    def _start(self, job: Callable[[], None]) -> None:
        def run() -> None:
            with self._turn, suppress(_QuitError):
                job()
            self.browser.call_later(finish)

        def finish() -> None:
            self.jobs -= 1

        self.jobs += 1
        self.run_worker(run, thread=True, group="job")

    def _refresh(
        self, paths: list[str] | None, *, moves_on: bool = False, if_changed: bool = False
    ) -> None:
        try:
            if self.workspace.is_open:
                delta, day, self._day = self.workspace.update(paths), self._day, date.today()
                if if_changed and self._board and not delta and day == self._day:
                    return
            else:
                self._open()
            self._board = board_of(self.workspace, self._board)
        except VaultdagError as error:  # a half-typed vaultdag.toml, say: what is on screen stays
            if self._board is None:
                self.browser.call_later(self.browser.show_trouble, Content(printable(str(error))))
            else:
                self.say(str(error), is_error=True)
        else:
            self._show(moves_on=moves_on)

    def _open(self) -> None:
        """Loading the largest rows, and setting up the watch, would each stall a key if they came later."""
        try:
            self.workspace = self.workspace.live()
            self.workspace.index.filed.whole()
        finally:
            if self._watcher and self._watcher.ident is None and not self._quit.is_set():
                self._watcher.start()

    def _show(self, *, moves_on: bool = False) -> None:
        if board := self._board:
            browser = self.browser
            listings = {
                tab: self._lister.listing(board, tab, browser.arrangements[tab]) for tab in TABS
            }
            queries = [(tab, rows.query_text) for tab, rows in browser.lists.items()]
            filtered = {(tab, query): listings[tab].filtered(query) for tab, query in queries}
            browser.call_later(browser.show, board, listings, filtered, moves_on=moves_on)

    def _progress(self, done: int, total: int, _: str) -> None:
        if self._quit.is_set() and not self.jobs:
            raise _QuitError
        self.browser.call_later(self.browser.show_progress, done, total)

    def _follow_disk(self) -> None:
        while not self.workspace.is_open and not self._quit.wait(
            1
        ):  # until its settings are mended
            self.call_later(self.reload)
        for paths in self.workspace.changes(self._quit) if self.workspace.is_open else ():
            self.call_later(self.reload, paths)
