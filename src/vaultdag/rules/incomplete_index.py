from collections.abc import Iterator

from vaultdag.notes.kinds import folder_of, indexed_folder, is_note, name_of, without_md
from vaultdag.notes.links import new_link
from vaultdag.notes.positions import newline_of
from vaultdag.notes.properties import Name
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import Remedy, rule
from vaultdag.text import fold
from vaultdag.vault.spelling import is_linkable
from vaultdag.vault.vault import Vault


def _fix(vault: Vault, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.edits.splice import Splice

    if not finding.fixable:
        return []
    path, markdown = finding.subject, vault.obsidian.markdown_links
    target = vault.resolver.spelling(path, finding.path, vault.obsidian.link_format)
    link = new_link(
        f"{without_md(target)}.md" if markdown else target, without_md(name_of(path)), markdown=markdown
    )
    end, newline, (lead, bullet) = len(data), newline_of(data), _end_of_list(data)
    entry = bullet + link.encode() + newline
    return [Remedy(f"add {link}", [Splice(end, end, lead.replace(b"\n", newline)), Splice(end, end, entry)])]


@rule("incomplete-index", WARNING, _fix)
def incomplete_index(vault: Vault) -> Iterator[Finding]:
    """A note with `index-of: Folder/` that does not link every note in that folder.

    A subfolder with an index of its own needs only that index linked. `--fix` adds what is
    missing to the end of the note.

    Fails:

        ==> Glazes.md <==
        ---
        index-of: Glazes/
        ---
        ==> Glazes/Celadon.md <==

    Passes:

        ==> Glazes.md <==
        ---
        index-of: Glazes/
        ---
        - [[Celadon]]
        ==> Glazes/Celadon.md <==
    """
    claims = [
        (path, mark, indexed_folder(path, mark.text))
        for path, marks in vault.valued(Name.INDEX_OF).items()
        for mark in marks
    ]
    if not claims:
        return
    indexes: dict[str, list[str]] = {}
    for path, _, folder in claims:
        indexes.setdefault(fold(folder), []).append(path)
    wanted = _wanted(vault, indexes)
    for path, mark, folder in claims:
        if folder and fold(folder) not in vault.known_folders:
            yield Finding.at(path, mark, f'there is no folder "{mark.text}" to index', None, "/")
            continue
        linked = {path, *(vault.resolver.resolve(target, path) for target in vault.notes[path].targets)}
        for note in wanted.get(fold(folder), ()):
            if note not in linked:
                message = f'the index of {folder or "the vault"} does not link "{without_md(note)}"'
                fixable = is_linkable(note) and is_note(path)
                yield Finding.at(path, mark, message, None, note, fixable=fixable)


def _wanted(vault: Vault, indexes: dict[str, list[str]]) -> dict[str, dict[str, None]]:
    """For each indexed folder: its notes, with an indexed subfolder's index in place of that subfolder."""
    wanted: dict[str, dict[str, None]] = {}

    def add(notes: list[str], folder: str) -> None:
        while folder and folder not in indexes:
            folder = folder_of(folder[:-1])
        wanted.setdefault(folder, {}).update(dict.fromkeys(notes))

    for path in vault.notes:
        if is_note(path) and path not in vault.unchecked:
            add([path], fold(folder_of(path)))
    for folder, paths in indexes.items():
        if folder:
            add(paths[:1], folder_of(folder[:-1]))
    return wanted


def _end_of_list(data: bytes) -> tuple[bytes, bytes]:
    """What must come before the first new entry, and the bullet that the note uses."""
    last = data.rstrip().rpartition(b"\n")[2]
    ending = b"" if data.endswith(b"\n") else b"\n"
    if last[:2] in (b"- ", b"* ", b"+ "):
        return ending, last[:2]
    is_spaced = last.startswith(b"---") or data.replace(b"\r", b"").endswith(b"\n\n")
    return ending + (b"" if is_spaced else b"\n"), b"- "
