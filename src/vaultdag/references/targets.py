"""Which file or folder a reference names, and how it would name another.

A folder's path ends in a slash here. `source` is the file that holds the reference.
"""

from vaultdag.index.index import Index
from vaultdag.references.reference import Kind, Reference
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.text import fold, normalize_name

# The kinds of reference that give a path from the vault's root.
PATH_KINDS = (Kind.FOLDER, Kind.PATH_START, Kind.PATH, Kind.SOURCE)


def find_target(index: Index, reference: Reference, source: str) -> str | None:
    """Return the one file or `folder/` that a reference names, if there is just one."""
    name = reference.name
    folder = f"{name}/"
    match reference.kind:
        case Kind.FOLDER | Kind.SOURCE if index.is_folder(folder):
            return folder
        case Kind.PATH_START if index.is_folder(folder):
            return folder if reference.after or not _begins_longer_name(index, name) else None
        case Kind.SOURCE:
            return index.resolver.file_at(f"{name}.md") or index.resolver.file_at(name)
        case Kind.PATH:
            return index.resolver.file_at(name)
        case Kind.LINK:
            return index.resolver.resolve(name, source)
        case Kind.FILE_NAME:
            namesakes = index.namesakes([fold(name)])
            return namesakes.pop() if len(namesakes) == 1 else None
    return None


def spell_target(index: Index, reference: Reference, path: str, source: str) -> str:
    """Return the name, in a reference's own style, that names a file or a `folder/`."""
    if reference.kind is Kind.LINK:
        if index.resolver.resolve(reference.name, source) == path and "/" not in reference.name:
            return reference.name
        link = Link(0, 0, reference.name, "", LinkFlag.NONE, 0, 0)
        return index.resolver.respell(link, path, source)
    name = name_of(path) if reference.kind is Kind.FILE_NAME else path.removesuffix("/")
    omits_ending = reference.kind in (Kind.FILE_NAME, Kind.SOURCE) and not path.endswith("/")
    return normalize_name(
        without_md(name) if omits_ending and not is_note(reference.name) else name
    )


def _begins_longer_name(index: Index, folder: str) -> bool:
    """Return whether a folder's path is also the start of another's, as `Book` is of `Books`."""
    start = fold(folder)
    paths = index.names.folded_paths.find_by_prefix(start)
    # They are sorted, so those inside the folder stand together.
    return any(not path.startswith(f"{start}/") for path in (*paths[:1], *paths[-1:]))
