"""The cache must never change an answer."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MARKERS, declares, fresh_vault, reads

from vaultdag import Workspace
from vaultdag.notes import parse
from vaultdag.vault import cache, workers
from vaultdag.vault.workers import Workers

NAMES = st.sampled_from(["Alpha.md", "Gamma.md", "x/Alpha.md", "x/Delta.md", "pot.png"])
TEXTS = st.sampled_from(
    [
        *(
            "[[Alpha#One]]",
            "[[Gamma#One]]",
            "[[Alpah]] [[Other]]",
            "# One\n![[pot.png]]",
            "# Two\n![[pot.png]]",
            MARKERS,
        ),
        *(
            "---\naliases: Other\n---",
            "---\nsources: [x/]\nyear: 1\n---",
            reads("[[Alpha]]"),
            reads("../out/a.py"),
        ),
        *(declares("k", "source"), "<!-- DAG:START status=true -->\n<!-- DAG:END -->\n"),
    ]
)
SETTINGS = st.sampled_from(
    [
        ("vaultdag.toml", ""),
        ("vaultdag.toml", "input-properties = ['sources']\nallow-unwritten = true"),
        ("vaultdag.toml", "ignore-properties = ['year']\nroots = ['../out']\nexclude = ['x/']"),
        ("vaultdag.toml", "[[folder]]\npath = 'x'\nrequire = ['year']"),
        (".obsidian/app.json", '{"userIgnoreFilters": ["x/"]}'),
        (".obsidian/app.json", "{}"),
        ("../out/a.py", "1"),
    ]
)
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, TEXTS),
    st.tuples(st.just("write"), NAMES, TEXTS),
    st.tuples(st.just("move"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES, st.none()),
    SETTINGS.map(lambda setting: ("write", *setting)),
    st.tuples(st.sampled_from(["review", "draw", "upgrade"]), st.none(), st.none()),
)


def answers(workspace):
    return workspace.lint(), workspace.lint(select=["broken-link"]), workspace.links(), workspace.stale()


@given(st.lists(STEPS, min_size=4, max_size=14))
def test_cached_equals_uncached_after_any_history(steps):
    version = ["1"]
    with (
        fresh_vault() as vault,
        patch("vaultdag.vault.files.SETTLING_NS", 0),
        patch.object(cache, "_installation", lambda: version[0]),
    ):
        long_lived = vault.write({"x/Keep.md": ""}).api
        for action, name, other in steps:
            exists = name and (vault.root / name).exists()
            if action == "write":
                time.sleep(0.012)  # past the clock's tick, which the settling time otherwise covers
                os.utime(vault.write({name: other}).root / name, (1e9, 1e9))
            elif action == "move" and exists:
                vault.rename(name, other)
            elif action == "delete" and exists:
                vault.delete(name)
            elif action == "review":
                vault.baseline()
            elif action == "draw":
                vault.api.write_diagrams()
            elif action == "upgrade":
                version[0] += "1"
            assert answers(vault.api) == answers(long_lived) == answers(Workspace(vault.root, cache=False))


@pytest.fixture
def parsed(monkeypatch):
    """The files that have been parsed."""
    paths, real = [], parse.Document.__init__

    def recording(self, data, path, *rest, **options):
        paths.append(path)
        real(self, data, path, *rest, **options)

    monkeypatch.setattr(parse.Document, "__init__", recording)
    return paths


def test_only_what_changed_is_parsed_again(vault, settled, parsed, monkeypatch):
    vault.write({"A.md": "[[B]]", "B.md": ""}).faults()
    vault.write({"B.md": "[[No]]"}).faults()
    assert parsed == ["A.md", "B.md", "B.md"]
    monkeypatch.setattr(cache, "_installation", lambda: "another version")
    vault.faults()
    assert parsed[3:] == ["A.md", "B.md"]


def test_a_file_as_young_as_the_run_is_not_trusted(vault, parsed):
    vault.write({"A.md": ""}).faults()
    vault.faults()
    assert parsed == ["A.md", "A.md"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-7], lambda data: data[:-9] + b"garbage!!", lambda data: b""]
)
def test_a_damaged_cache_is_harmless(vault, settled, damage):
    expected = vault.write({"A.md": "[[No]]"}).api.lint()
    files = [path for path in Path(os.environ["VAULTDAG_HOME"], "cache").rglob("*") if path.is_file()]
    assert files
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    assert vault.api.lint() == expected


def test_an_unwritable_home_is_harmless_to_reading(vault, settled, monkeypatch):
    vault.write({"A.md": "1", "B.md": reads("[[A]]", body="[[No]]")}).baseline().write({"A.md": "2"})
    monkeypatch.setenv("VAULTDAG_HOME", os.path.join(os.devnull, "home"))
    assert (vault.faults(), vault.causes("B")) == ([("broken-link", "B.md")], {"A": "content"})
    assert "VAULTDAG_HOME" in vault.run("review", "B", code=2).err


def test_runs_at_the_same_moment_agree(vault, settled):
    vault.write({f"{index}.md": f"[[{index + 1}]]" for index in range(50)})

    def lint(turn):
        if turn % 4 == 0:
            shutil.rmtree(os.environ["VAULTDAG_HOME"], ignore_errors=True)
        return vault.faults()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lint, range(24))) == [[("broken-link", "49.md")]] * 24


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("method", ["fork", "spawn", "dying"])
def test_helpers_give_the_same_answer_however_they_start(vault, monkeypatch, method):
    vault.write({f"{index}.md": f"[[{index + 7}#x]]" for index in range(400)})
    expected, started, real = Workspace(vault.root, cache=False).lint(), [], workers._helpers
    monkeypatch.setattr(workers, "_FILES_TO_PAY_FOR", {"fork": 10, "spawn": 10})
    monkeypatch.setattr(workers, "_cores", lambda: 3)
    monkeypatch.setattr(workers, "_can_fork", lambda: method != "spawn")
    monkeypatch.setattr(workers, "_helpers", lambda *given: started.append(given[1]) or real(*given))
    if method == "dying":
        monkeypatch.setattr(workers, "_help", lambda job, batches, claims, *_: claims.__setitem__(-1, 1))
    assert Workspace(vault.root, cache=False, workers=Workers(may_spawn=True)).lint() == expected
    assert started == [2]
