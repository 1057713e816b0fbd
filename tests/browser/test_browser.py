"""Output checked by its real readers. These are skipped until `npm install` is run here."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from support import reads

from vaultdag import Dag, Node, render_mermaid
from vaultdag.diagrams.mermaid import make_node_id
from vaultdag.diagrams.options import parse_options

HERE = Path(__file__).parent
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
IS_READY = (HERE / "node_modules").exists() and shutil.which("node")
REQUIRED = bool(os.environ.get("REQUIRE_BROWSER_TESTS"))
pytestmark = pytest.mark.skipif(
    not (IS_READY or REQUIRED), reason="run `npm install` in tests/browser"
)

# Names that are keywords, syntax or markup to Mermaid, or special to JavaScript.
# fmt: off
AWKWARD_NAMES = [
    "end", "end-note", "End", "graph", "class", "style", "click", "subgraph", "call", "href",
    "default", "1end", "a b", "a--b", "a-.b", "a@b", "a;b", "a(b)", "a&b", "x", "o", "v", "TB",
    "a/end", "a.b", "010", "_self", "🙂", "粘土", "direction LR", "direction", "1. x", "- x",
    'say "hi"', "#35;", "`a`", "<b>x</b>", "%% c", "%%{init: {}}%%", "*a*", "_a_", "a\\b", "$$x$$",
    "fa:fa-cat", "[a](b)", "a]", "style a:#f;", "constructor", "__proto__", "accTitle: x",
]
# fmt: on


def run_script(script, *arguments, feed=None):
    """Run one of this folder's Node scripts with `feed` as its input, and return its JSON."""
    process = subprocess.run(
        ["node", script, *arguments],
        cwd=HERE,
        input=json.dumps(feed),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def make_awkward_dags():
    """Return a graph of the awkward names, and six whose keys each join two of them."""
    rng = random.Random(1)
    key_lists = [AWKWARD_NAMES]
    for _ in range(6):
        joined = []
        for _ in range(100):
            separator = rng.choice(["", "-", "/", ".", " "])
            joined.append(separator.join(rng.sample(AWKWARD_NAMES, 2)))
        key_lists.append(list(dict.fromkeys(joined)))
    return [Dag(Node(key, "derived", rng.sample(keys, 2)) for key in keys) for keys in key_lists]


def test_mermaid_reads_back_the_graph_whatever_the_names():
    dags = make_awkward_dags()

    diagrams = run_script("parse_mermaid.js", feed=[render_mermaid(dag) for dag in dags])

    for dag, diagram in zip(dags, diagrams, strict=True):
        assert diagram["boxes"] == [[make_node_id(node.key), node.key] for node in dag.nodes]
        assert diagram["arrows"] == [
            [make_node_id(key), make_node_id(node.key)] for node in dag.nodes for key in node.inputs
        ]


def test_mermaid_reads_every_option(vault):
    vault.write({"a b/end.md": "1 [[Aside]]", "class.md": reads("[[end]]"), "Aside.md": ""})
    vault.baseline()
    vault.replace("a b/end.md", "1", "2")
    options = [
        "status=true click=true",
        "by=folder status=true",
        "links=true direction=TD",
        "focus=end depth=0",
    ]

    texts = [vault.api.mermaid(parse_options(text)) for text in options]
    diagrams = run_script("parse_mermaid.js", feed=texts)

    assert [len(diagram["boxes"]) for diagram in diagrams] == [2, 2, 3, 1]
    assert [len(diagram["arrows"]) for diagram in diagrams] == [1, 1, 2, 0]


def test_sarif_is_valid_against_its_schema(vault):
    schema_file = next(HERE.glob("node_modules/@microsoft/jest-sarif/**/sarif-2.1.0*.json"))
    schema = json.loads(schema_file.read_text(encoding="utf-8"))
    vault.write({"a b.md": "![[{0}]] [[No]]"})

    result = vault.run("lint", "--format", "sarif")

    jsonschema.validate(json.loads(result.out), schema)


@pytest.mark.skipif(not (CHROMIUM or REQUIRED), reason="needs Chromium")
def test_the_html_report_searches_loads_nothing_and_runs_no_note(vault):
    markup = '<img src="missing.png" onerror="alert(1)"><script>alert(2)</script>'
    basis = f"basis: '![x](missing.png) {markup}'\n"
    reader = reads("[[A]]", body=f"[[Äpple]] [[{'Pear' * 40}]]", extra=basis)
    vault.write({"A.md": "", "B.md": reader}).baseline()
    vault.write({"A.md": markup})

    vault.run("report", "--out", "../r.html")
    seen = run_script("open_report.js", CHROMIUM, str(vault.root.parent / "r.html"), "a\u0308pple")

    assert seen["events"] == []
    assert seen["added"] == [markup]
    assert seen["boxes"] == 2
    assert seen["overflows"] is False
    [row] = seen["rows"]
    assert "Äpple" in row
    assert seen["printed"] == 2
