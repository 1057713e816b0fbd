"""The picture of a vault that a set of options asks for."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date

from vaultdag.diagrams.mermaid import Picture, picture_of, render
from vaultdag.diagrams.options import Options
from vaultdag.errors import UsageError
from vaultdag.graph.dag import reach
from vaultdag.notes.kinds import folder_of, is_note, without_md
from vaultdag.text import counted, fold
from vaultdag.vault.links import is_input, links_in
from vaultdag.vault.names import find_note
from vaultdag.vault.vault import Vault, per_vault

MOST_EDGES = 500
MOST_CHARACTERS = 50_000
_NOTICE = "collapsed-notice"
_STATES = "drawn states"
_WORST_FIRST = ("unreadable", "stale", "new", "due", "waiting", "changed")


def diagram(vault: Vault, options: Options, *, fit: bool) -> str:
    """With `fit`, a diagram that is past Obsidian's limits collapses by folder, and says so."""
    picture, paths = _picture(vault, options)
    shown = _by_folder(picture, paths) if options.by == "folder" else picture
    text = render(shown, options.direction)
    levels = max((path.count("/") for path in paths.values()), default=0)
    while fit and (
        len(shown.arrows) + len(shown.links) > MOST_EDGES or _utf16_length(text) > MOST_CHARACTERS
    ):
        shown = _by_folder(picture, paths, levels)
        notice = (
            f"Collapsed by folder, since {counted(len(picture.boxes), 'box', 'boxes')} are too many to draw"
        )
        text = render(shown._replace(boxes=[*shown.boxes, (_NOTICE, notice)]), options.direction)
        levels -= 1
    return text


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2 + 1  # Obsidian adds a newline


def _picture(vault: Vault, options: Options) -> tuple[Picture, dict[str, str]]:
    """The picture, and the path behind each box."""
    graph = vault.graph
    links = _body_links(vault) if options.links else {}
    everything = _paths_with_links(vault) if options.links else _node_paths(vault)
    paths = _focused(vault, options, everything, links) if options.focus else everything
    if options.folder:
        prefix = fold(options.folder).removeprefix("./").strip("/") + "/"
        if prefix != "/" and prefix not in vault.known_folders:
            raise UsageError(f'there is no folder "{options.folder}"')
        paths = {key: path for key, path in paths.items() if prefix == "/" or fold(path).startswith(prefix)}
    picture = picture_of(graph.dag, paths)
    boxes = [*picture.boxes, *((key, key) for key in paths if key not in graph.dag)]
    clickable = [key for key, path in paths.items() if options.click and path in vault.known]
    if clickable:  # Obsidian opens the note that a box's text names
        texts = {key: without_md(paths[key]) for key in clickable}
        boxes = [(key, texts.get(key, label)) for key, label in boxes]
    arrows = set(picture.arrows) if links else set()
    dotted = [(a, b) for a in paths for b in links.get(a, ()) if b in paths and (b, a) not in arrows]
    states = _states(vault) if options.status else {}
    drawn = {key: states[path] for key, path in paths.items() if path in states}
    return Picture(boxes, picture.arrows, dotted, drawn, clickable), paths


def _focused(
    vault: Vault, options: Options, paths: Mapping[str, str], links: Mapping[str, list[str]]
) -> dict[str, str]:
    """What the focus reads and what reads it, to the given depth."""
    dag, path = vault.dag, find_note(vault, options.focus)
    focus = vault.graph.key_of(path)
    backlinks = _backlinks(vault) if links else {}
    depth = 1 if links and options.depth is None else options.depth
    upstream = reach(
        [focus], lambda key: [*(dag.inputs_of(key) if key in dag else ()), *links.get(key, ())], depth
    )
    downstream = reach([focus], lambda key: [*dag.readers_of(key), *backlinks.get(key, ())], depth)
    return {key: paths.get(key, path) for key in sorted({focus, *upstream, *downstream})}


def _by_folder(picture: Picture, paths: Mapping[str, str], levels: int | None = None) -> Picture:
    folders = {key: "/".join(folder_of(path).split("/")[:-1][:levels]) + "/" for key, path in paths.items()}
    sizes = Counter(folders.values())

    def between(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        joined = {(folders[start], folders[end]) for start, end in pairs if start in folders}
        return sorted(pair for pair in joined if pair[0] != pair[1])

    worst_last = sorted(picture.states.items(), key=lambda item: -_WORST_FIRST.index(item[1]))
    return Picture(
        [(folder, f"{folder} ({sizes[folder]})") for folder in sorted(sizes)],
        between([*picture.arrows]),
        between([*picture.links]),
        dict(sorted({folders[key]: state for key, state in worst_last}.items())),
    )


@per_vault
def _node_paths(vault: Vault) -> dict[str, str]:
    return {key: path for path, key in vault.graph.keys.items()}


@per_vault
def _paths_with_links(vault: Vault) -> dict[str, str]:
    links = _body_links(vault)
    linked = {*links, *(key for keys in links.values() for key in keys)}
    notes = {vault.graph.key_of(path): path for path in filter(is_note, vault.notes)}
    return _node_paths(vault) | {key: path for key, path in notes.items() if key in linked}


@per_vault
def _body_links(vault: Vault) -> dict[str, list[str]]:
    notes = {
        path: vault.graph.key_of(path)
        for path in vault.notes
        if is_note(path) and path not in vault.unchecked
    }
    links = {}
    for path, key in notes.items():
        edges = (
            edge
            for edge in links_in(vault, path)
            if not is_input(vault, path, edge.link) and edge.path != path
        )
        if targets := list(dict.fromkeys(notes[edge.path] for edge in edges if edge.path in notes)):
            links[key] = targets
    return links


@per_vault
def _backlinks(vault: Vault) -> dict[str, list[str]]:
    backlinks: dict[str, list[str]] = {}
    for key, targets in _body_links(vault).items():
        for target in targets:
            backlinks.setdefault(target, []).append(key)
    return backlinks


def _states(vault: Vault) -> dict[str, str]:
    if _STATES not in vault.derived:
        from vaultdag.freshness.states import Assessment

        assessment = Assessment(vault, date.today())
        statuses = {} if assessment.is_baseline else assessment.statuses
        vault.derived[_STATES] = {path: status.state for path, status in statuses.items()}
    states: dict[str, str] = vault.derived[_STATES]
    return states


def carry_states(vault: Vault, later: Vault, moved: Callable[[str], str]) -> None:
    """A move keeps the states that were drawn, though the ledger on disk does not know of it yet."""
    if _STATES in vault.derived:
        later.derived[_STATES] = {moved(path): state for path, state in _states(vault).items()}
