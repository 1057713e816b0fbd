"""The rules `invalid-base`, `broken-query` and `unmatched-query`."""

import pytest

RULES = ("invalid-base", "broken-query", "unmatched-query")
NOTES = {
    "Library/Books/Emma.md": "---\nauthor: '[[Austen]]'\ndue-date: 1\n---\n#priority/a #novel/old",
    "People/Kevin Kelly.md": "A writer.\n",
}


def found(vault, path=None):
    findings = vault.api.lint().findings
    return [each for each in findings if each.rule in RULES and path in (None, each.path)]


@pytest.mark.parametrize(
    ("expression", "suggestion"),
    [
        ('file.inFolder("Library/Book")', "Library/Books"),
        ('file.folder == "Books"', "Library/Books"),
        ('file.hasTag("novels/old")', "#novel/old"),
        ('link("Kevin Kely")', "Kevin Kelly"),
        ('file.path == "Emma.md"', "Library/Books/Emma.md"),
        ("authors", "author"),
        ("dueDate", "due-date"),
        ('file.hasTag("priority/b")', None),
        ('file.inFolder("Films")', None),
        ("rating", None),
        ("plugin()", None),
    ],
)
def test_a_miss_is_a_warning_only_with_evidence(vault, expression, suggestion):
    vault.write(NOTES | {"B.base": f"filters: {expression}\n"})

    [finding] = found(vault)

    assert finding.rule == ("broken-query" if suggestion else "unmatched-query")
    assert finding.suggestion == suggestion


@pytest.mark.parametrize(
    "text",
    [
        '```base\nfilters: Author == link("austen") && file.hasTag("#Novel")\n```',
        '```base\nfilters: file.path.startsWith("Lib")\nviews: [{order: [authors]}]\n```',
        '```dataview\nLIST FROM "People/Kevin Kelly" or "Library/" or "" or [[]]\n```',
        "%%\n```base\nfilters: authors >\n```\n%%",
        "```base\nfilters: <% tp.file.title %>\n```",
    ],
)
def test_a_query_that_works_or_is_not_in_use_has_no_finding(vault, text):
    vault.write(NOTES | {"Q.md": text})

    assert found(vault) == []


@pytest.mark.parametrize(
    ("base", "words"),
    [
        ("filters: [a", "not valid YAML"),
        ("filters: 1 >", "does not parse"),
        ("filters: not(empty(1))", "before Obsidian 1.9.2"),
        ("formulas: {a: formula.b, b: formula.a}", "depends on itself"),
    ],
)
def test_a_fault_in_a_callout_is_reported_on_its_line(vault, base, words):
    vault.write({"Q.md": f"> [!note]\r\n> ```base\r\n> {base}\r\n> ```\r\n"})

    [finding] = found(vault)

    assert (finding.rule, finding.line) == ("invalid-base", 3)
    assert words in finding.message


def test_a_base_among_the_templates_is_checked_while_a_note_embeds_it(vault):
    vault.write({".obsidian/templates.json": '{"folder": "T"}', "T/B.base": "filters: 1 >"})
    assert found(vault) == []

    vault.write({"A.md": "![[B.base]]"})
    assert [each.path for each in found(vault)] == ["T/B.base"]

    vault.write({"vaultdag.toml": "exclude = ['T/']"})
    assert found(vault) == []


def test_a_move_that_git_shows_is_fixed(vault):
    base = 'filters: file.inFolder("Library") && file.hasLink("Kevin Kelly")\n'
    vault.write(NOTES | {"B.base": base}).commit()
    vault.git("mv", "Library", "Shelf")
    vault.git("mv", "People/Kevin Kelly.md", "People/KK.md")

    vault.run("lint", "--fix")

    assert vault.read("B.base") == 'filters: file.inFolder("Shelf") && file.hasLink("KK")\n'


def test_a_guess_is_applied_only_when_it_is_chosen(vault):
    vault.write(NOTES | {"B.base": "filters: dueDate > 0\n"})

    vault.run("lint", "--fix")
    assert vault.read("B.base") == "filters: dueDate > 0\n"

    vault.run("lint", "--group", "dueDate", "--fix")
    assert vault.read("B.base") == 'filters: note["due-date"] > 0\n'


BASE_WITH_COLUMNS = """\
filters: {name} > 0
views:
  - type: table
    filters: note.{name} < 9
    order: [{column}, {other}]
    sort:
      - property: note.{column}
"""


@pytest.mark.parametrize(("other", "column"), [("title", "rating"), ("rating", "ratng")])
def test_a_fixed_property_is_fixed_in_columns_unless_one_has_its_name(vault, other, column):
    base = BASE_WITH_COLUMNS.format(name="ratng", column="ratng", other=other)
    vault.write({"A.md": "---\nrating: 1\n---\n", "B.base": base})

    output = vault.run("lint", "--group", "ratng", "--fix").out

    assert vault.read("B.base") == BASE_WITH_COLUMNS.format(
        name="rating", column=column, other=other
    )
    assert 'only "ratng": no findings' in output


@pytest.mark.parametrize("text", ["#kiln", "---\nkiln: 1\n---\n", "[[Kiln]]"])
def test_an_edit_to_another_note_settles_a_finding(vault, text):
    vault.write({"A.md": "x", "B.base": 'filters: kiln || link("Kiln") || file.hasTag("kiln")'})
    assert len(found(vault)) == 3

    vault.write({"A.md": text})

    assert len(found(vault)) == 2


def test_a_file_that_a_query_or_a_check_names_is_in_use(vault):
    def list_unused():
        rules = ("unlinked-note", "unused-attachment")
        return {each.path for each in vault.api.lint().findings if each.rule in rules}

    vault.write({"Ann.md": "x", "pot.png": "", "B.base": "views: []"})
    assert list_unused() == {"Ann.md", "pot.png"}

    vault.write({"B.base": 'filters: file.hasLink("Ann")'})
    assert list_unused() == {"pot.png"}

    vault.write({"vaultdag.toml": "[[check]]\nname = 'a'\nassert = '!file.hasLink(\"pot.png\")'"})
    assert list_unused() == set()
