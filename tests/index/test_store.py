"""A store's tables behave as dictionaries do, through forks, saves and restarts."""

import logging
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.index.shards import DamagedStoreError
from vaultdag.index.store import Store

KEYS = st.sampled_from("abcdefghijkl")
PATHS = st.sampled_from("0123")
STEPS = st.lists(
    st.one_of(
        st.tuples(st.sampled_from(["add", "add", "discard"]), KEYS, PATHS),
        st.tuples(st.sampled_from(["fork", "restart", "go_live", "clear"])),
    ),
    max_size=60,
)


def read_pairs(store):
    """Return the (key, path) pairs in a store's relation, and check that its table agrees."""
    relation = store.relation("relation")
    table = store.table("table")
    assert len(relation) == len(relation.whole())
    assert len(table) == len(table.whole())
    assert dict(table) == {key: sorted(relation.of(key)) for key in relation}
    return {(key, path) for key in relation for path in relation.of(key)}


class ModelledStore:
    """A store, beside a plain set of the pairs that it should hold."""

    def __init__(self, location):
        self.location = location
        self.store = Store(location)
        self.pairs = set()
        self.saved_pairs = None  # a store saves only once, since its file is then closed
        self.forks = []

    def add(self, key, path):
        self.store.relation("relation").add(key, path)
        self.pairs.add((key, path))
        self.copy_to_table(key)

    def discard(self, key, path):
        self.store.relation("relation").discard(key, path)
        self.pairs.discard((key, path))
        self.copy_to_table(key)

    def clear(self):
        self.store.clear()
        self.pairs = set()

    def fork(self):
        self.forks.append((self.store.fork(), set(self.pairs)))

    def go_live(self):
        self.check_forks()
        self.forks = []  # a fork reads through the file only while that is open
        self.store.detach()
        self.store.save()
        self.store.close()
        if self.saved_pairs is None:
            self.saved_pairs = set(self.pairs)

    def restart(self):
        self.go_live()
        self.store = Store(self.location)
        self.pairs = self.saved_pairs
        self.saved_pairs = None

    def copy_to_table(self, key):
        paths = self.store.relation("relation").of(key)
        self.store.table("table").put(key, sorted(paths))

    def check_forks(self):
        for fork, expected in self.forks:
            assert read_pairs(fork) == expected


def save_one_row(location):
    with closing(Store(str(location))) as store:
        store.table("table")["key"] = "value"
        store.relation("relation").add("key", "path")
        store.save()


@given(steps=STEPS)
@patch.multiple("vaultdag.index.store", MOST_PATHS_IN_A_TUPLE=2, MOST_CHANGES_COPIED=3)
@patch.multiple("vaultdag.index.shards", FEWEST_SHARDS=1, ROWS_PER_SHARD=1)
def test_tables_and_their_forks_keep_what_was_put_in_them(steps):
    with tempfile.TemporaryDirectory() as folder:
        model = ModelledStore(str(Path(folder, "index.sqlite")))

        for name, *arguments in steps:
            getattr(model, name)(*arguments)

        model.check_forks()
        assert read_pairs(model.store) == model.pairs
        model.store.close()


def test_a_run_that_changes_nothing_writes_nothing(tmp_path):
    location = tmp_path / "index.sqlite"
    save_one_row(location)
    first = location.read_bytes()

    save_one_row(location)

    assert location.read_bytes() == first


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "vaultdag")
    return caplog


def test_the_log_tells_a_new_cache_from_one_that_is_used_again(tmp_path, log):
    save_one_row(tmp_path / "index.sqlite")
    save_one_row(tmp_path / "index.sqlite")

    assert log.messages == ["the cache is empty, so it will be built", "opened the cache"]


def test_the_log_says_why_another_installations_cache_is_discarded(tmp_path, log, monkeypatch):
    location = tmp_path / "index.sqlite"
    save_one_row(location)
    monkeypatch.setattr("vaultdag.index.installation.checksum_file_times", lambda: 1)
    monkeypatch.setattr("vaultdag.index.installation.checksum_code", lambda: 1)

    with closing(Store(str(location))) as store:
        assert dict(store.table("table")) == {}

    assert "vaultdag, Python or a library has changed" in log.messages[-1]


def test_the_log_says_that_a_file_which_is_no_database_is_deleted(tmp_path, log):
    location = tmp_path / "index.sqlite"
    location.write_bytes(b"not a database" * 100)

    Store(str(location)).close()

    assert not location.exists()
    assert log.messages == ["deleting the cache: it is damaged (file is not a database)"]


def test_the_log_names_the_table_that_is_damaged(tmp_path, log):
    location = tmp_path / "index.sqlite"
    save_one_row(location)
    with closing(sqlite3.connect(location)) as database, database:
        database.execute("UPDATE shards SET packed = 'torn' WHERE name = 'table'")

    with closing(Store(str(location))) as store, pytest.raises(DamagedStoreError):
        store.table("table").get("key")

    assert log.messages[-1] == 'deleting the cache: its table "table" is damaged'


def test_the_log_says_that_a_cache_cannot_be_opened(tmp_path, log):
    (tmp_path / "a file").touch()

    save_one_row(tmp_path / "a file" / "cache" / "index.sqlite")

    [message] = log.messages
    assert message.startswith("not using the cache, which cannot be opened")


def test_the_log_says_that_a_busy_cache_was_not_saved(tmp_path, log):
    location = tmp_path / "index.sqlite"
    save_one_row(location)

    with closing(Store(str(location))), closing(Store(str(location))) as second:
        second.table("table")["key"] = "another value"
        second.save()

    assert log.messages[-1] == "the cache was not saved: database is locked"
