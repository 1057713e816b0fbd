"""The diffs in the detail pane: how the inputs of a note, or of several, have changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import Run, RunKind, cut_diff, word_diff
from vaultdag.freshness.states import State
from vaultdag.reports.change_text import describe_commit
from vaultdag.reports.columns import cut_end
from vaultdag.reviews.by_change import QueueChange, list_commits
from vaultdag.reviews.items import QueueItem
from vaultdag.text import format_count, format_list, make_printable
from vaultdag.tui.listing import shorten_path
from vaultdag.tui.page import QUOTE_BAR, Page
from vaultdag.tui.palette import Palette, to_safe_text
from vaultdag.workspace.triage import Approval

Stretch = list[Run]  # a part of a diff: unchanged, removed and added words

_MAX_DIFF_LINES = 3000
_MIN_DIFF_LINES = 10  # enough for a diff's header, its context and its first changed line
_MAX_LINE_CHARACTERS = 8000
_MAX_DIFF_CHARACTERS = 200_000  # of one file's diff, since its lines may be whole paragraphs
_MAX_NOTES_NAMED = 6
_MAX_COMMITS = 3


def offer_change_for_review(page: Page, change: QueueChange) -> None:
    """Show one input's change, and let `r` approve it for each note whose diff of it is shown.

    There is one diff for each version of the input that its stale readers last saw.
    """
    notes = format_count(len(change.items), "note")
    page.add_quiet(f"r approves this change for {notes}. Their other changes stay.")
    _add_commits(page, change)
    items = []
    for item in page.board.freshness.describe(change.notes, with_diffs=True):
        causes = tuple(cause for cause in item.causes if cause.input == change.input)
        items.append(replace(item, causes=causes))
    for item in _add_distinct_changes(page, items):
        page.detail.seen_tokens[Approval(item.path, change.input)] = change.seen


def offer_group_for_review(page: Page, paths: Sequence[str]) -> None:
    """Show the changes behind several notes, and let `r` review each whose changes are shown."""
    freshness = page.board.freshness
    names = format_list([shorten_path(path) for path in paths], _MAX_NOTES_NAMED)
    page.add_quiet(f"The changes behind {names}")
    items = freshness.describe(list(paths), with_diffs=True, with_pending=True)
    for item in _add_distinct_changes(page, items):
        page.detail.seen_tokens[Approval(item.path)] = freshness.seen_token_of(item.path)


def add_causes(
    page: Page, causes: Sequence[Cause], *, must_be_seen: bool, title_prefix: str = ""
) -> None:
    """Add a heading and a diff for each cause, up to a limit on the lines of all the diffs.

    The whole diffs also go into `page.detail.diff`, for the editor. With `must_be_seen`, a
    review waits until the first changed words of each have been on screen.
    """
    line_limit = page.line_count + _MAX_DIFF_LINES
    opens_a_change = page.detail.row.change is not None and not page.detail.diff
    for number, cause in enumerate(causes):
        page.detail.diff += cause.diff
        # The first change follows the page's opening lines or its passages directly, to save room.
        follows_directly = page.line_count == 1 or bool(page.detail.passages) or opens_a_change
        is_spaced = number > 0 or bool(title_prefix) or not follows_directly
        title = title_prefix + cause.text
        if len(causes) > 1 and not title_prefix:
            title += _name_passages(page, cause)
        page.add_heading(title, is_spaced=is_spaced)
        start = page.line_count
        is_whole = _add_diffs(page, cause, line_limit)
        if must_be_seen and cause.diffs:
            page.detail.diff_starts.append(_find_first_change(page, start))
        if not is_whole:
            page.add(Text("… there is more; `vaultdag why` prints it all", page.palette.warning))


def _add_commits(page: Page, change: QueueChange) -> None:
    """Add one line for each of the latest commits behind a change, and count the others."""
    commits = list_commits(page.board.freshness, change)
    for commit in commits[:_MAX_COMMITS]:
        page.add_quiet(cut_end(make_printable(describe_commit(commit)), page.width))
    if len(commits) > _MAX_COMMITS:
        page.add_quiet(f"and {format_count(len(commits) - _MAX_COMMITS, 'earlier commit')}")


def _add_distinct_changes(page: Page, items: list[QueueItem]) -> list[QueueItem]:
    """Add each of the items' changes once, until the page is full, and return the items covered.

    The last diff may be cut short, and the page then says so. A new note has no diff to add.
    """
    shown: set[Cause] = set()
    for number, item in enumerate(items):
        unshown = [cause for cause in item.causes if cause not in shown]
        if unshown and page.line_count > _MAX_DIFF_LINES:
            rest = format_count(len(items) - number, "note")
            page.add(Text(f"… {rest} more, not shown", page.palette.warning))
            return items[:number]
        if item.state != State.NEW:
            add_causes(page, unshown, must_be_seen=True)
        shown.update(unshown)
    return items


def _name_passages(page: Page, cause: Cause) -> str:
    """Return the end of a cause's heading, with the lines of the passages that it affects."""
    passages = page.detail.passages.values()
    lines = [str(passage.line) for passage in passages if passage.input == cause.input]
    if not lines:
        return ""
    return f" · {'line' if len(lines) == 1 else 'lines'} {', '.join(lines)}"


def _find_first_change(page: Page, start: int) -> int:
    """Return the first line from `start` on with removed or added words, or else `start`."""
    styles = (page.palette.removed, page.palette.added)
    for number in range(start, page.line_count):
        if any(segment.style in styles for segment in page.detail.lines[number]):
            return number
    return min(start, page.line_count - 1)  # the heading, if the diff has no visible text


def _add_diffs(page: Page, cause: Cause, line_limit: int) -> bool:
    """Add a cause's diffs, naming each file if there are several. Return whether all fitted."""
    bar = Text(QUOTE_BAR, page.palette.quiet)
    for file_diff in cause.diffs:
        room = line_limit - page.line_count
        if room <= 0:
            return False
        if len(cause.diffs) > 1:
            page.add(to_safe_text(file_diff.path, page.palette.quiet), prefix=bar)
        if len(file_diff.text) > _MAX_DIFF_CHARACTERS:
            room = min(room, file_diff.text.count("\n", 0, _MAX_DIFF_CHARACTERS))
        cut = cut_diff(file_diff.text, max(room, _MIN_DIFF_LINES))
        for line in _render_diff(cut.text, page.palette):
            page.add(line, prefix=bar)
        if cut.left_out:
            return False
    return True


def _render_diff(diff: str, palette: Palette) -> Iterator[Text]:
    """Yield the non-empty lines of one file's diff, with old and new words side by side."""
    styles = {RunKind.OLD: palette.removed, RunKind.NEW: palette.added, RunKind.NOTE: palette.quiet}
    for stretch in _trim_context(list(word_diff(diff))):
        runs = []
        for run in stretch:
            text = "\n".join(_cut_middle(line) for line in run.text.split("\n"))
            runs.append(to_safe_text(text, styles.get(run.kind, "")))
        for line in Text.assemble(*runs).split():
            if line:
                yield line


def _trim_context(stretches: list[Stretch]) -> list[Stretch]:
    """Keep the changed stretches, one on each side of them, and the diff's own remarks.

    With so little context, even a small pane opens on the change itself.
    """
    kept: set[int] = set()
    for number, stretch in enumerate(stretches):
        if any(run.kind in (RunKind.OLD, RunKind.NEW) for run in stretch):
            kept.update((number - 1, number, number + 1))
        elif stretch and stretch[0].kind == RunKind.NOTE:
            kept.add(number)
    return [stretch for number, stretch in enumerate(stretches) if number in kept]


def _cut_middle(text: str) -> str:
    """Replace the middle of a very long line with the number of characters left out."""
    left_out = len(text) - _MAX_LINE_CHARACTERS
    if left_out <= 0:
        return text
    half = _MAX_LINE_CHARACTERS // 2
    return f"{text[:half]} … {left_out:,} characters … {text[-half:]}"
