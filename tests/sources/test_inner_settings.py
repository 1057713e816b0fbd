"""Obsidian's settings for templates and excluded files, in and below the vault's root."""

import json

import pytest


@pytest.mark.parametrize("folder", ["wiki", "docs/Wiki"])
def test_an_outer_vault_follows_the_settings_of_an_inner_one(vault, folder):
    inner = {
        ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Old/", "/^draft/"]}),
        ".obsidian/templates.json": json.dumps({"folder": "Forms"}),
        ".obsidian/types.json": json.dumps({"types": {"price": "number"}}),
        "Old/A.md": "[[Gone]]",
        "Draft 1.md": "[[Gone]]",
        "Forms/B.md": "[[Gone]]",
        "C.md": "---\nprice: low\n---\nprose",
    }
    vault.write({f"{folder}/{path}": text for path, text in inner.items()})
    vault.write({"vaultdag.toml": "", "Draft 2.md": "[[Gone]]", "D.md": inner["C.md"] + " too"})

    findings = vault.api.lint(select=["broken-link", "property-type"]).findings

    assert {finding.path for finding in findings} == {"Draft 2.md", f"{folder}/C.md"}


def test_a_base_in_a_template_note_is_checked_once_the_note_is_embedded(vault):
    fence = "```base\nfilters: 'file.size >'\n```\n"
    vault.write({".obsidian/templates.json": '{"folder": "Forms"}', "Forms/T.md": fence})
    unused = vault.faults()

    vault.write({"A.md": "![[T]]"})

    assert unused == []
    assert vault.faults() == [("invalid-base", "Forms/T.md")]
