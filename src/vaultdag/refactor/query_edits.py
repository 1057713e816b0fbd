"""The edits that keep bases, Dataview queries and the filters in vaultdag.toml true."""

from functools import partial

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import Trait
from vaultdag.references.in_vault import RenameInFile, has_expressions_in_settings
from vaultdag.references.reference import Kind, Reference
from vaultdag.references.targets import PATH_KINDS, find_target, spell_target
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.links import is_linkable
from vaultdag.write.edit import Change, Moves, contents_after
from vaultdag.write.settings_file import rewrite_settings


def follow_moves(
    index: Index, later: Index, moves: Moves, source: str, reference: Reference
) -> str | None:
    """Return the name that a reference must have once `moves` have made `index` into `later`."""
    target = find_target(index, reference, source)
    if target is None:
        # A path to nothing, such as a folder that is yet to be made, moves with those above it.
        return moves.pattern_after(reference.name) if reference.kind in PATH_KINDS else None
    new_target = follow_target(moves, target)
    new_source = moves.path_after(source)
    if new_target == target and reference.kind is not Kind.LINK:
        return None
    if new_target == target and find_target(later, reference, new_source) == target:
        return None
    return name_target(later, reference, new_target, new_source)


def follow_target(moves: Moves, target: str) -> str:
    """Return the path that a file, or a `folder/` in any letter case, has after some moves."""
    return moves.pattern_after(target) if target.endswith("/") else moves.path_after(target)


def name_target(index: Index, reference: Reference, path: str, source: str) -> str:
    """Return the name that points a reference at a path. Raise RefusedError if none can."""
    name = spell_target(index, reference, path, source)
    if reference.kind is Kind.LINK and not is_linkable(name):
        raise RefusedError(f"a query in {source} needs a link to {path}, which no link can name")
    return name


def plan_settings_renames(index: Index, rename: RenameInFile) -> list[Change]:
    """Return the change that renames the references in vaultdag.toml, if it needs one."""
    if not has_expressions_in_settings(index):
        return []
    from vaultdag.references.settings import rename_in_settings  # slow to import

    update = partial(rename_in_settings, rename=partial(rename, FILE_NAME))
    change = rewrite_settings(index, update)
    return [change] if change.before != change.after else []


def preview_queries(index: Index, changes: list[Change]) -> Index:
    """Return an index with those of some changes that are to queries or to vaultdag.toml.

    A search for what is left to do then passes over the references that were rewritten.
    """
    holders = {FILE_NAME, *index.files_with(Trait.HAS_QUERY)}
    relevant = [change for change in changes if change.path in holders]
    return preview_edit(index, contents_after(relevant)) if relevant else index
