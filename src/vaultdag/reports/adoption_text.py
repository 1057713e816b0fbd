"""What `init` found, for a terminal."""

from vaultdag.adoption.plan import Adoption
from vaultdag.index.provenance import Usage
from vaultdag.reports.paint import Command, Lines, Paint
from vaultdag.reports.queue_text import no_graph_advice, queue_lines
from vaultdag.reviews.queue import Queue
from vaultdag.text import counted, listed


def adoption_lines(
    adoption: Adoption, vault: str, paint: Paint, command: Command, is_dry_run: bool
) -> Lines:
    yield from (paint(line) for line in _findings(adoption, command))
    if adoption.seeded:
        yield f"{counted(adoption.seeded, 'note')} taken as reviewed when last edited, going by git."
    yield from (paint(line, "warning") for line in unknown_lines(adoption))
    if adoption.written:
        verb = "Would write" if is_dry_run else "Wrote"
        after = "" if is_dry_run else f" `{command('undo')}` takes that back."
        yield paint(f"{verb} {' and '.join(adoption.written)}. No note is edited.{after}")
    if not adoption.node_count:
        yield paint(f"{vault}: {no_graph_advice([], command)}")
        return
    yield ""
    queue = Queue(adoption.nodes, adoption.node_count, baseline=False)
    yield from queue_lines(queue, vault, paint, command, advise=False)
    ready = next((entry for entry in adoption.nodes if entry.is_ready and entry.causes), None)
    if is_dry_run:
        yield paint(f"Next: {command('init')}")
    elif ready:
        yield paint(f"Next: {command('why', note=ready.node)}")
    elif adoption.nodes:
        yield paint(f"Next, to take today's notes as reviewed: {command('stale', '--update')}")
    else:
        yield paint(f"Next, once something has changed: {command('stale')}")


def unknown_lines(adoption: Adoption) -> Lines:
    for cause, paths in adoption.unknown.items():
        yield f"{counted(len(paths), 'note')} left as new ({listed(paths)}): {cause}."


def _findings(adoption: Adoption, command: Command) -> Lines:
    for usage in adoption.properties:
        yield f"Inputs from `{usage.name}`: {usage_text(usage)}."
    if adoption.roots:
        yield f"Read outside the vault: {', '.join(adoption.roots)}."
    for usage in sorted(adoption.offered, key=lambda usage: -usage.tracked)[:5]:
        taking = command("init", "--property", usage.name)
        yield f"`{usage.name}` may list inputs too ({usage_text(usage)}): {taking}"
    if folders := adoption.languages:
        original = max(folders, key=lambda folder: folder.lower().endswith("en/"))
        other = next(folder for folder in folders if folder != original)
        advice = "To track them, add this to vaultdag.toml and run init again:"
        yield f"{listed(folders)} look like translations. {advice}"
        yield from ("  [[folder]]", f'  path = "{other}"', f'  mirrors = "{original}"')
    if adoption.on_cycles:
        notes, listing = counted(adoption.on_cycles, "note"), command("lint", "--select", "cycle")
        yield f"{notes} list each other as inputs, so none of those comes first: {listing}"
    if adoption.exclude:
        setting = f'exclude = ["{adoption.exclude}"]'
        yield f"Most findings lie in raw sources. To leave them be, add to vaultdag.toml: {setting}"


def usage_text(usage: Usage) -> str:
    entries = counted(usage.entries, "entry", "entries")
    return f"{usage.tracked:,} of {entries} tracked, in {counted(usage.notes, 'note')}"
