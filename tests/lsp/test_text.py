from hypothesis import given
from hypothesis import strategies as st

from vaultdag.lsp.messages import PositionEncoding
from vaultdag.lsp.text import Text, uri_to_location

TEXTS = st.text("aé🏺\r\n", max_size=12)


@given(TEXTS, TEXTS, st.sampled_from(PositionEncoding))
def test_edits_turn_one_text_into_the_other(before, after, encoding):
    data = before.encode()
    text = Text(data, encoding)

    for edit in reversed(text.compute_edits(after.encode())):
        start, end = text.to_span(edit["range"])
        data = data[:start] + edit["newText"].encode() + data[end:]

    assert data == after.encode()


def test_a_file_uri_gives_its_location(vault):
    location = vault.root / "é #1%.md"

    assert uri_to_location(location.as_uri()) == str(location)


def test_a_buffer_that_was_never_saved_has_no_location():
    assert uri_to_location("untitled:1") is None
