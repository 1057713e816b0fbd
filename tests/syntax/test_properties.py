import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.syntax.document import Document, parse
from vaultdag.syntax.facts import LinkFlag, MarkerRole
from vaultdag.syntax.yaml12 import find_disagreement


def facts(block):
    return parse(f"---\n{block}\n---\n".encode(), "N.md")


def find_markers(block, role):
    return [marker for marker in facts(block).markers if marker.role == role]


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
    entries = facts(block).properties.entries("inputs")

    assert [entry.text for entry in entries] == ["010", "no"]
    assert find_markers(block, MarkerRole.INVALID) == []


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
    [marker] = find_markers(block, MarkerRole.INVALID)

    assert marker.line == line
    assert words in marker.text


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
    links = facts(f"up: {value}").links

    assert sum(link.has(LinkFlag.UNQUOTED) for link in links) == count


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
    [marker] = find_markers(block, MarkerRole.UNREADABLE)

    assert cause in marker.text


@pytest.mark.parametrize("value", ["a\tb", "'a\tb'", '"a \t b"', "|\n  a\tb\n  c", "[a\tb,\tc]"])
def test_a_tab_reads_the_same_whichever_parser_runs(value):
    by_pyyaml = facts(f"k: {value}\n").properties.texts("k")
    by_ruamel = facts(f"k: {value}\nupdated: [a:]").properties.texts("k")  # PyYAML rejects `[a:]`

    assert by_pyyaml == by_ruamel
    assert "\t" in by_pyyaml[0]


@given(st.lists(st.text("aé𝄞 ", min_size=1, max_size=4).map(str.strip).filter(bool), max_size=5))
def test_a_value_is_where_it_says(words):
    items = "".join(f"  - '{word}'\n" for word in words)
    data = f"---\n𝄞: é\nk:\n{items}---\n".encode()

    properties = parse(data, "N.md").properties
    entries = properties.entries("k")

    assert [data[entry.start : entry.end].decode() for entry in entries] == words
    assert [properties.source(entry) for entry in reversed(entries)] == words[::-1]
    assert [(entry.line, entry.column) for entry in entries] == [
        (4 + n, 6) for n in range(len(words))
    ]


def test_it_works_without_libyaml(vault):
    vault.write({"A.md": "---\ninputs: ['[[Gone]]']\nk: a\tb\n---\n"})
    code = "import sys; sys.modules['yaml._yaml'] = None; from vaultdag.cli.main import run; run()"

    done = subprocess.run(
        [sys.executable, "-c", code, "lint", str(vault.root)], capture_output=True, text=True
    )

    assert done.returncode == 1
    assert done.stdout.count("unknown-input") == 1


def test_both_yaml_readers_agree_on_a_folded_value():
    document = Document(b"---\na: >\n  x\n  y\n---\n", "a.md")

    assert find_disagreement(document.properties) is None


@pytest.mark.parametrize(
    ("value", "entries"),
    [
        ("# to do", []),
        ("a # b, c", ["a"]),
        ("[[Note #Heading]], b#1", ["[[Note #Heading]]", "b#1"]),
    ],
)
def test_a_comment_in_broken_properties_is_no_entry(value, entries):
    note = f"---\ninputs: {value}\ntitle: a: b\n---\n"

    assert parse(note.encode(), "Note.md").properties.texts("inputs") == entries
