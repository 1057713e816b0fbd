"""Report what is wrong in a vault. A PATH narrows what is reported, never what is resolved.

examples:
  vaultdag lint
  vaultdag lint Projects/ --select broken-link,broken-anchor
  vaultdag lint --statistics
  vaultdag lint --fix --dry-run
  vaultdag lint --accept
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import (
    add_shared,
    command_speller,
    from_here,
    names,
    path_shower,
    workspace_of,
)
from vaultdag.cli.output import answer, is_terminal, painter, show, show_json, tell
from vaultdag.errors import UsageError
from vaultdag.findings.finding import LintResult
from vaultdag.reports.lint_text import lint_lines, summary, worth_listing
from vaultdag.sources.config import FAIL_LEVELS
from vaultdag.sources.discovery import other_app
from vaultdag.text import counted, listed
from vaultdag.workspace import Workspace

_MOST_LINES = 50  # on a terminal; past that, findings are counted by cause
_MOST_GROUPS = 20


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="notes or folders (default: here)")
    add(
        "--select",
        metavar="RULE,..",
        type=names,
        action="extend",
        default=[],
        help="run only these rules",
    )
    add(
        "--ignore",
        metavar="RULE,..",
        type=names,
        action="extend",
        default=[],
        help="do not run these rules",
    )
    add("--statistics", action="store_true", help="count findings by rule and by cause")
    add(
        "--group", metavar="NAME", help="list, fix or accept only the findings of one cause or rule"
    )
    add("--fail-on", choices=FAIL_LEVELS, help="the least severity that exits 1 (default: warning)")
    add("--fix", action="store_true", help="apply the fixes that have one right answer")
    add("--dry-run", action="store_true", help="with --fix, show a diff and write nothing")
    add(
        "--accept",
        action="store_true",
        help="record today's findings, so that only new ones are shown",
    )
    add("--all", action="store_true", help="show accepted findings too")
    add(
        "--format",
        choices=("text", "json", "sarif", "github"),
        default="text",
        help="default: text",
    )
    add("--neuro", action="store_true", help="behave as neuro's lint")
    add_shared(parser, "--tracked", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    if arguments.json:
        arguments.format = "json"
    if arguments.dry_run and (not arguments.fix or arguments.accept):
        raise UsageError("--dry-run goes with --fix, and not with --accept")
    if arguments.statistics and arguments.format in ("sarif", "github"):
        raise UsageError("--statistics prints only text or JSON")
    workspace = workspace_of(arguments, [] if arguments.vault else arguments.paths)
    if arguments.neuro:
        from vaultdag.cli.neuro import neuro_lint

        return neuro_lint(workspace, arguments)
    if app := other_app(workspace.root):
        tell(f"This looks like a {app} folder. Its links are read as Obsidian would read them.")
    given = arguments.paths or ([] if arguments.vault else ["."])
    paths = [from_here(workspace, arguments, path) for path in given]
    rules = {"select": arguments.select, "ignore": arguments.ignore}
    is_changing = arguments.group and (arguments.fix or arguments.accept)
    group = (
        workspace.lint(paths, **rules).narrowed_to(arguments.group).findings
        if is_changing
        else None
    )
    if arguments.fix:
        fixes = workspace.fix(
            paths, **rules, findings=group, accepted_too=arguments.all, dry_run=arguments.dry_run
        )
        mended = f"{counted(fixes.count, 'finding')} in {counted(len(fixes.edits), 'file')}"
        if fixes.skipped:
            tell(
                f"Left {listed(fixes.skipped)}: the fix would not work there. Is a code block left open?"
            )
        if fixes.count and not arguments.dry_run:
            tell(f"Fixed {mended}. `vaultdag undo` takes that back.")
    if arguments.accept:
        count = (
            workspace.accept(paths, **rules) if group is None else workspace.accept_findings(group)
        )
        tell(f"Accepted {counted(count, 'finding')}. --all shows them again.")
    view = workspace.as_git_sees_it() if arguments.tracked and not arguments.dry_run else workspace
    result = view.lint(paths, **rules, show_accepted=arguments.all).narrowed_to(arguments.group)
    result = result._replace(fail_on=arguments.fail_on or result.fail_on)
    if arguments.dry_run:  # nothing was fixed, so the exit code is that of the vault as it stands
        from vaultdag.reports.diff_text import changes_diff, diff_lines
        from vaultdag.reports.payloads import lint_payload

        diff = changes_diff(fixes.edits)
        answer(
            arguments.format == "json",
            lint_payload(result) | {"diff": diff},
            diff_lines(diff, painter()),
        )
        tell(f"Would fix {mended}.")
    else:
        _show(workspace, arguments, result)
    return int(result.failed and not arguments.accept)


def _show(workspace: Workspace, arguments: Namespace, result: LintResult) -> None:
    if arguments.format == "text":
        selected = (
            {finding.rule for finding in result.findings} if arguments.group else arguments.select
        )
        may_flood = is_terminal() and not arguments.group
        if arguments.statistics or (
            may_flood and len(worth_listing(result, selected)[0]) > _MOST_LINES
        ):
            from vaultdag.reports.groups_text import group_lines

            most = None if arguments.statistics and not is_terminal() else _MOST_GROUPS
            show(group_lines(result, workspace.name, painter(), command_speller(workspace), most))
        else:
            show(
                lint_lines(result, workspace.name, painter(), path_shower(workspace.root), selected)
            )
    elif arguments.format == "json":
        from vaultdag.reports.payloads import group_payload, lint_payload

        groups = {"groups": list(map(group_payload, result.groups))} if arguments.statistics else {}
        show_json(lint_payload(result) | groups)
    else:
        from vaultdag.reports.ci import github_lines, sarif

        if arguments.format == "sarif":
            show_json(sarif(result, workspace.root))
        else:
            show(github_lines(result, workspace.root))
        tell(summary(result, workspace.name))
