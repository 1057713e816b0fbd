"""`vaultdag query`, and the views of a base."""

import io
import itertools

import pytest

from vaultdag import UsageError

BOOKS = """\
filters: file.inFolder("Books")
formulas:
  double: rating * 2
  age: today() - read
properties:
  note.rating: {displayName: Stars}
views:
  - name: Best
    filters:
      not: [rating == 1]
    order: [file.name, rating, formula.double, page count]
    sort: [{property: rating, direction: DESC}]
  - name: Top two
    sort: [{column: note.rating, direction: DESC}]
    limit: 2
  - name: By shelf
    groupBy: {property: shelf, direction: ASC}
    sort: [{property: rating, direction: ASC}]
  - name: Some shelves
    groupBy: {property: shelf}
    groupOrder: [null, top]
  - name: Author
    filters: author == this
  - name: Faulty
    filters: rating >
"""


@pytest.fixture
def library(vault):
    return vault.write(
        {
            "Books.base": BOOKS,
            "Ann.md": "",
            "Books/a.md": '---\nrating: 4\nshelf: top\nauthor: "[[Ann|A]]"\npage count: 90\n---\n',
            "Books/B.md": "---\nrating: 10\nshelf: low\nread: 2031-04-01\n---\n",
            "Books/c.md": "",
            "Books/d.md": "---\nrating: 1\nshelf: top\n---\n",
            "Books/e.md": "---\nrating: 4\nshelf: low\n---\n",
        }
    )


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("rating > 1", "aBe"),
        ("Books.base", "Baec"),
        ("[[Books.base#top TWO]]", "Ba"),
        ("Books.base#By shelf", "eBdac"),
        ("Books.base#Some shelves", "cad"),
        ("Books.base#Author", ""),
        ('shelf == "x" || shelf == note.base', "A.c"),
    ],
)
def test_rows_are_selected_sorted_limited_and_grouped(library, query, names):
    rows = library.api.query(query).rows

    initials = ["." if row.path == "Books.base" else row.path.split("/")[-1][0] for row in rows]
    assert "".join(initials) == names


def test_a_views_own_columns_come_first(library):
    result = library.json("query", "Books.base#Best", "--show", "author", "--show", "rating.x")

    assert result["columns"] == ["file.name", "Stars", "double", "page count", "author", "rating.x"]
    error = {"error": 'Cannot find "x" on type Number'}
    assert result["rows"][1] == {"path": "Books/a.md", "values": ["a", 4, 8, 90, "Ann", error]}


def test_this_and_today_can_be_set(library):
    result = library.run(
        "query", "Books.base#Author", "--this", "Ann", "--today", "2031-04-09", "--show", "today()"
    )

    assert result.out == "Books/a.md\t2031-04-09\n"


def test_the_column_of_a_parse_error_is_marked(library):
    result = library.run("query", '"粘" == 1 = 2', code=2)

    assert "column 10" in result.err
    assert result.err.splitlines()[1:] == ['  "粘" == 1 = 2', " " * 12 + "^"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Books.base#Faulty", "Books.base:25:"),
        ("Books.base#Nope", 'its views are "Best"'),
        ("Boks.base", "Books.base"),
        ('"ab".repeat(1e9)', r"repeat\(1e9\)` was stopped at"),
    ],
)
def test_a_query_that_cannot_run_says_why(library, query, message):
    with pytest.raises(UsageError, match=message):
        library.api.query(query)


def test_files_for_which_the_filter_fails_are_left_out_and_counted(library):
    result = library.run("query", "rating == 1 || (shelf && fromPlugin())", code=0)

    assert result.out == "Books/d.md\n"
    assert "failed for 3 files" in result.err
    assert '"fromPlugin"' in result.err


def query_with_slow_regex(vault, monkeypatch, seconds_per_file):
    clock = itertools.count(step=seconds_per_file)
    monkeypatch.setattr("vaultdag.expressions.limits.thread_time", lambda: next(clock))
    vault.write({f"{number}.md": "" for number in range(500)})
    return vault.run("query", r"/^\d/.matches(file.name)", code=...)


def test_a_regex_that_is_slow_on_every_file_is_stopped(vault, monkeypatch):
    result = query_with_slow_regex(vault, monkeypatch, seconds_per_file=0.05)

    assert result.code == 2
    assert "regular expression takes too long" in result.err


def test_a_quick_regex_is_not_stopped_for_the_number_of_files(vault, monkeypatch):
    result = query_with_slow_regex(vault, monkeypatch, seconds_per_file=0.008)

    assert len(result.out.splitlines()) == 500


SECRETS = """\
---
site: shop
password: hunter2
pin: 4821
wifi:
  name: home
  password: &same [opensesame]
copy: *same
door: 7395
---
The password is #swordfish [[Marlin]]

See [[Shop]]. #login

PIN: 7395
"""


@pytest.mark.parametrize(
    "shown",
    [
        "[password, pin, wifi, copy, door]",
        "password.reverse().reverse()",
        "file.properties",
        "this.password",
        "[file.tags, file.links]",
        "date(password)",
        "formula.api_key",
    ],
)
def test_no_expression_sees_a_hidden_secret(vault, shown):
    base = "formulas:\n  api_key: '\"hunter2\"'\n"
    vault.write({"A.md": SECRETS, "A.base": base})

    plain = str(vault.api.query("A.base", show=shown, this="A.md"))
    hidden = str(vault.api.query("A.base", show=shown, this="A.md", hide_secrets=True))

    secrets = ["hunter2", "4821", "7395", "opensesame", "swordfish", "Marlin"]
    assert any(secret in plain for secret in secrets)
    assert not any(secret in hidden for secret in secrets)


def test_a_hidden_secret_cannot_be_guessed_but_the_rest_is_shown(vault):
    vault.write({"A.md": SECRETS})
    shown = ['password.startsWith("h")', "site", "wifi.name", "file.tags", "file.links"]

    [row] = vault.api.query("true", show=shown, hide_secrets=True).rows

    assert row.values == [False, "shop", "home", ["#login"], ["Shop"]]


def test_an_embed_that_stands_in_a_secret_is_hidden(vault):
    vault.write({"A.md": "![[Shop]]\n\nPassword: ![[Marlin]]\n"})

    [plain] = vault.api.query("true", show="file.embeds").rows
    [hidden] = vault.api.query("true", show="file.embeds", hide_secrets=True).rows

    assert (plain.values, hidden.values) == ([["Shop", "Marlin"]], [["Shop"]])


def test_a_terminal_gets_aligned_columns_under_their_headings(library, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr("io.StringIO", Terminal)

    result = library.run("query", "rating >= 4", "--show", "rating", "--show", "shelf")

    heading, *rows, count = result.out.splitlines()
    assert heading == "path        rating  shelf"
    assert sorted(rows) == [
        "Books/B.md  10      low",
        "Books/a.md  4       top",
        "Books/e.md  4       low",
    ]
    assert count == "3 files"
