"""Lint an Obsidian-style vault, and learn which notes to revisit, why, and in what order."""

from importlib import import_module

# Importing `typing` here would run a typing.py in the current folder, under `python -m vaultdag`.
TYPE_CHECKING = False

__version__ = "0.3.0"

# Each public name is imported when it is first used, so that the command line starts quickly.
_NAMES_BY_MODULE = {
    "adoption.results": ["InitResult", "LateNote"],
    "checklist.ticks": ["ChecklistResult"],
    "diagrams.mermaid": ["render_mermaid"],
    "diagrams.options": ["DiagramOptions"],
    "diagrams.plan": ["DiagramResult"],
    "diagrams.text": ["extract_dag_block", "write_dag_block"],
    "diffs.causes": ["Cause"],
    "errors": [
        "ConfigError",
        "NoSuchNoteError",
        "PluginError",
        "RefusedError",
        "StateError",
        "UsageError",
        "VaultdagError",
    ],
    "findings.finding": ["Finding", "Group", "LintResult"],
    "freshness.inputs": ["ChangeKind"],
    "freshness.states": ["State"],
    "graph.checks": ["Violation", "slice_parity", "validate"],
    "graph.dag": ["Dag", "Node", "NodeKind"],
    "impact": ["Dependent"],
    "index.links": ["LinkCounts", "NoteLinks"],
    "index.refresh": ["dag_from_files"],
    "linter.fixes": ["FixResult"],
    "neuro.brains": ["compare_brains"],
    "neuro.canonical": [
        "canonical_for",
        "canonical_map",
        "drifted_keys",
        "is_stamped",
        "sha256hex12",
    ],
    "neuro.js_json": ["stable_stringify"],
    "passages.records": ["Passage"],
    "queries.results": ["QueryResult", "QueryRow"],
    "properties.results": [
        "Inventory",
        "PropertyEditResult",
        "PropertySummary",
        "SkippedNote",
        "SuggestedCheck",
    ],
    "refactor.results": ["InputsResult", "Mention", "MoveResult", "RemoveResult"],
    "refactor.trash": ["StillUsedError"],
    "reviews.ancestry": ["CommitSummary"],
    "reviews.by_change": ["QueueChange"],
    "reviews.items": ["Explanation", "Queue", "QueueItem"],
    "reviews.review": ["Review", "UnseenChangeError"],
    "sources.config": ["Severity"],
    "syntax.content": ["ChangeClass"],
    "workspace": ["LiveWorkspace", "PinnedWorkspace", "Workspace", "open_vault"],
}

if TYPE_CHECKING:
    from vaultdag.adoption.results import InitResult, LateNote
    from vaultdag.checklist.ticks import ChecklistResult
    from vaultdag.diagrams.mermaid import render_mermaid
    from vaultdag.diagrams.options import DiagramOptions
    from vaultdag.diagrams.plan import DiagramResult
    from vaultdag.diagrams.text import extract_dag_block, write_dag_block
    from vaultdag.diffs.causes import Cause
    from vaultdag.errors import (
        ConfigError,
        NoSuchNoteError,
        PluginError,
        RefusedError,
        StateError,
        UsageError,
        VaultdagError,
    )
    from vaultdag.findings.finding import Finding, Group, LintResult
    from vaultdag.freshness.inputs import ChangeKind
    from vaultdag.freshness.states import State
    from vaultdag.graph.checks import Violation, slice_parity, validate
    from vaultdag.graph.dag import Dag, Node, NodeKind
    from vaultdag.impact import Dependent
    from vaultdag.index.links import LinkCounts, NoteLinks
    from vaultdag.index.refresh import dag_from_files
    from vaultdag.linter.fixes import FixResult
    from vaultdag.neuro.brains import compare_brains
    from vaultdag.neuro.canonical import (
        canonical_for,
        canonical_map,
        drifted_keys,
        is_stamped,
        sha256hex12,
    )
    from vaultdag.neuro.js_json import stable_stringify
    from vaultdag.passages.records import Passage
    from vaultdag.properties.results import (
        Inventory,
        PropertyEditResult,
        PropertySummary,
        SkippedNote,
        SuggestedCheck,
    )
    from vaultdag.queries.results import QueryResult, QueryRow
    from vaultdag.refactor.results import InputsResult, Mention, MoveResult, RemoveResult
    from vaultdag.refactor.trash import StillUsedError
    from vaultdag.reviews.ancestry import CommitSummary
    from vaultdag.reviews.by_change import QueueChange
    from vaultdag.reviews.items import Explanation, Queue, QueueItem
    from vaultdag.reviews.review import Review, UnseenChangeError
    from vaultdag.sources.config import Severity
    from vaultdag.syntax.content import ChangeClass
    from vaultdag.workspace import LiveWorkspace, PinnedWorkspace, Workspace, open_vault
else:

    def __getattr__(name: str) -> object:
        """Import a public name from the module that defines it, and return it."""
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"vaultdag.{module}"), name)
        raise AttributeError(f"module 'vaultdag' has no attribute {name!r}")


__all__ = [
    "Cause",
    "ChangeClass",
    "ChangeKind",
    "ChecklistResult",
    "CommitSummary",
    "ConfigError",
    "Dag",
    "Dependent",
    "DiagramOptions",
    "DiagramResult",
    "Explanation",
    "Finding",
    "FixResult",
    "Group",
    "InitResult",
    "InputsResult",
    "Inventory",
    "LateNote",
    "LinkCounts",
    "LintResult",
    "LiveWorkspace",
    "Mention",
    "MoveResult",
    "NoSuchNoteError",
    "Node",
    "NodeKind",
    "NoteLinks",
    "Passage",
    "PinnedWorkspace",
    "PluginError",
    "PropertyEditResult",
    "PropertySummary",
    "QueryResult",
    "QueryRow",
    "Queue",
    "QueueChange",
    "QueueItem",
    "RefusedError",
    "RemoveResult",
    "Review",
    "Severity",
    "SkippedNote",
    "State",
    "StateError",
    "StillUsedError",
    "SuggestedCheck",
    "UnseenChangeError",
    "UsageError",
    "VaultdagError",
    "Violation",
    "Workspace",
    "canonical_for",
    "canonical_map",
    "compare_brains",
    "dag_from_files",
    "drifted_keys",
    "extract_dag_block",
    "is_stamped",
    "open_vault",
    "render_mermaid",
    "sha256hex12",
    "slice_parity",
    "stable_stringify",
    "validate",
    "write_dag_block",
]
