import json
import re
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fresh_vault, needs_symlinks, reads

from vaultdag.diffs.diff import by_word, unified
from vaultdag.masking.secrets import masked
from vaultdag.reports import picture
from vaultdag.reports.overview import Arrow, Overview
from vaultdag.reviews.queue import Entry, Queue

BODY = "MIIEvQIBADANBgkq"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Password: open sesame please", "sesame"),
        ('"api_key": "abc123"', "abc123"),
        ("**Wifi password:** hunter2", "hunter2"),
        ("| password | hunter2 |", "hunter2"),
        ("| site | password |\n|---|---|\n| bank | hunter2 |", "hunter2"),
        ("Password (bank):\nhunter2", "hunter2"),
        ("<token>hunter2</token>, mysql --password hunter2", "hunter2"),
        ("curl -u me:hunter2 db://me:p@hunter2@host", "hunter2"),
        ("export SERVICE_TOKEN=hunter2", "hunter2"),
        ("postgres://me:hunter2@db.example.org/x", "hunter2"),
        ("Authorization: Bearer abcdefgh12345", "abcdefgh12345"),
        ("use ghp_" + "a1" * 18, "a1a1a1"),
        ("AKIA" + "Q" * 16, "QQQQ"),
        ("x " + "aB3dE9fGh1" * 4, "aB3dE9"),
        (f"+-----BEGIN PRIVATE KEY-----\n+{BODY}\n+-----END PRIVATE KEY-----", BODY),
    ],
    ids=range(15),
)
def test_secrets_are_masked_and_lines_stay(text, secret):
    assert secret not in masked(text)
    assert masked(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    ["The pass was closed.", "Projects/2031/Meeting-Notes-About-The-Spring-Plan", "compass: north"],
)
def test_prose_and_paths_are_left_alone(text):
    assert masked(text) == text


def test_a_rewritten_phrase_goes_and_comes_whole():
    old, new = "Run by the review-bookkeeping workflow.\n", "Run per adr-0053 the shedding rule.\n"
    [passage] = by_word(unified(old, new, "a", "b"))
    assert [run.text for run in passage if run.kind == "old"] == [
        "by the review-bookkeeping workflow"
    ]


def test_a_rewritten_paragraph_is_shown_as_it_was_and_then_as_it_is():
    old, new = "The kiln is fired on Fridays. " * 5, "Glaze the pots, and then let them dry. " * 5
    [passage] = by_word(unified(f"{old}\n", f"{new}\n", "a", "b"))
    assert [run.text for run in passage] == [old, "\n", new]


def test_a_diff_reads_word_by_word():
    [passage] = by_word(unified("It costs 1.10 a kilo.\n", "It now costs 1.35 a kilo.\n", "a", "b"))
    assert [run for run in passage if run.kind != "same"] == [
        ("new", "now "),
        ("old", "1.10"),
        ("new", "1.35"),
    ]


@pytest.mark.parametrize("out", ["../r.html", "../r.md"])
@needs_symlinks
def test_a_report_leaks_neither_secrets_nor_files_outside(vault, out):
    vault.write({"../Diary.md": "old", "A.md": "old", "N.md": reads("[[Diary]]", "[[A]]")})
    (vault.root / "Diary.md").symlink_to("../Diary.md")
    vault.baseline().write(
        {"../Diary.md": "confession [[admission]]", "A.md": "visible\ntoken: hunter2"}
    )
    vault.run("report", "--out", out)
    assert re.findall("confession|admission|hunter2|(?<!: )visible", vault.read(out)) == ["visible"]
    vault.write({"../Diary.md": "secret thoughts"}).baseline().delete("Diary.md").run(
        "report", "--out", out
    )
    assert "thoughts" not in vault.read(out)


def test_text_stays_text_in_a_markdown_report(vault):
    vault.write({"A.md": "x", "N.md": reads("[[A]]", body="[[a%%b $c$ <i> #d]]")}).baseline()
    vault.write({"A.md": "```\n[[Live]] <% run() %>\n````"}).run("report", "--out", "Health.md")
    vault.replace("Health.md", "vaultdag-report: true", "a: 1")
    assert {edge.path for edge in vault.api.links("Health.md").links} == {"A.md", "N.md"}
    assert not re.search(r"<%|<i>|%%", vault.read("Health.md"))


def test_a_report_replaces_only_a_report_and_counts_for_nothing(vault):
    before = vault.write({"Alone.md": "vaultdag-report: true", "page.html": "mine"}).api.lint()
    for name, code in (
        ("Alone.md", 2),
        ("page.html", 2),
        ("r.txt", 2),
        ("R.md", 0),
        ("R.md", 0),
        ("r.html", 0),
        ("r.html", 0),
    ):
        vault.run("report", "--out", name, code=code)
    assert (vault.api.lint(), vault.read("page.html")) == (before, "mine")


def test_a_vault_that_failed_is_named_in_the_report(vault):
    vault.write({"A.md": ""}).run("report", ".", "../lost", "--out", "../r.html", code=2)
    assert "Not checked" in vault.read("../r.html")


def test_ci_paths_start_where_ci_runs_and_text_cannot_become_a_command(vault):
    vault.write({"docs/.obsidian/app.json": "{}", "docs/a b:c.md": "é [[50%]] [x](%0A::error)"})
    [line] = vault.run(
        "lint", "docs", "--format", "github", "--select", "broken-link"
    ).out.splitlines()
    place = "file=docs/a b%3Ac.md,line=1,col=3,title=broken-link"
    assert line == f'::warning {place}::docs/a b:c.md:1:3: no file is named "50%25"'
    [run] = json.loads(vault.run("lint", "docs", "--format", "sarif").out)["runs"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {
            "uri": "docs/a%20b%3Ac.md"
        }
    assert [result["level"] for result in run["results"]] == ["note", "warning"]


@pytest.mark.parametrize("text", ["Ski pass: 40", "Price per token: 3", "See [[Token: design]]."])
def test_everyday_words_are_no_secrets(text):
    assert masked(text) == text


SHAPES = [
    ("| Site | Password |\n|---|---|\n", "| site | {} |\n", ""),
    ("Site | API key\n--- | ---\n", "site | {}\n", ""),
    ("site,password,user\n", "site,{},me\n", ""),
    ("Passwords:\n", "- {}\n", ""),
    ("-----BEGIN PRIVATE KEY-----\n", "{}\n", "-----END PRIVATE KEY-----\n"),
    ("", "password:\n  {}\n", ""),
]


@given(
    st.sampled_from(SHAPES),
    st.integers(1, 12),
    st.integers(0, 11),
    st.sampled_from(["r.md", "r.html"]),
)
@settings(max_examples=25)
def test_no_masked_value_is_in_a_report_wherever_the_hunk_starts(shape, rows, changed, out):
    def text(word):
        values = [word if row == changed % rows else f"hush{row}" for row in range(rows)]
        return f"Intro\n\n{shape[0]}{''.join(map(shape[1].format, values))}{shape[2]}"

    with fresh_vault() as vault:
        vault.write({"S.md": text("hushold"), "R.md": reads("[[S]]")}).baseline().write(
            {"S.md": text("hushnew")}
        )
        vault.run("report", "--out", f"../{out}")
        assert "hush" not in (page := vault.read(f"../{out}"))
        assert "(changed)" in page


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_report_is_private_even_where_an_earlier_one_was_not(vault):
    report = vault.write({"A.md": ""}).root / "../r.html"
    for _ in range(2):
        vault.run("report", "--out", str(report))
        assert report.stat().st_mode & 0o777 == 0o600
        report.chmod(0o644)


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=25),
    st.text("a粘 /", max_size=70),
)
def test_labels_are_whole_and_arrows_pass_between_the_boxes(pairs, name):
    keys = [f"{number}{name}x" for number in range(12)]
    entries = tuple(Entry(key, key, "stale") for key in keys)
    arrows = sorted({Arrow(keys[min(pair)], keys[max(pair)]) for pair in pairs if pair[0] != pair[1]})
    drawn = picture.lay_out(
        Overview("", "", None, None, Queue(entries, 12, False), [], entries, {}, {}, arrows)
    )
    assert ["".join(box.lines) for box in drawn.boxes] == keys
    passages = [
        (int(x) + 2, int(y), int(y))
        for _, _, curve in drawn.curves
        for x, y in re.findall(r"(\d+) (\d+)h", curve)
    ]
    spans = sorted({*passages, *((box.x, box.y, box.y + box.height) for box in drawn.boxes)})
    assert len(drawn.curves) == len(arrows)
    assert all(above[0] != below[0] or above[2] < below[1] for above, below in pairwise(spans))


def test_an_html_report_trims_each_rule_and_opens_only_the_vaults_own_files(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.reports.overview.MAX_FINDINGS_PER_RULE", 3)
    vault.write(
        {"vaultdag.toml": 'roots = ["../src"]', "../src/a.py": "1", "d/a.csv": "1", "Lone.md": "x"}
    )
    vault.write(
        {"R.md": reads("d/*.csv", "../src/a.py", body=" ".join(f"[[Gone {n}]]" for n in range(9)))}
    ).baseline()
    page = vault.write({"../src/a.py": "2", "d/a.csv": "2"}).run(
        "report", "--out", "r.html"
    ) and vault.read("r.html")
    assert set(re.findall(r"obsidian://[^\"]*file=([^\"]*)", page)) == {"R.md", "Lone.md"}
    assert (page.count("no file is named"), page.count("nothing links to")) == (3, 1)


def test_two_vaults_of_one_name_are_told_apart(vault):
    vault.write(
        {
            f"{folder}/Notes/{name}": ""
            for folder in ("home", "work")
            for name in ("vaultdag.toml", "N.md")
        }
    )
    vault.run("report", "home/Notes", "work/Notes", "--out", "r.html")
    assert re.findall(r'<a href="#v\d">(.*?)</a>', vault.read("r.html")) == [
        "home/Notes",
        "work/Notes",
    ]
