"""`lint --neuro` and `stale --neuro`. The strings are neuro's wire format."""

from argparse import Namespace
from collections.abc import Mapping

from vaultdag.cli.output import answer, complain
from vaultdag.errors import UsageError
from vaultdag.graph.checks import validate
from vaultdag.neuro.stamp import broken_nodes
from vaultdag.syntax.facts import Marker
from vaultdag.text import printable
from vaultdag.workspace import Workspace

_NOT_NEUROS = "select ignore fail_on fix accept all tracked statistics group history today"


def neuro_lint(workspace: Workspace, arguments: Namespace) -> int:
    _refuse_other_options(arguments)
    index = workspace.live().index
    violations, count = validate(index.dag), len(index.dag)
    _mention_broken(broken_nodes(index))
    findings = [
        {"rule": found.rule, "node": found.node, "message": found.message} for found in violations
    ]
    lines = [printable(f"[{found.rule}] {found.node}: {found.message}") for found in violations]
    clean = f"neuro-pil: no findings across {count} nodes."
    answer(arguments.format == "json", {"findings": findings, "nodeCount": count}, lines or [clean])
    return int(bool(violations))


def neuro_stale(workspace: Workspace, arguments: Namespace) -> int:
    _refuse_other_options(arguments)
    baseline, drifted, count, broken = workspace.compare_stamp(update=arguments.update)
    _mention_broken(broken)
    clean = f"neuro-pil: no drift across {count} stamped nodes."
    clean = "no prior stamp — nothing to compare." if baseline else clean
    lines = [f"[stale] {key}" for key in drifted] or [clean]
    if arguments.update:
        folder = (arguments.vault or arguments.path or ".").rstrip("/")
        lines.append(f"Wrote stamp for {count} nodes into {folder}/.neuro-pil/stamp.json")
    payload = {
        "baseline": baseline,
        "drifted": drifted,
        "nodeCount": count,
        "updated": arguments.update,
    }
    answer(arguments.json, payload, map(printable, lines))
    return int(bool(drifted))


def _refuse_other_options(arguments: Namespace) -> None:
    for name in _NOT_NEUROS.split():
        if getattr(arguments, name, None):
            raise UsageError(f"--{name.replace('_', '-')} does not go with --neuro")
    if getattr(arguments, "format", "text") not in ("text", "json"):
        raise UsageError("--neuro prints only text or JSON")


def _mention_broken(broken: Mapping[str, Marker]) -> None:
    for path, marker in broken.items():
        complain(f"{path}:{marker.line}: {marker.text}")
