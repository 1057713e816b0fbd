"""Shared by the rules about links that resolve to nothing: their help, and their remedies."""

import posixpath
from contextlib import suppress
from typing import TYPE_CHECKING

from vaultdag.errors import StateError
from vaultdag.notes.facts import Flag, Link
from vaultdag.notes.kinds import folder_of, without_md
from vaultdag.notes.links import retargeted, with_display_text
from vaultdag.rules.finding import Finding
from vaultdag.rules.rule import Remedy
from vaultdag.text import listed
from vaultdag.vault.discovery import is_outside, repository_of
from vaultdag.vault.links import is_input, uncertain_edges
from vaultdag.vault.near_miss import BY_ALIAS, MOVED, NAMESAKE, NO_EXTENSION, NearMiss
from vaultdag.vault.records import REVIEWS
from vaultdag.vault.spelling import is_linkable, respelled
from vaultdag.vault.vault import Vault, per_vault

if TYPE_CHECKING:
    from vaultdag.vault.renames import Fates


@per_vault
def dangling(vault: Vault) -> list[tuple[str, Link, NearMiss | None]]:
    unchecked = vault.unchecked
    edges = [
        e
        for e in uncertain_edges(vault)
        if not (
            e.path
            or e.link.flags & (Flag.QUIET | Flag.DEFINITION)
            or e.source in unchecked
            or is_input(vault, e.source, e.link)
        )
    ]

    def search(target: str) -> tuple[str, list[str]] | None:
        near = vault.near_misses.of(target)
        return near and (near.kind, near.paths)

    aliases = [note.aliases for note in vault.notes.values()]
    found = vault.recall("near-misses", aliases, {link.target for _, link, _ in edges}, search)
    nears = {target: _moved(vault, target) or (near and NearMiss(*near)) for target, near in found.items()}
    return [(source, link, nears[link.target]) for source, link, _ in edges]


@per_vault
def fates(vault: Vault) -> "Fates":
    from vaultdag.freshness.fates import fates_of
    from vaultdag.freshness.ledger import load_ledger
    from vaultdag.freshness.survey import Survey

    with suppress(StateError):
        if records := load_ledger(vault.root).records:
            survey = Survey(vault, records)
            return fates_of(vault, survey.records, survey.lost)
    return fates_of(vault, {}, [])


def has_a_past(vault: Vault) -> bool:
    return repository_of(vault.root) is not None or vault.files.exists(REVIEWS)


def _moved(vault: Vault, target: str) -> NearMiss | None:
    """Where git or the ledger says that the file went. While some folder is unread, it may be there."""
    if not has_a_past(vault) or vault.has_unopened:
        return None
    trails = (fates(vault).trail(path) for path in fates(vault).once_named(target))
    paths = sorted({path for trail in trails if trail and (path := vault.resolver.at(trail[-1]))})
    return NearMiss(MOVED, paths) if paths else None


def near_miss(vault: Vault, target: str) -> NearMiss | None:
    return _moved(vault, target) or vault.near_misses.of(target)


def is_mendable(source: str, target: str, near: NearMiss | None) -> bool:
    if near is None or not near.is_certain or not is_linkable(near.paths[0]):
        return False
    return not is_outside(posixpath.normpath(folder_of(source) + target))


def near_miss_help(target: str, near: NearMiss | None) -> str | None:
    if near is None:
        return None
    names = listed([f'"{without_md(path)}"' for path in near.paths])
    if near.kind == BY_ALIAS:
        return f'"{target}" is only an alias of {names}, and Obsidian does not follow aliases'
    if near.kind == MOVED:
        return f"it has moved to {names}"
    if near.kind == NAMESAKE:
        return f"a file of that name is elsewhere: {names}"
    return f"add the extension: {names}" if near.kind == NO_EXTENSION else f"did you mean {names}?"


@per_vault
def _links_by_offset(_: Vault) -> dict[str, dict[int, Link]]:
    return {}


def link_at(vault: Vault, finding: Finding) -> Link | None:
    known = _links_by_offset(vault)
    if finding.path not in known:
        known[finding.path] = {link.start: link for link in vault.notes[finding.path].links}
    return known[finding.path].get(finding.offset)


def relink(vault: Vault, finding: Finding, data: bytes, link: Link | None = None) -> list[Remedy]:
    """Point the link at each of its near misses."""
    from vaultdag.edits.splice import rewrite_link

    link = link or link_at(vault, finding)
    near = link and near_miss(vault, link.target)
    if link is None or near is None or vault.resolver.resolve(link.target, finding.path):
        return []

    def remedy(path: str) -> Remedy:
        def change(text: str) -> str:
            text = retargeted(text, respelled(vault.resolver, link, path, finding.path), link.flags)
            keeps_words = near.kind == BY_ALIAS and not link.flags & Flag.CARD
            return with_display_text(text, link.target, link.flags) if keeps_words else text

        return Remedy(f"link to {without_md(path)}", [rewrite_link(data, link, change)])

    return [remedy(path) for path in near.paths if is_linkable(path)]
