"""Links that GitHub or MkDocs would follow, though Obsidian does not."""

import pytest

from vaultdag import Workspace

FILES = {
    "LICENSE": "x",
    ".github/ci.yml": "x",
    "docs/d/a.md": '# One {#first}\n<a name="second"></a>\n`{#code}`\n',
}


@pytest.mark.parametrize(
    ("link", "is_broken"),
    [
        *(
            (f"[a]({path})", False)
            for path in ("d/", "d", "../LICENSE", "/.github/ci.yml", "../LICENSE?plain=1")
        ),
        *((f"[a](d/a.md#{anchor})", False) for anchor in ("L1", "L1-L2", "first", "second")),
        *(
            (text, False)
            for text in ("[[1]](d/a.md)", "[[1]](https://example.org)", "[r]: gone.md")
        ),
        *(
            (text, True)
            for text in (
                "[a](e/)",
                "[a](../../)",
                "[[../LICENSE]]",
                "[[a#first]]",
                "[a](d/a.md#code)",
            )
        ),
        *(
            (text, True)
            for text in (
                "[[1]](gone.md)",
                "[[Gone]](d)",
                "[[Gone]]([[a]])",
                "[a][r]\n\n[r]: gone.md",
            )
        ),
    ],
)
def test_links(vault, link, is_broken):
    vault.history(FILES | {"docs/N.md": link})
    findings = Workspace(vault.root / "docs").lint(select=["broken-link", "broken-anchor"]).findings
    assert len(findings) == is_broken


def test_a_path_that_goes_is_noticed_and_obsidians_view_is_kept(vault):
    vault.history(FILES | {"N.md": "[a](.github/ci.yml) [[1]](docs/d/a.md)"})
    assert (vault.faults(), vault.json("links")["unresolved"]["N.md"]) == (
        [],
        {".github/ci.yml": 1, "1": 1},
    )
    vault.delete(".github/ci.yml").api.move("docs/d/a.md", "docs/b.md")
    assert (vault.faults(), vault.read("N.md")[-16:]) == (
        [("broken-link", "N.md")],
        "[[1]](docs/b.md)",
    )
