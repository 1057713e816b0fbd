import pytest
from support import MARKERS

from vaultdag.syntax.change_class import classify
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.reduction import Contents

NOTE = """\
---
modified: 2030-01-01
Tags: [clay, fire]
cone: 010
kiln: {b: 2, a: ~}
up: "[[Studio]]"
---
# Glaze

Stir the caf\u00e9 [[Bucket|pail]], see [a page](https://example.org/a). ^stir

- [ ] sieve ^sieve
  - twice
- dip `[[a]]`

## Firing

| a | b |
|---|---|
| 1 | 2 |

^table

# Notes
"""


def content(text, anchor=""):
    return Contents(Document(text.encode(), "N.md"), Recipe({"modified"})).extract(anchor)


def is_never_a_rename(old_target, new_target):
    return False


def test_the_stored_form_never_moves():
    """Ledgers hold digests of exactly this text."""
    whole = content(NOTE)

    assert whole.properties.splitlines(keepends=True) == [
        'cone: "010"\n',
        'kiln: {"a": "", "b": "2"}\n',
        'tags: ["clay", "fire"]\n',
        'up: "[[Studio]]"\n',
    ]
    assert whole.body == NOTE.split("---\n", 2)[2]
    assert content("ten\n").digest == "e6ce16660ad5dac65508e103cd3e87ed"


@pytest.mark.parametrize(
    ("anchor", "text"),
    [
        ("Firing", "## Firing\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n^table\n"),
        ("^sieve", "- [ ] sieve ^sieve\n  - twice\n"),
        ("^table", "| a | b |\n|---|---|\n| 1 | 2 |\n"),
        ("Glaze", NOTE[NOTE.index("# Glaze") : NOTE.index("\n# Notes")]),
    ],
)
def test_a_part_is_its_section_or_block(anchor, text):
    assert content(NOTE, anchor).body == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("---\nmod", "\ufeff---\nmod"),
        ("\u00e9", "e\u0301"),
        ("# Glaze", "# Glaze \t"),
        ("2030-01-01", "2031-02-02"),
        ("Tags: [clay, fire]\ncone: 010", "cone: '010' # low\ntags:\n- clay\n- \"fire\""),
        ("{b: 2, a: ~}", "\n  a:\n  b: 2"),
        ("## Firing", f"{MARKERS}\n## Firing"),
        (
            "# Notes\n",
            "# Notes\n\n<!-- DAG:START depth=1 -->\n```mermaid\ngraph LR\n```\n<!-- DAG:END -->\n",
        ),
    ],
)
def test_housekeeping_is_no_change(old, new):
    edited = NOTE.replace(old, new)

    assert content(edited) == content(NOTE)


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("Stir the", "Stir\nthe", "formatting"),
        ("- ", "* ", "formatting"),
        ("Stir the", "**Stir** the", "content"),
        ("|---|---|", "| --- | --- |", "formatting"),
        ("[[Bucket|", "[[Tub|", "links"),
        ("example.org/a", "example.org/b", "links"),
        ("[[Studio]]", "[[Shed]]", "properties"),
        ("010", "10", "properties"),
        ("[clay, fire]", "[fire, clay]", "properties"),
        ("|pail]]", "|tub]]", "content"),
        ("`[[a]]`", "`[[b]]`", "content"),
        ("[ ]", "[x]", "content"),
        ("Stir the", "~~Stir~~ the", "content"),
        ("| 1 | 2 |", "| 12 | |", "content"),
        ("| 1 |", "| -1 |", "content"),
        ("# Notes\n", "# Notes\n<!-- DAG:START -->\nmy words\n<!-- DAG:END -->\n", "content"),
    ],
)
def test_every_other_change_counts_and_has_a_class(old, new, change):
    before = content(NOTE)
    after = content(NOTE.replace(old, new))

    assert before.digest != after.digest
    assert classify(before, after, is_never_a_rename) == change


def test_text_that_mistune_cannot_read_is_a_change_of_content():
    nested = "> a\n- b\n" * 400
    before = content(nested)
    after = content(nested + "- .")

    assert classify(before, after, is_never_a_rename) == "content"
