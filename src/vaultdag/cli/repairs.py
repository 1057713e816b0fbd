"""The output that `mv`, `relink` and `rm` share."""

from argparse import Namespace
from collections.abc import Sequence

from vaultdag.cli.output import choose_paint, print_result
from vaultdag.refactor.results import Mention, MoveResult
from vaultdag.reports.diff_text import diff_changes, format_diff
from vaultdag.reports.payloads.moves import serialize_moved
from vaultdag.text import make_printable
from vaultdag.write.edit import Moves


def print_move_result(result: MoveResult, summary: str, arguments: Namespace) -> None:
    """Print the diff of a dry run, then `summary`, then the mentions that were not rewritten."""
    diff = diff_changes(result.edits, Moves(result.moves)) if arguments.dry_run else None
    lines = [
        *format_diff(diff or "", choose_paint()),
        make_printable(summary),
        *format_mentions("These were not changed, so check them by hand:", result.mentions),
    ]
    print_result(serialize_moved(result, diff=diff), lines, as_json=arguments.json)


def format_mentions(heading: str, mentions: Sequence[Mention]) -> list[str]:
    """Return a heading and a line for each mention, or no lines if there are none."""
    if not mentions:
        return []
    lines = [f"  {mention.path}:{mention.line} ({mention.place})" for mention in mentions]
    return [heading, *(make_printable(line) for line in lines)]
