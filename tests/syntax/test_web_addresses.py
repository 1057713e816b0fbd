"""Finding web addresses as Obsidian does."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.syntax.web_addresses import find_web_addresses

URL = "https://a.test/b"


def find(text):
    return [address.url for address in find_web_addresses(text.encode(), "A.md")]


@pytest.mark.parametrize(
    "form",
    [
        *("[a]({})", '![a]({} "title")', "[a](<{}>)", "<{}>", "[a]: {}", '<a href="{}">a</a>'),
        *("{}.", "({})", "[{}]", "(see {}).", "**{}**", "_{}_", '"{}"', "“{}”", "{}。次", "{}[^1]"),
        *(
            "=={}==",
            "==see {}==",
            "~~{}~~",
            "|{}|x|",
            "{}\r\nnext",
            "\ufeff{}",
            "{}%%c%%",
            "> - {}?",
        ),
        *("---\na: {}\n---", '---\r\na:\r\n  - "{}"\r\n---', "---\na: {{b: ['[c]({})']}}\n---"),
        *("[https://label.test]({})", "[see https://label.test here]({})", "[![a](x.png)]({})"),
    ],
)
def test_an_address_is_found_without_what_surrounds_it(form):
    assert find(form.format(URL)) == [URL]


@pytest.mark.parametrize(
    "url",
    [
        f"{URL}_(c)",
        f"{URL}?c[]=1&d=2",
        "https://bücher.test/한글",
        f"{URL}?c=YQ==",
        "HTTP://[::1]:80/",
    ],
)
@pytest.mark.parametrize("form", ["{}", "({}).", "[a]({})", "---\na: {}\n---"])
def test_an_unusual_address_is_found_whole(form, url):
    assert find(form.format(url)) == [url]


def test_escapes_are_undone():
    assert find(rf"[a]({URL}\_c?d=1&amp;e=2&copy=3)") == [f"{URL}_c?d=1&e=2&copy=3"]


@pytest.mark.parametrize(
    "form",
    [
        "`{}`",
        "```\n{}\n```",
        "a\n\n    {}",
        "%% {} %%",
        "<!-- {} -->",
        "---\na: b # {}\n---",
        "{}/{{{{title}}}}",
        "{}/<% x %>",
        "[[{}]]",
    ],
)
def test_code_comments_and_templates_hold_no_address(form):
    assert find(form.format(URL)) == []


@given(st.lists(st.sampled_from([URL, "http://", "---\n", "a: ", *"[]()<>\"'`\\%é \n"])))
def test_an_address_in_any_text_lies_within_it(pieces):
    data = "".join(pieces).encode()

    for address in find_web_addresses(data, "A.md"):
        assert b"://" in data[address.start : address.end]


@pytest.mark.parametrize("slash", ["/", "\\/"])
def test_a_canvas_has_addresses_in_its_text_cards_and_link_cards(slash):
    cards = [
        {"type": "text", "text": f'É "🙂"\n[it]({URL}/1), `{URL}/code`\n{URL}/2.\nNext'},
        {"url": f"{URL}/3.", "type": "link"},
        {"type": "link", "url": "obsidian://open?vault=Notes"},
        {"type": "group", "label": f"{URL}/label"},
    ]
    data = json.dumps({"nodes": cards}, indent="\t").replace("/", slash).encode()

    addresses = find_web_addresses(data, "A.canvas")

    expected = [f"{URL}/1", f"{URL}/2", f"{URL}/3."]
    assert [address.url for address in addresses] == expected
    assert [json.loads(b'"%s"' % data[one.start : one.end]) for one in addresses] == expected
    assert [address.line for address in addresses] == [5, 5, 8]


def test_a_broken_canvas_has_no_address():
    data = f'{{"nodes": [{{"type": "link", "url": "{URL}"}}'.encode()

    assert find_web_addresses(data, "A.canvas") == []
