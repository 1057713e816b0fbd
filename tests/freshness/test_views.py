"""A view of a base as an input."""

import os
import subprocess
import sys

import pytest
from support import reads

READ = """filters: file.inFolder("Books")
views:
  - name: Read
    filters: rating > 0
    order: [file.name, rating, author]
"""


def book(rating, extra="", body="Notes"):
    return f"---\nrating: {rating}\n{extra}---\n{body}\n"


def view(filters, more=""):
    return f"views:\n  - name: Read\n    filters: '{filters}'\n    order: [rating]\n{more}"


@pytest.fixture
def library(vault):
    vault.write({"B.base": READ, "Books/Dune.md": book(4), "Books/Emma.md": book(0)})
    vault.write({"Year.md": reads("[[B.base#Read]]", body="I gave Dune a high rating.")})
    vault.baseline()
    return vault


def state_of(vault, note="Year"):
    return vault.states().get(note, "fresh")


def diff_of(vault, note="Year"):
    [cause] = vault.json("why", note)["causes"]
    return cause["diff"]


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"Books/Emma.md": book(5)}, "+- Books/Emma.md | rating: 5"),
        ({"Books/New.md": book(1)}, "+- Books/New.md | rating: 1"),
        ({"Books/Dune.md": book(0)}, "-- Books/Dune.md | rating: 4"),
        ({"Books/Dune.md": book(4, "author: Frank\n")}, "+- Books/Dune.md | author: Frank | rat"),
        ({"B.base": READ.replace("> 0", "> -1")}, "+- Books/Emma.md | rating: 0"),
    ],
)
def test_why_shows_the_rows_that_came_went_or_changed(library, files, line):
    library.write(files)

    assert state_of(library) == "stale"
    assert line in diff_of(library)


@pytest.mark.parametrize(
    "files",
    [
        {"Books/Dune.md": book(4, "pages: 9\n", body="Other notes")},
        {"Books/Dune.md": "\ufeff" + book(4.0).replace("\n", "\r\n")},
        {"Books/Other.md": book(0), "Elsewhere.md": book(5)},
        {"B.base": READ.replace("rating, author", "author, rating") + "  - name: More\n"},
    ],
)
def test_an_edit_that_leaves_the_rows_alone_stales_nothing(library, files):
    library.write(files)

    assert library.states() == {}


@pytest.mark.parametrize("entry", ["B.base#Read", "[[B.base#read]]", "[x](B.base#Read)"])
def test_a_view_may_be_named_in_any_style(library, entry):
    library.write({"Year.md": reads(entry)}).baseline()

    library.write({"Books/Emma.md": book(5)})

    assert state_of(library) == "stale"


def test_each_reader_is_this_for_its_own_rows(vault):
    vault.write({"B.base": view("author == this"), "Dune.md": book(4, 'author: "[[Ann]]"\n')})
    vault.write({"Ann.md": reads("[[B.base#Read]]"), "Bob.md": reads("[[B.base#Read]]")})
    vault.baseline()

    vault.replace("Dune.md", "4", "5")

    assert (state_of(vault, "Ann"), state_of(vault, "Bob")) == ("stale", "fresh")


@pytest.mark.parametrize("filters", ['file.hasTag("book")', "file.backlinks.length > 0"])
def test_editing_the_readers_body_does_not_stale_it(vault, filters):
    vault.write({"B.base": view(filters, "    limit: 1\n"), "Dune.md": book(4, body="#book")})
    vault.write({"A.md": reads("[[B.base#Read]]")}).baseline()

    vault.replace("A.md", "prose", "#book [[Dune]]")

    assert vault.states() == {}


def test_only_rows_within_the_limit_count(vault):
    top = "    limit: 1\n    sort: [{property: rank, direction: DESC}]\n"
    vault.write({"B.base": view("rank", top), "Year.md": reads("[[B.base#Read]]")})
    vault.write({"A.md": book(1, "rank: 2\n"), "B.md": book(1, "rank: 1\n")}).baseline()

    vault.write({"B.md": book(3, "rank: 1\n")})
    below_the_limit = state_of(vault)
    vault.write({"B.md": book(3, "rank: 5\n")})

    assert (below_the_limit, state_of(vault)) == ("fresh", "stale")


def test_a_value_that_is_read_through_a_link_counts(vault):
    vault.write({"B.base": view("author.asFile().properties.alive"), "Ann.md": "x"})
    vault.write({"Dune.md": book(4, 'author: "[[Ann]]"\n'), "Year.md": reads("[[B.base#Read]]")})
    vault.baseline()

    vault.write({"Ann.md": "---\nalive: true\n---\n"})

    assert state_of(vault) == "stale"


def test_a_link_that_begins_to_resolve_counts(vault):
    vault.write({"B.base": view("author.asFile()"), "Year.md": reads("[[B.base#Read]]")})
    vault.write({"Dune.md": book(4, 'author: "[[Ann]]"\n')}).baseline()

    vault.write({"People/Ann.md": "x"})

    assert state_of(vault) == "stale"


@pytest.mark.parametrize("filters", ["today() > due", "file.mtime > due"])
def test_only_the_text_of_a_view_that_reads_the_clock_is_tracked(library, filters):
    library.write({"B.base": view(f"rating > 0 || {filters}")}).baseline()

    library.write({"Books/Emma.md": book(5)})
    after_row = state_of(library)
    library.replace("B.base", "> 0", "> 1")

    assert (after_row, state_of(library)) == ("fresh", "stale")
    assert "only the text of B.base is tracked" in library.run("inputs", "Year").out


@pytest.mark.parametrize(
    "base",
    [
        "views: [",
        view("rating >"),
        view("plugin(rating)"),
        view("formula.absent"),
        view('"ab".repeat(999999999)'),
    ],
)
def test_a_view_that_cannot_be_run_never_leaves_its_reader_fresh(library, base):
    library.write({"B.base": base})

    library.run("review", "Year", code=2)

    assert library.states() == {"B.base": "unreadable", "Year": "waiting"}
    assert library.write({"B.base": READ}).states() == {}


def test_a_view_that_does_not_exist_is_an_unknown_input(library):
    library.replace("B.base", "Read", "Finished")

    [finding] = library.json("lint", "--select", "unknown-input")["findings"]

    assert finding["help"] == 'B.base has no view "Read"'
    assert state_of(library) == "stale"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Books/Dune.md", "Books/Arrakis.md"),
        ("B.base", "Bases/Library.base"),
        ("Year.md", "Books/Year.md"),
    ],
)
def test_a_move_with_vaultdag_stales_nothing(library, old, new):
    library.run("mv", old, new, code=0)

    assert library.states() == {}


def test_a_row_that_is_moved_out_or_removed_stales_the_reader(library):
    library.run("mv", "Books/Dune.md", "Dune.md", code=0)
    after_move = state_of(library)
    library.run("undo", code=0)
    after_undo = state_of(library)
    library.run("rm", "Books/Dune.md", code=0)

    assert (after_move, after_undo, state_of(library)) == ("stale", "fresh", "stale")


@pytest.mark.parametrize("arguments", [["Year"], ["--all"], ["--input", "B.base#Read"]])
def test_a_review_records_the_rows(library, arguments):
    library.write({"Books/Dune.md": book(2)})
    library.run("why", "Year")
    library.run("stale", "--by-change")

    library.run("review", *arguments, code=0)

    assert library.states() == {}


def test_a_passage_that_names_a_changed_row_is_found(library):
    library.write({"Books/Dune.md": book(0)})

    [passage] = library.json("why", "Year")["passages"]

    assert passage["text"] == "I gave Dune a high rating."


def test_a_vault_with_no_view_inputs_imports_nothing_for_them(vault):
    vault.write({"S.md": "x", "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "y"})
    command = [sys.executable, "-X", "importtime", "-m", "vaultdag", "stale"]

    imports = subprocess.run(command, cwd=vault.root, capture_output=True, text=True).stderr

    assert "vaultdag.ledger.digests" in imports
    assert "ledger.view" not in imports
    assert "vaultdag.expressions" not in imports


def test_a_view_that_is_renamed_and_relinked_stales_nothing(library):
    library.replace("B.base", "Read", "Finished")

    library.run("relink", "B.base#Read", "B.base#Finished", code=0)

    assert library.states() == {}


def test_the_time_zone_makes_no_difference(library):
    library.write({"Books/Dune.md": book(4, "author: 2024-01-01T23:30:00+02:00\n")}).baseline()
    command = [sys.executable, "-m", "vaultdag", "stale", "--no-cache"]

    result = subprocess.run(
        command, cwd=library.root, env=os.environ | {"TZ": "JST-9"}, capture_output=True, text=True
    )

    assert "all fresh" in result.stdout


def test_a_record_of_the_bases_text_opens_and_is_stale_until_the_rows_are_reviewed(library):
    library.write({"Year.md": reads("[[B.base]]")}).baseline()

    library.write({"Year.md": reads("[[B.base#Read]]")})

    assert library.causes("Year") == {"B.base#Read": "added", "B.base": "removed"}
