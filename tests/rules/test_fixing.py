"""What `--fix` changes, and what it only suggests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MARKERS, canvas, fresh_vault, reads

from vaultdag.errors import RefusedError

TARGETS = {
    "raw/Big Kiln.md": "---\naliases: [Oven, Hot]\n---\n# Door",
    "Sun.md": "---\naliases: Hot\n---",
    "art/pot.png": "",
    "a/Log.md": "",
    "b/Log.md": "",
}


def unchanged(text):
    return text, text


# Lines of a note's body, before and after fixing.
LINES = [
    ("[[Oven#Door]]", "[[Big Kiln#Door|Oven]]"),
    ("[[oven|it]]", "[[Big Kiln|it]]"),
    ("[it](Oven.md)", "[it](Big%20Kiln.md)"),
    unchanged("[[Hot]] [[old/Log]] [[Big Kilm]] `[[Oven]]` %% [[Oven]] %%"),
]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *LINES,
        ("---\nup: [[Oven]] # why\n---", '---\nup: "[[Big Kiln|Oven]]" # why\n---'),
        ("---\ninputs: ['[[Oven]]']\n---", "---\ninputs: ['[[Big Kiln|Oven]]']\n---"),
        unchanged("---\r\nindex-of: art\r\n---\r\n"),
        (
            "---\r\nindex-of: [a, raw]\r\n---\r\nText",
            "---\r\nindex-of: [a, raw]\r\n---\r\nText\r\n\r\n- [[a/Log]]\r\n- [[Big Kiln]]\r\n",
        ),
        (
            "---\nindex-of: raw/\n---\n* [[Oven]]\n",
            "---\nindex-of: raw/\n---\n* [[Big Kiln|Oven]]\n",
        ),
        unchanged("---\nindex-of: raw/\n---\n```\nnever closed\n"),
    ],
)
def test_only_what_has_one_right_answer_is_fixed(vault, before, after):
    vault.write(TARGETS | {"N.md": before})

    vault.api.fix()

    assert vault.read("N.md") == after


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_path_is_fixed_once_git_knows_where_its_file_went(vault, is_committed):
    board = canvas({"type": "file", "file": "old/pot.png"})
    note = '![[old/pot.png|200]] ![a](./old/pot.png "t")'
    vault.write({"old/pot.png": "clay", "B.canvas": board, "N.md": note}).commit()
    vault.rename("old", "art")
    if is_committed:
        vault.commit()

    vault.api.fix()

    assert vault.read("B.canvas") == board.replace("old/", "art/")
    assert vault.read("N.md") == note.replace("old/", "art/")


def test_a_link_is_fixed_once_the_ledger_knows_where_its_note_went(vault):
    vault.write({"Tide.md": "low", "Plan.md": reads("[[Tide]]")}).baseline()
    vault.rename("Tide.md", "Sea.md")
    vault.write({"Plan.md": reads("[[Sea]]"), "N.md": "[[Tide]]"})

    vault.api.fix()

    assert vault.read("N.md") == "[[Sea]]"


def test_another_clients_contract_is_only_a_suggestion(vault):
    note = reads("[[Acme/Contract]]", body="[[Acme/Contract]]")
    vault.write({"Acme/Contract.md": "one", "N.md": note}).commit()
    vault.delete("Acme/Contract.md")
    vault.write({"Beta/Contract.md": "two"}).commit()

    result = vault.api.fix()

    assert result.count == 0


@given(
    lines=st.lists(st.sampled_from([*LINES, unchanged("é  🙂\t"), unchanged("")])),
    newline=st.sampled_from(["\n", "\r\n"]),
    byte_order_mark=st.sampled_from(["", "\ufeff"]),
)
def test_a_fix_changes_no_other_byte_converges_and_undoes(lines, newline, byte_order_mark):
    before = byte_order_mark + newline.join(line for line, _ in lines)
    after = byte_order_mark + newline.join(line for _, line in lines)
    with fresh_vault() as vault:
        vault.write(TARGETS | {"N.md": before, "Map.md": MARKERS})
        original = vault.everything()

        dry_run = vault.api.fix(dry_run=True)
        assert dry_run.count > 0
        assert vault.everything() == original

        vault.api.fix()
        assert vault.read("N.md") == after

        second_run = vault.api.fix()
        assert second_run.count == 0

        vault.api.undo()
        assert vault.everything() == original


def test_a_suggestion_is_applied_only_to_the_text_that_it_was_made_for(vault):
    vault.write(TARGETS | {"N.md": "[[Big Kilm]]"})
    [finding] = vault.api.lint(select=["broken-link"]).findings
    [title] = vault.api.list_fixes(finding)

    vault.write({"N.md": "new [[Big Kilm]]"})
    with pytest.raises(RefusedError):
        vault.api.apply_fix(finding, title)

    vault.write({"N.md": "[[Big Kilm]]"})
    vault.api.apply_fix(finding, title)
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

    result = vault.api.fix()

    assert result.count == 0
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

    assert vault.read("C.md") == "[[B#Use Kiln Oven]]"
    assert vault.faults() == []


def test_an_index_takes_awkward_names(vault):
    names = ["N/a.md", "N/x [1].md", "N/[2] y.md", "N/paper.pdf.md", "paper.pdf"]
    vault.write({"I.md": "---\nindex-of: N/\n---\n", **dict.fromkeys(names, "")})

    result = vault.api.fix()

    assert result.count == 4
    assert vault.faults() == []


def test_a_fix_that_would_not_work_is_named(vault):
    vault.write({"I.md": "---\nindex-of: N/\n---\n```\n", "N/a.md": ""})

    err = vault.run("lint", "--fix").err

    assert "Left I.md" in err
    assert vault.read("I.md").endswith("```\n")
