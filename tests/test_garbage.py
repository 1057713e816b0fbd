"""Whatever a file holds, the answer is a finding or a clear error, never a traceback or a hang."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import VAULTDAG, fresh_vault, reads

from vaultdag.syntax.document import parse

# fmt: off
PIECES = [
    # inline Markdown
    "[[", "]]", "![[", "|", "\\|", "#", "^", "^id", "[", "](", ")", "<", ">", "`", "```", "$", "$$",
    "%%", "\\",
    # lines and blocks
    "\n", "\n\n", "\r", "\r\n", "\t", " ", "    ", "- ", "> ", "# ", "===", "---\n", "|-|\n",
    "[^1]", "[^1]: ",
    # markers
    "<!--", "-->", "<!-- DAG:START ", "<!-- DAG:END -->", "focus=", "depth=", "vaultdag-ignore",
    "<<<<<<< ",
    # properties
    "inputs: ", "node: ", "kind: ", "source", "projection", "aliases: ", "index-of: ",
    "review-every: ", "1d",
    # YAML and paths
    "'", '"', ": ", ",", "{", "}", "&a ", "*a", "!", "? ", "%20", "%FF", "\\ud800", "../", "/", "*",
    ".md", ".png",
    # names and awkward characters
    "A", "B", "Old", "é", "e\u0301", "🙂", "\0", "\x1b", "\u2028", "\ufeff",
]
# fmt: on
TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
NOTE = st.one_of(
    TEXT, st.builds("---\n{}\n---\n{}".format, TEXT, TEXT), st.builds(reads, TEXT, body=TEXT)
)


@given(
    st.one_of(NOTE.map(str.encode), st.binary()),
    st.sampled_from(["a.md", "a.canvas", "a.neuro-pil.yml"]),
)
def test_facts_are_a_pure_function_of_bytes(data, path):
    note = parse(data, path)

    assert note == parse(data, path)
    assert all(link.line >= 1 and link.column >= 1 and link.start < link.end for link in note.links)


@given(NOTE, NOTE)
def test_every_command_survives_any_note(first, second):
    with fresh_vault() as vault:
        vault.write(
            {
                "A.md": first,
                "B.md": reads("[[A]]", "[[A#A]]", "[[A#^id]]"),
                "C.md": "---\naliases: Old\n---",
            }
        )
        vault.baseline()
        vault.write({"A.md": second})

        for command in (
            ["lint"],
            ["stale"],
            ["why", "B"],
            ["links"],
            ["mermaid"],
            ["impact", "A.md"],
        ):
            assert "\x1b" not in vault.run(*command).out
        for command in (
            ["report", "--out", "../r.html"],
            ["report", "--out", "../r.md"],
            ["lint", "--fix"],
        ):
            assert vault.run(*command).out


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2)
)


@given(
    st.sampled_from(["v", "node", "path", "kind", "digest", "reviewed", "counter", "inputs"]),
    JSON,
    st.binary(),
)
def test_a_ledger_is_read_or_refused_and_never_overwritten(field, value, noise):
    with fresh_vault() as vault:
        vault.write({"A.md": "", "B.md": reads("[[A]]")})
        vault.baseline()
        record = json.loads(vault.read(".vaultdag/reviews.jsonl").splitlines()[-1]) | {field: value}
        for data in (json.dumps(record).encode(), noise):
            vault.write({".vaultdag/reviews.jsonl": data})
            result = vault.run("stale", "--update", code=...)
            assert result.code in (0, 1) or vault.everything()[".vaultdag/reviews.jsonl"] == data


KEYS = st.sampled_from(
    ["exclude", "roots", "rules", "folder", "fail-on", "input-properties", "allow-unwritten", "x"]
)
TOML = st.sampled_from(
    [
        "1",
        "true",
        '""',
        '"\\\\"',
        '["[z-a]", "!"]',
        '["\\u0000"]',
        "[{}]",
        '{a = "off"}',
        "[[1]]",
        "[",
    ]
)


@given(st.dictionaries(KEYS, TOML, max_size=3))
def test_a_configuration_is_used_or_refused_in_one_line(table):
    with fresh_vault() as vault:
        text = "".join(f"{key} = {value}\n" for key, value in table.items())
        vault.write({"vaultdag.toml": text, "A.md": reads("../x/*.py")})

        result = vault.run("lint", code=...)

        if result.code not in (0, 1):
            assert result.err.count("\n") == 1
            assert "vaultdag.toml" in result.err


MEGABYTE = 2**20
HOSTILE = {
    "too-large": lambda: "a" * (64 * MEGABYTE + 1),
    "large-properties": lambda: "---\n" + "a: b\n" * MEGABYTE + "---\n",
    "deep-properties": lambda: "---\na: " + "{[" * 100_000 + "\n---\n",
    "alias-bomb": lambda: (
        "---\na0: &a0 [x]\n"
        + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(80))
        + "inputs: *a80\n---\n"
    ),
    "nested-keys": lambda: (
        "---\n" + "{" * 40 + "a" + "}" * 40 + ": 1\nb: " + "{[" * 20 + "]}" * 20 + "\n---\n"
    ),
    "long-definition": lambda: "[r] " * 16_000 + "\n\n[r]: " + "a" * 200_000,
    "large-table": lambda: "|a|b|\n|-|-|\n" + "|1|2|\n" * 5 * MEGABYTE,
    "definitions": lambda: '[a]: b "\n' * 50_000,
    "alias-loop": lambda: "---\ninputs: &a [*a]\n---\n",
    "one-line-of-links": lambda: "é[[Reader]]" * 100_000,
    "many-ids": lambda: "- " + "a ^b\n" * 100_000,
    "many-headings": lambda: "".join(f"# h{n}\n[[#h{n}]] [[#x{n}]]\n" for n in range(10_000)),
    "markers": lambda: "<!-- DAG:START " * 70_000,
    "link-in-a-property": lambda: '---\na: "[' + "](a" * 100_000 + '"\n---\n',
    **{
        f"run-of-{piece!r}": lambda piece=piece: piece * (MEGABYTE // 4)
        for piece in ("[", "[[a", "](", "![", "$$ ", "%%", "> ", "\\", "*a ", "<a ", ".png", "`a``")
    },
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_notes_stay_under_a_cap_on_memory_and_time(vault, name):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MEGABYTE, 1024 * MEGABYTE))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    vault.write({"Odd.md": "calm", "Reader.md": reads("[[Odd]]")})
    vault.baseline()
    vault.write({"Odd.md": HOSTILE[name]()})

    for command in (["lint"], ["why", "Reader"], ["report", "--out", "../r.html"]):
        done = subprocess.run(
            [*VAULTDAG, *command], cwd=vault.root, capture_output=True, preexec_fn=cap
        )
        assert done.returncode in (0, 1), command
        assert done.stderr == b"", command
