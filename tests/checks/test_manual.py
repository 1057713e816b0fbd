"""The six examples in docs/checks.md do what the page says."""

import re

import pytest
from support import REPOSITORY

PAGE = (REPOSITORY / "docs" / "checks.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"(?s)```toml\n(.*?)```", PAGE)
SOUND = {
    "vaultdag.toml": "\n".join(EXAMPLES),
    "Ann.md": "#person",
    "Diary.md": "#private",
    "Books/Ash.md": '---\nauthor: "[[Ann]]"\n---\n',
    "Kiln.md": "---\nstatus: active\n---\n#project\n## Next steps\n",
    "Meetings/2031-04-09 Budget.md": "minutes",
    "Inbox/Idea.md": "---\ncreated: 2999-01-01\n---\n",
    "Inbox/Scrap.md": "a scrap",
    "Post.md": "---\npublish: true\n---\n[[Ann]]",
}


@pytest.mark.parametrize(
    ("rule", "path", "text"),
    [
        ("book-author", "Books/Ash.md", "no author"),
        ("book-author", "Books/Ash.md", '---\nauthor: "[[Diary]]"\n---\n'),
        ("status", "Kiln.md", "---\nstatus: wip\n---\n"),
        ("meeting-name", "Meetings/Budget.md", "more minutes"),
        ("next-steps", "Kiln.md", "#project\n## Later\n"),
        ("inbox", "Inbox/Idea.md", "---\ncreated: 2001-01-01\n---\n"),
        ("no-leaks", "Post.md", "---\npublish: true\n---\n![[Diary]]"),
    ],
)
def test_each_convention_reports_only_the_note_that_breaks_it(vault, rule, path, text):
    assert vault.write(SOUND).faults() == []

    vault.write({path: text})

    assert vault.faults() == [(rule, path)]


def test_the_inbox_goes_by_a_files_time_on_a_later_day(vault):
    vault.write(SOUND)

    findings = vault.json("lint", "--select", "inbox", "--today", "2900-01-01")["findings"]

    assert [finding["path"] for finding in findings] == ["Inbox/Scrap.md"]


def test_the_page_shows_the_real_message(vault):
    [shown] = re.findall(r"(?s)```text\n(.*?)```", PAGE)
    vault.write(SOUND).write({"Kiln.md": "---\nstatus: actve\n---\n"})

    assert shown in vault.run("lint", "--select", "status").out
