"""Examples of what an update reads again, and of what the stored index survives."""

import logging
import os
import random
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from support import VAULTDAG, reads

from vaultdag import VaultdagError, Workspace
from vaultdag.sources.workers import Workers
from vaultdag.syntax.document import Document


def answers(workspace):
    """Return the results of the main reading commands."""
    return (
        workspace.lint(),
        workspace.stale(),
        workspace.links(),
        workspace.mermaid(),
        workspace.impact("Alpha.md", "x"),
    )


def rules_broken(workspace):
    return [finding.rule for finding in workspace.lint().findings]


@pytest.fixture
def parsed(monkeypatch):
    """The path of each file that is parsed during the test."""
    paths = []
    real_init = Document.__init__

    def recording_init(self, data, path):
        paths.append(path)
        real_init(self, data, path)

    monkeypatch.setattr(Document, "__init__", recording_init)
    return paths


def test_only_what_changed_is_parsed_again(vault, settled, parsed):
    vault.write({"A.md": "[[B]]", "B.md": ""})
    vault.api.lint()

    vault.write({"B.md": "[[No]]", "vaultdag.toml": "allow-unwritten = true"})
    vault.api.lint()

    assert sorted(parsed) == ["A.md", "B.md", "B.md"]


def test_everything_is_parsed_again_after_an_upgrade(vault, settled, parsed, monkeypatch):
    vault.write({"A.md": "[[B]]", "B.md": ""})
    vault.api.lint()
    parsed.clear()

    monkeypatch.setattr("vaultdag.index.installation.checksum_file_times", lambda: 1)
    monkeypatch.setattr("vaultdag.index.installation.checksum_code", lambda: 1)
    vault.api.lint()

    assert sorted(parsed) == ["A.md", "B.md"]


def test_the_log_says_why_each_file_is_read(vault, settled, caplog):
    vault.write({"Edited.md": "a", "Deleted.md": "b", "Same.md": "c"})
    vault.api.lint()
    vault.write({"Edited.md": "longer", "New.md": "d"})
    vault.delete("Deleted.md")

    with caplog.at_level(logging.INFO, "vaultdag"):
        vault.api.lint()

    assert "reading 1 file whose size or times changed: Edited.md" in caplog.messages
    assert "reading 1 file not yet in the index: New.md" in caplog.messages
    assert "forgetting 1 deleted file: Deleted.md" in caplog.messages
    assert "Same.md" not in caplog.text


def test_an_edit_touches_only_its_neighbours(vault, settled):
    vault.write({f"{n}.md": reads(f"[[{n + 1}#H]]", body=f"# H\n[[{n + 2}]]") for n in range(30)})
    live = vault.api.live()
    vault.replace("9.md", "# H", "# Other")

    delta = live.update(["9.md"])

    assert delta.files == {"7.md", "8.md", "9.md"}


def test_a_file_as_young_as_the_run_is_read_again_and_parsed_only_if_it_differs(vault, parsed):
    vault.write({"A.md": "[[A]]"})
    vault.api.lint()

    assert vault.faults() == []
    assert parsed == ["A.md"]

    status = (vault.root / "A.md").stat()
    vault.write({"A.md": "[[B]]"})
    os.utime(vault.root / "A.md", ns=(status.st_atime_ns, status.st_mtime_ns))

    assert vault.faults() == [("broken-link", "A.md")]


def test_a_link_to_its_own_note_turns_to_a_better_namesake(vault, settled):
    vault.write({"d/a.md": "[[a]]"})
    vault.api.lint()

    vault.write({"a.md": "new"})

    assert [edge.source for edge in vault.api.links("a.md").backlinks] == ["d/a.md"]


def test_a_finding_gives_up_a_key_that_another_note_comes_to_declare(vault, settled):
    vault.write({"k.md": "alone", "Other.md": ""})
    vault.api.lint()

    vault.write({"Other.md": "---\nnode: k\nkind: source\n---\n"})

    assert {finding.node for finding in vault.api.lint(["k.md"]).findings} == {"k.md"}


def test_the_members_of_a_glob_are_alone_again_when_its_one_reader_among_them_goes(vault, settled):
    vault.write({"d/Reader.md": reads("d/"), "d/Other.md": "x"})
    assert rules_broken(vault.api) == []

    vault.delete("d/Reader.md")

    assert rules_broken(vault.api) == ["unlinked-note"]


def test_a_note_under_roots_is_no_node_for_its_own_interval(vault, settled):
    vault.write({"A.md": reads("[[B]]"), "B.md": "", "../out/C.md": "---\nreview-every: 1d\n---\n"})
    vault.api.lint()

    vault.write({"vaultdag.toml": "roots = ['../out']"})

    assert vault.api.lint().node_count == 2


def test_a_link_that_spells_a_file_with_no_extension_is_broken(vault):
    vault.write({"LICENSE": "", "A.md": "[[LICENSE]] [[LICENCE]]"})

    assert vault.faults() == [("broken-link", "A.md"), ("broken-link", "A.md")]


def test_an_update_that_is_interrupted_loses_nothing(vault, settled):
    interruptions = []

    def progress(*_):
        if interruptions:
            raise interruptions.pop()

    vault.write({"a.md": "[[b]]", "b.md": "x"})
    live = Workspace(vault.root, workers=Workers(progress=progress)).live()
    live.lint()
    vault.delete("b.md")
    vault.write({"c.md": "[[a]]"})

    interruptions.append(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        live.update(["b.md", "c.md"])
    live.update([])

    assert rules_broken(live) == ["broken-link"]


def test_edits_that_are_made_while_the_settings_are_broken_are_caught_up_with(vault, settled):
    vault.write({"a.md": "[[a]]"})
    live = vault.api.live()
    vault.write({"vaultdag.toml": "exclude = [", "a.md": "[[nothing]]"})
    with pytest.raises(VaultdagError):
        live.update(["a.md"])

    vault.delete("vaultdag.toml")
    live.update(["vaultdag.toml"])

    assert answers(live) == answers(vault.api)


def test_a_pinned_workspace_sees_one_moment(vault):
    vault.write({"A.md": "ten", "B.md": reads("[[A]]"), "C.md": reads("[[B]]")})
    vault.baseline()
    vault.write({"A.md": "eleven"})
    expected = answers(vault.api)
    pinned = vault.api.pinned()

    vault.write({"A.md": "twelve", "B.md": reads("[[A]]", body="[[No]]")})
    vault.baseline()
    vault.delete("C.md")

    assert answers(pinned) == expected
    assert "+eleven" in pinned.why("B").entry.causes[0].diff


def test_processes_that_share_a_store_agree_with_a_fresh_build(vault):
    def run_in_a_process(command):
        arguments = [*VAULTDAG, command, "--json"]
        return subprocess.run(arguments, cwd=vault.root, capture_output=True, text=True).stdout

    vault.write({f"{n}.md": reads(f"[[{n + 1}]]", body=f"[[{n + 50}]]") for n in range(60)})
    vault.baseline()
    commands = ["lint", "stale", "lint"]
    rng = random.Random(1)

    with ThreadPoolExecutor(len(commands)) as pool:
        for turn in range(6):
            vault.write({f"{rng.randrange(120)}.md": f"[[{turn}x]]"})
            printed = list(pool.map(run_in_a_process, commands))
            expected = [vault.run(command, "--json", "--no-cache").out for command in commands]
            assert printed == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_store_is_harmless(vault, settled, seed):
    vault.write({f"{n}.md": reads(f"[[{n + 1}]]", body="[[No]]") for n in range(9)})
    vault.baseline()
    expected = answers(vault.api)

    [file] = Path(os.environ["VAULTDAG_HOME"], "cache").rglob("*.sqlite")
    data = bytearray(file.read_bytes())
    used_offsets = [offset for offset, byte in enumerate(data) if byte]
    for offset in random.Random(seed).sample(used_offsets, 1 + seed * 9):
        data[offset] ^= 0x21
    if seed == 1:
        del data[len(data) // 2 :]
    file.write_bytes(data)

    assert answers(vault.api) == expected
    assert answers(vault.api) == expected  # from whatever the first run left behind


def test_an_unwritable_home_is_harmless_to_reading(vault, settled, monkeypatch):
    vault.write({"A.md": "1", "B.md": reads("[[A]]", body="[[No]]")})
    vault.baseline()
    vault.write({"A.md": "2"})

    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root / "A.md" / "home"))

    assert vault.faults() == [("broken-link", "B.md")]
    assert vault.causes("B") == {"A": "content"}
    assert "VAULTDAG_HOME" in vault.run("review", "B", code=2).err


def test_a_store_that_is_deleted_under_a_run_is_harmless(vault, settled):
    def lint(turn):
        if turn % 4 == 0:
            shutil.rmtree(os.environ["VAULTDAG_HOME"], ignore_errors=True)
        return vault.faults()

    vault.write({f"{n}.md": f"[[{n + 1}]]" for n in range(50)})

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lint, range(24)))

    assert results == [[("broken-link", "49.md")]] * 24


def test_a_run_that_meets_a_torn_row_of_the_cache_starts_again_without_it(vault, settled):
    vault.write({"A.md": "[[No]]"})
    vault.faults()
    [file] = Path(os.environ["VAULTDAG_HOME"], "cache").rglob("*.sqlite")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE shards SET packed = 'torn' WHERE name LIKE '%findings%'")

    assert vault.faults() == [("broken-link", "A.md")]


def test_a_discarded_note_takes_away_the_folder_that_only_it_was_in(vault):
    vault.write({"Glazes/A.md": "pale", "Home.md": '```dataview\nLIST FROM "Glaze"\n```\n'})
    live = vault.api.live()

    live.overlay("Glaze/Unsaved.md", b"text")
    live.overlay("Glaze/Unsaved.md", None)

    assert [finding.path for finding in live.lint(select=["broken-query"]).findings] == ["Home.md"]
