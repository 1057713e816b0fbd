"""Planning `init`: the settings, and the reviews that git can vouch for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from vaultdag.adoption.git_reviews import Seed, Seeds, seeds_for
from vaultdag.errors import ConfigError, UsageError
from vaultdag.freshness.states import STALE
from vaultdag.freshness.tracker import Reading, Tracker
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.provenance import Usage, find_provenance, notes_by_property, raw_folder
from vaultdag.index.refresh import after, configured
from vaultdag.reviews.preservation import carried
from vaultdag.reviews.queue import Entry, Freshness
from vaultdag.reviews.review import Revision
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import FILE_NAME, Config
from vaultdag.sources.shared_state import read_state
from vaultdag.write.edit import Change, Edit, Moves, contents_after

Lint = Callable[[Index], list[tuple[str, str]]]  # the path and the rule of each error and warning


@dataclass(frozen=True)
class Lag:
    node: str
    path: str
    commits: int
    inputs: list[str]  # those that the commits touched


@dataclass(frozen=True)
class Adoption:
    """What `init` found, and what it made of it."""

    properties: list[Usage]
    offered: list[Usage]
    roots: list[str]
    languages: list[str]
    seeded: int
    written: list[str]
    nodes: tuple[Entry, ...]  # as in `stale`
    node_count: int
    unknown: dict[
        str, list[str]
    ]  # each cause for which git cannot say, with the notes that stay new
    late: list[Lag]  # the seeded notes that are stale, by the commits to their inputs
    exclude: str  # a folder of raw sources that holds most findings
    on_cycles: int  # notes


def plan_init(before: Freshness, asked: list[str], lint: Lint) -> tuple[Edit, Adoption]:
    index, today = before.tracker.index, before.assessment.today
    known = notes_by_property(index)
    for name in (name for name in asked if name not in known):
        raise UsageError(f'no note has the property "{name}"{did_you_mean(name, known)}')
    found = find_provenance(index, asked)
    names = (*index.config.input_properties, *(usage.name for usage in found.properties))
    config = index.config._replace(
        input_properties=tuple(dict.fromkeys(names)), roots=tuple(found.roots)
    )
    later = configured(index, index.settings._replace(config=config))
    kept = carried(before.tracker, later, Moves())
    revision = Revision(Freshness(later := after(later, contents_after(kept.changes)), today))
    seeds, seeded = _seed(revision, before.tracker)
    edit = Edit("init", (_settings(index, config),)).then(kept).then(revision.edit(""))

    freshness = Freshness(later := after(later, contents_after(edit.changes)), today)
    freshness.texts.learn(seeds.texts, seeds.listings)
    nodes, faults = tuple(freshness.entries(list(freshness.assessment.statuses))), lint(later)
    return edit, Adoption(
        *found,
        seeded=len(seeded),
        written=[change.path for change in edit.changes],
        nodes=nodes,
        node_count=later.node_count,
        unknown=by_key((cause, path) for path, cause in seeds.unknown.items()),
        late=_late(nodes, {path: seeds.by_path[path] for path in seeded}),
        exclude=raw_folder(later, [path for path, _ in faults]),
        on_cycles=sum(rule == "cycle" for _, rule in faults),
    )


def _late(nodes: Iterable[Entry], seeds: dict[str, Seed]) -> list[Lag]:
    moved = ((e, seeds[e.path].moved) for e in nodes if e.state == STALE and e.path in seeds)
    lags = (
        Lag(e.node, e.path, len(set().union(*commits.values())), list(commits))
        for e, commits in moved
    )
    return sorted(lags, key=lambda lag: (-lag.commits, lag.path))


def _seed(revision: Revision, before: Tracker) -> tuple[Seeds, list[str]]:
    """A note with no review gets one. One with a review gets only the inputs that it could not cover."""
    tracker = revision.tracker
    unreviewed: list[str] = []
    lacking: dict[str, list[Reading]] = {}
    for path in filter(tracker.has_state, tracker.suspects):
        record = tracker.record(path)
        if not tracker.index.is_note(path) or tracker.blocker(path) or path in tracker.index.broken:
            continue
        if not (record and record.reviewed):
            unreviewed += [path] if tracker.needs_review(path) else []
            continue
        seen = set() if record.commit else {reading.name for reading in before.readings(path)}
        if unseen := [
            r for name, _, r in tracker.pairs(path) if r and name is None and r.name not in seen
        ]:
            lacking[path] = unseen
    seeds = seeds_for(tracker, [*unreviewed, *lacking], revision.today)
    seeded = [path for path in unreviewed if path in seeds.by_path]
    for path in seeded:
        seed = seeds.by_path[path]
        revision.record(path, seed.inputs, seed.date, seed.commit)
    for path, readings in lacking.items():
        known = seeds.by_path[path].inputs if path in seeds.by_path else {}
        listed_before = {reading.name for reading in before.readings(path)}
        taken = (r for r in readings if r.name in known or r.name not in listed_before)
        revision.extend(path, {r.name: known.get(r.name, r.digest) for r in taken})
        seeds.unknown.pop(path, None)
    return seeds, seeded


def _settings(index: Index, config: Config) -> Change:
    """Only added to, with its comments and line endings kept."""
    before = read_state(index.files, FILE_NAME)
    if config == index.config:
        return Change(FILE_NAME, before, before)
    import tomlkit

    text = (before or b"").decode("utf-8-sig")
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except ValueError as error:
        raise ConfigError(f"{FILE_NAME}: {error}") from None
    for key, new in (("input-properties", config.input_properties), ("roots", config.roots)):
        added = [
            value for value in new if value not in getattr(index.config, key.replace("-", "_"))
        ]
        if added and isinstance(listed := document.get(key), list):
            listed.extend(added)
        elif added:
            document[key] = list(new)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return Change(FILE_NAME, before, (before or b"").removesuffix(text.encode()) + written.encode())
