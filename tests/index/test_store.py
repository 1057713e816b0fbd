"""A store's tables behave as dictionaries do, through forks, saves and restarts."""

import tempfile
from pathlib import Path
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from vaultdag.index.store import Store

KEYS = st.sampled_from("abcdefghijkl")
PATHS = st.sampled_from("0123")
STEPS = st.lists(
    st.one_of(
        st.tuples(st.sampled_from(["add", "add", "discard"]), KEYS, PATHS),
        st.tuples(st.sampled_from(["fork", "restart", "go live", "clear"]), st.none(), st.none()),
    ),
    max_size=60,
)


def contents(store):
    relation, table = store.relation("relation"), store.table("table")
    assert (len(relation), len(table)) == (len(relation.whole()), len(table.whole()))
    assert dict(table) == {key: sorted(relation.of(key)) for key in relation}
    return {(key, path) for key in relation for path in relation.of(key)}


@given(steps=STEPS)
@patch.multiple("vaultdag.index.store", _FEW=2, _MOST_COPIED=3)
@patch.multiple("vaultdag.index.shards", _FEWEST_SHARDS=1, _ROWS_A_SHARD=1)
def test_tables_and_their_forks_keep_what_was_put_in_them(steps):
    with tempfile.TemporaryDirectory() as folder:
        location = str(Path(folder, "index.sqlite"))
        store, pairs, saved, forks = Store(location), set(), None, []
        for step, key, path in steps:
            if key:
                getattr(relation := store.relation("relation"), step)(key, path)
                getattr(pairs, step)((key, path))
                store.table("table").put(key, sorted(relation.of(key)))
            elif step == "clear":
                store.clear()
                pairs = set()
            elif step == "fork":
                forks.append((store.fork(), set(pairs)))
            else:
                assert all(contents(fork) == expected for fork, expected in forks)
                forks = []  # a fork reads through the file only while that is open
                store.detach()
                store.save()
                store.close()
                saved = set(pairs) if saved is None else saved
                if step == "restart":
                    store, pairs, saved = Store(location), saved, None
        assert all(contents(fork) == expected for fork, expected in forks)
        assert contents(store) == pairs
        store.close()


def test_a_run_that_changes_nothing_writes_nothing(tmp_path):
    location, written = tmp_path / "index.sqlite", []
    for _ in range(2):
        store = Store(str(location))
        store.table("table")["key"] = "value"
        store.relation("relation").add("key", "path")
        store.save()
        store.close()
        written.append(location.read_bytes())
    assert written[0] == written[1]
