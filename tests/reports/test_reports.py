import json
import re

from support import needs_modes, reads

from vaultdag.reports.overview import MAX_FINDINGS_PER_RULE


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

    output = vault.run("lint", "docs", "--format", "sarif").out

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
    broken_links = " ".join(f"[[Gone {number}]]" for number in range(MAX_FINDINGS_PER_RULE + 6))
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
    assert page.count("no file is named") == MAX_FINDINGS_PER_RULE
    assert page.count("nothing links to") == 1


def test_two_vaults_of_one_name_are_told_apart(vault):
    for root in ("home/Notes", "work/Notes"):
        vault.write({f"{root}/vaultdag.toml": "", f"{root}/N.md": ""})

    vault.run("report", "home/Notes", "work/Notes", "--out", "r.html")

    titles = re.findall(r'<a href="#v\d">(.*?)</a>', vault.read("r.html"))
    assert titles == ["home/Notes", "work/Notes"]
