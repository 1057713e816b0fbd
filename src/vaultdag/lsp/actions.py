"""Code actions. "Mark reviewed" is a command, and the others are edits for the editor to make."""

from collections.abc import Iterator

from vaultdag.errors import RefusedError
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import REVIEWABLE_STATES
from vaultdag.lsp.capabilities import Client, CommandName
from vaultdag.lsp.cursor import find_reference
from vaultdag.lsp.diagnostics import diagnose_finding, locate_finding
from vaultdag.lsp.messages import (
    CodeAction,
    CodeActionKind,
    CodeActionParams,
    Command,
    CreateFile,
    WorkspaceEdit,
)
from vaultdag.lsp.vault import Note


def list_code_actions(note: Note, params: CodeActionParams) -> list[CodeAction] | list[Command]:
    """Return what the user can do at the selection, of the kinds that the editor asks for."""
    start, end = note.text.to_span(params["range"])
    actions: list[CodeAction] = []
    for finding in note.vault.session.lint_note(note.path):
        finding_start, finding_end = locate_finding(note, finding)
        if finding_start <= end and start <= finding_end:
            actions += _offer_fixes(note, finding)
    if add_input := _offer_to_add_input(note, start):
        actions.append(add_input)
    if review := _offer_review(note):
        actions.append(review)

    wanted_kinds = params.get("context", {}).get("only")
    if wanted_kinds:
        actions = [action for action in actions if action["kind"].startswith(tuple(wanted_kinds))]
    client = note.vault.client
    return actions if client.takes_action_literals else _convert_to_commands(actions, client)


def _convert_to_commands(actions: list[CodeAction], client: Client) -> list[Command]:
    """Return actions in the form that older editors take, without those that they cannot do."""
    commands = []
    for action in actions:
        if "command" in action:
            commands.append(action["command"])
        elif client.can_apply_edits:
            title = action["title"]
            commands.append(
                Command(title=title, command=CommandName.APPLY_EDIT, arguments=[action["edit"]])
            )
    return commands


def _offer_fixes(note: Note, finding: Finding) -> Iterator[CodeAction]:
    """Yield the ways to fix a finding, then to create its missing note, then to silence it."""
    vault = note.vault
    diagnostic = diagnose_finding(note, finding)

    def make_action(title: str, edit: WorkspaceEdit) -> CodeAction:
        return {
            "kind": CodeActionKind.QUICK_FIX,
            "diagnostics": [diagnostic],
            "title": title[:1].upper() + title[1:],
            "edit": edit,
        }

    for number, fix in enumerate(vault.session.plan_fixes(finding, note.text.data)):
        action = make_action(fix.summary, vault.offer_edit(fix))
        action["isPreferred"] = finding.fixable and number == 0
        yield action

    new_path = vault.session.find_note_to_create(finding)
    if new_path and vault.client.can_create_files:
        creation: CreateFile = {"kind": "create", "uri": vault.to_uri(new_path)}
        yield make_action(f"Create {new_path}", {"documentChanges": [creation]})

    silence = vault.session.plan_silence(finding, note.text.data)
    if silence is not None:
        yield make_action(silence.summary, vault.offer_edit(silence))


def _offer_to_add_input(note: Note, offset: int) -> CodeAction | None:
    """Return the action that lists the link at an offset as an input, if it can be one."""
    link = find_reference(note, offset)
    if link is None or link.entry or not link.path or link.path == note.path:
        return None
    edit = note.vault.session.plan_add_input(note.path, link.path, link.anchor)
    if edit is None:
        return None
    try:
        offered = note.vault.offer_edit(edit)
    except RefusedError:  # it needs a vaultdag.toml, which this editor cannot create
        return None
    return {"title": edit.summary, "kind": CodeActionKind.REFACTOR, "edit": offered}


def _offer_review(note: Note) -> CodeAction | None:
    """Return the action that marks a note reviewed, if it needs a review."""
    status = note.status
    if status is None or status.item.state not in REVIEWABLE_STATES:
        return None
    title = "Mark reviewed"
    arguments = [note.vault.to_uri(note.path), status.seen_token]
    return {
        "title": title,
        "kind": CodeActionKind.QUICK_FIX,
        "command": {"title": title, "command": CommandName.REVIEW, "arguments": arguments},
    }
