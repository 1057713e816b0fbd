"""`lint --web` and `nightly --web`, as people run them."""

import json
import subprocess
import sys

import pytest

WEB = ("--web", "--web-private")
ACCEPTED = ".vaultdag/accepted.jsonl"


def dead_links(vault, *options):
    findings = vault.json("lint", *WEB, *options)["findings"]
    return [(f["path"], f["line"]) for f in findings if f["rule"] == "dead-url"]


def test_a_dead_link_is_reported_at_each_place_and_fetched_once(vault, site):
    url = f"{site.url}/404"
    vault.write({"A.md": f"---\nsource: {url}\n---\nSee [it]({url}#part), or {site.url}/503.\n"})

    result = vault.json("lint", *WEB, "--select", "dead-url", "--statistics", code=1)

    assert [(f["line"], f["column"]) for f in result["findings"]] == [(2, 9), (4, 10)]
    assert result["findings"][1]["help"].endswith(f"https://web.archive.org/web/{url}")
    assert [(group["subject"], group["count"]) for group in result["groups"]] == [("site.test", 2)]
    assert result["web"] == {"alive": 0, "dead": 1, "unknown": 1, "skipped": 0}
    assert site.asked == {"/404": 1, "/503": 1}


def canvas(*urls):
    return json.dumps({"nodes": [{"type": "link", "url": url} for url in urls]})


def test_a_dead_link_on_a_canvas_is_reported_unless_that_is_excluded(vault, site):
    vault.write({"A.canvas": canvas(f"{site.url}/404"), "Old/B.canvas": canvas(f"{site.url}/410")})
    vault.write({"vaultdag.toml": 'exclude = ["Old/"]'})

    assert dead_links(vault) == [("A.canvas", 1)]
    assert site.asked == {"/404": 1}


def test_since_fetches_only_what_the_change_added_to_a_canvas(vault, site):
    vault.write({"A.canvas": canvas(f"{site.url}/404")}).commit()
    vault.write({"A.canvas": canvas(f"{site.url}/404", f"{site.url}/410")})

    assert dead_links(vault, "--since", "HEAD") == [("A.canvas", 1)]
    assert site.asked == {"/410": 1}


def test_the_python_api_checks_only_when_asked(vault, site, public_loopback):
    vault.write({"A.md": f"{site.url}/404"})

    assert vault.faults(web=True) == [("dead-url", "A.md")]
    assert vault.faults() == []


def test_without_the_flag_nothing_that_can_use_the_network_is_imported(vault):
    settings = 'web-exclude = ["x"]\n[rules]\ndead-url = "error"\n'
    vault.write({"A.md": "http://site.test/404", "vaultdag.toml": settings})
    program = """
import sys
from vaultdag.cli.main import main
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
for command in (["lint", "--select=dead-url"], ["lint", "--accept"], ["nightly", "."], ["rules"]):
    assert main(command) == 0
assert not {"vaultdag.web", "aiohttp", "yarl"} & set(sys.modules)
"""

    result = subprocess.run([sys.executable, "-c", program], cwd=vault.root, capture_output=True)

    assert result.returncode == 0, result.stderr


def test_web_private_alone_is_refused(vault):
    vault.write({"A.md": "text"})

    assert "only works together with --web" in vault.run("lint", "--web-private", code=2).err


@pytest.mark.parametrize(
    ("settings", "text", "options"),
    [
        ('[rules]\ndead-url = "off"', "{}", []),
        ('[[folder]]\npath = "Old"\nrules = {dead-url = "off"}', "{}", []),
        ('exclude = ["Old/"]', "{}", []),
        ("web-exclude = ['site\\.test:\\d+/4']", "{}", []),
        ("", "{} %% vaultdag-ignore dead-url %%", []),
        ("", "---\nvaultdag-ignore: dead-url\n---\n{}", []),
        ("", "{}", ["--ignore", "dead-url"]),
        ("", "{}", ["--select", "broken-link"]),
        ("", "{}", ["B.md"]),
    ],
)
def test_what_would_not_be_reported_is_not_fetched(vault, site, settings, text, options):
    vault.write(
        {"Old/A.md": text.format(f"{site.url}/404"), "B.md": "b", "vaultdag.toml": settings}
    )

    assert dead_links(vault, *options) == []
    assert not site.asked


def test_selecting_the_rule_overrides_the_setting(vault, site):
    vault.write({"A.md": f"{site.url}/404", "vaultdag.toml": '[rules]\ndead-url = "off"'})

    assert dead_links(vault, "--select", "dead-url") == [("A.md", 1)]


def test_a_mistake_stops_the_run_before_anything_is_fetched(vault, site):
    vault.write({"A.md": f"{site.url}/404"})

    assert "dead-url" in vault.run("lint", *WEB, "--ignore", "dead-ulr", code=2).err
    vault.write({"vaultdag.toml": "web-exclude = ['(']"})
    assert "web-exclude" in vault.run("lint", *WEB, code=2).err
    assert not site.asked


def test_since_fetches_only_what_the_change_added(vault, site):
    old = f"Some words that make the note known after a move.\n{site.url}/404/old\n"
    vault.write({"A.md": old, "B.md": f"{site.url}/404/b", "C.md": f"{site.url}/404/c"}).commit()
    vault.rename("A.md", "Moved.md").write({"Moved.md": f"{old}{site.url}/404/new\n"})
    vault.write({"C.md": f"Edited. {site.url}/404/c"}).commit()

    assert dead_links(vault, "--since", "HEAD~1") == [("Moved.md", 3)]
    assert list(site.asked) == ["/404/new"]


@pytest.mark.parametrize("options", [[], ["--group", "site.test"]])
def test_a_dead_link_can_be_accepted(vault, site, options):
    vault.write({"A.md": f"{site.url}/404 {site.url}/503"})

    vault.run("lint", *WEB, "--accept", *options, code=0)

    assert site.asked == {"/404": 1, "/503": 1}
    assert dead_links(vault) == []
    assert dead_links(vault, "--all") == [("A.md", 1)]


@pytest.mark.parametrize(
    ("reply", "options", "is_kept"),
    [("/200", [], True), ("/503", WEB, True), ("/200", ["--web"], True), ("/200", WEB, False)],
)
def test_an_acceptance_goes_only_when_the_link_proves_alive(vault, site, reply, options, is_kept):
    vault.write({"A.md": f"{site.url}/404"}).run("lint", *WEB, "--accept")
    site.replies["/404"] = reply

    vault.run("lint", "--accept", "--no-cache", *options)

    assert ("dead-url" in vault.read(ACCEPTED)) is is_kept


def test_nightly_reports_a_dead_link_once_until_it_has_been_alive(vault, site):
    vault.write({"A.md": f"{site.url}/404 and {site.url}/404"})

    def night(reply, *options):
        site.replies["/404"] = reply
        return vault.run("nightly", ".", "--no-cache", *options).out.count("[dead-url]")

    assert night("/404", *WEB) == 2
    assert [night("/404", *WEB), night("/404"), night("/503", *WEB), night("/404", *WEB)] == [0] * 4
    assert [night("/200", *WEB), night("/404", *WEB)] == [0, 2]


@pytest.mark.parametrize("report", ["health.html", "health.md"])
def test_a_secret_in_a_dead_address_is_masked_in_mail_and_reports(vault, site, tmp_path, report):
    secret = "ghp_" + "a1B2c3D4e5" * 3
    text = f"{site.url}/404/{secret}\n\npassword: {site.url}/404/hunter2\n\n{site.url}/404/plain\n"
    vault.write({"A.md": text})

    mail = vault.run("nightly", ".", *WEB, "--report", str(tmp_path / report), code=1).out

    for output in (mail, (tmp_path / report).read_text(encoding="utf-8")):
        assert "plain" in output
        assert secret[4:] not in output
        assert "hunter2" not in output


@pytest.mark.parametrize("options", [[], ["--statistics"], ["--format", "markdown"]])
def test_each_summary_counts_the_addresses(vault, site, options):
    vault.write({"A.md": f"{site.url}/200 {site.url}/404 {site.url}/503 {site.url}/reset/1"})

    result = vault.run("lint", *WEB, *options, code=1)

    assert "web links: 1 alive, 1 dead, 1 could not tell, 1 skipped" in result.out


@pytest.mark.parametrize("count", [1, 40])
def test_the_mail_names_a_command_that_shows_the_dead_links(vault, site, count):
    vault.write({"A.md": " ".join(f"{site.url}/404/{number}" for number in range(count))})

    mail = vault.run("nightly", ".", *WEB, code=1).out

    assert "vaultdag lint --web " in mail
