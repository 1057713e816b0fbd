"""An answer changes only if something that its evaluation read has changed."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import canvas, fresh_vault

from vaultdag.queries.query import parse_filter
from vaultdag.queries.reads import list_changed_keys
from vaultdag.queries.vault import IndexedVault
from vaultdag.queries.views import Selection, cell_to_json

EXPRESSIONS = [
    "file.backlinks",
    "file.links.map(value.asFile().path)",
    "up.asFile().properties.n",
    'file("x/b.md").tags',
    'file("B").hasProperty("up")',
    'file("B").embeds',
    'file.hasLink("Pic.png")',
    'link("É") == this',
]
NOTE_TEXTS = [
    "",
    "[[A]] [[b#h]] #one",
    "[p](../pic.png) ![[x/B]] [[é]]",
    '---\nup: "[[B]]"\nn: 1\n---\n[[Other]]',
    '---\nup: "[[./A]]"\nn: 2\naliases: [Other]\n---\n#two',
    '---\nup: "[[B]]"\nn: 3\n---\n[[Other]]',
    '---\nup: "[[B]]"\nn: 1\n---\n![[A]] #one',
    '---\nup: "[[B]]"\nn: 1\n',
    "---\nn: [\n---\n[[A]]",
]
NOTES = ["A.md", "B.md", "x/A.md", "x/B.md", "e\u0301.md"]
CANVASES = [canvas({"type": "file", "file": name}) for name in ("A.md", "B.md")]
EDITS = st.one_of(
    st.tuples(st.sampled_from(NOTES), st.sampled_from([None, *NOTE_TEXTS])),
    st.tuples(st.just("pic.png"), st.sampled_from([None, ""])),
    st.tuples(st.just("C.canvas"), st.sampled_from([None, *CANVASES])),
)


def evaluate_all(index):
    """Return the value of each expression for each file, with the keys of what it read."""
    vault = IndexedVault(index)
    answers = {}
    for source in EXPRESSIONS:
        selection = Selection(parse_filter("true").add_column(source), vault, "A.md")
        for path in index.paths:
            [cell] = selection.read_row(path).cells
            answers[source, path] = (cell_to_json(cell), vault.take_reads())
    return answers


@settings(max_examples=40)
@given(st.lists(EDITS, min_size=6, max_size=15))
def test_every_changed_answer_read_something_that_changed(edits):
    with fresh_vault() as vault:
        live = vault.write({"A.md": ""}).api.live()
        before = evaluate_all(live.index)
        for path, text in edits:
            if text is None:
                (vault.root / path).unlink(missing_ok=True)
            else:
                vault.write({path: text})

            changed_keys = list_changed_keys(live.update([path]))

            after = evaluate_all(live.index)
            for question in before.keys() & after.keys():
                old_value, keys = before[question]
                new_value, _ = after[question]
                assert old_value == new_value or keys & changed_keys, question
            before = after
