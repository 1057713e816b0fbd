"""Output checked by its real readers. These need `npm install` in this folder, and are skipped without it."""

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
from vaultdag.diagrams.mermaid import node_id
from vaultdag.diagrams.options import parse_options

HERE = Path(__file__).parent
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
IS_READY = (HERE / "node_modules").exists() and shutil.which("node")
REQUIRED = bool(os.environ.get("REQUIRE_BROWSER_TESTS"))
pytestmark = pytest.mark.skipif(
    not (IS_READY or REQUIRED), reason="run `npm install` in tests/browser"
)

AWKWARD = [
    *(
        "end",
        "end-note",
        "End",
        "graph",
        "class",
        "style",
        "click",
        "subgraph",
        "call",
        "href",
        "default",
        "1end",
    ),
    *(
        "a b",
        "a--b",
        "a-.b",
        "a@b",
        "a;b",
        "a(b)",
        "a&b",
        "x",
        "o",
        "v",
        "TB",
        "a/end",
        "a.b",
        "010",
        "_self",
        "🙂",
        "粘土",
    ),
    *(
        "direction LR",
        "direction",
        "1. x",
        "- x",
        'say "hi"',
        "#35;",
        "`a`",
        "<b>x</b>",
        "%% c",
        "%%{init: {}}%%",
    ),
    *(
        "*a*",
        "_a_",
        "a\\b",
        "$$x$$",
        "fa:fa-cat",
        "[a](b)",
        "a]",
        "style a:#f;",
        "constructor",
        "__proto__",
        "accTitle: x",
    ),
]


def node(script, *arguments, feed=None):
    done = subprocess.run(
        ["node", script, *arguments],
        cwd=HERE,
        input=json.dumps(feed),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_mermaid_reads_back_the_graph_whatever_the_names():
    rng = random.Random(1)
    mixed = [rng.choice(["", "-", "/", ".", " "]).join(rng.sample(AWKWARD, 2)) for _ in range(600)]
    groups = [
        AWKWARD,
        *(list(dict.fromkeys(mixed[start : start + 100])) for start in range(0, 600, 100)),
    ]
    dags = [Dag(Node(key, "derived", rng.sample(keys, 2)) for key in keys) for keys in groups]
    for dag, parsed in zip(
        dags, node("parse_mermaid.js", feed=list(map(render_mermaid, dags))), strict=True
    ):
        assert parsed["boxes"] == [[node_id(found.key), found.key] for found in dag.nodes]
        assert parsed["arrows"] == [
            [node_id(key), node_id(found.key)] for found in dag.nodes for key in found.inputs
        ]


def test_mermaid_reads_every_option(vault):
    vault.write(
        {"a b/end.md": "1 [[Aside]]", "class.md": reads("[[end]]"), "Aside.md": ""}
    ).baseline()
    vault.replace("a b/end.md", "1", "2")
    options = [
        "status=true click=true",
        "by=folder status=true",
        "links=true direction=TD",
        "focus=end depth=0",
    ]
    parsed = node(
        "parse_mermaid.js", feed=[vault.api.mermaid(parse_options(text)) for text in options]
    )
    assert [(len(found["boxes"]), len(found["arrows"])) for found in parsed] == [
        (2, 1),
        (2, 1),
        (3, 2),
        (1, 0),
    ]


def test_sarif_is_valid_against_its_schema(vault):
    schema = next(HERE.glob("node_modules/@microsoft/jest-sarif/**/sarif-2.1.0*.json"))
    log = vault.write({"a b.md": "![[{0}]] [[No]]"}).run("lint", "--format", "sarif").out
    jsonschema.validate(json.loads(log), json.loads(schema.read_text(encoding="utf-8")))


@pytest.mark.skipif(not (CHROMIUM or REQUIRED), reason="needs Chromium")
def test_the_html_report_searches_loads_nothing_and_runs_no_note(vault):
    attack = '<img src="missing.png" onerror="alert(1)"><script>alert(2)</script>'
    basis = f"basis: '![x](missing.png) {attack}'\n"
    vault.write(
        {"A.md": "", "B.md": reads("[[A]]", body=f"[[Äpple]] [[{'Pear' * 40}]]", extra=basis)}
    ).baseline()
    vault.write({"A.md": attack}).run("report", "--out", "../r.html")
    seen = node("open_report.js", CHROMIUM, str(vault.root.parent / "r.html"), "a\u0308pple")
    assert (seen["events"], seen["added"], seen["boxes"], seen["overflows"]) == (
        [],
        [attack],
        2,
        False,
    )
    assert (["Äpple" in row for row in seen["rows"]], seen["printed"]) == ([True], 2)
