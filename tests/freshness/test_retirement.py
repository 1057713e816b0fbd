"""A retired note is out of the queue, and its readers still hear of its edits."""

import pytest
from support import declares, reads

RETIRED = "vaultdag-ignore: [stale]\n"


def chain(extra):
    return {"S.md": "one\n", "Old.md": reads("[[S]]", extra=extra), "Next.md": reads("[[Old]]")}


@pytest.mark.parametrize("request_", ["[stale]", "Stale", "orphan, stale", "\n  - a\n  - stale"])
def test_a_retired_note_is_counted_and_not_queued_and_nothing_waits_on_it(vault, request_):
    vault.write(chain(f"vaultdag-ignore: {request_}\n")).baseline()

    vault.write({"S.md": "two\n"})

    assert vault.states() == {}
    assert vault.api.stale().retired == 1


@pytest.mark.parametrize("request_", ["all", "[orphan]", "stale-link", ""])
def test_silencing_rules_retires_nothing(vault, request_):
    vault.write(chain(f"vaultdag-ignore: {request_}\n")).baseline()

    vault.write({"S.md": "two\n"})

    assert vault.states() == {"S": "changed", "Old": "stale", "Next": "waiting"}


@pytest.mark.parametrize(
    ("before", "after"),
    [("", RETIRED), ("vaultdag-ignore: orphan\n", "vaultdag-ignore: [orphan, stale]\n")],
)
def test_retiring_disturbs_no_reader_and_can_be_taken_back(vault, before, after):
    vault.write(chain(before)).baseline().write({"S.md": "two\n"})

    while_retired = vault.write({"Old.md": chain(after)["Old.md"]}).states()
    afterwards = vault.write({"Old.md": chain(before)["Old.md"]}).late()

    assert while_retired == {}
    assert afterwards == {"Old.md"}


@pytest.mark.parametrize(
    "old", [reads("[[S]]", extra=RETIRED), declares("old", "derived", "[[S]]", extra=RETIRED)]
)
def test_the_edits_of_a_retired_note_reach_its_readers_at_once(vault, old):
    vault.write(chain("") | {"Old.md": old})
    vault.api.review("Old.md", "Next.md")

    vault.replace("Old.md", "prose", "other words")

    assert vault.states() == {"Next": "stale"}


def test_a_retired_note_is_never_new_or_due(vault):
    vault.write({"S.md": "one\n"}).baseline()

    vault.write({"Old.md": reads("[[S]]", extra=f"{RETIRED}review-every: 1d\n")})

    assert vault.states() == {}
