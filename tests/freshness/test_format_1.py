"""format-1/ is a vault whose .vaultdag/ was written by vaultdag 0.1.0. Then the rent went up."""

import json
import shutil
from pathlib import Path

import pytest
from support import reads

LEDGER = ".vaultdag/reviews.jsonl"
AS_IT_WAS = {"Rent": "changed", "Budget": "stale", "Pitch": "waiting"}


@pytest.fixture
def old(vault):
    shutil.copytree(Path(__file__).parent / "format-1", vault.root, dirs_exist_ok=True)
    return vault


def test_it_opens_whole_and_reading_writes_nothing(old):
    before = old.everything()

    assert old.states() == AS_IT_WAS
    assert old.faults() == []
    assert old.everything() == before


def test_a_handwritten_format_1_record_keeps_opening(vault):
    record = {
        "v": 1,
        "node": "B",
        "path": "B.md",
        "kind": "plain",
        "digest": "0",
        "reviewed": "2027-01-01",
        "counter": 1,
        "inputs": {"A": "e6ce16660ad5dac65508e103cd3e87ed"},
    }
    vault.write({"A.md": "ten", "B.md": reads("[[A]]"), LEDGER: json.dumps(record)})

    assert vault.states() == {}
    assert vault.api.why("B").reviewed == "2027-01-01"


@pytest.mark.parametrize("write", [["init"], ["review", "On loaf"], ["mv", "Baker", "Cook"]])
def test_the_first_write_converts_every_record(old, write):
    old.run(*write, code=0)

    assert old.states() == AS_IT_WAS
    assert '"v":1' not in old.read(LEDGER)

    old.replace("Rent.md", "950", "900")

    assert old.states() == {}


def test_what_format_1_missed_is_seen_from_then_on(old):
    old.api.review("Budget")

    old.replace("Baker.md", "head", "night")
    old.replace("Loaf.md", "salt", "nuts")
    old.replace("Floor.md", "Mill", "Farm")
    old.replace("Oven.md", "240", "200")
    old.replace("Oven.md", "hotter", "cooler")
    old.replace("Oven.md", "steam", "dry")
    old.replace("sales/week.csv", "\r\n", "\n")

    subjects = ("baker", "loaf", "floor", "heat", "plus", "tip", "words")
    assert old.late() == {f"On {subject}.md" for subject in subjects}


def test_a_record_that_does_not_match_keeps_its_diff(old):
    old.replace("Rent.md", "950", "900").commit()

    old.replace("Rent.md", "900", "950")
    old.replace("log/monday.md", "out", "few")

    assert "-Rent is 900." in old.api.why("Budget").entry.causes[0].diff
    assert "-Sold out." in old.api.why("On log").entry.causes[0].diff


def test_a_rename_made_before_the_upgrade_is_followed(old):
    old.rename("Baker.md", "x/Baker.md")
    old.rename("On tip.md", "Tip.md")

    assert old.states() == AS_IT_WAS
