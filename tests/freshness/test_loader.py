"""Catching up with the index is a step of its own, which no constructor takes."""

from support import reads

from vaultdag.freshness.loader import load_tracker
from vaultdag.freshness.tracker import Tracker
from vaultdag.index.delta import Subscriber
from vaultdag.ledger.digests import Digests
from vaultdag.ledger.ledger import Ledger


def test_only_loading_a_tracker_consumes_the_pending_delta(vault):
    vault.write({"S.md": "ten", "R.md": reads("[[S]]")}).baseline()
    live = vault.api.live()
    load_tracker(live.index)
    vault.write({"S.md": "eleven"})
    live.update(["S.md"])

    Tracker(live.index, Ledger(live.index), Digests(live.index))

    assert "S.md" in live.index.pending_delta(Subscriber.LEDGER).edited
    assert "S.md" in live.index.pending_delta(Subscriber.TRACKER).edited

    tracker = load_tracker(live.index)

    assert "R.md" in tracker.paths_to_check
    assert not live.index.pending_delta(Subscriber.LEDGER)
    assert not live.index.pending_delta(Subscriber.TRACKER)
