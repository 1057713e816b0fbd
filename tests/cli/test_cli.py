import os
import shlex
import shutil
import signal
import subprocess
import sys
import unicodedata

import pytest
from support import VAULTDAG, declares, fresh_vault, not_on_windows, reads

from vaultdag import __version__
from vaultdag.cli.main import COMMANDS, build_command_parser


def test_lint_prints_a_place_help_and_a_summary(vault):
    vault.write({"Kiln.md": "---\naliases: [Oven]\n---", "Day.md": "Load the [[Oven]] [[Kiln]]."})
    assert vault.run("lint", code=1).out.splitlines() == [
        'Day.md:1:10: warning[broken-link] no file is named "Oven"',
        '  help: "Oven" is only an alias of "Kiln", and Obsidian does not follow aliases',
        "",
        "1 can be fixed with --fix; add --dry-run to see how.",
        "a vault: 1 warning in 2 notes (0 excluded, 0 accepted)",
    ]


def test_hints_are_cut_to_ten_unless_selected_and_fail_only_on_request(vault):
    vault.write({f"{index}.md": str(index) for index in range(12)})
    assert vault.run("lint", code=0).out.count("hint[") == 10
    assert (
        vault.run("lint", "--select", "unlinked-note", "--fail-on", "hint", code=1).out.count(
            "hint["
        )
        == 12
    )
    assert len(vault.json("lint")["findings"]) == 12


def test_neuro_sees_only_declared_nodes_and_no_configuration(vault):
    vault.write(
        {
            "vaultdag.toml": "nonsense",
            "x/s.md": declares("s", "source"),
            "x/plain.md": reads("s", "[[No]]"),
        }
    )
    result = vault.json("lint", "x", "--neuro", code=1)
    assert ([finding["rule"] for finding in result["findings"]], result["nodeCount"]) == (
        ["orphan"],
        1,
    )


@pytest.mark.parametrize("name", ["it's $(here)", "-rf"])
def test_the_next_command_can_be_pasted(vault, name):
    vault.write({"v/vaultdag.toml": "", "v/A.md": "1", f"v/{name}.md": reads("[[A]]")}).run(
        "stale", "v", "--update"
    )
    line = vault.write({"v/A.md": "2"}).run("stale", "v", code=1).out.splitlines()[-1]
    vault.run(*shlex.split(line.removeprefix("Then: vaultdag")), code=0)
    vault.run("stale", "v", code=0)


@pytest.mark.parametrize(
    "words",
    [
        "lnit",
        "lint --nope",
        "lint gone",
        "lint --dry-run",
        "why Nobody",
        "review",
        "review --only content",
        "impact",
        "stale --today x",
        "stale --history",
        "mermaid --depth x",
        "mv A.md",
        "tui",
    ],
)
def test_a_usage_error_is_one_line_and_exit_2(vault, words):
    result = vault.write({"A.md": ""}).run(*words.split(), code=2)
    assert (result.out, result.err.count("\n")) == ("", 1)


def test_a_bug_is_exit_3(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.workspace.Workspace.lint", None)
    assert "bug" in vault.run("lint", code=3).err


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_parse(vault, name):
    examples = [
        line
        for line in vault.run(name, "--help").out.splitlines()
        if line.startswith("  vaultdag ")
    ]
    assert [build_command_parser(name).parse_args(shlex.split(line)[2:]) for line in examples]


def test_version(vault):
    assert vault.run("--version").out == f"vaultdag {__version__}\n"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_rules(vault):
    script = vault.run("--completion", "bash").out
    script += (
        '\nCOMP_WORDS=(vaultdag rules orp); COMP_CWORD=2; _shtab_vaultdag; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True
    ).stdout.split() == ["orphan"]


def test_reading_commands_write_nothing_in_the_vault(vault):
    before = (
        vault.write({"A.md": "1", "B.md": reads("[[A]]")})
        .baseline()
        .commit()
        .write({"A.md": "2"})
        .everything()
    )
    for words in (
        "lint",
        "links",
        "stale --history",
        "why B",
        "impact --since HEAD",
        "mermaid --check",
        "mv A.md C.md --dry-run",
    ):
        vault.run(*words.split())
    assert vault.everything() == before


def test_a_cached_lint_imports_no_heavy_library(vault):
    script = "import sys, vaultdag.sources.files as f; f.SETTLING_NS = 0\n"
    script += "from vaultdag.cli.main import main; main(['lint']); print(*sys.modules)"
    vault.write({"A.md": "---\na: 1\n---\n[[Nowhere]]"})
    first, second = (
        set(
            subprocess.run(
                [sys.executable, "-c", script], cwd=vault.root, capture_output=True, text=True
            ).stdout.split()
        )
        for _ in range(2)
    )
    assert {"frontmatter", "pyromark"} <= first - second
    assert not {"textual", "rich", "mistune", "jinja2", "ruamel.yaml", "filelock"} & first


def test_a_closed_pipe_ends_quietly(vault):
    vault.write({"A.md": "[[No]]\n" * 5000})
    reading_end, writing_end = os.pipe()
    os.close(reading_end)

    with open(writing_end, "wb") as pipe:
        done = subprocess.run(
            [*VAULTDAG, "lint"], cwd=vault.root, stdout=pipe, stderr=subprocess.PIPE
        )

    assert (done.stderr, done.returncode) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_quietly(vault):
    vault.write({"A.md": ""})
    options = {
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.PIPE,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen([*VAULTDAG, "watch"], cwd=vault.root, **options) as process:
        assert b"Watching" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@not_on_windows("Wine has only the legacy console")
def test_colour_is_for_terminals_that_want_it(monkeypatch):
    from vaultdag.cli.output import choose_paint

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert choose_paint()("a\x1b", "error") == "\x1b[1;31ma\\x1b\x1b[0m"
    monkeypatch.setenv("NO_COLOR", "1")
    assert choose_paint()("a", "error") == "a"


CLEAN = {
    "Grès.md": "# Été\nhot\n",
    "Plan.md": '---\ninputs:\n  - "[[Grès#Été]]"\n---\n[[grès]] [[No]]\n',
}
SAVED_AS = {
    "crlf": lambda name, text: (name, text.replace("\n", "\r\n")),
    "byte-order-mark": lambda name, text: (name, "\ufeff" + text),
    "decomposed-names": lambda name, text: (unicodedata.normalize("NFD", name), text),
    "decomposed-text": lambda name, text: (name, unicodedata.normalize("NFD", text)),
    "letter-case": lambda name, text: (
        name,
        text.replace("inputs", "Inputs").replace("Grès#Été", "GRÈS#été"),
    ),
    "flow-list": lambda name, text: (
        name,
        text.replace('\n  - "[[Grès#Été]]"', "\t['[[Grès#Été]]']"),
    ),
    "trailing-spaces": lambda name, text: (name, text.replace("\n", " \t\n")),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_files_as_people_save_them_give_the_same_answers(vault, how):
    ledger = vault.write(CLEAN).baseline().read(".vaultdag/reviews.jsonl")
    with fresh_vault() as other:
        other.write(
            dict(SAVED_AS[how](*file) for file in CLEAN.items())
            | {".vaultdag/reviews.jsonl": ledger}
        )
        assert (other.faults(), other.states()) == ([("broken-link", "Plan.md")], {})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_just_a_name(vault):
    vault.write(
        {os.fsdecode(b"caf\xe9.md"): reads("[[A]]", body="[[No]]"), "A.md": "1"}
    ).baseline().write({"A.md": "2"})
    for words in (
        "lint --accept",
        "stale --json",
        "review --all",
        "mv A.md B.md",
        "report --out ../r.html",
        "mermaid",
    ):
        done = subprocess.run([*VAULTDAG, *words.split()], cwd=vault.root, capture_output=True)
        assert done.returncode in (0, 1), done
    assert (vault.faults(), vault.states()) == ([], {})


def test_tracked_leaves_out_what_git_does_not_hold(vault):
    vault.write({"Tide.md": "high", "Plan.md": reads("[[Tide]]")}).baseline().commit()
    vault.write({"Draft.md": reads("[[Tide]]", body="[[Gone]]", extra="up: [[Plan]]\n")})
    for command in ("lint", "stale"):
        assert "Draft" in vault.run(command, code=1).out
        assert "Draft" not in vault.run(command, "--tracked", code=0).out
    # A fix is planned for the whole vault, so its dry run speaks of all of it.
    assert "Draft.md" in vault.run("lint", "--fix", "--dry-run", "--tracked", code=1).out


def test_inputs_lists_each_entry_with_what_became_of_it(vault):
    vault.write({"Tide.md": "", "Plan.md": reads("[[Tide]]", "[[Gone]]", "Kuhn, 1962")})
    assert vault.run("inputs", "Plan").out.splitlines() == [
        "Plan.md has 3 inputs",
        "  [[Tide]] -> Tide.md",
        "  [[Gone]] (unknown)",
        "  Kuhn, 1962 (untracked)",
    ]


def test_on_a_terminal_links_counts_the_most_linked(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.cli.links.is_terminal", lambda: True)
    lines = vault.write({"A.md": "[[B]] [[B]] [[Gone]]", "B.md": ""}).run("links").out.splitlines()
    assert lines[:6] == [
        "Most linked",
        "      2  B.md",
        "",
        "Most linked, and missing",
        "      1  Gone",
        "",
    ]


def test_links_lists_where_a_notes_links_lead_and_what_links_to_it(vault):
    vault.write({"Plan.md": "[[Tide]]\nSee [[Lost]].", "sea/Tide.md": "", "Trip.md": "A [[Plan]]"})

    result = vault.run("links", "Plan")

    assert result.out.splitlines() == [
        "Plan.md has 2 links",
        "  1:1  Tide -> sea/Tide.md",
        "  2:5  Lost (unresolved)",
        "and 1 backlink",
        "  Trip.md:1:3",
    ]
