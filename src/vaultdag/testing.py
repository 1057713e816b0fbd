"""Testing a rule against the examples in its docstring, or against any small vault."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Literal

from vaultdag.findings.finding import Finding
from vaultdag.findings.note_rule import NoteRule
from vaultdag.findings.rule import Rule
from vaultdag.workspace import Workspace

__all__ = ["check_examples", "lint_files", "read_examples"]

_INDENTED_BLOCK = r"\n+((?:    .*\n?|\n)+)"  # lines that are indented or blank
_FILE_HEADER = r"(?m)^==> (.*) <==$\n?"  # begins each file of an example, as `head` prints it


def check_examples(rule: Rule, *, today: date | None = None) -> None:
    """Raise `AssertionError` unless a rule has examples of both kinds, and they are all true."""
    failing = read_examples(rule, "Fails")
    passing = read_examples(rule, "Passes")
    if not failing or not passing:
        raise AssertionError(f'"{rule.name}" needs an example under "Fails:" and under "Passes:"')
    for files in failing:
        if not lint_files(rule, files, today=today):
            raise AssertionError(f'"{rule.name}" finds nothing in its failing example: {files}')
    for files in passing:
        if findings := lint_files(rule, files, today=today):
            found = "; ".join(f"{each.path}:{each.line}: {each.message}" for each in findings)
            raise AssertionError(f'"{rule.name}" reports its passing example: {found}')


def read_examples(rule: Rule, title: Literal["Fails", "Passes"]) -> list[dict[str, str]]:
    """Return each vault that a rule's docstring shows under a title, as its files' texts by path.

    An example that names no file is one note, `Note.md`.
    """
    examples = []
    for block in re.findall(rf"(?m)^{title}:{_INDENTED_BLOCK}", rule.explanation):
        unnamed, *paths_and_texts = re.split(_FILE_HEADER, dedent(block))
        files = {"Note.md": unnamed} if unnamed.strip() else {}
        files.update(zip(paths_and_texts[::2], paths_and_texts[1::2], strict=True))
        examples.append(files)
    return examples


def lint_files(rule: Rule, files: Mapping[str, str], *, today: date | None = None) -> list[Finding]:
    """Return a rule's findings in a temporary vault that holds these texts, by path."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for path, text in files.items():
            file = (root / path).resolve()
            if not file.is_relative_to(root):
                raise ValueError(f"{path} is outside the example's vault")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
        plugins = [rule] if isinstance(rule, NoteRule) else []
        workspace = Workspace(root, cache=False, plugins=plugins, today=today)
        return workspace.lint(select=[rule.name]).findings
