"""The order of the queue, and the cache of scores."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Folder, declares, fresh_vault, reads

from vaultdag.passages import frequencies
from vaultdag.passages.search import PassageSearch
from vaultdag.reviews.items import order_by_relevance

DIAGRAM = "```mermaid\ngraph LR\n{}\n```\n".format
STEPS = "Wedging comes before throwing, then trimming, then bisque firing."


def scores(vault):
    return {item.node: item.relevance for item in vault.api.stale().nodes if item.state == "stale"}


@pytest.fixture
def searched(monkeypatch):
    """The paths of the notes that have been searched for passages."""
    paths = []
    real_search = PassageSearch.search

    def search(self, path, texts):
        paths.append(path)
        return real_search(self, path, texts)

    monkeypatch.setattr(PassageSearch, "search", search)
    return paths


def test_ready_notes_are_ordered_by_relevance_and_the_queue_stays_upstream_first(vault):
    vault.write(
        {
            "S.md": "Clay costs 17.5.\n",
            "Far.md": reads("[[S]]", body="Sweep up."),
            "Near.md": reads("[[S]]", body="Buy clay."),
            "Later.md": reads("[[S]]", "[[Far]]", body="Clay costs 17.5."),
        }
    ).baseline()
    vault.write({"S.md": "Clay costs 21.\n"})

    nodes = vault.api.stale().nodes

    assert [item.node for item in nodes] == ["S", "Far", "Near", "Later"]
    assert [item.node for item in order_by_relevance(nodes)] == ["Near", "Far", "S", "Later"]
    everything = order_by_relevance(nodes, ready_only=False)
    assert [item.node for item in everything] == ["Later", "Near", "Far", "S"]


def test_a_redrawn_diagram_and_a_moved_line_count_for_little_unless_something_is_lost(vault):
    chain = "wedging --> throwing --> trimming --> bisque"
    edits = {
        "Redrawn": (DIAGRAM(chain), DIAGRAM(chain.replace(" --> ", "\n  ==> "))),
        "Moved": (f"{STEPS}\n\nOne.\n\nTwo.\n\nSix.\n", f"One.\n\nTwo.\n\nSix.\n\n{STEPS}\n"),
        "Shortened": (DIAGRAM(chain), DIAGRAM(chain.replace(" --> trimming", ""))),
        "Extended": ("One.\n", "One.\n\nSkip trimming.\n"),
    }
    for name, (old, _) in edits.items():
        vault.write(
            {f"in/{name} source.md": old, f"{name}.md": reads(f"[[{name} source]]", body=STEPS)}
        )
    vault.baseline().write({f"in/{name} source.md": new for name, (_, new) in edits.items()})

    found = scores(vault)

    assert max(found["Redrawn"], found["Moved"]) < min(found["Shortened"], found["Extended"])


@pytest.mark.parametrize("is_binary", [True, False])
def test_a_change_that_cannot_be_read_has_no_passages_and_is_not_last(
    vault, monkeypatch, is_binary
):
    notes = {f"{name}.md": reads("[[S]]", body="Clay costs 17.5.") for name in "AB"}
    text = "Clay\0{}" if is_binary else "Clay costs {}."
    vault.write(
        {"S.md": "Clay.\n", "T.txt": text.format(17.5), "Z.md": reads("T.txt", body="Clay 17.5")}
    )
    vault.write(notes).baseline().write({"T.txt": text.format(21)})
    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "another machine"))
    vault.api.stale()
    vault.write({"S.md": "Clay costs 17.5.\n"})

    found = scores(vault)

    assert found["Z"] > found["A"] > 0
    assert vault.api.why("Z").passages == ()
    assert vault.api.why("Z").entry.relevance == found["Z"]


def test_a_note_edited_since_its_review_is_called_revised(vault):
    vault.write({"S.md": "one\n", "A.md": reads("[[S]]"), "B.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "two\n", "B.md": reads("[[S]]", body="two")})

    revised = [item.node for item in vault.api.stale().nodes if item.revised]

    assert revised == ["B"]


def test_only_what_changed_is_scored_again(vault, searched):
    for name, word in (("A", "glaze"), ("B", "kiln"), ("C", "wheel")):
        vault.write({f"S{name}.md": "old\n", f"{name}.md": reads(f"[[S{name}]]", body=word)})
    vault.write({"Other.md": "text\n"}).baseline()
    vault.write({"SA.md": "glaze\n", "SB.md": "kiln\n", "SC.md": "wheel\n"}).api.stale()
    searched.clear()

    vault.api.stale()
    vault.api.why("A")
    vault.write({"Other.md": "unrelated\n"}).api.stale()
    assert searched == []

    vault.write({"SA.md": "glaze again\n"}).api.stale()
    vault.replace("B.md", "kiln", "a kiln").api.stale()
    vault.write({"Other.md": "wheel\n"}).api.stale()
    assert searched == ["A.md", "B.md", "C.md"]


def test_the_unranked_queue_searches_nothing(vault, searched):
    vault.write({"S.md": "one\n", "A.md": reads("[[S]]")}).baseline().write({"S.md": "two\n"})

    queue = vault.api.pinned().view.freshness().queue

    assert (queue.drifted, searched) == (["S", "A"], [])


WORDS = st.lists(st.sampled_from(["clay", "Kiln", "17.5", "the", "釉", "\n\n"]), max_size=6)
NAMES = st.sampled_from(["S", "T", "A", "B", "X", "Y", "Z"])


@settings(max_examples=15)
@given(st.lists(st.tuples(NAMES, st.none() | WORDS.map(" ".join)), min_size=1, max_size=6))
def test_cached_scores_equal_those_of_a_machine_with_no_cache(edits):
    def write(name, text):
        vault.write({f"{name}.md": reads("[[S]]", "[[T]]", body=text) if name in "AB" else text})

    def describe(folder):
        stale = [item.node for item in folder.api.stale().nodes if item.state == "stale"]
        entries = [folder.api.why(node).entry for node in stale]
        return [(entry.node, entry.relevance, entry.passages) for entry in entries]

    with fresh_vault() as vault, pytest.MonkeyPatch.context() as patch:
        patch.setattr(frequencies, "_SAMPLE_SIZE", 4)
        for name in "STABX":
            write(name, f"the clay 17.5 Kiln\n\n釉 {name}")
        vault.baseline().commit()
        write("S", "clay")
        for name, text in edits:
            describe(vault)
            if text is not None:
                write(name, text)
            elif name in "XYZ":
                (vault.root / f"{name}.md").unlink(missing_ok=True)
        clone = Folder(shutil.copytree(vault.root, vault.root.parent / "clone"))

        assert describe(vault) == describe(clone)


def test_ranking_that_is_abandoned_goes_on_where_it_stopped(vault, searched):
    def stop_after_one():
        if searched:
            raise InterruptedError

    vault.write({"S.md": "one\n", "A.md": reads("[[S]]"), "B.md": reads("[[S]]")}).baseline()
    freshness = vault.write({"S.md": "two\n"}).api.pinned().view.freshness()

    with pytest.raises(InterruptedError):
        freshness.rank(freshness.queue.nodes, stop_after_one)
    ranked = freshness.rank(freshness.queue.nodes)

    assert searched == ["A.md", "B.md"]
    assert [item.relevance for item in ranked] == [None, 0, 0]


def test_a_removed_input_whose_key_looks_like_a_glob_is_still_ranked(vault):
    vault.write({"S.md": declares("a*", "source"), "T.md": "one\n", "A.md": reads("a*", "[[T]]")})

    vault.baseline().write({"A.md": reads("[[T]]")})

    assert list(scores(vault)) == ["A"]
