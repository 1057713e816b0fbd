"""Find broken links, invalid properties and other problems in a vault.

Give a note or a folder to see only its problems. Its links are still checked against
the whole vault.

examples:
  vaultdag lint
  vaultdag lint Projects/ --select broken-link,broken-anchor
  vaultdag lint --statistics
  vaultdag lint --since main --format markdown
  vaultdag lint --web
  vaultdag lint --fix --dry-run
  vaultdag lint --accept
"""

from argparse import ArgumentParser, Namespace
from enum import StrEnum
from typing import TYPE_CHECKING

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.options import (
    add_common_options,
    add_format_option,
    add_plugin_option,
    add_since_option,
    add_today_option,
    add_tracked_option,
    add_web_options,
    check_web_options,
    parse_names,
    settle_format,
)
from vaultdag.cli.output import choose_paint, is_terminal, print_json, print_lines, print_notice
from vaultdag.cli.paths import (
    locate_path,
    make_path_formatter,
    open_workspace,
)
from vaultdag.errors import UsageError
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.reports.lint_text import format_lint, limit_hints, summarize_lint
from vaultdag.sources.config import FailOn
from vaultdag.sources.discovery import detect_other_app
from vaultdag.text import format_count, format_list
from vaultdag.workspace import Workspace

if TYPE_CHECKING:
    from vaultdag.findings.web_check import WebCheck
    from vaultdag.linter.fixes import FixResult

_MOST_LINES = 50  # On a terminal, more findings than this get an overview instead.


class Format(StrEnum):
    """The values of `--format`."""

    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    MARKDOWN = "markdown"


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="notes or folders (default: the current folder)")
    add(
        "--select",
        metavar="RULE,..",
        type=parse_names,
        action="extend",
        default=[],
        help="run only these rules",
    )
    add(
        "--ignore",
        metavar="RULE,..",
        type=parse_names,
        action="extend",
        default=[],
        help="do not run these rules",
    )
    add("--statistics", action="store_true", help="count findings by rule and by cause")
    add(
        "--group",
        metavar="NAME",
        help="list, fix or accept only the findings of one cause, rule or part of the overview",
    )
    add(
        "--fail-on",
        choices=[level.value for level in FailOn],
        help="exit with 1 for findings at least this severe (default: warning)",
    )
    add("--fix", action="store_true", help="fix the problems that have only one right answer")
    add("--dry-run", action="store_true", help="with --fix, show the changes without making them")
    add(
        "--accept",
        action="store_true",
        help="accept the current findings, so that later runs show only new ones",
    )
    add("--all", action="store_true", help="show accepted findings too")
    add_format_option(parser, Format)
    add("--neuro", action="store_true", help="check and print as the lint command of neuro does")
    add_web_options(parser)
    add_since_option(parser)
    add_today_option(parser)
    add_tracked_option(parser)
    add_plugin_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Fix and accept what was asked for, then print the findings that are left."""
    settle_format(arguments, Format)
    _check_options(arguments)
    workspace = open_workspace(arguments, [] if arguments.vault else arguments.paths)
    if arguments.neuro:
        from vaultdag.cli.neuro import run_neuro_lint  # Few runs need it.

        return run_neuro_lint(workspace, arguments)
    if app := detect_other_app(workspace.root):
        print_notice(
            f"This looks like a {app} folder. Its links are read as Obsidian would read them."
        )

    command = _LintCommand(workspace, arguments)
    if arguments.dry_run:
        return command.preview_fixes()
    if arguments.fix:
        command.fix()
    if arguments.accept:
        command.accept()
    result = command.lint(only_tracked=arguments.tracked)
    command.print_findings(result)
    _mention_missing_rules(workspace)
    return exit_code_for(has_found=result.failed and not arguments.accept)


def _mention_missing_rules(workspace: Workspace) -> None:
    """Say which rules the settings name that have not run, since their plugin is not loaded."""
    for name in workspace.list_missing_rules():
        print_notice(
            f'vaultdag.toml names the unknown rule "{name}", which was not checked. '
            "If it is a plugin's, install that or pass --plugin."
        )


def _check_options(arguments: Namespace) -> None:
    """Raise `UsageError` for options that do not go together."""
    if arguments.dry_run and (not arguments.fix or arguments.accept):
        raise UsageError(
            "--dry-run only works together with --fix, and cannot be used with --accept"
        )
    if arguments.neuro and arguments.since is not None:
        raise UsageError("--since cannot be used with --neuro")
    check_web_options(arguments)
    if arguments.neuro and arguments.web:
        raise UsageError("--web cannot be used with --neuro")
    if arguments.statistics and arguments.format not in (Format.TEXT, Format.JSON):
        raise UsageError("--statistics prints only text or JSON")


class _LintCommand:
    """The steps of one `lint`, which all share its paths and its choice of rules."""

    def __init__(self, workspace: Workspace, arguments: Namespace) -> None:
        self._workspace = workspace
        self._arguments = arguments
        default_paths = [] if arguments.vault else ["."]
        self._paths = [
            locate_path(workspace, arguments, path) for path in arguments.paths or default_paths
        ]
        self._rules = {"select": arguments.select, "ignore": arguments.ignore}
        self._web_checks: dict[Workspace, WebCheck] = {}

    def lint(self, *, only_tracked: bool) -> LintResult:
        """Return the findings to report."""
        arguments = self._arguments
        workspace = self._workspace.as_git_sees_it() if only_tracked else self._workspace
        result = workspace.lint(
            self._paths,
            **self._rules,
            show_accepted=arguments.all,
            since=arguments.since,
            web=self._check_web(workspace) or False,
        )
        fail_on = FailOn(arguments.fail_on) if arguments.fail_on else None
        return result.narrow_to_group(arguments.group).with_fail_level(fail_on)

    def fix(self) -> None:
        """Apply the fixes, and say how many there were."""
        fixes = self._run_fixes()
        if fixes.count:
            print_notice(f"Fixed {_count_fixes(fixes)}. To undo this, run `vaultdag undo`.")
        elif self._arguments.group and not fixes.skipped:
            print_notice(
                f'Nothing was fixed: no finding of "{self._arguments.group}" '
                "has only one right answer."
            )

    def preview_fixes(self) -> ExitCode:
        """Print the diff of `--fix`, and return the exit code of the vault as it stands."""
        # Imported here so that a plain `lint` does not pay for them.
        from vaultdag.reports.diff_text import diff_changes, format_diff
        from vaultdag.reports.payloads.findings import serialize_lint

        fixes = self._run_fixes()
        result = self.lint(only_tracked=False)
        diff = diff_changes(fixes.edits)
        if self._arguments.format is Format.JSON:
            print_json(serialize_lint(result, diff=diff))
        else:
            print_lines(format_diff(diff, choose_paint()))
        print_notice(f"Would fix {_count_fixes(fixes)}.")
        return exit_code_for(has_found=result.failed)

    def accept(self) -> None:
        """Accept the findings, and say how many there were."""
        web = self._check_web(self._workspace)
        group = self._find_group(accepted_too=False, web=web)
        if group is None:
            count = self._workspace.accept(self._paths, **self._rules, web=web)
        else:
            count = self._workspace.accept_findings(group)
        print_notice(f"Accepted {format_count(count, 'finding')}. --all shows them again.")

    def print_findings(self, result: LintResult) -> None:
        """Print the findings in the chosen format. Only that format's code is imported."""
        output_format = self._arguments.format
        if output_format is Format.TEXT:
            self._print_text(result)
        elif output_format is Format.JSON:
            from vaultdag.reports.payloads.findings import serialize_lint

            print_json(serialize_lint(result, with_groups=self._arguments.statistics))
        elif output_format is Format.MARKDOWN:
            from vaultdag.reports.summary import summarize_findings

            print_lines([summarize_findings(self._workspace.live().index, result)])
        else:
            from vaultdag.masking.results import Masker
            from vaultdag.reports.ci import format_github_annotations, serialize_sarif

            masker = Masker(self._workspace.live().index, for_note=True)
            result = result._replace(findings=list(map(masker.mask_finding, result.findings)))
            if output_format is Format.SARIF:
                rules = self._workspace.list_rules()
                print_json(serialize_sarif(result, self._workspace.root, rules))
            else:
                print_lines(format_github_annotations(result, self._workspace.root))
            print_notice(summarize_lint(result, self._workspace.name))

    def _print_text(self, result: LintResult) -> None:
        """Print a line for each finding, or an overview where those would flood a terminal."""
        arguments = self._arguments
        workspace = self._workspace
        if arguments.group:
            selected = {finding.rule for finding in result.findings}
        else:
            selected = set(arguments.select)
        may_flood = is_terminal() and not arguments.group
        is_flood = may_flood and len(limit_hints(result, selected).shown) > _MOST_LINES
        if arguments.statistics or is_flood:
            from vaultdag.cli.lint_overview import print_overview  # Few runs need it.

            print_overview(result, workspace, self._paths, arguments, is_on_terminal=is_terminal())
        else:
            format_path = make_path_formatter(workspace.root)
            print_lines(format_lint(result, workspace.name, choose_paint(), format_path, selected))

    def _check_web(self, workspace: Workspace) -> "WebCheck | None":
        """Return the verdicts of `--web`, which accepting and reporting share, or None."""
        arguments = self._arguments
        if arguments.web and workspace not in self._web_checks:
            self._web_checks[workspace] = workspace.check_web(
                self._paths, **self._rules, since=arguments.since, web_private=arguments.web_private
            )
        return self._web_checks.get(workspace)

    def _find_group(
        self, *, accepted_too: bool, web: "WebCheck | None" = None
    ) -> list[Finding] | None:
        """Return the findings that `--group` and `--since` limit a change to, or None for all."""
        since = self._arguments.since
        if not self._arguments.group and since is None:
            return None
        result = self._workspace.lint(
            self._paths, **self._rules, show_accepted=accepted_too, since=since, web=web or False
        )
        return result.narrow_to_group(self._arguments.group).findings

    def _run_fixes(self) -> "FixResult":
        """Apply the fixes, or in a dry run plan them, and name any file that had to be left."""
        fixes = self._workspace.fix(
            self._paths,
            **self._rules,
            findings=self._find_group(accepted_too=self._arguments.all),
            accepted_too=self._arguments.all,
            dry_run=self._arguments.dry_run,
        )
        if fixes.skipped:
            print_notice(
                f"Left {format_list(fixes.skipped)}: the fix would not work there. "
                "Is a code block left open?"
            )
        return fixes


def _count_fixes(fixes: "FixResult") -> str:
    """Return words such as "3 findings in 2 files"."""
    return f"{format_count(fixes.count, 'finding')} in {format_count(len(fixes.edits), 'file')}"
