"""neuro's stamp is written as neuro writes it, and stands in for a ledger."""

import json

from support import declares


def test_a_stamp_is_written_in_javascripts_key_order(vault):
    for number, key in enumerate(["b", "10", "02", "9"]):
        vault.write({f"{number}.md": declares(key, "source")})

    result = vault.run("stale", "--neuro", "--update")

    assert result.out.endswith("4 nodes into ./.neuro-pil/stamp.json\n")
    assert list(json.loads(vault.read(".neuro-pil/stamp.json"))) == ["9", "10", "b", "02"]


def test_an_imported_stamp_keeps_what_had_drifted(vault):
    notes = {
        "s.md": declares("s", "source"),
        "a.md": declares("a", "derived", "s"),
        "b.md": declares("b", "leaf", "a"),
    }
    vault.write(notes)

    vault.run("stale", "--neuro", "--update")

    assert vault.states() == {}

    vault.replace("s.md", "prose", "new")
    vault.api.review("a")

    assert vault.states()["b"] == "stale"
