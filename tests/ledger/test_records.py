"""A record's line: what survives a rewrite, and what a damaged or merged one comes to."""

import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from support import reads

from vaultdag.errors import StateError
from vaultdag.ledger.records import Record, format_record, merge_records, parse_record

LEDGER = ".vaultdag/reviews.jsonl"
RECORD = Record("R", "R.md", "plain", "a", "2031-04-09", 1, {"S": "b"})
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def test_a_reason_and_an_agent_are_stored_only_when_set():
    full = RECORD._replace(reason="a counter", agent=True)

    added = json.loads(format_record(full)).keys() - json.loads(format_record(RECORD)).keys()

    assert added == {"reason", "agent"}
    assert parse_record(format_record(full), "here") == full


def test_the_fields_of_a_later_release_survive_a_move_and_a_review(vault):
    vault.write({"S.md": "one\n", "R.md": reads("[[S]]")}).baseline()
    vault.replace(LEDGER, '"node":"R"', '"node":"R","later":{"a":[1]}')

    vault.run("mv", "R.md", "Q.md")
    vault.write({"S.md": "two\n"}).run("review", "Q")

    assert '"later":{"a":[1]}' in vault.read(LEDGER)


@given(st.dictionaries(st.sampled_from([*Record._fields, "v", "later"]), JSON_VALUES, max_size=2))
def test_any_line_is_refused_or_is_written_back_as_it_was_read(fields):
    line = json.dumps(json.loads(format_record(RECORD)) | fields).encode()

    with suppress(StateError):
        record = parse_record(line, "here")
        merged = merge_records([record, RECORD])

        assert parse_record(format_record(record), "here") == record
        assert parse_record(format_record(merged), "here") == merged


def test_reviews_of_different_inputs_on_two_branches_leave_a_diff_of_each(vault):
    vault.write({"S.md": "s one\n", "T.md": "t one\n", "R.md": reads("[[S]]", "[[T]]")})
    vault.baseline().commit().git("checkout", "-b", "side")
    vault.write({"S.md": "s two\n"}).replace("R.md", "prose", "revised").run("review", "R")
    vault.commit().git("checkout", "main")
    vault.write({"T.md": "t two\n"}).run("review", "R")

    vault.commit().git("merge", "side")
    vault.run("mv", "R.md", "Q.md")  # which folds the two records into one
    diffs = {cause.input: cause.diff for cause in vault.api.why("Q").entry.causes}

    assert "-s one\n+s two" in diffs["S"]
    assert "-t one\n+t two" in diffs["T"]
