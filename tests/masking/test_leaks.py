"""Ways by which a secret could get past masking."""

import pytest
from support import reads

from vaultdag.diffs.snapshots import Snapshots

PLUGIN = """
from vaultdag.plugin import rule

@rule("quotes", "warning")
def quotes(note):
    "Quotes another note."
    if note.name == "R":
        yield note.finding("it says " + {source}.text.split()[-1])
"""


@pytest.mark.parametrize("output_format", ["github", "sarif"])
def test_findings_for_ci_are_masked(vault, output_format):
    vault.write({"A.md": "password: [[hush]]\n\nSee [[Elsewhere]].\n"})

    output = vault.run("lint", "--format", output_format).out

    assert "hush" not in output
    assert "Elsewhere" in output


def test_a_file_in_a_custom_excludes_file_is_not_quoted(vault):
    vault.write({"A.md": "[[Elsewhere]]", "../ignores": "Diary.md\n"}).commit()
    vault.git("config", "core.excludesFile", str(vault.root.parent / "ignores"))
    vault.write({"Diary.md": "[[hush]]"})

    output = vault.run("lint", "--format", "markdown").out

    assert "hush" not in output
    assert "Elsewhere" in output


@pytest.mark.parametrize("entry", ["[[S#^b]]", "[[S#Bank]]"])
def test_a_part_whose_earlier_note_is_unknown_stays_masked(vault, entry):
    vault.write({"S.md": "# Password\n\n## Bank\n\nhushold ^b\n", "R.md": reads(entry)}).baseline()
    snapshots = Snapshots(str(vault.root))
    snapshots.delete([name for name in snapshots.list_digests() if name.endswith("<")])
    vault.write({"S.md": "# Moved\n\n## Bank\n\nask Ann ^b\n"})

    output = vault.run("stale", "--format", "markdown").out

    assert "hush" not in output
    assert "ask Ann" in output


@pytest.mark.parametrize("source", ["note.vault.find('S')", "note.vault.notes[-1]"])
def test_a_plugin_does_not_quote_a_secret_of_another_note(vault, source):
    plugin = PLUGIN.format(source=source)
    vault.write({"S.md": "password: hushold", "R.md": "prose", "../quoting.py": plugin})

    outputs = [
        vault.run("lint", "--plugin", "../quoting.py", "--format", "markdown").out for _ in range(2)
    ]

    assert all("it says •••" in output for output in outputs)
