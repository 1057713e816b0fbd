"""`init` calls a note fresh only if git shows that its inputs are as they were."""

import hashlib
import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Folder, declares, fresh_vault, needs_git, not_on_windows, reads

FILLER = "many words that never change\n" * 8


def adopt(vault):
    """Run `init`, and return the state of each reader that is not fresh afterwards."""
    vault.api.init()
    nodes = vault.api.stale().nodes
    return {item.path: item.state for item in nodes if item.state != "changed"}


def touch(vault, name):
    os.utime(vault.root / name, (1_000_000_000, 1_000_000_000))


def ask_git(vault, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=vault.root, text=True).strip()


def pointer(data):
    oid = hashlib.sha256(data).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n"


@pytest.mark.parametrize("entry", ["[[S]]", "raw/S.md", "S", "s-17", "[[S#Price]]", "raw/"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_deleted_input_makes_its_reader_stale(vault, entry, is_committed):
    vault.history({"raw/S.md": "---\nid: s-17\n---\n# Price\nten\n", "R.md": reads(entry)})
    vault.delete("raw/S.md")
    if is_committed:
        vault.commit()

    assert adopt(vault) == {"R.md": "stale"}


def test_the_diff_of_a_deleted_input_shows_what_it_said(vault):
    vault.history({"raw/S.md": "ten\n", "R.md": reads("[[S]]")}).delete("raw/S.md").commit()

    vault.api.init()

    assert "-ten" in vault.run("why", "R").out


@pytest.mark.parametrize("entry", ["[[T]]", "[[S]]"])
def test_an_input_that_was_renamed_and_rewritten_at_once(vault, entry):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]")}).delete("S.md")
    vault.history({"T.md": "nothing like it", "R.md": reads(entry)})

    assert adopt(vault) == {"R.md": "stale"}


@pytest.mark.parametrize("was_listed", [True, False])
def test_an_input_that_was_replaced_by_a_renamed_draft(vault, was_listed):
    note = reads("[[S]]") if was_listed else "prose\n"
    vault.history({"S.md": "ten\n", "Draft.md": "eleven\n", "R.md": note}).delete("S.md").commit()
    vault.rename("Draft.md", "S.md").history({"R.md": reads("[[S]]")})

    assert adopt(vault) == {"R.md": "stale"}
    assert "-ten" in vault.run("why", "R").out


def test_a_namesake_that_took_over_a_link(vault):
    vault.history({"deep/S.md": "ten", "Draft.md": "eleven", "R.md": reads("[[S]]")})
    vault.rename("Draft.md", "S.md").commit()

    assert adopt(vault) == {"R.md": "stale"}


@pytest.mark.parametrize("others", [{}, {"d/a.md": "a"}])
def test_a_file_that_moved_into_a_folder_input(vault, others):
    vault.history({"b.md": "b", "R.md": reads("d/"), **others}).rename("b.md", "d/b.md").commit()

    assert adopt(vault) == {"R.md": "stale"}


def test_a_folder_input_that_was_only_renamed(vault):
    vault.history({"d/a.md": "a", "d/b.md": "b", "R.md": reads("d/")})
    vault.rename("d", "e").history({"R.md": reads("e/")})

    assert adopt(vault) == {}


@pytest.mark.parametrize(("later", "states"), [("t", {}), ("revised", {"R.md": "stale"})])
def test_an_input_that_is_listed_no_more_counts_if_it_changed(vault, later, states):
    vault.history({"S.md": "s", "T.md": "t", "R.md": reads("[[S]]", "[[T]]")})
    vault.history({"T.md": later, "R.md": reads("[[S]]")})

    assert adopt(vault) == states


def test_a_deleted_node_behind_a_projection(vault):
    vault.history(
        {
            "a.md": declares("a", "source"),
            "b.md": declares("b", "source"),
            "p.md": declares("p", "projection", "a", "b"),
            "r.md": declares("r", "leaf", "p"),
        }
    )
    vault.delete("b.md").history({"p.md": declares("p", "projection", "a")})

    assert adopt(vault) == {"r.md": "stale"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("On #old things", "On #new/er things"),
        ("Words", "Words #checked"),
        ("See [[T#Old]] now", "See [[T#New]] now"),
        ("See [[T]] now", "See [[U|T]] now"),
        ("See [the table](T.md#old) now", "See [the\ntable](x/T.md#new) now"),
        ("See [it][1]\n\n[1]: T.md", "See [it][1]\n\n[1]: x/U.md"),
        ('<img src="a.png">', '<img src="x/b.png">'),
    ],
)
def test_tags_anchors_and_targets_are_no_real_edit(vault, before, after):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]", body=before)}, {"S.md": "eleven"})
    vault.history({"R.md": reads("[[S]]", body=after)})

    assert adopt(vault) == {"R.md": "stale"}


@pytest.mark.parametrize(
    ("before", "after"), [("[[T|ten]]", "[[T|eleven]]"), ("No. #10", "No. #11"), ("10", "11")]
)
def test_labels_and_numbers_are_a_real_edit(vault, before, after):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]", body=before)}, {"S.md": "eleven"})
    vault.history({"R.md": reads("[[S]]", body=after)})

    assert adopt(vault) == {}


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_reverted_edit_is_no_review(vault, is_committed):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]")}, {"S.md": "eleven"})
    vault.history({"R.md": reads("[[S]]", body="oops")})
    vault.write({"R.md": reads("[[S]]", extra="status: done\n")})
    if is_committed:
        vault.commit()

    assert adopt(vault) == {"R.md": "stale"}


def test_a_note_that_was_deleted_and_restored(vault):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]")}).delete("R.md")
    vault.history({"S.md": "eleven"}, {"R.md": reads("[[S]]")})

    assert adopt(vault) == {"R.md": "stale"}


@pytest.mark.parametrize("root", ["", "wiki"])
def test_a_subtree_keeps_its_past(vault, root):
    other = Folder(vault.root.parent / "other")
    notes = {"R.md": reads("[[S]]"), "Lost.md": reads("[[G]]"), "Fine.md": reads("[[T]]")}
    other.history({"S.md": "ten", "G.md": "g", "T.md": "t", **notes})
    other.delete("G.md").history({"S.md": "eleven"})
    vault.history({"code.py": "1"}).git("fetch", str(other.root), "main")
    vault.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    vault.git("read-tree", "--prefix=wiki/", "-u", "FETCH_HEAD").commit()

    states = adopt(Folder(vault.root / root))

    assert {path.removeprefix("wiki/") for path in states} == {"R.md", "Lost.md"}


def test_a_merge_of_two_edits_is_no_review(vault):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]", body=f"a\n{FILLER}z")})
    vault.git("checkout", "-b", "side")
    vault.history({"R.md": reads("[[S]]", body=f"b\n{FILLER}z")}).git("checkout", "main")
    vault.history({"R.md": reads("[[S]]", body=f"a\n{FILLER}y")}, {"S.md": "eleven"})
    vault.git("merge", "--no-edit", "side")

    assert adopt(vault) == {"R.md": "stale"}


@pytest.mark.parametrize(("data", "is_changed"), [(b"\0one", False), (b"\0two", True)])
def test_a_file_under_lfs_is_compared_by_its_pointer(vault, data, is_changed):
    vault.history({"v.mp4": pointer(b"\0one"), "R.md": reads("v.mp4")})
    vault.write({"v.mp4": data, ".git/info/attributes": "*.mp4 filter=lfs\n"})

    rows = vault.json("impact", "--since", "HEAD")["rows"]

    assert bool(rows) == is_changed
    assert adopt(vault) == ({"R.md": "stale"} if is_changed else {})


@not_on_windows("the filter is a shell command")
@pytest.mark.parametrize("name", ["S.md", "R.md"])
def test_another_filter_is_named_and_never_run(vault, name):
    vault.history({".gitattributes": f"{name} filter=crypt\n"})
    vault.git("config", "filter.crypt.clean", "touch .git/ran; tr a-z b-za")
    vault.git("config", "filter.crypt.required", "true")
    vault.history({"S.md": "ten", "R.md": reads("[[S]]")}).delete(".git/ran")
    touch(vault, ".git/index")  # which makes git unsure of every file

    printed = vault.run("init").out
    impact = vault.run("impact", "--since", "HEAD")

    assert '"crypt"' in printed
    assert '"crypt"' in impact.err
    assert vault.states() == {"R": "new"}
    assert not (vault.root / ".git/ran").exists()


@pytest.mark.parametrize(
    "command",
    [
        ("update-index", "--assume-unchanged", "S.md"),
        ("update-index", "--skip-worktree", "S.md"),
        ("config", "core.ignoreStat", "true"),
        ("config", "i18n.logOutputEncoding", "UTF-16"),
        ("config", "i18n.commitEncoding", "ISO-8859-1"),
    ],
)
def test_no_git_setting_hides_a_change(vault, command):
    vault.history({"S.md": "nine", "R.md": reads("[[S]]")}).git(*command)
    vault.write({"S.md": "ten"}).git("update-index", "S.md")
    vault.history({"R.md": reads("[[S]]", body="revised")}).write({"S.md": "eleven"})

    rows = vault.json("impact", "--since", "HEAD")["rows"]

    assert [row["path"] for row in rows] == ["R.md"]
    assert adopt(vault) == {"R.md": "stale"}


def test_a_missing_blob_affects_only_the_notes_that_need_it(vault):
    notes = {"R.md": reads("[[S]]"), "Film.md": reads("b.mp4"), "Fine.md": reads("[[T]]")}
    vault.history({"a.mp4": b"\0a", "b.mp4": b"\0b", "S.md": FILLER + "ten", "T.md": "t", **notes})
    blobs = ask_git(vault, "rev-parse", "HEAD:a.mp4", "HEAD:b.mp4").split()
    vault.delete("a.mp4").history({"c.mp4": b"\0c", "b.mp4": b"\0cut"})
    vault.rename("S.md", "U.md").history({"U.md": FILLER + "eleven", "R.md": reads("[[U]]")})
    for blob in blobs:
        (vault.root / f".git/objects/{blob[:2]}/{blob[2:]}").chmod(0o600)
        vault.delete(f".git/objects/{blob[:2]}/{blob[2:]}")

    assert adopt(vault) == {"R.md": "stale", "Film.md": "new"}
    assert vault.causes("R") == {"U": "content"}


def test_repairing_unquoted_links_changes_only_properties(vault):
    source = "---\nrelated: [[A]], [[B]]\n---\nten\n"
    vault.history({"A.md": "a", "B.md": "b", "S.md": source, "R.md": reads("[[S]]")})
    vault.run("lint", "--fix")

    vault.commit().api.init()

    assert vault.causes("R") == {"S": "properties"}


@pytest.mark.parametrize(
    ("option", "fetch"),
    [("--depth=1", ["--unshallow"]), ("--filter=blob:none", ["--refetch", "--no-filter"])],
)
def test_the_fetch_that_init_advises_is_seen_and_is_enough(vault, option, fetch):
    vault.history({"S.md": FILLER + "ten", "R.md": reads("[[S]]"), "L.md": "[[Old]]"})
    vault.history({"S.md": FILLER + "eleven", "Old.md": "kiln\n" * 20})
    vault.rename("Old.md", "Furnace.md").history({"Furnace.md": "kiln\n" * 21})
    vault.git("config", "uploadpack.allowFilter", "true")
    vault.git("clone", option, vault.root.as_uri(), "../clone")
    clone = Folder(vault.root.parent / "clone")
    advice = clone.run("init").out
    assert "Furnace" not in clone.run("lint", "--select", "broken-link").out
    if "clone the repository again" in advice:
        pytest.skip("this git cannot refetch")

    clone.git("fetch", *fetch)

    assert " ".join(["git fetch", *fetch]) in advice
    assert "Furnace" in clone.run("lint", "--select", "broken-link").out
    assert adopt(clone) == {"R.md": "stale"}


def test_why_says_what_keeps_git_from_showing_a_text(vault, monkeypatch):
    vault.history({"S.md": "ten", "R.md": reads("[[S]]")}).baseline().write({"S.md": "eleven"})
    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "elsewhere"))
    monkeypatch.setattr(
        "vaultdag.sources.git_runner._FORCED_VARIABLES", {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    )

    assert "safe.directory" in vault.run("why", "R").out


class Story:
    """A repository with one reader, and what its input said when each wording was first written."""

    def __init__(self, vault):
        self.vault = vault
        self.source = "S0"
        self.reader = "R0.md"
        self.count = 0
        self.wordings = ["first"]
        self.seen = {}
        vault.write({"S0.md": "source 0\n", "Draft.md": "a draft\n"})
        self.write_reader("first")
        self.commit()

    def read_source(self):
        path = self.vault.root / f"{self.source}.md"
        return path.read_text() if path.exists() else None

    def write_reader(self, words):
        self.words = words
        self.seen.setdefault(words, self.read_source())
        body = f"{words} #tag{self.count} [[{self.source}#h{self.count}]]"
        self.vault.write({self.reader: reads(f"[[{self.source}]]", body=body)})

    def commit(self):
        self.count += 1
        self.vault.write({"count.txt": str(self.count)}).commit()

    def edit_source(self):
        self.vault.write({f"{self.source}.md": f"source {self.count}\n"})

    def revert_source(self):
        self.vault.write({f"{self.source}.md": "source 0\n"})

    def delete_source(self):
        (self.vault.root / f"{self.source}.md").unlink(missing_ok=True)

    def replace_source(self):
        self.delete_source()
        self.commit()
        self.vault.rename("Draft.md", f"{self.source}.md").commit()
        self.vault.write({"Draft.md": f"draft {self.count}\n"})

    def rename_source(self):
        text = self.read_source()
        self.delete_source()
        self.source = f"S{self.count}"
        self.vault.write({f"{self.source}.md": text} if text else {})
        self.write_reader(self.words)

    def rename_and_rewrite_source(self):
        self.rename_source()
        self.edit_source()

    def edit_reader(self):
        if self.read_source():  # an input that comes later counts from its first version
            self.wordings.append(f"wording {self.count}")
            self.write_reader(self.wordings[-1])

    def revert_reader(self):
        self.write_reader(self.wordings[self.count % len(self.wordings)])

    def rename_reader(self):
        self.vault.rename(self.reader, f"R{self.count}.md")
        self.reader = f"R{self.count}.md"
        self.write_reader(self.words)

    def merge_edits_of_both(self):
        self.vault.git("checkout", "-B", "side")
        self.edit_reader()
        self.vault.write({"side.txt": str(self.count)}).commit().git("checkout", "main")
        self.edit_source()
        self.commit()
        self.vault.git("merge", "--no-edit", "side")


STEPS = [
    Story.edit_source,
    Story.revert_source,
    Story.delete_source,
    Story.replace_source,
    Story.rename_source,
    Story.rename_and_rewrite_source,
    Story.edit_reader,
    Story.revert_reader,
    Story.rename_reader,
    Story.merge_edits_of_both,
]


@needs_git
@settings(max_examples=settings.default.max_examples // 3, deadline=None)
@given(st.lists(st.sampled_from(STEPS), min_size=1, max_size=7))
def test_a_note_is_fresh_only_if_its_input_says_what_it_did(steps):
    with fresh_vault() as vault:
        story = Story(vault)
        for step in steps:
            step(story)
            story.commit()

        states = adopt(vault)

        if story.seen[story.words] != story.read_source():
            assert states == {story.reader: "stale"}
        elif Story.rename_and_rewrite_source not in steps and Story.rename_source not in steps:
            assert states == {}
