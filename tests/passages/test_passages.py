"""Which lines of a stale note are pointed at."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import reads

from vaultdag.passages.blocks import split_markdown

FILLER = "".join(f"Paragraph {letter} says nothing of note.\n\n" for letter in "bcdefg")
PRICE = "Stoneware clay costs {} a bag.\n".format
BUDGET = "We budget 17.5 for each bag of stoneware."


def change(vault, old, new, body, *, entry="[[S]]", source="S.md", extra=""):
    """Review a note against a source's old text, and then change the source."""
    vault.write({source: old, "N.md": reads(entry, body=body, extra=extra)}).baseline()
    vault.write({source: new})


def texts(vault):
    return [passage.text for passage in vault.api.why("N").passages]


def test_a_passage_has_its_lines_its_input_and_the_shared_words(vault):
    change(vault, PRICE(17.5), PRICE(21), f"Nothing yet.\n\n{BUDGET}\nThat will do.\n\n{FILLER}")

    [passage] = vault.api.why("N").passages

    assert (passage.line, passage.end_line, passage.input) == (6, 7, "S")
    assert passage.shared[0] == "17.5"
    marked = [passage.text[start:end] for start, end in passage.find_shared_spans()]
    assert marked == ["17.5", "bag", "stoneware"]


def test_a_note_that_shares_nothing_has_no_passage_and_is_still_stale(vault):
    change(vault, PRICE(17.5), PRICE(21), FILLER)

    explanation = vault.api.why("N")

    assert (explanation.entry.state, explanation.passages) == ("stale", ())


def test_a_word_that_every_note_has_points_at_nothing(vault):
    vault.write({f"{name}.md": f"This is the {name}.\n" for name in ("wheel", "shelf", "door")})
    change(vault, "Old.\n", "Old.\n\nMind the glaze.\n", "Sweep the floor.")

    assert texts(vault) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- mugs\n- clay at 17.5\n  a sack\n- plates", "- clay at 17.5\n  a sack"),
        ("1. buy\n   - clay at 17.5\n   - slip\n2. fire", "   - clay at 17.5"),
        ("- clay at 17.5\n  - slip", "- clay at 17.5"),
        ("| What | Cost |\n|---|---|\n| slip | 3 |\n| clay | 17.5 |", "| clay | 17.5 |"),
        ("Sums:\n```\nx = 17.5\n\ny = 2\n```\nDone.", "```\nx = 17.5\n\ny = 2\n```"),
        ("> [!note]\n> Mugs.\n>\n> It is 17.5.\n>\n> Plates.", "> It is 17.5."),
        ("# Costs\nIt is 17.5.\n## Rest\nMugs.", "It is 17.5."),
        ("## Paying 17.5\n\nMugs.", "## Paying 17.5"),
        ("Mugs.[^1]\n\n[^1]: It is 17.5.", "[^1]: It is 17.5."),
    ],
)
def test_a_passage_is_the_smallest_block(vault, body, expected):
    change(vault, PRICE(17.5), PRICE(21), body)

    assert texts(vault) == [expected]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_change_nothing(vault, newline):
    note = reads("[[S]]", body=f"{FILLER}{BUDGET}\nThat will do.", extra="price: 17.5\n")
    vault.write({"S.md": PRICE(17.5), "A.md": note, "B.md": "\ufeff" + note.replace("\n", newline)})
    vault.baseline().write({"S.md": PRICE(21)})

    plain, other = vault.api.why("A").entry, vault.api.why("B").entry

    assert len(plain.passages) == 2
    assert (other.passages, other.relevance) == (plain.passages, plain.relevance)


@pytest.mark.parametrize(
    ("entry", "source", "text"),
    [
        ("[[S#Clay]]", "S.md", "# Glaze\n\nTin.\n\n# Clay\n\nIt costs {}.\n"),
        ("[[S#^cost]]", "S.md", "Tin.\n\nIt costs {}. ^cost\n"),
        ("prices/*.md", "prices/S.md", "It costs {}.\n"),
        ("prices/", "prices/S.txt", "It costs {}.\r\n"),
        ("S.csv", "S.csv", "clay,3,{},9\n"),
        ("[[S]]", "S.md", "---\ncost: {}\n---\nTin.\n"),
    ],
)
def test_every_kind_of_input_gives_a_passage(vault, entry, source, text):
    change(vault, text.format(17.5), text.format(21), FILLER + BUDGET, entry=entry, source=source)

    assert texts(vault) == [BUDGET]


@pytest.mark.parametrize("entry", ["[[in/S]]", "[[in/S#Clay]]", "in/"])
@pytest.mark.parametrize("is_added", [True, False])
def test_an_input_that_is_added_or_no_longer_listed_gives_a_passage(vault, entry, is_added):
    notes = [reads("[[T]]", entry, body=FILLER + BUDGET), reads("[[T]]", body=FILLER + BUDGET)]
    before, after = reversed(notes) if is_added else notes
    vault.write({"in/S.md": f"# Clay\n\n{PRICE(17.5)}", "T.md": "Tin.\n", "N.md": before})
    vault.baseline().write({"N.md": after})

    assert texts(vault) == [BUDGET]


def test_a_deleted_input_gives_a_passage(vault):
    vault.write({"S.md": PRICE(17.5), "N.md": reads("[[S]]", body=FILLER + BUDGET)}).baseline()

    vault.delete("S.md")

    assert texts(vault) == [BUDGET]


def test_a_property_is_a_passage_only_if_it_states_what_was_removed(vault):
    extra = "summary: stoneware clay by the bag\nprice: 17.5\nupdated: 17.5\n"
    change(vault, PRICE(17.5), PRICE(21), FILLER, extra=extra)

    [passage] = vault.api.why("N").passages

    assert (passage.line, passage.text) == (4, "price: 17.5")


def test_an_ignored_section_has_no_passages(vault):
    vault.write({"vaultdag.toml": 'ignore-sections = ["Log"]\n'})
    change(vault, PRICE(17.5), PRICE(21), f"## Log\n\nPaid 17.5.\n\n## Plan\n\n{BUDGET}")

    assert texts(vault) == [BUDGET]


@pytest.mark.parametrize(
    ("old", "new", "right", "wrong"),
    [
        (
            "Ask Imogen about firing times.",
            "Ask Rafael about firing times.",
            "Imogen has the key.",
            "Ask about firing.",
        ),
        (
            "Cone 10 suits porcelain mugs.",
            "Cone 6 suits porcelain mugs.",
            "We fire to 10.",
            "Porcelain mugs sell.",
        ),
    ],
)
def test_a_removed_name_or_number_outweighs_other_words(vault, old, new, right, wrong):
    change(vault, f"{old}\n", f"{new}\n", f"{wrong}\n\n{right}")

    assert texts(vault)[0] == right


@pytest.mark.parametrize(
    ("added", "right", "wrong", "shared"),
    [
        ("釉料的配方需要长石。", "我们向供应商购买长石。", "窑炉每周一点火。", "长石"),
        (
            "A vitrificação exige calor.",
            "Falta testar a VITRIFICAÇÃO.",
            "O forno é novo.",
            "VITRIFICAÇÃO",
        ),
        ("Глазурь содержит кобальт.", "Кобальт дорог.", "Печь новая.", "Кобальт"),
        ("मिट्टी महँगी है।", "हमें मिट्टी चाहिए।", "भट्ठी नई थी।", "मिट्टी"),
        ("유약에 장석을 넣는다.", "장석 주문.", "가마 점검.", "장석"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_are_found_in_any_script(vault, added, right, wrong, shared, form):
    body = unicodedata.normalize(form, f"{wrong}\n\n{right}")
    change(vault, "1\n", f"1\n\n{added}\n", body)

    [passage] = vault.api.why("N").passages

    assert unicodedata.normalize("NFC", passage.text) == right
    assert unicodedata.normalize("NFC", passage.shared[0]) == shared
    assert passage.find_shared_spans()


def test_a_budget_drops_passages_that_do_not_fit_and_says_so(vault):
    change(vault, PRICE(17.5), PRICE(21), BUDGET + " And so on." * 200)

    explanation = vault.api.why("N", budget=300)

    assert explanation.passages == ()
    assert explanation.trimmed == ("1 passage, from line 4",)


PIECES = [
    "a",
    "é b",
    "\n",
    "\n\n",
    "- ",
    "  ",
    "> ",
    "```",
    "# ",
    "|",
    "|---|",
    "<p>",
    "[x]: y",
    "===",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_each_line_with_words_is_in_exactly_one_block(text):
    lines = text.split("\n")

    blocks = split_markdown(text)

    covered = [number for block in blocks for number in range(block.start, block.end)]
    assert covered == sorted(set(covered))
    assert {n for n, line in enumerate(lines) if any(map(str.isalnum, line))} <= set(covered)
    assert all(block.text == "\n".join(lines[block.start : block.end]) for block in blocks)


def test_a_long_passage_is_cut_to_where_most_of_the_shared_words_are(vault):
    filler = "This line is about other matters entirely.\n" * 8
    body = f"Verona is far.\n{filler}The saffron costs 40 florins at Verona.\n"
    vault.write({"S.md": "Prices\n\nBuy saffron for 40 florins at Verona.\n"})
    vault.write({"R.md": reads("[[S]]", body=body)}).baseline()
    vault.write({"S.md": "Prices\n"})

    printed = vault.run("why", "R").out

    assert "The saffron costs 40 florins at Verona." in printed


@pytest.mark.parametrize(
    ("added", "body"),
    [
        ("Mind the glaze, which is on the shelf.", "Sweep the floor, which is in the shed."),
        ("É preciso esperar até que seque.", "É para varrer até que brilhe."),
        ("我们的打印机是新的。", "我们的前台是五楼。"),
    ],
)
def test_common_words_point_at_nothing_in_a_vault_of_two_notes(vault, added, body):
    change(vault, "1\n", f"1\n\n{added}\n", body)

    assert texts(vault) == []


@pytest.mark.parametrize(("in_source", "in_note"), [("４００", "400"), ("400", "４００")])
def test_a_figure_is_the_same_in_wide_digits(vault, in_source, in_note):
    source = "住宿不超过{}元，餐费每天80元。\n".format
    change(vault, source(in_source), source(500), f"吃饭每天80元。\n\n酒店请订{in_note}以内的。")

    best = vault.api.why("N").passages[0]

    assert best.shared == (in_note,)
    assert [best.text[start:end] for start, end in best.find_shared_spans()] == [in_note]
