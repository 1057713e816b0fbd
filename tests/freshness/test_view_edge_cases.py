"""Views as inputs: one that cannot run, and one that was recorded in format 1."""

import json

from support import reads

from vaultdag.ledger.digest_jobs import digest_bytes

BASE = """views:
  - {type: table, name: Good, filters: 'file.inFolder("Rows")'}
  - {type: table, name: Bad, filters: 'price > 0'}
"""


def test_the_readers_of_other_views_do_not_wait(vault):
    readers = {"G.md": reads("[[T.base#Good]]"), "B.md": reads("[[T.base#Bad]]")}
    vault.write({"T.base": BASE, "Rows/A.md": "one", **readers}).baseline()

    vault.replace("T.base", "price > 0", "price >")

    assert vault.states()["T.base"] == "unreadable"
    assert "B" in vault.states()
    assert "G" not in vault.states()


def test_a_view_recorded_in_format_1_asks_for_one_review_of_its_rows(vault):
    record = {"v": 1, "node": "G", "path": "G.md", "kind": "plain", "digest": "0", "counter": 1}
    record |= {"reviewed": "2027-01-01", "inputs": {"T.base#Good": digest_bytes(BASE.encode())}}
    vault.write({"T.base": BASE, "Rows/A.md": "one", "G.md": reads("[[T.base#Good]]")})
    vault.write({".vaultdag/reviews.jsonl": json.dumps(record)})
    causes = vault.causes("G")

    vault.api.review("G")

    assert causes == {"T.base#Good": "added", "T.base": "removed"}
    assert vault.states() == {}
