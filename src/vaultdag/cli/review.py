"""Record that notes were checked against their inputs.

examples:
  vaultdag review "Planting plan"
  vaultdag review --only formatting,links
  vaultdag review --all
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, add_today, names, workspace_for_notes
from vaultdag.cli.output import show, show_json, tell
from vaultdag.freshness.shown import UnseenChangeError
from vaultdag.reports.paint import plain
from vaultdag.reports.payloads import review_payload
from vaultdag.reports.queue_text import diff_lines
from vaultdag.text import counted, listed, printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("notes", metavar="NOTE", nargs="*", help="a key, a path or a unique name")
    add("--all", action="store_true", help="every note that is not fresh")
    add(
        "--only",
        metavar="CLASS,..",
        type=names,
        default=[],
        help="notes stale only by formatting, links or properties",
    )
    add("--seen", metavar="TOKEN", help="refuse if the inputs have moved since `why` gave this token")
    add_today(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace, notes = workspace_for_notes(arguments, arguments.notes)
    try:
        review = workspace.review(
            *notes, all=arguments.all, only=arguments.only, seen=arguments.seen, today=arguments.today
        )
    except UnseenChangeError as error:
        for line in diff_lines("".join(cause.diff for cause in error.causes), plain):
            tell(line)
        raise
    if arguments.json:
        show_json(review_payload(review))
    elif len(review.reviewed) > 3:
        show([printable(f"Reviewed {counted(len(review.reviewed), 'note')}: {listed(review.reviewed)}.")])
    else:
        show([printable(f"Reviewed {listed(review.reviewed)}." if review.reviewed else "Nothing to review.")])
    for key, causes in () if arguments.json else review.causes.items():
        show(printable(f"  {key}: {cause.text}") for cause in causes)
    for key, inputs in review.waiting.items():
        tell(f"{key} stays in the queue while it waits on {listed(inputs)}.")
    if review.skipped:
        tell(f"Skipped until what is unreadable is mended: {listed(review.skipped)}.")
    return 0
