"""A view as an input, in the commands that read git's history."""

import shutil

import pytest
from support import reads

from vaultdag.sources.local_folders import state_folder_of

BASE = "views:\n  - name: Read\n    filters: rating > 0\n    order: [rating, password]\n"


def book(rating, extra=""):
    return f"---\nrating: {rating}\n{extra}---\n"


@pytest.fixture
def library(vault):
    files = {"B.base": BASE, "Dune.md": book(4), "Emma.md": book(0)}
    return vault.history({**files, "Year.md": reads("[[B.base#Read]]")})


def test_why_finds_the_reviewed_rows_in_git_on_another_machine(library):
    library.baseline().commit().history({"Dune.md": book(2)})
    shutil.rmtree(state_folder_of(str(library.root)))

    [cause] = library.json("why", "Year")["causes"]

    assert "-- Dune.md | rating: 4\n+- Dune.md | rating: 2" in cause["diff"]


def test_a_commit_clears_a_view_only_if_it_alone_changed_the_rows(library):
    library.baseline().commit().history({"Dune.md": book(2)}, {"Emma.md": book(1)}, {"X.md": "x"})

    library.run("review", "--commit", "HEAD~1", code=...)
    after_one = library.late()
    library.run("review", "--commit", "HEAD~1", "--commit", "HEAD~2", code=0)

    assert (after_one, library.late()) == ({"Year.md"}, set())


def test_since_lists_a_reader_only_if_its_rows_changed_since_the_base(library):
    library.baseline().commit().history({"Dune.md": book(2)}, {"Emma.md": book(-1)})

    before_the_change = library.json("stale", "--since", "HEAD~2")["nodes"]
    after_the_change = library.json("stale", "--since", "HEAD~1")["nodes"]

    assert [node["path"] for node in before_the_change] == ["Year.md"]
    assert after_the_change == []


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({"Dune.md": book(2, "password: hunter2secret\n")}, "Dune.md | password: "),
        ({"Own.md": book("5", "password: hunter2secret\n"), ".gitignore": "Own.md"}, "Own.md | "),
    ],
)
def test_a_rows_secret_stays_out_of_a_summary(library, files, shown):
    library.baseline().write(files)

    report = library.run("stale", "--format", "markdown").out

    assert shown in report
    assert "hunter2secret" not in report
    assert "rating: 5" not in report


@pytest.mark.parametrize(
    ("files", "late"),
    [({"Dune.md": book(4, "pages: 9\n")}, set()), ({"Emma.md": book(3)}, {"Year.md"})],
)
def test_init_compares_the_rows_with_those_at_the_readers_last_edit(library, files, late):
    library.history(files)

    result = library.json("init")

    assert (result["seeded"], library.late()) == (1, late)


def test_init_does_not_vouch_for_a_row_that_git_ignores(library):
    library.history({".gitignore": "Own.md", "Own.md": book(5)})

    library.run("init")

    assert library.states() == {"Year": "new"}


def test_impact_leads_from_a_row_to_the_views_reader(library):
    of_row = library.api.impact("Dune.md")
    of_other = library.api.impact("Emma.md")

    assert ([dependent.path for dependent in of_row], list(of_other)) == (["Year.md"], [])


@pytest.mark.parametrize(
    ("text", "readers"), [(book(4, "pages: 9\n"), []), (book(0), ["Year.md"]), (None, ["Year.md"])]
)
def test_impact_since_counts_only_the_rows_that_differ(library, text, readers):
    if text is None:
        library.delete("Dune.md")
    else:
        library.write({"Dune.md": text})

    dependents = library.api.impact(since="HEAD")

    assert [dependent.path for dependent in dependents] == readers
