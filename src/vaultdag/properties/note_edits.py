"""Editing one property of one note, and proving by reading it back that nothing else changed."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.properties.results import SkippedNote
from vaultdag.properties.splices import (
    plan_new_name,
    plan_new_property,
    plan_new_value,
    plan_removal,
)
from vaultdag.properties.values import describe_value
from vaultdag.syntax.document import Document
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import fold
from vaultdag.write.edit import Change, plan_change
from vaultdag.write.splice import Splice, apply_splices


class _Property(NamedTuple):
    """A property's name, and its value as `describe_value` gives it."""

    name: str
    value: object


class _UnsafeEditError(Exception):
    """A note cannot be edited without changing more than was asked. The message says why."""


class EditedNotes(NamedTuple):
    """The changes that one edit makes to some notes, and the notes that it must leave alone."""

    changes: list[Change]
    skipped: list[SkippedNote]


# Given a note's bytes and its path, this returns its new bytes.
NoteEditor = Callable[[bytes, str], bytes]


def edit_notes(index: Index, paths: Iterable[str], edit: NoteEditor) -> EditedNotes:
    """Return the changes that an editor makes to notes whose properties are valid."""
    edited = EditedNotes([], [])
    for path in paths:
        before = index.read_for_edit(path)
        try:
            after = edit(before, path)
            if after != before:
                whole = Splice(0, len(before), after)
                edited.changes.append(plan_change(index, path, before, [whole]))
        except _UnsafeEditError as error:
            edited.skipped.append(SkippedNote(path, str(error)))
        except RefusedError:
            edited.skipped.append(SkippedNote(path, "YAML 1.2 would not read it back as meant"))
    return edited


def find_positions(properties: Properties, name: str) -> list[int]:
    """Return the position of each property that has a name, in any letter case."""
    folded = fold(name)
    return [number for number, written in enumerate(properties.names) if fold(written) == folded]


def rename_in_note(data: bytes, path: str, *, old: str, new: str) -> bytes:
    """Return a note with the property `old` called `new`."""
    document = Document(data, path)
    expected = _list_properties(document)
    splices = []
    for number in find_positions(document.properties, old):
        key, _ = document.properties.pairs[number]
        if key.text != new:
            splices.append(plan_new_name(document, key, new))
            expected[number] = expected[number]._replace(name=new)
    return _apply_and_check(data, path, splices, expected)


def set_in_note(data: bytes, path: str, *, name: str, value: YamlItem) -> bytes:
    """Return a note in which the property `name` has this value."""
    document = Document(data, path)
    expected = _list_properties(document)
    described = describe_value(value)
    positions = find_positions(document.properties, name)
    if not positions:
        splice = plan_new_property(document, name, value)
        return _apply_and_check(data, path, [splice], [*expected, _Property(name, described)])

    outdated = [number for number in positions if expected[number].value != described]
    if not outdated:
        return data
    splices = []
    for number in outdated:
        key, old = document.properties.pairs[number]
        splices += plan_new_value(document, key, old, value)
        expected[number] = expected[number]._replace(value=described)
    return _apply_and_check(data, path, splices, expected)


def unset_in_note(data: bytes, path: str, *, name: str) -> bytes:
    """Return a note without the property `name`."""
    document = Document(data, path)
    positions = find_positions(document.properties, name)
    if not positions:
        return data
    expected = _list_properties(document)
    del expected[positions[-1]]
    data = _apply_and_check(data, path, plan_removal(document, positions[-1]), expected)
    return unset_in_note(data, path, name=name) if len(positions) > 1 else data


def _list_properties(document: Document) -> list[_Property]:
    return [_Property(key.text, describe_value(value)) for key, value in document.properties.pairs]


def _apply_and_check(
    data: bytes, path: str, splices: list[Splice], expected: list[_Property]
) -> bytes:
    """Return a note after some splices. Raise unless it then has just the expected properties."""
    after = apply_splices(data, splices)
    document = Document(after, path)
    if document.has_fault or _list_properties(document) != expected:
        if _has_alias(data, path):
            raise _UnsafeEditError("another property refers to this one by a YAML alias")
        raise _UnsafeEditError("its YAML is written in a way that vaultdag cannot edit safely")
    return after


def _has_alias(data: bytes, path: str) -> bool:
    """Return whether a note's properties hold an alias, at any depth."""
    values = Document(data, path).properties.values
    return any(
        describe_value(item) != describe_value(item, follow_aliases=False) for item in values
    )
