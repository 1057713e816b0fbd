import json

import pytest


def found(vault, rule):
    return [finding.path for finding in vault.api.lint(select=[rule]).findings]


@pytest.mark.parametrize(
    ("line", "is_typo"),
    [
        *(
            (f"{name}: x", True)
            for name in (
                "aliaes",
                "Alias",
                "tgas",
                "tag",
                "cssclass",
                "review_every",
                "reviewEvery",
                "imputs",
                "index of",
            )
        ),
        *(
            (f"{name}: x", False)
            for name in (
                "task",
                "bags",
                "tabs",
                "aliased",
                "index",
                "outputs",
                "reviewed",
                "classes",
                "inputs2",
            )
        ),
        ('input: "[[S]]"', True),
        ("input: data/a.csv", True),
        ("input: keyboard", False),
        ("alias:", False),
    ],
)
def test_property_typo(vault, line, is_typo):
    assert bool(found(vault.write({"N.md": f"---\n{line}\n---\n"}), "property-typo")) == is_typo


@pytest.mark.parametrize(
    ("kind", "taken", "flagged"),
    [
        ("number", ["4", "-1.5e3", "", '"[[Five]]"', "{{n}}"], ['"4"', "four", "[1]"]),
        ("checkbox", ["true", "False", "null"], ["yes", '"true"']),
        ("date", ["2031-04-09", '"2031-04-09T10:00"', "[]"], ["soon", "2031"]),
        ("text", ["x", "2031-04-09", '"4"', '["[[A]]"]'], ["4", "[a]", "{a: b}"]),
        ("multitext", ["[a, 4]", "x"], ["4", "{a: b}"]),
    ],
)
def test_property_type(vault, kind, taken, flagged):
    vault.write(
        {f"{n}.md": f"---\nMy: {value}\n---\n" for n, value in enumerate([*flagged, *taken])}
    )
    assert found(vault, "property-type") == []
    vault.write({".obsidian/types.json": json.dumps({"types": {"my": kind}})})
    assert found(vault, "property-type") == [f"{n}.md" for n in range(len(flagged))]


def test_tag_variants_need_a_commoner_spelling(vault):
    vault.write(
        {
            "A.md": "#to-read #to-read #one #v1-10 #v1-10 #fff #fff",
            "B.md": "#ToRead/x #One #v11-0 #FFF %% #to_read %%",
        }
    )
    [finding] = vault.api.lint(select=["tag-variant"]).findings
    assert (finding.path, finding.cause, finding.suggestion) == ("B.md", "#ToRead", "#to-read")
    vault.api.mend(finding, "write #to-read")
    assert vault.read("B.md").startswith("#to-read/x #One")


def test_empty_notes(vault):
    vault.write(
        {
            "A.md": "\ufeff \r\n",
            "B.md": "---\n---\n",
            "C.md": "---\na: 1\n---\n",
            "D.md": b"\xff",
            "2031-04-09.md": "",
        }
    )
    assert found(vault, "empty-note") == ["A.md", "B.md"]


def test_duplicates_go_by_content(vault):
    vault.write(
        {
            "A.md": "---\na: [x, y]\nb: 1\nmodified: 1\n---\ncafé\n",
            "A copy.md": (
                "\ufeff---\r\nb: '1'\r\na:\r\n  - x\r\n  - y\r\nmodified: 2\r\n---\r\ncafe\u0301 \r\n"
            ),
            "Swapped.md": "---\na: [y, x]\nb: 1\n---\ncafé\n",
            "Bare.md": "---\na: 1\n---\n",
            "Bare too.md": "---\na: 1\n---\n",
        }
    )
    assert found(vault, "duplicate-note") == ["A copy.md"]
    assert found(vault.replace("A.md", "café", "tea"), "duplicate-note") == []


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
def test_lists_of_unquoted_links_are_fixed_if_that_mends_the_note(vault, before, after):
    vault.write({"S.md": "s", "T.md": "t", "N.md": f"---\n{before}---\n"}).api.fix()
    assert vault.read("N.md") == f"---\n{after}---\n"


def test_a_drawings_export_is_in_use(vault):
    names = ["A.excalidraw.svg", "A.excalidraw.dark.png", "B.png", "C.png"]
    vault.write(
        {"A.excalidraw.md": "x", "B.md": "---\nexcalidraw-plugin: parsed\n---\n", "C.md": "c"}
        | dict.fromkeys(names, "1")
    )
    assert found(vault, "unused-attachment") == ["C.png"]
