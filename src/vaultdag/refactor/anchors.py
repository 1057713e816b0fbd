"""Keeping each link on the same heading across an edit, and refusing an edit that cannot."""

from collections.abc import Collection, Container, Iterable, Iterator
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.refresh import preview_edit
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import split_suffix
from vaultdag.write.edit import Change, Moves, contents_after, plan_change
from vaultdag.write.splice import Splice, rewrite_anchor, rewrite_value

# Some links, each given as the path of its file and the byte offset at which it starts.
LinkPositions = Container[tuple[str, int]]

# Updating a link inside a heading rewords that heading too, which calls for another round of
# updates. Links that have not settled after this many rounds make the edit be refused.
_MAX_ROUNDS = 5


class AnchoredChanges(NamedTuple):
    """Changes after which every link still reaches the same heading or block."""

    changes: dict[str, Change]  # by the file's path before any move, in order
    later: Index  # as the changes and the moves would leave it


class Destination(NamedTuple):
    """Where one link or input leads."""

    start: int  # the byte offset of the link itself
    path: str  # the file or glob that it reaches
    part: int | str | None  # a heading's number, a block's id, or None if it reaches neither


class _Rewording(NamedTuple):
    """A note's outline before and after the words of some headings changed."""

    old: Outline
    new: Outline


def preserve_anchors(
    index: Index,
    changes: Iterable[Change],
    moves: Moves,
    *,
    also_check: Iterable[str] = (),
    redirected: LinkPositions = (),
) -> AnchoredChanges:
    """Return `changes`, plus updates to the links that point at headings which they reword.

    For example, moving `Clay.md` to `Mud.md` turns `# About [[Clay]]` into `# About [[Mud]]`, so
    `[[Note#About Clay]]` has to follow.

    Raise RefusedError if a link in the changed files, or in the files of `also_check`, would no
    longer reach what it did. The links in `redirected` are meant to lead elsewhere.
    """
    by_path = {change.path: change for change in changes}
    moves_back = moves.reversed()
    later = preview_edit(index, contents_after(by_path.values()), moves)
    rewordings = _find_rewordings(index, later, by_path, moves)

    for _ in range(_MAX_ROUNDS):
        updates = _update_anchors(later, rewordings)
        if not updates:
            break
        for update in updates:
            path = moves_back.path_after(update.path)
            original = by_path[path].before if path in by_path else update.before
            by_path[path] = Change(path, original, update.after)
        earlier = later
        later = preview_edit(earlier, contents_after(updates))
        rewordings = _find_rewordings(earlier, later, [update.path for update in updates], Moves())

    _refuse_lost_links(index, later, {*by_path, *also_check}, moves, redirected)
    return AnchoredChanges(dict(sorted(by_path.items())), later)


def find_referrers(index: Index, paths: Collection[str]) -> list[str]:
    """Return the files that may refer to any of `paths`, sorted.

    These are the files that link to them or list them as inputs, and also `paths` themselves,
    since a note can link to its own headings.
    """
    return sorted({*paths, *index.files_linking_to_any(paths), *index.notes_listing(paths)})


def find_destinations(index: Index, source: str) -> Iterator[Destination]:
    """Yield where the links in `source` lead, and then its inputs. Broken ones are left out."""
    for edge in links_in(index, source, without=LinkFlag.NONE):
        if edge.path:
            part = _find_part(index, edge.path, edge.link.anchor, is_input=False)
            yield Destination(edge.link.start, edge.path, part)
    for entry in index.entries(source):
        if entry.resolved_path and entry.form is not EntryForm.MIRROR:
            part = _find_part(index, entry.resolved_path, entry.anchor, is_input=True)
            yield Destination(entry.start, entry.resolved_path, part)


def _find_part(index: Index, path: str, anchor: str, *, is_input: bool) -> int | str | None:
    """Return the number of the heading, or the id of the block, that an anchor reaches."""
    outline = index.outline(path) if anchor else None
    if outline is None:
        return None
    return outline.resolve(anchor, is_input=is_input)


def _find_changed_outlines(
    earlier: Index, later: Index, paths: Iterable[str], moves: Moves
) -> list[str]:
    """Return those of `paths` whose headings, blocks or ids differ between the two indexes."""
    return [
        path
        for path in paths
        if not earlier.facts(path).has_same_anchors(later.facts(moves.path_after(path)))
    ]


def _find_rewordings(
    earlier: Index, later: Index, paths: Iterable[str], moves: Moves
) -> dict[str, _Rewording]:
    """Return the outlines of those of `paths` whose headings were reworded, by the path in `later`.

    A note that gained or lost a heading is left out, since its headings cannot be paired up.
    """
    rewordings = {}
    for path in _find_changed_outlines(earlier, later, paths, moves):
        old = earlier.outline(path)
        new = later.outline(moves.path_after(path))
        if old and new and len(old.titles) == len(new.titles):
            rewordings[moves.path_after(path)] = _Rewording(old, new)
    return rewordings


def _update_anchors(later: Index, rewordings: dict[str, _Rewording]) -> list[Change]:
    """Return the changes that point links and inputs at the new words of reworded headings."""
    changes = []
    for source in find_referrers(later, rewordings):
        data = later.read_for_edit(source)
        splices = list(_rewrite_anchors_in(later, source, data, rewordings))
        if splices:
            changes.append(plan_change(later, source, data, splices))
    return changes


def _rewrite_anchors_in(
    later: Index, source: str, data: bytes, rewordings: dict[str, _Rewording]
) -> Iterator[Splice]:
    """Yield a splice for each link and input in one file whose heading was reworded."""
    entries = {
        entry.start: entry
        for entry in later.entries(source)
        if entry.anchor and entry.resolved_path in rewordings
    }
    for edge in links_in(later, source, without=LinkFlag.NONE):
        link = edge.link
        if link.anchor and edge.path in rewordings and link.start not in entries:
            old, new = rewordings[edge.path]
            is_markdown = link.has(LinkFlag.MARKDOWN)
            anchor = old.translate_anchor(new, link.anchor, slugs=is_markdown, is_input=False)
            if anchor:
                yield rewrite_anchor(data, link, anchor)
    for entry in entries.values():
        assert entry.resolved_path is not None
        splice = _rewrite_entry_anchor(data, entry, rewordings[entry.resolved_path])
        if splice:
            yield splice


def _rewrite_entry_anchor(data: bytes, entry: Entry, rewording: _Rewording) -> Splice | None:
    """Return the splice that keeps an input on its heading, or None if it needs or has none."""
    is_link = entry.form is EntryForm.LINK
    allows_slug = not is_link or LinkFlag.MARKDOWN in entry.flags
    anchor = rewording.old.translate_anchor(
        rewording.new, entry.anchor, slugs=allows_slug, is_input=True
    )
    if not anchor:
        return None
    if is_link:
        return rewrite_anchor(data, entry.link, anchor)
    path, _ = split_suffix(entry.text)
    return rewrite_value(data, entry.span, f"{path}#{anchor}")


def _refuse_lost_links(
    index: Index, later: Index, sources: set[str], moves: Moves, redirected: LinkPositions
) -> None:
    """Raise RefusedError if a link or input would no longer reach what it reaches now.

    This checks `sources`, and the files that refer to any of them whose outline changes.
    """
    referrers = find_referrers(index, _find_changed_outlines(index, later, sources, moves))
    # While a note's properties were broken its links were only guessed at, so they prove nothing.
    fixed = {path for path in sources & index.broken if moves.path_after(path) not in later.broken}

    for source in sorted(sources.union(referrers) - fixed):
        lost = _find_lost_link(index, later, source, moves, redirected)
        if lost is not None:
            what = lost.path if lost.part is None else f"its heading or block of {lost.path}"
            raise RefusedError(
                f"{source}: a link could no longer reach {what}, so nothing was written"
            )


def _find_lost_link(
    index: Index, later: Index, source: str, moves: Moves, redirected: LinkPositions
) -> Destination | None:
    """Return the first destination that `source` reaches now but would not reach in `later`.

    An edit shifts offsets, so links are matched by their order: the old destinations must all
    appear among the new ones, in the same order.
    """
    # Each search uses up this iterator as far as its match, and the next carries on from there.
    remaining = find_destinations(later, moves.path_after(source))
    for old in find_destinations(index, source):
        if (source, old.start) in redirected:
            continue
        path = (
            moves.pattern_after(old.path) if index.is_glob(old.path) else moves.path_after(old.path)
        )
        is_reached = any(
            new.path.lower() == path.lower() and old.part in (None, new.part) for new in remaining
        )
        if not is_reached:
            return old
    return None
