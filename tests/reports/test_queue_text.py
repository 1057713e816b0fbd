"""What `stale` and `why` print."""

import pytest
from rich.cells import cell_len
from support import declares, reads

FILLER = "".join(f"Paragraph {word} says nothing of note.\n\n" for word in "bcdefghi")


@pytest.fixture
def chain(vault):
    """A vault in which Plan reads S, Poster reads Plan and T, and both sources have changed."""
    vault.write({"S.md": "clay\n", "T.md": "Stoneware costs 17.5 a bag.\n"})
    poster = reads("[[Plan]]", "[[T]]", body=f"{FILLER}We pay 17.5 for stoneware.")
    vault.write({"Plan.md": reads("[[S]]"), "Poster.md": poster}).baseline()
    return vault.write({"S.md": "porcelain\n", "T.md": "Stoneware costs 21 a bag.\n"})


def list_rows(text):
    return [line.split()[1] for line in text.splitlines() if line.startswith("  ")]


def test_stale_does_not_list_a_changed_input_that_a_note_names(chain):
    assert list_rows(chain.run("stale").out) == ["Plan", "Poster"]


def test_stale_lists_a_changed_source_that_nothing_reads(vault):
    vault.write({"S.md": declares("s", "source")}).baseline().replace("S.md", "prose", "more")

    assert list_rows(vault.run("stale").out) == ["s"]


def test_sorting_by_relevance_ranks_a_note_that_waits_too(chain):
    assert list_rows(chain.run("stale", "--sort", "relevance").out) == ["Poster", "Plan"]


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("name", ["a long name " * 9 + "x", "窯の温度" * 12])
def test_each_note_has_one_line_that_fits_the_terminal(vault, monkeypatch, columns, name):
    sources = {f"Sources/{name} {number}.md": "one" for number in range(3)}
    vault.write({**sources, f"Plans/{name}.md": reads(*sources)}).baseline()
    monkeypatch.setenv("COLUMNS", str(columns))

    text = vault.write(dict.fromkeys(sources, "two")).run("stale").out

    [row] = [line for line in text.splitlines() if line.startswith("  ")]
    assert cell_len(row) <= columns
    assert row.endswith("3 inputs changed")


def test_stale_counts_retired_notes(chain):
    chain.write({"Plan.md": reads("[[S]]", extra="vaultdag-ignore: [stale]\n")})

    assert "1 retired" in chain.run("stale").out
    assert "Plan is retired" in chain.run("why", "Plan").out


def test_why_only_names_what_is_upstream_unless_asked(chain):
    plain = chain.run("why", "Poster").out
    with_upstream = chain.run("why", "Poster", "--upstream").out

    assert "stale  Plan  S changed" in plain
    assert "+porcelain" not in plain
    assert "+porcelain" in with_upstream


def test_why_shows_a_passage_or_says_that_there_is_none(chain):
    assert "Poster.md:20 shares" in chain.run("why", "Poster").out
    assert "No passage" in chain.run("why", "Plan").out


def test_a_long_passage_is_cut_around_the_shared_words(chain):
    padding = "and so on " * 200
    chain.replace("Poster.md", "We pay 17.5 for stoneware.", f"{padding}17.5 stoneware {padding}")

    text = chain.run("why", "Poster").out

    [excerpt] = [line for line in text.splitlines() if "and so on" in line]
    assert "17.5 stoneware" in excerpt
    assert len(excerpt) < 340
