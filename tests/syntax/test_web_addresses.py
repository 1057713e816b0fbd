"""Finding web addresses as Obsidian does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.syntax.web_addresses import find_web_addresses

URL = "https://a.test/b"


def find(text):
    return [address.url for address in find_web_addresses(text.encode())]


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

    for address in find_web_addresses(data):
        assert b"://" in data[address.start : address.end]
