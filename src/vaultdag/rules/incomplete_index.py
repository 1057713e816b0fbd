from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, vault_rule
from vaultdag.groups import by_key
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.syntax.file_names import folder_of, indexed_folder, is_note, name_of, without_md
from vaultdag.syntax.links import is_linkable, new_link
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Name
from vaultdag.text import fold
from vaultdag.write.splice import Splice


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    index = context.index
    if not finding.fixable:
        return []
    path, markdown = finding.subject, index.obsidian.markdown_links
    target = index.resolver.spelling(path, finding.path, index.obsidian.link_format)
    target = f"{without_md(target)}.md" if markdown else target
    link = new_link(target, without_md(name_of(path)), markdown=markdown)
    end, newline, (lead, bullet) = len(data), newline_of(data), _end_of_list(data)
    entry = bullet + link.encode() + newline
    return [
        Remedy(
            f"add {link}", [Splice(end, end, lead.replace(b"\n", newline)), Splice(end, end, entry)]
        )
    ]


@vault_rule("incomplete-index", WARNING, Topic.NAMES, Name.INDEX_OF, fix=_fix)
def incomplete_index(context: Context) -> Findings:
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
    index = context.index
    claims = [
        (path, value, indexed_folder(path, value.text))
        for path in index.having(Name.INDEX_OF)
        for value in index.facts(path).properties.entries(Name.INDEX_OF)
    ]
    indexes = by_key((fold(folder), path) for path, _, folder in claims)
    wanted = _wanted(index, indexes) if claims else {}
    for path, value, folder in claims:
        if folder and not index.is_folder(folder):
            yield Finding.at(path, value, f'there is no folder "{value.text}" to index', None, "/")
            continue
        for note in wanted.get(fold(folder), ()):
            if note != path and path not in index.backlinks.of(note):
                message = f'the index of {folder or "the vault"} does not link "{without_md(note)}"'
                fixable = is_linkable(note) and is_note(path)
                yield Finding.at(path, value, message, None, note, fixable=fixable)


def _wanted(index: Index, indexes: dict[str, list[str]]) -> dict[str, dict[str, None]]:
    """For each indexed folder: its notes, with an indexed subfolder's index in place of that subfolder."""
    wanted: dict[str, dict[str, None]] = {}

    def add(notes: list[str], folder: str) -> None:
        while folder and folder not in indexes:
            folder = folder_of(folder[:-1])
        wanted.setdefault(folder, {}).update(dict.fromkeys(notes))

    for path in index.having(Trait.NOTE):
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
