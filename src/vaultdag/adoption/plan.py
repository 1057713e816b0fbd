"""Planning `init`: the settings that a vault needs, and the reviews that git's history supports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vaultdag.adoption.git_reviews import Seed, Seeds, find_seeds
from vaultdag.adoption.ignoring import find_noise, restate_stale_inputs
from vaultdag.adoption.offers import find_offers
from vaultdag.adoption.results import InitResult, LateNote
from vaultdag.adoption.retiring import suggest_retirement
from vaultdag.adoption.settings_file import plan_settings_change
from vaultdag.errors import UsageError
from vaultdag.findings.finding import Finding
from vaultdag.freshness.inputs import CurrentInput
from vaultdag.freshness.states import State
from vaultdag.freshness.tracker import Tracker
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.lost_files import LostFiles
from vaultdag.index.provenance import Provenance, find_provenance, group_notes_by_property
from vaultdag.index.refresh import fork_with_settings, preview_edit
from vaultdag.index.terms import Trait
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.reviews.draft import LedgerDraft
from vaultdag.reviews.items import QueueItem
from vaultdag.reviews.preservation import preserve_reviews
from vaultdag.reviews.queue import Freshness, load_freshness
from vaultdag.rules.cycle import cycle
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import Config, Severity
from vaultdag.sources.gitignore import compile_gitignore
from vaultdag.syntax.anchors import heading_key
from vaultdag.text import fold
from vaultdag.write.edit import Edit, Moves, contents_after

# A top-level folder with one of these names is taken to hold raw sources.
_RAW_FOLDER_NAMES = ("raw", "clippings")


class GitVerdict(NamedTuple):
    """What git's history says about the notes that were never reviewed."""

    late: list[LateNote]  # those whose inputs changed after their last edit, furthest behind first
    unknown: dict[str, list[str]]  # each reason why git cannot say, with the notes that it affects


class _Preview(NamedTuple):
    """The edit that `init` makes, and the vault as the edit would leave it."""

    edit: Edit
    later: Freshness
    seeded_count: int  # of the notes that get their first review
    queue: tuple[QueueItem, ...]
    verdict: GitVerdict


class _Gaps(NamedTuple):
    """What the ledger lacks."""

    unreviewed: list[str]  # the notes that need a review and have never had one
    unrecorded: dict[str, list[CurrentInput]]  # by reviewed note, inputs to add to its review
    # The notes with no review that list only plain text. It may be the name of a deleted file.
    untracked: list[str]


def plan_init(
    before: Freshness,
    asked: list[str],
    *,
    ignored_properties: Sequence[str] = (),
    ignored_sections: Sequence[str] = (),
    exclude: Sequence[str] = (),
    allow_unwritten: bool = False,
) -> tuple[Edit, InitResult]:
    """Plan to take the properties that already list inputs, and to record first reviews from git.

    `asked` are the names of more properties to take. Raise UsageError if no note has one of them.
    The ignored names are added to the settings that leave things out of digests, and the last two
    arguments to the settings of their names.
    """
    index = before.tracker.index
    _check_properties_exist(index, asked)
    _check_ignorable(index, ignored_properties, ignored_sections)
    index = _take_offers(index, exclude, allow_unwritten=allow_unwritten)
    provenance = find_provenance(index, asked, find_lost_files=LostFiles(index).find_named_by)
    config = _extend_config(index.config, provenance)
    config = _extend_ignored(config, ignored_properties, ignored_sections)

    preview = _preview_init(before, config)
    later = preview.later.tracker.index
    linter = Linter(later, today=before.assessment.today)
    findings = linter.lint(Scope()).findings
    problems = [finding for finding in findings if finding.severity is not Severity.HINT]
    raw_folder = _find_raw_folder(later, problems)
    result = InitResult(
        properties=provenance.properties,
        offered=provenance.offered,
        roots=provenance.roots,
        languages=provenance.languages,
        seeded=preview.seeded_count,
        written=[change.path for change in preview.edit.changes],
        nodes=preview.queue,
        node_count=later.node_count,
        unknown=preview.verdict.unknown,
        late=preview.verdict.late,
        exclude=raw_folder,
        findings=len(findings),
        offers=find_offers(linter, findings, raw_folder),
        on_cycles=sum(finding.rule == cycle.name for finding in problems),
        noise=find_noise(preview.later),
        retirement=suggest_retirement(later, preview.queue),
    )
    return preview.edit, result


def find_late_notes(freshness: Freshness) -> GitVerdict:
    """Return which of the notes that were never reviewed would be stale after `init`."""
    index = freshness.tracker.index
    provenance = find_provenance(
        index, [], with_offers=False, find_lost_files=LostFiles(index).find_named_by
    )
    config = _extend_config(index.config, provenance)
    return _preview_init(freshness, config).verdict


def _preview_init(before: Freshness, config: Config) -> _Preview:
    """Work out the edit that `init` makes with these settings, and the queue that it leaves."""
    index = before.tracker.index
    today = before.assessment.today
    configured, preserved = _apply_config(before, config)

    freshness = load_freshness(configured, today)
    draft = LedgerDraft(freshness)
    gaps = _find_gaps(freshness.tracker, before.tracker)
    paths = [*gaps.unreviewed, *gaps.unrecorded, *gaps.untracked]
    seeds = find_seeds(freshness.tracker, paths, today.isoformat())
    seeded = _select_first_reviews(gaps, seeds)
    for path, seed in seeded.items():
        draft.record_review(path, seed.inputs, date=seed.date, commit=seed.commit)
    _add_unrecorded_inputs(draft, gaps, seeds, before.tracker)

    settings = Edit("init", (plan_settings_change(index, config),))
    # Even an empty ledger makes `stale` list the notes that stay new.
    reviews = draft.to_edit("", write_if_empty=bool(gaps.unreviewed))
    edit = settings.then(preserved).then(reviews)
    later = preview_edit(configured, contents_after(edit.changes))
    freshness = load_freshness(later, today)
    freshness.texts.add_from_git(seeds.texts, seeds.listings)
    queue = tuple(freshness.describe(list(freshness.assessment.statuses)))

    unknown = group_by_key(
        (seeds.unknown[path], path) for path in gaps.unreviewed if path in seeds.unknown
    )
    verdict = GitVerdict(_rank_late_notes(queue, seeded), unknown)
    return _Preview(edit, freshness, len(seeded), queue, verdict)


def _apply_config(before: Freshness, config: Config) -> tuple[Index, Edit]:
    """Return the index under new settings, and the edit by which those make no note stale."""
    index = before.tracker.index
    configured = fork_with_settings(index, index.settings._replace(config=config))
    edit = preserve_reviews(before.tracker, configured, Moves())
    configured = preview_edit(configured, contents_after(edit.changes))

    ignored_before = (index.config.ignore_properties, index.config.ignore_sections)
    if (config.ignore_properties, config.ignore_sections) != ignored_before:
        restated = restate_stale_inputs(before, load_freshness(configured, before.assessment.today))
        configured = preview_edit(configured, contents_after(restated.changes))
        edit = edit.then(restated)
    return configured, edit


def _check_properties_exist(index: Index, names: list[str]) -> None:
    """Raise UsageError if no note has one of these properties."""
    known = group_notes_by_property(index)
    for name in names:
        if name not in known:
            raise UsageError(f'no note has the property "{name}"{did_you_mean(name, known)}')


def _check_ignorable(index: Index, properties: Sequence[str], sections: Sequence[str]) -> None:
    """Raise UsageError if a name to ignore is empty, or is a misspelling of a property."""
    if not all(name.strip() for name in properties) or not all(map(heading_key, sections)):
        raise UsageError("give the name of the property or the heading to ignore")
    # One that no note has is allowed, since it may have been removed, or be in a file under roots.
    known = group_notes_by_property(index)
    for name in properties:
        suggestion = "" if name in known else did_you_mean(name, known)
        if suggestion:
            raise UsageError(f'no note has the property "{name}"{suggestion}')


def _take_offers(index: Index, exclude: Sequence[str], *, allow_unwritten: bool) -> Index:
    """Return the index under the offered settings that the user asked for, if there are any."""
    for pattern in exclude:
        _check_excludes_something(index, pattern)
    added = [pattern for pattern in dict.fromkeys(exclude) if pattern not in index.config.exclude]
    config = index.config._replace(
        exclude=(*index.config.exclude, *added),
        allow_unwritten=index.config.allow_unwritten or allow_unwritten,
    )
    if config == index.config:
        return index
    return fork_with_settings(index, index.settings._replace(config=config))


def _check_excludes_something(index: Index, pattern: str) -> None:
    """Raise UsageError if a pattern for `exclude` is malformed, or matches no file."""
    try:
        is_match = compile_gitignore([pattern])
    except ValueError as error:
        raise UsageError(f'"{pattern}" is not a pattern that can be excluded: {error}') from None
    if not any(is_match(fold(path)) for path in index.all_paths):
        raise UsageError(
            f'no file matches "{pattern}"; give a folder or a note from the top of the vault, '
            "such as Archive/ or Old/Ideas.md"
        )


def _extend_ignored(config: Config, properties: Sequence[str], sections: Sequence[str]) -> Config:
    """Return `config` with more properties and sections left out of digests."""
    headings = list(config.ignore_sections)
    for heading in sections:
        if heading_key(heading) not in map(heading_key, headings):
            headings.append(heading.lstrip("# "))
    return config._replace(
        ignore_properties=tuple(dict.fromkeys([*config.ignore_properties, *properties])),
        ignore_sections=tuple(headings),
    )


def _extend_config(config: Config, provenance: Provenance) -> Config:
    """Return `config` with the input properties and the roots that were found."""
    names = [*config.input_properties, *(usage.name for usage in provenance.properties)]
    return config._replace(
        input_properties=tuple(dict.fromkeys(names)), roots=tuple(provenance.roots)
    )


def _find_gaps(tracker: Tracker, before: Tracker) -> _Gaps:
    """Return the notes that have no review, and the inputs that a review could not have covered.

    `tracker` has the new settings, and `before` the old ones.
    """
    index = tracker.index
    gaps = _Gaps(unreviewed=[], unrecorded={}, untracked=[])
    for path in index.checked_files_with(Trait.HAS_UNTRACKED_ENTRY):
        record = tracker.record_of(path)
        is_reviewed = record is not None and bool(record.reviewed)
        if not (is_reviewed or tracker.requires_first_review(path) or path in index.broken):
            gaps.untracked.append(path)

    for path in tracker.paths_to_check:
        if not tracker.has_state(path) or not index.can_have_inputs(path):
            continue
        if tracker.find_blocker(path) or path in index.broken:
            continue
        record = tracker.record_of(path)
        if record is None or not record.reviewed:
            if tracker.requires_first_review(path):
                gaps.unreviewed.append(path)
            continue

        # An input that a person added after their review is still theirs to check. A review that
        # came from git has no such claim, so git is asked about all that it lacks.
        left_to_user = set() if record.commit else _name_inputs(before, path)
        unrecorded = [
            pair.current
            for pair in tracker.pair_inputs(path)
            if pair.current and pair.recorded_name is None and pair.current.name not in left_to_user
        ]
        if unrecorded:
            gaps.unrecorded[path] = unrecorded
    return gaps


def _select_first_reviews(gaps: _Gaps, seeds: Seeds) -> dict[str, Seed]:
    """Return the seeds to record. A note that lists only plain text needs one if it lost a file."""
    seeded = {path: seeds.by_path[path] for path in gaps.unreviewed if path in seeds.by_path}
    for path in gaps.untracked:
        seed = seeds.by_path.get(path)
        if seed is not None and seed.changed:
            seeded[path] = seed
    return seeded


def _add_unrecorded_inputs(draft: LedgerDraft, gaps: _Gaps, seeds: Seeds, before: Tracker) -> None:
    """Record in `draft` the inputs that older reviews lack."""
    for path, inputs in gaps.unrecorded.items():
        from_git = seeds.by_path[path].inputs if path in seeds.by_path else {}
        listed_before = _name_inputs(before, path)
        digests = {}
        for current in inputs:
            if current.name in from_git:
                digests[current.name] = from_git[current.name]
            elif current.name not in listed_before:
                # Only the new settings made it an input, so it is taken as it is today.
                digests[current.name] = current.digest
        draft.add_inputs(path, digests)


def _name_inputs(tracker: Tracker, path: str) -> set[str]:
    """Return the names of a note's inputs, as the ledger spells them."""
    return {current.name for current in tracker.inputs_of(path)}


def _rank_late_notes(queue: Iterable[QueueItem], seeds: dict[str, Seed]) -> list[LateNote]:
    """Return the stale notes that have a seed, sorted with the most commits behind first."""
    late = []
    for item in queue:
        if item.state is State.STALE and item.path in seeds:
            seed = seeds[item.path]
            late.append(LateNote(item.node, item.path, seed.commits_behind, seed.changed))
    return sorted(late, key=lambda note: (-note.commits, note.path))


def _find_raw_folder(index: Index, problems: list[Finding]) -> str | None:
    """Return the top-level folder that has over half the problems, if it holds raw sources.

    It does if its name says so, or if most of its nodes are read but have no inputs themselves.
    """
    counts = Counter(finding.path.split("/")[0] for finding in problems if "/" in finding.path)
    if not counts:
        return None
    [(folder, count)] = counts.most_common(1)
    if count <= len(problems) / 2:
        return None
    nodes = [path for path in index.node_paths if path.startswith(f"{folder}/")]
    readers = [path for path in nodes if index.inputs(path)]
    if len(readers) < len(nodes) / 2 or folder.lower() in _RAW_FOLDER_NAMES:
        return f"{folder}/"
    return None
