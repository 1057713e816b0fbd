"""The line at the bottom of the screen that says what a command did."""

from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

_SUCCESS_SECONDS = 4
_ERROR_SECONDS = 12


class MessageLine(Static):
    """Shows one message for a few seconds. Unlike Textual's toasts, it never covers a diff."""

    def __init__(self) -> None:
        super().__init__(id="message")
        self._hide_timer: Timer | None = None

    def show_message(self, message: str, *, is_error: bool) -> None:
        """Replace the message, and start the time for which it shows."""
        self.update(Content(message))
        self.set_classes("-error" if is_error else "-success")
        if self._hide_timer:
            self._hide_timer.stop()
        seconds = _ERROR_SECONDS if is_error else _SUCCESS_SECONDS
        self._hide_timer = self.set_timer(seconds, self._hide)

    def hide_unless_error(self) -> None:
        """Hide a message of success early. An error stays for its full time."""
        self.remove_class("-success")

    def _hide(self) -> None:
        self.set_classes("")
