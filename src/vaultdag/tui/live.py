"""The part of the app that reads the vault, writes to it and follows the disk, all off the UI's thread."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread

from textual import work
from textual.app import App
from textual.content import Content
from textual.screen import Screen

from vaultdag.errors import VaultdagError
from vaultdag.text import printable
from vaultdag.tui.browser import Browser
from vaultdag.tui.listing import board_of
from vaultdag.workspace import Workspace


class _QuitError(Exception):
    """Ends a long read when the user has left."""


class LiveApp(App[None]):
    def __init__(self, workspace: Workspace, *, watch: bool = True) -> None:
        super().__init__()
        self.workspace = workspace
        self.browser = Browser()
        self.is_writing = False
        workspace.workers = workspace.workers._replace(progress=self._progress)
        workspace.notify = self.say
        self._turn = Lock()  # reads and writes share the workspace's cache
        self._quit = Event()
        self._waiting: list[Callable[[], str]] = []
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
        severity, seconds = ("error", 8) if is_error else ("information", 2.5)
        self.call_later(self.clear_notifications)
        self.call_later(self.notify, printable(message), severity=severity, timeout=seconds, markup=False)

    @work(thread=True, group="reload")
    def reload(self, paths: list[str] | None = None) -> None:
        with self._turn, suppress(_QuitError):
            self._board(paths, to_first_ready=False)
        if self._watcher and self._watcher.ident is None and not self._quit.is_set():
            self._watcher.start()

    def write(self, action: Callable[[], str], *, to_first_ready: bool = False) -> None:
        """Run an action that returns what it did. One at a time, so that a key never acts on an old list."""
        if not self.is_writing:
            self.is_writing = True
            self._write(action, to_first_ready)

    def write_in_turn(self, action: Callable[[], str]) -> None:
        """For an action that needs no list. It waits for a write under way, and lapses if that fails."""
        if self.is_writing:
            self._waiting.append(action)
        else:
            self.write(action, to_first_ready=True)

    @work(thread=True, group="write")
    def _write(self, action: Callable[[], str], to_first_ready: bool) -> None:
        succeeded = False
        with self._turn, suppress(_QuitError):
            try:
                self.say(action())
                succeeded = True
            except VaultdagError as error:
                self.say(str(error), is_error=True)
            self._board(None, to_first_ready=to_first_ready and succeeded)
        self.browser.call_later(self._written, succeeded)

    def _written(self, succeeded: bool) -> None:
        self.is_writing = False
        if not succeeded:
            self._waiting.clear()
        elif self._waiting:
            self.write_in_turn(self._waiting.pop(0))

    def _board(self, paths: list[str] | None, *, to_first_ready: bool) -> None:
        browser = self.browser
        try:
            if self.workspace.is_open:
                self.workspace.update(paths)
            else:
                self.workspace = self.workspace.live()
            self.workspace.lint()
            board = board_of(self.workspace)
        except VaultdagError as error:  # a half-typed vaultdag.toml, say: what is on screen stays
            if browser.board is None:
                browser.call_later(browser.show_trouble, Content(printable(str(error))))
            else:
                self.say(str(error), is_error=True)
            return
        queries = [(name, rows.query_text) for name, rows in browser.lists.items()]
        filtered = {(name, query): board.listings[name].filtered(query) for name, query in queries}
        browser.call_later(browser.show, board, filtered, to_first_ready=to_first_ready)

    def _progress(self, done: int, total: int, _: str) -> None:
        if self._quit.is_set() and not self.is_writing:
            raise _QuitError
        self.browser.call_later(self.browser.show_progress, done, total)

    def _follow_disk(self) -> None:
        for paths in self.workspace.changes(self._quit) if self.workspace.is_open else ():
            self.call_later(self.reload, paths)
