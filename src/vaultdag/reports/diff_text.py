"""Diffs for a terminal."""

from collections.abc import Iterable

from vaultdag.diffs.diff import RunKind, mark_changed_words, unified_diff
from vaultdag.reports.paint import Lines, Paint, paint_plain
from vaultdag.write.edit import Change, Moves


def diff_changes(changes: Iterable[Change], moves: Moves | None = None) -> str:
    """Return one unified diff of all the changes. A file in `moves` is shown with its new path."""
    diffs = []
    for change in changes:
        new_path = moves.path_after(change.path) if moves else change.path
        before = _decode(change.before)
        after = _decode(change.after)
        diffs.append(unified_diff(before, after, f"a/{change.path}", f"b/{new_path}"))
    return "".join(diffs)


def format_diff(diff: str, paint: Paint) -> Lines:
    """Yield the lines of a unified diff, coloured as git would, with the changed words marked."""
    if not diff:
        return
    lines = diff.removesuffix("\n").split("\n")
    if paint is paint_plain:  # marks would not show, so they are not worked out
        yield from (paint(line.removesuffix("\r")) for line in lines)
        return
    for line, runs in zip(lines, mark_changed_words(diff), strict=True):
        style = _choose_style(line)
        pieces = []
        for run in runs:
            text = run.text.removesuffix("\r") if run is runs[-1] else run.text
            pieces.append(paint(text, style if run.kind is RunKind.SAME else f"reverse {style}"))
        yield "".join(pieces)


def _decode(data: bytes | None) -> str:
    """Return a file's text, which is empty if the file does not exist."""
    return "" if data is None else data.decode("utf-8", "replace")


def _choose_style(line: str) -> str | None:
    """Return the style for one line of a diff, or None for an unchanged line."""
    if line.startswith(("--- ", "+++ ", "@@")):
        return "dim"
    if line.startswith("-"):
        return "red"
    if line.startswith("+"):
        return "green"
    return None
