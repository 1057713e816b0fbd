"""The diffs in the detail pane: how the inputs of a note, or of several, have changed."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich.text import Text

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import Run, RunKind, word_diff
from vaultdag.freshness.states import State
from vaultdag.text import format_count, format_list
from vaultdag.tui.listing import shorten_path
from vaultdag.tui.page import QUOTE_BAR, Page
from vaultdag.tui.palette import Palette, to_safe_text

Passage = list[Run]  # a stretch of a diff: unchanged, removed and added words

_MAX_DIFF_LINES = 3000
_MAX_RUN_CHARACTERS = 8000
_MAX_NOTES_NAMED = 6


def add_group_changes(page: Page, paths: Sequence[str]) -> None:
    """Add the changes behind several notes, each once however many of them it affects.

    A note whose changes do not fit gets no token, and so is left out of the review.
    """
    freshness = page.board.reviews.freshness
    assert freshness is not None, "without reviews there is no queue, and so no group"
    names = format_list([shorten_path(path) for path in paths], _MAX_NOTES_NAMED)
    page.add_quiet(f"The changes behind {names}")

    shown: set[Cause] = set()
    items = freshness.describe(list(paths), with_diffs=True, with_pending=True)
    for number, item in enumerate(items):
        unshown = [cause for cause in item.causes if cause not in shown]
        if unshown and page.line_count > _MAX_DIFF_LINES:
            rest = format_count(len(paths) - number, "note")
            page.add(Text(f"… {rest} more, left for now", page.palette.warning))
            return
        if item.state != State.NEW:
            add_changes(page, unshown, must_be_seen=True)
        shown.update(unshown)
        page.detail.seen_tokens[item.path] = freshness.seen_token_of(item.path)


def add_changes(
    page: Page, causes: Sequence[Cause], *, must_be_seen: bool, title_prefix: str = ""
) -> None:
    """Add a heading and a diff for each cause, up to a limit on the lines of all the diffs.

    With `must_be_seen`, a review waits until the start of each diff has been on screen.
    """
    line_limit = page.line_count + _MAX_DIFF_LINES
    for number, cause in enumerate(causes):
        page.detail.diff += cause.diff
        # The first change follows the page's opening line directly, to save room.
        is_spaced = number > 0 or bool(title_prefix) or page.line_count > 1
        page.add_heading(title_prefix + cause.text, is_spaced=is_spaced)

        diff_start = page.line_count
        room = max(0, line_limit - diff_start)
        for line in islice(_render_diffs(cause, page.palette), room):
            page.add(line, prefix=Text(QUOTE_BAR, page.palette.quiet))
        if must_be_seen and page.line_count > diff_start:
            page.detail.diff_starts.append(diff_start)
        if cause.diffs and page.line_count >= line_limit:
            page.add(Text("… there is more; `vaultdag why` prints it all", page.palette.warning))


def _render_diffs(cause: Cause, palette: Palette) -> Iterator[Text]:
    """Yield the non-empty lines of a cause's diffs, naming each file if there are several."""
    styles = {RunKind.OLD: palette.removed, RunKind.NEW: palette.added, RunKind.NOTE: palette.quiet}
    for file_diff in cause.diffs:
        if len(cause.diffs) > 1:
            yield to_safe_text(file_diff.path, palette.quiet)
        for passage in _trim_context(list(word_diff(file_diff.text))):
            runs = [
                to_safe_text(_cut_middle(run.text), styles.get(run.kind, "")) for run in passage
            ]
            for line in Text.assemble(*runs).split():
                if line:
                    yield line


def _trim_context(passages: list[Passage]) -> list[Passage]:
    """Keep the changed passages, one on each side of them, and the diff's own remarks.

    With so little context, even a small pane opens on the change itself.
    """
    kept: set[int] = set()
    for number, passage in enumerate(passages):
        if any(run.kind in (RunKind.OLD, RunKind.NEW) for run in passage):
            kept.update((number - 1, number, number + 1))
        elif passage and passage[0].kind == RunKind.NOTE:
            kept.add(number)
    return [passage for number, passage in enumerate(passages) if number in kept]


def _cut_middle(text: str) -> str:
    """Replace the middle of a very long text with the number of characters left out."""
    left_out = len(text) - _MAX_RUN_CHARACTERS
    if left_out <= 0:
        return text
    half = _MAX_RUN_CHARACTERS // 2
    return f"{text[:half]} … {left_out:,} characters … {text[-half:]}"
