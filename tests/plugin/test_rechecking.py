"""Each thing that a rule can read is recorded.

The state machine in tests/index has plugins too, but there one read often hides the lack of
another. Here each rule makes one kind of read, two links away, in a vault that is all links.
"""

import pytest
from support import reads

from vaultdag import Workspace
from vaultdag.plugin import rule

FILES = {
    "A.md": "[[B]]",
    "B.md": "[[C]]",
    "C.md": reads("[[D]]", body="# Old\n#old [[D]]"),
    "E.md": "e",
}
NEW_TEXT = reads("[[E]]", body="# New\n#new [[E]]\n~~~")


def list_tags(vault):
    return [other.tags for other in vault.notes]


@pytest.mark.parametrize(
    ("read", "path", "text"),
    [
        (lambda far: far.text, "C.md", NEW_TEXT),
        (lambda far: far.properties, "C.md", NEW_TEXT),
        (lambda far: far.locate_property("inputs"), "C.md", "c"),
        (lambda far: far.tags, "C.md", NEW_TEXT),
        (lambda far: far.headings, "C.md", NEW_TEXT),
        (lambda far: far.links, "C.md", NEW_TEXT),
        (lambda far: far.inputs, "C.md", NEW_TEXT),
        (lambda far: far.markers, "C.md", NEW_TEXT),
        (lambda far: far.backlinks, "E.md", "[[C]]"),
        (lambda far: [link.target for link in far.links], "D.md", "d"),
        (lambda far: [entry.target for entry in far.inputs], "D.md", "d"),
        (lambda far: far.vault.find("D"), "D.md", "d"),
        (lambda far: far.vault.notes, "D.md", "d"),
        (lambda far: far.vault.compute_once(list_tags), "E.md", "#new"),
    ],
)
def test_a_change_to_what_a_rule_read_changes_its_finding(vault, read, path, text):
    @rule("reader")
    def reader(note):
        if note.name == "A":
            far = note.links[0].target.links[0].target
            yield note.finding(repr(read(far)))

    live = Workspace(vault.write(FILES).root, plugins=[reader]).live()
    before = live.lint(select=["reader"])

    vault.write({path: text})
    live.update([path])  # A whole scan would take every file that is this new for edited.

    fresh = Workspace(vault.root, cache=False, plugins=[reader]).lint(select=["reader"])
    assert live.lint(select=["reader"]).findings == fresh.findings != before.findings
