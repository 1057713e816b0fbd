"""A check answers once for notes that are alike, and must tell all others apart as a query does."""

import pytest

VALUES = ["1", "true", "'1'", "a", "A", "[a]", "[a, b]", "", "'[[T]]'", "['[[T]]']", "2031-04-09"]


@pytest.mark.parametrize(
    "source",
    [
        'kind == "a"',
        'note.kind == "1" && !file.inFolder("x")',
        'kind == "x/T"',
        'kind.contains("b") || file.hasTag("b")',
        "kind.isEmpty()",
        'kind != "2031-04-09"',
    ],
)
def test_a_check_selects_the_notes_that_a_query_does(vault, source):
    for folder in ("x", "y"):
        notes = {f"{folder}/{n}.md": f"---\nkind: {kind}\n---\n" for n, kind in enumerate(VALUES)}
        vault.write({**notes, f"{folder}/T.md": f"#{'a' if folder == 'x' else 'b'}"})
    vault.write(
        {"vaultdag.toml": f"[[check]]\nname = 'all-fail'\nwhere = '{source}'\nassert = '0'"}
    )

    selected = {path for _, path in vault.faults(select="all-fail")}

    assert selected
    assert selected == {row.path for row in vault.api.query(source).rows} - {"vaultdag.toml"}
