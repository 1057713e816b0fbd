import html
import json
import re
import shlex

import pytest
from support import needs_modes, reads

from vaultdag.reports import overview
from vaultdag.reports.report_limits import PAGE_LIMITS


def test_text_stays_text_in_a_markdown_report(vault):
    vault.write({"A.md": "x", "N.md": reads("[[A]]", body="[[a%%b $c$ <i> #d]]")}).baseline()
    vault.write({"A.md": "```\n[[Live]] <% run() %>\n````"})

    vault.run("report", "--out", "Health.md")
    vault.replace("Health.md", "vaultdag-report: true", "a: 1")  # so that its links count

    assert {edge.path for edge in vault.api.links("Health.md").links} == {"A.md", "N.md"}
    assert not re.search(r"<%|<i>|%%", vault.read("Health.md"))


def test_a_report_replaces_only_a_report_and_counts_for_nothing(vault):
    vault.write({"Alone.md": "vaultdag-report: true", "page.html": "mine"})
    before = vault.api.lint()

    for refused in ("Alone.md", "page.html", "r.txt"):
        vault.run("report", "--out", refused, code=2)
    for written_twice in ("R.md", "R.md", "r.html", "r.html"):
        vault.run("report", "--out", written_twice, code=0)

    assert vault.api.lint() == before
    assert vault.read("page.html") == "mine"


def test_a_vault_that_failed_is_named_in_the_report(vault):
    vault.write({"A.md": ""})

    vault.run("report", ".", "../lost", "--out", "../r.html", code=2)

    assert "Not checked" in vault.read("../r.html")


VAULT_IN_A_FOLDER = {"docs/.obsidian/app.json": "{}", "docs/a b:c.md": "é [[50%]] [x](%0A::error)"}


def test_annotation_paths_start_where_ci_runs_and_text_cannot_become_a_command(vault):
    vault.write(VAULT_IN_A_FOLDER)

    result = vault.run("lint", "docs", "--format", "github", "--select", "broken-link")

    [line] = result.out.splitlines()
    place = "file=docs/a b%3Ac.md,line=1,col=3,title=broken-link"
    assert line == f'::warning {place}::docs/a b:c.md:1:3: no file is named "50%25"'


def test_sarif_paths_start_where_ci_runs_and_results_point_at_their_rules(vault):
    vault.write(VAULT_IN_A_FOLDER | {"docs/Alone.md": "No links."})

    output = vault.run(
        "lint", "docs", "--format", "sarif", "--select", "unlinked-note,broken-link"
    ).out

    [run] = json.loads(output)["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert [result["level"] for result in run["results"]] == ["note", "warning"]
    for result, uri in zip(run["results"], ["docs/Alone.md", "docs/a%20b%3Ac.md"], strict=True):
        [location] = result["locations"]
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert location["physicalLocation"]["artifactLocation"] == {"uri": uri}


@needs_modes
def test_a_report_is_private_even_where_an_earlier_one_was_not(vault):
    vault.write({"A.md": ""})
    report = vault.root / "../r.html"

    vault.run("report", "--out", str(report))
    assert report.stat().st_mode & 0o777 == 0o600

    report.chmod(0o644)
    vault.run("report", "--out", str(report))
    assert report.stat().st_mode & 0o777 == 0o600


def test_an_html_report_trims_each_rule_and_opens_only_the_vaults_own_files(vault):
    broken_links = " ".join(f"[[Gone {number}]]" for number in range(PAGE_LIMITS.findings + 6))
    vault.write(
        {
            "vaultdag.toml": 'roots = ["../src"]',
            "../src/a.py": "1",
            "d/a.csv": "1",
            "Lone.md": "x",
            "R.md": reads("d/*.csv", "../src/a.py", body=broken_links),
        }
    )
    vault.baseline()
    vault.write({"../src/a.py": "2", "d/a.csv": "2"})

    vault.run("report", "--out", "r.html")

    page = vault.read("r.html")
    assert set(re.findall(r"obsidian://[^\"]*file=([^\"]*)", page)) == {"R.md", "Lone.md"}
    assert page.count("no file is named") == PAGE_LIMITS.findings
    assert page.count("nothing links to") == 1
    assert len(set(re.findall(r"<bdi>Gone \d+</bdi>", page))) == PAGE_LIMITS.findings + 6


def test_two_vaults_of_one_name_are_told_apart(vault):
    for root in ("home/Notes", "work/Notes"):
        vault.write({f"{root}/vaultdag.toml": "", f"{root}/N.md": ""})

    vault.run("report", "home/Notes", "work/Notes", "--out", "r.html")

    titles = re.findall(r'<a href="#v\d">(.*?)</a>', vault.read("r.html"))
    assert titles == ["home/Notes", "work/Notes"]


BOTH_FORMATS = pytest.mark.parametrize("out", ["../r.html", "../r.md"])


def read_text(vault, out):
    """Return a report as it reads, without its styles, script, tags or marks."""
    page = re.sub(r"(?s)<style>.*?</style>|<script>.*?</script>", "", vault.read(out))
    return html.unescape(re.sub(r"<[^>]*>|==|\\", "", page))


def find_command(vault, out, name):
    """Return the arguments of the first command with this name that a report suggests."""
    return shlex.split(re.search(rf"vaultdag ({name} .*)", read_text(vault, out))[1])


def change_a_shared_price(vault):
    vault.write(
        {
            "Prices.md": "Rye costs 4.20 at Harrow Mill.\n",
            "Aside.md": reads("[[Prices]]", body="Nothing in common."),
            "Budget.md": reads("[[Prices]]", body="We pay 4.20 for a sack."),
        }
    ).baseline()
    vault.write({"Prices.md": "Rye costs 5.10 at Harrow Mill.\n"})


@BOTH_FORMATS
def test_a_diff_is_shown_once_and_then_its_notes_by_relevance_with_passages(vault, out):
    change_a_shared_price(vault)

    vault.run("report", "--out", out, code=0)

    queue = read_text(vault, out).partition("Review queue")[2]
    assert queue.count("Rye costs 5.10") == 1
    assert queue.index("5.10") < queue.index("We pay 4.20 for a sack.") < queue.index("Aside")


@BOTH_FORMATS
def test_the_suggested_review_records_only_the_change_that_was_shown(vault, out):
    change_a_shared_price(vault)
    vault.run("report", "--out", out)
    command = find_command(vault, out, "review")

    vault.replace("Prices.md", "5.10", "6.00")
    vault.run(*command, code=2)
    vault.replace("Prices.md", "6.00", "5.10")
    vault.run(*command, code=0)

    assert vault.api.stale().nodes == ()


@BOTH_FORMATS
def test_a_groups_command_fixes_it(vault, out):
    vault.write({"Glaze recipes.md": "x", "Home.md": "[[Glaze recipse]]"})
    vault.run("report", "--out", out)

    vault.run(*find_command(vault, out, "relink"), code=0)

    assert vault.read("Home.md") == "[[Glaze recipes]]"


@BOTH_FORMATS
def test_no_groups_name_or_command_gives_away_a_secret(vault, out):
    vault.write({"hunter2 horse.md": "[[Home]]", "Home.md": "password: [[hunter2 hosre]]"})

    vault.run("report", "--out", out, code=0)

    assert "hosre" not in vault.read(out)


def test_a_long_queue_is_trimmed_evenly_and_still_counted(vault, monkeypatch):
    monkeypatch.setattr(overview, "PAGE_LIMITS", PAGE_LIMITS._replace(stale_rows=4))
    readers = {f"N{number}.md": reads("[[Big]]") for number in range(9)}
    vault.write(readers | {"Big.md": "1", "Small.md": "1", "Z.md": reads("[[Small]]")}).baseline()
    vault.write({"Big.md": "2", "Small.md": "2"})

    vault.run("report", "--out", "../r.html")

    text = read_text(vault, "../r.html")
    assert vault.read("../r.html").count('class="row entry"') == 4
    assert "Big changed 9 notes" in text
    assert "Small changed 1 note" in text
    assert "6 more notes" in text


@BOTH_FORMATS
def test_vaults_are_compared_worst_first_and_one_without_reviews_is_not_tracked(vault, out):
    vault.write({"calm/vaultdag.toml": "", "calm/N.md": "", "busy/vaultdag.toml": ""})
    vault.write({"busy/S.md": "1", "busy/Old.md": reads("[[S]]")})
    vault.run("stale", "--update", "--vault", "busy")
    vault.write({"busy/Unseen.md": reads("[[S]]")})

    vault.run("report", "calm", "busy", "--out", out, code=0)

    table = read_text(vault, out).partition("Waiting")[2].partition("Review queue")[0]
    assert table.index("busy") < table.index("calm") < table.index("not tracked")


def test_nightly_charts_its_past_runs_but_not_a_repeat(vault):
    change_a_shared_price(vault)
    vault.run("nightly", ".", "--report", "../r.html")
    vault.run("nightly", ".", "--report", "../r.html")
    assert "<svg" not in vault.read("../r.html")

    vault.run("review", "Aside")
    vault.run("nightly", ".", "--report", "../r.html")
    vault.run("nightly", ".", "--report", "../r.md")

    assert re.search(r"Notes to review 1\s.*It was 2 ", read_text(vault, "../r.html"), re.DOTALL)
    assert re.findall(r"\| [\d-]{10} \| (\d+) ", vault.read("../r.md")) == ["2", "1"]


def test_the_report_renders_a_stale_notes_basis_and_keeps_its_html_as_text(vault, tmp_path):
    basis = "basis: The **tide** table <script>alert(1)</script>\n"
    vault.write({"Tide.md": "ten", "Plan.md": reads("[[Tide]]", extra=basis)}).baseline()
    vault.write({"Tide.md": "eleven"})

    vault.run("report", "--out", str(tmp_path / "report.html"))

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The <strong>tide</strong> table" in page
    assert "<script>alert(1)" not in page
