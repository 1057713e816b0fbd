import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MARKERS, canvas, fresh_vault, reads

from vaultdag.errors import RefusedError

TARGETS = {
    "raw/Big Kiln.md": "---\naliases: [Oven, Hot]\n---\n# Door",
    "Sun.md": "---\naliases: Hot\n---",
    **dict.fromkeys(["art/pot.png", "a/Log.md", "b/Log.md"], ""),
}
FIXES = [
    ("[[Oven#Door]]", "[[Big Kiln#Door|Oven]]"),
    ("[[oven|it]]", "[[Big Kiln|it]]"),
    ("[it](Oven.md)", "[it](Big%20Kiln.md)"),
    ("[[Hot]] [[old/Log]] [[Big Kilm]] `[[Oven]]` %% [[Oven]] %%",) * 2,
]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *FIXES,
        ("---\nup: [[Oven]] # why\n---", '---\nup: "[[Big Kiln|Oven]]" # why\n---'),
        ("---\ninputs: ['[[Oven]]']\n---", "---\ninputs: ['[[Big Kiln|Oven]]']\n---"),
        ("---\r\nindex-of: art\r\n---\r\n",) * 2,
        (
            "---\r\nindex-of: [a, raw]\r\n---\r\nText",
            "---\r\nindex-of: [a, raw]\r\n---\r\nText\r\n\r\n- [[a/Log]]\r\n- [[Big Kiln]]\r\n",
        ),
        (
            "---\nindex-of: raw/\n---\n* [[Oven]]\n",
            "---\nindex-of: raw/\n---\n* [[Big Kiln|Oven]]\n",
        ),
        ("---\nindex-of: raw/\n---\n```\nnever closed\n",) * 2,
    ],
)
def test_only_what_has_one_right_answer_is_fixed(vault, before, after):
    vault.write(TARGETS | {"N.md": before}).api.fix()
    assert vault.read("N.md") == after


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_path_is_fixed_once_git_knows_where_its_file_went(vault, is_committed):
    card, note = (
        canvas({"type": "file", "file": "old/pot.png"}),
        '![[old/pot.png|200]] ![a](./old/pot.png "t")',
    )
    vault.write({"old/pot.png": "clay", "B.canvas": card, "N.md": note}).commit().rename(
        "old", "art"
    )
    (vault.commit() if is_committed else vault).api.fix()
    assert [vault.read("B.canvas"), vault.read("N.md")] == [
        text.replace("old/", "art/") for text in (card, note)
    ]


def test_a_link_is_fixed_once_the_ledger_knows_where_its_note_went(vault):
    vault.write({"Tide.md": "low", "Plan.md": reads("[[Tide]]")}).baseline().rename(
        "Tide.md", "Sea.md"
    )
    vault.write({"Plan.md": reads("[[Sea]]"), "N.md": "[[Tide]]"}).api.fix()
    assert vault.read("N.md") == "[[Sea]]"


def test_another_clients_contract_is_only_a_suggestion(vault):
    note = reads("[[Acme/Contract]]", body="[[Acme/Contract]]")
    vault.write({"Acme/Contract.md": "one", "N.md": note}).commit().delete("Acme/Contract.md")
    assert vault.write({"Beta/Contract.md": "two"}).commit().api.fix().count == 0


@given(
    st.lists(st.sampled_from([*FIXES, ("é  🙂\t",) * 2, ("",) * 2])),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_a_fix_changes_no_other_byte_converges_and_undoes(lines, ending, has_mark):
    with fresh_vault() as vault:
        before, after = (
            "\ufeff" * has_mark + ending.join(line[side] for line in lines) for side in (0, 1)
        )
        original = vault.write(TARGETS | {"N.md": before, "Map.md": MARKERS}).everything()
        assert vault.api.fix(dry_run=True).count > 0
        assert vault.everything() == original
        vault.api.fix()
        assert (vault.read("N.md"), vault.api.fix().count) == (after, 0)
        vault.api.undo()
        assert vault.everything() == original


def test_a_suggestion_is_applied_only_to_the_text_that_it_was_made_for(vault):
    [finding] = (
        vault.write(TARGETS | {"N.md": "[[Big Kilm]]"}).api.lint(select=["broken-link"]).findings
    )
    [title] = vault.api.remedies(finding)
    with pytest.raises(RefusedError):
        vault.write({"N.md": "new [[Big Kilm]]"}).api.mend(finding, title)
    vault.write({"N.md": "[[Big Kilm]]"}).api.mend(finding, title)
    assert vault.read("N.md") == "[[Big Kiln]]"


@pytest.mark.parametrize(
    "link",
    [
        "[a](www.example.org/pricing)",
        "[a](example.org/x/Pricing.md)",
        "[a](../../other/Pricing.md)",
        "[a](/Users/me/Pricing.md)",
        "[[2031/Pricing]]",
        "[[Alpha/README]]",
    ],
)
def test_a_namesake_is_no_moved_file(vault, link):
    vault.write({"2030/Pricing.md": "", "README.md": "", "N.md": link})
    assert vault.api.fix().count == 0
    assert vault.read("N.md") == link


def test_links_follow_a_heading_that_is_fixed(vault):
    vault.write(
        {
            "Kiln.md": "---\naliases: Oven\n---\n",
            "B.md": "## Use [[Oven]]\n",
            "C.md": "[[B#Use Oven]]",
        }
    )
    vault.api.fix()
    assert (vault.read("C.md"), vault.faults()) == ("[[B#Use Kiln Oven]]", [])


def test_an_index_takes_awkward_names(vault):
    names = ["N/a.md", "N/x [1].md", "N/[2] y.md", "N/paper.pdf.md", "paper.pdf"]
    vault.write({"I.md": "---\nindex-of: N/\n---\n", **dict.fromkeys(names, "")})
    assert (vault.api.fix().count, vault.faults()) == (4, [])


def test_a_fix_that_would_not_work_is_named(vault):
    vault.write({"I.md": "---\nindex-of: N/\n---\n```\n", "N/a.md": ""})
    assert "Left I.md" in vault.run("lint", "--fix").err
    assert vault.read("I.md").endswith("```\n")
