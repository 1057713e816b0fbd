"""What `nightly` counts as new."""

import json
from pathlib import Path

import pytest
from support import reads

from vaultdag.sources.local_folders import state_folder_of


@pytest.fixture
def plan(vault):
    """A reviewed vault in which Plan reads S and T, and Poster reads Plan."""
    vault.write({"S.md": "one two\n", "T.md": "one two\n", "Poster.md": reads("[[Plan]]")})
    vault.write({"Plan.md": reads("[[S]]", "[[T]]")}).baseline().run("nightly", ".", code=0)
    return vault


def list_reported(vault):
    out = vault.run("nightly", ".", "--json").out
    return [node["node"] for node in json.loads(out)["vaults"][0]["nodes"]] if out else []


def test_only_the_stale_note_is_reported_and_not_its_input_or_what_waits(plan):
    assert list_reported(plan.write({"S.md": "three\n"})) == ["Plan"]


def test_a_further_input_is_news_but_a_further_edit_or_a_revert_is_not(plan):
    list_reported(plan.write({"S.md": "three\n"}))

    assert list_reported(plan.write({"S.md": "four\n"})) == []
    assert "T changed, S changed" in plan.write({"T.md": "three\n"}).run("nightly", ".").out
    assert list_reported(plan.write({"T.md": "one two\n"})) == []


def test_a_change_is_news_when_it_grows_more_serious_and_not_when_it_shrinks(plan):
    assert list_reported(plan.write({"S.md": "one\ntwo\n"})) == ["Plan"]
    assert list_reported(plan.write({"S.md": "one three\n"})) == ["Plan"]
    assert list_reported(plan.write({"S.md": "one  two\n"})) == []
    assert list_reported(plan.delete("S.md")) == ["Plan"]


def test_reviewing_one_input_does_not_make_the_other_news(plan):
    list_reported(plan.write({"S.md": "three\n", "T.md": "three\n"}))

    plan.api.review(input="S")

    assert list_reported(plan) == []


def test_what_the_last_release_reported_is_not_reported_again(plan):
    plan.write({"S.md": "three\n"})
    keys = [["ledger"], ["node", "Plan", "stale", "1"], ["node", "Poster", "waiting", "0"]]
    Path(state_folder_of(str(plan.root)), "told.json").write_text(json.dumps(keys))

    assert list_reported(plan) == []
    assert list_reported(plan) == []
    assert list_reported(plan.write({"T.md": "three\n"})) == ["Plan"]


def test_a_new_note_comes_with_the_command_that_reviews_it(plan):
    mail = plan.write({"Menu.md": reads("[[S]]")}).run("nightly", ".", code=1).out

    assert "vaultdag review --vault" in mail


def write_backlog(vault):
    vault.write({f"R{number}.md": reads("[[S]]", body="[[Gone]]") for number in range(70)})
    vault.baseline().write({"S.md": "three\n"})


def test_a_first_run_summarizes_a_backlog(vault):
    write_backlog(vault.write({"S.md": "one\n"}))

    mail = vault.run("nightly", ".", code=1).out

    assert len(mail.splitlines()) <= 60
    assert "70 new in the review queue, 70 new findings" in mail
    assert "vaultdag stale" in mail and "vaultdag lint" in mail
    assert list_reported(vault) == []


def test_a_later_run_names_everything_that_is_new(plan):
    write_backlog(plan)

    mail = plan.run("nightly", ".", code=1).out

    assert mail.count("broken-link") == 70


def test_a_linked_note_that_vanishes_is_reported_once_though_unwritten_notes_are_allowed(vault):
    vault.write({"vaultdag.toml": "allow-unwritten = true\n", "A.md": "[[Kiln]] [[Idea]]"})
    vault.write({"Kiln.md": "hot"}).run("nightly", ".", code=0)

    mail = vault.delete("Kiln.md").run("nightly", ".", code=1).out

    assert "broken-link" in mail and "Kiln" in mail
    assert "Idea" not in mail
    vault.run("nightly", ".", code=0)
