"""An index that is kept up to date, in memory or on disk, answers as one built afresh would.

Hypothesis plays random histories of edits, and compares the three after every step. The lists
below are short on purpose, so that names, keys and aliases often collide. To cover a new feature,
add its syntax to a list, its command to `COMMANDS`, or its result to `answers`.
"""

import os
from contextlib import ExitStack, suppress
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from support import MARKERS, fresh_vault, reads, wait_for_the_clock

from vaultdag import VaultdagError, open_vault

PATHS = [
    "Alpha.md",
    "Alpha",  # competes with the note for its key
    "Gamma.md",
    "k.md",  # competes with the declared key `k`
    "x/Alpha.md",
    "x/Delta.md",
    "y/Gamma.md",
    "y/k/A.md",
    "pot.png",
    "x/Q.base",  # is a template under one of the settings
    "../out/Alpha.md",  # seen only when `roots` is set
    ".hidden/a.md",  # seen only by a probe
    "x/.env",  # seen only by a glob's probe
]

ENTRIES = [
    "[[Alpha]]",
    "[[Gamma#One]]",
    "Alpha",
    "Delta",  # a name, and an id
    "Alpah",  # a typo
    "k",  # a key, a name and a folder
    "j",  # never names anything
    "x/",
    "y",
    "*/*.md",
    "pot.png",
    "../out/Alpha.md",
    ".hidden/a.md",
    "x/.env*",
    "[[Gamma]], Alpha",  # a name beside a link
    "pot.png#L2",
    "[[All.base#Dated]]",
    "All.base#Linked",
]

# Properties besides `inputs`. Having none is listed twice, to make it more likely.
PROPERTIES = [
    "",
    "",
    "aliases: Other\n",
    "id: Delta\n",
    "sources: [x/]\nyear: 1\n",
    "index-of: x/\n",
    "review-every: 9y\n",
    "a: b: c\n",  # invalid YAML
    "node: k\nkind: source\n",
    "node: k\nkind: derived\n",
    "node: k\nkind: projection\n",
    "node: k\nkind: other\n",
    "node: Alpha\nkind: source\n",
    "node: Alpha\nkind: derived\n",
    "node: Alpha\nkind: projection\n",
    "node: Alpha\nkind: other\n",
    "vaultdag-report: true\n",
    "vaultdag-ignore: [stale]\n",
    "node: k\nkind: derived\nvaultdag-ignore: stale\n",
    "tgas: clay\n",  # a misspelled name
]

BODIES = [
    "",
    "same",
    "# One\nten #clay",
    "# One\neleven #Clay",
    "# Two\n![[pot.png]]",
    "same\n# Two\nten",  # equals "same" where that section is ignored
    "pot.png",
    "[[Alpha]]",
    "[[Alpha#One]] [[Gamma]]",
    "[[Alpah]] [[Other]] [[x/Gamma]]",
    "[a](.hidden/a.md) [b](y/)",
    "[[Alpha]] %% vaultdag-ignore %%",
    "\udcff",  # is written as a byte that is not UTF-8
    '```dataview\nLIST FROM #clays or [[Other]] or [[Gamma]] or "y/k"',
    "```base\nfilters: year > 0 && file.name != 'Alpha' && file.hasTag('clay')\n```\n",
    'filters: years > 0 || file.hasLink("Gamma") || file.inFolder("y/k")',  # for a base
    "![[Q.base]]",
    MARKERS,
    "<!-- DAG:START status=true links=true -->\n<!-- DAG:END -->\n",
]

# Between them, these read other notes, names, backlinks, a view, file times and the clock.
CHECKS = """
[[check]]
name = "linked"
links-to = '!file.hasTag("clay") && !id'
assert = ['file.backlinks.length < 2', 'file.mtime < today() - "1y"']
properties.inputs = { unique = true, links-to = 'file.links.length' }
properties.kind = { unique = true, values = ["source"] }

[[check]]
name = "tagged"
where = 'file.hasTag("clay") || file.inFolder("y/k")'
links-to = '!file.hasTag("clay")'
headings = ["One"]
properties.node.required = true

[[check]]
name = "first"
where = "Checked.base#First"
file-name = "^A"
"""
CHECKED_BASES = [
    "filters: kind\nviews: [{name: First, limit: 1, sort: [{property: kind}]}]",
    "filters: file('Gamma').hasLink(file)\nviews: [{name: First}]",
]

# The source of a plugin's rule, which reports whatever it reads. None stands for no plugin.
PLUGIN = """
from vaultdag.plugin import rule

def list_tags(vault):
    return [other.tags for other in vault.notes]

@rule("reader", "hint")
def reader(note):
    yield note.finding(repr({}))
"""
PLUGIN_READS = [
    None,
    "[link.target and (link.target, link.target.text) for link in note.links]",
    "[(other, other.properties, other.headings) for other in note.backlinks]",
    "[(entry, entry.target, entry.target and entry.target.text) for entry in note.inputs]",
    "[link.target and link.target.backlinks for link in note.links]",
    "(other := note.vault.find('Gamma')) and [entry.target for entry in other.inputs]",
    "note.vault.compute_once(list_tags)",
]

VAULTDAG_SETTINGS = [
    CHECKS,
    f"exclude = ['x/']\n{CHECKS}",
    "",
    "input-properties = ['sources']\nallow-unwritten = true",
    "ignore-properties = ['year']\nroots = ['../out']\nexclude = ['y/']",
    "ignore-sections = ['Two']",
    "retired = 'year == 1 || file.backlinks.length > 1'",
    "roots = ['../out']\n[[folder]]\npath = 'x'\nrequire = ['year']\nmirrors = 'y'",
]
OBSIDIAN_SETTINGS = ['{"userIgnoreFilters": ["x/"]}', "{}"]
SETTINGS_FILES = [
    *(("vaultdag.toml", text) for text in VAULTDAG_SETTINGS),
    *((".obsidian/app.json", text) for text in OBSIDIAN_SETTINGS),
    (".obsidian/templates.json", '{"folder": "x"}'),
    *(("Checked.base", text) for text in CHECKED_BASES),
]

COMMANDS = [
    "stale --update",
    "review Gamma",
    "mermaid --write",
    "lint --fix",
    "mv Gamma.md x/Gamma.md",
    "inputs Gamma --add Alpha",
    "undo",
]

# These keep the folders that the settings name from ever being empty.
PERMANENT_FILES = {"x/Keep.md": "x", "y/Keep.md": "y", "../out/a": ""}
VIEWS = """views:
  - {name: Dated, filters: 'year || file.hasTag("clay")', order: [year, id], limit: 2}
  - {name: Linked, filters: file.hasLink(this.file)}
"""


@st.composite
def notes_with_properties(draw):
    entries = draw(st.lists(st.sampled_from(ENTRIES), max_size=2))
    body = draw(st.sampled_from(BODIES))
    properties = draw(st.sampled_from(PROPERTIES))
    return reads(*entries, body=body, extra=properties)


paths = st.sampled_from(PATHS)
bodies = st.sampled_from(BODIES)
texts = bodies | notes_with_properties()


def answers(workspace):
    """Return everything on which two workspaces must agree."""
    return {
        "lint": workspace.lint(),
        "stale": workspace.stale(),
        "links": workspace.links(),
        "mermaid": workspace.mermaid(),
        "impact": workspace.impact("Alpha.md", "x"),
    }


def encode(text):
    return text.encode("utf-8", "surrogateescape")


class Vaults(RuleBasedStateMachine):
    """A vault that is edited at random, with one workspace that stays open on it."""

    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.vault = self.cleanup.enter_context(fresh_vault())
        self.vault.write({**PERMANENT_FILES, "Checked.base": CHECKED_BASES[0], "All.base": VIEWS})
        # Trust new files at once. Otherwise they would all be read again, and hide any fault.
        self.cleanup.enter_context(patch("vaultdag.sources.files.SETTLING_NS", 0))
        self.plugins = []
        self.live = self.open().live()
        self.touched = set()  # the paths that a watcher would report to `live`

    def open(self, *, cache=True):
        return open_vault(self.vault.root, cache=cache, plugins=self.plugins)

    def teardown(self):
        self.cleanup.close()

    @initialize(files=st.dictionaries(paths, texts, min_size=3), is_reviewed=st.booleans())
    def begin(self, files, is_reviewed):
        for path, text in files.items():
            self.write(path, text)
        if is_reviewed:
            self.vault.baseline()

    @rule(path=paths, text=texts)
    def write(self, path, text):
        """Write a file and set its modification time back, as a sync service may."""
        self.vault.write({path: encode(text)})
        os.utime(self.vault.root / path, (1e9, 1e9))
        self.touched.add(path)

    @rule(old=paths, new=paths)
    def rename(self, old, new):
        with suppress(FileNotFoundError):
            (self.vault.root / old).replace(self.vault.root / new)
        self.touched |= {old, new}

    @rule(path=paths)
    def delete(self, path):
        (self.vault.root / path).unlink(missing_ok=True)
        self.touched.add(path)

    @rule(file=st.sampled_from(SETTINGS_FILES))
    def change_settings(self, file):
        path, text = file
        self.write(path, text)

    @rule(command=st.sampled_from(COMMANDS))
    def run_command(self, command):
        """Run a command that writes. It is allowed to refuse."""
        before = self.vault.everything()
        wait_for_the_clock()
        self.vault.run(*command.split(), code=...)
        after = self.vault.everything()
        self.touched |= {path for path, _ in before.items() ^ after.items()}

    @initialize(reads=st.sampled_from(PLUGIN_READS))
    def choose_plugin(self, reads):
        self.change_plugin(reads)

    @rule(reads=st.sampled_from(PLUGIN_READS))
    def change_plugin(self, reads):
        """Edit the plugin, or do without it. Commands always run without it, on the same cache."""
        file = self.vault.root.parent / "plugin.py"
        file.write_text(PLUGIN.format(reads))
        self.plugins = [file] if reads else []
        self.restart()

    @rule()
    def restart(self):
        self.live = self.open().live()

    @rule(path=paths, text=bodies)
    def type_without_saving(self, path, text):
        """Ask about unsaved text, and then discard it. That must leave no trace."""
        self.live.update(self.touched)
        self.live.overlay(path, encode(text))
        with suppress(VaultdagError):
            answers(self.live)
        self.live.overlay(path, None)

    @invariant()
    def cached_and_live_workspaces_agree_with_a_fresh_one(self):
        self.live.update(self.touched)
        self.touched = set()

        expected = answers(self.open(cache=False).live())

        assert answers(self.open()) == expected
        assert answers(self.live) == expected


TestVaults = Vaults.TestCase
TestVaults.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=12)
