"""`init` where a note's history or its only source is gone."""

import pytest
from support import Folder, reads


@pytest.mark.parametrize("is_vault_the_subtree", [False, True])
def test_notes_from_a_squashed_subtree_are_new(vault, tmp_path, is_vault_the_subtree):
    upstream = Folder(tmp_path / "upstream")
    upstream.history({"S.md": "one", "A.md": reads("[[S]]"), "B.md": reads("[[S]]", body="On S.")})
    upstream.history({"S.md": "two"})
    vault.history({"README.md": "Hello"})
    vault.git("subtree", "add", "--squash", "--prefix=wiki", str(upstream.root), "main")
    vault.history({"wiki/B.md": reads("[[S]]", body="Checked against S.")})
    folder = Folder(vault.root / "wiki") if is_vault_the_subtree else vault

    output = folder.run("init").out

    assert folder.states() == {"A" if is_vault_the_subtree else "wiki/A": "new"}
    assert "git subtree" in output


@pytest.mark.parametrize("entry", ["[[Survey]]", "raw/Survey.md", "Survey", "raw/", "raw/*.md"])
def test_a_property_whose_only_source_was_deleted_is_taken(vault, entry):
    vault.history({"raw/Survey.md": "one", "R.md": f'---\nsources: ["{entry}"]\n---\nOn it.'})
    vault.git("rm", "-r", "raw").commit()

    vault.run("init")

    assert vault.late() == {"R.md"}


def test_a_deleted_source_beside_the_vault_counts(vault):
    note = '---\nsources: ["src/old.py"]\n---\nOn it.'
    vault.history({"src/old.py": "x = 1", "src/other.py": "y = 2", "docs/R.md": note})
    vault.delete("src/old.py").commit()
    docs = Folder(vault.root / "docs")

    docs.run("init")

    assert docs.late() == {"R.md"}


def test_a_property_that_never_named_a_file_is_not_taken(vault):
    vault.history({"Other.md": "one", "R.md": '---\nsource: "[[Survey]]"\n---\nOn it.'})
    vault.delete("Other.md").commit()

    assert vault.json("init")["properties"] == []
