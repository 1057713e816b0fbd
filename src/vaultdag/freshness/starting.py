"""Planning `init`: the settings, and the reviews that git can vouch for."""

from dataclasses import dataclass

from vaultdag.errors import ConfigError, UsageError
from vaultdag.freshness.adoption import Provenance, Usage, find_provenance, notes_by_property
from vaultdag.freshness.carrying import carried
from vaultdag.freshness.queue import Entry, Freshness
from vaultdag.freshness.review import Revision
from vaultdag.freshness.seeding import Seeds, seeds_for
from vaultdag.freshness.states import STALE
from vaultdag.freshness.survey import Reading, Survey
from vaultdag.grouping import by_key
from vaultdag.index.index import Index
from vaultdag.index.opening import after, configured
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import FILE_NAME, Config
from vaultdag.sources.records import read_state
from vaultdag.write.edit import Change, Edit, Moves, contents_after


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
    unknown: dict[str, list[str]]  # each cause for which git cannot say, with the notes that stay new
    late: list[Lag]  # the seeded notes that are stale, by the commits to their inputs
    exclude: str = ""  # a folder of raw sources that holds most findings
    on_cycles: int = 0  # notes


def plan_init(before: Freshness, asked: list[str]) -> tuple[Edit, Adoption, Index]:
    """The write, its account, and the index that it would leave."""
    index, today = before.survey.index, before.assessment.today
    known = notes_by_property(index)
    for name in (name for name in asked if name not in known):
        raise UsageError(f'no note has the property "{name}"{did_you_mean(name, known)}')
    found = find_provenance(index, asked)
    names = (*index.config.input_properties, *(usage.name for usage in found.properties))
    config = index.config._replace(input_properties=tuple(dict.fromkeys(names)), roots=tuple(found.roots))
    later = configured(index, index.settings._replace(config=config))
    kept = carried(before.survey, later, Moves())
    revision = Revision(Freshness(later := after(later, contents_after(kept.changes)), today))
    seeds, seeded = _seed(revision, before.survey)
    edit = Edit("init", (_settings(index, config),)).then(kept).then(revision.edit(""))
    freshness = Freshness(after(later, contents_after(edit.changes)), today)
    freshness.texts.learn(seeds.texts, seeds.listings)
    return edit, _account(found, edit, seeds, seeded, freshness), freshness.survey.index


def _seed(revision: Revision, before: Survey) -> tuple[Seeds, list[str]]:
    """A note with no review gets one. One with a review gets only the inputs that it could not cover."""
    survey = revision.survey
    unreviewed: list[str] = []
    lacking: dict[str, list[Reading]] = {}
    for path in filter(survey.has_state, survey.suspects):
        record, readings = survey.record(path), survey.readings(path)
        if not survey.index.is_note(path) or survey.blocker(path) or path in survey.index.broken:
            continue
        if not (record and record.reviewed):
            unreviewed += [path] if survey.needs_review(path) else []
            continue
        seen = set() if record.commit else {reading.name for reading in before.readings(path)}
        unseen = [r for name, _, r in survey.pairs(path) if r and name is None and r.name not in seen]
        lacking |= {path: unseen} if unseen and readings else {}
    seeds = seeds_for(survey, [*unreviewed, *lacking], revision.today)
    seeded = [path for path in unreviewed if path in seeds.by_path]
    for path in seeded:
        seed = seeds.by_path[path]
        revision.record(path, seed.inputs, seed.date, seed.commit)
    for path, readings in lacking.items():
        known = seeds.by_path[path].inputs if path in seeds.by_path else {}
        is_new_property = {r.name for r in readings} - {r.name for r in before.readings(path)}
        revision.extend(
            path,
            {
                r.name: known.get(r.name, r.digest)
                for r in readings
                if r.name in known or r.name in is_new_property
            },
        )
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
    for key, old, new in (
        ("input-properties", index.config.input_properties, config.input_properties),
        ("roots", index.config.roots, config.roots),
    ):
        added = [value for value in new if value not in old]
        if added and isinstance(listed := document.get(key), list):
            listed.extend(added)
        elif added:
            document[key] = list(new)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return Change(FILE_NAME, before, (before or b"").removesuffix(text.encode()) + written.encode())


def _account(
    found: Provenance, plan: Edit, seeds: Seeds, seeded: list[str], freshness: Freshness
) -> Adoption:
    nodes = tuple(freshness.entries(list(freshness.assessment.statuses)))
    unknown = by_key((cause, path) for path, cause in seeds.unknown.items())
    is_seeded = set(seeded)
    late = [
        Lag(entry.node, entry.path, len(set().union(*moved.values())), list(moved))
        for entry in nodes
        if entry.state == STALE and entry.path in is_seeded
        for moved in [seeds.by_path[entry.path].moved]
    ]
    late.sort(key=lambda lag: (-lag.commits, lag.path))
    written = [change.path for change in plan.changes]
    return Adoption(*found, len(seeded), written, nodes, freshness.survey.index.node_count, unknown, late)
