"""`stale` digests a note while it is parsed, and gets what a second reading would."""

from unittest.mock import patch

from support import declares, not_on_windows, reads

from vaultdag.ledger import digest_jobs

NOTES = {
    "Source.md": "# Part\ntext",
    "Plain.md": reads("[[Source]]", extra="modified: today\n", body="# Top\nprose  \r\n"),
    "Broken.md": "---\ninputs: [[Source]]\na: [\n---\nprose",
    "Last.md": reads("[[Plain#Top]]", "[[Broken]]"),
    "Declared.md": declares("first", "source"),
    "Keyed.md": declares("second", "derived", "first"),
}


def test_a_first_stale_agrees_with_reviews_that_were_digested_apart(vault, settled):
    vault.write(NOTES).baseline()
    expected = vault.json("stale")

    uncached = vault.json("stale", "--no-cache")

    assert uncached == expected


@not_on_windows("Windows lists no change times, so every node is read again")
def test_a_first_stale_does_not_parse_a_note_with_inputs_twice(vault, settled):
    vault.write({"Source.md": "text", "Reader.md": reads("[[Source]]")}).baseline()

    with patch.object(digest_jobs, "digest_parts", wraps=digest_jobs.digest_parts) as digest_parts:
        vault.run("stale", "--no-cache", code=0)

    assert [call.args[2] for call in digest_parts.call_args_list] == ["Source.md"]


def test_an_early_digest_does_not_outlive_an_edit_that_lint_read(vault, settled):
    vault.write({"A.md": "text", "B.md": reads("[[A]]"), "C.md": reads("[[B]]")}).baseline()
    vault.write({"B.md": reads("[[A]]", body="prose ")}).run("stale", code=0)
    vault.write({"B.md": reads("[[A]]", body="other words")}).run("lint")

    queue = vault.api.stale()

    assert "C.md" in [item.path for item in queue.nodes]
