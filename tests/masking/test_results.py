import asyncio
import shutil
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client
from support import fresh_vault, needs_modes, needs_symlinks, reads

from vaultdag.masking.results import Masker
from vaultdag.mcp.server import build_server
from vaultdag.sources.local_folders import state_folder_of

CHECKLIST = f"Reviews/Checklist {date.today():%Y-%m}.md"
CONFIG = {"vaultdag.toml": 'checklist = "Reviews"'}


async def ask_mcp(vault):
    async with Client(build_server(vault.api, allow_review=False)) as client:
        results = [
            await client.call_tool("lint", {}),
            await client.call_tool("stale", {}),
            await client.call_tool("why", {"note": "R"}),
        ]
    assert not any(result.is_error for result in results)
    return "".join(result.model_dump_json() for result in results)


def collect_all_output(vault):
    """Return everything about a vault that is meant to leave the machine, in small letters."""
    mail = vault.run("nightly", ".", "--report", "../r.md", code=1).out
    vault.run("report", "--out", "../r.html")
    files = [vault.read(name) for name in ("../r.md", "../r.html", CHECKLIST)]
    return "\n".join([mail, *files, asyncio.run(ask_mcp(vault))]).lower()


LABELS = ["password", "Wi-Fi Passphrase", "PIN", "API key", "recovery code", "DB_PWD"]
LAYOUTS = [
    "{label}: {value} ^b",
    "{label} for [[R]] - {value} ^b",
    "- **{label}** {value} ^b",
    "{label}:\n\n{value} ^b",
    "{label}:\n- first\n- {value} ^b",
    "> {label}\n> {value}\n\n^b",
    "{label}:\n\n```\none\n\n{value}\n```\n\n^b",
    "### {label}\n\n{value} ^b",
    "| Site | {label} |\n|---|---|\n| bank | {value} |\n\n^b",
]
VALUES = ["{}", "[[{}]]", "![[{}.png]]", "[[R#{}]]", "#{0} #{0}s", "`{}`", "*{}"]


@given(
    label=st.sampled_from(LABELS),
    layout=st.sampled_from(LAYOUTS),
    value=st.sampled_from(VALUES),
    entry=st.sampled_from(["[[S]]", "[[S#Part]]", "[[S#^b]]", "d/"]),
    edit=st.sampled_from(["value", "deletion"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
@settings(max_examples=15)
def test_a_secret_after_a_strong_label_never_leaves(label, layout, value, entry, edit, newline):
    def write_source(secret):
        block = layout.format(label=label, value=value.format(secret))
        return f"Intro\n\n## Part\n\n{block}\n".replace("\n", newline)

    with fresh_vault() as vault:
        reader = reads(entry, body="To get in, type hushold and wait.")
        vault.write(CONFIG | {"d/S.md": write_source("hushold"), "R.md": reader}).baseline()
        vault.write({"d/S.md": write_source("hushnew") if edit == "value" else "Intro\n"})

        output = collect_all_output(vault)

        assert "•••" in output
        assert "hush" not in output


@pytest.mark.parametrize(
    "line",
    [
        "password: *hush",
        "password: !hush!x y",
        "password: [[hush]]",
        'password: "[[hush]]"',
        'password:\n  - "[[hush]]"',
        "inputs: [https://me:hush@example.org, 'password: hush']",
    ],
)
def test_a_finding_does_not_quote_a_secret_property(vault, line):
    vault.write(CONFIG | {"S.md": "one", "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "two", "Keys.md": f"---\ntitle: é\n{line}\n---\n[[Elsewhere]]\n"})

    output = collect_all_output(vault)

    assert "hush" not in output
    assert "elsewhere" in output


def test_names_of_files_are_not_masked(vault):
    picture = "0123456789abcdef" * 2
    vault.write(CONFIG | {"Passwords/Bank.md": "one", "R.md": reads("[[Bank]]")}).baseline()
    vault.write({"Passwords/Bank.md": "two", "N.md": f"![[{picture}.png]]"})

    output = collect_all_output(vault)

    assert "•••" not in output
    assert picture in output


@pytest.mark.parametrize("texts", ["snapshots", "git"])
def test_a_block_stays_masked_when_its_label_goes_in_the_same_edit(vault, texts):
    vault.write(CONFIG | {"S.md": "## Password\n\nhushold ^b\n", "R.md": reads("[[S#^b]]")})
    vault.baseline().commit()
    vault.write({"S.md": "## Moved\n\nask Ann ^b\n"})
    if texts == "git":
        shutil.rmtree(state_folder_of(str(vault.root)))

    output = collect_all_output(vault)

    assert "hush" not in output
    assert "ask ann" in output


@pytest.mark.parametrize(
    "secret", ["hunter2-Xy!", "sourdough", "4711", "open sesame quick", "芝麻开门"]
)
def test_a_value_that_is_masked_in_the_change_is_masked_in_the_passage(vault, secret):
    reader = reads("[[S]]", body=f"Type {secret} at the kiln gate.")
    vault.write({"S.md": f"The kiln gate.\nPassword: {secret}\n", "R.md": reader}).baseline()
    vault.write({"S.md": "The kiln gate is locked.\nPassword: other\n"})
    pinned = vault.api.pinned()

    [passage] = Masker(pinned.index).mask_explanation(pinned.why("R")).passages

    assert passage.text.replace("••• ", "").replace("•••! ", "") == "Type at the kiln gate."
    assert all(phrase in "the kiln gate" for phrase in passage.shared)


def test_a_passage_is_masked_for_an_input_that_is_no_longer_listed(vault):
    body = "Type hush at the kiln gate."
    sources = {"S.md": "The kiln gate.\nPassword: hush\n", "T.md": "other"}
    vault.write(CONFIG | sources | {"R.md": reads("[[S]]", "[[T]]", body=body)}).baseline()
    vault.write({"R.md": reads("[[T]]", body=body)})

    output = collect_all_output(vault)

    assert "type ••• at" in output
    assert "hush" not in output


def test_a_passage_is_masked_by_a_label_above_it_in_its_own_note(vault):
    reader = reads("[[S]]", body="## Password\n\nkiln gate hush")
    vault.write(CONFIG | {"S.md": "one", "R.md": reader}).baseline()
    vault.write({"S.md": "kiln gate"})

    assert "hush" not in collect_all_output(vault)


@pytest.mark.parametrize(
    ("path", "ignore_file"),
    [
        (".env", {}),
        ("conf/local.yml", {".gitignore": "conf/\n"}),
        ("conf/Diary.md", {"conf/.gitignore": "/Diary.md\r\n"}),
        ("local.yml", {"../.git/info/exclude": "*.yml\n", "../.git/HEAD": ""}),
    ],
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_no_note_quotes_a_file_that_is_kept_out_of_git(vault, path, ignore_file, is_deleted):
    vault.write(CONFIG | ignore_file | {path: "hushold\n", "R.md": reads(path)}).baseline()
    if is_deleted:
        vault.delete(path)
    else:
        vault.write({path: "hushnew\n"})

    vault.run("nightly", ".", "--report", "Health.md", code=1)

    for note in (CHECKLIST, "Health.md"):
        assert "hush" not in vault.read(note)
        assert "kept out of git" in vault.read(note)


@needs_modes
@pytest.mark.parametrize(
    ("path", "mode", "is_private"),
    [("d/S.md", 0o600, True), ("d", 0o700, True), ("d/S.md", 0o644, False)],
)
def test_a_checklist_that_quotes_a_private_note_is_private(vault, path, mode, is_private):
    listed = {CHECKLIST: "---\nvaultdag-checklist: true\n---\n"}
    vault.write(CONFIG | listed | {"d/S.md": "one", "R.md": reads("[[S]]")}).baseline()
    vault.write({"d/S.md": "two"})
    (vault.root / CHECKLIST).chmod(0o644)
    (vault.root / path).chmod(mode)

    vault.run("checklist")

    assert (vault.root / CHECKLIST).stat().st_mode & 0o777 == (0o600 if is_private else 0o644)


@pytest.mark.parametrize(
    ("path", "entry"),
    [
        (".env", ".env"),
        (".env", ".env#L1"),
        ("conf/.env.local", "conf/.env*"),
        ("conf/Prod.ENV", "conf/"),
    ],
)
def test_the_values_of_a_dotenv_file_are_masked_and_its_names_are_shown(vault, path, entry):
    vault.write(CONFIG | {path: "FOO=hushold\n", "R.md": reads(entry, body="FOO is hushold.")})
    vault.baseline().write({path: "FOO=hushnew\n"})

    output = collect_all_output(vault)

    assert "+foo=••• (changed)" in output
    assert "hush" not in output


@needs_symlinks
def test_the_values_of_a_dotenv_file_are_masked_behind_a_symlink(vault):
    vault.write(CONFIG | {".env": "FOO=hushold\n", "R.md": reads("link.txt")})
    (vault.root / "link.txt").symlink_to(".env")
    vault.baseline().write({".env": "FOO=hushnew\n"})

    output = collect_all_output(vault)

    assert "+foo=••• (changed)" in output
    assert "hush" not in output


@pytest.mark.parametrize("entry", ["C#/*.env", "C#/prod.env"])
@pytest.mark.parametrize("is_unlisted", [False, True])
def test_a_hash_in_a_folders_name_does_not_unmask_a_dotenv_file(vault, entry, is_unlisted):
    values = "HOST=plainvalue\n\n# Database\nDB_NAME=bluevalue\n"
    vault.write(CONFIG | {"C#/prod.env": values, "S.md": "s"})
    vault.write({"R.md": reads("[[S]]", entry, body="The database is bluevalue.")}).baseline()
    if is_unlisted:
        vault.write({"R.md": reads("[[S]]", body="The database is bluevalue.")})
    else:
        vault.write({"C#/prod.env": ""})

    output = collect_all_output(vault)

    assert "prod.env" in output or "*.env" in output
    assert "bluevalue" not in output
