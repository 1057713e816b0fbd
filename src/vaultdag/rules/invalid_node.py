"""The `invalid-node` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty
from vaultdag.similarity import find_nearest
from vaultdag.sources.config import Severity
from vaultdag.syntax.interval import is_interval
from vaultdag.syntax.properties import Properties, PropertyName

_MAX_TYPOS_IN_KIND = 2


@file_rule(
    "invalid-node",
    Severity.ERROR,
    files_with=[HasProperty(PropertyName.NODE), HasProperty(PropertyName.REVIEW_EVERY)],
    needs_valid_properties=True,
)
def invalid_node(context: Context, path: str) -> Findings:
    """A note's `kind`, `inputs` or `review-every` has a value that vaultdag cannot use.

    `inputs` must be text or a list of text, and `review-every` must be a length of time, such as
    `90d`. `kind` must be source, derived, leaf or projection. Since you may use `kind` for
    something else, another value is reported only if it looks like a typo, or if other notes in the
    vault declare a valid `node` and `kind`.

    Fails:

        ==> Plan.md <==
        ---
        node: plan
        kind: derivd
        ---

    Passes:

        ==> Plan.md <==
        ---
        node: plan
        kind: derived
        ---
    """
    properties = context.index.facts(path).properties
    if context.index.is_declared(path):
        yield from _check_kind(context.index, path, properties)
        yield from _check_inputs(path, properties)
    yield from _check_interval(path, properties)


def _check_kind(index: Index, path: str, properties: Properties) -> Findings:
    """Yield a finding if a declared node's `kind` is none of the kinds."""
    kinds = properties.entries(PropertyName.KIND)
    if not kinds or not index.is_invalid_kind(kinds[0].text.lower()):
        return
    kind = kinds[0]
    meant = find_nearest(kind.text.lower(), DECLARED_KINDS, _MAX_TYPOS_IN_KIND)
    help = f'did you mean "{meant}"?' if meant else f"the kinds are {', '.join(DECLARED_KINDS)}"
    yield Finding.at(path, kind, f'unknown kind "{kind.text}"', help=help, subject="kind")


def _check_inputs(path: str, properties: Properties) -> Findings:
    """Yield a finding for the first entry of a declared node's `inputs` that is not text."""
    for entry in properties.entries(PropertyName.INPUTS):
        if not entry.is_text:
            yield Finding.at(path, entry, "inputs must be text or a list of text", subject="input")
            return


def _check_interval(path: str, properties: Properties) -> Findings:
    """Yield a finding if `review-every` is not a length of time."""
    intervals = properties.entries(PropertyName.REVIEW_EVERY)
    if intervals and not is_interval(intervals[0].text):
        yield Finding.at(
            path,
            intervals[0],
            f'review-every "{intervals[0].text}" is not a length of time',
            help="write 90d, 2w, 6m or 1y",
            subject="review-every",
        )
