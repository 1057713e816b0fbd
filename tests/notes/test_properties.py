import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vaultdag.notes.facts import Dialect, Role
from vaultdag.notes.parse import Document, parse


def marks(block, role):
    return [m for m in parse(f"---\n{block}\n---\n".encode(), "N.md", Dialect()).marks if m.role == role]


@pytest.mark.parametrize(
    "block",
    [
        "inputs: [010, 'no']",
        "Inputs:\n- 010\n- no # why",
        'INPUTS:\n    - "010"\n    -\n    - no',
        "inputs:\t[010,\tno]",
        "inputs:\n-\t010\n-\tno",
        "inputs: [\n  010,\n  no,\n]",
        "both: &both [010, no]\ninputs: *both",
        "odd: \x07\x85\ninputs: [010, no]",
        "url: [https://example.org]\ninputs: [010, no]",
    ],
)
def test_every_list_style_gives_the_same_entries_as_typed(block):
    assert [mark.text for mark in marks(block, Role.INPUT)] == ["010", "no"]
    assert marks(block, Role.INVALID) == []


@pytest.mark.parametrize(
    ("block", "line", "words"),
    [
        ("a: 1\nb: c: d", 3, "needs quotes"),
        ("a: 1\na: 2", 3, '"a" is repeated'),
        ("a:\n  b: 1\n  b: 2", 4, "repeated"),
        ("a:\n\t- b", 3, "tab"),
        ("a: [1, 2\nb: 3", 2, "flow sequence"),
        ("by: @someone", 2, '"@"'),
        ("- a list", 2, "name: value"),
        ("a: *nothing", 2, "no anchor"),
    ],
)
def test_invalid_yaml_is_placed_and_explained(block, line, words):
    [mark] = marks(block, Role.INVALID)
    assert mark.line == line
    assert words in mark.text


@pytest.mark.parametrize(
    ("value", "count"),
    [
        ("[[Note]]", 1),
        ("\n  - [[A|b]]\n  - [[C#d]]", 2),
        ("[[1, 2]]", 0),
        ("[[0,0],[9,9]]", 0),
        ('[["a"]]', 0),
    ],
)
def test_unquoted_links_are_told_from_lists(value, count):
    assert len(marks(f"up: {value}", Role.UNQUOTED)) == count


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("a: " + "[" * 101 + "]" * 101, "100 levels"),
        ("a: " + "b" * 2**20, "1 MB"),
        ("a:\n" + "- " * 200, "100 levels"),
    ],
    ids=["deep", "large", "deep-block"],
)
def test_limits_are_named(block, cause):
    assert cause in marks(block, Role.UNREADABLE)[0].text


NAMES = st.sampled_from(
    ["aliases", "Inputs", "node", "note", "tags", "two words", "é", "a", "b", "c", "d", "year"]
)
VALUES = st.sampled_from(
    [
        *(
            "",
            " x",
            " a: b",
            " http://x",
            " 'q'",
            ' "two\n  lines"',
            " [a, b]",
            " [a",
            " ~",
            " x:",
            " # c",
            "x",
        ),
        *(
            "\n- a\n- b",
            "\n  - a",
            "\n  k: 1\n  k: 2",
            "\n  - k: 1",
            " |\n  text",
            ' "[[L]]"',
            " *a",
            "\n\n# c",
        ),
    ]
)


@given(st.lists(st.tuples(NAMES, VALUES), max_size=8), st.sampled_from(["\n", "\r\n"]))
@example([("aliases", "\n- a\n- b"), ("a", " x"), ("Inputs", " [a, b]"), ("year", " x")], "\n")
def test_skimming_never_changes_the_facts(entries, ending):
    block = f"padding: {'p' * 200}\n" + "".join(f"{name}:{value}\n" for name, value in entries)
    data, dialect = f"---\n{block}---\n".replace("\n", ending).encode(), Dialect(required=("year",))
    assert parse(data, "N.md", dialect) == Document(data, "N.md", dialect).facts()
