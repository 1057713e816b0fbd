"""Planning `inputs --add` and `--remove`."""

from collections.abc import Sequence
from dataclasses import dataclass

from vaultdag.edits.lists import appended, removed
from vaultdag.edits.plan import Change, Plan, contents_after, edited
from vaultdag.edits.splice import Splice, rewrite_value, spliced
from vaultdag.errors import RefusedError
from vaultdag.graph.dag import SOURCE
from vaultdag.notes.kinds import has_properties
from vaultdag.notes.parse import Document
from vaultdag.notes.properties import Name
from vaultdag.text import counted, fold
from vaultdag.vault.inputs import Form, Input, input_named, inputs_of
from vaultdag.vault.vault import Vault


@dataclass(frozen=True)
class Listed:
    inputs: dict[str, list[Input]]  # by note, as the edits leave them
    edits: tuple[Change, ...] = ()


def entry_for(vault: Vault, reader: str, path: str, anchor: str = "") -> str:
    """How a note would best list a file: by its key among declared nodes, else as a link."""
    if reader in vault.declared and not anchor and vault.holders.get(key := vault.graph.key_of(path)) == path:
        return key
    return f"[[{vault.resolver.spelling(path, reader, vault.obsidian.link_format)}{anchor and '#' + anchor}]]"


def plan_inputs(
    vault: Vault, notes: Sequence[str], add: Sequence[str], remove: Sequence[str]
) -> tuple[Plan, Listed]:
    for note in notes if add or remove else ():
        if not has_properties(note) or note in vault.unchecked:
            raise RefusedError(f"{note} cannot have inputs: it is excluded, or no note")
        if note in vault.broken:
            raise RefusedError(f"{note}: mend its properties first ({vault.broken[note].text})")
    for text in remove:
        if not any(_matching(vault, note, text) for note in notes):
            raise RefusedError(
                f'"{text}" is not an input of {notes[0] if len(notes) == 1 else "these notes"}'
            )
    wanted = {note: _additions(vault, note, add, is_alone=len(notes) == 1) for note in notes}
    gone = {note: [found for text in remove for found in _matching(vault, note, text)] for note in notes}
    changes = [_edit(vault, note, wanted[note], gone[note]) for note in notes if wanted[note] or gone[note]]
    later = vault.after(contents_after(changes)) if changes else vault
    for note, _, _ in changes:
        kept = {_identity(found) for found in inputs_of(vault, note) if found not in gone[note]}
        added = {_identity(found) for text in wanted[note] for found in input_named(vault, note, text)}
        if set(map(_identity, inputs_of(later, note))) != kept | added:
            raise RefusedError(f"{note}: these properties cannot be edited safely; edit them by hand")
    _refuse_cycles(later, wanted)
    summary = f"edit the inputs of {notes[0] if len(notes) == 1 else counted(len(changes), 'note')}"
    listed = {note: inputs_of(later, note) if note in later.notes else [] for note in notes}
    return Plan(summary, tuple(changes)), Listed(listed, tuple(changes))


def _identity(found: Input) -> tuple[str, str]:
    return found.path or fold(found.target or found.text), fold(found.anchor)


def _matching(vault: Vault, note: str, text: str) -> list[Input]:
    named = set(map(_identity, input_named(vault, note, text)))
    inputs = (found for found in inputs_of(vault, note) if found.form != Form.MIRROR)
    return [found for found in inputs if found.text == text or _identity(found) in named]


def _additions(vault: Vault, note: str, add: Sequence[str], *, is_alone: bool) -> list[str]:
    listed = set(map(_identity, inputs_of(vault, note))) if add else set()
    texts = []
    for text in add:
        named = input_named(vault, note, text)
        if not is_alone and vault.resolver.resolve(named[0].target if named else text, note) == note:
            continue  # a folder's notes may all read one of them
        if not text.strip() or not all(found.resolves for found in named):
            raise RefusedError(f'"{text}" names no file or section from {note}, so nothing was written')
        if vault.graph.kind_of(note) == SOURCE:
            raise RefusedError(f"{note} is a declared source, which cannot have inputs")
        if not named or not listed.issuperset(map(_identity, named)):
            listed.update(map(_identity, named))
            texts.append(text)
    return texts


def _edit(vault: Vault, note: str, add: list[str], remove: list[Input]) -> Change:
    before = data = vault.bytes_of(note)
    names = vault.config.input_properties or (Name.INPUTS,)
    name = next((name for name in names if name in vault.notes[note].names), _commonest(vault, names))
    for text in add:  # first, so that a property that is being replaced keeps its place
        data = spliced(data, [appended(Document(data, note), name, text)])
    for found in sorted(remove, reverse=True):
        data = spliced(data, _removal(vault.after({note: data}), note, data, found))
    return edited(vault, note, before, [Splice(0, len(before), data)])


def _commonest(vault: Vault, names: Sequence[str]) -> str:
    return max(names, key=lambda name: len(vault.having(name)))


def _removal(vault: Vault, note: str, data: bytes, old: Input) -> list[Splice]:
    """An entry goes whole, unless it holds other inputs too."""
    inputs, document = inputs_of(vault, note), Document(data, note)
    found = next((found for found in reversed(inputs) if found.text == old.text), old)
    for name in vault.config.input_properties:
        for entry in document.properties.entries(name):
            if not entry.start <= found.start < entry.end:
                continue
            others = [
                other.text for other in inputs if entry.start <= other.start < entry.end and other != found
            ]
            if others and entry.is_text and entry.style not in ("|", ">"):
                return [rewrite_value(data, entry[:2], ", ".join(others))]
            return (
                [Splice(found.start, found.end, b"")]
                if others
                else [*filter(None, [removed(document, name, found.start)])]
            )
    return []


def _refuse_cycles(later: Vault, added: dict[str, list[str]]) -> None:
    graph = later.graph
    upstream: dict[str, set[str]] = {}
    for note, texts in added.items():
        for key in (graph.key_of(found.path) for text in texts for found in input_named(later, note, text)):
            if key not in upstream:
                upstream[key] = {key, *later.dag.upstream_of(key)}
            if graph.key_of(note) in upstream[key]:
                raise RefusedError(f"{key} is written from {graph.key_of(note)}, so that would make a cycle")
