"""An index that is kept up to date, in memory or on disk, answers as one built afresh would."""

import os
import random
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from support import MARKERS, VAULTDAG, fresh_vault, reads

from vaultdag import VaultdagError, Workspace
from vaultdag.index import shards
from vaultdag.sources.workers import Workers
from vaultdag.syntax import document as parse

PATHS = st.sampled_from(
    [
        "Alpha.md",
        "Alpha",
        "Gamma.md",
        "k.md",
        "x/Alpha.md",
        "x/Delta.md",
        "y/Gamma.md",
        "y/k/A.md",
        "pot.png",
        "../out/Alpha.md",
        ".hidden/a.md",
    ]
)
ENTRIES = [
    "[[Alpha]]",
    "[[Gamma#One]]",
    "Alpha",
    "Delta",
    "Alpah",
    "k",
    "j",
    "x/",
    "y",
    "*/*.md",
    "pot.png",
    "../out/Alpha.md",
    ".hidden/a.md",
]
BODIES = st.sampled_from(
    [
        *(
            "",
            "same",
            "# One\nten #clay",
            "# One\neleven #Clay",
            "# Two\n![[pot.png]]",
            "pot.png",
            "[[Alpha]]",
            "[[Alpha#One]] [[Gamma]]",
        ),
        *(
            "[[Alpah]] [[Other]] [[x/Gamma]]",
            "[a](.hidden/a.md) [b](y/)",
            "[[Alpha]] %% vaultdag-ignore %%",
            "\udcff",
            MARKERS,
        ),
        "<!-- DAG:START status=true links=true -->\n<!-- DAG:END -->\n",
    ]
)
EXTRAS = st.sampled_from(
    [
        *(
            "",
            "",
            "aliases: Other\n",
            "id: Delta\n",
            "sources: [x/]\nyear: 1\n",
            "index-of: x/\n",
            "review-every: 9y\n",
            "a: b: c\n",
        ),
        *(
            f"node: {key}\nkind: {kind}\n"
            for key in ("k", "Alpha")
            for kind in ("source", "derived", "projection", "other")
        ),
        "vaultdag-report: true\n",
    ]
)
TEXTS = BODIES | st.builds(
    lambda inputs, body, extra: reads(*inputs, body=body, extra=extra),
    st.lists(st.sampled_from(ENTRIES), max_size=2),
    BODIES,
    EXTRAS,
)
SETTINGS = st.sampled_from(
    [
        ("vaultdag.toml", ""),
        ("vaultdag.toml", "input-properties = ['sources']\nallow-unwritten = true"),
        ("vaultdag.toml", "ignore-properties = ['year']\nroots = ['../out']\nexclude = ['y/']"),
        (
            "vaultdag.toml",
            "roots = ['../out']\n[[folder]]\npath = 'x'\nrequire = ['year']\nmirrors = 'y'",
        ),
        (".obsidian/app.json", '{"userIgnoreFilters": ["x/"]}'),
        (".obsidian/app.json", "{}"),
    ]
)


def answers(workspace):
    return (
        workspace.lint(),
        workspace.stale(),
        workspace.links(),
        workspace.mermaid(),
        workspace.impact("Alpha.md", "x"),
    )


class Vaults(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.vault = self.cleanup.enter_context(fresh_vault()).write(
            {"x/Keep.md": "x", "y/Keep.md": "y", "../out/a": ""}
        )
        self.cleanup.enter_context(patch("vaultdag.sources.files.SETTLING_NS", 0))
        self.live, self.touched = self.vault.api.live(), set()

    def teardown(self):
        self.cleanup.close()

    @initialize(files=st.dictionaries(PATHS, TEXTS, min_size=3), is_reviewed=st.booleans())
    def begin(self, files, is_reviewed):
        for path, text in files.items():
            self.write(path, text)
        if is_reviewed:
            self.vault.baseline()

    @rule(path=PATHS, text=TEXTS)
    def write(self, path, text):
        time.sleep(0.005)  # past the clock's tick, which the settling time otherwise covers
        os.utime(
            self.vault.write({path: text.encode("utf-8", "surrogateescape")}).root / path,
            (1e9, 1e9),
        )
        self.touched.add(path)

    @rule(old=PATHS, new=PATHS)
    def rename(self, old, new):
        with suppress(FileNotFoundError):
            (self.vault.root / old).rename(self.vault.root / new)
        self.touched |= {old, new}

    @rule(path=PATHS)
    def delete(self, path):
        (self.vault.root / path).unlink(missing_ok=True)
        self.touched.add(path)

    @rule(setting=SETTINGS)
    def configure(self, setting):
        self.write(*setting)

    @rule(
        command=st.sampled_from(
            [
                "stale --update",
                "review Gamma",
                "mermaid --write",
                "lint --fix",
                "mv Gamma.md x/Gamma.md",
                "undo",
            ]
        )
    )
    def run(self, command):
        before = self.vault.everything()
        time.sleep(0.005)
        self.vault.run(*command.split(), code=...)
        self.touched |= {path for path, _ in before.items() ^ self.vault.everything().items()}

    @rule()
    def restart(self):
        self.live = self.vault.api.live()

    @rule(path=PATHS, text=BODIES)
    def type_without_saving(self, path, text):
        self.live.update(self.touched)
        self.live.overlay(path, text.encode("utf-8", "surrogateescape"))
        with suppress(VaultdagError):
            answers(self.live)
        self.live.overlay(path, None)

    @invariant()
    def agree(self):
        self.live.update(self.touched)
        self.touched = set()
        fresh = answers(Workspace(self.vault.root, cache=False).live())
        assert answers(self.vault.api) == fresh
        assert answers(self.live) == fresh


TestVaults = Vaults.TestCase
TestVaults.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=12)


def test_processes_that_share_a_store_agree_with_a_fresh_build(vault):
    vault.write(
        {f"{n}.md": reads(f"[[{n + 1}]]", body=f"[[{n + 50}]]") for n in range(60)}
    ).baseline()
    rng = random.Random(1)
    with ThreadPoolExecutor(3) as pool:
        for turn in range(6):
            vault.write({f"{rng.randrange(120)}.md": f"[[{turn}x]]"})
            commands = [[*VAULTDAG, name, "--json"] for name in ("lint", "stale", "lint")]
            printed = pool.map(
                lambda command: (
                    subprocess.run(command, cwd=vault.root, capture_output=True, text=True).stdout
                ),
                commands,
            )
            assert list(printed) == [
                vault.run(*command[-2:], "--no-cache").out for command in commands
            ]


@pytest.fixture
def parsed(monkeypatch):
    """The files that have been parsed."""
    paths, real = [], parse.Document.__init__

    def recording(self, data, path):
        paths.append(path)
        real(self, data, path)

    monkeypatch.setattr(parse.Document, "__init__", recording)
    return paths


def test_only_what_changed_is_parsed_again(vault, settled, parsed, monkeypatch):
    vault.write({"A.md": "[[B]]", "B.md": ""}).faults()
    vault.write({"B.md": "[[No]]", "vaultdag.toml": "allow-unwritten = true"}).faults()
    assert sorted(parsed) == ["A.md", "B.md", "B.md"]
    monkeypatch.setattr(shards, "compute_installation_checksum", lambda: 1)
    vault.faults()
    assert sorted(parsed[3:]) == ["A.md", "B.md"]


def test_an_edit_touches_only_its_neighbours(vault, settled):
    live = vault.write(
        {f"{n}.md": reads(f"[[{n + 1}#H]]", body=f"# H\n[[{n + 2}]]") for n in range(30)}
    ).api.live()
    vault.replace("9.md", "# H", "# Other")
    assert live.update(["9.md"]).files == {"7.md", "8.md", "9.md"}


def test_a_file_as_young_as_the_run_is_read_again_and_parsed_only_if_it_differs(vault, parsed):
    vault.write({"A.md": "[[A]]"}).faults()
    assert (vault.faults(), parsed) == ([], ["A.md"])
    status = (vault.root / "A.md").stat()
    os.utime(
        vault.write({"A.md": "[[B]]"}).root / "A.md", ns=(status.st_atime_ns, status.st_mtime_ns)
    )
    assert vault.faults() == [("broken-link", "A.md")]


def test_a_link_to_its_own_note_turns_to_a_better_namesake(vault, settled):
    vault.write({"d/a.md": "[[a]]"}).faults()
    assert [edge.source for edge in vault.write({"a.md": "new"}).api.links("a.md").backlinks] == [
        "d/a.md"
    ]


def test_a_finding_gives_up_a_key_that_another_note_comes_to_declare(vault, settled):
    vault.write({"k.md": "alone", "Other.md": ""}).faults()
    vault.write({"Other.md": "---\nnode: k\nkind: source\n---\n"})
    assert {finding.node for finding in vault.api.lint(["k.md"]).findings} == {"k.md"}


def test_the_members_of_a_glob_are_alone_again_when_its_one_reader_among_them_goes(vault, settled):
    assert vault.write({"d/Reader.md": reads("d/"), "d/Other.md": "x"}).api.lint().findings == []
    assert [finding.rule for finding in vault.delete("d/Reader.md").api.lint().findings] == [
        "unlinked-note"
    ]


def test_a_note_under_roots_is_no_node_for_its_own_interval(vault, settled):
    vault.write(
        {"A.md": reads("[[B]]"), "B.md": "", "../out/C.md": "---\nreview-every: 1d\n---\n"}
    ).faults()
    assert vault.write({"vaultdag.toml": "roots = ['../out']"}).api.lint().node_count == 2


def test_a_link_that_spells_a_file_with_no_extension_is_broken(vault):
    assert (
        vault.write({"LICENSE": "", "A.md": "[[LICENSE]] [[LICENCE]]"}).faults()
        == [("broken-link", "A.md")] * 2
    )


def test_an_update_that_is_interrupted_loses_nothing(vault, settled):
    interruptions = []

    def progress(*_):
        if interruptions:
            raise interruptions.pop()

    vault.write({"a.md": "[[b]]", "b.md": "x"})
    live = Workspace(vault.root, workers=Workers(progress=progress)).live()
    live.lint()
    vault.delete("b.md").write({"c.md": "[[a]]"})
    interruptions.append(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        live.update(["b.md", "c.md"])
    live.update([])
    assert [finding.rule for finding in live.lint().findings] == ["broken-link"]


def test_edits_that_are_made_while_the_settings_are_broken_are_caught_up_with(vault, settled):
    live = vault.write({"a.md": "[[a]]"}).api.live()
    vault.write({"vaultdag.toml": "exclude = [", "a.md": "[[nothing]]"})
    with pytest.raises(VaultdagError):
        live.update(["a.md"])
    vault.delete("vaultdag.toml")
    live.update(["vaultdag.toml"])
    assert answers(live) == answers(vault.api)


def test_a_pinned_workspace_sees_one_moment(vault):
    vault.write({"A.md": "ten", "B.md": reads("[[A]]"), "C.md": reads("[[B]]")}).baseline().write(
        {"A.md": "eleven"}
    )
    expected, pinned = answers(vault.api), vault.api.pinned()
    vault.write({"A.md": "twelve", "B.md": reads("[[A]]", body="[[No]]")}).baseline().delete("C.md")
    assert answers(pinned) == expected
    assert "+eleven" in pinned.why("B").entry.causes[0].diff


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_store_is_harmless(vault, settled, seed):
    expected = answers(
        vault.write({f"{n}.md": reads(f"[[{n + 1}]]", body="[[No]]") for n in range(9)})
        .baseline()
        .api
    )
    [file] = Path(os.environ["VAULTDAG_HOME"], "cache").rglob("*.sqlite")
    data, rng = bytearray(file.read_bytes()), random.Random(seed)
    for at in rng.sample([at for at, byte in enumerate(data) if byte], 1 + seed * 9):
        data[at] ^= 0x21
    file.write_bytes(data[: len(data) // 2] if seed == 1 else data)
    assert answers(vault.api) == answers(vault.api) == expected


def test_an_unwritable_home_is_harmless_to_reading(vault, settled, monkeypatch):
    vault.write({"A.md": "1", "B.md": reads("[[A]]", body="[[No]]")}).baseline().write(
        {"A.md": "2"}
    )
    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root / "A.md" / "home"))
    assert (vault.faults(), vault.causes("B")) == ([("broken-link", "B.md")], {"A": "content"})
    assert "VAULTDAG_HOME" in vault.run("review", "B", code=2).err


def test_a_store_that_is_deleted_under_a_run_is_harmless(vault, settled):
    vault.write({f"{index}.md": f"[[{index + 1}]]" for index in range(50)})

    def lint(turn):
        if turn % 4 == 0:
            shutil.rmtree(os.environ["VAULTDAG_HOME"], ignore_errors=True)
        return vault.faults()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lint, range(24))) == [[("broken-link", "49.md")]] * 24
