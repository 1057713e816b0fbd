"""`--since` tells a branch's own edits from what came before."""

from support import reads


def test_a_note_that_is_renamed_and_edited_but_not_staged_keeps_its_old_findings(vault):
    text = "The kiln is fired on Mondays.\n\nSee [[Gone]].\n"
    vault.history({"Old.md": text})
    vault.delete("Old.md").write({"New.md": text + "[[Lost]]\n"})

    findings = vault.api.lint(since="HEAD", select=["broken-link"]).findings

    assert [finding.line for finding in findings] == [4]


def test_a_long_old_change_does_not_hide_the_new_edit(vault):
    old_change = "".join(f"line {number}\n" for number in range(100))
    vault.history({"S.md": "one\n", "R.md": reads("[[S]]")}).baseline()
    vault.history({"S.md": old_change}).write({"S.md": old_change + "the new edit\n"})

    summary = vault.run("stale", "--since", "HEAD", "--format", "markdown").out

    assert "+the new edit" in summary
