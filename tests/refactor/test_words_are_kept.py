"""No writing command removes or alters a word that it was not asked to change.

Notes are made of templates, in which each `@` becomes a word that occurs nowhere else.
"""

import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import canvas, fresh_vault

INPUTS = [
    'inputs: "[[Clay]] (@ @), [[Kiln]] @"',
    'inputs: "@ [[Kiln]]; [[Clay#Slip]]"  # @',
    "inputs: 'https://example.org/@, Kiln.md'",
    'inputs: ["[[Kiln]]", "@ @", Clay.md]  # @',
    'inputs: [Clay.md,  # @, @\n  "[[Kiln]]"  # @\n  ]',
    'inputs:  # @\n  # @ - @\n  - "[[Kiln]]"  # @\n  # @',
    "inputs:\n  - Kiln.md  # @\n  - https://example.org/@\n  - d/Pot.md  # @",
    "inputs: |  # @\n  [[Kiln]] @\n  @ [[Clay]]",
    "inputs: |  # @\n  [[Kiln]]",
    "inputs: >\n  @ [[Kiln]],\n  [[Clay]] @",
    "inputs: Kiln.md  # @",
    "inputs:  # @",
    "inputs: null  # @",
    "inputs:\n  path: Kiln.md  # @",
]
TAGS = ["tags: [old, @, new]  # @", "tags:\n  - new  # @\n  - old  # @", 'tags: "#old #@ #new"', ""]
OTHER_PROPERTIES = ["up: [[Clay]]  # @", "related: [[Clay]], [[Kiln]]", "aliases: @  # @", "a: @"]
LINES = [
    "@ [[Clay]] @ [[Clay#Slip|@]] ![[Kiln]] @",
    '[@](Clay.md#slip "@") @ [@](d/Pot.md) [@](d/)',
    '[@][r]\n\n[r]: Clay.md "@"',
    "| @ | [[Clay\\|@]] |\n|---|---|\n| [[Mud]] @ | #old @ |",
    "## @ [[Clay]]",
    "@ #old/@ #old @ %% @ [[Kiln]] %%",
    "`@ [[Clay]]` <a href='Clay.md'>@</a>",
    "[[Mud|@]] [[Mud]] @",
    '<!-- DAG:START -->\n```mermaid\ngraph LR\n  A["@"] --> B["@"]\n```\n<!-- DAG:END -->',
    "<!-- DAG:START -->\n```mermaid\nflowchart LR\n  @ --> @\n  %% @\n```\n<!-- DAG:END -->",
    "<!-- DAG:START -->\n@\n<!-- DAG:END -->",
    "@\n<!-- DAG:START -->\n<!-- DAG:END -->\n@",
]
COMMANDS = [
    ["inputs", "R", "--remove", "[[Kiln]]"],
    ["inputs", "R", "--add", "Glaze", "--add", "d/"],
    ["inputs", "R", "--add", "Glaze", "--remove", "Kiln"],
    ["mv", "Clay.md", "d/Red clay.md"],
    ["mv", "d", "e/f"],
    ["mv", "Clay#Slip", "#Wet slip"],
    ["mv", "#old", "#new"],
    ["relink", "Kiln", "Glaze"],
    ["rm", "Kiln.md", "--force"],
    ["lint", "--fix"],
    ["mermaid", "--write"],
]
OTHER_FILES = {
    "Clay.md": "---\naliases: [Mud]\n---\n# Slip\n@\n",
    "Kiln.md": "@\n",
    "Glaze.md": "@ #old\n",
    "d/Pot.md": "@ [@](../Clay.md)\n",
    "B.canvas": canvas({"type": "text", "text": "@ [[Clay|@]] #old"}),
    "vaultdag.toml": '# @\n[[folder]]\npath = "d"  # @\n',
}


@st.composite
def notes(draw):
    properties = [draw(st.sampled_from(choices)) for choices in (INPUTS, TAGS, OTHER_PROPERTIES)]
    lines = draw(st.lists(st.sampled_from(LINES), max_size=4, unique=True))
    text = "\n".join(["---", *draw(st.permutations(properties)), "---", "\n\n".join(lines), ""])
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    return draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", newline)


def fill_in_words(files):
    numbers = count()
    return {
        path: re.sub("@", lambda _: f"word{next(numbers)}x", text) for path, text in files.items()
    }


def list_words(vault):
    """Each file's made-up words in order, wherever the file is now."""
    texts = [data for path, data in vault.everything().items() if data and ".vaultdag" not in path]
    return sorted(re.findall(rb"\w*word\d+x\w*", text) for text in texts)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@settings(max_examples=settings().max_examples // 3)
@given(note=notes())
def test_a_command_keeps_every_word_in_its_file_and_order(command, note):
    with fresh_vault() as vault:
        vault.write(fill_in_words(OTHER_FILES | {"R.md": note}))
        before = list_words(vault)

        vault.run(*command, code=...)

        assert list_words(vault) == before


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_each_command_does_write_in_such_a_vault(vault, command):
    note = "\n".join(["---", INPUTS[0], TAGS[0], OTHER_PROPERTIES[0], "---", LINES[0], LINES[-1]])
    vault.write(fill_in_words(OTHER_FILES | {"R.md": note}))
    before = vault.everything()

    vault.run(*command)

    assert vault.everything() != before
