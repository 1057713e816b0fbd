"""What `init` found, for a terminal."""

import json

from vaultdag.adoption.results import InitResult, Noise, Offer, OfferKind, Retirement
from vaultdag.index.provenance import PropertyUsage
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.reports.queue_text import format_queue, suggest_first_input
from vaultdag.reviews.items import Queue
from vaultdag.text import format_command as quote_words
from vaultdag.text import format_count, format_list

_MAX_OFFERED_PROPERTIES = 5


def format_init(
    result: InitResult,
    vault_name: str,
    paint: Paint,
    format_command: FormatCommand,
    *,
    settings_file: str,
    is_dry_run: bool,
) -> Lines:
    """Yield the output of `init`: what it found, what it wrote, the queue and the next step.

    `settings_file` is the path of vaultdag.toml from the current folder.
    """
    offers = list(_format_offers(result.offers, paint, format_command, settings_file))
    for line in _describe_discoveries(result, format_command):
        yield paint(line)
    if result.seeded:
        notes = format_count(result.seeded, "note")
        yield f"{notes} taken as reviewed when last edited, going by git."
    for line in describe_unknown_history(result):
        yield paint(line, "warning")
    if result.written:
        yield paint(_describe_writes(result, format_command, is_dry_run=is_dry_run))
    if not result.node_count:
        yield paint(f"{vault_name}: {suggest_first_input([], format_command)}")
        yield from offers
        if result.findings:
            findings = format_count(result.findings, "finding")
            yield paint(f"Next, to see this vault's {findings}: {format_command('lint')}")
        return

    yield ""
    queue = Queue(result.nodes, result.node_count, baseline=False)
    yield from format_queue(queue, vault_name, paint, format_command, advise=False)
    for noise in result.noise:
        yield paint(_suggest_ignoring(noise, format_command))
    if result.retirement:
        yield paint(_suggest_retiring(result.retirement))
    yield from offers
    yield paint(_suggest_next_step(result, format_command, is_dry_run=is_dry_run))


def describe_unknown_history(result: InitResult) -> Lines:
    """Yield a sentence for each reason why git could not date some notes, which so stay new."""
    for reason, paths in result.unknown.items():
        yield f"{format_count(len(paths), 'note')} left as new ({format_list(paths)}): {reason}."


def describe_usage(usage: PropertyUsage) -> str:
    """Return a phrase such as "3 of 4 entries tracked, in 2 notes"."""
    entries = format_count(usage.entries, "entry", "entries")
    return f"{usage.tracked:,} of {entries} tracked, in {format_count(usage.notes, 'note')}"


def _describe_discoveries(result: InitResult, format_command: FormatCommand) -> Lines:
    """Yield the properties and folders that `init` took, and the settings that it suggests."""
    for usage in result.properties:
        yield f"Inputs from `{usage.name}`: {describe_usage(usage)}."
    if result.roots:
        yield f"Read outside the vault: {', '.join(result.roots)}."

    offered = sorted(result.offered, key=lambda usage: usage.tracked, reverse=True)
    for usage in offered[:_MAX_OFFERED_PROPERTIES]:
        command = format_command("init", "--property", usage.name)
        yield f"`{usage.name}` may list inputs too ({describe_usage(usage)}): {command}"

    if result.languages:
        yield from _suggest_mirroring(result.languages)
    if result.on_cycles:
        notes = format_count(result.on_cycles, "note")
        command = format_command("lint", "--select", "cycle")
        yield f"{notes} list each other as inputs, so none of those comes first: {command}"


def _format_offers(
    offers: list[Offer], paint: Paint, format_command: FormatCommand, settings_file: str
) -> Lines:
    """Yield each setting that `init` offers, with the command that takes it."""
    if not offers:
        return
    yield ""
    yield paint("These settings may suit this vault. To take one, run its command.", "bold")
    for offer in offers:
        if offer.kind is OfferKind.ALLOW_UNWRITTEN:
            command = format_command("init", "--allow-unwritten")
        elif offer.kind is OfferKind.EXCLUDE:
            command = format_command("init", f"--exclude={offer.pattern}")
        else:
            suggest = format_command("properties", "--suggest")
            command = f"{suggest} >> {quote_words([settings_file])}"
        for line in _describe_offer(offer):
            yield paint(f"  {line}")
        yield paint(f"    {command}", "green")
    yield ""


def _describe_offer(offer: Offer) -> Lines:
    """Yield what an offered setting does, and how many findings that changes."""
    findings = format_count(offer.findings, "finding")
    if offer.kind is OfferKind.ALLOW_UNWRITTEN:
        yield f"Allow links to notes that are not written yet. That removes {findings}:"
    elif offer.kind is OfferKind.EXCLUDE:
        yield f"Stop checking {offer.names[0]}, which holds {findings}:"
    else:
        checks = format_count(len(offer.names), "check")
        yield f"Add {checks} of the properties that most of your notes already have"
        effect = f"adds {findings}" if offer.findings else "adds no findings today"
        yield f"({format_list(offer.names, 2)}). That {effect}:"


def _suggest_ignoring(noise: Noise, format_command: FormatCommand) -> str:
    """Return a line with the command that stops a property or a section making notes stale."""
    notes = format_count(noise.notes, "note")
    command = format_command("init", f"--ignore-{noise.kind}", noise.name)
    return (
        f"{notes} are stale only because the {noise.kind} `{noise.name}` changed. "
        f"If it never matters: {command}"
    )


def _suggest_retiring(retirement: Retirement) -> str:
    """Return a line with the setting that takes the notes with a final status out of the queue."""
    notes = format_count(retirement.notes, "stale note")
    value = json.dumps(retirement.filter) if "'" in retirement.filter else f"'{retirement.filter}'"
    return (
        f"Going by their status, {notes} may need no more review. "
        f"To retire them, put this at the top of vaultdag.toml: retired = {value}"
    )


def _suggest_mirroring(folders: list[str]) -> Lines:
    """Yield an example setting that tracks a language's folder as a translation of the first."""
    original, *translations = folders
    yield (
        f"{format_list(folders)} look like translations. "
        "To track them, add this to vaultdag.toml and run init again:"
    )
    yield "  [[folder]]"
    yield f'  path = "{translations[0]}"'
    yield f'  mirrors = "{original}"'


def _describe_writes(result: InitResult, format_command: FormatCommand, *, is_dry_run: bool) -> str:
    """Return a line that names the files that `init` wrote, or would write."""
    files = " and ".join(result.written)
    if is_dry_run:
        return f"Would write {files}. No note is edited."
    return f"Wrote {files}. No note is edited. `{format_command('undo')}` takes that back."


def _suggest_next_step(
    result: InitResult, format_command: FormatCommand, *, is_dry_run: bool
) -> str:
    """Return a line with the command that is most useful after `init`."""
    if is_dry_run:
        return f"Next: {format_command('init')}"
    for item in result.nodes:
        if item.is_ready and item.causes:
            return f"Next: {format_command('why', note=item.node)}"
    if result.nodes:
        return f"Next, to take today's notes as reviewed: {format_command('stale', '--update')}"
    return f"Next, once something has changed: {format_command('stale')}"
