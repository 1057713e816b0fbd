"""The picture of a vault that a set of options asks for."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from functools import cached_property

from vaultdag.diagrams.mermaid import Picture, picture_of, render
from vaultdag.diagrams.options import Options
from vaultdag.errors import UsageError
from vaultdag.freshness.states import MOST_PRESSING, Assessment
from vaultdag.graph.dag import reach
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.note_lookup import find_note
from vaultdag.index.terms import Trait
from vaultdag.syntax.file_names import folder_of, is_note, without_md
from vaultdag.text import counted, fold

MOST_EDGES = 500
MOST_CHARACTERS = 50_000
_NOTICE = "collapsed-notice"


class Drawing:
    """What several diagrams of one vault share is worked out once."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def diagram(self, options: Options, *, fit: bool) -> str:
        """With `fit`, a diagram that is past Obsidian's limits collapses by folder, and says so."""
        picture, paths = self._picture(options)
        shown = _by_folder(picture, paths) if options.by == "folder" else picture
        text = render(shown, options.direction)
        levels = max((path.count("/") for path in paths.values()), default=0)
        count = counted(len(picture.boxes), "box", "boxes")
        notice = (_NOTICE, f"Collapsed by folder, since {count} are too many to draw")
        while fit and _is_too_large(shown, text):
            shown, levels = _by_folder(picture, paths, levels), levels - 1
            text = render(shown._replace(boxes=[*shown.boxes, notice]), options.direction)
        return text

    def _picture(self, options: Options) -> tuple[Picture, dict[str, str]]:
        """The picture, and the path behind each box."""
        index = self._index
        paths = {index.key_of(path): path for path in self._chosen(options)}
        if options.folder:
            prefix = fold(options.folder).removeprefix("./").strip("/") + "/"
            if prefix != "/" and not index.is_folder(prefix):
                raise UsageError(f'there is no folder "{options.folder}"')
            paths = {
                key: path
                for key, path in paths.items()
                if fold(path).startswith(prefix.lstrip("/"))
            }
        picture = picture_of(index.dag, paths)
        boxes = [*picture.boxes, *((key, key) for key in paths if key not in index.dag)]
        clickable = [
            key for key, path in paths.items() if options.click and index.resolver.at(path)
        ]
        texts = {
            key: without_md(paths[key]) for key in clickable
        }  # Obsidian opens what a box's text names
        links = (
            (key, index.key_of(found))
            for key, path in paths.items()
            for found in self._linked(path)
        )
        arrows = set(picture.arrows)
        dotted = [
            (a, b)
            for a, b in (links if options.links else ())
            if b in paths and (b, a) not in arrows
        ]
        states = {
            key: self._states[p] for key, p in paths.items() if options.status and p in self._states
        }
        boxes = [(key, texts.get(key, label)) for key, label in boxes]
        return Picture(boxes, picture.arrows, dotted, states, clickable), paths

    def _chosen(self, options: Options) -> list[str]:
        """With a focus, what it reads and what reads it, to the given depth."""
        index = self._index
        if not options.focus:
            notes = index.having(Trait.NOTE) if options.links else []
            linked = {
                found
                for path in notes
                if (others := self._linked(path))
                for found in (path, *others)
            }
            return [*index.dag_paths, *(path for path in notes if path in linked)]

        def inputs(path: str) -> list[str]:
            listed = [found.path for found in index.inputs(path) if found.path]
            return listed + (self._linked(path) if options.links else [])

        def readers(path: str) -> list[str]:
            linking = (
                s for s in index.backlinks.of(path) if options.links and path in self._linked(s)
            )
            return [*index.readers(path), *linking]

        focus = find_note(index, options.focus)
        depth = 1 if options.links and options.depth is None else options.depth
        chosen = {focus, *reach([focus], inputs, depth), *reach([focus], readers, depth)}
        return sorted(chosen, key=index.key_of)

    def _linked(self, path: str) -> list[str]:
        """The other notes that a note's body links to, where both are checked."""
        index = self._index
        edges = (
            links_in(index, path, inputs=False)
            if is_note(path) and path not in index.unchecked
            else []
        )
        reached = dict.fromkeys(edge.path for edge in edges if edge.path and edge.path != path)
        return [found for found in reached if is_note(found) and found not in index.unchecked]

    @cached_property
    def _states(self) -> dict[str, str]:
        assessment = Assessment(self._index, date.today())
        statuses = {} if assessment.is_baseline else assessment.statuses
        return {path: status.state for path, status in statuses.items()}


def _is_too_large(picture: Picture, text: str) -> bool:
    length = len(text.encode("utf-16-le", "surrogatepass")) // 2 + 1  # Obsidian adds a newline
    return length > MOST_CHARACTERS or len(picture.arrows) + len(picture.links) > MOST_EDGES


def _by_folder(picture: Picture, paths: Mapping[str, str], levels: int | None = None) -> Picture:
    folders = {
        key: "/".join(folder_of(path).split("/")[:-1][:levels]) + "/" for key, path in paths.items()
    }
    sizes = Counter(folders.values())

    def between(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        joined = {(folders[start], folders[end]) for start, end in pairs if start in folders}
        return sorted(pair for pair in joined if pair[0] != pair[1])

    worst_last = sorted(picture.states.items(), key=lambda item: -MOST_PRESSING.index(item[1]))
    return Picture(
        [(folder, f"{folder} ({sizes[folder]})") for folder in sorted(sizes)],
        between([*picture.arrows]),
        between([*picture.links]),
        dict(sorted({folders[key]: state for key, state in worst_last}.items())),
    )
