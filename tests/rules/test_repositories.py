"""Links that GitHub or MkDocs would follow, though Obsidian does not."""

import pytest

from vaultdag import Workspace

FILES = {
    "LICENSE": "x",
    ".github/ci.yml": "x",
    "docs/d/a.md": '# One {#first}\n<a name="second"></a>\n`{#code}`\n',
}


def lint_link_in_docs(vault, link):
    """Return the findings about a link, in a vault that is the `docs` folder of a repository."""
    vault.history(FILES | {"docs/N.md": link})
    return Workspace(vault.root / "docs").lint(select=["broken-link", "broken-anchor"]).findings


@pytest.mark.parametrize(
    "link",
    [
        "[a](d/)",
        "[a](d)",
        "[a](../LICENSE)",
        "[a](/.github/ci.yml)",
        "[a](../LICENSE?plain=1)",
        "[a](d/a.md#L1)",
        "[a](d/a.md#L1-L2)",
        "[a](d/a.md#first)",
        "[a](d/a.md#second)",
        "[[1]](d/a.md)",
        "[[1]](https://example.org)",
        "[r]: gone.md",
    ],
)
def test_a_link_that_works_on_the_web_is_no_finding(vault, link):
    findings = lint_link_in_docs(vault, link)

    assert findings == []


@pytest.mark.parametrize(
    "link",
    [
        "[a](e/)",
        "[a](../../)",
        "[[../LICENSE]]",
        "[[a#first]]",
        "[a](d/a.md#code)",
        "[[1]](gone.md)",
        "[[Gone]](d)",
        "[[Gone]]([[a]])",
        "[a][r]\n\n[r]: gone.md",
    ],
)
def test_a_link_that_works_nowhere_is_one_finding(vault, link):
    findings = lint_link_in_docs(vault, link)

    assert len(findings) == 1


def test_a_path_that_goes_is_noticed_and_obsidians_view_is_kept(vault):
    vault.history(FILES | {"N.md": "[a](.github/ci.yml) [[1]](docs/d/a.md)"})
    assert vault.faults() == []
    assert vault.json("links")["unresolved"]["N.md"] == {".github/ci.yml": 1, "1": 1}

    vault.delete(".github/ci.yml")
    vault.api.move("docs/d/a.md", "docs/b.md")
    assert vault.faults() == [("broken-link", "N.md")]
    assert vault.read("N.md").endswith("[[1]](docs/b.md)")
