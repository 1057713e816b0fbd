"""A note in the detail pane: its state, its changes, its place in the graph, and a preview."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from vaultdag.freshness.states import State
from vaultdag.index.index import Index
from vaultdag.reports.queue_text import explain_state
from vaultdag.reviews.items import Explanation, QueueItem
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import format_count
from vaultdag.tui.detail_changes import add_causes
from vaultdag.tui.detail_passages import add_passages
from vaultdag.tui.listing import shorten_path
from vaultdag.tui.page import Page
from vaultdag.tui.palette import to_safe_text
from vaultdag.workspace.triage import Approval, list_linked_files

_MAX_UPSTREAM_NOTES = 5
_MAX_REMARK_CHARACTERS = 8000  # of a basis, or of the reason for a review
_MAX_TREE_LINES = 40
_MAX_BRANCHES = _MAX_TREE_LINES + 1  # one more than fits, so that the tree ends in an ellipsis
_MAX_TREE_DEPTH = 4
_MAX_PREVIEW_CHARACTERS = 12_000
_MAX_PREVIEW_BYTES = 4 * _MAX_PREVIEW_CHARACTERS  # the most that so many can take in UTF-8


class _Branch(NamedTuple):
    """One line of a tree."""

    path: str | None  # None for an input that names no file
    label: str


_ListBranches = Callable[[str], list[_Branch]]  # from a file's path to the lines beneath it


def add_note(page: Page, path: str) -> None:
    """Add all that the pane says about one note, or about another file that is a node."""
    index = page.board.index
    reviews = page.board.reviews
    state = reviews.state_of(path)
    if reviews.freshness and state:
        explanation = reviews.freshness.explain(path, _MAX_UPSTREAM_NOTES)
        page.detail.seen_tokens[Approval(path)] = explanation.seen
        _add_state(page, state, explanation)
        _add_basis(page, path)
        if state == State.STALE:
            add_passages(page, explanation.entry)
        _add_own_and_upstream_changes(page, state, explanation)
    else:
        _add_basis(page, path)
        if not index.is_node(path):
            page.add_quiet("It has no inputs. Press i to say what it was written from.")
    _add_tree(page, "Reads", path, partial(_list_inputs, index))
    _add_tree(page, "Read by", path, partial(_list_readers, index))
    _add_preview(page, path)
    _add_links(page, path)


def _add_state(page: Page, state: State, explanation: Explanation) -> None:
    """Add a note's state, what is known of its last review, and why it is in that state."""
    palette = page.palette
    item = explanation.entry
    parts = [explanation.when]
    if explanation.by_agent:
        parts.append("by an agent")
    if item.revised:
        parts.append("revised since")
    if explanation.retired:
        label = Text("retired  ", palette.quiet)
        parts.append("it says vaultdag-ignore: [stale], so it is never queued")
    else:
        label = Text(f"{state}  ", palette.style_for(state))
        # The headings of a stale note's diffs name its causes, and its tree what it waits on.
        if state != State.STALE:
            parts.insert(0, explain_state(item, shorten_path))
        else:
            parts += _count_causes(item)
    page.add(to_safe_text(" · ".join(part for part in parts if part)), prefix=label)
    if explanation.reason:
        reason = to_safe_text(explanation.reason[:_MAX_REMARK_CHARACTERS])
        page.add(reason, prefix=Text("Reason for the last review: ", palette.quiet))


def _count_causes(item: QueueItem) -> list[str]:
    """Return how many changes a stale note has, if several, and how many notes it waits on."""
    counts = []
    if len(item.causes) > 1:
        counts.append(format_count(len(item.causes), "change"))
    if item.waiting_on:
        counts.append(f"waits on {format_count(len(item.waiting_on), 'note')}")
    return counts


def _add_basis(page: Page, path: str) -> None:
    """Add the note's `basis` property, if it has one."""
    basis = page.board.index.property_text(path, PropertyName.BASIS)
    if basis:
        style = page.palette.quiet + Style(italic=True)
        page.add(to_safe_text(basis[:_MAX_REMARK_CHARACTERS], style))


def _add_own_and_upstream_changes(page: Page, state: State, explanation: Explanation) -> None:
    """Add the diffs of a note's inputs, and then those of the notes that it waits on."""
    # The changes that the passages come from are first, so that they can be read together.
    inputs = [passage.input for passage in explanation.passages]
    causes = sorted(
        explanation.entry.causes,
        key=lambda cause: inputs.index(cause.input) if cause.input in inputs else len(inputs),
    )
    add_causes(page, causes, must_be_seen=state != State.NEW)
    for item in explanation.upstream:
        title_prefix = f"Upstream, at {item.node}: "
        add_causes(page, item.causes, must_be_seen=False, title_prefix=title_prefix)


def _add_preview(page: Page, path: str) -> None:
    """Add the start of a note's text, rendered, if it has any."""
    # These load the parsers, which would hold up the first frame.
    from vaultdag.syntax.frontmatter import split_note
    from vaultdag.tui.preview import render_preview

    if not is_note(path):
        return
    body = page.read_file(path)[:_MAX_PREVIEW_BYTES].decode("utf-8", "replace")
    parts = split_note(body)
    if parts is not None:
        body = parts.body
    body = body.removeprefix("\N{BYTE ORDER MARK}")
    if not body.strip():
        return
    page.add_heading("Preview")
    for line in render_preview(body[:_MAX_PREVIEW_CHARACTERS], page.palette):
        page.add(line.text, prefix=line.prefix)
    if len(body) > _MAX_PREVIEW_CHARACTERS:
        page.add_quiet("… press e to read the rest")


def _add_links(page: Page, path: str) -> None:
    """Add the notes that a note links to, as a tree of one level."""
    linked = list_linked_files(page.board.index, path)
    branches = [_Branch(note, shorten_path(note)) for note in linked if is_note(note)]
    _add_tree(page, "Links to", path, lambda parent: branches if parent == path else [])


def _list_inputs(index: Index, reader: str) -> list[_Branch]:
    """Return the branches for a note's first inputs."""
    branches = []
    for entry in index.inputs(reader)[:_MAX_BRANCHES]:
        label = shorten_path(entry.resolved_path or entry.target, entry.anchor)
        branches.append(_Branch(entry.resolved_path, label))
    return branches


def _list_readers(index: Index, source: str) -> list[_Branch]:
    """Return the branches for a file's first readers, in the order of their paths."""
    readers = sorted(index.readers(source))[:_MAX_BRANCHES]
    return [_Branch(reader, shorten_path(reader)) for reader in readers]


def _add_tree(page: Page, title: str, root: str, list_branches: _ListBranches) -> None:
    """Add a section with the tree that grows from `root`, unless it has no branches.

    A file that appears twice is expanded only the first time, which also ends cycles.
    """
    if not list_branches(root):
        return
    page.add_heading(title)
    line_limit = page.line_count + _MAX_TREE_LINES
    expanded = {root}

    def add_branches(parent: str, indent: str, depth: int) -> None:
        """Add the branches of one file, each followed by its own."""
        branches = list_branches(parent)
        for number, branch in enumerate(branches, start=1):
            if page.line_count >= line_limit:
                page.add_quiet(f"{indent}└─ …")
                return
            is_last = number == len(branches)
            _add_branch(page, branch, indent + ("└─ " if is_last else "├─ "))
            if branch.path and branch.path not in expanded and depth < _MAX_TREE_DEPTH:
                expanded.add(branch.path)
                add_branches(branch.path, indent + ("   " if is_last else "│  "), depth + 1)

    add_branches(root, indent="", depth=1)


def _add_branch(page: Page, branch: _Branch, guides: str) -> None:
    """Add one line of a tree: the guides that join it to the rest, its label and its state."""
    palette = page.palette
    line = Text.assemble(to_safe_text(branch.label))
    if branch.path is None:
        line.append("  missing", palette.error)
    else:
        state = page.board.reviews.state_of(branch.path)
        line.append(f"  {state or ''}", palette.style_for(state))
    page.add(line, prefix=Text(guides, palette.quiet), target=branch.path)
