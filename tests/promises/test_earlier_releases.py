"""What each release's manual showed still works, on its example vault and stored reviews."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from vaultdag.cli.main import build_command_parser

COMMAND_COUNTS = {"0.1.0": 15, "0.2.0": 21}


@pytest.fixture(params=COMMAND_COUNTS)
def release(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture
def old(vault, release):
    shutil.copytree(release / "example-vault", vault.root, dirs_exist_ok=True)
    return vault


def read_page(release, name):
    return (release / f"{name}.txt").read_text(encoding="utf-8")


def read_first_queue(release):
    """Return each note and its state, as the tutorial's first `stale` printed them."""
    rows = re.findall(r"(?m)^  (changed|stale|waiting) +(.+?)  ", read_page(release, "tutorial"))
    return [(name, state) for state, name in rows[:4]]


def test_its_reviews_open_whole_and_reading_them_writes_nothing(old, release):
    before = old.everything()

    states = old.states()
    findings = old.api.lint().findings

    assert list(states.items()) == read_first_queue(release)
    assert findings == []
    assert old.everything() == before


def test_init_rewrites_its_ledger_and_changes_no_state(old, release):
    old.api.init()

    assert list(old.states().items()) == read_first_queue(release)
    assert '"v":1' not in old.read(".vaultdag/reviews.jsonl")


def test_its_programs_run(vault, release, monkeypatch, capsys):
    shutil.copytree(release / "example-vault", vault.root / "example-vault")
    prices = "example-vault/Sources/Mill prices.md"
    vault.replace(prices, "£1.35", "£1.10").commit()
    vault.replace(prices, "£1.10", "£1.35")
    monkeypatch.chdir(vault.root)

    for program in re.findall(r"(?s)```python\n(.*?)```", read_page(release, "python")):
        exec(program, {})

    assert "+Strong white is £1.35" in capsys.readouterr().out


def test_its_commands_keep_their_options(release):
    sections = re.findall(r"(?s)\n## `?(\w+)`?\n(.*?)(?=\n## |\Z)", read_page(release, "commands"))

    assert len(sections) == COMMAND_COUNTS[release.name]
    for name, text in sections:
        parser = build_command_parser(name)
        options = set(re.findall(r"--[a-z-]+", parser.format_help()))
        assert set(re.findall(r"(?m)^\W+(--[a-z][a-z-]+)", text)) <= options
        for example in re.findall(r"(?m)^ *vaultdag \w+ ?(.*)", text):
            assert "[" in example or parser.parse_args(shlex.split(example))


@pytest.mark.parametrize(
    ("row", "command"),
    [
        ("lint", "lint"),
        ("links` of a file", "links Home"),
        ("stale", "stale"),
        ("review", "review cost-per-loaf"),
        ("impact", "impact Sources"),
        ("mv", "mv Home.md Start.md"),
        ("rules", "rules"),
    ],
)
def test_its_json_keys_are_there(old, release, row, command):
    # The keys that every answer has come before any that depend on an option or on the vault.
    pattern = rf"\| `{row}`?(?:, `\w+`)? \| (.*?)(?:\. With|, and if| \|)"
    described = re.search(pattern, read_page(release, "formats"))[1]
    keys = set(re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", described)))

    payload = old.json(*command.split())

    assert keys
    assert keys <= payload.keys()
