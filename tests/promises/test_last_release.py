"""What the manual of 0.1.0 showed still works, on its example vault and stored reviews."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from vaultdag.cli.main import build_command_parser

RELEASE = Path(__file__).with_name("0.1.0")


def page(name):
    return (RELEASE / f"{name}.txt").read_text(encoding="utf-8")


@pytest.fixture
def old(vault):
    shutil.copytree(RELEASE / "example-vault", vault.root, dirs_exist_ok=True)
    return vault


def test_its_reviews_open_whole_and_reading_them_writes_nothing(old):
    before, states = old.everything(), list(old.states().items())
    assert states == [
        (name, state)
        for state, name in re.findall(r"(?m)^  (changed|stale|waiting) +(.+?)  ", page("tutorial"))[
            :4
        ]
    ]
    assert (old.api.lint().findings, old.everything()) == ([], before)
    old.api.init()
    assert list(old.states().items()) == states and '"v":1' not in old.read(
        ".vaultdag/reviews.jsonl"
    )


def test_its_programs_run(vault, monkeypatch, capsys):
    shutil.copytree(RELEASE / "example-vault", vault.root / "example-vault")
    prices = "example-vault/Sources/Mill prices.md"
    vault.replace(prices, "£1.35", "£1.10").commit().replace(prices, "£1.10", "£1.35")
    monkeypatch.chdir(vault.root)
    for program in re.findall(r"(?s)```python\n(.*?)```", page("python")):
        exec(program, {})
    assert "+Strong white is £1.35" in capsys.readouterr().out


def test_its_commands_keep_their_options():
    sections = re.findall(r"(?s)\n## `?(\w+)`?\n(.*?)(?=\n## |\Z)", page("commands"))
    assert len(sections) == 15
    for name, text in sections:
        parser = build_command_parser(name)
        assert set(re.findall(r"(?m)^\W+(--[a-z][a-z-]+)", text)) <= set(
            re.findall(r"--[a-z-]+", parser.format_help())
        )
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
def test_its_json_keys_are_there(old, row, command):
    described = re.search(rf"\| `{row}`? \| (.*?)(?:\. With| \|)", page("formats"))[1]
    keys = set(re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", described)))
    assert keys and keys <= old.json(*command.split()).keys()
