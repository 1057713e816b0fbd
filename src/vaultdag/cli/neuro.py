"""`lint --neuro` and `stale --neuro`. The strings are neuro's wire format."""

from argparse import Namespace
from collections.abc import Mapping

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.output import print_problem, print_result
from vaultdag.errors import UsageError
from vaultdag.graph.checks import validate
from vaultdag.neuro.stamp import find_broken_nodes
from vaultdag.reports.payloads.neuro import serialize_comparison, serialize_violations
from vaultdag.syntax.facts import Marker
from vaultdag.text import make_printable
from vaultdag.workspace import Workspace

_OPTIONS_THAT_NEURO_LACKS = (
    "select",
    "ignore",
    "fail_on",
    "fix",
    "accept",
    "all",
    "tracked",
    "statistics",
    "group",
    "history",
    "today",
)


def run_neuro_lint(workspace: Workspace, arguments: Namespace) -> ExitCode:
    """Print the faults of the declared graph, as neuro's `lint` does."""
    _refuse_other_options(arguments)
    index = workspace.live().index
    violations = validate(index.dag)
    node_count = len(index.dag)
    _print_broken_nodes(find_broken_nodes(index))
    lines = [
        make_printable(f"[{fault.rule}] {fault.node}: {fault.message}") for fault in violations
    ]
    if not lines:
        lines.append(f"neuro-pil: no findings across {node_count} nodes.")
    payload = serialize_violations(violations, node_count)
    print_result(payload, lines, as_json=arguments.format == "json")
    return exit_code_for(has_found=bool(violations))


def run_neuro_stale(workspace: Workspace, arguments: Namespace) -> ExitCode:
    """Print the nodes that differ from neuro's stamp, as neuro's `stale` does."""
    _refuse_other_options(arguments)
    comparison = workspace.compare_stamp(update=arguments.update)
    count = comparison.node_count
    _print_broken_nodes(comparison.broken)
    if comparison.drifted:
        lines = [make_printable(f"[stale] {key}") for key in comparison.drifted]
    elif comparison.baseline:
        lines = ["no prior stamp — nothing to compare."]
    else:
        lines = [f"neuro-pil: no drift across {count} stamped nodes."]
    if arguments.update:
        folder = make_printable((arguments.vault or arguments.path or ".").rstrip("/"))
        lines.append(f"Wrote stamp for {count} nodes into {folder}/.neuro-pil/stamp.json")
    payload = serialize_comparison(comparison, updated=arguments.update)
    print_result(payload, lines, as_json=arguments.json)
    return exit_code_for(has_found=bool(comparison.drifted))


def _refuse_other_options(arguments: Namespace) -> None:
    """Raise `UsageError` for any option that neuro does not have."""
    for name in _OPTIONS_THAT_NEURO_LACKS:
        if getattr(arguments, name, None):
            raise UsageError(f"--{name.replace('_', '-')} does not go with --neuro")
    if getattr(arguments, "format", "text") not in ("text", "json"):
        raise UsageError("--neuro prints only text or JSON")


def _print_broken_nodes(faults: Mapping[str, Marker]) -> None:
    """Name on stderr each file that may declare a node but cannot be read."""
    for path, fault in faults.items():
        print_problem(f"{path}:{fault.line}: {fault.text}")
