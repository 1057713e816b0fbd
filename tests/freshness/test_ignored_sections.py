"""Changes under the headings in `ignore-sections` make nothing stale."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import reads

from vaultdag.syntax.content import Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.reduction import Contents, restate_content

SETTINGS = {"vaultdag.toml": 'ignore-sections = ["Backlinks"]\n'}
SOURCE = """# Kiln

hot[^1]

## Backlinks

- first ^one

### Deeper

second

## Care

dust

## backlinks:

third

[^1]: cone six
"""
READERS = {
    "Whole.md": reads("[[S]]"),
    "Top.md": reads("[[S#Kiln]]"),
    "Glob.md": reads("src/*.md"),
    "Named.md": reads("[[S#Backlinks]]"),
    "Inside.md": reads("[[S#Deeper]]"),
    "Block.md": reads("[[S#^one]]"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("word", "late"),
    [
        ("first", {"Named.md", "Block.md"}),
        ("second", {"Named.md", "Inside.md"}),
        ("third", set()),
        ("dust", {"Whole.md", "Top.md", "Glob.md"}),
        ("cone", {"Whole.md", "Top.md", "Glob.md"}),  # a footnote that the rest uses
    ],
)
def test_only_a_note_that_names_an_ignored_section_sees_it_change(vault, line_end, word, late):
    vault.write(SETTINGS | READERS | {"src/S.md": SOURCE.replace("\n", line_end)}).baseline()

    vault.replace("src/S.md", word, "changed")

    assert vault.late() == late


def test_an_ignored_section_may_come_and_go(vault):
    vault.write(SETTINGS | {"S.md": "ten\n", "R.md": reads("[[S]]")}).baseline()

    vault.write({"S.md": "ten\n\nBacklinks\n---------\n\n- [[R]]\n"})

    assert vault.states() == {}


def test_a_heading_in_a_fence_begins_no_section(vault):
    source = "```\n# Backlinks\n```\nten\n"
    vault.write(SETTINGS | {"S.md": source, "R.md": reads("[[S]]")}).baseline()

    vault.replace("S.md", "ten", "eleven")

    assert vault.late() == {"R.md"}


PIECES = ["# A", "## B", "## Log", "# Log", "### C", "words", "- item", "---"]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["", "A", "B", "Log"]))
def test_restating_content_gives_what_the_new_settings_would_have(pieces, anchor):
    text = "---\nreads: 1\nyear: 2\n---\n" + "\n\n".join(pieces)
    document = Document(text.encode(), "S.md")
    recipe = Recipe(ignored_properties=["reads"], ignored_sections=["Log"])

    before = Contents(document, Recipe()).extract(anchor)
    restated = before and restate_content(before, recipe, anchor)

    assert restated == Contents(document, recipe).extract(anchor)
