"""Views and the `retired` filter that are kept up to date, against those worked out afresh."""

import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from support import fresh_vault, reads

from vaultdag import Workspace

NOTES = ["A.md", "B.md", "x/A.md", "x/C.md", "Reader.md"]
VIEWS = [
    "filters: n > 0\n    order: [n]",
    "filters: file.hasLink(this.file)\n    order: [n]",
    "filters: n == this.n",
    "filters: up.asFile().properties.n > 0",
    'filters: file.hasLink("A")',
    'filters: up == link("A")\n    order: [up]',
    "filters: file.backlinks.length > 0\n    order: [file.backlinks]",
    "filters: {and: [up.asFile().properties.n > 0, n < 2, n != this.n]}",
    "filters: {and: [n > 0, formula.above > 0, file.backlinks.length > 0]}",
    "limit: 1\n    sort: [{property: formula.above, direction: DESC}]",
    "order: [formula.above]",
    "filters: today() > n",
    "filters: plugin()",
]
BASES = [
    f"formulas:\n  above: up.asFile().properties.n\nviews:\n  - name: V\n    {view}\n"
    for view in VIEWS
]
SETTINGS = ["", "retired = 'n == 2'", "retired = 'up.asFile().properties.n == 1'"]


@st.composite
def notes(draw):
    extra = f'n: {draw(st.integers(0, 2))}\nup: "[[{draw(st.sampled_from("ABC"))}]]"\n'
    entries = draw(st.sampled_from([[], ["[[All.base#V]]"]]))
    body = draw(st.sampled_from(["", "[[A]]", "[[Reader]] [[C]]"]))
    return reads(*entries, body=body, extra=extra)


edits = st.one_of(
    st.tuples(st.sampled_from(NOTES), notes() | st.none()),
    st.tuples(st.sampled_from(NOTES), notes()),
    st.tuples(st.just("All.base"), st.sampled_from(BASES)),
)


def describe(workspace):
    """Return each note's state, with the diffs of its causes."""
    return {
        item.path: (item.state, [cause.diff for cause in workspace.why(item.path).entry.causes])
        for item in workspace.stale().nodes
    }


@settings(max_examples=settings().max_examples // 2)
@given(
    files=st.fixed_dictionaries(dict.fromkeys(NOTES, notes())),
    base=st.sampled_from(BASES[:-1]),
    setting=st.sampled_from(SETTINGS),
    steps=st.lists(edits, min_size=1, max_size=5),
)
def test_stored_rows_equal_fresh_ones_after_any_edit(files, base, setting, steps):
    # Trust new files at once. Otherwise they would all be read again, and hide any fault.
    with fresh_vault() as vault, patch("vaultdag.sources.files.SETTLING_NS", 0):
        vault.write({**files, "All.base": base, "vaultdag.toml": setting}).baseline()
        live = vault.api.live()
        live.stale()
        for path, text in steps:
            if text is None:
                (vault.root / path).unlink(missing_ok=True)
            else:
                vault.write({path: text})

            live.update([path])

            assert describe(live) == describe(Workspace(vault.root, cache=False).live())


def test_views_that_begin_alike_keep_their_own_rows_and_all_follow_an_edit(vault):
    def base(formula):
        return (
            f"formulas: {{f: {formula}}}\nfilters: up.asFile().properties.n > 0\nviews:\n"
            "  - {name: One, filters: n == 1}\n"
            "  - {name: Two, filters: n == 2}\n"
            "  - {name: Formula, filters: formula.f}\n"
        )

    views = ["X.base#One", "X.base#Two", "X.base#Formula", "Y.base#Formula"]
    vault.write({f"Reader {number}.md": reads(f"[[{view}]]") for number, view in enumerate(views)})
    vault.write({f"Row {n}.md": f'---\nn: {n}\nup: "[[Top]]"\n---\n' for n in (1, 2)})
    vault.write({"X.base": base("n == 1"), "Y.base": base("n == 2"), "Top.md": "---\nn: 0\n---\n"})
    vault.baseline()
    live = vault.api.live()
    live.stale()

    vault.write({"Top.md": "---\nn: 1\n---\n"})
    live.update(["Top.md"])

    for workspace in (live, Workspace(vault.root, cache=False)):
        diffs = [workspace.why(f"Reader {number}").entry.causes[0].diff for number in range(4)]
        assert [re.findall(r"Row (\d)", diff) for diff in diffs] == [["1"], ["2"], ["1"], ["2"]]
