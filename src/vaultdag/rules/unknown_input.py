"""The `unknown-input` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.graph.checks import describe_unknown_input
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty, Trait, stem
from vaultdag.rules.common.broken_links import (
    describe_near_miss,
    find_near_miss,
    is_fixable,
    list_link_fixes,
)
from vaultdag.sources.config import Severity
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.file_names import is_base, without_md
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold
from vaultdag.write.splice import rewrite_value

_OUTSIDE_HELP = (
    "a file outside the vault must lie under a folder listed in `roots` in vaultdag.toml"
)


def _correct_entry(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fixes that replace the entry with what it was probably meant to be."""
    for entry in context.index.inputs(finding.path):
        if entry.start != finding.start:
            continue
        if entry.form is EntryForm.LINK:
            return list_link_fixes(context, finding.path, entry.link, data)
        meant = _guess_entry(context.index, finding.path, entry)
        return [Fix(f"list {meant}", [rewrite_value(data, entry.span, meant)])] if meant else []
    return []


@file_rule(
    "unknown-input",
    Severity.ERROR,
    files_with=[Trait.HAS_UNKNOWN_INPUT],
    fixes=_correct_entry,
    needs_valid_properties=True,
)
def unknown_input(context: Context, path: str) -> Findings:
    """A note lists an input that does not exist.

    vaultdag cannot tell you when that input changes. An entry is reported if it is a link or a path
    to a missing file or section, or if it looks like a misspelt name or key. In a note that
    declares `node` and `kind`, any plain text that is neither a declared key nor a path is
    reported.

    Fails:

        ==> Plan.md <==
        ---
        inputs: ["[[Survey#Results]]"]
        ---
        ==> Survey.md <==
        # Method

    Passes:

        ==> Plan.md <==
        ---
        inputs: ["[[Survey#Method]]"]
        ---
        ==> Survey.md <==
        # Method
    """
    first_by_text: dict[str, Entry] = {}  # an entry that is repeated is reported once
    for entry in context.index.inputs(path):
        if not entry.resolves:
            first_by_text.setdefault(entry.text, entry)
    for entry in first_by_text.values():
        if entry.form is EntryForm.WORD and _may_be_an_unread_key(context, entry.target):
            continue
        if entry.resolved_path:
            yield _report_missing_anchor(context.index, path, entry, entry.resolved_path)
        else:
            yield _report_missing_file(context, path, entry)


def _may_be_an_unread_key(context: Context, word: str) -> bool:
    """Return whether a word may be the key of a note whose `node` property could not be read.

    An unopened note may have any key. A broken one is suspected only if it is named like the word.
    """
    if context.has_unopened_notes:
        return True
    index = context.index
    for path in index.resolver.files_named(f"{stem(word)}.md"):
        is_broken = path in index.broken and path not in index.unchecked
        if is_broken and not index.has(path, HasProperty(PropertyName.NODE)):
            return True
    return False


def _report_missing_anchor(index: Index, path: str, entry: Entry, target: str) -> Finding:
    """Return the finding for an entry that names a heading, block or view which `target` lacks."""
    part = "block" if entry.anchor.startswith("^") else "heading"
    if is_base(target):
        part = "view"
    return Finding.at(
        path,
        entry,
        describe_unknown_input(index.node_name(path), entry.text),
        help=f'{target} has no {part} "{entry.anchor}"',
        subject=f"{target}#{fold(entry.anchor)}",
        group=f"{without_md(target)}#{entry.anchor}",
        is_unresolved=True,
        can_be_relinked=True,
    )


def _report_missing_file(context: Context, path: str, entry: Entry) -> Finding:
    """Return the finding for an entry that names no file or node."""
    index = context.index
    near_miss = find_near_miss(context, path, entry.link) if entry.form is EntryForm.LINK else None
    if near_miss is None:
        help = _advise(index, path, entry)
    else:
        help = describe_near_miss(entry.target, near_miss)
    return Finding.at(
        path,
        entry,
        describe_unknown_input(index.node_name(path), entry.text),
        help=help,
        subject=fold(entry.text),
        fixable=is_fixable(path, entry.target, near_miss),
        group=entry.target or None,
        suggestion=without_md(near_miss.paths[0]) if near_miss else None,
        is_unresolved=True,
        can_be_relinked=bool(entry.target),
    )


def _advise(index: Index, path: str, entry: Entry) -> str | None:
    """Return the help for an entry that names no file, and is no link with a near miss."""
    is_link = entry.form is EntryForm.LINK
    if not is_link and is_outside(entry.target) and not index.is_under_roots(entry.target):
        return _OUTSIDE_HELP
    if entry.is_glob:
        return "no file matches"
    if is_link:
        return None
    meant = _guess_entry(index, path, entry)
    return f'did you mean "{meant}"?' if meant else None


def _guess_entry(index: Index, path: str, entry: Entry) -> str | None:
    """Return the key, link or folder that a bare entry of the note at `path` probably means.

    It is never that note itself.
    """
    key = index.names.key_in_other_case(entry.target)
    if key and index.path_of(key) != path:
        return key
    file = index.resolver.resolve(entry.target, path)
    if file and file != path:
        return f"[[{index.resolver.spell(file, path)}]]"
    if entry.form is EntryForm.WORD and index.is_folder(f"{entry.target}/"):
        return f"{entry.target}/"
    key = index.names.key_with_typo(entry.target)
    if key and index.path_of(key) != path:
        return key
    if near_miss := index.names.near_miss(entry.target, other_than=path):
        return f"[[{index.resolver.spell(near_miss.paths[0], path)}]]"
    return None
