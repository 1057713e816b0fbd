import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fresh_vault, needs_symlinks, reads

from vaultdag.masking.secrets import mask_secrets

KEY_BODY = "MIIEvQIBADANBgkq"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Password: open sesame please", "sesame"),
        ('"api_key": "abc123"', "abc123"),
        ("**Wifi password:** hunter2", "hunter2"),
        ("| password | hunter2 |", "hunter2"),
        ("| site | password |\n|---|---|\n| bank | hunter2 |", "hunter2"),
        ("Password (bank):\nhunter2", "hunter2"),
        ("<token>hunter2</token>, mysql --password hunter2", "hunter2"),
        ("curl -u me:hunter2 db://me:p@hunter2@host", "hunter2"),
        ("export SERVICE_TOKEN=hunter2", "hunter2"),
        ("postgres://me:hunter2@db.example.org/x", "hunter2"),
        ("Authorization: Bearer abcdefgh12345", "abcdefgh12345"),
        ("use ghp_" + "a1" * 18, "a1a1a1"),
        ("AKIA" + "Q" * 16, "QQQQ"),
        ("x " + "aB3dE9fGh1" * 4, "aB3dE9"),
        (f"+-----BEGIN PRIVATE KEY-----\n+{KEY_BODY}\n+-----END PRIVATE KEY-----", KEY_BODY),
    ],
    ids=range(15),
)
def test_secrets_are_masked_and_lines_stay(text, secret):
    masked = mask_secrets(text)

    assert secret not in masked
    assert masked.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "The pass was closed.",
        "Projects/2031/Meeting-Notes-About-The-Spring-Plan",
        "compass: north",
        "Ski pass: 40",
        "Price per token: 3",
        "See [[Token: design]].",
    ],
)
def test_prose_paths_and_everyday_words_are_left_alone(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize("out", ["../r.html", "../r.md"])
@needs_symlinks
def test_a_report_leaks_neither_secrets_nor_files_outside(vault, out):
    vault.write({"../Diary.md": "old", "A.md": "old", "N.md": reads("[[Diary]]", "[[A]]")})
    (vault.root / "Diary.md").symlink_to("../Diary.md")
    vault.baseline()

    vault.write({"../Diary.md": "confession [[admission]]", "A.md": "visible\ntoken: hunter2"})
    vault.run("report", "--out", out)
    # The style sheet has a `: visible` of its own.
    quoted = re.findall("confession|admission|hunter2|(?<!: )visible", vault.read(out))
    assert quoted == ["visible"]

    vault.write({"../Diary.md": "secret thoughts"}).baseline()
    vault.delete("Diary.md")
    vault.run("report", "--out", out)
    assert "thoughts" not in vault.read(out)


# Ways to list secrets: the text above them, the template of one, and the text below them.
SECRET_LISTS = [
    ("| Site | Password |\n|---|---|\n", "| site | {} |\n", ""),
    ("Site | API key\n--- | ---\n", "site | {}\n", ""),
    ("site,password,user\n", "site,{},me\n", ""),
    ("Passwords:\n", "- {}\n", ""),
    ("-----BEGIN PRIVATE KEY-----\n", "{}\n", "-----END PRIVATE KEY-----\n"),
    ("", "password:\n  {}\n", ""),
]


@given(
    st.sampled_from(SECRET_LISTS),
    st.integers(1, 12),
    st.integers(0, 11),
    st.sampled_from(["../r.md", "../r.html"]),
)
@settings(max_examples=25)
def test_no_masked_value_is_in_a_report_wherever_the_hunk_starts(shape, row_count, changed, out):
    header, row_template, footer = shape

    def list_secrets(changed_value):
        values = [f"hush{row}" for row in range(row_count)]
        values[changed % row_count] = changed_value
        rows = "".join(row_template.format(value) for value in values)
        return f"Intro\n\n{header}{rows}{footer}"

    with fresh_vault() as vault:
        vault.write({"S.md": list_secrets("hushold"), "R.md": reads("[[S]]")}).baseline()
        vault.write({"S.md": list_secrets("hushnew")})

        vault.run("report", "--out", out)

        report = vault.read(out)
        assert "hush" not in report
        assert "(changed)" in report
