"""Choosing what a diagram of the vault shows, from its options."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property

from vaultdag.diagrams.mermaid import Picture, draw_dag, render
from vaultdag.diagrams.options import DiagramOptions, Grouping
from vaultdag.errors import UsageError
from vaultdag.freshness.loader import load_tracker
from vaultdag.freshness.states import STATES_BY_URGENCY, Assessment, State
from vaultdag.graph.dag import reach
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.note_lookup import find_note
from vaultdag.index.terms import Trait
from vaultdag.syntax.file_names import is_note, without_md
from vaultdag.syntax.flowchart import Arrow, Box
from vaultdag.text import fold, format_count

# Past either of these limits, Obsidian shows an error in place of the diagram.
_MAX_ARROWS = 500
_MAX_CHARACTERS = 50_000

# The key of the box which says that a diagram was collapsed.
_NOTICE_KEY = "collapsed-notice"


class Drawing:
    """Draws diagrams of one vault. What several of them share is worked out only once."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def draw(self, options: DiagramOptions, *, fit: bool) -> str:
        """Return the Mermaid text of the diagram that `options` ask for.

        With `fit`, a diagram that is past Obsidian's limits is collapsed by folder, and says so.
        Raise UsageError if the options name a note or a folder that does not exist.
        """
        paths = self._choose_files(options)
        picture = self._build_picture(paths, options)
        shown = _collapse_by_folder(picture, paths) if options.by is Grouping.FOLDER else picture
        text = render(shown, options.direction)
        if not fit:
            return text

        box_count = format_count(len(picture.boxes), "box", "boxes")
        notice = Box(_NOTICE_KEY, f"Collapsed by folder, since {box_count} are too many to draw")
        folder_depth = max((path.count("/") for path in paths.values()), default=0)
        while _is_too_large(shown, text):
            shown = _collapse_by_folder(picture, paths, folder_depth)
            text = render(shown._replace(boxes=[*shown.boxes, notice]), options.direction)
            folder_depth -= 1
        return text

    def _choose_files(self, options: DiagramOptions) -> dict[str, str]:
        """Return the path of each file that gets a box, by its key."""
        index = self._index
        if options.focus:
            chosen = self._list_around(find_note(index, options.focus), options)
        elif options.links:
            chosen = [*index.dag_paths, *self._list_linked_notes()]
        else:
            chosen = index.dag_paths
        paths = {index.key_of(path): path for path in chosen}
        if options.folder:
            return self._keep_in_folder(paths, options.folder)
        return paths

    def _keep_in_folder(self, paths: dict[str, str], folder: str) -> dict[str, str]:
        """Return those of `paths` that lie under a folder, as the user typed it."""
        prefix = fold(folder).removeprefix("./").strip("/") + "/"
        if prefix == "/":  # the vault's root
            return paths
        if not self._index.is_folder(prefix):
            raise UsageError(f'there is no folder "{folder}"')
        return {key: path for key, path in paths.items() if fold(path).startswith(prefix)}

    def _list_around(self, focus: str, options: DiagramOptions) -> list[str]:
        """Return a note, what it reads and what reads it, to the options' depth, sorted by key.

        With `links`, a link counts as a step too, and the depth is 1 unless it is given.
        """
        index = self._index

        def step_upstream(path: str) -> list[str]:
            paths = [entry.resolved_path for entry in index.inputs(path) if entry.resolved_path]
            if options.links:
                paths += self._list_link_targets(path)
            return paths

        def step_downstream(path: str) -> list[str]:
            paths = list(index.readers(path))
            if options.links:
                sources = index.files_linking_to(path)
                paths += [source for source in sources if path in self._list_link_targets(source)]
            return paths

        depth = options.depth
        if depth is None and options.links:
            depth = 1
        upstream = reach([focus], step_upstream, depth)
        downstream = reach([focus], step_downstream, depth)
        return sorted({focus, *upstream, *downstream}, key=index.key_of)

    def _list_linked_notes(self) -> list[str]:
        """Return the notes that are at either end of a link to another note."""
        notes = self._index.checked_files_with(Trait.NOTE)
        linked = set()
        for note in notes:
            targets = self._list_link_targets(note)
            if targets:
                linked.add(note)
                linked.update(targets)
        return [note for note in notes if note in linked]

    def _list_link_targets(self, path: str) -> list[str]:
        """Return the other notes that a note links to outside its inputs, if both are checked."""
        if not self._is_checked_note(path):
            return []
        edges = links_in(self._index, path, include_inputs=False)
        targets = dict.fromkeys(edge.path for edge in edges if edge.path and edge.path != path)
        return [target for target in targets if self._is_checked_note(target)]

    def _is_checked_note(self, path: str) -> bool:
        """Return whether a file is a note that vaultdag checks."""
        return is_note(path) and path not in self._index.unchecked

    def _build_picture(self, paths: dict[str, str], options: DiagramOptions) -> Picture:
        """Return the picture with a box for each of `paths`, which are given by key."""
        index = self._index
        dag = index.dag
        graph = draw_dag(dag, paths)
        boxes = [*graph.boxes, *(Box(key, key) for key in paths if key not in dag)]

        clickable = []
        if options.click:
            clickable = [key for key, path in paths.items() if index.resolver.file_at(path)]
            # Obsidian opens the note that a box's label names, so the label has to be its path.
            labels = {key: without_md(paths[key]) for key in clickable}
            boxes = [Box(box.key, labels.get(box.key, box.label)) for box in boxes]

        links = self._draw_links(paths, graph.arrows) if options.links else []
        states = {}
        if options.status:
            states = {
                key: self._states[path] for key, path in paths.items() if path in self._states
            }
        return Picture(boxes, graph.arrows, links, states, clickable)

    def _draw_links(self, paths: dict[str, str], input_arrows: Sequence[Arrow]) -> list[Arrow]:
        """Return an arrow for each link among `paths`, except from a note to one of its inputs."""
        inputs = set(input_arrows)
        links = []
        for key, path in paths.items():
            for target in self._list_link_targets(path):
                target_key = self._index.key_of(target)
                if target_key in paths and Arrow(target_key, key) not in inputs:
                    links.append(Arrow(key, target_key))
        return links

    @cached_property
    def _states(self) -> dict[str, State]:
        """The state of each node that is not fresh, by path. There are none before any review."""
        assessment = Assessment(load_tracker(self._index), date.today())
        if assessment.is_baseline:
            return {}
        return {path: status.state for path, status in assessment.statuses.items()}


def _is_too_large(picture: Picture, text: str) -> bool:
    """Return whether Obsidian would refuse to draw a picture, whose Mermaid is `text`."""
    # JavaScript counts UTF-16 code units, and Obsidian adds a newline.
    length = len(text.encode("utf-16-le", "surrogatepass")) // 2 + 1
    return length > _MAX_CHARACTERS or len(picture.arrows) + len(picture.links) > _MAX_ARROWS


def _collapse_by_folder(
    picture: Picture, paths: Mapping[str, str], max_depth: int | None = None
) -> Picture:
    """Return a picture with one box for each folder, coloured by the most urgent state in it.

    `paths` gives each box's file, by key. A folder deeper than `max_depth` joins the one above it.
    """
    folders = {}
    for key, path in paths.items():
        *folder_names, _ = path.split("/")
        folders[key] = "/".join(folder_names[:max_depth]) + "/"
    sizes = Counter(folders.values())

    worst_states: dict[str, State] = {}
    for key, state in picture.states.items():
        worst = worst_states.get(folders[key], state)
        worst_states[folders[key]] = min(worst, state, key=STATES_BY_URGENCY.index)

    return Picture(
        boxes=[Box(folder, f"{folder} ({sizes[folder]})") for folder in sorted(sizes)],
        arrows=_collapse_arrows(picture.arrows, folders),
        links=_collapse_arrows(picture.links, folders),
        states=dict(sorted(worst_states.items())),
    )


def _collapse_arrows(arrows: Sequence[Arrow], folders: Mapping[str, str]) -> list[Arrow]:
    """Return one arrow for each pair of different folders that any of `arrows` joins, sorted.

    `folders` gives each box's folder, by key. An unknown input has none, and is left out.
    """
    between = {Arrow(folders[start], folders[end]) for start, end in arrows if start in folders}
    return sorted(arrow for arrow in between if arrow.start != arrow.end)
