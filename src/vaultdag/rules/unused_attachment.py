"""The `unused-attachment` rule."""

import re

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.index.delta import Subject, Topic
from vaultdag.index.index import Index
from vaultdag.index.links import is_used
from vaultdag.index.site import read_publishing_files, watch_publishing_files
from vaultdag.index.terms import HasProperty, Trait
from vaultdag.references.in_vault import find_named_files
from vaultdag.sources.config import Severity
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import ends_with_name, name_of, without_md
from vaultdag.syntax.mentions import find_mentions
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold

_IS_DRAWING_NOTE = HasProperty(PropertyName.DRAWING)
# A picture that may have been exported from a drawing, such as `Map.dark.png` from `Map.drawio`.
_EXPORT = r"(?i)(?P<base>.+?)(?:\.dark|\.light)?\.(?:svg|png)"
# What the drawing's path may add to the `base` of its export.
_DRAWING_SUFFIXES = ("", ".md", ".excalidraw", ".excalidraw.md", ".drawio")


def _watch_uses(index: Index) -> list[Subject]:
    """Return all that can put an attachment to use."""
    in_vault = [Topic.NAMES, Topic.ATTACHMENT_USES, Topic.GRAPH, Topic.QUERIES]
    return [*in_vault, _IS_DRAWING_NOTE, *watch_publishing_files(index)]


@vault_rule("unused-attachment", Severity.HINT, depends_on=_watch_uses)
def unused_attachment(context: Context) -> Findings:
    """No note, canvas or base mentions an image, audio, video or PDF file.

    You may be able to delete it. To be safe, any mention of its name counts as a use, even in code,
    HTML or a plain property. A picture that was exported from a drawing beside it also counts as
    used.

    Fails:

        ==> art/pot.png <==

    Passes:

        ==> Pots.md <==
        <img src="art/pot.png">
        ==> art/pot.png <==
    """
    if context.has_unopened_notes:
        return
    index = context.index
    unlinked = [
        path
        for path in index.checked_files_with(Trait.ATTACHMENT)
        if not is_used(index, path) and not _is_export(index, path)
    ]
    if not unlinked:
        return
    mentions = _collect_mentions(index)
    for path in unlinked:
        name = fold(name_of(path))
        if any(ends_with_name(text, name) for text in mentions.find_by_suffix(name)):
            continue
        if path not in context.compute_once(find_named_files):
            yield Finding.at(path, None, "no note, canvas or base mentions this file")


def _collect_mentions(index: Index) -> SortedNames:
    """Return all the text that ends like an attachment's name, outside vaultdag's own reports."""
    paths = index.files_with(Trait.MENTIONS_ATTACHMENT) - index.reports
    mentions = {mention for path in paths for mention in index.facts(path).mentions}
    for data in read_publishing_files(index):
        mentions.update(find_mentions(data))
    return SortedNames(mentions)


def _is_export(index: Index, path: str) -> bool:
    """Return whether a picture lies beside an Excalidraw or draw.io drawing of the same name."""
    export = re.fullmatch(_EXPORT, path)
    if export is None:
        return False
    for suffix in _DRAWING_SUFFIXES:
        neighbour = index.resolver.file_at(export["base"] + suffix)
        if neighbour and _is_drawing(index, neighbour):
            return True
    return False


def _is_drawing(index: Index, path: str) -> bool:
    """Return whether a file is a drawing, by its name or by Excalidraw's property."""
    has_drawing_name = without_md(path).lower().endswith((".excalidraw", ".drawio"))
    return has_drawing_name or index.has(path, _IS_DRAWING_NOTE)
