"""Leaving properties and sections out of digests: which are worth it, and restating old reviews."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from vaultdag.adoption.results import Noise, NoiseKind
from vaultdag.diffs.disk_texts import TextRequest
from vaultdag.diffs.snapshots import decode_listing
from vaultdag.freshness.inputs import ChangeKind, InputChange, InputPair
from vaultdag.ledger.digests import digest_glob, recipe_for
from vaultdag.ledger.records import FORMAT_1_PREFIX
from vaultdag.reviews.queue import Freshness
from vaultdag.syntax.content import Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import NOTE_ENDING, can_have_properties
from vaultdag.syntax.reduction import Contents, restate_content
from vaultdag.text import nfc
from vaultdag.write.edit import Edit

_FEWEST_NOISY_NOTES = 3

# The kind and the name of a property or a section.
_Culprit = tuple[NoiseKind, str]


def restate_stale_inputs(before: Freshness, after: Freshness) -> Edit:
    """Return the change that gives reviewed texts the digests that new settings would give them.

    `after` has the new settings, and a ledger in which whatever is unchanged since its review has
    been restated already. A text that can no longer be found keeps its digest, and so stays stale.
    """
    parts_by_digest = {}
    glob_digests = set()
    for path in before.tracker.paths_to_check:
        for pair in before.tracker.pair_inputs(path):
            if parts := _list_reviewed_parts(before, path, pair):
                parts_by_digest[pair.recorded_digest] = parts
                if _is_glob(before, pair):
                    glob_digests.add(pair.recorded_digest)
    before.texts.load(part for parts in parts_by_digest.values() for part in parts)

    texts = {}
    listings = {}

    @cache
    def restate(part: TextRequest) -> str:
        content = _get_note_content(before, part)
        if content is None:
            return part.digest
        restated = restate_content(content, recipe_for(after.tracker.index, part.path), part.anchor)
        texts[restated.digest] = restated.encode()
        return restated.digest

    new_digests: dict[str | None, str] = {}
    for digest, parts in parts_by_digest.items():
        members = {part.path: restate(part) for part in parts}
        if digest in glob_digests:
            new_digests[digest] = digest_glob(members)
            listings[digest_glob(members)] = members
        else:
            [new_digests[digest]] = members.values()
    after.texts.add_from_git(texts, listings)
    return _replace_digests(after, new_digests)


def _replace_digests(freshness: Freshness, new_digests: dict[str | None, str]) -> Edit:
    """Return the change to the ledger that replaces these digests wherever a record has them."""
    tracker = freshness.tracker
    old_records = []
    new_records = []
    for path in tracker.paths_to_check:
        record = tracker.record_of(path)
        if record is None:
            continue
        inputs = {name: new_digests.get(digest, digest) for name, digest in record.inputs.items()}
        digest = new_digests.get(record.digest, record.digest)
        if (digest, inputs) != (record.digest, record.inputs):
            old_records.append(record)
            new_records.append(record._replace(digest=digest, inputs=inputs))
    if not old_records:
        return Edit("")
    return Edit("", tuple(tracker.ledger.plan_rewrite(old_records, new_records)))


def find_noise(freshness: Freshness) -> list[Noise]:
    """Return each property or section that alone makes several notes stale, commonest first."""
    statuses = freshness.assessment.statuses
    edits_by_note = [
        _list_edits(freshness, path, status.changes) for path, status in statuses.items()
    ]
    freshness.texts.load(part for edits in edits_by_note for edit in edits for part in edit)

    @cache
    def blame(old: TextRequest, new: TextRequest) -> set[_Culprit]:
        old_content = _get_note_content(freshness, old)
        new_content = _get_note_content(freshness, new)
        if old_content is None or new_content is None:
            return set()
        return _find_culprits(old_content, new_content, old.anchor)

    counts: Counter[_Culprit] = Counter()
    for edits in edits_by_note:
        if edits:
            counts.update(set.intersection(*(blame(old, new) for old, new in edits)))
    noise = [Noise(kind, name, notes) for (kind, name), notes in sorted(counts.items())]
    common = [found for found in noise if found.notes >= _FEWEST_NOISY_NOTES]
    return sorted(common, key=lambda found: -found.notes)


def _list_edits(
    freshness: Freshness, reader: str, changes: Iterable[InputChange]
) -> list[tuple[TextRequest, TextRequest]]:
    """Return the old and new text of each edit that makes a note stale.

    There are none if anything else has happened, such as a file coming or going.
    """
    digests = freshness.tracker.digests
    edits = []
    for change in changes:
        parts = _list_reviewed_parts(freshness, reader, change.pair)
        current = change.pair.current
        if change.kind is not ChangeKind.EDITED or not (parts and current and current.path):
            return []
        if _is_glob(freshness, change.pair):
            members = digests.of_members(current.path).keys() - {reader}
            if members != {part.path for part in parts}:
                return []
        for old in parts:
            new = old._replace(digest=digests.of(old.path, old.anchor) or "")
            if new != old:
                edits.append((old, new))
    return edits


def _find_culprits(old: Content, new: Content, anchor: str) -> set[_Culprit]:
    """Return the property, or the innermost section, without which two versions are the same."""
    for kind, name in _list_suspects(old, new):
        if kind is NoiseKind.PROPERTY:
            recipe = Recipe(ignored_properties=[name])
        else:
            recipe = Recipe(ignored_sections=[name])
        rest = restate_content(new, recipe, anchor)
        is_whole_note = kind is NoiseKind.SECTION and not rest.body
        if not is_whole_note and rest == restate_content(old, recipe, anchor):
            return {(kind, name)}
    return set()


def _list_suspects(old: Content, new: Content) -> Iterator[_Culprit]:
    """Yield a property that differs, or else the sections around the first difference."""
    lines = set(old.properties.split("\n")) ^ set(new.properties.split("\n"))
    if lines - {""}:
        escaped_name, _, _ = max(lines).partition(": ")
        yield NoiseKind.PROPERTY, json.loads(f'"{escaped_name}"')
        return
    old_lines = old.body.splitlines(keepends=True)
    new_lines = new.body.splitlines(keepends=True)
    shared_length = 0
    for old_line, new_line in zip(old_lines, new_lines, strict=False):
        if old_line != new_line:
            break
        shared_length += len(old_line)

    titles = []
    for body in (new.body, old.body):
        # The difference begins at its first word, which may be the heading of an added section.
        rest = body[shared_length:].lstrip()
        titles += _list_titles_around(body, len(body.encode()) - len(rest.encode()))
    for title in dict.fromkeys(titles):
        yield NoiseKind.SECTION, title


def _list_titles_around(body: str, offset: int) -> list[str]:
    """Return the titles of the sections that hold a byte of a body, innermost first."""
    document = Document(b"\n" + body.encode(), NOTE_ENDING)  # a rule must not open properties
    titles = []
    level = None
    for heading in reversed(Contents(document, Recipe()).outline.headings):
        if heading.start <= offset + 1 and (level is None or heading.level < level):
            titles.append(heading.title)
            level = heading.level
    return titles


def _list_reviewed_parts(freshness: Freshness, reader: str, pair: InputPair) -> list[TextRequest]:
    """Return the texts that a review saw of an input which differs now: one, or a glob's many."""
    current = pair.current
    digest = pair.recorded_digest
    if current is None or current.path is None or digest is None or digest == current.digest:
        return []
    if digest.startswith(FORMAT_1_PREFIX):
        return []
    if not _is_glob(freshness, pair):
        return [TextRequest(digest, current.path, current.anchor)]
    listing = freshness.texts.find_listing(current.path, digest, reader)
    members = decode_listing(listing) if listing else {}
    index = freshness.tracker.index
    return [
        TextRequest(member_digest, index.file_at(path) or path)
        for path, member_digest in members.items()
        if path != nfc(reader)
    ]


def _is_glob(freshness: Freshness, pair: InputPair) -> bool:
    path = pair.current.path if pair.current else None
    return path is not None and freshness.tracker.index.is_glob(path)


def _get_note_content(freshness: Freshness, part: TextRequest) -> Content | None:
    """Return a text that has been loaded, or None if it was not found or is not a note's."""
    text = freshness.texts.get(part.digest)
    return Content.decode(text) if text and can_have_properties(part.path) else None
