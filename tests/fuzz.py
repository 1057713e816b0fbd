"""Feeds damaged samples to the parsers that this project wrote, under caps on time and memory.

    nice python tests/fuzz.py --seconds 600

Each kind of failure is printed once, and its input is saved in the `--out` folder. The caps need
a Unix system.
"""

import argparse
import json
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from test_garbage import PIECES

from vaultdag.checklist.lines import read_ticks
from vaultdag.diagrams.options import parse_options, replace_option_values
from vaultdag.errors import ConfigError, UsageError
from vaultdag.index.classifier import Classifier
from vaultdag.masking.secrets import mask_secrets
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.query import parse_filter, select_view
from vaultdag.queries.results import run_query
from vaultdag.queries.vault import IndexedVault
from vaultdag.sources.settings import load_settings
from vaultdag.syntax.change_class import classify
from vaultdag.syntax.content import Content, Recipe
from vaultdag.syntax.document import Document, parse
from vaultdag.syntax.flowchart import is_generated
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.reduction import Contents
from vaultdag.syntax.tags import locate_tags
from vaultdag.workspace import Workspace

MOST_SECONDS = 5  # of processor time, for one input
MOST_MEMORY = 2**30
LONGEST_INPUT = 200_000

DIAGRAM = (
    '```mermaid\ngraph LR\n  subgraph g_1["Plans"]\n    n_a4c552409b4a["Plans/Bake schedule"]\n'
    '  end\n  ideas["#42;"]\n  ideas --> n_a4c552409b4a\n  class ideas internal-link\n```\n'
)
NOTES = [
    '---\ninputs: ["[[A#B]]", c.py]\ntags: [a, b/c]\naliases:\n  - X\n---\n# A\ntext #tag ^id\n',
    "---\nup: [[A]], [[B]]\na: &x {b: 'c'}\nd: *x\ne: |\n  [f](g.md)\n? h\n: i\n---\nA\n===\n",
    "> [!note] A\n> - [[B|c]] ![d](<e f.png>)\n\n|a|b|\n|-|-|\n|[[A\\|b]]|`c`|\n\n^id\n",
    '$$\na\n\nb\n$$\n^eq\n%% [[A]] %%\n[r] [^1]\n\n[r]: a.md "t"\n[^1]: n\n<a id="x"></a>\n',
    f"## A {{#b}}\n<!-- DAG:START focus=A -->\n{DIAGRAM}<!-- DAG:END -->\n```query\ntag:#a\n```\n",
]
CANVASES = [
    json.dumps({"nodes": [{"id": "1", "type": "file", "file": "A.md", "subpath": "#B"}]}),
    json.dumps({"nodes": [{"type": "text", "text": "[[é]]\n#a"}], "edges": [{"label": "[[B]]"}]}),
]
BASES = [
    "views:\n  - type: table\n    name: All\nfilters:\n  and:\n    - file.hasTag('a')\n",
    "formulas:\n  a: &x n * 2\n  b: formula.a + formula.c\n  c: |\n    if(d, d.year)\n"
    "filters: &f {or: [*x, {not: ['l == this']}]}\nproperties: {note.n: {displayName: N}}\n"
    "views:\n- filters: *f\n  order: [file.name, formula.b, l]\n  limit: 2\n"
    "  sort: [{property: d, direction: DESC}]\n  groupBy: {property: n}\n  groupOrder: [1, ~]\n",
]
EXPRESSIONS = [
    'file.hasTag("a", tags) && !file.inFolder("b") || l == this && file.hasLink(link("B", n))',
    '[(d + "1M" - today()).days, (d - duration("2 weeks") * n).format("Do w [x] Z"), d.relative()]',
    '[1, [2.5, n], "x"].flat().filter(value > index).map(value * 2).reduce(acc + value, 0) % 3',
    '"a,é".repeat(3).replace(/(a+)(?<b>,)/gi, "$1$<b>").split(/,/, 2).join("-").slice(-1).title()',
    '[n.round(2).toFixed(1), number(d), max(n, 1).abs(), list(n).stddev(), date("2031-01-31")]',
    '[file.links.unique().sort()[0].asFile().backlinks, note["o"].values(), file.properties, -n]',
]
QUERIED_NOTES = {
    "A.md": '---\nn: 1\nd: 2031-01-31\nl: "[[B]]"\no: {p: [1]}\ntags: [a/b]\n---\n[[B|c]] ![[D]]',
    "B.md": "---\nn: x\nd: 9999-12-31T23:59:59\nl: []\n---\n[[A]]",
}
OPTIONS = ['focus="A b" depth=2 direction=LR by=folder status=true links=false']
CHECKLISTS = ["- [x] [[A]]: [[B]] changed %% vaultdag 0a1b %%\n  > - a\n- [ ] B %% vaultdag c %%\n"]
CONFIGS = [
    'exclude = ["a/**", "!b"]\nroots = ["../src"]\nfail-on = "error"\nchecklist = "Reviews"\n'
    'input-properties = ["inputs"]\nallow-unwritten = true\n[rules]\ncycle = "off"\n'
    '[[folder]]\npath = "es"\nmirrors = "en"\nrules = {orphan = "hint"}\n'
]
OBSIDIAN_SETTINGS = [
    json.dumps(
        {
            "userIgnoreFilters": ["a/", "/(?<x>b+)\\k<x>[^]\\d{2}/"],
            "newLinkFormat": "relative",
            "folder": "Daily",
            "format": "YYYY/[W]ww-Do MMMM",
            "types": {"due": "date"},
        }
    )
]
SECRETS = ["## Password\n\nx\n\nPIN code - 1\ntoken: a9Zq\n|user|password|\n|-|-|\n|a|b|\n"]
MORE_PIECES = ["=", "null", "true", "[]", "{}", '""', "-1", "9" * 30, "²", "٣", "İ", "\x85", "(?"]


def check_file(data, path):
    """Parse a file, and ask its facts everything that the index would."""
    facts = parse(data, path)
    for place in [*facts.links, *facts.markers, *locate_tags(facts)]:
        assert 0 <= place.start <= place.end, "a span is backwards"
    assert all(link.end <= len(data) for link in facts.links), "a link lies outside the file"
    properties = facts.properties
    for name in facts.property_names[:5]:
        properties.entries(name)
    pair_markers(facts.markers)


def check_note(data, _folder):
    """Parse a note, reduce it and its first parts to their content, and classify an edit."""
    check_file(data, "a.md")
    document = Document(data, "a.md")
    if document.has_fault:
        return
    contents = Contents(document, Recipe(["modified"], ["inputs"], ignored_sections=["B"]))
    outline = contents.outline
    anchors = [outline.choose_anchor(number) for number in range(min(3, len(outline.titles)))]
    for anchor in [*anchors, "^id", "^eq", "A#B"]:
        contents.extract(anchor)
    whole = contents.extract("")
    rewrapped = Content(whole.properties, whole.body.replace(" ", "\n", 1))
    classify(whole, rewrapped, lambda old, new: False)


@cache
def index_queried_notes(folder):
    """Return the index of a small vault, for queries to run on."""
    for name, text in QUERIED_NOTES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return Workspace(folder, cache=False).live().index


def check_expression(data, folder):
    """Parse an expression, and evaluate it for each note of a small vault."""
    vault = IndexedVault(index_queried_notes(folder))
    with suppress(UsageError):
        query = parse_filter("true").add_column(data.decode(errors="replace"))
        json.dumps(run_query(query, vault, "A.md"), allow_nan=False)


def check_base(data, folder):
    """Parse a base, and run its first view on a small vault."""
    check_file(data, "a.base")
    base = parse_base(data.decode(errors="replace"))
    for fault in base.faults:
        assert 0 <= fault.offset <= len(base.yaml.block), "a fault lies outside the base"
    with suppress(UsageError):
        run_query(
            select_view(base, "a.base", ""), IndexedVault(index_queried_notes(folder)), "B.md"
        )


def check_options(data, _folder):
    """Parse the options of a diagram's marker."""
    text = data.decode(errors="replace")
    assert replace_option_values(text, lambda name, value: value) == text, "options were altered"
    with suppress(UsageError):
        parse_options(text)


def check_checklist(data, _folder):
    """Read the ticks in a checklist."""
    files = SimpleNamespace(read=lambda path: data)
    read_ticks(SimpleNamespace(files=files, files_with=lambda selector: ["Checklist.md"]))


def check_settings(data, folder, *names):
    """Load a vault's settings when these files hold the data, and apply them to one path."""
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    with suppress(ConfigError):
        settings = load_settings(str(folder))
        Classifier(settings).classify("es/2031-04-09.md", parse(b"", "a.md"))
        settings.obsidian.is_daily("es/2031-04-09.md")


def check_obsidian_settings(data, folder):
    """Load the data as each of Obsidian's main settings files."""
    names = [f".obsidian/{name}.json" for name in ("app", "daily-notes", "types")]
    check_settings(data, folder, *names)


# Each target's check, its samples, and its share of the inputs.
TARGETS = {
    "note": (check_note, NOTES, 12),
    "canvas": (lambda data, _: check_file(data, "a.canvas"), CANVASES, 2),
    "base": (check_base, BASES, 3),
    "expression": (check_expression, EXPRESSIONS, 4),
    "diagram": (lambda data, _: is_generated(data.decode(errors="replace")), [DIAGRAM], 1),
    "masking": (lambda data, _: mask_secrets(data.decode(errors="replace")), SECRETS, 4),
    "options": (check_options, OPTIONS, 1),
    "checklist": (check_checklist, CHECKLISTS, 1),
    "config": (lambda data, folder: check_settings(data, folder, "vaultdag.toml"), CONFIGS, 2),
    "obsidian": (check_obsidian_settings, OBSIDIAN_SETTINGS, 1),
}


def mutate(samples, chance):
    """Return one of the samples after a few random insertions, deletions and repetitions."""
    data = chance.choice(samples).encode()
    for _ in range(chance.choice([1, 1, 2, 3, 5, 9])):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 2, 5, 20])
        piece = chance.choice(PIECES + MORE_PIECES).encode()
        other = chance.choice(samples).encode()
        borrowed = other[chance.randrange(len(other)) :][: chance.randint(1, 40)]
        new = chance.choices([piece, borrowed, b"", chance.randbytes(1)], [20, 8, 6, 1])[0]
        if chance.random() < 0.005:  # a long run shows work that is worse than linear
            new = (new + data[start:end]) * chance.choice([300, 5_000, 50_000])
        data = (data[:start] + new[: LONGEST_INPUT // 2] + data[end:])[:LONGEST_INPUT]
    return data


class TooSlow(BaseException):
    """An input took longer than the cap. No `except Exception` in a parser can swallow it."""


def raise_too_slow(_signal, _frame):
    raise TooSlow


def run_one(check, data, folder):
    """Return the kind and the place of the failure on one input, or None if there is none."""
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        check(data, folder)
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "vaultdag" in Path(frame.filename).parts] or frames
        return f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def fuzz(names, seconds, most_inputs, seed, out):
    """Try inputs until either limit, print the counts, and return whether all of them passed."""
    chance = random.Random(seed)
    shares = [TARGETS[name][-1] for name in names]
    runs = Counter()
    failures = Counter()
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as scratch:
        while time.monotonic() < deadline and runs.total() < most_inputs:
            [name] = chance.choices(names, shares)
            check, samples, _ = TARGETS[name]
            data = mutate(samples, chance)
            folder = Path(scratch, name)
            folder.mkdir(exist_ok=True)
            runs[name] += 1
            failure = run_one(check, data, folder)
            if failure is None:
                continue
            failures[name, failure] += 1
            if failures[name, failure] == 1:
                saved = out / f"{name}-{seed}-{runs[name]}"
                saved.write_bytes(data)
                print(f"{failure}: {saved}", flush=True)
    print(f"{runs.total()} inputs in {time.process_time():.0f} s of processor time: {dict(runs)}")
    print(f"{failures.total()} failures: {dict(failures)}")
    return not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--inputs", type=int, default=sys.maxsize)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir()))
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGPROF, raise_too_slow)
    is_clean = fuzz(
        arguments.only, arguments.seconds, arguments.inputs, arguments.seed, arguments.out
    )
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
