"""Keeping every link on its very heading, and checking an edit against the index that it would leave."""

from collections.abc import Collection, Container, Iterable, Iterator

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form
from vaultdag.index.links import links_in
from vaultdag.index.refresh import after
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.facts import Flag
from vaultdag.syntax.file_names import split_suffix
from vaultdag.write.edit import Change, Moves, contents_after, edited
from vaultdag.write.splice import Splice, rewrite_anchor, rewrite_value

Places = Container[tuple[str, int]]  # files, and where a link begins in each
Reworded = dict[str, tuple[Outline, Outline]]  # by later path: before and after
Destination = tuple[str, int | str | None]  # a file, and its heading's place or its block's id
_MOST_ROUNDS = 5


def with_anchors_kept(
    index: Index,
    changes: Iterable[Change],
    moves: Moves,
    also: Iterable[str] = (),
    but: Places = (),
) -> tuple[dict[str, Change], Index]:
    """The changes by path, with those that they call for, and the index that they would all leave.

    Rewriting a link inside a heading renames that heading, so the links to it must follow. One of
    those may be in a heading too. It is refused if a link would stray, in those files or in `also`,
    but for the links at `but`.
    """
    edits, back = {change.path: change for change in changes}, moves.reversed()
    later = after(index, contents_after(edits.values()), moves)
    reworded = _reworded(index, later, edits, moves)
    for _ in range(_MOST_ROUNDS):
        following = []
        for source in referring(later, reworded):
            data = later.bytes_of(source)
            if splices := list(_splices(later, source, data, reworded)):
                following.append(change := edited(later, source, data, splices))
                path = back(source)
                edits[path] = Change(path, edits.get(path, change).before, change.after)
        if not following:
            break
        earlier, later = later, after(later, contents_after(following))
        reworded = _reworded(earlier, later, [change.path for change in following], Moves())
    _refuse_strays(index, later, {*edits, *also}, moves, but)
    return dict(sorted(edits.items())), later


def _refuse_strays(
    index: Index, later: Index, sources: set[str], moves: Moves, but: Places
) -> None:
    """Every link and input in `sources`, and in what links to them, must reach what it reached."""
    reshaped = [
        path for path in sources if index.facts(path).shape != later.facts(moves(path)).shape
    ]
    # The links of a note whose properties were broken were only guessed at.
    mended = {path for path in sources & index.broken if moves(path) not in later.broken}
    for source in sorted(sources.union(referring(index, reshaped)) - mended):
        afterwards = (found for _, found in destinations(later, moves(source)))
        before = (
            found for start, found in destinations(index, source) if (source, start) not in but
        )
        for path, part in before:
            wanted = (moves.pattern(path) if index.is_glob(path) else moves(path)).lower()
            if not any(
                file.lower() == wanted and part in (None, place) for file, place in afterwards
            ):
                what = f"its heading or block of {path}" if part is not None else path
                raise RefusedError(
                    f"{source}: a link could no longer reach {what}, so nothing was written"
                )


def referring(index: Index, paths: Collection[str]) -> list[str]:
    """The notes that link to these or list them, and they themselves."""
    return sorted({*paths, *index.backlinks.of_any(paths), *index.listers.of_any(paths)})


def destinations(index: Index, source: str) -> Iterator[tuple[int, Destination]]:
    """Where each link and input begins, and what it reaches."""
    reached = [
        (link.start, path, link.anchor, False)
        for _, link, path in links_in(index, source, without=0)
    ]
    reached += [
        (i.start, i.path, i.anchor, True) for i in index.entries(source) if i.form != Form.MIRROR
    ]
    for start, path, anchor, is_input in reached:
        if path:
            outline = index.outline(path) if anchor else None
            yield start, (path, outline.place_of(anchor, is_input=is_input) if outline else None)


def _reworded(earlier: Index, later: Index, paths: Iterable[str], moves: Moves) -> Reworded:
    reshaped = (
        path for path in paths if earlier.facts(path).shape != later.facts(moves(path)).shape
    )
    outlines = {
        moves(path): (earlier.outline(path), later.outline(moves(path))) for path in reshaped
    }
    known = ((path, old, new) for path, (old, new) in outlines.items() if old and new)
    return {path: (old, new) for path, old, new in known if len(old.titles) == len(new.titles)}


def _splices(later: Index, source: str, data: bytes, reworded: Reworded) -> Iterator[Splice]:
    inputs = {
        one.start: one for one in later.entries(source) if one.anchor and one.path in reworded
    }
    for _, link, path in links_in(later, source, without=0):
        if link.anchor and path in reworded and link.start not in inputs:
            (old, new), slugs = reworded[path], bool(link.flags & Flag.MARKDOWN)
            if anchor := old.anchor_in(new, link.anchor, slugs=slugs, is_input=False):
                yield rewrite_anchor(data, link, anchor)
    for found in inputs.values():
        (old, new), is_link = reworded[found.path], found.form == Form.LINK
        slugs = not is_link or bool(found.flags & Flag.MARKDOWN)
        if (anchor := old.anchor_in(new, found.anchor, slugs=slugs, is_input=True)) and is_link:
            yield rewrite_anchor(data, found.link, anchor)
        elif anchor:
            yield rewrite_value(data, found[:2], f"{split_suffix(found.text)[0]}#{anchor}")
