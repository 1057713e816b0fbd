"""What each requirement of a `[[check]]` reports, and where."""

import json

import pytest

OTHERS = {"People/Ann.md": "---\nlang: en\n---\n", "Diary.md": "#private/family"}


def write_check(vault, body, files):
    return vault.write({"vaultdag.toml": f'[[check]]\nname = "mine"\n{body}\n', **files})


def lint(vault):
    return vault.api.lint(select="mine").findings


def list_marked(vault):
    """Return the text at which each finding stands."""
    return [vault.read(f.path).encode()[f.start : f.end].decode() for f in lint(vault)]


@pytest.mark.parametrize(
    ("requirement", "yaml", "marked"),
    [
        ("required = true", "other: 1", [""]),
        ("required = true", "x:", ["x"]),
        ("required = true", "x: []", ["x"]),
        ("required = true", 'x: ["", null]', ["x"]),
        ("required = true", "X: 0", []),
        ("required = true", "x: false", []),
        ('values = ["a", "b"]', "x: [a, c, 'B', '']", ["c", "B"]),
        ('values = ["a"]', "x:", []),
        ("values = [1, 2.5, true]", "x: [1.0, 2.50, True, 3, false]", ["3", "false"]),
        ('values = ["010"]', "x: 010", []),
        ("values = [2031-04-09]", "x: 2031-04-09", []),
        ('values = ["Ann"]', 'x: "[[Ann|her]]"', []),
        ('values = ["caf\u00e9"]', "x: cafe\u0301", []),
        ('type = "number"', 'x: [1, "2", two]', ["2", "two"]),
        ('type = "text"', 'x: [a, 2031-04-09, "[[Ann]]", 4]', ["4"]),
        ('type = "checkbox"', "x: [true, yes]", ["yes"]),
        ('type = "date"', "x: [2031-04-09, 2031-02-30]", ["2031-02-30"]),
        ('type = "datetime"', "x: [2031-04-09T10:00, 2031-04-09, noon]", ["noon"]),
        ('type = "link"', 'x: ["[[Ann]]", "[Ann](Ann.md)", Ann]', ["Ann"]),
        ('type = "list"', "x: a", ["a"]),
        ('type = "list"', "x:\n  - a\n  - 1", []),
        ('type = "text"', "x: {a: 1}", ["{a: 1}"]),
        (r"pattern = '^\d{3}$'", "x: [007, 7]", ["7"]),
        (r"pattern = '\A\p{Lu}\w+\Z'", "x: [Émile, émile]", ["émile"]),
        ("links-to = 'lang'", 'x: ["[[Ann]]", "[[Diary]]", "[[No]]", Ann]', ["[[Diary]]", "Ann"]),
        ("links-to = 'lang'", "x: [[Diary]]", []),
        ("unique = true", "x: [a, a]", []),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_property_is_reported_at_each_item_that_fails(vault, requirement, yaml, marked, newline):
    text = f"\ufeff---\n{yaml}\n---\n".replace("\n", newline)
    body = f"where = 'file.name == \"N\"'\nproperties.x = {{ {requirement} }}"

    write_check(vault, body, {"N.md": text, **OTHERS})

    assert list_marked(vault) == marked


@pytest.mark.parametrize(
    ("requirement", "text", "marked"),
    [
        ('headings = ["Next steps"]', "### next steps:", []),
        ('headings = ["Next steps"]', "```\n# Next steps\n```", [""]),
        ('headings = ["Next steps"]', "é\n\n## Next step\r\n", ["## Next step"]),
        ('headings = ["## Next steps"]', "# Next steps", ["# Next steps"]),
        ("file-name = '^N$'", "", []),
        ("file-name = 'md'", "", [""]),
        ("links-to = '!file.hasTag(\"private\")'", "[[Ann]] [a](Diary.md)", ["[a](Diary.md)"]),
        ("links-to = 'false'", "# A\n[[#A]] [[N]] [[Nowhere]] `[[Diary]]`", []),
        ("links-to = 'lang == this.lang'", "---\nlang: fr\n---\n[[Ann]]", ["[[Ann]]"]),
        ("links-to = 'lang == this.lang'", "---\nlang: en\n---\n[[Ann]]", []),
        ("assert = ['a > 0', 'note.b > a']", "---\na: 2\nb: 1\n---\n", ["1"]),
        ("assert = 'a.round() > 0'", "---\na: two\n---\n", ["two"]),
        ("properties.tags.values = ['clay']", "---\ntags: ['#Clay', mud]\n---\n", ["mud"]),
        ("properties.a.required = true", "---\na: 1\n", [""]),
        ("properties.a.required = true", "---\nb: c: d\n---\n", []),
    ],
)
def test_a_note_is_reported_at_the_place_concerned(vault, requirement, text, marked):
    write_check(vault, f"where = 'file.name == \"N\"'\n{requirement}", {"N.md": text, **OTHERS})

    assert list_marked(vault) == marked


def test_every_selected_note_that_shares_a_value_is_reported(vault):
    notes = {f"P/{name}.md": "---\nid: 7\n---\n" for name in "ABC"} | {"D.md": "---\nid: 7\n---\n"}

    write_check(vault, "where = 'file.inFolder(\"P\")'\nproperties.id.unique = true", notes)

    assert [(f.path, f.message.partition("also in ")[2]) for f in lint(vault)] == [
        ("P/A.md", "P/B.md and 1 other note"),
        ("P/B.md", "P/A.md and 1 other note"),
        ("P/C.md", "P/A.md and 1 other note"),
    ]


def test_two_spellings_of_one_link_are_not_unique(vault):
    notes = {"A.md": '---\nup: "[[ann]]"\n---\n', "B.md": '---\nup: "[[People/Ann|x]]"\n---\n'}

    write_check(vault, "properties.up.unique = true", notes | OTHERS)

    assert [finding.path for finding in lint(vault)] == ["A.md", "B.md"]


def test_a_view_selects_only_the_rows_that_it_shows(vault):
    base = "filters: rank > 0\nviews:\n- name: Top\n  limit: 1\n  sort: [{property: rank}]\n"
    notes = {f"N{rank}.md": f"---\nrank: {rank}\n---\n" for rank in range(2, 300)}
    write_check(vault, 'where = "V.base#Top"\nassert = "false"', {"V.base": base, **notes})
    assert [finding.path for finding in lint(vault)] == ["N2.md"]

    vault.replace("N9.md", "9", "1")
    assert [finding.path for finding in lint(vault)] == ["N9.md"]

    vault.replace("V.base", "> 0", "> 4")
    assert [finding.path for finding in lint(vault)] == ["N5.md"]


def test_a_check_that_selects_only_excluded_notes_is_unused(vault):
    settings = 'exclude = ["T/"]\n[[check]]\nname = "mine"\nwhere = "draft"\nassert = "false"'
    vault.write({"vaultdag.toml": settings, "T/A.md": "---\ndraft: true\n---\n", "B.md": "b"})

    findings = vault.api.lint(select=["mine", "unused-check"]).findings
    assert [(f.rule, f.path, f.line) for f in findings] == [("unused-check", "vaultdag.toml", 3)]

    vault.write({"B.md": vault.read("T/A.md")})
    findings = vault.api.lint(select=["mine", "unused-check"]).findings
    assert [(f.rule, f.path) for f in findings] == [("mine", "B.md")]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("heading = ['A']", 'did you mean "headings"'),
        ("severity = 'fatal'", "must be one of"),
        ("where = 'a =='", "does not parse"),
        ("where = 'file.hasTg(\"a\")'", 'no function called "hasTg"'),
        ("where = 'formula.due'", 'formula "due" is not defined'),
        ("assert = 'formula.due'", 'formula "due" is not defined'),
        ("where = 'Gone.base#All'", "Gone.base"),
        ("assert = 'random() > 0'", "random()"),
        ("where = 'false'\nfile-name = '('", "Invalid regular expression"),
        ("[check.properties]\nwhere = 'true'", "must stand above"),
        ("properties.a = 'date'", "needs a table"),
        ("properties.a.values = []", "at least one"),
        ("properties.a.type = 'day'", "must be one of"),
        ("properties.a.required = 'yes'", "true or false"),
        ("[[check]]\nname = 'mine'", "two checks"),
        ("properties.a.pattern = '^(a|aa)+$'", "takes too long"),
        ("assert = 'a.repeat(100000).repeat(100000)'", "was stopped at N.md"),
    ],
)
def test_a_mistake_stops_every_run_and_names_the_check(vault, body, complaint):
    write_check(vault, body, {"N.md": f"---\na: {'a' * 60}!\n---\n"})

    errors = {vault.run("lint", code=2).err for _ in range(2)}

    [error] = errors
    assert '"mine"' in error
    assert complaint in error


@pytest.mark.parametrize("name", ["broken-link", "My check", "all"])
def test_a_name_that_could_not_be_selected_is_refused(vault, name):
    vault.write({"vaultdag.toml": f"[[check]]\nname = {json.dumps(name)}"})

    assert f'"{name}"' in vault.run("lint", code=2).err
