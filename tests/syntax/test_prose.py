"""Markdown that mistune would take too long to read is refused."""

from vaultdag.syntax.prose import parse_tokens, render_html


def test_a_long_broken_table_is_not_parsed():
    text = "|-|\n" + "--|-|\n" * 20_000 + "-|\n"

    assert parse_tokens(text) is None
    assert render_html(text).startswith("<pre>")


def test_a_long_regular_table_is_parsed():
    text = "|a|b|\n|-|-|\n" + "|1|[[A\\|b]]|\n" * 1_500

    [table] = parse_tokens(text)

    assert table["type"] == "table"


def test_links_and_images_are_rendered_as_their_text():
    text = "See [the kiln](https://example.com) and ![a mug](https://example.com/mug.png)."

    assert render_html(text).strip() == "<p>See the kiln and a mug.</p>"
