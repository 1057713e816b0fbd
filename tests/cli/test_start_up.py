"""A run imports only what it needs, since imports are most of the time that a cached one takes."""

import os
import subprocess
import sys

import pytest

_SCRIPT = """
import sys
import vaultdag.sources.files
from vaultdag.cli.main import main
vaultdag.sources.files.SETTLING_NS = 0
main(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""
PARSERS = ["frontmatter", "pyromark", "yaml", "vaultdag.syntax.document"]
QUERY_LANGUAGE = ["vaultdag.expressions", "vaultdag.references.search"]
SLOW_LIBRARIES = ["dataclasses", "hashlib", "multiprocessing", "subprocess", "urllib"]
RULES = ["vaultdag.rules", "vaultdag.plugin", "vaultdag.checks", "vaultdag.references"]
OTHER_COMMANDS = ["vaultdag.freshness", "vaultdag.ledger", "vaultdag.refactor", "vaultdag.web"]
UPDATING = ["vaultdag.index.classifier", "vaultdag.index.file_update", "vaultdag.index.inputs"]


def find_imported(vault, names):
    """Run `lint` in a process of its own, and return those of the names that it imported."""
    command = [sys.executable, "-c", _SCRIPT, "lint"]
    done = subprocess.run(command, cwd=vault.root, capture_output=True, text=True, check=True)
    return set(names).intersection(done.stderr.split())


@pytest.fixture
def linted(vault):
    vault.write(
        {
            "Kiln.md": "---\ntags: [fire]\n---\n[[Nowhere]] ![[Fires.base]]",
            "Idea.md": "[[Unwritten]]",
            "Alone.md": "Nothing links here.",
            "Fires.base": 'filters: file.hasTag("fire") && file.hasLink("Kiln")\n',
            "pot.png": b"\x89PNG",
        }
    )
    needed = {*PARSERS, *QUERY_LANGUAGE, *RULES, *UPDATING}
    assert find_imported(vault, needed) == needed
    return vault


def test_an_unchanged_lint_imports_nothing_that_parses_updates_or_checks(linted):
    unneeded = [*PARSERS, *QUERY_LANGUAGE, *SLOW_LIBRARIES, *RULES, *OTHER_COMMANDS, *UPDATING]

    imported = find_imported(linted, [*unneeded, "vaultdag.findings.accepted", "vaultdag.write"])

    assert imported == set()


def test_a_lint_after_a_checkout_imports_no_parser_and_no_rule(linted):
    for path in linted.root.iterdir():
        os.utime(path, (1, 1))

    imported = find_imported(linted, [*PARSERS, *QUERY_LANGUAGE, *SLOW_LIBRARIES, *RULES])

    assert imported == set()


def test_a_lint_after_an_edit_parses_no_query_that_it_cannot_affect(linted):
    linted.write({"Idea.md": "[[Still unwritten]]", "Alone.md": "Still nothing links here."})

    imported = find_imported(linted, ["yaml", *QUERY_LANGUAGE, *SLOW_LIBRARIES, *OTHER_COMMANDS])

    assert imported == set()


def test_a_tag_that_other_notes_have_too_makes_no_query_be_parsed(linted):
    linted.write({"Alone.md": "Nothing links here, but it is about #fire."})

    assert find_imported(linted, QUERY_LANGUAGE) == set()


def test_a_dataview_query_needs_none_of_what_reads_a_base(vault):
    vault.write({"Books.md": '```dataview\nLIST FROM "Library" or [[Unwritten]]\n```'})

    imported = find_imported(vault, ["yaml", *QUERY_LANGUAGE])

    assert imported == {"vaultdag.references.search"}
