"""Planning `inputs --add` and `--remove`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vaultdag.errors import RefusedError
from vaultdag.graph.dag import SOURCE
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form, Input, input_named
from vaultdag.index.refresh import after
from vaultdag.index.terms import Trait
from vaultdag.refactor.checks import refuse_cycles
from vaultdag.refactor.list_property import appended, removed
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import has_properties, with_anchor
from vaultdag.syntax.properties import Name
from vaultdag.text import counted, fold
from vaultdag.write.edit import Change, Edit, contents_after, edited
from vaultdag.write.splice import Splice, rewrite_value, spliced

Names = Sequence[str]


@dataclass(frozen=True)
class Listed:
    inputs: dict[str, list[Input]]  # by note, as the edits leave them
    edits: tuple[Change, ...] = ()


def entry_for(index: Index, reader: str, path: str, anchor: str = "") -> str:
    """How a note would best list a file: by its key among declared nodes, else as a link.

    With no `reader`, it is a link that means the same in any note.
    """
    if (
        reader in index.declared
        and not anchor
        and index.holders.get(key := index.key_of(path)) == path
    ):
        return key
    target = index.resolver.spelling(
        path, reader, index.obsidian.link_format if reader else "shortest"
    )
    return f"[[{with_anchor(target, anchor)}]]"


def plan_inputs(index: Index, notes: Names, add: Names, remove: Names) -> tuple[Edit, Listed]:
    for note in notes if add or remove else ():
        if not has_properties(note) or note in index.unchecked:
            raise RefusedError(f"{note} cannot have inputs: it is excluded, or no note")
        if note in index.broken:
            raise RefusedError(f"{note}: mend its properties first ({index.fault(note).text})")
    for text in remove:
        if not any(_matching(index, note, text) for note in notes):
            whose = notes[0] if len(notes) == 1 else "these notes"
            raise RefusedError(f'"{text}" is not an input of {whose}')
    wanted = {note: _additions(index, note, add, is_alone=len(notes) == 1) for note in notes}
    gone = {
        note: [found for text in remove for found in _matching(index, note, text)] for note in notes
    }
    changes = [
        _edit(index, note, wanted[note], gone[note]) for note in notes if wanted[note] or gone[note]
    ]
    later = after(index, contents_after(changes)) if changes else index
    for note, _, _ in changes:
        kept = {_identity(found) for found in index.entries(note) if found not in gone[note]}
        added = {
            _identity(found) for text in wanted[note] for found in input_named(index, note, text)
        }
        if set(map(_identity, later.entries(note))) != kept | added:
            raise RefusedError(
                f"{note}: these properties cannot be edited safely; edit them by hand"
            )
    named = (
        (note, input_named(later, note, text)) for note, texts in wanted.items() for text in texts
    )
    refuse_cycles(later, ((note, found.path) for note, inputs in named for found in inputs))
    summary = f"edit the inputs of {notes[0] if len(notes) == 1 else counted(len(changes), 'note')}"
    listed = {note: later.entries(note) for note in notes}
    return Edit(summary, tuple(changes)), Listed(listed, tuple(changes))


def _identity(found: Input) -> tuple[str, str]:
    return found.path or fold(found.target or found.text), fold(found.anchor)


def _matching(index: Index, note: str, text: str) -> list[Input]:
    named = set(map(_identity, input_named(index, note, text)))
    inputs = (found for found in index.entries(note) if found.form != Form.MIRROR)
    return [found for found in inputs if found.text == text or _identity(found) in named]


def _additions(index: Index, note: str, add: Sequence[str], *, is_alone: bool) -> list[str]:
    listed = set(map(_identity, index.entries(note))) if add else set()
    texts = []
    for text in add:
        named = input_named(index, note, text)
        if (
            not is_alone
            and index.resolver.resolve(named[0].target if named else text, note) == note
        ):
            continue  # a folder's notes may all read one of them
        if not text.strip() or not all(found.resolves for found in named):
            raise RefusedError(
                f'"{text}" names no file or section from {note}, so nothing was written'
            )
        if index.kind_of(note) == SOURCE:
            raise RefusedError(f"{note} is a declared source, which cannot have inputs")
        if not named or not listed.issuperset(map(_identity, named)):
            listed.update(map(_identity, named))
            texts.append(text)
    return texts


def _edit(index: Index, note: str, add: list[str], remove: list[Input]) -> Change:
    before = data = index.bytes_of(note)
    names = index.config.input_properties or (Name.INPUTS,)
    name = next(
        (name for name in names if name in index.facts(note).names), _commonest(index, names)
    )
    for text in add:  # first, so that a property that is being replaced keeps its place
        data = spliced(data, [appended(Document(data, note), name, text)])
    for found in sorted(remove, reverse=True):
        data = spliced(data, _removal(after(index, {note: data}), note, data, found))
    return edited(index, note, before, [Splice(0, len(before), data)])


def _commonest(index: Index, names: Sequence[str]) -> str:
    used = Counter(
        name for path in index.having(Trait.LISTING)[:200] for name in index.facts(path).names
    )
    return max(names, key=used.__getitem__)


def _removal(index: Index, note: str, data: bytes, old: Input) -> list[Splice]:
    """An entry goes whole, unless it holds other inputs too."""
    inputs, document = index.entries(note), Document(data, note)
    found = next((found for found in reversed(inputs) if found.text == old.text), old)
    for name in index.config.input_properties:
        for entry in document.properties.entries(name):
            if not entry.start <= found.start < entry.end:
                continue
            others = [
                one.text for one in inputs if entry.start <= one.start < entry.end and one != found
            ]
            if others and entry.is_text and entry.style not in ("|", ">"):
                return [rewrite_value(data, entry[:2], ", ".join(others))]
            splice = (
                Splice(found.start, found.end, b"")
                if others
                else removed(document, name, found.start)
            )
            return [splice] if splice else []
    return []
