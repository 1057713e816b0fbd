"""Finding and rewriting the references in bases and Dataview queries."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.errors import RefusedError
from vaultdag.references.in_bases import find_in_source
from vaultdag.references.rewriting import rewrite_references
from vaultdag.references.search import list_references
from vaultdag.syntax.document import parse
from vaultdag.write.splice import apply_splices


def names_in(text, path="Q.md"):
    return [reference.name for reference in list_references(parse(text.encode(), path))]


def rename(text, old, new, path="B.base"):
    data = text.encode()
    splices = rewrite_references(
        path, parse(data, path), lambda each: new if each.name == old else None
    )
    return apply_splices(data, splices).decode()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('file.inFolder("Books/")', ["FOLDER Books"]),
        ('"Books" != file.folder', ["FOLDER Books"]),
        ('["A", "B"].contains(file.folder)', ["FOLDER A", "FOLDER B"]),
        ('file.path.startsWith("Bo")', ["PATH_START Bo"]),
        ('file.path == "A.md" || this.file.name == "B"', ["PATH A.md", "FILE_NAME B"]),
        ('file.hasTag("#a", "b") && file.tags.containsAny(["c"])', ["TAG a", "TAG b", "TAG c"]),
        ('list(tags).contains("a")', ["PROPERTY tags", "TAG a"]),
        ('link("A.base#View", "label") == "[[B|b]]"', ["LINK A.base", "LINK B"]),
        ('note.a + note["b c"] + this.d', ["PROPERTY a", "PROPERTY b c", "PROPERTY d"]),
        ('file.properties.a && file.hasProperty("b")', ["PROPERTY a", "PROPERTY b"]),
        ("value.map(value + index)", ["PROPERTY value"]),
        ('file.inFolder("A" + "/B") || file.name.contains("C") || formula.d', []),
        ('link("https://example.com") || link("{{title}}")', []),
    ],
)
def test_an_expression_names_things_only_by_literals(source, expected):
    references = find_in_source(source)

    assert [f"{each.kind.name} {each.name}" for each in references] == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('LIST FROM "A" and -#b OR (!outgoing([[C|c]]) & [[]])\nWHERE x = "D"', ["A", "b", "C"]),
        ('table from, mail.from as "from #x"\nfrom\n  #a/b // or #c', ["a/b"]),
        ('TABLE from FROM csv("a.csv") or "B"', ["B"]),
        ('LIST FROM "A"\n\n#prose and "more"', ["A"]),
        ("LIST\nWHERE x\n\nProse from #somewhere", []),
    ],
)
def test_only_the_from_clause_of_an_unclosed_dataview_fence_counts(query, expected):
    assert names_in(f"```dataview\n{query}") == expected


def test_an_example_inside_another_fence_is_no_query():
    assert (
        names_in('````\n```dataview\nLIST FROM "A"\n```\n````\n```dataviewjs\nLIST FROM #a') == []
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        '\ufeff```base\nfilters: é && file.inFolder("Old")\n```\n',
        '---\na: é\n---\n> [!note]\n> ```base\n> filters:\n>   or:\n>   - link("Old")\n>views: []',
        "- a\n\t- b\n\t\t~~~dataview\n\t\tLIST\n\t\tFROM [[Old#é]] or #Old\n\t\t~~~\n",
        '> ```base\n> filters: >- # note\n>   é &&\n>   link("Old")\n> ```\n',
        '```base\nfilters: &a "\\u00e9 &&\\n\\x20 link(\\"Old\\")"\nviews: [{filters: *a}]\n```\n',
        "```base\nfilters: 'link(''Old'') || (Old)' # mine\n```\n",
    ],
)
def test_a_rewrite_changes_only_the_name(text, newline):
    text = text.replace("\n", newline)

    assert rename(text, "Old", "Né", "Q.md") == text.replace("Old", "Né")


def test_a_property_is_renamed_in_expressions_and_columns():
    text = "filters: a > note.a\nproperties:\n  note.a: {}\nviews:\n- order: [a]\n  groupBy: a\n"

    assert rename(text, "a", "b c") == (
        'filters: note["b c"] > note["b c"]\nproperties:\n  note.b c: {}\n'
        "views:\n- order: [b c]\n  groupBy: b c\n"
    )


def test_a_rename_that_would_repeat_a_key_is_refused():
    with pytest.raises(RefusedError, match="would make its base invalid"):
        rename("properties:\n  a: {}\n  b: {}\n", "a", "b")


@given(
    name=st.text("ab '\"\\:#,[]é", min_size=1, max_size=6),
    value=st.sampled_from(
        ['file.inFolder("A")', json.dumps("file.inFolder('A')"), "'file.inFolder(\"A\")'"]
    ),
    layout=st.sampled_from(["filters: %s\n", "filters: {and: [%s]}\n"]),
)
def test_any_name_reads_back(name, value, layout):
    rewritten = rename(layout % value, "A", name)

    assert names_in(rewritten, "B.base") == [name]
