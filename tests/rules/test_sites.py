"""Vaults that MkDocs builds, or that lie beneath a repository's README."""

import pytest

from vaultdag import Workspace

HEADINGS = "# Clay & slip\n# Café\n# Log\n# Log\n# The `a_b` _way_ {.wide}\n# 窯\n"
MKDOCS = """\
site_name: !ENV [NAME, Pots]
theme:
  logo: art/logo.png
nav:
  - Kiln.md
  - More:
      - Glazes: deep/Glazes.md
markdown_extensions:
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
"""
PAGES = {"Kiln.md": "a", "deep/Glazes.md": "b", "Lost.md": "c", "art/logo.png": "", "art/x.png": ""}


def list_paths(workspace):
    return [finding.path for finding in workspace.lint().findings]


@pytest.mark.parametrize("anchor", ["clay-slip", "cafe", "log_1", "the-a_b-way", "_1"])
def test_mkdocs_anchors_count_only_while_there_is_a_site(vault, anchor):
    vault.write({"docs/A.md": HEADINGS, "docs/B.md": f"[a](A.md#{anchor})"})
    assert vault.faults() == [("broken-anchor", "docs/B.md")]

    vault.write({"mkdocs.yml": "site_name: Pots"})
    assert vault.faults() == []

    vault.delete("mkdocs.yml")
    assert vault.faults() == [("broken-anchor", "docs/B.md")]


@pytest.mark.parametrize("link", ["[a](#log_2)", "[[#clay-slip]]", "[[#top]]"])
def test_an_anchor_that_no_browser_would_follow_is_still_broken(vault, link):
    vault.write({"mkdocs.yml": "site_name: Pots", "docs/A.md": HEADINGS + link})

    assert vault.faults() == [("broken-anchor", "docs/A.md")]


def test_a_browser_knows_the_top_of_a_page(vault):
    vault.write({"A.md": "[Back](#top)"})

    assert vault.faults() == []


@pytest.mark.parametrize(("folder", "setting"), [("docs", ""), ("wiki", "docs_dir: ./wiki/\n")])
def test_the_navigation_and_the_logo_are_in_use(vault, folder, setting):
    vault.write({f"{folder}/{path}": text for path, text in PAGES.items()})
    vault.write({"mkdocs.yml": (setting + MKDOCS).replace("\n", "\r\n")})

    assert list_paths(vault.api) == [f"{folder}/Lost.md", f"{folder}/art/x.png"]
    assert list_paths(Workspace(vault.root / folder)) == ["Lost.md", "art/x.png"]

    vault.replace("mkdocs.yml", "Kiln", "Lost").replace("mkdocs.yml", "logo.png", "x.png")
    assert list_paths(Workspace(vault.root / folder)) == ["Kiln.md", "art/logo.png"]


def test_a_site_with_no_nav_shows_every_page(vault):
    vault.write({"mkdocs.yml": "site_name: Pots", "docs/A.md": "a", "B.md": "b"})

    assert list_paths(vault.api) == ["B.md"]


def test_the_readme_above_the_vault_uses_a_picture(vault):
    vault.history({"README.md": "Pots", "a/docs/my pot.png": ""})
    docs = Workspace(vault.root / "a/docs")
    assert list_paths(docs) == ["my pot.png"]

    vault.write({"README.md": "![](a/docs/my%20pot.png)"})
    assert list_paths(docs) == []
