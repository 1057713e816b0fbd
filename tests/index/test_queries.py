"""Selecting files, following deltas, and keeping the index's tables to itself."""

import re

import pytest
from support import MARKERS, REPOSITORY, declares, reads

from vaultdag.graph.checks import validate
from vaultdag.index.delta import Subscriber, Topic
from vaultdag.index.refresh import dag_from_files
from vaultdag.index.terms import ANY_PROPERTY, HasProperty, HasPropertyWhere, Trait
from vaultdag.syntax.facts import MarkerRole

FILES = {
    "Glaze.md": "---\nCone: 6\nnote: true\n---\n",
    "Kiln.md": "---\ncone-max: 10\n---\n",
    "Map.md": MARKERS,
    "pot.png": "",
}


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        (Trait.NOTE, {"Glaze.md", "Kiln.md", "Map.md"}),
        (HasProperty("note"), {"Glaze.md"}),
        (HasProperty("cone"), {"Glaze.md"}),
        (HasPropertyWhere(lambda name: name.startswith("cone")), {"Glaze.md", "Kiln.md"}),
        (ANY_PROPERTY, {"Glaze.md", "Kiln.md"}),
        (MarkerRole.DIAGRAM_START, {"Map.md"}),
    ],
)
def test_every_way_to_select_files_agrees(vault, selector, expected):
    vault.write(FILES)
    many_paths = {*FILES, *(f"{n}.md" for n in range(500))} - {"Kiln.md"}

    index = vault.api.live().index

    assert index.files_with(selector) == expected
    assert {path for path in FILES if index.has(path, selector)} == expected
    assert index.files_with(selector, among={"Kiln.md"}) == expected & {"Kiln.md"}
    assert index.files_with(selector, among=many_paths) == expected - {"Kiln.md"}


def test_a_delta_affects_what_an_edited_file_has_or_had(vault, settled):
    vault.write(FILES)
    live = vault.api.live()
    vault.write({"Kiln.md": "---\nfuel: gas\n---\n"})

    delta = live.update(["Kiln.md"])

    for subject in (HasProperty("cone-max"), HasProperty("fuel"), Trait.NOTE, Topic.EDITS):
        assert delta.affects(subject)
    assert not delta.affects(HasProperty("note"), MarkerRole.DIAGRAM_START, Topic.NAMES)


def test_each_subscriber_catches_up_at_its_own_pace(vault, settled):
    vault.write(FILES)
    live = vault.api.live()
    index = live.index
    assert index.pending_delta(Subscriber.TUI) is None
    index.mark_caught_up(Subscriber.TUI)

    vault.write({"Kiln.md": "edited"})
    live.update(["Kiln.md"])
    index.mark_caught_up(Subscriber.REFERENCES)
    vault.write({"Map.md": "edited"})
    live.update(["Map.md"])

    assert index.pending_delta(Subscriber.TUI).edited == {"Kiln.md", "Map.md"}
    assert index.pending_delta(Subscriber.REFERENCES).edited == {"Map.md"}


def test_an_unknown_input_is_not_taken_for_a_key_that_is_spelled_the_same():
    # In a declared node, a bare word must be a declared key, and `Clay` is only a note's name.
    texts = {"Clay.md": "", "Pot.md": reads("[[Clay]]"), "Cup.md": declares("cup", "leaf", "Clay")}

    dag = dag_from_files(texts)

    assert dag.readers_of("Clay") == ["Pot"]
    assert [found.message for found in validate(dag)] == ['"cup" lists unknown input "Clay"']


def test_only_the_index_reaches_its_tables_and_only_the_schema_names_one():
    package = REPOSITORY / "src" / "vaultdag"
    for file in package.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        if file.parent != package / "index":
            assert not re.search(r"import .*\bstate_of\b|\b(IndexState|IndexTables)\b", source), (
                file
            )
        if file.name not in ("schema.py", "store.py"):
            assert not re.search(r"store\.(table|relation)\(|\bCell\(", source), file
