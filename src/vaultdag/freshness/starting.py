"""Planning `init`: the settings, and the reviews that git can vouch for."""

from dataclasses import dataclass

from vaultdag.edits.plan import Change, Moves, Plan
from vaultdag.errors import ConfigError, UsageError
from vaultdag.freshness.adoption import Provenance, Usage, find_provenance
from vaultdag.freshness.carrying import carried_records
from vaultdag.freshness.queue import Entry, Freshness
from vaultdag.freshness.review import Revision
from vaultdag.freshness.seeding import Seeds, seeds_for
from vaultdag.freshness.states import STALE
from vaultdag.freshness.survey import Reading, Survey
from vaultdag.notes.kinds import has_properties
from vaultdag.similarity import did_you_mean
from vaultdag.vault.config import FILE_NAME, Config
from vaultdag.vault.records import read_state
from vaultdag.vault.vault import Vault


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


def plan_init(before: Freshness, asked: list[str]) -> tuple[Plan, Adoption, Freshness]:
    """The write, its account, and the freshness that it would leave."""
    vault, today = before.survey.vault, before.assessment.today
    for name in asked:
        if not vault.having(name):
            known = {found for facts in vault.notes.values() for found in facts.names}
            raise UsageError(f'no note has the property "{name}"{did_you_mean(name, known)}')
    found = find_provenance(vault, asked)
    names = (*vault.config.input_properties, *(usage.name for usage in found.properties))
    config = vault.config._replace(input_properties=tuple(dict.fromkeys(names)), roots=tuple(found.roots))
    later = vault if config == vault.config else vault.configured(config)
    ledger = before.assessment.ledger
    carried = (
        carried_records(before.survey, Survey(later, []), Moves()) if later is not vault else ledger.records
    )
    revision = Revision(Freshness(later, today, ledger._replace(records=carried)))
    seeds, seeded = _seed(revision, before.survey)
    records = revision.records()
    changes = [_settings(vault, config), *(ledger.rewritten(records) if records else ())]
    plan = Plan("init", tuple(changes))
    after = Freshness(later, today, ledger._replace(records=records, exists=True))
    after.texts.learn(seeds.texts, seeds.listings)
    return plan, _account(found, plan, seeds, seeded, after), after


def _seed(revision: Revision, before: Survey) -> tuple[Seeds, list[str]]:
    """A note with no review gets one. One with a review gets only the inputs that it could not cover."""
    survey = revision.survey
    unreviewed: list[str] = []
    lacking: dict[str, list[Reading]] = {}
    for path, readings in survey.readings.items():
        record = survey.records.get(path)
        if not has_properties(path) or survey.blocker(path) or path in survey.vault.broken:
            continue
        if not (record and record.reviewed):
            unreviewed += [path] if survey.needs_review(path) else []
            continue
        seen = set() if record.commit else {reading.name for reading in before.readings.get(path, ())}
        unseen = [r for name, _, r in survey.pairs(path) if r and name is None and r.name not in seen]
        lacking |= {path: unseen} if unseen and readings else {}
    seeds = seeds_for(survey, [*unreviewed, *lacking], revision.today)
    seeded = [path for path in unreviewed if path in seeds.by_path]
    for path in seeded:
        seed = seeds.by_path[path]
        revision.record(path, seed.inputs, seed.date, seed.commit)
    for path, readings in lacking.items():
        known = seeds.by_path[path].inputs if path in seeds.by_path else {}
        is_new_property = {r.name for r in readings} - {r.name for r in before.readings.get(path, ())}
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


def _settings(vault: Vault, config: Config) -> Change:
    """Only added to, with its comments and line endings kept."""
    before = read_state(vault.root, FILE_NAME)
    if config == vault.config:
        return Change(FILE_NAME, before, before)
    import tomlkit

    text = (before or b"").decode("utf-8-sig")
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except ValueError as error:
        raise ConfigError(f"{FILE_NAME}: {error}") from None
    for key, old, new in (
        ("input-properties", vault.config.input_properties, config.input_properties),
        ("roots", vault.config.roots, config.roots),
    ):
        added = [value for value in new if value not in old]
        if added and isinstance(listed := document.get(key), list):
            listed.extend(added)
        elif added:
            document[key] = list(new)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return Change(FILE_NAME, before, (before or b"").removesuffix(text.encode()) + written.encode())


def _account(found: Provenance, plan: Plan, seeds: Seeds, seeded: list[str], after: Freshness) -> Adoption:
    queue = after.queue
    unknown: dict[str, list[str]] = {}
    for path, cause in seeds.unknown.items():
        unknown.setdefault(cause, []).append(path)
    is_seeded = set(seeded)
    late = [
        Lag(entry.node, entry.path, len(set().union(*moved.values())), list(moved))
        for entry in queue.nodes
        if entry.state == STALE and entry.path in is_seeded
        for moved in [seeds.by_path[entry.path].moved]
    ]
    late.sort(key=lambda lag: (-lag.commits, lag.path))
    written = [change.path for change in plan.changes]
    return Adoption(*found, len(seeded), written, queue.nodes, queue.node_count, unknown, late)
