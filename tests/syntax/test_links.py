import pytest
from support import canvas

from vaultdag.syntax.document import parse
from vaultdag.syntax.facts import LinkFlag


def links(text, path="N.md"):
    return parse(text.encode(), path).links


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[[ Kiln #Door| shown ]]", ["Kiln#Door"]),
        ("[[a]b]] [[A[[B]]]] [[|x]] [[]] [[ ]]", ["a]b", "B", "|x"]),
        ("[[Costs $5]] and [[Costs $6]]", ["Costs $5", "Costs $6"]),
        ("$5 for [[Clay]], or US$10", ["Clay"]),
        ("[[Red\u00a0Clay]] [[Gre\u0300s]]", ["Red Clay", "Gr\u00e8s"]),
        (
            "[a](Red%20Clay.md#Wet%20mix) [b](<Red Clay> 'title') [c](a%2Fb)",
            ["Red Clay.md#Wet mix", "Red Clay", "a%2Fb"],
        ),
        ("[![alt](https://example.org/a.png)](Big.md)", ["Big.md"]),
        ("[a](./x:y.md) [b](tel:123) [c]() [d][ref]\n\n[ref]: https://example.org", ["./x:y.md"]),
        ("![](//host/a.png)", []),
        ("[a](https://example.org/?q=[[b]])", []),
        ("<span>[[In]]</span> <a title='[[Out]]'>\n\n<div>\n[[Out]]\n</div>", ["In"]),
        ("`[[` then [[Real]] then `]]`", ["Real"]),
        ("\\[[No]] \\\\[[Yes]] [[split\nline]]", ["Yes"]),
        ("$$\na\n\n[[1]]\n# no\n$$\n[[After]]", ["After"]),
        ("~~~\n[[No]]\n~~~\n\n    [[No]]\n\n- a\n\n    [[Yes]]", ["Yes"]),
        ("text[^1]\n\n[^1]: [[Foot]]", ["Foot"]),
        ('---\na: {b: ["[[Deep]]"]}\nc: "see [[No]]"\nd: "[t](x.md)"\n---', ["Deep", "x.md"]),
    ],
)
def test_links_count_where_obsidian_counts_them(text, found):
    assert [link.text for link in links(text)] == found


def test_flags_say_where_a_link_stands():
    text = "![[a]] \\![[b]] %% [[c]] %% `%%` [[d]] 5%% [[e]]\n\n| h |\n|---|\n| [[f\\|x]] |"

    flags = {link.target: link.flags for link in links(text)}

    assert flags == {
        "a": LinkFlag.EMBED,
        "b": LinkFlag.NONE,
        "c": LinkFlag.COMMENTED,
        "d": LinkFlag.NONE,
        "e": LinkFlag.NONE,
        "f": LinkFlag.IN_TABLE,
    }


def test_a_link_has_a_set_of_flags_if_it_has_any_of_them():
    [link] = links("%% ![[a]] %%")

    assert link.has(LinkFlag.EMBED)
    assert link.has(LinkFlag.QUIET)
    assert not link.has(LinkFlag.UNSEEN)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_positions_are_in_characters_however_the_file_was_saved(ending, mark):
    text = mark + '---\né: "🙂\u2028"\nup: "[[A]]"\n---\n粘土 🙂 [[B]]\n'.replace("\n", ending)

    found = links(text)

    assert [(link.line, link.column) for link in found] == [(3, 6), (5, 6)]
    assert [text.encode()[link.start : link.end] for link in found] == [b"[[A]]", b"[[B]]"]


def test_a_canvas_has_cards_text_and_backgrounds():
    text = canvas(
        {"type": "file", "file": "a#1.md", "subpath": "#Top"},
        {"type": "text", "text": 'é\n"[[B]]" `[[No]]`'},
        {"type": "group", "background": "sky.png", "label": "[[No]]"},
    )

    found = links(text, "Board.canvas")

    assert [(link.target, link.anchor) for link in found] == [
        ("a#1.md", "Top"),
        ("B", ""),
        ("sky.png", ""),
    ]
    assert text.encode()[found[1].start : found[1].end] == b"[[B]]"


OUTLINE = """\
# Kiln ##
## Wet/Dry: *mix*?
Cooling down
---
> # Quoted

%%
# Hidden
%%
Mid ^no
paragraph. ^Yes-1

- item ^item
  more
## Wet/Dry: *mix*?
"""


@pytest.fixture
def outline():
    return parse(OUTLINE.encode(), "N.md").outline


@pytest.mark.parametrize(
    "anchor", ["kiln", "wet dry mix", "Kiln#Cooling down", "^yes-1", "^item", "[^1]"]
)
def test_anchors_match_as_in_obsidian(outline, anchor):
    assert outline.has(anchor) is True


@pytest.mark.parametrize("anchor", ["Quoted", "Hidden", "Cooling down#Kiln", "cooling-down", "^no"])
def test_anchors_fail_as_in_obsidian(outline, anchor):
    assert outline.has(anchor) is False


def test_markdown_links_may_use_github_slugs(outline):
    assert outline.has("cooling-down", slugs=True)
    assert outline.has("wetdry-mix-1", slugs=True)
    assert not outline.has("wetdry-mix-2", slugs=True)
