"""format-1/ is a vault whose .vaultdag/ was written by vaultdag 0.1.0, after which the rent went up."""

import shutil
from pathlib import Path

import pytest

AS_IT_WAS = {"Rent": "changed", "Budget": "stale", "Pitch": "waiting"}


@pytest.fixture
def old(vault):
    shutil.copytree(Path(__file__).parent / "format-1", vault.root, dirs_exist_ok=True)
    return vault


def test_it_opens_whole_and_reading_writes_nothing(old):
    before = old.everything()
    assert (old.states(), old.faults(), old.everything()) == (AS_IT_WAS, [], before)


@pytest.mark.parametrize("upgrade", [["init"], ["review", "On loaf"], ["mv", "Baker", "Cook"]])
def test_the_first_write_carries_every_record_over(old, upgrade):
    old.run(*upgrade, code=0)
    assert (old.states(), '"v":1' in old.read(".vaultdag/reviews.jsonl")) == (AS_IT_WAS, False)
    assert old.replace("Rent.md", "950", "900").states() == {}


def test_what_format_1_missed_is_seen_from_then_on(old):
    old.api.review("Budget")
    old.replace("Baker.md", "head", "night").replace("Loaf.md", "salt", "nuts").replace(
        "Floor.md", "Mill", "Farm"
    )
    old.replace("Oven.md", "240", "200").replace("Oven.md", "hotter", "cooler").replace(
        "Oven.md", "steam", "dry"
    )
    old.replace("sales/week.csv", "\r\n", "\n")
    assert old.late() == {
        f"On {name}.md" for name in ("baker", "loaf", "floor", "heat", "plus", "tip", "words")
    }


def test_a_record_that_does_not_match_keeps_its_diff(old):
    old.replace("Rent.md", "950", "900").commit().replace("Rent.md", "900", "950").replace(
        "log/monday.md", "out", "few"
    )
    assert "-Rent is 900." in old.api.why("Budget").entry.causes[0].diff
    assert "-Sold out." in old.api.why("On log").entry.causes[0].diff


def test_a_rename_made_before_the_upgrade_is_followed(old):
    assert old.rename("Baker.md", "x/Baker.md").rename("On tip.md", "Tip.md").states() == AS_IT_WAS
