"""The `broken-anchor` rule."""

import re
from typing import NamedTuple

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.index import Index
from vaultdag.index.site import load_site
from vaultdag.index.terms import Trait
from vaultdag.similarity import find_nearest
from vaultdag.sources.config import Severity
from vaultdag.syntax.anchors import Outline, as_anchor, heading_key
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import LINE_SUFFIX, is_note, split_input_name, without_md
from vaultdag.text import fold
from vaultdag.write.splice import rewrite_anchor

_TOP_OF_PAGE = "top"  # every browser knows this anchor
_MAX_HEADINGS_COMPARED = 500
_SHORTEST_WITH_TYPO = 5  # a shorter heading is one slip away from too many others
_CHARACTERS_PER_EXTRA_TYPO = 12


class _Target(NamedTuple):
    """The file that a link reaches."""

    path: str
    outline: Outline


def _link_to_nearest_heading(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that points the link at the heading that was probably meant, if any."""
    link = context.link_at(finding)
    target_path, _ = split_input_name(finding.subject, context.index.has_file)
    outline = context.index.outline(target_path)
    if link is None or outline is None:
        return []
    heading = _find_nearest_heading(outline, link.anchor)
    if not heading:
        return []
    return [Fix(f"link to #{heading}", [rewrite_anchor(data, link, as_anchor(heading))])]


@file_rule(
    "broken-anchor",
    Severity.WARNING,
    files_with=[Trait.HAS_ANCHOR_LINK],
    fixes=_link_to_nearest_heading,
)
def broken_anchor(context: Context, path: str) -> Findings:
    """A link points to a heading or block that the note does not have.

    Obsidian opens the top of the note instead, and an embed shows an error. Letter case and
    punctuation in a heading do not matter. A Markdown link may also use GitHub's form of the
    heading, a line number such as `#L10`, a `{#id}` or an `<a id>`. Links to shapes in an
    Excalidraw drawing are not checked.

    Fails:

        ==> Firing.md <==
        See [[Kiln#Cooling]].
        ==> Kiln.md <==
        # Cooling down

    Passes:

        ==> Firing.md <==
        See [[Kiln#cooling down]].
        ==> Kiln.md <==
        # Cooling down
    """
    missing = _find_missing_anchors(context.index, path)
    if not missing:  # as in most files, whose links then need not be unpacked
        return
    for _, link, _ in context.links_to_check(path):
        target = missing.get((link.target, link.anchor))
        if target is None:
            continue
        if link.has(LinkFlag.MARKDOWN) and _works_on_the_web(context, target.outline, link.anchor):
            continue
        yield _report(path, link, target)


def _find_missing_anchors(index: Index, path: str) -> dict[tuple[str, str], _Target]:
    """Return each link target and anchor in a file that Obsidian cannot follow, with its file."""
    missing = {}
    for target, anchor in index.facts(path).anchored:
        reached = index.resolver.resolve(target, path)
        if reached is None:
            continue
        outline = index.outline(reached)
        if outline is not None and not outline.has(anchor) and not _is_shape(reached, anchor):
            missing[target, anchor] = _Target(reached, outline)
    return missing


def _report(path: str, link: Link, target: _Target) -> Finding:
    """Return the finding for a link whose anchor is not in its target."""
    if link.anchor.startswith("^"):
        part = "block"
    elif is_note(target.path):
        part = "heading"
    else:
        part = "view"  # of a base
    note = without_md(target.path)
    heading = _find_nearest_heading(target.outline, link.anchor)
    return Finding.at(
        path,
        link,
        f'"{note}" has no {part} "{link.anchor}"',
        help=f'did you mean "{heading}"?' if heading else None,
        subject=f"{target.path}#{fold(link.anchor)}",
        group=f"{note}#{link.anchor}",
        suggestion=f"{note}#{as_anchor(heading)}" if heading else None,
        is_unresolved=True,
        can_be_relinked=True,
        quoted_path=target.path,
    )


def _works_on_the_web(context: Context, outline: Outline, anchor: str) -> bool:
    """Return whether GitHub or MkDocs would follow an anchor: a line, an HTML id or a slug."""
    folded = fold(anchor)
    if folded == _TOP_OF_PAGE or re.match(LINE_SUFFIX, f"#{anchor}"):
        return True
    if folded in outline.html_ids or outline.has(anchor, slugs=True):
        return True
    return context.compute_once(load_site) is not None and folded in outline.mkdocs_anchors


def _is_shape(path: str, anchor: str) -> bool:
    """Return whether an anchor names a shape in an Excalidraw drawing.

    Shapes are named `^id` or `^group=id`, and are kept where no Markdown shows them.
    """
    return anchor.startswith("^") and ("=" in anchor or path.lower().endswith(".excalidraw.md"))


def _find_nearest_heading(outline: Outline, anchor: str) -> str | None:
    """Return the text of the heading that an anchor misspells, or spells with dashes for spaces."""
    if anchor.startswith("^"):
        return None  # block ids are random, so a near one is just another block
    # In reverse, so that the first of several headings with one key is the one that stays.
    titles = {
        heading_key(title): title for title in reversed(outline.titles[:_MAX_HEADINGS_COMPARED])
    }
    _, _, last_part = anchor.rpartition("#")
    key = heading_key(last_part)
    with_spaces = key.replace("-", " ")
    if with_spaces and with_spaces in titles:
        return titles[with_spaces]
    if len(key) < _SHORTEST_WITH_TYPO:
        return None
    nearest = find_nearest(key, titles, 1 + len(key) // _CHARACTERS_PER_EXTRA_TYPO)
    return titles[nearest] if nearest else None
