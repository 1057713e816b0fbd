"""Code actions: each is an edit for the editor to make, but for the review."""

from collections.abc import Iterator
from contextlib import suppress

from vaultdag.errors import VaultdagError
from vaultdag.findings.finding import DAILY_NOTES, Finding
from vaultdag.findings.ignore_comments import silencing
from vaultdag.freshness.states import REVIEWABLE
from vaultdag.index.links import unwritten_path
from vaultdag.linter.fixes import remedies
from vaultdag.lsp.cursor import Target, target_at
from vaultdag.lsp.diagnostics import diagnostic, findings_of, span_of
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note
from vaultdag.refactor.inputs import entry_for, plan_inputs
from vaultdag.rules.table import RULES
from vaultdag.write.edit import Change, Edit, edited
from vaultdag.write.splice import Splice

REVIEW = "vaultdag.review"


def code_actions(note: Note, params: Json) -> list[Json]:
    start, end = (note.text.offset(params["range"][side]) for side in ("start", "end"))
    target, entry = target_at(note, start), note.vault.entries.get(note.path)
    actions: list[Json] = []
    for finding in findings_of(note):
        first, last = span_of(note, finding)
        if first <= end and start <= last:
            about = {"kind": "quickfix", "diagnostics": [diagnostic(note, finding)]}
            actions += [about | action for action in _mends(note, finding)]
    if target:
        actions += _as_input(note, target)
    if entry and entry.state in REVIEWABLE:
        arguments = [note.vault.uri(note.path), note.vault.tokens[note.path]]
        command = {"title": "Mark reviewed", "command": REVIEW, "arguments": arguments}
        actions.append({"title": "Mark reviewed", "kind": "quickfix", "command": command})
    kinds = tuple(params.get("context", {}).get("only") or [""])
    return [action for action in actions if action["kind"].startswith(kinds)]


def _mends(note: Note, finding: Finding) -> Iterator[Json]:
    vault, data, rule = note.vault, note.text.data, RULES[finding.rule]
    context = vault.workspace.linter.context()

    def action(title: str, splices: list[Splice], *records: Change) -> Json:
        edit = Edit(title, (edited(vault.index, note.path, data, splices), *records))
        return {"title": title[0].upper() + title[1:], "edit": vault.offer(edit)}

    with suppress(VaultdagError):
        for number, (title, splices) in enumerate(remedies(context, finding)):
            records = [rule.records(context, [finding])] if rule.records else []
            yield action(title, splices, *records) | {"isPreferred": finding.fixable and not number}
    link = (
        context.link_at(finding)
        if finding.can_be_relinked or finding.cause == DAILY_NOTES
        else None
    )
    path = link and unwritten_path(vault.index, note.path, link)
    if path and "create" in vault.client.file_operations:
        creation = {"kind": "create", "uri": vault.uri(path)}
        yield {"title": f"Create {path}", "edit": {"documentChanges": [creation]}}
    with suppress(VaultdagError):
        yield action(f"Silence {finding.rule} here", [silencing(data, note.path, finding)])


def _as_input(note: Note, target: Target) -> Iterator[Json]:
    vault, index = note.vault, note.vault.index
    if target.path and target.path != note.path and not target.entry:
        with suppress(VaultdagError):  # it would make a cycle, say
            entry = entry_for(index, note.path, target.path, target.anchor)
            if edit := plan_inputs(index, [note.path], [entry], [])[0]:
                yield {
                    "title": f"Add {entry} as an input",
                    "kind": "refactor",
                    "edit": vault.offer(edit),
                }
