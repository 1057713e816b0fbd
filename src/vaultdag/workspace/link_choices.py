"""What can be done about a broken link by hand: point it at a file, create its note, or unlink it.

Nothing here is certain enough for `lint --fix`, so a front end shows the edit before it is made.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.findings.finding import Finding
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.links import unwritten_path
from vaultdag.index.terms import stem
from vaultdag.linter.fixes import plan_chosen_fix
from vaultdag.refactor.anchors import preserve_anchors
from vaultdag.refactor.relink import plan_relink
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import with_anchor
from vaultdag.workspace.triage import Target, list_possible_targets
from vaultdag.workspace.view import VaultView
from vaultdag.write.edit import Change, Edit, Moves, plan_change
from vaultdag.write.splice import rewrite_link

_MAX_CANDIDATES = 5
_MIN_LIKENESS = 60  # out of 100, for a file's name to be a candidate
# Links that are more than words in a sentence, so that plain text cannot take their place.
_CANNOT_BE_UNLINKED = (
    LinkFlag.EMBED | LinkFlag.PROPERTY | LinkFlag.CARD | LinkFlag.UNSEEN | LinkFlag.LABEL
)
# The pipe before a wikilink's display text, which is escaped in a table.
_PIPE = r"\\?\|"


class LinkAction(Enum):
    """A way to fix a broken link without pointing it anywhere else."""

    CREATE = auto()
    UNLINK = auto()


FixChoice = str | Target | LinkAction  # A string is the title of one of a rule's fixes.


class LinkOffer(NamedTuple):
    """What to offer for a group of broken links, besides the fixes of their rule."""

    reached: str | None  # the file that they reach, if only their heading or block is missing
    candidates: list[str]  # files with a similar name, the most alike first
    new_note: str | None  # the path at which a new note would fix them
    can_unlink: bool


def offer_link_choices(view: VaultView, findings: Sequence[Finding]) -> LinkOffer:
    """Return what can be done about the findings of one group that can be relinked."""
    index = view.index
    first = findings[0]
    links = _find_links(view, findings)
    link = links[0]
    reached = index.resolver.resolve(link.target, first.path) if link else None
    needs_candidates = reached is None and first.suggestion is None
    return LinkOffer(
        reached=reached,
        candidates=_list_candidates(index, first) if needs_candidates else [],
        new_note=unwritten_path(index, first.path, link) if link else None,
        can_unlink=all(link and not link.has(_CANNOT_BE_UNLINKED) for link in links),
    )


def plan_choice(view: VaultView, findings: list[Finding], choice: FixChoice) -> Edit:
    """Return the edit that a choice would make to one group of findings. It writes nothing."""
    view = view.fork()  # Planning fills caches, and other threads may be reading the view.
    if choice is LinkAction.CREATE:
        return _plan_new_note(view, findings[0])
    if choice is LinkAction.UNLINK:
        return _plan_unlink(view, findings)
    if isinstance(choice, str):
        return plan_chosen_fix(view.linter, findings, choice)
    places = {(finding.path, finding.start) for finding in findings}
    new = with_anchor(choice.path, choice.anchor)
    edit, _ = plan_relink(view.index, findings[0].group or "", new, places)
    return edit


def _find_links(view: VaultView, findings: Sequence[Finding]) -> list[Link | None]:
    """Return the link that each finding is about, or None for an input that is no link."""
    context = view.linter.make_context()
    return [context.link_at(finding) for finding in findings]


def _list_candidates(index: Index, finding: Finding) -> list[str]:
    """Return the files whose names are most like the one that a finding misses."""
    from rapidfuzz import fuzz, process, utils  # slow to import

    paths = list_possible_targets(index, excluded=[finding.path])
    matches = process.extract(
        stem(finding.group or ""),
        [stem(path) for path in paths],
        scorer=fuzz.token_set_ratio,
        processor=utils.default_process,
        limit=_MAX_CANDIDATES,
        score_cutoff=_MIN_LIKENESS,
    )
    return [paths[position] for _, _, position in matches]


def _plan_new_note(view: VaultView, finding: Finding) -> Edit:
    """Return the edit that creates the empty note which a broken link names."""
    [link] = _find_links(view, [finding])
    path = unwritten_path(view.index, finding.path, link) if link else None
    if path is None:
        raise RefusedError(f"no note can be created for {finding.group}")
    return Edit(f"create {path}", (Change(path, before=None, after=b""),))


def _plan_unlink(view: VaultView, findings: Sequence[Finding]) -> Edit:
    """Return the edit that replaces each finding's link with the words that it shows."""
    index = view.index
    links = zip(findings, _find_links(view, findings), strict=True)
    links_by_path = group_by_key((finding.path, link) for finding, link in links if link)
    changes = []
    for path, links_in_file in links_by_path.items():
        data = index.read_for_edit(path)
        splices = [rewrite_link(data, link, _read_shown_words) for link in links_in_file]
        changes.append(plan_change(index, path, data, splices))
    places = {(finding.path, finding.start) for finding in findings}
    anchored = preserve_anchors(index, changes, Moves(), redirected=places)
    return Edit(f"unlink {findings[0].group}", tuple(anchored.changes.values()))


def _read_shown_words(link: str) -> str:
    """Return the words that a wikilink or a Markdown link shows."""
    if link.startswith("[[") and link.endswith("]]"):
        target, *display_text = re.split(_PIPE, link[2:-2], maxsplit=1)
        if display_text and display_text[0].strip():
            return display_text[0].strip()
        # As Obsidian shows it. A "#" that was left before a word would make a tag.
        return " > ".join(part.strip() for part in target.split("#") if part.strip())
    label, _, _ = link.removeprefix("[").rpartition("](")
    return label
