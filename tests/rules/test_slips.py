"""The hints for slips that Obsidian shows no sign of."""

import pytest
from support import not_on_windows


def lines_of(vault, rule):
    return [finding.line for finding in vault.api.lint(select=[rule]).findings]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("rule", "text", "lines"),
    [
        ("broken-footnote", "One.[^a]\nTwo.[^B]\n\n[^b]: Defined.", [1]),
        ("broken-footnote", "One.[^a]\n\n```\n[^a]: Only an example.\n```", [1]),
        ("broken-footnote", "> One.[^a]\n>\n> [^a]: In a quote.", []),
        ("broken-footnote", "`[^a]` $[^b]$ %% [^c] %% \\[^d] [^e](x.md) ^[inline]", []),
        ("broken-footnote", "The class [^a-z] or [^/], and [[Other#[^1]]].", []),
        ("duplicate-block", "One ^a\n\n- Two ^A\n\nThree ^b", [3]),
        ("duplicate-block", "Area is x^2\n\nor y^2\n\n```\nz ^a\n```\n\nOne ^a", []),
        ("unclosed-fence", "Text\n\n```js\ncode\n\n[[Hidden]]\n", [3]),
        ("unclosed-fence", "````\n```\ncode\n```\n", [1]),
        ("unclosed-fence", "~~~\ncode\n```", [1]),
        ("unclosed-fence", "Text\n```", [2]),
        ("unclosed-fence", "```\ncode\n````  \n\n", []),
        ("unclosed-fence", "> [!note]\n> ```\n> code\n> ```", []),
        ("unclosed-fence", "- Item\n  ```\n  code\n  ```\n", []),
        ("unclosed-fence", "Shown as\n\n    ```\n    code\n", []),
        ("unclosed-fence", "```inline```", []),
    ],
)
def test_a_slip_is_found_at_its_line(vault, rule, text, lines, newline):
    vault.write({"Note.md": text.replace("\n", newline)})

    assert lines_of(vault, rule) == lines


@not_on_windows("Windows cannot make these names")
@pytest.mark.parametrize(
    ("names", "reported"),
    [
        (["Why?.md", "a: b.png", "C# notes.md", "Fine (really), ok.md"], 3),
        (["Aux.md", "Auxiliary.md", "nul", "Ends with a dot."], 3),
        (["Q: what/a.md", "Q: what/b.md"], 1),
        (["Archive/Why?.md"], 0),
    ],
)
def test_an_unportable_name_is_reported_once(vault, names, reported):
    vault.write(dict.fromkeys(names, "") | {"vaultdag.toml": 'exclude = ["Archive/"]'})

    assert len(lines_of(vault, "unportable-name")) == reported


def test_names_that_differ_only_in_case_are_reported_until_one_goes(vault):
    vault.write({"Clay.md": "", "clay.md": "", "Pots/a.md": "", "pots/a.md": ""})
    if len(list(vault.root.iterdir())) < 4:
        pytest.skip("this disk ignores letter case")

    before = vault.api.lint(select=["unportable-name"]).findings
    after = vault.delete("Clay.md").api.lint(select=["unportable-name"]).findings

    assert [finding.path for finding in before] == ["clay.md", "pots/a.md"]
    assert [finding.path for finding in after] == ["pots/a.md"]
