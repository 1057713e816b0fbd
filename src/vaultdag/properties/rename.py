"""Planning `--rename`.

Over the whole vault, a rename changes a name and no meaning: bases and settings follow it, and
every note keeps its state. In only some notes, it is like the same edit made by hand. Either way,
no note loses an input.
"""

from functools import partial

from vaultdag.errors import RefusedError
from vaultdag.freshness.loader import load_tracker
from vaultdag.index.index import Index
from vaultdag.index.refresh import preview_edit, preview_settings
from vaultdag.index.terms import Trait
from vaultdag.properties.edits import find_files_with_property, keep_notes_with, refuse_bad_name
from vaultdag.properties.mentions import PropertySubject
from vaultdag.properties.note_edits import edit_notes, find_positions, rename_in_note
from vaultdag.properties.results import PropertyEditResult
from vaultdag.properties.selection import NoteChoice, select_notes
from vaultdag.properties.settings import (
    Renaming,
    plan_all_settings,
    plan_inputs_setting,
    plan_types_update,
)
from vaultdag.refactor.mentions import find_mentions
from vaultdag.references.in_vault import plan_renames
from vaultdag.reviews.preservation import preserve_reviews
from vaultdag.sources.config import parse_config
from vaultdag.syntax.file_names import BASE_ENDING
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold, format_list
from vaultdag.write.edit import Change, Edit, Moves, contents_after, plan_change


def plan_rename(
    index: Index, choice: NoteChoice, old: str, new: str
) -> tuple[Edit, PropertyEditResult]:
    """Plan to rename the property `old`, in any letter case, to `new`."""
    refuse_bad_name(new)
    selected = select_notes(index, choice, with_excluded=choice.is_whole_vault)
    notes = keep_notes_with(index, selected, old)
    _refuse_both_names(index, notes.valid, old, new)
    edited = edit_notes(index, notes.valid, partial(rename_in_note, old=old, new=new))
    skipped = tuple(sorted([*notes.invalid, *edited.skipped]))
    summary = f'rename the property "{old}" to "{new}"'
    edit = Edit(summary, tuple(edited.changes))
    if not edit:
        return edit, PropertyEditResult((), skipped=skipped)

    later = preview_edit(index, contents_after(edit.changes))
    is_merge = fold(old) != fold(new) and bool(find_files_with_property(index, new))
    is_old_still_used = bool(skipped or find_files_with_property(later, old))
    renaming = Renaming(old, new, is_old_still_used, is_merge)
    if choice.is_whole_vault:
        edit, later = _follow_everywhere(index, later, edit, renaming)
        mentions = tuple(find_mentions(later, PropertySubject(later, old)))
    else:
        settings_change = plan_inputs_setting(index, renaming)
        edit = edit.then(Edit("", (settings_change,)))
        later = _apply_settings(later, settings_change)
        mentions = ()
    _refuse_lost_inputs(index, later, renaming)

    note_paths = {change.path for change in edited.changes}
    visible = [change for change in edit.changes if not change.is_shared_state]
    result = PropertyEditResult(
        edits=tuple(change for change in visible if change.path in note_paths),
        other_edits=tuple(change for change in visible if change.path not in note_paths),
        skipped=skipped,
        mentions=mentions,
    )
    return edit, result


def _refuse_both_names(index: Index, notes: list[str], old: str, new: str) -> None:
    """Raise RefusedError if the rename would give some note one property twice."""
    clashes = []
    for path in notes:
        properties = index.facts(path).properties
        if len({*find_positions(properties, old), *find_positions(properties, new)}) > 1:
            clashes.append(path)
    if clashes:
        raise RefusedError(
            f'{format_list(clashes)} would have "{new}" twice, so nothing was renamed; '
            f'keep only one of "{old}" and "{new}" there first'
        )


def _follow_everywhere(
    index: Index, later: Index, edit: Edit, renaming: Renaming
) -> tuple[Edit, Index]:
    """Add the changes to bases, settings and reviews to an edit, whose outcome is `later`.

    Return the whole edit, and the index as that leaves it.
    """
    settings_change = plan_all_settings(index, renaming)
    changes = [*_plan_bases(later, renaming), settings_change]
    if types_change := plan_types_update(index, renaming):
        changes.append(types_change)
    edit = edit.then(Edit("", tuple(changes)))

    # Merging two properties, or changing which one holds the tags, can change a view's rows.
    is_about_tags = renaming.is_old(PropertyName.TAGS) or renaming.is_new(PropertyName.TAGS)
    may_change_rows = renaming.is_merge or is_about_tags

    def is_real_change(path: str, anchor: str) -> bool:
        return may_change_rows and path.lower().endswith(BASE_ENDING)

    tracker = load_tracker(index)
    later = _apply_settings(preview_edit(index, contents_after(edit.changes)), settings_change)
    return edit.then(preserve_reviews(tracker, later, Moves(), is_real_change)), later


def _plan_bases(index: Index, renaming: Renaming) -> list[Change]:
    """Return the changes that rename a property in `.base` files and in `base` fences."""
    renames = plan_renames(index, lambda _, reference: renaming.rename_reference(reference))
    return [
        plan_change(index, path, index.read_for_edit(path), splices)
        for path, splices in renames.items()
    ]


def _apply_settings(index: Index, change: Change) -> Index:
    """Return an index as it would be after a change to vaultdag.toml."""
    if change.after is None or change.after == change.before:
        return index
    try:
        config = parse_config(change.after.decode("utf-8-sig"))
    except ValueError as error:
        raise RefusedError(f"the rename would break {change.path}: {error}") from None
    return preview_settings(index, index.settings._replace(config=config))


def _refuse_lost_inputs(index: Index, later: Index, renaming: Renaming) -> None:
    """Raise RefusedError if some note would lose an input, as when `node` is renamed."""

    def list_inputs(version: Index, path: str) -> set[str]:
        return {entry.resolved_path for entry in version.inputs(path) if entry.resolved_path}

    readers = sorted(index.files_with(Trait.LISTS_INPUTS))
    losers = [path for path in readers if not list_inputs(index, path) <= list_inputs(later, path)]
    if losers:
        raise RefusedError(
            f'{format_list(losers)} would lose inputs that are found through "{renaming.old}", '
            "so nothing was renamed"
        )
