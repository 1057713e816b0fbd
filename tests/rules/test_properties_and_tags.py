"""The rules about properties, tags, and notes that are empty or repeated."""

import json

import pytest


def reported_paths(vault, rule):
    return [finding.path for finding in vault.api.lint(select=[rule]).findings]


@pytest.mark.parametrize(
    "line",
    [
        "aliaes: x",
        "Alias: x",
        "tgas: x",
        "tag: x",
        "cssclass: x",
        "review_every: x",
        "reviewEvery: x",
        "imputs: x",
        "index of: x",
        'input: "[[S]]"',
        "input: data/a.csv",
    ],
)
def test_a_near_miss_of_a_known_property_is_a_typo(vault, line):
    vault.write({"N.md": f"---\n{line}\n---\n"})

    assert reported_paths(vault, "property-typo") == ["N.md"]


@pytest.mark.parametrize(
    "line",
    [
        "task: x",
        "bags: x",
        "tabs: x",
        "aliased: x",
        "index: x",
        "outputs: x",
        "reviewed: x",
        "classes: x",
        "inputs2: x",
        "input: keyboard",
        "alias:",
    ],
)
def test_an_ordinary_or_empty_property_is_no_typo(vault, line):
    vault.write({"N.md": f"---\n{line}\n---\n"})

    assert reported_paths(vault, "property-typo") == []


@pytest.mark.parametrize(
    ("kind", "allowed", "reported"),
    [
        ("number", ["4", "-1.5e3", "", '"[[Five]]"', "{{n}}"], ['"4"', "four", "[1]"]),
        ("checkbox", ["true", "False", "null"], ["yes", '"true"']),
        ("date", ["2031-04-09", '"2031-04-09T10:00"', "[]"], ["soon", "2031"]),
        ("text", ["x", "2031-04-09", '"4"', '["[[A]]"]'], ["4", "[a]", "{a: b}"]),
        ("multitext", ["[a, 4]", "x"], ["4", "{a: b}"]),
    ],
)
def test_a_value_must_have_the_type_that_obsidian_gives_it(vault, kind, allowed, reported):
    for number, value in enumerate([*reported, *allowed]):
        vault.write({f"{number}.md": f"---\nMy: {value}\n---\n"})
    assert reported_paths(vault, "property-type") == []

    vault.write({".obsidian/types.json": json.dumps({"types": {"my": kind}})})
    expected = [f"{number}.md" for number in range(len(reported))]
    assert reported_paths(vault, "property-type") == expected


def test_tag_variants_need_a_commoner_spelling(vault):
    vault.write(
        {
            "A.md": "#to-read #to-read #one #v1-10 #v1-10 #fff #fff",
            "B.md": "#ToRead/x #One #v11-0 #FFF %% #to_read %%",
        }
    )

    [finding] = vault.api.lint(select=["tag-variant"]).findings
    assert (finding.path, finding.group, finding.suggestion) == ("B.md", "#ToRead", "#to-read")

    vault.api.apply_fix(finding, "write #to-read")
    assert vault.read("B.md").startswith("#to-read/x #One")


def test_a_note_is_empty_if_it_has_neither_text_nor_properties(vault):
    vault.write(
        {
            "A.md": "\ufeff \r\n",
            "B.md": "---\n---\n",
            "C.md": "---\na: 1\n---\n",
            "D.md": b"\xff",
            "2031-04-09.md": "",
        }
    )

    assert reported_paths(vault, "empty-note") == ["A.md", "B.md"]


def test_duplicates_go_by_content(vault):
    vault.write(
        {
            "A.md": "---\na: [x, y]\nb: 1\nmodified: 1\n---\ncafé\n",
            "A copy.md": (
                "\ufeff---\r\nb: '1'\r\na:\r\n  - x\r\n  - y\r\nmodified: 2\r\n---\r\n"
                "cafe\u0301 \r\n"
            ),
            "Swapped.md": "---\na: [y, x]\nb: 1\n---\ncafé\n",
            "Bare.md": "---\na: 1\n---\n",
            "Bare too.md": "---\na: 1\n---\n",
        }
    )
    assert reported_paths(vault, "duplicate-note") == ["A copy.md"]

    vault.replace("A.md", "café", "tea")
    assert reported_paths(vault, "duplicate-note") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "related: [[S]], [[T|t]] # why\nup: [[S]]\n",
            'related: ["[[S]]", "[[T|t]]"] # why\nup: "[[S]]"\n',
        ),
        ("inputs:\r\n  - [[S]] [[T]]\r\n", 'inputs:\r\n  - "[[S]]"\r\n  - "[[T]]"\r\n'),
        (
            "a: |\n  b: [[S]], [[T]]\né: [[S]], [[T]]\n",
            'a: |\n  b: [[S]], [[T]]\né: ["[[S]]", "[[T]]"]\n',
        ),
        ("a: [[S]], [[T]]\nb: c: d\n", "a: [[S]], [[T]]\nb: c: d\n"),
    ],
)
def test_lists_of_unquoted_links_are_fixed_if_that_makes_the_note_valid(vault, before, after):
    vault.write({"S.md": "s", "T.md": "t", "N.md": f"---\n{before}---\n"})

    vault.api.fix()

    assert vault.read("N.md") == f"---\n{after}---\n"


def test_a_drawings_export_is_in_use(vault):
    pictures = ["A.excalidraw.svg", "A.excalidraw.dark.png", "B.png", "C.png"]
    vault.write(dict.fromkeys(pictures, "1"))
    vault.write(
        {"A.excalidraw.md": "x", "B.md": "---\nexcalidraw-plugin: parsed\n---\n", "C.md": "c"}
    )

    assert reported_paths(vault, "unused-attachment") == ["C.png"]
