"""The decisions beneath the TUI, made without it."""

import pytest
from support import reads

from vaultdag.workspace import triage
from vaultdag.workspace.triage import FixMethod, NewDestination


@pytest.mark.parametrize(
    ("text", "method"),
    [
        ("[[Beach]]", FixMethod.APPLY_FIRST),
        ("[[Lost]] [[Lost]]", FixMethod.CHOOSE_FIX_OR_TARGET),
        ("[[Beach]] [[Lost]]", FixMethod.APPLY_CERTAIN),
        ("", FixMethod.BY_HAND),
    ],
)
def test_the_way_to_fix_depends_on_the_findings(vault, text, method):
    vault.write({"Harbour.md": "---\naliases: [Beach]\n---\n", "Walk.md": text})
    findings = vault.api.lint("Walk.md", select=["broken-link", "empty-note"]).findings

    offer = triage.offer_fixes(vault.api, findings)

    assert offer.method is method


def test_a_note_is_offered_what_it_links_to_but_does_not_read_whole(vault):
    essay = reads("[[Read]]", "[[Part#One]]", body="[[Essay]] [[Linked]] [[Lost]]")
    vault.write({"Essay.md": essay, "Read.md": "r", "Part.md": "# One", "Linked.md": "l"})

    offer = triage.offer_inputs(vault.api.pinned().index, ["Essay.md"])

    assert offer.linked == ["Part.md", "Linked.md"]
    assert offer.excluded == {"Essay.md", "Read.md"}


@pytest.mark.parametrize(
    ("paths", "typed", "destination"),
    [
        (["sea/Tide.md"], "Ebb", NewDestination("sea/Ebb", is_rename=True)),
        (["sea/Tide.md"], "old/Ebb", NewDestination("old/Ebb", is_rename=True)),
        (["sea/Tide.md"], "old/", NewDestination("old/", is_rename=False)),
        (["Plan.md", "Trip.md"], "old", NewDestination("old/", is_rename=False)),
        (["Plan.md", "Trip.md"], "sea", None),
        (["Plan.md"], "", None),
    ],
)
def test_typed_text_is_a_new_name_or_a_new_folder(seaside, paths, typed, destination):
    index = seaside.api.pinned().index

    assert triage.propose_destination(index, paths, typed) == destination
